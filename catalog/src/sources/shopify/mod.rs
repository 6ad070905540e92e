//! Shopify's Storefront API.

mod cart;
mod client;
mod fault;
mod products;

use alcove_scene::Money;
pub use cart::{CartState, MAX_CART_LINES};
pub use client::StoreConnection;
pub(crate) use client::{RetryPolicy, StorefrontClient};
use fault::RequestFailure;
pub use products::ShopifyStore;
use serde::Deserialize;

pub(super) const VARIANT_ID_PREFIX: &str = "gid://shopify/ProductVariant/";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MoneyNode {
    amount: String,
    currency_code: String,
}

impl MoneyNode {
    fn to_money(&self) -> Option<Money> {
        let is_code =
            self.currency_code.len() == 3 && self.currency_code.bytes().all(|character| character.is_ascii_uppercase());
        Money::parse(&self.amount, &self.currency_code).filter(|_| is_code)
    }
}

#[derive(Deserialize)]
struct NodeList<T> {
    nodes: Vec<T>,
}

/// The number at the end of a variant's global id.
pub(super) fn parse_variant_id(id: &str) -> String {
    id.trim_start_matches(VARIANT_ID_PREFIX).chars().take_while(char::is_ascii_digit).take(24).collect()
}
