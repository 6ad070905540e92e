//! Clearance rules, accessibility profiles, dismissals and the design report.

use alcove_geometry::{
    checks::{self, ConflictCause, ConflictKind, Severity, report::build_report},
    labels,
    walls::add_room,
};
use alcove_scene::{Accessibility, DismissedWarning, Home, Item, Kind, OpeningKind, RoomType};

use crate::{
    furnishing::{add_ground_opening, build_item, build_layout, build_sized_item, list_conflict_details},
    structure::{build_rectangle, build_single_room_home},
};

fn build_valid_bedroom() -> Home {
    let mut home = build_single_room_home(3600.0, 3700.0);
    add_ground_opening(&mut home, OpeningKind::Door, 600.0, 3650.0, 800);
    add_ground_opening(&mut home, OpeningKind::Window, 3550.0, 1800.0, 1400);
    home.add_item(build_item(Kind::Bed, 1800, 1060, 0.0));
    home.add_item(build_item(Kind::BedsideTable, 700, 190, 0.0));
    home.add_item(build_item(Kind::BedsideTable, 2900, 190, 0.0));
    home.add_item(build_item(Kind::Wardrobe, 2850, 3400, 180.0));
    home
}

pub fn build_valid_living_room() -> Home {
    let mut home = build_single_room_home(6500.0, 3800.0);
    add_ground_opening(&mut home, OpeningKind::Door, 3800.0, 3750.0, 800);
    add_ground_opening(&mut home, OpeningKind::Door, 3800.0, 50.0, 800);
    add_ground_opening(&mut home, OpeningKind::Window, 50.0, 1900.0, 2400);
    home.add_item(build_item(Kind::Sofa, 1700, 470, 0.0));
    home.add_item(build_item(Kind::SideTable, 330, 300, 0.0));
    home.add_item(build_item(Kind::CoffeeTable, 1700, 1640, 0.0));
    home.add_item(build_item(Kind::Rug, 1700, 1600, 0.0));
    home.add_item(build_item(Kind::Armchair, 430, 1900, 270.0));
    let bench = home.add_item(build_item(Kind::TvBench, 1700, 3590, 180.0));
    home.add_item(Item { bottom: 460, host: Some(bench), ..build_item(Kind::Tv, 1700, 3590, 180.0) });
    home.add_item(build_item(Kind::DiningTable, 5200, 1900, 90.0));
    for (x, y, angle) in [(4700, 1500, 270.0), (4700, 2300, 270.0), (5700, 1500, 90.0), (5700, 2300, 90.0)] {
        home.add_item(build_item(Kind::Chair, x, y, angle));
    }
    home
}

#[test]
fn valid_rooms_have_no_conflicts() {
    assert_eq!(list_conflict_details(&build_valid_bedroom(), Severity::Hint), [""; 0]);
    assert_eq!(list_conflict_details(&build_valid_living_room(), Severity::Hint), [""; 0]);
}

#[test]
fn each_rule_reports_its_violation() {
    let message = |mut home: Home, id: &str, change: Item| {
        home.items.insert(id.into(), change);
        list_conflict_details(&home, Severity::Hint).join(" ")
    };
    let cases = [
        (
            build_valid_bedroom(),
            "bench",
            build_item(Kind::Bench, 2850, 2500, 0.0),
            "The bench leaves 42 cm in front of the wardrobe to open it; it needs 60 cm.",
        ),
        (
            build_valid_bedroom(),
            "shelf",
            build_item(Kind::Shelf, 3440, 1800, 90.0),
            "The shelves cover 46% of the living room window.",
        ),
        (build_valid_bedroom(), "bed-1", build_sized_item(Kind::Bed, 1800, 1500, [2000, 2100, 900]), "wardrobe"),
        (
            build_valid_living_room(),
            "chest",
            build_item(Kind::Chest, 6270, 1500, 90.0),
            "There is 41.5 cm between the dining table and the chest of drawers to pull out a chair",
        ),
        (
            build_valid_living_room(),
            "coffee-table-1",
            build_item(Kind::CoffeeTable, 1700, 1400, 0.0),
            "The coffee table is 16 cm from the sofa",
        ),
        (
            build_valid_living_room(),
            "rug-1",
            build_sized_item(Kind::Rug, 1700, 1400, [1200, 800, 10]),
            "The rug is small for the sofa",
        ),
        (
            build_valid_living_room(),
            "tv-1",
            Item { bottom: 460, angle: 180.0, ..build_sized_item(Kind::Tv, 1700, 3590, [700, 200, 450]) },
            "suits 80 cm to 200 cm",
        ),
        (
            build_valid_living_room(),
            "tv-1",
            build_item(Kind::Tv, 3000, 2200, 90.0),
            "The TV faces the living room window",
        ),
        (
            build_valid_living_room(),
            "radiator",
            build_sized_item(Kind::Radiator, 1700, 1000, [900, 80, 600]),
            "covers the radiator",
        ),
    ];
    for (home, id, change, expected) in cases {
        let message = message(home, id, change);
        assert!(message.contains(expected), "{expected} is not in: {message}");
    }
}

#[test]
fn bed_requires_clearance_on_one_side() {
    let mut home = build_single_room_home(2300.0, 4000.0);
    home.add_item(build_item(Kind::Bed, 1100, 1060, 0.0));
    assert_eq!(
        list_conflict_details(&home, Severity::Warning),
        ["The bed has 35 cm to the east wall on its better side; it needs 45 cm."]
    );
}

#[test]
fn fixture_clearance_uses_any_free_side() {
    let mut home = build_single_room_home(2000.0, 2400.0);
    home.add_item(build_item(Kind::Toilet, 1000, 310, 180.0));
    assert_eq!(list_conflict_details(&home, Severity::Hint), [""; 0]);
    home.add_item(build_item(Kind::Other, 1000, 1200, 0.0));
    assert_eq!(
        list_conflict_details(&home, Severity::Hint),
        ["The piece leaves 28 cm in front of the toilet; it needs 53.3 cm."]
    );
}

#[test]
fn building_and_furniture_causes_are_distinguished() {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Hall", RoomType::Hall, &build_rectangle(0.0, 0.0, 850.0, 5000.0)).unwrap();
    add_ground_opening(&mut home, OpeningKind::Door, 50.0, 500.0, 900);
    add_ground_opening(&mut home, OpeningKind::Door, 800.0, 4500.0, 900);
    assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0]);
    let routes = |home: &Home| {
        let found = checks::find_conflicts(&build_layout(home))
            .into_iter()
            .filter(|conflict| conflict.kind == ConflictKind::Route);
        found.map(|conflict| (conflict.cause, conflict.severity, conflict.shortfall.round())).collect::<Vec<_>>()
    };
    home.settings.accessibility = Accessibility::Wheelchair;
    assert_eq!(routes(&home), [(ConflictCause::Building, Severity::Warning, 50.0)]);
    home.settings.accessibility = Accessibility::Off;
    home.add_item(build_item(Kind::Bench, 180, 2500, 270.0));
    assert_eq!(routes(&home), [(ConflictCause::Furniture, Severity::Warning, 110.0)]);
}

#[test]
fn each_profile_uses_its_turning_shape() {
    let mut home = build_single_room_home(1510.0, 1510.0);
    home.add_item(build_sized_item(Kind::Other, 100, 100, [200, 200, 900]));
    let mut turns = |profile| {
        home.settings.accessibility = profile;
        let space = checks::find_turning_spaces(&build_layout(&home)).remove(0);
        assert_eq!(checks::find_conflicts(&build_layout(&home)).is_empty(), space.is_sufficient);
        (space.size.round(), space.is_sufficient)
    };
    assert_eq!(turns(Accessibility::Wheelchair), (1510.0, true));
    assert_eq!(turns(Accessibility::Ada), (1510.0, false));
    assert_eq!(turns(Accessibility::Din), (1310.0, false));
}

#[test]
fn dismissal_expires_when_its_cause_changes() {
    let mut home = build_valid_bedroom();
    let bench = home.add_item(build_item(Kind::Bench, 2850, 2500, 0.0));
    let warning = checks::find_conflicts(&build_layout(&home)).remove(0);
    home.dismissed.insert(
        "dismissed-1".into(),
        DismissedWarning { cause: warning.compute_fingerprint(), conflict: warning.key.clone() },
    );
    let is_shown =
        |home: &Home| checks::find_conflicts(&build_layout(home)).iter().any(|conflict| conflict.key == warning.key);
    home.add_item(build_item(Kind::Rug, 1800, 1800, 0.0));
    assert!(!is_shown(&home));
    home.items.get_mut(&bench).unwrap().at.1 += 100;
    assert!(is_shown(&home));
}

#[test]
fn report_scores_depend_on_the_layout() {
    let scored = |home: &Home| build_report(&build_layout(home), None, &checks::find_conflicts(&build_layout(home)));
    let mut home = build_valid_living_room();
    let unlit = scored(&home);
    for x in [1700, 5200] {
        let light = build_item(Kind::CeilingLight, x, 1900, 0.0);
        home.add_item(Item { bottom: 2500 - light.size.height, ..light });
    }
    home.add_item(build_item(Kind::FloorLamp, 3050, 300, 0.0));
    let good = scored(&home);
    assert!(good.scores.overall > Some(90) && good.scores.lighting > unlit.scores.lighting, "{good:?}");
    home.add_item(build_item(Kind::Plant, 3800, 500, 0.0));
    home.items.remove("armchair-1");
    home.add_item(build_item(Kind::Wardrobe, 300, 2500, 270.0));
    let degraded = scored(&home);
    assert!(degraded.scores.circulation < good.scores.circulation && degraded.scores.daylight < good.scores.daylight);
    assert!(degraded.suggestions[0].text.contains("only opens"), "{degraded:?}");
}

#[test]
fn names_are_formatted_as_noun_phrases() {
    let names = [
        "Dining table",
        "TV bench",
        "Dune sofa, 3 seats",
        "Main bedroom",
        "Bathroom 2",
        "Living",
        "LIVING 2",
        "Room 2",
        "Anna's room",
        "Alder table for 6",
    ];
    let message = [
        "the dining table",
        "the TV bench",
        "the Dune sofa",
        "the main bedroom",
        "bathroom 2",
        "the living room",
        "living room 2",
        "room 2",
        "Anna's room",
        "the Alder table",
    ];
    assert_eq!(names.map(labels::format_definite_name), message);
    let doors = ["Bedroom", "Bedroom 2", "Living"].map(|room| labels::format_room_part(room, "door"));
    assert_eq!(doors, ["the bedroom door", "the door of bedroom 2", "the living room door"]);
}
