//! One line of the cart panel.

use alcove_protocol::tools::shop::{CartAction, UpdateCart};
use alcove_scene::{BillEntry, BillOfMaterials, CartLine, Id};
use leptos::prelude::*;

use super::{product_image, update_cart};
use crate::{
    state::use_document,
    widgets::{
        Icon, div_container, empty_view, icon_button, reactive_view, repeatable_controls, text_paragraph, text_span,
    },
};

pub fn cart_line(bill: Memo<BillOfMaterials>, id: Id) -> AnyView {
    let (document, id) = (use_document(), StoredValue::new(id));
    let Some(CartLine { title, product, .. }) = document.home.get_untracked().cart.get(&id.get_value()).cloned() else {
        return empty_view();
    };
    let quantity = Memo::new(move |_| document.home.get().cart.get(&id.get_value()).map_or(0, |line| line.quantity));
    let entry = Memo::new(move |_| {
        let line_id = Some(id.get_value());
        bill.read().entries.iter().find(|entry| entry.line == line_id).cloned()
    });
    let change_quantity = move |delta: i32| {
        update_cart(UpdateCart {
            action: Some(CartAction::SetQuantity),
            line: Some(id.get_value().to_string()),
            quantity: Some(quantity.get_untracked().saturating_add_signed(delta)),
            ..Default::default()
        });
    };
    let cost = reactive_view(move || {
        let cost = entry.get().and_then(|entry| Some(entry.price?.multiply(entry.cart_quantity.into()).to_string()));
        text_span("strong grow", cost.unwrap_or_else(|| "No price".into()))
    });
    let step_button = |icon_kind, label: String, delta| match document.read_only {
        true => empty_view(),
        false => icon_button(icon_kind, &label, move || change_quantity(delta)),
    };
    let stepper = vec![
        step_button(Icon::Minus, format!("One fewer of {title}"), -1),
        reactive_view(move || text_span("quantity", quantity.get().to_string())),
        step_button(Icon::Plus, format!("One more of {title}"), 1),
        cost,
    ];
    let image = product_image(&product.id, product.variant.as_deref().unwrap_or_default());
    let body = div_container(
        "grow",
        vec![text_span("product-name", title), repeatable_controls(div_container("cart-amount", stepper))],
    );
    let notes =
        reactive_view(move || entry.get().map_or_else(empty_view, |entry| cart_line_notes(&entry, quantity.get())));
    div_container("", vec![div_container("cart-line", vec![image, body]), notes])
}

/// The unit price, and a warning for each way in which the line differs from the home or the store's stock.
fn cart_line_notes(entry: &BillEntry, requested_quantity: u32) -> AnyView {
    let home = use_document().home.get();
    let unit_price = match (&entry.price, entry.pack_size) {
        (Some(price), 1) => (requested_quantity > 1).then(|| format!("{price} each")),
        (Some(price), pack_size) => Some(format!("{price} for a pack of {pack_size}")),
        (None, pack_size) => (pack_size > 1).then(|| format!("Packs of {pack_size}")),
    };
    let warnings = [
        (entry.cart_quantity < requested_quantity).then(|| format!("The store can sell {}.", entry.cart_quantity)),
        entry.describe_size_difference(entry.iter_cart_items(&home), home.settings.units),
        entry.describe_orphaned_quantity(),
    ];
    let warnings = warnings.into_iter().flatten().map(|warning| text_paragraph("note warning", warning));
    div_container(
        "cart-notes",
        unit_price.map(|price| text_paragraph("small muted", price)).into_iter().chain(warnings).collect(),
    )
}
