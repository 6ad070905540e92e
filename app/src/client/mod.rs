//! The connection to the server: sends tool calls, and applies the commits that it receives.

mod calls;
pub mod fetch;
mod socket;
mod webmcp;
mod webmcp_loader;

use std::{sync::Arc, time::Duration};

use alcove_geometry::Plan;
pub use alcove_protocol::ToolError;
use alcove_protocol::messages::{ClientMessage, HomeSnapshot, Receipt, ServerMessage, TabCommand, TabState};
use alcove_scene::{Diff, Home};
pub use calls::{CallRequest, PendingCall, SuccessHandler, decode_output};
use leptos::{ev, prelude::*};
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use webmcp_loader::find_tool_registry;

use crate::{
    context::use_page_context,
    state::{use_document, use_editor},
};

const MAX_HISTORY_LENGTH: usize = 200;
/// A hovered item is sent after this long, so that a pointer that crosses the room does not use up the rate limit.
const HOVER_DELAY: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq)]
pub enum ConnectionState {
    Connecting,
    Connected,
    /// The tab keeps reconnecting, and rejects calls meanwhile.
    Reconnecting,
    /// Closed permanently, with the server's reason.
    Closed(String),
}

/// How the view answers the server's requests. The shell supplies them, since this module does not know the view.
#[derive(Clone, Copy)]
pub struct ViewHandlers {
    pub apply_tab_command: fn(TabCommand),
    pub get_current_camera: fn() -> Option<alcove_protocol::photos::TimedViewpoint>,
}

/// The connection to the server, through which every tool is called.
#[derive(Clone, Copy)]
pub struct ServerClient {
    pub connection: RwSignal<ConnectionState>,
    /// The number of calls that await a reply.
    pub pending_count: RwSignal<usize>,
    /// The number of tools that are registered with the browser's agent. 0 without WebMCP.
    pub webmcp_tool_count: RwSignal<usize>,
    view_handlers: ViewHandlers,
}

pub fn use_client() -> ServerClient {
    use_page_context()
}

/// Parses JSON through a `Value`, so that the WebAssembly contains one deserializer for each type instead of two.
pub fn decode_json<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    let value: Value = serde_json::from_str(json).map_err(|error| error.to_string())?;
    T::deserialize(&value).map_err(|error| error.to_string())
}

/// Provides the [`ServerClient`]. In a browser it connects, and sends each change of the tab's state to the server.
pub(crate) fn provide_client(view_handlers: ViewHandlers) {
    let (pending_count, webmcp_tool_count) = Default::default();
    let connection = RwSignal::new(ConnectionState::Connecting);
    provide_context(ServerClient { connection, pending_count, webmcp_tool_count, view_handlers });
    let editor = use_editor();
    let settled_hover = RwSignal::new(None);
    Effect::new(move || {
        let hover = editor.hover.get();
        let settle_hover = move || {
            if editor.hover.get_untracked() == hover && settled_hover.get_untracked() != hover {
                settled_hover.set(hover);
            }
        };
        set_timeout(settle_hover, HOVER_DELAY);
    });
    let state = move || TabState {
        selection: editor.selection.get(),
        mode: editor.mode.get(),
        view: editor.view.get(),
        level: editor.level.get(),
        hover: settled_hover.get(),
    };
    Effect::new(move || {
        untrack(|| socket::open_socket(0));
        window_event_listener(ev::focus, move |_| socket::send_message(&ClientMessage::State(untrack(state))));
    });
    Effect::new(move || {
        if connection.get() == ConnectionState::Connected {
            socket::send_message(&ClientMessage::State(state()));
        }
    });
    webmcp_loader::install_webmcp_loader();
}

/// Returns false if the tab has missed a commit and must reconnect for a snapshot.
fn handle_message(message: ServerMessage) -> bool {
    let document = use_document();
    match message {
        ServerMessage::Snapshot(snapshot) => apply_snapshot(*snapshot),
        ServerMessage::Committed { diff, receipt, steps } => {
            // The snapshot may already include this commit.
            if receipt.id > document.revision.get_untracked() {
                document.undo_state.set(*steps);
                return apply_commit(&diff, *receipt);
            }
        }
        ServerMessage::Reply { id, result } => calls::resolve_call(id, result),
        ServerMessage::Quiet(call) => document.non_mutating_calls.update(|calls| {
            calls.insert(0, call);
            calls.truncate(MAX_HISTORY_LENGTH);
        }),
        ServerMessage::Stage(stage) => document.shared_state.set(*stage),
        ServerMessage::Command(command) => (use_client().view_handlers.apply_tab_command)(command),
        ServerMessage::CameraRequest => {
            socket::send_message(&ClientMessage::Camera(untrack(use_client().view_handlers.get_current_camera)));
        }
        ServerMessage::Closed(reason) => use_client().connection.set(ConnectionState::Closed(reason)),
    }
    true
}

fn apply_snapshot(snapshot: HomeSnapshot) {
    let document = use_document();
    if *document.home.get_untracked() != snapshot.home {
        replace_home(snapshot.home, true);
    }
    document.revision.set(snapshot.revision);
    document.history.set(snapshot.history);
    document.undo_state.set(snapshot.steps);
    document.shared_state.set(snapshot.stage);
    use_client().connection.set(ConnectionState::Connected);
}

fn apply_commit(diff: &Diff, receipt: Receipt) -> bool {
    let document = use_document();
    let mut home = Home::clone(&document.home.get_untracked());
    if receipt.id != document.revision.get_untracked() + 1 || diff.apply(&mut home).is_err() {
        return false;
    }
    replace_home(home, diff.is_structural());
    document.revision.set(receipt.id);
    document.history.update(|history| record_receipt(history, receipt));
    true
}

/// Prepends `receipt`, and updates `undone` along its chain: undoing an undo restores the receipt that it reversed.
fn record_receipt(history: &mut Vec<Receipt>, receipt: Receipt) {
    let (mut target, mut undone) = (receipt.undoes, true);
    while let Some(earlier) = history.iter().find(|earlier| Some(earlier.id) == target) {
        let (run, next) = (earlier.run, earlier.undoes);
        history.iter_mut().filter(|other| other.run == run).for_each(|other| other.undone = undone);
        (target, undone) = (next, !undone);
    }
    history.insert(0, receipt);
    history.truncate(MAX_HISTORY_LENGTH);
}

fn replace_home(home: Home, is_structural: bool) {
    let (document, editor) = (use_document(), use_editor());
    let home = Arc::new(home);
    if is_structural {
        document.plan.set(Arc::new(Plan::from_home(&home)));
    }
    document.home.set(home.clone());
    editor.select(editor.selection.get_untracked().into_iter().filter(|id| home.contains(id)).collect());
    if !home.levels.contains(&editor.level.get_untracked()) {
        (use_client().view_handlers.apply_tab_command)(TabCommand::SetView {
            view: None,
            level: Some(home.get_ground_level()),
            room: None,
        });
    }
}
