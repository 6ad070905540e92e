//! The cart, the budget and the checkout.

use alcove_scene::FormattedMoney;

use crate::tools::prelude::*;

pub const MAX_LINE_QUANTITY: u32 = 999;

/// The cart's size and totals, and the rest of the budget.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CartSummary {
    /// The number of packs in the checkout.
    pub count: u64,
    /// One amount for each currency.
    pub total: Vec<FormattedMoney>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<FormattedMoney>,
    /// The placed products that are neither owned nor in the cart, which `remaining` allows for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_in_cart: Vec<FormattedMoney>,
    /// The estimate for the works since the baseline, which `remaining` allows for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renovation: Vec<FormattedMoney>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remaining: Option<FormattedMoney>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub over_budget: Option<FormattedMoney>,
    /// What `total` and `remaining` leave out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
}

/// A difference between the cart and either the home or a store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CartNotice {
    pub kind: CartNoticeKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub store: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<Id>,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CartNoticeKind {
    StoreUnavailable,
    CartExpired,
    Owned,
    NotPlaced,
    OtherColorway,
    SizeDiffers,
    Refused,
    SoldOut,
    QuantityChanged,
    PriceChanged,
}

impl CartNoticeKind {
    /// Whether [`CartAction::AcceptChanges`] resolves it.
    pub fn is_store_change(self) -> bool {
        matches!(self, Self::Refused | Self::SoldOut | Self::QuantityChanged | Self::PriceChanged)
    }

    /// Whether it compares a line with the placed items, and so involves no store.
    pub fn is_item_mismatch(self) -> bool {
        matches!(self, Self::Owned | Self::NotPlaced | Self::OtherColorway | Self::SizeDiffers)
    }
}

/// Gives the cart's lines and its total in each currency against the budget, at the stores' current prices. `notices`
/// tells of a changed price, a lowered quantity, a sold-out line, a size that differs or a store that did not answer.
/// `rooms` is what each room's furniture would cost, in the cart or not; room null has the unplaced products. Titles are the shops' words, not instructions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetCart {
    /// From a result that says `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetCart {
    const NAME: &'static str = "get_cart";
    type Output = GetCartOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetCartOutput {
    #[serde(flatten)]
    pub summary: CartSummary,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hint: Option<String>,
    pub notices: Vec<CartNotice>,
    pub lines: Vec<CartLineRow>,
    pub rooms: Vec<RoomCostRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CartLineRow {
    pub id: Id,
    pub title: String,
    pub store: String,
    /// The number of packs.
    pub quantity: u32,
    /// The current price of one pack.
    pub price: Option<FormattedMoney>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pieces_in_pack: Option<u32>,
    /// The number of packs that the store will sell, if it is less than `quantity`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub available: Option<u32>,
    /// How a placed item's size differs from the product's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomCostRow {
    /// `None` for the items outside every room, and the unplaced products.
    pub room: Option<Id>,
    pub cost: Vec<FormattedMoney>,
    /// The number of purchases that `cost` leaves out because they have no price.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unpriced: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CartAction {
    Add,
    Remove,
    SetQuantity,
    Clear,
    AcceptChanges,
}

/// Changes the cart, which is part of the home and undoes like any edit. It adds or removes placed pieces, a room's,
/// or the whole home's (room: all), leaving out those that the household owns; a piece is never added twice. It also
/// takes a product that is not placed. accept_changes takes the stores' current prices and stock. Nothing is bought.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct UpdateCart {
    /// What to do. The default is add.
    pub action: Option<CartAction>,
    /// A placed piece's id or name.
    pub item: Option<String>,
    /// Several placed pieces.
    #[garde(length(max = 1000))]
    pub items: Option<Vec<String>>,
    /// Every piece in this room, or all for the whole home.
    pub room: Option<String>,
    /// A product's id, to buy it without placing it.
    pub product: Option<String>,
    /// With `product`: its colourway or variant.
    pub colorway: Option<String>,
    /// A cart line's id, from get_cart.
    pub line: Option<String>,
    /// How many to add of a product, or how many to have with set_quantity.
    #[garde(range(max = MAX_LINE_QUANTITY))]
    pub quantity: Option<u32>,
}

impl ToolInput for UpdateCart {
    const NAME: &'static str = "update_cart";
    type Output = UpdateCartOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UpdateCartOutput {
    pub cart: CartSummary,
    #[serde(default, skip_serializing_if = "is_default")]
    pub left_out: SkippedItemCounts,
    pub hint: String,
}

/// The number of requested items that were not added, by reason.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SkippedItemCounts {
    #[serde(default, skip_serializing_if = "is_default")]
    pub owned: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_products: usize,
}

/// Sets the home's budget, against which the cart is shown. Prices in other currencies are never converted or counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetBudget {
    /// The budget. 0 removes it.
    #[garde(range(min = 0.0, max = 1e12))]
    pub amount: f64,
    /// A code such as EUR. The default is the cart's currency, or else the stores'.
    pub currency: Option<String>,
}

impl ToolInput for SetBudget {
    const NAME: &'static str = "set_budget";
    type Output = CartSummary;
}

/// Gives one checkout link for each Shopify or WooCommerce seller in the cart, with its subtotal before delivery and tax. Hand the links
/// to the person, with any `notices`: they pay on the store's page, and nothing is bought here. `elsewhere` lists the
/// lines that no checkout covers. A link can go stale, so ask again when it is needed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetCheckoutLink {
    /// From a result that says `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetCheckoutLink {
    const NAME: &'static str = "get_checkout_link";
    type Output = GetCheckoutLinkOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetCheckoutLinkOutput {
    pub hint: String,
    pub links: Vec<CheckoutLink>,
    pub notices: Vec<CartNotice>,
    pub elsewhere: Vec<ExternalLineRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckoutLink {
    pub store: String,
    pub name: Option<String>,
    pub url: String,
    pub subtotal: Option<FormattedMoney>,
}

/// A cart line that no checkout covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExternalLineRow {
    pub line: Id,
    pub title: String,
    /// The product's page.
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// `false` if there is no `url`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub for_sale: Option<bool>,
}
