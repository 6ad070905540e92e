//! The Checks section of a room. Until the editing file has loaded, it shows the server's counts.

use alcove_protocol::tools::checks::SetAccessibilityMode;
use alcove_scene::Accessibility;
use leptos::prelude::*;

use super::use_check_options;
use crate::{
    client::use_client,
    editing::{EditingCode, use_editing_file},
    state::{use_document, use_editor},
    widgets::{
        Icon, div_container, empty_view, from_wire_name, icon, reactive_view, section, select_field, switch,
        text_paragraph,
    },
};

const CLEARANCE_PROFILES: [(Accessibility, &str, &str); 5] = [
    (Accessibility::Off, "off", "Everyday"),
    (Accessibility::Wheelchair, "wheelchair", "Wheelchair"),
    (Accessibility::Ada, "ada", "ADA (United States)"),
    (Accessibility::PartM, "part_m", "Part M (England)"),
    (Accessibility::Din, "din", "DIN 18040-2 (Germany)"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ConflictGroup {
    /// Warnings and errors.
    Problems,
    ComfortHints,
    BuildingHints,
    Dismissed,
}

#[derive(Clone, Copy)]
pub(super) struct PanelCode {
    pub count_conflicts: fn(ConflictGroup) -> usize,
    pub render_conflicts: fn(ConflictGroup) -> AnyView,
    pub other_rooms_list: fn() -> AnyView,
}

pub(super) static PANEL_CODE: EditingCode<PanelCode> = EditingCode::new();

/// The value of the body's `data-conflict-counts`: the size of each [`ConflictGroup`], in order.
#[cfg(feature = "ssr")]
pub fn format_initial_counts() -> String {
    use ConflictGroup::*;
    [Problems, ComfortHints, BuildingHints, Dismissed].map(|group| get_initial_count(group).to_string()).join(" ")
}

fn get_initial_count(group: ConflictGroup) -> usize {
    if !cfg!(feature = "hydrate") {
        return (super::panel::PANEL_CODE.count_conflicts)(group);
    }
    let counts = document().body().and_then(|body| body.get_attribute("data-conflict-counts")).unwrap_or_default();
    counts.split(' ').nth(group as usize).and_then(|count| count.parse().ok()).unwrap_or_default()
}

pub fn room_checks_section() -> AnyView {
    let (shows_routes, home) = (use_check_options().shows_routes, use_document().home);
    let initial_revision = use_document().revision.get_untracked();
    let has_problems = get_initial_count(ConflictGroup::Problems) > 0;
    Effect::new(move || {
        // Problems and turning spaces are drawn by the editing file.
        if has_problems || home.read_untracked().settings.accessibility != Accessibility::Off {
            use_editing_file().request();
        }
    });
    let problems = reactive_view(move || match PANEL_CODE.get() {
        Some(code) => (code.render_conflicts)(ConflictGroup::Problems),
        None if has_problems || use_document().revision.get() != initial_revision => empty_view(),
        None => no_problems_note(),
    });
    section(
        "Checks",
        vec![
            problems,
            collapsible_conflict_list("Comfort hints", ConflictGroup::ComfortHints),
            collapsible_conflict_list("Caused by the building", ConflictGroup::BuildingHints),
            collapsible_conflict_list("Dismissed", ConflictGroup::Dismissed),
            reactive_view(|| PANEL_CODE.get().map_or_else(empty_view, |code| (code.other_rooms_list)())),
            switch("Show walking routes", shows_routes.into(), move |on| shows_routes.set(on)),
            clearance_profile_field(),
        ],
    )
}

/// What the section says while the home has no warning or error.
pub(super) fn no_problems_note() -> AnyView {
    let room = use_editor().room.get().unwrap_or_default();
    let has_furniture =
        use_document().layout.read().iter_items_in_room(&room).any(|placed| !placed.item.kind.is_fixture());
    match has_furniture {
        true => div_container("note good check", vec![icon(Icon::Check), text_paragraph("", "Everything here fits.")]),
        false => text_paragraph("muted", "Add furniture, and it is checked as you place it."),
    }
}

/// A collapsible list of conflicts, which keeps its open state when they change.
fn collapsible_conflict_list(title: &'static str, group: ConflictGroup) -> AnyView {
    let cards = reactive_view(move || PANEL_CODE.get().map_or_else(empty_view, |code| (code.render_conflicts)(group)));
    let count = move || PANEL_CODE.get().map_or_else(|| get_initial_count(group), |code| (code.count_conflicts)(group));
    collapsible_section(title, Signal::derive(count), cards)
}

/// A `<details>` element with a count, hidden while the count is 0.
pub(super) fn collapsible_section(title: &'static str, conflict_count: Signal<usize>, content: AnyView) -> AnyView {
    view! {
        <details class="check-fold" hidden=move || conflict_count.get() == 0>
            <summary>{icon(Icon::ChevronRight)}<span>{title}</span><small>{move || conflict_count.get()}</small></summary>
            {content}
        </details>
    }
    .into_any()
}

fn clearance_profile_field() -> AnyView {
    let document = use_document();
    let chosen = Memo::new(move |_| document.home.read().settings.accessibility);
    let word = move || {
        CLEARANCE_PROFILES.iter().find(|(profile, ..)| *profile == chosen.get()).map_or("", |it| it.1).to_owned()
    };
    let options = CLEARANCE_PROFILES.map(|(_, word, name)| (word.into(), name.into())).into();
    let choose = move |word: String| {
        if let Some(profile) = from_wire_name(&word) {
            use_client().run_tool(&SetAccessibilityMode { profile });
        }
    };
    let advice = reactive_view(move || match chosen.get() {
        Accessibility::Off => empty_view(),
        _ => text_paragraph("muted check-advice", "This is advice. It does not show that a home meets any code."),
    });
    let field = if document.read_only {
        empty_view()
    } else {
        select_field("Clearances", options, Signal::derive(word), choose)
    };
    div_container("stack", vec![field, advice])
}
