//! Positions and removes items.

use std::collections::BTreeSet;

use alcove_geometry::{
    checks::{self, alternatives::RejectedPlacement},
    labels::{format_definite_name, format_heading},
    layout::{
        Layout,
        anchor::{self, AnchorError, PlacementAnchor},
        attachments::move_attachments,
        containment::constrain_to_room,
        nudge::{is_valid_item_pose, translate_item},
        snap::{self, SnapSettings},
        window_covering,
    },
};
use alcove_protocol::{
    Result, ToolError,
    tools::furnish::{ClearFurnitureOutput, ItemOutput, PositionParameters},
};
use alcove_scene::{CONTACT_TOLERANCE_MM, Id, Item, Point, normalize_angle, round_to_mm};
use glam::DVec2;

use super::{
    blocked::build_blocked_error,
    describe::{self, describe_placed_item},
    free_spot::avoid_warnings,
    wall_mounting::mount_on_wall,
};
use crate::{commit::EditResult, context::ToolContext};

/// An item at its new pose, with a `note` if that differs from the request.
pub struct PositionedItem {
    pub item: Item,
    pub note: Option<String>,
}

/// `position.anchor` for the item `id`, with ids in place of its references.
fn resolve_references(position: &PositionParameters, cx: &ToolContext, id: &Id) -> Result<PlacementAnchor> {
    let mut anchor = position.anchor.clone().unwrap_or_default();
    let requested_room = position.room.as_deref().map(|room| cx.find_room(room)).transpose()?;
    let room = requested_room.or_else(|| cx.plan.find_item_room(cx.home.items.get(id)?));
    for reference in anchor.get_references_mut() {
        *reference = room.map_or_else(|| cx.find_object(reference), |room| cx.find_object_in_room(room, reference))?;
    }
    if let Some(wall) = room.zip(anchor.wall.as_deref()).and_then(|(room, name)| cx.find_described_wall(room, name)) {
        anchor.wall = Some(wall.run.name.clone());
        anchor.facing = anchor.facing.or(wall.faced_id.filter(|faced_id| faced_id != id));
    }
    Ok(anchor)
}

/// The records that `position.anchor` for the item `id` refers to.
pub fn list_anchor_ids(position: &PositionParameters, cx: &ToolContext, id: &Id) -> Result<Vec<Id>> {
    Ok(resolve_references(position, cx, id)?.get_references_mut().into_iter().map(|id| id.clone()).collect())
}

/// Resolves `position.anchor`, or finds a free position if there is none. With `allow_blocked`, a blocked pose is
/// returned instead of an error.
pub fn position_by_anchor(
    position: &PositionParameters,
    cx: &ToolContext,
    layout: &Layout,
    id: &Id,
    item: &Item,
    allow_blocked: bool,
) -> Result<PositionedItem> {
    let mut anchor = resolve_references(position, cx, id)?;
    let requested_room = position.room.as_deref().map(|room| cx.find_room(room)).transpose()?;
    let current = cx.home.items.get(id).and_then(|item| cx.plan.find_item_room(item));
    anchor.angle = anchor.angle.or(position.angle);
    let implied = anchor::infer_room(layout, &anchor).and_then(|room| cx.plan.get_room(&room));
    let single = cx.plan.rooms.first().filter(|_| cx.plan.rooms.len() == 1);
    let Some(room) = requested_room.or(implied).or(current).or(single) else {
        let rooms: Vec<_> = cx.plan.rooms.iter().map(|room| &room.id).collect();
        let suggestion = if rooms.is_empty() { "This home has no rooms yet: use create_room." } else { "Add `room`." };
        return Err(ToolError::invalid("The call does not say which room.", suggestion)
            .with_parameter("room")
            .with_field("alternatives", rooms));
    };
    let bottom = position.bottom_cm.map(convert_cm_to_mm);
    let mut item = Item { level: room.level.clone(), bottom: bottom.unwrap_or(item.bottom), ..item.clone() };
    mount_on_wall(&cx.home, room, &mut item, &mut anchor, bottom);
    match anchor::resolve_anchor(layout, room, id, &item, &anchor) {
        Ok(placed) if anchor == PlacementAnchor::default() && !cx.is_called_by_person() => {
            let placed = avoid_warnings(layout, room, id, &item, placed);
            Ok(PositionedItem { item: placed.item, note: placed.note })
        }
        Ok(placed) => Ok(PositionedItem { item: placed.item, note: placed.note }),
        Err(AnchorError::Invalid { detail, suggestion }) => Err(ToolError::invalid(detail, suggestion)),
        Err(AnchorError::UnknownWall { name, alternatives }) => {
            Err(ToolError::not_found("wall of that room", &name, alternatives.iter().map(|name| (name.as_str(), ""))))
        }
        Err(AnchorError::Blocked { requested: is_included, .. }) if allow_blocked => {
            Ok(PositionedItem { item: *is_included, note: None })
        }
        Err(AnchorError::Blocked { detail, requested: is_included }) => {
            let retry =
                |layout: &Layout, item: &Item| Some(anchor::resolve_anchor(layout, room, id, item, &anchor).ok()?.item);
            let conflicts = checks::find_hard_conflicts(layout, &layout.build_placed_item(id.clone(), *is_included));
            Err(build_blocked_error(
                detail,
                &conflicts,
                Some(RejectedPlacement { layout, room, id, item: &item, retry: &retry }),
            ))
        }
    }
}

/// Moves `item` to the coordinates in `position`. It rests on whatever is there, unless `position.host` is given.
pub fn position_at_coordinates(
    position: &PositionParameters,
    cx: &ToolContext,
    layout: &Layout,
    id: &Id,
    mut item: Item,
) -> Result<PositionedItem> {
    if position.anchor.as_ref().is_some_and(|anchor| *anchor != PlacementAnchor::default()) {
        return Err(ToolError::invalid(
            "The call gives both an anchor and coordinates or a shift.",
            "Give one of them.",
        )
        .with_parameter("anchor"));
    }
    item.at =
        Point(position.x_cm.map_or(item.at.0, convert_cm_to_mm), position.y_cm.map_or(item.at.1, convert_cm_to_mm));
    item.angle = normalize_angle(position.angle.unwrap_or(item.angle));
    if let Some(level) = &position.level {
        item.level = cx.find_level(Some(level))?;
    } else if let Some(room) = &position.room {
        item.level = cx.find_room(room)?.level.clone();
    }
    let moved = cx.home.items.get(id).is_none_or(|before| before.at != item.at);
    if let Some(host) = &position.host {
        let host = cx.find_object(host)?;
        item.bottom = cx.home.items.get(&host).map_or(item.bottom, Item::get_top);
        item.host = Some(host);
    } else if moved {
        let resting = snap::snap_translation(layout, id, &item, item.at.to_vec2(), SnapSettings::OFF).item;
        item.host =
            resting.host.filter(|_| position.bottom_cm.is_none_or(|bottom| convert_cm_to_mm(bottom) == resting.bottom));
        item.bottom = resting.bottom;
    }
    item.bottom = position.bottom_cm.map_or(item.bottom, convert_cm_to_mm);
    let item = window_covering::refit_to_new_window(layout, cx.home.items.get(id), &item).unwrap_or(item);
    Ok(PositionedItem { item, note: None })
}

/// Shifts a rotated or resized `item` out of the walls of its room. An agent's item is shifted only if it then fits,
/// so that a refusal describes the requested pose.
pub fn shift_into_room(cx: &ToolContext, layout: &Layout, id: &Id, item: Item) -> PositionedItem {
    let mut changed = [(id.clone(), item.clone())];
    let shift = constrain_to_room(layout, &mut changed);
    let [(_, moved)] = changed;
    if moved == item || !cx.is_called_by_person() && !is_valid_item_pose(layout, id, &moved) {
        return PositionedItem { item, note: None };
    }
    let (distance, direction) =
        (layout.settings().units.format_length(shift.length()), format_heading(layout.settings().north, shift));
    PositionedItem { item: moved, note: Some(format!("Moved {distance} {direction} to stay in the room.")) }
}

/// Converts an input length to the document's whole millimeters.
pub fn convert_cm_to_mm(length_cm: f64) -> alcove_scene::Mm {
    round_to_mm(length_cm * 10.0)
}

/// Writes `item` to the draft, and moves the items that stand on it. For an agent, a pose with an error-level conflict
/// fails.
pub fn write_item(cx: &mut ToolContext, layout: &Layout, id: &Id, item: Item) -> Result<()> {
    let item = super::made_to_measure::choose_price_band(&cx.catalog, item);
    if !cx.is_called_by_person() {
        let piece = layout.build_placed_item(id.clone(), item.clone());
        let conflicts = checks::find_hard_conflicts(layout, &piece);
        if let Some(first) = conflicts.first() {
            let before = cx.home.items.get(id);
            // An alternative size keeps the item's back in place, as `resize_furniture` does.
            let back = |item: &Item| item.to_plan(DVec2::NEG_Y * f64::from(item.size.depth) / 2.0);
            let keeps_back = before.is_some_and(|before| back(before).distance(back(&item)) < CONTACT_TOLERANCE_MM);
            let retry = |layout: &Layout, candidate: &Item| {
                let candidate =
                    translate_item(candidate, if keeps_back { back(&item) - back(candidate) } else { DVec2::ZERO });
                let mut changed = [(id.clone(), candidate)];
                if keeps_back && before.is_some_and(|before| before.size != item.size) {
                    constrain_to_room(layout, &mut changed);
                }
                let [(_, candidate)] = changed;
                is_valid_item_pose(layout, id, &candidate).then_some(candidate)
            };
            let room = cx.plan.find_item_room(&item).or_else(|| cx.plan.find_item_room(before?));
            let refused = room.map(|room| RejectedPlacement { layout, room, id, item: &item, retry: &retry });
            return Err(build_blocked_error(first.detail.clone(), &conflicts, refused));
        }
    }
    for (hosted_item, pose) in move_attachments(layout, id, &item) {
        cx.home.items.insert(hosted_item, pose);
    }
    cx.home.items.insert(id.clone(), item);
    Ok(())
}

pub fn check_unlocked(id: &Id, item: &Item) -> Result<()> {
    match item.locked {
        true => Err(ToolError::blocked(
            format!("\"{}\" is locked.", describe::truncate_name(&item.name)),
            "Unlock it first.",
        )
        .with_field("item", id)),
        false => Ok(()),
    }
}

/// Removes the items `ids`. Items that stood on them are moved to the floor.
pub fn remove_items(cx: &mut ToolContext, ids: &[Id]) {
    let ids: BTreeSet<_> = ids.iter().collect();
    cx.home.items.retain(|id, _| !ids.contains(id));
    let loses_host = |(_, item): &(&Id, &Item)| item.host.as_ref().is_some_and(|host| ids.contains(host));
    let hosted_items: Vec<_> =
        cx.home.items.iter().filter(loses_host).map(|(id, item)| (id.clone(), item.clone())).collect();
    for (id, hosted_item) in hosted_items {
        cx.home.items.insert(id, Item { host: None, bottom: 0, ..hosted_item });
    }
}

/// Removes the furniture that `is_included` accepts. Locked and owned items stay unless `everything` is set.
pub fn clear_furniture(
    cx: &mut ToolContext,
    label: &str,
    everything: bool,
    is_included: impl Fn(&Item) -> bool,
) -> EditResult<ClearFurnitureOutput> {
    let (removed, kept): (Vec<_>, Vec<_>) = cx
        .home
        .iter_furniture()
        .filter(|(_, item)| is_included(item))
        .partition(|(_, item)| everything || !(item.locked || item.owned));
    let (removed, kept): (Vec<Id>, _) = (removed.into_iter().map(|(id, _)| id.clone()).collect(), kept.len());
    remove_items(cx, &removed);
    let hint = "restore_furniture brings them back.".into();
    EditResult::new(
        format!("Cleared {label}"),
        ClearFurnitureOutput { removed: removed.len(), kept_locked_or_owned: kept, hint },
    )
}

/// Names `ids` in a summary: "the sofa", or "3 pieces".
pub fn format_item_list(cx: &ToolContext, ids: &[Id]) -> String {
    match ids {
        [single] => cx.home.items.get(single).map_or_else(|| "a piece".into(), |item| format_definite_name(&item.name)),
        _ => format!("{} pieces", ids.len()),
    }
}

/// Builds the result of a tool that changed the item `id`.
pub fn build_item_result(summary: String, id: Id, note: Option<String>) -> EditResult<ItemOutput> {
    EditResult::from_output_builder(summary, move |cx| ItemOutput { item: describe_placed_item(cx, &id), note })
}
