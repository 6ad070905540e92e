//! Where a building's lengths came from, and what an import left in doubt.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Id, Kind, Point, is_default};

/// Where a length came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LengthSource {
    #[default]
    Typed,
    File,
    Picture,
    Default,
}

impl LengthSource {
    /// Whether a person or a file gave the length.
    pub fn is_stated(self) -> bool {
        matches!(self, Self::Typed | Self::File)
    }
}

/// The likely correction of what a plan's reader was unsure of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    MakeDoor,
    MakeWindow,
    MakeArchway,
    MakeSlidingDoor,
    MakeEntrance,
    Remove,
    AddDoor,
    AddWindow,
    AddFixture(Kind),
    MakeWall,
    ReverseNorth,
}

/// Something that was missing, assumed or contradictory in an imported plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanWarning {
    /// From 1. It never changes.
    pub number: u32,
    /// The check that raised it, and ends it once it passes. Absent if the plan's reader raised it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rule: String,
    /// What the reader said. A check's message is made from the home as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: String,
    /// The room, opening, fixture or level that it is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subject: Option<Id>,
    /// The point that it is about, on its subject's level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Point>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub correction: Option<Correction>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dismissed: bool,
}
