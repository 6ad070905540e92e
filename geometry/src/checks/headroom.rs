//! Rule: doors, windows and fixtures are no higher than the ceiling. For furniture this is a hard constraint.

use alcove_scene::{CONTACT_TOLERANCE_MM, Kind, OpeningKind, WallKind};

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::{
    labels::{conjugate_verb, format_definite_name},
    layout::{Layout, PlacedItem, context::RoomOpening},
    primitives::strip::EdgeStrip,
};

fn check_opening_headroom(layout: &Layout, opening: &RoomOpening) -> Option<Conflict> {
    // A plain opening has no frame, so it can end at the ceiling.
    let shape = Some(opening.shape).filter(|shape| shape.kind != OpeningKind::Opening)?;
    let rooms = shape.rooms.iter().flatten().filter_map(|room| layout.plan().get_room(room));
    // A window under a slope is a dormer, so only the full ceiling height limits it.
    let ceilings = rooms.map(|room| {
        (room, if shape.kind.is_passable() { room.get_min_ceiling(&shape.ends) } else { room.ceiling.into() })
    });
    let (room, ceiling) = ceilings.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let wall = layout.plan().get_wall(&shape.wall).filter(|wall| wall.kind == WallKind::Solid);
    let wall_height = wall.map_or(f64::INFINITY, |wall| wall.height.into());
    let (top, max_top) = (f64::from(shape.top), ceiling.min(wall_height));
    if top - max_top <= CONTACT_TOLERANCE_MM {
        return None;
    }
    // A door may be cut to follow a slope, and a window's top is often a default, so those cases can be dismissed.
    let is_impossible = shape.kind.is_passable() && top - wall_height.min(room.ceiling.into()) > CONTACT_TOLERANCE_MM;
    let severity = if is_impossible { Severity::Error } else { Severity::Warning };
    let limit = if wall_height < ceiling { "its wall ends" } else { "the ceiling above it is" };
    let [top_text, max_top_text] = [top, max_top].map(|height| layout.settings().units.format_length(height));
    let detail = format!("{} reaches {top_text}, and {limit} at {max_top_text}.", layout.describe_opening(shape));
    let conflict = Conflict::from_subject(&shape.id, Some(room.id.clone()), ConflictKind::Ceiling, severity, &detail);
    let area = EdgeStrip { depth: -shape.thickness, ..opening.strip };
    Some(conflict.with_shortfall(top - max_top).with_mark(ConflictMark::Area(area.to_ring().into())))
}

fn check_fixture_headroom(layout: &Layout, fixture: &PlacedItem) -> Option<Conflict> {
    let (room, item) = (layout.plan().get_room(fixture.room.as_ref()?)?, &fixture.item);
    // A fitted cupboard's top may be cut to a slope, so each corner has its own height.
    let get_heights = |corner: &glam::DVec2| {
        (f64::from(item.bottom) + item.get_height_at(item.to_local(*corner)), room.get_ceiling_height(*corner))
    };
    let (top, ceiling) = fixture.outline.iter().map(get_heights).max_by(|a, b| (a.0 - a.1).total_cmp(&(b.0 - b.1)))?;
    (top - ceiling > CONTACT_TOLERANCE_MM).then(|| {
        let [top_text, ceiling_text] = [top, ceiling].map(|height| layout.settings().units.format_length(height));
        let subject = conjugate_verb(&format_definite_name(&fixture.item.name), "reaches");
        let detail = format!("{subject} {top_text}, and the ceiling above it is at {ceiling_text}.");
        let conflict = Conflict::from_item(fixture, ConflictKind::Ceiling, Severity::Warning, &detail);
        conflict.with_shortfall(top - ceiling).with_mark(ConflictMark::Area(fixture.outline.clone()))
    })
}

pub(super) fn check_headroom(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    conflicts.extend(context.iter_openings().filter_map(|opening| check_opening_headroom(context.layout, &opening)));
    // Stairs, columns and shafts pass through the ceiling.
    let is_checked = |kind: Kind| kind.is_fixture() && !matches!(kind, Kind::Stairs | Kind::Column | Kind::Shaft);
    let fixtures = context.iter_items().filter(|item| is_checked(item.item.kind));
    conflicts.extend(fixtures.filter_map(|fixture| check_fixture_headroom(context.layout, fixture)));
}
