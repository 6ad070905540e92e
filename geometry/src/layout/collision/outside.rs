//! Constraint: an item is inside its room.

use alcove_scene::{CONTACT_TOLERANCE_MM, Kind, WallKind};

use super::{Conflict, ConflictKind, ConflictMark, FIXTURE_TOLERANCE_MM, Severity};
use crate::{
    labels::{self, format_definite_name},
    layout::{BoundaryFace, Layout, PlacedItem},
    primitives::convex::{self, ConvexPolygon},
};

/// The wall face that an item penetrates most, skirting included, and the depth in mm.
pub(crate) fn find_deepest_wall_penetration<'a>(
    layout: &'a Layout,
    placed: &PlacedItem,
) -> Option<(&'a BoundaryFace, f64)> {
    let skirting = placed.room.as_ref().map_or(0.0, |room| layout.get_skirting_depth(room, &placed.item));
    let depth = |face: &BoundaryFace| {
        if skirting > 0.0 && face.run.kind == WallKind::Solid {
            convex::find_max_penetration(
                &placed.parts,
                &[ConvexPolygon::new(face.run.to_strip(skirting).to_ring().into())],
            )
        } else {
            convex::find_max_penetration(&placed.parts, std::slice::from_ref(&face.segment))
        }
    };
    let near =
        layout.get_faces(placed.space).iter().filter(|face| face.segment.bounds.is_near(&placed.bounds, skirting));
    near.map(|face| (face, depth(face)))
        .filter(|(_, depth)| *depth > CONTACT_TOLERANCE_MM)
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Whether an item of this `kind` may be recessed into a wall or pass through one.
fn can_enter_walls(kind: Kind) -> bool {
    matches!(kind, Kind::Radiator | Kind::Socket | Kind::Switch | Kind::Stairs | Kind::Column | Kind::Shaft)
}

pub(crate) fn is_inside_room(layout: &Layout, placed: &PlacedItem) -> bool {
    can_enter_walls(placed.item.kind)
        || !placed.is_outside_rooms && find_deepest_wall_penetration(layout, placed).is_none()
}

pub(super) fn check_containment(layout: &Layout, placed: &PlacedItem) -> Option<Conflict> {
    if can_enter_walls(placed.item.kind) {
        return None;
    }
    let (severity, tolerance) = if placed.item.kind.is_fixture() {
        (Severity::Warning, FIXTURE_TOLERANCE_MM)
    } else {
        (Severity::Error, CONTACT_TOLERANCE_MM)
    };
    let name = |verb| labels::conjugate_verb(&format_definite_name(&placed.item.name), verb);
    let conflict = |detail: String| Conflict::from_item(placed, ConflictKind::Outside, severity, &detail);
    let wall = find_deepest_wall_penetration(layout, placed).filter(|(_, depth)| *depth > tolerance);
    if placed.is_outside_rooms && wall.is_none() {
        let whole = ConflictMark::Area(placed.outline.clone());
        return Some(
            conflict(format!("{} not in a room.", name("is")))
                .with_shortfall(placed.item.size.depth.into())
                .with_mark(whole),
        );
    }
    let (face, depth) = wall?;
    let behind_face = || {
        face.run.start.dot(face.run.get_inward_normal())
            - convex::project_points(&placed.outline, face.run.get_inward_normal()).0
    };
    let depth = if placed.is_outside_rooms { behind_face() } else { depth };
    let skirting = layout.get_skirting_depth(&face.room, &placed.item);
    let (length, wall) = (layout.settings().units.format_length(depth), face.run.get_label());
    let part = if depth <= skirting + CONTACT_TOLERANCE_MM { "the skirting of " } else { "" };
    let beyond = convex::clip_to_line(
        &placed.outline,
        face.run.start + face.run.get_inward_normal() * skirting,
        -face.run.get_inward_normal(),
    );
    Some(
        conflict(format!("{} {length} into {part}{wall}.", name("goes")))
            .with_shortfall(depth)
            .with_mark(ConflictMark::Area(beyond)),
    )
}
