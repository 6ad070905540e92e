use alcove_geometry::{Plan, walls};
use alcove_scene::{Home, Item, Kind, Level, OpeningKind, Point, RoomType, Slope};
use alcove_shapes::{
    Mesh,
    building::{self, PartRole},
};
use glam::{Affine3A, DVec2, Vec3};

/// Two rooms of 400 by 300 cm side by side, turned about the origin, with a door between and a window in the first.
fn create_home(degrees: f64) -> Home {
    let (mut home, turn) = (Home::new("Flat"), DVec2::from_angle(degrees.to_radians()));
    let at = |(x, y)| turn.rotate(DVec2::new(x, y));
    for (name, x) in [("Living", 0.0), ("Study", 4120.0)] {
        let corners = [(x, 0.0), (x + 4000.0, 0.0), (x + 4000.0, 3000.0), (x, 3000.0)].map(at);
        walls::add_room(&mut home, "ground", name, RoomType::Living, &corners).unwrap();
    }
    walls::add_opening(&mut home, "ground", OpeningKind::Door, at((4000.0, 1500.0)), 800).unwrap();
    walls::add_opening(&mut home, "ground", OpeningKind::Window, at((2000.0, 0.0)), 1200).unwrap();
    home
}

fn merge_parts(home: &Home, level: &str, filter: fn(&PartRole) -> bool) -> Mesh {
    let mut mesh = Mesh::default();
    for part in building::build_parts(home, &Plan::from_home(home), level).iter().filter(|part| filter(&part.role)) {
        mesh.append(&part.mesh, Affine3A::IDENTITY);
    }
    mesh
}

/// Distance along the ray to the nearest front face.
fn cast_ray(mesh: &Mesh, origin: Vec3, direction: Vec3) -> Option<f32> {
    let hits = mesh.triangles().filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner.position - origin);
        let normal = (b - a).cross(c - a);
        let within = [(a, b), (b, c), (c, a)].iter().all(|(from, to)| from.cross(*to).dot(direction) <= 0.0);
        (within && normal.dot(direction) < 0.0).then(|| normal.dot(a) / normal.dot(direction))
    });
    hits.filter(|distance| *distance > 0.0).reduce(f32::min)
}

#[test]
fn interior_is_watertight_at_any_angle() {
    let mut rng = fastrand::Rng::with_seed(4);
    for degrees in [0.0, 17.0, 135.0_f64] {
        let mesh = merge_parts(&create_home(degrees), "ground", |role| !matches!(role, PartRole::End { .. }));
        let eye = DVec2::from_angle(degrees.to_radians()).rotate(DVec2::new(3.1, 1.2)).as_vec2();
        for _ in 0..300 {
            let direction = Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5;
            assert!(cast_ray(&mesh, Vec3::new(eye.x, 1.4, eye.y), direction).is_some(), "{degrees} {direction}");
        }
    }
}

#[test]
fn wall_meshes_match_room_faces_and_openings() {
    let masonry = merge_parts(&create_home(0.0), "ground", |role| matches!(role, PartRole::Masonry(_)));
    let millimeters = |x, y, z, direction| {
        cast_ray(&masonry, Vec3::new(x, y, z), direction).map(|distance| (distance * 1000.0).round())
    };
    assert_eq!(millimeters(2.0, 1.0, 1.09, Vec3::X), Some(2000.0));
    assert_eq!(millimeters(2.0, 1.0, 1.11, Vec3::X), Some(6120.0), "through the door");
    assert_eq!(millimeters(2.0, 2.3, 1.5, Vec3::X), Some(2000.0), "its lintel");
    assert_eq!(millimeters(4.06, 1.0, 1.5, Vec3::Z), Some(400.0), "its jamb");
    assert_eq!(millimeters(2.0, 1.5, 1.0, Vec3::NEG_Z), None, "through the window");
    assert_eq!(millimeters(2.0, 0.3, 1.0, Vec3::NEG_Z), Some(1000.0), "under it");
}

#[test]
fn ceiling_mesh_matches_ceiling_height() {
    let mut home = create_home(0.0);
    let wall =
        Plan::from_home(&home).get_room("living").unwrap().runs.iter().find(|run| run.name == "south").unwrap().walls
            [0]
        .clone();
    home.rooms.get_mut("living").unwrap().slopes.push(Slope { wall, knee: 1000, run: 1500 });
    let (plan, ceiling) = (Plan::from_home(&home), merge_parts(&home, "ground", |role| *role == PartRole::Ceiling));
    for y in [500.0, 1600.0, 2200.0, 2950.0] {
        let drawn = cast_ray(&ceiling, Vec3::new(1.3, 0.0, y as f32 / 1000.0), Vec3::Y).unwrap();
        assert!(
            (f64::from(drawn) * 1000.0 - plan.get_room("living").unwrap().get_ceiling_height(DVec2::new(1300.0, y)))
                .abs()
                < 1.0
        );
    }
    assert_eq!(
        cast_ray(&build_level_mesh(&home, &plan, "ground"), Vec3::new(1.3, 1.0, 1.0), Vec3::Y),
        None,
        "the model is open"
    );
}

#[test]
fn stairs_cut_a_hole_in_the_floor_above() {
    let mut home = create_home(0.0);
    home.levels.insert("cellar".into(), Level::new("Cellar", -2750, 2500));
    home.add_item(Item { at: Point(2000, 1500), angle: 90.0, ..Item::new(Kind::Stairs, "cellar".into()) });
    let mesh = build_level_mesh(&home, &Plan::from_home(&home), "ground");
    assert_eq!(cast_ray(&mesh, Vec3::new(3.5, 1.0, 1.9), Vec3::NEG_Y), None);
    assert!(
        cast_ray(&mesh, Vec3::new(3.5, 1.0, 2.05), Vec3::NEG_Y).is_some_and(|distance| (distance - 1.0).abs() < 1e-4)
    );
    assert_eq!(mesh.compute_bounds()[0].y, -0.25);
}

/// One level without its ceilings.
fn build_level_mesh(home: &Home, plan: &Plan, level: &str) -> alcove_shapes::Mesh {
    let (mut mesh, parts) = (alcove_shapes::Mesh::default(), building::build_parts(home, plan, level));
    let is_shown =
        |role: &building::PartRole| !matches!(role, building::PartRole::Ceiling | building::PartRole::End { .. });
    parts.iter().filter(|part| is_shown(&part.role)).for_each(|part| mesh.append(&part.mesh, glam::Affine3A::IDENTITY));
    mesh
}
