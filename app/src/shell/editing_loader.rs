//! Fetches the editing file when it is first needed, and links its entry points.

use alcove_protocol::messages::ViewKind;
use leptos::{prelude::*, task::spawn_local};
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::{actions, keys, lazy::report_load_failure, slots};
use crate::{
    client::{ConnectionState, use_client},
    editing::use_editing_file,
    features::{checks, inspector, shop},
    gestures,
    state::{use_document, use_editor},
    viewport::{self, use_viewport},
};

// As in `lazy::load_module`, the guard and `inline(never)` keep the file's code out of the native build.
#[wasm_split(editing, fallible)]
#[cfg_attr(feature = "ssr", inline(never))]
fn link_editing_file() -> Result<(), SplitLoaderError> {
    if cfg!(feature = "ssr") {
        return Ok(());
    }
    actions::link_editing_code();
    checks::link_editing_code();
    gestures::link_editing_code();
    inspector::link_editing_code();
    keys::link_editing_code();
    shop::link_editing_code();
    viewport::link_editing_code(slots::PLAN_BACKDROP);
    Ok(())
}

pub fn install_editing_loader() {
    let (file, editor, document) = (use_editing_file(), use_editor(), use_document());
    Effect::new(move |first_run: Option<()>| {
        document.home.track();
        editor.selection.track();
        editor.room.with(|_| ());
        // A finger does not hover, so nothing would announce its first drag.
        let is_touch = || window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches());
        if first_run.is_some() || is_touch() {
            file.request();
        }
    });
    Effect::new(move || {
        if editor.view.get() == ViewKind::Plan || use_viewport().view3d.startup_error.read().is_some() {
            file.request();
        }
    });
    Effect::new(move || {
        let is_offline = use_client().connection.get() == ConnectionState::Reconnecting;
        if !file.is_requested.get() || file.is_loaded.get_untracked() {
            return;
        }
        if is_offline {
            return file.discard_tasks();
        }
        spawn_local(async move {
            match link_editing_file().await {
                Ok(()) if file.is_loaded.get_untracked() => {}
                Ok(()) => file.finish_loading(),
                Err(_) => {
                    file.discard_tasks();
                    report_load_failure();
                }
            }
        });
    });
}
