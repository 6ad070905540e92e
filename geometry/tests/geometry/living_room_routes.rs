//! The main items of a living room keep clear of the routes through it.

use alcove_geometry::{
    Plan,
    arrange::{FurnishOptions, RoomUse, furnish_home, run_sequentially},
    checks::report::score_room,
    primitives::{footprint::compute_footprint, polygon::Bounds},
    walls::add_room,
};
use alcove_scene::{Design, Home, Household, Item, Kind, OpeningKind, RoomType};
use glam::dvec2;

use crate::{
    arranging::{apply_layout, create_offered_items, create_rectangle, filter_by_kind, find_layouts},
    furnishing::{add_ground_opening, build_layout, build_sized_item},
};

/// A room with a door in its west wall at `door_y` mm, from a hall, and a window in its north wall.
pub fn create_home(purpose: RoomType, [length, width]: [f64; 2], door_y: f64) -> Home {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Room", purpose, &create_rectangle(0.0, length, width)).unwrap();
    add_room(&mut home, "ground", "Hall", RoomType::Hall, &create_rectangle(-1620.0, 1500.0, width)).unwrap();
    add_ground_opening(&mut home, OpeningKind::Door, -50.0, door_y, 800);
    add_ground_opening(&mut home, OpeningKind::Window, length / 2.0, 0.0, 1400);
    home
}

fn add_east_bedroom(home: &mut Home, [length, width]: [f64; 2], door_y: f64) {
    add_room(home, "ground", "Bedroom", RoomType::Bedroom, &create_rectangle(length + 120.0, 3000.0, width)).unwrap();
    add_ground_opening(home, OpeningKind::Door, length + 70.0, door_y, 800);
}

/// The bounds of all items of `kinds`.
pub fn compute_bounds(home: &Home, kinds: &[Kind]) -> Bounds {
    Bounds::from_points(kinds.iter().flat_map(|kind| filter_by_kind(home, *kind)).flat_map(compute_footprint))
}

/// Asserts that `check_room` holds for the random room of each of `seeds`.
///
/// Each seed gives a room in which the best layout by all other criteria fails the check.
pub fn assert_rooms_pass(seeds: &[u64], check_room: impl Fn(&mut fastrand::Rng) -> bool) {
    let failures = Vec::from_iter(seeds.iter().filter(|seed| !check_room(&mut fastrand::Rng::with_seed(**seed))));
    assert!(failures.is_empty(), "failing seeds: {failures:?}");
}

pub fn furnish_room(home: &Home, uses: &[RoomUse]) -> Home {
    apply_layout(home, &find_layouts(home, uses, &create_offered_items())[0])
}

pub fn score_with_item(mut home: Home, item: Item) -> f64 {
    home.add_item(item);
    score_room(&build_layout(&home), "room", &[])
}

#[test]
fn a_freestanding_table_leaves_the_route_between_two_doors_clear() {
    assert_rooms_pass(&[13, 25, 28], |random| {
        let size @ [length, width] = [random.i32(6000..9000), random.i32(4800..7500)].map(f64::from);
        let door_y = width - f64::from(random.i32(550..3000));
        let mut home = create_home(RoomType::LivingDining, size, door_y);
        add_east_bedroom(&mut home, size, door_y);
        let home = furnish_room(&home, &[RoomUse::Tv, RoomUse::Dining]);
        let table = compute_bounds(&home, &[Kind::DiningTable]);
        let is_at_wall = table.min.min(dvec2(length, width) - table.max).min_element() < 200.0;
        let with_chairs = compute_bounds(&home, &[Kind::DiningTable, Kind::Chair]);
        let route_gap = (door_y - with_chairs.max.y).max(with_chairs.min.y - door_y);
        filter_by_kind(&home, Kind::DiningTable).len() == 1 && route_gap >= if is_at_wall { 150.0 } else { 550.0 }
    });
}

#[test]
fn a_table_keeps_away_from_the_door() {
    assert_rooms_pass(&[0, 1, 2, 13, 15, 21], |random| {
        let size @ [_, width] = [random.i32(4200..6500), random.i32(3800..5500)].map(f64::from);
        let door = dvec2(0.0, width - f64::from(random.i32(550..2000)));
        let home = furnish_room(&create_home(RoomType::LivingDining, size, door.y), &[RoomUse::Tv, RoomUse::Dining]);
        let Bounds { min, max } = compute_bounds(&home, &[Kind::DiningTable, Kind::Chair]);
        let offset = (door.max(min).min(max) - door).abs();
        filter_by_kind(&home, Kind::DiningTable).len() == 1 && (offset.x > 2100.0 || offset.y > 850.0)
    });
}

#[test]
fn a_table_at_a_wall_scores_lower_beside_the_door() {
    let [near, far] = [3000, 1500].map(|y| {
        let home = create_home(RoomType::LivingDining, [6000.0, 6000.0], 4000.0);
        score_with_item(home, build_sized_item(Kind::DiningTable, 720, y, [1400, 900, 750]))
    });
    assert!(near < far * 0.97, "{near} and {far}");
}

#[test]
fn a_bed_scores_lower_with_its_head_beside_the_door() {
    let [near, far] = [750.0, 3400.0].map(|door_y| {
        let home = create_home(RoomType::Bedroom, [5000.0, 4200.0], door_y);
        score_with_item(home, build_sized_item(Kind::Bed, 1400, 1070, [1600, 2100, 900]))
    });
    assert!(near < far * 0.98, "{near} and {far}");
}

#[test]
fn the_head_of_a_bed_keeps_away_from_the_door() {
    assert_rooms_pass(&[2, 6, 15, 26, 37], |random| {
        let size @ [_, width] = [random.i32(2300..3600), random.i32(3600..5600)].map(f64::from);
        let door = dvec2(0.0, width - f64::from(random.i32(480..1400)));
        let home = furnish_room(&create_home(RoomType::Bedroom, size, door.y), &[RoomUse::Sleeping]);
        let bed = filter_by_kind(&home, Kind::Bed)[0];
        let offset = (bed.to_plan(dvec2(0.0, -f64::from(bed.size.depth) / 2.0)) - door).abs();
        offset.x > 2600.0 || offset.y > 1300.0
    });
}

#[test]
fn a_table_in_line_with_the_entry_scores_below_one_out_of_line() {
    let score_with_table_at = |y: i32| {
        let mut home = create_home(RoomType::LivingDining, [6000.0, 6000.0], 4000.0);
        home.add_item(build_sized_item(Kind::DiningTable, 3000, y, [1400, 900, 750]));
        score_room(&build_layout(&home), "room", &[])
    };
    let (in_line, out_of_line) = (score_with_table_at(4000), score_with_table_at(2000));
    assert!(in_line < out_of_line * 0.95, "{in_line} and {out_of_line}");
}

#[test]
fn the_bed_of_a_studio_is_not_in_line_with_its_door() {
    assert_rooms_pass(&[2, 4, 6, 7, 9], |random| {
        let size = [random.i32(3800..5200), random.i32(5000..6800)].map(f64::from);
        let door_y = f64::from(random.i32(900..4200));
        let home =
            furnish_room(&create_home(RoomType::Studio, size, door_y), &[RoomUse::Sleeping, RoomUse::Conversation]);
        let bed = compute_bounds(&home, &[Kind::Bed]);
        filter_by_kind(&home, Kind::Bed).len() == 1 && (bed.min.x > 3500.0 || !(bed.min.y..bed.max.y).contains(&door_y))
    });
}

#[test]
fn a_studio_gets_a_sofa_bed_if_its_bed_would_leave_the_table_on_the_route() {
    let mut offer = create_offered_items();
    let is_full_size = |item: &Item| item.size == Item::new(item.kind, item.level.clone()).size;
    offer.retain(|offered| is_full_size(&offered.item));
    let mut sofa_bed = offer.iter().find(|offered| offered.item.kind == Kind::Sofa).unwrap().clone();
    sofa_bed.item.shape.style = Kind::Sofa.find_style(Design::SofaBed).unwrap();
    offer.push(sofa_bed);
    assert_rooms_pass(&[1, 4, 5, 7, 9], |random| {
        // An L, with the entrance and the kitchen at the ends of its diagonal, and the bathroom in its inner corner.
        let [length, width] = [random.i32(6600..7600), random.i32(4400..5400)];
        let to_ring =
            |corners: &[(i32, i32)]| Vec::from_iter(corners.iter().map(|(x, y)| dvec2(f64::from(*x), f64::from(*y))));
        let outline = to_ring(&[(0, 0), (length, 0), (length, width), (2500, width), (2500, 2600), (0, 2600)]);
        let bathroom = to_ring(&[(0, 2720), (2380, 2720), (2380, width), (0, width)]);
        let mut home = Home::new("Test");
        add_room(&mut home, "ground", "Room", RoomType::Studio, &outline).unwrap();
        add_room(&mut home, "ground", "Bathroom", RoomType::Bathroom, &bathroom).unwrap();
        let entrance =
            add_ground_opening(&mut home, OpeningKind::Door, (length - 550).into(), (width - 10).into(), 900);
        home.openings.get_mut(&entrance).unwrap().entrance = true;
        add_ground_opening(&mut home, OpeningKind::Door, 2400.0, (width - 550).into(), 800);
        add_ground_opening(&mut home, OpeningKind::Window, (length - 1200).into(), 0.0, 1400);
        home.add_item(build_sized_item(Kind::Kitchen, 1500, 300, [3000, 600, 900]));
        let cupboard = build_sized_item(Kind::BuiltInWardrobe, 4500, width - 300, [1900, 600, 2300]);
        home.add_item(Item { angle: 180.0, ..cupboard });
        home.settings.household = Some(Household { adults: 2, child_ages: Vec::new(), desks: 0, wheelchair: false });
        let (plan, options) = (Plan::from_home(&home), FurnishOptions { offer: &offer, ..FurnishOptions::default() });
        furnish_home(&mut home, &plan, &options, &run_sequentially);
        let has_sofa_bed = filter_by_kind(&home, Kind::Sofa).iter().any(|sofa| sofa.count_sleepers() == 2);
        has_sofa_bed
            && filter_by_kind(&home, Kind::Bed).is_empty()
            && filter_by_kind(&home, Kind::DiningTable).len() == 1
    });
}

#[test]
fn a_sofa_in_a_narrow_room_does_not_face_a_door() {
    assert_rooms_pass(&[1, 2, 6, 7, 8], |random| {
        let size = [random.i32(2300..3000), random.i32(3600..6000)].map(f64::from);
        let door_y = f64::from(random.i32(1200..2800));
        let home = furnish_room(&create_home(RoomType::Living, size, door_y), &[RoomUse::Conversation]);
        let sofa = filter_by_kind(&home, Kind::Sofa)[0];
        sofa.get_front_direction().x > -0.7 || (f64::from(sofa.at.1) - door_y).abs() > 1050.0
    });
}
