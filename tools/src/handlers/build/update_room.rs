use alcove_geometry::{plan::RoomShape, walls};
use alcove_protocol::tools::build::{CeilingSlope, UpdateRoom, UpdateRoomOutput};
use alcove_scene::Slope;
use alcove_shapes::palette;
use glam::DVec2;

use super::{describe_room_by_id, find_wall_run_by_name, format_room_name};
use crate::{prelude::*, services::placement::convert_cm_to_mm};

inventory::submit! { ToolDefinition::from_edit::<UpdateRoom>(ToolGroup::Build).with_consequential_hint() }

/// A wall within about 45° of an axis counts as parallel to it.
const MIN_AXIS_COSINE: f64 = 0.7;

impl EditTool for UpdateRoom {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<UpdateRoomOutput>> {
        let id = cx.find_room_id(&self.room)?;
        let label = format_room_name(cx, &id);
        if self.remove == Some(true) {
            walls::remove_room(&mut cx.home, &id)?;
            return Ok(EditResult::new(format!("Removed {label}"), UpdateRoomOutput { room: None, removed: Some(id) }));
        }
        for (axis, requested) in [(DVec2::X, self.width_cm), (DVec2::Y, self.depth_cm)] {
            if let Some(requested) = requested {
                let room = cx.find_room(&id)?.clone();
                resize_room(cx, &room, axis, requested * 10.0)?;
                cx.normalize_draft()?;
            }
        }
        let slope = |slope: &CeilingSlope| {
            let wall = find_wall_run_by_name(cx.find_room(&id)?, &slope.wall)?.walls[0].clone();
            Ok(Slope { wall, knee: convert_cm_to_mm(slope.knee_cm), run: convert_cm_to_mm(slope.run_cm) })
        };
        let slopes = self.slopes.map(|all| all.iter().map(slope).collect::<Result<Vec<_>>>()).transpose()?;
        let palette = palette::get_home_palette(&cx.home);
        let mut room = cx.home.rooms.get(&id).cloned().ok_or_else(|| ToolError::not_found("room", &id, []))?;
        if let Some(purpose) = self.purpose.filter(|purpose| *purpose != room.purpose) {
            // A default name and a default floor follow the new purpose.
            if room.name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ') == room.purpose.get_label()
                && room.purpose.get_label() != purpose.get_label()
            {
                room.name = walls::find_unused_room_name(&cx.home, purpose.get_label());
            }
            if [palette.get_floor_finish(room.purpose), room.purpose.get_default_floor()].contains(&room.floor) {
                room.floor = palette.get_floor_finish(purpose);
            }
            room.purpose = purpose;
        }
        room.name = self.name.as_deref().map_or(room.name, |name| name.trim().into());
        room.ceiling = self.ceiling_cm.map(convert_cm_to_mm).or(room.ceiling);
        room.skirting = self.skirting_cm.map_or(room.skirting, convert_cm_to_mm);
        let ceiling = room.ceiling.or(cx.home.levels.get(&room.level).map(|level| level.height)).unwrap_or_default();
        if slopes.iter().flatten().any(|slope| slope.knee >= ceiling) {
            let suggestion = format!("Give a height below {}.", cx.home.settings.units.format_length(ceiling));
            return Err(
                ToolError::invalid("A slope must start lower than the ceiling.", suggestion).with_parameter("knee_cm")
            );
        }
        room.slopes = slopes.unwrap_or(room.slopes);
        let summary = match (&self.name, self.width_cm.or(self.depth_cm)) {
            (Some(_), _) => format!("Renamed {label} to \"{}\"", room.name),
            (_, Some(_)) => format!("Resized {label}"),
            _ => format!("Changed {label}"),
        };
        cx.home.rooms.insert(id.clone(), room);
        Ok(EditResult::from_output_builder(summary, move |cx| {
            let mut room = describe_room_by_id(cx, &id);
            if let Some(shape) = cx.plan.get_room(&id) {
                let lowest = shape.get_min_ceiling(&shape.outer);
                room.ceiling_cm = Some(Centimeters::from_mm(shape.ceiling));
                room.lowest_cm = Some(Centimeters::from_mm(lowest));
            }
            UpdateRoomOutput { room: Some(room), removed: None }
        }))
    }
}

/// Resizes `room` to `requested` mm along `axis`, by changing the longest wall that is roughly parallel to it.
fn resize_room(cx: &mut ToolContext, room: &RoomShape, axis: DVec2, requested: f64) -> Result<()> {
    let along = room.runs.iter().filter(|run| run.get_direction().dot(axis).abs() > MIN_AXIS_COSINE);
    let run = along.max_by(|a, b| a.get_length().total_cmp(&b.get_length()));
    let run = run
        .ok_or_else(|| ToolError::invalid("No wall of that room runs that way.", "Move its walls with edit_walls."))?;
    let size = room.measure_size().dot(axis);
    Ok(walls::set_run_length(&mut cx.home, room, run, run.get_length() + requested - size)?)
}
