//! Routes a call to its home and its handler.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use alcove_protocol::{
    Result, ToolError,
    messages::{NonMutatingCall, ServerMessage},
};
use alcove_scene::Units;
use serde_json::{Value, json};

use super::Engine;
use crate::{
    call::ToolInvocation,
    commit::{build_ok_result, run_edit},
    context::ToolContext,
    homes::LoadedHome,
    registry::{ErrorAudience, RegisteredTool, ToolHandler, decode_json_text, find_tool},
    store::{get_unix_time_ms, hash_secret},
};

/// The activity log omits the input of a non-mutating call if it is larger than this.
const MAX_BROADCAST_INPUT_BYTES: usize = 4000;
/// A `call_id` of more bytes than this is stored as its hash.
const MAX_CALL_ID_BYTES: usize = 1000;
const MAX_SUGGESTED_HOMES: u32 = 12;

impl Engine {
    /// Runs one call and returns its result. It blocks, and an edit is on disk when it returns.
    pub fn call(&self, call: &ToolInvocation) -> Value {
        self.try_call(call).unwrap_or_else(ToolError::into_result)
    }

    /// As [`Self::call`], with the error still typed. A panic in a handler is returned as [`ErrorKind::Panic`].
    ///
    /// [`ErrorKind::Panic`]: alcove_protocol::ErrorKind::Panic
    pub fn try_call(&self, call: &ToolInvocation) -> Result<Value> {
        let mut home = None;
        let outcome = catch_unwind(AssertUnwindSafe(|| self.dispatch(call, &mut home)))
            .unwrap_or_else(|_| Err(ToolError::from_panic()))
            .map_err(|error| error.with_inferred_parameter(&call.input).with_received_value(&call.input));
        let Some(open) = home else { return outcome };
        let outcome = outcome.map_err(|error| error.with_field("home", &open.id)).map(|mut result| {
            result["home"] = open.id.as_str().into();
            result
        });
        let is_committed = outcome.as_ref().is_ok_and(|result| !result["receipt"].is_null());
        if !call.caller.is_person() && call.caller.scope.can_edit() && !is_committed {
            broadcast_non_mutating_call(&open, call, &outcome);
        }
        outcome
    }

    fn dispatch(&self, call: &ToolInvocation, home: &mut Option<Arc<LoadedHome>>) -> Result<Value> {
        let entry = find_tool(&call.tool)?;
        call.cancellation.check_cancelled()?;
        entry.tool.check_access(&call.caller.scope)?;
        let mut input = decode_json_text(call.input.clone());
        let mut take_identifier = |key| input.as_object_mut()?.shift_remove(key).and_then(parse_identifier);
        let (home_reference, call_id) =
            (take_identifier("home").or(take_identifier("home_id")), take_identifier("call_id"));
        let call_id = call_id.map(|id| if id.len() > MAX_CALL_ID_BYTES { hash_secret(&id) } else { id });
        if let ToolHandler::Global(run) = entry.tool.handler {
            let input = entry.normalize_input(input, ErrorAudience::from_caller(&call.caller, Units::Metric))?;
            return Ok(build_ok_result(run(input, &self.resources, call)?));
        }

        let open = home.insert(self.select_home(call, home_reference, entry)?);
        // The Global Catalog's results are not kept, so those that the call names are looked up before it starts.
        self.resources.shop().load_chosen_products(&crate::services::shop::global::list_named_offers(&input))?;
        let mut cx = ToolContext::new(&self.resources, open, call);
        let input = entry.normalize_input(input, ErrorAudience::from_caller(&call.caller, cx.home.settings.units))?;
        let mut result = match entry.tool.handler {
            ToolHandler::Edit(prepare) => {
                return run_edit(cx, entry.tool.name, entry.tool.gate, call_id, |cx| prepare(input, cx));
            }
            ToolHandler::Query(read) => cx.check_gate(entry.tool.gate).and_then(|()| read(input, &cx))?,
            ToolHandler::View(show) => {
                cx.check_gate(entry.tool.gate)?;
                let before = cx.preview.clone();
                let result = show(input, &mut cx)?;
                call.cancellation.check_cancelled()?;
                if cx.preview != before {
                    if cx.user.get_preview_key().is_none() {
                        self.store().set_preview(&open.id, cx.preview.as_ref())?;
                    }
                    let mut state = open.state.lock();
                    state.set_preview(&cx.user, cx.preview.clone());
                    state.send_shared_state();
                }
                cx.send_commands();
                result
            }
            ToolHandler::Global(_) => Value::Null,
        };
        result = build_ok_result(result);
        result["revision"] = cx.revision.into();
        Ok(result)
    }

    /// Opens the home that the call names. A tool with `needs_explicit_home` never defaults to one of several.
    fn select_home(
        &self,
        call: &ToolInvocation,
        home_reference: Option<String>,
        entry: &RegisteredTool,
    ) -> Result<Arc<LoadedHome>> {
        let (caller, scope) = (&call.caller, &call.caller.scope);
        let home_reference = if caller.tab_id.is_some() {
            caller.home_id.clone()
        } else {
            home_reference.or_else(|| caller.home_id.clone())
        };
        if let Some(home_reference) = home_reference {
            return self.homes().find(scope, &home_reference);
        }
        let homes = self.store().list_recent_home_ids(scope, MAX_SUGGESTED_HOMES)?;
        if homes.len() > 1 && entry.tool.needs_explicit_home {
            let error = ToolError::invalid(
                "There are several homes, and the call names none.",
                "Add `home`. The first is the last used.",
            )
            .with_parameter("home");
            return Err(error.with_field("alternatives", homes));
        }
        self.open_latest_home(scope)
    }
}

/// Reads `home` or `call_id`. Clients send `""` or `"null"` for an unused parameter, and such a `call_id` would make
/// every later edit look like a retry of the first.
fn parse_identifier(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text).filter(|text| !matches!(text.trim(), "" | "null")),
        other => Some(other.to_string()),
    }
}

fn broadcast_non_mutating_call(open: &LoadedHome, call: &ToolInvocation, outcome: &Result<Value>) {
    if open.state.lock().tabs.is_empty() {
        return;
    }
    let input = call.clone_input_within_limit(MAX_BROADCAST_INPUT_BYTES).unwrap_or_else(|| json!("Too long to show"));
    let mut result = outcome.clone().unwrap_or_else(ToolError::into_result);
    result.as_object_mut().map(|result| result.shift_remove("image"));
    let message = NonMutatingCall {
        time: get_unix_time_ms(),
        actor: call.caller.actor.clone(),
        tool: call.tool.trim().into(),
        input,
        result,
    };
    open.state.lock().send_message(&ServerMessage::Quiet(message), |tab| !tab.read_only);
}
