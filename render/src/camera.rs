//! Perspective camera. World coordinates are plan millimeters, with z up from the current level's floor.

use std::f64::consts::{PI, TAU};

use alcove_scene::{Id, Viewpoint, round_to_mm};
use glam::{DMat4, DVec2, DVec3, DVec4};

const ORBIT_FOV_DEGREES: f64 = 28.0;
const WALK_FOV_DEGREES: f64 = 66.0;
const PHOTO_ASPECT_RATIO: f64 = 16.0 / 9.0;
const MAX_PHOTO_FOV_DEGREES: f64 = 95.0;
const EYE_HEIGHT_MM: f64 = 1500.0;
const MIN_DISTANCE_MM: f64 = 2500.0;
const MAX_DISTANCE_MM: f64 = 400_000.0;

/// Orbits `target` at `distance`. A `distance` of 0 is the first-person view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: DVec3,
    /// Radians clockwise from looking up the plan.
    pub yaw: f64,
    /// Radians below the horizon.
    pub pitch: f64,
    pub distance: f64,
    /// Vertical field of view.
    pub fov_degrees: f64,
    /// The view's size in CSS pixels.
    pub size: DVec2,
    /// The pixels that panels cover at the top, right, bottom and left.
    pub insets: [f64; 4],
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: DVec3::ZERO,
            yaw: 25_f64.to_radians(),
            pitch: 42_f64.to_radians(),
            distance: 25_000.0,
            fov_degrees: ORBIT_FOV_DEGREES,
            size: DVec2::new(1440.0, 900.0),
            insets: [0.0; 4],
        }
    }
}

impl Camera {
    pub fn is_walking(&self) -> bool {
        self.distance == 0.0
    }

    /// Unit vector on the plan in the viewing direction.
    pub fn get_plan_forward_vector(&self) -> DVec2 {
        DVec2::from_angle(self.yaw).rotate(DVec2::NEG_Y)
    }

    /// The plan's unit vector that points to the right of the screen.
    pub fn get_plan_right_vector(&self) -> DVec2 {
        DVec2::from_angle(self.yaw)
    }

    pub fn compute_eye_position(&self) -> DVec3 {
        self.target - self.compute_axes()[2] * self.distance
    }

    /// Right, up and forward.
    fn compute_axes(&self) -> [DVec3; 3] {
        let (down, level) = self.pitch.sin_cos();
        [
            self.get_plan_right_vector().extend(0.0),
            (self.get_plan_forward_vector() * down).extend(level),
            (self.get_plan_forward_vector() * level).extend(-down),
        ]
    }

    /// The focal length in pixels.
    fn compute_focal_length(&self) -> f64 {
        self.size.y / 2.0 / (self.fov_degrees.to_radians() / 2.0).tan()
    }

    /// Center and size of the viewport region that `insets` leave visible.
    fn compute_visible_rect(&self) -> (DVec2, DVec2) {
        let [top, right, bottom, left] = self.insets;
        let size = (self.size - DVec2::new(left + right, top + bottom)).max(self.size / 4.0);
        ((self.size + DVec2::new(left - right, top - bottom)) / 2.0, size)
    }

    /// Restricts the viewport to the visible region, preserving the projection.
    pub fn crop_to_visible_rect(self) -> Self {
        self.resize_viewport(self.compute_visible_rect().1)
    }

    /// Resizes the viewport to `size`, adjusting the field of view to contain the visible region.
    pub fn resize_viewport(self, size: DVec2) -> Self {
        let focal = self.compute_focal_length() * (size / self.compute_visible_rect().1).min_element();
        Self { size, fov_degrees: 2.0 * (size.y / 2.0 / focal).atan().to_degrees(), insets: [0.0; 4], ..self }
    }

    /// Projects a point to a pixel. `None` if it is behind the camera.
    pub fn to_screen(&self, plan: DVec2, height: f64) -> Option<DVec2> {
        let ([right, up, forward], offset) = (self.compute_axes(), plan.extend(height) - self.compute_eye_position());
        let depth = offset.dot(forward);
        (depth > 1.0).then(|| {
            self.compute_visible_rect().0
                + DVec2::new(offset.dot(right), -offset.dot(up)) * self.compute_focal_length() / depth
        })
    }

    /// The unit vector from the eye through a pixel.
    pub fn cast_ray(&self, pixel: DVec2) -> DVec3 {
        let ([right, up, forward], offset) =
            (self.compute_axes(), (pixel - self.compute_visible_rect().0) / self.compute_focal_length());
        (forward + right * offset.x - up * offset.y).normalize()
    }

    /// Intersects the ray through `pixel` with the horizontal plane at `height`. `None` if the ray misses it.
    pub fn to_plan(&self, pixel: DVec2, height: f64) -> Option<DVec2> {
        let (eye, ray) = (self.compute_eye_position(), self.cast_ray(pixel));
        let distance = (height - eye.z) / ray.z;
        (distance > 0.0 && distance < 2.0 * MAX_DISTANCE_MM).then(|| (eye + ray * distance).truncate())
    }

    /// Size of one pixel in millimeters at a point on the floor.
    pub fn compute_mm_per_pixel(&self, plan: DVec2) -> f64 {
        (plan.extend(0.0) - self.compute_eye_position()).dot(self.compute_axes()[2]).max(1.0)
            / self.compute_focal_length()
    }

    /// World-to-clip matrix.
    pub fn to_clip(&self) -> DMat4 {
        let (near, far) = ((self.distance * 0.1).max(80.0), self.distance + 150_000.0);
        let [right, up, forward] = self.compute_axes().map(|axis| axis.extend(-axis.dot(self.compute_eye_position())));
        let (scale, shift) =
            (2.0 * self.compute_focal_length() / self.size, 2.0 * self.compute_visible_rect().0 / self.size - 1.0);
        let depth = (forward * (far + near) - DVec4::W * 2.0 * far * near) / (far - near);
        DMat4::from_cols(right * scale.x + forward * shift.x, up * scale.y - forward * shift.y, depth, forward)
            .transpose()
    }

    /// Rotates the camera by a pointer drag of `pixels`, so that the scene follows the pointer.
    pub fn orbit(&mut self, pixels: DVec2) {
        let turn = if self.is_walking() { -pixels / self.compute_focal_length() } else { pixels * 0.006 };
        self.set_angles(self.yaw + turn.x, self.pitch + turn.y);
    }

    /// Sets `yaw` and `pitch`, in radians, and keeps `pitch` within the range of this kind of camera.
    pub fn set_angles(&mut self, yaw: f64, pitch: f64) {
        let (min_pitch, max_pitch) = if self.is_walking() { (-0.9, 1.1) } else { (0.14, 1.55) };
        (self.yaw, self.pitch) = (yaw, pitch.clamp(min_pitch, max_pitch));
    }

    /// Translates `target` by a pointer drag of `pixels`.
    pub fn pan(&mut self, pixels: DVec2) {
        let slide = pixels * self.distance / self.compute_focal_length();
        self.target += (self.get_plan_forward_vector() * slide.y / self.pitch.sin().max(0.35)
            - self.get_plan_right_vector() * slide.x)
            .extend(0.0);
    }

    /// Divides `distance` by `factor`, keeping the point under `pixel` fixed.
    pub fn zoom(&mut self, factor: f64, pixel: DVec2) {
        if self.is_walking() || !factor.is_normal() {
            return;
        }
        let distance = (self.distance / factor).clamp(MIN_DISTANCE_MM, MAX_DISTANCE_MM);
        if let Some(anchor) = self.to_plan(pixel, self.target.z) {
            self.target = anchor.extend(self.target.z).lerp(self.target, distance / self.distance);
        }
        self.distance = distance;
    }

    /// Adjusts `target` and `distance` so that `points` fill `fraction` of the visible region.
    pub fn fit_to_points(mut self, points: &[DVec3], fraction: f64) -> Self {
        let Some(first) = points.first() else { return self };
        let (low, high) =
            points.iter().fold((*first, *first), |(low, high), point| (low.min(*point), high.max(*point)));
        self.target = low.midpoint(high);
        self.distance = (low.distance(high) * 2.0).clamp(MIN_DISTANCE_MM, MAX_DISTANCE_MM);
        let (center, visible_size) = self.compute_visible_rect();
        // Perspective has no closed-form solution here; each iteration reduces the error several times.
        for _ in 0..8 {
            let pixels = points.iter().filter_map(|point| self.to_screen(point.truncate(), point.z));
            let projected = alcove_geometry::primitives::polygon::Bounds::from_points(pixels);
            if projected.is_empty() {
                break;
            }
            self.pan(center - projected.get_center());
            let fit_distance = self.distance * (projected.get_size() / (visible_size * fraction)).max_element();
            self.distance = fit_distance.max(low.distance(high) * 0.7).clamp(MIN_DISTANCE_MM, MAX_DISTANCE_MM);
        }
        self
    }

    /// First-person camera at plan position `at`, looking along `facing`.
    pub fn to_first_person(self, at: DVec2, facing: DVec2) -> Self {
        let fov_degrees = if self.size.y > self.size.x { WALK_FOV_DEGREES + 20.0 } else { WALK_FOV_DEGREES };
        Self {
            target: at.extend(EYE_HEIGHT_MM),
            yaw: facing.perp().to_angle(),
            pitch: 0.14,
            distance: 0.0,
            fov_degrees,
            ..self
        }
    }

    /// The camera for a 16:9 photograph that contains the visible region.
    pub fn to_viewpoint(self, level: Id) -> Viewpoint {
        let (eye, size) = (self.compute_eye_position(), self.compute_visible_rect().1);
        let width = size.x.max(size.y * PHOTO_ASPECT_RATIO);
        let fov = 2.0 * (width / 2.0 / self.compute_focal_length()).atan().to_degrees();
        Viewpoint {
            level,
            at: eye.truncate().into(),
            height: round_to_mm(eye.z),
            yaw: self.yaw.to_degrees(),
            pitch: self.pitch.to_degrees(),
            fov: fov.min(MAX_PHOTO_FOV_DEGREES),
            dollhouse: !self.is_walking(),
        }
    }

    /// Interpolates toward `goal` by `fraction`, along the shorter yaw arc.
    pub fn interpolate(self, goal: Self, fraction: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * fraction;
        Self {
            target: self.target.lerp(goal.target, fraction),
            yaw: self.yaw + ((goal.yaw - self.yaw + PI).rem_euclid(TAU) - PI) * fraction,
            pitch: mix(self.pitch, goal.pitch),
            distance: if fraction < 1.0 { mix(self.distance, goal.distance) } else { goal.distance },
            fov_degrees: mix(self.fov_degrees, goal.fov_degrees),
            ..self
        }
    }
}
