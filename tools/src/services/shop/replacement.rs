//! Positions a product that replaces a placed item.

use alcove_geometry::{Layout, layout::nudge};
use alcove_scene::{Home, Id, Item, Kind, Point, normalize_angle};
use glam::DVec2;

/// The maximum distance that a replacement moves from the old item's position to find free space.
const MAX_SHIFT_MM: f64 = 600.0;
const SHIFT_STEP_MM: f64 = 10.0;

/// Removes the item `id`, and the items that stand on it, from `layout`.
pub fn remove_with_dependents(layout: &mut Layout, home: &Home, id: &Id) {
    let dependents = home.items.iter().filter(|(_, dependent)| dependent.host.as_ref() == Some(id));
    dependents.map(|(dependent, _)| dependent).chain([id]).for_each(|removed_id| layout.remove_item(removed_id));
}

/// Gives `item` the orientation of `old`, and its back edge if `old` is against a wall or else its center. If that is
/// blocked, it takes the nearest free position sideways or forward.
pub fn position_replacement(layout: &Layout, id: &Id, item: Item, old: &Item) -> Item {
    let is_against_wall = layout.plan().find_item_room(old).and_then(|room| room.find_run_behind(old)).is_some();
    let at = old.at.to_vec2()
        + old.get_front_direction()
            * if is_against_wall { f64::from(item.size.depth - old.size.depth) / 2.0 } else { 0.0 };
    let (host, bottom) =
        if old.host.is_some() && old.kind == item.kind { (old.host.clone(), old.bottom) } else { (None, item.bottom) };
    // A rug keeps the direction of its longer side.
    let is_wide = |item: &Item| item.size.width > item.size.depth;
    let is_turned = item.kind == Kind::Rug && old.kind == Kind::Rug && is_wide(&item) != is_wide(old);
    let (at, angle) = if is_turned { (old.at.to_vec2(), normalize_angle(old.angle + 90.0)) } else { (at, old.angle) };
    let item = Item { at: Point::from(at), angle, level: old.level.clone(), host, bottom, ..item };
    let directions = [item.get_width_axis(), -item.get_width_axis(), item.get_front_direction()];
    let shifts = (0..=(MAX_SHIFT_MM / SHIFT_STEP_MM) as u32)
        .flat_map(|step| directions.map(|direction| direction * f64::from(step) * SHIFT_STEP_MM));
    shifts
        .map(|shift| nudge::translate_item(&item, shift))
        .find(|moved| nudge::is_valid_item_pose(layout, id, moved))
        .unwrap_or(item)
}

/// Moves an item that stood on `old` to the top of `new`, at the same local position as far as that stays on the top.
pub fn transfer_to_new_host(dependent: &Item, old: &Item, id: &Id, new: &Item) -> Item {
    let free_size =
        DVec2::new((new.size.width - dependent.size.width).into(), (new.size.depth - dependent.size.depth).into());
    let max_offset = (free_size / 2.0).max(DVec2::ZERO);
    let at = new.to_plan(old.to_local(dependent.at.to_vec2()).clamp(-max_offset, max_offset)).into();
    Item {
        at,
        angle: normalize_angle(dependent.angle + new.angle - old.angle),
        host: Some(id.clone()),
        bottom: new.get_top(),
        level: new.level.clone(),
        ..dependent.clone()
    }
}
