//! A bit grid of the positions at which a person can stand. It only ranks candidates; the checks use exact routes.

use std::ops::Range;

use glam::DVec2;

use super::{
    MM2_PER_M2,
    rect::{OrientedRect, PlanSegment},
};
use crate::{plan::RoomShape, primitives::polygon::Bounds};

/// The number of cells in a row, which is one `u128`.
const MAX_CELL_COUNT: usize = 128;
const MIN_CELL_SIZE_MM: f64 = 40.0;
/// About the resolution of `RoomGrid::measure_walks`.
const WALK_STEP_MM: f64 = 180.0;

/// The division of a room into square cells, aligned with its walls.
#[derive(Clone, Copy, Debug)]
pub(super) struct RoomGrid {
    /// Rotates plan coordinates into the grid's frame.
    rotation: DVec2,
    origin: DVec2,
    cell_size: f64,
    row_count: usize,
}

/// One bit for each cell of a `RoomGrid`, by row.
#[derive(Clone, Debug)]
pub(super) struct CellSet(Vec<u128>);

/// The result of `RoomGrid::merge_rows`.
pub(super) struct MergedCellSet(Vec<u128>);

impl RoomGrid {
    /// A grid that covers `outline`, with its rows along the unit vector `axis`.
    pub fn new(outline: impl Iterator<Item = DVec2>, axis: DVec2) -> Self {
        let rotation = DVec2::new(axis.x, -axis.y);
        let bounds = Bounds::from_points(outline.map(|point| rotation.rotate(point)));
        let cell_size = (bounds.get_size().max_element() / (MAX_CELL_COUNT - 2) as f64).max(MIN_CELL_SIZE_MM);
        let row_count = ((bounds.get_size().y / cell_size) as usize + 2).min(MAX_CELL_COUNT);
        Self { rotation, origin: bounds.min - cell_size / 2.0, cell_size, row_count }
    }

    /// The cells inside `ring`, by the even-odd rule.
    pub fn rasterize_ring(&self, ring: &[DVec2]) -> CellSet {
        let mut rows = vec![0; self.row_count];
        self.toggle_ring(&mut rows, ring);
        CellSet(rows)
    }

    /// Inverts the bits of `rows` that are inside `ring`, and returns the range of rows that it touched.
    fn toggle_ring(&self, rows: &mut [u128], ring: &[DVec2]) -> Range<usize> {
        let to_vertex = |point: &DVec2| {
            let cell = (self.rotation.rotate(*point) - self.origin) / self.cell_size;
            // `f64::ceil` is a library call on baseline x86-64.
            let row = (cell.y as u32).min(self.row_count as u32);
            (cell, (row as usize + usize::from(f64::from(row) < cell.y)).min(self.row_count))
        };
        let Some(mut previous) = ring.last().map(to_vertex) else { return 0..0 };
        let mut touched = previous.1..previous.1;
        for vertex in ring.iter().map(to_vertex) {
            let ((a, a_row), (b, b_row)) = (std::mem::replace(&mut previous, vertex), vertex);
            touched = touched.start.min(b_row)..touched.end.max(b_row);
            let (edge_rows, slope) = (a_row.min(b_row)..a_row.max(b_row), (b.x - a.x) / (b.y - a.y));
            let get_mask = |row: usize| {
                u128::MAX.checked_shl((a.x + (f64::from(row as u32) - a.y) * slope + 1.0) as u32).unwrap_or(0)
            };
            // Most edges are parallel to a wall, and so have one mask for all their rows.
            let first_mask = get_mask(edge_rows.start);
            if edge_rows.is_empty() || get_mask(edge_rows.end - 1) == first_mask {
                rows[edge_rows].iter_mut().for_each(|bits| *bits ^= first_mask);
            } else {
                edge_rows.for_each(|row| rows[row] ^= get_mask(row));
            }
        }
        touched
    }

    /// Whether one of `cells` is inside `rect`.
    pub fn has_cell_in(&self, cells: &CellSet, rect: &OrientedRect) -> bool {
        rect.half_size.min_element() > self.cell_size && self.has_cell_at(cells, rect.center)
            || cells.intersects(&self.rasterize_rect(rect))
    }

    pub fn rasterize_rect(&self, rect: &OrientedRect) -> CellSet {
        self.rasterize_ring(&rect.get_corners())
    }

    /// Removes from `cells` those within `radius` mm of `rect`.
    pub fn remove_obstacle(&self, cells: &mut CellSet, rect: &OrientedRect, radius: f64) {
        /// The vertices of a polyline around a quarter of the unit circle.
        const ARC: [(f64, f64); 3] = [(1.0, 0.199), (0.721, 0.721), (0.199, 1.0)];
        let mut ring = [DVec2::ZERO; 4 * ARC.len()];
        for (corner, (x, y)) in [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].into_iter().enumerate() {
            for step in 0..ARC.len() {
                let (arc_x, arc_y) = ARC[if x * y > 0.0 { step } else { ARC.len() - 1 - step }];
                ring[corner * ARC.len() + step] =
                    rect.get_point(x * (rect.half_size.x + arc_x * radius), y * (rect.half_size.y + arc_y * radius));
            }
        }
        let mut covered = [0; MAX_CELL_COUNT];
        self.toggle_ring(&mut covered, &ring).for_each(|row| cells.0[row] &= !covered[row]);
    }

    /// The cells inside one of `rooms` and outside `islands` that are at least `radius` mm from `walls`.
    pub fn find_walkable_cells(
        &self,
        rooms: &[&RoomShape],
        islands: &[Vec<DVec2>],
        walls: &[PlanSegment],
        radius: f64,
    ) -> CellSet {
        let mut cells = CellSet(vec![0; self.row_count]);
        for room in rooms {
            cells.0.iter_mut().zip(self.rasterize_ring(&room.outer).0).for_each(|(row, other)| *row |= other);
        }
        islands.iter().for_each(|ring| cells.subtract(&self.rasterize_ring(ring)));
        walls.iter().for_each(|wall| self.remove_obstacle(&mut cells, &OrientedRect::from_edge(*wall, 0.0), radius));
        cells
    }

    pub fn has_cell_at(&self, cells: &CellSet, point: DVec2) -> bool {
        let cell = (self.rotation.rotate(point) - self.origin) / self.cell_size + 0.5;
        cells.0.get(cell.y as usize).and_then(|row| row.checked_shr(cell.x as u32)).is_some_and(|bits| bits & 1 == 1)
    }

    /// The number of cells in one step of `measure_walks`.
    fn get_stride(&self) -> usize {
        ((WALK_STEP_MM / self.cell_size).round() as usize).max(1)
    }

    /// `cells` with the rows of each step merged into one, for `measure_walks`.
    pub fn merge_rows(&self, cells: &CellSet) -> MergedCellSet {
        MergedCellSet(
            cells.0.chunks(self.get_stride()).map(|rows| rows.iter().fold(0, |bits, row| bits | row)).collect(),
        )
    }

    /// The approximate length in mm of the shortest walk over `cells` from `start` to each of `goals`, or infinity.
    ///
    /// Walkable cells keep a person's radius from each obstacle, so no step is long enough to cross one.
    pub fn measure_walks(&self, cells: &MergedCellSet, start: &MergedCellSet, goals: &[MergedCellSet]) -> Vec<f64> {
        let (stride, mut lengths) = (self.get_stride(), vec![f64::INFINITY; goals.len()]);
        let widen = |row: u128| if row == 0 { 0 } else { (0..stride).fold(row, |it, _| it | it << 1 | it >> 1) };
        let mut reached = Vec::from_iter(cells.0.iter().zip(&start.0).map(|(row, start)| row & start));
        for step_count in 0_u32.. {
            for (goal, length) in goals.iter().zip(&mut lengths).filter(|(_, length)| length.is_infinite()) {
                if goal.0.iter().zip(&reached).any(|(row, other)| row & other != 0) {
                    *length = f64::from(step_count) * stride as f64 * self.cell_size;
                }
            }
            let (mut previous, mut has_grown) = (0, false);
            for index in 0..reached.len() {
                let (row, neighbors) = (reached[index], previous | reached.get(index + 1).unwrap_or(&0));
                // Diagonal moves on every other step approximate Euclidean distance by an octagon.
                let grown = if step_count % 2 == 0 { widen(row) | neighbors } else { widen(row | neighbors) };
                (reached[index], previous) = (grown & cells.0[index], row);
                has_grown |= reached[index] != row;
            }
            if !has_grown || lengths.iter().all(|length| length.is_finite()) {
                break;
            }
        }
        lengths
    }

    /// The area of the `cells` that are not in `subset`.
    pub fn get_area_difference_m2(&self, cells: &CellSet, subset: &CellSet) -> f64 {
        let differing = cells.0.iter().zip(&subset.0).filter(|(row, other)| row != other);
        self.convert_to_m2(differing.map(|(row, other)| (row ^ other).count_ones()).sum())
    }

    fn convert_to_m2(&self, cell_count: u32) -> f64 {
        f64::from(cell_count) * self.cell_size * self.cell_size / MM2_PER_M2
    }

    pub fn get_area_m2(&self, cells: &CellSet) -> f64 {
        self.convert_to_m2(cells.0.iter().map(|row| row.count_ones()).sum())
    }
}

impl CellSet {
    pub fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row &= !other);
    }

    pub fn intersect(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(row, other)| row & other).collect())
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(row, other)| row & other != 0)
    }

    /// Whether a cell is in this set, in `a` and in `b`.
    pub fn intersects_both(&self, a: &Self, b: &Self) -> bool {
        self.0.iter().zip(&a.0).zip(&b.0).any(|((row, a), b)| row & a & b != 0)
    }

    /// The cells of this set that are connected to `start`.
    pub fn flood_fill(&self, start: &Self) -> Self {
        // The runs of `free` bits that hold one of `seeds`. A row has few runs.
        let fill_row = |mut free: u128, mut seeds: u128| {
            let mut filled = 0;
            while seeds != 0 {
                // Adding its lowest bit carries through the lowest run, and clears it.
                let higher_runs = free & free.wrapping_add(free & free.wrapping_neg());
                if seeds & !higher_runs != 0 {
                    filled |= free ^ higher_runs;
                }
                (free, seeds) = (higher_runs, seeds & higher_runs);
            }
            filled
        };
        let mut reached = vec![0_u128; self.0.len()];
        let last_row = reached.len().saturating_sub(1);
        // Sweeps alternate in direction. After the first, one that adds no cell ends the fill.
        for sweep_index in 0_u32.. {
            let (mut previous_row, mut has_changed) = (0, sweep_index == 0);
            for index in 0..reached.len() {
                let row = if sweep_index % 2 == 0 { index } else { last_row - index };
                let unreached = self.0[row] & !reached[row];
                let seeds = (previous_row | start.0[row]) & unreached;
                if seeds != 0 {
                    reached[row] |= if seeds == unreached { seeds } else { fill_row(unreached, seeds) };
                    has_changed = true;
                }
                previous_row = reached[row];
            }
            if !has_changed {
                break;
            }
        }
        Self(reached)
    }
}
