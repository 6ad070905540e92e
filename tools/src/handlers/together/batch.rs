use alcove_protocol::tools::together::{Batch, BatchOutput, ItemReference, StepResult};

use super::run_step;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<Batch>(ToolGroup::Together).with_nesting_disabled() }

const MAX_RESULT_LIST_CHARS: usize = 800;

impl EditTool for Batch {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<BatchOutput>> {
        let steps = self.calls.into_iter().enumerate().map(|(index, step)| run_step(cx, index, step));
        let (summaries, results): (Vec<_>, Vec<_>) = steps.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let summary = match summaries.as_slice() {
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first}, and {} more", rest.len()),
            [] => String::new(),
        };
        let rows = summaries.into_iter().zip(&results).map(|(summary, result)| {
            let item = ItemReference::deserialize(&result["item"]).ok();
            StepResult { summary: item.is_none().then_some(summary), item }
        });
        let (results, more_results) = match cx.is_called_by_person() {
            // The page selects every item that a batch adds.
            true => (rows.collect(), 0),
            false => truncate_rows(&BatchOutput::default(), rows, MAX_RESULT_LIST_CHARS),
        };
        Ok(EditResult::new(summary, BatchOutput { results, more_results }))
    }
}
