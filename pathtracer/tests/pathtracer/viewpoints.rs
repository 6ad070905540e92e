use alcove_geometry::{
    Plan,
    primitives::{footprint::compute_footprint, polygon::contains_point},
};
use alcove_pathtracer::viewpoints::{
    ViewConstraints, find_dollhouse_viewpoint, find_panorama_viewpoint, find_viewpoints,
};
use alcove_scene::{Home, Item, Kind, Point, RoomType, Viewpoint};
use glam::{DVec2, DVec3};

use crate::support::*;

fn get_forward_vector(viewpoint: &Viewpoint) -> DVec2 {
    DVec2::from_angle(viewpoint.yaw.to_radians()).rotate(DVec2::NEG_Y)
}

#[test]
fn best_viewpoint_is_level_and_faces_the_front_of_the_sofa() {
    let home = build_home();
    let plan = Plan::from_home(&home);
    let viewpoints = find_viewpoints(&home, &plan, plan.get_room("living").unwrap(), &Default::default(), 3);
    let (best, to_sofa) = (&viewpoints[0], DVec2::new(2500.0, 500.0) - viewpoints[0].at.to_vec2());
    assert_eq!((viewpoints.len(), best.height, best.pitch), (3, 1200, 0.0));
    assert!(
        to_sofa.y < -1500.0 && get_forward_vector(best).angle_to(to_sofa).abs().to_degrees() < best.fov / 2.0,
        "{best:?}"
    );
}

#[test]
fn hall_is_photographed_along_its_length() {
    let mut home = Home::new("Flat");
    add_rectangular_room(&mut home, "Hall", RoomType::Hall, [0.0, 0.0, 6000.0, 1600.0]);
    home.add_item(Item { at: Point(3000, 300), ..Item::new(Kind::Wardrobe, "ground".into()) });
    let plan = Plan::from_home(&home);
    let best = find_viewpoints(&home, &plan, &plan.rooms[0], &Default::default(), 1).remove(0);
    let (forward, to_center) = (get_forward_vector(&best), plan.rooms[0].center - best.at.to_vec2());
    assert!(forward.x.abs() > 0.9 && forward.dot(to_center) > 1000.0, "{best:?}");
}

#[test]
fn camera_is_in_the_room_and_never_inside_furniture() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..12 {
        let (mut home, [width, depth]) = (Home::new("Flat"), [(); 2].map(|()| random.i32(2500..6000)));
        add_rectangular_room(&mut home, "Room", RoomType::Bedroom, [0.0, 0.0, width.into(), depth.into()]);
        for kind in [Kind::Wardrobe, Kind::Shelf, Kind::Bed, Kind::Plant, Kind::FloorLamp, Kind::Column] {
            let (at, angle) = (Point(random.i32(0..width), random.i32(0..depth)), random.f64() * 360.0);
            home.add_item(Item { at, angle, ..Item::new(kind, "ground".into()) });
        }
        let plan = Plan::from_home(&home);
        let room = &plan.rooms[0];
        let position = home.items.get("wardrobe-1").map(|wardrobe| wardrobe.at.to_vec2().extend(1200.0));
        let mut viewpoints = find_viewpoints(&home, &plan, room, &Default::default(), 4);
        viewpoints.extend(find_viewpoints(&home, &plan, room, &ViewConstraints { position, ..Default::default() }, 1));
        viewpoints.push(find_panorama_viewpoint(&home, &plan, room));
        for viewpoint in viewpoints {
            let at = viewpoint.at.to_vec2();
            let is_inside =
                |item: &Item| item.get_top() > viewpoint.height && contains_point(&compute_footprint(item), at);
            assert!(room.contains(at) && !home.items.values().any(is_inside), "{viewpoint:?}");
        }
    }
}

#[test]
fn dollhouse_contains_every_wall_and_fills_the_frame() {
    let home = build_home();
    let plan = Plan::from_home(&home);
    let viewpoint = find_dollhouse_viewpoint(&home, &plan, &"ground".into(), 1.5);
    let (ahead, (down, level)) = (get_forward_vector(&viewpoint), viewpoint.pitch.to_radians().sin_cos());
    let (forward, up) = ((ahead * level).extend(-down), (ahead * down).extend(level));
    let measure_extent = |point: DVec3| {
        let offset = point - viewpoint.at.to_vec2().extend(viewpoint.height.into());
        let extent = offset.dot(ahead.perp().extend(0.0)).abs().max(1.5 * offset.dot(up).abs());
        extent / offset.dot(forward) / (viewpoint.fov / 2.0).to_radians().tan()
    };
    let corners = plan.walls.iter().flat_map(|wall| wall.line).flat_map(|at| [at.extend(0.0), at.extend(2500.0)]);
    let extent = corners.map(measure_extent).fold(0.0, f64::max);
    assert!((0.8..1.0).contains(&extent), "{extent}");
}
