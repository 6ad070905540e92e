//! The records of an outline. x runs right and y down. Rings are not closed and may wind either way.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// `[x, y]`, in the outline's unit.
pub type OutlinePoint = [f64; 2];

/// The unit of every position. Heights are always centimetres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OutlineUnit {
    #[default]
    #[serde(alias = "CM")]
    Cm,
    #[serde(alias = "PX")]
    Px,
}

/// A home with no name, revision or time in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Outline {
    pub unit: OutlineUnit,
    /// The scale of an outline in `px`, or null if it is unknown.
    #[serde(default)]
    pub cm_per_px: Option<f64>,
    /// Degrees clockwise from up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub north: Option<f64>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<OutlineLevel>,
    pub rooms: Vec<OutlineRoom>,
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub doors: Vec<OutlineDoor>,
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub windows: Vec<OutlineWindow>,
    /// Where two rooms meet with no wall.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub open_boundaries: Vec<OutlineBoundary>,
    /// Evidence of thickness.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub walls: Vec<OutlineSolid>,
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub railings: Vec<OutlineSolid>,
    /// Walls that stop short of the ceiling.
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "Vec::is_empty")]
    pub low_walls: Vec<OutlineLowWall>,
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub fixtures: Vec<OutlineFixture>,
    /// Loose furniture.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub items: Vec<OutlineItem>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineLevel {
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub name: String,
    #[serde(default)]
    pub elevation: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineRoom {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Such as `bedroom`, `kitchen` or `balcony`. Without it, the name decides.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Its inner faces.
    pub polygon: Vec<OutlinePoint>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Vec<OutlinePoint>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ceiling: Option<f64>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "Vec::is_empty")]
    pub slopes: Vec<OutlineSlope>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "is_ground_level")]
    pub level: usize,
}

/// A ceiling that is `knee` high at `low`, on a wall's face, and reaches its full height at `high`, square to that wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineSlope {
    pub low: OutlinePoint,
    pub high: OutlinePoint,
    pub knee: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineLowWall {
    pub segment: [OutlinePoint; 2],
    pub top: f64,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "is_ground_level")]
    pub level: usize,
}

/// A `door` with no swing is given the likeliest one. An `opening` has no leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DoorKind {
    SlidingDoor,
    EntranceDoor,
    DoubleDoor,
    Opening,
    #[default]
    #[serde(other)]
    Door,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineDoor {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub segment: [OutlinePoint; 2],
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub kind: DoorKind,
    /// What fills the doorway, where `kind` is `door` or `entrance_door` and it is not one hinged leaf.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<DoorKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub swing: Option<OutlineDoorSwing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top: Option<f64>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "is_ground_level")]
    pub level: usize,
}

/// The hinge, and the tip of the leaf when closed and when open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineDoorSwing {
    pub hinge: OutlinePoint,
    pub closed: OutlinePoint,
    pub open: OutlinePoint,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineWindow {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub segment: [OutlinePoint; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sill: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top: Option<f64>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "is_ground_level")]
    pub level: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineBoundary {
    pub segment: [OutlinePoint; 2],
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "is_ground_level")]
    pub level: usize,
}

/// The plan of a wall or a railing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineSolid {
    pub polygon: Vec<OutlinePoint>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "is_ground_level")]
    pub level: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineFixture {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// `kitchen`, `sink`, `toilet`, `bathtub`, `shower`, `stairs`, `shaft`, `radiator`, or another kind of fixture.
    #[serde(rename = "type")]
    pub kind: String,
    pub polygon: Vec<OutlinePoint>,
    /// Degrees clockwise, with its back to the top at 0. Without it, its back goes to the nearest wall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub angle: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bottom: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top: Option<f64>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "is_ground_level")]
    pub level: usize,
    /// The id of the kitchen run that it is a part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// Present on a run's base and tall modules, which are listed from its left. Its other parts are derived from them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module: Option<OutlineModule>,
}

/// One module of a kitchen run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineModule {
    pub kind: alcove_scene::ModuleKind,
    #[serde(default)]
    pub above: alcove_scene::WallUnitKind,
    #[serde(default)]
    pub system: alcove_scene::ModuleSystem,
    /// The height of the run's worktop.
    #[serde(default)]
    pub worktop: f64,
    /// The part of the polygon's depth, at its back, where the worktop projects over stools.
    #[serde(default)]
    pub overhang: f64,
    #[serde(default)]
    pub knee_space: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineItem {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Such as `sofa` or `dining_table`.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its true footprint. With four points, its back lies along the first two.
    pub polygon: Vec<OutlinePoint>,
    /// Degrees clockwise, with its back to the top at 0, for a footprint that has not four points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub angle: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bottom: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top: Option<f64>,
    #[serde(default, deserialize_with = "deserialize_or_default", skip_serializing_if = "is_ground_level")]
    pub level: usize,
}

fn is_ground_level(level: &usize) -> bool {
    *level == 0
}

/// Reads `null` as the default value, because other programs write it for an absent one.
fn deserialize_or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}
