use alcove_floorplan::warnings::{WarningFix, list_open_warnings, raise_warnings};
use alcove_protocol::tools::import::{ResolveImportWarning, ResolveImportWarningOutput};
use alcove_scene::LengthSource;

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<ResolveImportWarning>(ToolGroup::Build) }

fn apply_fix(cx: &mut ToolContext, fix: WarningFix) -> Result<String> {
    let (before, mut summaries) = (cx.home.openings.clone(), Vec::new());
    for call in fix.calls {
        summaries.push(cx.run_tool_by_name(&call.tool, call.input.into())?.0);
    }
    // A width that the fix chose is a usual one, and nobody has measured it.
    let resized = cx.home.openings.iter().filter(|(id, new)| before.get(id).is_none_or(|old| old.width != new.width));
    for id in resized.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
        cx.home.openings.get_mut(&id).into_iter().for_each(|opening| opening.width_source = LengthSource::Default);
    }
    raise_warnings(&mut cx.home, &cx.plan);
    Ok(summaries.into_iter().next().unwrap_or(fix.label))
}

impl EditTool for ResolveImportWarning {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ResolveImportWarningOutput>> {
        let (number, units) = (self.number, cx.get_display_units());
        let Some(warning) = list_open_warnings(&cx.home, &cx.plan, units).into_iter().find(|it| it.number == number)
        else {
            let suggestion = "It may be corrected or dismissed already. get_import_warnings lists the others.";
            return Err(ToolError::invalid_parameter("number", "be that of an open warning", number, suggestion));
        };
        let summary = match warning.fix {
            _ if self.dismiss => format!("Dismissed warning {number} about the plan"),
            Some(fix) => apply_fix(cx, fix)?,
            None => {
                let detail = format!("Warning {number} has no fix, since only the person knows what is right.");
                return Err(ToolError::invalid(detail, "Correct the home with other tools, or set `dismiss`."));
            }
        };
        // A check's warning ends with its cause. A reader's has no check, so it is closed here.
        if self.dismiss || warning.rule.is_empty() {
            let stored = cx.home.settings.import_warnings.iter_mut().filter(|stored| stored.number == number);
            stored.for_each(|stored| stored.dismissed = true);
        }
        Ok(EditResult::from_output_builder(summary, move |cx| ResolveImportWarningOutput {
            warnings_left: list_open_warnings(&cx.home, &cx.plan, units).len(),
        }))
    }
}
