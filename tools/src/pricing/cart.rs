//! Edits of the cart's lines. An item belongs to at most one line, so adding it again changes nothing.

use std::collections::{BTreeMap, HashMap, HashSet};

use alcove_catalog::{Catalog, Product, ProductVariant};
use alcove_geometry::walls::limits::MAX_CART_LINES;
use alcove_protocol::{Result, ToolError};
use alcove_scene::{CartLine, Home, Id, ProductRef};

use super::{find_item_listing, get_pack_terms};

pub fn format_title(product: &Product, variant: &ProductVariant) -> String {
    if product.variants.len() > 1 { format!("{} ({})", product.title, variant.title) } else { product.title.clone() }
}

/// The id of the line for `product`'s variant. A new line has a quantity of 0.
pub fn get_or_insert_line(home: &mut Home, title: String, product: ProductRef) -> Result<Id> {
    let existing = home.cart.iter().find(|(_, line)| line.product.is_same_variant(&product));
    match existing {
        Some((id, _)) => Ok(id.clone()),
        None => insert_line(home, title, product),
    }
}

fn insert_line(home: &mut Home, title: String, product: ProductRef) -> Result<Id> {
    if home.cart.len() >= MAX_CART_LINES {
        return Err(ToolError::invalid(format!("The cart has {MAX_CART_LINES} lines."), "Remove some first."));
    }
    let id = home.allocate_id("line");
    home.cart.insert(id.clone(), CartLine { title, product, quantity: 0, unplaced_quantity: 0, items: Vec::new() });
    Ok(id)
}

fn get_pack_size(catalog: &Catalog, line: &CartLine) -> u32 {
    get_pack_terms(catalog, &line.product).1.max(1)
}

/// The number of packs that the line's `items` need.
fn count_required_packs(catalog: &Catalog, line: &CartLine) -> u32 {
    (line.items.len() as u32).div_ceil(get_pack_size(catalog, line))
}

/// Sets a line's quantity on request. It unlinks the items that no longer fit, and records any surplus as intended.
pub fn set_quantity(home: &mut Home, catalog: &Catalog, id: &Id, quantity: u32) {
    let Some(mut line) = home.cart.remove(id) else { return };
    let linked = std::mem::take(&mut line.items);
    let capacity = quantity.saturating_mul(get_pack_size(catalog, &line)) as usize;
    line.items = linked.into_iter().filter(|item| line.covers_item(home.items.get(item))).take(capacity).collect();
    line.unplaced_quantity = quantity - count_required_packs(catalog, &line);
    line.quantity = quantity;
    if quantity > 0 {
        home.cart.insert(id.clone(), line);
    }
}

/// The title and product of the line that the item `id` belongs in, or `None` if it is owned or is not a product. It
/// corrects the item's variant if that id now means another.
fn resolve_line_product(home: &mut Home, catalog: &Catalog, id: &Id) -> Option<(String, ProductRef)> {
    let item = home.items.get(id).filter(|item| !item.owned)?;
    let stored = item.product.as_ref()?;
    let Some((product, variant)) = find_item_listing(catalog, item) else {
        return Some((item.name.clone(), ProductRef { price: stored.get_pack_price().cloned(), ..stored.clone() }));
    };
    if stored.variant.as_ref() != Some(&variant.id) {
        home.items.get_mut(id)?.product = Some(product.to_item_reference(variant));
    }
    Some((format_title(product, variant), product.to_reference(variant)))
}

/// Links each of the items `ids` to the line of its variant. Returns those that are products and are not owned.
pub fn add_items(home: &mut Home, catalog: &Catalog, ids: &[Id]) -> Result<Vec<Id>> {
    let products: Vec<_> = ids.iter().filter_map(|id| Some((id, resolve_line_product(home, catalog, id)?))).collect();
    let mut line_by_item = HashMap::new();
    for (line_id, line) in home.cart.iter().rev() {
        let covered = line.items.iter().filter(|id| line.covers_item(home.items.get(id)));
        line_by_item.extend(covered.map(|id| (id.clone(), line_id.clone())));
    }
    let added_ids: Vec<Id> = products.iter().map(|(id, _)| (*id).clone()).collect();
    let unlinked_ids: Vec<Id> = added_ids.iter().filter(|id| !line_by_item.contains_key(*id)).cloned().collect();
    remove_items(home, catalog, &unlinked_ids);

    let cart = home.cart.clone();
    let mut line_by_variant: HashMap<_, _> =
        cart.iter().rev().map(|(line_id, line)| (line.product.get_variant_key(), line_id.clone())).collect();
    let mut items_by_line: BTreeMap<Id, Vec<&Id>> = BTreeMap::new();
    for (id, (title, product)) in &products {
        let line_id = match line_by_item.get(*id).or_else(|| line_by_variant.get(&product.get_variant_key())) {
            Some(line_id) => line_id.clone(),
            None => insert_line(home, title.clone(), product.clone())?,
        };
        line_by_variant.entry(product.get_variant_key()).or_insert_with(|| line_id.clone());
        items_by_line.entry(line_id).or_default().push(id);
    }
    for (line_id, new_items) in items_by_line {
        let Some(line) = home.cart.get_mut(&line_id) else { continue };
        let (linked, mut seen) = (std::mem::take(&mut line.items), HashSet::new());
        let covered = linked.iter().filter(|id| line.covers_item(home.items.get(id)));
        line.items = covered.chain(new_items).filter(|id| seen.insert(*id)).cloned().collect();
        let required = count_required_packs(catalog, line);
        line.quantity = line.quantity.max(required);
        line.unplaced_quantity = line.unplaced_quantity.min(line.quantity - required);
    }
    Ok(added_ids)
}

/// Unlinks the items `ids` from their lines. Returns those that had one.
pub fn remove_items(home: &mut Home, catalog: &Catalog, ids: &[Id]) -> Vec<Id> {
    let (cart, requested_ids, mut removed_ids) = (home.cart.clone(), HashSet::<&Id>::from_iter(ids), Vec::new());
    for (line_id, line) in cart.iter().filter(|(_, line)| line.items.iter().any(|id| requested_ids.contains(id))) {
        let (removed, kept): (Vec<Id>, _) = line.items.iter().cloned().partition(|id| requested_ids.contains(id));
        retain_line_items(home, catalog, line_id, kept);
        removed_ids.extend(removed);
    }
    removed_ids
}

/// Links one item to the line of its variant. Returns false if it is owned or is not a product.
pub fn add_item(home: &mut Home, catalog: &Catalog, id: &Id) -> Result<bool> {
    Ok(!add_items(home, catalog, std::slice::from_ref(id))?.is_empty())
}

/// Unlinks one item from its line. Returns whether it had one.
pub fn remove_item(home: &mut Home, catalog: &Catalog, id: &Id) -> bool {
    !remove_items(home, catalog, std::slice::from_ref(id)).is_empty()
}

/// Keeps only `items` in a line, and lowers its quantity by the packs that the others needed.
fn retain_line_items(home: &mut Home, catalog: &Catalog, id: &Id, items: Vec<Id>) {
    let Some(mut line) = home.cart.remove(id) else { return };
    let surplus = line.quantity.saturating_sub(count_required_packs(catalog, &line));
    line.items = items;
    line.quantity = line.quantity.min(count_required_packs(catalog, &line) + surplus);
    if line.quantity > 0 {
        home.cart.insert(id.clone(), line);
    }
}

/// Makes the cart follow an edit from `before` to `home`. An item that is gone, owned or no longer its line's product
/// leaves the line, and one that became another variant moves to that variant's line.
///
/// A link that was already broken in `before` is kept, so that an unrelated edit never changes the cart. The bill
/// reports its line as orphaned.
pub fn reconcile_cart(before: &Home, home: &mut Home, catalog: &Catalog) -> Result<()> {
    let has_new_product = |id: &Id| match (before.items.get(id), home.items.get(id)) {
        (Some(old), Some(new)) => (old.owned, &old.product) != (new.owned, &new.product),
        _ => true,
    };
    if before.cart.list_changed_ids(&home.cart).is_empty()
        && !before.items.list_changed_ids(&home.items).into_iter().any(has_new_product)
    {
        return Ok(());
    }
    let (cart, mut linked, mut moved) = (home.cart.clone(), HashSet::new(), Vec::new());
    for (line_id, line) in cart.iter() {
        let was_broken = |id: &Id| {
            before.cart.get(line_id).is_some_and(|old| !old.covers_item(before.items.get(id)) && old.items.contains(id))
        };
        let (kept, dropped): (Vec<&Id>, Vec<&Id>) = line
            .items
            .iter()
            .partition(|id| if line.covers_item(home.items.get(id)) { linked.insert(*id) } else { was_broken(id) });
        if dropped.is_empty() {
            continue;
        }
        let is_same_product = |id: &&Id| {
            home.items.get(id).and_then(|item| item.product.as_ref()).is_some_and(|it| it.id == line.product.id)
        };
        moved.extend(dropped.into_iter().filter(is_same_product));
        retain_line_items(home, catalog, line_id, kept.into_iter().cloned().collect());
    }
    let moved: Vec<Id> = moved.into_iter().filter(|id| !linked.contains(id)).cloned().collect();
    if moved.is_empty() { Ok(()) } else { add_items(home, catalog, &moved).map(drop) }
}
