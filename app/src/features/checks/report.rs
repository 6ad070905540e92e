//! The design report, for the room or the whole home.

use alcove_geometry::checks::report::{self, DesignReport};
use leptos::prelude::*;

use super::{section::collapsible_section, use_check_options, use_check_state};
use crate::{
    editing::{EditingCode, EditingView, use_editing_file},
    state::{LazyDialog, use_document, use_editor, use_ui},
    widgets::{Icon, button, div_container, empty_view, reactive_view, section, segmented_control, text_paragraph},
};

pub(super) static DESIGN_REPORT: EditingView = EditingCode::new();

/// The report is shown on request, or once the home has a household to report on.
pub fn design_report_section() -> AnyView {
    let is_requested = use_check_options().shows_report;
    let is_shown = Memo::new(move |_| is_requested.get() || use_document().home.read().settings.household.is_some());
    Effect::new(move || {
        if is_shown.get() {
            use_editing_file().request();
        }
    });
    let content = reactive_view(move || match is_shown.get() {
        true => DESIGN_REPORT.render(),
        false => button("small block", None, "Score this room", move || is_requested.set(true)),
    });
    section("Design report", vec![content])
}

pub(super) fn design_report() -> AnyView {
    let scope = RwSignal::new(0);
    let report = Memo::new(move |_| {
        let room = use_editor().room.get().filter(|_| scope.get() == 0);
        report::build_report(&use_document().layout.read(), room.as_deref(), &use_check_state().home_conflicts.read())
    });
    let options = vec![(None, "This room".into()), (None, "Whole home".into())];
    let changes = reactive_view(move || {
        div_container("stack", report.read().suggestions.iter().map(|it| text_paragraph("note", &it.text)).collect())
    });
    let unmet = reactive_view(move || {
        let needs = report.read().unmet.iter().map(|need| text_paragraph("note warning", need.to_string())).collect();
        div_container("stack unmet-needs", needs)
    });
    let open_household = move || use_ui().open_lazy_dialog(LazyDialog::Household);
    let household = match use_document().read_only {
        true => empty_view(),
        false => button("quiet small block", Some(Icon::Home), "Who lives here", open_household),
    };
    div_container(
        "stack",
        vec![
            segmented_control("Report on", options, scope.into(), move |index| scope.set(index)),
            reactive_view(move || score_bars(&report.read())),
            collapsible_section(
                "What would help most",
                Signal::derive(move || report.read().suggestions.len()),
                changes,
            ),
            unmet,
            household,
        ],
    )
}

fn score_bars(DesignReport { scores, .. }: &DesignReport) -> AnyView {
    let rows = [
        ("Overall", scores.overall),
        ("Needs", scores.needs),
        ("Circulation", scores.circulation),
        ("Usability", scores.usability),
        ("Conversation", scores.conversation),
        ("Focus", scores.focus),
        ("Storage", scores.storage),
        ("Lighting", scores.lighting),
        ("Daylight", scores.daylight),
        ("Balance", scores.balance),
    ];
    let row = |(name, score): (&'static str, Option<u8>)| {
        let score = score?;
        let score_class =
            ["score error", "score warning", "score"][usize::from(score >= 50) + usize::from(score >= 80)];
        let bar_style = format!("--share:{score}%");
        Some(view! { <div class=score_class><span>{name}</span><i style=bar_style></i><b>{score}</b></div> }.into_any())
    };
    div_container("scores", rows.into_iter().filter_map(row).collect())
}
