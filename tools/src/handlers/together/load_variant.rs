use alcove_protocol::tools::variants::{LoadVariant, LoadVariantOutput};

use super::find_variant;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<LoadVariant>(ToolGroup::Together) }

impl EditTool for LoadVariant {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<LoadVariantOutput>> {
        let (id, variant) = find_variant(cx, &self.variant)?;
        cx.home = cx.plan.apply_variant(&cx.home, &variant);
        let output = LoadVariantOutput { variant: id, pieces: cx.home.iter_furniture().count() };
        Ok(EditResult::new(format!("Went to the layout \"{}\"", variant.name), output))
    }
}
