use alcove_geometry::{
    Plan,
    renovation::{Baseline, estimate_renovation},
};
use alcove_protocol::tools::{
    ToolCall,
    renovation::{GetWorks, GetWorksOutput, SetBaseline, WorkRow},
};
use alcove_scene::{
    BASELINE_ID, Home,
    quantities::{ENGINEER_ADVICE, MeasureKind, PricedWork},
};

use super::require_baseline;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetWorks>(ToolGroup::Read).with_untrusted_output() }

const MAX_DESCRIPTION_CHARS: usize = 160;

/// The edits that `calls` may contain. Each is quick, and has no effect outside the document.
const HYPOTHETICAL_TOOLS: [&str; 8] = [
    "edit_walls",
    "add_opening",
    "move_opening",
    "remove_opening",
    "create_room",
    "update_room",
    "set_finishes",
    "set_rate",
];

/// A copy of the home after `calls`. If the home has no baseline, the copy's is the home as it stands.
fn build_hypothetical_home(cx: &ToolContext, calls: &[ToolCall]) -> Result<Home> {
    let mut home = cx.home.clone();
    if !home.variants.contains(BASELINE_ID) {
        (home, _) = cx.resources.run_tool_on_unstored_home(home, &SetBaseline {})?;
    }
    for (index, call) in calls.iter().enumerate() {
        if !HYPOTHETICAL_TOOLS.contains(&call.tool.as_str()) {
            let suggestion = format!("Use one of: {}.", HYPOTHETICAL_TOOLS.join(", "));
            return Err(ToolError::invalid_parameter("tool", "be a building edit", &call.tool, suggestion));
        }
        (home, _) =
            cx.resources.run_call_on_unstored_home(home, call).map_err(|it| it.with_field("step", index + 1))?;
    }
    Ok(home)
}

impl QueryTool for GetWorks {
    fn run(self, cx: &ToolContext) -> Result<GetWorksOutput> {
        let estimate = if self.calls.is_empty() {
            estimate_renovation(&cx.home, &cx.plan, &require_baseline(cx)?, cx.get_display_units())
        } else {
            let home = build_hypothetical_home(cx, &self.calls)?;
            let baseline = Baseline::from_home(&home).map_or_else(|| require_baseline(cx), Ok)?;
            estimate_renovation(&home, &Plan::from_home(&home), &baseline, cx.get_display_units())
        };
        let output = GetWorksOutput {
            total: describe::list_amounts(&estimate.get_total()),
            fittings: describe::list_amounts(&estimate.get_fittings_total()),
            note: estimate.describe_exclusions(),
            advice: estimate.works.iter().any(|it| it.work.needs_engineer).then(|| ENGINEER_ADVICE.into()),
            ..Default::default()
        };
        let rows = estimate.works.into_iter().map(|PricedWork { work, cost, .. }| WorkRow {
            rate: work.item,
            description: truncate_with_ellipsis(&work.description, MAX_DESCRIPTION_CHARS),
            room: work.room,
            quantity: work.amount,
            unit: if work.item.get_measure_kind() == MeasureKind::Area { "m2" } else { "each" }.into(),
            cost: cost.as_ref().map(Into::into),
            ask_engineer: work.needs_engineer,
        });
        let mut pager = Pager::new(&output, self.cursor);
        Ok(GetWorksOutput { works: pager.take_rows(rows), next_page: pager.into_next_page(), ..output })
    }
}
