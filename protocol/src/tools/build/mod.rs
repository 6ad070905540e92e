//! Tools that change the building: rooms, walls, openings and levels.

mod levels;
mod openings;
mod rooms;
mod walls;

use glam::DVec2;
pub use levels::*;
pub use openings::*;
pub use rooms::*;
pub use walls::*;

use super::prelude::*;

/// A point on the plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanPoint {
    /// Rightwards.
    pub x_cm: f64,
    /// Downwards.
    pub y_cm: f64,
}

impl PlanPoint {
    /// Rounds `point_mm` to whole millimeters.
    pub fn from_mm(point_mm: DVec2) -> Self {
        Self { x_cm: alcove_scene::to_cm(point_mm.x), y_cm: alcove_scene::to_cm(point_mm.y) }
    }

    pub fn to_mm(self) -> DVec2 {
        DVec2::new(self.x_cm, self.y_cm) * 10.0
    }
}
