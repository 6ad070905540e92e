//! The product dialog: its variants, the source of its size, and the form that corrects it.

use std::sync::Arc;

use alcove_protocol::{
    ToolError,
    messages::shop::{ProductDetails, VariantDetails},
    tools::{
        furnish::PlaceFurniture,
        shop::{CorrectProduct, PreviewInRoom, UpdateCart},
    },
};
use alcove_scene::Currency;
use leptos::{prelude::*, task::spawn_local};

use super::{
    augmented_reality::augmented_reality_link, correction::correction_form, external_link, find_replaced_item,
    format_size, notify_catalog_changed, product_image, value_sources::value_sources_section,
    variant_editor::variant_editor, variant_picker,
};
use crate::{
    browser::encode_uri_component,
    client::{fetch, use_client},
    gestures::add_item,
    state::{use_document, use_editor, use_ui},
    widgets::{Icon, button, div_container, empty_view, reactive_view, section, text_paragraph},
};

pub async fn fetch_product(product_id: &str) -> Result<ProductDetails, ToolError> {
    fetch::get_json(&format!("/api/shop/product?product={}", encode_uri_component(product_id))).await
}

/// An unknown `variant_id` selects the first variant.
pub fn open_product_dialog(product_id: &str, variant_id: &str) {
    let (ui, product_id, variant_id) = (use_ui(), product_id.to_owned(), variant_id.to_owned());
    spawn_local(async move {
        match fetch_product(&product_id).await {
            Ok(details) => ui.open_dialog(&details.title.clone(), "wide product-dialog", move || {
                product_dialog(details.clone(), &variant_id)
            }),
            Err(error) => ui.show_error(error),
        }
    });
}

fn product_dialog(details: ProductDetails, variant_id: &str) -> AnyView {
    let requested = details.choices.iter().find(|variant| variant.variant == variant_id);
    let Some(initial_variant) = requested.or(details.choices.first()).cloned() else { return empty_view() };
    let selected_id = RwSignal::new(initial_variant.variant.clone());
    let ProductDetails { description, url, store, .. } = details.clone();
    let details = RwSignal::new(details);
    let picker = reactive_view(move || {
        variant_picker(&details.read().choices, selected_id.into(), Arc::new(move |id| selected_id.set(id)))
    });
    // A correction may add a variant, which is then the last, or remove the selected one.
    Effect::new(move |previous_count: Option<usize>| {
        let choices = details.get().choices;
        let has_selected = choices.iter().any(|variant| variant.variant == selected_id.get_untracked());
        let next = if previous_count.is_some_and(|count| choices.len() > count) {
            choices.last()
        } else {
            choices.first().filter(|_| !has_selected)
        };
        next.into_iter().for_each(|variant| selected_id.set(variant.variant.clone()));
        choices.len()
    });
    let variant = Memo::new(move |_| {
        let (details, id) = (details.read(), selected_id.get());
        details.choices.iter().find(|variant| variant.variant == id).unwrap_or(&initial_variant).clone()
    });
    let editor = variant_editor(details, variant, move |correction| submit_correction(details, variant, correction));
    let price = reactive_view(move || {
        let VariantDetails { name, price, pack_size, available, .. } = variant.get();
        let price = price.map_or("No price given".into(), |price| price.to_string());
        let remarks = [
            Some(name),
            (pack_size > 1).then(|| format!("pack of {pack_size}")),
            (!available).then(|| "sold out".into()),
        ];
        let remarks: Vec<String> = remarks.into_iter().flatten().filter(|remark| !remark.is_empty()).collect();
        div_container(
            "product-price",
            vec![text_paragraph("strong", price), text_paragraph("muted", remarks.join(", "))],
        )
    });
    let seller = match url {
        _ if store.built_in => {
            text_paragraph("muted small", "From the built-in range. It is not for sale, and its price is a guide.")
        }
        Some(url) => external_link("shop-link", "See it in the shop".into(), &url),
        None => text_paragraph("muted small", format!("From {}.", store.name)),
    };
    let actions = if use_document().read_only { empty_view() } else { product_actions(variant, store.built_in) };
    let image = reactive_view(move || variant.with(|variant| product_image(&variant.product, &variant.variant)));
    let extras = Memo::new(move |_| {
        let (details, id) = (details.read(), selected_id.get());
        let index = details.choices.iter().position(|variant| variant.variant == id).unwrap_or_default();
        details.extras.get(index).cloned().unwrap_or_default()
    });
    let sources = value_sources_section(
        details,
        extras,
        Arc::new(move |correction| submit_correction(details, variant, correction)),
    );
    let ar_link = reactive_view(move || {
        details.with(|details| augmented_reality_link(&variant.get(), &details.title, details.kind.is_wall_mounted()))
    });
    let columns = vec![
        div_container("stack", vec![image, text_paragraph("muted small product-description", description)]),
        div_container(
            "stack",
            vec![price, picker, size_section(details, variant), actions, ar_link, seller, sources, editor],
        ),
    ];
    div_container("product-sheet", columns)
}

/// Sends `correction` for `variant`, and reloads `details`.
fn submit_correction(details: RwSignal<ProductDetails>, variant: Memo<VariantDetails>, correction: CorrectProduct) {
    let VariantDetails { product: product_id, variant: variant_id, .. } = variant.get_untracked();
    let input = CorrectProduct { product: product_id.clone(), colorway: Some(variant_id), ..correction };
    use_client().run_tool_then(&input, move || {
        notify_catalog_changed();
        spawn_local(async move { _ = fetch_product(&product_id).await.map(|corrected| details.try_set(corrected)) });
    });
}

/// The size and its source. It opens as the correction form if a dimension, the price or the currency is missing.
fn size_section(details: RwSignal<ProductDetails>, variant: Memo<VariantDetails>) -> AnyView {
    let (document, store) = (use_document(), details.get_untracked().store);
    let (is_correctable, has_editable_price) =
        (details.read_untracked().is_correctable && !document.read_only, store.domain.is_none());
    let is_incomplete = |variant: &VariantDetails| {
        let lacks_price = variant.price.as_ref().is_none_or(|price| price.currency == Currency::Unstated);
        variant.size.contains(&None) || has_editable_price && lacks_price
    };
    let is_correcting = RwSignal::new(is_correctable && variant.with_untracked(is_incomplete));
    let size = reactive_view(move || {
        if is_correcting.get() {
            let kind = Signal::derive(move || details.read().kind);
            return correction_form(variant, kind, has_editable_price, move |correction| {
                submit_correction(details, variant, correction)
            });
        }
        let size =
            reactive_view(move || text_paragraph("grow", format_size(&variant.get().size, document.units.get())));
        let correct_button = button("small quiet", Some(Icon::Pencil), "Correct", move || is_correcting.set(true));
        div_container("row", vec![size, if is_correctable { correct_button } else { empty_view() }])
    });
    let source = reactive_view(move || {
        let VariantDetails { source, evidence, .. } = variant.get();
        text_paragraph(
            "muted small",
            if evidence.is_empty() { format!("{source}.") } else { format!("{source}: “{evidence}”") },
        )
    });
    section(if is_correctable { "Size and price" } else { "Size" }, vec![size, source])
}

fn product_actions(variant: Memo<VariantDetails>, is_built_in: bool) -> AnyView {
    let (ui, client) = (use_ui(), use_client());
    let get_ids = move || variant.with_untracked(|variant| (variant.product.clone(), Some(variant.variant.clone())));
    let preview_product = move || {
        let (product, colorway) = get_ids();
        let [room, replaces] =
            [use_editor().room.get_untracked(), untrack(find_replaced_item)].map(|id| Some(id?.to_string()));
        client.run_tool_then(&PreviewInRoom { product, colorway, room, anchor: None, replaces }, move || {
            ui.close_dialog()
        });
    };
    let add_to_room = move || {
        let (product, colorway) = get_ids();
        add_item(PlaceFurniture { product: Some(product), colorway, ..Default::default() });
        ui.close_dialog();
    };
    let list_name = if is_built_in { "shopping list" } else { "cart" };
    let add_to_cart = move || {
        let (product, colorway) = get_ids();
        let input = UpdateCart { product: Some(product), colorway, ..Default::default() };
        client.run_tool_then(&input, move || ui.show_toast(format!("It is in the {list_name}.")));
    };
    let buttons = vec![
        button("primary", Some(Icon::Eye), "Preview", preview_product),
        button("", Some(Icon::Plus), "Add to room", add_to_room),
        button("", Some(Icon::Cart), &format!("Add to {list_name}"), add_to_cart),
    ];
    div_container("product-actions", buttons)
}
