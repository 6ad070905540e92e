//! Which tabs of the side panels are open. On a phone the two panels are one bottom sheet.

use leptos::prelude::*;

use crate::browser::matches_media_query;

/// The breakpoint of the bottom sheet in `02-shell.css`.
pub const SHEET_MEDIA_QUERY: &str = "(max-width: 1023px)";

#[derive(Clone, Copy, Default)]
pub struct PanelState {
    /// The labels of the tabs that have been opened, most recent first.
    pub recent_tabs: RwSignal<Vec<&'static str>>,
    /// Whether the bottom sheet is open.
    pub is_sheet_open: RwSignal<bool>,
    /// Whether the open sheet covers most of the window.
    pub is_sheet_expanded: RwSignal<bool>,
    /// Whether the panels are hidden, so that the home fills the window.
    pub is_hidden: RwSignal<bool>,
}

/// The assistant changes the mode and the selection too, and that must not close the chat in which the user is typing.
fn is_chat_focused() -> bool {
    cfg!(target_arch = "wasm32") && document().query_selector(".chat :focus").is_ok_and(|element| element.is_some())
}

impl PanelState {
    /// Activates the tab called `label`, and makes its panel visible.
    pub fn show_tab(self, label: &'static str) {
        self.activate_tab(label);
        self.is_sheet_open.set(true);
        self.is_hidden.set(false);
    }

    /// Activates the tab called `label`, unless the bottom sheet is open on another or the chat has the focus.
    pub fn activate_tab_unless_sheet_open(self, label: &'static str) {
        if !(matches_media_query(SHEET_MEDIA_QUERY) && self.is_sheet_open.get_untracked() || is_chat_focused()) {
            self.activate_tab(label);
        }
    }

    fn activate_tab(self, label: &'static str) {
        self.recent_tabs.update(|labels| {
            labels.retain(|other| *other != label);
            labels.insert(0, label);
        });
    }

    pub(super) fn reset(self) {
        self.recent_tabs.set(if is_chat_focused() { vec!["Assistant"] } else { Vec::new() });
    }
}
