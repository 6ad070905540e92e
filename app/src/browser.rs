//! Helpers for browser APIs. None of them may run on the server.

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{Blob, Element, Event, EventTarget, File, HtmlAnchorElement, HtmlElement, HtmlInputElement, Url};

/// Whether a CSS media query holds now.
pub fn matches_media_query(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|query| query.matches())
}

/// Percent-encodes `text` as a URL component.
pub fn encode_uri_component(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

/// `None` where the browser forbids storage.
pub fn get_local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

/// The fields that keep a key for themselves. A slider or a list in the view's own bar needs only the arrows.
pub fn get_field_selector(is_arrow_key: bool) -> &'static str {
    if is_arrow_key {
        "input, textarea, select"
    } else {
        "input:not([type=range]), textarea, select:not(.bottom-bar *)"
    }
}

pub fn focus_element(selector: &str) {
    let element = document().query_selector(selector).ok().flatten();
    element.inspect(|element| _ = element.unchecked_ref::<HtmlElement>().focus());
}

/// The nearest element that matches `selector`, from `target` upward.
pub fn find_closest_ancestor(target: Option<EventTarget>, selector: &str) -> Option<Element> {
    target?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Adds a capture-phase listener that is never removed.
pub fn add_capture_listener(target: &EventTarget, name: &str, listener: Box<dyn Fn(Event)>) {
    _ = target.add_event_listener_with_callback_and_bool(
        name,
        Closure::wrap(listener).into_js_value().unchecked_ref(),
        true,
    );
}

pub fn navigate_to_home(id: &str) {
    _ = location().set_href(&format!("/h/{id}"));
}

/// The file of a file input's `change` event. Clears the input, so that choosing the same file fires the event again.
pub fn take_selected_file(event: &Event) -> Option<File> {
    let picker: HtmlInputElement = event_target(event);
    let file = picker.files()?.get(0);
    picker.set_value("");
    file
}

pub fn download_blob(content: &Blob, name: &str) -> Result<(), JsValue> {
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    let url = Url::create_object_url_with_blob(content)?;
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Url::revoke_object_url(&url)
}
