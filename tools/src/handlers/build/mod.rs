//! Tools that change the building: rooms, walls, openings and levels.

mod add_opening;
mod apply_template;
mod create_room;
mod edit_level;
mod edit_walls;
mod move_opening;
mod opening;
mod remove_opening;
mod set_underlay;
mod update_room;

use alcove_geometry::{
    labels,
    plan::{RoomShape, WallRun},
    renovation::structure::removes_bearing_wall,
};
use alcove_protocol::tools::build::EditWallsOutput;
use alcove_scene::{WallKind, quantities::ENGINEER_ADVICE};

use crate::prelude::*;

const MAX_ROOM_LIST_CHARS: usize = 600;

/// Unwraps the parameter `name`, which the schema lists as optional but the requested action needs.
fn require_parameter<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| ToolError::missing_parameter(name))
}

/// Finds the sides of `room` that match `name` (`north`, `north-2` or a wall id), longest first and dividers last.
fn find_wall_runs_by_name<'a>(room: &'a RoomShape, name: &str) -> Result<Vec<&'a WallRun>> {
    let mut runs: Vec<_> = room.runs.iter().filter(|run| run.matches_name(name)).collect();
    runs.sort_by_key(|run| (run.kind == WallKind::Divider, -round_to_mm(run.get_length())));
    if runs.is_empty() {
        return Err(ToolError::not_found(
            "wall of that room",
            name,
            room.runs.iter().map(|run| (run.name.as_str(), "")),
        ));
    }
    Ok(runs)
}

fn find_wall_run_by_name<'a>(room: &'a RoomShape, name: &str) -> Result<&'a WallRun> {
    Ok(find_wall_runs_by_name(room, name)?[0])
}

fn find_wall_id(cx: &ToolContext, reference: &str) -> Result<Id> {
    let id = cx.find_object(reference).ok().filter(|id| cx.home.walls.contains(id));
    id.ok_or_else(|| {
        let detail = format!("\"{}\" is not a wall's id.", truncate_with_ellipsis(reference, 40));
        ToolError::new(
            ErrorKind::NotFound,
            detail,
            "Give `room` too, and then `wall` may be north, east, south or west.",
        )
        .with_parameter("wall")
    })
}

/// The room's name with its article, such as "the bedroom".
fn format_room_name(cx: &ToolContext, id: &str) -> String {
    cx.home.rooms.get(id).map_or_else(|| "the room".into(), |room| labels::format_definite_name(&room.name))
}

/// Describes the room `id`, with `enclosed: false` if its walls do not close.
fn describe_room_by_id(cx: &ToolContext, id: &Id) -> RoomDetails {
    match cx.plan.get_room(id) {
        Some(shape) => describe_room(cx, shape),
        None => RoomDetails { id: id.clone(), enclosed: Some(false), ..Default::default() },
    }
}

/// The result of an edit to walls: the rooms whose shape differs from that in `before`.
fn report_reshaped_rooms(
    summary: String,
    before: std::sync::Arc<alcove_geometry::Plan>,
    is_removal: bool,
    note: Option<String>,
) -> EditResult<EditWallsOutput> {
    EditResult::from_output_builder(summary, move |cx| {
        let is_changed =
            |id: &&Id| before.get_room(id).map(|room| &room.outer) != cx.plan.get_room(id).map(|room| &room.outer);
        let rows = cx.home.rooms.iter_ids().filter(is_changed).map(|id| describe_room_by_id(cx, id));
        let (rooms, more_rooms) = truncate_rows(&EditWallsOutput::default(), rows, MAX_ROOM_LIST_CHARS);
        let advice = (is_removal && removes_bearing_wall(&before, &cx.plan)).then(|| ENGINEER_ADVICE.into());
        EditWallsOutput { rooms, more_rooms, advice, note }
    })
}
