//! What a kitchen consists of, and which essentials it lacks.

use alcove_scene::{Id, Kind};

use super::{assignment::Appliance, costs::FixedTriangle};
use crate::layout::{
    Layout, PlacedItem,
    kitchen_run::{PlacedModule, list_placed_modules},
};

/// Two parts of an open plan that are farther apart than this, in mm, are not one kitchen.
const MAX_PART_GAP_MM: f64 = 2500.0;

/// Whether `a` and `b` can be parts of one kitchen.
pub(super) fn is_same_kitchen(a: &PlacedItem, b: &PlacedItem) -> bool {
    a.item.level == b.item.level
        && a.space == b.space
        && (a.room.is_some() && a.room == b.room || a.bounds.is_near(&b.bounds, MAX_PART_GAP_MM))
}

/// The runs in `room`, and those beyond its open edges that belong with them.
pub fn list_kitchen_runs<'a>(layout: &'a Layout, room: &str) -> Vec<&'a PlacedItem> {
    let runs = layout.iter_items().filter(|placed| placed.item.kind == Kind::Kitchen);
    let own_runs = runs.clone().filter(|run| run.room.as_deref() == Some(room));
    runs.filter(|run| own_runs.clone().any(|own| is_same_kitchen(own, run))).collect()
}

/// The modules and standalone appliances in `room`, or near `runs`, each with its item's id.
pub(super) fn list_kitchen_modules<'a>(
    layout: &'a Layout,
    room: &str,
    runs: &[&PlacedItem],
) -> Vec<(&'a Id, PlacedModule)> {
    let is_part = |placed: &&PlacedItem| {
        placed.room.as_deref() == Some(room) || runs.iter().any(|run| is_same_kitchen(run, placed))
    };
    let parts = layout.iter_items().filter(is_part);
    parts.flat_map(|placed| list_placed_modules(&placed.item).into_iter().map(|module| (&placed.id, module))).collect()
}

pub(super) fn find_triangle(modules: &[(&Id, PlacedModule)]) -> FixedTriangle {
    Appliance::ESSENTIALS.map(|appliance| {
        let mut modules = modules.iter().map(|(_, module)| module);
        modules
            .find(|module| Appliance::from_module(module.kind) == Some(appliance))
            .map(PlacedModule::get_front_center)
    })
}

pub(super) fn list_missing_appliances(layout: &Layout, room: &str) -> Vec<Appliance> {
    let triangle = find_triangle(&list_kitchen_modules(layout, room, &list_kitchen_runs(layout, room)));
    Appliance::ESSENTIALS
        .into_iter()
        .zip(triangle)
        .filter(|(_, found)| found.is_none())
        .map(|(appliance, _)| appliance)
        .collect()
}

/// Which of a sink, a hob and a fridge the kitchen in `room` lacks. Empty if the room has no kitchen run.
pub fn list_missing_essentials(layout: &Layout, room: &str) -> Vec<Kind> {
    if list_kitchen_runs(layout, room).is_empty() {
        return Vec::new();
    }
    list_missing_appliances(layout, room)
        .into_iter()
        .map(|appliance| appliance.list_variants()[0].0.to_fixture_kind())
        .collect()
}
