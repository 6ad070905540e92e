use alcove_protocol::{
    messages::TabCommand,
    tools::view::{SetMode, SetModeOutput},
};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<SetMode>(ToolGroup::View) }

impl ViewTool for SetMode {
    fn run(self, cx: &mut ToolContext) -> Result<SetModeOutput> {
        cx.queue_command(TabCommand::SetMode(self.mode))?;
        Ok(SetModeOutput { mode: self.mode })
    }
}
