//! Tools for sharing one home: history, proposals and saved layouts.

mod batch;
mod compare_variants;
mod delete_variant;
mod get_proposal;
mod load_variant;
mod propose_changes;
mod redo;
mod request_share;
mod save_variant;
mod set_baseline;
mod undo;

use alcove_protocol::{parse::find_by_name, tools::ToolCall};
use alcove_scene::LayoutVariant;

use crate::prelude::*;

/// Runs the call at `index` of a batch or a proposal. An error gets the step's number, from 1.
fn run_step(cx: &mut ToolContext, index: usize, step: ToolCall) -> Result<(String, Value)> {
    cx.run_tool_by_name(&step.tool, step.input.into()).map_err(|mut error| {
        if !cx.is_called_by_person() {
            error.detail = format!("Step {} ({}): {}", index + 1, truncate_with_ellipsis(&step.tool, 30), error.detail);
        }
        error.with_field("step", index + 1)
    })
}

fn find_variant(cx: &ToolContext, reference: &str) -> Result<(Id, LayoutVariant)> {
    let candidates = cx.home.variants.iter().map(|(id, variant)| ((id, variant), (&**id, &*variant.name, "")));
    find_by_name("saved layout", reference, candidates).map(|(id, variant)| (id.clone(), variant.clone()))
}
