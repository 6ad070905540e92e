use alcove_app::viewport::PlanCamera;
use alcove_geometry::{Plan, primitives::polygon::Bounds};
use glam::DVec2;
use leptos::prelude::*;

#[test]
fn point_under_the_pointer_is_preserved_by_pan_and_zoom() {
    Owner::new().with(|| {
        let mut random = fastrand::Rng::with_seed(7);
        let camera = PlanCamera::new(&Plan::default(), &"ground".into());
        camera.window_px.set(Some(Bounds { min: DVec2::new(328.0, 64.0), max: DVec2::new(1104.0, 828.0) }));
        for _ in 0..500 {
            let pixel = DVec2::new(random.f64() * 1440.0, random.f64() * 900.0);
            let shift = DVec2::new(random.f64() - 0.5, random.f64() - 0.5) * 200.0;
            let anchor = camera.get_projection().to_plan(pixel, 0.0).unwrap();
            camera.zoom(4_f64.powf(random.f64() * 2.0 - 1.0), pixel);
            camera.pan(shift);
            assert!(camera.get_projection().to_screen(anchor, 0.0).unwrap().distance(pixel + shift) < 1e-3);
        }
    });
}
