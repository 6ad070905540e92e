use alcove_protocol::tools::{renovation::SetBaseline, variants::SaveVariantOutput};
use alcove_scene::BASELINE_ID;

use crate::{prelude::*, services::variants::insert_variant};

inventory::submit! { ToolDefinition::from_edit::<SetBaseline>(ToolGroup::Together).with_consequential_hint() }

impl EditTool for SetBaseline {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SaveVariantOutput>> {
        if cx.home.contains(BASELINE_ID) && !cx.home.variants.contains(BASELINE_ID) {
            return Err(ToolError::invalid(
                "A room has the id baseline.",
                "Remove that room and add it under another name.",
            ));
        }
        let variant = cx.home.to_variant("As it stands".into(), true);
        let output = SaveVariantOutput { variant: insert_variant(cx, BASELINE_ID.into(), variant) };
        Ok(EditResult::new("Marked the home as it stands", output))
    }
}
