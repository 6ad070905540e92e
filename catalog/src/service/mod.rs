//! The catalog service: it owns the catalogs and their storage, and is the only caller of their stores. Tokens and
//! cart keys never leave it.

mod checkout;
mod connection;
mod corrections;
mod download;
mod global;
mod identity;
mod import;
mod loading;
mod pasting;
mod removal;
mod variant_corrections;

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, OnceLock},
};

pub use checkout::QuoteRequest;
pub use corrections::ProductCorrection;
pub use import::{CatalogImportReport, CatalogName};
pub use removal::RemovedStore;
use serde::{Serialize, de::DeserializeOwned};
pub use variant_corrections::VariantChange;

use crate::{
    error::ShopError,
    http::HttpClient,
    listing::truncate_with_ellipsis,
    media::MediaCache,
    product::Product,
    search::{Catalog, StoreCatalog, StoreInfo, StoreOrigin},
    settings::ShopSettings,
    sources::{global::AccessTokenCache, shopify::StoreConnection},
    storage::{KeyValueStorage, lock_ignoring_poison},
};

/// A catalog as it is stored under `store/{id}` or `removed/{id}`, without corrections.
type StoreRecord = (StoreInfo, Vec<Product>);

fn read_record<T: DeserializeOwned>(storage: &dyn KeyValueStorage, key: &str) -> io::Result<Option<T>> {
    Ok(storage.get(key)?.map(|bytes| serde_json::from_slice(&bytes)).transpose()?)
}

pub struct CatalogService {
    pub settings: ShopSettings,
    storage: Arc<dyn KeyValueStorage>,
    http_client: Arc<HttpClient>,
    catalog: Mutex<Catalog>,
    /// Held while any catalog's records change.
    write_lock: Mutex<()>,
    /// One lock for each cart in use, by storage key, so that two calls cannot both add a missing line.
    cart_locks: Mutex<BTreeMap<String, Arc<Mutex<()>>>>,
    global_token_cache: AccessTokenCache,
    /// Started when a cart first has several sellers.
    quote_threads: OnceLock<Option<rayon::ThreadPool>>,
    pub media: MediaCache,
}

impl CatalogService {
    /// Lists the catalogs in `storage`. It reads no product, and makes no network request.
    pub fn open(storage: Arc<dyn KeyValueStorage>, settings: ShopSettings) -> Result<Self, ShopError> {
        let http_client = Arc::new(HttpClient::new(&settings.allow)?);
        let media = MediaCache::new(storage.clone(), http_client.clone());
        let service = Self {
            settings,
            storage,
            http_client,
            media,
            catalog: Catalog::from_builtin().into(),
            write_lock: Mutex::default(),
            cart_locks: Mutex::default(),
            global_token_cache: AccessTokenCache::default(),
            quote_threads: OnceLock::new(),
        };
        service.reload()?;
        Ok(service)
    }

    /// An immutable snapshot of every catalog.
    pub fn catalog(&self) -> Catalog {
        lock_ignoring_poison(&self.catalog).clone()
    }

    fn load_connection(&self, store_id: &str) -> Result<StoreConnection, ShopError> {
        self.load_record(&format!("connection/{store_id}"))?.ok_or_else(|| {
            ShopError::from_missing_record(format!("{store_id} is not a connected store."), "Connect it by its domain.")
        })
    }

    fn find_store_info(&self, name: &str) -> Result<StoreInfo, ShopError> {
        let catalog = self.catalog().with_private_stores_listed([name.into()]);
        catalog.find_store(name).map(|store| store.info.clone()).ok_or_else(|| {
            let ids: Vec<&str> = catalog.iter_stores().map(|store| store.info.id.as_str()).collect();
            let detail = format!("No store is called \"{}\".", truncate_with_ellipsis(name, 60));
            ShopError::from_missing_record(detail, format!("There are: {}.", ids.join(", ")))
        })
    }

    /// As `find_store_info`, but fails for the built-in catalog.
    fn find_editable_store_info(&self, name: &str) -> Result<StoreInfo, ShopError> {
        Some(self.find_store_info(name)?).filter(|info| info.origin != StoreOrigin::BuiltIn).ok_or_else(|| {
            ShopError::from_invalid_input(
                "The built-in range cannot be changed.",
                "Resize a piece once it is in the room.",
            )
        })
    }

    fn load_store(&self, store_id: &str) -> io::Result<Option<StoreRecord>> {
        self.load_record(&format!("store/{store_id}"))
    }

    /// Writes a catalog to storage and publishes it. The caller holds `write_lock`.
    fn save_store(&self, info: StoreInfo, products: Vec<Product>) -> Result<(), ShopError> {
        self.write_store_record(&info, &products)?;
        self.publish_store(info, products)
    }

    /// Puts a catalog, with its corrections applied, in the snapshot that `catalog` returns.
    fn publish_store(&self, info: StoreInfo, mut products: Vec<Product>) -> Result<(), ShopError> {
        Self::apply_corrections(&*self.storage, &info.id, &mut products)?;
        let store = StoreCatalog::new(info, products);
        self.update_catalog(|catalog| catalog.with_store(store));
        Ok(())
    }

    /// Replaces the snapshot that `catalog` returns with the result of `update`.
    fn update_catalog(&self, update: impl FnOnce(&Catalog) -> Catalog) {
        let mut catalog = lock_ignoring_poison(&self.catalog);
        let updated = update(&catalog);
        let previous = std::mem::replace(&mut *catalog, updated);
        // Every tool call takes this lock, and freeing a large store takes tens of milliseconds.
        drop(catalog);
        drop(previous);
    }

    fn load_record<T: DeserializeOwned>(&self, key: &str) -> io::Result<Option<T>> {
        read_record(&*self.storage, key)
    }

    fn save_record(&self, key: &str, record: &impl Serialize) -> io::Result<()> {
        self.storage.put(key, &serde_json::to_vec(record)?)
    }
}
