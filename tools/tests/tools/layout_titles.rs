//! Choosing a planner's layout by its title.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::TestFixture;

fn add_field(input: &Value, key: &str, value: Value) -> Value {
    let mut input = input.clone();
    input[key] = value;
    input
}

#[test]
fn title_chooses_the_same_layout_as_its_rank() {
    for (tool, input) in [
        ("arrange_room", json!({"room": "living"})),
        ("arrange_room", json!({"room": "bedroom", "uses": ["working"]})),
        ("plan_kitchen", json!({"room": "living"})),
        ("plan_bathroom", json!({"room": "bedroom"})),
        ("plan_storage", json!({"room": "bedroom"})),
    ] {
        let best = TestFixture::new().call_as_user(tool, input.clone());
        let others = best["other_layouts"].as_array().unwrap();
        let titles = BTreeSet::from_iter(others.iter().chain([&best]).map(|layout| layout["title"].as_str().unwrap()));
        assert!(!others.is_empty() && titles.len() == others.len() + 1, "{tool}: {titles:?}");
        for other in others {
            let (by_title, by_rank) = (TestFixture::new(), TestFixture::new());
            let typed_title = other["title"].as_str().unwrap().to_uppercase().replace(',', "");
            by_title.call_as_user(tool, add_field(&input, "title", typed_title.into()));
            by_rank.call_as_user(tool, add_field(&input, "layout", other["layout"].clone()));
            assert_eq!(by_title.get_home().items, by_rank.get_home().items, "{tool}: {other}");
        }
    }
}

#[test]
fn unknown_or_ambiguous_title_is_refused_with_the_titles() {
    let fixture = TestFixture::new();
    let layouts = fixture.call_ok("preview_layouts", json!({"room": "bedroom"}))["layouts"].clone();
    let titles = Value::from_iter(layouts.as_array().unwrap().iter().map(|layout| layout["title"].clone()));
    for (kind, title) in [("not_found", "Piano in the middle"), ("invalid", "bed")] {
        let error = fixture.assert_call_fails(kind, "arrange_room", json!({"room": "bedroom", "title": title}));
        assert_eq!(error["alternatives"], titles);
    }
    assert!(fixture.get_home().items.is_empty());
}
