//! A product in the catalog panel. A click adds it in Furnish mode and previews it in Shop mode, and a drag places it.

use alcove_geometry::layout::anchor::PlacementAnchor;
use alcove_protocol::{
    messages::{
        EditorMode,
        shop::{CatalogQuery, FitVerdict, ProductCard, SearchResults, VariantDetails},
    },
    tools::{furnish::PlaceFurniture, shop::PreviewInRoom},
};
use leptos::prelude::*;

use super::{format_size, picture_tile};
use crate::{
    client::use_client,
    editing::EditingCode,
    gestures::{NewItem, add_item, begin_placement_drag},
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{Icon, div_container, empty_view, icon_button, reactive_view, text_span},
};

static CARD_CLICK_HANDLER: EditingCode<fn(CatalogQuery, PlaceFurniture)> = EditingCode::new();

pub(super) fn link_editing_code() {
    CARD_CLICK_HANDLER.link(add_or_preview_product);
}

fn add_or_preview_product(CatalogQuery { room, wall, like, .. }: CatalogQuery, mut placement: PlaceFurniture) {
    let anchor = wall.map(|wall| PlacementAnchor { wall: Some(wall), ..Default::default() });
    if use_editor().mode.get() == EditorMode::Shop {
        let (product, colorway) = (placement.product.unwrap_or_default(), placement.colorway);
        let [room, replaces] = [room, like].map(|id| Some(id?.to_string()));
        use_ui().panels.is_sheet_open.set(false);
        use_client().run_tool(&PreviewInRoom { product, colorway, room, anchor, replaces });
    } else {
        placement.position.anchor = anchor;
        add_item(placement);
    }
}

pub fn product_card(
    ProductCard { item, choice, seller, picture, swatches, .. }: ProductCard,
    query: Memo<CatalogQuery>,
    results: RwSignal<Option<SearchResults>>,
) -> AnyView {
    let (document, ui) = (use_document(), use_ui());
    let VariantDetails { product: product_id, variant: variant_id, size, price, pack_size, available, .. } = choice;
    // Cards are created in the browser only. A shop's own URL takes no such parameter.
    let is_small = picture.starts_with('/') && window().device_pixel_ratio() <= 1.0;
    let picture = if is_small { picture + "&small=true" } else { picture };
    let (name, has_known_size, image) = (item.name.clone(), size[0].is_some(), picture_tile(picture));
    let ids = StoredValue::new((product_id, variant_id));
    let create_placement = move || {
        let (product_id, variant_id) = ids.get_value();
        PlaceFurniture { product: Some(product_id), colorway: Some(variant_id), ..Default::default() }
    };
    let start_drag =
        move |event| begin_placement_drag(&event, NewItem { item: item.clone(), input: create_placement() });
    let open_details = move || {
        let (id, variant) = ids.get_value();
        ui.open_lazy_dialog(LazyDialog::Product { id, variant });
    };
    let handle_click = move |_| {
        if document.read_only || !has_known_size {
            return open_details();
        }
        let (query, placement) = (query.get_untracked(), create_placement());
        CARD_CLICK_HANDLER.run(move |handle| handle(query, placement));
    };
    let fit = Memo::new(move |_| {
        let (results, ids) = (results.read(), ids.read_value());
        let card = results.as_ref()?.cards.iter().find(|card| card.choice.product == ids.0)?;
        Some((card.fit, card.is_deliverable))
    });
    let size = reactive_view(move || match has_known_size {
        true => text_span("muted", format_size(&size[..2], document.units.get())),
        false => empty_view(),
    });
    let price = text_span("strong", price.map(|price| price.format_per_pack(pack_size)).unwrap_or_default());
    let color_dots: Vec<_> =
        swatches.iter().map(|color| view! { <span style=format!("--swatch:{color}") /> }.into_any()).collect();
    let children = vec![
        image,
        if swatches.is_empty() {
            empty_view()
        } else {
            view! { <span class="product-colors">{color_dots}</span> }.into_any()
        },
        text_span("product-name", name.clone()),
        view! { <span class="product-facts">{price}{size}</span> }.into_any(),
        reactive_view(move || {
            if available { fit_label(fit.get().map(|(fit, _)| fit)) } else { text_span("verdict", "Sold out".into()) }
        }),
        reactive_view(move || match fit.get() {
            Some((_, Some(true))) => text_span("muted", "Likely to get in".into()),
            Some((_, Some(false))) => text_span("verdict warning", "Hard to carry in".into()),
            _ => empty_view(),
        }),
        if seller.is_empty() { empty_view() } else { text_span("muted product-seller", seller) },
    ];
    let main_button = view! { <button type="button" title=name.clone() on:pointerdown=start_drag on:click=handle_click>{children}</button> };
    div_container(
        "product",
        vec![main_button.into_any(), icon_button(Icon::Info, &format!("About {name}"), open_details)],
    )
}

fn fit_label(fit: Option<FitVerdict>) -> AnyView {
    match fit {
        Some(FitVerdict::Fits) => text_span("verdict good", "Fits here".into()),
        Some(FitVerdict::Spare(spare_mm)) => {
            text_span("verdict good", format!("Fits, {} spare", use_document().format_length(spare_mm.into())))
        }
        Some(FitVerdict::NoRoom) => text_span("verdict warning", "No room here".into()),
        Some(FitVerdict::UnknownSize) => text_span("verdict", "Size unknown".into()),
        Some(FitVerdict::NotAsked) | None => empty_view(),
    }
}
