use alcove_geometry::checks::{self, ClearanceProfile};
use alcove_protocol::tools::checks::{SetAccessibilityMode, SetAccessibilityModeOutput, TurningSpaceRow};

use super::count_conflicts;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<SetAccessibilityMode>(ToolGroup::View) }

const MAX_TURNING_LIST_CHARS: usize = 600;

impl EditTool for SetAccessibilityMode {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SetAccessibilityModeOutput>> {
        cx.home.settings.accessibility = self.profile;
        let (clearances, layout) = (ClearanceProfile::from_accessibility(self.profile), cx.get_layout());
        let conflicts = checks::find_conflicts(&layout);
        let mut output = SetAccessibilityModeOutput {
            profile: self.profile,
            path_cm: Centimeters::from_mm(clearances.route.comfortable),
            turning_cm: clearances.turning.map(|turn| Centimeters::from_mm(turn.size)),
            counts: count_conflicts(&conflicts),
            hint: "This is advice, not a finding of compliance. get_conflicts lists what falls short.".into(),
            ..Default::default()
        };
        let rows = checks::find_turning_spaces(&layout).into_iter().map(|space| TurningSpaceRow {
            room: space.room,
            largest_cm: Centimeters::from_mm(space.size),
            enough: space.is_sufficient,
        });
        (output.turning, output.more_turning) = truncate_rows(&output, rows, MAX_TURNING_LIST_CHARS);
        (output.conflicts, output.more_conflicts) = describe::list_existing_conflicts(&output, &conflicts);
        Ok(EditResult::new(format!("Set the clearances to {}", clearances.name), output))
    }
}
