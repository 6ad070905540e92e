//! The dialog with the quantities, the works and the rates.

use alcove_geometry::renovation::{Baseline, Takeoff, TakeoffScope, estimate_renovation};
use alcove_scene::{
    Money,
    quantities::{ENGINEER_ADVICE, QuantityLine},
};
use alcove_shapes::palette::finishes::describe_material;
use leptos::prelude::*;

use super::{create_baseline_memo, format_total, rates::rates_form};
use crate::{
    state::{use_document, use_editor, use_ui},
    widgets::{
        Icon, button, div_container, empty_state, empty_view, reactive_view, section, segmented_control, select_field,
        text_paragraph, text_span,
    },
};

#[derive(Clone, Copy)]
pub(super) enum QuantitiesTab {
    Quantities,
    Works,
    Rates,
}

/// Opens it at the quantities of the current room.
pub fn open_quantities_dialog() {
    open_dialog(QuantitiesTab::Quantities, use_editor().room.get_untracked().unwrap_or_default().to_string());
}

pub(super) fn open_quantities_tab(tab: QuantitiesTab) {
    open_dialog(tab, String::new());
}

fn open_dialog(first_tab: QuantitiesTab, first_room: String) {
    use_ui().open_dialog("Quantities and works", "quantities", move || {
        let (tab, room) = (RwSignal::new(first_tab as usize), RwSignal::new(first_room.clone()));
        let tabs = ["Quantities", "Works", "Rates"].map(|label| (None, label.into())).into();
        let body = reactive_view(move || match tab.get() {
            0 => untrack(|| quantities_view(room)),
            1 => works_view(move || tab.set(QuantitiesTab::Rates as usize)),
            _ => view! { <fieldset disabled=use_document().read_only>{untrack(rates_form)}</fieldset> }.into_any(),
        });
        div_container(
            "stack",
            vec![segmented_control("What to show", tabs, tab.into(), move |index| tab.set(index)), body],
        )
    });
}

fn cost_row(title: String, amount: String, cost: Option<&Money>, arithmetic: String) -> AnyView {
    let cost = cost.map_or_else(|| text_span("muted", "No rate".into()), |cost| text_span("strong", cost.to_string()));
    div_container(
        "quantity-row",
        vec![text_span("", title), text_span("", amount), cost, text_paragraph("small muted", arithmetic)],
    )
}

/// With `has_room_names`, each row names the rooms that it sums.
fn material_rows(lines: Vec<QuantityLine>, has_room_names: bool) -> AnyView {
    let (home, units) = (use_document().home.get(), use_document().units.get());
    let to_row = |line: QuantityLine| {
        let rooms = if has_room_names { line.format_rooms(&home) + ": " } else { String::new() };
        cost_row(
            describe_material(&line.spec, units),
            line.format_packs(),
            line.cost.as_ref(),
            rooms + &line.arithmetic,
        )
    };
    div_container("quantity-rows", lines.into_iter().map(to_row).collect())
}

fn quantities_view(room: RwSignal<String>) -> AnyView {
    let document = use_document();
    let mut rooms = vec![(String::new(), "The whole home".to_owned())];
    rooms.extend(document.home.read().rooms.iter().map(|(id, room)| (id.to_string(), room.name.clone())));
    let (baseline, changes_only) = (create_baseline_memo(), RwSignal::new(None));
    let compute_takeoff = move |_: Option<&_>| {
        let (room, baseline) = (room.get(), baseline.get());
        let room = Some(room.as_str()).filter(|room| !room.is_empty());
        let scope = TakeoffScope { room, material: None, changes_only: changes_only.get() };
        Takeoff::new(&document.home.get(), &document.plan.get(), baseline.as_deref(), scope, document.units.get())
    };
    let takeoff = Memo::new(compute_takeoff);
    let lines = reactive_view(move || {
        let takeoff = takeoff.get();
        match (takeoff.lines.is_empty(), takeoff.changes_only) {
            (true, true) => return empty_state(Icon::Compare, "Nothing here has changed since the home was marked."),
            (true, false) => {
                return empty_state(Icon::Room, "There is nothing to measure. Draw a room, or close its walls.");
            }
            _ => {}
        }
        let purpose = if takeoff.changes_only { "of materials to buy" } else { "to renew every surface" };
        let total = text_paragraph("strong", format!("{} {purpose}", format_total(&takeoff.get_total())));
        let note = text_paragraph("small muted", takeoff.describe_scope(&document.home.read()));
        div_container("stack tight", vec![total, note, material_rows(takeoff.lines, room.read().is_empty())])
    });
    let mut filters = vec![select_field("Room", rooms, room.into(), move |id| room.set(id))];
    if baseline.read().is_some() {
        let options =
            [("true", "What changed"), ("false", "Every surface")].map(|(value, label)| (value.into(), label.into()));
        let selected = Signal::derive(move || takeoff.read().changes_only.to_string());
        filters.push(select_field("Surfaces", options.into(), selected, move |value| {
            changes_only.set(Some(value == "true"))
        }));
    }
    let link = format!("/h/{}/export/quantities", document.home_id.get_value());
    let download = view! { <a class="btn small" href=link download>"Download as a spreadsheet"</a> }.into_any();
    div_container("stack", vec![div_container("fields two", filters), lines, div_container("row", vec![download])])
}

fn works_view(open_rates: impl Fn() + Send + Sync + 'static) -> AnyView {
    let (home, plan) = (use_document().home.get(), use_document().plan.get());
    let Some(baseline) = Baseline::from_home(&home) else {
        return empty_state(
            Icon::Compare,
            "Mark the home as it stands, in Build mode's Renovate tab. Later changes are listed here.",
        );
    };
    let estimate = estimate_renovation(&home, &plan, &baseline, home.settings.units);
    if estimate.works.is_empty() {
        return empty_state(Icon::Compare, "Nothing has changed since the home was marked.");
    }
    let rows = estimate
        .works
        .iter()
        .map(|it| cost_row(it.work.format_title(&home), String::new(), it.cost.as_ref(), it.arithmetic.clone()));
    let exclusions = estimate.describe_exclusions().map_or_else(empty_view, |note| {
        let lacks_rates = estimate.works.iter().any(|task| task.cost.is_none());
        let action = if lacks_rates { button("small", None, "Give your rates", open_rates) } else { empty_view() };
        div_container("row", vec![text_paragraph("small muted grow", note), action])
    });
    let needs_engineer = estimate.works.iter().any(|task| task.work.needs_engineer);
    let total = format_total(&estimate.get_total());
    let scope = if estimate.has_labor_cost() { "for labour and materials" } else { "for materials alone" };
    let fittings = estimate.fittings.iter().map(|line| {
        cost_row(line.part.name.clone(), String::new(), Some(&line.part.get_cost()), line.format_arithmetic())
    });
    let fittings: Vec<_> = fittings.collect();
    let parts = vec![
        if total.is_empty() { empty_view() } else { text_paragraph("strong", format!("{total} {scope}")) },
        exclusions,
        if needs_engineer { text_paragraph("note warning", ENGINEER_ADVICE) } else { empty_view() },
        section("Work", vec![div_container("quantity-rows", rows.collect())]),
        if estimate.materials.is_empty() {
            empty_view()
        } else {
            section("Materials", vec![material_rows(estimate.materials, true)])
        },
        if fittings.is_empty() {
            empty_view()
        } else {
            section("Cabinets and fixtures", vec![div_container("quantity-rows", fittings)])
        },
    ];
    div_container("stack", parts)
}
