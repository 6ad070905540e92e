//! Moving walls and corners. Joined walls stretch, and rooms keep their identity.

use std::collections::BTreeSet;

use alcove_scene::{Home, Id, Point, Wall};
use glam::DVec2;

use super::{
    WallEditError,
    commit::{OpeningCollisionPolicy, commit_draft, move_wall_attachments},
    drawing::MIN_SIDE_MM,
    graph::WallGraph,
    limits,
    planarize::{CORNER_MERGE_DISTANCE_MM, add_corner, get_wall_line},
};
use crate::{
    Plan,
    labels::format_definite_name,
    plan::{RoomShape, WallRun},
    primitives::{lines::intersect_lines, strip::EdgeStrip},
};

/// Two directions are parallel if the sine of their angle is below this: about 1°.
const MAX_PARALLEL_SINE: f64 = 0.02;
/// A corner slides along a wall only if the sine of their angle exceeds this: about 10°.
const MIN_SLIDE_SINE: f64 = 0.17;
/// A move that shrinks a room below this area in mm² is rejected.
const MIN_REMAINING_AREA_MM2: f64 = 250_000.0;

fn get_wall_direction(home: &Home, wall: &str) -> DVec2 {
    get_wall_line(home, wall).map_or(DVec2::ZERO, |[start, end]| (end - start).normalize_or_zero())
}

/// The walls at `corner`, each with its direction away from the corner.
pub(super) fn iter_corner_walls<'a>(home: &'a Home, corner: &'a Id) -> impl Iterator<Item = (&'a Id, DVec2)> {
    let here = home.walls.iter().filter(move |(_, wall)| wall.start == *corner || wall.end == *corner);
    here.map(move |(id, wall)| (id, get_wall_direction(home, id) * if wall.start == *corner { 1.0 } else { -1.0 }))
}

/// `wall` and all walls that are connected to it and collinear with it.
pub fn find_collinear_walls(home: &Home, wall: &Id) -> Vec<Id> {
    let (along, mut line, mut next) = (get_wall_direction(home, wall), vec![wall.clone()], 0);
    while let Some(record) = line.get(next).and_then(|id| home.walls.get(id)) {
        for (other, outgoing_direction) in
            iter_corner_walls(home, &record.start).chain(iter_corner_walls(home, &record.end))
        {
            if outgoing_direction.perp_dot(along).abs() < MAX_PARALLEL_SINE && !line.contains(other) {
                line.push(other.clone());
            }
        }
        next += 1;
    }
    line
}

/// The walls whose face is `run`. Empty if the run is a wall's end cap or a step in thickness.
pub fn list_run_walls(home: &Home, run: &WallRun) -> Vec<Id> {
    let along = |id: &&Id| get_wall_direction(home, id).perp_dot(run.get_direction()).abs() < MIN_SLIDE_SINE;
    run.walls.iter().filter(along).cloned().collect()
}

/// Translates collinear `walls` by the component of `by` along their normal. Where their line continues, a new wall
/// closes the step.
pub fn move_walls(home: &mut Home, walls: &[Id], by: DVec2) -> Result<(), WallEditError> {
    let first = walls
        .first()
        .filter(|_| walls.iter().all(|id| home.walls.contains(id)))
        .ok_or_else(|| WallEditError::from_missing_record("wall"))?;
    let along = get_wall_direction(home, first);
    let shift = along.perp() * along.perp_dot(by);
    check_coordinate_range(shift)?;
    let mut draft = home.clone();
    let records = walls.iter().filter_map(|id| home.walls.get(id));
    for id in records.flat_map(|wall| [&wall.start, &wall.end]).collect::<BTreeSet<_>>() {
        let Some(corner) = home.corners.get(id) else { continue };
        let (moving, others): (Vec<_>, Vec<_>) =
            iter_corner_walls(home, id).partition(|(wall, _)| walls.contains(wall));
        let steep = || {
            others
                .iter()
                .map(|(_, outgoing_direction)| *outgoing_direction)
                .filter(|outgoing_direction| outgoing_direction.perp_dot(along).abs() > MIN_SLIDE_SINE)
        };
        let ahead = steep().find(|outgoing_direction| outgoing_direction.dot(shift) > 0.0);
        let slide_direction = ahead.or(steep().next()).unwrap_or(along.perp());
        let to = intersect_lines(corner.at.to_vec2() + shift, along, corner.at.to_vec2(), slide_direction)
            .unwrap_or(corner.at.to_vec2())
            .into();
        if others
            .iter()
            .all(|(_, outgoing_direction)| outgoing_direction.perp_dot(slide_direction).abs() < MAX_PARALLEL_SINE)
        {
            draft.corners.get_mut(id).into_iter().for_each(|corner| corner.at = to);
            continue;
        }
        let detached = add_corner(&mut draft, &corner.level, to);
        for (wall, _) in &moving {
            let Some(wall) = draft.walls.get_mut(wall) else { continue };
            *(if wall.start == *id { &mut wall.start } else { &mut wall.end }) = detached.clone();
        }
        if ahead.is_none() {
            let behind = others.iter().find(|(_, outgoing_direction)| *outgoing_direction == slide_direction);
            let Some(template) = behind.or(moving.first()).and_then(|(wall, _)| home.walls.get(wall)) else { continue };
            let (start, end) = if template.end == *id { (id.clone(), detached) } else { (detached, id.clone()) };
            let step = draft.allocate_id("wall");
            draft.walls.insert(step, Wall { start, end, ..template.clone() });
        }
    }
    commit_move(home, draft)
}

pub fn move_corner(home: &mut Home, corner: &str, to: DVec2) -> Result<(), WallEditError> {
    check_coordinate_range(to)?;
    let mut draft = home.clone();
    draft.corners.get_mut(corner).ok_or_else(|| WallEditError::from_missing_record("corner"))?.at = Point::from(to);
    commit_move(home, draft)
}

pub(super) fn check_coordinate_range(at: DVec2) -> Result<(), WallEditError> {
    let near = at.abs().cmple(DVec2::splat(limits::MAX_COORDINATE_MM.into())).all();
    if near { Ok(()) } else { Err(WallEditError::new("That is too far away.", "Keep within 2 km of the origin.")) }
}

/// Whether a moved wall crosses another wall, or a corner that has walls on both sides of it.
fn has_wall_crossing(before: &Home, draft: &Home) -> bool {
    draft.levels.iter_ids().any(|level| {
        let graph = WallGraph::from_level(draft, level);
        graph.edges.iter().filter(|edge| get_wall_line(before, edge.id) != Some(edge.line)).any(|moved| {
            let [start, end] = moved.line;
            let line =
                EdgeStrip { origin: start, along: (end - start).normalize(), width: start.distance(end), depth: 0.0 };
            let within = |along: f64| along > CORNER_MERGE_DISTANCE_MM && along < line.width - CORNER_MERGE_DISTANCE_MM;
            let mut touching: Vec<[DVec2; 2]> = Vec::new();
            for [a, b] in graph.edges.iter().map(|other| other.line.map(|at| line.to_local(at))) {
                let [near, far] = if a.y.abs() < b.y.abs() { [a, b] } else { [b, a] };
                if near.y.abs() > CORNER_MERGE_DISTANCE_MM {
                    if near.y * far.y < 0.0 && within(near.lerp(far, near.y / (near.y - far.y)).x) {
                        return true;
                    }
                } else if far.y.abs() > CORNER_MERGE_DISTANCE_MM && within(near.x) {
                    touching.push([near, far]);
                }
            }
            touching.iter().any(|[at, one]| touching.iter().any(|[same, other]| at == same && one.y * other.y < 0.0))
        })
    })
}

/// Commits `draft`, unless the move collapses a room or makes two walls cross.
fn commit_move(home: &mut Home, mut draft: Home) -> Result<(), WallEditError> {
    if has_wall_crossing(home, &draft) {
        return Err(WallEditError::new(
            "That would take one wall through another.",
            "Stop at that wall, or short of it.",
        ));
    }
    let plan = Plan::from_home(home);
    move_wall_attachments(home, &plan, &mut draft);
    let mut normalized = home.clone();
    commit_draft(&mut normalized, draft, OpeningCollisionPolicy::Slide)?;
    let after = Plan::from_home(&normalized);
    let is_collapsed =
        |room: &&RoomShape| after.get_room(&room.id).is_none_or(|now| now.area < room.area.min(MIN_REMAINING_AREA_MM2));
    if let Some(room) = plan.rooms.iter().find(is_collapsed).and_then(|room| home.rooms.get(&room.id)) {
        let detail = format!("That would leave nothing of {}.", format_definite_name(&room.name));
        return Err(WallEditError::new(detail, "Move it less far, or remove the wall to merge two rooms."));
    }
    *home = normalized;
    Ok(())
}

/// Sets the inside `length` of `run` by moving the wall at one end: an exterior wall if only one is, so that no other
/// room changes, and otherwise the east or south one.
pub fn set_run_length(home: &mut Home, room: &RoomShape, run: &WallRun, length: f64) -> Result<(), WallEditError> {
    let ends = [(run.start, -run.get_direction()), (run.end, run.get_direction())].map(|(at, outward)| {
        let next = room.runs.iter().find(|other| *other != run && (other.start == at || other.end == at));
        next.map(|next| (next, at, outward))
    });
    let rank = |(next, _, outward): &(&WallRun, DVec2, DVec2)| {
        let turns = next.get_direction().perp_dot(run.get_direction()).abs() > MIN_SLIDE_SINE;
        (turns, next.neighbors.is_empty(), outward.x + outward.y > 0.0)
    };
    let (next, at, outward) =
        ends.into_iter().flatten().max_by_key(rank).ok_or_else(|| WallEditError::from_missing_record("wall"))?;
    let change = length - run.get_length();
    let stretch = |home: &mut Home, change: f64| {
        let walls = list_run_walls(home, next);
        if !walls.is_empty() && next.get_direction().perp_dot(run.get_direction()).abs() > MIN_SLIDE_SINE {
            return move_walls(home, &walls, outward * change);
        }
        let corners = run.walls.iter().filter_map(|id| home.walls.get(id)).flat_map(|wall| [&wall.start, &wall.end]);
        let corners = corners.filter_map(|id| Some((id.clone(), home.corners.get(id)?.at.to_vec2())));
        let nearest = corners.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
        let (corner, from) = nearest.ok_or_else(|| WallEditError::from_missing_record("wall"))?;
        move_corner(home, &corner, from + outward * change)
    };
    let units = home.settings.units;
    check_min_length(home, length)?;
    stretch(home, change).map_err(|error| {
        let reached =
            run.get_length() + find_max_valid_distance(change, |change| stretch(&mut home.clone(), change).is_ok());
        WallEditError {
            suggestion: format!("The nearest length that works is {}.", units.format_length(reached)),
            ..error
        }
    })
}

/// Sets a wall's corner-to-corner `length` by moving its unconnected end, or else its end corner.
pub fn set_wall_length(home: &mut Home, id: &Id, length: f64) -> Result<(), WallEditError> {
    let (wall, [start, end]) =
        home.walls.get(id).zip(get_wall_line(home, id)).ok_or_else(|| WallEditError::from_missing_record("wall"))?;
    check_min_length(home, length)?;
    let (corner, to) =
        match iter_corner_walls(home, &wall.start).count() < iter_corner_walls(home, &wall.end).count().min(2) {
            true => (wall.start.clone(), end - get_wall_direction(home, id) * length),
            false => (wall.end.clone(), start + get_wall_direction(home, id) * length),
        };
    move_corner(home, &corner, to)
}

fn check_min_length(home: &Home, length: f64) -> Result<(), WallEditError> {
    let min = format!("Make it at least {}.", home.settings.units.format_length(MIN_SIDE_MM));
    if length >= MIN_SIDE_MM { Ok(()) } else { Err(WallEditError::new("A wall needs a length.", min)) }
}

/// The largest part of the `requested` distance, in whole cm, that satisfies `is_valid`. Both are in mm.
pub fn find_max_valid_distance(requested: f64, is_valid: impl Fn(f64) -> bool) -> f64 {
    let (mut valid_cm, mut invalid_cm) = (0.0_f64, (requested.abs() / 10.0).ceil().min(1e6));
    while invalid_cm - valid_cm > 1.0 {
        let between = ((valid_cm + invalid_cm) / 2.0).floor();
        *(if is_valid(between * 10.0 * requested.signum()) { &mut valid_cm } else { &mut invalid_cm }) = between;
    }
    valid_cm * 10.0 * requested.signum()
}
