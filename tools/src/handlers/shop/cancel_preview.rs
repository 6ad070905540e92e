use alcove_protocol::tools::shop::{CancelPreview, CancelPreviewOutput};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<CancelPreview>(ToolGroup::Shop).with_gate(ToolGate::Preview) }

impl ViewTool for CancelPreview {
    fn run(self, cx: &mut ToolContext) -> Result<CancelPreviewOutput> {
        let product = cx.preview.take().and_then(|preview| preview.item.product);
        Ok(CancelPreviewOutput { cancelled: product.map(|product| product.id) })
    }
}
