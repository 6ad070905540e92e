use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Id, Mm, Point, is_default};

/// The position, direction and lens of a camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Viewpoint {
    pub level: Id,
    pub at: Point,
    /// From the level's floor to the lens.
    pub height: Mm,
    /// Degrees clockwise from looking up the plan.
    pub yaw: f64,
    /// Degrees below the horizon.
    pub pitch: f64,
    /// The horizontal field of view in degrees.
    pub fov: f64,
    /// Whether it shows the dollhouse: no ceilings, and the nearer walls lowered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dollhouse: bool,
}

/// A named camera for photographs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SavedView {
    pub name: String,
    pub camera: Viewpoint,
}
