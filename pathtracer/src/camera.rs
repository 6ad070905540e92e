//! Camera rays, in mesh coordinates: meters, with y up from the floor of the viewpoint's level.

use std::f32::consts::{PI, TAU};

use alcove_scene::Viewpoint;
use alcove_shapes::mesh::plan_to_mesh_position;
use glam::{Quat, Vec2, Vec3A};

/// A stored viewpoint may come from an imported file, so its lens is clamped to this range.
const FOV_RANGE_DEGREES: [f64; 2] = [5.0, 140.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    #[default]
    Perspective,
    /// A whole sphere, with the viewpoint's yaw at the center of the image and a level horizon.
    Equirectangular,
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub position: Vec3A,
    /// From a frame that looks along -z with y up, as a glTF camera does.
    pub rotation: Quat,
    pub horizontal_fov_radians: f32,
    projection: Projection,
    half_width: f32,
}

impl Camera {
    pub fn new(viewpoint: &Viewpoint, projection: Projection) -> Self {
        let pitch = if projection == Projection::Perspective { viewpoint.pitch.clamp(-90.0, 90.0) } else { 0.0 };
        let fov = viewpoint.fov.clamp(FOV_RANGE_DEGREES[0], FOV_RANGE_DEGREES[1]).to_radians() as f32;
        Self {
            position: plan_to_mesh_position(viewpoint.at.to_vec2(), viewpoint.height.into()).into(),
            rotation: Quat::from_rotation_y(-(viewpoint.yaw % 360.0).to_radians() as f32)
                * Quat::from_rotation_x(-pitch.to_radians() as f32),
            horizontal_fov_radians: fov,
            projection,
            half_width: (fov / 2.0).tan(),
        }
    }

    /// The unit vector through `pixel` of an image of `size`.
    #[inline]
    pub(crate) fn compute_direction(&self, pixel: Vec2, size: Vec2) -> Vec3A {
        let offset = pixel - size / 2.0;
        let local = match self.projection {
            Projection::Perspective => {
                let point = offset * (2.0 * self.half_width / size.x);
                Vec3A::new(point.x, -point.y, -1.0).normalize()
            }
            Projection::Equirectangular => {
                let [heading, tilt] = (offset / size * Vec2::new(TAU, -PI)).to_array().map(Vec2::from_angle);
                Vec3A::new(heading.y * tilt.x, tilt.y, -heading.x * tilt.x)
            }
        };
        self.rotation * local
    }

    /// The angle in radians that a central pixel subtends, in an image that is `width` pixels wide.
    pub(crate) fn compute_pixel_angle(&self, width: u32) -> f32 {
        (if self.projection == Projection::Perspective { 2.0 * self.half_width } else { TAU }) / width as f32
    }
}
