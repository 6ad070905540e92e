//! A product from any shop, parsed from text copied from its page. The link is stored, and is not fetched.

pub(super) mod price;

use alcove_scene::Money;
use reqwest::Url;

use super::{JobContext, ProductSource, SourceContents, parse_typed_url};
use crate::{
    error::ShopError,
    listing::{ListingVariant, ProductListing, html_to_text, parse_kind, truncate_with_ellipsis},
    product::Product,
    text::fold_text,
};

/// The id of the catalog that holds pasted products.
pub const STORE_ID: &str = "pasted";
const MAX_TEXT_BYTES: usize = 50_000;
/// A page's text often opens with its menu, so this many lines are searched for one that names a kind of furniture.
const MAX_TITLE_SEARCH_LINES: usize = 12;
const MAX_TITLE_BYTES: usize = 120;
const HANDLE_WORD_COUNT: usize = 6;
/// Country-code top-level domains in which a bare `$` is not the US dollar, with the currency that it means.
const DOLLAR_DOMAINS: &[(&str, &str)] = &[
    (".ca", "CAD"),
    (".au", "AUD"),
    (".nz", "NZD"),
    (".sg", "SGD"),
    (".hk", "HKD"),
    (".tw", "TWD"),
    (".mx", "MXN"),
    (".cl", "CLP"),
    (".ar", "ARS"),
    (".com.co", "COP"),
];

/// Text copied from a product's page.
pub struct PastedText<'a> {
    pub text: &'a str,
    /// The page's address. The default is the first address in `text`.
    pub link: Option<&'a str>,
}

impl ProductSource for PastedText<'_> {
    fn read_listings(&self, _: JobContext) -> Result<SourceContents, ShopError> {
        Ok(SourceContents { listings: vec![self.parse_listing()?], ..SourceContents::default() })
    }
}

/// Parses pasted text into a product without storing it.
pub fn parse_product(text: &str, link: Option<&str>) -> Result<Product, ShopError> {
    Ok(PastedText { text, link }.parse_listing()?.into_product(STORE_ID))
}

impl PastedText<'_> {
    fn parse_listing(&self) -> Result<ProductListing, ShopError> {
        if self.text.len() > MAX_TEXT_BYTES {
            let detail = format!("`text` must be at most {MAX_TEXT_BYTES} bytes; received {}.", self.text.len());
            return Err(ShopError::from_invalid_input(detail, "Copy only the name, the price and the size.")
                .with_parameter("text"));
        }
        let text = html_to_text(self.text);
        let link = self.link.map(str::trim).filter(|link| !link.is_empty());
        let url = link
            .or_else(|| text.split_whitespace().find(|word| is_link(word)))
            .map(|link| parse_typed_url(link, "url"))
            .transpose()?;
        let (title_line_index, title) = find_title(&text).ok_or_else(|| {
            ShopError::from_invalid_input("There is no text to read.", "Paste the product's name, price and size.")
                .with_parameter("text")
        })?;
        let dollar = find_dollar_currency(url.as_ref()).unwrap_or("USD");
        let price: Option<Money> = price::find_current_price(&text, title_line_index, dollar);
        Ok(ProductListing {
            handle: derive_handle(&title),
            title,
            description_html: text.replace('&', "&amp;").replace('<', "&lt;"),
            url: url.map(String::from),
            variants: vec![ListingVariant { id: "1".into(), price, available: true, ..ListingVariant::default() }],
            ..ProductListing::default()
        })
    }
}

pub(super) fn derive_handle(title: &str) -> String {
    fold_text(&truncate_with_ellipsis(title, MAX_TITLE_BYTES))
        .split(' ')
        .take(HANDLE_WORD_COUNT)
        .collect::<Vec<_>>()
        .join("-")
}

pub(crate) fn is_link(word: &str) -> bool {
    word.starts_with("https://") || word.starts_with("http://")
}

/// The currency that a bare `$` means at `url`, if its top-level domain shows that it is not the US dollar.
pub(super) fn find_dollar_currency(url: Option<&Url>) -> Option<&'static str> {
    let host = url?.host_str()?;
    DOLLAR_DOMAINS.iter().find(|(suffix, _)| host.ends_with(suffix)).map(|(_, code)| *code)
}

/// The product's name, and the index of the line that holds it.
fn find_title(text: &str) -> Option<(usize, String)> {
    let mut candidates = text
        .lines()
        .enumerate()
        .filter(|(_, line)| !is_link(line) && !line.contains(['>', '›']) && line.contains(char::is_alphabetic));
    let (index, line) = (candidates.clone().take(MAX_TITLE_SEARCH_LINES))
        .find(|(_, line)| line.len() < MAX_TITLE_BYTES && parse_kind(line).is_some())
        .or_else(|| candidates.next())?;
    let sentence = line.split(". ").next().unwrap_or(line);
    let price_start = price::find_amounts(sentence).iter().map(|amount| amount.span.start).find(|start| *start > 3);
    let name = &sentence[..price_start.unwrap_or(sentence.len())];
    Some((index, name.trim_end_matches([' ', ',', '-', '–', ':', '|']).to_owned()))
}
