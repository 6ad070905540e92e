//! Conflicts: their list, the design report, and their marks in the viewport.

mod overlay;
mod panel;
mod report;
mod section;

use alcove_geometry::checks::{self, Conflict, fixes};
use alcove_protocol::tools::checks::FixConflict;
use leptos::prelude::*;
pub use panel::item_checks_section;
pub use report::design_report_section;
#[cfg(feature = "ssr")]
pub use section::format_initial_counts;
pub use section::room_checks_section;

use crate::{
    client::use_client,
    context::use_feature_state,
    editing::{EditingCode, EditingView},
    state::{UiAction, use_document, use_editor},
    widgets::Icon,
};

/// The number of a room's conflicts for which fixes are searched. The search is costly, and runs on the main thread.
const MAX_FIX_SEARCHES: usize = 12;

static CHECKS_OVERLAY: EditingView = EditingCode::new();

pub fn link_editing_code() {
    CHECKS_OVERLAY.link(overlay::checks_overlay);
    report::DESIGN_REPORT.link(report::design_report);
    section::PANEL_CODE.link(panel::PANEL_CODE);
}

pub fn checks_overlay() -> AnyView {
    CHECKS_OVERLAY.render()
}

/// What the user has chosen to see.
#[derive(Clone, Copy, Default)]
struct CheckOptions {
    shows_routes: RwSignal<bool>,
    shows_report: RwSignal<bool>,
}

fn use_check_options() -> CheckOptions {
    use_feature_state(CheckOptions::default)
}

#[derive(Clone, Copy)]
struct CheckState {
    /// The confirmed home's conflicts, without fixes.
    home_conflicts: Memo<Vec<Conflict>>,
    /// The conflicts of the current room and of items outside every room, with fixes.
    room_conflicts: Memo<Vec<Conflict>>,
    /// The current room's dismissed conflicts.
    dismissed_conflicts: Memo<Vec<Conflict>>,
    /// The key of the conflict whose card is hovered or focused.
    highlighted_key: RwSignal<Option<String>>,
}

fn use_check_state() -> CheckState {
    use_feature_state(CheckState::new)
}

impl CheckState {
    fn new() -> Self {
        let (layout, room) = (use_document().layout, use_editor().room);
        let home_conflicts = Memo::new(move |_| checks::find_conflicts(&layout.read()));
        let room_conflicts = Memo::new(move |_| {
            let (layout, room) = (layout.get(), room.get().unwrap_or_default());
            let mut room_conflicts = home_conflicts.get();
            room_conflicts.retain(|conflict| conflict.room.is_none() || conflict.involves_room(&layout, &room));
            let search_count = room_conflicts.len().min(MAX_FIX_SEARCHES);
            fixes::attach_fixes(&layout, &mut room_conflicts[..search_count]);
            room_conflicts
        });
        let dismissed_conflicts = Memo::new(move |_| {
            let (layout, room) = (layout.get(), room.get().unwrap_or_default());
            let mut dismissed = checks::find_dismissed_conflicts(&layout);
            dismissed.retain(|conflict| conflict.involves_room(&layout, &room));
            dismissed
        });
        Self { home_conflicts, room_conflicts, dismissed_conflicts, highlighted_key: RwSignal::new(None) }
    }
}

pub fn create_routes_action() -> UiAction {
    UiAction::new("Show or hide walking routes", Icon::Route, move || {
        use_check_options().shows_routes.update(|on| *on = !*on)
    })
    .with_read_only_access()
}

fn fix_conflict(key: &str) {
    use_check_state().highlighted_key.set(None);
    use_client().run_tool(&FixConflict { conflict: Some(key.into()), room: None });
}
