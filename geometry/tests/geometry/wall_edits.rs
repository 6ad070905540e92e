//! Moving, adding and removing walls, and what follows them.

use alcove_geometry::{
    Plan,
    primitives::polygon::compute_signed_area,
    walls as s,
    walls::{SnapTargets, WallChange, WallEditError, WallSpec},
};
use alcove_scene::{Diff, Home, Id, Item, Kind, OpeningKind, Point, RoomType, Slope, WallKind};
use fastrand::Rng;
use glam::{DVec2, dvec2};

use crate::structure::{build_rectangle, build_single_room_home, list_room_areas};

fn create_solid_wall_spec() -> WallSpec {
    WallSpec::from_kind(WallKind::Solid)
}

fn set_side_length(home: &mut Home, room: &str, run: &str, length: f64) -> Result<(), WallEditError> {
    let plan = Plan::from_home(home);
    let room = plan.get_room(room).unwrap();
    s::set_run_length(home, room, room.runs.iter().find(|it| it.name == run).unwrap(), length)
}

#[test]
fn window_remains_attached_when_its_wall_is_moved_and_extended() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    let window = s::add_opening(&mut home, "ground", OpeningKind::Window, dvec2(1540.0, 0.0), 1200).unwrap();
    s::move_walls(&mut home, &["wall-1".into()], dvec2(0.0, -500.0)).unwrap();
    s::move_walls(&mut home, &["wall-2".into()], dvec2(700.0, 0.0)).unwrap();
    assert_eq!(home.openings.get(&window).unwrap().offset, 1000);
    s::move_walls(&mut home, &["wall-4".into()], dvec2(-300.0, 0.0)).unwrap();
    assert_eq!(Plan::from_home(&home).get_opening(&window).unwrap().get_center(), dvec2(1540.0, -560.0));
    assert_eq!(list_room_areas(&home), [17.5]);
}

#[test]
fn item_and_its_attachments_move_with_the_wall() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    let chest = home.add_item(Item { at: Point(2000, 230), ..Item::new(Kind::Chest, home.get_ground_level()) });
    let lamp =
        Item { at: Point(2100, 300), host: Some(chest.clone()), ..Item::new(Kind::TableLamp, home.get_ground_level()) };
    let (lamp, table) = (
        home.add_item(lamp),
        home.add_item(Item { at: Point(2000, 1500), ..Item::new(Kind::Table, home.get_ground_level()) }),
    );
    s::move_walls(&mut home, &["wall-1".into()], dvec2(0.0, -400.0)).unwrap();
    let places = [&chest, &lamp, &table].map(|id| home.items.get(id).unwrap().at);
    assert_eq!(places, [Point(2000, -170), Point(2100, -100), Point(2000, 1500)]);
    s::move_corner(&mut home, "corner-2", dvec2(4060.0, -151.0)).unwrap();
    assert!((home.items.get(&chest).unwrap().angle - 4.29).abs() < 0.01);
}

#[test]
fn setting_a_run_length_changes_only_its_room() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    s::add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, &build_rectangle(4120.0, 0.0, 3000.0, 3000.0))
        .unwrap();
    set_side_length(&mut home, "living", "north", 5100.0).unwrap();
    set_side_length(&mut home, "living", "west", 3500.0).unwrap();
    assert_eq!(list_room_areas(&home), [9.0, 17.85]);
    set_side_length(&mut home, "living", "west", 2000.0).unwrap();
    assert_eq!(list_room_areas(&home), [9.0, 10.2]);
    assert_eq!(Plan::from_home(&home).get_room("living").unwrap().runs.len(), 4);
}

#[test]
fn length_shorter_than_a_window_is_rejected_with_a_valid_length() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    s::add_opening(&mut home, "ground", OpeningKind::Window, dvec2(2000.0, 0.0), 1500).unwrap();
    let before = home.clone();
    assert_eq!(
        set_side_length(&mut home, "living", "north", 1000.0).unwrap_err().suggestion,
        "The nearest length that works is 150 cm."
    );
    assert_eq!(home, before);
}

#[test]
fn three_walls_added_to_an_existing_wall_have_the_requested_inner_lengths() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    let path = [(4120.0, 3000.0), (6620.0, 3000.0), (6620.0, 1000.0), (4120.0, 1000.0)].map(DVec2::from);
    s::add_walls(&mut home, &"ground".into(), &path, create_solid_wall_spec()).unwrap();
    assert_eq!(list_room_areas(&home), [12.0, 5.0]);
}

#[test]
fn split_then_merge_restores_four_walls() {
    let mut home = build_single_room_home(10000.0, 5000.0);
    let plan = Plan::from_home(&home);
    s::split_room(&mut home, &plan.rooms[0], &plan.rooms[0].runs[3], 3000.0, create_solid_wall_spec()).unwrap();
    assert_eq!(list_room_areas(&home), [34.4, 15.0]);
    s::merge_rooms(&mut home, &"room".into(), &"living".into()).unwrap();
    assert_eq!((list_room_areas(&home), home.walls.len()), (vec![50.0], 4));
    assert!(home.rooms.contains("living"));
}

#[test]
fn partition_ending_in_a_window_is_rejected() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    s::add_opening(&mut home, "ground", OpeningKind::Window, dvec2(2000.0, 0.0), 1000).unwrap();
    let error = s::add_walls(
        &mut home,
        &"ground".into(),
        &[dvec2(2300.0, 0.0), dvec2(2300.0, 3000.0)],
        create_solid_wall_spec(),
    );
    assert_eq!(error.unwrap_err().suggestion, "Move the wall or the window by 26 cm.");
}

#[test]
fn thickening_an_exterior_wall_preserves_room_size() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    let walls: Vec<_> = home.walls.iter_ids().cloned().collect();
    s::change_walls(&mut home, &walls, &WallChange { thickness: Some(380), ..Default::default() }).unwrap();
    assert_eq!(list_room_areas(&home), [12.0]);
    assert!(home.walls.values().all(|wall| wall.get_thickness() == 380));
}

#[test]
fn pointer_snaps_to_right_angles_and_wall_faces() {
    let home = build_single_room_home(4003.0, 3000.0);
    let targets = SnapTargets::from_wall_faces(&home, &Plan::from_home(&home), &home.get_ground_level(), None);
    assert_eq!(
        targets.snap_point(dvec2(9020.0, 7040.0), 100.0, Some((dvec2(6003.0, 7007.0), DVec2::X))).position,
        dvec2(9023.0, 7007.0)
    );
    assert_eq!(targets.snap_point(dvec2(4150.0, 20.0), 100.0, None).position, dvec2(4123.0, 0.0));
}

#[test]
fn inexact_path_from_the_far_face_closes_as_a_rectangle() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    let path = [(4010.0, 0.0), (7000.0, 0.0), (7000.0, 2500.0), (4000.0, 2500.0)].map(DVec2::from);
    let ring = s::shift_ring_out_of_walls(&home, &home.get_ground_level(), &s::close_path(&path, dvec2(4000.0, 20.0)));
    s::add_room(&mut home, "ground", "Study", RoomType::Office, &ring).unwrap();
    assert_eq!(Plan::from_home(&home).get_room("study").unwrap().outer, build_rectangle(4120.0, 0.0, 3000.0, 2500.0));
}

#[test]
fn path_exceeding_the_wall_limit_is_rejected() {
    let (mut random, mut home) = (Rng::with_seed(1), build_single_room_home(4000.0, 3000.0));
    let path: Vec<_> = (0..500).map(|_| dvec2(random.f64(), random.f64()) * 50_000.0).collect();
    assert!(s::add_walls(&mut home, &"ground".into(), &path, create_solid_wall_spec()).is_err());
    assert_eq!(home.walls.len(), 4);
}

#[test]
fn shallow_recess_is_preserved() {
    let corners = [(0, 0), (1500, 0), (1500, -150), (3000, -150), (3000, 0), (4000, 0), (4000, 2000), (0, 2000)];
    let mut home = Home::new("Test");
    s::add_room(&mut home, "ground", "Hall", RoomType::Hall, &corners.map(|(x, y)| Point(x, y).to_vec2())).unwrap();
    assert_eq!(Plan::from_home(&home).rooms[0].area, 8_225_000.0);
}

fn find_corner_at(home: &Home, x: i32, y: i32) -> Id {
    home.corners.iter().min_by_key(|(_, it)| it.at.0.abs_diff(x) + it.at.1.abs_diff(y)).unwrap().0.clone()
}

#[test]
fn corners_and_walls_cannot_move_through_a_wall() {
    let mut home = build_single_room_home(4000.0, 3000.0);
    s::add_room(&mut home, "ground", "Bedroom", RoomType::Bedroom, &build_rectangle(4120.0, 0.0, 3000.0, 3000.0))
        .unwrap();
    s::add_walls(&mut home, &"ground".into(), &[dvec2(2000.0, 0.0), dvec2(2000.0, 1000.0)], create_solid_wall_spec())
        .unwrap();
    let south = |home: &Home| {
        Plan::from_home(home).get_room("living").unwrap().runs.iter().find(|run| run.matches_name("south")).cloned()
    };
    let wall = south(&home).unwrap().walls[0].clone();
    let (before, outer, loose) = (home.clone(), find_corner_at(&home, 7180, 3060), find_corner_at(&home, 2000, 1000));
    let errors = [
        s::move_corner(&mut home, &outer, dvec2(3000.0, 2000.0)),
        s::move_corner(&mut home, &outer, dvec2(6000.0, -2000.0)),
        s::move_corner(&mut home, &loose, dvec2(2000.0, 4000.0)),
        s::move_walls(&mut home, std::slice::from_ref(&wall), dvec2(0.0, -2300.0)),
    ];
    assert!(errors.iter().all(|it| it.as_ref().is_err_and(|it| it.detail.contains("through"))), "{errors:?}");
    assert_eq!(home, before);

    s::cut_wall(&mut home, &wall, dvec2(2000.0, 3060.0)).unwrap();
    assert!(s::move_corner(&mut home, &loose, dvec2(2000.0, 4000.0)).is_err(), "nor where that wall has a corner");
    s::move_corner(&mut home, &loose, dvec2(2000.0, 3060.0)).unwrap();
    assert_eq!(list_room_areas(&home), [9.0, 5.82, 5.82]);
}

#[test]
fn splitting_a_room_reattaches_slopes_to_each_parts_walls() {
    for (side, distance, sloped) in [(0, 2000.0, 1), (0, 800.0, 2), (3, 2000.0, 2), (1, 2000.0, 2)] {
        let mut home = build_single_room_home(6000.0, 5000.0);
        home.rooms.get_mut("living").unwrap().slopes.push(Slope { wall: "wall-1".into(), knee: 900, run: 1600 });
        let whole = Plan::from_home(&home).rooms.remove(0);
        s::split_room(&mut home, &whole, &whole.runs[side], distance, create_solid_wall_spec()).unwrap();
        assert_eq!(home.rooms.values().map(|room| room.slopes.len()).sum::<usize>(), sloped);
        for part in Plan::from_home(&home).rooms {
            let is_room_wall = |slope: &Slope| part.runs.iter().any(|run| run.walls.contains(&slope.wall));
            assert!(home.rooms.get(&part.id).unwrap().slopes.iter().all(is_room_wall), "{side} {distance}");
            for at in part.outer.iter().map(|corner| corner.lerp(part.center, 0.1)) {
                assert!(
                    (part.get_ceiling_height(at) - whole.get_ceiling_height(at)).abs() < 2.0,
                    "{side} {distance} {at}"
                );
            }
        }
    }
}

fn apply_random_edit(home: &mut Home, random: &mut Rng) -> Result<(), WallEditError> {
    let (plan, level) = (Plan::from_home(home), home.get_ground_level());
    let step = [1, 60, 500][random.usize(..3)];
    let mut points = (0..4)
        .map(|_| dvec2(f64::from(random.i32(0..9000) / step * step), f64::from(random.i32(0..9000) / step * step)));
    let [a, b, c, d] = [(); 4].map(|()| points.next().unwrap());
    let wall = random.choice(home.walls.iter_ids().cloned().collect::<Vec<_>>()).unwrap_or_default();
    let corner = home.walls.get(&wall).map(|wall| wall.start.clone()).unwrap_or_default();
    let kind = [WallKind::Solid, WallKind::Solid, WallKind::Railing, WallKind::Divider][random.usize(..4)];
    let nudge = (b - 4500.0) / 5.0;
    let room = random.choice(&plan.rooms).map(|room| (room, &room.runs[random.usize(..room.runs.len())]));
    match (random.u32(..14), room) {
        (0, _) => s::add_walls(home, &level, &[a, b, c][..random.usize(2..4)], WallSpec::from_kind(kind)),
        (1, _) => s::add_room(home, &level, "Slanted", RoomType::Balcony, &[a, b, c, d]).map(drop),
        (2, _) => s::move_walls(home, &s::find_collinear_walls(home, &wall), nudge),
        (3, _) => s::move_walls(home, &[wall], nudge),
        (4, _) => s::move_corner(home, &corner, home.corners.get(&corner).map_or(a, |it| it.at.to_vec2() + nudge)),
        (5, _) => s::remove_walls(home, &[wall]),
        (6, _) => s::add_opening(home, &level, OpeningKind::Door, a, random.i32(600..1500)).map(drop),
        (7, _) => s::cut_wall(home, &wall, a),
        (8, _) => {
            let thickness = (kind != WallKind::Divider).then(|| random.i32(20..600));
            s::change_walls(home, &[wall], &WallChange { kind: Some(kind), thickness, ..Default::default() })
        }
        (9, Some((room, run))) => s::split_room(home, room, run, a.x / 3.0, WallSpec::from_kind(kind)),
        (10, Some((room, run))) => s::set_run_length(home, room, run, (run.get_length() + nudge.x).max(100.0)),
        (11, Some((room, run))) => s::merge_rooms(home, &room.id, &run.neighbors.first().cloned().unwrap_or_default()),
        (12, Some((room, _))) => s::remove_room(home, &room.id),
        _ => s::add_room(
            home,
            &level,
            "Room",
            RoomType::Bedroom,
            &build_rectangle(a.x, a.y, 800.0 + b.x / 3.0, 800.0 + b.y / 3.0),
        )
        .map(drop),
    }
}

fn check_invariants(home: &Home, placed_items: &[Id]) {
    s::validate_home(home).unwrap();
    let mut again = home.clone();
    s::normalize_structure(&Home::new("Other"), &mut again);
    assert_eq!(Diff::from_homes(home, &again), Diff::default());
    assert!(placed_items.iter().all(|id| home.items.contains(id)));
    let plan = Plan::from_home(home);
    assert_eq!((plan.walls.len(), plan.openings.len()), (home.walls.len(), home.openings.len()));
    assert!(plan.walls.iter().flat_map(|wall| &wall.polygon).all(|at| at.is_finite()));
    for room in &plan.rooms {
        assert!(compute_signed_area(&room.outer) > 0.0 && room.area > 0.0, "{room:?}");
        assert!(room.area < 1e5 || room.contains(room.center), "{room:?}");
        let is_room_wall = |slope: &Slope| room.runs.iter().any(|run| run.walls.contains(&slope.wall));
        assert!(home.rooms.get(&room.id).unwrap().slopes.iter().all(is_room_wall), "{room:?}");
    }
}

#[test]
fn random_edits_preserve_invariants_and_undo_exactly() {
    let mut made = 0;
    for seed in 0..110 {
        let (mut random, mut home) = (Rng::with_seed(seed), build_single_room_home(6000.0, 5000.0));
        let placed_items =
            [home.add_item(Item { at: Point(2000, 470), ..Item::new(Kind::Sofa, home.get_ground_level()) })];
        home.rooms.get_mut("living").unwrap().slopes.push(Slope { wall: "wall-1".into(), knee: 1000, run: 2500 });
        let (first, mut diffs) = (home.clone(), Vec::new());
        for _ in 0..40 {
            let before = home.clone();
            if apply_random_edit(&mut home, &mut random).is_err() {
                assert_eq!(home, before);
                continue;
            }
            check_invariants(&home, &placed_items);
            diffs.push(Diff::from_homes(&before, &home));
        }
        made += diffs.len();
        diffs.iter().rev().for_each(|diff| diff.to_inverse().apply(&mut home).unwrap());
        assert_eq!(home, first);
        assert_eq!(serde_json::from_value::<Home>(serde_json::to_value(&home).unwrap()).unwrap(), first);
    }
    assert!(made > 2500, "only {made} edits were accepted");
}
