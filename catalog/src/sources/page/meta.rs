//! A page's address, title, locale and `meta` elements.

use reqwest::Url;
use rustc_hash::FxHashMap;
use scraper::Html;

use super::document::{collect_text, iter_elements};
use crate::sources::pasted::find_dollar_currency;

const MAX_TITLE_BYTES: usize = 400;
const TITLE_SEPARATORS: [&str; 4] = [" | ", " – ", " — ", " :: "];
/// The comment in which a browser records where a page was saved from. Its length in parentheses follows.
const SAVED_FROM_MARKER: &str = "<!-- saved from url=(";
/// Countries whose currency's symbol is shared, by ISO 3166 code.
const COUNTRY_CURRENCIES: &str = "us=USD ca=CAD au=AUD nz=NZD sg=SGD hk=HKD tw=TWD mx=MXN cl=CLP ar=ARS co=COP se=SEK \
    no=NOK dk=DKK is=ISK jp=JPY cn=CNY in=INR pk=PKR ch=CHF uk=GBP gb=GBP br=BRL";

#[derive(Default)]
pub struct PageMeta {
    pub url: Option<Url>,
    title: String,
    /// The `lang` of the root element, such as `en-CA`.
    language: String,
    /// The first content of each lowercase `property`, `name` or `itemprop`.
    values: FxHashMap<String, String>,
}

impl PageMeta {
    pub fn from_html(html: &Html, source: &str, url: Option<&Url>) -> Self {
        let mut meta =
            Self { language: html.root_element().attr("lang").unwrap_or_default().into(), ..Self::default() };
        for element in iter_elements(html) {
            let entry = match element.value().name() {
                "meta" => (element.attr("property").or(element.attr("name")).or(element.attr("itemprop")))
                    .zip(element.attr("content")),
                "link" if element.attr("rel") == Some("canonical") => Some("canonical").zip(element.attr("href")),
                "title" if meta.title.is_empty() => {
                    meta.title = collect_text(element, MAX_TITLE_BYTES);
                    None
                }
                _ => None,
            };
            if let Some((key, value)) = entry.filter(|(_, value)| !value.trim().is_empty()) {
                meta.values.entry(key.to_ascii_lowercase()).or_insert_with(|| value.trim().into());
            }
        }
        let saved_from = source[..source.floor_char_boundary(4096)]
            .split_once(SAVED_FROM_MARKER)
            .and_then(|(_, rest)| rest.split_once(')')?.1.split_whitespace().next());
        let stated = [saved_from, meta.get_value(&["canonical"]), meta.get_value(&["og:url"])];
        let parse_address =
            |address: Option<&str>| Url::parse(address?).ok().filter(|url| url.scheme().starts_with("http"));
        let url = url.cloned().or(stated.into_iter().find_map(parse_address));
        Self { url, ..meta }
    }

    /// The value of the first of `keys` that the page has.
    pub fn get_value(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.values.get(*key)).map(String::as_str)
    }

    pub fn is_product(&self) -> bool {
        let page_type = self.get_value(&["og:type"]).unwrap_or_default().to_ascii_lowercase();
        matches!(page_type.trim_start_matches("og:"), "product" | "product.item")
            || self.get_value(&["product:price:amount", "og:price:amount"]).is_some()
    }

    pub fn list_titles(&self) -> Vec<&str> {
        self.get_value(&["og:title"]).into_iter().chain([self.title.as_str()]).filter(|it| !it.is_empty()).collect()
    }

    /// The title without the shop's name after it.
    pub fn get_product_title(&self) -> Option<String> {
        let title = *self.list_titles().first()?;
        Some(
            TITLE_SEPARATORS
                .iter()
                .fold(title, |title, separator| title.split(separator).next().unwrap_or(title))
                .into(),
        )
    }

    pub fn get_site_name(&self) -> Option<String> {
        self.get_value(&["og:site_name"]).or_else(|| self.url.as_ref()?.host_str()).map(String::from)
    }

    /// `address` as an absolute URL. Plain HTTP becomes HTTPS on an HTTPS page, as a browser upgrades a picture's address.
    pub fn resolve_url(&self, address: &str) -> Option<String> {
        let mut url = Url::options().base_url(self.url.as_ref()).parse(address.trim()).ok()?;
        if url.scheme() == "http" && self.url.as_ref().is_none_or(|page| page.scheme() == "https") {
            url.set_scheme("https").ok()?;
        }
        matches!(url.scheme(), "http" | "https").then(|| url.into())
    }

    /// The currency of the page's country, by its domain, else by the locale in its path or its markup.
    pub fn infer_country_currency(&self) -> Option<&'static str> {
        let look_up = |country: &str| {
            let mut entries = COUNTRY_CURRENCIES.split(' ').filter_map(|entry| entry.split_once('='));
            entries.find(|(code, _)| code.eq_ignore_ascii_case(country)).map(|(_, currency)| currency)
        };
        let url = self.url.as_ref();
        // `.co` is sold worldwide, so only `.com.co` shows Colombia.
        let domain = url.and_then(|url| url.host_str()?.rsplit('.').next()).filter(|domain| *domain != "co");
        let path_locale = url.and_then(|url| url.path_segments()?.next());
        let locales = [path_locale, self.get_value(&["og:locale"]), Some(&self.language)];
        let mut regions = locales.into_iter().flatten().filter(|locale| locale.len() == 5).filter_map(|it| it.get(3..));
        find_dollar_currency(url).or_else(|| look_up(domain?)).or_else(|| regions.find_map(look_up))
    }
}
