//! Converts the Global Catalog's products to listings. A product there gathers the offers of several sellers, and each
//! offer is a listing here.

use alcove_scene::Money;
use reqwest::Url;
use serde_json::{Value, json};

use super::{GlobalCatalogClient, PICTURE_ORIGIN, PRODUCT_ID_PREFIX};
use crate::{
    error::ShopError,
    listing::{ListingField, ListingSeller, ListingVariant, ProductListing, parse_web_url, truncate_with_ellipsis},
    product::{GLOBAL_SELLER_PREFIX, Product},
    search::{StoreInfo, StoreOrigin},
    sources::{
        CartQuote, JobContext, ProductSource, SourceContents, VariantQuantities, convert_minor_units,
        shopify::{VARIANT_ID_PREFIX, parse_variant_id},
    },
};

/// The catalog's limit on one page of a search, and on the ids of one look-up.
const MAX_BATCH_SIZE: usize = 50;
const MAX_OFFERS_PER_RESULT: usize = 4;
const MAX_ID_BYTES: usize = 64;
const MAX_SELLER_NAME_CHARS: usize = 60;
/// ISO 4217 currencies with no minor unit, and with three digits of it. All others have two.
const ZERO_DECIMAL_CURRENCIES: &str = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
const THREE_DECIMAL_CURRENCIES: &str = "BHD IQD JOD KWD LYD OMR TND";

fn count_decimals(currency: &str) -> u32 {
    let is_listed = |codes: &str| codes.split(' ').any(|code| code == currency);
    if is_listed(ZERO_DECIMAL_CURRENCIES) { 0 } else { 2 + u32::from(is_listed(THREE_DECIMAL_CURRENCIES)) }
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn read_description(node: &Value) -> Option<String> {
    let description = &node["description"];
    description["html"].as_str().map(String::from).or_else(|| description["plain"].as_str().map(escape_html))
}

impl GlobalCatalogClient<'_> {
    /// The listing of one variant at one seller. Its handle is the variant's global id without the prefix, which must be
    /// sent back verbatim. `None` if `variant` has no id, price or seller.
    fn read_offer(&self, product: &Value, variant: &Value) -> Option<ProductListing> {
        let get_text = |value: &Value| value.as_str().map(String::from);
        let global_id = variant["id"].as_str()?;
        let handle = global_id.strip_prefix(VARIANT_ID_PREFIX).filter(|id| id.len() <= MAX_ID_BYTES)?;
        let currency = variant["price"]["currency"].as_str()?;
        let price = convert_minor_units(variant["price"]["amount"].as_i64()?, count_decimals(currency), currency)?;
        let parse_url = |value: &Value| Url::parse(&parse_web_url(get_text(value).as_ref())?).ok();
        let (seller, page_url) = (&variant["seller"], parse_url(&variant["url"]));
        let domain = seller["domain"].as_str().or_else(|| page_url.as_ref()?.host_str())?;
        let domain = truncate_with_ellipsis(&domain.to_lowercase(), MAX_SELLER_NAME_CHARS);

        let media = [variant, product].into_iter().flat_map(|node| node["media"].as_array()).flatten();
        let mut photos =
            media.filter(|medium| medium["type"] == "image").filter_map(|medium| parse_url(&medium["url"]));
        // The page's content security policy allows pictures from these origins only.
        let photo =
            photos.find(|url| url.origin().ascii_serialization() == PICTURE_ORIGIN || self.http_client.is_allowed(url));
        let options = variant["options"].as_array().into_iter().flatten().take(3);
        let options = options
            .filter_map(|it| Some(ListingField { name: get_text(&it["name"])?, value: get_text(&it["label"])? }));
        // The seller's own words are the variant's. Shopify generates the product's summary and specifications.
        let specifications = match &product["metadata"]["tech_specs"] {
            Value::Array(lines) => Some(lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")),
            other => get_text(other),
        };
        let listing = ProductListing {
            handle: handle.into(),
            title: get_text(&product["title"])?,
            description_html: read_description(variant).or_else(|| read_description(product)).unwrap_or_default(),
            url: page_url.map(String::from),
            photo: photo.map(String::from),
            variants: vec![ListingVariant {
                id: parse_variant_id(global_id),
                options: options.collect(),
                price: Some(price),
                available: variant["availability"]["available"] != false,
                fallback_size: specifications,
                ..ListingVariant::default()
            }],
            ..ProductListing::default()
        };
        let name = truncate_with_ellipsis(seller["name"].as_str().unwrap_or(&domain), MAX_SELLER_NAME_CHARS);
        let (id, checkout_url) =
            (format!("{GLOBAL_SELLER_PREFIX}{domain}"), parse_url(&variant["checkout_url"]).map(String::from));
        Some(ProductListing { seller: Some(ListingSeller { id, name, checkout_url }), ..listing })
    }

    fn list_offers(&self, products: &[Value], max_per_product: usize) -> Vec<ProductListing> {
        let mut offers: Vec<ProductListing> = Vec::new();
        for product in products.iter().take(MAX_BATCH_SIZE) {
            let variants = product["variants"].as_array().into_iter().flatten().take(max_per_product);
            for offer in variants.filter_map(|variant| self.read_offer(product, variant)) {
                offers.extend(offers.iter().all(|other| other.handle != offer.handle).then_some(offer));
            }
        }
        offers
    }

    /// The current offers with these product ids, sold-out ones included. One that is no longer listed is omitted.
    pub fn look_up_offers(&self, product_ids: &[&str]) -> Result<Vec<ProductListing>, ShopError> {
        let handles: Vec<&str> = product_ids.iter().filter_map(|id| id.strip_prefix(PRODUCT_ID_PREFIX)).collect();
        let mut offers = Vec::new();
        for batch in handles.chunks(MAX_BATCH_SIZE) {
            let ids: Vec<String> = batch.iter().map(|handle| format!("{VARIANT_ID_PREFIX}{handle}")).collect();
            let products =
                self.request_products("lookup_catalog", json!({"ids": ids, "filters": {"available": false}}))?;
            for mut offer in self.list_offers(&products, MAX_BATCH_SIZE) {
                // The response may add or drop the id's suffix.
                if let Some(handle) = batch.iter().find(|handle| parse_variant_id(handle) == offer.variants[0].id) {
                    offer.handle = (*handle).into();
                    offers.push(offer);
                }
            }
        }
        Ok(offers)
    }
}

/// One page of the offers that match `words`, are in stock and ship to the buyer.
pub(crate) struct GlobalSearch<'a> {
    pub client: &'a GlobalCatalogClient<'a>,
    pub words: &'a str,
    pub max_price: Option<&'a Money>,
}

impl ProductSource for GlobalSearch<'_> {
    fn read_listings(&self, _: JobContext) -> Result<SourceContents, ShopError> {
        let filters = json!({"available": true, "ships_to": {"country": self.client.get_country()}});
        let mut arguments = json!({"query": self.words, "filters": filters, "pagination": {"limit": MAX_BATCH_SIZE}});
        if let Some((price, currency)) = self.max_price.and_then(|price| Some((price, price.currency.get_code()?))) {
            let minor_units = price.thousandths / (1000 / 10_i64.pow(count_decimals(currency)));
            arguments["filters"]["price"] = json!({"max": minor_units.max(0)});
            arguments["context"] = json!({"currency": currency});
        }
        let listings =
            self.client.list_offers(&self.client.request_products("search_catalog", arguments)?, MAX_OFFERS_PER_RESULT);
        Ok(SourceContents { listings, ..SourceContents::default() })
    }
}

/// The seller and the product of one of the Global Catalog's listings.
pub(crate) fn parse_offer(mut listing: ProductListing) -> Option<(StoreInfo, Product)> {
    let (ListingSeller { id, name, .. }, product_id) =
        (listing.seller.take()?, format!("{PRODUCT_ID_PREFIX}{}", listing.handle));
    let product = Product { id: product_id, ..listing.into_product(&id) };
    Some((StoreInfo { id, name, origin: StoreOrigin::Global, synced: 0, vendor: None }, product))
}

/// The quote of one seller's `offers`. Its link is an offer's own cart permalink, with every line in it.
pub(crate) fn quote_offers(offers: &[ProductListing], quantities: &VariantQuantities) -> CartQuote {
    let find_offer = |id: &str| {
        let variant = offers.iter().map(|offer| &offer.variants[0]).find(|variant| variant.id == id)?;
        Some((variant.price.clone(), variant.available))
    };
    CartQuote::from_permalink(quantities, find_offer, |lines| {
        let mut url = offers
            .iter()
            .find_map(|offer| Url::parse(offer.seller.as_ref()?.checkout_url.as_ref()?).ok())
            .or_else(|| Url::parse(offers.iter().find_map(|offer| offer.url.as_deref())?).ok()?.join("/").ok())?;
        // A market's shop has a prefix, as in `/en-de/cart/1:1`.
        let prefix = url.path().split_once("/cart/").map_or("", |(prefix, _)| prefix).to_owned();
        url.set_path(&format!("{prefix}/cart/{lines}"));
        Some(url.into())
    })
}
