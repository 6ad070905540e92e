//! A product from any shop's page: fetched, saved by a browser, or sent by the bookmarklet.
//!
//! `document` parses the file, `structured` and `meta` read what the page states for machines, and `visible` reads what
//! it shows. `price` weighs those against each other, and `listing::page_sizes` does so for sizes. Nothing here depends
//! on a retailer or a shop platform.

mod document;
mod fetch;
mod meta;
mod microdata;
mod patterns;
mod price;
mod scripts;
mod structured;
mod visible;

pub use document::{MAX_PAGE_BYTES, decompress_page, is_html};
pub use fetch::fetch_page;
use reqwest::Url;

use self::{meta::PageMeta, price::PagePrice, structured::StructuredProduct, visible::VisibleText};
use super::{
    JobContext, ProductSource, SourceContents,
    pasted::{derive_handle, price::find_amounts},
};
use crate::{
    error::ShopError,
    listing::{ListingVariant, ProductListing, html_to_text, parse_kind},
    product::{ModelFile, ProductField, SizeSource, ValueSource, ValueSources},
    text::fold_text,
};

pub(crate) const SEND_PAGE_SUGGESTION: &str =
    "Open it in your browser and send it with the bookmarklet, save it and drop the file, or paste its text.";
/// Folded phrases in the title of a page that a firewall serves in place of the product.
const BLOCKED_PAGE_PHRASES: &str = "access denied,just a moment,attention required,robot check,are you a robot,\
    are you human,verify you are,captcha,pardon our interruption,request blocked,access to this page has been denied";

/// An HTML or MHTML file of one product.
pub struct ProductPage<'a> {
    pub bytes: &'a [u8],
    /// The page's address. The default is the one that the page states.
    pub url: Option<&'a Url>,
}

impl ProductSource for ProductPage<'_> {
    fn read_listings(&self, _: JobContext) -> Result<SourceContents, ShopError> {
        let source = document::decode_page(self.bytes)?;
        let html = document::parse_page(&source)?;
        let meta = PageMeta::from_html(&html, &source, self.url);
        let json_ld = structured::list_json_ld_products(&html);
        let names: Vec<&str> = json_ld.iter().filter_map(|product| product["name"].as_str()).collect();
        let visible = VisibleText::from_html(&html, &[meta.list_titles(), names].concat());
        let products = [json_ld, microdata::list_products(&html, &visible)].concat();
        let structured = StructuredProduct::select_main(&products, &meta, visible.heading.as_deref());
        let price = price::select_price(structured.as_ref(), &meta, &visible);
        check_is_product_page(structured.is_some(), &meta, &visible, &price)?;

        let mut listing = build_listing(structured.unwrap_or_default(), &meta, &visible, price);
        listing.page_texts.push((SizeSource::ScriptData, scripts::collect_size_text(&html, &listing.title)));
        if listing.model.is_none() {
            listing.model = scripts::find_only_model_url(&source, &meta).map(|url| ModelFile { url, bytes: 0 });
            listing.sources.extend(listing.model.as_ref().map(|_| (ProductField::Model, ValueSource::PageText)));
        }
        Ok(SourceContents { seller: meta.get_site_name(), listings: vec![listing], notes: Vec::new() })
    }
}

/// A list of products, an article or an error page would otherwise become a product with another's price.
fn check_is_product_page(
    has_structured_product: bool,
    meta: &PageMeta,
    visible: &VisibleText,
    price: &PagePrice,
) -> Result<(), ShopError> {
    // A made-to-order product shows only a starting price. A category's heading is usually one word, or a plural.
    let names_one_item = (visible.heading.as_ref())
        .is_some_and(|heading| heading.contains(' ') && !heading.ends_with('s') && parse_kind(heading).is_some());
    let shows_price = visible.heading.is_some() && price.price.is_some()
        || names_one_item && !find_amounts(&visible.collect_price_text().0).is_empty();
    let shows_one_product = shows_price && !visible.is_product_list() || names_one_item && visible.has_one_buy_button();
    if has_structured_product || meta.is_product() && !meta.list_titles().is_empty() || shows_one_product {
        return Ok(());
    }
    let titles = fold_text(&format!("{} {}", meta.list_titles().join(" "), visible.heading.as_deref().unwrap_or("")));
    Err(match BLOCKED_PAGE_PHRASES.split(',').any(|phrase| titles.contains(phrase)) {
        true => ShopError::from_failure("The shop sent a check for robots in place of the page.", SEND_PAGE_SUGGESTION),
        false => ShopError::from_invalid_input(
            "This page does not describe one product.",
            "Open the product's own page in your browser and send it with the bookmarklet, or paste its text.",
        ),
    })
}

fn build_listing(
    structured: StructuredProduct,
    meta: &PageMeta,
    visible: &VisibleText,
    price: PagePrice,
) -> ProductListing {
    let mut sources = ValueSources::new();
    let mut select_value = |field, candidates: Vec<(Option<String>, ValueSource)>| {
        let (value, source) = candidates.into_iter().find_map(|(value, source)| Some((value?, source)))?;
        sources.insert(field, source);
        Some(value)
    };
    let titles = vec![
        (structured.name.clone(), ValueSource::StructuredData),
        (visible.heading.clone(), ValueSource::PageText),
        (meta.get_product_title(), ValueSource::MetaTags),
    ];
    let title = select_value(ProductField::Title, titles).unwrap_or_default();
    let resolve_url = |address: Option<&str>| meta.resolve_url(address?);
    let photos = vec![
        (resolve_url(structured.image.as_deref()), ValueSource::StructuredData),
        (resolve_url(meta.get_value(&["og:image:secure_url", "og:image", "twitter:image"])), ValueSource::MetaTags),
    ];
    let photo = select_value(ProductField::Photo, photos);
    let model = select_value(
        ProductField::Model,
        vec![(resolve_url(structured.model.as_deref()), ValueSource::StructuredData)],
    );
    sources.extend(price.source.map(|source| (ProductField::Price, source)));

    let variants = list_variants(&structured, meta, price);
    sources.extend((variants.len() > 1).then_some((ProductField::Variants, ValueSource::StructuredData)));
    let description = structured.description.as_deref().or(meta.get_value(&["og:description", "description"]));
    // Some shops escape the description's markup twice.
    let description = html_to_text(&html_to_text(description.unwrap_or_default()));
    ProductListing {
        handle: derive_handle(&title),
        title,
        description_html: description.replace('&', "&amp;").replace('<', "&lt;"),
        categories: structured.category.into_iter().chain(visible.breadcrumb.clone()).collect(),
        fields: structured.appearance,
        url: meta.url.as_ref().map(Url::to_string),
        photo,
        model: model.map(|url| ModelFile { url, bytes: 0 }),
        variants,
        page_texts: vec![
            (SizeSource::PageText, visible.collect_size_text()),
            (SizeSource::StructuredData, structured.size_text),
            (SizeSource::Description, description),
        ],
        sources,
        ..ProductListing::default()
    }
}

/// The variant that the page shows, and then the other offers that have options to tell them apart.
fn list_variants(structured: &StructuredProduct, meta: &PageMeta, price: PagePrice) -> Vec<ListingVariant> {
    let shown_offer = price.offer_index.and_then(|index| structured.offers.get(index));
    let shown = ListingVariant {
        price: price.price,
        ..shown_offer.map_or(ListingVariant { available: true, ..Default::default() }, |offer| offer.variant.clone())
    };
    let mut variants = vec![shown];
    for offer in structured.offers.iter().map(|offer| &offer.variant).filter(|offer| !offer.options.is_empty()) {
        let currencies = offer.price.as_ref().zip(variants[0].price.as_ref());
        // The first available variant is the default, which must not have another price than the page shows.
        if !variants[0].options.is_empty()
            && currencies.is_none_or(|(offered, shown)| offered.currency == shown.currency)
            && (variants[0].available || offer.price == variants[0].price)
            && variants.iter().all(|variant| variant.options != offer.options)
        {
            variants.push(offer.clone());
        }
    }
    let is_only_variant = variants.len() == 1;
    for variant in &mut variants {
        let options: Vec<&str> = variant.options.iter().map(|option| option.value.as_str()).collect();
        variant.id = if is_only_variant { "1".into() } else { fold_text(&options.join(" ")).replace(' ', "-") };
        variant.photo = variant.photo.take().and_then(|photo| meta.resolve_url(&photo));
    }
    variants
}
