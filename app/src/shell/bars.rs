use alcove_geometry::primitives::sorting::CompactSort;
use alcove_protocol::messages::{EditorMode, Receipt, ViewKind};
use leptos::prelude::*;

use super::{actions, slots};
use crate::{
    client::{ConnectionState, use_client},
    state::{LazyDialog, use_document, use_editor, use_ui},
    viewport::{use_viewport, view3d::TimeOfDay},
    widgets::{
        Icon, button, control_group, div_container, empty_view, icon, icon_button, reactive_view, repeatable_controls,
        segmented_control, select_field,
    },
};

pub const MODES: [(EditorMode, Icon, &str); 3] = [
    (EditorMode::Build, Icon::Wall, "Build"),
    (EditorMode::Furnish, Icon::Sofa, "Furnish"),
    (EditorMode::Shop, Icon::Tag, "Shop"),
];
pub const VIEWS: [(ViewKind, Icon, &str); 3] = [
    (ViewKind::Dollhouse, Icon::Cube, "3D"),
    (ViewKind::Plan, Icon::Plan, "Plan"),
    (ViewKind::Walk, Icon::Walk, "Walk"),
];

pub fn top_bar() -> AnyView {
    let editor = use_editor();
    let name = view! {
        <h1>
            <button type="button" class="home-name" aria-haspopup="dialog" on:click=move |_| actions::HOME_MENU.run(|open| open())>
                <img src="/assets/icon.svg" alt="" width="28" height="28" />
                <span>{move || use_document().home.read().settings.name.clone()}</span>
                {icon(Icon::ChevronDown)}
            </button>
        </h1>
    };
    let selected = Signal::derive(move || MODES.iter().position(|(mode, ..)| *mode == editor.mode.get()).unwrap_or(0));
    let options = MODES.map(|(_, icon_kind, label)| (Some(icon_kind), label.into())).into();
    let modes = segmented_control("Mode", options, selected, move |index| editor.set_mode(MODES[index].0));
    let mut end = vec![control_group(
        "steps",
        "History",
        vec![repeatable_controls(undo_button(false)), repeatable_controls(undo_button(true))],
    )];
    end.push(div_container(
        "search-actions",
        vec![icon_button(Icon::Search, "Search actions (Ctrl K)", || actions::ACTION_SEARCH.run(|open| open()))],
    ));
    end.extend(slots::render_top_bar_controls());
    let parts = vec![
        div_container("top-start", vec![name.into_any(), save_status_indicator()]),
        div_container("modes", vec![modes]),
        div_container("top-end", end),
    ];
    view! { <header class="top-bar">{parts}</header> }.into_any()
}

fn save_status_indicator() -> AnyView {
    let client = use_client();
    let state = Memo::new(move |_| match client.connection.get() {
        ConnectionState::Reconnecting => ("saved lost", "Offline. Reconnecting…"),
        ConnectionState::Closed(_) => ("saved lost", "Closed"),
        _ if use_document().read_only => ("saved busy", "View only"),
        _ if client.pending_count.get() > 0 => ("saved busy", "Working…"),
        _ => ("saved", "Saved"),
    });
    // Screen readers announce a lost connection, but not each save.
    let role = move || (state.get().0 == "saved lost").then_some("alert");
    view! { <p class=move || state.get().0 role=role><span>{move || state.get().1}</span></p> }.into_any()
}

fn undo_button(is_redo: bool) -> AnyView {
    let (verb, icon_kind) = if is_redo { ("Redo", Icon::Redo) } else { ("Undo", Icon::Undo) };
    let receipt = Memo::new(move |_| actions::get_undo_target(is_redo));
    let label = move || {
        receipt.get().map_or(verb.into(), |Receipt { summary, .. }| {
            format!("{verb}: {}", summary.trim_start_matches("Undid: ").trim_start_matches("Redid: "))
        })
    };
    view! {
        <button type="button" class="icon-btn" title=label aria-label=label disabled=move || receipt.read().is_none()
            on:click=move |_| actions::undo_or_redo(is_redo)>{icon(icon_kind)}</button>
    }
    .into_any()
}

pub fn bottom_bar() -> AnyView {
    let viewport = use_viewport();
    let selected =
        Signal::derive(move || VIEWS.iter().position(|(view, ..)| *view == use_editor().view.get()).unwrap_or(0));
    let options = VIEWS.map(|(_, icon_kind, label)| (Some(icon_kind), label.into())).into();
    let choose = move |index: usize| viewport.switch_view(VIEWS[index].0);
    let time = reactive_view(move || {
        if viewport.is_plan_shown.get() {
            empty_view()
        } else {
            view! { <TimeOfDay viewer=viewport.view3d /> }.into_any()
        }
    });
    let frame = icon_button(Icon::Frame, "Show the whole home (F)", move || viewport.frame_level());
    let photo =
        button("quiet photo-button", Some(Icon::Camera), "Photo", || use_ui().open_lazy_dialog(LazyDialog::Photo));
    control_group(
        "bottom-bar",
        "View",
        vec![segmented_control("Kind of view", options, selected, choose), level_selector(), time, frame, photo],
    )
}

fn level_selector() -> AnyView {
    let options = Memo::new(move |_| {
        let home = use_document().home.get();
        let mut levels: Vec<_> = home.levels.iter().collect();
        levels.sort_compact_by_key(|(_, level)| -level.elevation);
        levels.into_iter().map(|(id, level)| (id.to_string(), level.name.clone())).collect::<Vec<_>>()
    });
    let selected = Signal::derive(move || use_editor().level.get().to_string());
    reactive_view(move || match options.get() {
        options if options.len() < 2 => empty_view(),
        options => select_field("Level", options, selected, move |id| use_viewport().show_level(id.into())),
    })
}
