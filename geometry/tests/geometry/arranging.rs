use alcove_geometry::{
    Plan,
    arrange::{
        ArrangeOptions, Arrangement, FurnishOptions, JobRunner, OfferedItem, RoomUse, UnmetCause, arrange_room,
        furnish_home, infer_purposes, run_sequentially,
    },
    checks::Severity,
    layout::backing::requires_wall_behind,
    walls::add_room,
};
use alcove_scene::{Accessibility, Home, Household, Item, Kind, Money, OpeningKind, ProductRef, RoomType, Size, Slope};
use glam::{DVec2, dvec2};

use crate::furnishing::{add_ground_opening, build_item, build_sized_item, list_conflict_details};

/// Each kind at its default width and two smaller ones, with a cost proportional to the width.
pub fn create_offered_items() -> Vec<OfferedItem> {
    let furniture = Kind::ALL.iter().filter(|kind| !kind.is_fixture());
    let sizes = furniture.flat_map(|kind| [100, 80, 58].map(|percent| (*kind, percent)));
    Vec::from_iter(sizes.map(|(kind, percent)| {
        let default_item = Item::new(kind, "ground".into());
        let size = Size { width: default_item.size.width * percent / 100, ..default_item.size };
        let product =
            ProductRef { price: Some(Money::from_units((size.width / 5).into(), "EUR")), ..ProductRef::default() };
        let pack_cost = i64::from(size.width / 5) * 1000;
        OfferedItem::new(Item { size, product: Some(product), ..default_item }, pack_cost, 1)
    }))
}

pub fn create_rectangle(x: f64, width: f64, depth: f64) -> Vec<DVec2> {
    vec![dvec2(x, 0.0), dvec2(x + width, 0.0), dvec2(x + width, depth), dvec2(x, depth)]
}

/// A room with a door near the south end of its west wall and a window in its north wall.
fn create_room_home(purpose: RoomType, corners: &[DVec2]) -> Home {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Room", purpose, corners).unwrap();
    add_ground_opening(&mut home, OpeningKind::Door, 10.0, corners.last().unwrap().y - 600.0, 800);
    add_ground_opening(&mut home, OpeningKind::Window, corners[1].x / 2.0, 0.0, 1000);
    home
}

pub fn find_layouts(home: &Home, uses: &[RoomUse], offer: &[OfferedItem]) -> Vec<Arrangement> {
    arrange_room(
        home,
        &Plan::from_home(home),
        "room",
        &ArrangeOptions { uses: uses.into(), offer, diner_count: Some(4), ..ArrangeOptions::default() },
        3,
    )
    .arrangements
}

pub fn apply_layout(home: &Home, layout: &Arrangement) -> Home {
    let mut home = home.clone();
    layout.apply(&mut home);
    home
}

pub fn filter_by_kind(home: &Home, kind: Kind) -> Vec<&Item> {
    home.items.values().filter(|item| item.kind == kind).collect()
}

#[test]
fn layouts_of_random_rooms_add_no_warnings() {
    let (mut random, offer) = (fastrand::Rng::with_seed(7), create_offered_items());
    let use_sets: [&[RoomUse]; 5] = [
        &[RoomUse::Sleeping],
        &[RoomUse::Tv, RoomUse::Dining],
        &[RoomUse::Child],
        &[RoomUse::Conversation],
        &[RoomUse::Working, RoomUse::Guests],
    ];
    for round in 0..30 {
        let (width, depth) = (f64::from(random.i32(2400..7000)), f64::from(random.i32(2800..6000)));
        let mut corners = create_rectangle(0.0, width, depth);
        match round % 3 {
            1 => corners[2].x -= f64::from(random.i32(200..900)),
            2 => {
                _ = corners.splice(
                    2..3,
                    [dvec2(width, depth * 0.6), dvec2(width * 0.6, depth * 0.6), dvec2(width * 0.6, depth)],
                )
            }
            _ => {}
        }
        let mut home = create_room_home(RoomType::Unknown, &corners);
        if round % 4 == 3 {
            home.settings.accessibility =
                [Accessibility::Wheelchair, Accessibility::Ada, Accessibility::PartM, Accessibility::Din]
                    [round / 4 % 4];
        }
        let results = find_layouts(&home, use_sets[round % 5], &offer);
        assert!(results[0].items.len() > 3 || !results[0].notes.is_empty(), "round {round}");
        for layout in &results {
            assert_eq!(
                list_conflict_details(&apply_layout(&home, layout), Severity::Warning),
                list_conflict_details(&home, Severity::Warning),
                "round {round}"
            );
        }
    }
}

#[test]
fn bed_is_placed_against_a_solid_wall_with_two_bedside_tables() {
    let home = create_room_home(RoomType::Bedroom, &create_rectangle(0.0, 4000.0, 3800.0));
    let home = apply_layout(&home, &find_layouts(&home, &[RoomUse::Sleeping], &create_offered_items())[0]);
    let bed = filter_by_kind(&home, Kind::Bed)[0];
    let head = bed.to_plan(dvec2(0.0, -f64::from(bed.size.depth) / 2.0));
    assert!(head.x < 30.0 || head.x > 3970.0 || head.y > 3770.0, "{head}");
    let sides: Vec<_> = filter_by_kind(&home, Kind::BedsideTable)
        .iter()
        .map(|table| bed.to_local(table.at.to_vec2()).x > 0.0)
        .collect();
    assert!(sides.contains(&true) && sides.contains(&false));
    assert_eq!(filter_by_kind(&home, Kind::Wardrobe).len(), 1);
}

#[test]
fn three_layouts_differ_and_each_sofa_faces_its_tv() {
    let home = create_room_home(RoomType::Living, &create_rectangle(0.0, 6500.0, 4500.0));
    let results = find_layouts(&home, &[RoomUse::Tv, RoomUse::Dining], &create_offered_items());
    assert_eq!(results, find_layouts(&home, &[RoomUse::Tv, RoomUse::Dining], &create_offered_items()));
    let homes: Vec<_> = results.iter().map(|layout| apply_layout(&home, layout)).collect();
    assert_eq!(homes.len(), 3);
    for (index, home) in homes.iter().enumerate() {
        let (sofa, tv) = (filter_by_kind(home, Kind::Sofa)[0], filter_by_kind(home, Kind::Tv)[0]);
        let tv_offset = sofa.to_local(tv.at.to_vec2());
        assert!(tv_offset.x.abs() < 560.0 && (1900.0..4300.0).contains(&tv_offset.y), "{tv_offset}");
        assert!(filter_by_kind(home, Kind::Chair).len() >= 4 && !results[index].reasons.is_empty());
        let other = filter_by_kind(&homes[(index + 1) % 3], Kind::Sofa)[0];
        assert!(
            sofa.at.to_vec2().distance(other.at.to_vec2()) >= 1000.0
                || sofa.get_front_direction().dot(other.get_front_direction()) < 0.8
        );
    }
}

#[test]
fn rearranging_preserves_all_items_and_locked_poses() {
    let mut home = create_room_home(RoomType::Living, &create_rectangle(0.0, 5500.0, 4500.0));
    let bench = home.add_item(Item { locked: true, ..build_item(Kind::TvBench, 5280, 2200, 90.0) });
    let table = home.add_item(build_item(Kind::SideTable, 2000, 2000, 0.0));
    home.add_item(Item { host: Some(table), bottom: 520, ..build_item(Kind::TableLamp, 2000, 2000, 0.0) });
    for kind in [
        Kind::Sofa,
        Kind::CoffeeTable,
        Kind::Armchair,
        Kind::Rug,
        Kind::Shelf,
        Kind::Pouf,
        Kind::Plant,
        Kind::Picture,
        Kind::Other,
    ] {
        home.add_item(build_item(kind, 2500, 2200, 17.0));
    }
    let after = apply_layout(&home, &find_layouts(&home, &[], &[])[0]);
    assert!(home.items.iter_ids().eq(after.items.iter_ids()));
    assert_eq!(after.items.get(&bench), home.items.get(&bench));
    assert_eq!(list_conflict_details(&after, Severity::Warning), [""; 0]);
    assert!(filter_by_kind(&after, Kind::Sofa)[0].get_front_direction().x > 0.99);
    assert_eq!(filter_by_kind(&after, Kind::TableLamp)[0].at, filter_by_kind(&after, Kind::SideTable)[0].at);
}

#[test]
fn an_owned_item_is_used_before_a_new_one() {
    let mut home = create_room_home(RoomType::Bedroom, &create_rectangle(0.0, 4000.0, 3800.0));
    home.add_item(Item { owned: true, ..build_sized_item(Kind::Bed, 0, 0, [1450, 2050, 900]) });
    home.items.get_mut("bed-1").unwrap().at = alcove_scene::Point(2000, 2000);
    let after = apply_layout(&home, &find_layouts(&home, &[RoomUse::Sleeping], &create_offered_items())[0]);
    assert_eq!(Vec::from_iter(filter_by_kind(&after, Kind::Bed).iter().map(|bed| bed.owned)), [true]);
    assert_eq!(filter_by_kind(&after, Kind::BedsideTable).len(), 2);
}

#[test]
fn note_reports_an_oversized_item_and_its_shortfall() {
    let mut home = create_room_home(RoomType::Bedroom, &create_rectangle(0.0, 2600.0, 2600.0));
    home.add_item(build_sized_item(Kind::Wardrobe, 1300, 1300, [2900, 600, 2100]));
    let best = &find_layouts(&home, &[], &[])[0];
    assert_eq!(best.removed, ["wardrobe-1"]);
    assert_eq!(best.notes, ["The wardrobe does not fit: it needs 33 cm more free wall."]);
    let tiny_room = create_room_home(RoomType::Bedroom, &create_rectangle(0.0, 1500.0, 1900.0));
    let best = &find_layouts(&tiny_room, &[RoomUse::Sleeping], &create_offered_items())[0];
    assert!(best.notes[0].starts_with("There is no room for a bed"), "{:?}", best.notes);
    assert_eq!(list_conflict_details(&apply_layout(&tiny_room, best), Severity::Error), [""; 0]);
}

#[test]
fn only_deliverable_items_are_selected() {
    let mut home = Home::new("Hatch");
    add_room(&mut home, "ground", "Room", RoomType::Living, &create_rectangle(0.0, 5000.0, 4000.0)).unwrap();
    let door = add_ground_opening(&mut home, OpeningKind::Door, 10.0, 3400.0, 600);
    home.openings.get_mut(&door).unwrap().entrance = true;
    let best = &find_layouts(&home, &[RoomUse::Tv], &create_offered_items())[0];
    assert!(best.items.iter().all(|item| item.item.kind != Kind::Sofa));
    assert_eq!(best.notes, ["No sofa on offer can be carried in."]);
}

#[test]
fn crowded_room_layouts_place_storage_against_walls_and_tv_clear_of_windows() {
    let (mut random, mut layout_count, mut rejected_count) = (fastrand::Rng::with_seed(11), 0, 0);
    for round in 0..24 {
        let corners = create_rectangle(0.0, random.i32(2900..4300).into(), random.i32(3000..4400).into());
        let mut home = create_room_home(RoomType::Unknown, &corners);
        add_ground_opening(&mut home, OpeningKind::Window, corners[1].x, 1500.0, 1600);
        let (kinds, uses) = match round % 2 {
            0 => ([Kind::Bed, Kind::Wardrobe, Kind::Desk, Kind::Chest], RoomUse::Sleeping),
            _ => ([Kind::Sofa, Kind::TvBench, Kind::Shelf, Kind::Sideboard], RoomUse::Conversation),
        };
        kinds.into_iter().for_each(|kind| _ = home.add_item(Item { owned: true, ..build_item(kind, 1500, 1500, 0.0) }));
        if uses == RoomUse::Conversation {
            home.add_item(Item {
                host: Some("tv-bench-1".into()),
                bottom: 460,
                ..build_item(Kind::Tv, 1500, 1500, 0.0)
            });
        }
        let plan = Plan::from_home(&home);
        let results =
            arrange_room(&home, &plan, "room", &ArrangeOptions { uses: vec![uses], ..ArrangeOptions::default() }, 3);
        for layout in &results.arrangements {
            let after = apply_layout(&home, layout);
            for item in after.items.values().filter(|item| requires_wall_behind(item.kind)) {
                assert!(plan.rooms[0].find_run_behind(item).is_some(), "round {round}: {}", item.name);
            }
            let messages = list_conflict_details(&after, Severity::Hint);
            assert!(!messages.iter().any(|it| it.starts_with("The TV covers")), "round {round}: {messages:?}");
            assert!(layout.removed.iter().all(|id| results.arrangements[0].removed.contains(id)), "round {round}");
            assert_eq!(layout.notes.iter().filter(|note| note.contains("not fit")).count(), layout.removed.len());
        }
        layout_count += results.arrangements.len();
        rejected_count += usize::from(results.rejection_reason.is_some());
    }
    assert!(
        layout_count > 35 && rejected_count > 0,
        "{layout_count} layouts, and some withheld in {rejected_count} rooms"
    );
}

#[test]
fn chairs_are_added_to_locked_and_unlocked_owned_desks_and_tables() {
    for (locked, width) in [(true, 4200.0), (false, 4200.0), (false, 3300.0), (false, 3000.0)] {
        let mut home = create_room_home(RoomType::Bedroom, &create_rectangle(0.0, width, 3900.0));
        home.add_item(Item { owned: true, ..build_sized_item(Kind::Bed, 1500, 1500, [1450, 2050, 900]) });
        home.add_item(Item { owned: true, locked, ..build_item(Kind::Desk, 1900, 310, 0.0) });
        for layout in find_layouts(&home, &[RoomUse::Working], &create_offered_items()) {
            let after = apply_layout(&home, &layout);
            let ([desk], [chair]) = (&filter_by_kind(&after, Kind::Desk)[..], &filter_by_kind(&after, Kind::Chair)[..])
            else {
                panic!("{locked} {width}: {:?}", layout.notes)
            };
            let seat = desk.to_local(chair.at.to_vec2());
            assert!(seat.x.abs() < 400.0 && (300.0..700.0).contains(&seat.y), "{seat}");
            assert_eq!(list_conflict_details(&after, Severity::Warning), [""; 0]);
        }
    }
    let mut home = create_room_home(RoomType::Dining, &create_rectangle(0.0, 4500.0, 4000.0));
    home.add_item(Item { locked: true, ..build_item(Kind::DiningTable, 2500, 1900, 0.0) });
    assert_eq!(
        filter_by_kind(
            &apply_layout(&home, &find_layouts(&home, &[RoomUse::Dining], &create_offered_items())[0]),
            Kind::Chair
        )
        .len(),
        4
    );
}

#[test]
fn wardrobe_placement_requires_sufficient_ceiling_height() {
    for wall in ["wall-1", "wall-2", "wall-3", "wall-4"] {
        let mut home = create_room_home(RoomType::Bedroom, &create_rectangle(0.0, 4500.0, 4200.0));
        home.rooms.get_mut("room").unwrap().slopes.push(Slope { wall: wall.into(), knee: 1100, run: 2000 });
        let after = apply_layout(&home, &find_layouts(&home, &[RoomUse::Sleeping], &create_offered_items())[0]);
        // A slope over the door is a conflict of the empty room too.
        let expected = (1, list_conflict_details(&home, Severity::Warning));
        assert_eq!(
            (filter_by_kind(&after, Kind::Wardrobe).len(), list_conflict_details(&after, Severity::Warning)),
            expected,
            "{wall}"
        );
    }
}

#[test]
fn furnishing_is_independent_of_job_order() {
    let (empty_home, offer) = (create_home_without_purposes(), create_offered_items());
    let run_in_reverse = |job_count, job: &(dyn Fn(usize) + Sync)| (0..job_count).rev().for_each(job);
    let homes = [&run_sequentially as JobRunner, &run_in_reverse].map(|run_jobs| {
        let mut home = empty_home.clone();
        furnish_home(
            &mut home,
            &Plan::from_home(&empty_home),
            &FurnishOptions { offer: &offer, ..FurnishOptions::default() },
            run_jobs,
        );
        home
    });
    assert!(homes[0].items.len() > 30 && homes.iter().all(|home| *home == homes[0]));
}

/// Four rooms in a row with no stated purpose.
fn create_home_without_purposes() -> Home {
    let mut home = Home::new("Flat");
    for (name, x, width) in [("A", 0.0, 6500.0), ("B", 6620.0, 3800.0), ("C", -3120.0, 3000.0), ("D", 10540.0, 1800.0)]
    {
        add_room(&mut home, "ground", name, RoomType::Unknown, &create_rectangle(x, width, 4200.0)).unwrap();
        add_ground_opening(&mut home, OpeningKind::Window, x + width / 2.0, 0.0, 900);
    }
    for x in [-130.0, 6630.0, 10550.0] {
        add_ground_opening(&mut home, OpeningKind::Door, x, 3600.0, 850);
    }
    home.add_item(build_item(Kind::Toilet, 11400, 320, 0.0));
    home
}

#[test]
fn purposes_are_inferred_from_fixtures_size_and_household() {
    let home = create_home_without_purposes();
    let purposes = |child_count, desks| {
        let mut home = home.clone();
        home.settings.household = Some(Household { child_ages: vec![8; child_count], desks, ..Household::default() });
        let mut results = infer_purposes(&home, &Plan::from_home(&home));
        results.sort_by(|a, b| a.room.cmp(&b.room));
        Vec::from_iter(results.iter().map(|results| results.purpose))
    };
    assert_eq!(purposes(1, 0), [RoomType::LivingDining, RoomType::Bedroom, RoomType::Child, RoomType::Bathroom]);
    assert_eq!((purposes(0, 1)[2], purposes(0, 0)[2]), (RoomType::Office, RoomType::Guest));
}

#[test]
fn the_cost_limit_drops_essential_items_last() {
    let (empty_home, offer) = (create_home_without_purposes(), create_offered_items());
    for euros in [0, 900, 2200, 4000] {
        let mut home = empty_home.clone();
        let result = furnish_home(
            &mut home,
            &Plan::from_home(&empty_home),
            &FurnishOptions { offer: &offer, max_cost: Some(euros * 1000), ..FurnishOptions::default() },
            &run_sequentially,
        );
        let spent: i64 =
            home.items.values().filter_map(|item| Some(item.product.as_ref()?.price.as_ref()?.thousandths)).sum();
        let is_saving_for_need = result.unmet.iter().any(|(_, cause)| matches!(cause, UnmetCause::Budget(_)));
        assert!(spent <= euros * 1000 && !result.dropped.is_empty(), "{spent} of {euros}");
        assert!(is_saving_for_need || spent >= euros * 850, "{spent} of {euros}");
        assert_eq!(filter_by_kind(&home, Kind::Bed).is_empty(), euros == 0);
        assert_eq!(alcove_geometry::walls::validate_home(&home), Ok(()));
        let has = |kind| !filter_by_kind(&home, kind).is_empty();
        assert!(euros < 2200 || has(Kind::Sofa) && has(Kind::DiningTable) && has(Kind::Chair));
    }
}

#[test]
fn table_stands_between_the_kitchen_and_the_sofa_of_a_long_room() {
    let (mut random, offer) = (fastrand::Rng::with_seed(18), create_offered_items());
    for round in 0..8 {
        let (length, width) = (f64::from(random.i32(8500..10_500)), f64::from(random.i32(3900..5000)));
        let mut home = Home::new("Test");
        add_room(&mut home, "ground", "Room", RoomType::LivingDining, &create_rectangle(0.0, length, width)).unwrap();
        home.add_item(Item { angle: 270.0, ..build_sized_item(Kind::Kitchen, 300, 1400, [2800, 600, 900]) });
        add_ground_opening(&mut home, OpeningKind::Door, 1500.0, width, 800);
        add_ground_opening(&mut home, OpeningKind::Window, length, width / 2.0, 2400);
        let home = apply_layout(&home, &find_layouts(&home, &[RoomUse::Tv, RoomUse::Dining], &offer)[0]);
        let [table, sofa] = [Kind::DiningTable, Kind::Sofa].map(|kind| filter_by_kind(&home, kind)[0].at);
        assert!(table.0 + 2000 < sofa.0, "round {round}: table at {table:?}, sofa at {sofa:?}");
    }
}

#[test]
fn bay_gets_an_armchair() {
    let bay = [(0.0, 0.0), (1200.0, 0.0), (1800.0, -700.0), (3200.0, -700.0), (3800.0, 0.0), (5000.0, 0.0)];
    let corners = Vec::from_iter(bay.into_iter().chain([(5000.0, 5500.0), (0.0, 5500.0)]).map(DVec2::from));
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Room", RoomType::Bedroom, &corners).unwrap();
    add_ground_opening(&mut home, OpeningKind::Door, 0.0, 4900.0, 800);
    for (x, y, width) in [(1500.0, -350.0, 600), (2500.0, -700.0, 1100), (3500.0, -350.0, 600)] {
        add_ground_opening(&mut home, OpeningKind::Window, x, y, width);
    }
    let home = apply_layout(&home, &find_layouts(&home, &[RoomUse::Sleeping], &create_offered_items())[0]);
    let positions = Vec::from_iter(filter_by_kind(&home, Kind::Armchair).iter().map(|chair| chair.at));
    assert!(positions.iter().any(|at| at.0.abs_diff(2500) < 100 && at.1 < 200), "{positions:?}");
}

#[test]
fn narrow_room_with_a_door_at_each_end_gets_a_bed_along_its_wall() {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Room", RoomType::Bedroom, &create_rectangle(0.0, 2350.0, 5000.0)).unwrap();
    add_ground_opening(&mut home, OpeningKind::Door, 1175.0, 10.0, 1000);
    add_ground_opening(&mut home, OpeningKind::Door, 1175.0, 4990.0, 1000);
    let after = apply_layout(&home, &find_layouts(&home, &[RoomUse::Sleeping], &create_offered_items())[0]);
    assert_eq!(filter_by_kind(&after, Kind::Bed).len(), 1);
    assert_eq!(list_conflict_details(&after, Severity::Warning), list_conflict_details(&home, Severity::Warning));
}

#[test]
fn only_bedroom_of_a_home_without_a_living_room_is_its_studio() {
    let mut home = create_room_home(RoomType::Bedroom, &create_rectangle(0.0, 4000.0, 5000.0));
    let list_purposes =
        |home: &Home| Vec::from_iter(infer_purposes(home, &Plan::from_home(home)).iter().map(|it| it.purpose));
    assert_eq!(list_purposes(&home), []);
    add_room(&mut home, "ground", "Kitchen", RoomType::Kitchen, &create_rectangle(6000.0, 2000.0, 3000.0)).unwrap();
    assert_eq!(list_purposes(&home), [RoomType::Studio]);
}
