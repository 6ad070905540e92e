//! Connects a shop by its address, whichever source answers there, and syncs it.

use reqwest::Url;

use super::{CatalogImportReport, CatalogService, import::truncate_store_name};
use crate::{
    error::{ErrorCause, ShopError},
    http::RequestLimits,
    listing::{self, truncate_with_ellipsis},
    search::{StoreInfo, StoreOrigin},
    sources::{
        JobContext, ProductFile, ProductSource, SourceContents, parse_typed_url,
        shopify::{ShopifyStore, StoreConnection},
        spreadsheet::MAX_FILE_BYTES,
        woocommerce::WooCommerceStore,
    },
    storage::lock_ignoring_poison,
};

/// An address with one of these in its path or query is a file of products, and not a shop.
const FEED_MARKERS: [&str; 8] = [".xml", ".rss", ".atom", ".csv", ".tsv", ".txt", ".xlsx", "feed"];

impl CatalogService {
    /// Connects the Shopify store, the WooCommerce shop or the feed at `address`. If it fails or is cancelled, nothing
    /// changes.
    pub fn connect_address(
        &self,
        address: &str,
        token: Option<&str>,
        job: JobContext,
    ) -> Result<CatalogImportReport, ShopError> {
        let connection = StoreConnection::new(address, token)?;
        let url = parse_typed_url(address, "domain").ok();
        let url = url.filter(|_| connection.token.is_none() && !connection.get_domain().ends_with(".myshopify.com"));
        let Some(url) = url else { return self.connect_store(connection, job) };
        let location = format!("{}?{}", url.path(), url.query().unwrap_or_default()).to_ascii_lowercase();
        if FEED_MARKERS.iter().any(|marker| location.contains(marker)) {
            return self.connect_feed(&url, job);
        }
        let shopify_error = match self.connect_store(connection, job) {
            Err(error) if error.cause == ErrorCause::NoSuchStore => error,
            result => return result,
        };
        // WordPress may be installed in a directory, which the address then starts with.
        let directory = url.path_segments().and_then(|mut segments| segments.next()).filter(|name| !name.is_empty());
        let paths = ["/".to_owned()].into_iter().chain(directory.map(|name| format!("/{name}/")));
        for base_url in paths.filter_map(|path| url.join(&path).ok()) {
            match self.connect_woocommerce(base_url, job) {
                Err(error) if error.cause == ErrorCause::NoSuchStore => {}
                result => return result,
            }
        }
        let suggestion = format!("{} No WooCommerce shop answers there either.", shopify_error.suggestion);
        Err(ShopError { suggestion: suggestion + " For any other shop, paste a product's address.", ..shopify_error })
    }

    /// Reads a Shopify store's products and stores them.
    pub fn connect_store(
        &self,
        connection: StoreConnection,
        job: JobContext,
    ) -> Result<CatalogImportReport, ShopError> {
        let source = ShopifyStore::new(&self.http_client, &self.settings, connection);
        let contents = source.read_listings(job)?;
        let connection = source.into_connection();
        let origin = StoreOrigin::Shopify { domain: connection.get_domain().into() };
        self.store_synced_products(origin, connection.get_domain(), contents, Some(&connection), job)
    }

    fn connect_woocommerce(&self, base_url: Url, job: JobContext) -> Result<CatalogImportReport, ShopError> {
        let source = WooCommerceStore { http_client: &self.http_client, base_url };
        let origin = StoreOrigin::WooCommerce { address: source.base_url.to_string() };
        self.store_synced_products(origin, source.base_url.authority(), source.read_listings(job)?, None, job)
    }

    fn connect_feed(&self, url: &Url, job: JobContext) -> Result<CatalogImportReport, ShopError> {
        let response = self.http_client.get(url, RequestLimits::for_download(MAX_FILE_BYTES as u64 >> 20))?;
        if response.status != 200 {
            let detail =
                format!("{} answered with HTTP {}.", truncate_with_ellipsis(url.authority(), 60), response.status);
            return Err(ShopError::from_failure(detail, "Check the address, or download the file and import it."));
        }
        let contents = ProductFile { bytes: &response.body, currency: None }.read_listings(job)?;
        // The address may hold an access key, so it is stored where tokens are.
        let origin = StoreOrigin::Feed { address: format!("{}{}", url.origin().ascii_serialization(), url.path()) };
        let connection = StoreConnection { origin: url.to_string(), token: None };
        self.store_synced_products(origin, url.authority(), contents, Some(&connection), job)
    }

    /// Reads a connected store again.
    pub fn sync_store(&self, name: &str, job: JobContext) -> Result<CatalogImportReport, ShopError> {
        let info = self.find_store_info(name)?;
        match &info.origin {
            StoreOrigin::WooCommerce { address } => self.connect_woocommerce(parse_typed_url(address, "domain")?, job),
            StoreOrigin::Feed { .. } => {
                self.connect_feed(&parse_typed_url(&self.load_connection(&info.id)?.origin, "domain")?, job)
            }
            _ => self.connect_store(self.load_connection(&info.id)?, job),
        }
    }

    fn store_synced_products(
        &self,
        origin: StoreOrigin,
        domain: &str,
        SourceContents { seller, listings, notes }: SourceContents,
        connection: Option<&StoreConnection>,
        job: JobContext,
    ) -> Result<CatalogImportReport, ShopError> {
        let _guard = lock_ignoring_poison(&self.write_lock);
        if (job.is_cancelled)() {
            return Err(ShopError::from_cancellation());
        }
        let (stores, domain) = (self.list_all_stores()?, domain.trim_start_matches("www."));
        let id = match stores.iter().find(|info| info.origin == origin) {
            Some(info) => info.id.clone(),
            None => self.allocate_store_id(domain.trim_end_matches(".myshopify.com"), &stores)?,
        };
        let products = match origin {
            StoreOrigin::Feed { .. } => self.parse_file_listings(listings, &id, &self.load_all_products(&id)?, job)?,
            _ => listing::parse_listings(listings, &id),
        };
        connection.into_iter().try_for_each(|connection| self.save_record(&format!("connection/{id}"), connection))?;
        let name = truncate_store_name(seller.as_deref().unwrap_or(domain));
        self.replace_store(StoreInfo { id, name, origin, synced: job.now_ms, vendor: None }, products, notes)
    }
}
