//! Light sampling. Each room has a short list of the lights that reach it, and a point chooses one by its estimated
//! contribution. A patch of sunlight counts as a light, since few diffuse rays would find it.

mod regions;
mod sources;

use std::f32::consts::{FRAC_1_PI, TAU};

use glam::{Vec2, Vec3A};
pub use regions::{Region, RegionMap};

use crate::{
    color::smoothstep,
    daylight::{Daylight, SUN_ANGULAR_RADIUS},
    sampler::{compute_circle_point, rotate_about_axis},
    scene::{Bulb, PhotoScene, Portal},
    surfaces::{SurfacePoint, Surfaces},
};

const MAX_LIGHTS_PER_REGION: usize = 24;
/// A shadow ray stops this far before a point of a sun patch.
const PATCH_CLEARANCE_M: f32 = 0.005;

#[derive(Clone, Copy)]
enum LightKind {
    Portal(Portal),
    Bulb(Bulb),
    /// The emissive triangles of this object.
    Shade(u32),
    /// An index into `Lights::patches`.
    SunPatch(usize),
}

#[derive(Clone, Copy)]
pub struct Light {
    kind: LightKind,
    center: Vec3A,
    /// Of the bounding box.
    half_size: Vec3A,
    /// Of the bounding sphere.
    radius: f32,
    /// The estimated luminous intensity.
    power: f32,
}

/// A sunlit point, with the flux of its whole patch if that were all like it.
#[derive(Clone, Copy)]
struct PatchPoint {
    point: SurfacePoint,
    reflected_flux: Vec3A,
}

/// A grid of sun rays through one portal.
struct SunPatch {
    side_count: usize,
    points: Vec<Option<PatchPoint>>,
}

pub struct LightSample {
    pub direction: Vec3A,
    /// The incident radiance divided by the density of `direction`.
    pub weight: Vec3A,
    /// Infinite for a light that no other ray can hit.
    pub density: f32,
}

/// The probability of each of a region's lights at one point.
pub struct LightDistribution<'a> {
    lights: &'a [Light],
    weights: [f32; MAX_LIGHTS_PER_REGION],
    total: f32,
}

impl<'a> LightDistribution<'a> {
    #[inline]
    pub fn new(lights: &'a [Light], point: &SurfacePoint) -> Self {
        let (mut weights, mut total) = ([0.0; MAX_LIGHTS_PER_REGION], 0.0);
        for (weight, light) in weights.iter_mut().zip(lights) {
            *weight = light.estimate_contribution(point);
            total += *weight;
        }
        Self { lights, weights, total }
    }

    /// The chosen light, its probability, and `random` rescaled for use within it.
    #[inline]
    fn choose_light(&self, random: Vec2) -> Option<(&'a Light, f32, Vec2)> {
        let mut remainder = random.x * self.total;
        for (light, weight) in self.lights.iter().zip(self.weights) {
            if remainder < weight {
                return Some((light, weight / self.total, random.with_x((remainder / weight).min(0.999_999))));
            }
            remainder -= weight;
        }
        None
    }

    /// The density with which light sampling gives a ray that ends on `object`, or in the sky if that is `None`.
    #[inline]
    pub fn compute_density(&self, origin: Vec3A, direction: Vec3A, object: Option<u32>) -> f32 {
        let compute_term = |(light, weight): (&Light, f32)| {
            let density = match light.kind {
                LightKind::Portal(portal) if object.is_none() => portal
                    .find_exit_distance(origin, direction, 0.0)
                    .map_or(0.0, |distance| portal.compute_density(distance, direction)),
                LightKind::Shade(index) if object == Some(index) => {
                    light.compute_cone_height(origin).map_or(0.0, |height| 1.0 / (TAU * height))
                }
                _ => 0.0,
            };
            if weight > 0.0 { density * weight / self.total } else { 0.0 }
        };
        self.lights.iter().zip(self.weights).map(compute_term).sum()
    }
}

impl Light {
    /// Positive wherever the light can reach `point`.
    #[inline]
    fn estimate_contribution(&self, point: &SurfacePoint) -> f32 {
        let offset = self.center - point.position;
        let inverse_square = 1.0 / (offset.length_squared() + 0.5 * self.radius * self.radius + 1e-6);
        let (height, extent) = (point.shading_normal.dot(offset), point.shading_normal.abs().dot(self.half_size));
        let height = if point.translucency > 0.0 { height.abs() } else { height };
        // The mean height above the tangent plane of the part of the box that is above it.
        let facing = height.max((height + extent) / 2.0).max(0.0);
        let emitting = match self.kind {
            LightKind::Portal(portal) => (-offset.dot(portal.inward)).max(0.0) * inverse_square,
            _ => inverse_square.sqrt(),
        };
        self.power * facing * emitting * inverse_square
    }

    /// One minus the cosine of the half angle of the bounding sphere. `None` inside it.
    #[inline]
    fn compute_cone_height(&self, origin: Vec3A) -> Option<f32> {
        let sine_squared = self.radius * self.radius / self.center.distance_squared(origin);
        (sine_squared < 1.0).then(|| sine_squared / (1.0 + (1.0 - sine_squared).sqrt()))
    }
}

impl Portal {
    #[inline]
    fn get_tangent(&self) -> Vec3A {
        Vec3A::new(-self.inward.z, 0.0, self.inward.x)
    }

    /// The point at `fraction` of the width and the height.
    #[inline]
    fn get_point(&self, fraction: Vec2) -> Vec3A {
        let offset = (fraction * 2.0 - 1.0) * self.half_size;
        self.center + self.get_tangent() * offset.x + Vec3A::Y * offset.y
    }

    fn get_area(&self) -> f32 {
        4.0 * self.half_size.x * self.half_size.y
    }

    /// The distance at which a ray leaves through the portal, widened by `spread` for each meter of that distance.
    #[inline]
    fn find_exit_distance(&self, origin: Vec3A, direction: Vec3A, spread: f32) -> Option<f32> {
        let (offset, approach) = (origin - self.center, -direction.dot(self.inward));
        let distance = offset.dot(self.inward) / approach;
        let (crossing, margin) = (offset + direction * distance, spread * distance / approach);
        let is_inside = crossing.y.abs() <= self.half_size.y + margin
            && crossing.dot(self.get_tangent()).abs() <= self.half_size.x + margin;
        (approach > 0.0 && distance > 0.0 && is_inside).then_some(distance)
    }

    #[inline]
    fn compute_density(&self, distance: f32, direction: Vec3A) -> f32 {
        distance * distance / (self.get_area() * direction.dot(self.inward).abs().max(1e-6))
    }
}

/// The fraction of a sun patch's light that light sampling delivers over `distance`. Diffuse rays deliver the rest,
/// since the inverse square law would make a near sample very bright.
#[inline]
pub fn compute_patch_fraction(distance: f32) -> f32 {
    smoothstep(0.2, 0.8, distance)
}

pub struct Lights {
    pub daylight: Daylight,
    pub regions: RegionMap,
    portals: Vec<Portal>,
    sunlit_portals: Vec<Portal>,
    patches: Vec<SunPatch>,
}

impl Lights {
    pub fn from_scene(scene: &PhotoScene, surfaces: &Surfaces) -> Self {
        let (daylight, portals) = (scene.daylight, scene.portals.clone());
        let faces_sun = |portal: &Portal| daylight.has_sun() && portal.inward.dot(daylight.sun_direction) < 0.0;
        let sunlit_portals: Vec<_> = portals.iter().copied().filter(faces_sun).collect();
        let (patch_lights, patches) = sources::trace_sun_patches(&sunlit_portals, &daylight, surfaces);
        let mut lights = Self { daylight, regions: RegionMap::default(), portals, sunlit_portals, patches };
        lights.regions = RegionMap::new(scene, surfaces, &lights, &sources::list_direct_lights(scene), &patch_lights);
        lights
    }

    /// Whether a ray leaves the building within `max_distance`.
    #[inline]
    pub fn is_ray_leaving(&self, origin: Vec3A, direction: Vec3A, max_distance: f32) -> bool {
        let mut distances = self.portals.iter().filter_map(|portal| portal.find_exit_distance(origin, direction, 0.0));
        distances.any(|distance| distance < max_distance)
    }

    /// A direction to the sun, if it is visible from `point`, and whether the light comes through a portal.
    #[inline]
    pub fn sample_sun(
        &self,
        surfaces: &Surfaces,
        point: &SurfacePoint,
        region: &Region,
        get_random: impl FnOnce() -> Vec2,
    ) -> Option<(Vec3A, bool)> {
        let axis = self.daylight.sun_direction;
        if !self.daylight.has_sun() || point.evaluate_diffuse(axis) <= 0.0 {
            return None;
        }
        let is_behind = |portal: &Portal| portal.find_exit_distance(point.position, axis, SUN_ANGULAR_RADIUS).is_some();
        let is_behind_portal = self.sunlit_portals.iter().any(is_behind);
        if region.is_enclosed && !is_behind_portal {
            return None;
        }
        let (random, (tangent, bitangent)) = (get_random(), axis.any_orthonormal_pair());
        let offset = compute_circle_point(random.y) * random.x.sqrt() * SUN_ANGULAR_RADIUS;
        let direction = (axis + tangent * offset.x + bitangent * offset.y).normalize();
        (!surfaces.is_occluded(point.get_origin(direction), direction, f32::MAX))
            .then_some((direction, is_behind_portal))
    }

    /// Chooses a light and a direction to it. `None` if that is occluded or behind the surface.
    #[inline]
    pub fn sample_lights(
        &self,
        surfaces: &Surfaces,
        distribution: &LightDistribution,
        point: &SurfacePoint,
        random: Vec2,
    ) -> Option<LightSample> {
        let (light, probability, random) = distribution.choose_light(random)?;
        let sample = self.sample_light(surfaces, light, point, random)?;
        Some(LightSample { weight: sample.weight / probability, density: sample.density * probability, ..sample })
    }

    fn sample_light(
        &self,
        surfaces: &Surfaces,
        light: &Light,
        point: &SurfacePoint,
        random: Vec2,
    ) -> Option<LightSample> {
        let aim_at = |target: Vec3A| {
            let (direction, distance) = (target - point.position).normalize_and_length();
            (distance > 0.0 && point.evaluate_diffuse(direction) > 0.0).then_some((direction, distance))
        };
        let (direction, weight, density, max_distance) = match light.kind {
            LightKind::Portal(portal) => {
                let (direction, distance) = aim_at(portal.get_point(random))?;
                let density = portal.compute_density(distance, direction);
                (direction, self.daylight.sky_radiance / density, density, f32::MAX)
            }
            LightKind::Bulb(bulb) => {
                let offset = rotate_about_axis(Vec3A::Y, 1.0 - 2.0 * random.x, random.y) * bulb.radius;
                let (direction, distance) = aim_at(bulb.position + offset)?;
                let squared = point.position.distance_squared(bulb.position).max(bulb.radius * bulb.radius);
                (direction, bulb.intensity / squared, f32::INFINITY, distance)
            }
            LightKind::Shade(object) => {
                let height = light.compute_cone_height(point.position)?;
                let axis = (light.center - point.position).normalize();
                let direction = rotate_about_axis(axis, 1.0 - height * random.x, random.y);
                let origin = (point.evaluate_diffuse(direction) > 0.0).then(|| point.get_origin(direction))?;
                let hit = surfaces.find_hit(origin, direction)?;
                let material = surfaces.get_material(&hit);
                let is_shade =
                    material.is_emissive() && surfaces.get_flat_point(&hit, origin, direction).object == object;
                let solid_angle = TAU * height;
                return is_shade.then(|| LightSample {
                    direction,
                    weight: material.emission * solid_angle,
                    density: 1.0 / solid_angle,
                });
            }
            LightKind::SunPatch(index) => {
                let SunPatch { side_count, points } = &self.patches[index];
                let [column, row] = (random * *side_count as f32).to_array().map(|index| index as u32 as usize);
                let source = points.get(row * side_count + column)?.as_ref()?;
                let (direction, distance) = aim_at(source.point.position)?;
                let factor = source.point.evaluate_diffuse(-direction) * compute_patch_fraction(distance);
                if factor <= 1e-3 * FRAC_1_PI {
                    return None;
                }
                let weight = source.reflected_flux * (factor / (distance * distance));
                (direction, weight, f32::INFINITY, distance - PATCH_CLEARANCE_M)
            }
        };
        let is_visible = !surfaces.is_occluded(point.get_origin(direction), direction, max_distance);
        is_visible.then(|| {
            let is_daylight = matches!(light.kind, LightKind::Portal(_));
            let transmittance =
                if is_daylight { surfaces.compute_glass_transmittance(point.position, direction) } else { 1.0 };
            LightSample { direction, weight: weight * transmittance, density }
        })
    }
}
