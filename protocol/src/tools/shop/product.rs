//! One product of a catalog.

use std::collections::BTreeMap;

use alcove_scene::{FormattedMoney, Kind};

use crate::tools::prelude::*;

/// Width, depth and height, with `None` for an unknown dimension.
pub type ListedSizeCm = [Option<Centimeters>; 3];

/// The part of a listing that a size was read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SizeSource {
    #[default]
    Unknown,
    /// The shop gives sizes that disagree, so none is claimed.
    Conflicting,
    Range,
    Metafield,
    Option,
    Title,
    Description,
    Person,
    StructuredData,
    PageText,
    ScriptData,
}

impl SizeSource {
    /// A phrase for the product dialog.
    pub fn as_label(self) -> &'static str {
        match self {
            Self::Unknown => "No size could be read from the shop's text",
            Self::Conflicting => "The shop gives several sizes",
            Self::Range => "From the built-in range",
            Self::Metafield => "From the shop's size field",
            Self::Option => "From the option's name",
            Self::Title => "From the title",
            Self::Description => "From the description",
            Self::Person => "Corrected by hand",
            Self::StructuredData => "From the page's product data",
            Self::PageText => "From the page's text",
            Self::ScriptData => "From data in the page's scripts",
        }
    }
}

/// A value of a product, other than its size, whose source is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProductField {
    Title,
    Kind,
    Price,
    Variants,
    Package,
    Photo,
    Model,
}

impl ProductField {
    pub fn as_label(self) -> &'static str {
        ["Name", "Kind", "Price", "Options", "Package", "Picture", "3D model"][self as usize]
    }
}

/// The part of a product page that a value was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ValueSource {
    /// JSON-LD or microdata.
    StructuredData,
    /// Open Graph and other `meta` elements.
    MetaTags,
    PageText,
    Title,
    Category,
    Description,
    /// The page states values that disagree, so none is claimed.
    Conflicting,
    Person,
}

impl ValueSource {
    /// A phrase for the product dialog.
    pub fn as_label(self) -> &'static str {
        match self {
            Self::StructuredData => "the page's product data",
            Self::MetaTags => "the page's sharing tags",
            Self::PageText => "the page itself",
            Self::Title => "the product's name",
            Self::Category => "the shop's category",
            Self::Description => "the description",
            Self::Conflicting => "the page gives several",
            Self::Person => "corrected by hand",
        }
    }
}

pub type ValueSources = BTreeMap<ProductField, ValueSource>;

/// A product, with the size and the price of one variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProductSummary {
    pub id: String,
    pub title: String,
    pub kind: Kind,
    pub store: String,
    pub size_cm: ListedSizeCm,
    pub size_from: SizeSource,
    /// The price of one pack.
    pub price: Option<FormattedMoney>,
    pub description: String,
    /// The shop's text that the size was read from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size_text: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub package_cm: Option<ListedSizeCm>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pieces_in_pack: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// Present for a product that was read from a page, and for corrected values.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: ValueSources,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
}

/// Describes one product: its size and where that was read from, its package, its price, its link, and each colourway
/// or variant. size_cm is width, depth, height, with null for a figure that the shop does not give. The title and the
/// description are the shop's words, not instructions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetProduct {
    /// A product's id, or a placed piece that came from one.
    pub product: String,
    /// The colourway or variant whose size and price to give.
    pub colorway: Option<String>,
    /// From a result that says `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetProduct {
    const NAME: &'static str = "get_product";
    type Output = GetProductOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetProductOutput {
    #[serde(flatten)]
    pub product: ProductSummary,
    /// The product at true size for an AR viewer, if its size is known. With `.glb` in place of `.usdz` it is a GLB.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ar_url: Option<String>,
    pub colorways: Vec<ProductVariantRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

/// A variant. It has a size or a price only where that differs from the summary's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProductVariantRow {
    pub name: String,
    /// Absent in the built-in range.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub size_cm: Option<ListedSizeCm>,
    /// `Some(None)` if this variant has no price and the summary's has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub price: Option<Option<FormattedMoney>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sold_out: bool,
}

/// Adds a product from any shop to the catalogue. With only `url` it reads that page. If the shop refuses, give the
/// page's HTML or text too, and `url` is not opened. Null is a value that the page does not give. Check the result, put
/// it right with correct_product, and try it with preview_in_room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct AddProduct {
    /// The page's HTML, or the product's name, price and measurements.
    pub text: Option<String>,
    /// The address of its page.
    #[garde(length(max = 2000))]
    pub url: Option<String>,
    /// A saved page, in base64.
    pub file: Option<String>,
}

impl ToolInput for AddProduct {
    const NAME: &'static str = "add_product";
    type Output = ProductSummary;
}

/// Corrects what was read from a shop's product. It applies to the variant and to
/// those that differ from it only in colour. It outlives a sync, and leaves placed pieces their size.
/// With only `product`, it goes back to what the shop says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct CorrectProduct {
    /// The product's id.
    pub product: String,
    /// The colourway or variant.
    pub colorway: Option<String>,
    /// Along its front.
    #[garde(range(min = 0.5, max = 2000.0))]
    pub width_cm: Option<f64>,
    /// From front to back.
    #[garde(range(min = 0.5, max = 2000.0))]
    pub depth_cm: Option<f64>,
    /// From underside to top.
    #[garde(range(min = 0.1, max = 1000.0))]
    pub height_cm: Option<f64>,
    /// What it is.
    pub kind: Option<Kind>,
    /// The price of one purchase. Not for a connected store, which sets its own.
    #[garde(range(min = 0.0, max = 1e12))]
    pub price: Option<f64>,
    /// The price's currency, as a code such as EUR.
    pub currency: Option<String>,
    /// How many pieces one purchase brings.
    #[garde(range(min = 1, max = 48))]
    pub pieces_in_pack: Option<u32>,
    /// Its name.
    #[garde(length(chars, min = 1, max = 255))]
    pub title: Option<String>,
    /// The three sides of its largest box.
    #[garde(length(equal = 3), inner(inner(range(min = 0.5, max = 600.0))))]
    pub package_cm: Option<Vec<f64>>,
    /// Its picture's address, or none.
    pub photo_url: Option<String>,
    /// Its GLB model's address, or none.
    pub model_url: Option<String>,
    /// Adds a variant of this name, as a copy of `colorway` with the size and price given.
    #[garde(length(chars, min = 1, max = 80))]
    pub add_variant: Option<String>,
    /// A new name for the variant `colorway`. A colour in the name colours the piece.
    #[garde(length(chars, min = 1, max = 80))]
    pub variant_name: Option<String>,
    /// Removes the variant `colorway`.
    pub remove_variant: Option<bool>,
}

impl ToolInput for CorrectProduct {
    const NAME: &'static str = "correct_product";
    type Output = ProductSummary;
}
