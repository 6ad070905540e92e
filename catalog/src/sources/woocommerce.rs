//! WooCommerce's Store API, which needs no key, and its checkout links.

use std::collections::HashMap;

use alcove_scene::Money;
use reqwest::Url;
use serde::Deserialize;

use super::{
    CartQuote, JobContext, ProductSource, SourceContents, SyncProgress, VariantQuantities, convert_minor_units,
};
use crate::{
    error::{ErrorCause, ShopError},
    http::{HttpClient, RequestLimits},
    listing::{ListingField, ListingVariant, ProductListing, html_to_text, truncate_with_ellipsis},
};

const PRODUCTS_PATH: &str = "wp-json/wc/store/v1/products";
/// The API's limit.
const PAGE_SIZE: usize = 100;
const MAX_PAGES: usize = 500;
const MAX_RESPONSE_MEGABYTES: u64 = 32;
const MAX_HANDLE_CHARS: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
struct WooProduct {
    id: u64,
    name: String,
    slug: String,
    permalink: String,
    short_description: String,
    description: String,
    prices: WooPrices,
    images: Vec<WooImage>,
    categories: Vec<WooTerm>,
    attributes: Vec<WooAttribute>,
    variations: Vec<WooVariation>,
    is_purchasable: bool,
    is_in_stock: bool,
    /// Absent in older shops, as is `formatted_dimensions`.
    dimensions: Option<WooDimensions>,
    formatted_dimensions: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WooPrices {
    /// In minor units.
    price: Option<String>,
    currency_code: String,
    currency_minor_unit: u32,
}

#[derive(Deserialize)]
struct WooImage {
    src: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WooTerm {
    name: String,
    slug: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WooAttribute {
    name: String,
    has_variations: bool,
    terms: Vec<WooTerm>,
}

#[derive(Deserialize)]
struct WooVariation {
    id: u64,
    #[serde(default)]
    attributes: Vec<WooAttributeValue>,
}

#[derive(Deserialize)]
struct WooAttributeValue {
    name: String,
    /// A term's slug. `None` stands for any term.
    value: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WooDimensions {
    length: String,
    width: String,
    height: String,
}

impl WooProduct {
    fn get_price(&self) -> Option<Money> {
        let amount = self.prices.price.as_ref()?.parse().ok().filter(|amount| *amount > 0)?;
        convert_minor_units(amount, self.prices.currency_minor_unit, &self.prices.currency_code)
    }

    /// The dimension fields as labeled lines. Only `formatted_dimensions` names their unit.
    fn format_dimensions(&self) -> Option<String> {
        let (WooDimensions { length, width, height }, formatted) =
            self.dimensions.as_ref().zip(self.formatted_dimensions.as_ref())?;
        let unit = formatted.rsplit(' ').next()?;
        let stated =
            [("Length", length), ("Width", width), ("Height", height)].into_iter().filter(|(_, it)| !it.is_empty());
        Some(stated.map(|(axis, value)| format!("{axis}: {value} {unit}\n")).collect::<String>())
            .filter(|it| !it.is_empty())
    }

    fn to_variant(&self, options: Vec<ListingField>) -> ListingVariant {
        ListingVariant {
            id: self.id.to_string(),
            options,
            price: self.get_price(),
            available: self.is_purchasable && self.is_in_stock,
            photo: self.images.first().and_then(|image| image.src.clone()),
            // Merchants fill these fields for shipping rates, so they often measure the parcel.
            fallback_size: self.format_dimensions(),
            ..ListingVariant::default()
        }
    }

    fn to_listing(&self, variations: &HashMap<u64, WooProduct>) -> ProductListing {
        let to_option = |WooAttributeValue { name, value }: &WooAttributeValue| {
            let (value, terms) = (value.as_ref()?, self.attributes.iter().filter(|it| it.name == *name));
            let term = terms.flat_map(|attribute| &attribute.terms).find(|term| term.slug == *value);
            Some(ListingField { name: name.clone(), value: html_to_text(term.map_or(value, |term| &term.name)) })
        };
        let to_variant = |variation: &WooVariation| {
            Some(variations.get(&variation.id)?.to_variant(variation.attributes.iter().filter_map(to_option).collect()))
        };
        let to_field = |attribute: &WooAttribute| ListingField {
            name: attribute.name.clone(),
            value: attribute.terms.iter().map(|term| term.name.as_str()).collect::<Vec<_>>().join(", "),
        };
        let own_variant = self.variations.is_empty().then(|| self.to_variant(Vec::new()));
        ProductListing {
            handle: if self.slug.is_empty() {
                self.id.to_string()
            } else {
                truncate_with_ellipsis(&self.slug, MAX_HANDLE_CHARS)
            },
            title: html_to_text(&self.name),
            description_html: format!("{}\n{}", self.short_description, self.description),
            categories: self.categories.iter().map(|category| html_to_text(&category.name)).collect(),
            fields: self.attributes.iter().filter(|attribute| !attribute.has_variations).map(to_field).collect(),
            url: Some(self.permalink.clone()),
            photo: self.images.first().and_then(|image| image.src.clone()),
            variants: self.variations.iter().filter_map(to_variant).chain(own_variant).collect(),
            ..ProductListing::default()
        }
    }
}

pub struct WooCommerceStore<'a> {
    pub http_client: &'a HttpClient,
    /// The address of the WordPress site, ending with a slash.
    pub base_url: Url,
}

impl WooCommerceStore<'_> {
    /// The products that match `query` on one page, and the number of pages.
    fn request_page(&self, query: &str, limits: RequestLimits) -> Result<(Vec<WooProduct>, usize), ShopError> {
        let mut url = self.base_url.clone();
        url.set_path(&format!("{}{PRODUCTS_PATH}", self.base_url.path()));
        url.set_query(Some(&format!("per_page={PAGE_SIZE}&{query}")));
        let response = self.http_client.get(&url, limits)?;
        let page_count = response.headers.get("x-wp-totalpages").and_then(|value| value.to_str().ok()?.parse().ok());
        // Plugins often emit a byte-order mark or blank lines before the JSON.
        let json = response.body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&response.body);
        match (response.status, serde_json::from_slice::<Vec<WooProduct>>(json)) {
            (200, Ok(products)) => Ok((products, page_count.unwrap_or(MAX_PAGES))),
            (429, _) => {
                Err(ShopError::from_failure("The shop is asking for fewer requests.", "Try again in a minute."))
            }
            (500.., _) => {
                Err(ShopError::from_failure("The shop is not answering properly at the moment.", "Try again later."))
            }
            (status, _) => Err(ShopError::from_failure(
                format!("The shop does not list its products at /{PRODUCTS_PATH} (HTTP {status})."),
                "Paste the address of one product's page.",
            )
            .with_cause(ErrorCause::NoSuchStore)),
        }
    }

    fn read_all_pages(&self, filter: &str, job: JobContext) -> Result<Vec<WooProduct>, ShopError> {
        let mut products = Vec::new();
        for page in 1..=MAX_PAGES {
            if (job.is_cancelled)() {
                return Err(ShopError::from_cancellation());
            }
            let query = format!("orderby=id&order=asc&page={page}{filter}");
            let (batch, page_count) = self.request_page(&query, RequestLimits::for_download(MAX_RESPONSE_MEGABYTES))?;
            let is_last = batch.len() < PAGE_SIZE || page >= page_count;
            products.extend(batch);
            (job.report_progress)(SyncProgress { product_count: products.len(), wait_seconds: 0 });
            if is_last {
                break;
            }
        }
        Ok(products)
    }
}

impl ProductSource for WooCommerceStore<'_> {
    fn read_listings(&self, job: JobContext) -> Result<SourceContents, ShopError> {
        let products = self.read_all_pages("", job)?;
        let has_variations = products.iter().any(|product| !product.variations.is_empty());
        let variations = if has_variations { self.read_all_pages("&type=variation", job)? } else { Vec::new() };
        let max_count = PAGE_SIZE * MAX_PAGES;
        let note = (products.len().max(variations.len()) >= max_count)
            .then(|| format!("Only the first {max_count} products and variations were read."));
        let variations = variations.into_iter().map(|variation| (variation.id, variation)).collect();
        let listings = products.iter().map(|product| product.to_listing(&variations)).collect();
        Ok(SourceContents { seller: None, listings, notes: note.into_iter().collect() })
    }
}

impl WooCommerceStore<'_> {
    /// The current prices and stock of `quantities`, with a link that fills the shop's cart.
    pub fn request_quote(&self, quantities: &VariantQuantities) -> Result<CartQuote, ShopError> {
        let mut products: HashMap<String, WooProduct> = HashMap::new();
        // The API lists variations only if they are asked for.
        for filter in ["", "&type=variation"] {
            let missing = quantities.keys().filter(|id| id.parse::<u64>().is_ok() && !products.contains_key(*id));
            for ids in missing.map(String::as_str).collect::<Vec<_>>().chunks(PAGE_SIZE) {
                let limits = RequestLimits::for_waiting_user(MAX_RESPONSE_MEGABYTES);
                let (batch, _) = self.request_page(&format!("include={}{filter}", ids.join(",")), limits)?;
                products.extend(batch.into_iter().map(|product| (product.id.to_string(), product)));
            }
        }
        let find_offer = |id: &str| products.get(id).map(|it| (it.get_price(), it.is_purchasable && it.is_in_stock));
        Ok(CartQuote::from_permalink(quantities, find_offer, |lines| {
            Some(format!("{}checkout-link/?products={lines}", self.base_url))
        }))
    }
}
