use alcove_render::{AdaptiveQuality, Camera, CameraController, CameraTarget, RenderQuality};
use glam::{DVec2, DVec3};

use crate::flat;

fn create_random_camera(rng: &mut fastrand::Rng) -> Camera {
    Camera {
        yaw: rng.f64() * 7.0,
        pitch: 0.3 + rng.f64() * 1.2,
        size: DVec2::new(390.0 + rng.f64() * 1500.0, 600.0 + rng.f64() * 500.0),
        insets: [(); 4].map(|()| rng.f64() * 120.0),
        ..Camera::default()
    }
}

#[test]
fn screen_plan_and_clip_projections_are_consistent() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let camera = create_random_camera(&mut rng);
        let (point, height) = (DVec2::new(rng.f64(), rng.f64()) * 6000.0 - 3000.0, rng.f64() * 2000.0);
        let pixel = camera.to_screen(point, height).unwrap();
        assert!(camera.to_plan(pixel, height).unwrap().distance(point) < 0.01);
        let clip = camera.to_clip().project_point3(point.extend(height));
        assert!((DVec2::new(1.0 + clip.x, 1.0 - clip.y) * camera.size / 2.0).distance(pixel) < 0.01);
        assert!(clip.z.abs() < 1.0);
    }
}

#[test]
fn framing_fills_the_visible_rect() {
    let (mut rng, points) =
        (fastrand::Rng::with_seed(2), flat::create_scene(&flat::create_home()).collect_level_points());
    for _ in 0..100 {
        let camera = create_random_camera(&mut rng).fit_to_points(&points, 0.95);
        let [top, right, bottom, left] = camera.insets;
        let (min, max) = (DVec2::new(left, top), camera.size - DVec2::new(right, bottom));
        let offsets =
            points.iter().map(|point| camera.to_screen(point.truncate(), point.z).unwrap() - min.midpoint(max));
        let fraction = offsets.map(|offset| (2.0 * offset.abs() / (max - min)).max_element()).fold(0.0, f64::max);
        assert!((0.93..0.97).contains(&fraction), "{fraction}");
    }
}

#[test]
fn zoom_preserves_the_point_under_the_pointer() {
    let (mut camera, pixel) = (Camera::default(), DVec2::new(300.0, 620.0));
    let point = camera.to_plan(pixel, 0.0).unwrap();
    camera.zoom(2.5, pixel);
    assert_eq!(camera.distance, 10_000.0);
    assert!(camera.to_screen(point, 0.0).unwrap().distance(pixel) < 0.01);
}

#[test]
fn cropping_preserves_projected_positions() {
    let camera = Camera { insets: [60.0, 320.0, 80.0, 300.0], ..Camera::default() };
    let [whole, cropped] = [camera, camera.crop_to_visible_rect()]
        .map(|camera| camera.to_screen(DVec2::new(900.0, -2000.0), 500.0).unwrap());
    assert!(whole.distance(cropped + DVec2::new(300.0, 60.0)) < 0.01);
}

#[test]
fn resize_reframes_until_the_user_zooms() {
    let scene = flat::create_scene(&flat::create_home());
    let (mut camera, mut controller) = (Camera::default(), CameraController::default());
    controller.set_target(CameraTarget::WholeLevel, false, &camera, &scene);
    let mut resize = |camera: &mut Camera, width| {
        camera.size.x = width;
        controller.advance(camera, &scene, DVec3::ZERO, 5.0);
        camera.distance
    };
    let wide = resize(&mut camera, 1440.0);
    assert!(resize(&mut camera, 500.0) > wide * 1.5);
    camera.zoom(2.0, DVec2::splat(200.0));
    let zoomed = camera.distance;
    assert_eq!(resize(&mut camera, 1440.0), zoomed);
}

#[test]
fn adaptive_quality_converges_without_oscillating() {
    let qualities = |cost: fn(RenderQuality) -> f64| {
        let mut adaptive_quality = AdaptiveQuality::default();
        [(); 60].map(|()| {
            adaptive_quality.record_frame_time(cost(adaptive_quality.quality));
            adaptive_quality.quality
        })
    };
    assert_eq!(qualities(|_| 16.7)[10..], [RenderQuality::Full; 50]);
    assert_eq!(qualities(|_| 140.0), [RenderQuality::Low; 60]);
    assert_eq!(
        qualities(|quality| if quality == RenderQuality::Full { 90.0 } else { 17.0 })[15..],
        [RenderQuality::Medium; 45]
    );
}
