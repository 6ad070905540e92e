use alcove_geometry::{
    Layout,
    checks::{self, Conflict, ConflictCause, ConflictFix, Severity, fixes},
};
use alcove_protocol::tools::checks::{FixConflict, FixConflictOutput};

use super::{find_conflict, list_conflicts, resolve_room_scope};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<FixConflict>(ToolGroup::Furnish) }

const MAX_MOVE_LIST_CHARS: usize = 500;

impl EditTool for FixConflict {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<FixConflictOutput>> {
        let layout = cx.get_layout();
        let (room, applied) = match self.conflict.filter(|reference| !reference.trim().eq_ignore_ascii_case("all")) {
            Some(reference) => {
                let conflict = find_conflict(checks::find_conflicts(&layout), &reference)?;
                let fix = fixes::find_fix(&layout, &conflict)
                    .ok_or_else(|| build_unfixable_error(&layout, conflict.clone()))?;
                (conflict.room, vec![fix])
            }
            None => {
                let room = resolve_room_scope(cx, self.room.as_deref())?;
                let applied = find_all_fixes(&layout, room.as_ref())?;
                (room, applied)
            }
        };
        for (id, item) in applied.iter().flat_map(|fix| &fix.changes) {
            cx.home.items.insert(id.clone(), item.clone());
        }
        let summary = match &applied[..] {
            [fix] => format!("Fixed a conflict: {}", fix.description.trim_end_matches('.')),
            _ => format!("Fixed {} conflicts", applied.len()),
        };
        Ok(EditResult::from_output_builder(summary, move |cx| {
            let remaining = list_furniture_conflicts(&cx.get_layout(), room.as_ref());
            let mut output = FixConflictOutput { fixed: applied.len(), left: remaining.len(), ..Default::default() };
            (output.moves, output.more_moves) =
                truncate_rows(&output, applied.into_iter().map(|fix| fix.description), MAX_MOVE_LIST_CHARS);
            (output.conflicts, output.more_conflicts) = describe::list_existing_conflicts(&output, &remaining);
            output
        }))
    }
}

/// The errors and warnings that furniture causes.
fn list_furniture_conflicts(layout: &Layout, room: Option<&Id>) -> Vec<Conflict> {
    let mut conflicts = list_conflicts(layout, room);
    conflicts.retain(|conflict| conflict.cause == ConflictCause::Furniture && conflict.severity > Severity::Hint);
    conflicts
}

fn find_all_fixes(layout: &Layout, room: Option<&Id>) -> Result<Vec<ConflictFix>> {
    let applied = fixes::find_all_fixes(layout, room.map(Id::as_str));
    match list_furniture_conflicts(layout, room).into_iter().next() {
        Some(worst) if applied.is_empty() => Err(build_unfixable_error(layout, worst)),
        _ => Ok(applied),
    }
}

fn build_unfixable_error(layout: &Layout, mut conflict: Conflict) -> ToolError {
    fixes::attach_fixes(layout, std::slice::from_mut(&mut conflict));
    let is_locked = conflict.items.iter().filter_map(|id| layout.get_item(id)).any(|item| item.item.locked);
    let suggestion = match conflict.cause {
        ConflictCause::Building => "The building causes it: change the walls or doors, or dismiss it.",
        ConflictCause::Furniture if is_locked => "Unlock a piece, or take one out.",
        ConflictCause::Furniture => "Rearrange the room, or take a piece out.",
    };
    ToolError::blocked(
        format!("No single move clears this. {}", conflict.detail),
        conflict.advice.unwrap_or(suggestion.into()),
    )
}
