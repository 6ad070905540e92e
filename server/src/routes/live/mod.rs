//! A tab's WebSocket. The tab sends calls and its selection, and receives results and the home's changes.

mod calls;
mod outbox;

use std::{error::Error, sync::Arc, time::Duration};

use alcove_protocol::{ToolError, messages::ServerMessage};
use alcove_tools::get_unix_time_ms;
use axum::{
    Extension, Router,
    extract::{
        State,
        ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code},
    },
    response::Response,
    routing::get,
};
use calls::TabCallContext;
use outbox::OutboxReceiver;
use tokio::{
    sync::Semaphore,
    time::{Instant, MissedTickBehavior, interval_at},
};

use crate::{
    http::{HttpResult, authorization::AuthorizedHome, socket::ReadTracker},
    limits::{
        concurrency::JobKind,
        message::{MAX_CALL_BYTES, build_too_large_error},
    },
    state::SharedState,
};

const MAX_TABS: usize = 2000;
/// A viewer's messages contain no image.
const MAX_VIEWER_MESSAGE_BYTES: usize = 1 << 20;
const READ_BUFFER_BYTES: usize = 8 << 10;
/// Short enough that a proxy keeps the socket open. A tab that is silent from one ping to the next is disconnected.
const PING_INTERVAL: Duration = Duration::from_secs(25);

static TAB_PERMITS: Semaphore = Semaphore::const_new(MAX_TABS);

pub fn build_router() -> Router<SharedState> {
    Router::new().route("/h/{home}/live", get(connect_tab))
}

/// Removes the tab from its home when dropped, even if the request is cancelled or the upgrade never completes.
struct TabGuard(Arc<TabCallContext>);

impl Drop for TabGuard {
    fn drop(&mut self) {
        self.0.disconnect_from_home();
    }
}

async fn connect_tab(
    State(state): State<SharedState>,
    Extension(read_meter): Extension<ReadTracker>,
    authorized: AuthorizedHome,
    upgrade: WebSocketUpgrade,
) -> HttpResult<Response> {
    let permit = TAB_PERMITS.try_acquire().map_err(|_| {
        ToolError::unavailable(format!("The studio has {MAX_TABS} tabs open."), "Try again in a minute.")
    })?;
    let is_read_only = !authorized.scope.can_edit();
    let max_message_bytes = if is_read_only { MAX_VIEWER_MESSAGE_BYTES } else { MAX_CALL_BYTES };
    let (sink, reply_sender, outbox) = outbox::create_outbox();
    let tab_state = state.clone();
    let guard = state.run_limited_job(authorized.get_concurrency_key(JobKind::Snapshot), move |engine| {
        let user = authorized.load_tab_user(&tab_state)?;
        let tab_id = engine.sessions().connect_user_tab(&authorized.home, is_read_only, user, sink)?;
        Ok(TabGuard(TabCallContext::new(tab_state, authorized, tab_id, reply_sender).into()))
    });
    let guard = guard.await?;
    let upgrade = upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_message_size(max_message_bytes)
        .max_frame_size(max_message_bytes);
    Ok(upgrade.on_upgrade(move |socket| async move {
        serve_socket(&guard.0, socket, outbox, read_meter, max_message_bytes).await;
        drop((guard, permit));
    }))
}

async fn serve_socket(
    tab: &Arc<TabCallContext>,
    mut socket: WebSocket,
    mut outbox: OutboxReceiver,
    read_meter: ReadTracker,
    max_message_bytes: usize,
) {
    let (state, authorized, edit_queue) = (&tab.state, &tab.authorized, tab.spawn_edit_queue());
    // Access may have been revoked while the tab was joining.
    let mut revocations = state.revocations.subscribe();
    revocations.mark_changed();
    let mut shutdown = std::pin::pin!(state.wait_for_shutdown());
    let mut ping_timer = interval_at(Instant::now() + PING_INTERVAL, PING_INTERVAL);
    ping_timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
    // The socket's buffer stays as large as the largest message that it has read.
    let (mut buffer_reservation, mut has_pinged) = (read_meter.take_reservation(), false);
    let final_message = loop {
        let outgoing = tokio::select! {
            biased;
            () = &mut shutdown => break None,
            _ = revocations.changed() => {
                if authorized.client.is_trusted_peer || authorized.reauthorize_client(state).await.is_ok() {
                    continue;
                }
                tab.cancel_all_calls();
                break Some(build_revocation_message(authorized));
            }
            text = outbox.receive_message() => match text {
                Some(text) => Message::text(&*text),
                None => break None,
            },
            incoming = socket.recv() => match incoming {
                Some(Ok(Message::Text(text))) => {
                    let reservation = read_meter.take_reservation();
                    let reservation = buffer_reservation.grow_to(text.len()).map(|()| reservation);
                    if tab.handle_text(&text, reservation, &edit_queue).await.is_break() {
                        break None;
                    }
                    continue;
                }
                Some(Ok(Message::Binary(_))) | None => break None,
                Some(Ok(_)) => continue,
                Some(Err(error)) => {
                    drop(read_meter.take_reservation());
                    break Some(build_close_message(&error, max_message_bytes));
                }
            },
            _ = ping_timer.tick() => {
                if authorized.client.session.as_ref().is_some_and(|session| session.expires <= get_unix_time_ms()) {
                    revocations.mark_changed();
                }
                // Closing an idle socket frees its buffer, and the tab reconnects.
                let is_unresponsive = !read_meter.take_activity() && has_pinged;
                if is_unresponsive || (buffer_reservation.is_contended() && tab.is_idle()) {
                    break None;
                }
                has_pinged = true;
                Message::Ping(Default::default())
            }
        };
        if socket.send(outgoing).await.is_err() {
            break None;
        }
    };
    if let Some(message) = final_message {
        socket.send(message).await.ok();
    }
}

fn build_revocation_message(authorized: &AuthorizedHome) -> Message {
    let reason = match authorized.is_owner() {
        true => "You were signed out. Open a new sign-in link to carry on.",
        false => "The link to this home was revoked. Ask its owner for a new one.",
    };
    Message::text(serde_json::json!(ServerMessage::Closed(reason.into())).to_string())
}

/// A message that was not read completely has no id to reply to, so the error goes in the close frame. An I/O error
/// comes from the read meter, when the memory budget is exhausted.
fn build_close_message(error: &axum::Error, max_message_bytes: usize) -> Message {
    let mut causes = std::iter::successors(error.source(), |cause| (*cause).source());
    let (code, reason) = match causes.find_map(|cause| cause.downcast_ref::<std::io::Error>()) {
        Some(io_error) => (close_code::AGAIN, io_error.to_string()),
        None => (close_code::SIZE, build_too_large_error(max_message_bytes).to_string()),
    };
    Message::Close(Some(CloseFrame { code, reason: reason.into() }))
}
