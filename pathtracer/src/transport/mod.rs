//! Light transport after a camera ray's first surface. Gloss is blurred there, so there are no sharp caustics.

mod gloss;

use glam::{Vec2, Vec3A};

use crate::{
    bsdf::SpecularLobe,
    bvh::Hit,
    cache::{CELL_SIZE_M, IncidentLight, LightCache, PathBounce, PathVertex, compute_cell_key},
    lights::{LightDistribution, Lights, Region, compute_patch_fraction},
    sampler::Sampler,
    scene::PhotoScene,
    surfaces::{SurfacePoint, Surfaces, mirror_above_plane},
};

/// The sampler dimensions that one surface uses.
pub const DIMENSIONS_PER_VERTEX: u32 = 4;
/// The width of a diffuse ray for each meter of its length, for deciding whether it can resolve a cache cell.
pub const DIFFUSE_SPREAD: f32 = 0.9;
/// A narrower ray shows the textures of what it hits.
const MAX_TEXTURED_SPREAD: f32 = 0.12;
/// The surfaces of one recorded path.
const RECORDED_VERTEX_COUNT: u32 = 5;

pub struct Transport {
    pub surfaces: Surfaces,
    pub lights: Lights,
    pub cache: LightCache,
    /// The most diffuse bounces between a light and the first surface.
    pub bounce_count: u32,
    /// Without it, every surface after the first scatters diffusely.
    traces_gloss: bool,
}

/// A ray that leaves a surface.
#[derive(Clone, Copy)]
pub struct ScatteredRay {
    pub origin: Vec3A,
    pub direction: Vec3A,
    /// The density of `direction`.
    pub density: f32,
    pub spread: f32,
    /// Whether its surface also sampled the sun patches.
    pub has_sampled_patches: bool,
}

impl ScatteredRay {
    #[inline]
    pub fn from_diffuse(point: &SurfacePoint, region: &Region, random: Vec2) -> Self {
        let direction = point.sample_diffuse(random);
        Self {
            origin: point.get_origin(direction),
            direction,
            density: point.evaluate_diffuse(direction),
            spread: DIFFUSE_SPREAD,
            has_sampled_patches: !region.sun_patches.is_empty(),
        }
    }

    /// Samples `lobe`. Also returns the BRDF times the cosine, over the density.
    #[inline]
    pub fn from_specular(point: &SurfacePoint, lobe: &SpecularLobe, random: Vec2) -> Option<(Self, Vec3A)> {
        let direction = lobe.sample_direction(random);
        let (value, density) = lobe.evaluate_direction(direction);
        let direction = mirror_above_plane(direction, point.face_normal);
        let (origin, spread) = (point.get_origin(direction), 2.0 * lobe.alpha);
        (density > 0.0)
            .then(|| (Self { origin, direction, density, spread, has_sampled_patches: false }, value / density))
    }

    /// The fraction of `IncidentLight::patch_sunlight` at `hit` that this ray delivers.
    #[inline]
    fn get_sunlight_fraction(&self, hit: &Hit) -> f32 {
        if self.has_sampled_patches { 1.0 - compute_patch_fraction(hit.distance) } else { 1.0 }
    }
}

/// The power heuristic: the weight of a sample of `density` that another strategy gives with `other_density`.
#[inline]
pub fn compute_mis_weight(density: f32, other_density: f32) -> f32 {
    if other_density > 0.0 { 1.0 / (1.0 + (other_density / density).powi(2)) } else { 1.0 }
}

impl Transport {
    pub fn new(scene: &PhotoScene, bounce_count: u32, traces_gloss: bool) -> Self {
        let surfaces = Surfaces::from_scene(scene);
        Self {
            lights: Lights::from_scene(scene, &surfaces),
            surfaces,
            cache: LightCache::default(),
            bounce_count,
            traces_gloss,
        }
    }

    /// Traces `ray`. Returns the surface that it hits, and the radiance of the sky or the shade at its end, weighted
    /// against sampling `lights`.
    #[inline]
    pub fn trace_ray(&self, ray: &ScatteredRay, lights: &LightDistribution) -> (Option<(Hit, SurfacePoint)>, Vec3A) {
        let compute_weight =
            |object| compute_mis_weight(ray.density, lights.compute_density(ray.origin, ray.direction, object));
        let Some(hit) = self.surfaces.find_hit(ray.origin, ray.direction) else {
            let transmittance = self.surfaces.compute_glass_transmittance(ray.origin, ray.direction);
            return (None, self.lights.daylight.sky_radiance * transmittance * compute_weight(None));
        };
        let (point, material) =
            (self.surfaces.get_flat_point(&hit, ray.origin, ray.direction), self.surfaces.get_material(&hit));
        let emission =
            if material.is_emissive() { material.emission * compute_weight(Some(point.object)) } else { Vec3A::ZERO };
        (Some((hit, point)), emission)
    }

    /// One sample of the light from `lights` that a white diffuse surface reflects.
    #[inline]
    pub fn sample_diffuse_light(&self, lights: &LightDistribution, point: &SurfacePoint, random: Vec2) -> Vec3A {
        self.lights.sample_lights(&self.surfaces, lights, point, random).map_or(Vec3A::ZERO, |sample| {
            let response = point.evaluate_diffuse(sample.direction);
            sample.weight * (response * compute_mis_weight(sample.density, response))
        })
    }

    #[inline]
    pub fn sample_sun_patches(&self, point: &SurfacePoint, region: &Region, sampler: Sampler, dimension: u32) -> Vec3A {
        if region.sun_patches.is_empty() {
            return Vec3A::ZERO;
        }
        self.sample_diffuse_light(
            &LightDistribution::new(&region.sun_patches, point),
            point,
            sampler.sample_2d(dimension),
        )
    }

    fn sample_direct_light(
        &self,
        point: &SurfacePoint,
        region: &Region,
        lights: &LightDistribution,
        sampler: Sampler,
        dimension: u32,
    ) -> IncidentLight {
        let ambient = self.sample_diffuse_light(lights, point, sampler.sample_2d(dimension));
        let mut light = IncidentLight { ambient, patch_sunlight: Vec3A::ZERO };
        if let Some((direction, is_behind_portal)) =
            self.lights.sample_sun(&self.surfaces, point, region, || sampler.sample_2d(dimension + 1))
        {
            let target = if is_behind_portal { &mut light.patch_sunlight } else { &mut light.ambient };
            let transmittance = self.surfaces.compute_glass_transmittance(point.position, direction);
            *target += self.lights.daylight.sun_irradiance * transmittance * point.evaluate_diffuse(direction);
        }
        light
    }

    /// The radiance that the surface at the end of `ray` reflects along it. It uses the sampler's dimensions from
    /// `dimension` on.
    #[inline]
    pub fn estimate_reflected_light(
        &self,
        ray: ScatteredRay,
        (hit, point): (Hit, SurfacePoint),
        sampler: Sampler,
        dimension: u32,
    ) -> Vec3A {
        let radiance = self.estimate_diffuse_light(ray, (hit, point), sampler, dimension);
        let Some(surface) = self.find_glossy_surface(&ray, &hit, &point) else { return radiance };
        radiance * surface.diffuse_albedo / self.surfaces.get_material(&hit).mean_albedo.max(Vec3A::splat(1e-6))
            + self.estimate_glossy_light(&surface, sampler, dimension)
    }

    /// As `estimate_reflected_light`, if every surface scatters its whole albedo diffusely. The path ends in the cache
    /// once it is wider than a cell.
    fn estimate_diffuse_light(
        &self,
        mut ray: ScatteredRay,
        (mut hit, mut point): (Hit, SurfacePoint),
        sampler: Sampler,
        mut dimension: u32,
    ) -> Vec3A {
        let (mut radiance, mut throughput, mut width_m) = (Vec3A::ZERO, Vec3A::ONE, 0.0);
        for depth in 1..=self.bounce_count {
            width_m += hit.distance * ray.spread;
            throughput *= if ray.spread < MAX_TEXTURED_SPREAD {
                self.surfaces.sample_textures(&hit, &mut point, ray.direction, width_m).0.color
            } else {
                self.surfaces.get_material(&hit).mean_albedo
            };
            let sunlight_fraction = ray.get_sunlight_fraction(&hit);
            if let Some(light) = (width_m > CELL_SIZE_M).then(|| self.cache.find_light(&point)).flatten() {
                return radiance + throughput * (light.ambient + light.patch_sunlight * sunlight_fraction);
            }
            let region = self.lights.regions.find_region(&point);
            let lights = LightDistribution::new(&region.direct_lights, &point);
            let direct = self.sample_direct_light(&point, region, &lights, sampler, dimension);
            ray = ScatteredRay::from_diffuse(&point, region, sampler.sample_2d(dimension + 2));
            let (next, emitted) = self.trace_ray(&ray, &lights);
            radiance += throughput * (direct.ambient + direct.patch_sunlight * sunlight_fraction + emitted);
            if depth < self.bounce_count {
                radiance += throughput * self.sample_sun_patches(&point, region, sampler, dimension + 3);
            }
            let Some(next) = next else { break };
            ((hit, point), dimension) = (next, dimension + DIMENSIONS_PER_VERTEX);
        }
        radiance
    }

    /// Appends the vertices of the path that starts with a camera ray.
    pub fn record_path(&self, origin: Vec3A, direction: Vec3A, sampler: Sampler, vertices: &mut Vec<PathVertex>) {
        let Some(hit) = self.surfaces.find_hit(origin, direction) else { return };
        let mut point = self.surfaces.get_flat_point(&hit, origin, direction);
        for depth in 1..=RECORDED_VERTEX_COUNT {
            let (dimension, region) = (depth * DIMENSIONS_PER_VERTEX, self.lights.regions.find_region(&point));
            let lights = LightDistribution::new(&region.direct_lights, &point);
            let mut direct = self.sample_direct_light(&point, region, &lights, sampler, dimension);
            let ray = ScatteredRay::from_diffuse(&point, region, sampler.sample_2d(dimension + 2));
            let (next, emitted) = self.trace_ray(&ray, &lights);
            direct.ambient += emitted;
            let (highlight, next) =
                next.map_or((Vec3A::ZERO, None), |next| self.find_diffuse_surface(ray, next, sampler, dimension));
            // The last ray's surface is recorded by no vertex, so it is no sample of the bounce.
            let bounce = (depth < RECORDED_VERTEX_COUNT).then(|| PathBounce {
                albedo: next.as_ref().map(|next| next.weight.into()),
                sunlight_fraction: next.as_ref().map_or(0.0, |next| next.ray.get_sunlight_fraction(&next.hit)),
            });
            let reflected = highlight + self.sample_sun_patches(&point, region, sampler, dimension + 3);
            vertices.push(PathVertex { key: compute_cell_key(&point), direct, reflected, bounce });
            let Some(next) = next else { return };
            point = next.point;
        }
    }
}
