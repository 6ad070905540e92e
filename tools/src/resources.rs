//! What all calls on one data directory share.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use alcove_catalog::{CatalogService, ShopSettings};
use alcove_protocol::{Result, ToolError};

use crate::{
    delivery_cache::DeliveryVerdictCache, homes::HomeRepository, long_jobs::LongJobPool, photos::PhotoService,
    store::Store, uploads::ImportService,
};

/// The base URL of `alcove serve` with default settings. Results use it while no server runs.
const DEFAULT_BASE_URL: &str = "http://localhost:7878";

/// The parts of the engine that a handler may use.
pub struct EngineResources {
    store: Arc<Store>,
    shop: Arc<CatalogService>,
    imports: ImportService,
    homes: HomeRepository,
    long_jobs: LongJobPool,
    photos: PhotoService,
    delivery_verdicts: DeliveryVerdictCache,
    base_url: OnceLock<String>,
}

impl EngineResources {
    pub(crate) fn open(data_directory: &Path, shop_settings: ShopSettings) -> Result<Self> {
        let store = Arc::new(Store::open(data_directory)?);
        let shop = CatalogService::open(store.clone(), shop_settings)
            .map_err(|error| ToolError::unavailable(error.to_string(), ""))?;
        Ok(Self {
            homes: HomeRepository::new(store.clone()),
            photos: PhotoService::new(store.clone()),
            store,
            shop: shop.into(),
            imports: ImportService::new(data_directory),
            long_jobs: LongJobPool::new()?,
            delivery_verdicts: DeliveryVerdictCache::default(),
            base_url: OnceLock::new(),
        })
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    pub fn shop(&self) -> &Arc<CatalogService> {
        &self.shop
    }

    pub fn imports(&self) -> &ImportService {
        &self.imports
    }

    pub fn photos(&self) -> &PhotoService {
        &self.photos
    }

    pub fn homes(&self) -> &HomeRepository {
        &self.homes
    }

    pub(crate) fn delivery_verdicts(&self) -> &DeliveryVerdictCache {
        &self.delivery_verdicts
    }

    /// Sets the URL at which pages are served, without a trailing slash. Only the first call has an effect.
    pub fn set_base_url(&self, url: String) {
        self.base_url.get_or_init(|| url);
    }

    pub fn base_url(&self) -> &str {
        self.base_url.get().map_or(DEFAULT_BASE_URL, String::as_str)
    }

    pub fn get_home_url(&self, home_id: &str) -> String {
        format!("{}/h/{home_id}", self.base_url())
    }

    /// Sends the current prices to every tab whose home they affect.
    pub(crate) fn broadcast_prices(&self) {
        for home in self.homes.list_cached() {
            let mut state = home.state.lock();
            if !state.tabs.is_empty() && state.update_prices(&self.shop.catalog()) {
                state.send_shared_state();
            }
        }
    }

    /// Runs a long CPU-bound `job` on the pool for long jobs, at most one for each core at a time. `job` must not wait
    /// for a person or the network, or call this function again.
    pub fn run_with_cpu_permit<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        self.long_jobs.run(job)
    }
}
