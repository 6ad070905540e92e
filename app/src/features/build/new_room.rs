//! The form that creates a room from its inside measurements.

use alcove_geometry::plan::CompassDirection;
use alcove_protocol::tools::build::{CreateRoom, RoomNotch};
use alcove_scene::{RoomType, VariantArray, to_cm};
use leptos::prelude::*;
use serde_json::json;

use super::{drawing::select_and_frame_room, get_level_parameter};
use crate::{
    client::use_client,
    state::{use_document, use_editor, use_ui},
    widgets::{
        div_container, empty_view, from_wire_name, parameter_field, reactive_view, select_field, size_field,
        submit_form, text_paragraph, width_and_depth_fields,
    },
};

/// The initial width and depth of the room, and then of an L-shape's notch.
const DEFAULT_SIZES_MM: [f64; 4] = [4000.0, 3000.0, 1000.0, 1000.0];

pub fn list_purpose_options() -> Vec<(String, String)> {
    let label = |purpose: RoomType| match purpose {
        RoomType::LivingDining => "Living, dining",
        RoomType::Unknown => "Other",
        _ => purpose.get_label(),
    };
    let known = RoomType::VARIANTS.iter().copied().filter(|purpose| *purpose != RoomType::Unknown);
    known.chain([RoomType::Unknown]).map(|purpose| (to_wire_name(purpose), label(purpose).to_owned())).collect()
}

/// The serialized name of an enum value.
pub fn to_wire_name(value: impl serde::Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

pub fn to_select_options(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|(value, text)| ((*value).to_owned(), (*text).to_owned())).collect()
}

fn bound_select_field(label: &str, options: Vec<(String, String)>, chosen: RwSignal<String>) -> AnyView {
    select_field(label, options, chosen.into(), move |value| chosen.set(value))
}

fn bound_size_field(label: &str, length: RwSignal<f64>) -> AnyView {
    size_field(label, length.into(), move |typed| length.set(typed))
}

pub fn open_new_room_dialog() {
    use_ui().open_dialog("Add a room", "", move || untrack(new_room_form));
}

fn new_room_form() -> AnyView {
    let (document, editor, ui) = (use_document(), use_editor(), use_ui());
    let (home, plan, level) = (document.home.get(), document.plan.get(), editor.level.get());
    let rooms = plan.rooms.iter().filter(|room| room.level == level);
    let mut rooms: Vec<_> =
        rooms.filter_map(|room| Some((room.id.to_string(), home.rooms.get(&room.id)?.name.clone()))).collect();
    let is_first = rooms.is_empty();
    rooms.push((String::new(), "Nothing".into()));
    let beside = editor.room.get().map(|id| id.to_string()).unwrap_or_default();
    let purpose = if is_first { "living" } else { "bedroom" };
    let [purpose, notch, next_to, side, door] =
        [purpose, "", &beside, "east", "door"].map(|text| RwSignal::new(text.to_owned()));
    let [width, depth, notch_width, notch_depth] = DEFAULT_SIZES_MM.map(RwSignal::new);
    let offset = RwSignal::new(String::new());

    let shapes = [
        ("", "Rectangle"),
        ("top_left", "L, without its top left"),
        ("top_right", "L, without its top right"),
        ("bottom_right", "L, without its bottom right"),
        ("bottom_left", "L, without its bottom left"),
    ];
    let cutout = reactive_view(move || match notch.read().is_empty() {
        true => empty_view(),
        false => div_container(
            "fields two",
            vec![bound_size_field("Width left out", notch_width), bound_size_field("Depth left out", notch_depth)],
        ),
    });
    let north = home.settings.north;
    let sides = move || {
        let on_plan = |side: CompassDirection| {
            ["above", "to the right", "below", "to the left"]
                [CompassDirection::from_direction(side.to_direction(north), 0.0) as usize]
        };
        CompassDirection::ALL
            .map(|side| {
                (
                    side.as_str().to_owned(),
                    format!("{}, {}", alcove_geometry::labels::capitalize_first(side.as_str()), on_plan(side)),
                )
            })
            .into()
    };
    let opening_kinds =
        [("door", "A door"), ("opening", "A doorway"), ("sliding_door", "A sliding door"), ("", "Nothing")];
    let units = document.units.get();
    let adjacency_fields = reactive_view(move || {
        if next_to.read().is_empty() {
            return empty_view();
        }
        let accept = move |typed: &str| {
            let length =
                Some(typed.trim()).filter(|typed| !typed.is_empty()).map(|typed| units.parse_length(typed)).transpose();
            offset.set(
                length
                    .map_err(|error| error.to_string())?
                    .map(|length| units.format_length(length))
                    .unwrap_or_default(),
            );
            Ok(())
        };
        let along = crate::widgets::validated_field(
            "Along that wall from its top or left (optional)",
            offset.into(),
            std::sync::Arc::new(accept),
        );
        div_container(
            "stack",
            vec![
                div_container(
                    "fields two",
                    vec![
                        bound_select_field("On its side", sides(), side),
                        bound_select_field("Between them", to_select_options(&opening_kinds), door),
                    ],
                ),
                parameter_field("offset_cm", along),
            ],
        )
    });
    let add = move || {
        if ui.reject_invalid_form() {
            return;
        }
        let (width_cm, depth_cm) = (to_cm(notch_width.get()), to_cm(notch_depth.get()));
        let mut input = CreateRoom {
            purpose: from_wire_name(&purpose.get()),
            width_cm: Some(to_cm(width.get())),
            depth_cm: Some(to_cm(depth.get())),
            notch: from_wire_name(&notch.get()).map(|corner| RoomNotch { corner, width_cm, depth_cm }),
            level: get_level_parameter(),
            ..Default::default()
        };
        if !next_to.read().is_empty() {
            (input.next_to, input.side, input.door) =
                (Some(next_to.get()), Some(side.get()), from_wire_name(&door.get()));
            input.offset_cm = units.parse_length(&offset.get()).ok().map(to_cm);
        }
        use_client().run_tool_with_output(&input, move |output| {
            ui.close_dialog();
            select_and_frame_room(output);
        });
    };
    let set_size = move |[new_width, new_depth]: [Option<f64>; 2]| {
        width.update(|width| *width = new_width.unwrap_or(*width));
        depth.update(|depth| *depth = new_depth.unwrap_or(*depth));
    };
    let [width_field, depth_field] =
        width_and_depth_fields([width.into(), depth.into()], std::sync::Arc::new(set_size));
    submit_form(
        vec![
            text_paragraph(
                "muted",
                "Measure inside, from wall to wall. Width runs across the plan, and depth down it.",
            ),
            div_container(
                "fields two",
                vec![
                    bound_select_field("Room", list_purpose_options(), purpose),
                    bound_select_field("Shape", to_select_options(&shapes), notch),
                    width_field,
                    depth_field,
                ],
            ),
            cutout,
            if is_first { empty_view() } else { bound_select_field("Next to", rooms, next_to) },
            adjacency_fields,
        ],
        "Add the room",
        std::sync::Arc::new(add),
    )
}
