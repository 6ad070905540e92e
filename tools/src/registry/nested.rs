//! Runs an edit tool as a step of another call.

use alcove_protocol::{
    Result, ToolError,
    messages::Actor,
    tools::{ToolCall, ToolInput},
};
use alcove_scene::Home;
use serde_json::Value;

use super::{ErrorAudience, ToolHandler, find_tool};
use crate::{
    call::{Caller, ToolInvocation},
    commit::EditResult,
    context::ToolContext,
    homes::LoadedHome,
    resources::EngineResources,
    store::StoredHome,
};

impl ToolContext<'_> {
    /// Runs the edit tool named `tool` on this draft, and returns its summary and output.
    pub fn run_tool_by_name(&mut self, tool: &str, input: Value) -> Result<(String, Value)> {
        let entry = find_tool(tool)?;
        let (ToolHandler::Edit(prepare), true) = (entry.tool.handler, entry.tool.is_nestable) else {
            return Err(ToolError::invalid_parameter(
                "tool",
                "be an edit that can be one step among several",
                tool,
                "Call it by itself.",
            ));
        };
        self.call.cancellation.check_cancelled()?;
        entry.tool.check_access(&self.call.caller.scope)?;
        self.check_gate(entry.tool.gate)?;
        let EditResult { summary, build_output } = prepare(
            entry.normalize_input(input, ErrorAudience::from_caller(&self.call.caller, self.home.settings.units))?,
            self,
        )?(self)?;
        self.normalize_draft()?;
        Ok((summary, build_output(self)))
    }

    /// Runs the edit tool `T` on this draft.
    pub fn run_tool<T: ToolInput>(&mut self, input: &T) -> Result<T::Output> {
        let (_, output) = self.run_tool_by_name(T::NAME, ToolCall::new(input).input.into())?;
        serde_json::from_value(output).map_err(|error| {
            ToolError::unavailable(
                format!("The output of {} could not be decoded: {error}.", T::NAME),
                "Please report this call.",
            )
        })
    }
}

impl EngineResources {
    /// Runs the edit tool `T` on a home that is not stored yet, so that the home starts with no history.
    pub fn run_tool_on_unstored_home<T: ToolInput>(&self, home: Home, input: &T) -> Result<(Home, T::Output)> {
        self.edit_unstored_home(home, T::NAME, |cx| cx.run_tool(input))
    }

    /// Like [`Self::run_tool_on_unstored_home`], for an untyped `call`.
    pub fn run_call_on_unstored_home(&self, home: Home, call: &ToolCall) -> Result<(Home, Value)> {
        self.edit_unstored_home(home, &call.tool, |cx| {
            Ok(cx.run_tool_by_name(&call.tool, call.input.clone().into())?.1)
        })
    }

    fn edit_unstored_home<T>(
        &self,
        home: Home,
        tool: &str,
        edit: impl FnOnce(&mut ToolContext) -> Result<T>,
    ) -> Result<(Home, T)> {
        let open = LoadedHome::new(String::new(), 0, StoredHome::new(home));
        let call = ToolInvocation::new(Caller::from_operator(Actor::Person), tool, Value::Null);
        let mut cx = ToolContext::new(self, &open, &call);
        let output = edit(&mut cx)?;
        Ok((cx.home, output))
    }
}
