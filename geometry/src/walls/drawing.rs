//! Adds walls along a path. The path is their inner face, so its lengths are inside measurements.

use alcove_scene::{Home, Id, Mm, WallKind, round_to_mm};
use glam::DVec2;

use super::{
    DEFAULT_WALL_THICKNESS_MM, WallEditError,
    commit::{OpeningCollisionPolicy, commit_draft},
    graph::WallGraph,
    limits,
    moving::check_coordinate_range,
    planarize::insert_wall,
};
use crate::{
    plan::{RoomShape, WallRun},
    primitives::{lines::intersect_lines, polygon::find_closest_on_segment},
};

/// A wall within this many mm behind a new face is shared and thickened, since a second wall would leave a sliver.
pub(super) const MAX_SHARED_WALL_GAP_MM: f64 = 200.0;
pub(super) const MIN_SIDE_MM: f64 = 20.0;
/// A path that ends within this many mm of a wall's face joins that wall.
const JOIN_TOLERANCE_MM: f64 = 15.0;

/// The kind and thickness of new walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallSpec {
    pub kind: WallKind,
    pub thickness: Mm,
}

impl WallSpec {
    pub fn from_kind(kind: WallKind) -> Self {
        let thickness = match kind {
            WallKind::Solid => DEFAULT_WALL_THICKNESS_MM,
            WallKind::Railing => 50,
            WallKind::Divider => 0,
        };
        Self { kind, thickness }
    }
}

/// Adds walls along an open `path`, joined to any wall at its ends. They lie outside its turns; a single segment is
/// centered.
pub fn add_walls(home: &mut Home, level: &Id, path: &[DVec2], spec: WallSpec) -> Result<(), WallEditError> {
    if !home.levels.contains(level) {
        return Err(WallEditError::from_missing_record("level"));
    }
    path.iter().try_for_each(|at| check_coordinate_range(*at))?;
    let mut path = path.to_vec();
    path.dedup_by(|next, kept| next.distance(*kept) < MIN_SIDE_MM);
    if !(2..=limits::MAX_OUTLINE_POINTS).contains(&path.len()) {
        let min = format!("Give points at least {} apart.", home.settings.units.format_length(MIN_SIDE_MM));
        return Err(WallEditError::new("That wall has no length.", min));
    }
    let total_turn: f64 = path.windows(3).map(|three| (three[1] - three[0]).angle_to(three[2] - three[1])).sum();
    if total_turn < 0.0 {
        path.reverse();
    }
    let graph = WallGraph::from_level(home, level);
    let mut sides: Vec<_> =
        path.windows(2).map(|pair| NewWallFace::from_segment(&graph, [pair[0], pair[1]], spec)).collect();
    if let [only] = &mut sides[..] {
        let half = f64::from(spec.thickness) / 2.0;
        *only = NewWallFace {
            face: [path[0], path[1]].map(|at| at + only.get_direction().perp() * half),
            offsets: [half; 2],
        };
    }
    let mut corners: Vec<_> = sides.windows(2).map(|pair| pair[0].intersect_with(&pair[1])).collect();
    let (first, last) = (sides[0], sides[sides.len() - 1]);
    let mut draft = home.clone();
    let mut join = |drawn: DVec2, side: NewWallFace, end: usize| {
        let on_line = side.get_wall_line()[end];
        let Some((at, corner)) = find_junction(&graph, drawn, on_line, side.get_direction()) else { return on_line };
        insert_wall(
            &mut draft,
            level,
            [corner, at],
            spec.kind,
            [spec.thickness - spec.thickness / 2, spec.thickness / 2],
        );
        at
    };
    corners.insert(0, join(path[0], first, 0));
    corners.push(join(path[path.len() - 1], last, 1));
    for (line, side) in corners.windows(2).zip(&sides) {
        side.insert_wall(&mut draft, level, [line[0], line[1]], spec);
    }
    commit_draft(home, draft, OpeningCollisionPolicy::Reject)
}

/// For a new line that ends on a wall: its intersection with that wall's line, and the nearest point on the wall.
fn find_junction(graph: &WallGraph, drawn: DVec2, end: DVec2, direction: DVec2) -> Option<(DVec2, DVec2)> {
    let touched = graph.iter_half_edges().step_by(2).filter_map(|half| {
        let (line, reach) = (
            graph.get_edge(half).line,
            graph.get_face_offset(half).max(graph.get_face_offset(half ^ 1)) + JOIN_TOLERANCE_MM,
        );
        let distance = find_closest_on_segment(line, drawn).distance(drawn);
        let crossing = intersect_lines(end, direction, line[0], graph.get_direction(half))
            .filter(|at| at.distance(end) < 4.0 * reach + 200.0);
        let at = crossing.unwrap_or(end);
        let nearest = find_closest_on_segment(line, at);
        (distance <= reach * 1.42).then_some((
            at.distance(nearest) + distance + if crossing.is_some() { 0.0 } else { 100.0 },
            at,
            nearest,
        ))
    });
    touched.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at, nearest)| (at, nearest))
}

/// Splits `room` with a wall parallel to the run `from`, at a clear `distance` in mm.
pub fn split_room(
    home: &mut Home,
    room: &RoomShape,
    from: &WallRun,
    distance: f64,
    spec: WallSpec,
) -> Result<(), WallEditError> {
    let through =
        from.start.midpoint(from.end) + from.get_inward_normal() * (distance + f64::from(spec.thickness) / 2.0);
    let reach = |from_point: DVec2, direction: DVec2| {
        let hits = room.runs.iter().filter_map(|run| {
            let at = intersect_lines(from_point, direction, run.start, run.get_direction())?;
            (find_closest_on_segment([run.start, run.end], at).distance(at) < 0.5)
                .then(|| direction.dot(at - from_point))
        });
        hits.filter(|far| *far > 1.0).fold(f64::INFINITY, f64::min)
    };
    const MIN_PART_DEPTH_MM: f64 = 300.0;
    let max =
        reach(from.start.midpoint(from.end), from.get_inward_normal()) - f64::from(spec.thickness) - MIN_PART_DEPTH_MM;
    if !(MIN_PART_DEPTH_MM..=max).contains(&distance) {
        let [min, max] = [MIN_PART_DEPTH_MM, max].map(|length| home.settings.units.format_length(length));
        return Err(WallEditError::new("A wall there would not part the room.", format!("Leave from {min} to {max}.")));
    }
    let path = [-from.get_direction(), from.get_direction()].map(|heading| through + heading * reach(through, heading));
    add_walls(home, &room.level, &path, spec)
}

/// The inner face of a new wall, with the room on its right, and the wall's outer and inner offsets.
#[derive(Clone, Copy)]
pub(super) struct NewWallFace {
    face: [DVec2; 2],
    offsets: [f64; 2],
}

impl NewWallFace {
    /// Uses the line of an existing wall that `face` shares or continues.
    pub fn from_segment(graph: &WallGraph, face: [DVec2; 2], spec: WallSpec) -> Self {
        let candidates = graph.iter_half_edges().filter_map(|half| {
            let (distance, shared_length) =
                measure_parallel_offset(face, [graph.get_tail(half), graph.get_head(half)])?;
            let (outer, inner) = (graph.get_face_offset(half ^ 1), graph.get_face_offset(half));
            let shares = shared_length > 1.0 && (-outer - 1.0..=inner + MAX_SHARED_WALL_GAP_MM).contains(&distance);
            let continues = shared_length > -600.0 && (distance - inner).abs() < 2.0;
            let default_value = f64::from(spec.thickness) - distance;
            let outer =
                if graph.get_edge(half).wall.kind == spec.kind && continues { outer } else { default_value.max(0.0) };
            (shares
                || continues
                    && distance <= f64::from(spec.thickness).max(inner * f64::from(spec.kind == WallKind::Solid)))
            .then_some((shared_length, [outer, distance]))
        });
        let default_value = [f64::from(spec.thickness) / 2.0; 2];
        Self {
            face,
            offsets: candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(default_value, |(_, offsets)| offsets),
        }
    }

    fn get_direction(&self) -> DVec2 {
        (self.face[1] - self.face[0]).normalize_or_zero()
    }

    fn get_wall_line(&self) -> [DVec2; 2] {
        self.face.map(|at| at - self.get_direction().perp() * self.offsets[1])
    }

    pub fn intersect_with(&self, next: &Self) -> DVec2 {
        let crossing = intersect_lines(
            self.get_wall_line()[0],
            self.get_direction(),
            next.get_wall_line()[0],
            next.get_direction(),
        );
        crossing.filter(|at| at.distance(next.face[0]) < 3000.0).unwrap_or(next.get_wall_line()[0])
    }

    pub fn insert_wall(&self, draft: &mut Home, level: &Id, line: [DVec2; 2], spec: WallSpec) {
        let (inner, thickness) = (round_to_mm(self.offsets[1]), round_to_mm(self.offsets[0] + self.offsets[1]));
        let offsets = match spec.kind {
            WallKind::Divider => [0; 2],
            _ if inner < 0 => [spec.thickness - spec.thickness / 2, spec.thickness / 2],
            _ => [thickness - inner, inner],
        };
        insert_wall(draft, level, line, spec.kind, offsets);
    }
}

/// The distance of a parallel `line` behind a face, and the length of their overlap, in mm.
pub(super) fn measure_parallel_offset([from, to]: [DVec2; 2], line: [DVec2; 2]) -> Option<(f64, f64)> {
    let direction = (to - from).normalize_or_zero();
    let [one, two] = line.map(|at| DVec2::new((at - from).dot(direction), (from - at).dot(direction.perp())));
    let parallel = one.x < two.x && (one.y - two.y).abs() < 3.0;
    parallel.then(|| ((one.y + two.y) / 2.0, two.x.min(from.distance(to)) - one.x.max(0.0)))
}
