//! The stores' notices about the cart, and their checkout links. Only the user's click opens a link.

use alcove_protocol::{
    ToolError,
    tools::shop::{CartAction, CartNotice, CheckoutLink, ExternalLineRow, GetCart, GetCheckoutLink, UpdateCart},
};
use leptos::{prelude::*, task::spawn_local};

use super::{external_link, open_stores_dialog, update_cart, use_prices};
use crate::{
    client::use_client,
    state::use_document,
    widgets::{Icon, button, div_container, empty_view, icon, reactive_view, text_paragraph},
};

#[derive(Clone, Default)]
struct CheckoutState {
    notices: Vec<CartNotice>,
    links: Vec<CheckoutLink>,
    external_lines: Vec<ExternalLineRow>,
    error: Option<String>,
}

/// Reads `get_cart` up to its first line, since the notices come before the lines.
async fn fetch_notices() -> Result<CheckoutState, ToolError> {
    let (mut state, mut cursor) = (CheckoutState::default(), None);
    loop {
        let page = use_client().call_tool(&GetCart { cursor }).await?;
        state.notices.extend(page.notices);
        cursor = page.next_page.cursor;
        if cursor.is_none() || !page.lines.is_empty() {
            return Ok(state);
        }
    }
}

async fn fetch_links() -> Result<CheckoutState, ToolError> {
    let (mut state, mut cursor) = (CheckoutState::default(), None);
    loop {
        let page = use_client().call_tool(&GetCheckoutLink { cursor }).await?;
        state.notices.extend(page.notices);
        state.links.extend(page.links);
        state.external_lines.extend(page.elsewhere);
        cursor = page.next_page.cursor;
        if cursor.is_none() {
            return Ok(state);
        }
    }
}

pub fn checkout_section() -> AnyView {
    let (document, prices) = (use_document(), use_prices());
    let cart = Memo::new(move |_| document.home.get().cart.clone());
    let (state, is_fetching_links) = (RwSignal::new(CheckoutState::default()), RwSignal::new(false));
    let latest_request_id = StoredValue::new(0);
    let refresh_state = move |with_links: bool| {
        let request_id = latest_request_id.get_value() + 1;
        latest_request_id.set_value(request_id);
        is_fetching_links.set(with_links);
        state.update(|state| {
            *state = CheckoutState { notices: std::mem::take(&mut state.notices), ..Default::default() }
        });
        spawn_local(async move {
            let result = if with_links { fetch_links().await } else { fetch_notices().await };
            if latest_request_id.try_get_value() == Some(request_id) {
                let to_state =
                    |error: ToolError| CheckoutState { error: Some(error.to_string()), ..Default::default() };
                state.try_set(result.unwrap_or_else(to_state));
                is_fetching_links.try_set(false);
            }
        });
    };
    Effect::new(move |_| {
        cart.with(|_| ());
        use_client().connection.track();
        untrack(|| refresh_state(false));
    });
    // A sync may change a price. A change that the checkout request itself finds must not discard its links.
    Effect::new(move |previous_run: Option<()>| {
        prices.with(|_| ());
        if previous_run.is_some() && !is_fetching_links.get_untracked() {
            untrack(|| refresh_state(false));
        }
    });
    reactive_view(move || {
        let (cart, CheckoutState { notices, links, external_lines, error }) = (cart.get(), state.get());
        if cart.is_empty() {
            return empty_view();
        }
        let run_action = |action| update_cart(UpdateCart { action: Some(action), ..Default::default() });
        // The lines show the item mismatches themselves.
        let store_notices = notices.iter().filter(|notice| !notice.kind.is_item_mismatch());
        let mut children: Vec<AnyView> =
            store_notices.map(|notice| text_paragraph("note warning", &notice.detail)).collect();
        if !document.read_only && notices.iter().any(|notice| notice.kind.is_store_change()) {
            let accept_changes = move || run_action(CartAction::AcceptChanges);
            children.push(button("block", Some(Icon::Check), "Accept these changes", accept_changes));
        }
        children.extend(error.map(|error| text_paragraph("note error", error)));
        children.extend(links.iter().map(|link| {
            external_link(
                "btn primary block",
                format!("Pay at {}", link.name.as_ref().unwrap_or(&link.store)),
                &link.url,
            )
        }));
        let product_links =
            external_lines.into_iter().filter_map(|line| Some(external_link("shop-link", line.title, &line.url?)));
        let product_links: Vec<_> = product_links.collect();
        let has_links = !links.is_empty() || !product_links.is_empty();
        if !product_links.is_empty() {
            children.push(text_paragraph("strong", "Buy on the shop’s own page:"));
            children.extend(product_links);
        }
        let built_in_count = cart.values().filter(|line| line.product.is_built_in()).count();
        if is_fetching_links.get() {
            children.push(div_container(
                "row",
                vec![div_container("spinner", Vec::new()), text_paragraph("muted", "Asking the stores…")],
            ));
        } else if built_in_count == cart.len() {
            let is_offered = document.is_operator();
            children
                .extend(is_offered.then(|| button("block", Some(Icon::Tag), "Connect a store", open_stores_dialog)));
        } else if !has_links && !document.read_only {
            children.push(button("primary block", Some(Icon::Cart), "Check out", move || refresh_state(true)));
        }
        if built_in_count > 0 {
            let note = "Pieces from the built-in range are not for sale. For those, this is a shopping list with guide prices.";
            children.push(text_paragraph("muted small", note));
        }
        let list_url = format!("/h/{}/export/csv", document.home_id.get_value());
        let download = view! { <a class="btn small quiet" href=list_url download="">{icon(Icon::Download)}<span>"Shopping list"</span></a> };
        let clear = match document.read_only {
            true => empty_view(),
            false => button("small quiet", Some(Icon::Bin), "Empty", move || run_action(CartAction::Clear)),
        };
        children.push(div_container("row", vec![download.into_any(), clear]));
        div_container("section", children)
    })
}
