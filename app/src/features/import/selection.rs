//! The fields that correct the selected room, opening, fixture or divider of the home under review.

use alcove_geometry::labels::capitalize_first;
use alcove_protocol::tools::{
    build::{EditWalls, MoveOpening, RemoveOpening, UpdateRoom, WallAction},
    delivery::SetAccess,
    furnish::RemoveFurniture,
};
use alcove_scene::{Id, OpeningKind, WallKind, to_cm};
use leptos::prelude::*;

use super::{draft::ReviewDraft, scale::scale_fields};
use crate::{
    features::build::{list_purpose_options, to_wire_name},
    widgets::{
        Icon, button, div_container, empty_view, from_wire_name, reactive_view, select_field, size_field, text_field,
    },
};

/// Everything that can be selected on the shown level, so that a keyboard reaches it too.
fn list_selectable_records(draft: ReviewDraft) -> Vec<(String, String)> {
    let (review, plan, level) = (draft.review.get(), draft.plan.get(), draft.level.get());
    let home = &review.home;
    let rooms = home.rooms.iter().filter(|(_, room)| room.level == level).map(|(id, room)| (id, room.name.clone()));
    let openings = plan.openings.iter().filter(|opening| opening.level == level);
    let openings = openings.map(|it| (&it.id, capitalize_first(it.format_name(home).trim_start_matches("the "))));
    let items = home.items.iter().filter(|(_, item)| item.level == level).map(|(id, item)| {
        let room = plan.find_item_room(item).and_then(|room| home.rooms.get(&room.id));
        (id, format!("{} ({})", item.name, room.map_or("outside", |room| &room.name)))
    });
    let dividers = plan.walls.iter().filter(|wall| wall.level == level && wall.kind == WallKind::Divider).map(|wall| {
        let names: Vec<&str> =
            wall.rooms.iter().flatten().filter_map(|id| Some(home.rooms.get(id)?.name.as_str())).collect();
        (&wall.id, format!("Divider ({})", names.join(", ")))
    });
    rooms.chain(openings).chain(items).chain(dividers).map(|(id, name)| (id.to_string(), name)).collect()
}

fn room_fields(draft: ReviewDraft, id: Id) -> Vec<AnyView> {
    let id = StoredValue::new(id);
    let get_room = move || draft.review.read().home.rooms.get(&id.read_value()).cloned();
    let update = move |input| draft.correct(&UpdateRoom { room: id.get_value().to_string(), ..input });
    let set_purpose = move |purpose: String| {
        // `update_room` renames a room whose name is its purpose's default, but a printed name stays.
        let is_printed =
            |name: &String| draft.review.read_untracked().printed_names.iter().any(|it| name.starts_with(it));
        let name = untrack(get_room).map(|room| room.name).filter(is_printed);
        update(UpdateRoom { purpose: from_wire_name(&purpose), name, ..Default::default() })
    };
    let name = Signal::derive(move || get_room().map(|room| room.name).unwrap_or_default());
    let purpose = Signal::derive(move || to_wire_name(get_room().map(|room| room.purpose).unwrap_or_default()));
    let fields = vec![
        text_field("Name", name, move |name| update(UpdateRoom { name: Some(name), ..Default::default() })),
        select_field("Used as", list_purpose_options(), purpose, set_purpose),
    ];
    let shape = Signal::derive(move || draft.plan.read().get_room(&id.read_value()).cloned());
    vec![div_container("fields", fields), scale_fields(shape, std::sync::Arc::new(move |input| draft.correct(&input)))]
}

fn opening_fields(draft: ReviewDraft, id: Id) -> Vec<AnyView> {
    use OpeningKind::*;
    let id = StoredValue::new(id);
    let get_opening = move || draft.review.read().home.openings.get(&id.read_value()).cloned();
    let update = move |input| draft.correct(&MoveOpening { opening: id.get_value().to_string(), ..input });
    let kinds =
        [Door, DoubleDoor, SlidingDoor, Opening, Window].map(|it| (to_wire_name(it), capitalize_first(it.get_label())));
    let kind = Signal::derive(move || to_wire_name(get_opening().map(|opening| opening.kind).unwrap_or_default()));
    let width = Signal::derive(move || get_opening().map_or(0.0, |opening| opening.width.into()));
    let set_width = move |width_mm: f64| {
        let mut input = MoveOpening::default();
        input.parameters.width_cm = Some(to_cm(width_mm));
        // A centered position may slide to where the wider door fits.
        let plan = draft.plan.get_untracked();
        if let Some(shape) = plan.get_opening(&id.read_value()) {
            input.parameters.wall = Some(shape.wall.to_string());
            input.parameters.at = Some(alcove_protocol::tools::build::PlanPoint::from_mm(shape.get_center()));
        }
        update(input)
    };
    let fields = vec![
        select_field("Kind", kinds.into(), kind, move |kind| {
            update(MoveOpening { kind: from_wire_name(&kind), ..Default::default() })
        }),
        size_field("Width", width, set_width),
    ];
    let entrance_button = reactive_view(move || match get_opening() {
        Some(opening) if opening.kind.is_passable() && !opening.entrance => {
            button("small grow", Some(Icon::Door), "Make it the front door", move || {
                draft.correct(&SetAccess { entrance: Some(id.get_value().to_string()), ..Default::default() })
            })
        }
        _ => empty_view(),
    });
    let remove = remove_button(move || draft.correct(&RemoveOpening { opening: id.get_value().to_string() }));
    vec![div_container("fields", fields), div_container("row", vec![entrance_button, remove])]
}

fn remove_button(remove: impl Fn() + Send + Sync + 'static) -> AnyView {
    button("small grow", Some(Icon::Bin), "Remove", remove)
}

pub fn selection_fields(draft: ReviewDraft) -> AnyView {
    let options = Memo::new(move |_| list_selectable_records(draft));
    let select = reactive_view(move || {
        let selected = Signal::derive(move || draft.selection.get().unwrap_or_default().to_string());
        select_field("Selected", options.get(), selected, move |id| draft.selection.set(Some(id.into())))
    });
    let selection = Memo::new(move |_| draft.selection.get());
    let fields = reactive_view(move || {
        let (Some(id), review) = (selection.get(), draft.review.get_untracked()) else { return empty_view() };
        let fields = untrack(|| match () {
            () if review.home.rooms.contains(&id) => room_fields(draft, id),
            () if review.home.openings.contains(&id) => opening_fields(draft, id),
            () if review.home.items.contains(&id) => {
                vec![remove_button(move || draft.correct(&RemoveFurniture { items: vec![id.to_string()] }))]
            }
            () => vec![remove_button(move || {
                draft.correct(&EditWalls {
                    action: WallAction::Remove,
                    wall: Some(id.to_string()),
                    ..Default::default()
                })
            })],
        });
        div_container("stack tight", fields)
    });
    div_container("stack tight import-selection", vec![select, fields])
}
