//! The floor polygon of a graph face: its loops offset to the inner faces of the walls.

use glam::DVec2;

use super::{
    faces::GraphFace,
    graph::{HalfEdge, WallGraph},
    joint::compute_joint,
};
use crate::primitives::{
    interior::find_interior_point,
    lines::{intersect_lines, intersect_segments},
    polygon::{compute_signed_area, contains_point, find_closest_on_segment},
};

/// Shorter edges, in mm, are rounding artifacts.
const MIN_EDGE_MM: f64 = 1.5;
/// A vertex this near another edge, in mm, may touch it once runs are straightened and coordinates are rounded.
const MIN_GAP_MM: f64 = 3.0;

/// A vertex of the floor, with the half-edge whose face or end leads to the next vertex.
#[derive(Clone, Copy)]
pub(super) struct BoundaryVertex {
    pub position: DVec2,
    pub half_edge: HalfEdge,
}

pub(super) struct InnerBoundary {
    /// The outer ring, then the holes.
    pub rings: Vec<Vec<BoundaryVertex>>,
    /// In mm², without the holes.
    pub area: f64,
    /// An interior point far from the walls.
    pub center: DVec2,
}

impl InnerBoundary {
    /// `None` if the walls' thickness leaves no floor.
    pub fn from_face(graph: &WallGraph, face: &GraphFace) -> Option<Self> {
        let mut loops = face
            .loops
            .iter()
            .flat_map(|walk| split_self_intersections(offset_loop(graph, &walk.half_edges)))
            .collect::<Vec<_>>();
        let area = |vertices: &[BoundaryVertex]| compute_signed_area(&list_positions(vertices));
        let largest = (0..loops.len()).max_by(|a, b| area(&loops[*a]).total_cmp(&area(&loops[*b])))?;
        let outer = loops.remove(largest);
        let ring = list_positions(&outer);
        loops.retain(|hole| area(hole) < -100.0 && hole.iter().all(|vertex| contains_point(&ring, vertex.position)));
        loops.insert(0, outer);
        let polygon: Vec<_> = loops.iter().map(|vertices| list_positions(vertices)).collect();
        let (area, center) =
            (polygon.iter().map(|ring| compute_signed_area(ring)).sum(), find_interior_point(&polygon));
        (area > 100.0 && face.contains(center)).then_some(Self { rings: loops, area, center })
    }
}

fn list_positions(vertices: &[BoundaryVertex]) -> Vec<DVec2> {
    vertices.iter().map(|vertex| vertex.position).collect()
}

/// Like `compute_joint`, but an acute inside corner has no miter limit.
fn compute_floor_joint(graph: &WallGraph, from: HalfEdge, to: HalfEdge) -> [DVec2; 2] {
    let [end, start] = compute_joint(graph, from, to);
    let (from_direction, to_direction) = (graph.get_direction(from), graph.get_direction(to));
    let sharp = from_direction.dot(to_direction) < 0.0
        && from_direction.perp_dot(to_direction) > 0.0
        && graph.get_head(from) == graph.get_tail(to);
    match intersect_lines(end, from_direction, start, to_direction) {
        Some(tip)
            if sharp
                && (tip - graph.get_tail(from)).dot(from_direction) > 0.0
                && (graph.get_head(to) - tip).dot(to_direction) > 0.0 =>
        {
            [tip; 2]
        }
        _ => [end, start],
    }
}

/// Offsets a loop to its wall faces. A short wall whose face is inverted by its neighbors is dropped.
fn offset_loop(graph: &WallGraph, walk: &[HalfEdge]) -> Vec<BoundaryVertex> {
    let mut half_edges = walk.to_vec();
    loop {
        let count = half_edges.len();
        let joints: Vec<_> =
            (0..count).map(|i| compute_floor_joint(graph, half_edges[i], half_edges[(i + 1) % count])).collect();
        let length =
            |i: usize| (joints[i][0] - joints[(i + count - 1) % count][1]).dot(graph.get_direction(half_edges[i]));
        let inverted = (0..count).filter(|i| length(*i) < -0.01).min_by(|a, b| length(*a).total_cmp(&length(*b)));
        match inverted {
            Some(_) if count <= 3 => return Vec::new(),
            Some(index) => drop(half_edges.remove(index)),
            None => {
                let mut vertices = Vec::with_capacity(count + 4);
                for (i, [end, start]) in joints.into_iter().enumerate() {
                    let (half_edge, next) = (half_edges[i], half_edges[(i + 1) % count]);
                    if end.distance(start) > MIN_EDGE_MM {
                        let protruding = if (start - end).dot(graph.get_direction(half_edge).perp()) > 0.0 {
                            next
                        } else {
                            half_edge
                        };
                        vertices.push(BoundaryVertex { position: end, half_edge: protruding });
                    }
                    vertices.push(BoundaryVertex { position: start, half_edge: next });
                }
                return vertices;
            }
        }
    }
}

/// Splits a ring into simple rings at each self-intersection, and wherever it nearly touches itself.
fn split_self_intersections(vertices: Vec<BoundaryVertex>) -> Vec<Vec<BoundaryVertex>> {
    let (mut pending, mut simple) = (vec![vertices], Vec::new());
    while let Some(mut ring) = pending.pop() {
        remove_degenerate_edges(&mut ring);
        let count = ring.len();
        let side = |i: usize| [ring[i].position, ring[(i + 1) % count].position];
        let mut pairs = (0..count).flat_map(|i| (i + 2..count - usize::from(i == 0)).map(move |j| (i, j)));
        let find_contact = |vertex: usize, edge: usize, index_distance: usize| {
            let at = ring[vertex].position;
            (index_distance > 2 && find_closest_on_segment(side(edge), at).distance_squared(at) < MIN_GAP_MM.powi(2))
                .then_some(at)
        };
        let find_intersection = |i: usize, j: usize| {
            let ([a, b], [c, d]) = (side(i), side(j));
            // Most pairs are far apart, and a wall's drag tests them all at each step.
            if (a.min(b) - c.max(d)).max(c.min(d) - a.max(b)).max_element() > MIN_GAP_MM {
                return None;
            }
            (intersect_segments(side(i), side(j)))
                .or_else(|| find_contact(j, i, j - i))
                .or_else(|| find_contact(i, j, i + count - j))
        };
        match pairs.find_map(|(i, j)| Some((i, j, find_intersection(i, j)?))) {
            Some((i, j, at)) => {
                let (leaving, rejoining) =
                    (BoundaryVertex { position: at, ..ring[i] }, BoundaryVertex { position: at, ..ring[j] });
                let mut split_ring: Vec<_> = ring.splice(i + 1..=j, [rejoining]).collect();
                split_ring.push(leaving);
                pending.extend([ring, split_ring]);
            }
            None if count >= 3 => simple.push(ring),
            None => {}
        }
    }
    simple
}

/// Removes zero-length edges, and spikes where the ring reverses direction.
fn remove_degenerate_edges(ring: &mut Vec<BoundaryVertex>) {
    let mut index = 0;
    while ring.len() >= 3 && index < ring.len() {
        let previous = (index + ring.len() - 1) % ring.len();
        let (incoming, outgoing) = (
            ring[index].position - ring[previous].position,
            ring[(index + 1) % ring.len()].position - ring[index].position,
        );
        let is_spike = incoming.dot(outgoing) < 0.0
            && incoming.perp_dot(outgoing).abs() < MIN_EDGE_MM * incoming.length().max(outgoing.length());
        if outgoing.length() < MIN_EDGE_MM || is_spike {
            if is_spike && outgoing.length() > incoming.length() {
                ring[previous].half_edge = ring[index].half_edge;
            }
            ring.remove(index);
            index = 0;
        } else {
            index += 1;
        }
    }
}
