//! Removing a catalog, which can be undone, and erasing it, which cannot.

use std::collections::HashSet;

use serde::de::IgnoredAny;

use super::{CatalogService, StoreRecord};
use crate::{
    error::ShopError, listing::truncate_with_ellipsis, product::Product, search::StoreInfo,
    sources::shopify::StoreConnection, storage::lock_ignoring_poison,
};

/// A catalog that can be restored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RemovedStore {
    pub info: StoreInfo,
    pub product_count: usize,
}

impl CatalogService {
    /// Removes a catalog from use, and deletes its token, carts, photos and models. Its products and corrections are
    /// kept for [`Shop::restore_store`]. Items in homes are unchanged.
    pub fn remove_store(&self, name: &str) -> Result<StoreInfo, ShopError> {
        let _guard = lock_ignoring_poison(&self.write_lock);
        let info = self.find_editable_store_info(name)?;
        let id = &info.id;
        self.save_record(&format!("removed/{id}"), &(&info, self.load_all_products(id)?))?;
        if let Some(connection) = self.load_record::<StoreConnection>(&format!("connection/{id}"))? {
            self.save_record(&format!("connection/{id}"), &StoreConnection { token: None, ..connection })?;
        }
        let cached = [self.storage.list(&format!("cart/{id}/"))?, self.storage.list(&format!("file/{id}/"))?].concat();
        for key in cached.into_iter().chain([format!("info/{id}"), format!("store/{id}")]) {
            self.storage.delete(&key)?;
        }
        self.update_catalog(|catalog| catalog.without_store(id));
        Ok(info)
    }

    /// Brings back a removed catalog with its corrections.
    pub fn restore_store(&self, name: &str) -> Result<StoreInfo, ShopError> {
        let _guard = lock_ignoring_poison(&self.write_lock);
        let info = self.find_removed_store_info(name)?;
        self.save_store(info.clone(), self.load_all_products(&info.id)?)?;
        self.storage.delete(&format!("removed/{}", info.id))?;
        Ok(info)
    }

    /// Permanently deletes a removed catalog.
    pub fn erase_store(&self, name: &str) -> Result<StoreInfo, ShopError> {
        let _guard = lock_ignoring_poison(&self.write_lock);
        let info = self.find_removed_store_info(name)?;
        if let Some((_, products)) = self.load_store(&info.id)? {
            // Products have been pasted since the removal, and they share the corrections record.
            self.retain_corrections(&info.id, &products)?;
        } else {
            for prefix in ["connection", "corrections", "retired"] {
                self.storage.delete(&format!("{prefix}/{}", info.id))?;
            }
        }
        self.storage.delete(&format!("removed/{}", info.id))?;
        Ok(info)
    }

    pub fn list_removed_stores(&self) -> Result<Vec<RemovedStore>, ShopError> {
        let mut stores = Vec::new();
        for key in self.storage.list("removed/")? {
            let record: Option<(StoreInfo, Vec<IgnoredAny>)> = self.load_record(&key)?;
            stores.extend(record.map(|(info, products)| RemovedStore { info, product_count: products.len() }));
        }
        Ok(stores)
    }

    /// The products in use under `store_id`, and then the removed ones. Only pasted products can be in both states.
    pub(super) fn load_all_products(&self, store_id: &str) -> Result<Vec<Product>, ShopError> {
        let mut products = self.load_store(store_id)?.map(|(_, products)| products).unwrap_or_default();
        let removed: Option<StoreRecord> = self.load_record(&format!("removed/{store_id}"))?;
        let active_ids: HashSet<String> = products.iter().map(|product| product.id.clone()).collect();
        let removed = removed.into_iter().flat_map(|(_, products)| products);
        products.extend(removed.filter(|product| !active_ids.contains(&product.id)));
        Ok(products)
    }

    fn find_removed_store_info(&self, name: &str) -> Result<StoreInfo, ShopError> {
        let stores: Vec<StoreInfo> = self.list_removed_stores()?.into_iter().map(|store| store.info).collect();
        let is_named = |info: &&StoreInfo| {
            info.name.to_lowercase() == name.trim().to_lowercase()
                || info.origin.get_address().is_some_and(|address| address.eq_ignore_ascii_case(name.trim()))
        };
        stores.iter().find(|info| info.id == name).or_else(|| stores.iter().find(is_named)).cloned().ok_or_else(|| {
            let ids: Vec<&str> = stores.iter().map(|info| info.id.as_str()).collect();
            let suggestion = if ids.is_empty() {
                "None has been removed.".into()
            } else {
                format!("There are: {}.", ids.join(", "))
            };
            ShopError::from_missing_record(
                format!("No removed catalogue is called \"{}\".", truncate_with_ellipsis(name, 60)),
                suggestion,
            )
        })
    }
}
