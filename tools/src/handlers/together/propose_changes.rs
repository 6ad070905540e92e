use alcove_protocol::tools::together::{ProposeChanges, ProposeChangesOutput};

use super::run_step;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<ProposeChanges>(ToolGroup::Together).with_explicit_home() }

const MAX_STEP_LIST_CHARS: usize = 500;

impl ViewTool for ProposeChanges {
    fn run(self, cx: &mut ToolContext) -> Result<ProposeChangesOutput> {
        let (open, preview) = (cx.open_home, cx.preview.clone());
        let _writer = open.write_lock.lock();
        let mut draft = ToolContext::new(cx.resources, open, cx.call);
        if self.revision.is_some_and(|revision| revision != draft.revision) {
            let detail = format!("The home is at revision {} now.", draft.revision);
            return Err(ToolError::stale(detail, "Read what changed with get_history, and propose again.")
                .with_parameter("revision"));
        }
        let mut steps = Vec::new();
        for (index, step) in self.calls.into_iter().enumerate() {
            let (start, tool) = (draft.home.clone(), step.tool.clone());
            let (summary, _) = run_step(&mut draft, index, step)?;
            draft.set_new_item_authors(&start);
            steps.push(draft.describe_proposal_step(&start, &tool, summary));
        }
        let mut staged = draft.build_proposal(self.reason, steps)?;
        let proposal = &staged.proposal;
        if proposal.diff.is_empty() || draft.preview != preview {
            return Err(ToolError::invalid(
                "Those calls change nothing, or use the preview.",
                "Propose edits to the home.",
            )
            .with_parameter("calls"));
        }
        let mut output = ProposeChangesOutput {
            proposal: proposal.id.clone(),
            url: cx.get_page_url(""),
            cost_change: describe::list_amounts(&proposal.cost),
            hint: "Nothing has changed yet. Ask the person to look at the page.".into(),
            ..Default::default()
        };
        let summaries = proposal.steps.iter().map(|step| step.summary.clone());
        (output.steps, output.more_steps) = truncate_rows(&output, summaries, MAX_STEP_LIST_CHARS);
        (output.conflicts, output.more_conflicts) =
            describe::list_existing_conflicts(&output, &describe::find_diff_conflicts(&draft, &proposal.diff));
        staged.result = json!({"ok": true, "proposal": proposal.id});
        cx.call.cancellation.check_cancelled()?;
        draft.publish_proposal(&staged)?;
        Ok(output)
    }
}
