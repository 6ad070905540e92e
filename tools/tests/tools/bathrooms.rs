//! The tools that plan a bathroom and fitted storage.

use alcove_scene::{Home, Kind, StorageContents, StorageDoors};
use serde_json::{Value, json};

use crate::support::TestFixture;

fn count_items(home: &Home, kind: Kind) -> usize {
    home.items.values().filter(|item| item.kind == kind).count()
}

fn parse_euros(cost: &Value) -> f64 {
    cost.as_str().unwrap().strip_suffix(" EUR").unwrap().parse().unwrap()
}

#[test]
fn bathroom_plan_is_one_undo_step_and_its_preview_changes_nothing() {
    let fixture = TestFixture::new();
    let before = fixture.get_home();
    let preview = fixture.call_ok("plan_bathroom", json!({"room": "bedroom", "layout": 2, "preview": true}));
    assert_eq!(fixture.get_home(), before);
    let applied = fixture.call_ok("plan_bathroom", json!({"room": "bedroom", "layout": 2}));
    assert_eq!(
        (&applied["title"], &applied["cost"], &applied["conflicts"]),
        (&preview["title"], &preview["cost"], &json!([]))
    );
    assert_eq!([Kind::Toilet, Kind::Sink].map(|kind| count_items(&fixture.get_home(), kind)), [1, 1]);
    fixture.call_ok("undo", json!({}));
    assert_eq!(fixture.get_home().items, before.items);
}

#[test]
fn each_card_costs_the_sum_of_its_parts() {
    let fixture = TestFixture::new();
    for tool in ["plan_bathroom", "plan_storage"] {
        let preview = fixture.call_as_user(tool, json!({"room": "bedroom", "preview": true}));
        assert_eq!(preview["cards"].as_array().unwrap().len(), 3, "{tool}");
        for card in preview["cards"].as_array().unwrap() {
            let sum: f64 = card["parts"].as_array().unwrap().iter().map(|part| parse_euros(&part["cost"])).sum();
            assert!(sum > 500.0 && sum == parse_euros(&card["summary"]["cost"]), "{card}");
        }
    }
}

#[test]
fn fixtures_are_named_as_people_write_them() {
    let fixture = TestFixture::new();
    fixture.call_ok(
        "plan_bathroom",
        json!({"room": "bedroom", "fixtures": ["WC, sink", "Bath", "washing machine", "towel rails"]}),
    );
    let counts = [Kind::Toilet, Kind::Sink, Kind::Bathtub, Kind::Washer, Kind::TowelRail, Kind::Shower];
    assert_eq!(counts.map(|kind| count_items(&fixture.get_home(), kind)), [1, 1, 1, 1, 1, 0]);
    let error = fixture.assert_call_fails("invalid", "plan_bathroom", json!({"room": "bedroom", "fixtures": ["sofa"]}));
    assert_eq!(error["parameter"], "fixtures");
}

#[test]
fn storage_is_planned_then_changed_and_opened() {
    let fixture = TestFixture::new();
    let input = json!({"room": "bedroom", "wall": "north", "doors": "sliding", "contents": ["hanging", "drawers"]});
    let result = fixture.call_ok("plan_storage", input);
    let id = result["items"][0].as_str().unwrap();
    // Two of four bays, each 85 cm less a board.
    assert_eq!((fixture.get_item(id).size.width, &result["hanging_length_cm"]), (3400, &json!(166.4)));

    fixture.call_ok("update_item", json!({"item": id, "doors": "hinged", "contents": ["shoes"], "open": true}));
    let fit_out = fixture.get_item(id).shape.storage;
    assert_eq!(
        (fit_out.doors, &fit_out.contents[..], fit_out.open),
        (StorageDoors::Hinged, &[StorageContents::Shoes][..], true)
    );

    fixture.call_ok("resize_furniture", json!({"item": id, "width_cm": 90, "depth_cm": 35}));
    fixture.assert_call_fails("invalid", "update_item", json!({"item": id, "doors": "sliding"}));
    fixture.assert_call_fails("invalid", "update_item", json!({"item": id, "contents": ["hanging"]}));
    fixture.assert_call_fails("not_found", "plan_storage", json!({"room": "bedroom", "wall": "ceiling"}));
}
