use std::{cell::RefCell, time::Duration};

use alcove_protocol::messages::ClientMessage;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{MessageEvent, WebSocket};

use super::{ConnectionState, calls, decode_json, handle_message, use_client};
use crate::state::use_document;

const RETRY_DELAYS_MS: [u64; 5] = [100, 400, 1000, 2000, 3000];

struct SocketState {
    socket: WebSocket,
    /// Messages queued until the socket opens.
    send_queue: Vec<String>,
    _on_message: Closure<dyn Fn(MessageEvent)>,
}

thread_local! {
    static LINE: RefCell<Option<SocketState>> = const { RefCell::new(None) };
}

pub fn open_socket(failure_count: usize) {
    let client = use_client();
    let origin = location().origin().unwrap_or_default().replacen("http", "ws", 1);
    let Ok(socket) = WebSocket::new(&format!("{origin}/h/{}/live", use_document().home_id.get_value())) else {
        return client.connection.set(ConnectionState::Reconnecting);
    };
    let socket_handle = socket.clone();
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let message = decode_json(&event.data().as_string().unwrap_or_default());
        if !message.is_ok_and(handle_message) {
            _ = socket_handle.close();
        }
        LINE.with_borrow_mut(|state| state.iter_mut().for_each(SocketState::flush));
    });
    let on_close = Closure::once_into_js(move || {
        let previous_state = client.connection.get_untracked();
        calls::fail_pending_calls();
        if matches!(previous_state, ConnectionState::Closed(_)) {
            return;
        }
        let failure_count = if previous_state == ConnectionState::Connected { 0 } else { failure_count + 1 };
        client.connection.set(ConnectionState::Reconnecting);
        let delay = RETRY_DELAYS_MS[failure_count.min(RETRY_DELAYS_MS.len() - 1)];
        set_timeout(move || open_socket(failure_count), Duration::from_millis(delay));
    });
    socket.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
    socket.set_onclose(Some(on_close.unchecked_ref()));
    LINE.set(Some(SocketState { socket, send_queue: Vec::new(), _on_message: on_message }));
}

pub fn send_message(message: &ClientMessage) {
    LINE.with_borrow_mut(|state| {
        if let Some(state) = state {
            state.send_queue.extend(serde_json::to_string(message).ok());
            state.flush();
        }
    });
}

impl SocketState {
    fn flush(&mut self) {
        if self.socket.ready_state() == WebSocket::OPEN {
            // A send fails only while the socket closes, and the close handler fails every pending call.
            self.send_queue.drain(..).for_each(|text| _ = self.socket.send_with_str(&text));
        }
    }
}
