//! The product list that `alcove catalog list` prints. The field names are its JSON keys.

use alcove_catalog::{ListedSize, Product, ProductVariant, SizeSource};
use alcove_protocol::{Result, ToolError, tools::rows::Centimeters};
use alcove_scene::{Kind, Money};
use alcove_tools::CancellationToken;
use serde::{Deserialize, Serialize};

use super::{AdminContext, AdminOperation};

#[derive(Serialize, Deserialize)]
pub struct ListProducts {
    /// A store's name or id. By default all stores are listed.
    pub store: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ListedProduct {
    pub id: String,
    pub title: String,
    store: String,
    pub kind: Kind,
    #[serde(flatten)]
    pub default_variant: VariantDetailColumns,
    variants: Vec<VariantRow>,
}

#[derive(Serialize, Deserialize)]
struct VariantRow {
    id: String,
    title: String,
    #[serde(flatten)]
    details: VariantDetailColumns,
}

/// An unknown value is `None`.
#[derive(Serialize, Deserialize)]
pub struct VariantDetailColumns {
    pub width_cm: Option<Centimeters>,
    pub depth_cm: Option<Centimeters>,
    pub height_cm: Option<Centimeters>,
    size_from: SizeSource,
    package_cm: Option<[Option<Centimeters>; 3]>,
    /// A decimal amount.
    pub price: Option<String>,
    pub currency: Option<String>,
    pieces_in_pack: u32,
    available: bool,
}

impl AdminOperation for ListProducts {
    type Output = Vec<ListedProduct>;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<Vec<ListedProduct>> {
        let catalog = context.engine.shop().catalog();
        let candidates = catalog.iter_stores().map(|store| (store.info.id.as_str(), store.info.name.as_str()));
        let store = self
            .store
            .map(|name| catalog.find_store(&name).ok_or_else(|| ToolError::not_found("store", &name, candidates)));
        let store = store.transpose()?;
        let products =
            catalog.iter_products().filter(|product| store.is_none_or(|store| store.info.id == product.store));
        Ok(products.map(ListedProduct::from_product).collect())
    }
}

impl ListedProduct {
    fn from_product(product: &Product) -> Self {
        let to_row = |variant: &ProductVariant| VariantRow {
            id: variant.id.clone(),
            title: variant.title.clone(),
            details: VariantDetailColumns::from_variant(product, variant),
        };
        Self {
            id: product.id.clone(),
            title: product.title.clone(),
            store: product.store.clone(),
            kind: product.kind,
            default_variant: VariantDetailColumns::from_variant(product, product.get_default_variant()),
            variants: product.variants.iter().map(to_row).collect(),
        }
    }
}

impl VariantDetailColumns {
    fn from_variant(product: &Product, variant: &ProductVariant) -> Self {
        let to_centimeters = |size: ListedSize| size.to_array().map(|length_mm| length_mm.map(Centimeters::from_mm));
        let ([width_cm, depth_cm, height_cm], price) = (to_centimeters(variant.size), variant.price.as_ref());
        Self {
            width_cm,
            depth_cm,
            height_cm,
            size_from: variant.source,
            package_cm: variant.package.map(|package| to_centimeters(package.into())),
            price: price.map(Money::format_amount),
            currency: price.and_then(|price| price.currency.get_code()).map(String::from),
            pieces_in_pack: product.get_pack_size(variant),
            available: variant.available,
        }
    }
}
