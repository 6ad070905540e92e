//! The dialog that plans fitted storage, and the editor of the selected cupboard.

use std::fmt::Write;

use alcove_geometry::labels::{capitalize_first, format_definite_name};
use alcove_protocol::tools::{ToolCall, bathroom::PlanStorage, furnish::UpdateItem};
use alcove_scene::{
    Id, Item, Kind, PartsList, STORAGE_DRAWER_HEIGHT_MM, STORAGE_PLINTH_MM, StorageContents, StorageDoors,
    VariantArray, WallKind,
};
use glam::dvec2;
use leptos::prelude::*;

use super::dialog::{find_current_room, parts_disclosure, planned_layout_cards, toggle_chip, toggle_entry};
use crate::{
    client::use_client,
    state::{use_document, use_ui},
    widgets::{control_group, div_container, empty_view, reactive_view, section, select_field, switch},
};

/// A shorter wall, in mm, is not offered.
const MIN_WALL_LENGTH_MM: f64 = 400.0;
/// The number of segments in which the elevation draws a cupboard's top.
const TOP_SEGMENT_COUNT: u32 = 24;

/// A drop-down list of `labels`. `selected` and `on_select` use their indices.
fn index_field(
    label: &str,
    labels: Vec<String>,
    selected: Signal<usize>,
    on_select: impl Fn(usize) + Send + Sync + 'static,
) -> AnyView {
    let options = labels.into_iter().enumerate().map(|(index, label)| (index.to_string(), label)).collect();
    let selected = Signal::derive(move || selected.get().to_string());
    select_field(label, options, selected, move |value| value.parse().into_iter().for_each(&on_select))
}

fn list_door_labels() -> impl Iterator<Item = String> {
    StorageDoors::VARIANTS.iter().map(|doors| doors.get_label().into())
}

pub fn open_storage_dialog() {
    let Some((room, name)) = find_current_room() else { return };
    use_ui().open_dialog(&format!("Fitted storage for {}", format_definite_name(&name)), "wide", move || {
        let (document, room) = (use_document(), room.to_string());
        let (mut wall_names, mut wall_labels) = (vec![None], vec!["The best wall".to_owned()]);
        for run in document.plan.read_untracked().get_room(&room).into_iter().flat_map(|shape| &shape.runs) {
            if run.kind == WallKind::Solid && run.get_length() >= MIN_WALL_LENGTH_MM {
                let length = document.units.get_untracked().format_length(run.get_length());
                wall_labels.push(format!("{}, {length}", capitalize_first(run.compass.as_str())));
                wall_names.push(Some(run.name.clone()));
            }
        }
        let (wall, doors, contents) = (RwSignal::new(0), RwSignal::new(0_usize), RwSignal::new(Vec::new()));
        let call = Memo::new(move |_| {
            ToolCall::new(&PlanStorage {
                room: room.clone(),
                wall: wall_names.get(wall.get()).cloned().flatten(),
                doors: doors.get().checked_sub(1).and_then(|index| StorageDoors::VARIANTS.get(index).copied()),
                contents: contents.get(),
                ..Default::default()
            })
        });
        let door_labels = ["As the floor allows".to_owned()].into_iter().chain(list_door_labels()).collect();
        let fields = vec![
            index_field("Wall", wall_labels, wall.into(), move |index| wall.set(index)),
            index_field("Doors", door_labels, doors.into(), move |index| doors.set(index)),
        ];
        let is_automatic = Signal::derive(move || contents.read().is_empty());
        let mut chips = vec![toggle_chip("To suit the room", is_automatic, move || contents.set(Vec::new()))];
        chips.extend(StorageContents::VARIANTS.iter().map(|&entry| {
            let is_pressed = Signal::derive(move || contents.read().contains(&entry));
            toggle_chip(entry.get_label(), is_pressed, move || contents.update(|list| toggle_entry(list, entry)))
        }));
        let chips = control_group("use-chips", "What it holds", chips);
        div_container("stack", vec![div_container("fields two", fields), chips, planned_layout_cards(call.into())])
    });
}

/// The doors, the bays and the parts of the item `id`. Empty unless it is a fitted cupboard.
pub fn cupboard_section(id: &Id) -> AnyView {
    let (document, id) = (use_document(), StoredValue::new(id.clone()));
    let Some(first) = document.home.read_untracked().items.get(&id.read_value()).cloned() else { return empty_view() };
    if first.kind != Kind::BuiltInWardrobe {
        return empty_view();
    }
    // After the item is removed, its first value is used until this panel is disposed.
    let item = Memo::new(move |_| document.home.read().items.get(&id.read_value()).unwrap_or(&first).clone());
    let bays = Memo::new(move |_| Vec::from_iter(item.read().list_storage_bays().iter().map(|bay| bay.contents)));
    let bay_count = Memo::new(move |_| bays.read().len());
    // A refused change leaves the item as it was, so the fields must be told to show its values again.
    let refresh = Trigger::new();
    let update = move |input| {
        use_client().run_tool(&UpdateItem { item: id.get_value().to_string(), ..input });
        refresh.notify();
    };
    let doors = Signal::derive(move || {
        refresh.track();
        item.read().shape.storage.doors as usize
    });
    let bay_field = move |index: usize| {
        let labels = StorageContents::VARIANTS.iter().map(|contents| contents.get_label().into()).collect();
        let selected = Signal::derive(move || {
            refresh.track();
            bays.read().get(index).map_or(0, |contents| *contents as usize)
        });
        index_field(&format!("Bay {}", index + 1), labels, selected, move |choice| {
            let mut contents = bays.get_untracked();
            if let Some((bay, choice)) = contents.get_mut(index).zip(StorageContents::VARIANTS.get(choice)) {
                *bay = *choice;
            }
            update(UpdateItem { contents, ..Default::default() });
        })
    };
    let elevation = view! { <div class="cupboard-elevation" inner_html=move || render_elevation(&item.read())></div> };
    let mut children = vec![elevation.into_any()];
    if !document.read_only {
        let is_open = Signal::derive(move || item.read().shape.storage.open);
        children.extend([
            switch("Show it open", is_open, move |open| update(UpdateItem { open: Some(open), ..Default::default() })),
            index_field("Doors", list_door_labels().collect(), doors, move |index| {
                update(UpdateItem { doors: StorageDoors::VARIANTS.get(index).copied(), ..Default::default() })
            }),
            reactive_view(move || div_container("fields two", (0..bay_count.get()).map(bay_field).collect())),
        ]);
    }
    children
        .push(reactive_view(move || parts_disclosure(&PartsList::from_storage(&[&item.read()], document.units.get()))));
    section("Inside", children)
}

/// An SVG of the interior of `item` as seen from in front. It holds numbers only.
fn render_elevation(item: &Item) -> String {
    let (width, height) = (f64::from(item.size.width), item.size.height);
    let get_top = |x: f64| item.get_height_at(dvec2(x, f64::from(item.size.depth) / 2.0));
    let (left, mut outline, mut boards, mut rails) = (-width / 2.0, String::new(), String::new(), String::new());
    for x in (0..=TOP_SEGMENT_COUNT).map(|index| left + width * f64::from(index) / f64::from(TOP_SEGMENT_COUNT)) {
        _ = write!(outline, "L{x:.0} -{:.0}", get_top(x));
    }
    for bay in item.list_storage_bays() {
        let (from, length, middle) = (bay.left, bay.get_width(), bay.left.midpoint(bay.right));
        _ = write!(boards, "M{from:.0} 0V-{:.0}", get_top(from));
        let drawer_tops = (0..=bay.drawer_count).map(|index| STORAGE_PLINTH_MM + index * STORAGE_DRAWER_HEIGHT_MM);
        for y in drawer_tops.clone().chain(bay.shelf_heights) {
            _ = write!(boards, "M{from:.0} -{y}h{length:.0}");
        }
        for y in drawer_tops.skip(1) {
            _ = write!(rails, "M{middle:.0} -{y}m-70 70h140");
        }
        for y in bay.rail_heights {
            _ = write!(rails, "M{from:.0} -{y}h{length:.0}M{middle:.0} -{y}v70l170 100h-340l170-100");
        }
    }
    format!(
        r#"<svg viewBox="{left:.0} -{height} {width} {height}" aria-hidden="true"><path class="carcass" d="M{left:.0} 0{outline}V0Z"/><path d="{boards}"/><path class="rails" d="{rails}"/></svg>"#
    )
}
