//! Whether an item can stand in its room, and be tipped upright there.

use glam::DVec2;

use super::{ceiling::get_min_height, item::DeliveryLoad};
use crate::plan::RoomShape;

/// Number of samples along each side of the room's bounds, from the best of which the hill climb starts.
const SAMPLE_COUNT: u32 = 9;
/// The hill climb stops once its step is below this many mm.
const MIN_CLIMB_STEP: f64 = 0.25;
/// With this many mm of clearance under the lowest ceiling, no better position is searched for.
const AMPLE_CLEARANCE: f64 = 500.0;

/// The vertical clearance in mm of `load` at the best position in `room`. Negative if it cannot stand there.
///
/// An assembled item that `is_lying` also needs the height of its diagonal while it is tipped upright.
pub(super) fn measure_clearance(room: &RoomShape, load: &DeliveryLoad, is_lying: bool) -> f64 {
    let Some([width, depth, height]) = load.standing_size else { return f64::INFINITY };
    let max_height = height.hypot(width.min(depth));
    if max_height + AMPLE_CLEARANCE <= get_min_height(room) {
        return get_min_height(room) - max_height;
    }
    let standing = find_max_ceiling_height(room, DVec2::new(width, depth)) - height;
    if !(is_lying && load.is_assembled) {
        return standing;
    }
    // At the top of the swing only the edge parallel to the pivot is at the diagonal's height.
    let measure_tipping =
        |edge: f64, base: f64| find_max_ceiling_height(room, DVec2::new(edge, 0.0)) - height.hypot(base);
    standing.min(measure_tipping(width, depth).max(measure_tipping(depth, width)))
}

/// The highest ceiling over a whole rectangle of `size` in `room`, in mm.
fn find_max_ceiling_height(room: &RoomShape, size: DVec2) -> f64 {
    if room.slopes.is_empty() {
        return get_min_height(room);
    }
    let axes = room.slopes.iter().map(|slope| slope.inward).flat_map(|axis| [axis, axis.perp()]);
    axes.map(|axis| find_max_ceiling_height_along_axis(room, axis, size)).fold(get_min_height(room), f64::max)
}

/// As `find_max_ceiling_height`, with the rectangle's width along the unit vector `axis`.
fn find_max_ceiling_height_along_axis(room: &RoomShape, axis: DVec2, size: DVec2) -> f64 {
    let offsets =
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|corner| axis.rotate(size * DVec2::from(corner)));
    let get_ceiling = |center: DVec2| {
        let get_height = |corner: DVec2| if room.contains(corner) { room.get_ceiling_height(corner) } else { 0.0 };
        offsets.into_iter().map(|offset| get_height(center + offset)).fold(f64::MAX, f64::min)
    };
    let select_best = |best: (f64, DVec2), center: DVec2| {
        Some((get_ceiling(center), center)).filter(|candidate| candidate.0 > best.0).unwrap_or(best)
    };
    let (bounds, spacing) = (room.bounds(), room.bounds().get_size() / f64::from(SAMPLE_COUNT));
    let samples = (0..SAMPLE_COUNT * SAMPLE_COUNT).map(|index| {
        bounds.min + spacing * (DVec2::new((index % SAMPLE_COUNT).into(), (index / SAMPLE_COUNT).into()) + 0.5)
    });
    let mut best = samples.fold((get_ceiling(room.center), room.center), select_best);
    let mut step = spacing.max_element();
    while step > MIN_CLIMB_STEP {
        let directions = [axis, axis.perp(), axis + axis.perp(), axis - axis.perp()];
        let neighbors = directions.into_iter().flat_map(|direction| [direction, -direction]);
        let next = neighbors.map(|direction| best.1 + direction * step).fold(best, select_best);
        // A gain below the step's resolution is rounding along a level ridge.
        step /= if next.0 > best.0 + 1e-3 { 1.0 } else { 2.0 };
        best = next;
    }
    best.0.round()
}
