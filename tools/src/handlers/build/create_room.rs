use alcove_floorplan::outline::parse_purpose;
use alcove_geometry::{
    primitives::polygon::Bounds,
    walls::{self, FloorOutline, Notch, WallSpec},
};
use alcove_protocol::tools::build::{CreateRoom, CreateRoomOutput, PlanPoint};
use alcove_scene::{Home, OpeningKind, RoomType, WallKind};
use alcove_shapes::palette;
use glam::DVec2;

use super::{describe_room_by_id, find_wall_runs_by_name, format_room_name, require_parameter};
use crate::{prelude::*, services::placement::convert_cm_to_mm};

inventory::submit! { ToolDefinition::from_edit::<CreateRoom>(ToolGroup::Build).with_effect(ToolEffect::Additive) }

/// The gap between the existing walls and a new room that has no requested position.
const DETACHED_ROOM_GAP_MM: f64 = 1000.0;
const MAX_PLACEMENTS: usize = 24;
const MIN_NOTCH_MM: f64 = 20.0;
/// The minimum width that a notch leaves of each arm of an L.
const MIN_ARM_WIDTH_MM: f64 = 200.0;

/// The inside corners of a room, and the position of a door to the adjacent room.
type RoomPlacement = (Vec<DVec2>, Option<DVec2>);

fn build_footprint(input: &CreateRoom) -> Result<FloorOutline> {
    let size =
        DVec2::new(require_parameter(input.width_cm, "width_cm")?, require_parameter(input.depth_cm, "depth_cm")?)
            * 10.0;
    let notch = input.notch.as_ref().map(|cutout| Notch {
        corner: [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)][cutout.corner as usize].into(),
        size: DVec2::new(cutout.width_cm, cutout.depth_cm) * 10.0,
    });
    if notch.is_some_and(|notch| {
        notch.size.min_element() < MIN_NOTCH_MM || (size - notch.size).min_element() < MIN_ARM_WIDTH_MM
    }) {
        let [width, depth] = (size - MIN_ARM_WIDTH_MM).to_array().map(to_cm);
        return Err(ToolError::invalid(
            "That notch does not fit the room.",
            format!("Make it from 2 by 2 to {width} by {depth} cm."),
        )
        .with_parameter("notch"));
    }
    Ok(FloorOutline { size, notch })
}

/// Returns the room's level and its candidate placements, best first.
fn list_placements(input: &CreateRoom, cx: &ToolContext) -> Result<(Id, Vec<RoomPlacement>)> {
    let level = cx.find_level(input.level.as_deref())?;
    if let Some(corners) = input.corners.as_ref().filter(|corners| !corners.is_empty()) {
        return Ok((level, vec![(corners.iter().map(|corner| corner.to_mm()).collect(), None)]));
    }
    let floor = build_footprint(input)?;
    let Some(neighbor) = input.next_to.as_deref().map(|room| cx.find_room(room)).transpose()? else {
        let wall_bounds =
            Bounds::from_points(cx.plan.walls.iter().filter(|wall| wall.level == level).flat_map(|wall| wall.line));
        let free_corner = if wall_bounds.is_empty() {
            DVec2::ZERO
        } else {
            DVec2::new(wall_bounds.max.x + DETACHED_ROOM_GAP_MM, wall_bounds.min.y)
        };
        let corner = input.at.map_or(free_corner, PlanPoint::to_mm);
        return Ok((level, vec![(floor.to_ring(corner + floor.size / 2.0, DVec2::X), None)]));
    };
    let runs = match &input.side {
        Some(side) => find_wall_runs_by_name(neighbor, side)?,
        None => neighbor.runs.iter().collect(),
    };
    let offset = input.offset_cm.map(|offset| offset * 10.0);
    let beside = runs.into_iter().flat_map(|run| floor.list_adjacent_placements(&cx.plan, neighbor, run, offset));
    let placements: Vec<_> = beside.take(MAX_PLACEMENTS).map(|(ring, door)| (ring, Some(door))).collect();
    if placements.is_empty() {
        let is_free = |id: &Id| cx.plan.get_wall(id).is_some_and(|wall| wall.rooms.contains(&None));
        let free = neighbor.runs.iter().filter(|run| run.walls.iter().any(is_free)).map(|run| &run.name);
        let detail = format!("There is no outside wall there on {}.", format_room_name(cx, &neighbor.id));
        return Err(ToolError::blocked(detail, "Choose another side or offset.")
            .with_field("alternatives", free.collect::<Vec<_>>()));
    }
    Ok((neighbor.level.clone(), placements))
}

impl EditTool for CreateRoom {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<CreateRoomOutput>> {
        if self.next_to.is_none() && (self.door.is_some() || self.side.is_some()) {
            return Err(ToolError::invalid(
                "`side` and `door` need a neighbour.",
                "Add `next_to`, or use add_opening.",
            )
            .with_parameter("next_to"));
        }
        let purpose = self.purpose.or_else(|| parse_purpose(self.name.as_deref()?)).unwrap_or_default();
        let name = self.name.as_deref().map_or(purpose.get_label(), str::trim);
        let default_spec =
            WallSpec::from_kind(if purpose == RoomType::Balcony { WallKind::Railing } else { WallKind::Solid });
        let wall_spec =
            WallSpec { thickness: self.thickness_cm.map_or(default_spec.thickness, convert_cm_to_mm), ..default_spec };
        let (level, placements) = list_placements(&self, cx)?;
        let try_placement = |(ring, door): &RoomPlacement| -> Result<(Home, Id, Option<Id>)> {
            let mut home = cx.home.clone();
            let room = walls::add_room_with_spec(&mut home, &level, name, purpose, ring, wall_spec)?;
            let add = |(kind, near): (OpeningKind, _)| {
                walls::add_opening(&mut home, &level, kind, near, kind.get_default_size().0)
            };
            let door = self.door.zip(*door).map(add).transpose()?;
            Ok((home, room, door))
        };
        let first = try_placement(&placements[0]);
        let (home, id, door) = first
            .or_else(|error| placements[1..].iter().find_map(|placement| try_placement(placement).ok()).ok_or(error))?;
        let palette = palette::get_home_palette(&home);
        cx.home = home;
        if let Some(opening) = door.as_ref().and_then(|door| cx.home.openings.get_mut(door)) {
            opening.width_source = alcove_scene::LengthSource::Default;
        }
        if let Some(room) = cx.home.rooms.get_mut(&id) {
            (room.floor, room.walls) = (palette.get_floor_finish(purpose), palette.get_wall_finish(purpose));
        }
        Ok(EditResult::from_output_builder(format!("Added {}", format_room_name(cx, &id)), move |cx| {
            let opening = door.and_then(|door| super::opening::describe_opening(cx, &door, Some(&id)));
            CreateRoomOutput { room: describe_room_by_id(cx, &id), opening }
        }))
    }
}
