//! Keeps each ceiling slope attached to a wall of its own room, where the user can see and edit it.

use alcove_scene::{Home, Id, Slope, round_to_mm};
use glam::DVec2;

use super::moving::{find_collinear_walls, list_run_walls};
use crate::{
    Plan,
    plan::{RoomShape, SlopeShape, WallRun},
};

/// Re-expresses each slope whose wall no longer bounds its room, as after a split, from a wall that does. Ceiling
/// heights are preserved.
pub(super) fn reattach_slopes(home: &mut Home) {
    if home.rooms.values().all(|room| room.slopes.is_empty()) {
        return;
    }
    let plan = Plan::from_home(home);
    for shape in &plan.rooms {
        let Some(room) = home.rooms.get(&shape.id) else { continue };
        let is_room_wall = |wall: &Id| shape.runs.iter().any(|run| run.walls.contains(wall));
        if room.slopes.iter().all(|slope| is_room_wall(&slope.wall)) {
            continue;
        }
        let kept = |(slope, plane): (&Slope, &SlopeShape)| {
            if is_room_wall(&slope.wall) { Some(slope.clone()) } else { to_room_relative_slope(home, shape, plane) }
        };
        let is_on_level = |slope: &&Slope| plan.get_wall(&slope.wall).is_some_and(|wall| wall.level == shape.level);
        let slopes = room.slopes.iter().filter(is_on_level).zip(&shape.slopes).filter_map(kept).collect();
        if let Some(room) = home.rooms.get_mut(&shape.id) {
            room.slopes = slopes;
        }
    }
}

/// Adds the `slopes` of a room that was merged into `room`, except along walls where `room` has a slope already.
pub(super) fn inherit_slopes(home: &mut Home, room: &Id, slopes: Vec<Slope>) {
    for slope in slopes {
        let collinear_walls = find_collinear_walls(home, &slope.wall);
        let Some(room) = home.rooms.get_mut(room) else { return };
        if room.slopes.iter().all(|own| !collinear_walls.contains(&own.wall)) {
            room.slopes.push(slope);
        }
    }
}

/// The part of `plane` over `room`, measured from the room's wall on the low side. `None` if the room is beyond the
/// slope.
fn to_room_relative_slope(home: &Home, room: &RoomShape, plane: &SlopeShape) -> Option<Slope> {
    let get_depth = |point: DVec2| (point - plane.origin).dot(plane.inward).max(0.0);
    let nearest = |run: &WallRun| get_depth(run.start).min(get_depth(run.end));
    let facing = room.runs.iter().filter(|run| run.get_inward_normal().dot(plane.inward) > 0.7);
    let walls = facing.filter_map(|run| Some((nearest(run), list_run_walls(home, run).into_iter().next()?)));
    let (offset, wall) = walls.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let knee = plane.knee + (f64::from(room.ceiling) - plane.knee) * offset / plane.run;
    (offset + 1.0 < plane.run).then(|| Slope { wall, knee: round_to_mm(knee), run: round_to_mm(plane.run - offset) })
}
