//! Tools that create and change rooms.

use alcove_scene::{OpeningKind, RoomType};

use super::{OpeningDetails, PlanPoint};
use crate::tools::prelude::*;

/// Builds a room from its inside measurements: a rectangle, an L, or any corners. Put it beside another room, as in
/// {"name":"Bedroom","width_cm":320,"depth_cm":400,"next_to":"hall","side":"east","door":"door"}, and the two share a
/// wall. A balcony gets railings. A room that would overlap another or cross itself is refused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct CreateRoom {
    /// What to call it. Left out, it is named after its purpose.
    #[garde(length(chars, min = 1, max = 100))]
    pub name: Option<String>,
    /// What it is for. Left out, its name decides.
    pub purpose: Option<RoomType>,
    /// Inside, from left to right on the plan.
    #[garde(range(min = 50.0, max = 10000.0))]
    pub width_cm: Option<f64>,
    /// Inside, from top to bottom on the plan.
    #[garde(range(min = 50.0, max = 10000.0))]
    pub depth_cm: Option<f64>,
    /// For an L: the rectangle to leave out at one corner.
    pub notch: Option<RoomNotch>,
    /// The room to build it against.
    pub next_to: Option<String>,
    /// Which wall of `next_to` it lies behind: north, east, south, west, or a name such as north-2.
    pub side: Option<String>,
    /// How far along that wall it starts, from the top or left end. It may be negative.
    #[garde(range(min = -10000.0, max = 10000.0))]
    pub offset_cm: Option<f64>,
    /// What to put in the shared wall: door, double_door, sliding_door, opening or window.
    pub door: Option<OpeningKind>,
    /// Instead of `next_to`: its top left inside corner.
    pub at: Option<PlanPoint>,
    /// Instead of a width and depth: every inside corner, in order.
    pub corners: Option<Vec<PlanPoint>>,
    /// The thickness of its new walls. The usual is 12.
    #[garde(range(min = 1.0, max = 200.0))]
    pub thickness_cm: Option<f64>,
    /// The level's id or name.
    pub level: Option<String>,
}

impl ToolInput for CreateRoom {
    const NAME: &'static str = "create_room";
    type Output = CreateRoomOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomNotch {
    /// Which corner, as the plan is drawn.
    pub corner: PlanCorner,
    /// From left to right.
    pub width_cm: f64,
    /// From top to bottom.
    pub depth_cm: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlanCorner {
    TopLeft,
    TopRight,
    BottomRight,
    BottomLeft,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CreateRoomOutput {
    pub room: RoomDetails,
    #[serde(skip_serializing_if = "is_default")]
    pub opening: Option<OpeningDetails>,
}

/// Changes a room: its name, purpose, inside width or depth, ceiling, sloped ceiling or skirting. Or removes it, with
/// the walls that only it has; its furniture stays. Resizing moves an outside wall where it can, and doors, windows and
/// pieces against that wall follow. To split or merge rooms use edit_walls, and for floors and paint set_finishes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct UpdateRoom {
    /// The room's id or name, or `selected`.
    pub room: String,
    /// What to call it.
    #[garde(length(chars, min = 1, max = 100))]
    pub name: Option<String>,
    /// What it is for.
    pub purpose: Option<RoomType>,
    /// Inside, from left to right on the plan.
    #[garde(range(min = 30.0, max = 10000.0))]
    pub width_cm: Option<f64>,
    /// Inside, from top to bottom on the plan.
    #[garde(range(min = 30.0, max = 10000.0))]
    pub depth_cm: Option<f64>,
    /// The ceiling's full height.
    #[garde(range(min = 100.0, max = 2000.0))]
    pub ceiling_cm: Option<f64>,
    /// Every slope of its ceiling. An empty list makes it flat.
    #[garde(length(max = 16))]
    pub slopes: Option<Vec<CeilingSlope>>,
    /// How far the skirting keeps furniture from the walls.
    #[garde(range(min = 0.0, max = 20.0))]
    pub skirting_cm: Option<f64>,
    /// Whether to take the room away.
    pub remove: Option<bool>,
}

impl ToolInput for UpdateRoom {
    const NAME: &'static str = "update_room";
    type Output = UpdateRoomOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CeilingSlope {
    /// The wall that the ceiling comes down to, such as north.
    pub wall: String,
    /// The ceiling's height at that wall.
    pub knee_cm: f64,
    /// How far from that wall it reaches its full height.
    pub run_cm: f64,
}

/// Either the room as it now measures, or the id of the removed room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UpdateRoomOutput {
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<RoomDetails>,
    #[serde(skip_serializing_if = "is_default")]
    pub removed: Option<Id>,
}

/// Replaces this home's walls, rooms and furniture with a template, in one undoable step. Each template has a kitchen,
/// bathrooms, windows and an entrance. To keep this home as it is, use create_home with `template` instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ApplyTemplate {
    /// studio, one-bedroom, two-bedroom, three-bedroom, four-bedroom, five-bedroom, loft, bungalow (for a wheelchair) or house (two storeys).
    pub template: String,
    /// Whether to furnish it too. It does unless this is false.
    pub furnished: Option<bool>,
}

impl ToolInput for ApplyTemplate {
    const NAME: &'static str = "apply_template";
    type Output = ApplyTemplateOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ApplyTemplateOutput {
    pub template: String,
    pub pieces: usize,
    pub rooms: Vec<RoomDetails>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_rooms: usize,
}
