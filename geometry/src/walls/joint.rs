//! The joint between the faces of two walls.

use glam::DVec2;

use super::graph::{HalfEdge, WallGraph};
use crate::primitives::lines::intersect_lines;

/// Maximum miter length, as a multiple of the larger face offset.
const MITER_LIMIT: f64 = 2.5;

/// The end of the face of `from` and the start of the face of `to`: one miter point, or a bevel beyond `MITER_LIMIT`.
pub(super) fn compute_joint(graph: &WallGraph, from: HalfEdge, to: HalfEdge) -> [DVec2; 2] {
    let (from_direction, to_direction) = (graph.get_direction(from), graph.get_direction(to));
    let end = graph.get_head(from) + from_direction.perp() * graph.get_face_offset(from);
    let start = graph.get_tail(to) + to_direction.perp() * graph.get_face_offset(to);
    let reach = MITER_LIMIT * graph.get_face_offset(from).max(graph.get_face_offset(to))
        + graph.get_head(from).distance(graph.get_tail(to));
    match intersect_lines(end, from_direction, start, to_direction) {
        Some(miter) if miter.distance(end).max(miter.distance(start)) <= reach + 1.0 => [miter; 2],
        _ => [end, start],
    }
}
