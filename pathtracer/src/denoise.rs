//! An edge-avoiding wavelet denoiser with Wiener shrinkage, on light divided by albedo.
//!
//! The filter's weights depend only on geometry, so it is linear, and filtering each layer's noise sample (`w`) gives the
//! exact noise at each scale. A detail, such as a shadow's edge, is kept where it stands out from that noise.

use glam::{Vec3A, Vec4};
use rayon::prelude::*;

use crate::{
    color::compute_luminance,
    film::{FilmPixel, SPECULAR_LAYER},
};

const SCALE_COUNT: usize = 5;
/// Where an outline blocks a coarse scale's sparse taps, it leaves copies of itself at multiples of their step, which form
/// a grid. The synthesis removes them by blurring again at this many of the finest scales, wherever those keep no detail.
const SMOOTHED_SCALE_COUNT: usize = 3;
/// Beyond this many pixels the filter's weights are negligible.
pub const FILTER_RADIUS: usize = 40;
/// The offsets and weights of a cubic B-spline, without its central weight.
const TAP_OFFSETS: [isize; 4] = [-2, -1, 1, 2];
const TAP_WEIGHTS: Vec4 = Vec4::new(1.0, 4.0, 4.0, 1.0);
const CENTER_WEIGHT: f32 = 6.0;
/// The squared difference of normals at which a neighbor's weight is about halved.
const NORMAL_TOLERANCE: f32 = 0.025;
/// The same for its distance from the pixel's plane, as a fraction of the distance between taps.
const PLANE_TOLERANCE: f32 = 0.4;
/// The tolerance grows no further, so that a coarse scale does not mix a lamp with the wall behind it.
const MAX_TOLERANCE_STEP: isize = 3;
/// The same for the relative difference of specular albedos. Glass has the position and the normal of the surface behind
/// it, and only its reflectance keeps their reflections apart.
const REFLECTANCE_TOLERANCE: f32 = 0.25;
/// Added to their sum, so that weak reflections never differ.
const REFLECTANCE_OFFSET: f32 = 0.05;
/// The mismatch of a tap that is outside the picture. A greater one would give a denormal weight, which is slow.
const MAX_MISMATCH: f32 = 1e6;
/// A detail is dropped unless its energy is this many times the noise's. A higher value blurs contact shadows, and at 1
/// a firefly, whose energy equals its noise's, can pass.
const NOISE_THRESHOLD: f32 = 1.2;
/// The same for a draft, whose noise is estimated from two samples.
const DRAFT_NOISE_THRESHOLD: f32 = 1.5;
/// A layer's noise is at least this multiple of an isolated peak.
const PEAK_NOISE_FACTOR: f32 = 1.9;
/// An isolated peak above this fraction of its pixel is a firefly. It counts as noise at every scale, and a lesser one
/// only at the finest.
const MIN_FIREFLY_FRACTION: f32 = 0.3;
/// The fraction of a scale's noise energy that is added to the next scale's. Without it, two adjacent outliers from
/// different halves of the samples would pass for a detail.
const NOISE_CARRY: f32 = 0.015;

#[derive(Clone, Copy)]
struct GuidePixel {
    normal: Vec3A,
    position: Vec3A,
    /// The inverse of the squared tolerance for normals. An edge pixel accepts both of its surfaces.
    normal_precision: f32,
    plane_variance: f32,
    footprint_m: f32,
    /// The luminance of the specular albedo.
    reflectance: f32,
}

struct Guide {
    pixels: Vec<GuidePixel>,
    width: usize,
}

/// The separable filter at one scale.
struct Kernel {
    width: usize,
    step: isize,
    /// For each axis and pixel, the normalized weights of its taps. The rest of 1 is the pixel's own.
    weights: [Vec<Vec4>; 2],
}

struct WaveletScale {
    /// By pixel and layer, the difference from the next coarser scale. `w` is the fraction of it that is kept.
    details: Vec<[Vec4; 3]>,
    smoothing_kernel: Option<Kernel>,
}

/// The denoised layers of `pixels`, which are rows of `width`. A draft loses the finest scale of its light, since two
/// samples agree too often by chance.
pub fn denoise_layers(pixels: &[&FilmPixel], width: usize, is_draft: bool) -> Vec<[Vec4; 3]> {
    let create_guide = |pixel: &&FilmPixel| GuidePixel {
        normal: pixel.normal.into(),
        position: pixel.position.into(),
        normal_precision: 1.0 / (NORMAL_TOLERANCE + (1.0 - pixel.normal.length_squared()).max(0.0)),
        plane_variance: pixel.plane_variance,
        footprint_m: pixel.footprint_m,
        reflectance: compute_luminance(pixel.specular_albedo.into()),
    };
    let guide = Guide { pixels: pixels.par_iter().map(create_guide).collect(), width };
    let peaks = measure_isolated_peaks(pixels, width, is_draft);
    let mut fine: Vec<_> =
        (pixels, &peaks).into_par_iter().map(|(pixel, peak)| mark_fireflies(pixel.layers, *peak)).collect();
    let mut scratch = vec![[Vec4::ZERO; 3]; fine.len()];
    // The energies of the details and of the noise. Isolated peaks are carried into the finest scale as noise.
    let to_energies =
        |peak: Vec3A| [Vec4::ZERO, (peak * PEAK_NOISE_FACTOR).extend(0.0).map(|noise| noise * noise) / NOISE_CARRY];
    let (mut energies, mut energy_scratch) =
        (Vec::from_iter(peaks.into_iter().map(to_energies)), vec![[Vec4::ZERO; 2]; fine.len()]);
    let (mut kernel, mut scales) = (guide.build_kernel(1), Vec::new());
    let threshold = if is_draft { DRAFT_NOISE_THRESHOLD } else { NOISE_THRESHOLD };
    for scale in 0..SCALE_COUNT {
        let max_gain = if is_draft && scale == 0 { 0.0 } else { 1.0 };
        let mut coarse = vec![[Vec4::ZERO; 3]; fine.len()];
        kernel.blur_axis(&fine, &mut scratch, 0);
        kernel.blur_axis(&scratch, &mut coarse, 1);
        (&mut energies, &fine, &coarse).into_par_iter().for_each(|(energies, fine, coarse)| {
            let detail = [0, 1, 2].map(|layer| fine[layer] - coarse[layer]);
            let signal = Vec3A::from(detail.map(|detail| compute_luminance(Vec3A::from_vec4(detail))));
            let noise = Vec3A::from(detail.map(|detail| detail.w));
            *energies = [(signal * signal).extend(0.0), (noise * noise).extend(0.0) + energies[1] * NOISE_CARRY];
        });
        let next_kernel = guide.build_kernel(2 * kernel.step);
        for window in [&kernel, &next_kernel] {
            window.blur_axis(&energies, &mut energy_scratch, 0);
            window.blur_axis(&energy_scratch, &mut energies, 1);
        }
        let mut details = fine;
        (&mut details, &energies, &coarse).into_par_iter().for_each(|(details, [signal, noise], coarse)| {
            let ratio = (threshold * *noise / signal.max(Vec4::splat(f32::MIN_POSITIVE))).min(Vec4::ONE);
            let gains = (1.0 - ratio * ratio) * max_gain;
            (0..3).for_each(|layer| details[layer] = (details[layer] - coarse[layer]).with_w(gains[layer]));
            // A second blur would leak a bright reflection into a thin pane, so that layer is shrunk here and kept whole.
            details[SPECULAR_LAYER] = (details[SPECULAR_LAYER] * gains[SPECULAR_LAYER]).with_w(1.0);
        });
        scales.push(WaveletScale { details, smoothing_kernel: (scale < SMOOTHED_SCALE_COUNT).then_some(kernel) });
        (fine, kernel) = (coarse, next_kernel);
    }
    synthesize_layers(fine, scales, &mut scratch)
}

/// Adds the details of `scales`, which are ordered from the finest, to `layers`, which is the coarsest approximation.
fn synthesize_layers(
    mut layers: Vec<[Vec4; 3]>,
    scales: Vec<WaveletScale>,
    scratch: &mut [[Vec4; 3]],
) -> Vec<[Vec4; 3]> {
    for WaveletScale { mut details, smoothing_kernel } in scales.into_iter().rev() {
        (&mut details, &layers).into_par_iter().for_each(|(details, coarse)| {
            (0..3).for_each(|layer| details[layer] = (details[layer] + coarse[layer]).with_w(details[layer].w));
        });
        if let Some(kernel) = smoothing_kernel {
            kernel.blur_axis(&layers, scratch, 0);
            kernel.blur_axis(scratch, &mut layers, 1);
        }
        (&mut layers, &details).into_par_iter().for_each(|(smooth, detailed)| {
            (0..3).for_each(|layer| smooth[layer] = smooth[layer].lerp(detailed[layer], detailed[layer].w));
        });
    }
    layers.par_iter_mut().for_each(|layers| *layers = layers.map(|layer| layer.max(Vec4::ZERO)));
    layers
}

/// By pixel and layer, the luminance in excess of all neighbors, which are taken at their least. When both halves of a
/// pixel's samples are outliers, they agree, and only the neighbors show that it is no detail. A draft compares only
/// with other rows, since a pixel may share its samples with a neighbor in its own.
fn measure_isolated_peaks(pixels: &[&FilmPixel], width: usize, is_draft: bool) -> Vec<Vec3A> {
    let to_luminances =
        |pixel: &FilmPixel| Vec3A::from(pixel.layers.map(|layer| compute_luminance(Vec3A::from_vec4(layer))));
    let compute_lower_bound =
        |pixel: &&FilmPixel| to_luminances(pixel) - Vec3A::from(pixel.layers.map(|layer| layer.w)).abs();
    let lower_bounds: Vec<_> = pixels.par_iter().map(compute_lower_bound).collect();
    let measure_peak = |(index, pixel): (usize, &&FilmPixel)| {
        let (x, y, mut highest) = (index % width, index / width, Vec3A::ZERO);
        for row in y.saturating_sub(1)..(y + 2).min(pixels.len() / width) {
            let neighbors = row * width + x.saturating_sub(1)..row * width + (x + 2).min(width);
            highest = neighbors
                .filter(|other| *other != index && !(is_draft && row == y))
                .fold(highest, |highest, other| highest.max(lower_bounds[other]));
        }
        (to_luminances(pixel) - highest).max(Vec3A::ZERO)
    };
    pixels.par_iter().enumerate().map(measure_peak).collect()
}

/// `layers`, with the noise sample raised in each whose isolated `peak` is a firefly.
fn mark_fireflies(layers: [Vec4; 3], peak: Vec3A) -> [Vec4; 3] {
    std::array::from_fn(|index| {
        let layer = layers[index];
        let is_firefly = peak[index] > MIN_FIREFLY_FRACTION * compute_luminance(Vec3A::from_vec4(layer));
        let min_noise = if is_firefly { PEAK_NOISE_FACTOR * peak[index] } else { 0.0 };
        layer.with_w(layer.w.abs().max(min_noise).copysign(layer.w))
    })
}

/// The rows or columns of the taps around `center`. One that is outside `0..length` is replaced by `center`.
#[inline]
fn list_taps(center: usize, step: isize, length: usize) -> [usize; 4] {
    TAP_OFFSETS
        .map(|offset| Some(center.wrapping_add_signed(offset * step)).filter(|tap| *tap < length).unwrap_or(center))
}

/// The pixel indices of the taps around (`x`, `y`) along `axis`.
#[inline]
fn list_tap_indices([x, y]: [usize; 2], [width, height]: [usize; 2], step: isize, axis: usize) -> [usize; 4] {
    match axis {
        0 => list_taps(x, step, width).map(|x| y * width + x),
        _ => list_taps(y, step, height).map(|y| y * width + x),
    }
}

impl Guide {
    /// The filter whose taps are `step` pixels apart.
    fn build_kernel(&self, step: isize) -> Kernel {
        let (width, height) = (self.width, self.pixels.len() / self.width);
        let tolerance = PLANE_TOLERANCE * step.min(MAX_TOLERANCE_STEP) as f32;
        let compute_weights = |axis: usize| {
            let mut weights = vec![Vec4::ZERO; self.pixels.len()];
            weights.par_chunks_mut(width).with_min_len(8).enumerate().for_each(|(y, row)| {
                for (x, weights) in row.iter_mut().enumerate() {
                    let center = &self.pixels[y * width + x];
                    let plane_precision =
                        1.0 / (center.plane_variance + (center.footprint_m * tolerance).powi(2) + 1e-7);
                    let mut mismatches = Vec4::splat(MAX_MISMATCH);
                    for (tap, index) in list_tap_indices([x, y], [width, height], step, axis).into_iter().enumerate() {
                        if index != y * width + x {
                            let other = &self.pixels[index];
                            let contrast = (center.reflectance - other.reflectance)
                                / (center.reflectance + other.reflectance + REFLECTANCE_OFFSET);
                            mismatches[tap] = (contrast / REFLECTANCE_TOLERANCE).powi(4)
                                + center.normal.distance_squared(other.normal) * center.normal_precision
                                + center.normal.dot(other.position - center.position).powi(2) * plane_precision;
                        }
                    }
                    let mismatches = mismatches.min(Vec4::splat(MAX_MISMATCH));
                    let unscaled = TAP_WEIGHTS / (1.0 + mismatches * (1.0 + 0.25 * mismatches));
                    *weights = unscaled / (CENTER_WEIGHT + unscaled.element_sum());
                }
            });
            weights
        };
        Kernel { width, step, weights: [0, 1].map(compute_weights) }
    }
}

impl Kernel {
    fn blur_axis<const N: usize>(&self, input: &[[Vec4; N]], output: &mut [[Vec4; N]], axis: usize) {
        let (width, height) = (self.width, input.len() / self.width);
        let rows = output.par_chunks_mut(width).zip(self.weights[axis].par_chunks(width));
        rows.with_min_len(8).enumerate().for_each(|(y, (row, weights))| {
            for (x, (output, weights)) in row.iter_mut().zip(weights).enumerate() {
                let center_weight = 1.0 - weights.element_sum();
                let mut sum = input[y * width + x].map(|value| value * center_weight);
                let indices = list_tap_indices([x, y], [width, height], self.step, axis);
                for (index, weight) in indices.into_iter().zip(weights.to_array()) {
                    sum.iter_mut().zip(&input[index]).for_each(|(sum, value)| *sum += *value * weight);
                }
                *output = sum;
            }
        });
    }
}
