//! Adaptive subdivision that curves a mesh to follow its normals.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Mesh, Vertex};

/// Vertices nearer than about this are one point, so that faces which only touch stay joined.
const WELD_DISTANCE_M: f32 = 1e-4;
/// A shorter edge is never split.
const MIN_EDGE_LENGTH_M: f32 = 0.014;
/// An edge is split if the curved surface is further than this from its midpoint.
const MAX_DEVIATION_M: f32 = 0.0007;

/// The offset from the midpoint of an edge to the cubic curve that meets the normals at both of its ends.
fn compute_bulge(a: &Vertex, b: &Vertex) -> Vec3 {
    let edge = b.position - a.position;
    (b.normal * edge.dot(b.normal) - a.normal * edge.dot(a.normal)) / 8.0
}

fn sort_pair(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

impl Mesh {
    /// Splits each edge that is curved or longer than `max_edge_length_m`, up to `pass_count` times.
    pub fn subdivide(&mut self, max_edge_length_m: f32, pass_count: usize) {
        for _ in 0..pass_count {
            if !self.split_edges(max_edge_length_m) {
                break;
            }
        }
    }

    /// For each vertex, the index of the first one at its position.
    fn weld_vertices(&self) -> Vec<u32> {
        let mut first_indices = FxHashMap::default();
        let to_key = |vertex: &Vertex| (vertex.position / WELD_DISTANCE_M + 0.37).to_array().map(|part| part as i32);
        (0..).zip(&self.vertices).map(|(index, vertex)| *first_indices.entry(to_key(vertex)).or_insert(index)).collect()
    }

    /// Returns whether any edge was split.
    fn split_edges(&mut self, max_edge_length_m: f32) -> bool {
        let welded = self.weld_vertices();
        let get_key = |a: u32, b: u32| sort_pair(welded[a as usize], welded[b as usize]);

        // Faces that share an edge may disagree on its curve, as a cap and a side do. The larger bulge serves both.
        let mut bulges: FxHashMap<(u32, u32), Vec3> = FxHashMap::default();
        for &[a, b, c] in self.indices.as_chunks::<3>().0 {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let (start, end) = (&self.vertices[from as usize], &self.vertices[to as usize]);
                let (bulge, length) = (compute_bulge(start, end), start.position.distance(end.position));
                if length > max_edge_length_m || length > MIN_EDGE_LENGTH_M && bulge.length() > MAX_DEVIATION_M {
                    let largest = bulges.entry(get_key(from, to)).or_insert(bulge);
                    if bulge.length_squared() > largest.length_squared() {
                        *largest = bulge;
                    }
                }
            }
        }
        if bulges.is_empty() {
            return false;
        }

        let mut midpoints = FxHashMap::default();
        for &corners in std::mem::take(&mut self.indices).as_chunks::<3>().0 {
            let splits = [0, 1, 2].map(|edge| {
                let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
                let bulge = *bulges.get(&get_key(from, to))?;
                Some(*midpoints.entry(sort_pair(from, to)).or_insert_with(|| self.add_midpoint(from, to, bulge)))
            });
            self.add_split_triangle(corners, splits);
        }
        true
    }

    fn add_midpoint(&mut self, from: u32, to: u32, bulge: Vec3) -> u32 {
        let (start, end) = (self.vertices[from as usize], self.vertices[to as usize]);
        self.vertices.push(Vertex {
            position: start.position.midpoint(end.position) + bulge,
            normal: (start.normal + end.normal).normalize_or(start.normal),
            uv: start.uv.midpoint(end.uv),
            finish: start.finish,
        });
        self.next_index() - 1
    }

    /// `splits` has the midpoint, if any, of the edge that starts at each of `corners`.
    fn add_split_triangle(&mut self, mut corners: [u32; 3], mut splits: [Option<u32>; 3]) {
        // Rotates the split edges to the front.
        if let Some(first) = (0..3).find(|edge| splits[*edge].is_some() && splits[(edge + 2) % 3].is_none()) {
            corners.rotate_left(first);
            splits.rotate_left(first);
        }
        let [a, b, c] = corners;
        match splits {
            [Some(ab), Some(bc), Some(ca)] => self.indices.extend([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca]),
            [Some(ab), Some(bc), None] => {
                let measure = |from: u32, to: u32| {
                    self.vertices[from as usize].position.distance_squared(self.vertices[to as usize].position)
                };
                let quad = if measure(a, bc) < measure(ab, c) { [a, ab, bc, a, bc, c] } else { [a, ab, c, ab, bc, c] };
                self.indices.extend(quad.into_iter().chain([ab, b, bc]));
            }
            [Some(ab), ..] => self.indices.extend([a, ab, c, ab, b, c]),
            _ => self.indices.extend(corners),
        }
    }
}
