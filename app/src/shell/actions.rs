//! The list of actions that the home menu, the Ctrl-K search and the keyboard shortcuts share.

use std::time::Duration;

use alcove_protocol::{
    messages::Receipt,
    tools::{
        homes::UpdateHome,
        together::{Redo, Undo},
    },
};
use alcove_scene::{Id, Units};
use leptos::prelude::*;

use super::{
    bars::{MODES, VIEWS},
    keys, slots,
};
use crate::{
    client::{CallRequest, use_client},
    editing::EditingCode,
    features::inspector::commands,
    state::{LazyDialog, MenuGroup, UiAction, use_display, use_document, use_editor, use_ui},
    viewport::use_viewport,
    widgets::{
        ClickHandler, Icon, div_container, empty_state, format_count, icon, reactive_view, search_field, section,
    },
};

const MENU_GROUPS: [(MenuGroup, &str); 5] = [
    (MenuGroup::Homes, "Homes"),
    (MenuGroup::Design, "Design"),
    (MenuGroup::Output, "Show and print"),
    (MenuGroup::Connections, "Connections"),
    (MenuGroup::Help, "Help"),
];
const KEY_ZOOM_FACTOR: f64 = 1.25;
const MAX_SEARCH_RESULTS: usize = 100;
/// How many times Undo polls for pending calls to finish. It is bounded, because a call may be a long job.
const MAX_UNDO_RETRIES: u32 = 100;
const UNDO_RETRY_DELAY: Duration = Duration::from_millis(15);

pub(super) static HOME_MENU: EditingCode<fn()> = EditingCode::new();
pub(super) static ACTION_SEARCH: EditingCode<fn()> = EditingCode::new();

pub(super) fn link_editing_code() {
    HOME_MENU.link(open_home_menu);
    ACTION_SEARCH.link(open_action_search);
}

/// The receipt that Undo, or Redo, would reverse.
pub(super) fn get_undo_target(is_redo: bool) -> Option<Receipt> {
    let document = use_document();
    let target = document.undo_state.with(|state| if is_redo { state.redo.clone() } else { state.undo.clone() });
    target.filter(|_| !document.read_only)
}

pub(super) fn undo_or_redo(is_redo: bool) {
    undo_or_redo_when_idle(is_redo, MAX_UNDO_RETRIES);
}

/// Waits for pending calls, because a quick second Ctrl-Z targets the receipt that follows the first one's reply.
fn undo_or_redo_when_idle(is_redo: bool, retries_left: u32) {
    let client = use_client();
    if client.pending_count.get_untracked() > 0 && retries_left > 0 {
        set_timeout(move || undo_or_redo_when_idle(is_redo, retries_left - 1), UNDO_RETRY_DELAY);
    } else if let Some(receipt) = untrack(|| get_undo_target(is_redo)) {
        // A record that the step removes has a level only before it, and one that it restores only after it.
        let (levels_before, touched, receipt) = (list_levels(&receipt.touched), receipt.touched, Some(receipt.id));
        let reveal_level = move || {
            let levels = [list_levels(&touched), levels_before].concat();
            if let Some(level) = levels
                .iter()
                .find(|level| use_document().home.read_untracked().levels.contains(level))
                .filter(|_| !levels.contains(&use_editor().level.get_untracked()))
            {
                use_viewport().show_level(level.clone());
            }
        };
        let request = if is_redo { CallRequest::new(&Redo { receipt }) } else { CallRequest::new(&Undo { receipt }) };
        client.run_request_then(
            request,
            Box::new(move |_| {
                reveal_level();
                Ok(())
            }),
        );
    }
}

/// The level of each of the records `ids` that exists.
fn list_levels(ids: &[Id]) -> Vec<Id> {
    untrack(|| ids.iter().filter_map(|id| Some(use_document().get_bounds(id)?.0)).collect())
}

/// The actions that apply now.
pub fn list_actions() -> Vec<UiAction> {
    let (document, ui, viewport) = (use_document(), use_ui(), use_viewport());
    let mut actions = Vec::new();
    if !use_display().get_selected_items().is_empty() && !document.read_only {
        actions.extend(commands::list_item_actions());
        actions.push(
            UiAction::new("Type its size", Icon::Ruler, crate::features::inspector::focus_size_field)
                .with_shortcut("E"),
        );
    }
    actions
        .extend(slots::list_feature_actions().into_iter().filter(|action| action.is_read_only || !document.read_only));
    if !document.read_only {
        let (units, units_label) = match document.units.get() {
            Units::Metric => (Units::Imperial, "Use feet and inches"),
            Units::Imperial => (Units::Metric, "Use centimetres"),
        };
        actions.extend([
            UiAction::new(units_label, Icon::Ruler, move || {
                use_client().run_tool(&UpdateHome { units: Some(units), ..Default::default() })
            }),
            UiAction::new("Undo", Icon::Undo, move || undo_or_redo(false)).with_shortcut("Ctrl Z").with_repeat(),
            UiAction::new("Redo", Icon::Redo, move || undo_or_redo(true)).with_shortcut("Ctrl Shift Z").with_repeat(),
        ]);
        let mode = |(mode, icon_kind, label)| {
            UiAction::new(&format!("{label} mode"), icon_kind, move || use_editor().set_mode(mode))
        };
        actions.extend(MODES.map(mode));
    }
    for ((view, icon_kind, label), key) in VIEWS.into_iter().zip(["1", "2", "3"]) {
        actions.push(
            UiAction::new(&format!("{label} view"), icon_kind, move || viewport.switch_view(view)).with_shortcut(key),
        );
    }
    let zoom = move |factor| {
        viewport.plan_camera.window_px.get().into_iter().for_each(|it| viewport.zoom(factor, it.get_center()))
    };
    actions.extend([
        UiAction::new("Show the whole home", Icon::Frame, move || viewport.frame_level()).with_shortcut("F"),
        UiAction::new("Zoom in", Icon::Plus, move || zoom(KEY_ZOOM_FACTOR)).with_shortcut("+").with_repeat(),
        UiAction::new("Zoom out", Icon::Minus, move || zoom(KEY_ZOOM_FACTOR.recip())).with_shortcut("-").with_repeat(),
        UiAction::new("Select the next piece", Icon::Pointer, move || commands::select_next_item(1))
            .with_shortcut("N")
            .with_repeat(),
        UiAction::new("Select the piece before", Icon::Pointer, move || commands::select_next_item(-1))
            .with_shortcut("Shift N")
            .with_repeat(),
        UiAction::new("Select the room's furniture", Icon::Room, commands::select_room_items).with_shortcut("Ctrl A"),
        UiAction::new("Hide or show the panels", Icon::Eye, move || ui.panels.is_hidden.update(|it| *it = !*it))
            .with_shortcut("H")
            .with_menu_group(MenuGroup::Help),
        UiAction::new("Search actions", Icon::Search, open_action_search)
            .with_shortcut("Ctrl K")
            .with_menu_group(MenuGroup::Help),
        UiAction::new("Keyboard shortcuts", Icon::Keyboard, move || ui.open_lazy_dialog(LazyDialog::Shortcuts))
            .with_shortcut("?")
            .with_menu_group(MenuGroup::Help),
    ]);
    actions
}

fn open_home_menu() {
    let name = use_document().home.get_untracked().settings.name.clone();
    use_ui().open_dialog(&name, "menu", move || {
        let actions = list_actions();
        let render_group = |(group, title): (MenuGroup, &str)| {
            let rows: Vec<_> =
                actions.iter().filter(|it| it.menu_group == Some(group)).cloned().map(action_row).collect();
            (!rows.is_empty()).then(|| section(title, rows))
        };
        div_container("menu-groups", MENU_GROUPS.into_iter().filter_map(render_group).collect())
    });
}

fn open_action_search() {
    use_ui().open_dialog("Search actions", "finder", move || {
        let (query, actions) = (RwSignal::new(String::new()), StoredValue::new(list_searchable_actions()));
        let found = move || {
            let query = query.get().to_lowercase();
            let matches =
                |it: &&UiAction| query.split_whitespace().all(|label| it.label.to_lowercase().contains(label));
            actions.read_value().iter().filter(matches).take(MAX_SEARCH_RESULTS).cloned().collect::<Vec<_>>()
        };
        let list = reactive_view(move || match found() {
            found if found.is_empty() => {
                empty_state(Icon::Search, "Nothing has that name. Try \"plan\", or a room's name.")
            }
            found => div_container("action-list", found.into_iter().map(action_row).collect()),
        });
        let enter = move |event: web_sys::KeyboardEvent| {
            if let Some(first) = untrack(found).first().filter(|_| event.key() == "Enter") {
                event.prevent_default();
                run_action(&first.run);
            }
        };
        let search = view! { <div on:keydown=enter>{search_field("An action, a room or a piece", query)}</div> };
        let total = view! { <p class="sr-only" role="status">{move || format_count(found().len(), "result")}</p> };
        div_container("stack", vec![search.into_any(), total.into_any(), list])
    });
}

/// The actions, then one action that focuses each room and item.
fn list_searchable_actions() -> Vec<UiAction> {
    let document = use_document();
    let (home, plan) = (document.home.get(), document.plan.get());
    let rooms = home.rooms.iter().map(|(id, room)| (id.clone(), Icon::Room, room.name.clone()));
    let items = home.items.iter().map(|(id, item)| {
        let room = plan.find_item_room(item).and_then(|shape| home.rooms.get(&shape.id));
        (id.clone(), Icon::Sofa, room.map_or(item.name.clone(), |room| format!("{} · {}", item.name, room.name)))
    });
    let focus_actions = rooms
        .chain(items)
        .map(|(id, icon_kind, label)| UiAction::new(&label, icon_kind, move || use_viewport().focus_record(&id)));
    list_actions().into_iter().filter(|action| action.shortcut != "Ctrl K").chain(focus_actions).collect()
}

fn run_action(run: &ClickHandler) {
    use_ui().close_dialog();
    untrack(&**run);
}

fn action_row(UiAction { label, icon: icon_kind, shortcut, run, .. }: UiAction) -> AnyView {
    view! {
        <button type="button" class="list-row" on:click=move |_| run_action( &run)>
            {icon(icon_kind)}<span>{label}</span>{keys::shortcut_key_labels(shortcut)}
        </button>
    }
    .into_any()
}
