//! Conflicts, their fixes, routes and the design report.

mod dismiss_conflict;
mod fix_conflict;
mod get_conflicts;
mod get_design_report;
mod get_routes;
mod set_accessibility_mode;

use alcove_geometry::{
    Layout,
    checks::{self, Conflict, ConflictCause, Severity},
};
use alcove_protocol::{parse::find_by_name, tools::checks::ConflictCounts};

use crate::prelude::*;

/// The conflicts of a room, or of the whole home.
fn list_conflicts(layout: &Layout, room: Option<&Id>) -> Vec<Conflict> {
    room.map_or_else(|| checks::find_conflicts(layout), |room| checks::find_room_conflicts(layout, room))
}

/// Resolves a `room` parameter. `None` stands for the whole home.
fn resolve_room_scope(cx: &ToolContext, reference: Option<&str>) -> Result<Option<Id>> {
    Ok(cx.find_room_or_all(reference)?.map(|room| room.id.clone()))
}

fn find_conflict(conflicts: Vec<Conflict>, reference: &str) -> Result<Conflict> {
    let candidates = conflicts.iter().map(|conflict| (conflict, (&*conflict.key, "", "")));
    find_by_name("conflict", reference, candidates).cloned()
}

fn count_conflicts(conflicts: &[Conflict]) -> ConflictCounts {
    let furniture_conflicts = conflicts.iter().filter(|conflict| conflict.cause == ConflictCause::Furniture);
    let count = |severity| furniture_conflicts.clone().filter(|conflict| conflict.severity == severity).count();
    ConflictCounts {
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        hints: count(Severity::Hint),
        building: conflicts.len() - furniture_conflicts.clone().count(),
    }
}
