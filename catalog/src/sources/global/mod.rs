//! Shopify's Global Catalog, which searches all Shopify shops.
//!
//! Its terms forbid storing search results and downloading its pictures to a server. So every search is a request, a
//! chosen offer is looked up again by its id, and the browser loads each picture.

mod client;
mod offers;

pub(crate) use client::{AccessTokenCache, GlobalCatalogClient, GlobalConnection};
pub(crate) use offers::{GlobalSearch, parse_offer, quote_offers};

/// The store id that selects the Global Catalog in a search.
pub const STORE_ID: &str = "global";
/// A product's id is this, followed by its variant's global id without Shopify's prefix.
pub const PRODUCT_ID_PREFIX: &str = "global/";
/// The origin that serves the Global Catalog's pictures.
pub const PICTURE_ORIGIN: &str = "https://cdn.shopify.com";
