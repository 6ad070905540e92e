//! Tools that plan and price a renovation.

mod annotate_plan;
mod get_quantities;
mod get_works;
mod plan_electrical;
mod set_rate;

use alcove_geometry::renovation::Baseline;

use crate::prelude::*;

fn require_baseline(cx: &ToolContext) -> Result<Baseline> {
    Baseline::from_home(&cx.home).ok_or_else(|| {
        let suggestion = match cx.is_called_by_person() {
            true => "Mark the home as it stands, and then make the changes.",
            false => "Call set_baseline first, and then make the changes.",
        };
        ToolError::unavailable("The home has no baseline.", suggestion)
    })
}
