//! Each room suits the household: its purpose, its table's position, and the results of edits to a furnished room.

use alcove_floorplan::templates;
use alcove_geometry::{
    Layout,
    checks::{self, Severity, needs::beds::is_double_bed},
    kitchen, walls,
};
use alcove_scene::{Home, Item, Kind, OpeningKind, Point, RoomType, Size};
use glam::DVec2;
use serde_json::json;

use crate::support::{TestFixture, build_rectangle};

fn add_room(home: &mut Home, purpose: RoomType, [x, y, width, depth]: [f64; 4]) {
    let name = walls::find_unused_room_name(home, purpose.get_label());
    walls::add_room(home, "ground", &name, purpose, &build_rectangle(x, y, width, depth)).unwrap();
}

fn add_opening(home: &mut Home, kind: OpeningKind, x: f64, y: f64) {
    walls::add_opening(home, "ground", kind, DVec2::new(x, y), 900).unwrap();
}

/// A row of `rooms`, each with its purpose, its width in mm and whether it has a window, along one hall.
fn build_row_of_rooms(rooms: &[(RoomType, f64, bool)]) -> Home {
    let (mut home, mut x) = (Home::new("Row"), 0.0);
    let length = rooms.iter().map(|(_, width, _)| width + 120.0).sum::<f64>() - 120.0;
    add_room(&mut home, RoomType::Hall, [0.0, 4120.0, length, 1400.0]);
    for &(purpose, width, has_window) in rooms {
        add_room(&mut home, purpose, [x, 0.0, width, 4000.0]);
        add_opening(&mut home, OpeningKind::Door, x + 700.0, 4060.0);
        if has_window {
            add_opening(&mut home, OpeningKind::Window, x + width / 2.0, 0.0);
        }
        x += width + 120.0;
    }
    home
}

/// The purpose of the room of each item that satisfies `predicate`.
fn list_item_purposes(fixture: &TestFixture, predicate: impl Fn(&Item) -> bool) -> Vec<RoomType> {
    let layout = Layout::new(&fixture.get_home(), &fixture.get_plan());
    let rooms = layout.iter_items().filter(|placed| predicate(&placed.item)).filter_map(|placed| placed.room.as_ref());
    rooms.map(|room| layout.get_room_purpose(room)).collect()
}

fn list_errors(fixture: &TestFixture) -> Vec<String> {
    let conflicts = checks::find_conflicts(&Layout::new(&fixture.get_home(), &fixture.get_plan())).into_iter();
    conflicts.filter(|conflict| conflict.severity == Severity::Error).map(|conflict| conflict.detail).collect()
}

#[test]
fn spare_bedrooms_get_other_purposes_and_return_to_a_larger_household() {
    use RoomType::*;
    let rooms = [(LivingDining, 6500.0), (Bedroom, 4000.0), (Bedroom, 3600.0), (Bedroom, 3400.0), (Bedroom, 3000.0)];
    let fixture = TestFixture::with_home(build_row_of_rooms(&rooms.map(|(purpose, width)| (purpose, width, true))));
    fixture.call_ok("furnish_home", json!({"adults": 2}));
    let double_beds = list_item_purposes(&fixture, is_double_bed);
    assert!(
        double_beds.len() == 2 && double_beds.contains(&Bedroom) && double_beds.contains(&Guest),
        "{double_beds:?}"
    );
    assert_eq!(list_item_purposes(&fixture, |item| item.kind == Kind::Desk), [Office]);
    assert!(list_item_purposes(&fixture, |item| item.kind == Kind::Sofa).contains(&Living));

    fixture.call_ok("furnish_home", json!({"children": 3, "replace": true}));
    let (home, plan) = (fixture.get_home(), fixture.get_plan());
    let beds = home.items.values().filter(|item| item.kind == Kind::Bed);
    let rooms = std::collections::BTreeSet::from_iter(beds.map(|bed| &plan.find_item_room(bed).unwrap().id));
    assert_eq!((rooms.len(), list_item_purposes(&fixture, is_double_bed).len()), (4, 1));
}

#[test]
fn a_child_gets_a_room_with_a_window_before_a_larger_one_without() {
    use RoomType::*;
    for lit_purpose in [Bedroom, Office] {
        let rooms = [
            (LivingDining, 6500.0, true),
            (Bedroom, 4000.0, true),
            (Bedroom, 3600.0, false),
            (lit_purpose, 2800.0, true),
        ];
        let fixture = TestFixture::with_home(build_row_of_rooms(&rooms));
        fixture.call_ok("furnish_home", json!({"adults": 2, "children": 1}));
        let home = fixture.get_home();
        let single_beds = Vec::from_iter(home.items.values().filter(|it| it.kind == Kind::Bed && !is_double_bed(it)));
        assert!(single_beds.len() == 1 && single_beds[0].at.0 > 14_400, "{lit_purpose:?}: {single_beds:?}");
    }
}

#[test]
fn the_table_goes_to_the_kitchen_if_routes_cross_the_living_room() {
    let mut home = build_row_of_rooms(&[
        (RoomType::Bedroom, 3800.0, true),
        (RoomType::LivingDining, 3800.0, true),
        (RoomType::Kitchen, 4000.0, true),
    ]);
    add_opening(&mut home, OpeningKind::Door, 3860.0, 900.0);
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("furnish_home", json!({"adults": 2}));
    assert_eq!(list_item_purposes(&fixture, |item| item.kind == Kind::DiningTable), [RoomType::Kitchen]);
}

#[test]
fn a_table_for_two_stands_at_a_wall() {
    let fixture = TestFixture::with_home(build_row_of_rooms(&[(RoomType::LivingDining, 3900.0, true)]));
    fixture.call_ok("arrange_room", json!({"room": "living-room", "uses": ["tv", "dining"], "diners": 2}));
    let layout = Layout::new(&fixture.get_home(), &fixture.get_plan());
    let bounds = layout.get_item("dining-table-1").unwrap().bounds;
    assert!(bounds.min.min(DVec2::new(3900.0, 4000.0) - bounds.max).min_element() < 200.0, "{bounds:?}");
}

#[test]
fn a_requested_tv_and_seats_that_do_not_fit_have_notes() {
    let fixture = TestFixture::with_home(build_row_of_rooms(&[(RoomType::Living, 2000.0, true)]));
    let result = fixture.call_ok("arrange_room", json!({"room": "living-room", "uses": ["tv", "dining"], "diners": 8}));
    assert_eq!(list_item_purposes(&fixture, |item| item.kind == Kind::Tv), []);
    assert!(result["notes"].to_string().contains("There is no TV"), "{result}");

    let fixture = TestFixture::with_home(build_row_of_rooms(&[(RoomType::Dining, 2600.0, true)]));
    let result = fixture.call_ok("arrange_room", json!({"room": "dining-room", "uses": ["dining"], "diners": 12}));
    let chair_count = list_item_purposes(&fixture, |item| item.kind == Kind::Chair).len();
    assert!(result["notes"].to_string().contains(&format!("seats only {chair_count} of 12")), "{result}");
}

#[test]
fn nothing_is_hung_inside_a_fridge_and_no_tv_over_a_worktop() {
    let fixture = TestFixture::with_home(build_row_of_rooms(&[(RoomType::LivingDining, 3600.0, false)]));
    fixture.call_ok("plan_kitchen", json!({"room": "living-room", "shape": "one_wall"}));
    let home = fixture.get_home();
    let run = home.items.values().find(|item| item.kind == Kind::Kitchen).unwrap();
    let at = (run.at.to_vec2() + run.get_front_direction() * 2300.0) / 10.0;
    let angle = (run.angle + 180.0) % 360.0;
    fixture.call_as_user("place_furniture", json!({"kind": "sofa", "x_cm": at.x, "y_cm": at.y, "angle": angle}));
    let input = json!({"product": "tv-65", "room": "living-room", "anchor": {"wall": "opposite the sofa"}});
    let error = fixture.assert_call_fails("blocked", "place_furniture", input);
    assert!(error["detail"].as_str().unwrap().contains("kitchen units"), "{error}");

    let tall = kitchen::list_placed_modules(run).into_iter().find(|module| module.kind.is_tall()).unwrap().strip;
    let at = tall.to_plan(tall.width / 2.0, tall.depth / 2.0) / 10.0;
    let input = json!({"kind": "table_lamp", "x_cm": at.x, "y_cm": at.y, "bottom_cm": 100});
    fixture.assert_call_fails("blocked", "place_furniture", input);
}

#[test]
fn an_island_is_offered_first_only_if_the_table_and_the_sofa_still_fit() {
    let mut home = Home::new("Open plan");
    add_room(&mut home, RoomType::LivingDining, [0.0, 0.0, 5200.0, 6000.0]);
    add_opening(&mut home, OpeningKind::Door, 0.0, 2500.0);
    add_opening(&mut home, OpeningKind::Window, 5200.0, 2500.0);
    for (island, expected_count) in [(json!(null), 0), (json!(true), 1)] {
        let fixture = TestFixture::with_home(home.clone());
        fixture.call_ok("plan_kitchen", json!({"room": "living-room", "island": island}));
        let is_island = |item: &Item| ["Kitchen island", "Kitchen peninsula"].contains(&item.name.as_str());
        assert_eq!(list_item_purposes(&fixture, is_island).len(), expected_count, "island: {island}");
    }
}

#[test]
fn a_bathroom_keeps_its_second_basin_when_it_gets_a_shower() {
    let mut home = Home::new("Bathroom");
    add_room(&mut home, RoomType::Bathroom, [0.0, 0.0, 2600.0, 2200.0]);
    add_opening(&mut home, OpeningKind::Door, 1900.0, 2200.0);
    for x in [1400, 2100] {
        let basin = Item::new(Kind::Sink, "ground".into());
        home.add_item(Item { at: Point(x, 230), size: Size::new(600, 460, 850), ..basin });
    }
    let fixture = TestFixture::with_home(home);
    fixture.call_ok("plan_bathroom", json!({"room": "bathroom", "fixtures": ["toilet", "basin", "shower"]}));
    let counts =
        [Kind::Sink, Kind::Shower, Kind::Toilet].map(|kind| list_item_purposes(&fixture, |it| it.kind == kind).len());
    assert_eq!((counts, list_errors(&fixture)), ([2, 1, 1], vec![]));
}

#[test]
fn splitting_a_furnished_room_leaves_no_item_in_the_new_wall() {
    let furnished = TestFixture::with_home(templates::find_template("two-bedroom").unwrap().to_home());
    furnished.call_ok("furnish_home", json!({}));
    let (before, mut moved_count) = (furnished.get_home(), 0);
    let (room, _) = before.rooms.iter().find(|(_, room)| room.purpose == RoomType::LivingDining).unwrap();
    for wall in ["north", "south", "east", "west"] {
        let fixture = TestFixture::with_home(before.clone());
        let result = fixture.call_as_user("edit_walls", json!({"action": "split_room", "room": room, "wall": wall}));
        moved_count += usize::from(result["note"].is_string());
        assert_eq!((list_errors(&fixture), fixture.get_home().items.len()), (vec![], before.items.len()), "{wall}");
        fixture.call_as_user("undo", json!({}));
        assert_eq!(fixture.get_home().items, before.items, "{wall}");
    }
    assert!(moved_count > 0);
}

#[test]
fn a_missing_kitchen_is_reported_and_a_new_one_keeps_the_furniture() {
    let rooms = [(RoomType::LivingDining, 8500.0, true), (RoomType::Bedroom, 3800.0, true)];
    let fixture = TestFixture::with_home(build_row_of_rooms(&rooms));
    let result = fixture.call_ok("furnish_home", json!({}));
    assert!(result["notes"].to_string().contains("no kitchen"), "{result}");
    let result = fixture.call_ok("plan_kitchen", json!({"room": "living-room", "shape": "l"}));
    let home = fixture.get_home();
    for kind in [Kind::Sofa, Kind::Tv, Kind::CoffeeTable, Kind::DiningTable] {
        assert!(home.items.values().any(|item| item.kind == kind), "{kind:?}: {result}");
    }
    assert!(result["notes"].to_string().contains("rearranged") && list_errors(&fixture).is_empty(), "{result}");
}

#[test]
fn unmet_names_the_door_that_no_sofa_passes() {
    let mut home = Home::new("Narrow entrance");
    add_room(&mut home, RoomType::Studio, [0.0, 0.0, 5000.0, 5000.0]);
    let door = walls::add_opening(&mut home, "ground", OpeningKind::Door, DVec2::new(0.0, 900.0), 450).unwrap();
    home.openings.get_mut(&door).unwrap().entrance = true;
    let unmet = TestFixture::with_home(home).call_ok("furnish_home", json!({"adults": 2}))["unmet"].to_string();
    assert!(unmet.contains("No sofa on offer gets past the front door: add smaller seats"), "{unmet}");
    assert!(!unmet.contains("No more fits"), "{unmet}");
}
