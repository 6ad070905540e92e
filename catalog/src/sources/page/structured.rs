//! Reads a schema.org `Product` or `ProductGroup`.

use alcove_scene::Money;
use scraper::Html;
use serde_json::Value;

use super::{
    document::iter_elements,
    meta::PageMeta,
    price::parse_stated_price,
    visible::{MIN_TITLE_SIMILARITY, measure_title_similarity},
};
use crate::{
    listing::{ListingField, ListingVariant, html_to_text, size::is_size_heading},
    text::fold_text,
};

const MAX_PRODUCTS: usize = 100;
const MAX_OFFERS: usize = 250;
const MAX_PROPERTIES: usize = 100;
const MAX_NAME_BYTES: usize = 400;
const AXIS_KEYS: [&str; 5] = ["width", "depth", "height", "length", "dimensions"];
/// UN/CEFACT codes of length units.
const UNIT_CODES: [(&str, &str); 5] = [("CMT", "cm"), ("MMT", "mm"), ("MTR", "m"), ("INH", "in"), ("FOT", "ft")];
/// Properties under which a product is the page's subject. Under any other it is an accessory or a list entry.
const CONTAINER_KEYS: [&str; 3] = ["@graph", "mainEntity", "object"];

#[derive(Default)]
pub struct StructuredProduct {
    pub name: Option<String>,
    pub description: Option<String>,
    pub category: Option<String>,
    pub image: Option<String>,
    pub model: Option<String>,
    /// Its color and material.
    pub appearance: Vec<ListingField>,
    /// Its dimensions, as labeled lines.
    pub size_text: String,
    pub offers: Vec<StructuredOffer>,
}

pub struct StructuredOffer {
    pub variant: ListingVariant,
    pub url: Option<String>,
    /// The lowest and highest price of an `AggregateOffer` that has no single one, in thousandths.
    pub price_range: Option<[i64; 2]>,
    pub currency: Option<String>,
}

/// Whether `name`, such as `https://schema.org/Product`, is a type of product.
pub fn is_product_type(name: &str) -> bool {
    let name = name.trim().trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
    ["Product", "ProductGroup", "IndividualProduct", "ProductModel"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

/// The elements of an array, or a single value.
fn iter_values(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|value| !value.is_null())
}

pub fn list_json_ld_products(html: &Html) -> Vec<Value> {
    fn collect_products(value: &Value, products: &mut Vec<Value>) {
        for node in iter_values(value) {
            if !iter_values(&node["@type"]).filter_map(Value::as_str).any(is_product_type) {
                CONTAINER_KEYS.iter().for_each(|key| collect_products(&node[key], products));
            } else if products.len() < MAX_PRODUCTS {
                products.push(node.clone());
            }
        }
    }
    let mut products = Vec::new();
    for script in iter_elements(html).filter(|it| it.attr("type").is_some_and(|kind| kind.contains("ld+json"))) {
        // Shops leave raw line breaks in strings, and wrap the JSON in comments.
        let json = script.text().collect::<String>().replace(['\n', '\r', '\t'], " ");
        let start =
            json.find('{').map_or(0, |brace| json[..brace].trim_end().strip_suffix('[').map_or(brace, str::len));
        let values = serde_json::Deserializer::from_str(&json[start..]).into_iter::<Value>();
        values.map_while(Result::ok).for_each(|value| collect_products(&value, &mut products));
    }
    products
}

/// The text of a string, a number, the first of a list, or a node that has a name, a URL or a value.
fn read_text(value: &Value) -> Option<String> {
    match iter_values(value).next()? {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        node @ Value::Object(_) => ["@value", "contentUrl", "url", "name"].iter().find_map(|key| read_text(&node[key])),
        _ => None,
    }
}

fn read_name(node: &Value) -> Option<String> {
    let name = read_text(&node["name"])?;
    Some(html_to_text(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]).replace('\n', " "))
}

/// A `QuantitativeValue`, a `PropertyValue` or a `Distance` as text, such as `80 cm`.
fn read_quantity(value: &Value) -> Option<String> {
    let node = iter_values(value).next()?;
    let Some(amount) = read_text(&node["value"]) else { return read_text(node) };
    let unit = read_text(&node["unitCode"]).or_else(|| read_text(&node["unitText"])).unwrap_or_default();
    let known = UNIT_CODES.iter().find(|(code, _)| code.eq_ignore_ascii_case(&unit)).map(|(_, name)| *name);
    let has_own_unit = !amount.ends_with(|last: char| last.is_ascii_digit());
    Some(if has_own_unit { amount } else { format!("{amount} {}", known.unwrap_or(&unit)) })
}

fn list_size_fields(node: &Value) -> Vec<ListingField> {
    let axes = AXIS_KEYS.iter().filter_map(|key| Some(((*key).to_owned(), read_quantity(&node[key])?)));
    let properties = iter_values(&node["additionalProperty"]).take(MAX_PROPERTIES);
    let properties = properties.filter_map(|property| Some((read_name(property)?, read_quantity(property)?)));
    let fields = axes.chain(properties.filter(|(name, _)| is_size_heading(name)));
    fields.map(|(name, value)| ListingField { name, value }).collect()
}

fn list_text_fields(node: &Value, keys: &[&str]) -> Vec<ListingField> {
    keys.iter().filter_map(|key| Some(ListingField { name: (*key).into(), value: read_text(&node[key])? })).collect()
}

fn find_model_url(node: &Value) -> Option<String> {
    let encodings = iter_values(&node["subjectOf"]).flat_map(|subject| iter_values(&subject["encoding"]));
    let mut urls = encodings.filter_map(|encoding| Some((read_text(encoding)?, encoding["encodingFormat"].as_str())));
    urls.find(|(url, format)| *format == Some("model/gltf-binary") || url.contains(".glb")).map(|(url, _)| url)
}

impl StructuredProduct {
    /// Merges those of `products` that have the name of the page's subject. Review widgets add a second record of it.
    pub fn select_main(products: &[Value], meta: &PageMeta, heading: Option<&str>) -> Option<Self> {
        let titles: Vec<&str> = heading.into_iter().chain(meta.list_titles()).collect();
        let names: Vec<String> = products.iter().map(|product| read_name(product).unwrap_or_default()).collect();
        let scores: Vec<u32> = (names.iter())
            .map(|name| {
                titles.iter().map(|title| measure_title_similarity(name, title)).sum::<u32>()
                    / titles.len().max(1) as u32
            })
            .collect();
        let best_index = (0..products.len()).rev().max_by_key(|index| scores[*index])?;
        let is_same = |index: &usize| fold_text(&names[*index]) == fold_text(&names[best_index]);
        // A category page marks up each of its products, and has the title of none.
        let is_named =
            titles.iter().any(|title| measure_title_similarity(&names[best_index], title) >= MIN_TITLE_SIMILARITY);
        if !is_named && !(0..products.len()).all(|index| is_same(&index) || names[index].is_empty()) {
            return None;
        }
        let records = (0..products.len()).filter(is_same).map(|index| Self::from_node(&products[index]));
        records.reduce(Self::with_fallback).filter(|product| product.name.is_some() || !product.offers.is_empty())
    }

    fn from_node(node: &Value) -> Self {
        let name = read_name(node);
        let mut offers = read_offers(node, None, name.as_deref());
        for variant in iter_values(&node["hasVariant"]).take(MAX_OFFERS) {
            offers.extend(read_offers(variant, Some(variant), name.as_deref()));
        }
        if offers.iter().any(|offer| !offer.variant.options.is_empty() && offer.variant.price.is_some()) {
            offers.retain(|offer| offer.price_range.is_none());
        }
        offers.truncate(MAX_OFFERS);
        let size_lines: Vec<String> = list_size_fields(node).iter().map(ListingField::to_labeled_line).collect();
        let first_variant = iter_values(&node["hasVariant"]).next();
        Self {
            name,
            description: read_text(&node["description"]),
            category: read_text(&node["category"]),
            image: read_text(&node["image"]).or_else(|| read_text(&first_variant?["image"])),
            model: find_model_url(node),
            appearance: list_text_fields(node, &["color", "material"]),
            size_text: size_lines.join("\n"),
            offers,
        }
    }

    fn with_fallback(self, other: Self) -> Self {
        let has_price = self.offers.iter().any(|offer| offer.variant.price.is_some());
        Self {
            name: self.name.or(other.name),
            description: self.description.or(other.description),
            category: self.category.or(other.category),
            image: self.image.or(other.image),
            model: self.model.or(other.model),
            appearance: if self.appearance.is_empty() { other.appearance } else { self.appearance },
            size_text: if self.size_text.is_empty() { other.size_text } else { self.size_text },
            offers: if has_price || other.offers.is_empty() { self.offers } else { other.offers },
        }
    }
}

/// The offers of `product`. `variant` is the product itself if it is one variant of a group called `group_name`.
fn read_offers(product: &Value, variant: Option<&Value>, group_name: Option<&str>) -> Vec<StructuredOffer> {
    let mut nodes: Vec<&Value> = Vec::new();
    for offer in iter_values(&product["offers"]).take(MAX_OFFERS) {
        let mut nested = iter_values(&offer["offers"]).take(MAX_OFFERS).peekable();
        if nested.peek().is_some() { nodes.extend(nested) } else { nodes.push(offer) }
    }
    // Microdata often puts the price on the product itself.
    nodes.extend((nodes.is_empty() && !product["price"].is_null()).then_some(product));
    let read_offer = |offer: &Value| {
        let subject = variant.or(Some(&offer["itemOffered"]).filter(|it| it.is_object())).unwrap_or(offer);
        let specification = iter_values(&offer["priceSpecification"]).find(|it| is_price_to_pay(it));
        let currency = read_text(&offer["priceCurrency"]).or_else(|| read_text(&specification?["priceCurrency"]));
        let read_price = |value: &Value| read_price(value, currency.as_deref());
        let [low, high] = ["lowPrice", "highPrice"].map(|key| read_price(&offer[key]));
        let price = (read_price(&offer["price"]).or_else(|| read_price(&specification?["price"])))
            .or_else(|| low.clone().filter(|_| low == high));
        let availability = read_text(&offer["availability"]).unwrap_or_default().to_ascii_lowercase();
        let range = low.map(|low| [low.thousandths, high.map_or(i64::MAX, |high| high.thousandths)]);
        StructuredOffer {
            price_range: range.filter(|_| price.is_none()),
            url: read_text(&offer["url"]).or_else(|| read_text(&subject["url"])),
            variant: ListingVariant {
                sku: read_text(&subject["sku"]).filter(|sku| sku.len() <= MAX_NAME_BYTES),
                options: list_options(subject, group_name),
                fields: if std::ptr::eq(subject, offer) { Vec::new() } else { list_size_fields(subject) },
                price,
                available: !["outofstock", "soldout", "discontinued"].iter().any(|state| availability.ends_with(state)),
                photo: read_text(&subject["image"]),
                ..ListingVariant::default()
            },
            currency,
        }
    };
    nodes.into_iter().map(read_offer).collect()
}

/// False for a former price, a member's price and an installment.
fn is_price_to_pay(specification: &Value) -> bool {
    read_text(&specification["priceType"]).is_none_or(|kind| kind.ends_with("SalePrice"))
        && ["validForMemberTier", "billingDuration"].iter().all(|key| specification[key].is_null())
}

fn read_price(value: &Value, currency: Option<&str>) -> Option<Money> {
    let text = match value.as_f64() {
        Some(amount) => format!("{amount:.4}"),
        None => read_text(value)?,
    };
    parse_stated_price(&text, currency)
}

/// A variant's stated options, or else what its name adds to `group_name`.
fn list_options(subject: &Value, group_name: Option<&str>) -> Vec<ListingField> {
    let stated = list_text_fields(subject, &["color", "size", "material", "pattern"]);
    let name = read_name(subject).unwrap_or_default();
    let added =
        name.strip_prefix(group_name.unwrap_or_default()).unwrap_or(&name).trim_matches([' ', '-', '–', ',', '|']);
    if added.is_empty() || !stated.is_empty() && added == name {
        return stated;
    }
    let values = added.split(" / ").enumerate();
    values.map(|(index, value)| ListingField { name: format!("Option {index}"), value: value.into() }).collect()
}
