//! Parses and runs the messages from one tab.

use std::{collections::HashMap, ops::ControlFlow, sync::Arc, time::Duration};

use alcove_protocol::{
    Result, ToolError,
    messages::{Actor, ClientMessage, ServerMessage},
};
use alcove_tools::{Caller, CancellationToken, ToolInvocation, find_tool};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc;

use super::outbox::ReplySender;
use crate::{
    http::authorization::AuthorizedHome,
    limits::{
        concurrency::JobKind,
        memory::MemoryReservation,
        message::{check_json_limits, run_blocking_if_large},
    },
    state::{SharedState, remove_image},
};

const MAX_PENDING_CALLS: usize = 256;
const WEBMCP_AGENT_NAME: &str = "Browser agent";
/// A state update has no reply that could refuse it, so a tab over its rate limit is delayed instead.
const STATE_UPDATE_DELAY: Duration = Duration::from_secs(1);

pub struct TabCallContext {
    pub state: SharedState,
    pub authorized: AuthorizedHome,
    tab_id: u64,
    reply_sender: ReplySender,
    /// The cancellation token of each unanswered call, by the id that the tab gave it.
    pending_calls: Mutex<HashMap<u64, CancellationToken>>,
}

pub struct QueuedCall {
    id: u64,
    call: ToolInvocation,
    reservation: MemoryReservation,
}

pub type EditQueue = mpsc::UnboundedSender<QueuedCall>;

/// The part of a call that is needed to reply when the whole message is refused.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum CallHeader {
    Call { id: u64 },
}

impl TabCallContext {
    pub fn new(state: SharedState, authorized: AuthorizedHome, tab_id: u64, reply_sender: ReplySender) -> Self {
        Self { state, authorized, tab_id, reply_sender, pending_calls: Mutex::default() }
    }

    /// Starts the task that runs the user's edits one at a time, in the order in which they were made.
    pub fn spawn_edit_queue(self: &Arc<Self>) -> EditQueue {
        let (tab, (sender, mut receiver)) = (self.clone(), mpsc::unbounded_channel());
        tokio::spawn(async move {
            while let Some(pending_call) = receiver.recv().await {
                tab.run_call(pending_call).await;
            }
        });
        sender
    }

    pub fn is_idle(&self) -> bool {
        self.pending_calls.lock().is_empty()
    }

    pub fn cancel_all_calls(&self) {
        self.pending_calls.lock().values().for_each(CancellationToken::cancel);
    }

    pub fn disconnect_from_home(&self) {
        self.authorized.home.disconnect_tab(self.tab_id);
    }

    /// Handles one text frame. Returns `Break` if it is invalid and has no call id to reply to.
    pub async fn handle_text(
        self: &Arc<Self>,
        text: &str,
        reservation: Result<MemoryReservation>,
        edit_queue: &EditQueue,
    ) -> ControlFlow<()> {
        match run_blocking_if_large(text.len(), || parse_message(text, reservation?)) {
            Ok((message, reservation)) => {
                if matches!(message, ClientMessage::State(_))
                    && self.state.rate_limits.check_call_rate(&self.authorized.scope).is_err()
                {
                    tokio::time::sleep(STATE_UPDATE_DELAY).await;
                }
                self.dispatch_message(message, reservation, edit_queue);
            }
            Err(error) => match run_blocking_if_large(text.len(), || serde_json::from_str(text)) {
                Ok(CallHeader::Call { id }) => self.send_reply(id, Err(error)),
                Err(_) => return ControlFlow::Break(()),
            },
        }
        ControlFlow::Continue(())
    }

    fn dispatch_message(
        self: &Arc<Self>,
        message: ClientMessage,
        reservation: MemoryReservation,
        edit_queue: &EditQueue,
    ) {
        let (tab, home) = (self.clone(), &self.authorized.home);
        match message {
            ClientMessage::State(tab_state) => home.set_tab_state(self.tab_id, tab_state),
            ClientMessage::Camera(camera) => home.deliver_camera(self.tab_id, camera),
            ClientMessage::Cancel(id) => {
                self.pending_calls.lock().get(&id).into_iter().for_each(CancellationToken::cancel)
            }
            ClientMessage::Call { id, .. } | ClientMessage::Decide { id, .. } if !self.can_accept_call(id) => {
                let detail = format!("{MAX_PENDING_CALLS} calls are waiting, or one with the same id.");
                self.send_reply(id, Err(ToolError::rate_limited(detail, "Let some finish first.")));
            }
            ClientMessage::Call { id, tool, input, webmcp, base, nudge } => {
                let actor = if webmcp { Actor::Agent(WEBMCP_AGENT_NAME.into()) } else { Actor::Person };
                let is_user_edit = !webmcp && find_tool(&tool).is_ok_and(|entry| entry.tool.is_edit());
                let call = ToolInvocation {
                    base_revision: base,
                    is_nudge: nudge,
                    ..ToolInvocation::new(self.build_caller(actor), tool, input)
                };
                self.pending_calls.lock().insert(id, call.cancellation.clone());
                let pending_call = QueuedCall { id, call, reservation };
                match is_user_edit {
                    true => _ = edit_queue.send(pending_call),
                    false => _ = tokio::spawn(async move { tab.run_call(pending_call).await }),
                }
            }
            ClientMessage::Decide { id, proposal, fingerprint, apply, reason } => {
                let (home, caller) = (home.clone(), self.build_caller(Actor::Person));
                self.pending_calls.lock().insert(id, CancellationToken::default());
                tokio::spawn(async move {
                    let key = tab.authorized.get_concurrency_key(JobKind::UserCall);
                    let result = tab.state.run_limited_job(key, move |engine| {
                        Ok(engine.decide_proposal(&home, caller, &proposal, &fingerprint, apply, &reason))
                    });
                    tab.finish_call(id, result.await, reservation);
                });
            }
        }
    }

    fn build_caller(&self, actor: Actor) -> Caller {
        let AuthorizedHome { home, scope, .. } = &self.authorized;
        Caller { actor, scope: scope.clone(), home_id: Some(home.id.clone()), tab_id: Some(self.tab_id) }
    }

    fn can_accept_call(&self, id: u64) -> bool {
        let pending_calls = self.pending_calls.lock();
        pending_calls.len() < MAX_PENDING_CALLS && !pending_calls.contains_key(&id)
    }

    async fn run_call(&self, QueuedCall { id, call, reservation }: QueuedCall) {
        self.finish_call(id, self.state.call_tool(call).await.map(remove_image), reservation);
    }

    /// Releases `reservation` first, so that its memory is available to the tab's next call.
    fn finish_call(&self, id: u64, result: Result<Value>, reservation: MemoryReservation) {
        drop(reservation);
        self.pending_calls.lock().remove(&id);
        self.send_reply(id, result);
    }

    fn send_reply(&self, id: u64, result: Result<Value>) {
        let reply = ServerMessage::Reply { id, result: result.unwrap_or_else(ToolError::into_result) };
        if !self.reply_sender.try_send(serde_json::json!(reply).to_string()) {
            self.disconnect_from_home();
        }
    }
}

fn parse_message(text: &str, mut reservation: MemoryReservation) -> Result<(ClientMessage, MemoryReservation)> {
    check_json_limits(text.as_bytes(), &mut reservation)?;
    let message = serde_json::from_str(text)
        .map_err(|error| ToolError::invalid(format!("The call cannot be parsed: {error}."), "Check its input."))?;
    Ok((message, reservation))
}
