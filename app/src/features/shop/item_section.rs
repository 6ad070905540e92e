//! The inspector's section on the selected item's price, cart line and replacement.

use alcove_protocol::{
    messages::EditorMode,
    tools::shop::{CartAction, UpdateCart},
};
use alcove_scene::Id;
use leptos::prelude::*;

use super::{update_cart, use_prices};
use crate::{
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{Icon, button, div_container, empty_view, reactive_view, section, text_paragraph},
};

pub fn product_section(id: &Id) -> AnyView {
    let (document, ui, prices) = (use_document(), use_ui(), use_prices());
    let id = StoredValue::new(id.clone());
    let item_state = Memo::new(move |_| {
        let (home, id) = (document.home.get(), id.get_value());
        let item = home.items.get(&id).filter(|item| !item.kind.is_fixture() && !document.read_only)?;
        Some((item.product.clone(), item.owned, item.locked, home.cart.values().any(|line| line.items.contains(&id))))
    });
    reactive_view(move || {
        let Some((product, is_owned, is_locked, is_in_cart)) = item_state.get() else { return empty_view() };
        let open_catalog = move || {
            use_editor().set_mode(EditorMode::Shop);
            ui.panels.show_tab("Catalogue");
        };
        let (mut children, mut actions) = (Vec::new(), Vec::new());
        if let Some(product) = product {
            let (action, label) =
                if is_in_cart { (CartAction::Remove, "Take out of cart") } else { (CartAction::Add, "Add to cart") };
            let toggle_in_cart = move || {
                let item = Some(id.get_value().to_string());
                update_cart(UpdateCart { action: Some(action), item, ..Default::default() });
            };
            let price = prices.read().format_price(&product).unwrap_or_else(|| "No price given".into());
            let open_details = move || {
                let (id, variant) = (product.id.clone(), product.variant.clone().unwrap_or_default());
                ui.open_lazy_dialog(LazyDialog::Product { id, variant });
            };
            let details_button = button("small quiet", Some(Icon::Info), "About", open_details);
            children.push(div_container("row", vec![text_paragraph("strong grow", price), details_button]));
            actions.extend(
                (is_in_cart || !is_owned).then(|| button("small grow", Some(Icon::Cart), label, toggle_in_cart)),
            );
        }
        actions.extend((!is_locked).then(|| button("small grow", Some(Icon::Search), "Replace", open_catalog)));
        children.push(div_container("row", actions));
        section("Shop", children)
    })
}
