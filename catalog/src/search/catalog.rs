//! An immutable snapshot of every store's products.

use std::{collections::BTreeMap, sync::Arc};

use alcove_protocol::{ToolError, parse::find_by_name};
use alcove_scene::Kind;
use serde::{Deserialize, Serialize};

use super::StoreCatalog;
use crate::{product::Product, text::fold_text};

const MAX_CHOSEN_SELLERS: usize = 200;
const MAX_CHOSEN_PRODUCTS_PER_SELLER: usize = 250;

/// The source of a store's catalog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoreOrigin {
    BuiltIn,
    Shopify {
        domain: String,
    },
    File,
    Pasted,
    WooCommerce {
        address: String,
    },
    /// A merchant feed or a spreadsheet at a URL.
    Feed {
        address: String,
    },
    /// Products from Shopify's Global Catalog, which are never stored.
    Global,
}

impl StoreOrigin {
    /// The address that the catalog is synced from.
    pub fn get_address(&self) -> Option<&str> {
        match self {
            Self::Shopify { domain: address } | Self::WooCommerce { address } | Self::Feed { address } => Some(address),
            _ => None,
        }
    }
}

/// A store's metadata.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoreInfo {
    pub id: String,
    pub name: String,
    pub origin: StoreOrigin,
    /// When its products were read, in milliseconds since the Unix epoch.
    pub synced: u64,
    /// The most common value of a file's `Vendor` column, which tells two shops' files apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vendor: Option<String>,
}

/// The start of a private store's id. A slug has no underscore, so no other store's id has it.
pub const PRIVATE_STORE_PREFIX: &str = "pasted_";

/// Whether the store holds the products that were pasted in one home by anyone but the operator.
pub fn is_private_store_id(store_id: &str) -> bool {
    store_id.starts_with(PRIVATE_STORE_PREFIX)
}

/// An immutable set of stores that is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// The built-in store followed by the others, ordered by id.
    stores: Arc<[Arc<StoreCatalog>]>,
    /// For each seller of the Global Catalog, the products that a user has chosen, most recent seller first. They are
    /// found by id, and are never searched or listed.
    chosen: Arc<[Arc<StoreCatalog>]>,
    /// The stores that each belong to one home, by id. Their products are found by id, and are searched and listed only
    /// after `with_private_stores_listed`.
    private: Arc<BTreeMap<String, Arc<StoreCatalog>>>,
}

impl Catalog {
    /// A copy with `store` added, replacing any store with the same id.
    pub fn with_store(&self, store: StoreCatalog) -> Self {
        if is_private_store_id(&store.info.id) {
            let mut catalog = self.clone();
            Arc::make_mut(&mut catalog.private).insert(store.info.id.clone(), Arc::new(store));
            return catalog;
        }
        let mut stores = self.without_store(&store.info.id).stores.to_vec();
        stores.push(Arc::new(store));
        stores.sort_by_key(|store| (store.info.origin != StoreOrigin::BuiltIn, store.info.id.clone()));
        Self { stores: stores.into(), ..self.clone() }
    }

    pub fn without_store(&self, store: &str) -> Self {
        let stores = self.stores.iter().filter(|other| other.info.id != store).cloned().collect();
        let mut catalog = Self { stores, ..self.clone() };
        if self.private.contains_key(store) {
            Arc::make_mut(&mut catalog.private).remove(store);
        }
        catalog
    }

    pub fn has_private_stores(&self) -> bool {
        !self.private.is_empty()
    }

    /// A copy in which the private stores with `store_ids` are searched and listed.
    pub fn with_private_stores_listed(&self, store_ids: impl IntoIterator<Item = String>) -> Self {
        let listed = store_ids.into_iter().filter_map(|id| self.private.get(&id));
        Self { stores: self.stores.iter().chain(listed).cloned().collect(), ..self.clone() }
    }

    /// A copy in which `product` of `seller` is found by its id. The oldest of such products are dropped.
    pub(crate) fn with_chosen_product(&self, seller: StoreInfo, product: Product) -> Self {
        let (same, others): (Vec<_>, Vec<_>) = self.chosen.iter().partition(|store| store.info.id == seller.id);
        let earlier = same.iter().flat_map(|store| store.products()).filter(|other| other.id != product.id).cloned();
        let products = [product.clone()].into_iter().chain(earlier).take(MAX_CHOSEN_PRODUCTS_PER_SELLER).collect();
        let chosen = [Arc::new(StoreCatalog::new(seller, products))].into_iter().chain(others.into_iter().cloned());
        Self { chosen: chosen.take(MAX_CHOSEN_SELLERS).collect(), ..self.clone() }
    }

    /// A copy in which `get_seller` finds `sellers`.
    pub(crate) fn with_sellers(&self, sellers: Vec<StoreInfo>) -> Self {
        let sellers = sellers.into_iter().map(|seller| Arc::new(StoreCatalog::new(seller, Vec::new())));
        Self { chosen: self.chosen.iter().cloned().chain(sellers).collect(), ..self.clone() }
    }

    pub(crate) fn without_chosen_products(&self) -> Self {
        Self { chosen: Arc::default(), ..self.clone() }
    }

    pub fn iter_stores(&self) -> impl Iterator<Item = &StoreCatalog> + Clone {
        self.stores.iter().map(|store| &**store)
    }

    /// The store with this id, name or address, in any case.
    pub fn find_store(&self, name: &str) -> Option<&StoreCatalog> {
        let requested = fold_text(name);
        let has_name = |store: &&StoreCatalog| {
            let address = store.info.origin.get_address().map(|address| address.trim_start_matches("https://"));
            fold_text(&store.info.name) == requested || address.is_some_and(|address| fold_text(address) == requested)
        };
        self.iter_stores()
            .find(|store| fold_text(&store.info.id) == requested)
            .or_else(|| self.iter_stores().find(has_name))
    }

    /// The store or the Global Catalog's seller that `ProductRef::store` names.
    pub fn get_seller(&self, id: &str) -> Option<&StoreInfo> {
        self.stores
            .iter()
            .chain(&*self.chosen)
            .chain(self.private.get(id))
            .map(|store| &store.info)
            .find(|info| info.id == id)
    }

    pub fn iter_products(&self) -> impl Iterator<Item = &Product> + Clone {
        self.iter_stores().flat_map(StoreCatalog::products)
    }

    pub fn iter_products_of_kind(&self, kind: Kind) -> impl Iterator<Item = &Product> + Clone {
        self.iter_products().filter(move |product| product.kind == kind)
    }

    /// The product with this id, in any case.
    pub fn get(&self, id: &str) -> Option<&Product> {
        let id = id.trim().to_lowercase();
        let private = id.split_once('/').and_then(|(store_id, _)| self.private.get(store_id));
        self.stores.iter().chain(&*self.chosen).chain(private).find_map(|store| store.get_product(&id))
    }

    /// The one product that `name` refers to: by id, by title, or by words of its title.
    pub fn find_product(&self, name: &str) -> Result<&Product, ToolError> {
        if let Some(product) = self.get(name) {
            return Ok(product);
        }
        let products = self.iter_products().map(|product| (product, (&*product.id, &*product.title, "")));
        find_by_name("product", name, products)
    }
}
