use alcove_protocol::{
    messages::Actor,
    tools::read::{GetSelection, GetSelectionOutput, LastMove, SelectedObject},
};
use alcove_scene::TableName;

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetSelection>(ToolGroup::Read).with_untrusted_output() }

/// How many of the latest receipts are searched for a move.
const MAX_SEARCHED_RECEIPTS: usize = 50;
const MAX_MOVED_ITEMS: usize = 5;

/// `None` for a caller who may not read the history.
fn find_last_move(cx: &ToolContext) -> Result<Option<LastMove>> {
    if !cx.call.caller.scope.can_edit() {
        return Ok(None);
    }
    let store = cx.resources.store();
    for receipt in store.list_receipts(cx.get_home_id(), None, MAX_SEARCHED_RECEIPTS)? {
        if receipt.undone || receipt.undoes.is_some() {
            continue;
        }
        let Some(entry) = store.get_log_entry(cx.get_home_id(), receipt.id)? else { continue };
        let moves = entry.diff.0.iter().filter(|change| {
            change.table == TableName::Items
                && !change.is_insertion()
                && cx.home.items.contains(&change.id)
                && change.before["size"] == change.after["size"]
                && ["at", "angle", "level"].iter().any(|field| change.before[field] != change.after[field])
        });
        let moved_ids: Vec<&Id> = moves.map(|change| &change.id).collect();
        let is_carried = |id: &Id| {
            cx.home.items.get(id).and_then(|item| item.host.as_ref()).is_some_and(|it| moved_ids.contains(&it))
        };
        let items: Vec<Id> =
            moved_ids.iter().filter(|id| !is_carried(id)).take(MAX_MOVED_ITEMS).map(|&id| id.clone()).collect();
        if !items.is_empty() {
            let by = if receipt.actor == Actor::Person { "person" } else { receipt.actor.get_display_name() }.into();
            let seconds_ago = get_unix_time_ms().saturating_sub(receipt.time) / 1000;
            return Ok(Some(LastMove { items, by, receipt: receipt.id, seconds_ago }));
        }
    }
    Ok(None)
}

impl QueryTool for GetSelection {
    fn run(self, cx: &ToolContext) -> Result<GetSelectionOutput> {
        let last_moved = find_last_move(cx)?;
        let Some(tab) = &cx.tab else {
            let hint = format!("No page has this home open. It is at {}", cx.get_page_url(""));
            return Ok(GetSelectionOutput { hint: Some(hint), last_moved, ..Default::default() });
        };
        let rows = cx.get_selection().into_iter().map(|id| {
            match (cx.home.items.get(&id), cx.plan.get_room(&id), cx.plan.get_opening(&id)) {
                (Some(item), ..) => SelectedObject::Item(describe_item(cx, &id, item).into()),
                (_, Some(room), _) => SelectedObject::Room(describe_room(cx, room).into()),
                (.., Some(opening)) => SelectedObject::Opening {
                    id,
                    kind: opening.kind,
                    width_cm: to_cm(opening.get_width()),
                    rooms: opening.rooms.clone(),
                },
                _ => SelectedObject::Other { id },
            }
        });
        let (mode, view, level) = (Some(tab.mode), Some(tab.view), Some(tab.level.clone()));
        let hovered = tab.hover.clone().filter(|id| cx.home.contains(id));
        let output = GetSelectionOutput { mode, view, level, hovered, last_moved, ..Default::default() };
        let mut pager = Pager::new(&output, self.cursor);
        Ok(GetSelectionOutput { selection: pager.take_rows(rows), next_page: pager.into_next_page(), ..output })
    }
}
