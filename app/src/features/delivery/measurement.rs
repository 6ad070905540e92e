//! The field for a length that a delivery verdict depends on.

use alcove_geometry::{delivery::UnmeasuredLength, labels::capitalize_first};
use alcove_protocol::tools::build::{MoveOpening, PlanPoint, UpdateRoom};
use alcove_scene::{Dimension, to_cm};
use leptos::prelude::*;

use crate::{
    client::use_client,
    state::use_document,
    widgets::{button, div_container, empty_view, size_field},
};

pub fn measurement_field(length: &UnmeasuredLength) -> AnyView {
    let (plan, is_width) = (use_document().plan.get_untracked(), length.dimension == Dimension::Width);
    let (id, door) = (StoredValue::new(length.id.to_string()), plan.get_opening(&length.id));
    let current_mm = match (door, plan.get_room(&length.id)) {
        (Some(door), _) if is_width => door.get_width().round(),
        (Some(door), _) => door.top.into(),
        (None, Some(room)) if !is_width => room.ceiling.into(),
        _ => return empty_view(),
    };
    let position = StoredValue::new(door.map(|door| (door.wall.to_string(), PlanPoint::from_mm(door.get_center()))));
    let set_length = move |length_mm: f64| {
        let length_cm = Some(to_cm(length_mm));
        let Some((wall, center)) = position.get_value() else {
            return use_client().run_tool(&UpdateRoom {
                room: id.get_value(),
                ceiling_cm: length_cm,
                ..Default::default()
            });
        };
        let mut input = MoveOpening { opening: id.get_value(), ..Default::default() };
        if is_width {
            (input.parameters.width_cm, input.parameters.wall, input.parameters.at) =
                (length_cm, Some(wall), Some(center));
        } else {
            input.parameters.top_cm = length_cm;
        }
        use_client().run_tool(&input);
    };
    let field = size_field(&capitalize_first(&length.name), Signal::stored(current_mm), set_length);
    div_container(
        "stack tight",
        vec![
            field,
            button("small quiet", None, "I have measured it, and that is right", move || set_length(current_mm)),
        ],
    )
}
