//! The dialog that furnishes every room.

use std::sync::Arc;

use alcove_protocol::tools::arrange::{FurnishHome, FurnishHomeOutput, SetHousehold};
use alcove_scene::price::parse_typed_amount;
use alcove_shapes::palette;
use leptos::prelude::*;

use super::household::{get_initial_household, household_fields};
use crate::{
    client::use_client,
    state::{use_document, use_ui},
    widgets::{
        ClickHandler, button, div_container, format_count, select_field, switch, text_paragraph, validated_field,
    },
};

/// The currency of the built-in range, from which this dialog furnishes.
const BUDGET_CURRENCY: &str = "EUR";

pub fn open_furnish_dialog() {
    let ui = use_ui();
    ui.open_dialog("Furnish the whole home", "", move || {
        let home = use_document().home.get_untracked();
        let (household, replaces_items) = (RwSignal::new(get_initial_household()), RwSignal::new(false));
        let stored_budget =
            home.settings.budget.as_ref().filter(|budget| budget.currency.get_code() == Some(BUDGET_CURRENCY));
        let stored_budget = stored_budget.map(|budget| budget.thousandths as f64 / 1000.0);
        let (palette_id, budget) = (RwSignal::new(String::new()), RwSignal::new(stored_budget));
        let furnish_home = move || {
            if ui.reject_invalid_form() {
                return;
            }
            let input = FurnishHome {
                replace: replaces_items.get(),
                palette: Some(palette_id.get()).filter(|id| !id.is_empty()),
                // 0 removes a stored budget that the user has cleared.
                home_budget: budget.get().or(stored_budget.map(|_| 0.0)),
                ..Default::default()
            };
            let (client, household) = (use_client(), household.get());
            let furnish = move || client.run_tool_with_output(&input, show_furnishing_result);
            let is_stored = use_document().home.get().settings.household.as_ref() == Some(&household);
            ui.close_dialog();
            if is_stored { furnish() } else { client.run_tool_then(&SetHousehold::from(household), furnish) }
        };
        let accept_budget = move |typed: &str| {
            let amount = Some(typed.trim()).filter(|typed| !typed.is_empty());
            budget
                .set(amount.map(|typed| parse_typed_amount(typed).ok_or("Type an amount, such as 8000.")).transpose()?);
            Ok(())
        };
        let palettes = palette::ALL.iter().map(|palette| (palette.id.to_owned(), palette.name.to_owned()));
        let palettes = [(String::new(), "As it is now".to_owned())].into_iter().chain(palettes).collect();
        let budget_text = Signal::derive(move || budget.get().map(|budget| budget.to_string()).unwrap_or_default());
        let mut children = vec![
            household_fields(household),
            select_field("Palette", palettes, palette_id.into(), move |id| palette_id.set(id)),
            validated_field("Budget in euros, if you have one", budget_text, Arc::new(accept_budget)),
        ];
        if home.iter_furniture().next().is_some() {
            let label = "Start afresh, keeping only locked and owned pieces";
            children.push(switch(label, replaces_items.into(), move |is_on| replaces_items.set(is_on)));
        }
        children.push(button("primary block", None, "Furnish every room", move || untrack(furnish_home)));
        div_container("stack", children)
    });
}

/// Shows a toast, or the report dialog if anything was left out or inferred.
fn show_furnishing_result(output: FurnishHomeOutput) {
    let (ui, added) = (use_ui(), format_count(output.added, "piece"));
    let summary = output.cost.map_or(format!("Added {added}."), |cost| format!("Added {added}, for about {}.", cost.0));
    let warnings: Vec<String> = output.unmet.into_iter().chain(output.over_budget).chain(output.notes).collect();
    if warnings.is_empty() && output.inferred.is_empty() {
        return ui.show_toast(summary);
    }
    open_furnishing_report(summary, warnings, output.inferred, Arc::new(move || ui.close_dialog()));
}

/// `warnings` say what was left out, and `inferences` which purposes were assumed.
pub fn open_furnishing_report(
    summary: String,
    warnings: Vec<String>,
    inferences: Vec<String>,
    on_continue: ClickHandler,
) {
    use_ui().open_dialog("Your home is furnished", "", move || {
        let on_continue = on_continue.clone();
        let mut children = vec![text_paragraph("", &summary)];
        children.extend(warnings.iter().map(|warning| text_paragraph("note warning", warning)));
        children.extend(inferences.iter().map(|inference| text_paragraph("muted", inference)));
        children.push(button("primary block", None, "Have a look", move || on_continue()));
        div_container("stack", children)
    });
}
