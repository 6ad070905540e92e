//! Fetches the WebMCP bridge, in a browser that has WebMCP and in no other.

use futures::{FutureExt, future::LocalBoxFuture};
use js_sys::Reflect;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::{ConnectionState, use_client, webmcp};

/// `public/loader.js` has told the browser to wait for this event.
const READY_EVENT: &str = "alcove-tools-ready";

/// The future's output is whether the bridge has started.
#[wasm_split(webmcp, fallible)]
fn load_bridge(registry: JsValue, is_manager: bool) -> Result<LocalBoxFuture<'static, bool>, SplitLoaderError> {
    Ok(webmcp::start_bridge(registry, is_manager).map(|result| result.is_ok()).boxed_local())
}

/// The browser's WebMCP interface, and whether it is `window.toolManager`.
pub fn find_tool_registry() -> Option<(JsValue, bool)> {
    let find_object = |owner: &JsValue, name: &str| Reflect::get(owner, &name.into()).ok().filter(JsValue::is_object);
    let manager = find_object(&window(), "toolManager").map(|manager| (manager, true));
    manager.or_else(|| Some((find_object(&document(), "modelContext")?, false)))
}

pub(super) fn install_webmcp_loader() {
    let is_started = StoredValue::new(false);
    // Each reconnection retries a load that failed.
    Effect::new(move || {
        if use_client().connection.get() != ConnectionState::Reconnecting
            && !is_started.get_value()
            && let Some((registry, is_manager)) = find_tool_registry()
        {
            is_started.set_value(true);
            spawn_local(async move {
                is_started.set_value(match load_bridge(registry, is_manager).await {
                    Ok(startup) => startup.await,
                    Err(_) => false,
                });
                _ = web_sys::Event::new(READY_EVENT).and_then(|event| window().dispatch_event(&event));
            });
        }
    });
}
