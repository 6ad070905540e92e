//! Tools that create or replace a home from a floor plan.

use alcove_scene::RoomType;

use super::{ToolCall, prelude::*};

pub const MAX_CORRECTIONS: usize = 100;

/// The field of a read error that holds the number of pages in the file.
pub const PAGE_COUNT_FIELD: &str = "pages";

/// The plan to import. Without `url`, `file` or `outline`, it is the file that the person dropped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct PlanSource {
    /// The public HTTPS address of the plan's file itself, and not of a page that shows it.
    #[garde(length(max = 4000))]
    pub url: Option<String>,
    /// A file's bytes, as base64 or a data: address. PNG, JPEG, WebP, PDF, SVG, DXF, .sh3d, RoomPlan or Alcove.
    pub file: Option<String>,
    /// {"unit":"cm","rooms":[{"name","polygon":[[x,y]]}],"doors":[{"segment":[[x,y],[x,y]]}],"windows":[...]}: inner faces, y down.
    pub outline: Option<serde_json::Map<String, serde_json::Value>>,
    /// The id of a dropped file, if it must be that one.
    pub dropped: Option<String>,
    /// The page of a PDF in `file`, from 1. Left out, it is found.
    #[garde(range(min = 1))]
    pub page: Option<usize>,
    /// To set the scale: a room's name, or its number in the plan from 1.
    pub scale_room: Option<String>,
    /// That room's real width from wall to wall, left to right on the plan.
    #[garde(range(min = 30.0, max = 10000.0))]
    pub scale_width_cm: Option<f64>,
    /// Rooms that were misread, and what they are.
    #[serde(default)]
    #[garde(length(max = 100))]
    pub purposes: Vec<RoomPurpose>,
    /// Calls of build tools to make first, as in batch.
    #[serde(default)]
    pub corrections: Vec<ToolCall>,
    /// Whether to furnish every room as well.
    #[serde(default)]
    pub furnish: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomPurpose {
    /// Its name, or its number in the plan from 1.
    pub room: String,
    pub purpose: RoomType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScaleSource {
    File,
    PrintedSizes,
    PrintedAreas,
    Typed,
    Guessed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScaleReport {
    pub source: ScaleSource,
    /// A sentence for the user that explains `source`.
    pub detail: String,
}

/// How a plan was read and furnished. An Alcove document has no `scale`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ImportReport {
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<ScaleReport>,
    #[serde(rename = "doubts", skip_serializing_if = "is_default")]
    pub warnings: Option<Vec<String>>,
    #[serde(rename = "more_doubts", default, skip_serializing_if = "is_default")]
    pub omitted_warning_count: usize,
    /// Present for a PDF of several pages.
    #[serde(rename = "pages", skip_serializing_if = "is_default")]
    pub page_count: Option<usize>,
    #[serde(rename = "notes", default, skip_serializing_if = "is_default")]
    pub furnishing_notes: Vec<String>,
    pub area_m2: f64,
}

/// Makes a new home, to scale, from a floor plan: the file that the person dropped on the page, a `url`, a `file`, or
/// an `outline` that you traced from a plan you can see. It gives the new home's address, where the scale came from
/// and what is doubtful. If the scale's source is `guessed`, ask the person for one room's width, and give it to set_scale.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ImportFloorPlan {
    #[serde(flatten)]
    #[garde(dive)]
    pub source: PlanSource,
    /// What to call the new home.
    #[garde(length(chars, min = 1, max = 100))]
    pub name: Option<String>,
}

impl ToolInput for ImportFloorPlan {
    const NAME: &'static str = "import_floor_plan";
    type Output = ImportFloorPlanOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ImportFloorPlanOutput {
    #[serde(flatten)]
    pub created: CreatedHome,
    #[serde(flatten)]
    pub report: ImportReport,
}

/// Replaces this home's walls, rooms and furniture with a floor plan, in one undoable step. It takes the same plans
/// as import_floor_plan, which makes a new home and leaves this one as it is. With no plan given, it takes the one
/// dropped on this home or just imported as it, so `scale_room` and `purposes` can correct that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ReplaceFloorPlan {
    #[serde(flatten)]
    #[garde(dive)]
    pub source: PlanSource,
}

impl ToolInput for ReplaceFloorPlan {
    const NAME: &'static str = "replace_floor_plan";
    type Output = ReplaceFloorPlanOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReplaceFloorPlanOutput {
    #[serde(flatten)]
    pub report: ImportReport,
    pub rooms: usize,
}

/// Lists what was missing, assumed or contradictory in the plan that this home was imported from, until each is
/// corrected or dismissed. get_plan_image with `original` shows that plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetImportWarnings {
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetImportWarnings {
    const NAME: &'static str = "get_import_warnings";
    type Output = GetImportWarningsOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetImportWarningsOutput {
    pub warnings: Vec<ImportWarningRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ImportWarningRow {
    pub number: u32,
    pub text: String,
    /// The room, opening, fixture or level that it is about.
    #[serde(skip_serializing_if = "is_default")]
    pub about: Option<Id>,
    /// What `resolve_import_warning` would do.
    #[serde(skip_serializing_if = "is_default")]
    pub fix: Option<String>,
    /// A level and a position on it in mm, for the page only.
    #[serde(skip_serializing_if = "is_default")]
    pub at: Option<(Id, [f64; 2])>,
}

/// Applies the `fix` of a warning from get_import_warnings, or dismisses it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ResolveImportWarning {
    /// The warning's number.
    pub number: u32,
    /// Whether the home is right as it is.
    #[serde(default)]
    pub dismiss: bool,
}

impl ToolInput for ResolveImportWarning {
    const NAME: &'static str = "resolve_import_warning";
    type Output = ResolveImportWarningOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResolveImportWarningOutput {
    pub warnings_left: usize,
}

/// Corrects the scale of the whole home from one room's real width or depth, at any time. Walls, openings and fitted
/// fixtures stretch. Furniture keeps its size and stays against its walls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetScale {
    /// The room that was measured.
    pub room: Option<String>,
    /// From wall to wall, left to right on the plan.
    #[garde(range(min = 30.0, max = 10000.0))]
    pub width_cm: Option<f64>,
    /// Instead: from wall to wall, top to bottom.
    #[garde(range(min = 30.0, max = 10000.0))]
    pub depth_cm: Option<f64>,
    /// Instead of a room: what to multiply lengths by.
    #[garde(range(min = 0.05, max = 20.0))]
    pub factor: Option<f64>,
}

impl ToolInput for SetScale {
    const NAME: &'static str = "set_scale";
    type Output = SetScaleOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetScaleOutput {
    pub factor: f64,
    pub area_m2: f64,
    /// Why the new scale deserves a second look.
    #[serde(skip_serializing_if = "is_default")]
    pub note: Option<String>,
}
