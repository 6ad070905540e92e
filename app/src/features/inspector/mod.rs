//! The Details and Rooms tabs, and the commands on the selected items.

pub(crate) mod commands;
mod item;
mod outline;
mod own_item;

use alcove_geometry::primitives::sorting::CompactSort;
use alcove_protocol::messages::EditorMode;
use alcove_scene::Id;
pub use item::item_details;
use leptos::prelude::*;
pub use outline::outline_tab;
pub use own_item::open_custom_item_dialog;

use crate::{
    editing::{EditingCode, EditingView},
    state::{UiAction, use_document, use_editor, use_ui},
    viewport::use_viewport,
    widgets::{
        Icon, button, control_group, div_container, empty_state, empty_view, format_count, heading, icon_button,
        keyed_list, reactive_view, repeatable_controls, section,
    },
};

static MULTIPLE_ITEMS_DETAILS: EditingView = EditingCode::new();
static EDIT_TOOLBAR: EditingView = EditingCode::new();

pub fn link_editing_code() {
    MULTIPLE_ITEMS_DETAILS.link(multiple_items_details);
    EDIT_TOOLBAR.link(edit_toolbar);
}

#[derive(Clone, PartialEq)]
enum SelectionKind {
    Room,
    Structure(Id),
    Item(Id),
    MultipleItems,
}

/// The parts of the Details tab that other features supply.
#[derive(Clone, Copy)]
pub struct DetailsSlots {
    /// Below the current room's name, while no item is selected.
    pub room_sections: fn() -> Vec<AnyView>,
    /// The whole tab for one selected item.
    pub item_details: fn(Id) -> AnyView,
    /// The whole tab for a wall, an opening or a room in Build mode.
    pub structure_details: fn(Id) -> AnyView,
}

pub fn details_tab(slots: DetailsSlots) -> AnyView {
    let (document, editor) = (use_document(), use_editor());
    let selection_kind = Memo::new(move |_| match &editor.selection.get()[..] {
        [id] if document.home.read().items.contains(id) => SelectionKind::Item(id.clone()),
        [id] if editor.mode.get() == EditorMode::Build && !document.read_only => SelectionKind::Structure(id.clone()),
        [] | [_] => SelectionKind::Room,
        _ => SelectionKind::MultipleItems,
    });
    let key = move || match selection_kind.get() {
        SelectionKind::Structure(id) | SelectionKind::Item(id) => id.to_string(),
        SelectionKind::Room => "the room".into(),
        SelectionKind::MultipleItems => "several pieces".into(),
    };
    // Keyed by selection, so that uncommitted text for one item is never applied to the next.
    keyed_list(
        move || vec![key()],
        move |_| match selection_kind.get() {
            SelectionKind::Room => room_summary((slots.room_sections)()),
            SelectionKind::Structure(id) => (slots.structure_details)(id),
            SelectionKind::Item(id) => (slots.item_details)(id),
            SelectionKind::MultipleItems => MULTIPLE_ITEMS_DETAILS.render(),
        },
    )
}

/// Announces the selection to screen readers, and activates the Details tab.
pub fn selection_announcer() -> AnyView {
    let (document, editor) = (use_document(), use_editor());
    Effect::new(move || {
        if !editor.selection.read().is_empty() && editor.mode.get_untracked() != EditorMode::Shop {
            use_ui().panels.activate_tab_unless_sheet_open("Details");
        }
    });
    let announcement = move || {
        let (home, plan) = (document.home.get(), document.plan.get());
        match &editor.selection.get()[..] {
            [id] => home.items.get(id).map_or(String::new(), |item| {
                let room = plan.find_item_room(item).and_then(|shape| home.rooms.get(&shape.id));
                let [x, y] = [item.at.0, item.at.1].map(|length| document.format_length(length.into()));
                let room = room.map_or("Outside the rooms", |room| &room.name);
                format!("{} selected. {room}, {x} across, {y} down, turned {:.0}°.", item.name, item.angle)
            }),
            [] => String::new(),
            several => format!("{} selected.", format_count(several.len(), "piece")),
        }
    };
    view! { <p class="sr-only" role="status">{announcement}</p> }.into_any()
}

/// The edit toolbar that a phone shows while its sheet is closed.
pub fn quick_edit_bar() -> AnyView {
    let document = use_document();
    let is_item = move |id: &Id| document.home.read().items.contains(id);
    let is_shown = Memo::new(move |_| use_editor().selection.read().iter().any(is_item) && !document.read_only);
    reactive_view(move || {
        if !is_shown.get() {
            return empty_view();
        }
        let details = icon_button(Icon::Info, "Open the details", move || use_ui().panels.show_tab("Details"));
        div_container("quick-bar", vec![EDIT_TOOLBAR.render(), details])
    })
}

fn room_summary(sections: Vec<AnyView>) -> AnyView {
    let (document, editor) = (use_document(), use_editor());
    let head = reactive_view(move || {
        let (home, plan, id) = (document.home.get(), document.plan.get(), editor.room.get().unwrap_or_default());
        let (Some(room), Some(shape)) = (home.rooms.get(&id), plan.get_room(&id)) else {
            let advice =
                empty_state(Icon::Room, "This level has no rooms yet. Draw its walls, or import a floor plan.");
            let build = || {
                button("primary block", Some(Icon::Wall), "Start building", move || editor.set_mode(EditorMode::Build))
            };
            return div_container(
                "stack",
                [advice].into_iter().chain((editor.mode.get() != EditorMode::Build).then(build)).collect(),
            );
        };
        let items =
            document.layout.read().iter_items_in_room(&id).filter(|placed| !placed.item.kind.is_fixture()).count();
        let line = format!("{} · {}", document.units.get().format_area(shape.area), format_count(items, "piece"));
        heading(
            room.name.clone(),
            line,
            vec![icon_button(Icon::Frame, "Go to this room", move || use_viewport().focus_record(&id))],
        )
    });
    div_container("details", [head].into_iter().chain(sections).collect())
}

fn multiple_items_details() -> AnyView {
    let head = reactive_view(move || {
        let (home, ids) = (use_document().home.get(), use_editor().selection.get());
        let mut names: Vec<_> = ids.iter().filter_map(|id| Some(home.items.get(id)?.name.as_str())).collect();
        names.sort_compact_by(Ord::cmp);
        names.dedup();
        heading(format_count(ids.len(), "piece"), names.join(", "), vec![deselect_button()])
    });
    let align = |(icon_kind, label, edge)| icon_button(icon_kind, label, move || commands::align_selection(edge));
    let edits = vec![
        edit_toolbar(),
        section("Align", vec![control_group("toolbar", "Align", commands::ALIGNMENTS.map(align).into())]),
    ];
    div_container("details", vec![head, editable_fieldset(edits)])
}

/// Shows the selected item's details, and focuses its width.
pub fn focus_size_field() {
    use_ui().panels.show_tab("Details");
    request_animation_frame(|| crate::browser::focus_element(".panel.right [data-parameter=width_cm] input"));
}

fn deselect_button() -> AnyView {
    icon_button(Icon::Close, "Clear the selection (Esc)", move || use_editor().select(Vec::new()))
}

/// Wraps `controls` in a fieldset that is disabled on a read-only page.
fn editable_fieldset(controls: Vec<AnyView>) -> AnyView {
    view! { <fieldset class="details" disabled=use_document().read_only>{controls}</fieldset> }.into_any()
}

fn edit_toolbar() -> AnyView {
    let locked = Memo::new(move |_| commands::is_selection_locked());
    reactive_view(move || {
        _ = locked.get();
        let button = |action: UiAction| {
            let (label, run) = (format!("{} ({})", action.label, action.shortcut), action.run);
            let button = icon_button(action.icon, &label, move || untrack(&*run));
            if action.is_repeatable { repeatable_controls(button) } else { button }
        };
        control_group("toolbar", "Edit", untrack(commands::list_item_actions).into_iter().map(button).collect())
    })
}
