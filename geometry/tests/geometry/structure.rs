//! Rooms, joints and openings as they follow from walls.

use alcove_geometry::{
    Plan,
    walls::{add_opening, add_room, insert_wall, normalize_structure, validate_home},
};
use alcove_scene::{Home, Mm, OpeningKind, RoomType, Slope, WallKind};
use glam::{DVec2, dvec2};

pub fn build_rectangle(x: f64, y: f64, width: f64, depth: f64) -> [DVec2; 4] {
    [dvec2(x, y), dvec2(x + width, y), dvec2(x + width, y + depth), dvec2(x, y + depth)]
}

pub fn build_single_room_home(width: f64, depth: f64) -> Home {
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Living", RoomType::Living, &build_rectangle(0.0, 0.0, width, depth)).unwrap();
    home
}

fn draw_walls(home: &mut Home, points: &[(f64, f64)], thickness: Mm) {
    let before = home.clone();
    for pair in points.windows(2) {
        insert_wall(home, &"ground".into(), [pair[0].into(), pair[1].into()], WallKind::Solid, [thickness / 2; 2]);
    }
    normalize_structure(&before, home);
    validate_home(home).unwrap();
}

pub fn list_room_areas(home: &Home) -> Vec<f64> {
    Plan::from_home(home).rooms.iter().map(|room| (room.area / 1e4).round() / 100.0).collect()
}

#[test]
fn lengths_and_area_are_between_inner_faces() {
    let mut home = Home::new("Test");
    draw_walls(&mut home, &[(0.0, 0.0), (4000.0, 0.0), (4000.0, 3000.0), (0.0, 3000.0), (0.0, 0.0)], 200);
    let plan = Plan::from_home(&home);
    let runs: Vec<_> = plan.rooms[0].runs.iter().map(|run| (run.name.as_str(), run.get_length())).collect();
    assert_eq!(runs, [("north", 3800.0), ("east", 2800.0), ("south", 3800.0), ("west", 2800.0)]);
    assert_eq!(list_room_areas(&home), [10.64]);
}

#[test]
fn splitting_a_room_assigns_its_name_to_the_larger_part() {
    let mut home = build_single_room_home(10000.0, 5000.0);
    draw_walls(&mut home, &[(5000.0, -60.0), (5000.0, 5060.0)], 100);
    assert_eq!(list_room_areas(&home), [24.75, 24.75]);

    let mut home = build_single_room_home(10000.0, 5000.0);
    draw_walls(&mut home, &[(4000.0, -60.0), (4000.0, 5060.0)], 100);
    draw_walls(&mut home, &[(8000.0, -60.0), (8000.0, 5060.0)], 100);
    assert_eq!(Plan::from_home(&home).get_room("living").unwrap().outer[0], dvec2(4050.0, 0.0));
    assert_eq!(home.rooms.len(), 3);
}

#[test]
fn a_hall_with_24_edges_is_found() {
    let teeth = (0..6).flat_map(|tooth| {
        let x = f64::from(tooth) * 2000.0;
        [dvec2(x, 0.0), dvec2(x + 1000.0, 0.0), dvec2(x + 1000.0, 1000.0), dvec2(x + 2000.0, 1000.0)]
    });
    let ring: Vec<_> = teeth.take(22).chain([dvec2(11000.0, 2500.0), dvec2(0.0, 2500.0)]).collect();
    let mut home = Home::new("Test");
    add_room(&mut home, "ground", "Hall", RoomType::Hall, &ring).unwrap();
    assert_eq!(Plan::from_home(&home).rooms[0].outer, ring);
}

#[test]
fn miter_is_limited_at_a_one_degree_joint() {
    let mut home = build_single_room_home(3000.0, 3000.0);
    draw_walls(&mut home, &[(18000.0, 0.0), (10000.0, 0.0), (18000.0, 140.0)], 100);
    let plan = Plan::from_home(&home);
    let points = plan.walls.iter().flat_map(|wall| &wall.polygon).filter(|at| (4000.0..17000.0).contains(&at.x));
    assert!(points.clone().count() >= 4 && points.clone().all(|at| at.distance(dvec2(10000.0, 0.0)) < 500.0));
    assert_eq!(list_room_areas(&home), [9.0]);
}

#[test]
fn a_thin_wall_ends_at_the_face_of_a_thick_one() {
    let mut home = Home::new("Test");
    draw_walls(&mut home, &[(0.0, 0.0), (4000.0, 0.0)], 300);
    draw_walls(&mut home, &[(2000.0, 0.0), (2000.0, 3000.0)], 100);
    let plan = Plan::from_home(&home);
    let stem = plan.walls.iter().find(|wall| wall.line[1].y == 3000.0).unwrap();
    assert_eq!(stem.faces.map(|face| face[0].y), [150.0, 150.0]);
}

#[test]
fn shared_wall_run_is_not_split_by_a_junction_behind_it() {
    let mut home = build_single_room_home(5000.0, 4000.0);
    add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, &build_rectangle(5120.0, 0.0, 3000.0, 2000.0)).unwrap();
    add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, &build_rectangle(5100.0, 2120.0, 3000.0, 3000.0))
        .unwrap();
    let door = add_opening(&mut home, "ground", OpeningKind::Door, dvec2(5300.0, 1000.0), 800).unwrap();
    assert_eq!(list_room_areas(&home), [6.0, 9.0, 20.0]);
    let plan = Plan::from_home(&home);
    let east = &plan.get_room("living").unwrap().runs[1];
    assert_eq!((east.get_length(), east.openings[0].from), (4000.0, 600.0));
    assert_eq!(east.neighbors, ["bedroom", "bedroom-2"]);
    assert!(plan.get_room("bedroom").unwrap().contains(plan.get_opening(&door).unwrap().leaves[0].open));
    let mut again = home.clone();
    normalize_structure(&Home::new("Other"), &mut again);
    assert_eq!(again, home);
}

#[test]
fn nested_room_creates_a_hole_and_stub_wall_creates_a_notch() {
    let mut home = build_single_room_home(6000.0, 5000.0);
    add_room(&mut home, "ground", "Store", RoomType::Storage, &build_rectangle(2000.0, 2000.0, 760.0, 760.0)).unwrap();
    draw_walls(&mut home, &[(5000.0, -60.0), (5000.0, 1000.0)], 100);
    assert_eq!(list_room_areas(&home), [28.9, 0.58]);
    assert_eq!(Plan::from_home(&home).rooms[0].holes.len(), 1);
}

#[test]
fn unenclosed_room_is_retained_and_restored() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    let before = home.clone();
    home.walls.remove("wall-1");
    normalize_structure(&before, &mut home);
    assert!(home.rooms.contains("living") && Plan::from_home(&home).rooms.is_empty());
    draw_walls(&mut home, &[(-60.0, -60.0), (4060.0, -60.0)], 120);
    assert_eq!(Plan::from_home(&home).get_room("living").unwrap().area, 12e6);
}

#[test]
fn sloped_ceiling_height_increases_with_wall_distance() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    home.rooms.get_mut("living").unwrap().slopes.push(Slope { wall: "wall-1".into(), knee: 900, run: 1600 });
    let heights = [0.0, 800.0, 2000.0].map(|y| Plan::from_home(&home).rooms[0].get_ceiling_height(dvec2(1000.0, y)));
    assert_eq!(heights, [900.0, 1700.0, 2500.0]);
}
