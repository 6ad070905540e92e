//! Prices built-in curtains and blinds, which are made to their window and sold in bands of width.

use alcove_catalog::{Catalog, Product};
use alcove_scene::Item;

/// `item` as the narrowest product of its design whose band covers its width, if it has outgrown its own. Past the
/// widest band it takes that one. Any other item is returned unchanged.
pub fn choose_price_band(catalog: &Catalog, item: Item) -> Item {
    let stored = item.product.as_ref().filter(|product| product.is_built_in() && item.kind.is_window_covering());
    let get_band = |product: &Product| product.get_default_size().width;
    let Some(current) = stored.and_then(|stored| catalog.get(&stored.id)).filter(|it| get_band(it) < item.size.width)
    else {
        return item;
    };
    let bands = catalog
        .find_store(&current.store)
        .into_iter()
        .flat_map(|store| store.products())
        .filter(|product| product.kind == item.kind && product.shape.style == current.shape.style);
    let rank_band =
        |product: &&Product| (get_band(product) < item.size.width, get_band(product).abs_diff(item.size.width));
    let product = bands.min_by_key(rank_band).unwrap_or(current);
    let variant = product.variants.iter().find(|variant| variant.colorway == item.colorway);
    let variant = variant.unwrap_or_else(|| product.get_default_variant());
    let name = if item.name == current.title { product.title.clone() } else { item.name.clone() };
    Item { name, product: Some(product.to_item_reference(variant)), ..item }
}
