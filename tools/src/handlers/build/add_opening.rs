use alcove_protocol::tools::build::{AddOpening, OpeningOutput};
use alcove_scene::{Opening, OpeningKind};

use super::opening::{apply_parameters, build_opening_result};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<AddOpening>(ToolGroup::Build).with_effect(ToolEffect::Additive) }

impl EditTool for AddOpening {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<OpeningOutput>> {
        let (kind, default_opening) = (self.kind, Opening::new(Id::default(), self.kind));
        let opening = apply_parameters(&self.parameters, cx, default_opening, None, None)?;
        let id = cx.home.allocate_id(kind.get_id_prefix());
        cx.home.openings.insert(id.clone(), opening);
        let article = if kind == OpeningKind::Opening { "an" } else { "a" };
        Ok(build_opening_result(&self.parameters, cx, format!("Added {article} {}", kind.get_label()), id))
    }
}
