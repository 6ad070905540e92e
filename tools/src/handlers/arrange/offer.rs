//! The products of a store that the arranger may choose from.

use std::collections::BTreeMap;

use alcove_catalog::{ProductVariant, builtin};
use alcove_geometry::{arrange::OfferedItem, delivery::DeliveryItem};
use alcove_scene::{BillOfMaterials, Currency, Home, Item, Kind, Money, PriceList};
use alcove_shapes::palette::{self, Palette};

use crate::prelude::*;

/// More products of one kind are sampled evenly by width, since they would only slow the search.
const MAX_PRODUCTS_PER_KIND: usize = 60;
/// In the arranger's points, for a design that the home's palette does not prefer.
const OTHER_STYLE_PENALTY: f64 = 3.0;

/// One variant of each product of `store` that is in stock with a price and a size, in the palette's colorway if any is.
pub fn list_offered_items(cx: &ToolContext, store: Option<&str>) -> Result<Vec<OfferedItem>> {
    let name = store.unwrap_or(builtin::STORE_ID);
    let stores = cx.catalog.iter_stores().map(|store| (store.info.id.as_str(), store.info.name.as_str()));
    let store = cx.catalog.find_store(name).ok_or_else(|| ToolError::not_found("store", name, stores))?;
    let home_palette = palette::get_home_palette(&cx.home);
    let colorways: BTreeMap<Kind, String> =
        Kind::ALL.iter().map(|kind| (*kind, home_palette.get_colorway(*kind).name)).collect();
    let mut items_by_kind: BTreeMap<Kind, Vec<Item>> = BTreeMap::new();
    for product in store.products().iter().filter(|product| !product.kind.is_fixture()) {
        let is_usable = |variant: &&ProductVariant| {
            variant.available && variant.price.is_some() && variant.size.has_fit_dimensions(product.kind)
        };
        let variants = product.variants.iter().filter(is_usable);
        let variant = variants.min_by_key(|variant| Some(&variant.colorway.name) != colorways.get(&product.kind));
        let item = variant.map(|variant| product.to_item(variant, cx.home.get_ground_level()));
        // Shops rarely state the thickness of what hangs on a wall.
        let item = item.filter(|item| item.kind.is_wall_mounted() || DeliveryItem::from_item(item).has_known_size());
        items_by_kind.entry(product.kind).or_default().extend(item);
    }
    let sample_items = |mut items: Vec<Item>| {
        let stride = items.len().div_ceil(MAX_PRODUCTS_PER_KIND).max(1);
        if stride > 1 {
            items.sort_by_key(|item| item.size.width);
        }
        items.into_iter().step_by(stride)
    };
    let offer: Vec<_> = items_by_kind
        .into_values()
        .flat_map(sample_items)
        .filter_map(|item| to_offered_item(item, home_palette))
        .collect();
    if offer.is_empty() {
        let detail = format!(
            "{} lists no furniture in stock with a size and a price.",
            describe::truncate_name(&store.info.name)
        );
        return Err(
            ToolError::unavailable(detail, "Leave out `store` to use the built-in range.").with_parameter("store")
        );
    }
    Ok(offer)
}

/// Costs are in thousandths of the offer's currency.
fn to_offered_item(item: Item, home_palette: &Palette) -> Option<OfferedItem> {
    let product = item.product.as_ref()?;
    let (pack_cost, pack_size) = (product.get_pack_price()?.thousandths, product.get_pack_size());
    let style_penalty = if home_palette.prefers(&item) { 0.0 } else { OTHER_STYLE_PENALTY };
    Some(OfferedItem { style_penalty, ..OfferedItem::new(item, pack_cost, pack_size) })
}

pub fn get_currency(offer: &[OfferedItem]) -> Option<&Currency> {
    Some(&offer.first()?.item.product.as_ref()?.price.as_ref()?.currency)
}

/// The cost of buying `items` from the current offer, in whole packs.
pub fn compute_total<'a>(items: impl IntoIterator<Item = &'a Item>) -> Option<Money> {
    let mut home = Home::new("");
    items.into_iter().for_each(|item| _ = home.add_item(item.clone()));
    BillOfMaterials::new(&home, &PriceList::default()).get_total().amounts.into_iter().next()
}
