//! Constraint: an item is no taller than the ceiling above it.

use alcove_scene::CONTACT_TOLERANCE_MM;

use super::{Conflict, ConflictKind, ConflictMark, Severity};
use crate::{
    labels::{conjugate_verb, format_definite_name},
    layout::{Layout, PlacedItem},
};

/// The height in mm by which an item exceeds the lowest ceiling over it, if it does.
pub(super) fn measure_excess_height(layout: &Layout, placed: &PlacedItem) -> Option<f64> {
    let room = layout.plan().get_room(placed.room.as_ref().filter(|_| !placed.item.kind.is_fixture())?)?;
    let top = f64::from(placed.item.get_top());
    let lowest = room.get_min_ceiling(&placed.outline);
    (top - lowest > CONTACT_TOLERANCE_MM).then_some(top - lowest)
}

pub(super) fn check_ceiling(layout: &Layout, placed: &PlacedItem) -> Option<Conflict> {
    let (excess, units) = (measure_excess_height(layout, placed)?, layout.settings().units);
    let top = f64::from(placed.item.get_top());
    let (name, ceiling) =
        (conjugate_verb(&format_definite_name(&placed.item.name), "reaches"), units.format_length(top - excess));
    let (home, room) = (layout.building(), placed.room.as_ref()?);
    let is_assumed = home.rooms.get(room).is_some_and(|room| room.ceiling.is_none() && room.slopes.is_empty())
        && home.levels.get(&placed.item.level).is_some_and(|level| !level.height_source.is_stated());
    let advice = if is_assumed { " That height is assumed: measure it." } else { "" };
    let detail = format!("{name} {}, and the ceiling above it is at {ceiling}.{advice}", units.format_length(top));
    let conflict = Conflict::from_item(placed, ConflictKind::Ceiling, Severity::Error, &detail);
    Some(conflict.with_shortfall(excess).with_mark(ConflictMark::Area(placed.outline.clone())))
}
