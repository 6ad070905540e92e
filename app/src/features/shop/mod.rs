//! Finding, previewing and buying products.

mod appearance;
mod augmented_reality;
mod cart;
mod cart_line;
mod catalog;
mod catalog_filters;
mod checkout;
mod correction;
mod global_search;
mod item_section;
mod paste;
mod preview;
mod product;
mod product_card;
mod real_products;
mod store_job;
mod stores;
mod transfer_listener;
mod value_sources;
mod variant_editor;

use alcove_protocol::{
    messages::{EditorMode, shop::VariantDetails},
    tools::shop::UpdateCart,
};
use alcove_scene::{Id, MM_PER_INCH, Mm, PriceList, Units, to_cm};
pub use appearance::{item_appearance_section, wall_picture_section};
use base64::{Engine, prelude::BASE64_STANDARD};
pub use cart::{cart_chip, cart_panel};
pub use catalog::catalog_panel;
pub use global_search::enable_global_search;
pub use item_section::product_section;
use leptos::prelude::*;
pub use paste::{add_product_file, add_product_link, open_paste_dialog, open_sent_product_dialog};
pub use preview::preview_card;
pub use product::open_product_dialog;
pub use real_products::open_real_products_dialog;
pub use stores::open_stores_dialog;
pub use transfer_listener::product_transfer_listener;

use crate::{
    browser::{encode_uri_component, take_selected_file},
    client::use_client,
    context::use_feature_state,
    state::{use_document, use_editor},
    widgets::{Icon, ValueCallback, control_group, empty_view, icon, select_field},
};

/// A product with more variants gets a list in place of swatches.
const MAX_SWATCHES: usize = 16;

/// Notified when a catalog changes, so that the panels that track it fetch again.
#[derive(Clone, Copy)]
struct CatalogChangeTrigger(Trigger);

fn track_catalog_changes() {
    use_feature_state(|| CatalogChangeTrigger(Trigger::new())).0.track();
}

fn notify_catalog_changed() {
    use_feature_state(|| CatalogChangeTrigger(Trigger::new())).0.notify();
}

#[derive(Clone, Copy)]
struct GlobalSearchFlag(RwSignal<bool>);

/// Whether the search of Shopify's Global Catalog is on, as of the last search.
fn use_global_search_flag() -> RwSignal<bool> {
    use_feature_state(|| GlobalSearchFlag(RwSignal::new(false))).0
}

fn update_cart(input: UpdateCart) {
    use_client().run_tool(&input);
}

/// The current prices, as a memo that ignores the rest of the shared state.
fn use_prices() -> Memo<PriceList> {
    Memo::new(move |_| use_document().shared_state.read().prices.clone())
}

/// The selected item that a previewed product replaces. Only Shop mode has one.
fn find_replaced_item() -> Option<Id> {
    let editor = use_editor();
    let (home, selection) = (use_document().home.get(), editor.selection.get());
    let [id] = selection.as_slice() else { return None };
    let is_replaceable = home.items.get(id).is_some_and(|item| !item.kind.is_fixture() && !item.locked);
    (is_replaceable && editor.mode.get() == EditorMode::Shop).then(|| id.clone())
}

/// `218 × 92 × 80 cm`, or `86 × 36 × 31.5"` to half an inch as shops list it, with `?` for an unknown dimension.
fn format_size(size: &[Option<Mm>], units: Units) -> String {
    let format_number = |length: Mm| match units {
        Units::Metric => to_cm(length).to_string(),
        Units::Imperial => ((f64::from(length) / MM_PER_INCH * 2.0).round() / 2.0).to_string(),
    };
    let numbers: Vec<String> = size.iter().map(|length| length.map_or("?".into(), format_number)).collect();
    let unit = if units == Units::Metric { " cm" } else { "\"" };
    numbers.join(" × ") + if size.iter().any(Option::is_some) { unit } else { "" }
}

fn product_image(product_id: &str, variant_id: &str) -> AnyView {
    let url = format!(
        "/api/shop/picture?product={}&variant={}",
        encode_uri_component(product_id),
        encode_uri_component(variant_id)
    );
    picture_tile(url)
}

fn picture_tile(url: String) -> AnyView {
    view! { <span class="product-picture"><img loading="lazy" src=url alt="" draggable="false" /></span> }.into_any()
}

/// A link that opens in a new tab. `url` comes from a shop, so any scheme but HTTP and HTTPS is dropped.
fn external_link(class: &'static str, label: String, url: &str) -> AnyView {
    let url = (url.starts_with("https://") || url.starts_with("http://")).then(|| url.to_owned());
    view! { <a class=class href=url target="_blank" rel="noopener noreferrer"><span>{label}</span>{icon(Icon::External)}</a> }.into_any()
}

/// A labeled input that updates `value` on every keystroke.
fn bound_input(
    label: &'static str,
    input_type: &'static str,
    placeholder: &'static str,
    value: RwSignal<String>,
) -> AnyView {
    view! {
        <div class="field">
            <label>
                <span>{label}</span>
                <input type=input_type autocomplete="off" spellcheck="false" placeholder=placeholder prop:value=move || value.get()
                    on:input=move |event| value.set(event_target_value(&event)) />
            </label>
        </div>
    }
    .into_any()
}

/// A button that opens the file chooser. `accept` is the input's attribute of that name.
fn file_button(label: &'static str, accept: &'static str, on_select: impl Fn(web_sys::File) + 'static) -> AnyView {
    let handle_change = move |event: web_sys::Event| take_selected_file(&event).into_iter().for_each(&on_select);
    view! { <label class="btn file-button">{icon(Icon::Upload)}<span>{label}</span><input type="file" accept=accept on:change=handle_change /></label> }.into_any()
}

/// The contents of `file` in base64, or a message if it is unreadable or larger than `max_megabytes`.
async fn read_base64_file(file: &web_sys::File, max_megabytes: u32) -> Result<String, String> {
    if file.size() > f64::from(max_megabytes << 20) {
        return Err(format!("{} is larger than {max_megabytes} MB. Use a smaller file.", file.name()));
    }
    let buffer = wasm_bindgen_futures::JsFuture::from(file.array_buffer()).await;
    let buffer = buffer.map_err(|_| format!("{} could not be read. Choose it again.", file.name()))?;
    Ok(BASE64_STANDARD.encode(js_sys::Uint8Array::new(&buffer).to_vec()))
}

/// Swatches if each of `variants` has a different color, and otherwise a list.
fn variant_picker(
    variants: &[VariantDetails],
    selected_id: Signal<String>,
    on_select: ValueCallback<String>,
) -> AnyView {
    if variants.len() < 2 {
        return empty_view();
    }
    let repeats_color =
        |(index, variant): (usize, &VariantDetails)| variants[..index].iter().any(|other| other.color == variant.color);
    if variants.len() > MAX_SWATCHES || variants.iter().enumerate().any(repeats_color) {
        let to_option = |variant: &VariantDetails| {
            (variant.variant.clone(), format!("{}{}", variant.name, if variant.available { "" } else { " (sold out)" }))
        };
        return select_field("Option", variants.iter().map(to_option).collect(), selected_id, move |id| on_select(id));
    }
    let swatch = |variant: &VariantDetails| {
        let (id, compared_id, on_select) = (variant.variant.clone(), variant.variant.clone(), on_select.clone());
        view! {
            <button type="button" title=variant.name.clone() aria-label=variant.name.clone() style=format!("--swatch:{}", variant.color)
                aria-pressed=move || (selected_id.get() == compared_id).to_string() on:click=move |_| on_select(id.clone()) />
        }
        .into_any()
    };
    control_group("product-swatches", "Colourways", variants.iter().map(swatch).collect())
}

pub fn link_editing_code() {
    catalog_filters::link_editing_code();
    product_card::link_editing_code();
}
