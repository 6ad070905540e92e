//! Opens the stored catalogs without reading their products, so that a command pays only for those that it uses.
//!
//! `info/{id}` repeats the first part of `store/{id}`. It is deleted before that record changes and written after it, so
//! it may be missing, but is never outdated.

use std::io;

use super::{CatalogService, StoreRecord, read_record};
use crate::{
    error::ShopError,
    product::Product,
    search::{Catalog, StoreCatalog, StoreInfo},
    storage::lock_ignoring_poison,
};

impl CatalogService {
    /// Lists the catalogs in storage again, as after a backup is restored.
    pub fn reload(&self) -> Result<(), ShopError> {
        let _guard = lock_ignoring_poison(&self.write_lock);
        self.update_catalog(|_| Catalog::from_builtin());
        for key in self.storage.list("store/")? {
            let info_key = key.replacen("store/", "info/", 1);
            if let Some(info) = self.load_record(&info_key)? {
                self.publish_unread_store(info);
            } else if let Some((info, products)) = self.load_record::<StoreRecord>(&key)? {
                // It only saves time, and a data directory on a full disk must still open.
                self.save_record(&info_key, &info).ok();
                self.publish_store(info, products)?;
            }
        }
        Ok(())
    }

    /// Reads the products of every listed catalog now. A server does, so that no request waits for them.
    pub fn load_products(&self) -> Result<(), ShopError> {
        self.catalog().iter_stores().try_for_each(StoreCatalog::load_products)
    }

    pub(super) fn write_store_record(&self, info: &StoreInfo, products: &[Product]) -> io::Result<()> {
        let info_key = format!("info/{}", info.id);
        self.storage.delete(&info_key)?;
        self.save_record(&format!("store/{}", info.id), &(info, products))?;
        // The catalog is saved, and `reload` does without this record.
        self.save_record(&info_key, info).ok();
        Ok(())
    }

    fn publish_unread_store(&self, info: StoreInfo) {
        let (storage, store_id) = (self.storage.clone(), info.id.clone());
        let loader = move || {
            let record: Option<StoreRecord> = read_record(&*storage, &format!("store/{store_id}"))?;
            let mut products = record.map(|(_, products)| products).unwrap_or_default();
            Self::apply_corrections(&*storage, &store_id, &mut products)?;
            Ok(products)
        };
        self.update_catalog(|catalog| catalog.with_store(StoreCatalog::from_loader(info, Box::new(loader))));
    }
}
