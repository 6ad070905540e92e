mod catalogs;
mod csv_errors;
mod files;
mod guard;
mod large_store;
mod lazy_loading;
mod models;
mod own_files;
mod packs;
mod pages;
mod pasted_prices;
mod range;
mod search;
mod sizes;
mod variant_ids;

use std::sync::Arc;

use alcove_catalog::{CatalogService, MemoryStorage, ShopSettings};

fn create_service() -> CatalogService {
    CatalogService::open(Arc::new(MemoryStorage::default()), ShopSettings::default()).unwrap()
}
