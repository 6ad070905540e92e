//! Narrow perspective camera, zoomed and shifted so that a mesh fills the sample grid.

use glam::{Mat3A, Vec2, Vec3A, vec2};

use super::ViewAngle;
use crate::Mesh;

pub struct RasterCamera {
    pub eye: Vec3A,
    /// Right, down and ahead.
    axes: Mat3A,
    zoom: f32,
    shift: Vec2,
}

impl RasterCamera {
    /// Returns the camera and each projected vertex as (column, row, inverse depth).
    pub fn frame_mesh(mesh: &Mesh, [min, max]: [Vec3A; 2], view: ViewAngle, samples: Vec2) -> (Self, Vec<Vec3A>) {
        let back = Vec3A::from(view.compute_direction_to_eye());
        let right = Vec3A::Y.cross(back).normalize_or(Vec3A::X);
        let eye = min.midpoint(max) + back * min.distance(max).max(0.01) * 3.0;
        let axes = Mat3A::from_cols(right, right.cross(back), -back);
        let to_view = axes.transpose();
        let project = |point: Vec3A| {
            let ahead = to_view * (point - eye);
            ahead.with_z(1.0) / ahead.z
        };
        let mut projected: Vec<Vec3A> = mesh.vertices.iter().map(|vertex| project(vertex.position.into())).collect();
        let (low, high) = projected
            .iter()
            .fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(low, high), at| (low.min(*at), high.max(*at)));
        let zoom = (samples * 0.86 / (high - low).truncate().max(Vec2::splat(1e-6))).min_element();
        let shift = samples * vec2(0.5, 0.485) - low.midpoint(high).truncate() * zoom;
        projected.iter_mut().for_each(|at| *at = *at * Vec3A::new(zoom, zoom, 1.0) + Vec3A::from((shift, 0.0)));
        (Self { eye, axes, zoom, shift }, projected)
    }

    /// The direction in which a sample looks.
    pub fn cast_ray(&self, sample: Vec2) -> Vec3A {
        self.axes * Vec3A::from(((sample - self.shift) / self.zoom, 1.0))
    }

    /// How many metres one sample spans at a point.
    pub fn compute_sample_width(&self, point: Vec3A) -> f32 {
        self.eye.distance(point) / self.zoom
    }
}
