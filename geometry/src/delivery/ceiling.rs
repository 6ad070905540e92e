//! The ceiling over a route segment.

use glam::DVec2;

use super::body::{BodyPose, CollisionBody};
use crate::plan::RoomShape;

/// Absorbs rounding in a tilted body's height, in mm.
const HEIGHT_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(super) struct CeilingHeightMap {
    /// Height in mm outside `exceptions`.
    default_height: f64,
    /// The rooms whose ceilings slope or differ from `default_height`.
    exceptions: Vec<RoomShape>,
    min_height: f64,
    max_height: f64,
}

/// The lowest point in mm of the ceiling of `room`.
pub(super) fn get_min_height(room: &RoomShape) -> f64 {
    room.slopes.iter().map(|slope| slope.knee).fold(room.ceiling.into(), f64::min)
}

impl CeilingHeightMap {
    pub fn new<'a>(default_height: f64, rooms: impl IntoIterator<Item = &'a RoomShape>) -> Self {
        let differs = |room: &&RoomShape| !room.slopes.is_empty() || f64::from(room.ceiling) != default_height;
        let exceptions: Vec<RoomShape> = rooms.into_iter().filter(differs).cloned().collect();
        Self {
            default_height,
            min_height: exceptions.iter().map(get_min_height).fold(default_height, f64::min),
            max_height: exceptions.iter().map(|room| room.ceiling.into()).fold(default_height, f64::max),
            exceptions,
        }
    }

    /// Whether a body `height` mm high fits under the highest point.
    pub fn fits_under_max_height(&self, height: f64) -> bool {
        height <= self.max_height + HEIGHT_TOLERANCE
    }

    /// Whether a body `height` mm high fits under the lowest point.
    pub fn fits_under_min_height(&self, height: f64) -> bool {
        height <= self.min_height + HEIGHT_TOLERANCE
    }

    /// Whether the ceiling is at least `height` mm high over both ends of the line `half_width` to each side of
    /// `center`.
    pub fn has_clearance_over_edge(&self, center: DVec2, half_width: DVec2, height: f64) -> bool {
        let get_height = |point: DVec2| {
            let room = self.exceptions.iter().find(|room| room.contains(point));
            room.map_or(self.default_height, |room| room.get_ceiling_height(point))
        };
        let height = height - HEIGHT_TOLERANCE;
        height <= self.min_height
            || [center - half_width, center + half_width].into_iter().all(|end| height <= get_height(end))
    }

    /// Whether `body` is under the ceiling at `pose`. A room's ceiling is concave, so testing the vertices is enough.
    pub fn has_clearance_over_body(&self, body: &CollisionBody, pose: BodyPose) -> bool {
        let half_width = pose.axis.perp() * body.half_size.y;
        self.fits_under_min_height(body.height)
            || body
                .profile
                .iter()
                .all(|corner| self.has_clearance_over_edge(pose.center + pose.axis * corner.x, half_width, corner.y))
    }
}
