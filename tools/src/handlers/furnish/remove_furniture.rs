use alcove_protocol::tools::furnish::{RemoveFurniture, RemoveFurnitureOutput};
use alcove_scene::Item;

use crate::{
    prelude::*,
    services::placement::{check_unlocked, format_item_list, remove_items},
};

inventory::submit! { ToolDefinition::from_edit::<RemoveFurniture>(ToolGroup::Furnish).with_consequential_hint() }

const MAX_REMOVED_LIST_CHARS: usize = 600;
const MAX_LOWERED_LIST_CHARS: usize = 200;

impl EditTool for RemoveFurniture {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<RemoveFurnitureOutput>> {
        let ids = cx.find_items(&self.items)?;
        // Other callers get a confirmation request. The person's calls never do, so the lock itself refuses them.
        if cx.is_called_by_person() {
            for (id, item) in cx.home.items.iter().filter(|(id, _)| ids.contains(id)) {
                check_unlocked(id, item)?;
            }
        }
        let summary = format!("Removed {}", format_item_list(cx, &ids));
        let loses_host =
            |(id, item): &(&Id, &Item)| !ids.contains(id) && item.host.as_ref().is_some_and(|host| ids.contains(host));
        let lowered_ids: Vec<_> = cx.home.items.iter().filter(loses_host).map(|(id, _)| id.clone()).collect();
        remove_items(cx, &ids);
        let mut output = RemoveFurnitureOutput { pieces_left: cx.home.iter_furniture().count(), ..Default::default() };
        (output.removed, output.more_removed) = truncate_rows(&output, ids, MAX_REMOVED_LIST_CHARS);
        (output.put_on_floor, output.more_put_on_floor) = truncate_rows(&output, lowered_ids, MAX_LOWERED_LIST_CHARS);
        Ok(EditResult::new(summary, output))
    }
}
