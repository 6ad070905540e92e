//! The segment clipper and the polygon clipper.

use glam::DVec2;

use super::polygon::{Bounds, iter_edges};

/// The part of a segment inside `bounds`, boundary included (Liang-Barsky).
#[inline]
pub fn clip_segment([from, to]: [DVec2; 2], bounds: Bounds) -> Option<[DVec2; 2]> {
    // Most segments lie wholly beyond one edge. Comparisons find that faster than `min` and `max`.
    if (from.cmpgt(bounds.max) & to.cmpgt(bounds.max) | from.cmplt(bounds.min) & to.cmplt(bounds.min)).any() {
        return None;
    }
    let (delta, mut entry, mut exit) = (to - from, 0.0_f64, 1.0_f64);
    for axis in (0..2).filter(|axis| delta[*axis].abs() > 1e-9) {
        let [a, b] = [bounds.min, bounds.max].map(|limit| (limit[axis] - from[axis]) / delta[axis]);
        (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
    }
    (entry <= exit).then(|| [from + delta * entry, from + delta * exit])
}

/// The part of `ring` where the affine function `signed_distance` is not negative (Sutherland-Hodgman).
pub fn clip_to_half_plane(ring: &[DVec2], signed_distance: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut clipped = Vec::with_capacity(ring.len() + 1);
    for [from, to] in iter_edges(ring) {
        let (from_distance, to_distance) = (signed_distance(from), signed_distance(to));
        if from_distance >= 0.0 {
            clipped.push(from);
        }
        if from_distance * to_distance < 0.0 {
            clipped.push(from.lerp(to, from_distance / (from_distance - to_distance)));
        }
    }
    clipped
}
