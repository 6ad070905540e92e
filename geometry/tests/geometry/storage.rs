//! Planning fitted storage.

use alcove_geometry::{
    Plan,
    checks::Severity,
    fitted::FittedLayout,
    storage::{StorageOptions, plan_storage},
    walls::add_room,
};
use alcove_scene::{Home, Item, Kind, OpeningKind, RoomType, Size, StorageContents, StorageDoors};
use glam::{DVec2, dvec2};

use crate::{
    delivery_ceilings::add_slopes,
    furnishing::{add_ground_opening, build_item, build_sized_item, list_conflict_details},
    routes::generate_home,
    structure::build_rectangle,
};

/// `bedroom`, with a door at the west end of its south wall.
fn build_bedroom(ring: &[DVec2]) -> Home {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, ring).unwrap();
    let south = ring.iter().map(|at| at.y).fold(0.0, f64::max);
    add_ground_opening(&mut home, OpeningKind::Door, 600.0, south - 50.0, 800);
    home
}

fn find_layouts(home: &Home, wall: &str, options: &StorageOptions) -> Vec<FittedLayout> {
    let plan = Plan::from_home(home);
    let runs = Vec::from_iter(plan.rooms[0].runs.iter().filter(|run| wall.is_empty() || run.matches_name(wall)));
    plan_storage(home, &plan, &plan.rooms[0], &runs, options, 3)
}

/// The cupboards of the best layout, which must have no error or warning.
fn plan_cupboards(home: &Home, wall: &str) -> Vec<Item> {
    let layout = find_layouts(home, wall, &StorageOptions::default()).remove(0);
    assert_eq!(list_conflict_details(&layout.home, Severity::Warning), [""; 0]);
    layout.iter_supplied_items().cloned().collect()
}

#[test]
fn cupboard_fills_a_free_wall_from_floor_to_ceiling() {
    let home = build_bedroom(&build_rectangle(0.0, 0.0, 3000.0, 4000.0));
    let [cupboard] = &plan_cupboards(&home, "north")[..] else { panic!("expected one cupboard") };
    assert_eq!((cupboard.size, cupboard.shape.storage.doors), (Size::new(3000, 600, 2500), StorageDoors::Hinged));
    // One long rail and two short ones, each 1 m less a board.
    assert_eq!(cupboard.get_hanging_length(), 3 * 982);

    let planned = find_layouts(&home, "north", &StorageOptions::default()).remove(0).home;
    assert_eq!(find_layouts(&planned, "north", &StorageOptions::default())[0].home.items, planned.items);
}

#[test]
fn doors_slide_if_a_bed_is_near_and_the_cupboard_is_shallower_if_it_is_nearer() {
    let plan_beside_bed = |bed_x: i32| {
        let mut home = build_bedroom(&build_rectangle(0.0, 0.0, 4400.0, 3600.0));
        home.add_item(build_item(Kind::Bed, bed_x, 1060, 0.0));
        let cupboard = plan_cupboards(&home, "east").remove(0);
        (cupboard.size.width, cupboard.size.depth, cupboard.shape.storage.doors)
    };
    assert_eq!(plan_beside_bed(1800), (3600, 600, StorageDoors::Hinged));
    assert_eq!(plan_beside_bed(2250), (3600, 600, StorageDoors::Sliding));
    assert_eq!(plan_beside_bed(2400), (3600, 530, StorageDoors::Hinged));
}

#[test]
fn cupboards_stand_on_both_sides_of_a_window() {
    let mut home = build_bedroom(&build_rectangle(0.0, 0.0, 4000.0, 4000.0));
    add_ground_opening(&mut home, OpeningKind::Window, 2000.0, 0.0, 1200);
    let widths = Vec::from_iter(plan_cupboards(&home, "north").iter().map(|item| item.size.width));
    assert_eq!(widths, [1340, 1340]);
}

#[test]
fn both_alcoves_are_filled_flush() {
    let breast = [(1200.0, 0.0), (1200.0, 560.0), (2600.0, 560.0), (2600.0, 0.0)];
    let ring = [(0.0, 0.0)].into_iter().chain(breast).chain([(3800.0, 0.0), (3800.0, 4000.0), (0.0, 4000.0)]);
    let cupboards = plan_cupboards(&build_bedroom(&Vec::from_iter(ring.map(DVec2::from))), "north");
    assert_eq!(Vec::from_iter(cupboards.iter().map(|item| item.size)), [Size::new(1200, 560, 2500); 2]);
}

#[test]
fn top_follows_a_slope_along_the_wall_and_across_it() {
    for wall in ["north", "east"] {
        let mut home = build_bedroom(&build_rectangle(0.0, 0.0, 4000.0, 4500.0));
        add_slopes(&mut home, "bedroom", &["north"], 1000, 2000);
        let (cupboard, plan) = (plan_cupboards(&home, wall).remove(0), Plan::from_home(&home));
        let half = dvec2(cupboard.size.width.into(), cupboard.size.depth.into()) / 2.0;
        for local in (-4..=4).flat_map(|x| [-1.0, 0.0, 1.0].map(|y| half * dvec2(f64::from(x) / 4.0, y))) {
            let gap = plan.rooms[0].get_ceiling_height(cupboard.to_plan(local)) - cupboard.get_height_at(local);
            assert!((0.0..6.0).contains(&gap), "{wall} at {local}: {gap}");
        }
        for bay in cupboard.list_storage_bays() {
            let top = cupboard.get_height_at(dvec2(bay.left, 0.0)).min(cupboard.get_height_at(dvec2(bay.right, 0.0)));
            assert!(bay.rail_heights.iter().chain(&bay.shelf_heights).all(|height| f64::from(*height) < top));
        }
        assert!(cupboard.get_hanging_length() > 0);
    }
}

#[test]
fn impossible_doors_and_contents_are_replaced_with_a_reason() {
    let mut home = build_bedroom(&build_rectangle(0.0, 0.0, 4000.0, 4500.0));
    add_slopes(&mut home, "bedroom", &["north"], 1000, 2000);
    let options = StorageOptions {
        doors: Some(StorageDoors::Sliding),
        contents: vec![StorageContents::Hanging],
        depth: Some(350),
    };
    let layout = find_layouts(&home, "east", &options).remove(0);
    let cupboard = layout.iter_supplied_items().next().unwrap();
    assert_eq!((cupboard.shape.storage.doors, cupboard.get_hanging_length()), (StorageDoors::Hinged, 0));
    assert!(layout.notes[0].starts_with("Sliding doors need") && layout.notes[1].starts_with("No rail"));
}

#[test]
fn narrow_hall_is_left_unchanged_with_a_reason() {
    let home = build_bedroom(&build_rectangle(0.0, 0.0, 850.0, 4000.0).map(|at| at + dvec2(175.0, 0.0)));
    let layout = find_layouts(&home, "east", &StorageOptions::default()).remove(0);
    assert_eq!(layout.home, home);
    assert!(layout.notes[0].starts_with("Nothing is changed"), "{:?}", layout.notes);
}

#[test]
fn chest_on_the_wall_is_moved_unless_it_is_locked() {
    for locked in [false, true] {
        let mut home = build_bedroom(&build_rectangle(0.0, 0.0, 3000.0, 4000.0));
        let chest = home.add_item(Item { locked, ..build_sized_item(Kind::Chest, 450, 230, [900, 460, 820]) });
        let layout = find_layouts(&home, "north", &StorageOptions::default()).remove(0);
        assert_eq!(layout.home.items.get(&chest).unwrap() == home.items.get(&chest).unwrap(), locked);
        assert_eq!(layout.iter_supplied_items().next().unwrap().size.width, if locked { 2100 } else { 3000 });
    }
}

#[test]
fn no_layout_of_a_random_furnished_room_adds_a_conflict() {
    let mut fitted_count = 0;
    for seed in 0..15 {
        let home = generate_home(seed, 3, seed as f64 * 25.0, DVec2::ZERO);
        let list_keys = |home: &Home| {
            let conflicts = alcove_geometry::checks::find_conflicts(&crate::furnishing::build_layout(home)).into_iter();
            Vec::from_iter(
                conflicts
                    .filter(|it| it.severity > Severity::Hint && it.items.iter().any(|id| id.starts_with("built-in")))
                    .map(|it| it.key),
            )
        };
        let errors = list_conflict_details(&home, Severity::Error);
        for layout in find_layouts(&home, "", &StorageOptions::default()) {
            fitted_count += layout.supplied.len();
            assert!(list_conflict_details(&layout.home, Severity::Error).iter().all(|error| errors.contains(error)));
            assert_eq!(list_keys(&layout.home), [""; 0], "{seed}: {}", layout.title);
        }
    }
    assert!(fitted_count >= 15, "{fitted_count} cupboards");
}

#[test]
fn cupboard_with_no_stated_contents_gets_what_its_size_allows() {
    let measure_rails = |size| build_sized_item(Kind::BuiltInWardrobe, 0, 0, size).get_hanging_length();
    assert_eq!([[900, 600, 2300], [900, 350, 2300], [900, 600, 800]].map(measure_rails), [882, 0, 0]);
    assert_eq!(build_item(Kind::Sofa, 0, 0, 0.0).get_hanging_length(), 0);
}

#[test]
fn cupboard_under_stairs_is_flush_and_follows_their_underside() {
    for angle in [90.0, 270.0] {
        let mut home = build_bedroom(&build_rectangle(0.0, 0.0, 6000.0, 3200.0));
        let flight = Item { angle, ..build_sized_item(Kind::Stairs, 3000, 450, [900, 3600, 2700]) };
        home.add_item(flight.clone());
        let layout = find_layouts(&home, "north", &StorageOptions::default()).remove(0);
        assert!(layout.title.contains("under the stairs"), "{}", layout.title);
        assert_eq!(
            list_conflict_details(&layout.home, Severity::Warning),
            list_conflict_details(&home, Severity::Warning)
        );
        let cupboard = layout.iter_supplied_items().next().unwrap();
        assert!(cupboard.size.depth == 920 && cupboard.size.width > 2000, "{:?}", cupboard.size);
        for x in [-0.5, 0.0, 0.5].map(|fraction| fraction * f64::from(cupboard.size.width)) {
            let ascent = 1800.0 - flight.to_local(cupboard.to_plan(dvec2(x, 0.0))).y;
            let (height, pitch_line) = (cupboard.get_height_at(dvec2(x, 0.0)), ascent * 2700.0 / 3600.0);
            assert!(height >= 590.0 && (360.0..450.0).contains(&(pitch_line - height)), "{angle}: {height} at {x}");
        }
        assert!(cupboard.get_hanging_length() > 0);
    }
}
