use alcove_protocol::{
    messages::{TabCommand, ViewKind},
    tools::view::{SetView, SetViewOutput},
};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<SetView>(ToolGroup::View) }

impl ViewTool for SetView {
    fn run(self, cx: &mut ToolContext) -> Result<SetViewOutput> {
        let room = cx.find_room_or_all(self.room.as_deref())?.map(|room| (room.id.clone(), room.level.clone()));
        let mut level = cx.find_level(self.level.as_deref())?;
        if let Some((room, room_level)) = &room {
            if self.level.is_some() && *room_level != level {
                let requirement = format!("be {room_level}, the level of {room}");
                return Err(ToolError::invalid_parameter("level", &requirement, &self.level, "Leave `level` out."));
            }
            level = room_level.clone();
        }
        let room = room.map(|(id, _)| id);
        let has_angle = self.heading.or(self.tilt).is_some();
        if has_angle && self.view == Some(ViewKind::Plan) {
            let requirement = "be dollhouse or walk if `heading` or `tilt` is given";
            return Err(ToolError::invalid_parameter("view", requirement, "plan", "The plan cannot be turned."));
        }
        let current_view = cx.tab.as_ref().map(|tab| tab.view);
        let view = self.view.or((has_angle && current_view == Some(ViewKind::Plan)).then_some(ViewKind::Dollhouse));
        if !has_angle || view.is_some() || room.is_some() || self.level.is_some() {
            cx.queue_command(TabCommand::SetView { view, level: Some(level.clone()), room: room.clone() })?;
        }
        if has_angle {
            cx.queue_command(TabCommand::TurnCamera { yaw: self.heading, pitch: self.tilt })?;
        }
        Ok(SetViewOutput { view: view.or(current_view), level, room })
    }
}
