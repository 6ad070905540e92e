use std::{sync::mpsc::Receiver, time::Duration};

use alcove_protocol::messages::{Actor, Proposal, ServerMessage};
use alcove_tools::{AccessScope, ToolInvocation};
use serde_json::{Value, json};

use crate::support::TestFixture;

fn build_chair_input(x_cm: i32) -> Value {
    json!({"kind": "chair", "x_cm": x_cm, "y_cm": 150})
}

fn create_fixture_with_chairs(count: i32) -> TestFixture {
    let fixture = TestFixture::new();
    (0..count).for_each(|index| drop(fixture.call_as_user("place_furniture", build_chair_input(60 + index * 70))));
    fixture
}

fn list_open_proposals(fixture: &TestFixture) -> Vec<Proposal> {
    let open = fixture.engine.homes().find(&AccessScope::AllHomes, &fixture.home_id).unwrap();
    fixture.engine.sessions().take_snapshot(&open, false).unwrap().stage.proposals
}

fn decide_proposal(fixture: &TestFixture, actor: Actor, proposal: &Proposal, apply: bool) -> Value {
    let open = fixture.engine.homes().find(&AccessScope::AllHomes, &fixture.home_id).unwrap();
    let caller = fixture.build_call(actor, "", Value::Null).caller;
    fixture.engine.decide_proposal(&open, caller, &proposal.id, &proposal.fingerprint, apply, "I like them")
}

fn wait_for_proposal(messages: &Receiver<ServerMessage>) -> Proposal {
    loop {
        if let ServerMessage::Stage(mut stage) = messages.recv_timeout(Duration::from_secs(30)).unwrap()
            && let Some(proposal) = stage.proposals.pop()
        {
            return proposal;
        }
    }
}

fn propose_calls(fixture: &TestFixture, tool: &str, input: Value) -> Proposal {
    fixture.call_ok("propose_changes", json!({"reason": "More room", "calls": [{"tool": tool, "input": input}]}));
    list_open_proposals(fixture).pop().unwrap()
}

#[test]
fn proposal_modifies_the_home_only_when_applied_and_only_once() {
    let fixture = create_fixture_with_chairs(1);
    let before = fixture.get_home();
    let proposal = propose_calls(&fixture, "place_furniture", json!({"product": "dune-sofa-3", "room": "bedroom"}));
    assert_eq!(fixture.get_home(), before);
    assert!(proposal.cost[0].thousandths > 0);

    let fixture = fixture.reopen();
    assert_eq!(decide_proposal(&fixture, Actor::Agent("Ada".into()), &proposal, true)["error"], "unavailable");
    assert_eq!(fixture.call_ok("place_furniture", json!({"kind": "sofa", "room": "living"}))["item"]["id"], "sofa-2");
    decide_proposal(&fixture, Actor::Person, &proposal, true);
    assert_eq!(json!(fixture.get_item("sofa-1")), proposal.diff.0[0].after);
    assert_eq!(decide_proposal(&fixture, Actor::Person, &proposal, true)["error"], "stale");

    assert_eq!(fixture.call_ok("get_proposal", json!({}))["status"], "applied");
    let receipt = &fixture.call_ok("get_history", json!({}))["receipts"][0];
    assert_eq!((&receipt["by"], &receipt["approved"]), (&json!("Ada"), &json!(true)));
}

#[test]
fn proposal_is_stale_when_its_record_changes_or_its_position_is_occupied() {
    let fixture = create_fixture_with_chairs(1);
    let moved = propose_calls(&fixture, "move_furniture", json!({"item": "chair-1", "dy_cm": 50}));
    let placed = propose_calls(&fixture, "place_furniture", build_chair_input(300));
    fixture.call_as_user("update_item", json!({"item": "chair-1", "name": "Mine"}));
    fixture.call_as_user("place_furniture", build_chair_input(310));
    let before = fixture.get_home();
    for proposal in [moved, placed] {
        assert_eq!(fixture.call_ok("get_proposal", json!({"proposal": proposal.id}))["status"], "stale");
        assert_eq!(decide_proposal(&fixture, Actor::Person, &proposal, true)["error"], "stale");
    }
    assert_eq!(fixture.get_home(), before);
    fixture.assert_call_fails(
        "stale",
        "propose_changes",
        json!({"reason": "Old", "revision": 1, "calls": [{"tool": "clear_home"}]}),
    );
}

#[test]
fn agent_edits_in_review_mode_are_appended_to_one_proposal() {
    let fixture = TestFixture::new();
    fixture.call_as_user("update_home", json!({"review_everything": true}));
    fixture.call_ok("place_furniture", build_chair_input(100));
    let early = list_open_proposals(&fixture).remove(0);
    fixture.call_ok("move_furniture", json!({"item": "chair-1", "dx_cm": 30}));
    fixture.call_ok("update_home", json!({"review_everything": false}));
    assert!(fixture.get_home().items.is_empty() && fixture.get_home().settings.review_everything);

    let [grown] = &list_open_proposals(&fixture)[..] else { panic!("there should be one proposal") };
    assert_eq!(grown.steps.len(), 3);
    assert_eq!(decide_proposal(&fixture, Actor::Person, &early, true)["error"], "stale");
    decide_proposal(&fixture, Actor::Person, grown, true);
    assert_eq!(fixture.get_item("chair-1").at.0, 1300);
}

#[test]
fn removing_four_user_items_requires_confirmation_with_any_tool() {
    let fixture = create_fixture_with_chairs(4);
    let removals: Vec<_> =
        (1..=4).map(|n| json!({"tool": "remove_furniture", "input": {"items": [format!("chair-{n}")]}})).collect();
    let error = fixture.assert_call_fails("needs_confirmation", "clear_room", json!({"room": "living"}));
    assert!(error["url"].as_str().unwrap().ends_with("/h/flat"));
    fixture.assert_call_fails("needs_confirmation", "batch", json!({"calls": removals}));
    assert_eq!(list_open_proposals(&fixture).len(), 1, "the same question is asked once");

    fixture.call_as_user("clear_home", json!({}));
    let restored = fixture.call_as_user("restore_furniture", json!({}));
    fixture.assert_call_fails("needs_confirmation", "undo", json!({"receipt": restored["receipt"]}));

    let yes = ToolInvocation { is_confirmed: true, ..fixture.build_call(Actor::CommandLine, "clear_home", json!({})) };
    fixture.engine.call(&yes);
    assert!(fixture.get_home().items.is_empty());
}

#[test]
fn agent_removes_its_own_items_without_confirmation() {
    let fixture = TestFixture::new();
    (0..5).for_each(|index| drop(fixture.call_ok("place_furniture", build_chair_input(60 + index * 70))));
    assert_eq!(fixture.call_as("Bo", "clear_home", json!({}))["error"], "needs_confirmation");
    fixture.call_ok("clear_home", json!({}));
    assert!(fixture.get_home().items.is_empty());
}

#[test]
fn destructive_call_waits_for_a_decision_from_the_connected_tab() {
    for (answer, error, left) in
        [(Some(false), json!("cancelled"), 4), (Some(true), Value::Null, 0), (None, json!("cancelled"), 4)]
    {
        let fixture = create_fixture_with_chairs(4);
        let (messages, call) =
            (fixture.open_tab(), fixture.build_call(Actor::Agent("Ada".into()), "clear_home", json!({})));
        let result = std::thread::scope(|scope| {
            let agent = scope.spawn(|| fixture.engine.call(&call));
            let proposal = wait_for_proposal(&messages);
            match answer {
                Some(apply) => drop(decide_proposal(&fixture, Actor::Person, &proposal, apply)),
                None => call.cancellation.cancel(),
            }
            agent.join().unwrap()
        });
        assert_eq!(
            (&result["error"], fixture.get_home().items.len(), list_open_proposals(&fixture).len()),
            (&error, left, 0)
        );
        assert_eq!(result["reason"] == "I like them", answer == Some(false));
    }
}

#[test]
fn saved_layouts_load_and_compare() {
    let fixture = create_fixture_with_chairs(2);
    fixture.assert_call_fails("unavailable", "compare_variants", json!({"a": "Two chairs", "b": "current"}));
    fixture.call_ok("save_variant", json!({"name": "Two chairs"}));
    let first = fixture.get_home().items;
    fixture.call_as_user("move_furniture", json!({"item": "chair-2", "dx_cm": -60}));
    fixture.call_ok("place_furniture", json!({"product": "dune-sofa-3", "room": "bedroom"}));
    assert_eq!(fixture.call_ok("compare_variants", json!({"a": "two chairs", "b": "current"}))["counts"]["added"], 1);
    fixture.call_ok("save_variant", json!({"name": "Sofa"}));

    let compared = fixture.call_ok("compare_variants", json!({"a": "two chairs", "b": "sofa"}));
    assert_eq!(compared["counts"], json!({"moved": 1, "added": 1, "absent": 0, "changed": 0}));
    assert_eq!(
        (&compared["a"]["errors"], &compared["b"]["errors"], &compared["a"]["cost"]),
        (&json!(0), &json!(1), &json!([]))
    );
    fixture.call_ok("load_variant", json!({"variant": "Two chairs"}));
    assert_eq!(fixture.get_home().items, first);
}
