use alcove_protocol::{
    messages::TabCommand,
    tools::view::{FocusObject, FocusObjectOutput},
};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<FocusObject>(ToolGroup::View) }

impl ViewTool for FocusObject {
    fn run(self, cx: &mut ToolContext) -> Result<FocusObjectOutput> {
        let id = cx.find_object(&self.object)?;
        if cx.home.rooms.contains(&id) {
            // An unenclosed room has no shape for the camera to frame.
            cx.find_room(&id)?;
        }
        cx.queue_command(TabCommand::Focus(id.clone()))?;
        Ok(FocusObjectOutput { focused: id })
    }
}
