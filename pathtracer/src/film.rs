//! What is recorded of a pixel, for the denoiser and the tone curve.

use glam::{Vec3, Vec3A, Vec4};

use crate::color::compute_luminance;

pub const DIRECT_LAYER: usize = 0;
pub const INDIRECT_LAYER: usize = 1;
pub const SPECULAR_LAYER: usize = 2;

#[derive(Clone, Copy, Default)]
pub struct FilmPixel {
    /// Light divided by albedo. `w` is half of the difference in luminance between two independent halves of the
    /// samples, which is distributed as the noise is.
    pub layers: [Vec4; 3],
    /// Sunlight and emission, which have little noise and sharp edges.
    pub unfiltered: Vec3,
    pub diffuse_albedo: Vec3,
    pub specular_albedo: Vec3,
    /// The mean, which is shorter than 1 at an edge.
    pub normal: Vec3,
    pub position: Vec3,
    /// The variance of the samples' distances from the plane through `position`.
    pub plane_variance: f32,
    /// The pixel's width at `position`.
    pub footprint_m: f32,
    /// The fraction of the samples that see outdoors from indoors, or see no surface.
    pub exterior_fraction: f32,
    /// The fraction of the samples in direct sunlight.
    pub sunlit_fraction: f32,
}

impl FilmPixel {
    /// This pixel with the layers of `pair`, which are two pixels of one sample each on its surface, as its two halves.
    pub fn merge_single_samples(&self, pair: [&Self; 2]) -> Self {
        let merge_layer = |layer: usize| {
            let [first, second] = pair.map(|pixel| Vec3A::from_vec4(pixel.layers[layer]));
            first.midpoint(second).extend(compute_luminance(first - second) / 2.0)
        };
        Self { layers: std::array::from_fn(merge_layer), ..*self }
    }

    /// The radiance, given the denoised `layers`.
    pub fn compose_radiance(&self, layers: &[Vec4; 3]) -> Vec3 {
        (layers[DIRECT_LAYER] + layers[INDIRECT_LAYER]).truncate() * self.diffuse_albedo
            + layers[SPECULAR_LAYER].truncate() * self.specular_albedo
            + self.unfiltered
    }
}
