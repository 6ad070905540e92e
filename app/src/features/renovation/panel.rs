//! The Renovate tab.

use alcove_geometry::renovation::{Baseline, estimate_renovation};
use alcove_protocol::{
    messages::EditorMode,
    tools::renovation::{PlanElectrical, SetBaseline},
};
use alcove_scene::{BASELINE_ID, CURRENT_LAYOUT_ID, quantities::ENGINEER_ADVICE};
use leptos::prelude::*;

use super::{
    annotations::annotations_section,
    create_baseline_memo, format_total,
    quantities::{QuantitiesTab, open_quantities_tab},
};
use crate::{
    client::use_client,
    state::{LazyDialog, use_display, use_document, use_editor, use_ui},
    widgets::{
        Icon, button, div_container, empty_view, format_count, reactive_view, section, text_paragraph, text_span,
    },
};

fn works_summary(baseline: &Baseline) -> AnyView {
    let document = use_document();
    let estimate = estimate_renovation(&document.home.get(), &document.plan.get(), baseline, document.units.get());
    if estimate.works.is_empty() {
        return text_paragraph("muted", "Nothing has changed yet. What you change now is the work to be done.");
    }
    let legend = [("works-key demolished", "Taken away"), ("works-key new-work", "New")];
    let (count, total) = (format_count(estimate.works.len(), "task"), format_total(&estimate.get_total()));
    let compare = || use_display().compared_variants.set(Some((BASELINE_ID.into(), CURRENT_LAYOUT_ID.into())));
    let needs_engineer = estimate.works.iter().any(|task| task.work.needs_engineer);
    let parts = vec![
        div_container("row", legend.map(|(class, label)| text_span(class, label.into())).into()),
        text_paragraph("strong", if total.is_empty() { count } else { format!("{count}, {total} so far") }),
        estimate.describe_exclusions().map_or_else(empty_view, |note| text_paragraph("small muted", note)),
        if needs_engineer { text_paragraph("note warning", ENGINEER_ADVICE) } else { empty_view() },
        button("primary block", Some(Icon::List), "Works and estimate", || open_quantities_tab(QuantitiesTab::Works)),
        button("block", Some(Icon::Compare), "Compare before and after", compare),
    ];
    div_container("stack tight", parts)
}

fn baseline_section() -> AnyView {
    let (baseline, is_confirming) = (create_baseline_memo(), RwSignal::new(false));
    let set_baseline = move || use_client().run_tool_then(&SetBaseline {}, move || _ = is_confirming.try_set(false));
    let summary = reactive_view(move || match baseline.get() {
        Some(baseline) => works_summary(&baseline),
        None => text_paragraph(
            "muted",
            "Mark the home once its plan is right. What you change after that is the work to be done.",
        ),
    });
    let has_baseline = Memo::new(move |_| baseline.read().is_some());
    let action = reactive_view(move || match (has_baseline.get(), is_confirming.get()) {
        _ if use_document().read_only => empty_view(),
        (false, _) => button("primary block", Some(Icon::Check), "Mark the home as it stands", set_baseline),
        (true, false) => button("small quiet", None, "Start again from today", move || is_confirming.set(true)),
        (true, true) => {
            let question = text_paragraph("grow", "The list of works will be emptied. The home stays as it is now.");
            let keep = button("small quiet", None, "Keep it", move || is_confirming.set(false));
            div_container(
                "note warning row wrap",
                vec![question, keep, button("small danger", None, "Start again", set_baseline)],
            )
        }
    });
    section("Before and after", vec![summary, action])
}

fn electrical_section() -> AnyView {
    let propose = |room: Option<String>| {
        use_client().run_tool_with_output(&PlanElectrical { room }, |added| {
            use_ui().show_toast(match added.sockets + added.switches + added.lights {
                0 => "Nothing is missing.".into(),
                _ => {
                    let switches = format!("{} switch{}", added.switches, if added.switches == 1 { "" } else { "es" });
                    format!(
                        "Added {}, {switches} and {}.",
                        format_count(added.sockets, "socket"),
                        format_count(added.lights, "light")
                    )
                }
            })
        })
    };
    let buttons = vec![
        button("small grow", None, "This room", move || {
            propose(use_editor().room.get_untracked().map(|room| room.to_string()))
        }),
        button("small grow", None, "Every room", move || propose(None)),
    ];
    let advice =
        text_paragraph("muted", "Propose them from the furniture and the doors, or drag one in from the Build tab.");
    section("Sockets, switches and lights", vec![advice, div_container("row", buttons)])
}

/// Shortcuts to the changes that are made outside this tab.
fn changes_section() -> AnyView {
    let open_style_tab = || {
        use_editor().set_mode(EditorMode::Furnish);
        use_ui().panels.show_tab("Style");
    };
    let buttons = vec![
        button("small grow", None, "Paint and tile", open_style_tab),
        button("small grow", None, "New kitchen", || use_ui().open_lazy_dialog(LazyDialog::PlanKitchen)),
    ];
    let advice = text_paragraph("muted", "To knock through, press a wall on the plan and delete it.");
    section("Make changes", vec![advice, div_container("row", buttons)])
}

pub fn renovation_panel() -> AnyView {
    let documents = vec![
        button("block", Some(Icon::Tag), "Quantities", || open_quantities_tab(QuantitiesTab::Quantities)),
        button("block", Some(Icon::Download), "Drawings for a builder", || {
            use_ui().open_lazy_dialog(LazyDialog::Export)
        }),
    ];
    let mut sections = vec![baseline_section(), section("To buy and to hand over", documents)];
    if !use_document().read_only {
        sections.insert(1, changes_section());
        sections.extend([electrical_section(), annotations_section()]);
    }
    div_container("details", sections)
}
