//! Tools that change levels and their tracing pictures.

use super::PlanPoint;
use crate::tools::prelude::*;

/// Adds a storey above or below the others, renames one, sets its ceiling height or elevation, or removes it with all
/// that is on it. To join two levels, place `stairs` on the lower one with place_furniture: they cut the floor above.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct EditLevel {
    /// The level to change or remove, by id or name. Left out, it is the one shown.
    pub level: Option<String>,
    /// Where to add a new level, in place of changing one.
    pub add: Option<LevelPosition>,
    /// With `add`: whether it starts with the outside walls of the level next to it.
    pub copy_walls: Option<bool>,
    /// What to call it.
    #[garde(length(chars, min = 1, max = 100))]
    pub name: Option<String>,
    /// From floor to ceiling. The levels above rise or sink with it.
    #[garde(range(min = 100.0, max = 2000.0))]
    pub height_cm: Option<f64>,
    /// Its floor's height above the ground floor's.
    #[garde(range(min = -10000.0, max = 50000.0))]
    pub elevation_cm: Option<f64>,
    /// Whether to take it away.
    pub remove: Option<bool>,
}

impl ToolInput for EditLevel {
    const NAME: &'static str = "edit_level";
    type Output = EditLevelOutput;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LevelPosition {
    Above,
    Below,
}

/// Either the level as it now is, or the id of the removed level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditLevelOutput {
    #[serde(skip_serializing_if = "is_default")]
    pub level: Option<LevelDetails>,
    #[serde(skip_serializing_if = "is_default")]
    pub removed: Option<Id>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LevelDetails {
    pub id: Id,
    pub name: String,
    pub elevation_cm: Centimeters,
    pub height_cm: Centimeters,
}

/// Lays a picture of a floor plan under a level to trace over, scales it by one known length, moves it or takes it
/// away. To have a plan read for you, use import_floor_plan instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetUnderlay {
    /// The level's id or name.
    pub level: Option<String>,
    /// A PNG, JPEG or WebP of up to 30 MB, as base64 or a data: URL.
    pub picture: Option<String>,
    /// How wide the whole picture is on the plan.
    #[garde(range(min = 10.0, max = 100000.0))]
    pub width_cm: Option<f64>,
    /// Instead of `width_cm`: two points on the picture as it lies now. The first stays where it is.
    #[garde(length(min = 2, max = 2))]
    pub points: Option<Vec<PlanPoint>>,
    /// The true distance between `points`.
    #[garde(range(min = 1.0, max = 100000.0))]
    pub length_cm: Option<f64>,
    /// Where its top left corner goes.
    pub at: Option<PlanPoint>,
    /// Whether to take the picture away.
    pub remove: Option<bool>,
}

impl ToolInput for SetUnderlay {
    const NAME: &'static str = "set_underlay";
    type Output = SetUnderlayOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetUnderlayOutput {
    pub level: Id,
    /// Absent if the picture was removed.
    #[serde(skip_serializing_if = "is_default")]
    pub size_cm: Option<[Centimeters; 2]>,
}
