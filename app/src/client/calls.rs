//! Tool calls. The typed methods are thin wrappers around one untyped send path, which keeps the WebAssembly small.

use std::{
    cell::RefCell,
    pin::Pin,
    task::{Context, Poll},
};

use alcove_protocol::{
    ToolError,
    messages::{ClientMessage, Proposal},
    tools::{ToolCall, ToolInput, ToolReply, parse_tool_result, together::Batch},
};
use alcove_scene::{Id, Item};
use futures::{FutureExt, channel::oneshot};
use leptos::{prelude::*, task::spawn_local};
use serde_json::Value;

use super::{ConnectionState, ServerClient, socket, use_client};
use crate::{
    state::{use_display, use_ui},
    widgets::{PendingActivationGuard, SourceForm},
};

/// A tool call, with the options that a gesture or an agent may set.
#[derive(Default)]
pub struct CallRequest {
    pub tool: String,
    pub input: Value,
    /// Whether the browser's agent made it, and not the person.
    pub is_from_webmcp: bool,
    /// The revision at which the gesture began.
    pub base_revision: Option<u64>,
    /// Whether it joins the undo step of the preceding nudge.
    pub is_nudge: bool,
    /// Items to draw at their new poses until the reply arrives.
    pub optimistic_items: Vec<(Id, Item)>,
}

impl From<ToolCall> for CallRequest {
    fn from(call: ToolCall) -> Self {
        Self { tool: call.tool, input: call.input.into(), ..Self::default() }
    }
}

impl CallRequest {
    pub fn new(input: &impl ToolInput) -> Self {
        ToolCall::new(input).into()
    }

    /// Combines `calls` into one undo step. A single call is sent as it is, which keeps its own summary.
    pub fn from_calls(mut calls: Vec<ToolCall>) -> Self {
        if calls.len() == 1 { calls.remove(0).into() } else { Self::new(&Batch { calls }) }
    }
}

/// A call that awaits its reply. Await it, or pass its `id` to [`ServerClient::cancel_call`].
pub struct PendingCall {
    pub id: u64,
    reply: oneshot::Receiver<Value>,
    _guard: PendingActivationGuard,
}

impl Future for PendingCall {
    type Output = Result<Value, ToolError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.reply.poll_unpin(context).map(|reply| match reply {
            Ok(result) => parse_tool_result(result),
            Err(_) => Err(ToolError::unavailable(
                "The connection broke before Alcove answered.",
                "When it is back, look at the home before you try again.",
            )),
        })
    }
}

#[derive(Default)]
struct PendingReplies {
    last_id: u64,
    senders: Vec<(u64, oneshot::Sender<Value>)>,
}

thread_local! {
    static PENDING_REPLIES: RefCell<PendingReplies> = RefCell::default();
}

/// Decodes the successful `result` of tool `T`.
pub fn decode_output<T: ToolInput>(result: Value) -> Result<T::Output, ToolError> {
    ToolReply::<T>::from_result(result)?.decode_output()
}

/// What to do with a successful result. An error that it returns is shown like the call's own.
pub type SuccessHandler = Box<dyn FnOnce(Value) -> Result<(), ToolError>>;

impl ServerClient {
    /// Sends a call at once, and resolves to its output. By then the document includes the change.
    pub fn call_tool<T: ToolInput>(&self, input: &T) -> impl Future<Output = Result<T::Output, ToolError>> + use<T> {
        self.send_request(CallRequest::new(input)).map(|result| decode_output::<T>(result?))
    }

    /// Calls a tool, and shows its error if it fails.
    pub fn run_tool(&self, input: &impl ToolInput) {
        self.run_request(CallRequest::new(input));
    }

    /// Like [`Self::run_tool`], and runs `on_success` afterward. It does not decode the output.
    pub fn run_tool_then(&self, input: &impl ToolInput, on_success: impl FnOnce() + 'static) {
        let handler = move |_| {
            on_success();
            Ok(())
        };
        self.run_request_then(CallRequest::new(input), Box::new(handler));
    }

    /// Like [`Self::run_tool`], and passes the output to `on_success`.
    pub fn run_tool_with_output<T: ToolInput>(&self, input: &T, on_success: impl FnOnce(T::Output) + 'static) {
        self.run_request_then(
            CallRequest::new(input),
            Box::new(move |result| decode_output::<T>(result).map(on_success)),
        );
    }

    pub fn run_request(&self, request: CallRequest) {
        self.run_request_then(request, Box::new(|_| Ok(())));
    }

    /// Shows an error at the field that it names, if the form that made the call has one, and otherwise as a toast.
    pub fn run_request_then(&self, request: CallRequest, on_success: SuccessHandler) {
        let (pending, form) = (self.send_request(request), SourceForm::from_current_event());
        // The error of an earlier call would be mistaken for the result of this one.
        use_ui().toast.maybe_update(|toast| toast.take_if(|toast| toast.is_error).is_some());
        form.iter().for_each(SourceForm::clear_errors);
        spawn_local(async move {
            let Err(error) = pending.await.and_then(on_success) else { return };
            let field = form.zip(error.parameter.as_deref());
            if !field.is_some_and(|(form, parameter)| form.show_error(parameter, &error.to_string())) {
                use_ui().show_error(error);
            }
        });
    }

    pub fn send_request(&self, request: CallRequest) -> PendingCall {
        let CallRequest { tool, input, is_from_webmcp, base_revision, is_nudge, optimistic_items } = request;
        let id = allocate_call_id();
        if !optimistic_items.is_empty() {
            let drops = optimistic_items.into_iter().map(|(item_id, item)| (id, item_id, item));
            use_display().pending_drops.update(|pending_drops| pending_drops.extend(drops));
        }
        let message =
            ClientMessage::Call { id, tool, input, webmcp: is_from_webmcp, base: base_revision, nudge: is_nudge };
        self.send_tracked_message(id, &message)
    }

    /// Applies or discards `proposal`.
    pub fn send_proposal_decision(&self, proposal: &Proposal, apply: bool, reason: String) -> PendingCall {
        let (id, fingerprint) = (allocate_call_id(), proposal.fingerprint.clone());
        self.send_tracked_message(
            id,
            &ClientMessage::Decide { id, proposal: proposal.id.clone(), fingerprint, apply, reason },
        )
    }

    pub fn cancel_call(&self, id: u64) {
        socket::send_message(&ClientMessage::Cancel(id));
    }

    fn send_tracked_message(&self, id: u64, message: &ClientMessage) -> PendingCall {
        let (sender, reply) = oneshot::channel();
        PENDING_REPLIES.with_borrow_mut(|pending| pending.senders.push((id, sender)));
        self.pending_count.update(|count| *count += 1);
        let reject =
            |detail: &str, suggestion: &str| resolve_call(id, ToolError::unavailable(detail, suggestion).into_result());
        match &self.connection.get_untracked() {
            ConnectionState::Connecting | ConnectionState::Connected => socket::send_message(message),
            ConnectionState::Reconnecting => {
                reject("Alcove is offline, so nothing was changed.", "Try again when it reconnects.")
            }
            ConnectionState::Closed(reason) => reject(reason, "Open another home."),
        }
        PendingCall { id, reply, _guard: PendingActivationGuard::acquire() }
    }
}

fn allocate_call_id() -> u64 {
    PENDING_REPLIES.with_borrow_mut(|pending| {
        pending.last_id += 1;
        pending.last_id
    })
}

pub(super) fn resolve_call(id: u64, result: Value) {
    let sender =
        PENDING_REPLIES.with_borrow_mut(|pending| pending.senders.extract_if(.., |(call, _)| *call == id).next());
    let Some((_, sender)) = sender else { return };
    use_client().pending_count.update(|count| *count -= 1);
    use_display().pending_drops.update(|drops| drops.retain(|(call, ..)| *call != id));
    _ = sender.send(result);
}

pub(super) fn fail_pending_calls() {
    PENDING_REPLIES.with_borrow_mut(|pending| pending.senders.clear());
    use_client().pending_count.set(0);
    use_display().pending_drops.set(Vec::new());
}
