//! The specular lobe: GGX microfacets with Schlick's Fresnel term, scaled to make up for multiple scattering.

use std::{array, f32::consts::PI, sync::LazyLock};

use glam::{Vec2, Vec3A};

use crate::sampler::{Sampler, compute_circle_point};

/// At normal incidence, for a refractive index of 1.5.
pub const DIELECTRIC_REFLECTANCE: f32 = 0.04;
/// Both faces of a pane.
pub const PANE_REFLECTANCE: f32 = 2.0 * DIELECTRIC_REFLECTANCE;
const MIN_ROUGHNESS: f32 = 0.06;
const TABLE_SIZE: usize = 32;
const TABLE_SAMPLE_COUNT: u32 = 128;

/// By roughness and then by view cosine, the single-scattering albedo as `reflectance * x + y`.
static ALBEDO_TABLE: LazyLock<[[Vec2; TABLE_SIZE + 1]; TABLE_SIZE + 1]> = LazyLock::new(|| {
    let to_fraction = |index: usize| (index as f32 / TABLE_SIZE as f32).max(0.01);
    array::from_fn(|row| array::from_fn(|column| integrate_albedo(to_fraction(row), to_fraction(column))))
});

fn integrate_albedo(roughness: f32, cosine: f32) -> Vec2 {
    let view = Vec3A::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine);
    let alpha = roughness.max(MIN_ROUGHNESS).powi(2);
    let lobe = SpecularLobe {
        normal: Vec3A::Z,
        view,
        cosine,
        alpha,
        reflectance: Vec3A::X,
        scale: Vec3A::ONE,
        albedo: Vec3A::ZERO,
    };
    let sample_weight = |index| {
        let (value, density) = lobe.evaluate_direction(lobe.sample_direction(Sampler::new(index, 0).sample_2d(0)));
        value / density.max(f32::MIN_POSITIVE)
    };
    let mean = (0..TABLE_SAMPLE_COUNT).map(sample_weight).sum::<Vec3A>() / TABLE_SAMPLE_COUNT as f32;
    Vec2::new(mean.x - mean.y, mean.y)
}

#[derive(Clone, Copy)]
pub struct SpecularLobe {
    normal: Vec3A,
    view: Vec3A,
    cosine: f32,
    pub alpha: f32,
    reflectance: Vec3A,
    scale: Vec3A,
    /// The fraction of uniform light that the lobe reflects toward the viewer.
    pub albedo: Vec3A,
}

impl SpecularLobe {
    /// Also returns the fraction of light that a dielectric's lobe leaves for the diffuse layer under it.
    #[inline]
    pub fn new(normal: Vec3A, view: Vec3A, roughness: f32, reflectance: Vec3A) -> (Self, f32) {
        let (roughness, cosine) = (roughness.clamp(MIN_ROUGHNESS, 1.0), normal.dot(view).clamp(0.01, 0.9999));
        let row = &ALBEDO_TABLE[(roughness * TABLE_SIZE as f32 + 0.5) as usize];
        let column = (cosine * TABLE_SIZE as f32) as usize;
        let terms = row[column].lerp(row[column + 1], cosine * TABLE_SIZE as f32 - column as f32);
        let lost = 1.0 / terms.element_sum() - 1.0;
        let scale = 1.0 + reflectance * lost;
        let albedo = (reflectance * terms.x + terms.y) * scale;
        let dielectric = (DIELECTRIC_REFLECTANCE * terms.x + terms.y) * (1.0 + DIELECTRIC_REFLECTANCE * lost);
        (Self { normal, view, cosine, alpha: roughness * roughness, reflectance, scale, albedo }, 1.0 - dielectric)
    }

    /// Samples the visible normals by Dupuy and Benyoub's spherical caps. The result may be below the surface.
    #[inline]
    pub fn sample_direction(&self, point: Vec2) -> Vec3A {
        let (tangent, bitangent) = self.normal.any_orthonormal_pair();
        let stretched =
            Vec3A::new(self.view.dot(tangent) * self.alpha, self.view.dot(bitangent) * self.alpha, self.cosine)
                .normalize();
        let height = (1.0 - point.x) * (1.0 + stretched.z) - stretched.z;
        let radial = compute_circle_point(point.y) * (1.0 - height * height).max(0.0).sqrt();
        let local = stretched + Vec3A::new(radial.x, radial.y, height);
        let half =
            ((tangent * local.x + bitangent * local.y) * self.alpha + self.normal * local.z).normalize_or(self.normal);
        half * (2.0 * half.dot(self.view)) - self.view
    }

    /// The BRDF times the cosine for light from `direction`, and the density with which `sample_direction` gives it.
    #[inline]
    pub fn evaluate_direction(&self, direction: Vec3A) -> (Vec3A, f32) {
        let light_cosine = self.normal.dot(direction);
        if light_cosine <= 0.0 {
            return (Vec3A::ZERO, 0.0);
        }
        let (half, alpha_squared) = ((self.view + direction).normalize_or(self.normal), self.alpha * self.alpha);
        // The cross product keeps its precision near the peak of a smooth lobe.
        let sine_squared = self.normal.cross(half).length_squared();
        let distribution = alpha_squared / (PI * (sine_squared + (1.0 - sine_squared) * alpha_squared).powi(2));
        let compute_root = |cosine: f32| (alpha_squared + (1.0 - alpha_squared) * cosine * cosine).sqrt();
        let (view_root, light_root) = (compute_root(self.cosine), compute_root(light_cosine));
        let visibility = 0.5 / (light_cosine * view_root + self.cosine * light_root);
        let fresnel = compute_fresnel(self.reflectance, half.dot(self.view));
        (
            fresnel * self.scale * (distribution * visibility * light_cosine),
            distribution / (2.0 * (self.cosine + view_root)),
        )
    }
}

#[inline]
pub fn compute_fresnel(reflectance: Vec3A, cosine: f32) -> Vec3A {
    let grazing = (1.0 - cosine).clamp(0.0, 1.0);
    reflectance + (1.0 - reflectance) * (grazing * grazing * grazing * grazing * grazing)
}
