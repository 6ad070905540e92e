//! The list of conflicts, each with Fix and Dismiss.

use alcove_geometry::checks::{Conflict, ConflictCause, Severity};
use alcove_protocol::tools::checks::{DismissConflict, FixConflict};
use alcove_scene::Id;
use leptos::prelude::*;

use super::{
    fix_conflict,
    section::{ConflictGroup, PanelCode, no_problems_note},
    use_check_state,
};
use crate::{
    client::use_client,
    state::{use_document, use_editor},
    viewport::use_viewport,
    widgets::{Icon, button, div_container, empty_view, format_count, icon, reactive_view, section, text_paragraph},
};

pub(super) const PANEL_CODE: PanelCode = PanelCode { count_conflicts, render_conflicts, other_rooms_list };

/// Whether it is a warning or an error, whatever its cause.
pub(super) fn is_warning_or_error(conflict: &Conflict) -> bool {
    conflict.severity > Severity::Hint
}

fn list_conflicts(group: ConflictGroup) -> Vec<Conflict> {
    let state = use_check_state();
    let is_hint_by = |conflict: &Conflict, cause| conflict.cause == cause && !is_warning_or_error(conflict);
    let mut conflicts =
        if group == ConflictGroup::Dismissed { state.dismissed_conflicts } else { state.room_conflicts }.get();
    conflicts.retain(|conflict| match group {
        ConflictGroup::Problems => is_warning_or_error(conflict),
        ConflictGroup::ComfortHints => is_hint_by(conflict, ConflictCause::Furniture),
        ConflictGroup::BuildingHints => is_hint_by(conflict, ConflictCause::Building),
        ConflictGroup::Dismissed => true,
    });
    conflicts
}

/// `Problems` are counted in the whole home, and the other groups in the current room.
fn count_conflicts(group: ConflictGroup) -> usize {
    match group {
        ConflictGroup::Problems => {
            use_check_state().home_conflicts.read().iter().filter(|it| is_warning_or_error(it)).count()
        }
        group => list_conflicts(group).len(),
    }
}

fn render_conflicts(group: ConflictGroup) -> AnyView {
    let conflicts = Memo::new(move |_| list_conflicts(group));
    reactive_view(move || match group {
        ConflictGroup::Problems => problem_list(&conflicts.read()),
        ConflictGroup::Dismissed => div_container("stack", conflicts.read().iter().map(dismissed_card).collect()),
        _ => div_container("stack", conflicts.read().iter().map(conflict_card).collect()),
    })
}

pub fn item_checks_section(id: &Id) -> AnyView {
    let id = id.clone();
    reactive_view(move || {
        let room_conflicts = use_check_state().room_conflicts.read();
        let cards: Vec<_> = room_conflicts.iter().filter(|it| it.items.contains(&id)).map(conflict_card).collect();
        if cards.is_empty() { empty_view() } else { section("Checks", cards) }
    })
}

fn problem_list(conflicts: &[Conflict]) -> AnyView {
    let (document, editor) = (use_document(), use_editor());
    if conflicts.is_empty() {
        return match count_conflicts(ConflictGroup::Problems) {
            0 => no_problems_note(),
            _ => text_paragraph("muted", "No problems in this room, but other rooms have some."),
        };
    }
    let mut cards: Vec<_> = conflicts.iter().map(conflict_card).collect();
    if !document.read_only && conflicts.iter().filter(|it| it.fix.is_some() && it.room.is_some()).count() > 1 {
        let fix_all = move || {
            use_client().run_tool(&FixConflict {
                conflict: None,
                room: editor.room.get_untracked().map(|room| room.to_string()),
            })
        };
        cards.insert(0, button("block", Some(Icon::Check), "Fix all in this room", fix_all));
    }
    div_container("stack", cards)
}

fn conflict_card(conflict: &Conflict) -> AnyView {
    let check_state = use_check_state();
    let (class, icon_kind) = match conflict.severity {
        Severity::Error => ("note error check", Icon::Error),
        Severity::Warning => ("note warning check", Icon::Warning),
        Severity::Hint => ("note check", Icon::Info),
    };
    let remedy = conflict.fix.as_ref().map(|fix| &fix.description).or(conflict.advice.as_ref());
    let mut buttons = Vec::new();
    if conflict.fix.is_some() {
        let key = conflict.key.clone();
        buttons.push(button("small", None, "Fix", move || fix_conflict(&key)));
    }
    if conflict.severity < Severity::Error {
        let key = conflict.key.clone();
        buttons.push(button("small quiet", None, "Dismiss", move || {
            check_state.highlighted_key.set(None);
            use_client().run_tool(&DismissConflict { conflict: key.clone(), restore: false });
        }));
    }
    let mut body = vec![text_paragraph("", &conflict.detail)];
    body.extend(
        (conflict.cause == ConflictCause::Building && is_warning_or_error(conflict))
            .then(|| text_paragraph("remedy", "Caused by the building.")),
    );
    body.extend(remedy.map(|remedy| text_paragraph("remedy", remedy)));
    body.extend((!use_document().read_only && !buttons.is_empty()).then(|| div_container("row", buttons)));

    let (highlighted_key, key, same) = (check_state.highlighted_key, conflict.key.clone(), conflict.key.clone());
    view! {
        <div class=class
            on:pointerenter=move |_| highlighted_key.set(Some(key.clone())) on:pointerleave=move |_| highlighted_key.set(None)
            on:focusin=move |_| highlighted_key.set(Some(same.clone())) on:focusout=move |_| highlighted_key.set(None)>
            {icon(icon_kind)}{div_container("check-body", body)}
        </div>
    }
    .into_any()
}

fn dismissed_card(conflict: &Conflict) -> AnyView {
    let input = DismissConflict { conflict: conflict.key.clone(), restore: true };
    let restore = button("small", None, "Bring back", move || use_client().run_tool(&input));
    let buttons = if use_document().read_only { empty_view() } else { div_container("row", vec![restore]) };
    div_container("note check-body", vec![text_paragraph("", &conflict.detail), buttons])
}

/// A button for each other room that has warnings or errors.
fn other_rooms_list() -> AnyView {
    let (home, all, current) =
        (use_document().home.get(), use_check_state().home_conflicts.read(), use_editor().room.get());
    let others = home.rooms.iter().filter(|(id, _)| current.as_ref() != Some(id));
    let rooms = others.filter_map(|(id, room)| {
        let conflict_count =
            all.iter().filter(|conflict| is_warning_or_error(conflict) && conflict.room.as_ref() == Some(id)).count();
        let (id, label) = (id.clone(), format!("{}: {}", room.name, format_count(conflict_count, "problem")));
        (conflict_count > 0)
            .then(|| button("small quiet", Some(Icon::Warning), &label, move || use_viewport().focus_record(&id)))
    });
    div_container("check-rooms", rooms.collect())
}
