//! Rule: every room is connected to an entrance.

use super::{CheckContext, Conflict, ConflictKind, Severity};
use crate::labels::format_definite_name;

/// A larger group of rooms is reported as several conflicts, which keeps each message short.
const MAX_ROOMS_PER_CONFLICT: usize = 6;

pub(super) fn check_reachability(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let layout = context.layout;
    for rooms in layout.unreachable_groups().iter().flat_map(|group| group.chunks(MAX_ROOMS_PER_CONFLICT)) {
        if !context.iter_rooms().any(|room| rooms.contains(&room.id)) {
            continue;
        }
        let Some(entrance) = layout.get_entrance_name() else { return };
        let mut names: Vec<_> = rooms.iter().map(|room| format_definite_name(layout.get_room_name(room))).collect();
        let last_name = names.pop().unwrap_or_default();
        let subject = if names.is_empty() { last_name } else { format!("{} and {last_name}", names.join(", ")) };
        let detail = format!("{subject} cannot be reached from {entrance}: no door or stairs lead there.");
        let conflict = Conflict::from_subject(
            &rooms[0],
            Some(rooms[0].clone()),
            ConflictKind::Unreachable,
            Severity::Warning,
            &detail,
        );
        conflicts.push(Conflict { items: rooms.to_vec(), ..conflict });
    }
}
