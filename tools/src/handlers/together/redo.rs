use alcove_protocol::tools::together::{Redo, ReversalOutput};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<Redo>(ToolGroup::Together).with_nesting_disabled() }

impl EditTool for Redo {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ReversalOutput>> {
        cx.reverse_receipt(self.receipt, false)
    }
}
