//! Incremental layouts, checks and validation give the same results as those computed from scratch.

use std::sync::Arc;

use alcove_geometry::{
    Layout, Plan,
    checks::{self, ConflictKind, Severity},
    walls,
};
use alcove_scene::{Accessibility, DismissedWarning, Home, Id, Item, Kind, Level, OpeningKind, Point, RoomType};
use fastrand::Rng;
use glam::dvec2;

use crate::furnishing::build_layout;

const ROOM_PITCH_MM: f64 = 4120.0;

/// Two levels of three rooms in a row, with a door and a window each.
fn build_two_levels() -> Home {
    let mut home = Home::new("House");
    home.levels.insert("upper".into(), Level::new("Upper", 2800, 2500));
    for level in ["ground", "upper"] {
        for (index, purpose) in [RoomType::Living, RoomType::Bedroom, RoomType::Kitchen].into_iter().enumerate() {
            let x = index as f64 * ROOM_PITCH_MM;
            let ring = [dvec2(x, 0.0), dvec2(x + 4000.0, 0.0), dvec2(x + 4000.0, 4000.0), dvec2(x, 4000.0)];
            walls::add_room(&mut home, level, purpose.get_label(), purpose, &ring).unwrap();
            walls::add_opening(&mut home, level, OpeningKind::Door, dvec2(x, 3000.0), 800).unwrap();
            walls::add_opening(&mut home, level, OpeningKind::Window, dvec2(x + 2000.0, 0.0), 1200).unwrap();
        }
    }
    home.openings.get_mut("door-1").unwrap().entrance = true;
    home
}

/// Some positions are outside all rooms.
fn generate_position(random: &mut Rng) -> Point {
    Point(random.i32(-500..13_000), random.i32(-500..4500))
}

fn apply_random_edit(home: &mut Home, random: &mut Rng) {
    let ids: Vec<Id> = home.items.iter_ids().cloned().collect();
    let level = Id::from(["ground", "upper"][random.usize(..2)]);
    let Some(id) = random.choice(&ids).filter(|_| random.usize(..30) < ids.len()) else {
        let kind = if random.u8(..15) == 0 { Kind::Stairs } else { Kind::ALL[random.usize(..Kind::ALL.len())] };
        home.add_item(Item { at: generate_position(random), ..Item::new(kind, level) });
        return;
    };
    let item = home.items.get_mut(id).unwrap();
    match random.u8(..16) {
        0..4 => drop(home.items.remove(id)),
        4 => item.host = random.choice(&ids).cloned(),
        5 => item.level = level,
        6 => item.angle = f64::from(random.u16(..360)),
        7 => item.name = format!("Item {}", random.u8(..)),
        8 => item.size.width = random.i32(-200..3000),
        9 => home.settings.accessibility = [Accessibility::Off, Accessibility::Ada][random.usize(..2)],
        10 => home.openings.get_mut("door-2").unwrap().width = random.i32(50..1000),
        _ => item.at = generate_position(random),
    }
}

#[test]
fn incremental_layout_and_checks_equal_rebuilt_ones() {
    let mut conflict_count = 0;
    for seed in 0..4 {
        let (mut random, mut home) = (Rng::with_seed(seed), build_two_levels());
        let mut plan = Arc::new(Plan::from_home(&home));
        let mut layout = Layout::from_previous(None, &home, &plan);
        for step in 0..200 {
            for _ in 0..random.usize(1..4) {
                apply_random_edit(&mut home, &mut random);
            }
            if *plan != Plan::from_home(&home) {
                plan = Arc::new(Plan::from_home(&home));
            }
            if random.u8(..20) == 0 {
                // A trial change must not leak into the next layout.
                layout.insert_item("trial".into(), Item::new(Kind::Sofa, "ground".into()));
            }
            layout = Layout::from_previous(Some(&layout), &home, &plan);
            let rebuilt = Layout::new(&home, &plan);
            let describe_items = |layout: &Layout| format!("{:?}", Vec::from_iter(layout.iter_items()));
            assert_eq!(describe_items(&layout), describe_items(&rebuilt), "seed {seed}, step {step}");
            assert_eq!(layout.building(), rebuilt.building());
            let room = &plan.rooms[random.usize(..plan.rooms.len())].id;
            assert_eq!(checks::find_room_conflicts(&layout, room), checks::find_room_conflicts(&rebuilt, room));
            let expected = checks::find_conflicts(&rebuilt);
            assert_eq!(checks::find_conflicts(&layout), expected, "seed {seed}, step {step}");
            conflict_count += expected.len();
            if let Some(conflict) = expected.iter().find(|it| it.severity < Severity::Error && random.u8(..10) == 0) {
                let dismissal =
                    DismissedWarning { conflict: conflict.key.clone(), cause: conflict.compute_fingerprint() };
                let id = home.allocate_id("dismissed");
                home.dismissed.insert(id, dismissal);
            }
        }
    }
    assert!(conflict_count > 5000, "only {conflict_count} conflicts were compared");
}

#[test]
fn incremental_validation_equals_full_validation() {
    let (mut random, mut home, mut rejected_count) = (Rng::with_seed(1), build_two_levels(), 0);
    for step in 0..3000 {
        let mut draft = home.clone();
        apply_random_edit(&mut draft, &mut random);
        match random.u8(..100) {
            0 => draft.items.insert("door-1".into(), Item::new(Kind::Sofa, "ground".into())),
            1 => drop(draft.levels.remove("upper")),
            _ => {}
        }
        let expected = walls::validate_home(&draft);
        assert_eq!(walls::validate_changes(&home, &draft), expected, "step {step}");
        match expected {
            Ok(()) => home = draft,
            Err(_) => rejected_count += 1,
        }
    }
    assert!(rejected_count > 50, "only {rejected_count} drafts were invalid");
}

#[test]
fn door_width_check_uses_the_delivery_width_and_keeps_released_dismissals() {
    let mut home = build_two_levels();
    home.settings.accessibility = Accessibility::Ada;
    let find_door_conflict = |home: &Home| {
        let mut conflicts = checks::find_conflicts(&build_layout(home)).into_iter();
        conflicts.find(|conflict| conflict.kind == ConflictKind::DoorWidth && conflict.items[0] == "door-2")
    };
    let clear_width = Plan::from_home(&home).get_opening("door-2").unwrap().get_clear_width(true);
    assert_eq!((clear_width, find_door_conflict(&home).unwrap().shortfall), (744.0, 815.0 - 744.0));

    // Release 0.1.0 measured this door as 760 mm clear, and stored the shortfall of 55 mm in whole cm.
    let dismissal = DismissedWarning { conflict: "doorwidth:door-2".into(), cause: "door-2 Warning 6".into() };
    home.dismissed.insert("dismissed-1".into(), dismissal);
    assert_eq!(find_door_conflict(&home), None);
    home.openings.get_mut("door-2").unwrap().width = 700;
    assert!(find_door_conflict(&home).is_some());
}
