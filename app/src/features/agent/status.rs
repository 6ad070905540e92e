//! The top bar's agent status, and the Tools panel that it opens.

use alcove_protocol::{
    messages::{Actor, ToolGate, ToolListing},
    tools::homes::UpdateHome,
};
use js_sys::{Array, Function, Promise, Reflect};
use leptos::{prelude::*, task::spawn_local};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{connect, json_block, lazy_disclosure, text_area, text_span};
use crate::{
    client::{CallRequest, ToolError, use_client},
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{Icon, button, div_container, empty_view, icon, reactive_view, search_field, switch, text_paragraph},
};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type ModelContextReader;

    #[wasm_bindgen(method, catch, js_name = getTools)]
    fn get_tools(this: &ModelContextReader) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, setter)]
    fn set_ontoolchange(this: &ModelContextReader, listener: Option<&Function>);
}

pub fn agent_status_chip() -> AnyView {
    let client = use_client();
    if use_document().read_only {
        return empty_view();
    }
    let label = move || match client.webmcp_tool_count.get() {
        0 => "Tools".to_owned(),
        tools => format!("{tools} tools"),
    };
    let last = move || find_last_tool_name().map(|tool| text_span("last-call", tool.replace('_', " ")));
    let class = move || if find_last_tool_name().is_some() { "chip agent agent-status" } else { "chip agent-status" };
    view! {
        <button type="button" class=class title="Agents and their tools" on:click=move |_| use_ui().open_lazy_dialog(LazyDialog::Tools)>
            {icon(Icon::Agent)}<span>{label}</span>{last}
        </button>
    }
    .into_any()
}

fn find_last_tool_name() -> Option<String> {
    let document = use_document();
    let edit = document
        .history
        .read()
        .iter()
        .find(|receipt| receipt.actor != Actor::Person)
        .map(|receipt| (receipt.time, receipt.tool.clone()));
    edit.max(document.non_mutating_calls.read().first().map(|call| (call.time, call.tool.clone())))
        .map(|(_, tool)| tool)
}

pub fn open_tools_dialog() {
    let client = use_client();
    use_ui().open_dialog("Agents and their tools", "wide", move || {
        let (query, registered) = (RwSignal::new(String::new()), watch_registered_tools());
        let tools = RwSignal::new(None::<Vec<ToolListing>>);
        spawn_local(async move {
            match crate::client::fetch::get_json("/api/tools").await {
                Ok(listed) => _ = tools.try_set(Some(listed)),
                Err(error) => use_ui().show_error(error),
            }
        });
        let reviewing = Signal::derive(move || use_document().home.read().settings.review_everything);
        let source = reactive_view(move || match registered.get() {
            Some(names) => text_paragraph(
                "muted",
                format!("This browser has {} of them registered for its own agent, through WebMCP.", names.len()),
            ),
            None => text_paragraph(
                "muted",
                "This browser has no WebMCP. Agents reach the same tools over MCP, and you can run them here.",
            ),
        });
        let list = reactive_view(move || {
            let query = query.get().to_lowercase();
            let Some(tools) = tools.get() else { return text_paragraph("muted", "Loading…") };
            let matching = tools
                .iter()
                .filter(|tool| format!("{} {}", tool.name, tool.description.to_lowercase()).contains(query.trim()));
            let rows: Vec<_> = matching.map(|tool| tool_row(tool.clone(), registered)).collect();
            if rows.is_empty() {
                text_paragraph("muted", "No tool has those words. Try fewer.")
            } else {
                div_container("tool-list", rows)
            }
        });
        let controls = vec![
            switch("Review every edit by an agent first", reviewing, move |on| {
                client.run_tool(&UpdateHome { review_everything: Some(on), ..Default::default() })
            }),
            match use_document().profile.read_value().is_owner {
                true => button("", Some(Icon::Link), "Connect an agent", connect::open_connect_dialog),
                false => empty_view(),
            },
        ];
        div_container(
            "stack",
            vec![div_container("tool-controls", controls), search_field("Search the tools", query), source, list],
        )
    });
}

/// A signal of the tool names that the browser reports as registered. `None` without WebMCP.
fn watch_registered_tools() -> RwSignal<Option<Vec<String>>> {
    let names = RwSignal::new(None);
    let Some((context, _)) = crate::client::find_tool_registry() else { return names };
    let context: ModelContextReader = context.unchecked_into();
    let context_handle = context.clone();
    let refresh = move || {
        let Ok(tools) = context_handle.get_tools().map(JsFuture::from) else { return };
        spawn_local(async move {
            let name = |tool: JsValue| Reflect::get(&tool, &"name".into()).ok()?.as_string();
            names.try_set(tools.await.ok().map(|tools| Array::from(&tools).iter().filter_map(name).collect()));
        });
    };
    refresh();
    context.set_ontoolchange(Some(Closure::<dyn Fn()>::new(refresh).into_js_value().unchecked_ref()));
    names
}

fn tool_row(tool: ToolListing, registered: RwSignal<Option<Vec<String>>>) -> AnyView {
    let document = use_document();
    let (name, gate) = (tool.name.clone(), tool.gate);
    let state = reactive_view(move || {
        let by_gate = || {
            gate.is_open(&document.home.read(), document.shared_state.read().preview.is_some(), use_editor().mode.get())
        };
        let open = registered.read().as_ref().map_or_else(by_gate, |names| names.contains(&name));
        let condition = match gate {
            ToolGate::Always => "in any state",
            ToolGate::Preview => "with a preview",
            ToolGate::TwoVariants => "with a saved layout",
            ToolGate::Cart => "with something in the cart",
            ToolGate::BuildMode => "in Build mode",
        };
        if open {
            text_span("chip good", format!("Ready {condition}"))
        } else {
            text_span("chip", format!("Only {condition}"))
        }
    });
    let heading = vec![text_span("strong", tool.name.clone()), text_span("muted grow", tool.group.clone()), state];
    lazy_disclosure("tool", heading, Box::new(move || tool_runner(&tool)))
}

fn tool_runner(tool: &ToolListing) -> AnyView {
    let (typed, result, name) = (RwSignal::new("{}".to_owned()), RwSignal::new(Value::Null), tool.name.clone());
    let run = button("primary", None, "Run", move || match serde_json::from_str(&typed.get_untracked()) {
        Ok(input) => {
            let pending =
                use_client().send_request(CallRequest { tool: name.clone(), input, ..CallRequest::default() });
            spawn_local(async move { _ = result.try_set(pending.await.unwrap_or_else(ToolError::into_result)) });
        }
        Err(error) => result.set(format!("The input is not JSON: {error}").into()),
    });
    let outcome =
        reactive_view(move || if result.read().is_null() { empty_view() } else { json_block(&result.read()) });
    let parts = vec![
        text_paragraph("", &tool.description),
        json_block(&tool.input_schema),
        text_area("Input", 3, typed),
        div_container("row", vec![run]),
        outcome,
    ];
    div_container("stack tight", parts)
}
