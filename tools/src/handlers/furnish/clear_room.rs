use alcove_geometry::labels::format_definite_name;
use alcove_protocol::tools::furnish::{ClearFurnitureOutput, ClearRoom};

use crate::{prelude::*, services::placement::clear_furniture};

inventory::submit! { ToolDefinition::from_edit::<ClearRoom>(ToolGroup::Furnish).with_consequential_hint() }

impl EditTool for ClearRoom {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ClearFurnitureOutput>> {
        let (id, plan) = (cx.find_room(&self.room)?.id.clone(), cx.plan.clone());
        let label = cx.home.rooms.get(&id).map(|room| format_definite_name(&room.name)).unwrap_or_default();
        Ok(clear_furniture(cx, &label, self.everything, |item| {
            plan.find_item_room(item).is_some_and(|room| room.id == id)
        }))
    }
}
