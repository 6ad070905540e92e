use alcove_protocol::{
    messages::TabCommand,
    tools::view::{RequestShare, RequestShareOutput},
};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<RequestShare>(ToolGroup::Together) }

impl ViewTool for RequestShare {
    fn run(self, cx: &mut ToolContext) -> Result<RequestShareOutput> {
        let opened = cx.queue_command(TabCommand::OpenShare).is_ok();
        let hint = match opened {
            true => "The person's page shows the Share dialog, where they make a link to view or to edit.",
            false => "Give the person `url`, where they make a link to view or to edit. It is not itself the link.",
        };
        Ok(RequestShareOutput { opened, url: cx.get_page_url("#share"), hint: hint.into() })
    }
}
