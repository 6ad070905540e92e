use alcove_protocol::tools::{build::ApplyTemplate, homes::CreateHome};
use alcove_scene::Home;

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_global::<CreateHome>(ToolGroup::Together) }

impl GlobalTool for CreateHome {
    fn run(self, resources: &EngineResources, call: &ToolInvocation) -> Result<CreatedHome> {
        let scope = &call.caller.scope;
        let mut home = match (&self.template, &self.copy_of) {
            (None, None) => Home::new(""),
            (Some(template), None) => {
                resources
                    .run_tool_on_unstored_home(
                        Home::new(""),
                        &ApplyTemplate { template: template.clone(), furnished: None },
                    )?
                    .0
            }
            (None, Some(original)) => resources.homes().find(scope, original)?.get_confirmed_home().0,
            (Some(_), Some(original)) => {
                return Err(ToolError::invalid_parameter(
                    "copy_of",
                    "be absent when `template` is given",
                    original,
                    "Give one of them.",
                ));
            }
        };
        home.settings.name = self.name;
        home.settings.units = self.units.unwrap_or(home.settings.units);
        call.cancellation.check_cancelled()?;
        let open = resources.homes().create(scope, home)?;
        Ok(describe_created_home(resources, &open))
    }
}
