//! Collaboration with agents and other people: activity, proposals, saved layouts, sharing and the assistant.

pub mod activity;
pub mod assistant;
pub mod connect;
pub mod presence;
pub mod proposals;
pub mod sharing;
pub mod status;
pub mod variants;

use js_sys::JSON;
use leptos::prelude::*;
use serde_json::Value;
use wasm_bindgen::JsValue;

use crate::{
    state::{use_document, use_ui},
    widgets::{Icon, div_container, icon_button, text_span},
};

/// The URL path `/h/{home_id}/{suffix}`.
fn build_home_url(suffix: &str) -> String {
    format!("/h/{}/{suffix}", use_document().home_id.get_value())
}

fn json_block(value: &Value) -> AnyView {
    let pretty = JSON::parse(&value.to_string())
        .and_then(|parsed| JSON::stringify_with_replacer_and_space(&parsed, &JsValue::NULL, &2.into()));
    code_block(pretty.map(String::from).unwrap_or_default())
}

fn code_block(text: String) -> AnyView {
    view! { <pre class="code" tabindex="0">{text}</pre> }.into_any()
}

/// Text with a Copy button. The clipboard API needs a secure context, so the text is also selectable.
fn copyable_text(description: &str, text: String) -> AnyView {
    let ui = use_ui();
    let shown = code_block(text.clone());
    let copy = icon_button(Icon::Copy, &format!("Copy {description}"), move || match window().is_secure_context() {
        true => {
            _ = window().navigator().clipboard().write_text(&text);
            ui.show_toast("Copied.");
        }
        false => ui.show_toast("Select the text and copy it."),
    });
    div_container("copyable", vec![shown, copy])
}

/// A `<details>` element whose `body` is rendered when it first opens.
fn lazy_disclosure(
    class: &'static str,
    summary: Vec<AnyView>,
    body: Box<dyn Fn() -> AnyView + Send + Sync>,
) -> AnyView {
    let opened = RwSignal::new(false);
    let body = crate::widgets::reactive_view(move || if opened.get() { body() } else { ().into_any() });
    let open = move |_| _ = opened.try_maybe_update(|opened| (!std::mem::replace(opened, true), ()));
    view! { <details class=class on:toggle=open><summary>{summary}</summary>{body}</details> }.into_any()
}

/// A text area that writes to `typed` on each input event.
fn text_area(label: &str, rows: u8, typed: RwSignal<String>) -> AnyView {
    let label = label.to_owned();
    view! {
        <div class="field"><label>
            <span>{label}</span>
            <textarea rows=rows prop:value=move || typed.get() on:input=move |event| typed.set(event_target_value(&event))></textarea>
        </label></div>
    }
    .into_any()
}

/// A form with one text input and a submit button.
fn prompt_form(
    label: &'static str,
    button_label: &'static str,
    on_submit: Box<dyn Fn(String) + Send + Sync>,
) -> AnyView {
    let typed = RwSignal::new(String::new());
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let text = typed.get_untracked().trim().to_owned();
        if !text.is_empty() {
            typed.set(String::new());
            on_submit(text);
        }
    };
    view! {
        <form class="row" on:submit=submit>
            <input class="input" aria-label=label placeholder=label required prop:value=move || typed.get()
                on:input=move |event| typed.set(event_target_value(&event)) />
            <button class="btn">{button_label}</button>
        </form>
    }
    .into_any()
}
