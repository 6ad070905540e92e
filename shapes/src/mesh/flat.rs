//! Flat faces and sharp-edged solids.

use alcove_geometry::primitives::polygon::triangulate_polygon;
use alcove_scene::SurfaceFinish;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Mesh, Vertex};

/// Twice the area of a ring in the xz plane: positive if it runs clockwise on the plan.
pub(super) fn compute_winding(ring: &[Vec2]) -> f32 {
    let origin = ring.first().copied().unwrap_or_default();
    ring.windows(2).map(|edge| (edge[0] - origin).perp_dot(edge[1] - origin)).sum()
}

impl Mesh {
    /// A flat convex face, anticlockwise as seen from its front. u runs along its first edge.
    pub fn add_face(&mut self, corners: &[Vec3], finish: SurfaceFinish) {
        let [origin, second, ..] = *corners else { return };
        let area: Vec3 = corners.windows(2).map(|edge| (edge[0] - origin).cross(edge[1] - origin)).sum();
        let Some(normal) = area.try_normalize() else { return };
        let u = (second - origin).normalize_or(normal.any_orthonormal_vector());
        let (v, first) = (normal.cross(u), self.next_index());
        for &position in corners {
            self.vertices.push(Vertex { position, normal, uv: Vec2::new(position.dot(u), position.dot(v)), finish });
        }
        for corner in first + 2..self.next_index() {
            self.add_triangle([first, corner - 1, corner]);
        }
    }

    /// A level face of any outline, given as (x, z) and wound either way. Its uv is its (x, z).
    pub fn add_horizontal_face(
        &mut self,
        outer: &[Vec2],
        holes: &[Vec<Vec2>],
        y: f32,
        faces_up: bool,
        finish: SurfaceFinish,
    ) {
        let wide = |ring: &[Vec2]| ring.iter().map(|at| at.as_dvec2()).collect::<Vec<_>>();
        let (points, triangles) =
            triangulate_polygon(&wide(outer), &holes.iter().map(|hole| wide(hole)).collect::<Vec<_>>());
        let (first, normal) = (self.next_index(), if faces_up { Vec3::Y } else { Vec3::NEG_Y });
        for uv in points.iter().map(|point| point.as_vec2()) {
            self.vertices.push(Vertex { position: Vec3::new(uv.x, y, uv.y), normal, uv, finish });
        }
        for corners in triangles {
            self.add_triangle(corners.map(|index| first + index as u32));
        }
    }

    /// An upright solid on any outline, given as (x, z) and wound either way.
    pub fn add_prism(&mut self, ring: &[Vec2], bottom: f32, top: f32, finish: SurfaceFinish) {
        let clockwise = compute_winding(ring) > 0.0;
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let (left, right) = if clockwise { (b, a) } else { (a, b) };
            let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
            self.add_face(&corners.map(|(at, y)| Vec3::new(at.x, y, at.y)), finish);
        }
        self.add_horizontal_face(ring, &[], top, true, finish);
        self.add_horizontal_face(ring, &[], bottom, false, finish);
    }

    /// A sharp-edged box between two opposite corners, with the grain along its length. 12 triangles.
    pub fn add_cuboid(&mut self, from: Vec3, to: Vec3, finish: SurfaceFinish) {
        let (center, half) = (from.midpoint(to), (to - from).abs() / 2.0);
        for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
            let mut u = normal.yzx();
            if (u * half).length() < (normal.zxy() * half).length() {
                u = normal.zxy();
            }
            let v = normal.cross(u);
            self.add_face(&[-u - v, u - v, u + v, v - u].map(|corner| center + (normal + corner) * half), finish);
        }
    }
}
