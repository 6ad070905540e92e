//! Tools that describe a home.

use alcove_scene::{Accessibility, FormattedMoney, Kind, OpeningKind, WallKind};

use super::prelude::*;
use crate::modes::{EditorMode, ViewKind};

/// Finds the furniture and fixtures that are in the home, by words, kind or room, and gives each one's id and
/// position; for up to four, their size and state too. With no filter it lists them all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct FindObjects {
    /// Words that its id, name, kind or colourway must all contain.
    #[garde(length(chars, max = 200))]
    pub query: Option<String>,
    /// Only pieces of this kind.
    pub kind: Option<Kind>,
    /// Only pieces in this room.
    pub room: Option<String>,
    /// Whether to give each piece's price, and list the dearest first.
    #[serde(default)]
    pub by_price: bool,
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for FindObjects {
    const NAME: &'static str = "find_objects";
    type Output = FindObjectsOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FindObjectsOutput {
    /// The number of matches on all pages.
    pub count: usize,
    pub items: Vec<ItemMatch>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

/// An item in full if there are few matches, and otherwise its position only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ItemMatch {
    Full(Box<ItemDetails>),
    Brief {
        id: Id,
        name: String,
        kind: Kind,
        room: Option<Id>,
        at_cm: [Centimeters; 2],
    },
    /// `price` is null for an item that is owned or has none.
    Priced {
        id: Id,
        name: String,
        room: Option<Id>,
        price: Option<FormattedMoney>,
    },
}

/// Lists the changes made to the home, newest first: each receipt's number, who made it, what it did, and whether it
/// has been undone. undo and redo take a receipt's number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetHistory {
    /// From a result that said `more`.
    pub cursor: Option<u64>,
}

impl ToolInput for GetHistory {
    const NAME: &'static str = "get_history";
    type Output = GetHistoryOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetHistoryOutput {
    pub receipts: Vec<ReceiptRow>,
    /// The cursor is a receipt id, so that it stays valid while the log grows.
    #[serde(flatten)]
    pub next_page: NextPage<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReceiptRow {
    pub receipt: u64,
    pub by: String,
    /// The person who made or approved the change, in a hosted studio.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    pub tool: String,
    pub summary: String,
    pub seconds_ago: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub undone: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub approved: bool,
    /// Whether the caller made the change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub yours: bool,
}

/// Describes one room: its size, each wall with its name and free spans, its doors and windows, and the pieces in it
/// (find_objects gives their positions).
/// Distances along a wall start from its left end, as seen from inside the room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetRoomDetails {
    /// The room's id or name, or `selected`.
    pub room: String,
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetRoomDetails {
    const NAME: &'static str = "get_room_details";
    type Output = GetRoomDetailsOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetRoomDetailsOutput {
    pub room: RoomDetails,
    pub walls: Vec<RoomWallRow>,
    pub openings: Vec<RoomOpeningRow>,
    pub items: Vec<RoomItemRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomWallRow {
    pub wall: String,
    pub length_cm: Centimeters,
    /// The start and end of each free span, from the wall's left end.
    pub free_cm: Vec<[Centimeters; 2]>,
    /// Absent for a solid wall.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<WallKind>,
    /// The adjacent room, or null if there is none. Absent for a solid wall.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<Option<Id>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomOpeningRow {
    pub id: Id,
    pub wall: String,
    pub from_cm: Centimeters,
    pub width_cm: Centimeters,
    /// The adjacent room, `entrance`, or null if it leads outside. Absent for a window.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<Option<Id>>,
    #[serde(skip_serializing_if = "is_default")]
    pub sill_cm: Option<Centimeters>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomItemRow {
    pub id: Id,
    pub size_cm: [Centimeters; 2],
    #[serde(skip_serializing_if = "is_default")]
    pub wall: Option<String>,
}

/// Describes the whole home: its rooms with their ids, purposes, inside sizes and numbers of pieces, what the furniture
/// costs (get_cart has it by room), and what the person has selected. Lengths are centimetres everywhere. On the plan x runs right and y down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetSceneSummary {
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetSceneSummary {
    const NAME: &'static str = "get_scene_summary";
    type Output = GetSceneSummaryOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetSceneSummaryOutput {
    pub name: String,
    pub url: String,
    pub area_m2: f64,
    pub north: f64,
    pub pieces: usize,
    /// One total for each currency.
    pub cost: Vec<FormattedMoney>,
    /// What `cost` leaves out.
    #[serde(skip_serializing_if = "is_default")]
    pub cost_note: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub budget: Option<FormattedMoney>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub accessibility: Accessibility,
    #[serde(default, skip_serializing_if = "is_default")]
    pub review_everything: bool,
    /// The number of warnings that `get_import_warnings` lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub import_warnings: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub selected: Option<Id>,
    pub rooms: Vec<RoomDetails>,
    /// Absent if the home has no saved layout.
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Option<Vec<Id>>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

/// Tells what the person has selected in the page, which is what they mean by "this one", and the page's mode, view and
/// level. Other tools take `selected` in place of an id. It also gives the piece under their pointer, and, with or
/// without a page, the piece that was last moved and by whom.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetSelection {
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetSelection {
    const NAME: &'static str = "get_selection";
    type Output = GetSelectionOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetSelectionOutput {
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Option<EditorMode>,
    #[serde(skip_serializing_if = "is_default")]
    pub view: Option<ViewKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub level: Option<Id>,
    pub selection: Vec<SelectedObject>,
    /// The item under the pointer.
    #[serde(skip_serializing_if = "is_default")]
    pub hovered: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub last_moved: Option<LastMove>,
    /// Present, instead of `mode`, `view` and `level`, if no tab is open.
    #[serde(skip_serializing_if = "is_default")]
    pub hint: Option<String>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

/// The latest change that moved or turned items, and has not been undone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LastMove {
    /// The first few, without those that only stood on another.
    pub items: Vec<Id>,
    pub by: String,
    pub receipt: u64,
    pub seconds_ago: u64,
}

/// One entry of a selection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum SelectedObject {
    Item(Box<ItemDetails>),
    Opening { id: Id, kind: OpeningKind, width_cm: f64, rooms: [Option<Id>; 2] },
    Room(Box<RoomDetails>),
    Other { id: Id },
}

/// Measures the shortest clear distance between two things: pieces, doors, windows, rooms, or a room's wall such as
/// "north". With `from` alone it gives that thing's own size, and for a wall its free spans.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct MeasureDistance {
    /// An id or a name, `selected`, or a wall such as "north".
    pub from: String,
    /// The other thing, named in the same way.
    pub to: Option<String>,
    /// Whose wall is meant. It defaults to the room of the piece measured.
    pub room: Option<String>,
}

impl ToolInput for MeasureDistance {
    const NAME: &'static str = "measure";
    type Output = MeasureDistanceOutput;
}

/// The distance between two objects, or the size of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum MeasureDistanceOutput {
    Distance { from: String, to: String, distance_cm: Centimeters, between_cm: [[Centimeters; 2]; 2] },
    RoomWall(RoomWallSize),
    Opening { id: Id, width_cm: Centimeters, sill_cm: Centimeters, top_cm: Centimeters },
    Wall { id: Id, faces_cm: [Centimeters; 2], height_cm: Centimeters },
    Room { room: Box<RoomDetails> },
    Item { item: Option<Box<ItemDetails>> },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomWallSize {
    pub wall: String,
    pub length_cm: Centimeters,
    pub free_cm: Vec<[Centimeters; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_free_cm: usize,
}
