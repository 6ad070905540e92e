//! The tool that changes walls.

use alcove_scene::WallKind;

use super::PlanPoint;
use crate::tools::prelude::*;

/// Changes walls. Name one by `room` and `wall`, such as north. Actions: move (by_cm outwards), set_length (length_cm,
/// inside), change (kind, thickness_cm, height_cm), remove, split_room (a new wall length_cm from `wall`), merge_rooms
/// (with), add (points), cut (at), move_corner (corner, at). Joined walls, openings and pieces against a wall follow
/// it. No furniture is deleted. The result measures each room that changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct EditWalls {
    /// What to do.
    pub action: WallAction,
    /// The room whose wall it is.
    pub room: Option<String>,
    /// With `room`: north, east, south, west or a name such as north-2. Without: a wall's id, or `selected`.
    pub wall: Option<String>,
    /// For move: how far out of `room`; negative is inwards. Without `room` it is to the wall's right.
    #[garde(range(min = -10000.0, max = 10000.0))]
    pub by_cm: Option<f64>,
    /// For move: the way to go, in place of outwards: north, east, south or west.
    pub towards: Option<String>,
    /// For move and change: whether every wall in line with it goes too.
    pub whole_line: Option<bool>,
    /// For set_length: the wall's new inside length. For split_room: the clear distance from `wall`; left out, about half.
    #[garde(range(min = 0.0, max = 10000.0))]
    pub length_cm: Option<f64>,
    /// For change, add and split_room. A divider parts an open plan and has no thickness.
    pub kind: Option<WallKind>,
    /// For change, add and split_room. `room` keeps its size when its wall thickens.
    #[garde(range(min = 1.0, max = 200.0))]
    pub thickness_cm: Option<f64>,
    /// For change: a wall lower than the ceiling. 0 is full height.
    #[garde(range(min = 0.0, max = 2000.0))]
    pub height_cm: Option<f64>,
    /// For merge_rooms: the other room.
    pub with: Option<String>,
    /// For add: a path along the walls' inner face. One straight wall is centred on it.
    pub points: Option<Vec<PlanPoint>>,
    /// For move_corner: the corner's id. Without it, the corner nearest the first of `points`.
    pub corner: Option<String>,
    /// For move_corner: where it goes. For cut: where the new corner is, if not the middle.
    pub at: Option<PlanPoint>,
    /// For add and move_corner: the level's id or name.
    pub level: Option<String>,
}

impl ToolInput for EditWalls {
    const NAME: &'static str = "edit_walls";
    type Output = EditWallsOutput;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WallAction {
    #[default]
    Move,
    SetLength,
    Change,
    Remove,
    SplitRoom,
    MergeRooms,
    Add,
    Cut,
    MoveCorner,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditWallsOutput {
    /// The rooms whose shape changed.
    pub rooms: Vec<RoomDetails>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_rooms: usize,
    /// Present if the edit took away part of an outside or thick wall.
    #[serde(default, skip_serializing_if = "is_default")]
    pub advice: Option<String>,
    /// Present if furniture was moved out of a new wall.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
}
