//! Free spans and anchors.

use alcove_geometry::{
    checks::Severity,
    layout::{
        anchor::{self, AnchorError, ResolvedPlacement},
        spans,
    },
    walls::add_room,
};
use alcove_scene::{Home, Kind, OpeningKind, Point, RoomType};
use glam::{DVec2, dvec2};
use serde_json::{Value, json};

use crate::{
    furnishing::{add_ground_opening, build_item, build_layout, list_conflict_details},
    structure::build_single_room_home,
};

fn try_place_item(home: &mut Home, kind: Kind, anchor: Value) -> Result<ResolvedPlacement, AnchorError> {
    let (layout, anchor) = (build_layout(home), serde_json::from_value(anchor).unwrap());
    let placed =
        anchor::resolve_anchor(&layout, &layout.plan().rooms[0], &"new".into(), &build_item(kind, 0, 0, 0.0), &anchor)?;
    home.add_item(placed.item.clone());
    Ok(placed)
}

fn place_item(home: &mut Home, kind: Kind, anchor: Value) -> (i32, i32, f64) {
    let item = try_place_item(home, kind, anchor).unwrap().item;
    (item.at.0, item.at.1, item.angle)
}

#[test]
fn free_spans_exclude_doors_and_furniture() {
    let mut home = build_single_room_home(6000.0, 4000.0);
    add_ground_opening(&mut home, OpeningKind::Door, 1400.0, 50.0, 800);
    add_ground_opening(&mut home, OpeningKind::Window, 3500.0, 50.0, 1000);
    home.add_item(build_item(Kind::Chest, 5770, 600, 90.0));
    let layout = build_layout(&home);
    let room = &layout.plan().rooms[0];
    let free = |kind| {
        let spans = spans::find_free_spans(&layout, room, &room.runs[0], &build_item(kind, 0, 0, 0.0), "");
        spans.iter().map(|span| [span.from, span.to].map(|end| (end / 10.0).round() as i32)).collect::<Vec<_>>()
    };
    assert_eq!(free(Kind::Sofa), [[0, 100], [180, 554]]);
    assert_eq!(free(Kind::Wardrobe), [[0, 100], [180, 300], [400, 554]]);
}

#[test]
fn each_anchor_resolves_to_its_expected_pose() {
    let home = &mut build_single_room_home(7000.0, 6000.0);
    add_ground_opening(home, OpeningKind::Window, 2000.0, 5950.0, 1200);
    assert_eq!(place_item(home, Kind::Sofa, json!({"wall": "North", "facing": "window-1"})), (2000, 470, 0.0));
    assert_eq!(place_item(home, Kind::CoffeeTable, json!({"next_to": "sofa-1"})), (2000, 1640, 0.0));
    assert_eq!(
        place_item(home, Kind::SideTable, json!({"next_to": "sofa-1", "side": "left", "gap_cm": 10})),
        (575, 225, 0.0)
    );
    assert_eq!(place_item(home, Kind::Rug, json!({"under": "sofa-1"})), (2000, 1590, 0.0));
    assert_eq!(place_item(home, Kind::Desk, json!({"under": "window-1"})), (2000, 5690, 180.0));
    assert_eq!(place_item(home, Kind::Chair, json!({"next_to": "desk-1"})).2, 0.0);
    assert_eq!(place_item(home, Kind::Plant, json!({"corner": "SE"})), (6725, 5725, 180.0));
    assert_eq!(place_item(home, Kind::Chest, json!({"wall": "east", "along": 100})), (6770, 1450, 90.0));
    assert_eq!(place_item(home, Kind::DiningTable, json!({"centered": true})), (3500, 3000, 0.0));
    assert_eq!(
        place_item(home, Kind::Armchair, json!({"x_cm": 500, "y_cm": 100, "facing": "west"})),
        (5000, 1000, 90.0)
    );
    assert_eq!(place_item(home, Kind::Picture, json!({"on": "sofa-1"})), (2000, 15, 0.0));
    assert_eq!(try_place_item(home, Kind::TableLamp, json!({"on": "side-table-1"})).unwrap().item.bottom, 520);
    for _ in 0..6 {
        place_item(home, Kind::Chair, json!({"next_to": "dining-table-1"}));
    }
    assert!(list_conflict_details(home, Severity::Error).is_empty());
}

#[test]
fn nudges_and_blocked_placements_are_explained() {
    let home = &mut build_single_room_home(5000.0, 4000.0);
    home.add_item(build_item(Kind::Chest, 1200, 230, 0.0));
    let placed = try_place_item(home, Kind::Sofa, json!({"wall": "north", "along": "center"})).unwrap();
    assert_eq!(placed.item.at, Point(2750, 470));
    assert_eq!(placed.note.unwrap(), "Nudged 25 cm east to clear the chest of drawers.");

    let Err(AnchorError::Blocked { detail, .. }) = try_place_item(home, Kind::Sofa, json!({"wall": "north"})) else {
        panic!("a second sofa was placed")
    };
    assert_eq!(detail, "The sofa is 220 cm wide, and the longest free stretch of the north wall is 115 cm.");
}

#[test]
fn unanchored_wardrobe_is_placed_against_a_wall_or_rejected() {
    let home = &mut build_single_room_home(5000.0, 5000.0);
    let placed = (0..20).take_while(|_| try_place_item(home, Kind::Wardrobe, json!({})).is_ok()).count();
    assert!((4..20).contains(&placed), "{placed}");
    let room = &build_layout(home).plan().rooms[0].clone();
    assert!(home.items.values().all(|wardrobe| room.find_run_behind(wardrobe).is_some()));
    assert!(try_place_item(home, Kind::Wardrobe, json!({"centered": true})).is_ok(), "the middle was free");
}

#[test]
fn invalid_anchors_are_rejected() {
    let home = &mut build_single_room_home(5000.0, 4000.0);
    for anchor in [json!({"x_cm": 1}), json!({"corner": "é"}), json!({"gap_cm": -1}), json!({"on": "nothing"})] {
        assert!(matches!(try_place_item(home, Kind::Chair, anchor), Err(AnchorError::Invalid { .. })));
    }
    assert!(matches!(try_place_item(home, Kind::Chair, json!({"wall": "up"})), Err(AnchorError::UnknownWall { .. })));
}

#[test]
fn resolved_placements_have_no_errors() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut placed = 0;
    for _ in 0..12 {
        let (mut home, turn) = (Home::new("Test"), DVec2::from_angle(random.f64() * 6.0));
        let ring = [dvec2(0.0, 0.0), dvec2(5500.0, random.f64() * 900.0), dvec2(5000.0, 4500.0), dvec2(0.0, 4000.0)];
        let room = add_room(&mut home, "ground", "Living", RoomType::Living, &ring.map(|at| turn.rotate(at))).unwrap();
        home.rooms.get_mut(&room).unwrap().skirting = random.i32(0..2) * 20;
        let door = turn.rotate(dvec2(50.0, 2000.0));
        add_ground_opening(&mut home, OpeningKind::Door, door.x, door.y, 800);
        for _ in 0..12 {
            let other = home.items.iter_ids().next_back().cloned();
            let anchors = [
                json!({}),
                json!({"wall": random.choice(["north", "east", "south", "west"])}),
                json!({"corner": random.choice(["nw", "ne", "sw", "se"]), "facing": "center"}),
                json!({"next_to": other}),
            ];
            let kind = *random.choice(Kind::ALL.iter().filter(|kind| !kind.is_fixture()).collect::<Vec<_>>()).unwrap();
            placed += usize::from(try_place_item(&mut home, kind, random.choice(anchors).unwrap()).is_ok());
        }
        assert_eq!(list_conflict_details(&home, Severity::Error), [""; 0]);
    }
    assert!(placed > 110, "only {placed} of 144 found a place");
}

#[test]
fn item_is_offset_from_wall_for_a_radiator_but_not_a_wardrobe() {
    let home = &mut build_single_room_home(3500.0, 4000.0);
    home.add_item(build_item(Kind::Wardrobe, 750, 300, 0.0));
    home.add_item(build_item(Kind::Radiator, 1750, 3950, 180.0));
    assert!(matches!(try_place_item(home, Kind::Sofa, json!({"wall": "north"})), Err(AnchorError::Blocked { .. })));
    assert_eq!(place_item(home, Kind::Sofa, json!({"wall": "south"})), (1750, 3430, 180.0));
}
