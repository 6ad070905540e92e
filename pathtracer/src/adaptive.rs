//! Adaptive sampling. The denoiser cleans a smooth surface from few samples, but cannot filter across an edge, so pixels
//! near edges are traced again with more.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use crate::{
    color::compute_luminance,
    error::Cancelled,
    film::{FilmPixel, SPECULAR_LAYER},
    pixel::PixelTracer,
    sample_pattern::SamplePattern,
};

/// The samples of a pixel at each `EdgeStrength`, as multiples of the first pass's, rounded up to an even number.
const SAMPLE_FACTORS: [u32; 2] = [3, 6];
const DRAFT_SAMPLE_FACTORS: [u32; 2] = [2, 2];
/// The range of unfiltered light around a pixel, as a multiple of its darker side, at each `EdgeStrength`.
const MIN_CONTRASTS: [f32; 2] = [0.5, 4.0];
/// The squared difference between the normals on the two sides of an edge.
const MIN_NORMAL_DIFFERENCE: f32 = 0.18;
/// The distance between their planes, in pixel widths.
const MIN_PLANE_DISTANCE: f32 = 3.0;
/// The ratio of their albedos.
const MIN_ALBEDO_RATIO: f32 = 1.5;
/// A reflection has edges that the geometry does not show. It counts as an edge above this fraction of the light.
const MIN_SPECULAR_FRACTION: f32 = 0.5;
const PIXELS_PER_TASK: usize = 64;

#[derive(Clone, Copy)]
enum EdgeStrength {
    Ordinary,
    /// Against the sky, a lamp or sunlight, where one sample's coverage is a visible error.
    HighContrast,
}

/// Traces a rectangle of a picture, by rows from the top.
pub struct AdaptiveTracer<'a> {
    tracer: PixelTracer<'a>,
    first_pattern: SamplePattern,
    edge_patterns: [SamplePattern; 2],
    corner: [u32; 2],
    pub size: [usize; 2],
    /// The first pass, from `first_pass_top`. It is one row ahead of `next_row`.
    first_pass: Vec<FilmPixel>,
    first_pass_top: usize,
    next_row: usize,
    is_cancelled: &'a AtomicBool,
}

impl<'a> AdaptiveTracer<'a> {
    pub fn new(tracer: PixelTracer<'a>, [corner, size]: [[u32; 2]; 2], is_cancelled: &'a AtomicBool) -> Self {
        let half_count = tracer.sample_count.div_ceil(2).max(1);
        let factors = if tracer.is_draft() { DRAFT_SAMPLE_FACTORS } else { SAMPLE_FACTORS };
        Self {
            first_pattern: SamplePattern::for_first_pass(tracer.sample_count, tracer.seed),
            edge_patterns: factors.map(|factor| SamplePattern::for_edges(half_count, factor, tracer.seed)),
            tracer,
            corner,
            size: size.map(|side| side as usize),
            first_pass: Vec::new(),
            first_pass_top: 0,
            next_row: 0,
            is_cancelled,
        }
    }

    /// Appends the rows that are not yet traced, up to `end_row`, to `pixels`.
    pub fn trace_rows(&mut self, end_row: usize, pixels: &mut Vec<FilmPixel>) -> Result<(), Cancelled> {
        let ([width, height], top) = (self.size, self.next_row.saturating_sub(1));
        let mut first_pass = std::mem::take(&mut self.first_pass);
        first_pass.drain(..(top - self.first_pass_top) * width);
        let first_pass_rows = [top + first_pass.len() / width, height.min(end_row + 1)];
        self.append_rows(first_pass_rows, &mut first_pass, |at| self.trace_pixel(at, &self.first_pattern))?;
        let get_pixel = |x: usize, y: usize| &first_pass[(y.min(height - 1) - top) * width + x.min(width - 1)];
        self.append_rows([self.next_row, end_row], pixels, |[x, y]| {
            let neighborhood: [_; 9] = std::array::from_fn(|index| {
                get_pixel((x + index % 3).saturating_sub(1), (y + index / 3).saturating_sub(1))
            });
            match classify_edge(neighborhood, self.tracer.is_draft()) {
                Some(strength) => self.trace_pixel([x, y], &self.edge_patterns[strength as usize]),
                None if self.first_pattern.is_single_sample => {
                    let partner_x = if x ^ 1 < width { x ^ 1 } else { x.saturating_sub(1) };
                    get_pixel(x, y).merge_single_samples([x.min(partner_x), x.max(partner_x)].map(|x| get_pixel(x, y)))
                }
                None => *get_pixel(x, y),
            }
        })?;
        (self.first_pass, self.first_pass_top, self.next_row) = (first_pass, top, end_row);
        Ok(())
    }

    fn trace_pixel(&self, [x, y]: [usize; 2], pattern: &SamplePattern) -> FilmPixel {
        self.tracer.trace_pixel([self.corner[0] + x as u32, self.corner[1] + y as u32], pattern)
    }

    fn append_rows(
        &self,
        [first_row, end_row]: [usize; 2],
        pixels: &mut Vec<FilmPixel>,
        compute_pixel: impl Fn([usize; 2]) -> FilmPixel + Sync,
    ) -> Result<(), Cancelled> {
        let (width, start) = (self.size[0], pixels.len());
        pixels.resize(start + (end_row - first_row) * width, FilmPixel::default());
        pixels[start..].par_chunks_mut(PIXELS_PER_TASK).with_max_len(1).enumerate().try_for_each(|(task, chunk)| {
            for (index, pixel) in (first_row * width + task * PIXELS_PER_TASK..).zip(chunk) {
                if self.is_cancelled.load(Ordering::Relaxed) {
                    return Err(Cancelled);
                }
                *pixel = compute_pixel([index % width, index / width]);
            }
            Ok(())
        })
    }
}

/// The edge within the filter of the central pixel of `neighborhood`, which is three rows of three. A draft refines
/// no reflection or penumbra.
fn classify_edge(neighborhood: [&FilmPixel; 9], is_draft: bool) -> Option<EdgeStrength> {
    let center = neighborhood[4];
    let to_luminance = |color: Vec3| compute_luminance(color.into());
    let (mut min, mut max, mut filtered, mut specular) = (Vec3A::INFINITY, Vec3A::ZERO, 0.0, 0.0);
    for pixel in neighborhood {
        let (unfiltered, albedo) = (to_luminance(pixel.unfiltered), pixel.diffuse_albedo + pixel.specular_albedo);
        let values = Vec3A::new(unfiltered, to_luminance(albedo), pixel.sunlit_fraction);
        (min, max) = (min.min(values), max.max(values));
        filtered += (to_luminance(pixel.compose_radiance(&pixel.layers)) - unfiltered) / 9.0;
        specular += to_luminance(pixel.layers[SPECULAR_LAYER].truncate() * pixel.specular_albedo) / 9.0;
    }
    let contrast = (max.x - min.x) / (min.x + filtered).max(f32::MIN_POSITIVE);
    let is_other_surface = |other: &FilmPixel| {
        center.normal.distance_squared(other.normal) > MIN_NORMAL_DIFFERENCE
            || center.normal.dot(other.position - center.position).abs() > MIN_PLANE_DISTANCE * center.footprint_m
    };
    let is_outline = [1, 3, 5, 7].into_iter().any(|index| is_other_surface(neighborhood[index]));
    let is_partly_sunlit = !is_draft && max.z > 0.0 && min.z < 1.0;
    // All pixels of a penumbra must have one pattern, or the difference between two would show as grain.
    if contrast > MIN_CONTRASTS[1] || (is_partly_sunlit && !is_outline) {
        return Some(EdgeStrength::HighContrast);
    }
    let is_reflection = !is_draft && specular > MIN_SPECULAR_FRACTION * (min.x + filtered);
    let is_edge = is_outline || contrast > MIN_CONTRASTS[0] || max.y > MIN_ALBEDO_RATIO * min.y || is_reflection;
    is_edge.then_some(EdgeStrength::Ordinary)
}
