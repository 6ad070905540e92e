//! Attachments: items that stand on a host item and move with it.

use alcove_scene::{Id, Item, Kind, normalize_angle};
use glam::DVec2;

use crate::Layout;

/// Whether other items can stand on an item of this `kind`.
pub fn has_top_surface(kind: Kind) -> bool {
    use Kind::*;
    kind.is_table()
        || matches!(kind, ShoeRack | Fireplace | Piano)
        || matches!(
            kind,
            BedsideTable | SideTable | CoffeeTable | Chest | Sideboard | Shelf | TvBench | Bench | Kitchen
        )
}

/// Whether `item` is placed on a surface by default.
pub fn is_tabletop_item(item: &Item) -> bool {
    let small = item.size.height <= 700 && item.size.width.max(item.size.depth) <= 500;
    matches!(item.kind, Kind::TableLamp | Kind::Tv) || small && matches!(item.kind, Kind::Plant | Kind::Other)
}

/// The new poses of the attachments of item `id`, after it changes to `moved`.
pub fn move_attachments(layout: &Layout, id: &str, moved: &Item) -> Vec<(Id, Item)> {
    let Some(before) = layout.get_item(id).map(|placed| &placed.item) else { return Vec::new() };
    let get_footprint_size = |item: &Item| DVec2::new(item.size.width.max(1).into(), item.size.depth.max(1).into());
    let scale = get_footprint_size(moved) / get_footprint_size(before);
    let attachments = layout.iter_items().filter(|placed| placed.id != id && layout.is_attached_to(placed, id));
    attachments
        .map(|attachment| {
            let moved_attachment = Item {
                level: moved.level.clone(),
                at: moved.to_plan(before.to_local(attachment.item.at.to_vec2()) * scale).into(),
                angle: normalize_angle(attachment.item.angle + moved.angle - before.angle),
                bottom: (attachment.item.bottom + moved.get_top() - before.get_top()).max(0),
                ..attachment.item.clone()
            };
            (attachment.id.clone(), moved_attachment)
        })
        .collect()
}
