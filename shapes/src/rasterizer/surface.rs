//! Shading for the software rasterizer.

use alcove_scene::{Material, SurfaceFinish};
use glam::{Vec2, Vec3A, vec3a};

use crate::materials::{SurfaceSampler, TilingLayout};

#[derive(Clone, Copy)]
pub struct SurfaceShader {
    material: Material,
    sampler: SurfaceSampler,
}

impl SurfaceShader {
    pub fn from_finish(finish: SurfaceFinish) -> Self {
        Self { material: finish.material, sampler: SurfaceSampler::new(finish) }
    }

    /// Whether the pattern has sharp edges that need supersampling.
    pub fn has_joints(&self) -> bool {
        self.sampler.properties().tiling != TilingLayout::Seamless
    }

    /// Relative brightness offset at `uv`.
    #[inline]
    pub fn sample_pattern(&self, uv: Vec2, pixel_width: f32) -> f32 {
        match self.material {
            // Their mottling is too faint to see at this scale.
            Material::Paint | Material::Plaster | Material::Ceramic | Material::Metal => 0.0,
            _ => self.sampler.sample_relative(uv, pixel_width, false).albedo.y - 1.0,
        }
    }

    /// Light leaving a point toward the eye. The highlight peaks where `normal` equals `half_vector`.
    #[inline]
    pub fn compute_radiance(
        &self,
        tone: f32,
        uv: Vec2,
        normal: Vec3A,
        to_eye: Vec3A,
        half_vector: Vec3A,
        light: Vec3A,
    ) -> Vec3A {
        let (color, grazing) =
            (Vec3A::from(self.sampler.color()) * (1.0 + tone), (1.0 - normal.dot(to_eye).abs()).powi(3));
        let gloss = normal.dot(half_vector).max(0.3).powi(6);
        match self.material {
            Material::Lampshade => color * (light * 0.6 + vec3a(0.42, 0.29, 0.17)),
            Material::Metal => {
                let surroundings = 0.62 + 0.3 * (normal.x * 5.0 + normal.y * 3.0).sin();
                color * (light * surroundings + gloss.powi(4) * light.x)
            }
            Material::Mirror => color * (0.74 + 0.16 * (uv.x * 3.5 + uv.y * 2.5).sin()),
            Material::Ceramic => color * light + gloss.powi(10) * light.x * 0.3 + 0.012 + grazing * 0.06,
            Material::Leather | Material::Leaf => color * light + gloss.powi(3) * light.x * 0.07,
            Material::Wool | Material::Linen | Material::Boucle | Material::Sheer => {
                (color + 0.012 + grazing * 0.05) * light
            }
            Material::Velvet => color * (0.9 + grazing * 1.5) * light + grazing * 0.03,
            _ => (color + 0.008) * light + gloss.powi(2) * light.x * 0.02,
        }
    }
}
