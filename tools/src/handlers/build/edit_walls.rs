use alcove_geometry::{
    layout::new_walls::move_items_out_of_new_walls,
    plan::{CompassDirection, RoomShape, WallRun},
    primitives::{convex::project_points, footprint::compute_footprint},
    walls::{self, WallChange, WallSpec},
};
use alcove_protocol::tools::build::{EditWalls, EditWallsOutput, PlanPoint, WallAction};
use alcove_scene::{Home, WallKind};
use glam::DVec2;

use super::{find_wall_id, find_wall_run_by_name, format_room_name, report_reshaped_rooms, require_parameter};
use crate::{
    prelude::*,
    services::placement::{convert_cm_to_mm, format_item_list},
};

inventory::submit! { ToolDefinition::from_edit::<EditWalls>(ToolGroup::Build).with_consequential_hint() }

/// A wall moves only in a direction within 60° of its normal.
const MIN_NORMAL_COSINE: f64 = 0.5;
/// A split without a distance tries this many on each side of the middle, up to this fraction of the way to the wall.
const MAX_SPLIT_STEPS: u32 = 30;
const MAX_SPLIT_OFFSET: f64 = 0.7;
/// A split without a wall is not measured from a side that is shorter than this fraction of the longest.
const MIN_MAJOR_RUN_FRACTION: f64 = 0.25;

/// The walls that a call names.
struct WallSelection {
    walls: Vec<Id>,
    side: Option<(RoomShape, WallRun)>,
    label: String,
}

fn resolve_walls(input: &EditWalls, cx: &ToolContext) -> Result<WallSelection> {
    let wall = require_parameter(input.wall.as_deref(), "wall")?;
    let mut selection = match input.room.as_deref().map(|room| cx.find_room(room)).transpose()? {
        Some(room) => {
            let run = find_wall_run_by_name(room, wall)?;
            let walls = Some(walls::list_run_walls(&cx.home, run)).filter(|walls| !walls.is_empty());
            let label = format!("{} of {}", run.get_label(), format_room_name(cx, &room.id));
            WallSelection { walls: walls.unwrap_or(run.walls.clone()), side: Some((room.clone(), run.clone())), label }
        }
        None => WallSelection { walls: vec![find_wall_id(cx, wall)?], side: None, label: "a wall".into() },
    };
    if input.whole_line == Some(true) {
        selection.walls = walls::find_collinear_walls(&cx.home, &selection.walls[0]);
    }
    Ok(selection)
}

fn get_wall_spec(input: &EditWalls) -> WallSpec {
    let default_spec = WallSpec::from_kind(input.kind.unwrap_or_default());
    let thickness = input.thickness_cm.map(convert_cm_to_mm).filter(|_| default_spec.kind != WallKind::Divider);
    WallSpec { thickness: thickness.unwrap_or(default_spec.thickness), ..default_spec }
}

fn move_wall(input: &EditWalls, cx: &mut ToolContext) -> Result<String> {
    let (selection, distance_mm) = (resolve_walls(input, cx)?, require_parameter(input.by_cm, "by_cm")? * 10.0);
    let [start, end] = walls::get_wall_line(&cx.home, &selection.walls[0]).unwrap_or_default();
    let right = (end - start).normalize_or_zero().perp();
    let direction = match &input.towards {
        Some(word) => {
            let all = CompassDirection::ALL.map(|side| (side.as_str(), ""));
            let side =
                CompassDirection::from_name(word.trim()).ok_or_else(|| ToolError::not_found("direction", word, all))?;
            side.to_direction(cx.home.settings.north)
        }
        None => selection.side.map_or(right, |(_, run)| -run.get_inward_normal()),
    };
    if direction.dot(right).abs() < MIN_NORMAL_COSINE {
        return Err(ToolError::invalid("That way runs along the wall.", "Move it across itself, or use set_length.")
            .with_parameter("towards"));
    }
    let direction = right * direction.dot(right).signum();
    let shift = |home: &mut Home, distance_mm: f64| walls::move_walls(home, &selection.walls, direction * distance_mm);
    shift(&mut cx.home, distance_mm).map_err(|error| {
        let max_distance =
            walls::find_max_valid_distance(distance_mm, |distance_mm| shift(&mut cx.home.clone(), distance_mm).is_ok());
        ToolError::invalid(
            error.detail,
            format!("It can move {} that way.", cx.home.settings.units.format_length(max_distance.abs())),
        )
        .with_parameter("by_cm")
    })?;
    Ok(format!("Moved {} by {}", selection.label, cx.home.settings.units.format_length(distance_mm.abs())))
}

fn set_wall_length(input: &EditWalls, cx: &mut ToolContext) -> Result<String> {
    let (selection, requested) = (resolve_walls(input, cx)?, require_parameter(input.length_cm, "length_cm")? * 10.0);
    match &selection.side {
        Some((room, run)) => walls::set_run_length(&mut cx.home, room, run, requested)?,
        None => walls::set_wall_length(&mut cx.home, &selection.walls[0], requested)?,
    }
    Ok(format!("Made {} {} long", selection.label, cx.home.settings.units.format_length(requested)))
}

fn update_wall_properties(input: &EditWalls, cx: &mut ToolContext) -> Result<String> {
    let selection = resolve_walls(input, cx)?;
    let change = WallChange {
        kind: input.kind,
        thickness: input.thickness_cm.map(convert_cm_to_mm).filter(|_| input.kind != Some(WallKind::Divider)),
        height: input.height_cm.map(|height| Some(convert_cm_to_mm(height)).filter(|height| *height > 0)),
        fixed_room: selection.side.map(|(room, _)| room.id),
    };
    walls::change_walls(&mut cx.home, &selection.walls, &change)?;
    Ok(format!("Changed {}", selection.label))
}

/// How far `room` extends from the line of `run`.
fn measure_room_depth(room: &RoomShape, run: &WallRun) -> f64 {
    room.outer.iter().map(|corner| run.get_inward_normal().dot(*corner - run.start)).fold(0.0, f64::max)
}

/// The distance from `run`, nearest to the middle of `room`, at which a new wall meets no door or window, and if
/// possible no fixture or locked item.
fn find_split_distance(home: &Home, room: &RoomShape, run: &WallRun, spec: WallSpec) -> f64 {
    let middle = (measure_room_depth(room, run) - f64::from(spec.thickness)) / 2.0;
    let offsets =
        (0..=MAX_SPLIT_STEPS).map(|step| f64::from(step) / f64::from(MAX_SPLIT_STEPS) * middle * MAX_SPLIT_OFFSET);
    let mut distances = Vec::from_iter(offsets.flat_map(|offset| [middle - offset, middle + offset]).map(f64::round));
    let fixed_items = home.items.values().filter(|it| (it.kind.is_fixture() || it.locked) && room.contains_item(it));
    let extents = Vec::from_iter(fixed_items.map(|it| project_points(&compute_footprint(it), run.get_inward_normal())));
    distances.sort_by_key(|distance| {
        let face = run.start.dot(run.get_inward_normal()) + distance;
        extents.iter().any(|(from, to)| *from < face + f64::from(spec.thickness) && face < *to)
    });
    let is_valid = |distance: &f64| walls::split_room(&mut home.clone(), room, run, *distance, spec).is_ok();
    distances.into_iter().find(is_valid).unwrap_or(middle)
}

fn split_room(input: &EditWalls, cx: &mut ToolContext) -> Result<String> {
    let room = cx.find_room(require_parameter(input.room.as_deref(), "room")?)?.clone();
    let run = match (&input.wall, input.length_cm) {
        (Some(wall), _) => find_wall_run_by_name(&room, wall)?,
        (None, Some(_)) => return Err(ToolError::missing_parameter("wall")),
        // The new wall crosses the room's longer dimension.
        (None, None) => {
            let rank_run = |run: &&WallRun| [measure_room_depth(&room, run), run.get_length()].map(round_to_mm);
            let longest = room.runs.iter().map(WallRun::get_length).fold(0.0, f64::max);
            let major_runs = room.runs.iter().filter(|run| run.get_length() >= longest * MIN_MAJOR_RUN_FRACTION);
            require_parameter(major_runs.max_by_key(rank_run), "wall")?
        }
    };
    let spec = get_wall_spec(input);
    let distance = input.length_cm.map_or_else(|| find_split_distance(&cx.home, &room, run, spec), |cm| cm * 10.0);
    walls::split_room(&mut cx.home, &room, run, distance, spec)?;
    Ok(format!("Split {}", format_room_name(cx, &room.id)))
}

fn move_corner(input: &EditWalls, cx: &mut ToolContext) -> Result<String> {
    let (level, near) =
        (cx.find_level(input.level.as_deref())?, input.points.iter().flatten().next().map(|point| point.to_mm()));
    let corners = cx.home.corners.iter().filter(|(_, corner)| corner.level == level);
    let nearest =
        near.and_then(|near| corners.min_by_key(|(_, corner)| round_to_mm(corner.at.to_vec2().distance(near))));
    let corner =
        require_parameter(input.corner.as_deref().map(Id::from).or(nearest.map(|(id, _)| id.clone())), "corner")?;
    walls::move_corner(&mut cx.home, &corner, require_parameter(input.at, "at")?.to_mm())?;
    Ok("Moved a corner".into())
}

impl EditTool for EditWalls {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<EditWallsOutput>> {
        let before = matches!(self.action, WallAction::SplitRoom | WallAction::Add).then(|| cx.get_layout());
        let summary = match self.action {
            WallAction::Move => move_wall(&self, cx)?,
            WallAction::SetLength => set_wall_length(&self, cx)?,
            WallAction::Change => update_wall_properties(&self, cx)?,
            WallAction::SplitRoom => split_room(&self, cx)?,
            WallAction::MoveCorner => move_corner(&self, cx)?,
            WallAction::Remove => {
                let selection = resolve_walls(&self, cx)?;
                walls::remove_walls(&mut cx.home, &selection.walls)?;
                format!("Removed {}", selection.label)
            }
            WallAction::MergeRooms => {
                let first_room = cx.find_room_id(require_parameter(self.room.as_deref(), "room")?)?;
                let second_room = cx.find_room_id(require_parameter(self.with.as_deref(), "with")?)?;
                let summary =
                    format!("Merged {} with {}", format_room_name(cx, &first_room), format_room_name(cx, &second_room));
                walls::merge_rooms(&mut cx.home, &first_room, &second_room)?;
                summary
            }
            WallAction::Add => {
                let path: Vec<_> =
                    require_parameter(self.points.as_ref(), "points")?.iter().map(|point| point.to_mm()).collect();
                let level = cx.find_level(self.level.as_deref())?;
                walls::add_walls(&mut cx.home, &level, &path, get_wall_spec(&self))?;
                format!("Drew {}", ["a wall", "a railing", "a divider"][get_wall_spec(&self).kind as usize])
            }
            WallAction::Cut => {
                let selection = resolve_walls(&self, cx)?;
                let line = |wall: &Id| walls::get_wall_line(&cx.home, wall).unwrap_or_default();
                let middle = |[start, end]: [DVec2; 2]| start.midpoint(end);
                let at = self.at.map_or(middle(line(&selection.walls[0])), PlanPoint::to_mm);
                let wall = selection.walls.iter().min_by_key(|wall| {
                    round_to_mm(
                        alcove_geometry::primitives::polygon::find_closest_on_segment(line(wall), at).distance(at),
                    )
                });
                walls::cut_wall(&mut cx.home, wall.unwrap_or(&selection.walls[0]), at)?;
                format!("Put a corner in {}", selection.label)
            }
        };
        let is_removal = matches!(self.action, WallAction::Remove | WallAction::MergeRooms | WallAction::Change);
        let moved_ids = before.map(|before| move_items_out_of_new_walls(&before, &mut cx.home)).unwrap_or_default();
        let note =
            (!moved_ids.is_empty()).then(|| format!("Moved {} out of the new wall.", format_item_list(cx, &moved_ids)));
        Ok(report_reshaped_rooms(summary, cx.plan.clone(), is_removal, note))
    }
}
