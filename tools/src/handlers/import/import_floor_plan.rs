use alcove_protocol::tools::import::{ImportFloorPlan, ImportFloorPlanOutput, ScaleSource};
use alcove_scene::Units;

use super::source::{ImportedHome, import_home};
use crate::{
    prelude::*,
    uploads::{ParsedFile, UploadedPlan},
};

inventory::submit! { ToolDefinition::from_global::<ImportFloorPlan>(ToolGroup::Build).with_untrusted_output() }

impl GlobalTool for ImportFloorPlan {
    fn run(self, resources: &EngineResources, call: &ToolInvocation) -> Result<ImportFloorPlanOutput> {
        let ImportedHome { mut home, report, upload } =
            import_home(&self.source, resources, call, call.caller.home_id.as_deref())?;
        if let Some(name) = self.name {
            home.settings.name = name;
        }
        // A plan states no preference, so it takes the units of the home from which it was imported.
        let origin = call.caller.home_id.as_deref().and_then(|id| resources.homes().find(&call.caller.scope, id).ok());
        if let (Some(origin), ParsedFile::Plan(_), Units::Metric) = (origin, &upload.parsed_file, home.settings.units) {
            home.settings.units = origin.get_confirmed_home().0.settings.units;
        }
        call.cancellation.check_cancelled()?;
        let created = resources.homes().create(&call.caller.scope, home)?;
        // The upload is kept so that `replace_floor_plan` can correct an uncertain scale.
        if matches!(&upload.parsed_file, ParsedFile::Plan(plan) if plan.scale.source != ScaleSource::File) {
            resources.imports().store_upload(UploadedPlan { home_id: created.id.clone(), is_imported: true, ..upload });
        }
        Ok(ImportFloorPlanOutput { created: describe_created_home(resources, &created), report })
    }
}
