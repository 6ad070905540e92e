//! Reads a store's products with cursor pagination.

use std::{cell::RefCell, collections::HashSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{MoneyNode, NodeList, RequestFailure, RetryPolicy, StoreConnection, StorefrontClient, parse_variant_id};
use crate::{
    error::{ErrorCause, ShopError},
    http::HttpClient,
    listing::{ListingField, ListingVariant, ProductListing},
    product::ModelFile,
    settings::ShopSettings,
    sources::{JobContext, ProductSource, SourceContents},
};

/// Shopify answers an error to a query that pages past this many items.
const MAX_PAGINATION_DEPTH: usize = 25_000;
/// Bounds the memory that one store takes.
const MAX_PRODUCTS: usize = 100_000;
/// Shopify's limit for one product.
const MAX_VARIANTS: usize = 2048;

/// Metafields cannot be enumerated, so these keys are requested by name.
const DEFAULT_METAFIELD_KEYS: &[&str] = &[
    "width",
    "depth",
    "height",
    "length",
    "diameter",
    "dimensions",
    "dimension",
    "size",
    "measurements",
    "specifications",
    "product_dimensions",
    "product_specifications",
    "package_dimensions",
    "package_width",
    "package_depth",
    "package_height",
    "package_length",
    "breite",
    "tiefe",
    "hoehe",
    "masse",
    "largeur",
    "profondeur",
    "hauteur",
    "breedte",
    "diepte",
    "hoogte",
    "afmetingen",
    "ancho",
    "fondo",
    "alto",
    "medidas",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ConnectionPage<T> {
    page_info: PageInfo,
    nodes: Vec<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

impl<T> ConnectionPage<T> {
    /// The cursor of the next page. An empty page or a repeated cursor ends the pagination.
    fn get_next_cursor(&self, cursor: &Option<String>) -> Option<String> {
        let PageInfo { has_next_page, end_cursor } = &self.page_info;
        end_cursor.clone().filter(|_| *has_next_page && !self.nodes.is_empty() && end_cursor != cursor)
    }
}

#[derive(Deserialize)]
struct ProductsResponse {
    shop: NamedNode,
    products: ConnectionPage<ProductNode>,
}

#[derive(Deserialize)]
struct NamedNode {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProductNode {
    handle: String,
    /// An ISO 8601 time in UTC.
    #[serde(default)]
    created_at: String,
    title: String,
    description_html: String,
    product_type: String,
    category: Option<NamedNode>,
    online_store_url: Option<String>,
    featured_image: Option<ImageNode>,
    media: NodeList<MediaNode>,
    #[serde(default)]
    metafields: Vec<Option<Metafield>>,
    variants: ConnectionPage<VariantNode>,
}

#[derive(Deserialize)]
struct VariantPageResponse {
    product: Option<ProductVariantsNode>,
}

#[derive(Deserialize)]
struct ProductVariantsNode {
    variants: ConnectionPage<VariantNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct VariantNode {
    id: String,
    available_for_sale: bool,
    price: MoneyNode,
    selected_options: Vec<Metafield>,
    image: Option<ImageNode>,
    #[serde(default)]
    metafields: Vec<Option<Metafield>>,
}

#[derive(Deserialize)]
struct ImageNode {
    url: String,
}

#[derive(Deserialize)]
struct MediaNode {
    #[serde(default)]
    sources: Vec<ModelSourceNode>,
}

#[derive(Deserialize)]
struct ModelSourceNode {
    url: String,
    format: String,
    filesize: u64,
}

/// A metafield or an option.
#[derive(Deserialize)]
struct Metafield {
    #[serde(alias = "name")]
    key: String,
    value: String,
}

fn to_listing_fields(metafields: impl IntoIterator<Item = Metafield>) -> Vec<ListingField> {
    metafields.into_iter().map(|Metafield { key, value }| ListingField { name: key, value }).collect()
}

/// Page sizes for the queries. They are halved each time that the store rejects a query as too complex.
struct PageSizes {
    products: usize,
    variants: usize,
    more_variants: usize,
    include_metafields: bool,
}

impl PageSizes {
    fn build_document(&self, operation: &str) -> String {
        let lines = operation.lines().chain(include_str!("variants.graphql").lines());
        lines.filter(|line| self.include_metafields || !line.ends_with("# token")).collect::<Vec<_>>().join("\n")
    }
}

/// A Shopify store as a source of products.
pub struct ShopifyStore<'a> {
    http_client: &'a HttpClient,
    settings: &'a ShopSettings,
    /// Updated if the store redirects to its primary domain.
    connection: RefCell<StoreConnection>,
}

impl<'a> ShopifyStore<'a> {
    pub fn new(http_client: &'a HttpClient, settings: &'a ShopSettings, connection: StoreConnection) -> Self {
        Self { http_client, settings, connection: connection.into() }
    }

    pub fn into_connection(self) -> StoreConnection {
        self.connection.into_inner()
    }
}

impl ProductSource for ShopifyStore<'_> {
    fn read_listings(&self, job: JobContext) -> Result<SourceContents, ShopError> {
        let read_from = |connection: &StoreConnection| {
            StorefrontClient::new(self.http_client, self.settings, connection, job, RetryPolicy::SYNC).read_products()
        };
        let mut connection = self.connection.borrow_mut();
        match read_from(&connection) {
            // Without a token, following the redirect to another origin discloses nothing.
            Err(RequestFailure::Fetch(ShopError { cause: ErrorCause::Moved(url), .. }))
                if connection.token.is_none() =>
            {
                *connection = StoreConnection::new(url.as_str(), None)?;
                Ok(read_from(&connection)?)
            }
            result => Ok(result?),
        }
    }
}

impl StorefrontClient<'_> {
    /// Reads every product, oldest first. At `MAX_PAGINATION_DEPTH` it starts a new query, filtered to the products
    /// created since the last one read.
    fn read_products(&self) -> Result<SourceContents, RequestFailure> {
        let mut page_sizes = PageSizes {
            products: 50,
            variants: 20,
            more_variants: 250,
            include_metafields: self.connection.token.is_some(),
        };
        let (mut listings, mut handles) = (Vec::new(), HashSet::new());
        let (mut cursor, mut filter, mut depth) = (None, None, 0);
        loop {
            let first = page_sizes.products.min(MAX_PAGINATION_DEPTH - depth);
            let variables = json!({"first": first, "variants": page_sizes.variants, "after": cursor, "filter": filter, "keys": self.list_metafield_identifiers()});
            let ProductsResponse { shop, products } = match self.run_operation(
                &page_sizes.build_document(include_str!("products.graphql")),
                "Products",
                variables,
            ) {
                Ok(page) => page,
                Err(RequestFailure::TooComplex) if page_sizes.products > 1 => {
                    (page_sizes.products, page_sizes.variants) =
                        (page_sizes.products / 2, (page_sizes.variants / 2).max(4));
                    continue;
                }
                Err(RequestFailure::ScopeDenied) if page_sizes.include_metafields => {
                    page_sizes.include_metafields = false;
                    continue;
                }
                Err(failure) => return Err(failure),
            };
            cursor = products.get_next_cursor(&cursor);
            depth += products.nodes.len();
            let next_filter = products.nodes.last().map(|product| format!("created_at:>='{}'", product.created_at));
            for product in products.nodes {
                if handles.insert(product.handle.clone()) {
                    listings.push(self.read_listing(product, &mut page_sizes)?);
                    self.product_count.set(listings.len());
                }
            }
            let is_at_depth_limit = depth >= MAX_PAGINATION_DEPTH;
            if cursor.is_none() || listings.len() >= MAX_PRODUCTS || is_at_depth_limit && next_filter == filter {
                let note = format!("The store has more products: only its oldest {} could be read.", listings.len());
                let notes = cursor.map(|_| note).into_iter().collect();
                return Ok(SourceContents { seller: Some(shop.name), listings, notes });
            }
            if is_at_depth_limit {
                (cursor, filter, depth) = (None, next_filter, 0);
            }
        }
    }

    fn list_metafield_identifiers(&self) -> Vec<Value> {
        let configured = self.settings.metafields.iter().filter_map(|name| name.trim().split_once('.'));
        let defaults = DEFAULT_METAFIELD_KEYS
            .iter()
            .map(|key| ("custom", *key))
            .filter(|key| !configured.clone().any(|configured| configured == *key));
        configured.clone().chain(defaults).map(|(namespace, key)| json!({"namespace": namespace, "key": key})).collect()
    }

    fn read_listing(&self, product: ProductNode, page_sizes: &mut PageSizes) -> Result<ProductListing, RequestFailure> {
        let mut cursor = product.variants.get_next_cursor(&None);
        let mut variants = product.variants.nodes;
        while cursor.is_some() && variants.len() < MAX_VARIANTS {
            let variables = json!({"handle": product.handle, "first": page_sizes.more_variants, "after": cursor, "keys": self.list_metafield_identifiers()});
            match self.run_operation(
                &page_sizes.build_document(include_str!("more-variants.graphql")),
                "MoreVariants",
                variables,
            ) {
                Ok(VariantPageResponse { product: Some(ProductVariantsNode { variants: page }) }) => {
                    cursor = page.get_next_cursor(&cursor);
                    variants.extend(page.nodes);
                }
                Ok(VariantPageResponse { product: None }) => break,
                Err(RequestFailure::TooComplex) if page_sizes.more_variants > 1 => page_sizes.more_variants /= 2,
                Err(failure) => return Err(failure),
            }
        }
        let variants = variants.into_iter().map(|variant| ListingVariant {
            id: parse_variant_id(&variant.id),
            options: to_listing_fields(variant.selected_options),
            fields: to_listing_fields(variant.metafields.into_iter().flatten()),
            price: variant.price.to_money(),
            available: variant.available_for_sale,
            photo: variant.image.map(|image| image.url),
            ..ListingVariant::default()
        });
        let sources = product.media.nodes.into_iter().flat_map(|media| media.sources);
        let model =
            sources.filter(|source| source.format.eq_ignore_ascii_case("glb")).min_by_key(|source| source.filesize);
        Ok(ProductListing {
            url: product
                .online_store_url
                .or_else(|| Some(format!("{}/products/{}", self.connection.origin, product.handle))),
            handle: product.handle,
            title: product.title,
            description_html: product.description_html,
            categories: [product.product_type]
                .into_iter()
                .chain(product.category.map(|category| category.name))
                .collect(),
            fields: to_listing_fields(product.metafields.into_iter().flatten()),
            photo: product.featured_image.map(|image| image.url),
            model: model.map(|source| ModelFile { url: source.url, bytes: source.filesize }),
            variants: variants.collect(),
            ..ProductListing::default()
        })
    }
}
