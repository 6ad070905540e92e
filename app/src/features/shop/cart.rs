//! The cart panel and its chip: the lines, the budget and the cost of each room.

use std::sync::Arc;

use alcove_protocol::{
    messages::EditorMode,
    tools::shop::{SetBudget, UpdateCart},
};
use alcove_scene::{
    BillOfMaterials, BudgetUse, Home, Id, Money, PriceTotal,
    price::{find_currency, parse_typed_amount},
};
use leptos::prelude::*;

use super::{cart_line::cart_line, checkout::checkout_section, update_cart, use_prices};
use crate::{
    client::use_client,
    state::{use_display, use_document, use_editor, use_ui},
    widgets::{
        Icon, button, div_container, empty_state, empty_view, icon, icon_button, reactive_view, section,
        text_paragraph, text_span, validated_field,
    },
};

fn compute_budget_use(home: &Home, bill: &BillOfMaterials) -> BudgetUse {
    BudgetUse::new(home, bill, &use_display().renovation_cost.read())
}

pub fn cart_chip() -> AnyView {
    let prices = use_prices();
    // The label, whether the home is over its budget, and the badge.
    let state = Memo::new(move |_| {
        let home = use_document().home.get();
        let bill = BillOfMaterials::new(&home, &prices.read());
        let (budget, budget_use) = (home.settings.budget.as_ref(), compute_budget_use(&home, &bill));
        let is_over = budget_use.is_over_budget();
        // Beside a budget, the amount is everything that counts against it.
        let (lacks_prices, total) = match budget {
            Some(_) => (budget_use.is_incomplete(), budget_use.total),
            None => (false, bill.get_cart_total()),
        };
        let is_incomplete = lacks_prices || total.unpriced_count > 0;
        let unpriced_mark = if is_incomplete { "+" } else { "" };
        let label = match budget {
            Some(budget) if total.amounts.is_empty() => format!("{}{unpriced_mark} of {budget}", budget.multiply(0)),
            Some(budget) => format!("{total}{unpriced_mark} of {budget}"),
            None if total.amounts.is_empty() => "Cart".into(),
            None => format!("{total}{unpriced_mark}"),
        };
        let pack_count = bill.count_cart_packs();
        (label, is_over, (pack_count > 0).then(|| pack_count.to_string()))
    });
    let open_cart = move |_| {
        use_editor().set_mode(EditorMode::Shop);
        use_ui().panels.show_tab("Cart");
    };
    let class = move || if state.get().1 { "chip error cart-chip" } else { "chip cart-chip" };
    let aria_label = move || format!("Open the cart: {}", state.get().0);
    view! { <button type="button" class=class aria-label=aria_label data-count=move || state.get().2 on:click=open_cart>{icon(Icon::Cart)}<span>{move || state.get().0}</span></button> }.into_any()
}

pub fn cart_panel() -> AnyView {
    let (document, prices) = (use_document(), use_prices());
    let bill = Memo::new(move |_| BillOfMaterials::new(&document.home.get(), &prices.read()));
    let line_ids = Memo::new(move |_| document.home.get().cart.iter_ids().cloned().collect::<Vec<_>>());
    let lines = reactive_view(move || match line_ids.get() {
        ids if ids.is_empty() && document.read_only => empty_state(Icon::Cart, "The cart is empty."),
        ids if ids.is_empty() => {
            empty_state(Icon::Cart, "The cart is empty. Add a room below, or preview a product and keep it.")
        }
        ids => div_container("cart-lines", ids.into_iter().map(|id| cart_line(bill, id)).collect()),
    });
    let total = reactive_view(move || {
        let home = document.home.get();
        let (total, budget_use) = bill.with(|bill| (bill.get_cart_total(), compute_budget_use(&home, bill)));
        let exclusions = budget_use.describe_exclusions(&home, &bill.read());
        let sum = match total.amounts.is_empty() {
            true => empty_view(),
            false => div_container(
                "row cart-total",
                vec![text_paragraph("grow", "Total"), text_paragraph("", total.to_string())],
            ),
        };
        let exclusions = exclusions.map_or_else(empty_view, |note| text_paragraph("small muted", note));
        div_container("section", vec![sum, budget_meter(&home, &budget_use), exclusions])
    });
    let budget =
        Signal::derive(move || document.home.get().settings.budget.as_ref().map(Money::to_string).unwrap_or_default());
    let accept_budget = |typed: &str| {
        use_client().run_tool(&parse_budget(typed).ok_or("Type an amount, such as 3000 or 3000 GBP.")?);
        Ok(())
    };
    let sections = vec![
        div_container("section", vec![lines, total, checkout_section()]),
        if document.read_only { empty_view() } else { validated_field("Budget", budget, Arc::new(accept_budget)) },
        reactive_view(move || room_cost_list(&bill.get())),
    ];
    div_container("details", sections)
}

/// Parses `3000`, `£3,000` or `2.5k EUR`. An empty field removes the budget.
fn parse_budget(typed: &str) -> Option<SetBudget> {
    let amount = if typed.trim().is_empty() { 0.0 } else { parse_typed_amount(typed)? };
    // Other letters go to the server, which accepts any currency code and rejects the rest.
    let letters: String = typed.chars().filter(|letter| letter.is_alphabetic()).collect();
    let code = letters.strip_prefix(['k', 'K']).filter(|rest| [0, 3].contains(&rest.len())).unwrap_or(&letters);
    let currency = find_currency(typed).or(Some(code).filter(|code| !code.is_empty()));
    Some(SetBudget { amount, currency: currency.map(Into::into) })
}

/// What counts against the budget besides the cart, and the balance.
fn budget_meter(home: &Home, budget_use: &BudgetUse) -> AnyView {
    let (Some(balance), Some(budget)) = (&budget_use.balance, &home.settings.budget) else { return empty_view() };
    let renovation = use_display().renovation_cost.get().amounts;
    let costs = [("Placed, but not in the cart", budget_use.not_in_cart.clone()), ("The renovation", renovation)];
    let to_row = |(label, amounts): (&str, Vec<Money>)| {
        let cost = PriceTotal { amounts, unpriced_count: 0 }.to_string();
        div_container("row small", vec![text_span("grow", label.into()), text_span("", cost)])
    };
    let mut parts: Vec<_> = costs.into_iter().filter(|(_, amounts)| !amounts.is_empty()).map(to_row).collect();
    let sentence = match budget_use.is_over_budget() {
        true => text_paragraph("small over-budget", format!("{} over the budget.", balance.multiply(-1))),
        false => text_paragraph("small muted", format!("{balance} of the budget is left.")),
    };
    parts.extend([cost_bar(&budget_use.total, budget), sentence]);
    div_container("section", parts)
}

/// A bar that shows `total` as a fraction of `limit`, in `limit`'s currency.
fn cost_bar(total: &PriceTotal, limit: &Money) -> AnyView {
    let balance = limit.subtract_total(&total.amounts).thousandths;
    let percent = 100.0 - 100.0 * balance as f64 / limit.thousandths.max(1) as f64;
    let class = if balance < 0 { "cost-bar over-budget" } else { "cost-bar" };
    let style = format!("--share:{}%", percent.clamp(0.0, 100.0) as u8);
    view! { <div class=class style=style></div> }.into_any()
}

fn room_cost_list(bill: &BillOfMaterials) -> AnyView {
    let document = use_document();
    let (home, plan, total) = (document.home.get(), document.plan.get(), bill.get_total());
    let Some(first_amount) = total.amounts.first() else { return empty_view() };
    let budget = home.settings.budget.as_ref();
    let add_room = |room: &str| update_cart(UpdateCart { room: Some(room.into()), ..Default::default() });
    let room_row = |(room, total): (Option<Id>, PriceTotal)| {
        let name = room.as_ref().and_then(|room| home.rooms.get(room)).map_or("Not in a room", |room| &room.name);
        let cost = match total.unpriced_count {
            _ if total.amounts.is_empty() => "No price".into(),
            0 => total.to_string(),
            _ => format!("{total}+"),
        };
        let label = div_container("row", vec![text_span("grow", name.into()), text_span("strong", cost)]);
        let add_button = room.filter(|_| !document.read_only).map_or_else(empty_view, |room| {
            icon_button(Icon::Cart, &format!("Add {name} to the cart"), move || add_room(&room))
        });
        div_container(
            "room-cost",
            vec![div_container("grow", vec![label, cost_bar(&total, budget.unwrap_or(first_amount))]), add_button],
        )
    };
    let find_room = |id: &Id| Some(&plan.find_item_room(home.items.get(id)?)?.id);
    let room_totals = bill.split_by_room(plan.rooms.iter().map(|room| &room.id), &find_room);
    let mut children: Vec<AnyView> = room_totals.into_iter().map(room_row).collect();
    let exclusions = total.describe_exclusions(budget).unwrap_or_default();
    let summary = format!("Everything that you do not own comes to {total}. {exclusions}");
    children.push(text_paragraph("small muted", summary));
    if !document.read_only {
        children.push(button("block", Some(Icon::Cart), "Add the whole home", move || add_room("all")));
    }
    section("Cost by room", children)
}
