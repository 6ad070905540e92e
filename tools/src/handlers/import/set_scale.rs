use alcove_floorplan::warnings::raise_warnings;
use alcove_geometry::{layout::rescale::rescale_home, plan::spans::select_measured_span};
use alcove_protocol::tools::import::{SetScale, SetScaleOutput};
use alcove_scene::LengthSource;

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<SetScale>(ToolGroup::Build) }

/// A scale that was not a guess is seldom wrong by more than this fraction.
const MAX_EXPECTED_ERROR: f64 = 0.08;
const MAX_FACTOR: f64 = 20.0;

fn compute_factor(input: &SetScale, cx: &ToolContext) -> Result<f64> {
    let (axis, length_cm) = match (input.width_cm, input.depth_cm, input.factor) {
        (Some(width_cm), None, None) => (0, width_cm),
        (None, Some(depth_cm), None) => (1, depth_cm),
        (None, None, Some(factor)) => return Ok(factor),
        (width_cm, depth_cm, factor) => {
            let parameters =
                [("width_cm", width_cm.is_some()), ("depth_cm", depth_cm.is_some()), ("factor", factor.is_some())];
            return Err(ToolError::from_exclusive_parameters(
                &parameters,
                "To change one room alone, use update_room.",
            ));
        }
    };
    let room = cx.find_room(input.room.as_deref().ok_or_else(|| ToolError::missing_parameter("room"))?)?;
    let factor = length_cm * 10.0 / select_measured_span(&room.outer, axis, length_cm * 10.0);
    if !(1.0 / MAX_FACTOR..=MAX_FACTOR).contains(&factor) {
        let requirement = format!("be within {MAX_FACTOR} times the room's present size");
        return Err(ToolError::invalid_parameter(
            ["width_cm", "depth_cm"][axis],
            &requirement,
            length_cm,
            "Check the unit.",
        ));
    }
    Ok(factor)
}

impl EditTool for SetScale {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SetScaleOutput>> {
        let factor = compute_factor(&self, cx)?;
        let measure_area = |cx: &ToolContext| cx.plan.rooms.iter().map(|room| room.area).sum::<f64>();
        let old_area = measure_area(cx);
        let was_guessed = cx.home.levels.values().any(|level| level.plan_source == LengthSource::Default);
        rescale_home(&mut cx.home, &cx.plan, factor);
        cx.normalize_draft()?;
        if !cx.home.settings.import_warnings.is_empty() {
            raise_warnings(&mut cx.home, &cx.plan);
        }
        let area = measure_area(cx);
        let [from, to] = [old_area, area].map(|area| cx.get_display_units().format_area(area));
        let note = (!was_guessed && (factor - 1.0).abs() > MAX_EXPECTED_ERROR).then(|| {
            format!("That changes the home from {from} to {to}. Check that the size is from wall to wall, in that direction.")
        });
        let output =
            SetScaleOutput { factor: (factor * 1e4).round() / 1e4, area_m2: (area / 1e5).round() / 10.0, note };
        Ok(EditResult::new(format!("Corrected the scale, from {from} to {to}"), output))
    }
}
