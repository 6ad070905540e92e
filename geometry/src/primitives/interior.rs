//! The search for the point of a polygon that has the most clearance, in two stages. `find_interior_point` samples
//! scanlines, which is enough for a label or a seed. `refine_interior_point` continues from its result to the maximum.

use std::collections::BinaryHeap;

use glam::DVec2;

use super::{
    convex::project_points,
    polygon::{Bounds, find_closest_on_segment, iter_edges},
    sorting::CompactSort,
};

/// Cell subdivision stops when it can improve the clearance by at most this many mm.
const COARSE_TOLERANCE_MM: f64 = 20.0;
const MAX_CELLS: usize = 1500;

/// An approximate pole of inaccessibility of an outer ring and its holes, sampled on scanlines. Ties go to the center.
pub fn find_interior_point(rings: &[Vec<DVec2>]) -> DVec2 {
    const SCANLINE_COUNT: u32 = 7;
    /// The score lost per mm of distance from the center of the bounds.
    const CENTER_BIAS: f64 = 0.05;
    let sides: Vec<_> = rings.iter().flat_map(|ring| iter_edges(ring)).collect();
    let bounds = Bounds::from_points(sides.iter().map(|side| side[0]));
    let mut best = (f64::NEG_INFINITY, bounds.get_center());
    for row in 0..SCANLINE_COUNT {
        let y = bounds.min.y + bounds.get_size().y * (f64::from(row) + 0.5) / f64::from(SCANLINE_COUNT);
        let crossed_edges = sides.iter().filter(|[from, to]| (from.y > y) != (to.y > y));
        let mut xs: Vec<_> = crossed_edges.map(|[a, b]| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)).collect();
        xs.sort_compact_by(f64::total_cmp);
        for span in xs.chunks_exact(2) {
            for fraction in [0.5, 0.25, 0.75] {
                let at = DVec2::new(span[0] + (span[1] - span[0]) * fraction, y);
                let squared_distances =
                    sides.iter().map(|side| find_closest_on_segment(*side, at).distance_squared(at));
                let score = squared_distances.fold(f64::INFINITY, f64::min).sqrt()
                    - CENTER_BIAS * at.distance(bounds.get_center());
                if score > best.0 {
                    best = (score, at);
                }
            }
        }
    }
    best.1
}

/// The point within the ring `outer` at which `measure_clearance` is greatest, and that clearance in mm. From `start`,
/// it subdivides cells aligned with `axis` best first, and then climbs the gradient. It stops at `sufficient_clearance`.
pub(crate) fn refine_interior_point(
    outer: &[DVec2],
    axis: DVec2,
    start: DVec2,
    sufficient_clearance: f64,
    measure_clearance: impl Fn(DVec2) -> f64,
) -> (DVec2, f64) {
    let (x, y) = (project_points(outer, axis), project_points(outer, axis.perp()));
    let middle = axis.rotate(DVec2::new(x.0.midpoint(x.1), y.0.midpoint(y.1)));
    let mut cells = vec![(middle, (x.1 - x.0).max(y.1 - y.0) / 2.0)];
    let mut best = (start, measure_clearance(start));
    let mut queue = BinaryHeap::from([(i64::MAX, 0)]);
    while let Some((upper_bound, index)) = queue.pop() {
        if upper_bound as f64 <= best.1 + COARSE_TOLERANCE_MM
            || best.1 >= sufficient_clearance
            || cells.len() > MAX_CELLS
        {
            break;
        }
        let (center, half) = (cells[index].0, cells[index].1 / 2.0);
        for corner in [(-half, -half), (half, -half), (-half, half), (half, half)] {
            let point = center + axis.rotate(corner.into());
            let clearance = measure_clearance(point);
            if clearance > best.1 + 1e-6 {
                best = (point, clearance);
            }
            queue.push(((clearance + half * std::f64::consts::SQRT_2).round() as i64, cells.len()));
            cells.push((point, half));
        }
    }
    let mut step = 2.0 * COARSE_TOLERANCE_MM;
    while step > 0.1 && best.1 < sufficient_clearance {
        let around =
            (0..16).map(|i| best.0 + axis.rotate(DVec2::from_angle(f64::from(i) * 22.5_f64.to_radians())) * step);
        let better = around.map(|point| (point, measure_clearance(point))).find(|(_, clear)| *clear > best.1 + 0.02);
        (best, step) = better.map_or((best, step / 2.0), |better| (better, step));
    }
    best
}
