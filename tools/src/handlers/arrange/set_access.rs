use alcove_protocol::tools::delivery::{SetAccess, SetAccessOutput};
use alcove_scene::{Lift, Size, Stairwell};

use crate::{prelude::*, services::placement::convert_cm_to_mm};

inventory::submit! { ToolDefinition::from_edit::<SetAccess>(ToolGroup::Furnish) }

/// Makes the opening `name` the home's only entrance.
fn set_entrance(cx: &mut ToolContext, name: &str) -> Result<()> {
    let entrance = cx.find_opening(name)?;
    if !cx.home.openings.get(&entrance).is_some_and(|opening| opening.kind.is_passable()) {
        let doors: Vec<_> = cx.plan.iter_exterior_doors().map(|door| &door.id).collect();
        return Err(ToolError::invalid_parameter("entrance", "be a door, and not a window", name, "Name a door.")
            .with_field("alternatives", doors));
    }
    for id in cx.home.openings.iter_ids().cloned().collect::<Vec<_>>() {
        if let Some(opening) = cx.home.openings.get_mut(&id) {
            opening.entrance = id == entrance;
        }
    }
    Ok(())
}

impl EditTool for SetAccess {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SetAccessOutput>> {
        if self == Self::default() {
            return Err(ToolError::invalid(
                "The call says nothing about the way in.",
                "Give `entrance`, `lift` or `stairs`.",
            ));
        }
        if let Some(name) = &self.entrance {
            set_entrance(cx, name)?;
        }
        let lift = self.lift.map(|lift| Lift {
            cabin: Size::new(
                convert_cm_to_mm(lift.width_cm),
                convert_cm_to_mm(lift.depth_cm),
                convert_cm_to_mm(lift.height_cm),
            ),
            door_width: convert_cm_to_mm(lift.door_width_cm),
            door_height: convert_cm_to_mm(lift.door_height_cm),
        });
        let stairs = self.stairs.map(|stairs| Stairwell {
            width: convert_cm_to_mm(stairs.width_cm),
            landing: convert_cm_to_mm(stairs.landing_cm),
            headroom: convert_cm_to_mm(stairs.headroom_cm),
        });
        let access = &mut cx.home.settings.access;
        access.lift = lift.or(access.lift.filter(|_| !self.no_lift));
        access.stairs = stairs.or(access.stairs.filter(|_| !self.no_stairs));
        let (has_lift, has_stairs) = (access.lift.is_some(), access.stairs.is_some());
        let entrances =
            cx.home.openings.iter().filter(|(_, opening)| opening.entrance).map(|(id, _)| id.clone()).collect();
        let summary =
            if self.entrance.is_some() { "Marked the front door" } else { "Described the way to the front door" };
        Ok(EditResult::new(summary, SetAccessOutput { entrances, has_lift, has_stairs }))
    }
}
