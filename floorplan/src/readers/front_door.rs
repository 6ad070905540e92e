//! Finds the front door in a file that does not mark it. Lengths are centimeters.

use alcove_geometry::primitives::polygon::iter_edges;
use glam::DVec2;

use super::rings;
use crate::{
    outline::{DoorKind, Outline, OutlinePoint, get_stated_purpose},
    warnings::rank_as_passage,
};

/// Maximum distance from a door's midpoint to a room's face.
const MAX_DOOR_DISTANCE_CM: f64 = 68.0;
/// A room with no longer edge is a cupboard, and has no entrance.
const MIN_ENTRANCE_ROOM_EDGE_CM: f64 = 90.0;
/// A level within this distance of 0 is at the ground.
const MAX_GROUND_ELEVATION_CM: f64 = 150.0;

/// Returns the index of the room on each side of `segment`, within `max_distance`.
fn find_adjacent_rooms(
    plan: &Outline,
    segment: [OutlinePoint; 2],
    level: usize,
    max_distance: f64,
) -> [Option<usize>; 2] {
    let across = (DVec2::from(segment[1]) - DVec2::from(segment[0])).normalize_or_zero().perp();
    [max_distance, -max_distance].map(|max_distance| {
        let probes =
            [0.1, 0.3, 0.6, 1.0].map(|fraction| rings::compute_midpoint(segment) + across * max_distance * fraction);
        let room_at = |at| plan.rooms.iter().position(|room| room.level == level && rings::contains_point(room, at));
        probes.into_iter().find_map(room_at)
    })
}

/// Marks the likeliest exterior door as the entrance.
pub fn mark_front_door(plan: &mut Outline) {
    let scores = plan.doors.iter().enumerate().filter_map(|(index, door)| {
        let sides = find_adjacent_rooms(plan, door.segment, door.level, MAX_DOOR_DISTANCE_CM);
        let is_indoors = |room: &usize| get_stated_purpose(&plan.rooms[*room]) != alcove_scene::RoomType::Balcony;
        let ([Some(room), None] | [None, Some(room)]) = sides.map(|side| side.filter(is_indoors)) else { return None };
        let room = &plan.rooms[room];
        let is_wide_enough = iter_edges(&rings::to_points(&room.polygon))
            .any(|[from, to]| from.distance(to) > MIN_ENTRANCE_ROOM_EDGE_CM);
        let rank = rank_as_passage(get_stated_purpose(room));
        // A porch comes before a front door only if that door is the hall's.
        let is_from_outside = sides.contains(&None) || rank == rank_as_passage(alcove_scene::RoomType::Hall);
        let elevation = plan.levels.get(door.level).map_or(door.level as f64, |level| level.elevation.abs());
        // Above another storey's room, the far side of a door is a part of the storey that has no room drawn.
        let is_over_room = (0..plan.levels.len()).any(|level| {
            let is_below = plan.levels.get(door.level).is_some_and(|own| plan.levels[level].elevation < own.elevation);
            is_below && !find_adjacent_rooms(plan, door.segment, level, MAX_DOOR_DISTANCE_CM).contains(&None)
        });
        if elevation > MAX_GROUND_ELEVATION_CM && is_over_room {
            return None;
        }
        let is_hinged = door.kind == DoorKind::Door;
        let score = (is_from_outside, rank + 2 * i32::from(is_hinged), -(elevation as i64), -(index as i64));
        (is_wide_enough && rank >= 0).then_some((score, index))
    });
    if let Some((_, index)) = scores.max() {
        let door = &mut plan.doors[index];
        door.style = door.style.or(Some(door.kind).filter(|kind| *kind != DoorKind::Door));
        door.kind = DoorKind::EntranceDoor;
    }
}
