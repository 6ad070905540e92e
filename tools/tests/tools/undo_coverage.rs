//! Every edit of every tool is one step that undoes and redoes exactly, across restarts.

use std::collections::BTreeSet;

use alcove_protocol::{messages::Actor, to_imperative};
use alcove_tools::{ToolInvocation, list_tools};
use serde_json::json;

use crate::support::{TestFixture, load_sample_calls};

/// The edits whose sample call changes nothing, or only moves through the history.
const UNCOMMITTED_SAMPLES: [&str; 7] =
    ["undo", "redo", "propose_changes", "fix_conflict", "dismiss_conflict", "set_underlay", "resolve_import_warning"];

#[test]
fn every_edit_undoes_and_redoes_exactly() {
    let mut fixture = TestFixture::new();
    let (mut states, mut committed_tools) = (vec![("start".to_owned(), fixture.get_home())], BTreeSet::new());
    let mut steps = load_sample_calls();
    steps.retain(|step| step[0] != "undo" && step[0] != "redo");
    // The samples clear rooms that may be empty by then.
    for (tool, input) in [("clear_room", json!({"room": "living"})), ("clear_home", json!({}))] {
        let placement = vec![json!("place_furniture"), json!({"kind": "chair", "room": "living"})];
        steps.splice(0..0, [placement, vec![json!(tool), input]]);
    }
    for step in &steps {
        let (tool, mut input) = (step[0].as_str().unwrap(), step[1].clone());
        input.as_object_mut().unwrap().remove("preview");
        let call = ToolInvocation { is_confirmed: true, ..fixture.build_call(Actor::Person, tool, input) };
        let (has_receipt, after) = (fixture.engine.call(&call)["receipt"].is_u64(), fixture.get_home());
        let before = &states[states.len() - 1].1;
        assert_eq!(has_receipt, after != *before, "{tool}");
        if !has_receipt {
            continue;
        }
        let summary = fixture.call_as_user("undo", json!({}))["undone"]["summary"].as_str().unwrap().to_owned();
        assert!(fixture.get_home() == *before, "the undo of {tool}");
        assert!(!to_imperative(&summary).split(' ').next().unwrap().ends_with("ed"), "{summary}");
        fixture.call_as_user("redo", json!({}));
        assert!(fixture.get_home() == after, "the redo of {tool}");
        committed_tools.insert(tool.to_owned());
        states.push((tool.to_owned(), after));
    }
    let edits = list_tools().iter().filter(|entry| entry.tool.is_edit()).map(|entry| entry.tool.name);
    let untested: Vec<_> =
        edits.filter(|name| !committed_tools.contains(*name) && !UNCOMMITTED_SAMPLES.contains(name)).collect();
    assert_eq!(untested, [""; 0]);

    fixture = fixture.reopen();
    for pair in states.windows(2).rev() {
        fixture.call_as_user("undo", json!({}));
        assert!(fixture.get_home() == pair[0].1, "the undo of {} after a restart", pair[1].0);
    }
    fixture = fixture.reopen();
    for (tool, expected) in &states[1..] {
        fixture.call_as_user("redo", json!({}));
        assert!(fixture.get_home() == *expected, "the redo of {tool} after a restart");
    }
}
