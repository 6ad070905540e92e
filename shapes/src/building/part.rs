//! Flat-faced building parts. Input is in plan millimeters, with z up from the level's floor.

use alcove_geometry::primitives::polygon::{compute_signed_area, iter_edges};
use alcove_scene::{Id, SurfaceFinish};
use glam::{DVec2, DVec3, Vec2};

use super::triangulate_ring;
use crate::{Mesh, mesh::plan_to_mesh_position};

/// Determines a part's visibility under the cutaway.
#[derive(Clone, Debug, PartialEq)]
pub enum PartRole {
    Always,
    /// Body of this wall, cut with it.
    Masonry(Id),
    /// End cap of `wall`, visible while `beside` is cut lower.
    End {
        wall: Id,
        beside: Id,
    },
    /// Frame, leaf or glazing in this wall, cut with it.
    Joinery(Id),
    /// Visible only from inside, but always casts shadows.
    Ceiling,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BuildingPart {
    /// The room, wall or opening that it belongs to.
    pub owner: Id,
    pub role: PartRole,
    /// The part is hidden when its wall is cut below this height in millimeters.
    pub base: f64,
    pub mesh: Mesh,
}

impl BuildingPart {
    pub(super) fn new(owner: &Id, role: PartRole, base: f64) -> Self {
        Self { owner: owner.clone(), role, base, mesh: Mesh::default() }
    }

    /// Adds a convex face oriented toward `facing`, for either winding of `corners`.
    pub(super) fn add_face(&mut self, corners: &[DVec3], facing: DVec3, finish: SurfaceFinish) {
        self.add_mapped_face(corners, &[], facing, finish);
    }

    /// As `add_face`, with the corners' `uvs`. A missing one is NaN, until `assign_pattern_uvs` derives it.
    pub(super) fn add_mapped_face(&mut self, corners: &[DVec3], uvs: &[DVec2], facing: DVec3, finish: SurfaceFinish) {
        let Some(first) = corners.first() else { return };
        let area: DVec3 = corners.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first)).sum();
        let mut corners: Vec<_> =
            corners.iter().map(|corner| plan_to_mesh_position(corner.truncate(), corner.z)).collect();
        // The plan's frame is a mirror image of the mesh's.
        let is_reversed = area.dot(facing) > 0.0;
        if is_reversed {
            corners.reverse();
        }
        let first_index = self.mesh.vertices.len();
        self.mesh.add_face(&corners, finish);
        for (index, vertex) in self.mesh.vertices[first_index..].iter_mut().enumerate() {
            let index = if is_reversed { corners.len() - 1 - index } else { index };
            vertex.uv = uvs.get(index).map_or(Vec2::NAN, |uv| uv.as_vec2());
        }
    }

    /// Adds a horizontal face over a convex ring.
    pub(super) fn add_horizontal_face(&mut self, ring: &[DVec2], height: f64, facing: DVec3, finish: SurfaceFinish) {
        self.add_face(&ring.iter().map(|point| point.extend(height)).collect::<Vec<_>>(), facing, finish);
    }

    /// Triangulates any ring into horizontal faces.
    pub(super) fn add_horizontal_polygon(&mut self, ring: &[DVec2], height: f64, facing: DVec3, finish: SurfaceFinish) {
        triangulate_ring(ring, &[])
            .iter()
            .for_each(|triangle| self.add_horizontal_face(triangle, height, facing, finish));
    }

    /// Adds outward vertical faces around `ring`. `finish` receives a point just in front of each.
    pub(super) fn add_outer_sides(
        &mut self,
        ring: &[DVec2],
        heights: [f64; 2],
        finish: &dyn Fn(DVec2) -> SurfaceFinish,
    ) {
        self.add_vertical_faces(ring, heights, 1.0, finish);
    }

    /// Adds inward vertical faces around a hole.
    pub(super) fn add_inner_sides(&mut self, ring: &[DVec2], heights: [f64; 2], finish: SurfaceFinish) {
        self.add_vertical_faces(ring, heights, -1.0, &|_| finish);
    }

    fn add_vertical_faces(
        &mut self,
        ring: &[DVec2],
        heights: [f64; 2],
        side: f64,
        finish: &dyn Fn(DVec2) -> SurfaceFinish,
    ) {
        let side = side * compute_signed_area(ring).signum();
        for [from, to] in iter_edges(ring) {
            let facing = ((from - to).perp() * side).normalize_or_zero();
            self.add_vertical_face([from, to], heights, facing, finish(from.midpoint(to) + facing * 10.0));
        }
    }

    pub(super) fn add_vertical_face(
        &mut self,
        [from, to]: [DVec2; 2],
        [bottom, top]: [f64; 2],
        facing: DVec2,
        finish: SurfaceFinish,
    ) {
        if top > bottom {
            let corners = [from.extend(bottom), to.extend(bottom), to.extend(top), from.extend(top)];
            self.add_face(&corners, facing.extend(0.0), finish);
        }
    }

    /// A box along a line on the plan.
    pub(super) fn add_bar(
        &mut self,
        [from, to]: [DVec2; 2],
        thickness: f64,
        [bottom, top]: [f64; 2],
        finish: SurfaceFinish,
    ) {
        if top <= bottom {
            return;
        }
        let half = (to - from).normalize_or_zero().perp() * thickness / 2.0;
        let ring = [from - half, to - half, to + half, from + half];
        self.add_outer_sides(&ring, [bottom, top], &|_| finish);
        self.add_horizontal_face(&ring, top, DVec3::Z, finish);
        if bottom > 0.0 {
            self.add_horizontal_face(&ring, bottom, DVec3::NEG_Z, finish);
        }
    }
}
