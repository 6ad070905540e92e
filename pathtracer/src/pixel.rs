//! Traces one pixel, and separates its light into the layers that the denoiser filters.

use glam::{Vec2, Vec3, Vec3A, Vec4};

use crate::{
    bsdf::{DIELECTRIC_REFLECTANCE, PANE_REFLECTANCE, SpecularLobe, compute_fresnel},
    bvh::Hit,
    camera::Camera,
    color::compute_luminance,
    exposure::Exposure,
    film::{DIRECT_LAYER, FilmPixel, INDIRECT_LAYER, SPECULAR_LAYER},
    lights::LightDistribution,
    material::{MAX_TRACED_ROUGHNESS, MaterialSample, SHEEN_ABSORPTION},
    sample_pattern::SamplePattern,
    sampler::{Sampler, hash_u32},
    surfaces::{SurfacePoint, mirror_above_plane},
    transport::{ScatteredRay, Transport, compute_mis_weight},
};

/// A draft's `MAX_TRACED_ROUGHNESS`.
const MAX_TRACED_DRAFT_ROUGHNESS: f32 = 0.45;
/// A picture with at most this many samples for each pixel is a draft.
pub const MAX_DRAFT_SAMPLES: u32 = 2;
/// A weak reflection is traced for one in this many samples.
const SAMPLES_PER_REFLECTION: u32 = 4;
/// A dielectric that is smoother and reflects more shows a distinct image, which every sample traces.
const MAX_POLISHED_ROUGHNESS: f32 = 0.32;
const MIN_POLISHED_REFLECTANCE: f32 = 0.12;
/// A smoother metal is a perfect mirror, and the pixel shows what it reflects.
const MAX_MIRROR_ROUGHNESS: f32 = 0.1;
const MAX_MIRROR_BOUNCES: u32 = 4;
/// The sheen of a material whose `sheen` is 1, as a fraction of its color. The model export has the same.
const SHEEN_STRENGTH: f32 = 0.5;
/// A sample is an outlier if it alone raises its pixel by this fraction.
const MIN_OUTLIER_FRACTION: f32 = 0.1;
/// Keeps the division by albedo defined.
const MIN_ALBEDO: f32 = 0.002;
/// The position of a pixel that shows only sky. No other pixel is near it.
const SKY_POSITION: Vec3 = Vec3::splat(1e4);

// The first sampler dimension of each use.
const LIGHT_DIMENSION: u32 = 0;
const DIFFUSE_DIMENSION: u32 = 2;
const PATCH_DIMENSION: u32 = 3;
const BOUNCE_DIMENSION: u32 = 4;
const SPECULAR_DIMENSION: u32 = 1 << 10;
const GLASS_DIMENSION: u32 = 2 << 10;

/// Sums over one half of a pixel's samples.
#[derive(Clone, Copy, Default)]
struct RadianceSums {
    layers: [Vec3A; 3],
    unfiltered: Vec3A,
    diffuse_albedo: Vec3A,
    specular_albedo: Vec3A,
    /// By layer, the luminance of the brightest sample.
    peaks: [f32; 3],
    sunlit_count: f32,
}

impl RadianceSums {
    #[inline]
    fn add_sample(&mut self, layer: usize, radiance: Vec3A) {
        self.layers[layer] += radiance;
        self.peaks[layer] = self.peaks[layer].max(compute_luminance(radiance));
    }
}

#[derive(Default)]
struct GeometrySums {
    normal: Vec3A,
    position: Vec3A,
    /// Distances are summed relative to the first, for precision.
    first_distance: f32,
    distance: f32,
    squared_distance: f32,
    hit_count: f32,
    exterior_count: f32,
}

impl GeometrySums {
    #[inline]
    fn add_hit(&mut self, position: Vec3A, normal: Vec3A, distance: f32) {
        if self.hit_count == 0.0 {
            self.first_distance = distance;
        }
        self.normal += normal;
        self.position += position;
        self.distance += distance - self.first_distance;
        self.squared_distance += (distance - self.first_distance).powi(2);
        self.hit_count += 1.0;
    }
}

/// The samplers of one camera ray.
#[derive(Clone, Copy)]
struct RaySamplers {
    diffuse: Sampler,
    /// Weak reflections are traced for only some samples: their sampler, and the inverse of that fraction.
    reflection: Option<(Sampler, f32)>,
    /// The point on the sun's disk.
    sun_point: Vec2,
}

/// A camera ray at its first surface that is no mirror.
struct VisibleSurface {
    hit: Hit,
    point: SurfacePoint,
    material: MaterialSample,
    direction: Vec3A,
    /// The product of the mirrors' and panes' colors on the way.
    throughput: Vec3A,
    is_exterior: bool,
}

pub struct PixelTracer<'a> {
    pub transport: &'a Transport,
    pub camera: &'a Camera,
    pub size: [u32; 2],
    /// Of each pixel's first pass.
    pub sample_count: u32,
    pub seed: u32,
    /// With it, windows, sunlight and shades are dimmed for display. Without it the radiance is physical.
    pub exposure: Option<&'a Exposure>,
}

impl PixelTracer<'_> {
    /// A draft has no penumbra, and reflections only in smooth surfaces.
    #[inline]
    pub fn is_draft(&self) -> bool {
        self.sample_count <= MAX_DRAFT_SAMPLES
    }

    pub fn trace_pixel(&self, pixel: [u32; 2], pattern: &SamplePattern) -> FilmPixel {
        let (count, size) = (pattern.half_count, Vec2::from(self.size.map(|side| side as f32)));
        let (center, reflection_count) =
            (Vec2::from(pixel.map(|index| index as f32 + 0.5)), count.div_ceil(SAMPLES_PER_REFLECTION));
        let (mut halves, mut geometry) = ([RadianceSums::default(); 2], GeometrySums::default());
        let pixel_hash = hash_u32(hash_u32(self.seed) ^ (pixel[1] << 16 | pixel[0]));
        // Single samples alternate between the two offsets as on a checkerboard, so that neighbors find thin objects.
        let (traced_halves, sampler_pixel, row_parity) = match pattern.is_single_sample {
            true => (pixel[0] % 2..pixel[0] % 2 + 1, [pixel[0] / 2, pixel[1]], pixel[1] % 2),
            false => (0..2, pixel, 0),
        };
        for half in traced_halves {
            let sums = &mut halves[half as usize];
            let seed = hash_u32(self.seed).wrapping_add(2 * count + half);
            // If every pixel traced reflections at the same offsets, a thin glossy edge would get a false stripe.
            let rotation = hash_u32(pixel_hash ^ half) % count;
            for index in 0..count {
                let offset = pattern.get_offset((half * count + index) ^ row_parity, pixel_hash);
                let direction = self.camera.compute_direction(center + offset, size);
                let reflection_index = (index + rotation) % count;
                let reflection = (reflection_index < reflection_count).then(|| {
                    let sampler = Sampler::from_pixel(sampler_pixel, reflection_index, reflection_count, seed);
                    (sampler, count as f32 / reflection_count as f32)
                });
                // Sunlight is not denoised, so a draft's comes from the center of the sun.
                let sun_point =
                    if self.is_draft() { Vec2::ZERO } else { pattern.get_sun_point(half * count + index, pixel_hash) };
                let samplers = RaySamplers {
                    diffuse: Sampler::from_pixel(sampler_pixel, index, count, seed),
                    reflection,
                    sun_point,
                };
                if let Some(surface) = self.find_visible_surface(direction, samplers, sums, &mut geometry) {
                    self.shade_surface(&surface, samplers, sums);
                }
            }
        }
        if pattern.is_single_sample {
            halves = [halves[pixel[0] as usize % 2]; 2];
            geometry.exterior_count *= 2.0;
        }
        self.resolve_pixel(halves, &geometry, 2 * count, self.camera.compute_direction(center, size))
    }

    /// Follows a camera ray through glass and mirrors. Adds the sky and the reflections in glass to `sums`.
    #[inline]
    fn find_visible_surface(
        &self,
        mut direction: Vec3A,
        samplers: RaySamplers,
        sums: &mut RadianceSums,
        geometry: &mut GeometrySums,
    ) -> Option<VisibleSurface> {
        let Transport { surfaces, lights, .. } = self.transport;
        let (mut origin, mut throughput, mut distance) = (self.camera.position, Vec3A::ONE, 0.0);
        for mirror_count in 0.. {
            let hit = surfaces.find_hit(origin, direction);
            let pane = surfaces.find_glass(origin, direction, hit.map_or(f32::MAX, |hit| hit.distance));
            let pane = pane.map(|pane| (surfaces.get_flat_point(&pane, origin, direction), pane.distance));
            if let Some((point, _)) = &pane {
                let reflectance = compute_fresnel(Vec3A::splat(PANE_REFLECTANCE), -direction.dot(point.face_normal));
                sums.specular_albedo += throughput * reflectance;
                // After dark the reflection is all that a pane shows, so every sample traces it.
                let reflected = self.trace_pane_reflection(point, direction, samplers.diffuse);
                sums.add_sample(SPECULAR_LAYER, throughput * reflectance * reflected);
                throughput *= 1.0 - reflectance;
            }
            let Some(hit) = hit else {
                let sky =
                    self.exposure.map_or(lights.daylight.sky_radiance, |exposure| exposure.get_backdrop(direction));
                sums.unfiltered += throughput * sky;
                geometry.exterior_count += 1.0;
                if let Some((point, pane_distance)) = pane {
                    geometry.add_hit(point.position, point.face_normal, distance + pane_distance);
                }
                break;
            };
            distance += hit.distance;
            let mut point = surfaces.get_flat_point(&hit, origin, direction);
            let footprint_m = distance * self.camera.compute_pixel_angle(self.size[0]) * self.get_texture_sharpness();
            let (material, smooth_normal) = surfaces.sample_textures(&hit, &mut point, direction, footprint_m);
            if material.metallic > 0.95
                && material.roughness < MAX_MIRROR_ROUGHNESS
                && mirror_count < MAX_MIRROR_BOUNCES
            {
                throughput *= compute_fresnel(material.color, -direction.dot(smooth_normal));
                direction = mirror_above_plane(direction.reflect(smooth_normal), point.face_normal);
                origin = point.get_origin(direction);
                continue;
            }
            let is_exterior = !lights.regions.find_region(&point).is_enclosed
                && lights.is_ray_leaving(origin, direction, hit.distance);
            geometry.add_hit(point.position, smooth_normal, distance);
            geometry.exterior_count += f32::from(is_exterior);
            return Some(VisibleSurface { hit, point, material, direction, throughput, is_exterior });
        }
        None
    }

    /// The width in pixels over which a sample averages its texture. Many samples average it themselves.
    #[inline]
    fn get_texture_sharpness(&self) -> f32 {
        if self.is_draft() { 1.0 } else { 0.7 }
    }

    fn trace_pane_reflection(&self, point: &SurfacePoint, direction: Vec3A, sampler: Sampler) -> Vec3A {
        let direction = direction.reflect(point.face_normal);
        let ray = ScatteredRay {
            origin: point.get_origin(direction),
            direction,
            density: 1.0,
            spread: 0.0,
            has_sampled_patches: false,
        };
        let (next, emitted) = self.transport.trace_ray(&ray, &LightDistribution::new(&[], point));
        let reflected = next.map(|next| self.transport.estimate_reflected_light(ray, next, sampler, GLASS_DIMENSION));
        let radiance = emitted + reflected.unwrap_or_default();
        self.exposure.map_or(radiance, |exposure| exposure.limit_reflection(radiance))
    }

    #[inline]
    fn shade_surface(&self, surface: &VisibleSurface, samplers: RaySamplers, sums: &mut RadianceSums) {
        let VisibleSurface { hit, point, material, direction, throughput, is_exterior } = surface;
        let (transport, sampler) = (self.transport, samplers.diffuse);
        let properties = transport.surfaces.get_material(hit);
        let reflectance = Vec3A::splat(DIELECTRIC_REFLECTANCE).lerp(material.color, material.metallic);
        let (lobe, diffuse_fraction) =
            SpecularLobe::new(point.shading_normal, -*direction, material.roughness, reflectance);
        let sheen = SHEEN_STRENGTH * properties.sheen;
        let grazing = 1.0 + point.shading_normal.dot(*direction);
        let color =
            (material.color * (1.0 + sheen * grazing.powi(3) - SHEEN_ABSORPTION * properties.sheen)).min(Vec3A::ONE);
        let albedo = (color * (1.0 - material.metallic) * diffuse_fraction).max(Vec3A::splat(MIN_ALBEDO));
        sums.diffuse_albedo += throughput * albedo;
        sums.specular_albedo += throughput * lobe.albedo;
        let (gain, sun_gain) = self.exposure.map_or((1.0, 1.0), |exposure| exposure.get_gains(*is_exterior));
        let (scale, is_metal) = (throughput * gain, material.metallic > 0.5);
        let max_roughness = if self.is_draft() { MAX_TRACED_DRAFT_ROUGHNESS } else { MAX_TRACED_ROUGHNESS };
        let is_glossy = is_metal || material.roughness < max_roughness;

        let region = transport.lights.regions.find_region(point);
        let lights = LightDistribution::new(&region.direct_lights, point);
        let ray = ScatteredRay::from_diffuse(point, region, sampler.sample_2d(DIFFUSE_DIMENSION));
        let (next, mut direct) = transport.trace_ray(&ray, &lights);
        let indirect = transport.sample_sun_patches(point, region, sampler, PATCH_DIMENSION)
            + next.map_or(Vec3A::ZERO, |next| transport.estimate_reflected_light(ray, next, sampler, BOUNCE_DIMENSION));
        let mut specular = Vec3A::ZERO;
        let is_polished = material.roughness < MAX_POLISHED_ROUGHNESS && lobe.albedo.y > MIN_POLISHED_REFLECTANCE;
        let reflection = if is_metal || is_polished { Some((sampler, 1.0)) } else { samplers.reflection };
        if let Some(sample) =
            transport.lights.sample_lights(&transport.surfaces, &lights, point, sampler.sample_2d(LIGHT_DIMENSION))
        {
            let response = point.evaluate_diffuse(sample.direction);
            direct += sample.weight * (response * compute_mis_weight(sample.density, response));
            if is_glossy {
                let (value, density) = lobe.evaluate_direction(sample.direction);
                specular += sample.weight * value * compute_mis_weight(sample.density, density);
            }
        }
        if !is_glossy {
            // A cloth's fibers cover part of its specular layer.
            specular = lobe.albedo * (1.0 - sheen) * (direct + indirect);
        } else if let Some((sampler, weight)) = reflection {
            specular += self.trace_specular(point, &lobe, &lights, sampler) * weight;
        }
        if properties.is_emissive() {
            // The light on a shade is so strong that even a tiny filter weight would streak the wall behind it.
            let (radiance, facing) = (properties.emission + albedo * (direct + indirect) + specular, 1.0 - grazing);
            sums.unfiltered +=
                throughput * self.exposure.map_or(radiance, |exposure| exposure.dim_shade(radiance, facing));
            return;
        }
        sums.add_sample(DIRECT_LAYER, scale * albedo * direct);
        sums.add_sample(INDIRECT_LAYER, scale * albedo * indirect);
        sums.add_sample(SPECULAR_LAYER, scale * specular);

        if let Some((to_sun, _)) =
            transport.lights.sample_sun(&transport.surfaces, point, region, || samplers.sun_point)
        {
            sums.sunlit_count += 1.0;
            let transmittance = transport.surfaces.compute_glass_transmittance(point.position, to_sun);
            let response = albedo * point.evaluate_diffuse(to_sun) + lobe.evaluate_direction(to_sun).0.min(Vec3A::ONE);
            sums.unfiltered +=
                throughput * response * transport.lights.daylight.sun_irradiance * sun_gain * transmittance;
        }
    }

    #[inline]
    fn trace_specular(
        &self,
        point: &SurfacePoint,
        lobe: &SpecularLobe,
        lights: &LightDistribution,
        sampler: Sampler,
    ) -> Vec3A {
        let Some((ray, weight)) = ScatteredRay::from_specular(point, lobe, sampler.sample_2d(SPECULAR_DIMENSION))
        else {
            return Vec3A::ZERO;
        };
        let (next, emitted) = self.transport.trace_ray(&ray, lights);
        let reflected =
            next.map(|next| self.transport.estimate_reflected_light(ray, next, sampler, SPECULAR_DIMENSION + 1));
        (emitted + reflected.unwrap_or_default()) * weight
    }

    fn resolve_pixel(
        &self,
        [first, second]: [RadianceSums; 2],
        geometry: &GeometrySums,
        sample_count: u32,
        direction: Vec3A,
    ) -> FilmPixel {
        let sample_count = sample_count as f32;
        let diffuse_albedos = [first.diffuse_albedo, second.diffuse_albedo];
        let specular_albedos = [first.specular_albedo, second.specular_albedo];
        let resolve_layer = |layer: usize| {
            let albedos = if layer == SPECULAR_LAYER { specular_albedos } else { diffuse_albedos };
            let divide = |radiance: Vec3A, albedo: Vec3A| radiance / albedo.max(Vec3A::splat(1e-9));
            let mean = divide(first.layers[layer] + second.layers[layer], albedos[0] + albedos[1]);
            let difference = divide(first.layers[layer], albedos[0]) - divide(second.layers[layer], albedos[1]);
            let (noise, luminance) = (compute_luminance(difference) / 2.0, compute_luminance(mean));
            // An outlier in each half cancels in the difference, and would pass for a detail.
            let peak = first.peaks[layer].max(second.peaks[layer]);
            let excess = peak / compute_luminance(albedos[0] + albedos[1]).max(1e-9) - luminance / sample_count;
            let min_noise = if excess > MIN_OUTLIER_FRACTION * luminance { excess } else { 0.0 };
            let value = mean.extend(noise.abs().max(min_noise).copysign(noise));
            // One degenerate sample must not spread through the filter.
            if value.is_finite() { value } else { Vec4::ZERO }
        };
        let hit_count = geometry.hit_count.max(1.0);
        let (normal, mean_offset) = (geometry.normal / hit_count, geometry.distance / hit_count);
        let variance = (geometry.squared_distance / hit_count - mean_offset * mean_offset).max(0.0);
        FilmPixel {
            layers: [DIRECT_LAYER, INDIRECT_LAYER, SPECULAR_LAYER].map(resolve_layer),
            unfiltered: ((first.unfiltered + second.unfiltered) / sample_count).into(),
            diffuse_albedo: ((diffuse_albedos[0] + diffuse_albedos[1]) / sample_count).into(),
            specular_albedo: ((specular_albedos[0] + specular_albedos[1]) / sample_count).into(),
            normal: normal.into(),
            position: if geometry.hit_count > 0.0 { (geometry.position / hit_count).into() } else { SKY_POSITION },
            plane_variance: variance * normal.dot(direction).powi(2),
            footprint_m: (geometry.first_distance + mean_offset) * self.camera.compute_pixel_angle(self.size[0]),
            exterior_fraction: geometry.exterior_count / sample_count,
            sunlit_fraction: (first.sunlit_count + second.sunlit_count) / sample_count,
        }
    }
}
