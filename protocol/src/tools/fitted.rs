//! What the tools that plan a kitchen, a bathroom or fitted storage have in common.

use alcove_scene::{FormattedMoney, Part};

use super::{
    arrange::{ArrangeRoomOutput, LayoutSummary, MAX_LAYOUT_COUNT},
    prelude::*,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct LayoutSelection {
    /// The layout, by the `title` that a result gave, or by words that only it has. The default is the best.
    pub title: Option<String>,
    /// Instead of `title`, its rank: 1, the best, to 3.
    #[garde(range(min = 1, max = MAX_LAYOUT_COUNT))]
    pub layout: Option<usize>,
    /// Whether to only describe it, changing nothing.
    #[serde(default)]
    pub preview: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PartRow {
    pub part: String,
    pub quantity: u32,
    /// The guide price of the whole `quantity`.
    pub cost: FormattedMoney,
}

impl From<&Part> for PartRow {
    fn from(part: &Part) -> Self {
        Self { part: part.name.clone(), quantity: part.quantity, cost: FormattedMoney(part.get_cost()) }
    }
}

/// `cost` is the guide price of all the parts, including any that `more_parts` counts. A total in two currencies is in
/// `figures` instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FittedPlanOutput {
    #[serde(flatten)]
    pub arranged: ArrangeRoomOutput,
    /// Measured totals, such as the length of rail or worktop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub figures: Vec<String>,
    pub parts: Vec<PartRow>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_parts: usize,
    /// Every layout in full, for the page's preview only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cards: Vec<FittedLayoutCard>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FittedLayoutCard {
    pub summary: LayoutSummary,
    pub figures: Vec<String>,
    pub parts: Vec<PartRow>,
}
