//! The Details tab for a wall.

use alcove_geometry::{Plan, labels, plan::WallRun};
use alcove_protocol::tools::build::{EditWalls, WallAction};
use alcove_scene::{Id, WallKind};
use leptos::prelude::*;

use super::{create_wall_edit, derive_measurement, remove_record};
use crate::{
    client::use_client,
    state::use_document,
    widgets::{
        Icon, button, div_container, empty_view, heading, icon_button, reactive_view, segmented_control,
        size_parameter_field, text_paragraph,
    },
};

const WALL_KINDS: [(WallKind, &str); 3] =
    [(WallKind::Solid, "Wall"), (WallKind::Railing, "Railing"), (WallKind::Divider, "Divider")];

/// The adjacent room and its side that best represent the wall `id`: the side with the fewest walls, then the longest.
fn find_room_side<'a>(plan: &'a Plan, id: &Id) -> Option<(&'a Id, &'a WallRun)> {
    let rooms = plan.get_wall(id)?.rooms.iter().flatten().filter_map(|room| plan.get_room(room));
    let runs = rooms.flat_map(|room| room.runs.iter().map(move |run| (&room.id, run)));
    runs.filter(|(_, run)| run.walls.contains(id)).min_by_key(|(_, run)| (run.walls.len(), -run.get_length() as i64))
}

pub fn wall_details(id: Id) -> Vec<AnyView> {
    let (document, client) = (use_document(), use_client());
    let id = StoredValue::new(id);
    let kind =
        Memo::new(move |_| document.home.read().walls.get(&id.read_value()).map_or(0, |wall| wall.kind as usize));
    let room = Memo::new(move |_| {
        find_room_side(&document.plan.read(), &id.read_value()).map(|(room, run)| (room.clone(), run.name.clone()))
    });
    let head = reactive_view(move || {
        let (home, plan) = (document.home.get(), document.plan.get());
        let rooms = plan.get_wall(&id.read_value()).into_iter().flat_map(|wall| wall.rooms.iter().flatten());
        let mut names: Vec<_> = rooms
            .filter_map(|room| home.rooms.get(room))
            .map(|room| labels::format_definite_name(&room.name))
            .collect();
        names.dedup();
        let line = match &names[..] {
            [one, two] => format!("Between {one} and {two}"),
            [one] => format!("Of {one}"),
            _ => "It closes no room yet".into(),
        };
        heading(
            WALL_KINDS[kind.get()].1.into(),
            line,
            vec![icon_button(Icon::Bin, "Remove it (Delete)", move || remove_record(&id.get_value()))],
        )
    });
    let update = move |input| {
        client.run_tool(&EditWalls { action: WallAction::Change, wall: Some(id.get_value().to_string()), ..input })
    };
    let set_kind = move |index: usize| update(EditWalls { kind: Some(WALL_KINDS[index].0), ..Default::default() });
    let set_thickness = move |size_cm| update(EditWalls { thickness_cm: Some(size_cm), ..Default::default() });
    let set_height = move |size_cm| update(EditWalls { height_cm: Some(size_cm), ..Default::default() });
    let sizes = reactive_view(move || {
        let (room, wall) =
            room.get().map_or((None, id.read_value().to_string()), |(room, run)| (Some(room.to_string()), run));
        let length = derive_measurement(move |_, plan| {
            let own = plan.get_wall(&id.read_value()).map(|wall| wall.line[0].distance(wall.line[1]));
            find_room_side(plan, &id.read_value()).map(|(_, run)| run.get_length()).or(own)
        });
        let set_length = move |size_cm| {
            client.run_tool(&EditWalls {
                room: room.clone(),
                length_cm: Some(size_cm),
                ..create_wall_edit(WallAction::SetLength, &wall)
            })
        };
        let mut fields = vec![size_parameter_field("Length", "length_cm", length, set_length)];
        if WALL_KINDS[kind.get()].0 != WallKind::Divider {
            let thickness =
                derive_measurement(move |home, _| Some(home.walls.get(&id.read_value())?.get_thickness().into()));
            let height = derive_measurement(move |_, plan| Some(plan.get_wall(&id.read_value())?.height.into()));
            fields.push(size_parameter_field("Thickness", "thickness_cm", thickness, set_thickness));
            fields.push(size_parameter_field("Height", "height_cm", height, set_height));
        }
        div_container("fields", fields)
    });
    let is_low =
        Memo::new(move |_| document.home.read().walls.get(&id.read_value()).is_some_and(|wall| wall.height.is_some()));
    // A height of 0 removes the override.
    let restore = move || set_height(0.0);
    let cut = move || client.run_tool(&create_wall_edit(WallAction::Cut, &id.read_value()));
    vec![
        head,
        segmented_control(
            "Kind of wall",
            WALL_KINDS.map(|(_, label)| (None, label.to_owned())).into(),
            kind.into(),
            set_kind,
        ),
        sizes,
        reactive_view(move || {
            if is_low.get() { button("block", None, "Back to its usual height", restore) } else { empty_view() }
        }),
        button("block", Some(Icon::Plus), "Add a corner halfway", cut),
        text_paragraph(
            "muted",
            "Drag the wall to move its whole line, or hold Shift to move this part alone. Drag an end to slant it.",
        ),
    ]
}
