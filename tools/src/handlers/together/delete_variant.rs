use alcove_protocol::tools::variants::{DeleteVariant, DeleteVariantOutput};

use super::find_variant;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<DeleteVariant>(ToolGroup::Together).with_consequential_hint() }

impl EditTool for DeleteVariant {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<DeleteVariantOutput>> {
        let (id, variant) = find_variant(cx, &self.variant)?;
        cx.home.variants.remove(&id);
        Ok(EditResult::new(
            format!("Deleted the layout \"{}\"", variant.name),
            DeleteVariantOutput { variants_left: cx.home.variants.len() },
        ))
    }
}
