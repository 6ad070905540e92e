//! The previewed product: its ghost in the room, and the card that confirms or cancels it.

use std::sync::Arc;

use alcove_geometry::labels::format_definite_name;
use alcove_protocol::{
    messages::{ProductPreview, shop::VariantDetails},
    tools::shop::{CancelPreview, ConfirmPreview, PreviewInRoom},
};
use alcove_render::{HighlightKind, PreviewItem};
use leptos::{prelude::*, task::spawn_local};

use super::{
    format_size,
    product::{fetch_product, open_product_dialog},
    variant_picker,
};
use crate::{
    client::use_client,
    state::{DisplayLayer, use_display, use_document},
    viewport::use_viewport,
    widgets::{Icon, button, control_group, div_container, empty_view, icon_button, reactive_view, text_paragraph},
};

pub fn preview_card() -> AnyView {
    let (document, client) = (use_document(), use_client());
    let preview = Memo::new(move |_| document.shared_state.read().preview.clone());
    let get_product = move || preview.get()?.item.product;
    let (product_id, variants) =
        (Memo::new(move |_| Some(get_product()?.id)), RwSignal::new(Vec::<VariantDetails>::new()));
    Effect::new(move |_| {
        let layer = preview.get().map(|ProductPreview { item, replaces, .. }| {
            use_viewport().show_level(item.level.clone());
            DisplayLayer {
                ghosts: vec![PreviewItem { item, tint: HighlightKind::Preview }],
                hidden: replaces.into_iter().collect(),
                ..DisplayLayer::default()
            }
        });
        use_display().set_layer("preview", layer.unwrap_or_default());
    });
    Effect::new(move |_| {
        variants.set(Vec::new());
        let Some(id) = product_id.get() else { return };
        spawn_local(async move {
            let details = fetch_product(&id).await.ok();
            if let Some(details) = details.filter(|_| product_id.try_get_untracked() == Some(Some(id))) {
                variants.try_set(details.choices);
            }
        });
    });
    reactive_view(move || {
        let Some(id) = product_id.get() else { return empty_view() };
        let selected_id = Signal::derive(move || get_product().and_then(|product| product.variant).unwrap_or_default());
        let details_id = id.clone();
        let details_button = icon_button(Icon::Info, "Details and corrections", move || {
            open_product_dialog(&details_id, &selected_id.get_untracked())
        });
        let replacement = reactive_view(move || preview.get().map_or_else(empty_view, replacement_button));
        let select_variant = Arc::new(move |variant_id: String| {
            client.run_tool(&PreviewInRoom { product: id.clone(), colorway: Some(variant_id), ..Default::default() });
        });
        let confirm_preview = move |add_to_cart| client.run_tool(&ConfirmPreview { add_to_cart });
        let actions = vec![
            button("primary small", Some(Icon::Check), "Keep it", move || confirm_preview(None)),
            button("small", Some(Icon::Cart), "Keep and add to cart", move || confirm_preview(Some(true))),
            button("quiet small", None, "Cancel", move || client.run_tool(&CancelPreview {})),
            details_button,
        ];
        let mut children = vec![reactive_view(move || preview.get().map_or_else(empty_view, preview_summary))];
        if !document.read_only {
            children.push(reactive_view(move || variant_picker(&variants.read(), selected_id, select_variant.clone())));
            children.extend([replacement, div_container("product-actions", actions)]);
        }
        control_group("card preview-card", "Preview", children)
    })
}

/// Offers to try the product in place of the nearest item of its kind in the room, unless it replaces one already.
fn replacement_button(ProductPreview { item, replaces, .. }: ProductPreview) -> AnyView {
    let (layout, plan) = (use_document().layout.read(), use_document().plan.get());
    let (None, Some(room), Some(product)) = (replaces, plan.find_item_room(&item), item.product.clone()) else {
        return empty_view();
    };
    let candidates = layout.iter_items_in_room(&room.id).filter(|it| it.item.kind == item.kind && !it.item.locked);
    let Some(old) = candidates.min_by_key(|it| it.item.at.to_vec2().distance(item.at.to_vec2()) as u64) else {
        return empty_view();
    };
    let (replaces, room) = (Some(old.id.to_string()), Some(room.id.to_string()));
    let input = PreviewInRoom { product: product.id, colorway: product.variant, room, replaces, ..Default::default() };
    let label = format!("Try it in place of {}", format_definite_name(&old.item.name));
    button("small block", None, &label, move || use_client().run_tool(&input))
}

fn preview_summary(ProductPreview { item, headline, sound, notes, replaces }: ProductPreview) -> AnyView {
    let document = use_document();
    let size = format_size(&[item.size.width, item.size.depth, item.size.height].map(Some), document.units.get());
    let price =
        item.product.and_then(|product| Some(product.get_pack_price()?.format_per_pack(product.get_pack_size())));
    let replaced_name = replaces.and_then(|id| Some(document.home.get_untracked().items.get(&id)?.name.clone()));
    let replacement = replaced_name.map(|name| format!(", in place of {name}")).unwrap_or_default();
    let description = format!("{}, {size}{replacement}", item.colorway.name);
    let header = vec![
        text_paragraph("strong", item.name),
        text_paragraph("muted small grow", description),
        text_paragraph("strong", price.unwrap_or_default()),
    ];
    let notes: Vec<AnyView> = notes.into_iter().map(|note| text_paragraph("small", note)).collect();
    let class = if sound { "verdict good" } else { "verdict warning" };
    let verdict = view! { <details><summary class=class>{headline}</summary>{notes}</details> };
    div_container("preview-facts", vec![div_container("preview-head", header), verdict.into_any()])
}
