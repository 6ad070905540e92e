//! Imports a file as a catalog.

use std::collections::HashSet;

use alcove_scene::{Currency, to_slug};

use super::{CatalogService, identity::assign_ids};
use crate::{
    builtin,
    error::ShopError,
    listing::{self, ProductListing, truncate_with_ellipsis},
    product::Product,
    search::{StoreInfo, StoreOrigin},
    sources::{JobContext, ProductFile, ProductSource, SourceContents, global, parse_currency_code, pasted},
    storage::lock_ignoring_poison,
    text::fold_text,
};

const MAX_STORES: usize = 50;
const MAX_STORE_NAME_LENGTH: usize = 60;

/// How an imported file's catalog is named.
#[derive(Clone, Copy, Debug)]
pub enum CatalogName<'a> {
    /// The user's choice. It replaces the catalog of that name.
    Explicit(&'a str),
    /// The file's name. Shopify calls every export `products_export.csv`, so it replaces a catalog of that name only
    /// if that has the same products.
    FromFile(&'a str),
}

/// The result of an import or a sync.
#[derive(Clone, Debug)]
pub struct CatalogImportReport {
    pub store: StoreInfo,
    /// Sentences for the user about what was replaced, left out or assumed.
    pub notes: Vec<String>,
}

impl CatalogService {
    /// Imports a product CSV as the catalog called `name`, replacing an earlier import of that name.
    pub fn import_csv(
        &self,
        name: &str,
        csv: &[u8],
        currency: Option<&str>,
        now: u64,
    ) -> Result<CatalogImportReport, ShopError> {
        self.import_file(CatalogName::Explicit(name), csv, currency, JobContext::from_time(now))
    }

    /// Imports a [`ProductFile`]. `currency` is required unless the file or the catalog that it replaces states one.
    pub fn import_file(
        &self,
        name: CatalogName,
        bytes: &[u8],
        currency: Option<&str>,
        job: JobContext,
    ) -> Result<CatalogImportReport, ShopError> {
        let currency = currency.filter(|code| !code.trim().is_empty()).map(parse_currency_code).transpose()?;
        let SourceContents { seller, mut listings, mut notes } =
            ProductFile { bytes, currency: currency.as_deref() }.read_listings(job)?;
        let _guard = lock_ignoring_poison(&self.write_lock);
        let stores = self.list_all_stores()?;
        let (id, name) = self.choose_file_store(name, seller.as_deref(), &listings, &stores)?;
        let stored = self.load_all_products(&id)?;
        if currency.is_none() {
            let is_same_shop = has_same_products(&stored, &listings);
            inherit_currency(&mut listings, if is_same_shop { &stored } else { &[] })?;
        }
        let products = self.parse_file_listings(listings, &id, &stored, job)?;
        if !stored.is_empty() {
            notes.insert(0, "It replaces the earlier import.".into());
        }
        self.replace_store(
            StoreInfo { id, name, origin: StoreOrigin::File, synced: job.now_ms, vendor: seller },
            products,
            notes,
        )
    }

    /// Parses the listings of a file for the catalog `store_id`, keeping the ids that its `stored` products have.
    pub(super) fn parse_file_listings(
        &self,
        listings: Vec<ProductListing>,
        store_id: &str,
        stored: &[Product],
        job: JobContext,
    ) -> Result<Vec<Product>, ShopError> {
        let has_generated_handle: Vec<bool> = listings.iter().map(|listing| listing.has_generated_handle).collect();
        let mut products = listing::parse_listings(listings, store_id);
        let retired_key = format!("retired/{store_id}");
        let retired = self.load_record(&retired_key)?.unwrap_or_default();
        let retired = assign_ids(&mut products, &has_generated_handle, stored, retired);
        if (job.is_cancelled)() {
            return Err(ShopError::from_cancellation());
        }
        if !stored.is_empty() {
            self.save_record(&retired_key, &retired)?;
        }
        Ok(products)
    }

    /// Stores a catalog in place of the active or removed one with its id.
    pub(super) fn replace_store(
        &self,
        store: StoreInfo,
        products: Vec<Product>,
        notes: Vec<String>,
    ) -> Result<CatalogImportReport, ShopError> {
        self.save_store(store.clone(), products)?;
        self.storage.delete(&format!("removed/{}", store.id))?;
        Ok(CatalogImportReport { store, notes })
    }

    /// The active catalogs, and then the removed ones.
    pub(super) fn list_all_stores(&self) -> Result<Vec<StoreInfo>, ShopError> {
        let removed = self.list_removed_stores()?.into_iter().map(|store| store.info);
        Ok(self.catalog().iter_stores().map(|store| store.info.clone()).chain(removed).collect())
    }

    /// The id and name of the catalog that a file replaces, or else of a new one.
    fn choose_file_store(
        &self,
        name: CatalogName,
        vendor: Option<&str>,
        listings: &[ProductListing],
        stores: &[StoreInfo],
    ) -> Result<(String, String), ShopError> {
        let (CatalogName::Explicit(requested) | CatalogName::FromFile(requested)) = name;
        let requested = truncate_store_name(requested);
        let numbered_prefix = format!("{requested} (");
        for info in stores.iter().filter(|info| info.origin == StoreOrigin::File) {
            let is_replaced = match name {
                CatalogName::Explicit(_) => info.name == requested,
                CatalogName::FromFile(_) => {
                    (info.name == requested || info.name.starts_with(&numbered_prefix))
                        && info
                            .vendor
                            .as_deref()
                            .zip(vendor)
                            .is_none_or(|(stored, new)| fold_text(stored) == fold_text(new))
                        && has_same_products(&self.load_all_products(&info.id)?, listings)
                }
            };
            if is_replaced {
                return Ok((info.id.clone(), info.name.clone()));
            }
        }
        let qualifiers = vendor.map(truncate_store_name).into_iter().chain((2..).map(|number| format!("{number}")));
        let mut names =
            [requested.clone()].into_iter().chain(qualifiers.map(|text| format!("{numbered_prefix}{text})")));
        let is_unused =
            |name: &String| !stores.iter().any(|info| info.origin == StoreOrigin::File && info.name == *name);
        let name = names.find(is_unused).unwrap_or(requested);
        Ok((self.allocate_store_id(&name, stores)?, name))
    }

    pub(super) fn allocate_store_id(&self, name: &str, stores: &[StoreInfo]) -> Result<String, ShopError> {
        if self.catalog().iter_stores().count() > MAX_STORES {
            return Err(ShopError::from_invalid_input(
                format!("There are {MAX_STORES} catalogues already."),
                "Remove one first.",
            ));
        }
        let is_used = |id: &str| {
            [pasted::STORE_ID, builtin::STORE_ID, global::STORE_ID].contains(&id)
                || stores.iter().any(|info| info.id == id)
        };
        Ok(find_unused_id(&to_slug(&fold_text(name), "store"), is_used))
    }
}

/// Whether `listings` is a later export of the shop that `stored` came from: it has all of those products, or the two
/// share most of their products.
fn has_same_products(stored: &[Product], listings: &[ProductListing]) -> bool {
    let titles: HashSet<String> = listings.iter().map(|listing| fold_text(&listing.title)).collect();
    let shared_count = stored.iter().filter(|product| titles.contains(&fold_text(&product.title))).count();
    shared_count == stored.len() || 2 * shared_count > stored.len().max(listings.len())
}

/// Gives prices that name no currency the one currency of the `stored` products, and fails if there is none.
fn inherit_currency(listings: &mut [ProductListing], stored: &[Product]) -> Result<(), ShopError> {
    let currencies: HashSet<&Currency> =
        stored.iter().filter_map(Product::get_default_price).map(|price| &price.currency).collect();
    let inherited =
        currencies.iter().next().filter(|currency| currencies.len() == 1 && ***currency != Currency::Unstated);
    let prices =
        listings.iter_mut().flat_map(|listing| &mut listing.variants).filter_map(|variant| variant.price.as_mut());
    for price in prices.filter(|price| price.currency == Currency::Unstated) {
        price.currency = inherited.copied().cloned().ok_or_else(|| {
            let detail = format!("The file does not say which currency its prices, such as {price}, are in.");
            ShopError::from_invalid_input(detail, "Give its currency, such as EUR or USD.").with_parameter("currency")
        })?;
    }
    Ok(())
}

pub(super) fn truncate_store_name(name: &str) -> String {
    truncate_with_ellipsis(name.trim(), MAX_STORE_NAME_LENGTH)
}

/// `stem`, or else the first of `stem-2`, `stem-3` and so on that is not used.
pub(super) fn find_unused_id(stem: &str, is_used: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    std::iter::once(stem.to_owned()).chain(numbered).find(|id| !is_used(id)).unwrap_or_default()
}
