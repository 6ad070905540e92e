//! Planning a bathroom, and completing a home's bathrooms.

use alcove_geometry::{
    Plan,
    bathroom::{complete_bathrooms, plan_bathroom},
    checks::{self, Severity},
    fitted::FittedLayout,
    walls::{add_room, list_run_walls, move_walls},
};
use alcove_scene::{Accessibility, Design, Home, Item, Kind, OpeningKind, RoomType};
use glam::{DVec2, dvec2};

use crate::{
    delivery_ceilings::add_slopes,
    furnishing::{add_ground_opening, build_item, build_layout, list_conflict_details},
    structure::build_rectangle,
};

/// `bathroom`, with a 90 cm door in its south wall that is centered `door_x` mm from the west wall.
fn build_bathroom(width: f64, depth: f64, door_x: f64, opens_inward: bool) -> Home {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Bathroom", RoomType::Bathroom, &build_rectangle(0.0, 0.0, width, depth)).unwrap();
    add_ground_opening(&mut home, OpeningKind::Door, door_x, depth + if opens_inward { -50.0 } else { 170.0 }, 900);
    home
}

fn find_layouts(home: &Home, requested: &[Kind]) -> Vec<FittedLayout> {
    let plan = Plan::from_home(home);
    plan_bathroom(home, &plan, plan.get_room("bathroom").unwrap(), requested, 3)
}

fn find_item(home: &Home, kind: Kind) -> Option<&Item> {
    home.items.values().find(|item| item.kind == kind)
}

fn count_items(home: &Home, kind: Kind) -> usize {
    home.items.values().filter(|item| item.kind == kind).count()
}

#[test]
fn no_layout_of_a_random_room_adds_a_conflict() {
    let (mut rng, mut complete_count) = (fastrand::Rng::with_seed(17), 0);
    for index in 0..40 {
        let (width, depth) = (f64::from(rng.i32(1100..3200)), f64::from(rng.i32(1400..3600)));
        let rotation = DVec2::from_angle(if index % 2 == 0 { 0.0 } else { rng.f64() * 6.0 });
        let mut ring = build_rectangle(0.0, 0.0, width, depth);
        ring[1].y -= f64::from(rng.i32(0..3)) * 120.0;
        let mut home = Home::new("Test");
        add_room(&mut home, "ground", "Bathroom", RoomType::Bathroom, &ring.map(|at| rotation.rotate(at))).unwrap();
        let door = rotation.rotate(dvec2(500.0, depth + if rng.bool() { -50.0 } else { 170.0 }));
        add_ground_opening(&mut home, OpeningKind::Door, door.x, door.y, 750);
        let window = rotation.rotate(dvec2(width, depth / 2.0));
        add_ground_opening(&mut home, OpeningKind::Window, window.x, window.y, 600);
        let layouts = find_layouts(&home, &[]);
        for layout in &layouts {
            assert_eq!(list_conflict_details(&layout.home, Severity::Warning), [""; 0], "{index}: {}", layout.title);
            let has_kind = |kind| find_item(&layout.home, kind).is_some();
            let is_complete =
                has_kind(Kind::Toilet) && has_kind(Kind::Sink) && (has_kind(Kind::Bathtub) || has_kind(Kind::Shower));
            assert!(
                is_complete || layout.notes.iter().any(|note| note.starts_with("No")),
                "{index}: {:?}",
                layout.notes
            );
            complete_count += usize::from(is_complete && std::ptr::eq(layout, &layouts[0]));
        }
    }
    assert!(complete_count >= 33, "{complete_count} of 40 rooms are complete");
}

#[test]
fn family_bathroom_gets_every_fixture_in_three_distinct_layouts() {
    let layouts = find_layouts(&build_bathroom(2400.0, 2600.0, 1200.0, true), &[]);
    assert_eq!(layouts.len(), 3);
    for kind in [Kind::Toilet, Kind::Sink, Kind::Bathtub, Kind::BathroomCabinet, Kind::Mirror, Kind::TowelRail] {
        assert_eq!(count_items(&layouts[0].home, kind), 1, "{kind:?}");
    }
    for (first, second) in [(0, 1), (0, 2), (1, 2)].map(|(a, b)| (&layouts[a], &layouts[b])) {
        assert!(first.title != second.title && first.home.items != second.home.items);
    }
    let [basin, mirror] = [Kind::Sink, Kind::Mirror].map(|kind| find_item(&layouts[0].home, kind).unwrap());
    assert!(basin.to_local(mirror.at.to_vec2()).x.abs() < 2.0 && mirror.bottom > basin.get_top());
}

#[test]
fn fixtures_keep_their_drains_and_their_ids() {
    let mut home = build_bathroom(2400.0, 2600.0, 1200.0, false);
    let toilet = home.add_item(build_item(Kind::Toilet, 2090, 2130, 90.0));
    let basin = home.add_item(build_item(Kind::Sink, 230, 1700, 270.0));
    let planned = find_layouts(&home, &[]).remove(0).home;
    let measure_move =
        |id| planned.items.get(id).unwrap().at.to_vec2().distance(home.items.get(id).unwrap().at.to_vec2());
    assert!(measure_move(&toilet) < 50.0 && measure_move(&basin) < 50.0, "{:?}", planned.items);
}

#[test]
fn locked_fixture_stays_and_is_not_duplicated() {
    let mut home = build_bathroom(2400.0, 2600.0, 1200.0, false);
    let bath = home.add_item(Item { locked: true, ..build_item(Kind::Bathtub, 850, 375, 0.0) });
    let planned = find_layouts(&home, &[]).remove(0).home;
    assert_eq!(planned.items.get(&bath), home.items.get(&bath));
    assert_eq!([Kind::Bathtub, Kind::Shower, Kind::Toilet].map(|kind| count_items(&planned, kind)), [1, 0, 1]);
    assert_eq!(list_conflict_details(&planned, Severity::Warning), [""; 0]);
}

#[test]
fn requested_shower_replaces_the_bath_and_keeps_the_toilet() {
    let home = find_layouts(&build_bathroom(2400.0, 2600.0, 1200.0, true), &[]).remove(0).home;
    let layout = find_layouts(&home, &[Kind::Shower, Kind::Washer]).remove(0);
    let counts = [Kind::Bathtub, Kind::Shower, Kind::Washer, Kind::Toilet, Kind::Sink]
        .map(|kind| count_items(&layout.home, kind));
    assert_eq!(counts, [0, 1, 1, 1, 1]);
    assert!(layout.notes.contains(&"The bath is taken out.".into()), "{:?}", layout.notes);
}

#[test]
fn small_room_gets_less_and_a_reason() {
    let layout = find_layouts(&build_bathroom(950.0, 1500.0, 475.0, false), &[]).remove(0);
    assert_eq!([Kind::Toilet, Kind::Sink, Kind::Shower].map(|kind| count_items(&layout.home, kind)), [1, 1, 0]);
    assert!(layout.notes[0].starts_with("No room for a bath or shower"), "{:?}", layout.notes);

    let home = build_bathroom(950.0, 1150.0, 475.0, true);
    let layout = find_layouts(&home, &[Kind::Toilet]).remove(0);
    assert_eq!(layout.home, home);
    assert_eq!(layout.notes[1], "To make room for a toilet, hang the door to open outwards.");
}

#[test]
fn shower_and_standing_room_avoid_a_slope() {
    let mut home = build_bathroom(2600.0, 3200.0, 1300.0, false);
    add_slopes(&mut home, "bathroom", &["north"], 900, 2000);
    let planned = find_layouts(&home, &[Kind::Shower, Kind::Toilet, Kind::Sink]).remove(0).home;
    let shower = find_item(&planned, Kind::Shower).unwrap();
    let footprint = alcove_geometry::primitives::footprint::compute_footprint(shower);
    assert!(Plan::from_home(&planned).rooms[0].get_min_ceiling(&footprint) >= 1998.0);
    assert_eq!(list_conflict_details(&planned, Severity::Warning), [""; 0]);
}

fn assert_wheelchair_bathroom(home: &Home) {
    let shower = find_item(home, Kind::Shower).unwrap();
    assert!(shower.get_design() == Design::LevelAccess && shower.get_top() <= 20);
    assert!(find_item(home, Kind::Toilet).is_some() && find_item(home, Kind::Sink).unwrap().bottom >= 670);
    assert!(count_items(home, Kind::GrabRail) >= 3 && count_items(home, Kind::Bathtub) == 0);
    let spaces = checks::find_turning_spaces(&build_layout(home));
    assert!(spaces.iter().any(|space| space.room == "bathroom" && space.is_sufficient), "{spaces:?}");
}

#[test]
fn every_wheelchair_profile_gets_a_level_shower_rails_and_turning_space() {
    for profile in [Accessibility::Wheelchair, Accessibility::Ada, Accessibility::PartM, Accessibility::Din] {
        let mut home = build_bathroom(2500.0, 2700.0, 1250.0, false);
        home.settings.accessibility = profile;
        let planned = find_layouts(&home, &[]).remove(0).home;
        assert_wheelchair_bathroom(&planned);
        assert_eq!(list_conflict_details(&planned, Severity::Warning), list_conflict_details(&home, Severity::Warning));
    }
}

#[test]
fn named_wall_move_makes_room_for_a_wheelchair() {
    let mut home = build_bathroom(1450.0, 2900.0, 700.0, false);
    add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, &build_rectangle(1570.0, 0.0, 4000.0, 2900.0)).unwrap();
    home.settings.accessibility = Accessibility::Wheelchair;
    let note = find_layouts(&home, &[]).remove(0).notes.remove(0);
    let advice = note
        .strip_prefix("To make room for the turning space, move the east wall ")
        .unwrap_or_else(|| panic!("{note}"));
    let distance_cm: f64 = advice.strip_suffix(" cm into the bedroom.").unwrap().parse().unwrap();
    assert!(distance_cm <= 30.0, "{note}");
    let plan = Plan::from_home(&home);
    let walls =
        list_run_walls(&home, plan.get_room("bathroom").unwrap().runs.iter().find(|run| run.name == "east").unwrap());
    move_walls(&mut home, &walls, dvec2(distance_cm * 10.0, 0.0)).unwrap();
    assert_wheelchair_bathroom(&find_layouts(&home, &[]).remove(0).home);
}

#[test]
fn furniture_in_the_way_is_moved_and_owned_furniture_is_not() {
    let mut home = build_bathroom(2400.0, 2600.0, 1200.0, false);
    let plants = [(300, 300), (2100, 300)].map(|(x, y)| home.add_item(build_item(Kind::Plant, x, y, 0.0)));
    home.items.get_mut(&plants[1]).unwrap().owned = true;
    let planned = find_layouts(&home, &[]).remove(0);
    assert_eq!(planned.home.items.get(&plants[1]), home.items.get(&plants[1]));
    let is_mentioned = planned.notes.iter().any(|note| note.starts_with("The plant is"));
    assert_eq!(planned.home.items.get(&plants[0]) != home.items.get(&plants[0]), is_mentioned);
    assert_eq!(list_conflict_details(&planned.home, Severity::Warning), [""; 0]);
}

#[test]
fn furniture_beside_a_toilet_is_reported() {
    let mut home = build_bathroom(2400.0, 2600.0, 1200.0, false);
    home.add_item(build_item(Kind::Toilet, 500, 310, 0.0));
    home.add_item(build_item(Kind::Plant, 1000, 450, 0.0));
    assert_eq!(
        list_conflict_details(&home, Severity::Warning),
        ["The plant leaves 3.5 cm beside the toilet; it needs 11 cm."]
    );
}

#[test]
fn completion_adds_only_what_is_missing() {
    let mut home = build_bathroom(2400.0, 2600.0, 1200.0, true);
    let bath = home.add_item(build_item(Kind::Bathtub, 850, 375, 0.0));
    let (before, plan) = (home.clone(), Plan::from_home(&home));
    let notes = complete_bathrooms(&mut home, &plan);
    assert_eq!(notes, [("bathroom".into(), "Assumed a toilet and a basin, which the plan does not show.".into())]);
    assert_eq!((home.items.len(), home.items.get(&bath)), (3, before.items.get(&bath)));
    assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0]);
    assert_eq!(complete_bathrooms(&mut home, &plan), []);
}

#[test]
fn home_without_a_toilet_gets_one_in_the_likeliest_unnamed_room() {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Living", RoomType::Living, &build_rectangle(0.0, 0.0, 7000.0, 4000.0)).unwrap();
    for (name, x, width) in [("Pantry", 0.0, 2000.0), ("Storeroom", 2120.0, 1000.0), ("Storeroom 2", 3240.0, 1900.0)] {
        add_room(&mut home, "ground", name, RoomType::Storage, &build_rectangle(x, 4120.0, width, 2300.0)).unwrap();
        add_ground_opening(&mut home, OpeningKind::Door, x + 500.0, 3950.0, 750);
    }
    let plan = Plan::from_home(&home);
    let notes = complete_bathrooms(&mut home, &plan);
    assert!(notes.len() == 1 && notes[0].1.contains("\"Storeroom 2\" is assumed"), "{notes:?}");
    let room = plan.find_item_room(find_item(&home, Kind::Toilet).unwrap()).unwrap();
    let record = home.rooms.get(&room.id).unwrap();
    assert_eq!((&room.id, record.name.as_str(), record.purpose), (&notes[0].0, "Bathroom", RoomType::Bathroom));
}

#[test]
fn plan_that_would_lose_the_shower_is_offered_only_after_the_room_as_it_is() {
    let mut home = find_layouts(&build_bathroom(1250.0, 2300.0, 625.0, false), &[]).remove(0).home;
    assert_eq!(count_items(&home, Kind::Shower), 1);
    home.settings.accessibility = Accessibility::Wheelchair;
    let layouts = find_layouts(&home, &[]);
    assert_eq!(layouts[0].home, home);
    assert!(layouts[0].notes[1].contains(" wall "), "{:?}", layouts[0].notes);
    assert!(count_items(&layouts[1].home, Kind::GrabRail) > 0);
}

#[test]
fn planned_mirror_is_remade_for_a_narrower_basin() {
    let mut home = find_layouts(&build_bathroom(3400.0, 4000.0, 1700.0, false), &[]).remove(0).home;
    assert_eq!(find_item(&home, Kind::Mirror).unwrap().size.width, 1200);
    home.settings.accessibility = Accessibility::Wheelchair;
    let planned = find_layouts(&home, &[]).remove(0).home;
    assert_eq!((count_items(&planned, Kind::Mirror), find_item(&planned, Kind::Mirror).unwrap().size.width), (1, 600));
}

#[test]
fn unnamed_hall_with_a_basin_is_the_bathroom() {
    let mut home = Home::new("Test");
    for (name, purpose, x) in
        [("Living", RoomType::Living, 0.0), ("Hall", RoomType::Hall, 2520.0), ("Bedroom", RoomType::Bedroom, 5040.0)]
    {
        add_room(&mut home, "ground", name, purpose, &build_rectangle(x, 0.0, 2400.0, 3000.0)).unwrap();
    }
    for x in [2350.0, 5090.0] {
        add_ground_opening(&mut home, OpeningKind::Door, x, 2400.0, 800);
    }
    home.add_item(build_item(Kind::Sink, 3000, 230, 0.0));
    let plan = Plan::from_home(&home);
    complete_bathrooms(&mut home, &plan);
    assert_eq!(plan.find_item_room(find_item(&home, Kind::Toilet).unwrap()).unwrap().id, "hall");
}

#[test]
fn empty_bathroom_gets_a_toilet_and_a_basin_unless_the_request_names_one() {
    let count_fixtures = |requested: &[Kind]| {
        let home = find_layouts(&build_bathroom(2200.0, 2600.0, 600.0, true), requested).remove(0).home;
        [Kind::Shower, Kind::Toilet, Kind::Sink].map(|kind| count_items(&home, kind))
    };
    assert_eq!(count_fixtures(&[Kind::Shower]), [1, 1, 1]);
    assert_eq!(count_fixtures(&[Kind::Shower, Kind::Sink]), [1, 0, 1]);
}
