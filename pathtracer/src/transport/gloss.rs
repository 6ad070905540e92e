//! The specular lobes of surfaces after a camera ray's first. At grazing angles a floor or a worktop reflects daylight
//! onward into a deep room, and a diffuse lobe in its place would leave the far end a tenth too dark.

use glam::Vec3A;

use super::{DIMENSIONS_PER_VERTEX, MAX_TEXTURED_SPREAD, ScatteredRay, Transport, compute_mis_weight};
use crate::{
    bsdf::SpecularLobe, bvh::Hit, color::compute_luminance, lights::LightDistribution, sampler::Sampler,
    surfaces::SurfacePoint,
};

/// A smoother lobe would focus lights into caustics, which few samples cannot resolve. By default Blender's Cycles
/// blurs a lobe after a diffuse bounce about as much.
const MIN_ROUGHNESS: f32 = 0.55;
/// A camera path traces a lobe with a probability of this multiple of its albedo.
const PROBABILITY_PER_ALBEDO: f32 = 4.0;

// Offsets from a surface's first sampler dimension, beyond those of any other use.
const CHOICE_DIMENSION: u32 = 4 << 10;
const LIGHT_DIMENSION: u32 = CHOICE_DIMENSION + 1;
const SUN_DIMENSION: u32 = CHOICE_DIMENSION + 2;
const LOBE_DIMENSION: u32 = CHOICE_DIMENSION + 3;

pub(super) struct GlossySurface {
    point: SurfacePoint,
    lobe: SpecularLobe,
    pub diffuse_albedo: Vec3A,
}

/// The surface at the end of `ray`, and the factor for its light.
pub(super) struct WeightedHit {
    pub ray: ScatteredRay,
    pub hit: Hit,
    pub point: SurfacePoint,
    pub weight: Vec3A,
}

impl Transport {
    /// The lobes at the end of `ray`. `None` for a matt surface, and for a ray that is narrow enough to show textures.
    #[inline]
    pub(super) fn find_glossy_surface(
        &self,
        ray: &ScatteredRay,
        hit: &Hit,
        point: &SurfacePoint,
    ) -> Option<GlossySurface> {
        let is_traced = self.traces_gloss && self.bounce_count > 0 && ray.spread >= MAX_TEXTURED_SPREAD;
        let gloss = self.surfaces.get_material(hit).gloss.filter(|_| is_traced)?;
        let (lobe, diffuse_fraction) =
            SpecularLobe::new(point.face_normal, -ray.direction, gloss.roughness.max(MIN_ROUGHNESS), gloss.reflectance);
        Some(GlossySurface { point: *point, lobe, diffuse_albedo: gloss.diffuse_color * diffuse_fraction })
    }

    /// The radiance that the specular lobe of `surface` reflects, by Russian roulette.
    pub(super) fn estimate_glossy_light(&self, surface: &GlossySurface, sampler: Sampler, dimension: u32) -> Vec3A {
        let probability = (PROBABILITY_PER_ALBEDO * compute_luminance(surface.lobe.albedo)).min(1.0);
        if sampler.sample_2d(dimension + CHOICE_DIMENSION).x >= probability {
            return Vec3A::ZERO;
        }
        let (highlight, next) = self.sample_lobe(surface, sampler, dimension);
        let reflection = next.map_or(Vec3A::ZERO, |WeightedHit { ray, hit, point, weight }| {
            weight * self.estimate_diffuse_light(ray, (hit, point), sampler, dimension + DIMENSIONS_PER_VERTEX)
        });
        (highlight + reflection) / probability
    }

    /// Chooses one lobe at the end of a recorded `ray`. Returns the highlight there, and the surface at which the path
    /// next scatters diffusely, with its albedo included in the weight.
    pub(super) fn find_diffuse_surface(
        &self,
        ray: ScatteredRay,
        (hit, point): (Hit, SurfacePoint),
        sampler: Sampler,
        dimension: u32,
    ) -> (Vec3A, Option<WeightedHit>) {
        let get_albedo = |hit: &Hit| self.surfaces.get_material(hit).mean_albedo;
        let Some(surface) = self.find_glossy_surface(&ray, &hit, &point) else {
            return (Vec3A::ZERO, Some(WeightedHit { ray, hit, point, weight: get_albedo(&hit) }));
        };
        let [specular, diffuse] = [surface.lobe.albedo, surface.diffuse_albedo].map(compute_luminance);
        let probability = specular / (specular + diffuse).max(f32::MIN_POSITIVE);
        if sampler.sample_2d(dimension + CHOICE_DIMENSION).x >= probability {
            let weight = surface.diffuse_albedo / (1.0 - probability);
            return (Vec3A::ZERO, Some(WeightedHit { ray, hit, point, weight }));
        }
        let (highlight, next) = self.sample_lobe(&surface, sampler, dimension);
        let apply_albedo =
            |next: WeightedHit| WeightedHit { weight: next.weight * get_albedo(&next.hit) / probability, ..next };
        (highlight / probability, next.map(apply_albedo))
    }

    /// The radiance that the specular lobe reflects straight from the lights, and the surface that a ray of it hits.
    fn sample_lobe(
        &self,
        GlossySurface { point, lobe, .. }: &GlossySurface,
        sampler: Sampler,
        dimension: u32,
    ) -> (Vec3A, Option<WeightedHit>) {
        let region = self.lights.regions.find_region(point);
        let lights = LightDistribution::new(&region.direct_lights, point);
        let sample =
            self.lights.sample_lights(&self.surfaces, &lights, point, sampler.sample_2d(dimension + LIGHT_DIMENSION));
        let mut highlight = sample.map_or(Vec3A::ZERO, |sample| {
            let (value, density) = lobe.evaluate_direction(sample.direction);
            sample.weight * value * compute_mis_weight(sample.density, density)
        });
        // Behind a portal, the sun patches already scatter the whole albedo.
        let get_sun_point = || sampler.sample_2d(dimension + SUN_DIMENSION);
        if let Some((to_sun, false)) = self.lights.sample_sun(&self.surfaces, point, region, get_sun_point) {
            let transmittance = self.surfaces.compute_glass_transmittance(point.position, to_sun);
            highlight += self.lights.daylight.sun_irradiance * transmittance * lobe.evaluate_direction(to_sun).0;
        }
        let Some((ray, weight)) =
            ScatteredRay::from_specular(point, lobe, sampler.sample_2d(dimension + LOBE_DIMENSION))
        else {
            return (highlight, None);
        };
        let (next, emitted) = self.trace_ray(&ray, &lights);
        (highlight + weight * emitted, next.map(|(hit, point)| WeightedHit { ray, hit, point, weight }))
    }
}
