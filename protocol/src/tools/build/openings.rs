//! Tools that add, change and remove doors and windows.

use alcove_scene::OpeningKind;

use super::PlanPoint;
use crate::tools::prelude::*;

/// Where an opening goes and what it is like. What is left out stays as it is, or as usual.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct OpeningParameters {
    /// The room that `wall`, `from_cm` and `hinge` are seen from.
    pub room: Option<String>,
    /// With `room`: north, east, south, west or a name such as north-2. Without: a wall's id.
    pub wall: Option<String>,
    /// Instead of `wall`: the neighbouring room that it leads to.
    pub to: Option<String>,
    /// From the wall's left end, seen from inside `room`, to the opening's nearer edge.
    #[garde(range(min = 0.0, max = 10000.0))]
    pub from_cm: Option<f64>,
    /// Instead of `from_cm`: where its middle goes. Without `wall`, it takes the nearest.
    pub at: Option<PlanPoint>,
    /// Its width in the wall, including a door's frame.
    #[garde(range(min = 10.0, max = 3000.0))]
    pub width_cm: Option<f64>,
    /// From the floor to a window's lower edge.
    #[garde(range(min = 0.0, max = 1500.0))]
    pub sill_cm: Option<f64>,
    /// From the floor to its upper edge.
    #[garde(range(min = 10.0, max = 2000.0))]
    pub top_cm: Option<f64>,
    /// The side of the hinge, seen from inside `room`.
    pub hinge: Option<HingeSide>,
    /// The room that a door opens into, or `outside`, or `flip`.
    pub opens_into: Option<String>,
    /// Whether it is a way into the home. The first door in an outside wall is, unless this is false.
    pub entrance: Option<bool>,
    /// With `at`: the level's id or name.
    pub level: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HingeSide {
    Left,
    Right,
    Flip,
}

/// Puts a door, window or plain opening in a wall, as in {"kind":"window","room":"bedroom","wall":"south"} or
/// {"kind":"door","room":"bedroom","to":"hall"}. With no position it goes in the middle, and a door opens into `room`.
/// One that is wider than its wall, or would cross a partition or another opening, is refused with the nearest that works.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct AddOpening {
    /// What it is. An `opening` is a doorway with no door.
    pub kind: OpeningKind,
    #[serde(flatten)]
    #[garde(dive)]
    pub parameters: OpeningParameters,
}

impl ToolInput for AddOpening {
    const NAME: &'static str = "add_opening";
    type Output = OpeningOutput;
}

/// Slides a door or window along its wall, moves it to another wall, or changes its kind, width, sill, top, hinge or
/// swing. What the call leaves out stays as it is. A place that crosses a partition or another opening is refused with
/// the nearest that works.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct MoveOpening {
    /// Its id, or `selected`.
    pub opening: String,
    /// How far to slide it to the right, seen from inside `room`. Negative is left.
    #[garde(range(min = -10000.0, max = 10000.0))]
    pub by_cm: Option<f64>,
    /// Slides it along its line of walls, as near to this point as it fits. It is used by itself.
    pub slide_to: Option<PlanPoint>,
    /// What it should become.
    pub kind: Option<OpeningKind>,
    #[serde(flatten)]
    #[garde(dive)]
    pub parameters: OpeningParameters,
}

impl ToolInput for MoveOpening {
    const NAME: &'static str = "move_opening";
    type Output = OpeningOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OpeningOutput {
    pub opening: Option<OpeningDetails>,
}

/// An opening, with `wall`, `from_cm` and `hinge` as seen from inside `room`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OpeningDetails {
    pub id: Id,
    pub kind: OpeningKind,
    pub width_cm: Centimeters,
    pub top_cm: Centimeters,
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub wall: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub from_cm: Option<Centimeters>,
    /// The adjacent room, or `outside`.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub hinge: Option<HingeSide>,
    /// A room, or `outside`.
    #[serde(skip_serializing_if = "is_default")]
    pub opens_into: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub sill_cm: Option<Centimeters>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub entrance: bool,
}

/// Takes away a door, window or plain opening, and closes its hole in the wall.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct RemoveOpening {
    /// Its id, or `selected`.
    pub opening: String,
}

impl ToolInput for RemoveOpening {
    const NAME: &'static str = "remove_opening";
    type Output = RemoveOpeningOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RemoveOpeningOutput {
    pub removed: Id,
}
