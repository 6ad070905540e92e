//! Adds single products, from a page or from pasted text, to the catalog `pasted` or to a private store.

use super::{CatalogService, import::find_unused_id};
use crate::{
    error::ShopError,
    product::Product,
    search::{StoreInfo, StoreOrigin, is_private_store_id},
    sources::{
        JobContext, ProductSource,
        page::{self, ProductPage},
        parse_typed_url,
        pasted::{self, PastedText},
    },
    storage::lock_ignoring_poison,
};

const MAX_PASTED_PRODUCTS: usize = 2000;
const MAX_PRIVATE_PRODUCTS: usize = 300;

impl CatalogService {
    /// Adds the product that `content` describes: a page's HTML, which may be gzipped, or its text. If `content` is empty, or is only an
    /// address, that page is fetched. It replaces the product with the same name and link.
    pub fn add_product(&self, content: &[u8], link: Option<&str>, now_ms: u64) -> Result<Product, ShopError> {
        self.add_product_to_store(pasted::STORE_ID, "Pasted products", content, link, now_ms)
    }

    /// As `add_product`, for the store `store_id`, which is created if necessary.
    pub fn add_product_to_store(
        &self,
        store_id: &str,
        store_name: &str,
        content: &[u8],
        link: Option<&str>,
        now_ms: u64,
    ) -> Result<Product, ShopError> {
        let content = &*page::decompress_page(content)?;
        let (job, text) = (JobContext::from_time(now_ms), str::from_utf8(content).map(str::trim));
        let is_address = |text: &&str| pasted::is_link(text) && !text.contains(char::is_whitespace);
        let link = link.map(str::trim).filter(|link| !link.is_empty()).or(text.ok().filter(is_address));
        let url = link.map(|link| parse_typed_url(link, "url")).transpose()?;
        let contents = match (text, &url) {
            (Ok(text), Some(url)) if text.is_empty() || is_address(&text) => {
                let response = page::fetch_page(&self.http_client, url)?;
                ProductPage { bytes: &response.body, url: Some(&response.url) }.read_listings(job)?
            }
            (Ok(text), _) if !page::is_html(content) => PastedText { text, link }.read_listings(job)?,
            _ => ProductPage { bytes: content, url: url.as_ref() }.read_listings(job)?,
        };
        let product = contents.listings.into_iter().next().unwrap_or_default().into_product(store_id);
        self.store_pasted_product(product, store_name, now_ms)
    }

    /// Permanently deletes a private store, with its corrections and photos.
    pub fn erase_private_store(&self, store_id: &str) -> Result<(), ShopError> {
        let _guard = lock_ignoring_poison(&self.write_lock);
        if self.catalog().get_seller(store_id).is_none() {
            return Ok(());
        }
        let records = ["corrections", "info", "store"].map(|prefix| format!("{prefix}/{store_id}"));
        for key in self.storage.list(&format!("file/{store_id}/"))?.into_iter().chain(records) {
            self.storage.delete(&key)?;
        }
        self.update_catalog(|catalog| catalog.without_store(store_id));
        Ok(())
    }

    fn store_pasted_product(&self, mut product: Product, store_name: &str, now_ms: u64) -> Result<Product, ShopError> {
        let _guard = lock_ignoring_poison(&self.write_lock);
        let (id, is_private) = (product.store.clone(), is_private_store_id(&product.store));
        // The cache of 3D models has no quota.
        product.model = product.model.filter(|_| !is_private);
        let known = self.load_all_products(&id)?;
        product.id = match known.iter().find(|other| (&other.title, &other.url) == (&product.title, &product.url)) {
            Some(same) => same.id.clone(),
            None => find_unused_id(&product.id, |id| known.iter().any(|other| other.id == id)),
        };
        let mut products = self.load_store(&id)?.map(|(_, products)| products).unwrap_or_default();
        products.retain(|other| other.id != product.id);
        if is_private && products.len() >= MAX_PRIVATE_PRODUCTS {
            let detail = format!("This home has {MAX_PRIVATE_PRODUCTS} pasted products.");
            return Err(ShopError::from_invalid_input(detail, "Add a piece by its size instead."));
        }
        if products.len() >= MAX_PASTED_PRODUCTS {
            let detail = format!("There are {MAX_PASTED_PRODUCTS} pasted products.");
            return Err(ShopError::from_invalid_input(detail, "Remove that catalogue to paste more."));
        }
        products.insert(0, product.clone());
        let name = store_name.into();
        self.save_store(StoreInfo { id, name, origin: StoreOrigin::Pasted, synced: now_ms, vendor: None }, products)?;
        Ok(self.catalog().get(&product.id).cloned().unwrap_or(product))
    }
}
