//! A wheelchair gets through each door.

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::{plan::clear_width::LEAF_THICKNESS_MM, primitives::convex::SeparationSegment};

pub(super) fn check_door_widths(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let Some(needed) = context.profile.door_width else { return };
    for door in context.iter_doorways() {
        let (shape, mut rooms) = (door.shape, door.shape.rooms.iter().flatten());
        let clear = shape.get_clear_width(true);
        if clear >= needed - 0.5 || rooms.any(|room| context.get_purpose(room).is_ancillary()) {
            continue;
        }
        let (name, width) = (context.layout.describe_opening(shape), context.format_length(clear));
        let is_stated = context.layout.building().openings.get(&shape.id).is_none_or(|it| it.width_source.is_stated());
        let advice = if is_stated { "" } else { " Nobody has measured it yet." };
        let detail =
            format!("{name} is about {width} clear; a wheelchair needs {}.{advice}", context.format_length(needed));
        let conflict = Conflict::from_subject(
            &shape.id,
            Some(door.room.clone()),
            ConflictKind::DoorWidth,
            Severity::Warning,
            &detail,
        );
        // Stored dismissals record the shortfall without the frame.
        let fingerprint_length = Some(needed - (shape.get_width() - LEAF_THICKNESS_MM * shape.leaves.len() as f64));
        let gap = SeparationSegment { distance: clear, ends: shape.get_clear_span(true) };
        conflicts.push(
            Conflict { fingerprint_length, ..conflict }
                .with_shortfall(needed - clear)
                .with_mark(ConflictMark::Gap(gap)),
        );
    }
}
