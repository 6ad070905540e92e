//! The errors that few samples leave: in thin reflections, in a penumbra, in isolated pixels and beside outlines.

use alcove_pathtracer::{
    Bulb, Camera, DEFAULT_SAMPLE_COUNT, DRAFT_SAMPLE_COUNT, Daylight, PhotoScene, Projection, RenderSettings, Renderer,
    SceneObject,
};
use alcove_scene::{Material, Point, SurfaceFinish, Viewpoint};
use alcove_shapes::Mesh;
use glam::{Vec3, Vec3A};

use crate::support::*;

fn list_column(pixels: &[Vec3], width: usize, column: usize) -> Vec<Vec3> {
    pixels.iter().skip(column).step_by(width).copied().collect()
}

#[test]
fn edge_on_pane_keeps_its_own_reflection() {
    // The pane reflects the dark wall behind it, and the wall's gloss reflects a sky that slats make noisy.
    let mut mesh = Mesh::default();
    mesh.add_cuboid(
        Vec3::new(-3.0, -2.0, -2.1),
        Vec3::new(3.0, 4.0, -2.0),
        SurfaceFinish::new(Material::Paint, 0x101010),
    );
    let corners = [(0.4, -1.5), (2.0, -1.5), (2.0, -2.0), (0.4, -2.0)];
    mesh.add_face(&corners.map(|(y, z)| Vec3::new(0.05, y, z)), SurfaceFinish::new(Material::Glass, 0xffffff));
    for left in (-12..12).map(|index| index as f32 * 0.5) {
        mesh.add_cuboid(
            Vec3::new(left, -5.0, 0.5),
            Vec3::new(left + 0.4, 7.0, 0.51),
            SurfaceFinish::new(Material::Plaster, 0),
        );
    }
    let mut scene = PhotoScene::new(Daylight { sky_radiance: Vec3A::ONE, ..DARKNESS });
    scene.objects.push(SceneObject { mesh: mesh.into(), ..SceneObject::default() });
    let viewpoint = Viewpoint { fov: 10.0, ..create_viewpoint(Point(0, 0), 0.0) };
    let settings = RenderSettings::new([40, 40], DEFAULT_SAMPLE_COUNT);
    let pixels = render_radiance(&scene, &viewpoint, Projection::Perspective, settings);
    let wall = compute_mean(&list_column(&pixels, 40, 10)).y;
    for column in 25..28 {
        // A crop of one column is filtered only along it.
        let (camera, is_cancelled) = (Camera::new(&viewpoint, Projection::Perspective), false.into());
        let renderer = Renderer::new(&scene, camera, RenderSettings { sample_count: 64, ..settings }, &is_cancelled);
        let expected = compute_mean(&renderer.render_crop_radiance([column, 0], [1, 40]).unwrap()).y;
        let actual = compute_mean(&list_column(&pixels, 40, column as usize)).y;
        assert!(
            (actual - expected).abs() < 0.25 * wall,
            "column {column} is {actual}; expected {expected}, beside a wall of {wall}"
        );
    }
}

#[test]
fn penumbra_of_a_straight_edge_has_no_grain() {
    let mut mesh = build_floor();
    mesh.add_cuboid(Vec3::new(0.0, 4.0, -20.0), Vec3::new(20.0, 4.01, 20.0), WHITE);
    let mut scene = PhotoScene::new(Daylight { sun_irradiance: Vec3A::ONE, ..DARKNESS });
    scene.objects.push(create_white_object(mesh, 1.0, 0.0));
    let viewpoint = Viewpoint { pitch: 90.0, fov: 8.0, ..create_viewpoint(Point(0, 0), 0.0) };
    let settings = RenderSettings { bounce_count: 0, ..RenderSettings::new([32, 32], DEFAULT_SAMPLE_COUNT) };
    let pixels = render_radiance(&scene, &viewpoint, Projection::Perspective, settings);
    let (sunlit, mut penumbra_width) = (pixels[0].y, 0);
    for column in (0..32).map(|column| list_column(&pixels, 32, column)) {
        let mean = compute_mean(&column).y;
        let deviation = (column.iter().map(|pixel| (pixel.y - mean).powi(2)).sum::<f32>() / 32.0).sqrt() / sunlit;
        assert!(deviation < 0.02, "a column of {mean} varies by {deviation} of the sunlight");
        penumbra_width += usize::from((0.1..0.9).contains(&(mean / sunlit)));
    }
    assert!(penumbra_width >= 8, "{penumbra_width}");
}

#[test]
fn contact_shadow_keeps_its_depth() {
    // A thin slat just above a floor, under a uniform sky, seen from above.
    let mut mesh = build_floor();
    mesh.add_cuboid(Vec3::new(-0.01, 0.0, -20.0), Vec3::new(0.01, 0.012, 20.0), WHITE);
    let mut scene = PhotoScene::new(Daylight { sky_radiance: Vec3A::ONE, ..DARKNESS });
    scene.objects.push(create_white_object(mesh, 1.0, 0.0));
    let viewpoint = Viewpoint { pitch: 90.0, fov: 10.0, ..create_viewpoint(Point(0, 0), 0.0) };
    let [depth, expected_depth] = [DEFAULT_SAMPLE_COUNT, 256].map(|sample_count| {
        let settings = RenderSettings { bounce_count: 0, ..RenderSettings::new([48, 48], sample_count) };
        let pixels = render_radiance(&scene, &viewpoint, Projection::Perspective, settings);
        let means = (0..48).map(|column| compute_mean(&list_column(&pixels, 48, column)).y);
        1.0 - means.fold(f32::MAX, f32::min)
    });
    assert!(expected_depth > 0.2 && depth > 0.7 * expected_depth, "{depth}; expected {expected_depth}");
}

#[test]
fn draft_of_a_bare_wall_has_no_speckle() {
    let viewpoint = Viewpoint { fov: 20.0, height: 1700, ..create_viewpoint(Point(2000, 3400), 0.0) };
    for (hour, sample_count) in [(15.0, 1), (15.0, 2), (22.0, 1), (22.0, 2)] {
        let scene = build_scene(&build_home(), &viewpoint, hour);
        let pixels =
            render_radiance(&scene, &viewpoint, Projection::Perspective, RenderSettings::new([192, 108], sample_count));
        let measure_peak = |row: &[Vec3]| (2.0 * row[2].y / (row[0].y + row[4].y) - 1.0).abs();
        let peak = pixels.chunks(192).flat_map(|row| row.windows(5)).map(measure_peak).fold(0.0, f32::max);
        assert!(
            peak < 0.15,
            "at hour {hour}, with {sample_count} samples, a pixel differs from its neighbors by {peak}"
        );
    }
}

#[test]
fn outline_leaves_no_copies_on_the_wall_behind_it() {
    // The post blocks the filter's taps on a wall whose light has a steep gradient, and slats make the sky noisy.
    let mut mesh = Mesh::default();
    mesh.add_cuboid(Vec3::new(-9.0, -8.0, -2.1), Vec3::new(9.0, 10.0, -2.0), WHITE);
    mesh.add_cuboid(Vec3::new(-0.05, -8.0, -1.01), Vec3::new(0.0, 10.0, -1.0), WHITE);
    for left in (-12..12).map(|index| index as f32 * 0.5) {
        mesh.add_cuboid(Vec3::new(left, -5.0, 0.5), Vec3::new(left + 0.4, 7.0, 0.51), WHITE);
    }
    let mut scene = PhotoScene::new(Daylight { sky_radiance: Vec3A::ONE, ..DARKNESS });
    scene.objects.push(create_white_object(mesh, 1.0, 0.0));
    scene.bulbs.push(Bulb { position: Vec3A::new(-0.8, 1.2, -1.5), radius: 0.02, intensity: Vec3A::splat(4.0) });
    let viewpoint = Viewpoint { fov: 30.0, ..create_viewpoint(Point(0, 0), 0.0) };
    let settings = RenderSettings { bounce_count: 0, ..RenderSettings::new([160, 64], DRAFT_SAMPLE_COUNT) };
    let pixels = render_radiance(&scene, &viewpoint, Projection::Perspective, settings);
    let means: Vec<_> = (84..156).map(|column| compute_mean(&list_column(&pixels, 160, column)).y).collect();
    let measure_curvature = |means: &[f32]| ((means[0] + means[2]) / means[1] - 2.0).abs();
    let curvature = means.windows(3).map(measure_curvature).fold(0.0, f32::max);
    assert!(curvature < 0.004, "the relative second difference between columns is up to {curvature}");
}

#[test]
fn draft_of_odd_width_is_as_bright_as_a_standard_picture() {
    let viewpoint = create_viewpoint(Point(2500, 3400), 0.0);
    let scene = build_scene(&build_home(), &viewpoint, 15.0);
    let [draft, standard] = [DRAFT_SAMPLE_COUNT, DEFAULT_SAMPLE_COUNT].map(|sample_count| {
        render_radiance(&scene, &viewpoint, Projection::Perspective, RenderSettings::new([129, 72], sample_count))
    });
    for (draft, standard) in draft.chunks(129 * 24).zip(standard.chunks(129 * 24)) {
        assert_near(compute_mean(draft).y, compute_mean(standard).y, 0.06, "a third of the draft");
    }
}
