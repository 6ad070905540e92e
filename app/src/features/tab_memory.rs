//! Keeps a tab's mode, view and level across a reload.

use leptos::prelude::*;

use crate::{
    state::{use_document, use_editor},
    viewport::use_viewport,
};
use alcove_protocol::messages::{EditorMode, ViewKind};

const MODES: [EditorMode; 3] = [EditorMode::Build, EditorMode::Furnish, EditorMode::Shop];
const VIEWS: [ViewKind; 3] = [ViewKind::Dollhouse, ViewKind::Plan, ViewKind::Walk];

/// `stored` is a digit that indexes `MODES`, a digit that indexes `VIEWS`, and the level's id.
fn restore_tab_state(stored: &str) -> Option<()> {
    let get_index = |offset: usize| Some(usize::from(stored.as_bytes().get(offset)?.wrapping_sub(b'0')));
    let (mode, view, level) = (MODES.get(get_index(0)?)?, VIEWS.get(get_index(1)?)?, stored.get(2..)?);
    let (document, editor) = (use_document(), use_editor());
    if !document.read_only {
        editor.set_mode(*mode);
    }
    editor.view.set(*view);
    document.home.read().levels.contains(level).then(|| use_viewport().show_level(level.into()))
}

pub fn install_tab_memory() {
    let editor = use_editor();
    Effect::new(move |previous_run: Option<Option<()>>| {
        let storage = window().session_storage().ok()??;
        let key = String::from("alcove-tab-") + &use_document().home_id.read_value();
        if let (None, Ok(Some(stored))) = (previous_run, storage.get_item(&key)) {
            untrack(|| restore_tab_state(&stored));
        }
        let indices = [
            MODES.iter().position(|it| *it == editor.mode.get()),
            VIEWS.iter().position(|it| *it == editor.view.get()),
        ];
        let digits: String = indices.into_iter().flatten().map(|index| char::from(b'0' + index as u8)).collect();
        storage.set_item(&key, &(digits + &editor.level.get())).ok()
    });
}
