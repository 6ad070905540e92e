//! Applies palettes and colorways to items.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use alcove_catalog::{Product, ProductVariant};
use alcove_geometry::plan::RoomShape;
use alcove_protocol::{Result, ToolError, parse::find_by_name};
use alcove_scene::{BASELINE_ID, Colorway, Id, Item, Kind, ProductRef, Room};
use alcove_shapes::palette::{self, Palette, PaletteChanges};

use crate::{context::ToolContext, pricing};

/// The palette with this id or name.
pub fn find_palette(reference: &str) -> Result<&'static Palette> {
    let candidates = palette::ALL.iter().map(|palette| (palette, (palette.id, palette.name, "")));
    let ids: Vec<&str> = palette::ALL.iter().map(|palette| palette.id).collect();
    find_by_name("palette", reference, candidates).map_err(|error| error.with_field("palettes", ids))
}

/// The `style` index of the design of `kind` that is called `name`, or has that number.
pub fn find_design_style(kind: Kind, name: &str) -> Result<u8> {
    kind.find_style_by_name(name).or_else(|| name.trim().parse().ok()).ok_or_else(|| {
        let labels: Vec<_> = kind.list_designs().iter().map(|design| design.get_label()).collect();
        let (requirement, suggestion) =
            (format!("name a design of `{}`", kind.as_str()), format!("Use one of: {}.", labels.join("; ")));
        ToolError::invalid_parameter("design", &requirement, name, suggestion)
    })
}

/// Applies `palette` to `room` or to the whole home. A product changes only to a variant that is sold in that colorway
/// at the same price.
pub fn apply_palette(cx: &mut ToolContext, palette: &Palette, room: Option<&str>) -> Result<PaletteChanges> {
    let mut applied = palette.apply(&mut cx.home, &cx.plan, room);
    for id in std::mem::take(&mut applied.kept) {
        let item = cx.home.items.get(&id).filter(|item| !item.locked && !item.owned);
        let colorway = item.map(|item| palette.get_colorway(item.kind));
        let is_recolored = colorway.is_some_and(|colorway| recolor_at_same_price(cx, &id, colorway));
        if is_recolored { &mut applied.recolored } else { &mut applied.kept }.push(id);
    }
    for (index, id) in applied.recolored.iter().enumerate() {
        let Some(item) = cx.home.items.get_mut(id) else { continue };
        if has_decor(item.kind) {
            item.shape.decor = palette.choose_decor(0, index);
        }
        if item.product.is_none() && !palette.prefers(item) {
            let designs = palette.list_preferred_designs(item.kind);
            // Pictures and plants differ from each other, and other items of one kind match.
            let variation = if matches!(item.kind, Kind::Picture | Kind::Plant) { index } else { 0 };
            item.shape.style = item.kind.find_style(designs[variation % designs.len()]).unwrap_or(item.shape.style);
        }
    }
    Ok(applied)
}

/// Gives the item `id` the `colorway`, unless it is a product that is not sold in it at the same price.
fn recolor_at_same_price(cx: &mut ToolContext, id: &Id, colorway: Colorway) -> bool {
    let Some(mut item) = cx.home.items.get(id).cloned() else { return false };
    if item.product.is_some() {
        let Some((product, current)) = pricing::find_item_listing(&cx.catalog, &item) else { return false };
        let is_eligible = |variant: &&ProductVariant| {
            variant.available
                && variant.price == current.price
                && variant.colorway.name.eq_ignore_ascii_case(&colorway.name)
        };
        let Some(variant) = list_same_size_variants(product, current).find(is_eligible) else { return false };
        (item.colorway, item.product) = (variant.colorway.clone(), Some(product.to_item_reference(variant)));
    } else {
        item.colorway = colorway;
    }
    cx.home.items.insert(id.clone(), item);
    true
}

/// Whether the mesh of `kind` shows cushions, bedding, books or art.
fn has_decor(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Sofa | Armchair | Bed | Cot | Picture | Shelf | CoatRack | CoatStand)
        || matches!(kind, DiningTable | CoffeeTable | Table | Desk | Sideboard | Chest)
}

/// A hash of the home's name, the shapes of its rooms and `seed`.
fn hash_home(cx: &ToolContext, seed: u64) -> usize {
    let mut hasher = DefaultHasher::new();
    (&cx.home.settings.name, seed).hash(&mut hasher);
    cx.plan.rooms.iter().for_each(|room| (room.area as u64).hash(&mut hasher));
    hasher.finish() as u32 as usize
}

/// Gives a home that has no palette and no furniture to buy a palette of its own. Only default finishes change.
pub fn choose_default_palette(cx: &mut ToolContext, seed: u64) {
    if cx.home.settings.palette.is_some() || cx.home.iter_furniture().any(|(_, item)| !item.owned) {
        return;
    }
    let (chosen, default) = (&palette::ALL[hash_home(cx, seed) % palette::ALL.len()], palette::DEFAULT);
    cx.home.settings.palette = Some(chosen.id.into());
    // After a baseline, each changed finish is work that counts against the budget.
    if cx.home.variants.contains(BASELINE_ID) {
        return;
    }
    for id in cx.home.rooms.iter_ids().cloned().collect::<Vec<_>>() {
        let Some(room) = cx.home.rooms.get_mut(&id) else { continue };
        if [default.get_floor_finish(room.purpose), room.purpose.get_default_floor()].contains(&room.floor) {
            room.floor = chosen.get_floor_finish(room.purpose);
        }
        if [default.get_wall_finish(room.purpose), Room::DEFAULT_WALLS].contains(&room.walls) {
            room.walls = chosen.get_wall_finish(room.purpose);
        }
    }
    let is_default = |item: &Item| {
        item.kind.is_fixture()
            && !item.locked
            && alcove_shapes::resolve_colorway(item) == default.get_colorway(item.kind)
    };
    let fixtures: Vec<_> =
        cx.home.items.iter().filter(|(_, item)| is_default(item)).map(|(id, item)| (id.clone(), item.kind)).collect();
    for (id, kind) in fixtures {
        recolor_at_same_price(cx, &id, chosen.get_colorway(kind));
    }
}

/// Varies the colorways, cushions and art of the new items `ids` within the home's palette, so that its rooms differ
/// and no two pictures in a room match. No price, size or pose changes.
pub fn vary_items(cx: &mut ToolContext, ids: &[Id], seed: u64) {
    let (palette, home_hash) = (palette::get_home_palette(&cx.home), hash_home(cx, seed));
    let mut counts: BTreeMap<(usize, Kind), usize> = BTreeMap::new();
    for id in ids {
        let Some(item) = cx.home.items.get_mut(id).filter(|item| !item.locked && !item.owned) else { continue };
        let kind = item.kind;
        let contains_item = |room: &RoomShape| room.level == item.level && room.contains(item.at.to_vec2());
        let room_index = cx.plan.rooms.iter().position(contains_item).unwrap_or(0);
        let count = counts.entry((room_index, kind)).or_default();
        *count += 1;
        // Each kind takes its own bits of the hash, so that a sofa's variation says nothing about a rug's.
        let variation =
            (home_hash >> (kind as usize % 16)) + room_index + if kind == Kind::Picture { *count } else { 0 };
        if has_decor(kind) {
            item.shape.decor = palette.choose_decor(home_hash + room_index, variation + *count * 4);
        }
        recolor_at_same_price(cx, id, palette.choose_colorway(kind, variation));
    }
}

/// The variants of `product` that have the size of `current`.
pub fn list_same_size_variants<'a>(
    product: &'a Product,
    current: &'a ProductVariant,
) -> impl Iterator<Item = &'a ProductVariant> + Clone {
    product.variants.iter().filter(|variant| variant.size == current.size)
}

/// Sets the colorway of the item `id`, and its product variant if `product` is given.
pub fn recolor_item(cx: &mut ToolContext, id: &Id, colorway: Colorway, product: Option<ProductRef>) -> Result<()> {
    let Some(item) = cx.home.items.get(id).cloned() else { return Ok(()) };
    cx.home.items.insert(id.clone(), Item { colorway, product: product.or(item.product), ..item });
    Ok(())
}
