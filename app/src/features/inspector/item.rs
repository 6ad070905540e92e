use alcove_geometry::layout::measure::{SideGap, measure_side_gaps};
use alcove_protocol::tools::furnish::{ResizeFurniture, UpdateItem};
use alcove_scene::{Id, Item, Kind, Point, normalize_angle, round_to_mm};
use leptos::prelude::*;

use super::{commands, deselect_button, edit_toolbar, editable_fieldset};
use crate::{
    browser::focus_element,
    client::use_client,
    gestures::item_moves,
    state::{use_display, use_document},
    widgets::{
        div_container, empty_view, heading, length_field, number_field, parameter_field, reactive_view, section,
        size_parameter_field, switch, text_field,
    },
};

pub fn item_details(extra_sections: Vec<AnyView>, id: Id) -> AnyView {
    let client = use_client();
    // After Enter on a catalog card, every later card would lie between the focus and these fields.
    if document().query_selector(".product > :focus-visible").is_ok_and(|card| card.is_some()) {
        focus_element(".panel.right .panel-body");
    }
    let id = StoredValue::new(id);
    // After the item is removed, its last value is used until this panel is disposed.
    let item = Memo::new(move |last: Option<&Item>| {
        let shown = use_display().home.read().items.get(&id.read_value()).or(last).cloned();
        shown.unwrap_or_else(|| Item::new(Kind::Other, Id::default()))
    });
    let read = move |get_value: fn(&Item) -> i32| Signal::derive(move || f64::from(get_value(&item.read())));
    let change = move |edit: &dyn Fn(&mut Item)| {
        let mut changed = item.get_untracked();
        edit(&mut changed);
        item_moves::move_items(vec![(id.get_value(), changed)], None, false);
    };
    let size = move |label, parameter, get_value, set_parameter: fn(&mut ResizeFurniture, f64)| {
        size_parameter_field(label, parameter, read(get_value), move |size_cm| {
            let mut input = ResizeFurniture { item: id.get_value().to_string(), ..Default::default() };
            set_parameter(&mut input, size_cm);
            client.run_tool(&input);
        })
    };
    let update = move |input| client.run_tool(&UpdateItem { item: id.get_value().to_string(), ..input });

    let title = Memo::new(move |_| item.with(|item| (item.name.clone(), describe_item(item))));
    let head = reactive_view(move || heading(title.get().0, title.get().1, vec![deselect_button()]));
    let sizes = div_container(
        "fields",
        vec![
            size("Width", "width_cm", |item| item.size.width, |input, size_cm| input.width_cm = Some(size_cm)),
            size("Depth", "depth_cm", |item| item.size.depth, |input, size_cm| input.depth_cm = Some(size_cm)),
            size("Height", "height_cm", |item| item.size.height, |input, size_cm| input.height_cm = Some(size_cm)),
        ],
    );
    let angle = Signal::derive(move || item.read().angle);
    let place = div_container(
        "fields two",
        vec![
            length_field("Across", read(|item| item.at.0), move |x| {
                change(&|item| item.at = Point(round_to_mm(x), item.at.1))
            }),
            length_field("Down", read(|item| item.at.1), move |y| {
                change(&|item| item.at = Point(item.at.0, round_to_mm(y)))
            }),
            number_field("Turned", "°", angle, move |angle| {
                let turned = Item { angle: normalize_angle(angle), ..item.get_untracked() };
                commands::submit_rotation(vec![(id.get_value(), turned)], false);
            }),
            length_field("Above the floor", read(|item| item.bottom), move |bottom| {
                change(&|item| item.bottom = round_to_mm(bottom))
            }),
        ],
    );
    let about = vec![
        parameter_field(
            "name",
            text_field("Name", Signal::derive(move || item.read().name.clone()), move |name| {
                update(UpdateItem { name: Some(name), ..Default::default() })
            }),
        ),
        switch("I already own this", Signal::derive(move || item.read().owned), move |on| {
            update(UpdateItem { owned: Some(on), ..Default::default() })
        }),
    ];
    let mut parts = vec![head, editable_fieldset(vec![edit_toolbar(), section("Size", vec![sizes])])];
    parts.extend(extra_sections);
    parts.push(editable_fieldset(vec![gap_fields(id), section("Position", vec![place]), section("About", about)]));
    div_container("details", parts)
}

/// A field for each gap that the viewport shows, for keyboard users.
fn gap_fields(id: StoredValue<Id>) -> AnyView {
    let sides = Memo::new(move |_| {
        let (layout, id) = (use_document().layout.get(), id.get_value());
        let Some(item) = layout.get_item(&id) else { return Vec::new() };
        let labeled = |side: SideGap| {
            let (across, front) =
                (side.direction.dot(item.item.get_width_axis()), side.direction.dot(item.item.get_front_direction()));
            let side_name = match (across.abs() > front.abs(), across > 0.0, front > 0.0) {
                (true, true, _) => "Right",
                (true, false, _) => "Left",
                (false, _, true) => "Front",
                (false, _, false) => "Back",
            };
            let neighbor = layout.get_item(&side.target_id).map_or("Wall", |other| &other.item.name);
            (format!("{side_name} · {neighbor}"), side)
        };
        measure_side_gaps(&layout, item).into_iter().map(labeled).collect::<Vec<_>>()
    });
    let field = move |(label, side): (String, SideGap)| {
        let distance = side.gap.distance;
        length_field(&label, distance.into(), move |length| item_moves::set_item_gap(&id.get_value(), &side, length))
    };
    reactive_view(move || match sides.get() {
        sides if sides.is_empty() => empty_view(),
        sides => section("Space round it", vec![div_container("fields two", sides.into_iter().map(field).collect())]),
    })
}

fn describe_item(item: &Item) -> String {
    let document = use_document();
    let (home, plan) = (document.home.get(), document.plan.get());
    let room = plan.find_item_room(item).and_then(|shape| home.rooms.get(&shape.id));
    let parts = [
        Some(item.kind.get_label()).filter(|label| *label != item.name),
        Some(room.map_or("Outside the rooms", |room| &room.name)),
        item.locked.then_some("Locked"),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
