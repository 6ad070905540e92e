use alcove_protocol::tools::together::{ReversalOutput, Undo};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<Undo>(ToolGroup::Together).with_nesting_disabled() }

impl EditTool for Undo {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ReversalOutput>> {
        cx.reverse_receipt(self.receipt, true)
    }
}
