use alcove_protocol::messages::ViewKind;
use glam::DVec2;
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::actions;
use crate::{
    browser::{find_closest_ancestor, get_field_selector},
    editing::EditingCode,
    features::inspector::commands,
    gestures,
    state::{use_display, use_document, use_editor, use_ui},
    viewport::use_viewport,
    widgets::{div_container, section, text_paragraph},
};

const CAMERA_STEP_PX: f64 = 40.0;

/// The shortcuts and pointer gestures that are listed but are not an `UiAction`.
const POINTER_AND_ARROW_SHORTCUTS: [(&str, &str); 10] = [
    ("Nudge the selection, or else move the view", "Arrows"),
    ("Nudge ten times as far", "Shift Arrows"),
    ("Clear the selection, or give up a drag", "Esc"),
    ("Walk", "W A S D"),
    ("Turn the view, or move a piece", "Drag"),
    ("Slide the view", "Right-drag"),
    ("Drag without snapping", "Alt Drag"),
    ("Select several pieces", "Shift Click"),
    ("Select with a box", "Shift Drag"),
    ("Go to a piece or a room", "Double-click"),
];

static KEY_HANDLER: EditingCode<fn(&KeyboardEvent) -> bool> = EditingCode::new();

pub(super) fn link_editing_code() {
    KEY_HANDLER.link(handle_key_down);
}

pub fn install_shortcuts() {
    Effect::new(move || {
        window_event_listener(ev::keydown, move |event| {
            if event.default_prevented() {
                return;
            }
            // The handler may run only after its file has loaded, which is too late to stop the browser's own Ctrl-K.
            if format_shortcut(&event) == "Ctrl K" {
                event.prevent_default();
            }
            KEY_HANDLER.run(move |handle| {
                if handle(&event) {
                    event.prevent_default();
                }
            });
        });
    });
}

/// Returns whether the key was handled.
fn handle_key_down(event: &KeyboardEvent) -> bool {
    let ui = use_ui();
    let (name, within) = (format_shortcut(event), |selector| find_closest_ancestor(event.target(), selector).is_some());
    let arrow = match event.key().as_str() {
        "ArrowLeft" => Some(DVec2::NEG_X),
        "ArrowRight" => Some(DVec2::X),
        "ArrowUp" => Some(DVec2::NEG_Y),
        "ArrowDown" => Some(DVec2::Y),
        _ => None,
    };
    if ui.dialog.read().is_some() && name != "Ctrl K" {
        let navigates_list = |arrow: &DVec2| arrow.y != 0.0 && within("dialog.menu, dialog.finder");
        return arrow.filter(navigates_list).and_then(|arrow| move_focus(arrow.y as i32)).is_some();
    }
    if event.alt_key() || within(get_field_selector(arrow.is_some())) && name != "Ctrl K" {
        return false;
    }
    if let Some(arrow) = arrow {
        return !event.ctrl_key() && !event.meta_key() && handle_arrow_key(arrow, event.shift_key(), within("aside"));
    }
    if name == "Escape" {
        if !gestures::cancel_gesture() {
            use_editor().select(Vec::new());
            ui.panels.is_hidden.set(false);
        }
        return true;
    }
    let Some(action) = actions::list_actions().into_iter().find(|action| action.shortcut == name) else { return false };
    if action.is_repeatable || !event.repeat() {
        (action.run)();
    }
    true
}

/// Formats the key as in `UiAction::shortcut`.
fn format_shortcut(event: &KeyboardEvent) -> String {
    let key = match event.key().as_str() {
        "Backspace" => "Delete".into(),
        "=" => "+".into(),
        key if key.len() == 1 => key.to_ascii_uppercase(),
        key => key.into(),
    };
    let ctrl = if event.ctrl_key() || event.meta_key() { "Ctrl " } else { "" };
    // Shift is part of typing `?` or, on some keyboards, a digit.
    let shift = if event.shift_key() && key.starts_with(char::is_alphabetic) { "Shift " } else { "" };
    Some(format!("{ctrl}{shift}{key}")).filter(|name| name != "Ctrl Y").unwrap_or_else(|| "Ctrl Shift Z".into())
}

fn handle_arrow_key(arrow: DVec2, is_large_step: bool, in_panel: bool) -> bool {
    let viewport = use_viewport();
    let walking = use_editor().view.get() == ViewKind::Walk && !viewport.is_plan_shown.get();
    if walking {
        return false;
    } else if !use_display().get_selected_items().is_empty() && !use_document().read_only {
        commands::nudge_selection(arrow, is_large_step);
    } else if in_panel {
        return false;
    } else if is_large_step || viewport.is_plan_shown.get() {
        viewport.pan(-arrow * CAMERA_STEP_PX);
    } else {
        viewport.view3d.orbit(-arrow * CAMERA_STEP_PX);
    }
    true
}

fn move_focus(step: i32) -> Option<()> {
    let focusable = document().query_selector_all("dialog .search input, dialog .list-row").ok()?;
    let (count, active) = (focusable.length() as i32, document().active_element()?);
    let index =
        (0..count).find(|index| focusable.get(*index as u32).is_some_and(|stop| active.is_same_node(Some(&stop))));
    let next = index.map_or(0, |index| (index + step).rem_euclid(count));
    focusable.get(next as u32)?.unchecked_into::<HtmlElement>().focus().ok()
}

/// Renders each word of a shortcut as a `<kbd>`.
pub fn shortcut_key_labels(key: &'static str) -> AnyView {
    div_container("keys", key.split_whitespace().map(|cap| view! { <kbd>{cap}</kbd> }.into_any()).collect())
}

pub fn open_shortcuts_dialog() {
    use_ui().open_dialog("Keyboard shortcuts", "wide", move || {
        let row =
            |label: &str, key| div_container("key-row", vec![text_paragraph("", label), shortcut_key_labels(key)]);
        let rows = |actions: &[crate::state::UiAction]| -> Vec<_> {
            actions.iter().filter(|it| !it.shortcut.is_empty()).map(|it| row(&it.label, it.shortcut)).collect()
        };
        let (item_actions, mut rest) = (commands::list_item_actions(), actions::list_actions());
        rest.retain(|action| !item_actions.iter().any(|other| other.shortcut == action.shortcut));
        div_container(
            "key-list",
            vec![
                section("Anywhere", rows(&rest)),
                section("With a piece selected", rows(&item_actions)),
                section("Moving about", POINTER_AND_ARROW_SHORTCUTS.map(|(label, key)| row(label, key)).into()),
            ],
        )
    });
}
