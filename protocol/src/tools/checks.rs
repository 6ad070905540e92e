//! Tools for conflicts, their fixes, walking routes and the design report.

use alcove_geometry::checks::report::DesignScores;
use alcove_scene::Accessibility;

use super::prelude::*;

/// The number of conflicts that furniture causes at each severity, and the number that the building causes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ConflictCounts {
    pub errors: usize,
    pub warnings: usize,
    pub hints: usize,
    pub building: usize,
}

/// Lists what does not fit or work, worst first. An error cannot be (overlap, outside the room, a stopped door, too
/// tall), a warning is too tight to use, and a hint is about comfort. Each has a `fix` that was tried and works, to apply
/// with fix_conflict, or else `advice` on size. What the building itself causes is listed apart, under `building`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetConflicts {
    /// A room's id or name, or `all` (the default).
    pub room: Option<String>,
    /// Only those that involve this piece.
    pub item: Option<String>,
    /// List the ones that were dismissed instead.
    #[serde(default)]
    pub dismissed: bool,
    /// From an earlier result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetConflicts {
    const NAME: &'static str = "get_conflicts";
    type Output = GetConflictsOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetConflictsOutput {
    pub counts: ConflictCounts,
    pub conflicts: Vec<ConflictDetails>,
    pub building: Vec<ConflictDetails>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ConflictDetails {
    #[serde(flatten)]
    pub summary: ConflictSummary,
    pub room: Option<Id>,
    pub fix: Option<String>,
    /// The size that would fit, if no move does.
    #[serde(skip_serializing_if = "is_default")]
    pub advice: Option<String>,
}

/// Applies the smallest move or turn that clears one conflict, or clears every error and warning that it can in a room,
/// as one undo step. A fix makes nothing as bad as what it clears, and moves nothing locked. Give `conflict` or `room`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct FixConflict {
    /// A conflict's id from get_conflicts.
    pub conflict: Option<String>,
    /// Fix everything in this room, or in `all`.
    pub room: Option<String>,
}

impl ToolInput for FixConflict {
    const NAME: &'static str = "fix_conflict";
    type Output = FixConflictOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FixConflictOutput {
    pub fixed: usize,
    pub left: usize,
    pub moves: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_moves: usize,
    pub conflicts: Vec<ConflictSummary>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_conflicts: usize,
}

/// Accepts a warning or a hint, so that it is no longer listed. It comes back when its cause changes. Dismiss only what
/// the person has said that they accept. An error cannot be dismissed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct DismissConflict {
    /// A conflict's id from get_conflicts.
    pub conflict: String,
    /// Bring a dismissed one back instead.
    #[serde(default)]
    pub restore: bool,
}

impl ToolInput for DismissConflict {
    const NAME: &'static str = "dismiss_conflict";
    type Output = DismissConflictOutput;
}

/// The conflict's id, under the key for what was done to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DismissConflictOutput {
    #[serde(skip_serializing_if = "is_default")]
    pub dismissed: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub restored: Option<String>,
}

/// Scores a room or the whole home out of 100 on circulation, usability, daylight and balance, with the three changes
/// that would help most. A change that names a `conflict` can be given to fix_conflict. A score is null where it does
/// not apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetDesignReport {
    /// A room's id or name, or `all` (the default).
    pub room: Option<String>,
    /// From an earlier result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetDesignReport {
    const NAME: &'static str = "get_design_report";
    type Output = GetDesignReportOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetDesignReportOutput {
    /// A room id, or `all`.
    pub room: String,
    pub scores: DesignScores,
    pub counts: ConflictCounts,
    pub changes: Vec<SuggestedChange>,
    /// The needs of the household that the whole home leaves unmet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unmet: Vec<String>,
    pub rooms: Vec<RoomScore>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SuggestedChange {
    pub change: String,
    pub conflict: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomScore {
    pub id: Id,
    pub overall: Option<u8>,
}

/// Gives the widest walking route from the entrance to each room, or to the pieces used in one, narrowest first: its
/// exact width and the two things that make it. Where that is a doorway, `in_rooms` is the narrowest place between the
/// doors, and the width is between the jambs: an open leaf takes about 4 cm of it.
/// Rooms that no door or stairs lead to are listed as `unreached`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetRoutes {
    /// The routes to this room and to its pieces. The default, `all`, is the route to every room.
    pub room: Option<String>,
    /// Only the route to this piece.
    pub item: Option<String>,
    /// From an earlier result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetRoutes {
    const NAME: &'static str = "get_routes";
    type Output = GetRoutesOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetRoutesOutput {
    pub routes: Vec<RouteRow>,
    pub unreached: Vec<Id>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RouteRow {
    pub from: Id,
    pub to: Id,
    pub width_cm: Centimeters,
    #[serde(flatten)]
    pub bottleneck: RouteBottleneck,
}

/// What limits the width of a route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum RouteBottleneck {
    Doorway { doorway: Id, in_rooms: Option<RoomBottleneck> },
    Obstacles { between: Option<[Id; 2]> },
}

/// The narrowest point of a route between its doorways.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomBottleneck {
    pub width_cm: Centimeters,
    pub between: [Id; 2],
}

/// Chooses the clearances that the checks use, and shows the turning spaces: wheelchair (90 cm paths, 150 cm circles),
/// ada, part_m, din (DIN 18040-2), or off. The checks are advice: never tell anyone that a layout complies with a code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetAccessibilityMode {
    /// Which set of clearances.
    pub profile: Accessibility,
}

impl ToolInput for SetAccessibilityMode {
    const NAME: &'static str = "set_accessibility_mode";
    type Output = SetAccessibilityModeOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetAccessibilityModeOutput {
    pub profile: Accessibility,
    pub path_cm: Centimeters,
    pub turning_cm: Option<Centimeters>,
    pub counts: ConflictCounts,
    pub hint: String,
    pub turning: Vec<TurningSpaceRow>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_turning: usize,
    pub conflicts: Vec<ConflictSummary>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_conflicts: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TurningSpaceRow {
    pub room: Id,
    pub largest_cm: Centimeters,
    pub enough: bool,
}
