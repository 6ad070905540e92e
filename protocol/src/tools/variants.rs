//! Tools for saved layouts.

use alcove_scene::FormattedMoney;

use super::prelude::*;

/// Saves the furniture as it stands under a name, to come back to or compare later. Saving under exactly the name of
/// a saved layout replaces that layout, and the person is asked first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SaveVariant {
    /// What to call this layout.
    #[garde(length(chars, min = 1, max = 60))]
    pub name: String,
    /// Also saves the walls, finishes and fixtures, so that two schemes can be compared.
    pub with_building: Option<bool>,
    /// A room's id or name, to save only its furniture.
    pub room: Option<String>,
}

impl ToolInput for SaveVariant {
    const NAME: &'static str = "save_variant";
    type Output = SaveVariantOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SaveVariantOutput {
    pub variant: SavedVariant,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SavedVariant {
    pub id: Id,
    pub name: String,
    pub pieces: usize,
}

/// Puts a saved layout's furniture in place of what is there, as one undo step. Walls, finishes and fixtures change
/// only if the layout holds them, and a layout of one room leaves the other rooms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct LoadVariant {
    /// The saved layout's name or id.
    pub variant: String,
}

impl ToolInput for LoadVariant {
    const NAME: &'static str = "load_variant";
    type Output = LoadVariantOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LoadVariantOutput {
    pub variant: Id,
    pub pieces: usize,
}

/// Deletes a saved layout, and the person is asked first. The furniture in the home stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct DeleteVariant {
    /// The saved layout's name or id.
    pub variant: String,
}

impl ToolInput for DeleteVariant {
    const NAME: &'static str = "delete_variant";
    type Output = DeleteVariantOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeleteVariantOutput {
    pub variants_left: usize,
}

/// Compares two saved layouts: their pieces, cost, score and conflicts, and what differs between them. An open page shows both
/// under one camera, with a slider. The home does not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct CompareVariants {
    /// One saved layout's name or id.
    pub a: String,
    /// The other's, or `current` for the home as it is now.
    pub b: String,
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for CompareVariants {
    const NAME: &'static str = "compare_variants";
    type Output = CompareVariantsOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CompareVariantsOutput {
    pub a: VariantSummary,
    pub b: VariantSummary,
    pub counts: DifferenceCounts,
    /// The works that turn the building of `a` into that of `b`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub building_changes: Vec<String>,
    pub differences: Vec<VariantDifference>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VariantSummary {
    pub name: String,
    pub pieces: usize,
    /// One total for each currency.
    pub cost: Vec<FormattedMoney>,
    /// The design score: of the room if both layouts are of that room, as are the other figures, or else of the home.
    pub score: Option<u8>,
    pub errors: usize,
    pub warnings: usize,
    /// What `cost` leaves out.
    #[serde(skip_serializing_if = "is_default")]
    pub cost_note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DifferenceCounts {
    pub moved: usize,
    pub added: usize,
    pub absent: usize,
    pub changed: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VariantDifference {
    pub id: Id,
    /// Absent for a moved item.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    pub in_b: DifferenceKind,
    /// The distance that a moved item moved.
    #[serde(skip_serializing_if = "is_default")]
    pub by_cm: Option<Centimeters>,
}

/// How an item in layout `b` differs from layout `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    Moved,
    Added,
    Absent,
    Changed,
}
