//! Where a pixel's samples lie in its filter and on the sun's disk.

use glam::Vec2;

use crate::sampler::{Sampler, to_unit_interval};

const LENS_DIMENSION: u32 = 3 << 10;
/// Fewer samples cannot fill the whole filter, and use `NARROW_FILTER_RADIUS`.
const MIN_FULL_FILTER_SAMPLES: u32 = 8;
const NARROW_FILTER_RADIUS: f32 = 0.8;
/// With fewer samples, jitter would make an edge visibly ragged.
const MIN_JITTERED_EDGE_SAMPLES: u32 = 16;
const GOLDEN_TURNS: f32 = 0.618_034;

pub struct SamplePattern {
    /// The samples in each of a pixel's two independent halves.
    pub half_count: u32,
    /// Whether a pixel traces only one half, which is one sample. Its neighbor in the row traces the other.
    pub is_single_sample: bool,
    /// The cell of each sample in a grid of one row and one column for each sample.
    cells: Vec<Vec2>,
    filter_radius: f32,
    /// Without jitter, every row of an upright edge has the same error, and a sliver is missed or exaggerated in all.
    is_jittered: bool,
    /// Sunlight is not denoised, so a penumbra is grainy unless its pixels share their points on the sun's disk.
    shares_sun_points: bool,
}

impl SamplePattern {
    /// The pattern of every pixel's first pass. It varies between pixels, so that neighbors find different edges.
    pub fn for_first_pass(sample_count: u32, seed: u32) -> Self {
        let half_count = sample_count.div_ceil(2).max(1);
        Self {
            is_single_sample: sample_count <= 1,
            is_jittered: half_count > 1,
            shares_sun_points: false,
            ..Self::for_edges(half_count, 1, seed)
        }
    }

    /// The pattern with `factor` times the samples of a first pass of `half_count`.
    pub fn for_edges(half_count: u32, factor: u32, seed: u32) -> Self {
        let count = 2 * half_count * factor;
        let mut cells: Vec<_> = (0..count).map(|index| Sampler::new(index, seed).sample_2d(LENS_DIMENSION)).collect();
        // Most edges in a room are upright or level, and evenly spaced coordinates integrate those with the least error.
        for axis in 0..2 {
            let mut sorted: Vec<&mut Vec2> = cells.iter_mut().collect();
            sorted.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
            sorted.into_iter().enumerate().for_each(|(rank, cell)| cell[axis] = rank as f32);
        }
        Self {
            half_count: count / 2,
            is_single_sample: false,
            cells,
            filter_radius: if 2 * half_count < MIN_FULL_FILTER_SAMPLES { NARROW_FILTER_RADIUS } else { 1.0 },
            is_jittered: count >= MIN_JITTERED_EDGE_SAMPLES,
            shares_sun_points: true,
        }
    }

    /// The offset of sample `index` from its pixel's center, with the density of a tent filter.
    #[inline]
    pub fn get_offset(&self, index: u32, pixel_hash: u32) -> Vec2 {
        let jitter = match self.is_jittered {
            true => Vec2::new(to_unit_interval(pixel_hash), to_unit_interval(pixel_hash << 16)),
            false => Vec2::splat(0.5),
        };
        let point = ((self.cells[index as usize] + jitter) / self.cells.len() as f32).min(Vec2::ONE);
        let invert_tent = |value: f32| (1.0 - (2.0 * value.min(1.0 - value)).sqrt()).copysign(value - 0.5);
        point.map(invert_tent) * self.filter_radius
    }

    /// The squared radius and the turns of sample `index` on the sun's disk, in a golden spiral.
    #[inline]
    pub fn get_sun_point(&self, index: u32, pixel_hash: u32) -> Vec2 {
        let shift = match self.shares_sun_points {
            true => Vec2::splat(0.5),
            false => Vec2::new(to_unit_interval(pixel_hash << 8), to_unit_interval(pixel_hash << 24)),
        };
        let turns = index as f32 * GOLDEN_TURNS + shift.y;
        Vec2::new((index as f32 + shift.x) / self.cells.len() as f32, turns - turns as u32 as f32)
    }
}
