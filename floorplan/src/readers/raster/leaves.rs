//! Finds the open leaves of a French window in the ink, where the network saw only its panes.

use glam::DVec2;

use super::segmentation::{Segmentation, StructureClass};
use crate::outline::OutlineDoorSwing;

/// A stroke has this much more ink than the floor in the middle of the swing.
const MIN_STROKE_CONTRAST: f32 = 0.08;
/// A stroke lies within this distance of its expected position, and is drawn at this fraction of its samples.
const MAX_OFFSET_PX: i32 = 4;
const MIN_DRAWN_FRACTION: f64 = 0.85;
const SAMPLE_COUNT: usize = 12;
/// The part of a leaf, or of its quarter circle, that is sampled. Their ends touch other lines.
const SAMPLED_FRACTIONS: [f64; 2] = [0.25, 0.8];

/// Whether a leaf from `hinge` along `out` is drawn, with its arc to `along`. Both vectors have the leaf's length.
fn has_drawn_leaf(segmentation: &Segmentation, hinge: DVec2, along: DVec2, out: DVec2) -> bool {
    let min_ink = segmentation.ink.sample(hinge + (along + out) * 0.4) + MIN_STROKE_CONTRAST;
    let is_stroke = |point: DVec2| {
        segmentation.ink.sample(point) > min_ink && segmentation.structure.sample(point) != StructureClass::Wall
    };
    let is_drawn = |get_sample: &dyn Fn(f64) -> (DVec2, DVec2)| {
        let [first, last] = SAMPLED_FRACTIONS;
        let samples =
            (0..SAMPLE_COUNT).map(|index| get_sample(first + (last - first) * index as f64 / SAMPLE_COUNT as f64));
        let drawn = samples.filter(|(point, normal)| {
            (-MAX_OFFSET_PX..=MAX_OFFSET_PX).any(|offset| is_stroke(*point + normal.normalize() * f64::from(offset)))
        });
        drawn.count() as f64 > SAMPLE_COUNT as f64 * MIN_DRAWN_FRACTION
    };
    let get_arc_sample = |fraction: f64| {
        let (sine, cosine) = (fraction * std::f64::consts::FRAC_PI_2).sin_cos();
        (hinge + along * cosine + out * sine, along * cosine + out * sine)
    };
    is_drawn(&|fraction| (hinge + out * fraction, along)) && is_drawn(&get_arc_sample)
}

/// The swing of the first of two leaves that open fully from `ends`, in a wall of `thickness` pixels.
pub fn find_double_swing(
    segmentation: &Segmentation,
    [from, to]: [DVec2; 2],
    thickness: f64,
) -> Option<OutlineDoorSwing> {
    let along = (to - from) / 2.0;
    let has_leaves = |out: &DVec2| {
        let face = out.normalize() * thickness / 2.0;
        has_drawn_leaf(segmentation, from + face, along, *out) && has_drawn_leaf(segmentation, to + face, -along, *out)
    };
    let out = [along.perp(), -along.perp()].into_iter().find(has_leaves)?;
    Some(OutlineDoorSwing { hinge: from.into(), closed: (from + along).into(), open: (from + out).into() })
}
