//! Adds the live results of Shopify's Global Catalog to a search, and looks up the offers that a call names.

use alcove_catalog::{Catalog, CatalogService, ShopError, global};
use alcove_scene::{Kind, Money};
use serde_json::Value;

/// The search of all shops needs words, so a search for a wall alone sends these.
const DEFAULT_WORDS: &str = "furniture";

/// What a search asks of the Global Catalog.
#[derive(Default)]
pub struct GlobalRequest<'a> {
    pub words: &'a str,
    pub kinds: &'a [Kind],
    pub color: Option<&'a str>,
    pub style: Option<&'a str>,
    /// The store that the search is limited to.
    pub store: Option<&'a str>,
    pub has_wall: bool,
    pub max_price: Option<Money>,
}

impl GlobalRequest<'_> {
    /// The text to send. It never holds anything of the home, such as a name or a measurement.
    pub fn format_words(&self) -> String {
        let words = self.words.trim();
        let kind = match self.kinds {
            [kind] if !words.to_lowercase().contains(&kind.get_label().to_lowercase()) => kind.get_label(),
            [] if words.is_empty() => DEFAULT_WORDS,
            [first, ..] if words.is_empty() => first.get_label().rsplit(' ').next().unwrap_or_default(),
            _ => "",
        };
        let parts = [self.style.unwrap_or_default(), self.color.unwrap_or_default(), words, kind];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
    }

    /// `catalog` with the live results, if this search includes them. An error leaves `catalog` as it is.
    pub fn extend_catalog(&self, shop: &CatalogService, catalog: &Catalog) -> (Catalog, Option<ShopError>) {
        let is_specific = !self.words.trim().is_empty() || !self.kinds.is_empty() || self.has_wall;
        let is_included = match self.store {
            Some(store) => is_global_store(store),
            None => is_specific && shop.is_global_search_enabled(),
        };
        match is_included.then(|| shop.search_global(catalog, &[self.format_words()], self.max_price.as_ref())) {
            Some(Ok(extended)) => (extended, None),
            result => (catalog.clone(), result.and_then(Result::err)),
        }
    }
}

pub fn is_global_store(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(global::STORE_ID)
}

/// The ids of the Global Catalog's offers among the `product` parameters of `input`, at any depth.
pub fn list_named_offers(input: &Value) -> Vec<&str> {
    match input {
        Value::Array(values) => values.iter().flat_map(list_named_offers).collect(),
        Value::Object(fields) => {
            let own = fields
                .get("product")
                .and_then(Value::as_str)
                .filter(|id| id.trim().starts_with(global::PRODUCT_ID_PREFIX));
            own.into_iter().chain(fields.values().flat_map(list_named_offers)).collect()
        }
        _ => Vec::new(),
    }
}
