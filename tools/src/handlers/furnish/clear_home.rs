use alcove_protocol::tools::furnish::{ClearFurnitureOutput, ClearHome};

use crate::{prelude::*, services::placement::clear_furniture};

inventory::submit! { ToolDefinition::from_edit::<ClearHome>(ToolGroup::Furnish).with_consequential_hint() }

impl EditTool for ClearHome {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ClearFurnitureOutput>> {
        Ok(clear_furniture(cx, "the whole home", self.everything, |_| true))
    }
}
