//! Converts the axis graph to wall segments, with offsets that put their faces on the outline's room edges.

use std::collections::BTreeMap;

use alcove_geometry::{
    Plan,
    plan::WallShape,
    primitives::polygon::{find_closest_on_segment, iter_edges},
    walls::{insert_wall, normalize_structure},
};
use alcove_scene::{Home, Id, Mm, Point, Room, RoomType, WallKind, round_to_mm};
use glam::DVec2;

use super::{
    axes::WallAxis,
    axis_graph::{AxisGraph, AxisSpan},
    faces::extract_room_faces,
    level_geometry::LevelGeometry,
};

/// No split leaves a shorter segment.
const MIN_SEGMENT_LENGTH_MM: f64 = 30.0;
const OVERSHOOT_MM: f64 = MIN_SEGMENT_LENGTH_MM + 5.0;
const MIN_WALL_THICKNESS_MM: Mm = 20;
/// A smaller step in a face never splits a wall.
const MAX_UNSEEN_STEP_MM: f64 = 12.0;
/// A shorter wall cannot take a door.
const MIN_DOOR_WALL_LENGTH_MM: f64 = 1000.0;
/// An opening needs one wall, so segments that meet within this distance of it are joined despite a larger step.
const MAX_OPENING_OFFSET_MM: f64 = 200.0;
const MAX_STEP_IN_OPENING_MM: f64 = 120.0;

#[derive(Clone, Copy)]
pub(super) struct WallSegment {
    pub line: [Point; 2],
    pub kind: WallKind,
    /// Distances from the line to the left and right faces.
    pub offsets: [Mm; 2],
}

/// Builds the walls around one level's rooms.
pub(super) fn build_room_walls(level_geometry: &LevelGeometry, tolerance: f64) -> Vec<WallSegment> {
    let graph = AxisGraph::from_faces(&extract_room_faces(level_geometry, tolerance), tolerance);
    let mut on_axis = vec![Vec::new(); graph.axes.len()];
    graph.spans.iter().for_each(|axis_span| on_axis[axis_span.axis].push(*axis_span));
    let lines: Vec<_> = graph.axes.iter().zip(on_axis).filter(|(_, axis_spans)| !axis_spans.is_empty()).collect();

    let mut segments = Vec::new();
    for wall in &build_skeleton(level_geometry, &lines).walls {
        let rooms = wall.rooms.clone().map(|room| room.and_then(|id| id.parse::<usize>().ok()));
        let center = wall.line[0].midpoint(wall.line[1]);
        let error = |(axis, axis_spans): &&(&WallAxis, Vec<AxisSpan>)| {
            let overshoot = |axis_span: &AxisSpan| {
                (axis_span.range[0] - axis.project_along(center)).max(axis.project_along(center) - axis_span.range[1])
            };
            let across: f64 = wall.line.iter().map(|at| axis.project_across(*at).abs()).sum();
            across + axis_spans.iter().map(overshoot).fold(f64::INFINITY, f64::min).max(0.0)
        };
        if let Some((axis, axis_spans)) =
            lines.iter().min_by(|a, b| error(a).total_cmp(&error(b))).filter(|_| rooms != [None; 2])
        {
            segments
                .extend(WallSegmentBuilder { level: level_geometry, axis, spans: axis_spans, rooms }.split_wall(wall));
        }
    }
    prune_and_merge_segments(segments, &level_geometry.openings, tolerance)
}

/// Builds a plan of the axes alone, split at their intersections. Each room's id is its index.
fn build_skeleton(level_geometry: &LevelGeometry, lines: &[(&WallAxis, Vec<AxisSpan>)]) -> Plan {
    let empty = Home::new("Skeleton");
    let (mut home, level) = (empty.clone(), empty.get_ground_level());
    for (axis, axis_spans) in lines {
        let mut spans: Vec<_> = axis_spans.iter().map(|axis_span| axis_span.range).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans.dedup_by(|next, kept| {
            let touches = next[0] < kept[1] + 2.0 * OVERSHOOT_MM;
            if touches {
                kept[1] = kept[1].max(next[1]);
            }
            touches
        });
        // Lines overshoot so that rounding cannot leave a gap at a junction. Dangling ends are pruned later.
        for [from, to] in spans {
            insert_wall(
                &mut home,
                &level,
                [axis.get_point(from - OVERSHOOT_MM), axis.get_point(to + OVERSHOOT_MM)],
                WallKind::Solid,
                [1, 0],
            );
        }
    }
    for (index, floor) in level_geometry.rooms.iter().enumerate() {
        let room = Room::new("Floor", level.clone(), RoomType::Unknown, floor.seed.into());
        home.rooms.insert(Id::from(index.to_string()), room);
    }
    normalize_structure(&empty, &mut home);
    Plan::from_home(&home)
}

/// Assigns the kind and offsets to one skeleton wall.
struct WallSegmentBuilder<'a> {
    level: &'a LevelGeometry<'a>,
    axis: &'a WallAxis,
    spans: &'a [AxisSpan],
    rooms: [Option<usize>; 2],
}

/// A segment, and whether a room face lies on its left and on its right.
type ObservedSegment = (WallSegment, [bool; 2]);

impl WallSegmentBuilder<'_> {
    /// Splits `wall` wherever a face offset or the wall kind changes.
    fn split_wall(mut self, wall: &WallShape) -> Vec<ObservedSegment> {
        let mut line = wall.line;
        if self.axis.project_along(line[0]) > self.axis.project_along(line[1]) {
            line.reverse();
            self.rooms.reverse();
        }
        let [from, to] = line.map(|at| self.axis.project_along(at));
        let ends = self.spans.iter().flat_map(|axis_span| axis_span.range);
        let mut cuts: Vec<_> =
            ends.filter(|at| (from + MIN_SEGMENT_LENGTH_MM..to - MIN_SEGMENT_LENGTH_MM).contains(at)).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|a, b| *a - *b < MIN_SEGMENT_LENGTH_MM);
        let inner = cuts.into_iter().map(|at| (at, line[0].lerp(line[1], (at - from) / (to - from))));
        let stops: Vec<_> = [(from, line[0])].into_iter().chain(inner).chain([(to, line[1])]).collect();
        stops.windows(2).map(|pair| self.build_segment([pair[0].0, pair[1].0], [pair[0].1, pair[1].1])).collect()
    }

    fn build_segment(&self, [from, to]: [f64; 2], line: [DVec2; 2]) -> ObservedSegment {
        let shared = |axis_span: &AxisSpan| axis_span.range[1].min(to) - axis_span.range[0].max(from);
        let best = |predicate: &dyn Fn(&AxisSpan) -> bool| {
            let covering =
                self.spans.iter().filter(|axis_span| shared(axis_span) > (to - from) / 3.0 && predicate(axis_span));
            covering.max_by(|a, b| shared(a).total_cmp(&shared(b)))
        };
        let signs = [-1.0, 1.0];
        let observed = [0, 1].map(|side| {
            best(&|axis_span| {
                axis_span.face.is_some_and(|it| {
                    Some(it.room_index) == self.rooms[side]
                        && it.to_vector().dot(self.axis.direction) * signs[side] > 0.0
                })
            })
        });
        let kinds = observed.into_iter().flatten().map(|axis_span| axis_span.kind).min_by_key(|kind| *kind as u8);
        let kind = kinds.or(best(&|_| true).map(|axis_span| axis_span.kind)).unwrap_or_default();
        let mut offsets = [0, 1].map(|side| {
            let far = observed[1 - side].and_then(|it| Some(it.face?.depth + it.offset * signs[side]));
            let offset = match (observed[side], self.rooms[side]) {
                (Some(axis_span), _) => axis_span.offset * signs[side],
                (None, Some(room)) => self.measure_room_distance(room, line).min(far.unwrap_or(100.0)),
                (None, None) => far.unwrap_or(30.0),
            };
            if kind == WallKind::Divider { 0 } else { round_to_mm(offset).max(0) }
        });
        if kind != WallKind::Divider && offsets[0] + offsets[1] < MIN_WALL_THICKNESS_MM {
            offsets = offsets.map(|offset| offset.max(MIN_WALL_THICKNESS_MM / 2));
        }
        (WallSegment { line: line.map(Point::from), kind, offsets }, observed.map(|axis_span| axis_span.is_some()))
    }

    /// Minimum distance in mm from `line` to the boundary of the room at index `room`.
    fn measure_room_distance(&self, room: usize, line: [DVec2; 2]) -> f64 {
        let endpoint_distances =
            |one: [DVec2; 2], two: [DVec2; 2]| two.map(|at| find_closest_on_segment(one, at).distance(at));
        let sides = self.level.rooms[room].rings.iter().flat_map(|ring| iter_edges(ring));
        sides
            .flat_map(|side| [endpoint_distances(side, line), endpoint_distances(line, side)])
            .flatten()
            .fold(f64::INFINITY, f64::min)
    }
}

/// Removes dangling segments that lack a room face on either side, and merges similar collinear segments at two-way
/// junctions.
fn prune_and_merge_segments(
    observed_segments: Vec<ObservedSegment>,
    openings: &[[DVec2; 2]],
    tolerance: f64,
) -> Vec<WallSegment> {
    let mut segments: Vec<_> = observed_segments.into_iter().map(Some).collect();
    loop {
        let mut at_corner: BTreeMap<Point, Vec<usize>> = BTreeMap::new();
        for (index, (segment, _)) in segments.iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?))) {
            segment.line.iter().for_each(|end| at_corner.entry(*end).or_default().push(index));
        }
        let mut changed = false;
        for (corner, meeting) in at_corner {
            match meeting[..] {
                [only]
                    if segments[only]
                        .is_some_and(|(it, observed)| observed != [true; 2] || it.kind == WallKind::Divider) =>
                {
                    (segments[only], changed) = (None, true);
                }
                [one, two] => {
                    let Some((a, b)) = segments[one].zip(segments[two]) else { continue };
                    let is_inside = |opening: &[DVec2; 2]| {
                        let nearest = find_closest_on_segment(*opening, corner.to_vec2());
                        nearest.distance(corner.to_vec2()) < MAX_OPENING_OFFSET_MM
                            && opening.iter().all(|jamb| jamb.distance(nearest) > MIN_SEGMENT_LENGTH_MM)
                    };
                    let max_step = if openings.iter().any(is_inside) {
                        MAX_STEP_IN_OPENING_MM
                    } else {
                        (1.2 * tolerance).max(MAX_UNSEEN_STEP_MM)
                    };
                    if let Some(both) = merge_segments(a, b, corner, max_step) {
                        (segments[one], segments[two], changed) = (Some(both), None, true);
                    }
                }
                _ => {}
            }
        }
        if !changed {
            return segments.into_iter().flatten().map(|(segment, _)| segment).collect();
        }
    }
}

/// Joins two segments that meet in a straight line at `corner`, if no room face steps by more than `max_step` mm there.
fn merge_segments(
    first: ObservedSegment,
    second: ObservedSegment,
    corner: Point,
    max_step: f64,
) -> Option<ObservedSegment> {
    let orient = |(mut segment, mut observed): ObservedSegment, end: usize| {
        if segment.line[end] != corner {
            segment.line.reverse();
            segment.offsets.reverse();
            observed.reverse();
        }
        (segment.line[end] == corner).then_some((segment, observed))
    };
    let (first, second) = if first.0.line[1] == corner { (first, second) } else { (second, first) };
    let ((first, first_observed), (second, second_observed)) = (orient(first, 1)?, orient(second, 0)?);
    let line = [first.line[0], second.line[1]];
    let bend = find_closest_on_segment(line.map(Point::to_vec2), corner.to_vec2()).distance(corner.to_vec2());
    let lengths = [first, second].map(|segment| segment.line[0].to_vec2().distance(segment.line[1].to_vec2()));
    let observed = [0, 1].map(|side| first_observed[side] || second_observed[side]);
    // Where no room lies on a side, the thickness there is an estimate, and a short wall takes that of its neighbor.
    let is_flush = |side: usize| {
        f64::from(first.offsets[side].abs_diff(second.offsets[side])) <= max_step
            || !observed[side] && lengths[0].min(lengths[1]) < MIN_DOOR_WALL_LENGTH_MM
    };
    let longer = if lengths[0] > lengths[1] { first } else { second };
    (first.kind == second.kind && bend < max_step / 8.0 && (0..2).all(is_flush))
        .then_some((WallSegment { line, ..longer }, observed))
}

/// Returns the drawn walls that lie inside a room rather than on its boundary, or all drawn walls if the level has no
/// rooms.
pub(super) fn find_freestanding_walls(level_geometry: &LevelGeometry, built: &[WallSegment]) -> Vec<WallSegment> {
    let free = level_geometry.walls.iter().filter_map(|polygon| {
        let [a, b, c, d] = polygon.ring[..] else { return None };
        let [a, b, c, d] = if a.distance(b) >= b.distance(c) { [a, b, c, d] } else { [b, c, d, a] };
        let (line, half) = ([a.midpoint(d), b.midpoint(c)], b.distance(c) / 2.0);
        let (center, across) = (line[0].midpoint(line[1]), (c - b).normalize_or_zero() * (half + 100.0));
        let on_floor = level_geometry
            .rooms
            .iter()
            .any(|it| [center - across, center, center + across].iter().all(|at| it.contains(*at)));
        let is_column = level_geometry.columns.iter().any(|column| column.iter().any(|at| at.distance(center) < 500.0));
        let plausible = (5.0..400.0).contains(&half) && line[0].distance(line[1]) > (4.0 * half).max(300.0);
        let snap_to_wall = |end: DVec2| {
            let on_line = |segment: &WallSegment| {
                (
                    find_closest_on_segment(segment.line.map(Point::to_vec2), end),
                    segment.offsets[0].max(segment.offsets[1]),
                )
            };
            built
                .iter()
                .map(on_line)
                .find(|(at, offset)| at.distance(end) < f64::from(*offset) + 20.0)
                .map_or(end, |(at, _)| at)
        };
        let segment = || WallSegment {
            line: line.map(snap_to_wall).map(Point::from),
            kind: WallKind::Solid,
            offsets: [round_to_mm(half); 2],
        };
        (plausible && !is_column && (on_floor || level_geometry.rooms.is_empty())).then(segment)
    });
    free.collect()
}
