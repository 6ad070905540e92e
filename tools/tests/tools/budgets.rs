//! Every tool stays within its budgets, on a small, a typical and a very large home.

use alcove_geometry::walls;
use alcove_protocol::messages::Actor;
use alcove_scene::{Home, Item, Kind, OpeningKind, Point, RoomType};
use alcove_tools::{AccessScope, RESULT_BUDGET, ToolInvocation, list_tools};
use glam::DVec2;
use serde_json::{Value, json};

use crate::support::{TestFixture, build_apartment, build_rectangle, load_sample_calls};

fn build_typical_home() -> Home {
    let fixture = TestFixture::new();
    let created = fixture.call_ok("create_home", json!({"name": "Usual", "template": "two-bedroom"}));
    fixture
        .engine
        .homes()
        .find(&AccessScope::AllHomes, created["home"].as_str().unwrap())
        .unwrap()
        .get_confirmed_home()
        .0
}

/// 32 rooms and 600 items, many of them in conflict, with names of the maximum length.
fn build_very_large_home() -> Home {
    let mut home = build_apartment();
    let long = |start: String| format!("{start} {}", "long name ".repeat(12))[..100].to_owned();
    for index in 0..30 {
        let (x, y) = (8640.0 + f64::from(index % 6) * 4120.0, f64::from(index / 6) * 4120.0);
        walls::add_room(
            &mut home,
            "ground",
            &long(format!("Room {index}")),
            RoomType::Office,
            &build_rectangle(x, y, 4000.0, 4000.0),
        )
        .unwrap();
        let door = if index % 6 == 0 && index > 0 { DVec2::new(x + 700.0, y) } else { DVec2::new(x, y + 700.0) };
        walls::add_opening(&mut home, "ground", OpeningKind::Door, door, 900).unwrap();
        for item_index in 0..20 {
            let at = Point(x as i32 + 500 + item_index % 5 * 750, y as i32 + 500 + item_index / 5 * 950);
            let kind = [Kind::Chair, Kind::Chest, Kind::Plant][item_index as usize % 3];
            home.add_item(Item {
                at,
                name: long(format!("Piece {index} {item_index}")),
                ..Item::new(kind, "ground".into())
            });
        }
    }
    home
}

fn assert_results_within_budget(home: Home) {
    let fixture = TestFixture::with_home(home);
    let open = fixture.engine.homes().find(&AccessScope::AllHomes, &fixture.home_id).unwrap();
    fixture.engine.sessions().connect_tab(&open, false, Box::new(|_| true)).unwrap();
    let mut violations = Vec::new();
    for step in load_sample_calls() {
        let request = fixture.build_call(
            Actor::Agent("An agent with a long name".into()),
            step[0].as_str().unwrap(),
            step[1].clone(),
        );
        let mut result = fixture.engine.call(&ToolInvocation { is_confirmed: true, ..request });
        result.as_object_mut().unwrap().remove("image");
        if result.to_string().chars().count() > RESULT_BUDGET || (result["ok"] != true && step.len() < 3) {
            violations.push(format!("{}: {result}", step[0]));
        }
    }
    assert!(violations.is_empty(), "{}", violations.join("\n"));
}

#[test]
fn results_are_within_budget_for_a_small_home() {
    assert_results_within_budget(build_apartment());
}

#[test]
fn results_are_within_budget_for_a_typical_home() {
    assert_results_within_budget(build_typical_home());
}

#[test]
fn results_are_within_budget_for_a_very_large_home() {
    assert_results_within_budget(build_very_large_home());
}

#[test]
fn paging_returns_every_row_once() {
    let fixture = TestFixture::with_home(build_very_large_home());
    let home = fixture.get_home();
    for (tool, key, mut expected) in [
        ("find_objects", "items", home.items.iter_ids().collect::<Vec<_>>()),
        ("get_scene_summary", "rooms", home.rooms.iter_ids().collect()),
    ] {
        let mut cursor = Value::Null;
        loop {
            let result = fixture.call_ok(tool, json!({"cursor": cursor}));
            result[key].as_array().unwrap().iter().for_each(|row| assert_eq!(row["id"], json!(expected.remove(0))));
            cursor = result["cursor"].clone();
            if result["more"] != true {
                break;
            }
        }
        assert!(expected.is_empty(), "{tool} left out {expected:?}");
    }
}

fn collect_parameter_violations(path: &str, schema: &Value, violations: &mut Vec<String>) {
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let length = field["description"].as_str().map_or(0, |text| text.chars().count());
        if name.len() > 30 || !(1..=150).contains(&length) {
            violations.push(format!("{path}.{name} has a description of {length} characters"));
        }
        collect_parameter_violations(
            &format!("{path}.{name}"),
            if field["items"].is_object() { &field["items"] } else { field },
            violations,
        );
    }
}

#[test]
fn every_tool_has_a_sample_call_and_descriptions_within_budget() {
    let (sample_calls, mut violations) = (load_sample_calls(), Vec::new());
    for entry in list_tools() {
        let (name, length) = (entry.tool.name, entry.description.chars().count());
        if name.len() > 30 || !(1..=500).contains(&length) {
            violations.push(format!("{name} has a description of {length} characters"));
        }
        if !sample_calls.iter().any(|step| step[0] == name) {
            violations.push(format!("{name} is not in calls.json"));
        }
        collect_parameter_violations(name, &entry.schema, &mut violations);
    }
    assert!(violations.is_empty(), "{}", violations.join("\n"));
    assert!(list_tools().windows(2).all(|pair| pair[0].tool.name != pair[1].tool.name));
}
