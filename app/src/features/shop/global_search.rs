//! Turns the search of Shopify's Global Catalog on and off.

use alcove_protocol::catalog_jobs::{CatalogJobOutput, CatalogRequest};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;

use super::{bound_input, notify_catalog_changed, store_job::CatalogJobRunner, use_global_search_flag};
use crate::{
    client::fetch,
    state::{LazyDialog, use_ui},
    widgets::{button, div_container, empty_view, reactive_view, section, text_paragraph},
};

#[wasm_bindgen(js_namespace = Intl)]
extern "C" {
    type Locale;
    #[wasm_bindgen(constructor, catch)]
    fn new(language_tag: &str) -> Result<Locale, JsValue>;
    #[wasm_bindgen(method, js_name = maximize)]
    fn add_likely_subtags(this: &Locale) -> Locale;
    #[wasm_bindgen(method, getter = region)]
    fn get_region(this: &Locale) -> Option<String>;
}

/// The country of the browser's language, such as `GB` for `en-GB` and `DE` for `de`.
fn get_browser_country() -> Option<String> {
    let region = Locale::new(&window().navigator().language()?).ok()?.add_likely_subtags().get_region();
    region.filter(|region| region.len() == 2)
}

pub fn enable_global_search() {
    let (ui, request) = (use_ui(), CatalogRequest::EnableGlobal { country: get_browser_country(), key: None });
    spawn_local(async move {
        match fetch::post_json::<CatalogJobOutput>("/api/shop/stores", &request).await {
            Ok(output) => {
                ui.show_toast_with_action(&output.summary, "Change", move || ui.open_lazy_dialog(LazyDialog::Stores))
            }
            Err(error) => ui.show_error(error),
        }
        notify_catalog_changed();
    });
}

pub fn global_search_form(runner: CatalogJobRunner) -> AnyView {
    let (country, key) = (RwSignal::new(get_browser_country().unwrap_or_default()), RwSignal::new(String::new()));
    let enable_search = move || {
        let [country, key] =
            [country, key].map(|field| Some(field.get_untracked()).filter(|text| !text.trim().is_empty()));
        runner.send_request(&CatalogRequest::EnableGlobal { country, key });
    };
    let buttons = reactive_view(move || {
        let is_on = use_global_search_flag().get();
        let disable_button =
            button("grow", None, "Turn off", move || runner.send_request(&CatalogRequest::DisableGlobal));
        let enable_button = button("grow", None, if is_on { "Save" } else { "Turn on" }, enable_search);
        div_container("row", vec![enable_button, if is_on { disable_button } else { empty_view() }])
    });
    let fields = vec![
        bound_input("Deliver to", "text", "GB, US, DE…", country),
        bound_input("Key, if you have one", "password", "", key),
    ];
    let note = "Shopify gets the words of each search and your country, and nothing about your home.";
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        enable_search();
    };
    let form = view! { <form class="fields" on:submit=submit>{fields}</form> }.into_any();
    section("Search all Shopify shops", vec![text_paragraph("muted small", note), form, buttons])
}
