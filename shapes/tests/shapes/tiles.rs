use alcove_geometry::primitives::polygon::compute_signed_area;
use alcove_scene::{TileLayout, TilePattern};
use alcove_shapes::building::split_into_tiles;
use glam::DVec2;

#[test]
fn tiles_of_every_pattern_cover_a_polygon_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    for pattern in TilePattern::ALL.into_iter().cycle().take(40) {
        let layout =
            TileLayout { width: random.i32(60..700), height: random.i32(60..700), pattern, joint: random.i32(0..9) };
        let polygon = [(); 3].map(|()| DVec2::new(random.f64(), random.f64()) * 4000.0 - 9000.0);
        let areas: Vec<_> = split_into_tiles(&polygon, layout, f64::INFINITY)
            .iter()
            .map(|it| compute_signed_area(&it.ring).abs())
            .collect();
        assert!((areas.iter().sum::<f64>() - compute_signed_area(&polygon).abs()).abs() < 50.0, "{layout:?}");
        let tile_area = f64::from((layout.width + layout.joint) * (layout.height + layout.joint));
        assert!(areas.iter().all(|area| *area <= tile_area + 1.0), "{layout:?}");
    }
}
