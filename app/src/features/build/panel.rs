//! The Build tab.

use alcove_protocol::tools::furnish::PlaceFurniture;
use alcove_scene::{Item, Kind, OpeningKind, WallKind, to_cm};
use leptos::prelude::*;

use super::{BuildTool, RoomOutlineKind, levels, new_room, select_tool, use_build_state};
use crate::{
    gestures::{NewItem, add_item, begin_placement_drag},
    state::{use_document, use_editor},
    widgets::{Icon, button, control_group, div_container, icon, section, text_paragraph},
};

/// The drawing tools, each with its icon, label and shortcut.
pub const DRAWING_TOOLS: [(BuildTool, Icon, &str, &str); 12] = [
    (BuildTool::Select, Icon::Pointer, "Select", "V"),
    (BuildTool::Room(RoomOutlineKind::Rectangle), Icon::Room, "Room", "M"),
    (BuildTool::Room(RoomOutlineKind::LShape), Icon::Ell, "L-shape", ""),
    (BuildTool::Room(RoomOutlineKind::Balcony), Icon::Sun, "Balcony", ""),
    (BuildTool::Walls(WallKind::Solid), Icon::Wall, "Wall", "W"),
    (BuildTool::Walls(WallKind::Divider), Icon::Divider, "Divider", ""),
    (BuildTool::Walls(WallKind::Railing), Icon::Railing, "Railing", ""),
    (BuildTool::Opening(OpeningKind::Window), Icon::Window, "Window", "I"),
    (BuildTool::Opening(OpeningKind::Door), Icon::Door, "Door", "D"),
    (BuildTool::Opening(OpeningKind::DoubleDoor), Icon::DoubleDoor, "Double door", ""),
    (BuildTool::Opening(OpeningKind::SlidingDoor), Icon::SlidingDoor, "Sliding door", ""),
    (BuildTool::Opening(OpeningKind::Opening), Icon::Doorway, "Doorway", ""),
];

/// `first_sections` come before the drawing tools.
pub fn build_panel(first_sections: Vec<AnyView>) -> AnyView {
    let tool = |(tool, icon_kind, label, key): (BuildTool, Icon, &'static str, &'static str)| {
        let pressed = move || (use_build_state().tool.get() == tool).to_string();
        let title = (!key.is_empty()).then(|| format!("{label} ({key})"));
        view! {
            <button type="button" aria-pressed=pressed title=title on:click=move |_| select_tool(tool)>
                {icon(icon_kind)}<span>{label}</span>
            </button>
        }
        .into_any()
    };
    let fixtures = Kind::ALL.iter().filter(|kind| kind.is_fixture()).map(|kind| fixture_button(*kind));
    div_container(
        "details",
        vec![
            first_sections.into_any(),
            button("primary block", Some(Icon::Ruler), "Add a room by its size", new_room::open_new_room_dialog),
            section("Draw", vec![control_group("build-tools", "Drawing tools", DRAWING_TOOLS.map(tool).into())]),
            section(
                "Fixtures",
                vec![
                    text_paragraph("muted", "Drag one in, or press it to add it to the room."),
                    div_container("build-fixtures", fixtures.collect()),
                ],
            ),
            levels::levels_section(),
            levels::tracing_section(),
        ],
    )
}

fn fixture_button(kind: Kind) -> AnyView {
    let create_new_item = move || {
        let (home, level) = (use_document().home.get_untracked(), use_editor().level.get_untracked());
        let mut item = Item::new(kind, level.clone());
        item.size.height = match kind {
            Kind::Stairs => home.get_rise_to_next_level(&level),
            Kind::Column | Kind::Shaft => home.levels.get(&level).map(|level| level.height),
            _ => None,
        }
        .unwrap_or(item.size.height);
        select_tool(BuildTool::Select);
        let input = PlaceFurniture { kind: Some(kind), height_cm: Some(to_cm(item.size.height)), ..Default::default() };
        NewItem { input, item }
    };
    view! {
        <button type="button" class="chip" on:pointerdown=move |event| begin_placement_drag(&event, create_new_item())
            on:click=move |_| add_item(create_new_item().input)>{kind.get_label()}</button>
    }
    .into_any()
}
