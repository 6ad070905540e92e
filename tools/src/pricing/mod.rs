//! Relates the products that a home has stored to the catalog: their listings, current prices and cart lines.

pub(crate) mod cart;

use std::collections::{BTreeMap, HashSet};

use alcove_catalog::{Catalog, Product, ProductVariant, SizeSource};
use alcove_scene::{Home, Item, Money, PriceList, ProductOffer, ProductRef};

/// The listed product and variant with the ids of `stored`.
pub(crate) fn find_listing<'a>(catalog: &'a Catalog, stored: &ProductRef) -> Option<(&'a Product, &'a ProductVariant)> {
    let product = catalog.get(&stored.id)?;
    Some((product, product.variants.iter().find(|variant| stored.variant.as_ref() == Some(&variant.id))?))
}

/// The listed product and variant that `item` was placed as.
///
/// A stored id can be a row number that has since passed to another variant. So if the id's variant has another size,
/// the variant with the item's size and colorway is preferred.
pub(crate) fn find_item_listing<'a>(catalog: &'a Catalog, item: &Item) -> Option<(&'a Product, &'a ProductVariant)> {
    let (product, variant) = find_listing(catalog, item.product.as_ref()?)?;
    if !item.size.differs_from(variant.size.to_array()) || variant.source == SizeSource::Person {
        return Some((product, variant));
    }
    let is_match = |other: &&ProductVariant| {
        other.size.or_default_size(product.kind) == item.size && other.colorway.name == item.colorway.name
    };
    Some((product, product.variants.iter().find(is_match).unwrap_or(variant)))
}

/// By store id and variant id, the quantity that the last quote allowed where it was less than requested.
pub(crate) type StockLimits = BTreeMap<String, BTreeMap<String, u32>>;

/// The offers that differ from what `home` has stored. A variant that is no longer listed has none.
pub(crate) fn build_price_list(home: &Home, catalog: &Catalog, limits: &StockLimits) -> PriceList {
    let lines = home.cart.values().map(|line| (&line.product, None));
    let items = home.items.values().filter_map(|item| Some((item.product.as_ref()?, Some(item.size))));
    let (mut offers, mut offered) = (Vec::new(), HashSet::new());
    for (stored, size) in lines.chain(items) {
        let max_quantity = limits.get(&stored.store).and_then(|store| store.get(stored.variant.as_ref()?)).copied();
        let listed = find_listing(catalog, stored);
        let (price, pack_size, listed_size) = match listed {
            // A built-in curtain or blind is made to measure, so no size differs from its listing.
            Some((product, variant)) if stored.is_built_in() && product.kind.is_window_covering() => {
                (variant.price.as_ref(), 1, [None; 3])
            }
            Some((product, variant)) => {
                (variant.price.as_ref(), product.get_pack_size(variant), variant.size.to_array())
            }
            None => (stored.get_pack_price(), stored.get_pack_size(), [None; 3]),
        };
        let differs = (price, pack_size) != (stored.get_pack_price(), stored.get_pack_size())
            || size.is_some_and(|size| size.differs_from(listed_size))
            || max_quantity.is_some();
        if differs && offered.insert(stored.get_variant_key()) {
            let ProductRef { id: product, variant, .. } = stored.clone();
            offers.push(ProductOffer {
                product,
                variant,
                price: price.cloned(),
                pack_size,
                size: listed_size,
                max_quantity,
            });
        }
    }
    PriceList(offers)
}

/// The current pack price and pack size of one product, or the stored ones if it is no longer listed.
pub(crate) fn get_pack_terms<'a>(catalog: &'a Catalog, stored: &'a ProductRef) -> (Option<&'a Money>, u32) {
    match find_listing(catalog, stored) {
        Some((product, variant)) => (variant.price.as_ref(), product.get_pack_size(variant)),
        None => (stored.get_pack_price(), stored.get_pack_size()),
    }
}
