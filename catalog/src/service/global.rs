//! The search of Shopify's Global Catalog. Only its connection is stored.

use alcove_scene::Money;

use super::CatalogService;
use crate::{
    error::ShopError,
    listing::ProductListing,
    product::Product,
    search::{Catalog, StoreCatalog, StoreInfo, StoreOrigin},
    sources::{
        JobContext, ProductSource,
        global::{self, GlobalCatalogClient, GlobalConnection, GlobalSearch, parse_offer},
    },
};

const CONNECTION_KEY: &str = "global/connection";

impl CatalogService {
    /// Turns the search on. It makes no request. The `country` setting takes precedence over `country`.
    pub fn enable_global_search(&self, country: Option<&str>, key: Option<&str>) -> Result<String, ShopError> {
        let connection = GlobalConnection::new(self.settings.country.as_deref().or(country), key)?;
        self.save_record(CONNECTION_KEY, &connection)?;
        Ok(connection.country)
    }

    /// Turns the search off, and forgets its key.
    pub fn disable_global_search(&self) -> Result<(), ShopError> {
        self.storage.delete(CONNECTION_KEY)?;
        self.update_catalog(|catalog| catalog.without_chosen_products());
        Ok(())
    }

    pub fn is_global_search_enabled(&self) -> bool {
        matches!(self.storage.get(CONNECTION_KEY), Ok(Some(_)))
    }

    fn create_global_client(&self) -> Result<GlobalCatalogClient<'_>, ShopError> {
        let connection = self.load_record(CONNECTION_KEY)?.ok_or_else(|| {
            ShopError::from_failure(
                "The search of all Shopify shops is off, since it sends the words of a search to Shopify.",
                "The person turns it on in Shop mode, or with `alcove catalog global on`.",
            )
        })?;
        let (http_client, settings, token_cache) = (&*self.http_client, &self.settings, &self.global_token_cache);
        Ok(GlobalCatalogClient { http_client, settings, connection, token_cache })
    }

    /// A copy of `catalog` that also holds the current offers for each of `searches`, as the store `global`. The copy
    /// serves one request, and must not be kept.
    pub fn search_global(
        &self,
        catalog: &Catalog,
        searches: &[String],
        max_price: Option<&Money>,
    ) -> Result<Catalog, ShopError> {
        let client = self.create_global_client()?;
        let (mut sellers, mut products) = (Vec::new(), Vec::<Product>::new());
        for words in searches {
            let contents =
                GlobalSearch { client: &client, words, max_price }.read_listings(JobContext::from_time(0))?;
            for (seller, product) in contents.listings.into_iter().filter_map(parse_offer) {
                sellers.push(seller);
                products.extend(products.iter().all(|other| other.id != product.id).then_some(product));
            }
        }
        let (id, name) = (global::STORE_ID.into(), "All Shopify shops".into());
        let info = StoreInfo { id, name, origin: StoreOrigin::Global, synced: 0, vendor: None };
        Ok(catalog.with_store(StoreCatalog::new(info, products)).with_sellers(sellers))
    }

    /// Looks up those of `product_ids` that are the Global Catalog's, so that [`Self::catalog`] finds them at their
    /// current prices. They are held in memory only.
    pub fn load_chosen_products(&self, product_ids: &[&str]) -> Result<(), ShopError> {
        let ids: Vec<&str> =
            product_ids.iter().map(|id| id.trim()).filter(|id| id.starts_with(global::PRODUCT_ID_PREFIX)).collect();
        if ids.is_empty() { Ok(()) } else { self.look_up_global_offers(&ids).map(drop) }
    }

    pub(super) fn look_up_global_offers(&self, product_ids: &[&str]) -> Result<Vec<ProductListing>, ShopError> {
        let offers = self.create_global_client()?.look_up_offers(product_ids)?;
        for (seller, product) in offers.iter().cloned().filter_map(parse_offer) {
            self.update_catalog(|catalog| catalog.with_chosen_product(seller, product));
        }
        Ok(offers)
    }
}
