use alcove_protocol::tools::furnish::{RestoreFurniture, RestoreFurnitureOutput};
use alcove_scene::{Item, TableName};

use crate::{prelude::*, services::placement::format_item_list};

inventory::submit! { ToolDefinition::from_edit::<RestoreFurniture>(ToolGroup::Furnish) }

/// The number of recent receipts that are searched for a removal.
const MAX_SEARCHED_RECEIPTS: usize = 200;
const MAX_RESTORED_LIST_CHARS: usize = 500;

impl EditTool for RestoreFurniture {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<RestoreFurnitureOutput>> {
        let room = cx.find_room_or_all(self.room.as_deref())?.cloned();
        let store = cx.resources.store();
        let recent = || {
            store
                .list_receipts(cx.get_home_id(), None, MAX_SEARCHED_RECEIPTS)
                .map(|all| all.iter().map(|receipt| receipt.id).collect())
        };
        for receipt in self.receipt.map_or_else(recent, |id| Ok(vec![id]))? {
            let changes = store.get_log_entry(cx.get_home_id(), receipt)?.map(|entry| entry.diff.0).unwrap_or_default();
            let missing: Vec<(Id, Item)> = changes
                .into_iter()
                .filter(|change| {
                    change.table == TableName::Items && change.is_removal() && !cx.home.items.contains(&change.id)
                })
                .filter_map(|change| Some((change.id, serde_json::from_value::<Item>(change.before).ok()?)))
                .filter(|(_, item)| cx.home.levels.contains(&item.level))
                .filter(|(_, item)| {
                    room.as_ref().is_none_or(|room| room.level == item.level && room.contains(item.at.to_vec2()))
                })
                .collect();
            if !missing.is_empty() {
                return Ok(restore_items(cx, missing));
            }
        }
        let suggestion = "The history lists each removal. Name one by its `receipt`.";
        Err(match self.receipt {
            Some(id) => ToolError::invalid_parameter(
                "receipt",
                "name a removal of furniture that is still absent",
                id,
                suggestion,
            ),
            None => ToolError::invalid("No removed furniture was found.", suggestion),
        })
    }
}

fn restore_items(cx: &mut ToolContext, missing: Vec<(Id, Item)>) -> EditResult<RestoreFurnitureOutput> {
    let ids: Vec<_> = missing.iter().map(|(id, _)| id.clone()).collect();
    for (id, mut item) in missing {
        item.host.take_if(|host| !ids.contains(host) && !cx.home.contains(host));
        cx.home.items.insert(id, item);
    }
    let summary = format!("Put back {}", format_item_list(cx, &ids));
    let (restored, more_restored) = truncate_rows(&RestoreFurnitureOutput::default(), ids, MAX_RESTORED_LIST_CHARS);
    EditResult::new(summary, RestoreFurnitureOutput { restored, more_restored })
}
