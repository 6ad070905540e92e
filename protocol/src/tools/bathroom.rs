//! The tools that plan a bathroom and fitted storage.

use alcove_scene::{StorageContents, StorageDoors};

use super::{
    fitted::{FittedPlanOutput, LayoutSelection},
    prelude::*,
};

pub const MAX_STORAGE_CONTENT_COUNT: usize = 16;

/// Plans a bathroom afresh: toilet, basin, bath or shower and what else fits, near the existing drains and with their
/// clearances. Locked fixtures stay. For a wheelchair it adds a level shower, rails and turning space, or names the
/// wall to move. Gives reasons and a parts list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct PlanBathroom {
    /// The room's id or name.
    pub room: String,
    /// Only these, and its toilet and basin: toilet, basin, bath, shower, washer, cabinet, mirror, towel_rail, grab_rail.
    #[garde(length(max = 16))]
    #[serde(default)]
    pub fixtures: Vec<String>,
    #[serde(flatten)]
    #[garde(dive)]
    pub selection: LayoutSelection,
}

impl ToolInput for PlanBathroom {
    const NAME: &'static str = "plan_bathroom";
    type Output = FittedPlanOutput;
}

/// Fits cupboards to a wall or an alcove from floor to ceiling, under a slope too, clear of doors, windows and routes.
/// Gives the hanging length and a parts list. update_item changes or opens one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct PlanStorage {
    /// The room's id or name.
    pub room: String,
    /// Such as north, north-2 or a wall's id. Left out, it is the best wall.
    pub wall: Option<String>,
    /// Left out, the floor in front decides.
    pub doors: Option<StorageDoors>,
    /// What the bays hold, in turn. Left out, it suits the room.
    #[garde(length(max = MAX_STORAGE_CONTENT_COUNT))]
    #[serde(default)]
    pub contents: Vec<StorageContents>,
    /// Left out, it suits the contents and the alcove.
    #[garde(range(min = 20.0, max = 100.0))]
    pub depth_cm: Option<f64>,
    #[serde(flatten)]
    #[garde(dive)]
    pub selection: LayoutSelection,
}

impl ToolInput for PlanStorage {
    const NAME: &'static str = "plan_storage";
    type Output = PlanStorageOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanStorageOutput {
    #[serde(flatten)]
    pub plan: FittedPlanOutput,
    /// The ids of the cupboards.
    pub items: Vec<Id>,
    pub hanging_length_cm: f64,
}
