//! A tilted load as boxes on the plan, and the contact solver that pushes it out of obstacles.

use glam::DVec2;

use super::{
    item::{CarryOrientation, OrientedLoad},
    segment::LineSegment,
};
use crate::primitives::{
    overlap::{Penetration, find_penetration},
    polygon::{Bounds, iter_edges},
};

const MAX_SOLVER_ITERATIONS: usize = 30;
/// Extra displacement in mm per contact, so that a body between two walls converges.
const OVERSHOOT: f64 = 0.4;
/// Minimum length in mm of the part above a lintel: two search steps, so that it cannot tunnel through.
const MIN_OVERHEAD_LENGTH: f64 = 200.0;
/// Moment of inertia over the squared half diagonal. A real box has 1/3; more keeps a rotation step from being undone.
const INERTIA_FACTOR: f64 = 0.5;
/// The solver stops if, after `JAM_ITERATIONS`, a penetration over `JAM_DEPTH` mm keeps `JAM_RATIO` of its depth.
const JAM_ITERATIONS: usize = 2;
const JAM_DEPTH: f64 = 5.0;
const JAM_RATIO: f64 = 0.96;
/// A body is this many mm shorter and narrower than its load, so that it passes a gap of exactly its own width.
const PLAN_TOLERANCE: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct BodyPose {
    pub center: DVec2,
    /// Unit vector along the load's length.
    pub axis: DVec2,
}

/// A center and a half size, in the body's frame.
pub(super) type LocalBox = (DVec2, DVec2);

/// An obstacle, with the part of the body that can hit it.
pub(super) type CollisionPair = (LocalBox, LineSegment);

/// An oriented load at one tilt.
#[derive(Clone, Debug)]
pub(super) struct CollisionBody {
    pub half_size: DVec2,
    pub height: f64,
    pub boxes: Vec<LocalBox>,
    /// The corners of its side view: x along `BodyPose::axis` from the center, and y above the floor.
    pub profile: [DVec2; 4],
}

struct CollisionContact {
    depth: f64,
    /// The direction of separation and the point of contact, both in the body's frame.
    normal: DVec2,
    point: DVec2,
}

impl CollisionBody {
    pub fn new(load: &OrientedLoad, tilt_degrees: f64) -> Self {
        let rotation = DVec2::from_angle(tilt_degrees.to_radians());
        let half_profile = DVec2::new(load.length, load.height) / 2.0;
        let height = load.length * rotation.y + load.height * rotation.x.abs();
        let plan_length = load.length * rotation.x.abs() + load.height * rotation.y;
        let shrink = |half_size: DVec2| (half_size - PLAN_TOLERANCE / 2.0).max(DVec2::ZERO);
        let half_size = DVec2::new(plan_length, load.width) / 2.0;
        let boxes =
            match load.orientation == CarryOrientation::Hooked || load.profile_sign.is_some() && tilt_degrees == 90.0 {
                true => load.get_profile_boxes(half_size).map(|(center, half_size)| (center, shrink(half_size))).into(),
                false => vec![(DVec2::ZERO, shrink(half_size))],
            };
        let profile = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|corner| rotation.rotate(half_profile * DVec2::from(corner)) + DVec2::Y * height / 2.0);
        Self { half_size, height, boxes, profile }
    }

    /// The plan box of the part that is more than `height` mm above the floor, if any is.
    pub fn get_box_above(&self, height: f64) -> Option<LocalBox> {
        if self.height <= height + 1e-6 {
            return None;
        }
        let (mut min_x, mut max_x) = (f64::MAX, f64::MIN);
        for [a, b] in iter_edges(&self.profile.map(|corner| corner - DVec2::Y * height)) {
            let crossing = ((a.y > 0.0) != (b.y > 0.0)).then(|| a.x + (b.x - a.x) * a.y / (a.y - b.y));
            for x in crossing.into_iter().chain((a.y > 0.0).then_some(a.x)) {
                (min_x, max_x) = (min_x.min(x), max_x.max(x));
            }
        }
        let half_size = DVec2::new((max_x - min_x).max(MIN_OVERHEAD_LENGTH) / 2.0, self.half_size.y);
        Some((DVec2::X * (min_x + max_x) / 2.0, half_size))
    }

    pub fn has_contact(&self, pose: BodyPose, line: LineSegment) -> bool {
        self.boxes.iter().any(|part| find_contact(*part, pose.to_local(line)).is_some())
    }

    /// Finds a collision-free pose within `max_distance` mm of `start`, by letting each contact push and turn the body.
    ///
    /// `safe_travels` is scratch space.
    pub fn resolve_contacts(
        &self,
        start: BodyPose,
        pairs: &[CollisionPair],
        safe_travels: &mut Vec<f64>,
        max_distance: f64,
    ) -> Option<BodyPose> {
        let inertia = self.half_size.length_squared() * INERTIA_FACTOR;
        let (mut pose, mut previous_depth) = (start, f64::MAX);
        // `travel` bounds how far any point of the body has moved. A pair is skipped until that could close its gap.
        let (mut travel, radius) = (0.0, self.half_size.length() + MIN_OVERHEAD_LENGTH);
        safe_travels.clear();
        safe_travels.resize(pairs.len(), 0.0);
        for iteration in 0..MAX_SOLVER_ITERATIONS {
            let mut max_depth = 0.0_f64;
            for (pair, safe_travel) in pairs.iter().zip(safe_travels.iter_mut()) {
                if travel < *safe_travel {
                    continue;
                }
                let (part, line) = (pair.0, pose.to_local(pair.1));
                let gap = get_axis_gap(part, line);
                if gap >= 0.0 {
                    *safe_travel = travel + gap;
                    continue;
                }
                let Some(CollisionContact { depth, normal, point }) = find_contact(part, line) else { continue };
                let lever_arm = point.perp_dot(normal);
                let impulse = (depth + OVERSHOOT) / (1.0 + lever_arm * lever_arm / inertia);
                pose.center += pose.axis.rotate(normal) * impulse;
                pose.axis = (pose.axis + pose.axis.perp() * (impulse * lever_arm / inertia)).normalize();
                travel += impulse * (1.0 + lever_arm.abs() / inertia * radius);
                max_depth = max_depth.max(depth);
            }
            if max_depth == 0.0 {
                return Some(pose);
            }
            let distance =
                pose.center.distance(start.center) + pose.axis.distance(start.axis) * self.half_size.length();
            let is_jammed = iteration > JAM_ITERATIONS && max_depth > JAM_DEPTH.max(previous_depth * JAM_RATIO);
            if distance > max_distance || is_jammed {
                return None;
            }
            previous_depth = max_depth;
        }
        None
    }
}

impl BodyPose {
    fn to_local(self, line: LineSegment) -> LineSegment {
        let transform = |offset: DVec2| DVec2::new(offset.dot(self.axis), self.axis.perp_dot(offset));
        [transform(line[0] - self.center), transform(line[1] - self.center)]
    }
}

/// A lower bound in mm on the distance from a box to `line`. Negative if their bounding boxes overlap.
fn get_axis_gap((center, half_size): LocalBox, [start, end]: LineSegment) -> f64 {
    (start.min(end) - center - half_size).max(center - half_size - start.max(end)).max_element()
}

/// The minimum translation that separates a box from `line`, with its point of application. `None` if they are apart.
fn find_contact((center, half_size): LocalBox, line: LineSegment) -> Option<CollisionContact> {
    let [a, b] = line.map(|end| end - center);
    let Penetration { depth, normal, is_face_of_a } =
        find_penetration(&Bounds { min: -half_size, max: half_size }, &[a, b], 0.0)?;
    // Either an endpoint of the line pushes a face of the box, or the line pushes a corner.
    let endpoint = if a.dot(normal) > b.dot(normal) { a } else { b };
    let point = if is_face_of_a { endpoint.clamp(-half_size, half_size) } else { -half_size * normal.signum() };
    Some(CollisionContact { depth, normal, point: center + point })
}
