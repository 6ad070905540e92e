//! No room of a traced plan, or of the home that is built from it, touches itself.

use alcove_floorplan::outline::{OutlineRoom, from_home};
use alcove_geometry::{
    Plan,
    walls::{insert_wall, normalize_structure},
};
use alcove_scene::WallKind;
use geo::{Area, Validation};
use glam::DVec2;
use serde_json::json;

use super::warnings::{create_box, parse_outline};

fn to_polygon(room: &OutlineRoom) -> geo::Polygon {
    geo::Polygon::new(room.polygon.clone().into(), room.holes.iter().cloned().map(Into::into).collect())
}

#[test]
fn a_hole_on_the_boundary_becomes_a_notch() {
    let room = json!({"polygon": create_box([0, 0, 400, 300]), "holes": [create_box([100, 0, 140, 60])]});
    let mut parsed_plan = parse_outline(json!({"unit": "cm", "rooms": [room]}));
    assert!(!to_polygon(&parsed_plan.outline.rooms[0]).is_valid());
    parsed_plan.repair_rooms();
    let polygon = to_polygon(&parsed_plan.outline.rooms[0]);
    assert!(polygon.is_valid() && polygon.interiors().is_empty(), "{polygon:?}");
    assert!((polygon.unsigned_area() / 117_600.0 - 1.0).abs() < 0.01, "{}", polygon.unsigned_area());
}

#[test]
fn random_rings_are_repaired_to_valid_polygons() {
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..300 {
        // Corners on a coarse grid often lie on other edges.
        let mut ring = vec![[0, 400], [0, 0], [400, 0]];
        ring.extend((0..random.usize(2..7)).map(|_| [random.i32(1..9) * 50, random.i32(0..9) * 50]));
        let mut parsed_plan = parse_outline(json!({"unit": "cm", "rooms": [{"polygon": ring}]}));
        parsed_plan.repair_rooms();
        assert!(parsed_plan.outline.rooms.iter().all(|room| to_polygon(room).is_valid()), "{ring:?}");
    }
}

#[test]
fn a_wall_that_nearly_touches_another_leaves_no_pinched_floor() {
    let outline = json!({"unit": "cm", "rooms": [{"polygon": create_box([0, 0, 400, 300])}]});
    let empty = parse_outline(outline).to_home("Flat").unwrap();
    let level = empty.levels.iter_ids().next().unwrap();
    for end_y in 100..160 {
        let mut home = empty.clone();
        let line = [DVec2::new(-50.0, 1500.0), DVec2::new(1500.0, end_y.into())];
        insert_wall(&mut home, level, line, WallKind::Solid, [170; 2]);
        normalize_structure(&empty, &mut home);
        for room in from_home(&home, &Plan::from_home(&home)).rooms {
            assert!(to_polygon(&room).is_valid(), "end_y {end_y}: {:?}", room.polygon);
        }
    }
}
