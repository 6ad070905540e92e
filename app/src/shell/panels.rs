//! The two side panels. On a phone they are one sheet, whose tabs are those of both.

use alcove_protocol::messages::EditorMode;
use leptos::prelude::*;
use web_sys::{Element, MouseEvent, PointerEvent};

use super::slots;
use crate::{
    state::{PanelState, use_editor, use_ui},
    widgets::{Icon, control_group, empty_view, icon, keyed_list, reactive_view},
};

const MIN_SWIPE_PX: i32 = 24;

#[derive(Clone, Copy)]
pub struct PanelTab {
    pub label: &'static str,
    pub icon: Icon,
    pub view: fn() -> AnyView,
}

impl PanelTab {
    pub fn new(label: &'static str, icon: Icon, view: fn() -> AnyView) -> Self {
        Self { label, icon, view }
    }
}

/// The most recently opened of `tabs`, or else the first.
fn find_active_tab(tabs: &[PanelTab]) -> Option<PanelTab> {
    let find_tab = |label: &&str| tabs.iter().find(|tab| tab.label == *label);
    use_ui().panels.recent_tabs.read().iter().find_map(find_tab).or(tabs.first()).copied()
}

pub fn side_panels() -> AnyView {
    let ui = use_ui();
    let all = |mode| [slots::list_left_tabs(mode), slots::list_right_tabs(mode)].concat();
    let front = Memo::new(move |_| find_active_tab(&all(use_editor().mode.get())).map_or("", |tab| tab.label));
    let sides = [
        ("left", "Library", slots::list_left_tabs as fn(EditorMode) -> _),
        ("right", "Inspector", slots::list_right_tabs),
    ];
    let mut parts = vec![view! { <nav>{tab_bar("tabs all", all, front, true)}</nav> }.into_any()];
    parts.extend(sides.map(|(class, name, tabs)| side_panel(class, name, tabs, front)));
    parts.push(sheet_handle(ui.panels));
    view! { <div class="sheet">{parts}</div> }.into_any()
}

/// The sheet's drag handle. A swipe up expands the sheet; a swipe down or a tap collapses it by one step.
fn sheet_handle(panels: PanelState) -> AnyView {
    let press_y = StoredValue::new(0);
    let lower = move || {
        if panels.is_sheet_expanded.get_untracked() {
            panels.is_sheet_expanded.set(false)
        } else {
            panels.is_sheet_open.set(false)
        }
    };
    let down = move |event: PointerEvent| {
        press_y.set_value(event.client_y());
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
    };
    let up = move |event: PointerEvent| {
        if press_y.get_value() - event.client_y() > MIN_SWIPE_PX { panels.is_sheet_expanded.set(true) } else { lower() }
    };
    let by_key = move |event: MouseEvent| {
        if event.detail() == 0 {
            lower();
        }
    };
    view! {
        <button type="button" class="grip" aria-label="Lower the panel"
            on:pointerdown=down on:pointerup=up on:click=by_key></button>
    }
    .into_any()
}

fn side_panel(
    class: &'static str,
    name: &'static str,
    tabs: fn(EditorMode) -> Vec<PanelTab>,
    front: Memo<&'static str>,
) -> AnyView {
    let mode = use_editor().mode;
    let open = Memo::new(move |_| find_active_tab(&tabs(mode.get())).map_or("", |tab| tab.label));
    // Keyed by tab, so that each tab gets new elements and starts scrolled to the top.
    let body = keyed_list(
        move || vec![open.get().into()],
        move |label| {
            let Some(tab) = tabs(mode.get()).into_iter().find(|tab| tab.label == label) else { return empty_view() };
            view! { <div class="panel-body" tabindex="0" role="group" aria-label=tab.label>{(tab.view)()}</div> }
                .into_any()
        },
    );
    let class = move || format!("panel {class}{}", if open.get() == front.get() { " front" } else { "" });
    view! {
        <aside class=class aria-label=name>
            <h2 class="sr-only">{name}</h2>
            {tab_bar("tabs", tabs, open, false)}
            {body}
        </aside>
    }
    .into_any()
}

/// A row of tab buttons. If `is_sheet_bar` is set, clicking the active tab closes the sheet.
fn tab_bar(
    class: &'static str,
    tabs: fn(EditorMode) -> Vec<PanelTab>,
    open: Memo<&'static str>,
    is_sheet_bar: bool,
) -> AnyView {
    let (panels, mode) = (use_ui().panels, use_editor().mode);
    let button = move |PanelTab { label, icon: icon_kind, .. }| {
        let pressed = move || open.get() == label && (!is_sheet_bar || panels.is_sheet_open.get());
        let press = move |_| {
            if is_sheet_bar && untrack(pressed) { panels.is_sheet_open.set(false) } else { panels.show_tab(label) }
        };
        view! {
            <button type="button" aria-pressed=move || pressed().to_string() on:click=press>
                {icon(icon_kind)}<span>{label}</span>
            </button>
        }
        .into_any()
    };
    reactive_view(move || control_group(class, "Panels", tabs(mode.get()).into_iter().map(button).collect()))
}
