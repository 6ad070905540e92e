//! The parts of a dialog that offers layouts as small plans.

use alcove_protocol::{
    ToolError,
    tools::{
        ToolCall,
        arrange::LayoutSummary,
        fitted::{FittedLayoutCard, PartRow},
    },
};
use alcove_scene::{Id, PartsList, PriceTotal};
use leptos::{prelude::*, task::spawn_local};
use serde::Deserialize;

use crate::{
    client::use_client,
    state::{use_document, use_editor, use_ui},
    widgets::{button, control_group, div_container, format_count, reactive_view, text_paragraph, text_span},
};

const MAX_REASONS_PER_CARD: usize = 5;

/// Previews `call`, a call of a planning tool, whenever it or the home changes. Pressing a card applies its layout.
pub fn planned_layout_cards(call: Signal<ToolCall>) -> AnyView {
    let cards = RwSignal::new(None::<Result<Vec<FittedLayoutCard>, String>>);
    Effect::new(move |_| {
        use_document().revision.track();
        let requested = call.get();
        let mut preview = requested.clone();
        preview.input.insert("preview".into(), true.into());
        let pending = use_client().send_request(preview.into());
        cards.set(None);
        spawn_local(async move {
            let result = pending
                .await
                .map_err(|error: ToolError| error.detail)
                .and_then(|result| Vec::deserialize(&result["cards"]).map_err(|error| error.to_string()));
            if call.try_get_untracked() == Some(requested) {
                cards.try_set(Some(result));
            }
        });
    });
    let render_card = move |FittedLayoutCard { summary, figures, parts }| {
        let number = summary.layout;
        let apply_layout = move || {
            let mut call = call.get_untracked();
            call.input.insert("layout".into(), number.into());
            use_ui().close_dialog();
            use_client().run_request(call.into());
        };
        let mut extra = Vec::from_iter(figures.into_iter().map(|figure| text_paragraph("muted", figure)));
        extra.extend(part_details(parts));
        layout_card(LayoutSummary { cost: None, ..summary }, extra, apply_layout)
    };
    let render_cards = move |cards: Vec<FittedLayoutCard>| match &cards[..] {
        // A layout that changes nothing has only its reasons for that to show.
        [only] if only.summary.pieces == 0 && !only.summary.notes.is_empty() => Err(only.summary.notes.join(" ")),
        _ => Ok(cards.into_iter().map(render_card).collect()),
    };
    reactive_view(move || layout_grid(cards.get().map(|result| result.and_then(render_cards))))
}

/// The `cards`, the reason that there are none, or a spinner while `cards` is `None`.
pub fn layout_grid(cards: Option<Result<Vec<AnyView>, String>>) -> AnyView {
    match cards {
        None => div_container(
            "layouts waiting",
            vec![div_container("spinner", Vec::new()), text_paragraph("muted", "Trying layouts…")],
        ),
        Some(Err(error)) => div_container("layouts waiting", vec![text_paragraph("note warning", error)]),
        Some(Ok(cards)) => control_group("layouts", "Layouts", cards),
    }
}

/// One layout's plan and sentences, with `extra` below its title.
pub fn layout_card(
    summary: LayoutSummary,
    extra: Vec<AnyView>,
    on_apply: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    let LayoutSummary { layout: number, title, added, cost, notes, warnings, reasons, plan, .. } = summary;
    // `plan` is SVG from the server, which escapes every name in it.
    let plan = view! { <div class="layout-plan" inner_html=plan.unwrap_or_default()></div> };
    let mut children = vec![plan.into_any(), text_paragraph("strong", title)];
    children.extend(added.zip(cost).map(|(added, cost)| {
        text_paragraph("muted", format!("{}, about {}", format_count(added, "new piece"), cost.0))
    }));
    children.extend(extra);
    children.extend(notes.into_iter().chain(warnings).map(|warning| text_paragraph("note warning", warning)));
    let reasons = reasons.into_iter().take(MAX_REASONS_PER_CARD).map(|reason| text_paragraph("", reason));
    children.push(div_container("layout-reasons", reasons.collect()));
    children.push(button(if number == 1 { "primary block" } else { "block" }, None, "Use this layout", on_apply));
    div_container("layout-card", children)
}

/// The id and the name of the current room. Shows an error if there is none.
pub fn find_current_room() -> Option<(Id, String)> {
    let (id, home) = (use_editor().room.get_untracked(), use_document().home.get_untracked());
    let room = id.and_then(|id| Some((id.clone(), home.rooms.get(&id)?.name.clone())));
    if room.is_none() {
        use_ui().show_error("Choose a room first.");
    }
    room
}

/// Removes `entry` from `list`, or appends it if it is absent.
pub fn toggle_entry<T: PartialEq>(list: &mut Vec<T>, entry: T) {
    match list.iter().position(|other| *other == entry) {
        Some(index) => _ = list.remove(index),
        None => list.push(entry),
    }
}

/// A button for a `use-chips` group, which stays pressed.
pub fn toggle_chip(label: &str, is_pressed: Signal<bool>, on_toggle: impl Fn() + Send + Sync + 'static) -> AnyView {
    let (label, pressed) = (label.to_owned(), move || is_pressed.get().to_string());
    view! { <button type="button" class="btn small" aria-pressed=pressed on:click=move |_| on_toggle()>{label}</button> }
        .into_any()
}

/// The figures, the parts and their total.
pub fn parts_table(list: &PartsList) -> AnyView {
    let mut children = Vec::from_iter(list.figures.iter().map(|figure| text_paragraph("", figure)));
    children.push(part_rows(list.parts.iter().map(PartRow::from).collect()));
    let total = Some(list.get_total()).filter(|total| !total.amounts.is_empty());
    children.extend(total.map(|total| text_paragraph("strong", format!("About {total} in all"))));
    div_container("parts", children)
}

/// The figures, and the parts behind a disclosure that gives their total.
pub fn parts_disclosure(list: &PartsList) -> AnyView {
    let mut children = Vec::from_iter(list.figures.iter().map(|figure| text_paragraph("", figure)));
    children.extend(part_details(list.parts.iter().map(PartRow::from).collect()));
    div_container("parts", children)
}

/// `None` without `rows`.
fn part_details(rows: Vec<PartRow>) -> Option<AnyView> {
    let label = format!("Parts, about {}", PriceTotal::from_costs(rows.iter().map(|row| row.cost.0.clone())));
    (!rows.is_empty())
        .then(|| view! { <details class="parts"><summary>{label}</summary>{part_rows(rows)}</details> }.into_any())
}

fn part_rows(rows: Vec<PartRow>) -> AnyView {
    let render_row = |PartRow { part, quantity, cost }| {
        [text_span("muted", format!("{quantity} ×")), text_span("", part), text_span("", cost.0.to_string())]
    };
    let caveat = text_paragraph("muted", "Guide prices, without fitting. The cart and the budget do not count them.");
    div_container("parts", vec![div_container("part-rows", rows.into_iter().flat_map(render_row).collect()), caveat])
}
