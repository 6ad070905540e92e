use alcove_geometry::checks::{self, Severity};
use alcove_protocol::tools::checks::{DismissConflict, DismissConflictOutput};
use alcove_scene::DismissedWarning;

use super::find_conflict;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<DismissConflict>(ToolGroup::Furnish) }

impl EditTool for DismissConflict {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<DismissConflictOutput>> {
        let layout = cx.get_layout();
        let conflict = find_conflict(
            if self.restore { checks::find_dismissed_conflicts(&layout) } else { checks::find_conflicts(&layout) },
            &self.conflict,
        )?;
        if conflict.severity == Severity::Error {
            let detail = format!("An error cannot be dismissed. {}", conflict.detail);
            return Err(ToolError::invalid(detail, "Use fix_conflict, or move the piece."));
        }
        cx.home.dismissed.retain(|_, dismissal| dismissal.conflict != conflict.key);
        if self.restore {
            return Ok(EditResult::new(
                format!("Brought back: {}", conflict.detail),
                DismissConflictOutput { restored: Some(conflict.key), dismissed: None },
            ));
        }
        let id = cx.home.allocate_id("dismissed");
        cx.home
            .dismissed
            .insert(id, DismissedWarning { conflict: conflict.key.clone(), cause: conflict.compute_fingerprint() });
        Ok(EditResult::new(
            format!("Dismissed: {}", conflict.detail),
            DismissConflictOutput { dismissed: Some(conflict.key), restored: None },
        ))
    }
}
