//! Moves of existing items, shared by drags, shortcuts and the inspector's fields.

use alcove_geometry::{
    Layout,
    layout::{
        attachments::move_attachments,
        measure::SideGap,
        nudge::translate_item,
        snap::{self, SnapSettings},
    },
};
use alcove_protocol::tools::{
    ToolCall,
    furnish::{MoveFurniture, PlaceFurniture, PositionParameters},
};
use alcove_scene::{Id, Item, Units, to_cm};
use leptos::prelude::*;

use crate::{
    client::{CallRequest, use_client},
    state::{use_display, use_document, use_ui},
};

/// The step of a nudge or a resize: 1 cm, or half an inch.
pub fn get_step_mm(units: Units) -> f64 {
    if units == Units::Imperial { 12.7 } else { 10.0 }
}

/// The selected items that are not locked and do not stand on another selected item.
pub fn list_movable_items() -> Vec<(Id, Item)> {
    let mut items = use_display().get_selected_items();
    items.retain(|(_, item)| !item.locked);
    let ids: Vec<_> = items.iter().map(|(id, _)| id.clone()).collect();
    items.retain(|(_, item)| !item.host.as_ref().is_some_and(|host| ids.contains(host)));
    items
}

/// Appends to `items` the items that stand on them, moved accordingly.
pub fn append_attached_items(layout: &Layout, mut items: Vec<(Id, Item)>) -> Vec<(Id, Item)> {
    let mut attached_items: Vec<_> = items.iter().flat_map(|(id, item)| move_attachments(layout, id, item)).collect();
    attached_items.retain(|(attached_id, _)| !items.iter().any(|(id, _)| id == attached_id));
    items.append(&mut attached_items);
    items
}

/// The exact pose of `item`, as the furnishing tools take it.
pub fn to_position(item: &Item) -> PositionParameters {
    PositionParameters {
        x_cm: Some(to_cm(item.at.0)),
        y_cm: Some(to_cm(item.at.1)),
        angle: Some(item.angle),
        bottom_cm: Some(to_cm(item.bottom)),
        host: item.host.as_ref().map(Id::to_string),
        ..Default::default()
    }
}

/// The input that places a new `item` at its pose and on its level. `input` says what the item is.
pub fn to_placement(item: &Item, input: PlaceFurniture) -> PlaceFurniture {
    PlaceFurniture {
        position: PositionParameters { level: Some(item.level.to_string()), ..to_position(item) },
        ..input
    }
}

/// Calls `move_furniture` for each item, and draws the items at their new poses until the reply.
pub fn move_items(mut items: Vec<(Id, Item)>, base_revision: Option<u64>, is_nudge: bool) {
    if items.is_empty() {
        return use_ui().show_error("It is locked. Unlock it to move it.");
    }
    let layout = use_document().layout.get_untracked();
    for (id, item) in &mut items {
        // Finds the new support of an item that has moved off its host.
        if item.host.is_some() && layout.get_item(id).is_some_and(|before| before.item.at != item.at) {
            *item = snap::snap_translation(&layout, id, item, item.at.to_vec2(), SnapSettings::OFF).item;
        }
    }
    let to_call = |(id, item): &(Id, Item)| {
        ToolCall::new(&MoveFurniture { item: id.to_string(), position: to_position(item), ..Default::default() })
    };
    let request = CallRequest::from_calls(items.iter().map(to_call).collect());
    let optimistic_items = append_attached_items(&layout, items);
    use_client().run_request(CallRequest { base_revision, is_nudge, optimistic_items, ..request });
}

/// Moves the item `id` so that the gap `side` is `length` mm. It does not snap.
pub fn set_item_gap(id: &Id, side: &SideGap, length: f64) {
    let shift = side.direction * (side.gap.distance - length);
    let moved = use_display().home.get_untracked().items.get(id).map(|item| (id.clone(), translate_item(item, shift)));
    move_items(moved.into_iter().collect(), None, false);
}
