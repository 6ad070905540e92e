//! Commands on the selected items. Each is one undo step, however many items it changes.

use alcove_geometry::{
    layout::{containment::constrain_to_room, nudge::is_valid_item_pose},
    primitives::{convex::project_points, footprint::compute_footprint, polygon::Bounds, sorting::CompactSort},
};
use alcove_protocol::tools::{
    ToolCall, ToolReply,
    furnish::{PlaceFurniture, RemoveFurniture, UpdateItem},
    together::{Batch, Undo},
};
use alcove_scene::{Id, Item, normalize_angle};
use glam::DVec2;
use leptos::prelude::*;

use crate::{
    client::{CallRequest, SuccessHandler, decode_output, use_client},
    gestures::{
        item_moves::{get_step_mm, list_movable_items, move_items, to_placement},
        select_placed_item,
    },
    state::{UiAction, use_display, use_document, use_editor, use_ui},
    viewport::use_viewport,
    widgets::Icon,
};

/// How much farther a nudge moves with Shift held.
const LARGE_STEP_FACTOR: f64 = 10.0;
/// The gap between an item and its duplicate.
const DUPLICATE_GAP_MM: f64 = 50.0;

/// Each alignment's icon, label, screen direction, and anchor along that direction: 1 for the edge, 0 for the center.
pub const ALIGNMENTS: [(Icon, &str, (DVec2, f64)); 6] = [
    (Icon::AlignLeft, "Align left edges", (DVec2::NEG_X, 1.0)),
    (Icon::AlignCentre, "Align centres", (DVec2::X, 0.0)),
    (Icon::AlignRight, "Align right edges", (DVec2::X, 1.0)),
    (Icon::AlignTop, "Align top edges", (DVec2::NEG_Y, 1.0)),
    (Icon::AlignMiddle, "Align middles", (DVec2::Y, 0.0)),
    (Icon::AlignBottom, "Align bottom edges", (DVec2::Y, 1.0)),
];

pub fn list_item_actions() -> Vec<UiAction> {
    let locked = is_selection_locked();
    let (label, icon_kind) = if locked { ("Unlock", Icon::Lock) } else { ("Lock", Icon::Unlock) };
    vec![
        UiAction::new("Turn left", Icon::RotateLeft, move || rotate_selection(-90.0))
            .with_shortcut("Shift R")
            .with_repeat(),
        UiAction::new("Turn right", Icon::RotateRight, move || rotate_selection(90.0)).with_shortcut("R").with_repeat(),
        UiAction::new("Duplicate", Icon::Copy, duplicate_selection).with_shortcut("Ctrl D"),
        UiAction::new(label, icon_kind, move || set_selection_locked(!locked)).with_shortcut("L"),
        UiAction::new("Remove", Icon::Bin, remove_selection).with_shortcut("Delete"),
    ]
}

pub fn is_selection_locked() -> bool {
    let (home, ids) = (use_document().home.get(), use_editor().selection.get());
    !ids.is_empty() && ids.iter().all(|id| home.items.get(id).is_some_and(|item| item.locked))
}

/// Of `axis` and its three quarter turns, the plan direction closest to the screen direction `direction`.
fn to_plan_axis(direction: DVec2, axis: DVec2) -> DVec2 {
    let requested = use_viewport().projection.get().get_right_vector().rotate(direction);
    [axis.perp(), -axis, -axis.perp()]
        .into_iter()
        .fold(axis, |best, it| if it.dot(requested) > best.dot(requested) { it } else { best })
}

/// Moves the selection along the first item's own axes, so that an item against a slanted wall slides along it.
pub fn nudge_selection(arrow: DVec2, is_large_step: bool) {
    let mut items = list_movable_items();
    let step = get_step_mm(use_document().units.get()) * if is_large_step { LARGE_STEP_FACTOR } else { 1.0 };
    let shift = to_plan_axis(arrow, items.first().map_or(DVec2::X, |(_, item)| item.get_width_axis())) * step;
    items.iter_mut().for_each(|(_, item)| item.at = (item.at.to_vec2() + shift).into());
    move_items(items, None, true);
}

fn rotate_selection(degrees: f64) {
    let mut items = list_movable_items();
    let center = Bounds::from_points(items.iter().map(|(_, item)| item.at.to_vec2())).get_center();
    for (_, item) in &mut items {
        item.at = (center + DVec2::from_angle(degrees.to_radians()).rotate(item.at.to_vec2() - center)).into();
        item.angle = normalize_angle(item.angle + degrees);
    }
    submit_rotation(items, true);
}

/// Commits the `rotated` items, shifted together out of any wall that the rotation put them in.
pub fn submit_rotation(mut rotated: Vec<(Id, Item)>, nudge: bool) {
    constrain_to_room(&use_display().layout.get_untracked(), &mut rotated);
    move_items(rotated, None, nudge);
}

/// The minimum and the maximum of the items' footprints along `direction`.
fn measure_extent(items: &[(Id, Item)], direction: DVec2) -> (f64, f64) {
    project_points(&items.iter().flat_map(|(_, item)| compute_footprint(item)).collect::<Vec<_>>(), direction)
}

/// Aligns the selected items. Locked items count toward the reference line, but do not move.
pub fn align_selection((direction, anchor): (DVec2, f64)) {
    let (all, mut items, direction) =
        untrack(|| (use_display().get_selected_items(), list_movable_items(), to_plan_axis(direction, DVec2::X)));
    let edge = |(min, max): (f64, f64)| (min + max) / 2.0 + (max - min) / 2.0 * anchor;
    let line = edge(measure_extent(&all, direction));
    for (_, item) in &mut items {
        item.at =
            (item.at.to_vec2() + direction * (line - edge(project_points(&compute_footprint(item), direction)))).into();
    }
    move_items(items, None, false);
}

/// Places duplicates beside the originals, on the side where most of them fit.
fn duplicate_selection() {
    let display = use_display();
    let (items, home) = (display.get_selected_items(), display.home.get());
    let Some((_, first)) = items.first() else { return };
    let copies =
        [first.get_width_axis(), -first.get_width_axis(), first.get_front_direction(), -first.get_front_direction()]
            .map(|direction| {
                let (min, max) = measure_extent(&items, direction);
                let shift = direction * (max - min + DUPLICATE_GAP_MM);
                let copy = |(id, item): &(Id, Item)| {
                    let host = item.host.clone().filter(|host| !home.items.contains(host));
                    (id.clone(), Item { at: (item.at.to_vec2() + shift).into(), host, ..item.clone() })
                };
                items.iter().map(copy).collect::<Vec<_>>()
            });
    let layout = display.layout.get();
    let room = |item: &Item| layout.plan().find_item_room(item).map(|room| &room.id);
    let count_misfits = |copies: &&Vec<(Id, Item)>| {
        copies
            .iter()
            .filter(|(_, copy)| room(copy) != room(first) || !is_valid_item_pose(&layout, &Id::default(), copy))
            .count()
    };
    let to_call = |(id, item): &(Id, Item)| {
        ToolCall::new(&to_placement(item, PlaceFurniture { copy_of: Some(id.to_string()), ..Default::default() }))
    };
    let calls: Vec<_> = copies.iter().min_by_key(count_misfits).into_iter().flatten().map(to_call).collect();
    let select_copies: SuccessHandler = match calls.len() {
        1 => Box::new(|result| decode_output::<PlaceFurniture>(result).map(select_placed_item)),
        _ => Box::new(|result| {
            let steps = decode_output::<Batch>(result)?.results;
            use_editor().select(steps.into_iter().filter_map(|step| Some(step.item?.id)).collect());
            Ok(())
        }),
    };
    use_client().run_request_then(CallRequest::from_calls(calls), select_copies);
}

fn set_selection_locked(locked: bool) {
    let to_call =
        |id: Id| ToolCall::new(&UpdateItem { item: id.to_string(), locked: Some(locked), ..Default::default() });
    use_client().run_request(CallRequest::from_calls(use_editor().selection.get().into_iter().map(to_call).collect()));
}

fn remove_selection() {
    let (document, client) = (use_document(), use_client());
    // Locked items stay. If all are locked, the tool's error says so.
    let (home, mut ids) = (document.home.get(), use_editor().selection.get());
    if !is_selection_locked() {
        ids.retain(|id| home.items.get(id).is_none_or(|item| !item.locked));
    }
    let offer_undo = move |result| {
        let receipt = ToolReply::<RemoveFurniture>::from_result(result)?.get_receipt_id();
        if let Some(entry) = document.history.get_untracked().into_iter().find(|entry| Some(entry.id) == receipt) {
            use_ui().show_toast_with_action(entry.summary, "Undo", move || client.run_tool(&Undo { receipt }));
        }
        Ok(())
    };
    let input = RemoveFurniture { items: ids.iter().map(Id::to_string).collect() };
    client.run_request_then(CallRequest::new(&input), Box::new(offer_undo));
}

/// Selects the item `step` positions away, in order of room and then id.
pub fn select_next_item(step: isize) {
    let (document, editor) = (use_document(), use_editor());
    let (home, plan, level, selection) =
        (document.home.get(), document.plan.get(), editor.level.get(), editor.selection.get());
    let on_level = home.items.iter().filter(|(_, item)| item.level == level);
    let mut order: Vec<_> = on_level.map(|(id, item)| (plan.find_item_room(item).map(|room| &room.id), id)).collect();
    order.sort_compact_by(Ord::cmp);
    let next = match order.iter().position(|(_, id)| selection.contains(id)) {
        Some(at) => (at as isize + step).rem_euclid(order.len() as isize) as usize,
        None => order.iter().position(|(room, _)| *room == editor.room.get().as_ref()).unwrap_or(0),
    };
    editor.select(order.get(next).map(|(_, id)| (*id).clone()).into_iter().collect());
}

pub fn select_room_items() {
    let (document, editor) = (use_document(), use_editor());
    let (home, plan, room) = (document.home.get(), document.plan.get(), editor.room.get());
    let inside = home.iter_furniture().filter(|(_, item)| plan.find_item_room(item).map(|it| &it.id) == room.as_ref());
    editor.select(inside.map(|(id, _)| id.clone()).collect());
}
