use std::cmp::Reverse;

use alcove_geometry::{
    Layout,
    checks::{self, Conflict, ConflictCause, fixes},
};
use alcove_protocol::tools::checks::{ConflictDetails, GetConflicts, GetConflictsOutput};

use super::{count_conflicts, list_conflicts, resolve_room_scope};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetConflicts>(ToolGroup::Read) }

impl QueryTool for GetConflicts {
    fn run(self, cx: &ToolContext) -> Result<GetConflictsOutput> {
        let (layout, room) = (cx.get_layout(), resolve_room_scope(cx, self.room.as_deref())?);
        let mut conflicts = if self.dismissed {
            checks::find_dismissed_conflicts(&layout)
        } else {
            list_conflicts(&layout, room.as_ref())
        };
        conflicts.retain(|conflict| room.as_ref().is_none_or(|room| conflict.involves_room(&layout, room)));
        if let Some((id, _)) = self.item.map(|reference| cx.find_item(&reference)).transpose()? {
            conflicts.retain(|conflict| conflict.items.contains(&id));
        }
        // Sort by severity alone, so that the building's warnings come before the furniture's hints.
        conflicts.sort_by_key(|conflict| Reverse(conflict.severity));
        let mut output = GetConflictsOutput { counts: count_conflicts(&conflicts), ..Default::default() };
        let mut pager = Pager::new(&output, self.cursor);
        for conflict in conflicts {
            let list =
                if conflict.cause == ConflictCause::Building { &mut output.building } else { &mut output.conflicts };
            // Finding a fix is slow, so it is done only for the rows of this page.
            list.extend(pager.take_row(|| describe_with_fix(&layout, conflict)));
        }
        output.next_page = pager.into_next_page();
        Ok(output)
    }
}

fn describe_with_fix(layout: &Layout, mut conflict: Conflict) -> ConflictDetails {
    fixes::attach_fixes(layout, std::slice::from_mut(&mut conflict));
    ConflictDetails {
        summary: describe::describe_conflict(&conflict),
        room: conflict.room,
        fix: conflict.fix.map(|fix| fix.description),
        advice: conflict.advice,
    }
}
