//! A catalog's product and its variants, and their conversion to an item in a home.

pub use alcove_protocol::tools::shop::{ProductField, SizeSource, ValueSource, ValueSources};
use alcove_protocol::{
    ErrorKind, ToolError,
    parse::{NameCandidate, resolve_name},
};
use alcove_scene::{Colorway, Id, Item, ItemShape, Kind, Mm, Money, ProductPack, ProductRef, Size};
use serde::{Deserialize, Serialize};

/// The store id of a seller in Shopify's Global Catalog is this, followed by its domain.
pub const GLOBAL_SELLER_PREFIX: &str = "global:";

/// A size as a shop states it. `None` is a dimension that is not stated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedSize {
    pub width: Option<Mm>,
    pub depth: Option<Mm>,
    pub height: Option<Mm>,
}

impl ListedSize {
    pub fn to_array(self) -> [Option<Mm>; 3] {
        [self.width, self.depth, self.height]
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn to_complete_size(self) -> Option<Size> {
        Some(Size::new(self.width?, self.depth?, self.height?))
    }

    /// Fills each missing dimension from `other`.
    pub fn with_fallback(self, other: Self) -> Self {
        Self {
            width: self.width.or(other.width),
            depth: self.depth.or(other.depth),
            height: self.height.or(other.height),
        }
    }

    /// Whether the dimensions that a fit check needs for `kind` are stated. A wall-mounted item needs no depth.
    pub fn has_fit_dimensions(self, kind: Kind) -> bool {
        self.width.is_some() && if kind.is_wall_mounted() { self.height.is_some() } else { self.depth.is_some() }
    }

    /// The size to render, with the default of `kind` for each missing dimension.
    pub fn or_default_size(self, kind: Kind) -> Size {
        self.with_fallback(kind.get_default_size().into()).to_complete_size().unwrap_or_default()
    }
}

impl From<Size> for ListedSize {
    fn from(size: Size) -> Self {
        Self { width: Some(size.width), depth: Some(size.depth), height: Some(size.height) }
    }
}

/// One color and size of a product.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProductVariant {
    /// Unique in its product, and stable across syncs and imports. For a Shopify store it is the number in the
    /// variant's global id.
    pub id: String,
    /// The stock keeping unit in an imported file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sku: Option<String>,
    pub title: String,
    pub colorway: Colorway,
    pub size: ListedSize,
    pub source: SizeSource,
    /// The source text that `size` was parsed from.
    pub evidence: String,
    pub package: Option<Size>,
    /// Overrides the product's pack size. Read it with [`Product::get_pack_size`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack: Option<u32>,
    pub price: Option<Money>,
    pub available: bool,
    /// The URL of the merchant's photo.
    pub photo: Option<String>,
    /// Where the other values came from. Empty unless the product was read from a page or corrected.
    #[serde(default, skip_serializing_if = "ValueSources::is_empty")]
    pub sources: ValueSources,
}

/// A merchant's 3D model of a product.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelFile {
    pub url: String,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Product {
    /// `dune-sofa-3` in the built-in range, and `store/handle` elsewhere.
    pub id: String,
    pub store: String,
    pub title: String,
    /// Plain text, truncated.
    pub description: String,
    /// `Other` when it is not known.
    pub kind: Kind,
    pub shape: ItemShape,
    /// The pack size that the title or description states, which a variant may override.
    pub pack: u32,
    pub url: Option<String>,
    pub model: Option<ModelFile>,
    /// Never empty.
    pub variants: Vec<ProductVariant>,
}

impl Product {
    /// Whether it comes from Shopify's Global Catalog, and so may be held only while it is in use.
    pub fn is_global_offer(&self) -> bool {
        self.store.starts_with(GLOBAL_SELLER_PREFIX)
    }

    /// The first available variant, or else the first.
    pub fn get_default_variant(&self) -> &ProductVariant {
        self.variants.iter().find(|variant| variant.available).unwrap_or(&self.variants[0])
    }

    pub fn get_variant(&self, id: &str) -> Option<&ProductVariant> {
        self.variants.iter().find(|variant| variant.id == id)
    }

    /// The variant that `name` refers to: by id, title, colorway or words of its title. Where several match, such as
    /// one color in two sizes, it is the first that is available.
    pub fn find_variant(&self, name: &str) -> Result<&ProductVariant, ToolError> {
        let candidates: Vec<NameCandidate> =
            self.variants.iter().map(|variant| (&*variant.id, &*variant.title, &*variant.colorway.name)).collect();
        let matched_ids: Vec<String> = match resolve_name("colourway", name, &candidates) {
            Ok(id) => vec![id.into()],
            Err(error) if error.kind == ErrorKind::NotFound => Vec::new(),
            Err(error) => {
                error.get_field("alternatives").and_then(|ids| Vec::deserialize(ids).ok()).unwrap_or_default()
            }
        };
        matched_ids.iter().filter_map(|id| self.get_variant(id)).min_by_key(|variant| !variant.available).ok_or_else(
            || {
                ToolError::not_found(
                    "colourway",
                    name,
                    self.variants.iter().map(|variant| (variant.title.as_str(), "")),
                )
            },
        )
    }

    /// How many items one purchase of `variant` contains.
    pub fn get_pack_size(&self, variant: &ProductVariant) -> u32 {
        variant.pack.unwrap_or(self.pack)
    }

    /// The size of the default variant, with defaults for missing dimensions.
    pub fn get_default_size(&self) -> Size {
        self.get_default_variant().size.or_default_size(self.kind)
    }

    pub fn get_default_price(&self) -> Option<&Money> {
        self.get_default_variant().price.as_ref()
    }

    pub fn to_reference(&self, variant: &ProductVariant) -> ProductRef {
        let item_count = self.get_pack_size(variant);
        ProductRef {
            id: self.id.clone(),
            store: self.store.clone(),
            variant: Some(variant.id.clone()),
            price: variant.price.clone(),
            url: self.url.clone(),
            package: variant.package,
            pack: (item_count > 1).then(|| ProductPack { item_count, price: variant.price.clone() }),
        }
    }

    /// The reference for one placed item, whose price is the purchase price divided by the pack size.
    pub fn to_item_reference(&self, variant: &ProductVariant) -> ProductRef {
        let price = variant.price.as_ref().map(|price| price.divide_by_pack_size(self.get_pack_size(variant)));
        ProductRef { price, ..self.to_reference(variant) }
    }

    /// Creates an item of `variant` at the origin of `level`.
    pub fn to_item(&self, variant: &ProductVariant, level: Id) -> Item {
        let size = variant.size.or_default_size(self.kind);
        let default_item = Item::new(self.kind, level);
        // A pendant keeps its default top, and a wall-mounted item its default center height.
        let bottom = match self.kind {
            Kind::Pendant | Kind::CeilingLight | Kind::CoatRack => default_item.get_top() - size.height,
            Kind::Picture | Kind::Mirror | Kind::WallLight => {
                default_item.bottom + (default_item.size.height - size.height) / 2
            }
            _ => default_item.bottom,
        };
        Item {
            name: self.title.clone(),
            size,
            unstated: alcove_scene::Dimension::list_missing(variant.size.to_array()),
            bottom: bottom.max(0),
            shape: self.shape.clone(),
            colorway: variant.colorway.clone(),
            product: Some(self.to_item_reference(variant)),
            ..default_item
        }
    }
}
