//! Triangle meshes and the solids that they are built from.
//!
//! Lengths are metres. x is the plan's x, y is up and z is the plan's y. Front faces wind anticlockwise.

mod boxes;
mod bytes;
mod flat;
#[cfg(not(target_arch = "wasm32"))]
mod subdivision;
mod swept;

use alcove_scene::SurfaceFinish;
use glam::{Affine3A, DVec2, Vec2, Vec3};
pub use swept::{create_ellipse, create_rounded_rectangle};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Metres across the surface, with the grain along u.
    pub uv: Vec2,
    /// Equal at all three vertices of a triangle.
    pub finish: SurfaceFinish,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// Converts a plan point and a height, both in millimeters, to mesh coordinates.
pub fn plan_to_mesh_position(point: DVec2, height: f64) -> Vec3 {
    Vec3::new(point.x as f32, height as f32, point.y as f32) / 1000.0
}

impl Mesh {
    pub fn triangles(&self) -> impl Iterator<Item = [&Vertex; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| &self.vertices[index as usize]))
    }

    /// Minimum and maximum corners of the bounding box.
    pub fn compute_bounds(&self) -> [Vec3; 2] {
        let grow = |[min, max]: [Vec3; 2], vertex: &Vertex| [min.min(vertex.position), max.max(vertex.position)];
        self.vertices.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], grow)
    }

    /// Appends a copy of `other` under `transform`, which may mirror.
    pub fn append(&mut self, other: &Mesh, transform: Affine3A) {
        let first = self.next_index();
        let for_normals = transform.matrix3.inverse().transpose();
        self.vertices.extend(other.vertices.iter().map(|vertex| Vertex {
            position: transform.transform_point3(vertex.position),
            normal: (for_normals * vertex.normal).normalize_or(Vec3::Y),
            ..*vertex
        }));
        let mirrored = transform.matrix3.determinant() < 0.0;
        for &[a, b, c] in other.indices.as_chunks::<3>().0 {
            self.indices.extend(if mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first + index));
        }
    }

    /// Applies the smooth function `displace` to every vertex, and updates normals by finite differences.
    pub fn deform(&mut self, displace: &dyn Fn(Vec3) -> Vec3) {
        const STEP: f32 = 0.0005;
        for vertex in &mut self.vertices {
            let displaced = displace(vertex.position);
            let slope = |along: Vec3| displace(vertex.position + along * STEP) - displaced;
            let (across, along) = vertex.normal.any_orthonormal_pair();
            vertex.normal = slope(across).cross(slope(along)).normalize_or(vertex.normal);
            vertex.position = displaced;
        }
    }

    fn next_index(&self) -> u32 {
        self.vertices.len() as u32
    }

    /// Triangulates the last `columns` × `rows` vertices, in row-major order, facing along their normals.
    fn stitch_grid(&mut self, columns: usize, rows: usize) {
        let first = self.next_index() - (columns * rows) as u32;
        let columns = columns as u32;
        for row in 1..rows as u32 {
            for column in 1..columns {
                let corner = first + row * columns + column;
                self.add_triangle([corner - columns - 1, corner - columns, corner]);
                self.add_triangle([corner - columns - 1, corner, corner - 1]);
            }
        }
    }

    /// Adds a triangle, wound to face as its normals do, unless it has no area.
    fn add_triangle(&mut self, [a, b, c]: [u32; 3]) {
        let [builder, q, r] = [a, b, c].map(|index| &self.vertices[index as usize]);
        let facing = (q.position - builder.position).cross(r.position - builder.position);
        if facing.length_squared() > 1e-17 {
            self.indices.extend(if facing.dot(builder.normal + q.normal + r.normal) >= 0.0 {
                [a, b, c]
            } else {
                [a, c, b]
            });
        }
    }
}
