use std::time::Duration;

use leptos::{html, prelude::*};

use crate::{
    state::{Dialog, Toast, use_ui},
    widgets::{
        Icon, click_blocker_overlay, div_container, empty_view, icon, icon_button, labeled_button, reactive_view,
        text_paragraph,
    },
};

pub fn page_toast() -> AnyView {
    // A modal dialog makes the page inert, so an open dialog renders the toast itself.
    toast_region(Signal::derive(move || use_ui().dialog.read().is_none()))
}

fn toast_region(is_active: Signal<bool>) -> AnyView {
    let toast = use_ui().toast;
    let card = reactive_view(move || {
        let Some(Toast { text: message, is_error, button }) = toast.get().filter(|_| is_active.get()) else {
            return empty_view();
        };
        let mut parts = vec![icon(if is_error { Icon::Warning } else { Icon::Check }), text_paragraph("", message)];
        parts.extend(button.map(|(label, on_click)| {
            let on_click = move || {
                toast.set(None);
                on_click();
            };
            labeled_button("small", None, label, std::sync::Arc::new(on_click))
        }));
        parts.push(icon_button(Icon::Close, "Dismiss", move || toast.set(None)));
        div_container(if is_error { "toast failed" } else { "toast" }, parts)
    });
    view! { <div class="toasts" role="status">{card}</div> }.into_any()
}

pub fn modal_dialog() -> AnyView {
    let ui = use_ui();
    let node = NodeRef::<html::Dialog>::new();
    Effect::new(move |timer: Option<Option<TimeoutHandle>>| {
        timer.flatten().inspect(|timer| timer.clear());
        let seconds =
            ui.toast.with(|toast| toast.as_ref().map(|it| if it.is_error || it.button.is_some() { 10 } else { 4 }))?;
        set_timeout_with_handle(move || ui.toast.set(None), Duration::from_secs(seconds)).ok()
    });
    let content = reactive_view(move || {
        let Some(Dialog { title, body, .. }) = ui.dialog.get() else { return empty_view() };
        let heading = view! { <h2 id="dialog-title">{title}</h2> }.into_any();
        let head =
            div_container("dialog-head", vec![heading, icon_button(Icon::Close, "Close", move || ui.close_dialog())]);
        // Focusable, so that a text-only dialog can be scrolled by keyboard.
        let body = view! { <div class="dialog-body" tabindex="0">{untrack(&*body)}</div> }.into_any();
        div_container("dialog-card", vec![head, body, toast_region(true.into())])
    });
    Effect::new(move |_| {
        let (is_open, element) = (ui.dialog.read().is_some(), node.get()?);
        if !is_open {
            element.close();
            return None;
        }
        // Deferred until the content is rendered, so that the first input can be focused.
        queue_microtask(move || {
            _ = element.show_modal();
            let first = element.query_selector(".dialog-body input").ok().flatten();
            first.map(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>).inspect(|first| _ = first.focus());
        });
        Some(())
    });
    let class = move || ui.dialog.with(|dialog| dialog.as_ref().map_or("", |dialog| dialog.class));
    let closed = move |_| {
        if node.get_untracked().is_some_and(|element| !element.open()) {
            ui.close_dialog();
        }
    };
    let close_on_backdrop_press = move |event: web_sys::PointerEvent| {
        if event.target() == event.current_target() {
            ui.close_dialog();
        }
    };
    view! {
        <dialog node_ref=node class=class aria-labelledby="dialog-title" on:close=closed on:pointerdown=close_on_backdrop_press>
            {content}{click_blocker_overlay()}
        </dialog>
    }
    .into_any()
}
