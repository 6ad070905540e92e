//! Each fix resolves its conflict without causing another.

use alcove_geometry::{
    Plan,
    checks::{self, Severity, fixes},
};
use alcove_scene::{Item, Kind, OpeningKind};
use glam::DVec2;

use crate::{
    furnishing::{add_ground_opening, build_item, build_layout, build_sized_item, list_conflict_details},
    routes::generate_home,
    structure::build_single_room_home,
};

#[test]
fn fix_resolves_its_conflict_without_adding_equally_severe_conflicts() {
    let (mut offered, mut expected) = (0, 0);
    for seed in 0..25 {
        let mut home = generate_home(seed, 5, seed as f64 * 14.0, DVec2::ZERO);
        let locked = home.items.iter_ids().next().unwrap().clone();
        home.items.get_mut(&locked).unwrap().locked = true;
        let mut before = checks::find_conflicts(&build_layout(&home));
        fixes::attach_fixes(&build_layout(&home), &mut before);
        expected += before.iter().filter(|conflict| conflict.items != [locked.clone()]).count();
        for (conflict, fix) in before.iter().filter_map(|conflict| Some((conflict, conflict.fix.as_ref()?))) {
            let mut fixed = home.clone();
            fix.changes.iter().for_each(|(id, item)| fixed.items.insert(id.clone(), item.clone()));
            assert_eq!(fixed.items.get(&locked), home.items.get(&locked));
            for after in checks::find_conflicts(&build_layout(&fixed)) {
                let is_old = before.iter().any(|old| old.key == after.key);
                assert!(
                    after.key != conflict.key && (is_old || after.severity < conflict.severity),
                    "{seed}: {fix:?} {after:?}"
                );
            }
            offered += 1;
        }
    }
    assert!(offered * 10 >= expected * 7, "{offered} fixes for {expected} conflicts");
}

#[test]
fn fix_slides_an_item_along_its_wall_no_further_than_needed() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    add_ground_opening(&mut home, OpeningKind::Door, 1400.0, 50.0, 800);
    home.add_item(build_item(Kind::Chest, 2010, 230, 0.0));
    let fix = fixes::find_fix(&build_layout(&home), &checks::find_conflicts(&build_layout(&home))[0]).unwrap();
    assert_eq!(fix.description, "Move the chest of drawers 24 cm east.");
}

#[test]
fn table_fix_moves_its_chairs_and_lamp() {
    let mut home = build_single_room_home(5000.0, 4000.0);
    let table = home.add_item(build_item(Kind::DiningTable, 2500, 900, 0.0));
    home.add_item(build_item(Kind::Chair, 2500, 400, 0.0));
    home.add_item(Item { bottom: 750, host: Some(table), ..build_item(Kind::TableLamp, 2500, 900, 0.0) });
    let fix = fixes::find_all_fixes(&build_layout(&home), Some("living")).remove(0);
    assert_eq!((fix.description.as_str(), fix.changes.len()), ("Move the dining table 13 cm south.", 3));
    fix.changes.into_iter().for_each(|(id, item)| home.items.insert(id, item));
    assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0]);
}

#[test]
fn unfixable_conflict_suggests_a_size() {
    let mut home = build_single_room_home(2000.0, 2000.0);
    home.add_item(build_sized_item(Kind::Sofa, 1000, 450, [2300, 900, 800]));
    let mut conflicts = checks::find_conflicts(&build_layout(&home));
    fixes::attach_fixes(&build_layout(&home), &mut conflicts);
    assert_eq!(conflicts[0].fix, None);
    assert_eq!(conflicts[0].advice.as_deref(), Some("The sofa would fit if it were at most 200 cm wide."));
}

#[test]
fn item_outside_all_rooms_is_moved_inside() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    home.add_item(build_item(Kind::Sofa, 9000, 9000, 0.0));
    fixes::find_all_fixes(&build_layout(&home), None)
        .remove(0)
        .changes
        .into_iter()
        .for_each(|(id, item)| home.items.insert(id, item));
    assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0]);
}

#[test]
fn wardrobe_across_a_door_ends_against_a_wall_with_no_warning() {
    // The door's wall is too short to slide along in the first hall, and long enough in the second.
    for (width, door_x) in [(1900.0, 950.0), (4200.0, 1200.0)] {
        for (offset, swings_inward) in [(0, true), (0, false), (250, true), (250, false)] {
            let mut home = build_single_room_home(width, 4200.0);
            add_ground_opening(&mut home, OpeningKind::Door, door_x, if swings_inward { 50.0 } else { -150.0 }, 800);
            add_ground_opening(&mut home, OpeningKind::Door, 500.0, 4150.0, 800);
            let id = home.add_item(build_item(Kind::Wardrobe, door_x as i32, 300 + offset, 0.0));
            let layout = build_layout(&home);
            let fix = fixes::find_fix(&layout, &checks::find_conflicts(&layout)[0]).unwrap();
            fix.changes.iter().for_each(|(id, item)| home.items.insert(id.clone(), item.clone()));
            assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0], "{}", fix.description);
            let wall = Plan::from_home(&home).rooms[0].find_run_behind(home.items.get(&id).unwrap()).cloned();
            assert!(wall.is_some(), "{}", fix.description);
        }
    }
}

#[test]
fn fix_leaves_a_warning_only_if_no_pose_avoids_one() {
    let mut home = build_single_room_home(1600.0, 1700.0);
    add_ground_opening(&mut home, OpeningKind::Door, 800.0, -150.0, 800);
    home.add_item(build_sized_item(Kind::Wardrobe, 800, 625, [1580, 1250, 2000]));
    let layout = build_layout(&home);
    let fix = fixes::find_fix(&layout, &checks::find_conflicts(&layout)[0]).unwrap();
    fix.changes.into_iter().for_each(|(id, item)| home.items.insert(id, item));
    assert_eq!(list_conflict_details(&home, Severity::Error), [""; 0]);
    assert!(!list_conflict_details(&home, Severity::Warning).is_empty());
}

#[test]
fn one_fix_clears_every_error_of_its_item() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    add_ground_opening(&mut home, OpeningKind::Door, 500.0, 50.0, 800);
    home.add_item(build_item(Kind::Wardrobe, 650, 300, 0.0));
    let layout = build_layout(&home);
    let conflicts = checks::find_conflicts(&layout);
    assert_eq!(conflicts[0].detail, "The wardrobe goes 10 cm into the west wall.");
    fixes::find_fix(&layout, &conflicts[0])
        .unwrap()
        .changes
        .into_iter()
        .for_each(|(id, item)| home.items.insert(id, item));
    assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0]);
}

#[test]
fn fix_moves_two_items_that_each_close_a_route() {
    let mut home = build_single_room_home(9000.0, 1500.0);
    for x in [0.0, 9000.0] {
        add_ground_opening(&mut home, OpeningKind::Door, x, 750.0, 800);
    }
    let chests = [3000, 6000].map(|x| home.add_item(build_sized_item(Kind::Other, x, 750, [600, 600, 800])));
    let layout = build_layout(&home);
    let conflicts = checks::find_conflicts(&layout);
    let route = conflicts.iter().find(|conflict| conflict.kind == checks::ConflictKind::Route).unwrap();
    let fix = fixes::find_fix(&layout, route).unwrap();
    assert!(chests.iter().all(|chest| fix.changes.iter().any(|(id, _)| id == chest)), "{fix:?}");
    fix.changes.into_iter().for_each(|(id, item)| home.items.insert(id, item));
    assert_eq!(list_conflict_details(&home, Severity::Warning), [""; 0]);
}
