//! Best-first search over position, angle and tilt, for one oriented load along one route segment.
//!
//! Each step is followed by contact resolution, so the search finds gaps much narrower than its cells.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    body::{BodyPose, CollisionBody, CollisionPair},
    frontier::SearchFrontier,
    guide_path::GuidePath,
    item::OrientedLoad,
    segment::{LineSegment, OverheadEdge, RouteSegment, segments_intersect},
    wall_index::{WallIndex, get_line_bounds, has_overlapping_bounds},
};
use crate::primitives::polygon::{Bounds, contains_point};

/// Translation in mm of one step.
const STEP_LENGTH: f64 = 90.0;
/// Upper bound in radians on the rotation of one step.
const MAX_ROTATION_STEP: f64 = 0.2;
/// Side in mm of a cell of the visited set, and its angular size as a fraction of a rotation step.
const CELL_SIZE: f64 = 60.0;
const CELL_ANGLE_FRACTION: f64 = 0.8;
/// Side of a frontier region, in cells.
const REGION_SCALE: f64 = 6.0;
/// Cell size and step length after a contact, as fractions of the defaults.
const CONTACT_CELL_SCALE: f64 = 0.4;
const CONTACT_STEP_SCALE: f64 = 0.5;
/// Upper bound on the factor by which the previous step is extrapolated.
const MAX_EXTRAPOLATION: f64 = 20.0;
/// Maximum displacement in mm by contact resolution.
const MAX_SLIDE_DISTANCE: f64 = 330.0;
/// Maximum distance in mm of the load's center from the walking path.
pub(super) const MAX_PATH_DEVIATION: f64 = 1500.0;
/// Weight in the heuristic of the distance by which the leading end lags behind the path.
const LAG_WEIGHT: f64 = 0.7;
/// A heuristic lower by this many mm counts as progress.
const MIN_PROGRESS: f64 = 20.0;
const TILT_STEP_DEGREES: f64 = 15.0;
/// The tilt index of a load on end.
const ON_END_INDEX: usize = 6;
/// Number of initial angles when entering through a gate, and when starting at a waypoint.
const ENTRY_ANGLE_COUNT: u32 = 4;
const START_ANGLE_COUNT: u32 = 24;
/// Enough for most searches, which then never rehash their cells.
const INITIAL_NODE_CAPACITY: usize = 7000;

/// One pose of a path that the search found.
#[derive(Clone, Copy, Debug)]
pub(super) struct PathStep {
    pub pose: BodyPose,
    pub tilt_index: usize,
}

#[derive(Clone, Copy)]
struct SearchNode {
    pose: BodyPose,
    tilt_index: usize,
    /// The angle of `pose.axis` on the grid, in radians from -π to π. It is kept because `atan2` is slow.
    grid_angle: f64,
    /// The next waypoint.
    waypoint_index: usize,
    parent_index: Option<usize>,
    /// 1, or `CONTACT_CELL_SCALE` after a contact.
    cell_scale: f64,
    /// Whether its center has not yet crossed the first gate.
    is_outside: bool,
}

struct PathSearch<'a> {
    segment: &'a RouteSegment,
    load: &'a OrientedLoad,
    walls: WallIndex,
    /// By tilt index: the overheads that the body is high enough to hit.
    overhead_pairs: Vec<Vec<(Bounds, CollisionPair)>>,
    /// By tilt index.
    bodies: Vec<CollisionBody>,
    guide: GuidePath,
    /// Rotation in radians of one step.
    rotation_step: f64,
    /// The unit vectors at a full and at a `CONTACT_STEP_SCALE` rotation step.
    step_rotations: [DVec2; 2],
    cells_per_radian: f64,
    /// Aligns the grid with the start, so that translating or rotating the home does not change the result.
    grid_rotation: DVec2,
    nodes: Vec<SearchNode>,
    queued_cells: FxHashSet<u64>,
    frontier: SearchFrontier,
}

impl PathStep {
    pub fn get_tilt_degrees(&self) -> f64 {
        get_elevation_index(self.tilt_index) as f64 * TILT_STEP_DEGREES
    }
}

/// The tilt index from 0 to `ON_END_INDEX` with the same angle to the floor as `tilt_index`.
fn get_elevation_index(tilt_index: usize) -> usize {
    tilt_index.min(2 * ON_END_INDEX - tilt_index)
}

/// The bodies of `load`, by tilt index.
pub(super) fn create_bodies(load: &OrientedLoad) -> Vec<CollisionBody> {
    // A sofa's profile is asymmetric, so leaning the other way is a tilt beyond 90°, and not a reversed pose.
    let max_index = match load.can_tilt {
        true if load.profile_sign.is_some() => 2 * ON_END_INDEX,
        true => ON_END_INDEX,
        false => 0,
    };
    (0..=max_index).map(|index| CollisionBody::new(load, index as f64 * TILT_STEP_DEGREES)).collect()
}

/// Whether `load` clears the ceiling between two adjacent tilts, where its diagonal may become vertical.
fn can_change_tilt(segment: &RouteSegment, load: &OrientedLoad, pose: BodyPose, tilt_indices: [usize; 2]) -> bool {
    let vertical_index = load.length.atan2(load.height).to_degrees() / TILT_STEP_DEGREES;
    let [from, to] = tilt_indices.map(|index| get_elevation_index(index) as f64 - vertical_index);
    let half_width = pose.axis.perp() * load.width / 2.0;
    from * to >= 0.0 || segment.ceiling.has_clearance_over_edge(pose.center, half_width, load.length.hypot(load.height))
}

/// The first position on `path` at which `load` would hit the ceiling.
pub(super) fn find_ceiling_collision(segment: &RouteSegment, load: &OrientedLoad, path: &[PathStep]) -> Option<DVec2> {
    let bodies = create_bodies(load);
    let collides = |(step, previous): &(&PathStep, &PathStep)| {
        !segment.ceiling.has_clearance_over_body(&bodies[step.tilt_index], step.pose)
            || step.tilt_index != previous.tilt_index
                && !can_change_tilt(segment, load, previous.pose, [previous.tilt_index, step.tilt_index])
    };
    path.iter().zip(path.first().into_iter().chain(path)).find(collides).map(|(step, _)| step.pose.center)
}

/// Finds a path for `load` to the goal of `segment`, or else returns the furthest position that its center reaches.
///
/// The search stops after `stall_limit` nodes without progress. A node count, unlike a timeout, is deterministic.
pub(super) fn find_path(
    segment: &RouteSegment,
    load: &OrientedLoad,
    with_leaves: bool,
    stall_limit: usize,
) -> Result<Vec<PathStep>, DVec2> {
    let waypoints = &segment.waypoints;
    let guide = GuidePath::new(waypoints);
    let (bounds, radius) =
        (Bounds::from_points(waypoints.iter().copied()), load.length.max(load.height) + MAX_PATH_DEVIATION);
    let is_in_range = |line: &LineSegment| {
        let (middle, radius) = (line[0].midpoint(line[1]), radius + line[0].distance(line[1]) / 2.0);
        Bounds { min: middle, max: middle }.is_near(&bounds, radius) && guide.is_near(middle, radius)
    };
    let walls = segment.walls.iter().chain(segment.leaves.iter().filter(|_| with_leaves)).copied();
    let overheads: Vec<_> = segment.overheads.iter().copied().filter(|overhead| is_in_range(&overhead.line)).collect();
    let bodies = create_bodies(load);
    let rotation_step = (2.0 * STEP_LENGTH / load.length.hypot(load.width)).min(MAX_ROTATION_STEP);
    let mut search = PathSearch {
        segment,
        load,
        walls: WallIndex::new(walls.filter(is_in_range).collect()),
        overhead_pairs: bodies.iter().map(|body| list_overhead_pairs(body, &overheads)).collect(),
        bodies,
        guide,
        rotation_step,
        step_rotations: [1.0, CONTACT_STEP_SCALE].map(|scale| DVec2::from_angle(rotation_step * scale)),
        cells_per_radian: (rotation_step * CELL_ANGLE_FRACTION).recip(),
        grid_rotation: get_start_direction(segment) * DVec2::new(1.0, -1.0),
        nodes: Vec::new(),
        queued_cells: FxHashSet::with_capacity_and_hasher(INITIAL_NODE_CAPACITY, FxBuildHasher),
        frontier: SearchFrontier::default(),
    };
    search.enqueue_start_nodes();
    let goal_index = search.find_goal_node(stall_limit)?;
    let nodes = std::iter::successors(Some(search.nodes[goal_index]), |node| Some(search.nodes[node.parent_index?]));
    let mut path: Vec<_> = nodes.map(|node| PathStep { pose: node.pose, tilt_index: node.tilt_index }).collect();
    if !segment.is_reversed {
        path.reverse();
    }
    Ok(path)
}

fn get_start_direction(segment: &RouteSegment) -> DVec2 {
    match (segment.entry_direction, &segment.waypoints[..]) {
        (Some(direction), _) => direction,
        (None, [first, second, ..]) => (*second - *first).normalize_or(DVec2::Y),
        (None, _) => DVec2::Y,
    }
}

/// Each of `overheads` that `body` is high enough to hit, with the part that hits it.
fn list_overhead_pairs(body: &CollisionBody, overheads: &[OverheadEdge]) -> Vec<(Bounds, CollisionPair)> {
    let mut pairs = Vec::new();
    for OverheadEdge { line, height } in overheads {
        let Some(part_above) = body.get_box_above(*height) else { continue };
        // A sofa on end has the same profile at every height.
        let parts = if body.boxes.len() > 1 { &body.boxes[..] } else { &[part_above] };
        pairs.extend(parts.iter().map(|part| (get_line_bounds(*line), (*part, *line))));
    }
    pairs
}

/// Wraps `angle`, which is less than one turn out of range, to the range from -π to π.
fn wrap_angle(angle: f64) -> f64 {
    if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle }
}

impl PathSearch<'_> {
    fn enqueue_start_nodes(&mut self) {
        let Some(&start) = self.segment.waypoints.first() else { return };
        let is_outside = self.segment.entry_direction.is_some();
        let (direction, angle_count) =
            (get_start_direction(self.segment), if is_outside { ENTRY_ANGLE_COUNT } else { START_ANGLE_COUNT });
        for tilt_index in 0..self.bodies.len() {
            for angle_index in 0..angle_count {
                let rotation = DVec2::from_angle(TAU * f64::from(angle_index) / f64::from(angle_count));
                let setback = self.bodies[tilt_index].half_size.dot(rotation.abs()) + STEP_LENGTH;
                let center = if is_outside { start - direction * setback } else { start };
                let pose = BodyPose { center, axis: direction.rotate(rotation) };
                self.enqueue_node(SearchNode {
                    pose,
                    tilt_index,
                    grid_angle: self.get_grid_angle(pose.axis),
                    waypoint_index: 0,
                    parent_index: None,
                    cell_scale: 1.0,
                    is_outside,
                });
            }
        }
    }

    fn find_goal_node(&mut self, stall_limit: usize) -> Result<usize, DVec2> {
        let segment = self.segment;
        let mut visited_cells = FxHashSet::with_capacity_and_hasher(INITIAL_NODE_CAPACITY / 4, FxBuildHasher);
        let mut buffers = Default::default();
        let (mut min_cost, mut furthest_position) = (f64::MAX, segment.waypoints.first().copied().unwrap_or_default());
        let mut stall_count = 0;
        while let Some(index) = self.frontier.pop() {
            let mut node = self.nodes[index];
            stall_count += 1;
            if stall_count > stall_limit {
                break;
            }
            let Some(pose) = self.resolve_pose(&node, &mut buffers) else { continue };
            // A step in contact advances little, so it needs finer cells. With tilts there would be too many.
            node.cell_scale =
                if pose.center == node.pose.center || self.load.can_tilt { 1.0 } else { CONTACT_CELL_SCALE };
            if pose.axis != node.pose.axis {
                node.grid_angle = self.get_grid_angle(pose.axis);
            }
            node.pose = pose;
            let parent = node.parent_index.map(|parent_index| self.nodes[parent_index]);
            if let (Some(direction), Some(gate), Some(parent)) =
                (segment.entry_direction, segment.gates.first(), parent)
            {
                node.is_outside ^= segments_intersect([parent.pose.center, pose.center], gate.ends);
                // Moving around the outside of the building lowers the heuristic, but cannot reach the goal.
                if node.is_outside && (pose.center - gate.ends[0]).dot(direction) > 0.0 {
                    continue;
                }
            }
            if !node.is_outside && !self.guide.is_near(pose.center, MAX_PATH_DEVIATION)
                || !visited_cells.insert(self.get_cell_keys(&node).0)
            {
                continue;
            }
            node.waypoint_index = self.find_visible_waypoint(&node);
            self.nodes[index] = node;
            let is_on_threshold = |line: LineSegment| self.bodies[node.tilt_index].has_contact(pose, line);
            if !node.is_outside
                && contains_point(&segment.goal, pose.center)
                && !contains_point(&segment.goal_hole, pose.center)
                && !segment.threshold.is_some_and(is_on_threshold)
            {
                return Ok(index);
            }
            let cost = self.estimate_cost(&node);
            if cost < min_cost - MIN_PROGRESS {
                (min_cost, furthest_position, stall_count) = (cost, pose.center, 0);
            }
            self.expand_node(SearchNode { parent_index: Some(index), ..node }, parent);
        }
        Err(furthest_position)
    }

    /// The furthest consecutive waypoint in line of sight. It moves back if a wall now hides the current one.
    fn find_visible_waypoint(&self, node: &SearchNode) -> usize {
        let waypoints = &self.segment.waypoints;
        let is_visible = |point: &DVec2| !self.walls.has_crossing([node.pose.center, *point]);
        let index = waypoints[..=node.waypoint_index].iter().rposition(is_visible).unwrap_or(node.waypoint_index);
        index + waypoints[index + 1..].iter().take_while(|point| is_visible(point)).count()
    }

    /// The collision-free pose nearest to that of `node`, if it can be reached from the parent. Both vectors are
    /// scratch space.
    fn resolve_pose(
        &self,
        node: &SearchNode,
        (pairs, safe_travels): &mut (Vec<CollisionPair>, Vec<f64>),
    ) -> Option<BodyPose> {
        let (body, BodyPose { center, axis }) = (&self.bodies[node.tilt_index], node.pose);
        let half_extent = axis.abs() * body.half_size.x + axis.perp().abs() * body.half_size.y + MAX_SLIDE_DISTANCE;
        let bounds = Bounds { min: center - half_extent, max: center + half_extent };
        pairs.clear();
        self.walls.visit_walls_near(&bounds, |wall| body.boxes.iter().for_each(|part| pairs.push((*part, wall))));
        let overheads = self.overhead_pairs[node.tilt_index].iter();
        pairs.extend(
            overheads.filter(|(line_bounds, _)| has_overlapping_bounds(line_bounds, &bounds)).map(|(_, pair)| *pair),
        );
        let pose = body.resolve_contacts(node.pose, pairs, safe_travels, MAX_SLIDE_DISTANCE)?;
        let start = node.parent_index.map_or(center, |parent_index| self.nodes[parent_index].pose.center);
        let is_tunneling = self.walls.has_crossing([start, pose.center]);
        (!is_tunneling && self.segment.ceiling.has_clearance_over_body(body, pose)).then_some(pose)
    }

    fn expand_node(&mut self, node: SearchNode, parent: Option<SearchNode>) {
        let BodyPose { center, axis } = node.pose;
        let with_step = |offset: DVec2, angle: f64, rotation: DVec2| SearchNode {
            pose: BodyPose { center: center + offset, axis: axis.rotate(rotation) },
            grid_angle: wrap_angle(node.grid_angle + angle),
            ..node
        };
        if let Some(parent) = parent.filter(|_| node.cell_scale < 1.0) {
            // Extrapolating the previous step follows a curve on which the load slides and rotates at once.
            let (offset, angle) = (center - parent.pose.center, wrap_angle(node.grid_angle - parent.grid_angle));
            let scale =
                (offset.length() / STEP_LENGTH).max(angle.abs() / self.rotation_step).recip().min(MAX_EXTRAPOLATION);
            self.enqueue_node(with_step(offset * scale, angle * scale, DVec2::from_angle(angle * scale)));
        }
        let forward = (self.segment.waypoints[node.waypoint_index] - center).normalize_or_zero();
        let scale = node.cell_scale.max(CONTACT_STEP_SCALE);
        for direction in [forward, axis, -axis, axis.perp(), -axis.perp()] {
            let pose = BodyPose { center: center + direction * STEP_LENGTH * scale, axis };
            self.enqueue_node(SearchNode { pose, ..node });
        }
        let rotation = self.step_rotations[usize::from(scale < 1.0)];
        for sign in [1.0, -1.0] {
            self.enqueue_node(with_step(
                DVec2::ZERO,
                sign * self.rotation_step * scale,
                rotation * DVec2::new(1.0, sign),
            ));
        }
        // A box on end can be lowered in either direction.
        if node.tilt_index == ON_END_INDEX && !self.load.uses_profile() {
            self.enqueue_node(with_step(DVec2::ZERO, PI, DVec2::NEG_X));
        }
        for tilt_index in [node.tilt_index.wrapping_sub(1), node.tilt_index + 1] {
            if tilt_index < self.bodies.len()
                && can_change_tilt(self.segment, self.load, node.pose, [node.tilt_index, tilt_index])
            {
                self.enqueue_node(SearchNode { tilt_index, ..node });
            }
        }
    }

    /// Adds `node` to the frontier unless its cell is queued. Collisions are tested when it is popped.
    fn enqueue_node(&mut self, node: SearchNode) {
        if !self.segment.ceiling.fits_under_max_height(self.bodies[node.tilt_index].height) {
            return;
        }
        let (cell_key, region_key) = self.get_cell_keys(&node);
        if self.queued_cells.insert(cell_key) {
            self.frontier.push(region_key, self.estimate_cost(&node), self.nodes.len());
            self.nodes.push(node);
        }
    }

    /// The heuristic in mm: the center's remaining path length, plus `LAG_WEIGHT` times the leading end's lag.
    fn estimate_cost(&self, node: &SearchNode) -> f64 {
        let (waypoints, BodyPose { center, axis }) = (&self.segment.waypoints, node.pose);
        let index = node.waypoint_index;
        let center_cost = center.distance(waypoints[index]) + self.guide.get_remaining_length(index);
        let half_size = self.bodies[node.tilt_index].half_size;
        let (half_length, long_axis) =
            if half_size.x >= half_size.y { (half_size.x, axis) } else { (half_size.y, axis.perp()) };
        let ends = [center + long_axis * half_length, center - long_axis * half_length];
        let end_cost = self.guide.measure_leading_point(ends, index).unwrap_or(center_cost);
        center_cost + LAG_WEIGHT * (end_cost - (center_cost - half_length).max(0.0)).max(0.0)
    }

    fn get_grid_angle(&self, axis: DVec2) -> f64 {
        self.grid_rotation.rotate(axis).to_angle()
    }

    /// The keys of the cell and of the frontier region that hold `node`.
    #[inline]
    fn get_cell_keys(&self, node: &SearchNode) -> (u64, u64) {
        /// Keeps coordinates positive, and a straight entry off the cell boundaries.
        const GRID_OFFSET: f64 = 30_000.37;
        let position = self.grid_rotation.rotate(node.pose.center - self.segment.waypoints[0]) * CELL_SIZE.recip();
        let angle = node.grid_angle * self.cells_per_radian;
        let get_key = |density: f64| {
            let quantize = |value: f64| u64::from((value * density + GRID_OFFSET) as i32 as u16);
            let layer = node.tilt_index as u64 | u64::from(density > 1.0) << 4;
            layer << 48 | quantize(position.x) << 32 | quantize(position.y) << 16 | quantize(angle)
        };
        (get_key(if node.cell_scale < 1.0 { CONTACT_CELL_SCALE.recip() } else { 1.0 }), get_key(REGION_SCALE.recip()))
    }
}
