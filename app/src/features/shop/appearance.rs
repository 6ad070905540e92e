//! The inspector's sections that put a user's own model or picture on an item or a wall.

use alcove_protocol::tools::shop::SetAppearance;
use alcove_scene::{Id, Kind, WallKind};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use super::{file_button, read_base64_file};
use crate::{
    client::use_client,
    state::{use_document, use_ui},
    widgets::{Icon, button, div_container, empty_view, reactive_view, section, text_paragraph},
};

const MAX_FILE_MEGABYTES: u32 = 30;
const PICTURE_TYPES: &str = "image/png,image/jpeg,image/webp";

/// `target` names the item or the wall.
fn upload_file(file: File, target: SetAppearance) {
    let ui = use_ui();
    spawn_local(async move {
        match read_base64_file(&file, MAX_FILE_MEGABYTES).await {
            Ok(base64) => {
                use_client().run_tool_with_output(&SetAppearance { file: Some(base64), ..target }, move |output| {
                    output.note.into_iter().for_each(|note| ui.show_toast(note));
                })
            }
            Err(message) => ui.show_error(message),
        }
    });
}

pub fn item_appearance_section(id: &Id) -> AnyView {
    let (document, id) = (use_document(), StoredValue::new(id.clone()));
    let item_state = Memo::new(move |_| {
        let home = document.home.get();
        let item = home.items.get(&id.get_value()).filter(|_| !document.read_only)?;
        Some((matches!(item.kind, Kind::Picture | Kind::Rug), item.shape.model.is_some()))
    });
    reactive_view(move || {
        let Some((takes_picture, has_model)) = item_state.get() else { return empty_view() };
        let create_input = move || SetAppearance { item: Some(id.get_value().to_string()), ..Default::default() };
        let (label, accept) =
            if takes_picture { ("Use my picture", PICTURE_TYPES) } else { ("Use my GLB model", ".glb") };
        let mut buttons = vec![file_button(label, accept, move |file| upload_file(file, create_input()))];
        buttons.extend(has_model.then(|| {
            button("quiet", Some(Icon::Undo), "Plain design", move || use_client().run_tool(&create_input()))
        }));
        section("Your own", vec![div_container("product-actions own-file", buttons)])
    })
}

/// One button for each room that the wall `id` faces. Empty if `id` is no wall.
pub fn wall_picture_section(id: &Id) -> AnyView {
    let document = use_document();
    let (home, plan) = (document.home.get_untracked(), document.plan.get_untracked());
    let create_row = |room_id: &Id| {
        let run =
            plan.get_room(room_id)?.runs.iter().find(|run| run.kind == WallKind::Solid && run.walls.contains(id))?;
        let target =
            SetAppearance { room: Some(room_id.to_string()), wall: Some(run.name.clone()), ..Default::default() };
        let chooser = file_button("Use my picture", PICTURE_TYPES, move |file| upload_file(file, target.clone()));
        Some(div_container(
            "row own-file",
            vec![text_paragraph("grow", home.rooms.get(room_id)?.name.clone()), chooser],
        ))
    };
    let rows: Vec<_> =
        plan.get_wall(id).iter().flat_map(|wall| wall.rooms.iter().flatten()).filter_map(create_row).collect();
    if rows.is_empty() || document.read_only { empty_view() } else { section("A picture across the wall", rows) }
}
