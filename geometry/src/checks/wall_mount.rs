//! Rule: a wall-mounted item has a wall behind it.

use alcove_scene::WallKind;

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::{
    labels::{conjugate_verb, format_definite_name},
    layout::{Layout, PlacedItem},
    plan::WallRun,
    primitives::convex::find_min_gap,
};

/// Maximum gap in mm between a mounted item and its support. It allows for curtain rails and brackets.
const MAX_MOUNT_GAP_MM: f64 = 200.0;
/// Minimum cosine of the angle between an item's front and the normal of its wall: about 25°.
const MIN_ALIGNMENT_COSINE: f64 = 0.9;

/// Whether `side` is solid wall behind the center of `mounted`.
fn is_mounted_on(layout: &Layout, mounted: &PlacedItem, side: &WallRun) -> bool {
    let (item, local) = (&mounted.item, side.to_strip(0.0).to_local(mounted.item.at.to_vec2()));
    let half_depth = f64::from(item.size.depth.min(item.size.width)) / 2.0;
    // Imported fixtures have no reliable front.
    let is_aligned = || {
        item.kind.is_fixture() || side.get_inward_normal().dot(item.get_front_direction()).abs() > MIN_ALIGNMENT_COSINE
    };
    let is_high_enough = || {
        let wall = layout.find_wall_at(side, item.at.to_vec2()).and_then(|wall| layout.plan().get_wall(&wall));
        wall.is_some_and(|wall| wall.height > item.bottom + item.size.height / 2)
    };
    let is_in_doorway = || {
        let openings = side.openings.iter().filter(|opening| (opening.from..opening.to).contains(&local.x));
        let mut shapes = openings.filter_map(|opening| layout.plan().get_opening(&opening.id));
        !item.kind.is_window_covering() && shapes.any(|shape| shape.kind.is_passable() && shape.top > item.bottom)
    };
    side.kind == WallKind::Solid
        && (0.0..=side.get_length()).contains(&local.x)
        && local.y.abs() <= half_depth + MAX_MOUNT_GAP_MM
        && is_aligned()
        && is_high_enough()
        && !is_in_doorway()
}

fn has_support(context: &CheckContext, mounted: &PlacedItem) -> bool {
    let is_support = |other: &PlacedItem| {
        let is_adjacent =
            || find_min_gap(&other.parts, &mounted.parts).is_some_and(|gap| gap.distance < MAX_MOUNT_GAP_MM);
        mounted.item.host.as_ref() == Some(&other.id)
            || !other.item.kind.is_wall_mounted() && other.item.get_top() >= mounted.item.get_top() && is_adjacent()
    };
    let mut nearby =
        context.get_faces().iter().filter(|face| face.segment.bounds.is_near(&mounted.bounds, MAX_MOUNT_GAP_MM));
    nearby.any(|face| is_mounted_on(context.layout, mounted, &face.run)) || context.iter_items().any(is_support)
}

pub(super) fn check_wall_mounts(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let mounted = context.iter_items().filter(|item| item.item.kind.is_wall_mounted() && item.item.bottom > 0);
    for item in mounted.filter(|item| !has_support(context, item)) {
        let detail = format!(
            "{} in mid-air, with no wall to hang on.",
            conjugate_verb(&format_definite_name(&item.item.name), "is")
        );
        let conflict = Conflict::from_item(item, ConflictKind::Unsupported, Severity::Warning, &detail);
        conflicts.push(conflict.with_mark(ConflictMark::Area(item.outline.clone())));
    }
}
