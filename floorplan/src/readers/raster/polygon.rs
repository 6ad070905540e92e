//! Fits the fewest straight edges to a pixel contour, preferring edges that are square to the room's long walls.

use std::f64::consts::FRAC_PI_2;

use alcove_geometry::primitives::{lines::intersect_lines, polygon::compute_signed_area};
use geo::{Area, Simplify, Validation};
use glam::DVec2;

use crate::{outline::OutlinePoint, readers::rings};

/// The cost of one edge, as a squared distance integrated along the contour. It keeps a 5 cm step in a 1 m wall.
const EDGE_COST_M3: f64 = 6e-4;
/// At a low resolution, the cost must still exceed that of a one-pixel step.
const MIN_EDGE_COST_PX3: f64 = 25.0;
/// Multiples of that cost: for an edge in any direction, and for the step between two parallel edges.
const FREE_EDGE_COST_FACTOR: f64 = 3.5;
const STEP_COST_FACTOR: f64 = 1.5;
const MIN_FREE_EDGE_LENGTH_M: f64 = 0.48;
/// An edge of this length defines an axis. A shorter one that is nearly square is a tracing error.
const MIN_AXIS_EDGE_LENGTH_M: f64 = 1.05;
/// The sine of the smallest angle between a free edge and an axis, for a long and for a short edge.
const MIN_SLANT_SINES: [f64; 2] = [0.015, 0.17];
/// Long edges within this angle share an axis.
const AXIS_TOLERANCE_RAD: f64 = 0.03;
const MAX_AXES_PER_ROOM: usize = 4;
const MAX_PARALLEL_SINE: f64 = 0.035;
/// A shorter edge across a corner is a tracing error: at any angle, and if it is square to neither neighbor.
const MAX_NOISE_EDGE_LENGTH_M: f64 = 0.08;
const MAX_SKEWED_EDGE_LENGTH_M: f64 = 0.4;
/// A notch or a bump within both of these is a door frame, an arrow in a doorway or a tracing error.
const MAX_NOTCH_DEPTH_M: f64 = 0.12;
const MAX_NOTCH_WIDTH_M: f64 = 0.25;
/// Bounds the quadratic search.
const MAX_BREAKPOINTS: usize = 400;

/// A room face. The room lies towards `direction.perp()`.
#[derive(Clone, Copy)]
pub struct FittedEdge {
    pub from: DVec2,
    pub to: DVec2,
    pub direction: DVec2,
}

impl FittedEdge {
    pub fn compute_length(self) -> f64 {
        self.from.distance(self.to)
    }

    /// The signed distance of the edge's line from the origin, towards the room.
    pub fn compute_offset(self) -> f64 {
        self.from.dot(self.direction.perp())
    }

    pub fn set_offset(&mut self, offset: f64) {
        let shift = self.direction.perp() * (offset - self.compute_offset());
        (self.from, self.to) = (self.from + shift, self.to + shift);
    }

    pub fn project_point(self, point: DVec2) -> DVec2 {
        self.from + (point - self.from).project_onto_normalized(self.direction)
    }

    /// Returns the intersection with `next`, or the two ends of a square step if they do not meet nearby.
    fn compute_corners(self, next: Self) -> Vec<DVec2> {
        let joint = self.to.midpoint(next.from);
        let max_distance = (self.compute_length().min(next.compute_length()) * 0.45).max(6.0);
        let is_parallel = self.direction.perp_dot(next.direction).abs() < 1e-6;
        match intersect_lines(self.from, self.direction, next.from, next.direction).filter(|_| !is_parallel) {
            Some(crossing) if crossing.distance(joint) < max_distance => vec![crossing],
            _ if is_parallel && self.project_point(joint).distance(next.project_point(joint)) < 1e-3 => Vec::new(),
            _ => {
                let across = if self.compute_length() > next.compute_length() { self } else { next }.direction.perp();
                let find_corner = |edge: Self| {
                    let corner = intersect_lines(edge.from, edge.direction, joint, across);
                    corner.filter(|at| at.distance(joint) < 2.0 * max_distance).unwrap_or(edge.project_point(joint))
                };
                vec![find_corner(self), find_corner(next)]
            }
        }
    }
}

/// The sums of `x`, `y`, `xx`, `xy` and `yy` over the first steps of a contour.
type Moments = [f64; 5];

/// The mean and scatter matrix of the steps between two breakpoints.
struct SpanStatistics {
    ends: [DVec2; 2],
    mean: DVec2,
    scatter: [f64; 3],
}

impl SpanStatistics {
    fn from_range(contour: &[DVec2], moments: &[Moments], start: usize, end: usize) -> Self {
        let [x, y, xx, xy, yy] = std::array::from_fn(|index| moments[end][index] - moments[start][index]);
        let mean = DVec2::new(x, y) / (end - start) as f64;
        Self {
            ends: [contour[start], contour[end]],
            mean,
            scatter: [xx - x * mean.x, xy - x * mean.y, yy - y * mean.y],
        }
    }

    fn compute_error(&self, direction: DVec2) -> f64 {
        let ([xx, xy, yy], normal) = (self.scatter, direction.perp());
        normal.x * normal.x * xx + 2.0 * normal.x * normal.y * xy + normal.y * normal.y * yy
    }

    fn compute_principal_direction(&self) -> DVec2 {
        let [xx, xy, yy] = self.scatter;
        DVec2::from_angle((2.0 * xy).atan2(xx - yy) / 2.0)
    }

    fn to_edge(&self, direction: DVec2) -> FittedEdge {
        let direction = direction * direction.dot(self.ends[1] - self.ends[0]).signum();
        let [from, to] = self.ends.map(|end| self.mean + (end - self.mean).project_onto_normalized(direction));
        FittedEdge { from, to, direction }
    }
}

/// Minimizes the squared error plus a cost per edge, by dynamic programming over the contour's corners.
fn fit_edges(contour: &[DVec2], axes: &[DVec2], pixels_per_meter: f64) -> Vec<FittedEdge> {
    let start = rings::find_max_by_score(0..contour.len(), |index| -contour[*index].element_sum()).unwrap_or_default();
    let closed: Vec<DVec2> = contour[start..].iter().chain(contour.iter().take(start + 1)).copied().collect();
    let mut moments: Vec<Moments> = vec![[0.0; 5]];
    for (index, step) in closed.windows(2).enumerate() {
        let DVec2 { x, y } = step[0].midpoint(step[1]);
        moments.push(std::array::from_fn(|term| moments[index][term] + [x, y, x * x, x * y, y * y][term]));
    }
    let line = geo::LineString::from(rings::from_points(closed.iter().copied()));
    let mut simplifications = [0.75, 1.5, 4.0, 16.0].into_iter().map(|tolerance| line.simplify_idx(tolerance));
    let breakpoints = simplifications.find(|kept| kept.len() <= MAX_BREAKPOINTS).unwrap_or_default();
    let directions: Vec<DVec2> = axes.iter().flat_map(|axis| [*axis, axis.perp()]).collect();
    let (free, edge_cost) = (directions.len(), (EDGE_COST_M3 * pixels_per_meter.powi(3)).max(MIN_EDGE_COST_PX3));
    let get_span =
        |from: usize, to: usize| SpanStatistics::from_range(&closed, &moments, breakpoints[from], breakpoints[to]);

    // `best[end][kind]` is the cost up to breakpoint `end`, and the start of the last edge, whose direction is `kind`.
    let mut best = vec![vec![(f64::INFINITY, 0); free + 1]; breakpoints.len()];
    let find_previous = |best: &[(f64, usize)], kind: usize| {
        let step_cost = |previous| if previous == kind && kind != free { STEP_COST_FACTOR * edge_cost } else { 0.0 };
        let costs = best.iter().enumerate().map(|(previous, (cost, _))| (cost + step_cost(previous), previous));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    };
    for from in 0..breakpoints.len() {
        let entry_costs: Vec<f64> =
            (0..=free).map(|kind| if from == 0 { 0.0 } else { find_previous(&best[from], kind).0 }).collect();
        for (to, best) in best.iter_mut().enumerate().skip(from + 1) {
            let span = get_span(from, to);
            let (chord, principal) = (span.ends[1] - span.ends[0], span.compute_principal_direction());
            let length_m = chord.length() / pixels_per_meter;
            let min_sine = MIN_SLANT_SINES[usize::from(length_m < MIN_AXIS_EDGE_LENGTH_M)];
            let is_slanted = length_m > MIN_FREE_EDGE_LENGTH_M
                && directions.iter().all(|direction| direction.perp_dot(principal).abs() > min_sine);
            for (kind, direction) in directions.iter().chain(is_slanted.then_some(&principal)).enumerate() {
                let factor = if kind == free { FREE_EDGE_COST_FACTOR } else { 1.0 };
                let cost = entry_costs[kind] + factor * edge_cost + span.compute_error(*direction);
                if cost < best[kind].0 && chord.dot(*direction).abs() > chord.length() * 0.7 {
                    best[kind] = (cost, from);
                }
            }
        }
    }
    let (mut edges, mut to, mut kind) = (Vec::new(), breakpoints.len().saturating_sub(1), free);
    while to > 0 {
        kind = find_previous(&best[to], kind).1;
        let span = get_span(best[to][kind].1, to);
        edges.push(span.to_edge(directions.get(kind).copied().unwrap_or(span.compute_principal_direction())));
        to = best[to][kind].1;
    }
    edges.reverse();
    edges
}

/// Fits each of `contours`. Slanted walls are found first, so that all rooms along one share its direction.
pub fn fit_contours(contours: &[Vec<DVec2>], pixels_per_meter: f64) -> Vec<Vec<FittedEdge>> {
    let mut rooms: Vec<_> = contours.iter().map(|contour| fit_edges(contour, &[DVec2::X], pixels_per_meter)).collect();
    let is_long = |edge: &&FittedEdge| edge.compute_length() > MIN_AXIS_EDGE_LENGTH_M * pixels_per_meter;
    let to_angle = |edge: &FittedEdge| (edge.direction.to_angle() + 0.2).rem_euclid(FRAC_PI_2) - 0.2;
    let long_edges = rooms.iter().flatten().filter(is_long).map(|edge| (to_angle(edge), edge.compute_length()));
    let slanted: Vec<(f64, f64)> = long_edges.filter(|(angle, _)| angle.abs() > 1e-6).collect();
    let mut angles = find_cluster_centers(&slanted, AXIS_TOLERANCE_RAD);
    angles.push(0.0);
    for (edges, contour) in rooms.iter_mut().zip(contours) {
        let mut longest: Vec<&FittedEdge> = edges.iter().filter(is_long).collect();
        longest.sort_by(|a, b| b.compute_length().total_cmp(&a.compute_length()));
        let mut axes = Vec::new();
        for axis in longest.into_iter().map(|edge| DVec2::from_angle(find_nearest_value(&angles, to_angle(edge)))) {
            axes.extend((!axes.contains(&axis) && axes.len() < MAX_AXES_PER_ROOM).then_some(axis));
        }
        if !axes.is_empty() && axes != [DVec2::X] {
            *edges = fit_edges(contour, &axes, pixels_per_meter);
        }
    }
    rooms
}

/// The corners where `edges` meet or, if those make no valid polygon, those of `contour` simplified.
pub fn to_ring(edges: &[FittedEdge], contour: &[DVec2], pixels_per_meter: f64) -> Vec<OutlinePoint> {
    let pairs = edges.iter().zip(edges.iter().cycle().skip(1));
    let mut corners: Vec<DVec2> = pairs.flat_map(|(edge, next)| edge.compute_corners(*next)).collect();
    let traced = rings::from_points(contour.iter().copied());
    let is_valid = |corners: &[DVec2]| {
        let ring = rings::from_points(corners.iter().copied());
        rings::compute_area(&ring) > rings::compute_area(&traced) * 0.8 && rings::to_geo_polygon(&ring).is_valid()
    };
    remove_redundant_corners(&mut corners);
    if !is_valid(&corners) {
        // Faces that cross near a corner leave small loops, and the largest piece is the room.
        let pieces = geo::unary_union([&rings::to_geo_polygon(&rings::from_points(corners))]);
        let largest = rings::find_max_by_score(pieces, Area::unsigned_area);
        corners = largest.map(|piece| rings::to_points(&rings::from_geo_ring(piece.exterior()))).unwrap_or_default();
        if compute_signed_area(&corners) * compute_signed_area(contour) < 0.0 {
            corners.reverse();
        }
        remove_redundant_corners(&mut corners);
    }
    if !is_valid(&corners) {
        return rings::from_geo_ring(rings::to_geo_polygon(&traced).simplify(1.6).exterior());
    }
    while let Some(simpler) = (0..corners.len())
        .find_map(|index| remove_short_edge(&corners, index, pixels_per_meter).filter(|it| is_valid(it)))
    {
        corners = simpler;
    }
    rings::from_points(corners)
}

/// `corners` without the edge that starts at `index`, if that edge is a short chamfer, a small step or a side of a
/// small notch.
fn remove_short_edge(corners: &[DVec2], index: usize, pixels_per_meter: f64) -> Option<Vec<DVec2>> {
    let mut simpler = [&corners[index..], &corners[..index]].concat();
    let [start, end, after, .., before] = simpler[..] else { return None };
    let (previous, edge, next) = (start - before, end - start, after - end);
    let is_parallel = |one: DVec2, other: DVec2| one.normalize().perp_dot(other.normalize()).abs() < MAX_PARALLEL_SINE;
    let is_square = |other: DVec2| is_parallel(edge, other) || is_parallel(edge, other.perp());
    let length_m = edge.length() / pixels_per_meter;
    if simpler.len() <= 4 || length_m > MAX_SKEWED_EDGE_LENGTH_M {
        return None;
    }
    if !is_parallel(previous, next) {
        let crossing = intersect_lines(start, previous.normalize(), end, next.normalize())?;
        let is_noise = length_m < MAX_NOISE_EDGE_LENGTH_M || !is_square(previous) && !is_square(next);
        if !is_noise || crossing.distance(start.midpoint(end)) > MAX_SKEWED_EDGE_LENGTH_M * pixels_per_meter {
            return None;
        }
        simpler.splice(..2, [crossing]);
    } else if previous.dot(next) > 0.0
        && length_m < MAX_NOTCH_DEPTH_M
        && previous.length().min(next.length()) < MAX_NOTCH_WIDTH_M * pixels_per_meter
    {
        // The shorter neighbor moves onto the line of the longer.
        let last = simpler.len() - 1;
        if previous.length() > next.length() {
            simpler[2] -= edge
        } else {
            simpler[last] += edge
        }
        let [moved, beyond] =
            if previous.length() > next.length() { [after, simpler[3]] } else { [before, simpler[last - 1]] };
        if !is_parallel(beyond - moved, edge) {
            return None;
        }
        simpler.drain(..2);
    } else {
        return None;
    }
    remove_redundant_corners(&mut simpler);
    Some(simpler)
}

fn remove_redundant_corners(corners: &mut Vec<DVec2>) {
    // Faces that were aligned leave repeated corners and spikes of no width.
    let is_redundant = |corners: &[DVec2], index: usize| {
        let [before, at, after] = [corners.len() - 1, 0, 1].map(|step| corners[(index + step) % corners.len()]);
        (at - before).perp_dot(after - at).abs() < 1e-3
    };
    while let Some(index) = (0..corners.len()).find(|index| is_redundant(corners, *index)) {
        corners.remove(index);
    }
}

/// Groups `(value, weight)` samples that lie within `tolerance` of the heaviest, and returns each group's mean.
pub fn find_cluster_centers(samples: &[(f64, f64)], tolerance: f64) -> Vec<f64> {
    let (mut remaining, mut centers) = (samples.to_vec(), Vec::new());
    while let Some((seed, _)) = rings::find_max_by_score(remaining.iter().copied(), |(_, weight)| *weight) {
        let members: Vec<_> = remaining.extract_if(.., |(value, _)| (*value - seed).abs() <= tolerance).collect();
        let total_weight: f64 = members.iter().map(|(_, weight)| weight).sum();
        centers.push(members.iter().map(|(value, weight)| value * weight).sum::<f64>() / total_weight);
    }
    centers
}

pub fn find_nearest_value(values: &[f64], target: f64) -> f64 {
    rings::find_max_by_score(values.iter().copied(), |value| -(value - target).abs()).unwrap_or(target)
}
