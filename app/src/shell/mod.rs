//! The page layout: bars, side panels, the dialog and shortcuts. It assembles the state and the features.

mod actions;
mod bars;
mod editing_loader;
mod floating;
mod keys;
mod lazy;
mod notices;
mod panels;
mod slots;

use alcove_protocol::messages::HomeSnapshot;
use leptos::prelude::*;

use crate::{
    client::{ViewHandlers, provide_client},
    context::set_root_owner,
    features::{homes, inspector, settings},
    gestures,
    state::{LazyDialog, provide_state, use_document, use_ui},
    viewport::{apply_tab_command, get_current_camera, provide_viewport, use_viewport, viewport_view},
    widgets::{click_blocker_overlay, install_activation_guard},
};

/// Everything inside `<body>`.
pub fn page_view(snapshot: HomeSnapshot) -> AnyView {
    set_root_owner();
    provide_state(snapshot, lazy::open_lazy_dialog);
    provide_client(ViewHandlers { apply_tab_command, get_current_camera });
    provide_viewport();
    install_activation_guard();
    editing_loader::install_editing_loader();
    keys::install_shortcuts();
    settings::install_color_scheme();
    crate::features::tab_memory::install_tab_memory();
    homes::open_homes_dialog_on_close();
    homes::offer_recovery_link();
    let ui = use_ui();
    Effect::new(move || document().set_title(&format!("{} · Alcove", use_document().home.read().settings.name)));
    Effect::new(move || {
        let dialog = match location().hash().as_deref() {
            Ok("#tour") => LazyDialog::Tour,
            Ok("#share") if !use_document().read_only => LazyDialog::Share,
            _ => return,
        };
        untrack(|| ui.open_lazy_dialog(dialog));
    });
    let class = move || {
        let states = [
            (ui.panels.is_sheet_open.get(), " raised"),
            (ui.panels.is_sheet_expanded.get(), " tall"),
            (ui.panels.is_hidden.get(), " bare"),
            (use_viewport().is_plan_shown.get(), " flat"),
            (use_document().read_only, " read-only"),
            (use_viewport().plan_camera.window_px.read().is_some(), " ready"),
        ];
        states.into_iter().filter(|(on, _)| *on).fold(String::from("studio"), |class, (_, state)| class + state)
    };
    let home = viewport_view(gestures::input_surface(slots::render_viewport_overlays()));
    let main = vec![home, floating::floating_cards(), inspector::quick_edit_bar(), bars::bottom_bar()];
    let rest = vec![
        panels::side_panels(),
        inspector::selection_announcer(),
        notices::page_toast(),
        click_blocker_overlay(),
        notices::modal_dialog(),
    ];
    view! { <div class=class>{bars::top_bar()}<main>{main}</main>{rest}</div> }.into_any()
}
