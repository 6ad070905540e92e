use alcove_geometry::primitives::polygon::compute_signed_area;
use alcove_scene::{Color, CoveringKind, WallCovering, WallpaperPattern};
use alcove_shapes::building::list_printed_shapes;
use glam::DVec2;

fn measure_print([min, max]: [DVec2; 2], covering: WallCovering) -> f64 {
    let shapes = list_printed_shapes([min, max], covering, f64::INFINITY);
    assert!(shapes.iter().flat_map(|(ring, _)| ring).all(|point| point.clamp(min, max).distance(*point) < 1e-6));
    shapes.iter().map(|(ring, _)| compute_signed_area(ring).abs()).sum()
}

#[test]
fn a_print_stays_on_its_face_continues_across_faces_and_has_its_repeat() {
    let mut random = fastrand::Rng::with_seed(1);
    for pattern in WallpaperPattern::ALL.into_iter().cycle().take(32) {
        let repeat = random.i32(250..900);
        let covering = WallCovering { pattern, repeat, ..WallCovering::new(CoveringKind::Wallpaper, Color(0x4f7358)) };
        let min = DVec2::new(random.f64() * 8000.0 - 4000.0, random.f64() * 900.0);
        let (max, cut) = (min + DVec2::new(2000.0, 1300.0), min.x + random.f64() * 2000.0);
        let whole = measure_print([min, max], covering);
        assert_eq!(whole == 0.0, pattern == WallpaperPattern::Plain);
        let halves = [[min, max.with_x(cut)], [min.with_x(cut), max]].map(|half| measure_print(half, covering));
        assert!((halves[0] + halves[1] - whole).abs() < 10.0, "{covering:?}");
        let shifted = measure_print([min, max].map(|corner| corner + DVec2::Y * f64::from(repeat)), covering);
        assert!((shifted - whole).abs() < 10.0, "{covering:?}");
    }
}
