use alcove_geometry::labels::format_definite_name;
use alcove_protocol::tools::furnish::{ItemOutput, ResizeFurniture};
use alcove_scene::{Dimension, Item, Mm, Point, Size, TableName};
use glam::DVec2;

use crate::{
    prelude::*,
    pricing::find_listing,
    services::{
        placement::{PositionedItem, build_item_result, check_unlocked, convert_cm_to_mm, shift_into_room},
        relocation::{CompanionScope, RelocationOptions, relocate_items},
    },
};

inventory::submit! { ToolDefinition::from_edit::<ResizeFurniture>(ToolGroup::Furnish) }

/// How many of the latest receipts are searched for the product that an item was.
const MAX_SEARCHED_RECEIPTS: usize = 1000;

/// The item `id` as it was before a resize made it no longer a shop's product.
fn find_former_product_item(cx: &ToolContext, id: &Id) -> Result<Option<Item>> {
    let store = cx.resources.store();
    let receipts = store.list_receipts(cx.get_home_id(), None, MAX_SEARCHED_RECEIPTS)?;
    for receipt in receipts.iter().filter(|receipt| !receipt.undone && receipt.touched.contains(id)) {
        let changes = store.get_log_entry(cx.get_home_id(), receipt.id)?.map(|entry| entry.diff.0).unwrap_or_default();
        let change = changes.into_iter().find(|change| change.table == TableName::Items && change.id == *id);
        let former = change.and_then(|change| Item::deserialize(change.before).ok());
        if let Some(former) = former.filter(|former| former.product.is_some()) {
            return Ok(Some(former));
        }
    }
    Ok(None)
}

/// Gives `item` the size of the product that it is or was, or else the typical size of its design.
fn reset_size(cx: &ToolContext, id: &Id, item: &mut Item) -> Result<()> {
    if item.product.is_none() {
        match find_former_product_item(cx, id)? {
            Some(former) => {
                (item.product, item.size, item.unstated) = (former.product, former.size, former.unstated);
                item.colorway = former.colorway;
            }
            None => {
                (item.size, item.unstated) =
                    (item.get_design().get_typical_size(item.kind), Dimension::list_missing([None::<f64>; 3]));
            }
        }
    }
    if let Some((product, variant)) = item.product.as_ref().and_then(|stored| find_listing(&cx.catalog, stored)) {
        let listed = product.to_item(variant, item.level.clone());
        (item.size, item.unstated) = (listed.size, listed.unstated);
    }
    Ok(())
}

impl EditTool for ResizeFurniture {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ItemOutput>> {
        let (id, mut item) = cx.find_item(&self.item)?;
        check_unlocked(&id, &item)?;
        let is_reset = self.reset == Some(true);
        if self.width_cm.or(self.depth_cm).or(self.height_cm).or(self.percent).is_none() && !is_reset {
            let suggestion = "Give width_cm, depth_cm, height_cm, percent or reset.";
            return Err(ToolError::invalid("The call gives no new size.", suggestion));
        }
        let old = item.size;
        if is_reset {
            reset_size(cx, &id, &mut item)?;
        }
        let base = item.size;
        let scale_length = |length: Mm| round_to_mm(f64::from(length) * self.percent.unwrap_or(100.0) / 100.0).max(1);
        let or_previous = |length_cm: Option<f64>, old| length_cm.map_or(old, convert_cm_to_mm);
        item.size = Size::new(
            or_previous(self.width_cm, scale_length(base.width)),
            or_previous(self.depth_cm, scale_length(base.depth)),
            or_previous(self.height_cm, base.height),
        );
        let floor = |size: Size| DVec2::new(size.width.into(), size.depth.into());
        let scale = floor(item.size) / floor(old);
        item.shape.outline.iter_mut().for_each(|point| *point = (point.to_vec2() * scale).into());
        let center =
            Point::from(item.at.to_vec2() + item.get_front_direction() * f64::from(item.size.depth - old.depth) / 2.0);
        item.at = Point(or_previous(self.x_cm, center.0), or_previous(self.y_cm, center.1));

        let omitted = Dimension::list_missing([self.width_cm, self.depth_cm, self.height_cm]);
        item.unstated.retain(|dimension| omitted.contains(dimension));
        let resized = item.size != base;
        let removed_product =
            item.product.take_if(|product| resized && product.store != alcove_catalog::builtin::STORE_ID);
        let note = removed_product.map(|_| "At this size it is no longer the shop's product.".to_owned());
        let summary = format!("Resized {}", format_definite_name(&item.name));
        let is_exact = self.x_cm.or(self.y_cm).is_some();
        let companions = if is_exact { CompanionScope::None } else { CompanionScope::Adjacent };
        let options = RelocationOptions { companions, ..Default::default() };
        let shift_note = relocate_items(cx, std::slice::from_ref(&id), options, |cx, layout, id| {
            let item = item.clone();
            Ok(if is_exact { PositionedItem { item, note: None } } else { shift_into_room(cx, layout, id, item) })
        })?;
        Ok(build_item_result(
            summary,
            id,
            note.into_iter().chain(shift_note).reduce(|first, second| first + " " + &second),
        ))
    }
}
