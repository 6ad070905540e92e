//! The state of one tab, as four contexts that know no feature. Each is `Copy`, and has a `use_*` accessor.
//!
//! The page is rendered on the server first, so a component uses the browser (`window()`, `fetch`, `spawn_local`, the
//! clock) only in an `ToolEffect` or an event handler.

mod action;
mod display;
mod document;
mod editor;
mod panels;
mod ui;

pub use action::{MenuGroup, UiAction};
use alcove_protocol::messages::HomeSnapshot;
pub use display::{DisplayLayer, DisplayState, use_display};
pub use document::{DocumentState, use_document};
pub use editor::{EditorState, use_editor};
use leptos::prelude::provide_context;
pub use panels::{PanelState, SHEET_MEDIA_QUERY};
pub use ui::{Dialog, LazyDialog, Toast, UiState, use_ui};

use crate::widgets::FieldUnits;

/// Provides the four contexts. `open_lazy_dialog` loads a dialog's code and opens it.
pub fn provide_state(snapshot: HomeSnapshot, open_lazy_dialog: fn(LazyDialog)) {
    let document = DocumentState::new(snapshot);
    provide_context(document);
    provide_context(FieldUnits(document.units));
    provide_context(EditorState::new(document));
    provide_context(DisplayState::new(document));
    provide_context(UiState::new(open_lazy_dialog));
}
