//! Pitched roofs. An outline is covered with overlapping rectangles, each of which gets a ridge.

use alcove_scene::RoofShape;
use glam::{DVec2, DVec3};

use super::SiteFrame;
use crate::primitives::{polygon::Bounds, sorting::CompactSort};

/// Rise over run: 35°.
const ROOF_PITCH: f64 = 0.7;
/// A deep building gets a shallower pitch.
const MAX_RIDGE_HEIGHT_MM: f64 = 3600.0;
const MAX_RIDGE_COUNT: usize = 8;
/// Corners nearer than this on one axis share a grid line.
const MIN_CELL_MM: f64 = 400.0;
const MAX_CELLS_PER_AXIS: f64 = 32.0;
/// A part that projects less from a larger one is a step in the facade, and not a wing with a cross gable.
const MIN_WING_LENGTH_MM: f64 = 2000.0;

/// One ridge over a rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roof {
    /// Without the overhang. The ridge follows its axis.
    pub frame: SiteFrame,
    pub overhang: f64,
    /// The height of the eaves.
    pub bottom: f64,
    pub is_hipped: bool,
}

impl Roof {
    pub fn get_top(&self) -> f64 {
        self.bottom + ((self.frame.half_size.y + self.overhang) * ROOF_PITCH).min(MAX_RIDGE_HEIGHT_MM)
    }

    /// The two slopes, the two ends and the underside of a convex solid.
    pub fn list_faces(&self) -> [Vec<DVec3>; 5] {
        let [a, b, c, d] = self.frame.to_ring(self.overhang).map(|corner| corner.extend(self.bottom));
        let half = self.frame.half_size;
        let half_length = if self.is_hipped { (half.x - half.y).max(1.0) } else { half.x + self.overhang };
        let [start, end] = [-half_length, half_length].map(|x| self.frame.to_plan(DVec2::X * x).extend(self.get_top()));
        [vec![a, b, end, start], vec![c, d, start, end], vec![b, c, end], vec![d, a, start], vec![d, c, b, a]]
    }
}

/// The roofs of `shape` over the area that `contains` describes. `corners` include that area's corners.
pub(super) fn cover_with_roofs(
    (shape, overhang, bottom): (RoofShape, f64, f64),
    axis: DVec2,
    corners: &[DVec2],
    contains: &dyn Fn(DVec2) -> bool,
) -> Vec<Roof> {
    if shape == RoofShape::Flat || corners.is_empty() {
        return Vec::new();
    }
    let [xs, ys] = [axis, axis.perp()].map(|direction| list_grid_lines(corners, direction));
    let (column_count, row_count) = (xs.len() - 1, ys.len() - 1);
    // Per cell: `None` outside the area, and otherwise its area until a roof covers it.
    let mut cells: Vec<Option<f64>> = Vec::new();
    for (y, x) in ys.windows(2).flat_map(|y| xs.windows(2).map(move |x| (y, x))) {
        let center = axis.rotate(DVec2::new(x[0].midpoint(x[1]), y[0].midpoint(y[1])));
        cells.push(contains(center).then_some((x[1] - x[0]) * (y[1] - y[0])));
    }
    let mut roofs: Vec<Roof> = Vec::new();
    while roofs.len() < MAX_RIDGE_COUNT {
        let Some([left, right, first_row, end_row]) = find_best_rectangle(&cells, column_count, row_count) else {
            break;
        };
        for row in first_row..end_row {
            cells[row * column_count..][left..right].fill(Some(0.0));
        }
        let (min, max) = (DVec2::new(xs[left], ys[first_row]), DVec2::new(xs[right], ys[end_row]));
        let frame = SiteFrame { center: axis.rotate(min.midpoint(max)), axis, half_size: (max - min) / 2.0 };
        let mut frame = if frame.half_size.x < frame.half_size.y { frame.to_facing(axis) } else { frame };
        if shape == RoofShape::Gable {
            frame = roofs.iter().find_map(|main| join_gabled_roof(frame, main)).unwrap_or(frame);
        }
        roofs.push(Roof { frame, overhang, bottom, is_hipped: shape == RoofShape::Hip });
    }
    roofs
}

/// `frame` adapted to the earlier roof `main`, or `None` if they do not overlap. A step keeps the direction of the main
/// ridge. A wing's ridge ends at the main ridge, since it would otherwise make a second gable on the far side.
fn join_gabled_roof(frame: SiteFrame, main: &Roof) -> Option<SiteFrame> {
    let Bounds { mut min, mut max } = Bounds::from_points(frame.to_ring(0.0).map(|corner| main.frame.to_local(corner)));
    let half = main.frame.half_size;
    if (max.min(half) - min.max(-half)).min_element() < MIN_CELL_MM / 2.0 {
        return None;
    }
    let (before, after) = (-half - min, max - half);
    let projection = before.max(after);
    if projection.y < MIN_WING_LENGTH_MM {
        return Some(frame.to_facing(main.frame.axis.perp()));
    }
    if projection.x < MIN_CELL_MM / 2.0 && max.x - min.x <= 2.0 * half.y {
        match (before.y < MIN_CELL_MM / 2.0, after.y < MIN_CELL_MM / 2.0) {
            (true, _) => min.y = min.y.max(main.overhang),
            (_, true) => max.y = max.y.min(-main.overhang),
            _ => {}
        }
    } else if max.x - min.x > max.y - min.y {
        return Some(frame);
    }
    let trimmed =
        SiteFrame { center: main.frame.to_plan(min.midpoint(max)), half_size: (max - min) / 2.0, ..main.frame };
    Some(trimmed.to_facing(main.frame.axis))
}

fn list_grid_lines(corners: &[DVec2], direction: DVec2) -> Vec<f64> {
    let mut lines: Vec<f64> = corners.iter().map(|corner| corner.dot(direction)).collect();
    lines.sort_compact_by(f64::total_cmp);
    let (min, max) = (lines[0], lines[lines.len() - 1]);
    lines.dedup_by(|next, kept| *next - *kept < MIN_CELL_MM.max((max - min) / MAX_CELLS_PER_AXIS));
    lines.last_mut().into_iter().for_each(|last| *last = max);
    lines
}

/// The maximal rectangle of inside cells that has the most uncovered area, as its column range and its row range.
fn find_best_rectangle(cells: &[Option<f64>], column_count: usize, row_count: usize) -> Option<[usize; 4]> {
    let (mut best, mut best_score) = (None, (0.0, 0));
    for first_row in 0..row_count {
        let mut columns = vec![Some(0.0); column_count];
        for row in first_row..row_count {
            let (mut left, mut area) = (0, 0.0);
            for (index, column) in columns.iter_mut().enumerate() {
                *column = column.zip(cells[row * column_count + index]).map(|(sum, cell)| sum + cell);
                let Some(column_area) = *column else {
                    (left, area) = (index + 1, 0.0);
                    continue;
                };
                area += column_area;
                let score = (area.round(), (index + 1 - left) * (row + 1 - first_row));
                if area > 0.0 && score > best_score {
                    (best, best_score) = (Some([left, index + 1, first_row, row + 1]), score);
                }
            }
        }
    }
    best
}
