use alcove_protocol::tools::import::{ReplaceFloorPlan, ReplaceFloorPlanOutput};

use super::source::{ImportedHome, import_home};
use crate::{prelude::*, services::building::replace_building};

inventory::submit! { ToolDefinition::from_prepared_edit::<ReplaceFloorPlan>(ToolGroup::Build).with_untrusted_output().with_consequential_hint() }

impl PreparedEditTool for ReplaceFloorPlan {
    type Prepared = ImportedHome;

    fn prepare(&self, cx: &ToolContext) -> Result<ImportedHome> {
        import_home(&self.source, cx.resources, cx.call, Some(&cx.open_home.id))
    }

    fn run(self, imported: ImportedHome, cx: &mut ToolContext) -> Result<EditResult<ReplaceFloorPlanOutput>> {
        replace_building(cx, &imported.home);
        let output = ReplaceFloorPlanOutput { report: imported.report, rooms: imported.home.rooms.len() };
        Ok(EditResult::new("Replaced the home with an imported plan", output))
    }
}
