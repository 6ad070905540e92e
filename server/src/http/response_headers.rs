//! Security and caching headers that a response gets unless its route sets them.

use alcove_catalog::{ShopSettings, global::PICTURE_ORIGIN};
use axum::{
    Router,
    http::{HeaderName, HeaderValue, header},
};
use tower_http::set_header::response::SetMultipleResponseHeadersLayer;

use crate::state::SharedState;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
style-src-attr 'unsafe-inline'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; \
frame-ancestors 'none'; img-src 'self' data: blob:";

/// `CONTENT_SECURITY_POLICY`, with the origins from which the browser loads the Global Catalog's pictures.
fn build_security_policy(shop: &ShopSettings) -> HeaderValue {
    let catalog_origin = shop
        .allow
        .iter()
        .map(|origin| origin.trim().trim_end_matches('/'))
        .find(|origin| shop.global_catalog_url.starts_with(&format!("{origin}/")));
    let policy = format!("{CONTENT_SECURITY_POLICY} {}", catalog_origin.unwrap_or(PICTURE_ORIGIN));
    HeaderValue::from_str(&policy).unwrap_or(HeaderValue::from_static(CONTENT_SECURITY_POLICY))
}

pub fn add_default_headers(router: Router<SharedState>, shop: &ShopSettings) -> Router<SharedState> {
    let headers = [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
    ];
    let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)).into());
    let policy = (header::CONTENT_SECURITY_POLICY, build_security_policy(shop)).into();
    router.layer(SetMultipleResponseHeadersLayer::if_not_present(headers.into_iter().chain([policy]).collect()))
}
