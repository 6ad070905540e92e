//! An undo of the caller's own edit restores a state that the person has already had, so it removes only what the
//! caller added. It needs no confirmation for that.

use alcove_protocol::Result;
use alcove_scene::{Diff, TableName};

use crate::context::ToolContext;

/// An older edit is treated as anybody's.
const MAX_SEARCHED_RECEIPTS: usize = 50;

/// If `diff` undoes the caller's own edit and nobody else has edited since, the part of it that may still need a
/// confirmation: its changes to items that others placed.
pub(super) fn filter_own_undo(cx: &ToolContext, diff: &Diff) -> Result<Option<Diff>> {
    let Some(chain) = cx.reverses.as_ref().filter(|chain| chain.in_effect) else { return Ok(None) };
    let actor = &cx.call.caller.actor;
    let receipts = cx.resources.store().list_receipts(cx.get_home_id(), None, MAX_SEARCHED_RECEIPTS)?;
    let is_own = receipts.iter().take_while(|receipt| receipt.actor == *actor).any(|receipt| receipt.id == chain.root);
    let changes = diff
        .0
        .iter()
        .filter(|change| change.table == TableName::Items && change.before["placed_by"] != actor.get_display_name());
    Ok(is_own.then(|| Diff(changes.cloned().collect())))
}
