//! The dialog that plans a bathroom, and the parts of the bathroom that holds the selected fixture.

use alcove_geometry::labels::format_definite_name;
use alcove_protocol::tools::{ToolCall, bathroom::PlanBathroom, checks::SetAccessibilityMode};
use alcove_scene::{Accessibility, Id, PartsList, RoomType};
use leptos::prelude::*;

use super::dialog::{find_current_room, parts_disclosure, planned_layout_cards, toggle_chip, toggle_entry};
use crate::{
    client::use_client,
    state::{LazyDialog, use_document, use_ui},
    widgets::{Icon, button, control_group, div_container, empty_view, reactive_view, section, switch, text_paragraph},
};

/// The values of `PlanBathroom::fixtures`, with their labels.
const FIXTURE_LABELS: [(&str, &str); 7] = [
    ("bath", "Bath"),
    ("shower", "Shower"),
    ("washer", "Washing machine"),
    ("cabinet", "Cabinet"),
    ("mirror", "Mirror"),
    ("towel_rail", "Towel rail"),
    ("grab_rail", "Grab rails"),
];
/// What a choice of fixtures starts from, so that pressing Shower does not leave out the mirror.
const BASIC_FIXTURES: [&str; 2] = ["mirror", "towel_rail"];

pub fn open_bathroom_dialog() {
    let Some((room, name)) = find_current_room() else { return };
    use_ui().open_dialog(&format!("Plan {}", format_definite_name(&name)), "wide", move || {
        // `None` leaves the choice to the planner.
        let (selected, room) = (RwSignal::new(None::<Vec<&str>>), room.to_string());
        let call = Memo::new(move |_| {
            let names = selected.get().into_iter().flat_map(|names| ["toilet", "basin"].into_iter().chain(names));
            ToolCall::new(&PlanBathroom {
                room: room.clone(),
                fixtures: names.map(Into::into).collect(),
                ..Default::default()
            })
        });
        let is_automatic = Signal::derive(move || selected.read().is_none());
        let mut chips = vec![toggle_chip("Whatever fits", is_automatic, move || selected.set(None))];
        chips.extend(FIXTURE_LABELS.map(|(name, label)| {
            let is_pressed = Signal::derive(move || selected.read().iter().any(|names| names.contains(&name)));
            toggle_chip(label, is_pressed, move || {
                selected.update(|selected| {
                    let others = BASIC_FIXTURES.into_iter().filter(|other| *other != name);
                    toggle_entry(selected.get_or_insert_with(|| others.collect()), name);
                })
            })
        }));
        let is_accessible = Signal::derive(|| use_document().home.read().settings.accessibility != Accessibility::Off);
        let wheelchair = switch("Wheelchair clearances, in the whole home", is_accessible, |is_on| {
            let profile = if is_on { Accessibility::Wheelchair } else { Accessibility::Off };
            use_client().run_tool(&SetAccessibilityMode { profile });
        });
        let advice = text_paragraph("muted", "Locked fixtures stay where they are.");
        let header = control_group("use-chips", "What it has besides a toilet and a basin", chips);
        div_container(
            "stack",
            vec![header, div_container("layouts-head", vec![advice, wheelchair]), planned_layout_cards(call.into())],
        )
    });
}

/// Empty unless the item `id` is a fixture in a bathroom.
pub fn bathroom_parts_section(id: &Id) -> AnyView {
    let (document, id) = (use_document(), id.clone());
    let parts = Memo::new(move |_| {
        let (layout, mut parts) = (document.layout.get(), PartsList::default());
        let room = layout.get_item(&id).filter(|placed| placed.item.kind.is_fixture())?.room.clone()?;
        let items = layout.iter_items_in_room(&room).map(|placed| &placed.item);
        items
            .filter(|item| !item.owned && item.product.is_none())
            .for_each(|item| parts.add_bathroom_item(item, document.units.get()));
        (layout.building().rooms.get(&room)?.purpose == RoomType::Bathroom).then_some(parts)
    });
    reactive_view(move || {
        let Some(parts) = parts.get() else { return empty_view() };
        let plan_again = || use_ui().open_lazy_dialog(LazyDialog::PlanBathroom);
        let mut children = vec![parts_disclosure(&parts)];
        children
            .extend((!document.read_only).then(|| button("block", Some(Icon::Plan), "Plan the bathroom", plan_again)));
        section("This bathroom", children)
    })
}
