use alcove_geometry::{Layout, labels::format_definite_name, layout::nudge::is_valid_item_pose};
use alcove_protocol::tools::furnish::{ItemOutput, MoveFurniture, PositionParameters};
use alcove_scene::{Item, Point};

use crate::{
    prelude::*,
    services::{
        placement::{
            PositionedItem, build_item_result, check_unlocked, convert_cm_to_mm, list_anchor_ids,
            position_at_coordinates, position_by_anchor, shift_into_room,
        },
        relocation::{CompanionScope, RelocationOptions, relocate_items},
        shop::replacement::position_replacement,
    },
};

inventory::submit! { ToolDefinition::from_edit::<MoveFurniture>(ToolGroup::Furnish) }

fn find_requested_pose(
    input: &MoveFurniture,
    cx: &ToolContext,
    layout: &Layout,
    id: &Id,
    before: &Item,
) -> Result<PositionedItem> {
    let position = &input.position;
    let shifts = input.dx_cm.or(input.dy_cm).or(input.turn).is_some();
    let adjusts =
        position.angle.or(position.bottom_cm).is_some() || position.host.is_some() || position.level.is_some();
    let changes_room = position.room.is_some() && !adjusts;
    if !shifts && !position.is_exact() && (position.anchor.is_some() || changes_room) {
        return position_by_anchor(position, cx, layout, id, before, cx.is_called_by_person());
    }
    if !(shifts || adjusts || position.is_exact()) {
        return Err(ToolError::invalid(
            "The call does not say where to.",
            "Give an anchor, a room, a shift or a turn.",
        ));
    }
    let mut item = before.clone();
    item.at =
        Point(item.at.0 + input.dx_cm.map_or(0, convert_cm_to_mm), item.at.1 + input.dy_cm.map_or(0, convert_cm_to_mm));
    item.angle += input.turn.unwrap_or(0.0);
    let positioned = position_at_coordinates(position, cx, layout, id, item)?;
    let is_rotation = !position.is_exact()
        && (positioned.item.at, &positioned.item.level) == (before.at, &before.level)
        && positioned.item.angle != before.angle;
    Ok(if is_rotation { shift_into_room(cx, layout, id, positioned.item) } else { positioned })
}

/// The pose of `item` where `other` stood, or else wherever it fits against the same wall.
fn find_swapped_pose(cx: &ToolContext, layout: &Layout, id: &Id, item: &Item, other: &Item) -> Result<PositionedItem> {
    let unhosted = Item {
        bottom: if item.host.is_some() && !item.kind.is_wall_mounted() { 0 } else { item.bottom },
        ..item.clone()
    };
    let mut swapped = position_replacement(layout, id, unhosted.clone(), other);
    if item.kind.is_wall_mounted() && other.kind.is_wall_mounted() {
        swapped.host.clone_from(&other.host);
    }
    let room = cx.plan.find_item_room(other);
    let is_in_room = cx.plan.find_item_room(&swapped).map(|room| &room.id) == room.map(|room| &room.id);
    if is_in_room
        && is_valid_item_pose(layout, id, &swapped)
        && (swapped.host.is_some() || !item.kind.is_wall_mounted())
    {
        return Ok(PositionedItem { item: swapped, note: None });
    }
    let mut position = PositionParameters { room: room.map(|room| room.id.to_string()), ..Default::default() };
    position.anchor.get_or_insert_default().wall =
        room.and_then(|room| room.find_run_behind(other)).map(|run| run.name.clone());
    position_by_anchor(&position, cx, layout, id, &unhosted, cx.is_called_by_person())
}

impl EditTool for MoveFurniture {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ItemOutput>> {
        let (id, before) = cx.find_item(&self.item)?;
        check_unlocked(&id, &before)?;
        let is_relocation = self.position.anchor.is_some() || self.position.room.is_some() || self.swap_with.is_some();
        let companions = match self.alone.unwrap_or(self.position.is_exact()) {
            true => CompanionScope::None,
            false if is_relocation => CompanionScope::All,
            false => CompanionScope::Adjacent,
        };
        let options = RelocationOptions {
            companions,
            is_rearranging: Some(self.position.rearrange == Some(true)),
            anchor_ids: list_anchor_ids(&self.position, cx, &id)?,
        };
        let name = format_definite_name(&before.name);
        let Some(reference) = &self.swap_with else {
            let note = relocate_items(cx, std::slice::from_ref(&id), options, |cx, layout, id| {
                find_requested_pose(&self, cx, layout, id, &before)
            })?;
            let is_turned =
                cx.home.items.get(&id).is_some_and(|item| item.at == before.at && item.angle != before.angle);
            return Ok(build_item_result(format!("{} {name}", if is_turned { "Turned" } else { "Moved" }), id, note));
        };
        let has_position = self.position
            != PositionParameters { rearrange: self.position.rearrange, ..Default::default() }
            || self.dx_cm.or(self.dy_cm).or(self.turn).is_some();
        let (other_id, other) = cx.find_item(reference)?;
        if has_position || other_id == id {
            let requirement = "name another piece, and come without a position";
            return Err(ToolError::invalid_parameter(
                "swap_with",
                requirement,
                reference,
                "Give only `item` beside it.",
            ));
        }
        check_unlocked(&other_id, &other)?;
        let note =
            relocate_items(cx, &[id.clone(), other_id], options, |cx, layout, moved_id| match *moved_id == id {
                true => find_swapped_pose(cx, layout, moved_id, &before, &other),
                false => find_swapped_pose(cx, layout, moved_id, &other, &before),
            })?;
        Ok(build_item_result(format!("Swapped {name} and {}", format_definite_name(&other.name)), id, note))
    }
}
