//! How far an item is in people's way. The findings and the arranger's search both use these measures.

use glam::DVec2;

use crate::{
    primitives::polygon::{find_closest_on_segment, iter_edges},
    routes::direct_paths::{DirectPath, DoorApproach},
};

/// The gaps in mm at which an item is wholly in the way, and clear of it.
type GapRange = (f64, f64);

/// Between a freestanding table's chairs and a direct path or the entry axis.
const TRAFFIC_GAP_RANGE_MM: GapRange = (250.0, 650.0);
/// Between any table's chairs and the approach to a door.
const TABLE_DOOR_GAP_RANGE_MM: GapRange = (300.0, 950.0);
/// Between a table's chairs and a sofa, and between those and the floor that the sofa looks across.
const TABLE_SOFA_GAP_RANGE_MM: GapRange = (350.0, 800.0);
pub(crate) const TABLE_VIEW_GAP_RANGE_MM: GapRange = (350.0, 1000.0);
/// That floor starts and ends at these distances from the front of the sofa's seat.
const VIEW_RANGE_MM: [f64; 2] = [500.0, 2200.0];
/// Between the middle of a bed's head and the approach to a door.
const BED_DOOR_GAP_RANGE_MM: GapRange = (900.0, 1500.0);
/// The least extent of a bed's head under a window, which then hinders its curtains.
const MIN_WINDOW_OVERLAP_EXTENT: f64 = 0.35;
/// A sofa faces a door that is within the first distance of its center line, and the second of its front.
const MAX_FACED_DOOR_OFFSET_MM: DVec2 = DVec2::new(1100.0, 2200.0);
const FACING_DOOR_MIN_COSINE: f64 = 0.7;

/// The distance in mm from an item to a line segment.
pub(crate) type GapMeasure<'a> = &'a dyn Fn([DVec2; 2]) -> f64;

/// From 0 to 1, for the smallest of `gaps`.
fn grade_gaps(gaps: impl Iterator<Item = f64>, (min_gap, max_gap): GapRange) -> f64 {
    ((max_gap - gaps.fold(max_gap, f64::min)) / (max_gap - min_gap)).min(1.0)
}

/// From 0 to 1, how closely `paths` and `entry_axis` pass a freestanding table with its chairs.
pub(crate) fn measure_table_traffic(
    paths: &[DirectPath],
    entry_axis: Option<[DVec2; 2]>,
    measure_gap: GapMeasure,
) -> f64 {
    grade_gaps(paths.iter().map(|path| path.segment).chain(entry_axis).map(measure_gap), TRAFFIC_GAP_RANGE_MM)
}

/// From 0 to 1, how close a table with its chairs is to a doorway, whether or not it stands at a wall.
pub(crate) fn measure_table_door_proximity(approaches: &[DoorApproach], measure_gap: GapMeasure) -> f64 {
    grade_gaps(approaches.iter().map(|it| measure_gap(it.segment) - it.spread), TABLE_DOOR_GAP_RANGE_MM)
}

/// From 0 to 1, how closely a table with its chairs crowds a sofa and the floor in front of it.
///
/// `seat` are the corners of the sofa without any chaise, from one end of its back edge. `view_distance` is the free
/// distance in mm in front of it.
pub(crate) fn measure_table_crowding(seat: [DVec2; 4], view_distance: f64, measure_gap: GapMeasure) -> f64 {
    let front = (seat[3] - seat[0]).normalize_or_zero();
    let [near, far] = VIEW_RANGE_MM.map(|distance| front * distance.min(view_distance));
    let view_edges = [seat[2], seat[3]].map(|corner| [corner + near, corner + far]);
    grade_gaps(iter_edges(&seat).map(measure_gap), TABLE_SOFA_GAP_RANGE_MM)
        .max(grade_gaps(view_edges.into_iter().map(measure_gap), TABLE_VIEW_GAP_RANGE_MM))
}

/// From 0 to 1, how close `head`, the middle of a bed's back edge, is to a doorway.
pub(crate) fn measure_bed_door_proximity(approaches: &[DoorApproach], head: DVec2) -> f64 {
    let measure_gap = |it: &DoorApproach| find_closest_on_segment(it.segment, head).distance(head) - it.spread;
    grade_gaps(approaches.iter().map(measure_gap), BED_DOOR_GAP_RANGE_MM)
}

/// From 0 to 1, how far a bed's head that is `width` mm wide is under a window, given the `overlap` in mm with it.
pub(crate) fn grade_window_overlap(overlap: f64, width: f64) -> f64 {
    if overlap > 0.0 { MIN_WINDOW_OVERLAP_EXTENT.max(overlap / width).min(1.0) } else { 0.0 }
}

/// Whether a sofa that looks along `front` from `front_center`, the middle of its front edge, has a doorway just ahead.
pub(crate) fn is_facing_door(approaches: &[DoorApproach], front_center: DVec2, front: DVec2) -> bool {
    approaches.iter().any(|DoorApproach { segment: [door, end], .. }| {
        let offset = DVec2::new(front.perp_dot(*door - front_center).abs(), front.dot(*door - front_center));
        offset.y > 0.0
            && offset.cmplt(MAX_FACED_DOOR_OFFSET_MM).all()
            && (*door - *end).normalize_or_zero().dot(front) > FACING_DOOR_MIN_COSINE
    })
}
