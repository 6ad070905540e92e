//! The sitting group, the table and the bed take the positions that a designer would give them.

use alcove_geometry::{
    Plan,
    arrange::{FurnishOptions, OfferedItem, RoomUse, furnish_home, run_sequentially},
    checks::report::score_room,
    primitives::polygon::Bounds,
    routes::direct_paths::find_direct_paths,
    walls::{add_room, insert_wall, normalize_structure},
};
use alcove_scene::{Home, Household, Item, Kind, ModuleKind, OpeningKind, RoomType, WallKind};
use fastrand::Rng;
use glam::{DVec2, dvec2};

use crate::{
    arranging::{create_offered_items, create_rectangle, filter_by_kind},
    furnishing::{add_ground_opening, build_layout, build_sized_item},
    kitchen_runs::build_run,
    living_room_routes::{assert_rooms_pass, compute_bounds, create_home, furnish_room, score_with_item},
    room_fallbacks::furnish_for_household,
};

const LIVING_DINING: &[RoomUse] = &[RoomUse::Tv, RoomUse::Dining];

fn measure_gap(a: Bounds, b: Bounds) -> f64 {
    (a.min - b.max).max(b.min - a.max).max(DVec2::ZERO).length()
}

/// A random room of `purpose` within the given ranges in mm, with its size. Its door is near the south-west corner.
fn create_random_home(random: &mut Rng, purpose: RoomType, [min, max]: [[i32; 2]; 2]) -> (Home, DVec2) {
    let size = [0, 1].map(|axis| f64::from(random.i32(min[axis]..max[axis])));
    (create_home(purpose, size, size[1] - f64::from(random.i32(550..1400))), size.into())
}

#[test]
fn a_table_keeps_clear_of_the_floor_between_the_sofa_and_the_tv() {
    assert_rooms_pass(&[0, 8, 13, 28], |random| {
        let (home, _) = create_random_home(random, RoomType::LivingDining, [[4600, 4200], [6000, 5400]]);
        let home = furnish_room(&home, LIVING_DINING);
        let view = compute_bounds(&home, &[Kind::CoffeeTable, Kind::Sofa, Kind::TvBench]);
        let table = compute_bounds(&home, &[Kind::DiningTable, Kind::Chair]);
        [Kind::DiningTable, Kind::TvBench].map(|kind| filter_by_kind(&home, kind).len()) == [1, 1]
            && measure_gap(view, table) > 700.0
    });
}

#[test]
fn a_table_scores_lower_beside_the_floor_in_front_of_the_sofa() {
    let [near, far] = [4250, 5300].map(|x| {
        let mut home = create_home(RoomType::LivingDining, [8000.0, 6000.0], 5400.0);
        home.add_item(build_sized_item(Kind::Sofa, 2200, 470, [2200, 900, 800]));
        home.add_item(build_sized_item(Kind::Sideboard, 7000, 250, [1600, 450, 800]));
        score_with_item(home, build_sized_item(Kind::DiningTable, x, 2500, [1400, 900, 750]))
    });
    assert!(near < far * 0.95, "{near} and {far}");
}

#[test]
fn a_roomy_living_room_gets_a_table_for_four_and_a_sofa_at_a_wall() {
    assert_rooms_pass(&[23, 29, 36], |random| {
        let (home, size) = create_random_home(random, RoomType::LivingDining, [[5200, 4000], [7500, 5200]]);
        let home = furnish_room(&home, LIVING_DINING);
        let sofa = compute_bounds(&home, &[Kind::Sofa]);
        sofa.min.min(size - sofa.max).min_element() < 450.0 && filter_by_kind(&home, Kind::Chair).len() >= 4
    });
}

#[test]
fn a_tv_stands_across_a_corner_if_no_wall_is_free_opposite_the_sofa() {
    let mut home = create_home(RoomType::Living, [4200.0, 4200.0], 2600.0);
    // The sofa faces the window.
    home.add_item(Item { angle: 180.0, locked: true, ..build_sized_item(Kind::Sofa, 2100, 3730, [2000, 900, 800]) });
    let mut home = furnish_room(&home, &[RoomUse::Tv]);
    let ([sofa], [bench]) = (&filter_by_kind(&home, Kind::Sofa)[..], &filter_by_kind(&home, Kind::TvBench)[..]) else {
        panic!("expected one sofa and one TV bench")
    };
    let direction = (bench.at.to_vec2() - sofa.at.to_vec2()).normalize();
    assert!((bench.angle % 90.0 - 45.0).abs() < 1.0, "angle {}", bench.angle);
    assert!(direction.dot(sofa.get_front_direction()) > 0.8 && direction.dot(bench.get_front_direction()) < -0.8);

    // The report accepts it there, and not further out.
    let (corner_score, step) = (score_room(&build_layout(&home), "room", &[]), bench.get_front_direction() * 400.0);
    for item in home.items.iter_ids().cloned().collect::<Vec<_>>() {
        let item = home.items.get_mut(&item).unwrap();
        if matches!(item.kind, Kind::Tv | Kind::TvBench) {
            item.at = (item.at.to_vec2() + step).into();
        }
    }
    assert!(score_room(&build_layout(&home), "room", &[]) < corner_score * 0.9);
}

#[test]
fn the_sofa_of_a_large_room_is_not_in_its_alcove() {
    assert_rooms_pass(&[13], |random| {
        let [size, alcove_width] = [random.i32(4200..5200), random.i32(2700..3100)].map(f64::from);
        let corners = [(0.0, 0.0), (size, 0.0), (size, size + 2800.0), (size - alcove_width, size + 2800.0)];
        let ring =
            Vec::from_iter(corners.into_iter().chain([(size - alcove_width, size), (0.0, size)]).map(DVec2::from));
        let mut home = Home::new("Test");
        add_room(&mut home, "ground", "Room", RoomType::Living, &ring).unwrap();
        add_ground_opening(&mut home, OpeningKind::Door, 10.0, f64::from(random.i32(600..3600)), 800);
        add_ground_opening(&mut home, OpeningKind::Door, f64::from(random.i32(600..3600)), 10.0, 800);
        add_ground_opening(&mut home, OpeningKind::Window, size - alcove_width / 2.0, size + 2800.0, 1400);
        add_ground_opening(&mut home, OpeningKind::Window, size, size / 2.0, 2400);
        let home = furnish_room(&home, &[RoomUse::Tv]);
        f64::from(filter_by_kind(&home, Kind::Sofa)[0].at.1) < size
    });
}

#[test]
fn a_table_may_stand_at_the_back_of_an_island() {
    assert_rooms_pass(&[1, 3, 4, 9], |random| {
        let (mut home, size) = create_random_home(random, RoomType::Dining, [[5200, 4000], [6000, 4500]]);
        let run = build_run(&[(ModuleKind::Sink, 800), (ModuleKind::Drawers, 600), (ModuleKind::Cooker, 600)]);
        home.add_item(Item { at: dvec2(size.x - 1000.0, 300.0).into(), ..run.clone() });
        home.add_item(Item { at: dvec2(size.x - 1000.0, 2000.0).into(), angle: 180.0, ..run });
        let wall = build_sized_item(Kind::BuiltInWardrobe, 1100, 300, [2200, 600, 2300]);
        home.add_item(wall);
        let table = compute_bounds(&furnish_room(&home, &[RoomUse::Dining]), &[Kind::DiningTable]);
        table.max.x > size.x - 2000.0 && (2300.0..2400.0).contains(&table.min.y)
    });
}

#[test]
fn a_divider_beside_both_a_hall_and_the_rest_of_an_open_plan_parts_nothing() {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Room", RoomType::Living, &create_rectangle(0.0, 6500.0, 7000.0)).unwrap();
    for line in [[dvec2(-60.0, 2300.0), dvec2(6560.0, 2300.0)], [dvec2(5000.0, 2300.0), dvec2(5000.0, 7060.0)]] {
        let before = home.clone();
        insert_wall(&mut home, &"ground".into(), line, WallKind::Divider, [0, 0]);
        normalize_structure(&before, &mut home);
    }
    for room in &build_layout(&home).plan().rooms {
        let is_hall = room.contains(dvec2(5800.0, 5000.0));
        home.rooms.get_mut(&room.id).unwrap().purpose = if is_hall { RoomType::Hall } else { RoomType::Living };
    }
    add_ground_opening(&mut home, OpeningKind::Door, 2000.0, 10.0, 900);
    add_ground_opening(&mut home, OpeningKind::Door, 6490.0, 1000.0, 900);
    add_ground_opening(&mut home, OpeningKind::Window, 0.0, 5000.0, 1400);
    let entrance = add_ground_opening(&mut home, OpeningKind::Door, 5800.0, 6990.0, 900);
    home.openings.get_mut(&entrance).unwrap().entrance = true;
    furnish_for_household(&mut home);
    let sofa = compute_bounds(&home, &[Kind::Sofa]);
    assert!(filter_by_kind(&home, Kind::TvBench).len() == 1 && sofa.min.y > 2300.0, "{sofa:?}");
}

#[test]
fn a_dining_room_keeps_its_table_beside_a_kitchen_that_seats_as_many() {
    let mut home = create_home(RoomType::Living, [8000.0, 4200.0], 3600.0);
    let before = home.clone();
    insert_wall(&mut home, &"ground".into(), [dvec2(5000.0, -60.0), dvec2(5000.0, 4260.0)], WallKind::Divider, [0, 0]);
    normalize_structure(&before, &mut home);
    for room in build_layout(&home).plan().rooms.iter().filter(|room| room.center.x > 0.0) {
        let purpose = if room.center.x > 5000.0 { RoomType::Dining } else { RoomType::Living };
        home.rooms.get_mut(&room.id).unwrap().purpose = purpose;
    }
    add_room(&mut home, "ground", "Kitchen", RoomType::Kitchen, &create_rectangle(8120.0, 4000.0, 4200.0)).unwrap();
    add_ground_opening(&mut home, OpeningKind::Door, 8130.0, 2100.0, 800);
    let run = build_run(&[(ModuleKind::Sink, 800), (ModuleKind::Cooker, 600), (ModuleKind::Fridge, 600)]);
    home.add_item(Item { at: dvec2(11_120.0, 300.0).into(), ..run });
    furnish_for_household(&mut home);
    assert!(filter_by_kind(&home, Kind::DiningTable).iter().any(|table| (5000..8000).contains(&table.at.0)));
}

#[test]
fn a_table_does_not_close_off_the_far_end_of_a_narrow_room() {
    assert_rooms_pass(&[0, 1, 2, 4, 5], |random| {
        let (home, size) = create_random_home(random, RoomType::Dining, [[6000, 2300], [8000, 2700]]);
        let table = compute_bounds(&furnish_room(&home, &[RoomUse::Dining]), &[Kind::DiningTable, Kind::Chair]);
        size.x - table.max.x < 2000.0 || table.min.y.max(size.y - table.max.y) > 900.0
    });
}

#[test]
fn only_the_nearest_of_two_doors_to_one_room_has_a_route() {
    let mut home = create_home(RoomType::Living, [5000.0, 5000.0], 4000.0);
    add_room(&mut home, "ground", "Study", RoomType::Office, &create_rectangle(5120.0, 3000.0, 5000.0)).unwrap();
    [800.0, 4000.0].into_iter().for_each(|y| _ = add_ground_opening(&mut home, OpeningKind::Door, 5070.0, y, 800));
    let layout = build_layout(&home);
    let paths = find_direct_paths(&layout, &[layout.plan().get_room("room").unwrap()]);
    assert_eq!(Vec::from_iter(paths.iter().map(|path| path.segment[1].y.round())), [4000.0]);
}

#[test]
fn the_head_of_a_bed_is_not_under_a_window_if_a_solid_wall_takes_it() {
    assert_rooms_pass(&[2, 4, 7, 8, 12], |random| {
        let (home, _) = create_random_home(random, RoomType::Bedroom, [[2500, 3000], [3000, 3900]]);
        let home = furnish_room(&home, &[RoomUse::Sleeping]);
        let bed = filter_by_kind(&home, Kind::Bed)[0];
        bed.count_sleepers() == 2 && bed.get_front_direction().y < 0.7
    });
}

#[test]
fn a_double_bed_keeps_both_sides_free_with_a_narrow_passage_at_its_foot() {
    assert_rooms_pass(&[0, 2, 6, 7], |random| {
        let (home, _) = create_random_home(random, RoomType::Bedroom, [[4300, 2630], [5000, 2700]]);
        let home = furnish_room(&home, &[RoomUse::Sleeping]);
        let bed = filter_by_kind(&home, Kind::Bed)[0];
        bed.get_front_direction().y < -0.7 && filter_by_kind(&home, Kind::BedsideTable).len() == 2
    });
}

#[test]
fn a_table_goes_to_the_kitchen_if_both_rooms_together_are_better_for_it() {
    assert_rooms_pass(&[0, 2, 4, 5, 8], |random| {
        let (mut home, size) = create_random_home(random, RoomType::LivingDining, [[3400, 3400], [4300, 4200]]);
        let length = f64::from(random.i32(2300..3000));
        add_room(&mut home, "ground", "Kitchen", RoomType::Kitchen, &create_rectangle(size.x + 120.0, length, size.y))
            .unwrap();
        add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, &create_rectangle(-4740.0, 3000.0, size.y))
            .unwrap();
        add_ground_opening(&mut home, OpeningKind::Door, -1750.0, 600.0, 800);
        add_ground_opening(
            &mut home,
            OpeningKind::Door,
            size.x + 130.0,
            size.y - f64::from(random.i32(550..1800)),
            800,
        );
        let run = build_run(&[(ModuleKind::Sink, 800), (ModuleKind::Cooker, 600), (ModuleKind::Fridge, 600)]);
        home.add_item(Item { at: dvec2(size.x + 120.0 + length - 1000.0, 300.0).into(), ..run });
        furnish_for_household(&mut home);
        let tables = filter_by_kind(&home, Kind::DiningTable);
        tables.len() == 1 && f64::from(tables[0].at.0) > size.x && filter_by_kind(&home, Kind::TvBench).len() == 1
    });
}

#[test]
fn a_narrow_bedroom_gets_the_shortest_double_bed_in_place_of_a_single_one() {
    let mut offer = create_offered_items();
    offer.retain(|offered| offered.item.kind != Kind::Bed);
    for (size, style_penalty) in [([1460, 2120, 950], 0.0), ([1450, 2000, 950], 3.0), ([950, 2000, 950], 0.0)] {
        offer.push(OfferedItem { style_penalty, ..OfferedItem::new(build_sized_item(Kind::Bed, 0, 0, size), 1000, 1) });
    }
    let mut home = create_home(RoomType::Bedroom, [4200.0, 2060.0], 1500.0);
    add_room(&mut home, "ground", "Living", RoomType::Living, &create_rectangle(-5740.0, 4000.0, 2060.0)).unwrap();
    add_ground_opening(&mut home, OpeningKind::Door, -1750.0, 1500.0, 800);
    home.settings.household = Some(Household::default());
    let (plan, options) = (Plan::from_home(&home), FurnishOptions { offer: &offer, ..FurnishOptions::default() });
    furnish_home(&mut home, &plan, &options, &run_sequentially);
    let beds = filter_by_kind(&home, Kind::Bed);
    assert_eq!(Vec::from_iter(beds.iter().filter(|bed| bed.at.0 > 0).map(|bed| bed.size.width)), [1450]);
}

#[test]
fn the_sitting_group_keeps_away_from_the_kitchen_units() {
    assert_rooms_pass(&[12, 27], |random| {
        let (mut home, size) = create_random_home(random, RoomType::Living, [[4500, 3800], [6500, 5000]]);
        let run = build_run(&[(ModuleKind::Sink, 800), (ModuleKind::Cooker, 600), (ModuleKind::Fridge, 600)]);
        let x = f64::from(random.i32(2000..3400));
        home.add_item(Item { at: dvec2(x, size.y - 300.0).into(), angle: 180.0, ..run });
        let home = furnish_room(&home, &[RoomUse::Tv]);
        measure_gap(compute_bounds(&home, &[Kind::Sofa, Kind::TvBench]), compute_bounds(&home, &[Kind::Kitchen]))
            > 600.0
    });
}

#[test]
fn a_couple_gets_a_double_bed_in_a_small_room_sooner_than_a_single_bed_and_a_wardrobe() {
    let mut offer = create_offered_items();
    offer.retain(|offered| offered.item.kind != Kind::Bed);
    offer.extend(
        [1500, 950].map(|width| OfferedItem::new(build_sized_item(Kind::Bed, 0, 0, [width, 2100, 950]), 1000, 1)),
    );
    assert_rooms_pass(&[0, 1, 2, 4], |random| {
        // An L with its door in the short limb and a window in its longest wall, so a double bed has only poor positions.
        let [length, width, limb] = [3000..3500, 3000..3300, 1600..1900].map(|range| f64::from(random.i32(range)));
        let corners = [(0.0, 0.0), (limb, 0.0), (limb, 1150.0), (length, 1150.0), (length, width), (0.0, width)];
        let mut home = Home::new("Test");
        add_room(&mut home, "ground", "Room", RoomType::Bedroom, &corners.map(DVec2::from)).unwrap();
        add_room(&mut home, "ground", "Living", RoomType::Living, &create_rectangle(-5120.0, 5000.0, width)).unwrap();
        add_ground_opening(&mut home, OpeningKind::Door, limb - 10.0, 520.0, 720);
        add_ground_opening(&mut home, OpeningKind::Window, random.i32(800..2000).into(), width, 1000);
        home.settings.household = Some(Household::default());
        let (plan, options) = (Plan::from_home(&home), FurnishOptions { offer: &offer, ..FurnishOptions::default() });
        furnish_home(&mut home, &plan, &options, &run_sequentially);
        filter_by_kind(&home, Kind::Bed).iter().any(|bed| bed.at.0 > 0 && bed.count_sleepers() == 2)
    });
}
