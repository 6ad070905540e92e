//! Hard constraints on a pose: an item is inside its room, under the ceiling, and clear of doors and other items.

mod ceiling;
mod conflict;
mod door_swing;
pub(crate) mod outside;
pub(crate) mod overlap;
mod stairwell;

pub use conflict::{Conflict, ConflictCause, ConflictFix, ConflictKind, ConflictMark, Severity};
pub(crate) use door_swing::can_door_reach;
pub use door_swing::iter_door_zones;
pub use overlap::{WALL_COVERING_DEPTH_MM, has_vertical_overlap, is_wall_covering};
pub(crate) use stairwell::requires_floor_support;

use super::{Layout, PlacedItem};

/// Penetration in mm that is not reported for a fixture. Imported plans draw fixtures imprecisely.
const FIXTURE_TOLERANCE_MM: f64 = 50.0;

/// The items near a candidate, excluding its own previous pose and its attachments.
fn iter_collision_candidates<'a>(layout: &'a Layout, placed: &'a PlacedItem) -> impl Iterator<Item = &'a PlacedItem> {
    let near = layout.iter_items_near(&placed.item.level, placed.bounds, 0.0);
    near.filter(|other| other.id != placed.id && !layout.is_attached_to(other, &placed.id))
}

/// The items that `placed` intersects, except where that is permitted.
pub(crate) fn iter_overlapped_items<'a>(
    layout: &'a Layout,
    placed: &'a PlacedItem,
) -> impl Iterator<Item = &'a PlacedItem> {
    iter_collision_candidates(layout, placed).filter(|other| overlap::measure_overlap_depth(placed, other).is_some())
}

/// Whether an item satisfies every hard constraint. Faster than `find_hard_conflicts`, and strict for fixtures.
pub fn is_valid_pose(layout: &Layout, placed: &PlacedItem) -> bool {
    outside::is_inside_room(layout, placed)
        && iter_overlapped_items(layout, placed).next().is_none()
        && layout.iter_doors_near(placed).all(|door| door_swing::find_obstruction(door, placed).is_none())
        && ceiling::measure_excess_height(layout, placed).is_none()
        && stairwell::find_stairwell_overlap(layout, placed).is_none()
}

/// The hard constraints that an item violates.
pub fn find_hard_conflicts(layout: &Layout, placed: &PlacedItem) -> Vec<Conflict> {
    let overlaps =
        iter_collision_candidates(layout, placed).filter_map(|other| overlap::check_overlap(layout, placed, other));
    overlaps.chain(find_building_collisions(layout, placed)).collect()
}

pub(crate) fn find_building_collisions<'a>(
    layout: &'a Layout,
    placed: &'a PlacedItem,
) -> impl Iterator<Item = Conflict> + 'a {
    let doors = layout.iter_doors_near(placed).filter_map(|door| door_swing::check_door_swing(layout, door, placed));
    [outside::check_containment, stairwell::check_stairwell, ceiling::check_ceiling]
        .into_iter()
        .filter_map(|check| check(layout, placed))
        .chain(doors)
}
