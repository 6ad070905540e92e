use alcove_floorplan::templates;
use alcove_geometry::labels::format_definite_name;
use alcove_protocol::{
    parse::find_by_name,
    tools::{
        arrange::FurnishHome,
        build::{ApplyTemplate, ApplyTemplateOutput},
    },
};
use alcove_scene::Accessibility;

use super::describe_room_by_id;
use crate::{prelude::*, services::building::replace_building};

inventory::submit! { ToolDefinition::from_edit::<ApplyTemplate>(ToolGroup::Build).with_consequential_hint() }

const MAX_ROOM_LIST_CHARS: usize = 700;

impl EditTool for ApplyTemplate {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ApplyTemplateOutput>> {
        let candidates =
            templates::list_templates().iter().map(|template| (template, (template.id, template.name, "")));
        let template = find_by_name("template", &self.template, candidates)?;
        let source = template.to_home();
        replace_building(cx, &source);
        let settings = &mut cx.home.settings;
        if settings.accessibility == Accessibility::Off {
            settings.accessibility = source.settings.accessibility;
        }
        if settings.name.trim().is_empty() {
            settings.name = template.name.into();
        }
        cx.normalize_draft()?;
        if self.furnished != Some(false) {
            cx.run_tool(&FurnishHome::default())?;
        }
        Ok(EditResult::from_output_builder(
            format!("Started from {}", format_definite_name(template.name)),
            move |cx| {
                let pieces = cx.home.iter_furniture().count();
                let mut output = ApplyTemplateOutput { template: template.id.into(), pieces, ..Default::default() };
                (output.rooms, output.more_rooms) = truncate_rows(
                    &output,
                    cx.home.rooms.iter_ids().map(|id| describe_room_by_id(cx, id)),
                    MAX_ROOM_LIST_CHARS,
                );
                output
            },
        ))
    }
}
