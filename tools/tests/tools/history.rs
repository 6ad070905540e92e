use alcove_protocol::messages::Actor;
use alcove_scene::Point;
use serde_json::json;

use crate::support::TestFixture;

fn create_fixture_with_chest() -> TestFixture {
    let fixture = TestFixture::new();
    fixture.call_ok("place_furniture", json!({"kind": "chest", "x_cm": 200, "y_cm": 200}));
    fixture
}

#[test]
fn earlier_receipt_can_be_undone_while_its_fields_are_unchanged() {
    let fixture = create_fixture_with_chest();
    fixture.call_ok("move_furniture", json!({"item": "chest-1", "dx_cm": 50}));
    fixture.call_as_user("update_item", json!({"item": "chest-1", "name": "Gran's chest"}));
    fixture.call_ok("undo", json!({}));
    let chest = fixture.get_item("chest-1");
    assert_eq!((chest.at, chest.name.as_str()), (Point(2000, 2000), "Gran's chest"));
    assert_eq!(fixture.assert_call_fails("stale", "undo", json!({"receipt": 1}))["receipts"], json!([3]));
    fixture.assert_call_fails("stale", "undo", json!({"receipt": 2}));
    fixture.call_ok("redo", json!({"receipt": 2}));
    assert_eq!(fixture.get_item("chest-1").at, Point(2500, 2000));
}

#[test]
fn agent_undo_of_another_actors_edit_requires_a_receipt_id() {
    let fixture = create_fixture_with_chest();
    assert_eq!(fixture.call_as("Bo", "undo", json!({}))["error"], "invalid");
    assert_eq!(fixture.get_home().items.len(), 1);
    fixture.call_as("Bo", "undo", json!({"receipt": 1}));
    assert!(fixture.get_home().items.is_empty());
}

#[test]
fn undo_that_would_orphan_a_later_item_reports_the_blocking_receipt() {
    let fixture = create_fixture_with_chest();
    fixture.call_as_user("place_furniture", json!({"kind": "table_lamp", "anchor": {"on": "chest-1"}}));
    assert_eq!(fixture.assert_call_fails("stale", "undo", json!({}))["receipts"], json!([2]));
}

#[test]
fn ids_are_never_reused() {
    let fixture = create_fixture_with_chest();
    fixture.call_ok("undo", json!({}));
    let fixture = fixture.reopen();
    assert_eq!(fixture.call_ok("place_furniture", json!({"kind": "chest", "room": "living"}))["item"]["id"], "chest-2");
}

#[test]
fn consecutive_nudges_form_one_undo_step() {
    let fixture = create_fixture_with_chest();
    for _ in 0..5 {
        let mut call = fixture.build_call(Actor::Person, "move_furniture", json!({"item": "chest-1", "dx_cm": 1}));
        call.is_nudge = true;
        fixture.engine.call(&call);
    }
    fixture.call_as_user("undo", json!({}));
    assert_eq!(fixture.get_item("chest-1").at.0, 2000);
    fixture.call_as_user("redo", json!({}));
    assert_eq!(fixture.get_item("chest-1").at.0, 2050);
}

#[test]
fn drop_is_stale_after_a_concurrent_move() {
    let fixture = create_fixture_with_chest();
    let drop = |base| {
        let mut call =
            fixture.build_call(Actor::Person, "move_furniture", json!({"item": "chest-1", "x_cm": 100, "y_cm": 100}));
        (call.base_revision, call.caller.tab_id) = (Some(base), Some(1));
        fixture.engine.call(&call)
    };
    fixture.call_ok("move_furniture", json!({"item": "chest-1", "dx_cm": 50}));
    fixture.call_ok("update_item", json!({"item": "chest-1", "name": "Chest"}));
    assert_eq!((drop(1)["error"].as_str(), fixture.get_item("chest-1").at.0), (Some("stale"), 2500));
    drop(2);
    assert_eq!(fixture.get_item("chest-1").at.0, 1000);
}

#[test]
fn random_edits_undo_and_redo_in_stack_order_across_a_restart() {
    for seed in 0..4 {
        let (mut random, mut fixture) = (fastrand::Rng::with_seed(seed), TestFixture::new());
        let (mut states, mut at) = (vec![fixture.get_home()], 0);
        for step in 0..90 {
            let ids: Vec<_> = fixture.get_home().items.iter_ids().cloned().collect();
            let (tool, input) = match (random.u8(..8), random.choice(&ids)) {
                (0 | 1, _) if at > 0 => ("undo", json!({})),
                (2, _) if at + 1 < states.len() => ("redo", json!({})),
                (3, Some(id)) => {
                    ("move_furniture", json!({"item": id, "dx_cm": random.i32(1..40), "turn": random.f64() * 90.0}))
                }
                (4, Some(id)) => ("update_item", json!({"item": id, "name": format!("Piece {step}")})),
                (5, Some(id)) => ("remove_furniture", json!({"items": [id]})),
                _ => (
                    "place_furniture",
                    json!({"kind": "chair", "x_cm": random.i32(0..800), "y_cm": random.i32(0..400)}),
                ),
            };
            fixture.call_as_user(tool, input);
            match tool {
                "undo" => at -= 1,
                "redo" => at += 1,
                _ => {
                    states.truncate(at + 1);
                    states.push(fixture.get_home());
                    at += 1;
                }
            }
            if step % 30 == 29 {
                fixture = fixture.reopen();
            }
            assert_eq!(fixture.get_home(), states[at], "seed {seed}, step {step}");
        }
        (0..at).for_each(|_| drop(fixture.call_as_user("undo", json!({}))));
        assert_eq!(fixture.get_home(), states[0]);
    }
}
