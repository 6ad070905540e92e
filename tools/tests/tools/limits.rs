use alcove_protocol::messages::GrantRole;
use alcove_scene::Home;
use alcove_tools::AccessScope;
use serde_json::{Value, json};

use crate::support::TestFixture;

#[test]
fn layouts_proposals_and_links_are_limited_per_home() {
    let fixture = TestFixture::new();
    let layout = |number: usize| json!({"name": format!("Layout {number}")});
    (0..30).for_each(|number| drop(fixture.call_ok("save_variant", layout(number))));
    assert_eq!(
        fixture.assert_call_fails("invalid", "save_variant", layout(30))["detail"],
        "30 layouts are saved already."
    );

    let turn = |north: usize| json!({"reason": "Turn", "calls": [{"tool": "update_home", "input": {"north": north}}]});
    (1..=20).for_each(|north| drop(fixture.call_ok("propose_changes", turn(north))));
    let error = fixture.assert_call_fails("unavailable", "propose_changes", turn(21));
    assert_eq!(error["detail"], "20 proposals are waiting for the person already.");

    let link = || fixture.engine.store().create_grant(&fixture.home_id, GrantRole::View, "");
    (0..100).for_each(|_| drop(link().unwrap()));
    assert_eq!(link().unwrap_err().to_string(), "This home has 100 links and tokens.");
}

#[test]
fn home_limit_applies_per_owner() {
    let (fixture, visitor) = (TestFixture::new(), AccessScope::Owner("one".into()));
    let make = |scope| {
        fixture.engine.homes().create(scope, Home::new("Mine")).map(|open| open.get_confirmed_home().0.settings.name)
    };
    let names: Vec<_> = (0..1000).map(|_| make(&visitor).unwrap()).collect();
    assert_eq!(names[999], "Mine 1000");
    assert_eq!(make(&visitor).unwrap_err().detail, "There are 1000 homes already.");
    let other = AccessScope::Owner("another".into());
    assert_eq!(make(&other).unwrap(), "Mine");
    make(&AccessScope::AllHomes).unwrap();
}

#[test]
fn retry_is_detected_although_a_long_input_is_not_stored() {
    let fixture = TestFixture::new();
    let input = json!({"kind": "chair", "room": "living", "call_id": "x".repeat(100_000)});
    assert_eq!(fixture.call_ok("place_furniture", input.clone()), fixture.call_ok("place_furniture", input));
    assert_eq!(fixture.get_home().items.len(), 1);
    assert_eq!(fixture.engine.store().get_log_entry(&fixture.home_id, 1).unwrap().unwrap().input, Value::Null);
}
