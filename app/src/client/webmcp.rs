//! Registers the server's tools with the browser's agent, through `window.toolManager` or the earlier
//! `document.modelContext`. Only `webmcp_loader` may call this module, which is a WebAssembly file of its own.

use std::{cell::RefCell, rc::Rc, time::Duration};

use alcove_protocol::{messages::ToolGate, routes::WebMcpTool};
use futures::{FutureExt, lock::Mutex};
use js_sys::{JSON, Object, Promise, Reflect};
use leptos::{prelude::*, task::spawn_local};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{AbortController, AbortSignal};

use super::{CallRequest, ToolError, decode_json, fetch, use_client};
use crate::state::{use_document, use_editor};

const GATES: [ToolGate; 5] =
    [ToolGate::Always, ToolGate::Preview, ToolGate::TwoVariants, ToolGate::Cart, ToolGate::BuildMode];

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type ToolRegistry;

    #[wasm_bindgen(method, catch, js_name = registerTool)]
    fn register_tool(this: &ToolRegistry, tool: &JsValue, options: &Object) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = waitForToolsUntil)]
    fn wait_for_tools_until(this: &ToolRegistry, promise: &Promise) -> Result<(), JsValue>;
}

struct WebMcpBridge {
    registry: ToolRegistry,
    tools: Vec<WebMcpTool>,
    /// The registered tool groups. The lock serializes `sync_registrations`.
    groups: Mutex<Vec<(ToolGate, AbortController)>>,
    /// The gate of each call that is running.
    running_gates: RefCell<Vec<ToolGate>>,
}

/// Fetches the tool definitions, registers those whose gates are open, and keeps the registrations in step with the
/// gates. `is_manager` is whether `registry` is `window.toolManager`.
pub(super) async fn start_bridge(registry: JsValue, is_manager: bool) -> Result<(), ToolError> {
    let url = format!("/api/tools/webmcp?tool_manager={is_manager}&read_only={}", use_document().read_only);
    let (tools, (groups, running_gates)) = (fetch::get_json(&url).await?, Default::default());
    let bridge = Rc::new(WebMcpBridge { registry: registry.unchecked_into(), tools, groups, running_gates });
    bridge.clone().sync_registrations().await;
    // There is no reactive owner after an await, so the effect lasts as long as the page.
    let gates = Memo::new(move |_| list_enabled_gates());
    Effect::new(move || {
        // A memo is lazy, so it must be read and not only tracked.
        _ = gates.read();
        let synced = future_to_promise(bridge.clone().sync_registrations().map(|()| Ok(JsValue::UNDEFINED)));
        // Browsers before Chrome 160 do not have this method.
        _ = bridge.registry.wait_for_tools_until(&synced);
    });
    Ok(())
}

fn list_enabled_gates() -> Vec<ToolGate> {
    let document = use_document();
    let (home, mode) = (document.home.get(), use_editor().mode.get());
    let has_preview = document.shared_state.with(|stage| stage.preview.is_some());
    GATES.into_iter().filter(|gate| gate.is_open(&home, has_preview, mode)).collect()
}

impl WebMcpBridge {
    /// Registers the groups whose gates are open, and unregisters those whose gates are closed and that have no running
    /// call.
    async fn sync_registrations(self: Rc<Self>) {
        let client = use_client();
        let mut groups = self.groups.lock().await;
        let (open, tools) = (untrack(list_enabled_gates), &self.tools);
        let is_done = |gate: &ToolGate| !open.contains(gate) && !self.running_gates.borrow().contains(gate);
        groups.extract_if(.., |(gate, _)| is_done(gate)).for_each(|(_, controller)| controller.abort());
        for gate in open {
            if !groups.iter().any(|(registered, _)| *registered == gate)
                && let Ok(controller) = AbortController::new()
            {
                let group = tools.iter().filter(|tool| tool.gate == gate);
                let registrations: Vec<_> =
                    group.map(|tool| self.register_tool_listing(tool, &controller.signal())).collect();
                for registration in registrations {
                    if let Err(error) = JsFuture::from(registration).await {
                        web_sys::console::error_1(&error);
                    }
                }
                groups.push((gate, controller));
            }
        }
        let is_registered = |tool: &&WebMcpTool| groups.iter().any(|(gate, _)| *gate == tool.gate);
        client.webmcp_tool_count.set(tools.iter().filter(is_registered).count());
    }

    fn register_tool_listing(self: &Rc<Self>, listing: &WebMcpTool, signal: &AbortSignal) -> Promise {
        let tool = JSON::parse(&listing.definition).unwrap_or_default();
        let (bridge, name, gate) = (self.clone(), listing.name.clone(), listing.gate);
        let execute = Closure::<dyn Fn(JsValue, JsValue) -> Promise>::new(move |input, options| {
            let call = bridge.clone().execute_tool(name.clone(), gate, input, options);
            future_to_promise(async move { Ok(to_js_value(&call.await)) })
        });
        let options = Object::new();
        _ = Reflect::set(&tool, &"execute".into(), &execute.into_js_value());
        // `toolManager` takes the signal in the tool, and `modelContext` in the options.
        _ = Reflect::set(&tool, &"signal".into(), signal);
        _ = Reflect::set(&options, &"signal".into(), signal);
        self.registry
            .register_tool(&tool, &options)
            .map_or_else(|error| Promise::reject(&error), |done| Promise::resolve(&done))
    }

    /// Returns errors as results, because the browser strips the message from a thrown error.
    async fn execute_tool(self: Rc<Self>, tool: String, gate: ToolGate, input: JsValue, options: JsValue) -> Value {
        let client = use_client();
        let signal = Reflect::get(&options, &"signal".into()).ok().and_then(|it| it.dyn_into::<AbortSignal>().ok());
        if signal.as_ref().is_some_and(AbortSignal::aborted) {
            return ToolError::cancelled().into_result();
        }
        let input = JSON::stringify(&input).ok().and_then(|text| decode_json(&text.as_string()?).ok());
        let before = untrack(list_enabled_gates);
        let input = input.unwrap_or_else(|| json!({}));
        let pending = client.send_request(CallRequest { tool, input, is_from_webmcp: true, ..CallRequest::default() });
        let id = pending.id;
        let cancel = Closure::<dyn Fn()>::new(move || client.cancel_call(id));
        signal.iter().for_each(|signal| signal.set_onabort(Some(cancel.as_ref().unchecked_ref())));
        self.running_gates.borrow_mut().push(gate);
        let mut result = pending.await.unwrap_or_else(ToolError::into_result);
        signal.iter().for_each(|signal| signal.set_onabort(None));

        let after = untrack(list_enabled_gates);
        if after != before {
            self.clone().sync_registrations().await;
            let gated = self.tools.iter().filter(|tool| tool.gate != ToolGate::Always && after.contains(&tool.gate));
            result["tools_ready"] = gated.map(|tool| tool.name.as_str()).collect();
        }
        // The call's group may be unregistered only after the browser has received the result.
        set_timeout(move || self.finish_call(gate), Duration::ZERO);
        result
    }

    fn finish_call(self: Rc<Self>, gate: ToolGate) {
        self.running_gates.borrow_mut().extract_if(.., |running| *running == gate).next();
        spawn_local(self.sync_registrations());
    }
}

fn to_js_value(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap_or(JsValue::NULL)
}
