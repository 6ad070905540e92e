//! Constraint: no item stands over a stairwell.

use alcove_scene::{CONTACT_TOLERANCE_MM, Item};

use super::{Conflict, ConflictKind, ConflictMark, Severity};
use crate::{
    labels::{conjugate_verb, format_definite_name},
    layout::{Layout, PlacedItem},
    primitives::convex,
};

pub(crate) fn requires_floor_support(item: &Item) -> bool {
    !item.kind.is_fixture() && !item.kind.is_wall_mounted() && !item.kind.is_ceiling_mounted()
}

/// The stairs under an item, and the depth in mm of the overlap.
pub(super) fn find_stairwell_overlap<'a>(layout: &'a Layout, placed: &PlacedItem) -> Option<(&'a PlacedItem, f64)> {
    let flights = layout.iter_stairwells(&placed.item.level).filter(|_| requires_floor_support(&placed.item));
    flights
        .map(|flight| (flight, convex::find_max_penetration(&placed.parts, &flight.parts)))
        .find(|(_, depth)| *depth > CONTACT_TOLERANCE_MM)
}

pub(super) fn check_stairwell(layout: &Layout, placed: &PlacedItem) -> Option<Conflict> {
    let (flight, depth) = find_stairwell_overlap(layout, placed)?;
    let (name, length) = (
        conjugate_verb(&format_definite_name(&placed.item.name), "stands"),
        layout.settings().units.format_length(depth),
    );
    let conflict = Conflict::from_item(
        placed,
        ConflictKind::Outside,
        Severity::Error,
        &format!("{name} {length} over the stairwell."),
    );
    Some(
        conflict
            .with_key_suffix(&flight.id)
            .with_shortfall(depth)
            .with_mark(ConflictMark::Area(flight.outline.clone())),
    )
}
