//! Replacing built-in items with products that can be bought.

use alcove_scene::FormattedMoney;

use super::ListedSizeCm;
use crate::tools::prelude::*;

/// Proposes, for each built-in piece in a room, a product for sale of about its size and style that fits in its place,
/// all within the budget. It changes nothing: pass each swap's `items`, `product` and `colorway` to swap_products.
/// Titles are the shops' words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct FindRealProducts {
    /// The room's id or name.
    pub room: String,
    /// The most to spend on them. The default is what the rest of the home leaves of its budget.
    #[garde(range(min = 0.0, max = 1e12))]
    pub budget: Option<f64>,
    /// From a result that says `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for FindRealProducts {
    const NAME: &'static str = "find_real_products";
    type Output = FindRealProductsOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FindRealProductsOutput {
    /// The cost of all proposed swaps, on every page.
    pub total: Option<FormattedMoney>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<FormattedMoney>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
    pub swaps: Vec<ProposedSwapRow>,
    pub unmatched: Vec<UnmatchedItemRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProposedSwapRow {
    #[serde(flatten)]
    pub swap: ProductSwap,
    pub title: String,
    pub size_cm: ListedSizeCm,
    /// The price of the packs that `swap.items` need.
    pub cost: FormattedMoney,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnmatchedItemRow {
    pub item: Id,
    pub reason: UnmatchedReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum UnmatchedReason {
    /// No product of about that size fits there and can be carried in.
    NoSimilarProduct,
    OverBudget,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ProductSwap {
    /// The placed pieces.
    #[garde(length(min = 1, max = 100))]
    pub items: Vec<String>,
    /// The id of the product that replaces each.
    pub product: String,
    /// Its colourway or variant.
    pub colorway: Option<String>,
}

/// Replaces placed pieces with products where they stand, as one undo step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SwapProducts {
    /// The chosen ones of those that find_real_products proposes.
    #[garde(length(min = 1, max = 50), dive)]
    pub swaps: Vec<ProductSwap>,
    /// Whether to put them in the cart as well.
    pub add_to_cart: Option<bool>,
}

impl ToolInput for SwapProducts {
    const NAME: &'static str = "swap_products";
    type Output = SwapProductsOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SwapProductsOutput {
    /// The number of items that were replaced. Each keeps its id.
    pub swapped: usize,
}
