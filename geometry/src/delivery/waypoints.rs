//! The walking path across one room: a shortest path in the visibility graph of its corners and obstacles.

use glam::DVec2;

use super::segment::{LineSegment, segments_intersect};
use crate::{
    plan::RoomShape,
    primitives::polygon::{find_closest_on_segment, iter_edges},
};

/// Distance in mm from a convex corner to the waypoint that rounds it.
const CORNER_OFFSET: f64 = 420.0;
/// Distance in mm from a wall's face to the waypoint in front of a doorway.
pub(super) const DOORWAY_OFFSET: f64 = 140.0;
/// Minimum distance in mm from the path to the end of a wall.
const MIN_WALL_DISTANCE: f64 = DOORWAY_OFFSET - 5.0;
/// A corner gets a waypoint if the sine of its turn is at least this.
const MIN_CORNER_SINE: f64 = 0.05;

/// Whether `leg` crosses none of `walls`, and keeps `MIN_WALL_DISTANCE` from their ends.
pub(super) fn is_walkable(leg: LineSegment, walls: &[LineSegment]) -> bool {
    let is_too_near =
        |point: &DVec2| find_closest_on_segment(leg, *point).distance_squared(*point) < MIN_WALL_DISTANCE.powi(2);
    !walls.iter().any(|wall| segments_intersect(leg, *wall) || wall.iter().any(is_too_near))
}

/// The waypoints after `start`, up to and including `end`. `None` if `walls` separate the two.
///
/// `islands` are the outlines of the obstacles in `room`, clockwise on screen.
pub(super) fn find_waypoints(
    room: &RoomShape,
    walls: &[LineSegment],
    islands: &[&Vec<DVec2>],
    [start, end]: LineSegment,
) -> Option<Vec<DVec2>> {
    if is_walkable([start, end], walls) {
        return Some(vec![end]);
    }
    let mut points = vec![start, end];
    let reversed = islands.iter().map(|outline| outline.iter().rev().copied().collect());
    for ring in [room.outer.clone()].into_iter().chain(room.holes.clone()).chain(reversed) {
        for ([previous, corner], [_, next]) in iter_edges(&ring).zip(iter_edges(&ring).cycle().skip(1)) {
            let (incoming, outgoing) = ((corner - previous).normalize_or_zero(), (next - corner).normalize_or_zero());
            let point = corner + (incoming.perp() + outgoing.perp()).normalize_or_zero() * CORNER_OFFSET;
            points.extend((incoming.perp_dot(outgoing) < -MIN_CORNER_SINE && room.contains(point)).then_some(point));
        }
    }
    points.push(room.center);

    // Dijkstra's algorithm from `end`, so that `successors` lead forward.
    const START: usize = 0;
    const END: usize = 1;
    let count = points.len();
    let (mut distances, mut successors, mut is_visited) = (vec![f64::MAX; count], vec![END; count], vec![false; count]);
    distances[END] = 0.0;
    while !is_visited[START] {
        let unvisited = (0..count).filter(|index| !is_visited[*index] && distances[*index] < f64::MAX);
        let current = unvisited.min_by(|a, b| distances[*a].total_cmp(&distances[*b]))?;
        is_visited[current] = true;
        for next in 0..count {
            let distance = distances[current] + points[current].distance(points[next]);
            if distance < distances[next] && is_walkable([points[current], points[next]], walls) {
                (distances[next], successors[next]) = (distance, current);
            }
        }
    }
    let indices = std::iter::successors(Some(successors[START]), |index| (*index != END).then(|| successors[*index]));
    Some(indices.map(|index| points[index]).collect())
}
