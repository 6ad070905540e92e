//! Conflicts, fixes, dismissals, profiles, routes and the report.

use alcove_scene::{Accessibility, Home, Item, Kind, Point, Size};
use serde_json::{Value, json};

use crate::support::{TestFixture, build_apartment};

fn build_home_with_items(items: &[(Kind, i32, i32, f64)]) -> Home {
    let mut home = build_apartment();
    for &(kind, x, y, angle) in items {
        home.add_item(Item { at: Point(x, y), angle, ..Item::new(kind, "ground".into()) });
    }
    home
}

/// A home with a plant that blocks the front door, and a bench too close to the wardrobe.
fn build_home_with_conflicts() -> Home {
    build_home_with_items(&[
        (Kind::Plant, 700, 3300, 0.0),
        (Kind::Wardrobe, 2500, 300, 0.0),
        (Kind::Bench, 2500, 1200, 0.0),
    ])
}

fn get_conflicts(fixture: &TestFixture) -> Vec<Value> {
    fixture.call_ok("get_conflicts", json!({"room": "all"}))["conflicts"].as_array().unwrap().clone()
}

#[test]
fn a_fix_is_listed_applied_and_undone() {
    let fixture = TestFixture::with_home(build_home_with_conflicts());
    let before = get_conflicts(&fixture);
    assert_eq!([&before[0]["severity"], &before[1]["severity"]], ["error", "warning"]);
    assert_eq!(before[1]["fix"], "Move the bench 18 cm south.");
    fixture.call_ok("fix_conflict", json!({"conflict": before[1]["id"]}));
    assert_eq!(fixture.get_item("bench-1").at, Point(2500, 1380));
    fixture.assert_call_fails("not_found", "fix_conflict", json!({"conflict": before[1]["id"]}));

    fixture.call_ok("undo", json!({}));
    assert_eq!(fixture.call_ok("fix_conflict", json!({"room": "living"}))["left"], 0);
    assert!(get_conflicts(&fixture).iter().all(|conflict| conflict["severity"] == "hint"));
    fixture.call_ok("undo", json!({}));
    assert_eq!(get_conflicts(&fixture), before, "fixing a room is one step");
    assert_eq!(fixture.call_ok("fix_conflict", json!({"room": "bedroom"}))["fixed"], 0);
}

#[test]
fn fix_does_not_move_a_locked_item() {
    let mut home = build_home_with_conflicts();
    home.items.get_mut("plant-1").unwrap().locked = true;
    let fixture = TestFixture::with_home(home);
    let door = &get_conflicts(&fixture)[0];
    assert_eq!(door["fix"], Value::Null);
    assert_eq!(
        fixture.assert_call_fails("blocked", "fix_conflict", json!({"conflict": door["id"]}))["suggestion"],
        "Unlock a piece, or take one out."
    );
}

#[test]
fn a_warning_can_be_dismissed_and_an_error_cannot() {
    let fixture = TestFixture::with_home(build_home_with_conflicts());
    let before = get_conflicts(&fixture);
    fixture.assert_call_fails("invalid", "dismiss_conflict", json!({"conflict": before[0]["id"]}));
    fixture.call_ok("dismiss_conflict", json!({"conflict": before[1]["id"]}));
    let fixture = fixture.reopen();
    assert_eq!(get_conflicts(&fixture), before[..1]);
    assert_eq!(fixture.call_ok("get_conflicts", json!({"dismissed": true}))["conflicts"][0], before[1]);
    fixture.call_ok("dismiss_conflict", json!({"conflict": before[1]["id"], "restore": true}));
    assert_eq!(get_conflicts(&fixture), before);
}

#[test]
fn accessibility_profile_lists_building_conflicts_separately() {
    let fixture = TestFixture::new();
    let result = fixture.call_ok("set_accessibility_mode", json!({"profile": "ADA"}));
    assert_eq!((&result["turning_cm"], &result["turning"][0]["largest_cm"]), (&json!(152.5), &json!(340)));
    let result = fixture.call_ok("get_conflicts", json!({}));
    assert_eq!(result["conflicts"], json!([]));
    assert_eq!(result["building"][0]["detail"], "The bedroom door is about 74.4 cm clear; a wheelchair needs 81.5 cm.");
}

#[test]
fn building_warnings_are_listed_before_hints() {
    let mut home = build_apartment();
    for y in (200..2600).step_by(200) {
        home.add_item(Item {
            at: Point(2500, y),
            bottom: 1950,
            size: Size::new(500, 50, 300),
            ..Item::new(Kind::Tv, "ground".into())
        });
    }
    home.settings.accessibility = Accessibility::Ada;
    let result = TestFixture::with_home(home).call_ok("get_conflicts", json!({}));
    assert!(result["more"] == true && result["counts"]["hints"].as_u64() > Some(8), "{result}");
    assert_eq!(result["building"][0]["kind"], "door_width");
}

#[test]
fn route_reports_its_bottleneck() {
    let fixture = TestFixture::with_home(build_home_with_items(&[
        (Kind::Wardrobe, 2500, 3250, 90.0),
        (Kind::Shelf, 2500, 1400, 90.0),
        (Kind::Plant, 2500, 500, 0.0),
    ]));
    let route = &fixture.call_ok("get_routes", json!({"room": "bedroom"}))["routes"][0];
    assert_eq!(
        *route,
        json!({"from": "door-1", "to": "bedroom", "width_cm": 70, "between": ["wardrobe-1", "shelf-1"]})
    );
}

#[test]
fn report_score_improves_after_its_suggested_fix() {
    let fixture = TestFixture::with_home(build_home_with_conflicts());
    let report = || fixture.call_ok("get_design_report", json!({"room": "living"}));
    let before = report();
    fixture.call_ok("fix_conflict", json!({"conflict": before["changes"][0]["conflict"]}));
    assert!(report()["scores"]["circulation"].as_u64() > before["scores"]["circulation"].as_u64());
}

#[test]
fn many_conflicts_are_paged() {
    let mut home = build_home_with_items(&[(Kind::Armchair, 2500, 2000, 0.0); 7]);
    home.items =
        home.items.iter().map(|(id, item)| (id.clone(), Item { name: "Long ".repeat(24), ..item.clone() })).collect();
    let (fixture, mut cursor, mut seen) = (TestFixture::with_home(home), json!(0), 0);
    while !cursor.is_null() {
        let result = fixture.call_ok("get_conflicts", json!({"cursor": cursor}));
        seen += result["conflicts"].as_array().unwrap().len();
        cursor = result["cursor"].clone();
    }
    assert_eq!(seen, 21);
    fixture.call_ok("get_design_report", json!({}));
    assert!(fixture.call_ok("fix_conflict", json!({"room": "all"}))["left"].as_u64() < Some(3));
}
