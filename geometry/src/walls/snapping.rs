//! Pointer snapping while walls are drawn or dragged. Typed lengths are never snapped.

use alcove_scene::{Home, Id, Units, WallKind};
use glam::DVec2;

use crate::{
    Plan,
    primitives::{lines::intersect_lines, polygon::find_closest_on_segment, sorting::CompactSort},
};

/// Drawn lines snap to multiples of this many degrees.
const ANGLE_STEP_DEGREES: f64 = 45.0;

/// The points and lines to which a pointer snaps.
#[derive(Clone, Debug, Default)]
pub struct SnapTargets {
    pub points: Vec<DVec2>,
    pub lines: Vec<[DVec2; 2]>,
    /// The step in mm to which an unconstrained length is rounded.
    pub grid_step: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SnappedPoint {
    pub position: DVec2,
    /// A line from each target point with which the position is aligned.
    pub guides: Vec<[DVec2; 2]>,
}

fn get_grid_step(units: Units) -> f64 {
    if units == Units::Metric { 10.0 } else { 12.7 }
}

impl SnapTargets {
    /// For drawing: the faces of a level's walls, and the corners of its rooms and of those below.
    pub fn from_wall_faces(home: &Home, plan: &Plan, level: &Id, below: Option<&Id>) -> Self {
        let walls = plan.walls.iter().filter(|wall| wall.level == *level);
        let rooms = plan.rooms.iter().filter(|room| room.level == *level || Some(&room.level) == below);
        let freestanding =
            walls.clone().filter(|wall| wall.rooms[0] == wall.rooms[1] && wall.kind != WallKind::Divider);
        let ends = freestanding.flat_map(|wall| wall.faces.concat());
        Self {
            points: rooms.flat_map(|room| room.outer.iter().copied()).chain(ends).collect(),
            lines: walls.flat_map(|wall| wall.faces).collect(),
            grid_step: get_grid_step(home.settings.units),
        }
    }

    /// For dragging: the corners and wall lines of `level`, except `excluded_corners` and their walls.
    pub fn from_wall_lines(home: &Home, level: &Id, excluded_corners: &[Id]) -> Self {
        let at = |id: &Id| {
            home.corners
                .get(id)
                .filter(|it| it.level == *level && !excluded_corners.contains(id))
                .map(|it| it.at.to_vec2())
        };
        Self {
            points: home.corners.iter_ids().filter_map(at).collect(),
            lines: home.walls.values().filter_map(|wall| Some([at(&wall.start)?, at(&wall.end)?])).collect(),
            grid_step: get_grid_step(home.settings.units),
        }
    }

    /// Snaps `pointer` to a point, else the intersection of two lines, else one line, else the grid. `from` is the
    /// start of a new line and its reference direction for angles.
    pub fn snap_point(&self, pointer: DVec2, reach: f64, from: Option<(DVec2, DVec2)>) -> SnappedPoint {
        let distance = |at: &DVec2| at.distance(pointer);
        let mut snap_lines = Vec::new();
        if let Some((start, reference)) = from.filter(|(start, _)| distance(start) > reach) {
            let turn =
                (reference.angle_to(pointer - start).to_degrees() / ANGLE_STEP_DEGREES).round() * ANGLE_STEP_DEGREES;
            let direction = (DVec2::from_angle(turn.to_radians()).rotate(reference) * 1e12).round() / 1e12;
            snap_lines.push((0, start, direction, false));
        }
        let faces = self.lines.iter().filter(|line| distance(&find_closest_on_segment(**line, pointer)) < reach);
        snap_lines.extend(faces.map(|[start, end]| (0, *start, (*end - *start).normalize_or(DVec2::X), false)));
        snap_lines.extend(self.points.iter().flat_map(|at| [(1, *at, DVec2::X, true), (1, *at, DVec2::Y, true)]));
        let get_line_distance =
            |(_, origin, direction, _): &(u8, DVec2, DVec2, bool)| direction.perp_dot(pointer - *origin).abs();
        snap_lines.retain(|snap_line| get_line_distance(snap_line) < reach);
        snap_lines.sort_compact_by_key(|snap_line| {
            (snap_line.0, get_line_distance(snap_line) as i64, distance(&snap_line.1) as i64)
        });

        let on_face = |at: &DVec2| {
            snap_lines.first().is_none_or(|(_, origin, direction, _)| direction.perp_dot(*at - *origin).abs() < 1.0)
        };
        let points =
            self.points.iter().filter(|at| distance(at) < reach && (on_face(at) || distance(at) < reach / 3.0));
        if let Some(at) = points.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            return SnappedPoint { position: *at, guides: Vec::new() };
        }
        let round = |length: f64| (length / self.grid_step).round() * self.grid_step;
        let Some(&(_, origin, direction, guide)) = snap_lines.first() else {
            let start = from.map_or(DVec2::ZERO, |(start, _)| start);
            return SnappedPoint { position: start + (pointer - start).map(round), guides: Vec::new() };
        };
        let across = snap_lines.iter().find(|snap_line| snap_line.2.perp_dot(direction).abs() > 0.3);
        let crossing = across.and_then(|snap_line| intersect_lines(origin, direction, snap_line.1, snap_line.2));
        let start = from.map_or(origin, |(start, _)| origin + direction * direction.dot(start - origin));
        let at = crossing.unwrap_or(start + direction * round(direction.dot(pointer - start)));
        let sources = guide
            .then_some(origin)
            .into_iter()
            .chain(across.filter(|snap_line| snap_line.3).map(|snap_line| snap_line.1));
        SnappedPoint { position: at, guides: sources.map(|source| [source, at]).collect() }
    }

    /// Snaps the `requested` offset of a wall through `origin` along `normal`: to a corner, or else to the grid.
    pub fn snap_wall_offset(&self, origin: DVec2, normal: DVec2, requested: f64, reach: f64) -> f64 {
        let aligned_offsets = self.points.iter().map(|at| normal.dot(*at - origin)).chain([0.0]);
        let near = aligned_offsets.filter(|shift| (shift - requested).abs() < reach);
        near.min_by(|a, b| (a - requested).abs().total_cmp(&(b - requested).abs()))
            .unwrap_or((requested / self.grid_step).round() * self.grid_step)
    }
}

/// Closes `path`, whose last side ends at `end` near its start. Angles are preserved, and the first and last sides
/// absorb the error.
pub fn close_path(path: &[DVec2], end: DVec2) -> Vec<DVec2> {
    let mut ring = path.to_vec();
    if let [first, second, .., last] = *path {
        let corner = intersect_lines(first, second - first, last, (end - last).normalize_or_zero());
        ring[0] = corner.filter(|at| at.distance(first) <= 3.0 * end.distance(first)).unwrap_or(first);
    }
    ring
}
