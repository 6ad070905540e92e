//! What `add_opening` and `move_opening` have in common.

use alcove_geometry::{
    plan::{OpeningShape, RoomShape, WallRun},
    primitives::polygon::find_closest_on_segment,
    walls,
};
use alcove_protocol::tools::build::{HingeSide, OpeningDetails, OpeningOutput, OpeningParameters};
use alcove_scene::{Jamb, LengthSource, Opening, OpeningKind, WallKind, WallSide};
use glam::DVec2;

use super::{find_wall_id, find_wall_run_by_name, format_room_name, require_parameter};
use crate::{prelude::*, services::placement::convert_cm_to_mm};

/// An exact position may be missed by this much, which covers rounding.
const OFFSET_TOLERANCE_MM: u32 = 2;

/// The wall and center that are requested for an opening. Unless `is_exact`, the nearest position that fits is
/// accepted.
struct OpeningTarget {
    wall: Id,
    center: DVec2,
    is_exact: bool,
}

/// Returns `opening` with `parameters` applied. `existing` is its id if it is already in the home.
pub fn apply_parameters(
    parameters: &OpeningParameters,
    cx: &ToolContext,
    mut opening: Opening,
    existing: Option<&Id>,
    shift_mm: Option<f64>,
) -> Result<Opening> {
    let old = existing.and_then(|id| cx.plan.get_opening(id));
    let current_room = old.and_then(|old| old.rooms.iter().flatten().find_map(|id| cx.plan.get_room(id)));
    let room = parameters.room.as_deref().map(|room| cx.find_room(room)).transpose()?;
    let room =
        room.or(current_room.filter(|_| parameters.wall.as_ref().is_none_or(|wall| find_wall_id(cx, wall).is_err())));
    opening.width = parameters.width_cm.map_or(opening.width, convert_cm_to_mm);
    opening.sill = parameters.sill_cm.map_or(opening.sill, convert_cm_to_mm);
    opening.top = parameters.top_cm.map_or(opening.top, convert_cm_to_mm);
    opening.width_source = parameters.width_cm.map_or(opening.width_source, |_| LengthSource::Typed);
    opening.top_source = parameters.top_cm.map_or(opening.top_source, |_| LengthSource::Typed);
    if opening.sill >= opening.top {
        let top = cx.home.settings.units.format_length(opening.top);
        return Err(ToolError::invalid(
            "The sill would be above the top.",
            format!("Keep it below {top}, or raise the top."),
        )
        .with_parameter("sill_cm"));
    }

    let run = find_opening_wall_run(parameters, cx, room, existing)?;
    let target = find_opening_target(parameters, cx, run, &opening, old, shift_mm)?;
    let wall = cx.plan.get_wall(&target.wall).ok_or_else(|| ToolError::not_found("wall", &target.wall, []))?;
    let along = (wall.line[1] - wall.line[0]).normalize_or_zero();
    let facing = |room: &Id| if wall.rooms[0].as_ref() == Some(room) { WallSide::Left } else { WallSide::Right };
    if opening.wall != target.wall {
        let clicked = parameters
            .at
            .map(|at| if along.perp_dot(at.to_mm() - wall.line[0]) < 0.0 { WallSide::Left } else { WallSide::Right });
        let inside = room.map(|room| &room.id).or(wall.rooms.iter().flatten().next()).map(facing);
        opening.swing = clicked.filter(|_| existing.is_none()).or(inside).unwrap_or_default();
        opening.wall = target.wall;
    }
    let requested_offset = round_to_mm(along.dot(target.center - wall.line[0]) - f64::from(opening.width) / 2.0);
    let is_unmoved = existing.and_then(|id| cx.home.openings.get(id)).is_some_and(|previous| {
        (&previous.wall, previous.offset, previous.width) == (&opening.wall, requested_offset, opening.width)
    });
    opening.offset = requested_offset;
    if !is_unmoved {
        opening.offset =
            walls::fit_opening(&cx.home, &opening, existing).map_err(|error| match parameters.width_cm {
                Some(_) => ToolError::from(error).with_parameter("width_cm"),
                None => error.into(),
            })?;
    }
    if target.is_exact && opening.offset.abs_diff(requested_offset) > OFFSET_TOLERANCE_MM {
        return Err(build_nearest_position_error(cx, run, &opening, wall.line[0], along));
    }
    let ceilings = wall.rooms.iter().flatten().filter_map(|room| cx.plan.get_room(room)).map(|room| room.ceiling);
    let max_top = ceilings.fold(wall.height, Ord::min);
    if opening.top > max_top && (existing.is_none() || parameters.top_cm.is_some()) {
        if parameters.top_cm.is_some() || opening.sill >= max_top {
            let height = cx.home.settings.units.format_length(max_top);
            return Err(ToolError::invalid(
                "That is higher than the wall or the ceiling.",
                format!("Keep its top at {height} or below."),
            )
            .with_parameter("top_cm"));
        }
        opening.top = max_top;
    }

    let left_is_start = run.is_none_or(|run| run.get_direction().dot(along) > 0.0);
    opening.hinge = match parameters.hinge {
        Some(HingeSide::Flip) => opening.hinge.to_opposite(),
        Some(side) if (side == HingeSide::Left) == left_is_start => Jamb::Start,
        Some(_) => Jamb::End,
        None if existing.is_none() => walls::find_nearer_jamb(&cx.home, &opening),
        None => opening.hinge,
    };
    let is_first_entrance =
        existing.is_none() && wall.rooms.contains(&None) && !cx.home.openings.values().any(|it| it.entrance);
    opening.entrance =
        parameters.entrance.unwrap_or(opening.entrance || is_first_entrance) && opening.kind.is_passable();
    opening.swing = match parameters.opens_into.as_deref().map(|word| word.trim().to_lowercase()).as_deref() {
        None => opening.swing,
        Some("flip") => opening.swing.to_opposite(),
        Some(word) => {
            let into = if word == "outside" { None } else { Some(cx.find_room_id(word)?) };
            let side = wall.rooms.iter().position(|room| *room == into).ok_or_else(|| {
                let sides = wall.rooms.clone().map(|room| room.unwrap_or("outside".into()));
                ToolError::invalid(
                    "The door does not lead there.",
                    format!("It can open into {} or {}.", sides[0], sides[1]),
                )
                .with_parameter("opens_into")
            })?;
            [WallSide::Left, WallSide::Right][side]
        }
    };
    Ok(opening)
}

/// The side of the room that the call names, or else the one that the opening is in.
fn find_opening_wall_run<'a>(
    parameters: &OpeningParameters,
    cx: &ToolContext,
    room: Option<&'a RoomShape>,
    existing: Option<&Id>,
) -> Result<Option<&'a WallRun>> {
    let Some(room) = room else { return Ok(None) };
    if let Some(wall) = &parameters.wall {
        return find_wall_run_by_name(room, wall).map(Some);
    }
    let Some(to) = parameters.to.as_deref().map(|to| cx.find_room_id(to)).transpose()? else {
        return Ok(room.runs.iter().find(|run| run.openings.iter().any(|opening| Some(&opening.id) == existing)));
    };
    let between = room.runs.iter().filter(|run| run.kind != WallKind::Divider && run.neighbors.contains(&to));
    between.max_by_key(|run| round_to_mm(run.get_length())).map(Some).ok_or_else(|| {
        let detail =
            format!("There is no wall between {} and {}.", format_room_name(cx, &room.id), format_room_name(cx, &to));
        let neighbors = room.runs.iter().flat_map(|run| &run.neighbors);
        ToolError::invalid(detail, "Choose a room next to it.")
            .with_parameter("to")
            .with_field("alternatives", neighbors.collect::<Vec<_>>())
    })
}

fn find_opening_target(
    parameters: &OpeningParameters,
    cx: &ToolContext,
    run: Option<&WallRun>,
    opening: &Opening,
    before: Option<&OpeningShape>,
    shift_mm: Option<f64>,
) -> Result<OpeningTarget> {
    let to = parameters.to.as_deref().map(|to| cx.find_room_id(to)).transpose()?;

    let ids = match (run, &parameters.wall, parameters.at) {
        (_, None, Some(at)) if to.is_none() => {
            let level = cx.find_level(parameters.level.as_deref())?;
            vec![walls::build_opening_near(&cx.home, &level, opening.kind, at.to_mm(), 1)?.wall]
        }
        (Some(run), ..) => run.walls.clone(),
        (None, Some(wall), _) => vec![find_wall_id(cx, wall)?],
        (None, None, _) => {
            vec![require_parameter(
                before.filter(|_| to.is_none()).map(|_| opening.wall.clone()),
                if parameters.room.is_some() { "wall" } else { "room" },
            )?]
        }
    };
    let mut walls: Vec<_> = ids.iter().filter_map(|id| cx.plan.get_wall(id)).collect();
    walls.retain(|wall| to.is_none() || wall.rooms.contains(&to));
    // Prefer an outside wall for a window, and then the longest wall.
    walls.sort_by_key(|wall| {
        (
            opening.kind == OpeningKind::Window && !wall.rooms.contains(&None),
            -round_to_mm(wall.line[0].distance(wall.line[1])),
        )
    });
    let longest = walls.first().ok_or_else(|| {
        ToolError::invalid("That wall does not lead there.", "Leave out `wall`.").with_parameter("wall")
    })?;
    let [start, end] = run.map_or(longest.line, |run| [run.start, run.end]);
    let along = (end - start).normalize_or_zero();
    // An opening that stays in its wall keeps its left edge, from which `from_cm` is measured.
    let before = before.filter(|before| walls.iter().any(|wall| wall.id == before.wall));
    let growth = before.map_or(0.0, |before| (f64::from(opening.width) - before.get_width()).round());
    let current_center = before.map(|before| before.get_center() + along * growth / 2.0);
    let requested_center = match (parameters.at, parameters.from_cm, current_center.zip(shift_mm)) {
        (Some(at), ..) => Some(at.to_mm()),
        (_, Some(from), _) => Some(start + along * (from * 10.0 + f64::from(opening.width) / 2.0)),
        (.., Some((previous, shift_mm))) => Some(previous + along * shift_mm),
        _ => current_center.filter(|_| growth != 0.0),
    };
    let default_center = if walls.len() == ids.len() && ids.len() == 1 {
        start.midpoint(end)
    } else {
        longest.line[0].midpoint(longest.line[1])
    };
    let middle = requested_center.or(current_center).unwrap_or(default_center);
    let nearest =
        walls.iter().min_by_key(|wall| round_to_mm(find_closest_on_segment(wall.line, middle).distance(middle)));
    let is_user_drop = cx.is_called_by_person() && parameters.at.is_some();
    Ok(OpeningTarget {
        wall: nearest.unwrap_or(longest).id.clone(),
        center: middle,
        is_exact: requested_center.is_some() && !is_user_drop,
    })
}

fn build_nearest_position_error(
    cx: &ToolContext,
    run: Option<&WallRun>,
    fitted: &Opening,
    start: DVec2,
    along: DVec2,
) -> ToolError {
    let half = f64::from(fitted.width) / 2.0;
    let middle = start + along * (f64::from(fitted.offset) + half);
    let from = run.map_or(f64::from(fitted.offset), |run| run.get_direction().dot(middle - run.start) - half);
    let [edge, center] = [from, from + half].map(|length| cx.home.settings.units.format_length(length));
    ToolError::blocked(
        format!("The {} would run into a wall or another opening there.", fitted.kind.get_label()),
        format!("The nearest place is {edge} from the wall's left end, with its middle at {center}."),
    )
    .with_field("from_cm", Centimeters::from_mm(from))
    .with_field("at", json!({"x_cm": Centimeters::from_mm(middle.x), "y_cm": Centimeters::from_mm(middle.y)}))
}

/// Builds the result for the opening `id`, as seen from `parameters.room`.
pub fn build_opening_result(
    parameters: &OpeningParameters,
    cx: &ToolContext,
    summary: String,
    id: Id,
) -> EditResult<OpeningOutput> {
    let room = parameters.room.as_deref().and_then(|room| cx.find_room_id(room).ok());
    EditResult::from_output_builder(summary, move |cx| OpeningOutput {
        opening: describe_opening(cx, &id, room.as_ref()),
    })
}

/// Describes the opening `id`, as seen from the room `from` or else from either adjacent room.
pub fn describe_opening(cx: &ToolContext, id: &Id, from: Option<&Id>) -> Option<OpeningDetails> {
    let (shape, record) = cx.plan.get_opening(id).zip(cx.home.openings.get(id))?;
    let or_outside = |room: Option<&Id>| room.cloned().unwrap_or_else(|| "outside".into());
    let mut rooms = from.into_iter().chain(shape.rooms.iter().flatten()).filter_map(|room| cx.plan.get_room(room));
    let viewpoint = rooms.find_map(|room| room.find_opening_run(id).map(|(run, span)| (room, run, span)));
    let hinge = match (&shape.leaves[..], viewpoint) {
        ([leaf], Some((_, run, _))) if (leaf.closed - leaf.hinge).dot(run.get_direction()) > 0.0 => {
            Some(HingeSide::Left)
        }
        ([_], Some(_)) => Some(HingeSide::Right),
        _ => None,
    };
    Some(OpeningDetails {
        id: id.clone(),
        kind: shape.kind,
        width_cm: Centimeters::from_mm(shape.get_width()),
        top_cm: Centimeters::from_mm(shape.top),
        room: viewpoint.map(|(room, ..)| room.id.clone()),
        wall: viewpoint.map(|(_, run, _)| run.name.clone()),
        from_cm: viewpoint.map(|(.., span)| Centimeters::from_mm(span.from)),
        to: viewpoint.map(|(room, ..)| or_outside(shape.rooms.iter().flatten().find(|other| **other != room.id))),
        hinge,
        opens_into: (!shape.leaves.is_empty()).then(|| or_outside(shape.rooms[record.swing as usize].as_ref())),
        sill_cm: (shape.kind == OpeningKind::Window).then(|| Centimeters::from_mm(shape.sill)),
        entrance: shape.entrance,
    })
}
