use alcove_protocol::tools::build::{RemoveOpening, RemoveOpeningOutput};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<RemoveOpening>(ToolGroup::Build).with_consequential_hint() }

impl EditTool for RemoveOpening {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<RemoveOpeningOutput>> {
        let id = cx.find_opening(&self.opening)?;
        let label = cx.home.openings.remove(&id).map_or("opening", |opening| opening.kind.get_label());
        Ok(EditResult::new(format!("Removed the {label}"), RemoveOpeningOutput { removed: id }))
    }
}
