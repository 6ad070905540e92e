//! The dialog that swaps a room's built-in items for products that can be bought.

use alcove_protocol::{
    messages::shop::{ReplacementGroup, ReplacementOption, ReplacementProposal},
    tools::shop::{ProductSwap, SwapProducts, UnmatchedReason},
};
use alcove_scene::{Id, Money};
use leptos::{prelude::*, task::spawn_local};

use super::{enable_global_search, format_size, picture_tile, track_catalog_changes};
use crate::{
    browser::encode_uri_component,
    client::{fetch, use_client},
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{
        Icon, button, div_container, empty_state, empty_view, format_count, reactive_view, section, text_paragraph,
        text_span,
    },
};

pub fn open_real_products_dialog() {
    let ui = use_ui();
    let Some(room) = use_editor().room.get_untracked() else { return ui.show_error("Select a room first.") };
    ui.open_dialog("Find real ones", "wide", move || proposal_loader(room.clone()));
}

fn proposal_loader(room: Id) -> AnyView {
    let response = RwSignal::new(None);
    let url = format!("/h/{}/shop/real?room={}", use_document().home_id.get_value(), encode_uri_component(&room));
    Effect::new(move |_| {
        track_catalog_changes();
        response.set(None);
        let url = url.clone();
        spawn_local(async move { _ = response.try_set(Some(fetch::get_json::<ReplacementProposal>(&url).await)) });
    });
    reactive_view(move || match response.get() {
        None => div_container(
            "note row",
            vec![div_container("spinner", Vec::new()), text_paragraph("grow", "Looking for products that fit…")],
        ),
        Some(Err(error)) => text_paragraph("note error", error.to_string()),
        Some(Ok(proposal)) if !proposal.has_sources && !use_document().is_operator() => {
            empty_state(Icon::Search, "No shop is connected to this studio. Paste a product's link to try a real one.")
        }
        Some(Ok(proposal)) if !proposal.has_sources => div_container(
            "stack",
            vec![
                empty_state(
                    Icon::Search,
                    "No shop is connected yet. A search of all Shopify shops sends the kinds of piece to Shopify.",
                ),
                button("primary block", None, "Search all Shopify shops", enable_global_search),
                button("block", None, "Stores and files", || use_ui().open_lazy_dialog(LazyDialog::Stores)),
            ],
        ),
        Some(Ok(proposal)) if proposal.groups.is_empty() => {
            empty_state(Icon::Sofa, "This room has no piece from the built-in range to swap.")
        }
        Some(Ok(proposal)) => untrack(|| proposal_form(proposal)),
    })
}

fn proposal_form(ReplacementProposal { groups, budget, note, .. }: ReplacementProposal) -> AnyView {
    // For each group, the index of the selected option.
    let selection =
        RwSignal::new(groups.iter().map(|group| group.unmatched.is_none().then_some(0)).collect::<Vec<_>>());
    let mut children: Vec<_> = note.into_iter().map(|note| text_paragraph("note", note)).collect();
    children.extend(groups.iter().enumerate().map(|(index, group)| group_section(group, index, selection)));
    let selected = Memo::new(move |_| {
        let get_option = |(group, index): (&ReplacementGroup, Option<usize>)| {
            Some((group.items.clone(), group.options.get(index?)?.clone()))
        };
        groups.iter().zip(selection.get()).filter_map(get_option).collect::<Vec<_>>()
    });
    let swap_products = move |add_to_cart| {
        let to_swap = |(items, option): (Vec<Id>, ReplacementOption)| ProductSwap {
            items: items.iter().map(Id::to_string).collect(),
            product: option.choice.product,
            colorway: Some(option.choice.variant),
        };
        let swaps = selected.get_untracked().into_iter().map(to_swap).collect();
        use_client().run_tool_then(&SwapProducts { swaps, add_to_cart }, || use_ui().close_dialog());
    };
    children.push(reactive_view(move || {
        let selected = selected.get();
        let Some((_, first)) = selected.first() else { return empty_view() };
        let total = Money {
            thousandths: selected.iter().map(|(_, option)| option.cost.thousandths).sum(),
            ..first.cost.clone()
        };
        let is_over = budget.as_ref().is_some_and(|budget| total.thousandths > budget.thousandths);
        let label = budget.as_ref().map_or(total.to_string(), |budget| format!("{total} of {budget}"));
        let item_count = format_count(selected.iter().map(|(items, _)| items.len()).sum(), "piece");
        let actions = vec![
            text_paragraph(if is_over { "strong grow over-budget" } else { "strong grow" }, label),
            button("primary", None, &format!("Swap {item_count}"), move || swap_products(None)),
            button("", Some(Icon::Cart), "Swap and add to cart", move || swap_products(Some(true))),
        ];
        div_container("product-actions real-products-total", actions)
    }));
    div_container("details", children)
}

/// A press selects an option, or deselects it, which keeps the built-in items.
fn group_section(group: &ReplacementGroup, group_index: usize, selection: RwSignal<Vec<Option<usize>>>) -> AnyView {
    let option_button = |(index, option): (usize, &ReplacementOption)| {
        let is_selected = move || selection.read()[group_index] == Some(index);
        let toggle = move |_| {
            selection.update(|selection| {
                selection[group_index] = Some(index).filter(|_| selection[group_index] != Some(index))
            })
        };
        let children = vec![
            picture_tile(option.picture.clone()),
            text_span("product-name", option.title.clone()),
            text_span("strong", option.cost.to_string()),
            text_span("muted", format_size(&option.choice.size[..2], use_document().units.get_untracked())),
            text_span("muted product-seller", option.seller.clone()),
        ];
        view! { <div class="product"><button type="button" aria-pressed=move || is_selected().to_string() on:click=toggle>{children}</button></div> }.into_any()
    };
    let reason = group.unmatched.map_or_else(empty_view, |reason| match reason {
        UnmatchedReason::NoSimilarProduct => {
            text_paragraph("muted small", "Nothing of about its size fits there, so it stays.")
        }
        UnmatchedReason::OverBudget => text_paragraph("muted small", "Nothing is within the budget, so it stays."),
    });
    let title =
        if group.items.len() > 1 { format!("{} × {}", group.items.len(), group.name) } else { group.name.clone() };
    section(
        &title,
        vec![
            reason,
            div_container("products real-products", group.options.iter().enumerate().map(option_button).collect()),
        ],
    )
}
