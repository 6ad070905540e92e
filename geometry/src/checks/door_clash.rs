//! Rule: the swept areas of two doors do not overlap.

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::primitives::convex::{intersect_convex, measure_penetration};

/// An overlap of up to this many mm is not reported.
const MAX_SWING_OVERLAP_MM: f64 = 50.0;

pub(super) fn check_door_clashes(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let mut sweeps = Vec::new();
    for door in context.iter_doorways() {
        let inward = door.shape.leaves.iter().filter(|leaf| door.strip.to_local(leaf.open).y > 0.0);
        sweeps.extend(inward.map(|leaf| (door.shape, door.room, leaf.compute_swept_area())));
    }
    for (first, room, sweep) in &sweeps {
        for (second, _, other) in sweeps.iter().filter(|(second, ..)| first.id < second.id) {
            let depth = measure_penetration(sweep, other);
            if depth > MAX_SWING_OVERLAP_MM {
                let [one, two] = [first, second].map(|door| context.layout.describe_opening(door));
                let both =
                    if one == two { format!("{one} and the one next to it") } else { format!("{one} and {two}") };
                let detail = format!("{both} can hit each other.");
                let mut conflict = Conflict::from_subject(
                    &first.id,
                    Some((*room).clone()),
                    ConflictKind::DoorClash,
                    Severity::Hint,
                    &detail,
                );
                conflict.items.push(second.id.clone());
                conflicts.push(
                    conflict
                        .with_key_suffix(&second.id)
                        .with_shortfall(depth)
                        .with_mark(ConflictMark::Area(intersect_convex(sweep, other))),
                );
            }
        }
    }
}
