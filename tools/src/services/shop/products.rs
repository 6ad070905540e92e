//! Resolves products by name, turns them into items, and describes them.

use alcove_catalog::{Catalog, ListedSize, Product, ProductVariant, builtin};
use alcove_protocol::{
    ErrorKind, Result, ToolError,
    tools::{
        rows::Centimeters,
        shop::{ListedSizeCm, ProductSummary},
    },
    truncate_with_ellipsis,
};
use alcove_scene::{Id, Item};
use base64::prelude::*;

use crate::{context::ToolContext, pricing::find_item_listing};

const MAX_TITLE_CHARS: usize = 80;
const MAX_DESCRIPTION_CHARS: usize = 200;
const MAX_SIZE_TEXT_CHARS: usize = 80;
/// A longer URL is omitted, because a truncated one would not work.
const MAX_URL_BYTES: usize = 200;

/// The product that `name` refers to, which is the value of the `product` parameter.
pub fn find_product<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a Product> {
    catalog.find_product(name).map_err(|error| error.with_parameter("product"))
}

/// The variant that `colorway` names, or the default variant.
pub fn find_variant<'a>(product: &'a Product, colorway: Option<&str>) -> Result<&'a ProductVariant> {
    let Some(name) = colorway else { return Ok(product.get_default_variant()) };
    product.find_variant(name).map_err(|error| error.with_parameter("colorway"))
}

/// Downloads the photo and the 3D model that [`create_item`] uses. Call it before the home's write lock is taken.
pub fn fetch_media(cx: &ToolContext, product_name: &str, colorway: Option<&str>) {
    let (Ok(product), media) = (cx.catalog.find_product(product_name), &cx.resources.shop().media) else { return };
    find_variant(product, colorway).into_iter().for_each(|variant| drop(media.get_photo(product, variant)));
    media.fetch_model(product);
}

/// Decodes the `file` parameter, which is base64 or a `data:` URL of at most `max_bytes`.
pub fn decode_base64_file(text: &str, max_bytes: usize) -> Result<Vec<u8>> {
    let data = text.rsplit(',').next().unwrap_or_default();
    let bytes = match data.len() / 4 * 3 > max_bytes + 2 {
        true => Err(ToolError::new(
            ErrorKind::TooLarge,
            format!("`file` is larger than {} MB.", max_bytes >> 20),
            "Use a smaller one.",
        )),
        false => (BASE64_STANDARD.decode(data.replace(char::is_whitespace, "")))
            .map_err(|_| ToolError::invalid("`file` is not base64.", "Encode the file's bytes in base64.")),
    };
    bytes.map_err(|error| error.with_parameter("file"))
}

/// An item of the named product and variant, at the origin of `level`.
pub fn create_item(cx: &ToolContext, product_name: &str, colorway: Option<&str>, level: Id) -> Result<Item> {
    let product = find_product(&cx.catalog, product_name)?;
    let (variant, media) = (find_variant(product, colorway)?, &cx.resources.shop().media);
    let mut item = Item { colorway: media.get_photo_colorway(product, variant), ..product.to_item(variant, level) };
    if let Some(Ok(mesh)) = media.get_cached_model(product) {
        item.shape.model = Some(cx.resources.store().put_file("application/octet-stream", &mesh)?);
    }
    Ok(item)
}

/// One sentence for each of: a defaulted size, an unusable 3D model, and a sold-out variant.
pub fn list_item_warnings(cx: &ToolContext, item: &Item) -> Vec<String> {
    let Some((product, variant)) = find_item_listing(&cx.catalog, item) else { return Vec::new() };
    let has_default_size = !variant.size.has_fit_dimensions(product.kind);
    let model_error =
        item.shape.model.is_none().then(|| cx.resources.shop().media.get_cached_model(product)?.err()).flatten();
    let caveats = [
        has_default_size
            .then(|| "The shop's size is not known, so this is only a usual size. Check it before you buy.".to_owned()),
        model_error.map(|error| format!("{} A similar shape stands in.", error.detail)),
        (!variant.available).then(|| "It is sold out.".to_owned()),
    ];
    caveats.into_iter().flatten().collect()
}

pub fn append_item_warnings(cx: &ToolContext, item: &Item, note: Option<String>) -> Option<String> {
    note.into_iter().chain(list_item_warnings(cx, item)).reduce(|note, next| format!("{note} {next}"))
}

pub fn summarize_product(product: &Product, variant: &ProductVariant) -> ProductSummary {
    ProductSummary {
        id: product.id.clone(),
        title: truncate_with_ellipsis(&product.title, MAX_TITLE_CHARS),
        kind: product.kind,
        store: product.store.clone(),
        size_cm: to_size_cm(variant.size),
        size_from: variant.source,
        price: variant.price.as_ref().map(Into::into),
        description: truncate_with_ellipsis(&product.description, MAX_DESCRIPTION_CHARS),
        size_text: Some(truncate_with_ellipsis(&variant.evidence, MAX_SIZE_TEXT_CHARS)).filter(|text| !text.is_empty()),
        package_cm: variant.package.map(|package| to_size_cm(package.into())),
        pieces_in_pack: Some(product.get_pack_size(variant)).filter(|pack_size| *pack_size > 1),
        url: product.url.clone().filter(|url| url.len() <= MAX_URL_BYTES),
        sources: variant.sources.clone(),
        note: (product.store == builtin::STORE_ID).then(|| builtin::NOT_FOR_SALE_NOTE.into()),
    }
}

/// Converts a width, depth and height in centimeters.
pub fn to_listed_size(size_cm: [Option<f64>; 3]) -> ListedSize {
    let [width, depth, height] = size_cm.map(|length_cm| Some(alcove_scene::round_to_mm(length_cm? * 10.0)));
    ListedSize { width, depth, height }
}

pub fn to_size_cm(size: ListedSize) -> ListedSizeCm {
    size.to_array().map(|length| length.map(Centimeters::from_mm))
}

/// Converts an amount in currency units.
pub fn to_thousandths(amount: f64) -> i64 {
    (amount * 1000.0).round() as i64
}
