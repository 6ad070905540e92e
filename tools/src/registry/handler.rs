//! The traits that a tool's input type implements to handle a call, and their type-erased form.

use alcove_protocol::{Result, tools::ToolInput};
use garde::Validate;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::input::NormalizedInput;
use crate::{
    call::ToolInvocation,
    commit::{EditResult, PreparedEdit},
    context::ToolContext,
    resources::EngineResources,
};

/// A tool input that the registry can describe, deserialize and validate.
pub trait ValidatedInput: ToolInput + DeserializeOwned + JsonSchema + Validate<Context = ()> + 'static {}

impl<T: ToolInput + DeserializeOwned + JsonSchema + Validate<Context = ()> + 'static> ValidatedInput for T {}

/// A tool that changes nothing.
pub trait QueryTool: ValidatedInput {
    fn run(self, cx: &ToolContext) -> Result<Self::Output>;
}

/// A tool that changes what tabs show (`cx.preview`, `cx.command`) or data outside the document.
pub trait ViewTool: ValidatedInput {
    fn run(self, cx: &mut ToolContext) -> Result<Self::Output>;
}

/// A tool that changes the draft `cx.home`. The commit path normalizes, validates, stores and broadcasts the draft.
pub trait EditTool: ValidatedInput {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<Self::Output>>;
}

/// An edit tool with slow work, which `prepare` does on a snapshot before the home's write lock is taken.
pub trait PreparedEditTool: ValidatedInput {
    type Prepared: 'static;

    fn prepare(&self, cx: &ToolContext) -> Result<Self::Prepared>;

    fn run(self, prepared: Self::Prepared, cx: &mut ToolContext) -> Result<EditResult<Self::Output>>;
}

/// A tool that acts on the list of homes, and not on one home.
pub trait GlobalTool: ValidatedInput {
    fn run(self, resources: &EngineResources, call: &ToolInvocation) -> Result<Self::Output>;
}

/// A handler with its input and output types erased.
#[derive(Clone, Copy)]
pub(crate) enum ToolHandler {
    Query(fn(NormalizedInput, &ToolContext) -> Result<Value>),
    View(fn(NormalizedInput, &mut ToolContext) -> Result<Value>),
    Edit(fn(NormalizedInput, &ToolContext) -> Result<PreparedEdit>),
    Global(fn(NormalizedInput, &EngineResources, &ToolInvocation) -> Result<Value>),
}

impl ToolHandler {
    pub(super) const fn from_query<T: QueryTool>() -> Self {
        Self::Query(|input, cx| Ok(json!(input.parse::<T>()?.run(cx)?)))
    }

    pub(super) const fn from_view<T: ViewTool>() -> Self {
        Self::View(|input, cx| Ok(json!(input.parse::<T>()?.run(cx)?)))
    }

    pub(super) const fn from_edit<T: EditTool>() -> Self {
        Self::Edit(|input, _| {
            let input = input.parse::<T>()?;
            Ok(Box::new(|cx| input.run(cx).map(EditResult::into_json)))
        })
    }

    pub(super) const fn from_prepared_edit<T: PreparedEditTool>() -> Self {
        Self::Edit(|input, cx| {
            let input = input.parse::<T>()?;
            let prepared = input.prepare(cx)?;
            Ok(Box::new(|cx| input.run(prepared, cx).map(EditResult::into_json)))
        })
    }

    pub(super) const fn from_global<T: GlobalTool>() -> Self {
        Self::Global(|input, resources, call| Ok(json!(input.parse::<T>()?.run(resources, call)?)))
    }
}
