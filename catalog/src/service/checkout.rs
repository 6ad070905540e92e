//! A home's cart at each seller that has a checkout.

use std::{collections::BTreeMap, sync::Arc};

use rayon::{ThreadPoolBuilder, prelude::*};

use super::CatalogService;
use crate::{
    error::ShopError,
    product::GLOBAL_SELLER_PREFIX,
    search::StoreOrigin,
    sources::{
        CartQuote, JobContext, VariantQuantities,
        global::quote_offers,
        parse_typed_url,
        shopify::{CartState, MAX_CART_LINES, RetryPolicy, StorefrontClient},
        woocommerce::WooCommerceStore,
    },
    storage::lock_ignoring_poison,
};

/// The threads wait for the network, so there are more of them than cores, and they are not those of CPU-bound jobs.
const QUOTE_THREAD_COUNT: usize = 16;

/// The lines of a cart at one seller.
#[derive(Clone, Debug, Default)]
pub struct QuoteRequest {
    pub quantities: VariantQuantities,
    pub product_ids: Vec<String>,
}

impl CatalogService {
    /// Whether the seller that `ProductRef::store` names can quote a cart and give a checkout link.
    pub fn has_checkout(&self, store_id: &str) -> bool {
        match self.catalog().get_seller(store_id).map(|info| &info.origin) {
            Some(StoreOrigin::Shopify { .. } | StoreOrigin::WooCommerce { .. }) => true,
            _ => store_id.starts_with(GLOBAL_SELLER_PREFIX) && self.is_global_search_enabled(),
        }
    }

    /// Requests the quotes of several sellers at once. The keys are store ids.
    pub fn request_quotes(
        &self,
        home_id: &str,
        requests: &BTreeMap<String, QuoteRequest>,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> BTreeMap<String, Result<CartQuote, ShopError>> {
        // The Global Catalog limits the rate of requests, so one look-up serves all of its sellers.
        let (global, stores): (Vec<_>, Vec<_>) =
            requests.iter().partition(|(id, _)| id.starts_with(GLOBAL_SELLER_PREFIX));
        let request_quote = |(id, request): &(&String, &QuoteRequest)| {
            ((*id).clone(), self.request_quote(home_id, id, &request.quantities, is_cancelled))
        };
        let start_threads = || {
            ThreadPoolBuilder::new()
                .num_threads(QUOTE_THREAD_COUNT)
                .thread_name(|index| format!("quote-{index}"))
                .build()
                .ok()
        };
        let mut quotes: BTreeMap<_, _> = match (stores.len() > 1).then(|| self.quote_threads.get_or_init(start_threads))
        {
            Some(Some(threads)) => threads.install(|| stores.par_iter().map(request_quote).collect()),
            _ => stores.iter().map(request_quote).collect(),
        };
        let product_ids: Vec<&str> =
            global.iter().flat_map(|(_, request)| &request.product_ids).map(String::as_str).collect();
        let offers = if global.is_empty() { Ok(Vec::new()) } else { self.look_up_global_offers(&product_ids) };
        for (id, request) in global {
            let quote = offers.clone().map(|mut offers| {
                offers.retain(|offer| offer.seller.as_ref().is_some_and(|seller| seller.id == *id));
                quote_offers(&offers, &request.quantities)
            });
            quotes.insert(id.clone(), quote);
        }
        quotes
    }

    /// Returns the prices and stock of `quantities` at the connected store `store_id`, whose cart for `home_id` then
    /// holds them. A price that has changed is also written to the catalog.
    pub fn request_quote(
        &self,
        home_id: &str,
        store_id: &str,
        quantities: &VariantQuantities,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<CartQuote, ShopError> {
        let quote = match self.find_store_info(store_id)?.origin {
            StoreOrigin::WooCommerce { address } => {
                let base_url = parse_typed_url(&address, "domain")?;
                WooCommerceStore { http_client: &self.http_client, base_url }.request_quote(quantities)?
            }
            _ => self.request_shopify_quote(home_id, store_id, quantities, cancelled)?,
        };
        self.save_quoted_prices(store_id, &quote)?;
        Ok(quote)
    }

    fn request_shopify_quote(
        &self,
        home_id: &str,
        store_id: &str,
        quantities: &VariantQuantities,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<CartQuote, ShopError> {
        if quantities.len() > MAX_CART_LINES {
            let detail = format!("One checkout takes {MAX_CART_LINES} different products.");
            return Err(ShopError::from_invalid_input(detail, "Buy them in two goes."));
        }
        let (connection, key) = (self.load_connection(store_id)?, format!("cart/{store_id}/{home_id}"));
        let cart_lock = {
            let mut cart_locks = lock_ignoring_poison(&self.cart_locks);
            cart_locks.retain(|_, cart_lock| Arc::strong_count(cart_lock) > 1);
            cart_locks.entry(key.clone()).or_default().clone()
        };
        let _guard = lock_ignoring_poison(&cart_lock);
        let stored_state: CartState = self.load_record(&key)?.unwrap_or_default();
        let mut state = stored_state.clone();
        let job = JobContext { is_cancelled: cancelled, ..JobContext::from_time(0) };
        let client =
            StorefrontClient::new(&self.http_client, &self.settings, &connection, job, RetryPolicy::INTERACTIVE);
        let quote = client.reconcile_cart(&mut state, quantities);
        if state != stored_state {
            self.save_record(&key, &state)?;
        }
        quote
    }

    fn save_quoted_prices(&self, store_id: &str, quote: &CartQuote) -> Result<(), ShopError> {
        let get_quoted_price = |variant_id: &String| quote.lines.get(variant_id)?.price.as_ref();
        let catalog = self.catalog();
        let products =
            catalog.iter_stores().filter(|store| store.info.id == store_id).flat_map(|store| store.products());
        let is_current = (products.flat_map(|product| &product.variants))
            .all(|variant| get_quoted_price(&variant.id).is_none_or(|price| variant.price.as_ref() == Some(price)));
        if is_current {
            return Ok(());
        }
        let _guard = lock_ignoring_poison(&self.write_lock);
        let Some((info, mut products)) = self.load_store(store_id)? else { return Ok(()) };
        for variant in products.iter_mut().flat_map(|product| &mut product.variants) {
            variant.price = get_quoted_price(&variant.id).cloned().or(variant.price.take());
        }
        self.save_store(info, products)
    }
}
