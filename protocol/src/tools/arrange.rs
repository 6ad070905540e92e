//! Tools that arrange a room or furnish a home.

use alcove_geometry::arrange::RoomUse;
use alcove_scene::{FormattedMoney, Household, Kind};

use super::{prelude::*, variants::SavedVariant};

pub const MAX_LAYOUT_COUNT: usize = 3;
/// The most adults, children or desks in a household.
pub const MAX_HOUSEHOLD_COUNT: u32 = 12;
pub const MAX_CHILD_AGE: u32 = 17;

// The parameters that `ArrangeRoom` and `PreviewLayouts` share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct LayoutRequest {
    /// The room's id or name.
    pub room: String,
    /// What to furnish it for, adding what it lacks. Leave it out to only rearrange; a bare room is furnished for its purpose.
    #[garde(length(max = 7))]
    #[serde(default, alias = "purpose")]
    pub uses: Vec<RoomUse>,
    /// Whether to add what the room lacks for its purpose, even though it has furniture.
    #[serde(default)]
    pub furnish: bool,
    /// How many people sit down to eat.
    #[garde(range(min = 1, max = 12))]
    pub diners: Option<u32>,
    /// What the seats face: `tv`, `view`, `fireplace`, or the id of a window or a piece.
    pub focus: Option<String>,
    /// The connected store to choose from. Left out, it is the built-in range.
    pub store: Option<String>,
    /// Another number gives other layouts. The same one gives the same.
    #[serde(default)]
    pub seed: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LayoutSummary {
    /// Its rank, from 1.
    pub layout: usize,
    pub title: String,
    /// The design score that the room will have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub score: Option<u8>,
    /// The number of items that are not locked.
    pub pieces: usize,
    /// The number of new items, and their cost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub added: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost: Option<FormattedMoney>,
    /// What does not fit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_notes: usize,
    /// The errors and warnings that the checks will report. `arrange_room` gives `conflicts` instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_warnings: usize,
    pub reasons: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_reasons: usize,
    /// An SVG plan, for the page only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plan: Option<String>,
}

/// Finds up to three layouts of a room that differ, each with its reasons and what does not fit, and changes nothing.
/// Apply one by calling arrange_room with the same parameters and its `title`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
pub struct PreviewLayouts {
    #[serde(flatten)]
    #[garde(dive)]
    pub request: LayoutRequest,
}

impl ToolInput for PreviewLayouts {
    const NAME: &'static str = "preview_layouts";
    type Output = PreviewLayoutsOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PreviewLayoutsOutput {
    pub room: Id,
    /// The design score of the room as it is.
    pub present_score: u8,
    pub layouts: Vec<LayoutSummary>,
    /// Why there are fewer than `MAX_LAYOUT_COUNT`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_more_layouts: Option<String>,
}

/// Rearranges a room's furniture, or furnishes it for one or more uses, as a designer would. It finds up to three
/// layouts that differ, applies the best or the one asked for, and gives its reasons. Locked pieces stay put, and the
/// room's own pieces are used before new ones. A piece with no place is taken out and named, with by how much it
/// misses. preview_layouts shows the layouts without changing anything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ArrangeRoom {
    #[serde(flatten)]
    #[garde(dive)]
    pub request: LayoutRequest,
    /// The layout to apply, by the `title` that a result gave, or by words that only it has. The default is the best.
    pub title: Option<String>,
    /// Instead of `title`, its rank: 1, the best, to 3.
    #[garde(range(min = 1, max = MAX_LAYOUT_COUNT))]
    pub layout: Option<usize>,
    /// Saves the layout under this name for compare_variants, and leaves the room as it is.
    #[garde(length(chars, min = 1, max = 60))]
    pub save_as: Option<String>,
}

impl ToolInput for ArrangeRoom {
    const NAME: &'static str = "arrange_room";
    type Output = ArrangeRoomOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ArrangeRoomOutput {
    #[serde(flatten)]
    pub applied: LayoutSummary,
    pub room: Id,
    /// Present if the layout was saved and not applied.
    #[serde(default, skip_serializing_if = "is_default")]
    pub saved: Option<SavedVariant>,
    pub other_layouts: Vec<LayoutListEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_more_layouts: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hint: Option<String>,
    /// The kind of each new item.
    pub new: Vec<Kind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_new: usize,
    /// All of the room's errors and warnings, and not only the new ones.
    pub conflicts: Vec<ConflictSummary>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_conflicts: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LayoutListEntry {
    pub layout: usize,
    pub title: String,
}

/// Says who lives in the home, which furnish_home and the design report work from. Parameters left out stay as they
/// are. `unmet` lists what the home now lacks for them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetHousehold {
    /// How many adults. The first two share a bed.
    #[garde(range(min = 1, max = MAX_HOUSEHOLD_COUNT))]
    pub adults: Option<u32>,
    /// Each child's age in years, from 0 to 17.
    #[garde(length(max = MAX_HOUSEHOLD_COUNT as usize), inner(inner(range(max = MAX_CHILD_AGE))))]
    pub child_ages: Option<Vec<u32>>,
    /// How many desks they need.
    #[garde(range(max = MAX_HOUSEHOLD_COUNT))]
    pub desks: Option<u32>,
    /// Whether someone uses a wheelchair. It turns on the wheelchair clearances.
    pub wheelchair: Option<bool>,
}

impl ToolInput for SetHousehold {
    const NAME: &'static str = "set_household";
    type Output = SetHouseholdOutput;
}

impl From<Household> for SetHousehold {
    fn from(Household { adults, child_ages, desks, wheelchair }: Household) -> Self {
        Self { adults: Some(adults), child_ages: Some(child_ages), desks: Some(desks), wheelchair: Some(wheelchair) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetHouseholdOutput {
    pub household: Household,
    /// Each kind of need that the home does not meet, with what would meet it.
    pub unmet: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_unmet: usize,
}

/// Furnishes every room for the household in one undoable step. Beds, seats, light, storage and desks come first, then
/// rugs, plants and pictures. `unmet` lists the needs that space or budget leave, with what would meet them. Rooms
/// without a purpose are given one. Locked pieces stay put, and pieces already there are rearranged and used first. It
/// picks only what can be carried in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct FurnishHome {
    /// How many adults live there. This and the next two change the stored household. Without one, it furnishes for a couple.
    #[garde(range(min = 1, max = 12))]
    pub adults: Option<u32>,
    /// How many children live there. set_household takes their ages.
    #[garde(range(max = 12))]
    pub children: Option<u32>,
    /// Whether someone needs a desk.
    pub works_from_home: Option<bool>,
    /// A palette's id or name, as in apply_palette. It refinishes the floors and walls too.
    pub palette: Option<String>,
    /// The most to spend on new pieces, in the store's currency. The home keeps it. Left out, it is what remains of the home's budget.
    #[garde(range(min = 0.0, max = 1e9))]
    pub budget: Option<f64>,
    /// Instead of `budget`: the home's whole budget, which the pieces already chosen count against. 0 removes it.
    #[garde(range(min = 0.0, max = 1e9))]
    pub home_budget: Option<f64>,
    /// The connected store to choose from. Left out, it is the built-in range.
    pub store: Option<String>,
    /// Whether to start afresh, keeping only locked and owned pieces.
    #[serde(default)]
    pub replace: bool,
    /// Another number gives another result. The same one gives the same.
    #[serde(default)]
    pub seed: u32,
}

impl ToolInput for FurnishHome {
    const NAME: &'static str = "furnish_home";
    type Output = FurnishHomeOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FurnishHomeOutput {
    /// The number of new items, and their cost.
    pub added: usize,
    pub cost: Option<FormattedMoney>,
    /// The home's budget, if this call set it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<FormattedMoney>,
    /// Each kind of need that is not met, with what would meet it.
    pub unmet: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_unmet: usize,
    /// What was left out to stay within the budget.
    #[serde(default, skip_serializing_if = "is_default")]
    pub over_budget: Option<String>,
    /// What did not fit, by room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_notes: usize,
    /// The purposes given to rooms, each with its reason.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inferred: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_inferred: usize,
}
