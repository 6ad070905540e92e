//! Values and records that appear in the outputs of several tools.

use alcove_geometry::{
    checks::{ConflictKind, Severity},
    plan::CompassDirection,
};
use alcove_scene::{Color, FormattedMoney, Id, Kind, RoomType, SurfaceFinish, to_cm};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::is_default;

/// A length in centimeters, to one decimal. A whole number is serialized without `.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Centimeters(pub f64);

impl Centimeters {
    pub fn from_mm(length_mm: impl Into<f64>) -> Self {
        Self(to_cm(length_mm))
    }

    pub fn to_mm(self) -> f64 {
        self.0 * 10.0
    }
}

impl Serialize for Centimeters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_i64(self.0 as i64) } else { serializer.serialize_f64(self.0) }
    }
}

/// Whether a paged output has further rows, and the `cursor` input that returns them. It is flattened into the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NextPage<Cursor = u32> {
    #[serde(default, skip_serializing_if = "is_default")]
    pub more: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<Cursor>,
}

/// An item with its pose, size and state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ItemDetails {
    pub id: Id,
    pub name: String,
    pub kind: Kind,
    pub room: Option<Id>,
    pub x_cm: Centimeters,
    pub y_cm: Centimeters,
    /// Degrees clockwise.
    pub angle: f64,
    pub facing: CompassDirection,
    pub width_cm: Centimeters,
    pub depth_cm: Centimeters,
    pub height_cm: Centimeters,
    pub colorway: String,
    /// The name of its design, unless that is its kind's first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub design: Option<String>,
    /// The name of the wall behind the item.
    #[serde(skip_serializing_if = "is_default")]
    pub wall: Option<String>,
    /// The item that it stands on, or the wall that it hangs on.
    #[serde(skip_serializing_if = "is_default")]
    pub on: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub bottom_cm: Option<Centimeters>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owned: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub product: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub price: Option<FormattedMoney>,
    /// Present if `price` is one item's part of a pack's price.
    #[serde(skip_serializing_if = "is_default")]
    pub price_note: Option<String>,
}

/// A room. An enclosed room has `purpose`, `area_m2` and `size_cm`; each tool adds the other fields that it reports.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomDetails {
    pub id: Id,
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub purpose: Option<RoomType>,
    #[serde(skip_serializing_if = "is_default")]
    pub area_m2: Option<f64>,
    /// The inside size, measured along the longest wall.
    #[serde(skip_serializing_if = "is_default")]
    pub size_cm: Option<[Centimeters; 2]>,
    /// `false` in an edit's output if the room's walls do not close.
    #[serde(skip_serializing_if = "is_default")]
    pub enclosed: Option<bool>,
    /// The same condition, as `get_scene_summary` reports it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unenclosed: bool,
    /// The number of furniture items.
    #[serde(skip_serializing_if = "is_default")]
    pub pieces: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub level: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub floor: Option<SurfaceFinish>,
    #[serde(skip_serializing_if = "is_default")]
    pub wall_color: Option<Color>,
    #[serde(skip_serializing_if = "is_default")]
    pub ceiling_cm: Option<Centimeters>,
    /// The minimum ceiling height, which is less than `ceiling_cm` under a slope.
    #[serde(skip_serializing_if = "is_default")]
    pub lowest_cm: Option<Centimeters>,
}

/// A conflict without its fix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ConflictSummary {
    pub id: String,
    pub kind: ConflictKind,
    pub severity: Severity,
    pub items: Vec<Id>,
    pub detail: String,
}

/// A home that a tool has just created.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CreatedHome {
    /// The home's id.
    pub home: String,
    pub name: String,
    pub url: String,
    pub rooms: usize,
    pub pieces: usize,
}
