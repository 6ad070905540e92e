//! Saved layouts and locked items are never replaced or removed without a request or a confirmation.

use alcove_protocol::messages::Actor;
use serde_json::json;

use crate::support::TestFixture;

/// A home with one chair, and a layout called "Airy" that was saved before the chair was placed.
fn create_fixture() -> TestFixture {
    let fixture = TestFixture::new();
    fixture.call_as_user("save_variant", json!({"name": "Airy"}));
    fixture.call_as_user("place_furniture", json!({"kind": "chair", "room": "bedroom"}));
    fixture
}

#[test]
fn layout_name_differing_only_in_case_is_rejected() {
    let fixture = create_fixture();
    let expected = fixture.get_home().variants;
    for name in ["airy", " AIRY ", "  "] {
        let result = fixture.engine.call(&fixture.build_call(Actor::Person, "save_variant", json!({"name": name})));
        assert_eq!((&result["error"], &result["parameter"]), (&json!("invalid"), &json!("name")), "{name}");
    }
    assert_eq!(fixture.get_home().variants, expected);
}

#[test]
fn saving_with_an_identical_name_overwrites_the_layout() {
    let fixture = create_fixture();
    fixture.call_as_user("save_variant", json!({"name": "Airy"}));
    assert_eq!(fixture.get_home().variants.values().map(|variant| variant.items.len()).collect::<Vec<_>>(), [1]);
}

#[test]
fn agent_requires_confirmation_to_delete_or_overwrite_a_layout() {
    let delete = json!({"variant": "Airy"});
    let calls = [
        ("delete_variant", delete.clone()),
        ("save_variant", json!({"name": "Airy"})),
        ("batch", json!({"calls": [{"tool": "delete_variant", "input": delete}]})),
    ];
    for (tool, input) in calls {
        let result = create_fixture().assert_call_fails("needs_confirmation", tool, input);
        assert!(result["detail"].as_str().unwrap().contains("1 saved layout"), "{result}");
    }
}

#[test]
fn a_locked_item_is_removed_only_after_it_is_unlocked() {
    let fixture = create_fixture();
    let input = json!({"items": ["chair-1"]});
    fixture.call_as_user("update_item", json!({"item": "chair-1", "locked": true}));
    let result = fixture.engine.call(&fixture.build_call(Actor::Person, "remove_furniture", input.clone()));
    assert_eq!(result["error"], "blocked");
    assert!(fixture.get_item("chair-1").locked);

    fixture.call_as_user("update_item", json!({"item": "chair-1", "locked": false}));
    fixture.call_as_user("remove_furniture", input);
    assert!(!fixture.get_home().items.contains("chair-1"));
}
