use alcove_render::{Camera, CameraController, CameraTarget, walk};
use alcove_scene::Kind;
use glam::{DVec2, DVec3};

use crate::flat;

#[test]
fn movement_never_crosses_a_barrier() {
    let (scene, mut rng) = (flat::create_scene(&flat::create_home()), fastrand::Rng::with_seed(3));
    let (mut at, mut crossings) = (DVec2::new(2500.0, 2000.0), 0);
    for _ in 0..600 {
        let next = walk::move_with_collisions(&scene, at, DVec2::from_angle(rng.f64() * 7.0) * rng.f64() * 2500.0);
        let inside = DVec2::splat(walk::BODY_RADIUS_MM - 80.0);
        assert!(next.cmpge(inside).all() && next.cmple(DVec2::new(8520.0, 4000.0) - inside).all(), "{at} to {next}");
        assert!((next.x - 5060.0).abs() > 200.0 || (next.y - 3300.0).abs() < 400.0, "{next} is in the wall");
        crossings += u32::from((at.x < 5060.0) != (next.x < 5060.0));
        at = next;
    }
    assert!(crossings > 0);
}

#[test]
fn movement_passes_doors_and_slides_along_walls() {
    let scene = flat::create_scene(&flat::create_home());
    let ahead = DVec2::new(2000.0, 0.0);
    assert!(
        walk::move_with_collisions(&scene, DVec2::new(4000.0, 3300.0), ahead).distance(DVec2::new(6000.0, 3300.0))
            < 1.0
    );
    let slid = walk::move_with_collisions(&scene, DVec2::new(4000.0, 1000.0), ahead.with_y(600.0));
    assert!(slid.distance(DVec2::new(5000.0 - walk::BODY_RADIUS_MM, 1600.0)) < 1.0, "{slid}");
    assert_eq!(walk::move_with_collisions(&scene, slid, DVec2::ZERO), slid);
}

#[test]
fn walk_starts_on_free_floor_facing_the_target() {
    let mut home = flat::create_home();
    let bed = flat::add_item(&mut home, Kind::Bed, 7000, 1060);
    let scene = flat::create_scene(&home);
    let arrive = |target| {
        let (mut camera, mut controller) = (Camera::default(), CameraController::default());
        controller.set_target(target, true, &camera, &scene);
        controller.advance(&mut camera, &scene, DVec3::ZERO, 5.0);
        assert!(camera.is_walking() && !controller.is_moving());
        (camera, scene.plan.find_room_at("ground", camera.compute_eye_position().truncate()).unwrap().id.clone())
    };
    assert_eq!(arrive(CameraTarget::WholeLevel).1, "living");
    let (camera, room) = arrive(CameraTarget::Record(bed));
    let to_bed = DVec2::new(7000.0, 1060.0) - camera.compute_eye_position().truncate();
    assert_eq!(room, "bedroom");
    assert!(to_bed.length() > 1500.0 && camera.get_plan_forward_vector().dot(to_bed.normalize()) > 0.999);
}

#[test]
fn walk_to_point_stops_at_a_wall() {
    let scene = flat::create_scene(&flat::create_home());
    let (mut camera, mut controller) =
        (Camera::default().to_first_person(DVec2::new(3000.0, 1000.0), DVec2::X), CameraController::default());
    controller.set_target(CameraTarget::WalkTo(DVec2::new(7000.0, 1000.0)), true, &camera, &scene);
    (0..100).for_each(|_| controller.advance(&mut camera, &scene, DVec3::ZERO, 0.02));
    assert!(!controller.is_moving());
    assert!((camera.compute_eye_position().x - 5000.0 + walk::BODY_RADIUS_MM).abs() < 1.0);
}
