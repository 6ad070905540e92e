//! What an edit's handler returns.

use alcove_protocol::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::context::ToolContext;

type OutputBuilder<Output> = Box<dyn FnOnce(&ToolContext) -> Output>;

/// Output of an edit: the activity log's `summary`, and a closure that builds the output once the draft is normalized.
pub struct EditResult<Output> {
    /// One sentence, such as "Moved the sofa".
    pub summary: String,
    pub(crate) build_output: OutputBuilder<Output>,
}

impl<Output: Serialize + 'static> EditResult<Output> {
    pub fn new(summary: impl Into<String>, output: Output) -> Self {
        Self::from_output_builder(summary, |_| output)
    }

    /// For an output that depends on the normalized draft, such as a room's size after a wall has moved.
    pub fn from_output_builder(
        summary: impl Into<String>,
        build_output: impl FnOnce(&ToolContext) -> Output + 'static,
    ) -> Self {
        Self { summary: summary.into(), build_output: Box::new(build_output) }
    }

    pub(crate) fn into_json(self) -> EditResult<Value> {
        let Self { summary, build_output } = self;
        EditResult::from_output_builder(summary, move |cx| json!(build_output(cx)))
    }
}

/// An edit whose input is validated and whose slow work is done.
pub(crate) type PreparedEdit = Box<dyn FnOnce(&mut ToolContext) -> Result<EditResult<Value>>>;

/// Prepends `ok: true` to the fields of `output`.
pub(crate) fn build_ok_result(output: Value) -> Value {
    let mut result = json!({"ok": true});
    if let (Some(result), Value::Object(fields)) = (result.as_object_mut(), output) {
        result.extend(fields);
    }
    result
}
