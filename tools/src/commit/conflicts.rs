//! The conflicts that an edit reports.

use std::collections::BTreeSet;

use alcove_geometry::checks::{self, Conflict, ConflictKind, Severity};
use alcove_protocol::tools::rows::ConflictSummary;
use alcove_scene::{Diff, Id, RecordChange, TableName};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{context::ToolContext, paging::truncate_rows};

/// The maximum number of characters that conflicts take in an edit's result.
const CONFLICT_BUDGET: usize = 700;

pub fn describe_conflict(conflict: &Conflict) -> ConflictSummary {
    ConflictSummary {
        id: conflict.key.clone(),
        kind: conflict.kind,
        severity: conflict.severity,
        items: conflict.items.clone(),
        detail: conflict.detail.clone(),
    }
}

/// The errors and warnings among `conflicts` that fit beside `output`, and the number omitted. An edit uses it for
/// `conflicts` and `more_conflicts` when it also reports conflicts that it did not cause.
pub fn list_existing_conflicts(output: &impl Serialize, conflicts: &[Conflict]) -> (Vec<ConflictSummary>, usize) {
    let serious = conflicts.iter().filter(|conflict| conflict.severity != Severity::Hint);
    truncate_rows(output, serious.map(describe_conflict), CONFLICT_BUDGET)
}

/// The errors and warnings that involve a record in `diff`, most severe first.
pub(crate) fn find_diff_conflicts(cx: &ToolContext, diff: &Diff) -> Vec<Conflict> {
    let changed: BTreeSet<_> = diff
        .0
        .iter()
        .filter(|change| !change.is_removal() && change.table != TableName::Cart)
        .map(|change| &change.id)
        .collect();
    let items = changed.iter().filter_map(|id| cx.home.items.get(id));
    let mut rooms: Vec<_> = items.map(|item| cx.plan.find_item_room(item).map(|room| &room.id)).collect();
    rooms.dedup();
    // Stairs connect levels, so a change to them can affect any room.
    let changes_stairs =
        |change: &RecordChange| [&change.before, &change.after].iter().any(|record| record["kind"] == "stairs");
    let is_structural = diff.is_structural() || diff.0.iter().any(changes_stairs);
    let is_reshaped = |room: &Id| {
        let walls = cx.plan.get_room(room).into_iter().flat_map(|shape| &shape.runs).flat_map(|run| &run.walls);
        let mut records = walls.filter_map(|id| Some([id, &cx.home.walls.get(id)?.start, &cx.home.walls.get(id)?.end]));
        let changes_room = |change: &RecordChange| {
            change.id == *room && change.list_changed_fields().iter().any(|field| ["ceiling", "slopes"].contains(field))
                || change.table == TableName::Levels && change.list_changed_fields().contains(&"height")
        };
        diff.0.iter().any(changes_room) || records.any(|ids| ids.iter().any(|id| changed.contains(id)))
    };
    let mut conflicts = match rooms[..] {
        [] if !is_structural => return Vec::new(),
        [Some(room)] if !is_structural => checks::find_room_conflicts(&cx.get_layout(), room),
        _ => checks::find_conflicts(&cx.get_layout()),
    };
    conflicts.retain(|conflict| match conflict.severity {
        Severity::Hint => false,
        Severity::Error if is_structural => true,
        _ if is_structural && conflict.kind == ConflictKind::Unreachable => true,
        _ if is_structural && conflict.room.as_ref().is_some_and(is_reshaped) => true,
        _ => conflict.items.iter().any(|id| changed.contains(id)),
    });
    conflicts
}

pub(crate) fn list_error_keys(cx: &ToolContext, diff: &Diff) -> Vec<String> {
    let errors = find_diff_conflicts(cx, diff).into_iter().filter(|conflict| conflict.severity == Severity::Error);
    errors.map(|conflict| conflict.key).collect()
}

/// Adds `conflicts` for `diff` to `result`, unless the tool's output already has that field.
pub(super) fn add_conflicts(result: &mut Value, cx: &ToolContext, diff: &Diff) {
    if !result["conflicts"].is_null() {
        return;
    }
    let conflicts = find_diff_conflicts(cx, diff);
    if !conflicts.is_empty() && result["hint"].is_null() {
        result["hint"] = "get_conflicts gives a fix for each conflict that has one.".into();
    }
    result["conflicts"] = json!([]);
    let (rows, omitted_count) = list_existing_conflicts(result, &conflicts);
    result["conflicts"] = json!(rows);
    if omitted_count > 0 {
        result["more_conflicts"] = omitted_count.into();
    }
}
