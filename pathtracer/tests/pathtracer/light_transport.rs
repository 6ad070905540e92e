//! Radiance, before tone mapping, against closed-form results and against plain path tracing.

use std::f32::consts::PI;

use alcove_pathtracer::{Bulb, Daylight, PhotoScene, Projection, RenderSettings, SceneObject, convert_kelvin_to_rgb};
use alcove_scene::{Material, Point, SurfaceFinish, Viewpoint};
use alcove_shapes::Mesh;
use glam::{Vec3, Vec3A};

use crate::support::*;

#[test]
fn white_objects_vanish_in_a_furnace() {
    let viewpoint = Viewpoint { pitch: 25.0, fov: 50.0, ..create_viewpoint(Point(0, 2500), 0.0) };
    for (roughness, metallic) in [(1.0, 0.0), (0.4, 0.0), (0.15, 0.0), (0.8, 1.0), (0.3, 1.0), (0.05, 1.0)] {
        // The corners between the boxes and the floor are lit mostly by bounces.
        let mut mesh = build_floor();
        mesh.add_cuboid(Vec3::new(-0.8, 0.0, -0.6), Vec3::new(-0.1, 0.8, 0.2), WHITE);
        mesh.add_cuboid(Vec3::new(0.2, 0.3, -0.5), Vec3::new(0.9, 0.5, 0.4), WHITE);
        let mut scene = PhotoScene::new(Daylight { sky_radiance: Vec3A::ONE, ..DARKNESS });
        scene.objects.push(create_white_object(mesh, roughness, metallic));
        for uses_cache in [false, true] {
            let settings = RenderSettings { bounce_count: 40, uses_cache, ..RenderSettings::new([48, 32], 16) };
            let pixels = render_radiance(&scene, &viewpoint, Projection::Perspective, settings);
            let label = format!("roughness {roughness}, metallic {metallic}, uses_cache {uses_cache}");
            assert_near(compute_mean(&pixels).y, 1.0, 0.02, &label);
            pixels.chunks(48 * 4).for_each(|band| assert_near(compute_mean(band).y, 1.0, 0.05, &label));
        }
    }
}

#[test]
fn sun_and_bulb_light_a_floor_by_the_cosine_and_inverse_square_laws() {
    let viewpoint = Viewpoint { pitch: 90.0, fov: 5.0, ..create_viewpoint(Point(0, 0), 0.0) };
    let measure_floor = |mut scene: PhotoScene| {
        scene.objects.push(create_white_object(build_floor(), 1.0, 0.0));
        compute_mean(&render_radiance(&scene, &viewpoint, Projection::Perspective, RenderSettings::new([8, 8], 16))).y
    };
    let sunlit = PhotoScene::new(Daylight {
        sun_direction: Vec3A::new(0.8, 0.6, 0.0),
        sun_irradiance: Vec3A::splat(10.0),
        ..DARKNESS
    });
    assert_near(measure_floor(sunlit), 10.0 * 0.6 / PI, 0.02, "sun");
    let mut lamplit = PhotoScene::new(DARKNESS);
    lamplit.bulbs.push(Bulb { position: Vec3A::new(0.0, 2.0, 0.0), radius: 0.02, intensity: Vec3A::splat(3.0) });
    assert_near(measure_floor(lamplit), 3.0 / 4.0 / PI, 0.02, "bulb");
}

#[test]
fn pane_passes_92_percent_of_the_sun_and_the_sky() {
    let viewpoint = Viewpoint { pitch: 90.0, fov: 5.0, ..create_viewpoint(Point(0, 0), 0.0) };
    let mut pane = Mesh::default();
    pane.add_cuboid(
        Vec3::new(-50.0, 2.0, -50.0),
        Vec3::new(50.0, 2.01, 50.0),
        SurfaceFinish::new(Material::Glass, 0xffffff),
    );
    for daylight in
        [Daylight { sun_irradiance: Vec3A::splat(PI), ..DARKNESS }, Daylight { sky_radiance: Vec3A::ONE, ..DARKNESS }]
    {
        let mut scene = PhotoScene::new(daylight);
        scene.objects.push(create_white_object(build_floor(), 1.0, 0.0));
        scene.objects.push(SceneObject { mesh: pane.clone().into(), ..SceneObject::default() });
        let pixels = render_radiance(&scene, &viewpoint, Projection::Perspective, RenderSettings::new([8, 8], 16));
        assert_near(compute_mean(&pixels).y, 0.92, 0.025, "floor under a pane");
    }
}

#[test]
fn portals_sun_patches_and_the_cache_agree_with_plain_path_tracing() {
    let (home, viewpoint) = (build_home(), create_viewpoint(Point(1000, 3200), 35.0));
    for hour in [13.0, 22.0] {
        let scene = build_scene(&home, &viewpoint, hour);
        let fast = render_radiance(&scene, &viewpoint, Projection::Perspective, RenderSettings::new([48, 30], 32));
        let plain_scene = PhotoScene { portals: Vec::new(), rooms: Vec::new(), ..scene };
        let settings = RenderSettings { uses_cache: false, ..RenderSettings::new([48, 30], 96) };
        let plain = render_radiance(&plain_scene, &viewpoint, Projection::Perspective, settings);
        for (fast, plain) in fast.chunks(48 * 10).zip(plain.chunks(48 * 10)) {
            assert_near(compute_mean(fast).y, compute_mean(plain).y, 0.06, &format!("hour {hour}"));
        }
    }
}

#[test]
fn no_light_leaks_into_a_sealed_room_or_around_a_closed_door() {
    let measure_peak = |home: &alcove_scene::Home, at: Point| {
        let viewpoint = create_viewpoint(at, 0.0);
        // The sun faces the front door. The default lights of windowless rooms are switched off.
        let mut scene = build_scene(home, &viewpoint, 16.5);
        scene.bulbs.clear();
        scene.objects.iter_mut().for_each(|object| object.emission = Vec3A::ZERO);
        let pixels =
            render_radiance(&scene, &viewpoint, Projection::Equirectangular, RenderSettings::new([128, 64], 8));
        pixels.iter().map(|pixel| pixel.y).fold(0.0, f32::max) / scene.daylight.sky_radiance.y
    };
    let mut home = build_home();
    assert!(measure_peak(&home, Point(2500, 2500)) > 0.5);
    let peak = measure_peak(&home, Point(6100, 2000));
    assert!(peak < 1e-4, "the sealed room has {peak} of the sky's radiance");
    home.openings.retain(|_, opening| opening.kind.is_passable());
    let peak = measure_peak(&home, Point(2500, 2500));
    assert!(peak < 1e-4, "the room with a closed door has {peak} of the sky's radiance");
}

#[test]
fn lamps_are_on_after_dark_and_in_windowless_rooms() {
    let (home, viewpoint) = (build_home(), create_viewpoint(Point(2500, 2500), 0.0));
    let list_lit = |hour| -> Vec<_> {
        let objects = build_scene(&home, &viewpoint, hour).objects.into_iter();
        objects.filter(|object| object.emission != Vec3A::ZERO).map(|object| object.name).collect()
    };
    assert_eq!(list_lit(12.0), ["Ceiling light"]);
    assert_eq!(list_lit(22.0), ["Floor lamp", "Ceiling light"]);
    let (warm, neutral) = (convert_kelvin_to_rgb(2700.0), convert_kelvin_to_rgb(6500.0));
    assert_near(warm.y / warm.x, 0.42, 0.05, "green over red at 2700 K");
    assert!(neutral.abs_diff_eq(Vec3A::ONE, 0.06), "{neutral}");
}

#[test]
fn glossy_floor_reflects_grazing_light_onto_a_wall() {
    // The wall sees the bulb only in the floor, at 79 degrees from its normal, since a screen hides the bulb itself.
    let measure_wall = |material: Material| {
        let (mut mesh, mut wall) = (Mesh::default(), Mesh::default());
        mesh.add_cuboid(Vec3::new(-4.0, -1.0, -1.0), Vec3::new(4.0, 0.0, 12.0), SurfaceFinish::new(material, 0));
        mesh.add_cuboid(
            Vec3::new(-0.2, 1.0, 10.0),
            Vec3::new(0.2, 1.4, 10.01),
            SurfaceFinish::new(Material::Plaster, 0),
        );
        wall.add_cuboid(Vec3::new(-0.3, 0.9, -1.1), Vec3::new(0.3, 1.5, -1.0), WHITE);
        let mut scene = PhotoScene::new(DARKNESS);
        scene
            .objects
            .extend([SceneObject { mesh: mesh.into(), ..SceneObject::default() }, create_white_object(wall, 1.0, 0.0)]);
        scene.bulbs.push(Bulb { position: Vec3A::new(0.0, 1.2, 11.0), radius: 0.02, intensity: Vec3A::ONE });
        let viewpoint = Viewpoint { fov: 10.0, ..create_viewpoint(Point(0, 0), 0.0) };
        let pixels = render_radiance(&scene, &viewpoint, Projection::Perspective, RenderSettings::new([24, 24], 64));
        // As a fraction of the radiance that the bulb would give the wall directly.
        compute_mean(&pixels).y * PI * 144.0
    };
    // The quadrature of a GGX lobe of roughness 0.55, the least for a bounce, over the floor outside the screen's shadow.
    assert_near(measure_wall(Material::Tile), 0.0493, 0.12, "glossy floor");
    let matt = measure_wall(Material::Plaster);
    assert!(matt < 0.01, "the matt floor gives {matt}");
}
