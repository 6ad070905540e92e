//! Finds the lights of a scene.

use std::f32::consts::FRAC_1_PI;

use alcove_scene::Material;
use glam::{Vec2, Vec3A};
use rayon::prelude::*;

use super::{Light, LightKind, PatchPoint, SunPatch};
use crate::{
    color::compute_luminance,
    daylight::Daylight,
    sampler::Sampler,
    scene::{PhotoScene, Portal, SceneObject},
    surfaces::{SurfacePoint, Surfaces},
};

/// The sun rays of all patches together, and the most along one side of a portal. More would miss the CPU cache.
const TOTAL_PATCH_RAYS: usize = 1 << 15;
const MAX_PATCH_SIDE_COUNT: usize = 28;

impl Light {
    fn from_points(kind: LightKind, points: impl Iterator<Item = Vec3A> + Clone, power: f32) -> Self {
        let extend_box = |[min, max]: [Vec3A; 2], point: Vec3A| [min.min(point), max.max(point)];
        let [min, max] = points.clone().fold([Vec3A::INFINITY, Vec3A::NEG_INFINITY], extend_box);
        let center = min.midpoint(max);
        let radius = points.map(|point| point.distance(center)).fold(0.0, f32::max);
        Self { kind, center, half_size: max - center, radius, power }
    }
}

/// The portals, bulbs and lit shades.
pub fn list_direct_lights(scene: &PhotoScene) -> Vec<Light> {
    let portals = scene.portals.iter().map(|portal| {
        let corners = [Vec2::ZERO, Vec2::ONE].map(|fraction| portal.get_point(fraction));
        let power = compute_luminance(scene.daylight.sky_radiance) * portal.get_area();
        Light::from_points(LightKind::Portal(*portal), corners.into_iter(), power)
    });
    let bulbs = scene.bulbs.iter().map(|bulb| {
        let corners = [bulb.position - bulb.radius, bulb.position + bulb.radius];
        Light::from_points(LightKind::Bulb(*bulb), corners.into_iter(), compute_luminance(bulb.intensity))
    });
    let emitters = scene.objects.iter().enumerate().filter(|(_, object)| object.emission != Vec3A::ZERO);
    let lights = portals.chain(bulbs).chain(emitters.map(|(index, object)| create_shade_light(index, object)));
    lights.filter(|light| light.power > 0.0).collect()
}

fn create_shade_light(index: usize, object: &SceneObject) -> Light {
    let triangles = object.mesh.parts.iter().flat_map(|part| part.mesh.triangles());
    let shade = triangles.filter(|corners| corners[0].finish.material == Material::Lampshade);
    let shade: Vec<_> = shade.map(|corners| corners.map(|corner| Vec3A::from(corner.position))).collect();
    let area: f32 = shade.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    // The mean projected area of a convex body is a quarter of its surface.
    let power = compute_luminance(object.emission) * area / 4.0;
    Light::from_points(LightKind::Shade(index as u32), shade.iter().flatten().copied(), power)
}

/// The patch that the sun casts through each of `portals`, with a light for each one that is not in shadow.
pub fn trace_sun_patches(portals: &[Portal], daylight: &Daylight, surfaces: &Surfaces) -> (Vec<Light>, Vec<SunPatch>) {
    let side_count = (TOTAL_PATCH_RAYS / portals.len().max(1)).isqrt().clamp(4, MAX_PATCH_SIDE_COUNT);
    let to_sun = daylight.sun_direction;
    let trace_patch = |portal: &Portal| {
        let flux = daylight.sun_irradiance * portal.get_area() * -to_sun.dot(portal.inward);
        let trace_ray = |index: usize| {
            let cell = Vec2::new((index % side_count) as f32, (index / side_count) as f32);
            let origin = portal.get_point((cell + Sampler::new(index as u32, 0).sample_2d(0)) / side_count as f32);
            let hit = surfaces.find_hit(origin, -to_sun).filter(|_| !surfaces.is_occluded(origin, to_sun, f32::MAX))?;
            let point: SurfacePoint = surfaces.get_flat_point(&hit, origin, -to_sun);
            let transmittance = surfaces.compute_glass_transmittance(point.position, to_sun);
            Some(PatchPoint { point, reflected_flux: flux * transmittance * surfaces.get_material(&hit).mean_albedo })
        };
        SunPatch { side_count, points: (0..side_count * side_count).map(trace_ray).collect() }
    };
    let patches: Vec<_> = portals.par_iter().map(trace_patch).collect();
    let lights = patches.iter().enumerate().map(|(index, patch)| {
        let lit = patch.points.iter().flatten();
        let flux = lit.clone().map(|it| compute_luminance(it.reflected_flux)).sum::<f32>() / patch.points.len() as f32;
        Light::from_points(LightKind::SunPatch(index), lit.map(|it| it.point.position), flux * FRAC_1_PI)
    });
    (lights.filter(|light| light.power > 0.0).collect(), patches)
}
