//! Adds a product from its address, its saved page, the bookmarklet or pasted text.

use alcove_protocol::tools::shop::{AddProduct, PreviewInRoom};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use web_sys::File;

use super::{
    bound_input, file_button, find_replaced_item, notify_catalog_changed, product::open_product_dialog,
    read_base64_file, transfer_listener::SENT_PRODUCT_PREFIX,
};
use crate::{
    browser::encode_uri_component,
    client::use_client,
    state::{use_editor, use_ui},
    widgets::{button, div_container, empty_view, section, text_paragraph},
};

const EXAMPLE_TEXT: &str = "Two-seat sofa, dark green\n€649\nWidth 168 cm, depth 90 cm, height 82 cm";
const MAX_PAGE_MEGABYTES: u32 = 16;

/// Previews the product if it was read whole, and otherwise opens its dialog, which asks for what is missing.
async fn add_and_preview(input: AddProduct) {
    let (ui, client) = (use_ui(), use_client());
    ui.close_dialog();
    ui.show_toast("Reading the product’s page…");
    let outcome = client.call_tool(&input).await;
    ui.toast.set(None);
    let product = match outcome {
        Ok(product) => product,
        Err(error) => return open_dialog_with_error(input.url.unwrap_or_default(), Some(error.to_string())),
    };
    notify_catalog_changed();
    let [room, replaces] =
        [use_editor().room.get_untracked(), untrack(find_replaced_item)].map(|id| Some(id?.to_string()));
    let preview = PreviewInRoom { product: product.id.clone(), room, replaces, ..Default::default() };
    let preview_error = client.call_tool(&preview).await.err();
    if product.note.is_some() || preview_error.is_some() {
        open_product_dialog(&product.id, "");
    }
    preview_error.filter(|_| product.note.is_none()).into_iter().for_each(|error| ui.show_error(error));
}

pub fn add_product_link(url: String) {
    spawn_local(add_and_preview(AddProduct { url: Some(url.trim().into()), ..Default::default() }));
}

pub fn add_product_file(file: File) {
    spawn_local(async move {
        match read_base64_file(&file, MAX_PAGE_MEGABYTES).await {
            Ok(base64) => add_and_preview(AddProduct { file: Some(base64), ..Default::default() }).await,
            Err(message) => use_ui().show_error(message),
        }
    });
}

/// Any site can link to the studio with such a fragment, so nothing is added before a confirmation.
pub fn open_sent_product_dialog() {
    let fragment = location().hash().unwrap_or_default();
    let path = location().pathname().unwrap_or_default() + &location().search().unwrap_or_default();
    _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&path)));
    let (url, page) = fragment.trim_start_matches(SENT_PRODUCT_PREFIX).split_once(',').unwrap_or_default();
    let url = js_sys::decode_uri_component(url).map(String::from).unwrap_or_default();
    let input = AddProduct { url: Some(url.clone()), file: Some(page.into()), text: None };
    use_ui().open_dialog("Try this product?", "", move || {
        let input = input.clone();
        let add_button =
            button("primary block", None, "Try it in my room", move || spawn_local(add_and_preview(input.clone())));
        div_container("stack", vec![text_paragraph("muted sent-product-url", url.clone()), add_button])
    });
}

fn bookmarklet_link() -> AnyView {
    let studio_url =
        location().origin().unwrap_or_default() + &location().pathname().unwrap_or_default() + SENT_PRODUCT_PREFIX;
    let script = include_str!("bookmarklet.js").replace("STUDIO_URL", &studio_url);
    let href = format!("javascript:{}", encode_uri_component(&format!("void {script}")));
    let explain = |event: web_sys::MouseEvent| {
        event.prevent_default();
        use_ui().show_toast("Drag it to the bookmarks bar, and press it on a product’s page.");
    };
    view! { <a class="btn" href=href on:click=explain>"Try in Alcove"</a> }.into_any()
}

pub fn open_paste_dialog() {
    open_dialog_with_error(String::new(), None);
}

fn open_dialog_with_error(initial_url: String, error: Option<String>) {
    use_ui().open_dialog("Paste a product", "", move || {
        let (page_text, url) = (RwSignal::new(String::new()), RwSignal::new(initial_url.clone()));
        let add_product = move || {
            let (text, url) = (page_text.get_untracked(), url.get_untracked());
            if text.trim().is_empty() && !url.trim().is_empty() {
                return add_product_link(url);
            }
            use_client().run_tool_with_output(&AddProduct { text: Some(text), url: Some(url), file: None }, |product| {
                notify_catalog_changed();
                open_product_dialog(&product.id, "");
            });
        };
        let text_area = view! {
            <div class="field">
                <label>
                    <span>"Its name, price and measurements"</span>
                    <textarea rows="4" class="pasted-text" placeholder=EXAMPLE_TEXT on:input=move |event| page_text.set(event_target_value(&event))></textarea>
                </label>
            </div>
        };
        let form = vec![
            error.clone().map_or_else(empty_view, |error| text_paragraph("note error", error)),
            text_paragraph("muted", "Give the product’s link in any shop, or copy the text of its page. You can check and correct what is read."),
            bound_input("Its link", "url", "https://", url),
            text_area.into_any(),
            button("primary block", None, "Read it", add_product),
        ];
        let alternatives = vec![
            text_paragraph("muted small", "Drag “Try in Alcove” to your bookmarks bar and press it on the product’s page, or save the page and choose it here."),
            div_container("product-actions", vec![bookmarklet_link(), file_button("Choose a saved page", ".html,.htm,.mhtml", add_product_file)]),
        ];
        div_container("details", vec![div_container("section", form), section("If the shop refuses the link", alternatives)])
    });
}
