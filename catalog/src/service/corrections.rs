//! A user's corrections to what was parsed from a listing. They are stored apart, so that they survive a sync.

use std::collections::BTreeMap;

use alcove_scene::{Currency, Kind, Money, Size};
use serde::{Deserialize, Serialize};

use super::{
    CatalogService,
    variant_corrections::{VariantChange, VariantCorrections},
};
use crate::{
    error::ShopError,
    product::{ListedSize, ModelFile, Product, ProductField, SizeSource, ValueSource},
    sources::{parse_currency_code, parse_typed_url},
    storage::lock_ignoring_poison,
};

/// Changes to a product. The default value discards every earlier correction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProductCorrection<'a> {
    pub kind: Option<Kind>,
    pub size: ListedSize,
    /// In thousandths of the currency's unit.
    pub price: Option<i64>,
    /// As typed, such as `eur` or `€`.
    pub currency: Option<&'a str>,
    pub pack_size: Option<u32>,
    pub title: Option<&'a str>,
    pub package: Option<Size>,
    /// An address, or `none`.
    pub photo_url: Option<&'a str>,
    /// An address, or `none`.
    pub model_url: Option<&'a str>,
    /// It applies to the first of the named variants. The other changes then apply only to a variant that it adds.
    pub variant_change: Option<VariantChange<'a>>,
}

/// One product's corrections. The maps are by variant id.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredCorrection {
    kind: Option<Kind>,
    sizes: BTreeMap<String, ListedSize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    prices: BTreeMap<String, PriceCorrection>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pack_sizes: BTreeMap<String, u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    packages: BTreeMap<String, Size>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// An empty address removes the listed one.
    #[serde(skip_serializing_if = "Option::is_none")]
    photo_url: Option<String>,
    /// As `photo_url`.
    #[serde(skip_serializing_if = "Option::is_none")]
    model_url: Option<String>,
    #[serde(skip_serializing_if = "VariantCorrections::is_empty")]
    variants: VariantCorrections,
}

/// Applies only while the source still states `listed`, so that a newer price is never hidden.
#[derive(Serialize, Deserialize)]
struct PriceCorrection {
    listed: Option<Money>,
    corrected: Money,
}

impl CatalogService {
    /// Applies `correction` to the variants of `product` that `variant_ids` names.
    pub fn correct_product(
        &self,
        product: &Product,
        variant_ids: &[String],
        correction: &ProductCorrection,
    ) -> Result<(), ShopError> {
        if product.is_global_offer() {
            let detail = "A result of the search of all Shopify shops is not kept, so it cannot be corrected.";
            return Err(ShopError::from_invalid_input(
                detail,
                "Add it by its page's address, and correct that product.",
            ));
        }
        let _guard = lock_ignoring_poison(&self.write_lock);
        let store_id = self.find_editable_store_info(&product.store)?.id;
        let Some((info, products)) = self.load_store(&store_id)? else { return Ok(()) };
        let changes_price = correction.price.is_some() || correction.currency.is_some();
        if changes_price && info.origin.get_address().is_some() {
            let detail = "A connected store sets its own prices, so `price` and `currency` cannot be corrected.";
            return Err(
                ShopError::from_invalid_input(detail, "Sync the store for its current prices.").with_parameter("price")
            );
        }
        let selected = variant_ids.first().and_then(|id| product.get_variant(id));
        if correction.variant_change.is_some() && info.origin.get_address().is_some() {
            let detail = "A connected store sells only its own variants, so they cannot be added, renamed or removed.";
            return Err(ShopError::from_invalid_input(detail, "Sync the store for its current variants."));
        }
        let mut corrections = Self::load_corrections(&*self.storage, &store_id)?;
        let stored = corrections.entry(product.id.clone()).or_default();
        let added_id = match correction.variant_change.zip(selected) {
            Some((change, variant)) => stored.variants.record_change(product, variant, change)?,
            None => None,
        };
        let variant_ids = added_id.as_ref().map_or(variant_ids, std::slice::from_ref);
        stored.kind = correction.kind.or(stored.kind);
        stored.title =
            correction.title.map(|title| title.trim().replace(char::is_control, " ")).or(stored.title.take());
        stored.photo_url = parse_corrected_url(correction.photo_url, "photo_url")?.or(stored.photo_url.take());
        stored.model_url = parse_corrected_url(correction.model_url, "model_url")?.or(stored.model_url.take());
        let listed_variants =
            products.iter().filter(|listed| listed.id == product.id).flat_map(|listed| &listed.variants);
        for listed in
            listed_variants.chain(stored.variants.added_variants()).filter(|variant| variant_ids.contains(&variant.id))
        {
            if !correction.size.is_empty() {
                let size = stored.sizes.entry(listed.id.clone()).or_default();
                *size = correction.size.with_fallback(*size);
            }
            stored.pack_sizes.extend(correction.pack_size.map(|pack_size| (listed.id.clone(), pack_size)));
            stored.packages.extend(correction.package.map(|package| (listed.id.clone(), package)));
            if changes_price {
                let current = product.get_variant(&listed.id).unwrap_or(listed);
                let corrected = correction.resolve_price(current.price.as_ref(), product)?;
                stored.prices.insert(listed.id.clone(), PriceCorrection { listed: listed.price.clone(), corrected });
            }
        }
        if *correction == ProductCorrection::default() {
            corrections.remove(&product.id);
        }
        self.save_record(&format!("corrections/{store_id}"), &corrections)?;
        self.publish_store(info, products)
    }

    pub(super) fn apply_corrections(
        storage: &dyn crate::KeyValueStorage,
        store_id: &str,
        products: &mut [Product],
    ) -> Result<(), ShopError> {
        let corrections = Self::load_corrections(storage, store_id)?;
        for product in products {
            let Some(correction) = corrections.get(&product.id) else { continue };
            if let Some(kind) = correction.kind.filter(|kind| *kind != product.kind) {
                (product.kind, product.shape.style) = (kind, 0);
            }
            correction.variants.apply_to(product);
            product.title = correction.title.clone().unwrap_or(std::mem::take(&mut product.title));
            if let Some(url) = correction.model_url.clone() {
                product.model = (!url.is_empty()).then_some(ModelFile { url, bytes: 0 });
            }
            for variant in &mut product.variants {
                let price = correction.prices.get(&variant.id).filter(|price| price.listed == variant.price);
                let package = correction.packages.get(&variant.id).copied();
                let corrected_fields = [
                    (ProductField::Title, correction.title.is_some()),
                    (ProductField::Kind, correction.kind.is_some()),
                    (ProductField::Price, price.is_some()),
                    (ProductField::Package, package.is_some()),
                    (ProductField::Photo, correction.photo_url.is_some()),
                    (ProductField::Model, correction.model_url.is_some()),
                ];
                let corrected_fields = corrected_fields.into_iter().filter(|(_, is_corrected)| *is_corrected);
                variant.sources.extend(corrected_fields.map(|(field, _)| (field, ValueSource::Person)));
                variant.package = package.or(variant.package);
                if let Some(url) = correction.photo_url.clone() {
                    variant.photo = (!url.is_empty()).then_some(url);
                }
                if let Some(size) = correction.sizes.get(&variant.id) {
                    (variant.size, variant.source) = (size.with_fallback(variant.size), SizeSource::Person);
                }
                if let Some(price) = price {
                    variant.price = Some(price.corrected.clone());
                }
                variant.pack = correction.pack_sizes.get(&variant.id).copied().or(variant.pack);
            }
        }
        Ok(())
    }

    /// Deletes the corrections of every product that is not in `products`.
    pub(super) fn retain_corrections(&self, store_id: &str, products: &[Product]) -> Result<(), ShopError> {
        let mut corrections = Self::load_corrections(&*self.storage, store_id)?;
        corrections.retain(|id, _| products.iter().any(|product| product.id == *id));
        Ok(self.save_record(&format!("corrections/{store_id}"), &corrections)?)
    }

    /// By product id.
    fn load_corrections(
        storage: &dyn crate::KeyValueStorage,
        store_id: &str,
    ) -> Result<BTreeMap<String, StoredCorrection>, ShopError> {
        Ok(super::read_record(storage, &format!("corrections/{store_id}"))?.unwrap_or_default())
    }
}

/// The empty string for `none`.
fn parse_corrected_url(typed: Option<&str>, parameter: &'static str) -> Result<Option<String>, ShopError> {
    let parse = |typed: &str| match typed.trim() {
        "" | "none" => Ok(String::new()),
        address => parse_typed_url(address, parameter).map(String::from),
    };
    typed.map(parse).transpose()
}

impl ProductCorrection<'_> {
    /// The corrected price. An amount or currency that is not given is taken from `current`, and a currency failing
    /// that from another variant of `product`.
    fn resolve_price(&self, current: Option<&Money>, product: &Product) -> Result<Money, ShopError> {
        let thousandths = self.price.or(current.map(|price| price.thousandths)).ok_or_else(|| {
            ShopError::from_invalid_input("The product has no price for `currency` to apply to.", "Give `price` too.")
                .with_parameter("price")
        })?;
        let known = current.or_else(|| product.variants.iter().find_map(|variant| variant.price.as_ref()));
        let currency = self
            .currency
            .map(parse_currency_code)
            .transpose()?
            .map(Currency::from)
            .or(known.map(|price| price.currency.clone()));
        let currency = currency.ok_or_else(|| {
            ShopError::from_invalid_input(
                "The product names no currency for `price`.",
                "Give `currency` too, such as EUR.",
            )
            .with_parameter("currency")
        })?;
        Ok(Money { thousandths, currency })
    }
}
