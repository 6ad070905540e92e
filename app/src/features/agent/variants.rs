//! Saved layouts: saving, loading and comparing them.

use alcove_geometry::{Plan, labels::format_definite_name};
use alcove_protocol::{
    messages::ViewKind,
    tools::variants::{
        CompareVariants, CompareVariantsOutput, DeleteVariant, DifferenceCounts, LoadVariant, SaveVariant,
        VariantSummary,
    },
};
use alcove_scene::{BASELINE_ID, CURRENT_LAYOUT_ID, Id};
use leptos::prelude::*;

use super::{prompt_form, text_span};
use crate::{
    client::use_client,
    state::{use_display, use_document, use_editor, use_ui},
    widgets::{
        Icon, button, control_group, div_container, empty_state, empty_view, format_count, icon_button, reactive_view,
        select_field, switch, text_paragraph,
    },
};

pub fn open_saved_layouts_dialog() {
    let (document, ui) = (use_document(), use_ui());
    ui.open_dialog("Saved layouts", "", move || {
        let name_in_use = RwSignal::new(None::<String>);
        let (room, is_for_room) = (use_editor().room, RwSignal::new(false));
        let with_building = RwSignal::new(false);
        let save_as = move |name: &str| {
            name_in_use.set(None);
            let room = room.get_untracked().filter(|_| is_for_room.get_untracked()).map(|id| id.to_string());
            use_client().run_tool(&SaveVariant {
                name: name.into(),
                with_building: Some(room.is_none() && with_building.get_untracked()),
                room,
            });
        };
        let submit = move |name: String| {
            let home = document.home.get_untracked();
            match home.variants.values().find(|variant| variant.name.to_lowercase() == name.to_lowercase()) {
                Some(variant) => name_in_use.set(Some(variant.name.clone())),
                None => save_as(&name),
            }
        };
        let save = prompt_form("A name for the layout as it is now", "Save", Box::new(submit));
        let confirmation = reactive_view(move || {
            let Some(name) = name_in_use.get() else { return empty_view() };
            let question =
                text_paragraph("grow", format!("\"{name}\" is saved already. Replace it, or type another name."));
            let keep = button("small quiet", None, "Keep it", move || name_in_use.set(None));
            div_container(
                "note warning row",
                vec![question, keep, button("small danger", None, "Replace", move || save_as(&name))],
            )
        });
        let saved = Memo::new(move |_| {
            let home = document.home.get();
            home.variants
                .iter()
                .map(|(id, variant)| (id.to_string(), variant.name.clone(), variant.items.len()))
                .collect::<Vec<_>>()
        });
        let list = reactive_view(move || {
            let saved = saved.get();
            if saved.is_empty() {
                return empty_state(
                    Icon::Compare,
                    "Save this layout, try another and save that too. Then compare the two.",
                );
            }
            let mut rows: Vec<_> = saved.iter().map(|(id, name, items)| saved_layout_row(id, name, *items)).collect();
            if let [.., (first, ..), (second, ..)] = saved.as_slice() {
                let options: Vec<_> = saved.iter().map(|(id, name, _)| (id.clone(), name.clone())).collect();
                let [left, right] = [first, second].map(|id| RwSignal::new(id.clone()));
                let side = |label, side: RwSignal<String>| {
                    select_field(label, options.clone(), side.into(), move |id| side.set(id))
                };
                rows.push(div_container("fields", vec![side("Left", left), side("Right", right)]));
                rows.push(button("primary", Some(Icon::Compare), "Compare", move || {
                    use_display()
                        .compared_variants
                        .set(Some((left.get_untracked().into(), right.get_untracked().into())));
                    ui.close_dialog();
                }));
            }
            div_container("stack tight", rows)
        });
        let room_name =
            room.get_untracked().and_then(|id| Some(document.home.get_untracked().rooms.get(&id)?.name.clone()));
        let scope = room_name.map_or_else(empty_view, |name| {
            switch(&format!("Only {}", format_definite_name(&name)), is_for_room.into(), move |is_on| {
                is_for_room.set(is_on)
            })
        });
        let building = reactive_view(move || match is_for_room.get() {
            true => empty_view(),
            false => switch("With walls, finishes and fixtures", with_building.into(), move |on| with_building.set(on)),
        });
        div_container("stack", vec![save, scope, building, confirmation, list])
    });
}

fn saved_layout_row(id: &str, name: &str, items: usize) -> AnyView {
    let client = use_client();
    let (load, delete) = (LoadVariant { variant: id.into() }, DeleteVariant { variant: id.into() });
    let parts = vec![
        text_span("grow strong", name.into()),
        text_span("muted", format_count(items, "piece")),
        button("small", None, "Use", move || client.run_tool_then(&load, move || use_ui().close_dialog())),
        icon_button(Icon::Bin, &format!("Delete {name}"), move || client.run_tool(&delete)),
    ];
    div_container("row", parts)
}

/// The card with the statistics of the two compared layouts.
pub fn comparison_card() -> AnyView {
    let display = use_display();
    let is_saved = move |id: &Id| *id == CURRENT_LAYOUT_ID || use_document().home.read().variants.contains(id);
    let pair =
        Memo::new(move |_| display.compared_variants.get().filter(|(left, right)| is_saved(left) && is_saved(right)));
    Effect::new(move || {
        let homes = pair.get().map(|ids| {
            let (home, plan) = (use_document().home.get(), use_document().plan.get());
            <[Id; 2]>::from(ids).map(|id| match home.variants.get(&id) {
                Some(variant) => {
                    let home = plan.apply_variant(&home, variant);
                    let plan = if variant.building.is_some() { Plan::from_home(&home).into() } else { plan.clone() };
                    (home.into(), plan)
                }
                None => (home.clone(), plan.clone()),
            })
        });
        display.compared_homes.set(homes);
    });
    let statistics = RwSignal::new(None::<CompareVariantsOutput>);
    Effect::new(move || {
        statistics.set(None);
        if let Some((left, right)) = pair.get() {
            use_editor().view.maybe_update(|view| *view == ViewKind::Plan && std::mem::take(view) == ViewKind::Plan);
            use_client().run_tool_with_output(
                &CompareVariants { a: left.to_string(), b: right.to_string(), cursor: None },
                move |output| statistics.set(Some(output)),
            );
        }
    });
    reactive_view(move || {
        let (Some((left, right)), Some(statistics)) = (pair.get(), statistics.get()) else { return empty_view() };
        let close = icon_button(Icon::Close, "Stop comparing", move || display.compared_variants.set(None));
        if left == BASELINE_ID && right == CURRENT_LAYOUT_ID {
            return before_and_after_card(close);
        }
        let DifferenceCounts { moved, added, absent, changed } = statistics.counts;
        let changes = [(moved, "moved"), (added, "added"), (absent, "gone"), (changed, "changed")];
        let mut changes: Vec<_> =
            changes.iter().filter(|(count, _)| *count > 0).map(|(count, label)| format!("{count} {label}")).collect();
        changes.extend((!statistics.building_changes.is_empty()).then(|| "other walls, finishes or fixtures".into()));
        let summary = if changes.is_empty() {
            "The two are the same.".into()
        } else {
            format!("On the right: {}.", changes.join(", "))
        };
        let sides = div_container(
            "fields",
            vec![comparison_column(left, &statistics.a), comparison_column(right, &statistics.b)],
        );
        control_group(
            "card comparison",
            "Comparison",
            vec![div_container("row", vec![text_paragraph("muted grow", summary), close]), sides],
        )
    })
}

/// A renovation is not a choice between two layouts, so its card has no furniture statistics.
fn before_and_after_card(close_button: AnyView) -> AnyView {
    let caption = text_paragraph("grow", "Before is on the left, and after on the right. Drag the line to compare.");
    control_group("card comparison", "Comparison", vec![div_container("row", vec![caption, close_button])])
}

fn comparison_column(id: Id, statistics: &VariantSummary) -> AnyView {
    let cost: String = statistics.cost.iter().map(|cost| format!(" · {}", cost.0)).collect();
    let score = statistics.score.map(|score| format!(" · scores {score}")).unwrap_or_default();
    let conflicts = match (statistics.errors, statistics.warnings) {
        (0, 0) => text_span("chip good", "No conflicts".into()),
        (0, warnings) => text_span("chip warning", format_count(warnings, "warning")),
        (errors, warnings) => text_span("chip error", format_count(errors + warnings, "conflict")),
    };
    let is_current = id == CURRENT_LAYOUT_ID;
    let choose = button("small", None, "Use", move || {
        use_client()
            .run_tool_then(&LoadVariant { variant: id.to_string() }, move || use_display().compared_variants.set(None))
    });
    let parts = vec![
        text_paragraph("strong", &statistics.name),
        text_paragraph("muted", format_count(statistics.pieces, "piece") + &cost + &score),
        statistics.cost_note.as_ref().map_or_else(empty_view, |note| text_paragraph("muted small", note)),
        div_container("row wrap", vec![conflicts, if is_current { empty_view() } else { choose }]),
    ];
    div_container("stack tight", parts)
}
