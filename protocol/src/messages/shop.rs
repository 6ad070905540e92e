//! The request and response bodies of the catalog routes: `/h/{home}/shop` and `/api/shop`.

use alcove_scene::{Color, Id, Item, Kind, Mm, Money};
use serde::{Deserialize, Serialize};

use crate::tools::shop::{UnmatchedReason, ValueSources};

/// The catalog panel's search parameters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CatalogQuery {
    pub words: String,
    pub kind: Option<Kind>,
    pub store: Option<String>,
    pub color: Option<String>,
    /// A palette's id.
    pub style: Option<String>,
    pub max_price: Option<f64>,
    pub room: Option<Id>,
    /// The name of a wall of `room`. Only products that fit against it match.
    pub wall: Option<String>,
    /// The placed item to replace. Products of similar size rank first.
    pub like: Option<Id>,
    pub cheapest_first: bool,
    pub count: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchResults {
    pub cards: Vec<ProductCard>,
    pub total: usize,
    pub stores: Vec<CatalogStoreSummary>,
    /// The id and the name of each palette, for the style filter.
    pub styles: Vec<(String, String)>,
    /// Whether the search of Shopify's Global Catalog is on.
    pub is_global: bool,
    /// Why the global search gave no results. Empty if it succeeded or was not made.
    pub global_error: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProductCard {
    /// The product as an item, at the origin.
    pub item: Item,
    pub choice: VariantDetails,
    pub fit: FitVerdict,
    /// Whether a short search finds a way to carry it to the room. `None` if that was not or cannot be checked.
    pub is_deliverable: Option<bool>,
    /// Empty in the built-in range.
    pub seller: String,
    /// The URL that the browser loads the picture from.
    pub picture: String,
    /// The distinct colors of the product's variants, or none if it has one.
    pub swatches: Vec<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FitVerdict {
    NotAsked,
    UnknownSize,
    NoRoom,
    /// It fits in the room, or in place of the replaced item.
    Fits,
    /// It fits against a wall, with this much of the free span left.
    Spare(Mm),
}

/// One variant of a product.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantDetails {
    pub product: String,
    pub variant: String,
    pub name: String,
    pub color: Color,
    /// Width, depth and height, with `None` for an unknown dimension.
    pub size: [Option<Mm>; 3],
    /// The source of `size`, as a phrase for the user.
    pub source: String,
    pub evidence: String,
    pub price: Option<Money>,
    /// How many items `price` buys.
    pub pack_size: u32,
    pub available: bool,
}

/// A product with all its variants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProductDetails {
    pub title: String,
    pub description: String,
    pub kind: Kind,
    pub url: Option<String>,
    pub store: CatalogStoreSummary,
    pub choices: Vec<VariantDetails>,
    /// For each of `choices`.
    pub extras: Vec<VariantExtras>,
    pub model_url: Option<String>,
    /// False in the built-in range and for a result of the global search.
    pub is_correctable: bool,
}

/// The values of a variant that only the product dialog shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VariantExtras {
    pub package: Option<[Mm; 3]>,
    pub photo_url: Option<String>,
    pub sources: ValueSources,
}

/// The response to `GET /h/{home}/shop/real`: products for sale in place of a room's built-in items.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReplacementProposal {
    pub groups: Vec<ReplacementGroup>,
    pub budget: Option<Money>,
    /// Whether any source of products for sale is in use.
    pub has_sources: bool,
    pub note: Option<String>,
}

/// Identical items, which get the same product.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplacementGroup {
    pub items: Vec<Id>,
    pub name: String,
    /// The proposed product first, and then alternatives.
    pub options: Vec<ReplacementOption>,
    /// Present if none of `options` is proposed.
    pub unmatched: Option<UnmatchedReason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplacementOption {
    pub title: String,
    pub choice: VariantDetails,
    pub seller: String,
    pub picture: String,
    /// The price of the packs that the group needs.
    pub cost: Money,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CatalogStoreSummary {
    pub id: String,
    pub name: String,
    pub built_in: bool,
    /// The address that it is synced from, if it has one.
    pub domain: Option<String>,
    pub products: usize,
    /// The number of products with a known size.
    pub sized: usize,
    /// The Unix time of the last sync or import, in milliseconds.
    pub synced: u64,
}
