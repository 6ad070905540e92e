//! Recognizes a product's address or saved page that is pasted or dropped anywhere in the studio.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Event};

use crate::{
    browser::{add_capture_listener, find_closest_ancestor},
    state::{LazyDialog, use_document, use_ui},
    widgets::empty_view,
};

/// The bookmarklet's URL fragment starts with this.
pub const SENT_PRODUCT_PREFIX: &str = "#product=";

fn recognize_transfer(event: &Event) -> Option<LazyDialog> {
    let data = match event.dyn_ref::<DragEvent>() {
        Some(event) => event.data_transfer(),
        None => event.unchecked_ref::<ClipboardEvent>().clipboard_data(),
    }?;
    if let Some(file) = data.files().and_then(|files| files.get(0)) {
        return matches!(file.type_().as_str(), "text/html" | "multipart/related")
            .then_some(LazyDialog::ProductFile(file));
    }
    let text = data.get_data("text/plain").ok()?;
    let is_link = (text.trim().starts_with("https://") || text.trim().starts_with("http://"))
        && !text.starts_with(&location().origin().ok()?);
    let is_typing = find_closest_ancestor(event.target(), "input:not([type=search]),textarea,dialog").is_some();
    (is_link && !is_typing).then_some(LazyDialog::ProductLink(text))
}

/// Listens in the capture phase, so that the floor plan import does not take a saved page.
pub fn product_transfer_listener() -> AnyView {
    let handle_transfer = |event: Event| {
        if let Some(dialog) = recognize_transfer(&event) {
            event.prevent_default();
            use_ui().open_lazy_dialog(dialog);
        }
    };
    let allow_link_drop = |event: Event| {
        let data = event.unchecked_ref::<DragEvent>().data_transfer();
        if data.is_some_and(|data| data.types().includes(&"text/uri-list".into(), 0)) {
            event.prevent_default();
        }
    };
    Effect::new(move |_| {
        if use_document().read_only {
            return;
        }
        add_capture_listener(&window(), "paste", Box::new(handle_transfer));
        add_capture_listener(&window(), "drop", Box::new(handle_transfer));
        add_capture_listener(&window(), "dragover", Box::new(allow_link_drop));
        if location().hash().is_ok_and(|hash| hash.starts_with(SENT_PRODUCT_PREFIX)) {
            use_ui().open_lazy_dialog(LazyDialog::SentProduct);
        }
    });
    empty_view()
}
