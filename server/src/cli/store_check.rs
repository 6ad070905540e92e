//! `alcove catalog check`: a smoke test of a live store, from its products to a checkout link. It stores nothing.

use std::sync::Arc;

use alcove_catalog::{CatalogService, JobContext, MemoryStorage, QuoteRequest, ShopSettings, global};
use alcove_protocol::{Result, ToolError};
use alcove_tools::get_unix_time_ms;

use super::io::{print_line, replace_control_chars};

const GLOBAL_CHECK_WORDS: &str = "sofa";

fn print_step(line: &str) -> Result<()> {
    print_line(replace_control_chars(line))
}

/// Prints one line for each step of a search of Shopify's Global Catalog. It blocks.
pub fn check_global_catalog(country: Option<&str>, key: Option<&str>, settings: ShopSettings) -> Result<()> {
    let shop = CatalogService::open(Arc::new(MemoryStorage::default()), settings)?;
    let country = shop.enable_global_search(country, key)?;
    let catalog = shop.search_global(&shop.catalog(), &[GLOBAL_CHECK_WORDS.into()], None)?;
    let offers = catalog.find_store(global::STORE_ID).map_or(&[][..], |store| store.products());
    let sized_count =
        offers.iter().filter(|offer| offer.get_default_variant().size.has_fit_dimensions(offer.kind)).count();
    let access = if key.is_some() { "with the key" } else { "without a key" };
    print_step(&format!(
        "Search: {} offers for \"{GLOBAL_CHECK_WORDS}\" in {country} {access}, {sized_count} with a known size",
        offers.len()
    ))?;
    let photo_count = offers.iter().filter(|offer| offer.get_default_variant().photo.is_some()).count();
    print_step(&format!("Photos: {photo_count} that a browser may load"))?;

    let build_no_offer_error =
        || ToolError::unavailable("No offer can be bought, so no checkout was tried.", "Try another country.");
    let offer = offers.first().ok_or_else(build_no_offer_error)?;
    let request = QuoteRequest {
        quantities: [(offer.get_default_variant().id.clone(), 1)].into(),
        product_ids: vec![offer.id.clone()],
    };
    let quotes = shop.request_quotes("check", &[(offer.store.clone(), request)].into(), &|| false);
    let quote = quotes.into_values().next().ok_or_else(build_no_offer_error)??;
    print_step(&format!("Cart: 1 × {}, {}", offer.title, quote.subtotal.map(|it| it.to_string()).unwrap_or_default()))?;
    print_step(&format!("Checkout: {}", quote.checkout_url.ok_or_else(build_no_offer_error)?))
}

/// Prints one line for each step. It blocks.
pub fn check_store(domain: &str, token: Option<&str>, settings: ShopSettings) -> Result<()> {
    let (shop, job) = (
        CatalogService::open(Arc::new(MemoryStorage::default()), settings)?,
        JobContext::from_time(get_unix_time_ms()),
    );
    let store = shop.connect_address(domain, token, job)?.store;
    let catalog = shop.catalog();
    let products: Vec<_> = catalog.iter_products().filter(|product| product.store == store.id).collect();
    let sized_count =
        products.iter().filter(|product| product.get_default_variant().size.has_fit_dimensions(product.kind)).count();
    print_step(&format!("Products: {} from {}, {sized_count} with a known size", products.len(), store.name))?;

    if let Some(product) = products.iter().find(|product| product.get_default_variant().photo.is_some()) {
        let is_readable = shop.media.get_photo(product, product.get_default_variant()).is_some();
        print_step(if is_readable { "Photo: read" } else { "Photo: could not be read" })?;
    }
    if let Some(product) = products.iter().find(|product| product.model.is_some()) {
        shop.media.fetch_model(product);
        let error = shop.media.get_cached_model(product).and_then(|model| model.err());
        print_step(&error.map_or("Model: read".into(), |error| format!("Model: {}", error.detail)))?;
    }

    if !shop.has_checkout(&store.id) {
        return print_step("Checkout: a feed has none, so each product links to its page");
    }
    let build_no_stock_error =
        || ToolError::unavailable("The store would sell nothing, so its checkout was not tried.", "Check its stock.");
    let product =
        products.iter().find(|product| product.get_default_variant().available).ok_or_else(build_no_stock_error)?;
    let quote = shop.request_quote(
        "check",
        &store.id,
        &[(product.get_default_variant().id.clone(), 1)].into(),
        job.is_cancelled,
    )?;
    let subtotal = quote.subtotal.map(|subtotal| subtotal.to_string()).unwrap_or_default();
    print_step(&format!("Cart: 1 × {}, {subtotal}", product.title))?;
    print_step(&format!("Checkout: {}", quote.checkout_url.ok_or_else(build_no_stock_error)?))
}
