//! The faces of a level's planar wall graph.

use alcove_scene::WallKind;
use glam::DVec2;

use super::graph::{HalfEdge, WallGraph};
use crate::primitives::{
    lines::measure_intersection_area,
    polygon::{Bounds, compute_signed_area, contains_point},
};

/// A closed sequence of half-edges.
pub(super) struct BoundaryLoop {
    pub half_edges: Vec<HalfEdge>,
    pub ring: Vec<DVec2>,
}

pub(super) struct GraphFace {
    /// The outer loop, then one loop around each island of walls inside it.
    pub loops: Vec<BoundaryLoop>,
    pub bounds: Bounds,
    area: f64,
}

impl GraphFace {
    pub fn contains(&self, point: DVec2) -> bool {
        self.bounds.is_near(&Bounds { min: point, max: point }, 0.0)
            && self.loops.iter().filter(|walk| contains_point(&walk.ring, point)).count() == 1
    }

    pub fn iter_half_edges(&self) -> impl Iterator<Item = HalfEdge> + '_ {
        self.loops.iter().flat_map(|walk| walk.half_edges.iter().copied())
    }

    /// The area in mm² of the intersection of two faces.
    pub fn measure_overlap_area(&self, other: &Self) -> f64 {
        let pairs = self.loops.iter().flat_map(|one| other.loops.iter().map(move |two| (one, two)));
        pairs.map(|(one, two)| measure_intersection_area(&one.ring, &two.ring)).sum()
    }
}

pub(super) fn find_faces(graph: &WallGraph) -> Vec<GraphFace> {
    let mut loops = graph.find_loops(&|_| true);
    let mut loop_of = vec![0; graph.iter_half_edges().len()];
    for (index, walk) in loops.iter().enumerate() {
        walk.iter().for_each(|half_edge| loop_of[*half_edge] = index);
    }
    // A divider with the same face on both sides is ignored, since it would leave a slit in the floor.
    let separates_faces = |half_edge: HalfEdge| {
        graph.get_edge(half_edge).wall.kind != WallKind::Divider || loop_of[half_edge] != loop_of[half_edge ^ 1]
    };
    if !graph.iter_half_edges().all(separates_faces) {
        loops = graph.find_loops(&separates_faces);
    }

    let (mut faces, mut islands) = (Vec::new(), Vec::new());
    for half_edges in loops {
        let ring: Vec<_> = half_edges.iter().map(|half_edge| graph.get_tail(*half_edge)).collect();
        let (area, bounds) = (compute_signed_area(&ring), Bounds::from_points(ring.iter().copied()));
        if area > 0.0 {
            faces.push(GraphFace { loops: vec![BoundaryLoop { half_edges, ring }], bounds, area });
        } else {
            islands.push((BoundaryLoop { half_edges, ring }, bounds));
        }
    }
    for (island, bounds) in islands {
        let surrounds = |face: &&mut GraphFace| {
            face.bounds.min.cmplt(bounds.min).all()
                && face.bounds.max.cmpgt(bounds.max).all()
                && contains_point(&face.loops[0].ring, island.ring[0])
        };
        if let Some(face) = faces.iter_mut().filter(surrounds).min_by(|a, b| a.area.total_cmp(&b.area)) {
            face.loops.push(island);
        }
    }
    faces
}
