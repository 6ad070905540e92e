//! Flat faces in plan millimeters.

use alcove_geometry::primitives::{
    polygon::{compute_signed_area, iter_edges},
    rings::triangulate_ring,
};
use alcove_scene::SurfaceFinish;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use crate::{Mesh, mesh::plan_to_mesh_position};

/// A vertical plane on the plan, with distances along it from `start`.
#[derive(Clone, Copy)]
pub(super) struct Facade {
    pub start: DVec2,
    pub direction: DVec2,
    pub normal: DVec2,
    pub length: f64,
}

impl Facade {
    pub fn new([start, end]: [DVec2; 2], normal: DVec2) -> Self {
        Self { start, direction: (end - start).normalize_or_zero(), normal, length: start.distance(end) }
    }

    /// The outer sides of `ring`.
    pub fn list_sides(ring: &[DVec2]) -> Vec<Self> {
        let winding = compute_signed_area(ring).signum();
        iter_edges(ring)
            .map(|[from, to]| Self::new([from, to], (from - to).perp().normalize_or_zero() * winding))
            .collect()
    }

    pub fn get_point(&self, along: f64, offset: f64) -> DVec2 {
        self.start + self.direction * along + self.normal * offset
    }
}

impl Mesh {
    /// Adds a convex face that looks toward `facing`. Its pattern is continuous with that of its neighbors.
    pub(super) fn add_site_face(&mut self, corners: &[DVec3], facing: DVec3, finish: SurfaceFinish) {
        let area: DVec3 = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
        let mut positions: Vec<_> = corners.iter().map(|it| plan_to_mesh_position(it.truncate(), it.z)).collect();
        // The plan's frame is a mirror image of the mesh's.
        if area.dot(facing) > 0.0 {
            positions.reverse();
        }
        let first_index = self.vertices.len();
        self.add_face(&positions, finish);
        for vertex in &mut self.vertices[first_index..] {
            let (at, along) = (vertex.position, vertex.normal.xz().perp().normalize_or_zero());
            vertex.uv = if vertex.normal.y > 0.9 { at.xz() } else { Vec2::new(at.xz().dot(along), at.y) };
        }
    }

    /// Adds a rectangle `offset` in front of `facade`.
    pub(super) fn add_panel(
        &mut self,
        facade: &Facade,
        [from, to]: [f64; 2],
        [bottom, top]: [f64; 2],
        offset: f64,
        finish: SurfaceFinish,
    ) {
        if to > from && top > bottom {
            let corners = [(from, bottom), (to, bottom), (to, top), (from, top)];
            let corners = corners.map(|(along, height)| facade.get_point(along, offset).extend(height));
            self.add_site_face(&corners, facade.normal.extend(0.0), finish);
        }
    }

    /// Adds a ledge that projects `depth` from `facade`, without its ends.
    pub(super) fn add_ledge(
        &mut self,
        facade: &Facade,
        [from, to]: [f64; 2],
        heights: [f64; 2],
        depth: f64,
        finish: SurfaceFinish,
    ) {
        self.add_panel(facade, [from, to], heights, depth, finish);
        let ring =
            [(from, 0.0), (to, 0.0), (to, depth), (from, depth)].map(|(along, offset)| facade.get_point(along, offset));
        self.add_site_face(&ring.map(|point| point.extend(heights[0])), DVec3::NEG_Z, finish);
        self.add_site_face(&ring.map(|point| point.extend(heights[1])), DVec3::Z, finish);
    }

    pub(super) fn add_cap(&mut self, ring: &[DVec2], height: f64, facing: DVec3, finish: SurfaceFinish) {
        for triangle in triangulate_ring(ring, &[]) {
            self.add_site_face(&triangle.iter().map(|point| point.extend(height)).collect::<Vec<_>>(), facing, finish);
        }
    }

    pub(super) fn add_sides(&mut self, ring: &[DVec2], heights: [f64; 2], finish: SurfaceFinish) {
        Facade::list_sides(ring).iter().for_each(|side| self.add_panel(side, [0.0, side.length], heights, 0.0, finish));
    }
}
