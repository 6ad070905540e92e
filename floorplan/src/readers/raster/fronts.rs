//! Finds worktops and wardrobes that are drawn only as a thin line before a wall, which the network often misses.

use std::ops::Range;

use alcove_geometry::primitives::polygon::Bounds;
use glam::DVec2;

use super::{TraceContext, rectangles::OrientedRectangle, segmentation::Segmentation};
use crate::readers::rings;

const DEPTHS_M: Range<f64> = 0.45..0.76;
const MIN_LENGTH_M: f64 = 0.9;
/// A line has this much more ink than the floor at `FLOOR_OFFSET_PX` on both sides of it.
const MIN_CONTRAST: f32 = 0.06;
const FLOOR_OFFSET_PX: f64 = 3.0;
/// A line continues across a gap of this length, where another line or a label crosses it.
const MAX_GAP_M: f64 = 0.16;
const MIN_DRAWN_FRACTION: f64 = 0.82;
/// A line this near the center of a text is the text's own strokes, or its dimension line.
const MAX_TEXT_DISTANCE_M: f64 = 0.12;
/// A dimension line has this much ink on both sides of it, within this distance of an end.
const MIN_ARROWHEAD_INK: f32 = 0.4;
const ARROWHEAD_DISTANCES_M: Range<f64> = 0.05..0.24;

/// Whether `point` is darker than the floor on both sides of it in the unit direction `across`.
fn is_on_line(segmentation: &Segmentation, point: DVec2, across: DVec2) -> bool {
    let get_ink = |offset: f64| segmentation.ink.sample(point + across * offset);
    get_ink(0.0) - get_ink(FLOOR_OFFSET_PX).max(get_ink(-FLOOR_OFFSET_PX)) > MIN_CONTRAST
}

/// Whether the line that leaves `end` in the unit `direction` widens to an arrowhead there.
fn has_arrowhead(end: DVec2, direction: DVec2, context: &TraceContext) -> bool {
    let [first, last] =
        [ARROWHEAD_DISTANCES_M.start, ARROWHEAD_DISTANCES_M.end].map(|it| (it * context.pixels_per_meter) as i32);
    let is_wide = |step: &i32| {
        let get_ink =
            |side: f64| context.segmentation.ink.sample(end + direction.rotate(DVec2::new((*step).into(), side)));
        [-1.5, 0.0, 1.5].into_iter().all(|side| get_ink(side) > MIN_ARROWHEAD_INK)
    };
    (first..last).filter(is_wide).count() >= 2
}

/// Whether a line joins the front of `cabinet` to its wall, within a few pixels of `offset` along that wall.
pub fn has_drawn_side(cabinet: OrientedRectangle, offset: f64, segmentation: &Segmentation) -> bool {
    let OrientedRectangle { along, bounds } = cabinet;
    let depths = bounds.min.y as i32 + 3..bounds.max.y as i32 - 1;
    (-4..=4).any(|shift| {
        let to_point = |depth: i32| along.rotate(DVec2::new(offset + f64::from(shift), depth.into()));
        let drawn_count = depths.clone().filter(|depth| is_on_line(segmentation, to_point(*depth), along)).count();
        drawn_count as f64 > depths.len() as f64 * MIN_DRAWN_FRACTION
    })
}

/// The rectangle between the face `[from, to]` and the longest line that is parallel to it at a cabinet's depth.
pub fn find_drawn_front([from, to]: [DVec2; 2], context: &TraceContext) -> Option<OrientedRectangle> {
    let TraceContext { segmentation, texts, pixels_per_meter } = *context;
    let along = (to - from).try_normalize()?;
    let find_longest_run = |depth: usize| {
        let is_line = |step: &usize| {
            is_on_line(segmentation, from + along.rotate(DVec2::new(*step as f64, depth as f64) + 0.5), along.perp())
        };
        let steps = Vec::from_iter((0..from.distance(to) as usize).filter(is_line));
        let run = steps.chunk_by(|a, b| ((b - a) as f64) < MAX_GAP_M * pixels_per_meter).max_by_key(|run| run.len())?;
        let (start, end) = (*run.first()? as f64, *run.last()? as f64 + 1.0);
        (end - start > MIN_LENGTH_M * pixels_per_meter && run.len() as f64 > (end - start) * MIN_DRAWN_FRACTION)
            .then_some((run.len(), DVec2::new(start, 0.0), DVec2::new(end, depth as f64 + 0.5)))
    };
    let depths = (DEPTHS_M.start * pixels_per_meter) as usize..(DEPTHS_M.end * pixels_per_meter) as usize;
    let (_, min, max) = depths.filter_map(find_longest_run).max_by_key(|(length, ..)| *length)?;
    let front = [DVec2::new(min.x, max.y), max].map(|end| from + along.rotate(end));
    let is_text =
        texts.iter().any(|text| rings::measure_distance(front, text.center) < MAX_TEXT_DISTANCE_M * pixels_per_meter);
    // A dimension line runs from wall to wall, except where its arrowheads interrupt it.
    let ends = [0.0, from.distance(to)].map(|offset| from + along.rotate(DVec2::new(offset, max.y)));
    let is_arrow = max.x - min.x > from.distance(to) - 2.0 * ARROWHEAD_DISTANCES_M.end * pixels_per_meter
        && has_arrowhead(ends[0], along, context)
        && has_arrowhead(ends[1], -along, context);
    if is_text || is_arrow {
        return None;
    }
    let corner = DVec2::new(from.dot(along), from.dot(along.perp()));
    Some(OrientedRectangle { along, bounds: Bounds { min: corner + min, max: corner + max } })
}
