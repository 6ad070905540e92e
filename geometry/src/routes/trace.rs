//! Polylines for drawing routes, found on a grid. Route widths do not depend on it.

use std::{cmp::Reverse, collections::BinaryHeap, f64::consts::SQRT_2};

use alcove_scene::Id;
use glam::DVec2;

use super::{ObstacleGraph, Route, RouteLeg};
use crate::{Layout, layout::context::CheckContext, primitives::polygon::Bounds};

const CELL_SIZE_MM: f64 = 90.0;
const MAX_CELLS: f64 = 20_000.0;
/// The distance in mm that a path keeps from obstacles where possible.
const PREFERRED_CLEARANCE_MM: f64 = 480.0;
/// A cell with less clearance, in mm, costs no more, so that a blocked cell can be crossed.
const MIN_CLEARANCE_MM: f64 = 40.0;
/// The offsets in columns and rows to a cell's neighbors, with the length of each step in cells.
const NEIGHBOR_STEPS: [(isize, isize, f64); 8] = [
    (-1, 0, 1.0),
    (1, 0, 1.0),
    (0, -1, 1.0),
    (0, 1, 1.0),
    (-1, -1, SQRT_2),
    (1, -1, SQRT_2),
    (-1, 1, SQRT_2),
    (1, 1, SQRT_2),
];
/// A heap entry has a cell's index in this many low bits and its cost above them, so it compares in one instruction.
const INDEX_BITS: u32 = 24;

/// The drawn path of one leg.
#[derive(Clone, Debug, PartialEq)]
pub struct RoutePolyline {
    pub level: Id,
    pub leg: RouteLeg,
    pub points: Vec<DVec2>,
}

/// One polyline for each distinct leg of `routes`.
pub fn trace_routes<'a>(layout: &Layout, routes: impl IntoIterator<Item = &'a Route>) -> Vec<RoutePolyline> {
    let mut legs: Vec<&RouteLeg> = Vec::new();
    for leg in routes.into_iter().flat_map(|route| &route.legs) {
        if !legs.iter().any(|known| known.ends == leg.ends && known.room == leg.room) {
            legs.push(leg);
        }
    }
    let mut lines = Vec::new();
    for context in CheckContext::iter_space_contexts(layout) {
        let mut here = legs.iter().filter(|leg| layout.get_space_index(&leg.room) == Some(context.space)).peekable();
        let Some(room) = context.iter_rooms().next().filter(|_| here.peek().is_some()) else { continue };
        let grid = ClearanceGrid::new(&context);
        for leg in here {
            let bottleneck_point = leg
                .bottleneck
                .as_ref()
                .filter(|bottleneck| bottleneck.gap.distance < 2.0 * PREFERRED_CLEARANCE_MM)
                .map(|bottleneck| bottleneck.gap.get_midpoint());
            let waypoints: Vec<_> =
                [Some(leg.ends[0]), bottleneck_point, Some(leg.ends[1])].into_iter().flatten().collect();
            let mut points: Vec<_> = waypoints.windows(2).flat_map(|pair| grid.find_path(pair[0], pair[1])).collect();
            points.dedup();
            lines.push(RoutePolyline { level: room.level.clone(), leg: (*leg).clone(), points });
        }
    }
    lines
}

/// The distance from each cell to the nearest obstacle, capped at `PREFERRED_CLEARANCE_MM`.
struct ClearanceGrid {
    origin: DVec2,
    cell_size: f64,
    column_count: usize,
    clearance: Vec<f64>,
    /// The cost of an orthogonal step into each cell.
    step_costs: Vec<f64>,
}

impl ClearanceGrid {
    fn new(context: &CheckContext) -> Self {
        let bounds = Bounds::from_points(context.iter_rooms().flat_map(|room| room.outer.iter().copied()));
        let cell = CELL_SIZE_MM.max((bounds.get_size().element_product() / MAX_CELLS).sqrt());
        let count = (bounds.get_size() / cell).ceil() + 1.0;
        let (column_count, [clearance, step_costs]) = (count.x as usize, Default::default());
        let mut grid = Self { origin: bounds.min, cell_size: cell, column_count, clearance, step_costs };
        let on_floor = |index: usize| {
            if context.find_room_at(grid.get_cell_center(index)).is_some() { PREFERRED_CLEARANCE_MM } else { 0.0 }
        };
        grid.clearance = (0..count.element_product() as usize).map(on_floor).collect();
        for shape in ObstacleGraph::new(context, 0.0).iter_shapes() {
            let (first, last) = (
                grid.get_cell_index(shape.bounds.min - PREFERRED_CLEARANCE_MM),
                grid.get_cell_index(shape.bounds.max + PREFERRED_CLEARANCE_MM),
            );
            for row in first / column_count..=last / column_count {
                for column in first % column_count..=last % column_count {
                    let point = grid.origin + DVec2::new(column as f64, row as f64) * cell;
                    let clearance = &mut grid.clearance[row * column_count + column];
                    // The distance to the bounds is a lower bound, and costs less.
                    if point.max(shape.bounds.min).min(shape.bounds.max).distance_squared(point) < clearance.powi(2) {
                        *clearance = clearance.min(shape.find_closest_point(point).distance(point));
                    }
                }
            }
        }
        let get_step_cost = |clearance: &f64| cell * (PREFERRED_CLEARANCE_MM / clearance.max(MIN_CLEARANCE_MM)).powi(3);
        grid.step_costs = grid.clearance.iter().map(get_step_cost).collect();
        grid
    }

    fn get_cell_center(&self, index: usize) -> DVec2 {
        self.origin
            + DVec2::new((index % self.column_count) as f64, (index / self.column_count) as f64) * self.cell_size
    }

    fn get_cell_index(&self, point: DVec2) -> usize {
        let at = ((point - self.origin) / self.cell_size).round();
        (at.y as usize).min(self.clearance.len() / self.column_count - 1) * self.column_count
            + (at.x as usize).min(self.column_count - 1)
    }

    /// A* search. Cost rises as clearance falls but stays finite in blocked cells, so a path always exists.
    fn find_path(&self, from: DVec2, to: DVec2) -> Vec<DVec2> {
        let (start, end) = (self.get_cell_index(from), self.get_cell_index(to));
        let mut reached = vec![(f64::INFINITY, start); self.clearance.len()];
        let mut pending = BinaryHeap::from([Reverse(start as u64)]);
        let mut visited = vec![false; self.clearance.len()];
        let row_count = self.clearance.len() / self.column_count;
        reached[start].0 = 0.0;
        let get_index = |Reverse(entry): Reverse<u64>| (entry % (1 << INDEX_BITS)) as usize;
        while let Some(at) = pending.pop().map(get_index).filter(|at| *at != end) {
            if std::mem::replace(&mut visited[at], true) {
                continue;
            }
            let (column, row, base_cost) = (at % self.column_count, at / self.column_count, reached[at].0);
            for (column_step, row_step, length) in NEIGHBOR_STEPS {
                let (column, row) = (column.wrapping_add_signed(column_step), row.wrapping_add_signed(row_step));
                if column >= self.column_count || row >= row_count {
                    continue;
                }
                let next = row * self.column_count + column;
                let cost = base_cost + length * self.step_costs[next];
                if cost < reached[next].0 {
                    reached[next] = (cost, at);
                    let center = self.origin + DVec2::new(column as f64, row as f64) * self.cell_size;
                    let estimate = ((cost + center.distance(to)) as u64).min(u64::MAX >> INDEX_BITS);
                    pending.push(Reverse(estimate << INDEX_BITS | next as u64));
                }
            }
        }
        let mut cells: Vec<_> = std::iter::successors(Some(end), |at| (*at != start).then(|| reached[*at].1)).collect();
        cells.reverse();
        let corners = self.simplify_path(&cells);
        [from].into_iter().chain(corners.into_iter().map(|cell| self.get_cell_center(cell))).chain([to]).collect()
    }

    /// The corner cells of a path after every shortcut that does not reduce its clearance.
    fn simplify_path(&self, cells: &[usize]) -> Vec<usize> {
        let (mut corners, mut from) = (Vec::new(), 0);
        for to in 2..cells.len() {
            let (start, end, steps) = (self.get_cell_center(cells[from]), self.get_cell_center(cells[to]), to - from);
            let is_clear = (1..steps).all(|step| {
                let shortcut = self.get_cell_index(start.lerp(end, step as f64 / steps as f64));
                self.clearance[shortcut] >= self.clearance[cells[from + step]] - self.cell_size * 0.8
            });
            if !is_clear {
                from = to - 1;
                corners.push(cells[from]);
            }
        }
        corners
    }
}
