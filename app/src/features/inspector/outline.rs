//! The Rooms tab: a tree of rooms and their items, synchronized with the selection.

use alcove_scene::Id;
use leptos::prelude::*;
use web_sys::{MouseEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::open_custom_item_dialog;
use crate::{
    state::{use_document, use_editor},
    viewport::use_viewport,
    widgets::{Icon, button, div_container, empty_state, icon, reactive_view, search_field, text_paragraph},
};

#[derive(Clone, PartialEq)]
struct OutlineEntry {
    id: Id,
    name: String,
    note: String,
    is_locked: bool,
}

pub fn outline_tab() -> AnyView {
    let editor = use_editor();
    let query = RwSignal::new(String::new());
    let groups = Memo::new(move |_| group_items_by_room(&query.get().trim().to_lowercase()));
    Effect::new(move || {
        editor.selection.track();
        request_animation_frame(|| {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            let row = document().query_selector(".outline [aria-pressed=true]").ok().flatten();
            row.inspect(|row| row.scroll_into_view_with_scroll_into_view_options(&options));
        });
    });
    let list = reactive_view(move || {
        let mut rows = Vec::new();
        for (room, items) in groups.get() {
            let is_open =
                room.id.is_empty() || !query.read().is_empty() || editor.room.get().as_ref() == Some(&room.id);
            rows.push(if room.id.is_empty() {
                text_paragraph("outside", room.name)
            } else {
                outline_row(room, Some(is_open))
            });
            rows.extend(items.into_iter().filter(|_| is_open).map(|item| outline_row(item, None)));
        }
        match (rows.is_empty(), query.read().is_empty()) {
            (true, true) => empty_state(Icon::Room, "There are no rooms yet. Draw them in Build mode."),
            (true, false) => empty_state(Icon::Search, "No room or piece has that name. Try fewer letters."),
            _ => div_container("outline", rows),
        }
    });
    let mut parts = vec![search_field("Search rooms and pieces", query), list];
    parts.extend(
        (!use_document().read_only)
            .then(|| button("block", Some(Icon::Plus), "Add my own piece", open_custom_item_dialog)),
    );
    div_container("stack", parts)
}

/// Each room with its items that match `query`, then the items outside every room. A matching room keeps all its items.
fn group_items_by_room(query: &str) -> Vec<(OutlineEntry, Vec<OutlineEntry>)> {
    let document = use_document();
    let (home, plan, units) = (document.home.get(), document.plan.get(), document.units.get());
    let matches = |text: &str| text.to_lowercase().contains(query);
    let rooms = plan
        .rooms
        .iter()
        .filter_map(|it| Some((it.id.clone(), home.rooms.get(&it.id)?.name.clone(), units.format_area(it.area))));
    let mut groups: Vec<_> = (rooms.chain([(Id::default(), "Outside the rooms".into(), String::new())]))
        .map(|(id, name, note)| (OutlineEntry { id, name, note, is_locked: false }, Vec::new()))
        .collect();
    let fixtures = home.items.iter().filter(|(_, item)| item.kind.is_fixture());
    for (id, item) in home.iter_furniture().chain(fixtures) {
        let room_id = plan.find_item_room(item).map(|room| room.id.clone()).unwrap_or_default();
        if let Some((room, items)) = groups.iter_mut().find(|(room, _)| room.id == room_id)
            && [&room.name, &item.name, item.kind.get_label()].into_iter().any(matches)
        {
            let (name, note) = (item.name.clone(), units.format_length(item.size.width));
            items.push(OutlineEntry { id: id.clone(), name, note, is_locked: item.locked });
        }
    }
    groups.retain(|(room, items)| !items.is_empty() || !room.id.is_empty() && matches(&room.name));
    groups
}

/// `is_open` is whether a room's row is expanded, and `None` for an item's row.
fn outline_row(OutlineEntry { id, name, note, is_locked: locked }: OutlineEntry, is_open: Option<bool>) -> AnyView {
    let (editor, viewport) = (use_editor(), use_viewport());
    let id = StoredValue::new(id);
    let pressed = move || editor.selection.read().contains(&id.read_value()).to_string();
    let press = move |event: MouseEvent| {
        let (id, home) = (id.get_value(), use_document().home.get_untracked());
        let level = home.items.get(&id).map(|item| &item.level).or(home.rooms.get(&id).map(|room| &room.level));
        level.inspect(|level| viewport.show_level((*level).clone()));
        let extends_selection = event.shift_key() || event.ctrl_key() || event.meta_key();
        if extends_selection && is_open.is_none() { editor.toggle_selected(&id) } else { editor.select(vec![id]) }
    };
    let chevron = is_open.map(|is_open| icon(if is_open { Icon::ChevronDown } else { Icon::ChevronRight }));
    let class = if is_open.is_some() { "list-row room" } else { "list-row piece" };
    view! {
        <button type="button" class=class aria-pressed=pressed on:click=press on:dblclick=move |_| viewport.focus_record(&id.get_value())>
            {chevron}<span>{name}</span>{locked.then(|| icon(Icon::Lock))}<small>{note}</small>
        </button>
    }
    .into_any()
}
