//! The Details tab for a door, a window or a doorway.

use alcove_geometry::labels;
use alcove_protocol::tools::build::{HingeSide, MoveOpening, OpeningParameters};
use alcove_scene::{Id, OpeningKind};
use leptos::prelude::*;

use super::{derive_measurement, new_room::to_wire_name, remove_record};
use crate::{
    client::use_client,
    state::use_document,
    widgets::{
        Icon, button, div_container, from_wire_name, heading, icon_button, reactive_view, select_field,
        size_parameter_field, switch,
    },
};

pub fn opening_details(id: Id) -> Vec<AnyView> {
    use OpeningKind::*;
    let document = use_document();
    let id = StoredValue::new(id);
    let record = move || document.home.read().openings.get(&id.read_value()).cloned();
    let kind = Memo::new(move |_| record().map(|opening| opening.kind).unwrap_or_default());
    let room = Memo::new(move |_| {
        document
            .plan
            .read()
            .rooms
            .iter()
            .find(|it| it.find_opening_run(&id.read_value()).is_some())
            .map(|it| it.id.clone())
    });
    let update = move |set_parameters: &dyn Fn(&mut MoveOpening)| {
        let mut input = MoveOpening { opening: id.get_value().to_string(), ..Default::default() };
        input.parameters.room = room.get_untracked().map(|room| room.to_string());
        set_parameters(&mut input);
        use_client().run_tool(&input);
    };
    let head = reactive_view(move || {
        let name = room
            .get()
            .and_then(|room| Some(labels::format_definite_name(&document.home.read().rooms.get(&room)?.name)));
        let line = name.map_or_else(String::new, |name| format!("As seen from {name}"));
        let bin = icon_button(Icon::Bin, "Remove it (Delete)", move || remove_record(&id.get_value()));
        heading(labels::capitalize_first(kind.get().get_label()), line, vec![bin])
    });
    let kinds = [Door, DoubleDoor, SlidingDoor, Window, Opening]
        .map(|kind| (to_wire_name(kind), labels::capitalize_first(kind.get_label())));
    let body = reactive_view(move || {
        let (kind, _) = (kind.get(), room.get());
        let length_field = |label, parameter, value, set_parameter: fn(&mut OpeningParameters, f64)| {
            size_parameter_field(label, parameter, value, move |size_cm| {
                update(&|input| set_parameter(&mut input.parameters, size_cm))
            })
        };
        let measure = |get_value: fn(&alcove_scene::Opening) -> i32| {
            derive_measurement(move |home, _| Some(get_value(home.openings.get(&id.read_value())?).into()))
        };
        let from = derive_measurement(move |home, plan| {
            let place = plan.rooms.iter().find_map(|room| room.find_opening_run(&id.read_value()));
            place.map(|(_, place)| place.from).or(Some(home.openings.get(&id.read_value())?.offset.into()))
        });
        let mut fields = vec![
            length_field("Width", "width_cm", measure(|opening| opening.width), |input, size_cm| {
                input.width_cm = Some(size_cm)
            }),
            length_field("From the left corner", "from_cm", from, |input, size_cm| input.from_cm = Some(size_cm)),
        ];
        fields.extend((kind == Window).then(|| {
            length_field("Sill", "sill_cm", measure(|opening| opening.sill), |input, size_cm| {
                input.sill_cm = Some(size_cm)
            })
        }));
        fields.push(length_field("Top", "top_cm", measure(|opening| opening.top), |input, size_cm| {
            input.top_cm = Some(size_cm)
        }));
        let flip =
            |label, set_parameter: fn(&mut MoveOpening)| button("grow", None, label, move || update(&set_parameter));
        let flips = [
            (kind == Door).then(|| flip("Flip the hinge", |input| input.parameters.hinge = Some(HingeSide::Flip))),
            matches!(kind, Door | DoubleDoor)
                .then(|| flip("Flip the swing", |input| input.parameters.opens_into = Some("flip".into()))),
        ];
        let is_entrance = Signal::derive(move || record().is_some_and(|opening| opening.entrance));
        let entrance = kind.is_passable().then(|| {
            switch("The way into the home", is_entrance, move |on| {
                update(&|input| input.parameters.entrance = Some(on))
            })
        });
        let rows = [div_container("fields two", fields), div_container("row", flips.into_iter().flatten().collect())];
        div_container("stack", rows.into_iter().chain(entrance).collect())
    });
    vec![
        head,
        select_field("Kind", kinds.into(), Signal::derive(move || to_wire_name(kind.get())), move |kind| {
            update(&|input| input.kind = from_wire_name(&kind))
        }),
        body,
    ]
}
