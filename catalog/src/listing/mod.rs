//! Parses a merchant's listing, from any source, into a product.

mod color;
mod design;
mod field;
mod kind;
mod pack;
mod page_sizes;
pub mod size;
mod sizing;
mod text;

use alcove_scene::{ItemShape, Kind, Money, Size};
pub use color::*;
pub use field::ListingField;
pub use kind::*;
use rayon::prelude::*;

pub(crate) use self::text::format_table;
pub use self::text::html_to_text;
use self::{
    pack::{PIECE_WORDS, parse_described_pack_size, parse_option_pack_size, parse_pack_size},
    sizing::SizeResolver,
};
use crate::{ModelFile, Product, ProductField, ProductVariant, SizeSource, ValueSource, ValueSources, text::fold_text};

const MAX_TITLE_LENGTH: usize = 255;
const MAX_DESCRIPTION_LENGTH: usize = 600;
const MAX_URL_BYTES: usize = 2048;
pub(crate) const COLOR_FIELD_NAMES: &str = "color colour colorway colourway farbe couleur coloris kleur";
const FINISH_FIELD_NAMES: &str = "finish fabric material upholstery wood bezug stoff tissu finition stof tela acabado";
/// The option value that Shopify gives the only variant of a product with no options.
pub(crate) const DEFAULT_OPTION_VALUE: &str = "Default Title";

/// A product as its source states it, before parsing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProductListing {
    pub handle: String,
    /// Whether `handle` was derived from the title, and so may not be unique.
    pub has_generated_handle: bool,
    pub title: String,
    pub description_html: String,
    /// The merchant's own type, and then the path of Shopify's category.
    pub categories: Vec<String>,
    pub fields: Vec<ListingField>,
    pub url: Option<String>,
    pub photo: Option<String>,
    pub model: Option<ModelFile>,
    pub variants: Vec<ListingVariant>,
    /// For a product page: each text that may state the size, in order of precedence.
    pub page_texts: Vec<(SizeSource, String)>,
    /// For a product page: where each value came from.
    pub sources: ValueSources,
    /// Present in a source that has several sellers.
    pub seller: Option<ListingSeller>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListingSeller {
    /// The store id of its products.
    pub id: String,
    pub name: String,
    /// A link that opens its checkout with this listing.
    pub checkout_url: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ListingVariant {
    /// Empty if the source has no variant ids.
    pub id: String,
    pub sku: Option<String>,
    pub options: Vec<ListingField>,
    pub fields: Vec<ListingField>,
    /// The package size, where the source has dedicated fields for it.
    pub package: Option<Size>,
    /// Labeled dimensions that may be the package's, and so apply only if the listing states no other size.
    pub fallback_size: Option<String>,
    pub price: Option<Money>,
    pub available: bool,
    pub photo: Option<String>,
}

impl ProductListing {
    pub fn into_product(mut self, store: &str) -> Product {
        self.title = truncate_with_ellipsis(
            &self.title.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" "),
            MAX_TITLE_LENGTH,
        );
        self.variants
            .iter_mut()
            .for_each(|variant| variant.options.retain(|option| option.value != DEFAULT_OPTION_VALUE));
        let description = html_to_text(&self.description_html);
        // The first sentence of a description often names the product's kind.
        let first_sentence = description.split(['.', '\n']).next().unwrap_or_default();
        // What follows a plus sign is an extra, as in "Bed + set of 2 drawers".
        let main_title = self.title.split_once(" + ").map(|(main, _)| main).filter(|main| parse_kind(main).is_some());
        let main_title = main_title.unwrap_or(&self.title);
        let kind_sources =
            [main_title].into_iter().chain(self.categories.iter().flat_map(|path| path.rsplit('>').take(1)));
        let mut kinds = kind_sources.filter_map(parse_kind);
        let stated_kind = kinds.next();
        let name = fold_text(&format!(
            "{} {}",
            main_title.split('(').next().unwrap_or_default(),
            if stated_kind.is_none() { first_sentence } else { "" }
        ));
        let kind = stated_kind
            .or_else(|| parse_kind(first_sentence))
            .map_or(Kind::Other, |kind| refine_kind(kind, &name, kinds));
        let pack = parse_pack_size(main_title, kind).or_else(|| parse_described_pack_size(&description, kind));
        let option_pack_sizes = self.get_option_pack_sizes(kind);
        let is_set = pack.is_none() && option_pack_sizes.iter().all(|size| *size <= Some(1)) && is_mixed_set(&name);
        let kind = if is_set { Kind::Other } else { kind };
        let mut sources = self.sources.clone();
        if !sources.is_empty() && (stated_kind.is_some() || kind != Kind::Other) {
            let category = stated_kind.map_or(ValueSource::Description, |_| ValueSource::Category);
            sources.insert(
                ProductField::Kind,
                if parse_kind(main_title) == Some(kind) { ValueSource::Title } else { category },
            );
        }
        let size_resolver =
            SizeResolver::from_listing(&self, &description, size::ItemContext { kind, name: &name }, is_set);
        let product_color = find_color_field(&self.fields).or_else(|| find_color_word(&self.title).map(str::to_owned));
        let variants = self.variants.iter().zip(option_pack_sizes).map(|(listed, pack)| {
            let title = listed.options.iter().map(|option| option.value.as_str()).collect::<Vec<_>>().join(" / ");
            let color = listed.find_color_name().or_else(|| product_color.clone()).unwrap_or_default();
            let mut sized = size_resolver.resolve_variant(listed);
            sized.sources.extend(&sources);
            ProductVariant {
                id: listed.id.clone(),
                sku: listed.sku.clone(),
                pack,
                colorway: parse_colorway(&truncate_with_ellipsis(&color, 60), &format!("{title} {}", self.title), kind),
                title: truncate_with_ellipsis(if title.is_empty() { &color } else { &title }, 80),
                price: listed.price.clone(),
                available: listed.available,
                photo: parse_web_url(listed.photo.as_ref().or(self.photo.as_ref())),
                ..sized
            }
        });
        let variants: Vec<ProductVariant> = variants.collect();
        let is_round = variants.iter().all(|variant| {
            variant.size.width == variant.size.depth
                && contains_any_word(
                    &fold_text(
                        &variant.evidence.replace(|c: char| c.is_ascii_digit(), " ").replace(['Ø', 'ø'], " dia "),
                    ),
                    "dia diameter round durchmesser diametre diametro",
                )
        });
        let form = parse_form(if is_round { "round" } else { &name }, kind);
        let style =
            design::find_described_design(kind, &name, first_sentence).and_then(|design| kind.find_style(design));
        Product {
            id: format!("{store}/{}", self.handle),
            store: store.into(),
            description: truncate_with_ellipsis(&description, MAX_DESCRIPTION_LENGTH),
            kind,
            shape: ItemShape { form, style: style.unwrap_or(0), ..ItemShape::default() },
            pack: pack.unwrap_or(1),
            url: parse_web_url(self.url.as_ref()),
            variants,
            model: self.model.clone(),
            title: self.title.clone(),
        }
    }

    /// The pack size that each variant's options state. Beside a "Set of 2", a variant that states none is one item.
    fn get_option_pack_sizes(&self, kind: Kind) -> Vec<Option<u32>> {
        let parse_options = |variant: &ListingVariant| {
            variant.options.iter().filter_map(|option| parse_option_pack_size(option, kind)).max()
        };
        let sizes: Vec<Option<u32>> = self.variants.iter().map(parse_options).collect();
        let default = sizes.iter().any(|size| *size > Some(1)).then_some(1);
        sizes.into_iter().map(|size| size.or(default)).collect()
    }
}

impl ListingVariant {
    /// The merchant's color name for this variant, from an option or a field.
    fn find_color_name(&self) -> Option<String> {
        find_field_value(&self.options, COLOR_FIELD_NAMES)
            .or_else(|| {
                self.options.iter().map(ListingField::to_plain_text).find(|value| find_color_word(value).is_some())
            })
            .or_else(|| find_field_value(&self.options, FINISH_FIELD_NAMES))
            .or_else(|| find_color_field(&self.fields))
    }
}

fn find_field_value(fields: &[ListingField], names: &str) -> Option<String> {
    fields
        .iter()
        .find(|field| contains_any_word(&fold_text(&field.name), names))
        .map(|field| truncate_with_ellipsis(&field.to_plain_text(), MAX_TITLE_LENGTH))
}

fn find_color_field(fields: &[ListingField]) -> Option<String> {
    find_field_value(fields, COLOR_FIELD_NAMES).filter(|value| !value.starts_with("gid://"))
}

/// Parses `listings` in parallel, preserving their order.
pub fn parse_listings(listings: Vec<ProductListing>, store: &str) -> Vec<Product> {
    listings.into_par_iter().map(|listing| listing.into_product(store)).collect()
}

/// Whether the folded `name` describes a set of different items, which has no single footprint.
fn is_mixed_set(name: &str) -> bool {
    let is_sectional = contains_any_word(name, "sectional modular");
    let has_piece_count = name
        .split(' ')
        .zip(name.split(' ').skip(1))
        .any(|(count, word)| count.parse::<u8>().is_ok_and(|count| count > 1) && contains_any_word(word, PIECE_WORDS));
    contains_any_word(name, "set sets ensemble conjunto essgruppe sitzgruppe eethoek") && !is_sectional
        || has_piece_count && !is_sectional && !contains_any_word(name, "sofa")
}

/// Accepts only HTTP and HTTPS URLs, because the result is rendered as a link.
pub(crate) fn parse_web_url(address: Option<&String>) -> Option<String> {
    let url = reqwest::Url::parse(address.filter(|address| address.len() <= MAX_URL_BYTES)?.trim()).ok()?;
    matches!(url.scheme(), "http" | "https").then(|| url.into())
}

pub fn truncate_with_ellipsis(text: &str, max_length: usize) -> String {
    match text.char_indices().nth(max_length) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}
