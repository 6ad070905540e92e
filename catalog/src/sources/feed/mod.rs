//! A Google Merchant product feed: RSS 2.0, Atom or a delimited text file.

mod sale;
mod xml;

use std::collections::HashMap;

use alcove_scene::{
    Currency, Money,
    price::{find_currency, parse_price},
};
use csv::ReaderBuilder;

use super::{JobContext, ProductSource, SourceContents};
use crate::{
    error::ShopError,
    listing::{ListingField, ListingVariant, ProductListing, size::parse_package, truncate_with_ellipsis},
    product::ModelFile,
    text::{decode_text, fold_text},
};

const MAX_ITEMS: usize = 250_000;
const MAX_VARIANTS_PER_PRODUCT: usize = 2048;
const MAX_ID_CHARS: usize = 100;
const SNIFF_BYTES: usize = 4096;
const MAX_LINES_ABOVE_HEADER: usize = 20;
/// The attributes by which the items of one group differ.
const OPTION_ATTRIBUTES: [&str; 4] = ["color", "size", "material", "pattern"];
/// Google's `product_length` is schema.org's depth.
const AXIS_ATTRIBUTES: [(&str, &str); 3] =
    [("product_width", "Width"), ("product_length", "Depth"), ("product_height", "Height")];

/// The first value of each attribute of one item, by the attribute's name.
#[derive(Default)]
struct FeedItem {
    attributes: HashMap<String, String>,
    /// The `product_detail` entries.
    details: Vec<ListingField>,
}

impl FeedItem {
    fn get_value(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn read_price(&self, name: &str, default_currency: Option<&str>) -> Option<Money> {
        let text = self.get_value(name)?;
        let code = text
            .rsplit(' ')
            .next()
            .filter(|code| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase()));
        let currency = code.or(find_currency(text)).or(default_currency).unwrap_or(Currency::UNSTATED_CODE);
        // The specification's decimal separator is the period.
        parse_price(text, Some('.'), currency).filter(|price| price.thousandths > 0)
    }

    fn to_variant(&self, default_currency: Option<&str>, now_ms: u64) -> ListingVariant {
        let get_field = |attribute: &str, name: &str| {
            Some(ListingField { name: name.into(), value: self.get_value(attribute)?.into() })
        };
        let is_on_sale =
            self.get_value("sale_price_effective_date").is_none_or(|period| sale::contains_time(period, now_ms));
        let sale_price = self.read_price("sale_price", default_currency).filter(|_| is_on_sale);
        let sides =
            ["shipping_length", "shipping_width", "shipping_height"].map(|name| self.get_value(name).unwrap_or(""));
        let axes = AXIS_ATTRIBUTES.iter().filter_map(|(attribute, name)| get_field(attribute, name));
        ListingVariant {
            sku: self.get_value("id").map(|id| truncate_with_ellipsis(id, MAX_ID_CHARS)),
            options: OPTION_ATTRIBUTES.iter().filter_map(|name| get_field(name, name)).collect(),
            fields: axes.chain(self.details.iter().cloned()).collect(),
            package: if sides.contains(&"") { None } else { parse_package(sides, "") },
            price: sale_price.or_else(|| self.read_price("price", default_currency)),
            available: self.get_value("availability").is_none_or(|state| fold_text(state) != "out of stock"),
            photo: self.get_value("image_link").map(String::from),
            ..ListingVariant::default()
        }
    }

    fn to_listing(&self, handle: String) -> Option<ProductListing> {
        let get_text = |name: &str| self.get_value(name).map(String::from);
        let model_url = get_text("virtual_model_link").filter(|url| url.contains(".glb"));
        Some(ProductListing {
            handle,
            title: get_text("item_group_title").or_else(|| get_text("title"))?,
            description_html: get_text("description").or_else(|| get_text("summary")).unwrap_or_default(),
            categories: ["product_type", "google_product_category"].into_iter().filter_map(get_text).collect(),
            url: get_text("link"),
            model: model_url.map(|url| ModelFile { url, bytes: 0 }),
            ..ProductListing::default()
        })
    }
}

pub struct MerchantFeed<'a> {
    pub bytes: &'a [u8],
    /// The ISO 4217 code for prices that name no currency.
    pub currency: Option<&'a str>,
}

/// `g:image link` and `Image Link` both mean `image_link`.
fn normalize_attribute_name(heading: &str) -> String {
    fold_text(heading.trim().trim_start_matches("g:")).replace(' ', "_")
}

/// The delimiter of `line`, if it has a feed's headings.
fn find_delimiter(line: &str) -> Option<u8> {
    b"\t,;|~".iter().copied().find(|delimiter| {
        let names: Vec<String> = line.split(char::from(*delimiter)).map(normalize_attribute_name).collect();
        let has_all = |required: [&str; 2]| required.iter().all(|required| names.iter().any(|name| name == required));
        // A spreadsheet's "Product length" is a width, so only Google's own spelling of it identifies a feed.
        has_all(["id", "price"]) && (has_all(["title", "image_link"]) || line.contains("product_length"))
    })
}

/// `text` from its header row on, and its delimiter. `None` if it is no delimited feed.
fn find_table(text: &str) -> Option<(&str, u8)> {
    let mut offset = 0;
    text.split_inclusive('\n').take(MAX_LINES_ABOVE_HEADER + 1).find_map(|line| {
        let table = &text[offset..];
        offset += line.len();
        Some((table, find_delimiter(&line[..line.floor_char_boundary(SNIFF_BYTES)])?))
    })
}

/// Whether `bytes` starts as XML does, or with a feed's headings.
pub fn is_feed(bytes: &[u8]) -> bool {
    let start = decode_text(&bytes[..bytes.len().min(SNIFF_BYTES)]).0;
    start.trim_start().starts_with('<') || find_table(&start).is_some()
}

fn read_delimited_items(text: &str, delimiter: u8) -> Result<Vec<FeedItem>, csv::Error> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(text.trim_start().as_bytes());
    let names: Vec<String> = reader.headers()?.iter().map(normalize_attribute_name).collect();
    let to_item = |row: csv::StringRecord| {
        let cells = names.iter().zip(&row).filter(|(_, cell)| !cell.is_empty());
        FeedItem { attributes: cells.map(|(name, cell)| (name.clone(), cell.into())).collect(), details: Vec::new() }
    };
    reader.into_records().take(MAX_ITEMS + 1).map(|row| row.map(to_item)).collect()
}

fn create_damaged_error(cause: impl std::fmt::Display) -> ShopError {
    ShopError::from_invalid_input(format!("The feed is damaged: {cause}."), "Download it again.")
}

impl ProductSource for MerchantFeed<'_> {
    fn read_listings(&self, job: JobContext) -> Result<SourceContents, ShopError> {
        let text = decode_text(self.bytes).0;
        let (seller, items) = match find_table(&text) {
            Some((table, delimiter)) => (None, read_delimited_items(table, delimiter).map_err(create_damaged_error)?),
            None => xml::read_items(text.trim_start())?,
        };
        if items.len() > MAX_ITEMS {
            return Err(ShopError::from_invalid_input(
                format!("The feed has over {MAX_ITEMS} items."),
                "Split it, and import each part.",
            ));
        }
        let (mut listings, mut index_by_handle) = (Vec::<ProductListing>::new(), HashMap::new());
        let mut skipped_count = 0;
        for item in &items {
            let id = item.get_value("item_group_id").or(item.get_value("id")).unwrap_or_default();
            let handle = truncate_with_ellipsis(&id.to_lowercase().replace(char::is_whitespace, "-"), MAX_ID_CHARS);
            if !index_by_handle.contains_key(&handle)
                && let Some(listing) = item.to_listing(handle.clone()).filter(|_| !id.is_empty())
            {
                index_by_handle.insert(handle.clone(), listings.len());
                listings.push(listing);
            }
            match index_by_handle.get(&handle).map(|index| &mut listings[*index].variants) {
                Some(variants) if variants.len() < MAX_VARIANTS_PER_PRODUCT => {
                    variants.push(item.to_variant(self.currency, job.now_ms))
                }
                _ => skipped_count += 1,
            }
        }
        if listings.iter().flat_map(|listing| &listing.variants).all(|variant| variant.price.is_none()) {
            let detail = "This is not a product feed: no item has an `id`, a `title` and a `price`.";
            return Err(ShopError::from_invalid_input(
                detail,
                "Import a Google Merchant feed, a spreadsheet or a saved product page.",
            ));
        }
        let note =
            (skipped_count > 0).then(|| format!("Items left out for lack of an id or a title: {skipped_count}."));
        Ok(SourceContents { seller, listings, notes: note.into_iter().collect() })
    }
}
