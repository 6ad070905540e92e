//! Gives rooms their sloping ceilings, and walls that stop short of the ceiling their heights.

use alcove_geometry::{Plan, primitives::polygon::find_closest_on_segment};
use alcove_scene::{Home, Id, Slope, WallKind, round_to_mm};

use super::{Outline, import::convert_height, level_geometry::UnitScale};

/// A wall whose middle is within this distance of a low wall's segment is a part of that wall.
const MAX_WALL_DISTANCE_MM: f64 = 120.0;
const MIN_PARALLEL_COSINE: f64 = 0.9;
const MAX_SLOPES_PER_ROOM: usize = 16;
const MIN_WALL_HEIGHT_MM: i32 = 10;

/// `rooms` has the id of each built room with its source.
pub(super) fn add_slopes<'a>(
    home: &mut Home,
    plan: &Plan,
    rooms: impl Iterator<Item = (&'a Id, &'a super::OutlineRoom)>,
    scale: UnitScale,
) {
    for (id, source) in rooms.filter(|(_, source)| !source.slopes.is_empty()) {
        let Some((shape, room)) = plan.get_room(id).zip(home.rooms.get_mut(id)) else { continue };
        let slopes = source.slopes.iter().take(MAX_SLOPES_PER_ROOM).filter_map(|slope| {
            let [low, high] = scale.convert_segment([slope.low, slope.high]);
            let uphill = (high - low).try_normalize()?;
            let facing = shape.runs.iter().filter(|run| run.get_inward_normal().dot(uphill) > MIN_PARALLEL_COSINE);
            let run = facing
                .min_by_key(|run| round_to_mm(find_closest_on_segment([run.start, run.end], low).distance(low)))?;
            let knee = convert_height(Some(slope.knee)).filter(|knee| *knee < shape.ceiling)?;
            Some(Slope { wall: run.walls.first()?.clone(), knee, run: round_to_mm(low.distance(high)).max(1) })
        });
        room.slopes = slopes.collect();
    }
}

pub(super) fn set_low_wall_heights(home: &mut Home, plan: &Plan, outline: &Outline, levels: &[Id], scale: UnitScale) {
    for low_wall in &outline.low_walls {
        let segment = scale.convert_segment(low_wall.segment);
        let direction = (segment[1] - segment[0]).normalize_or_zero();
        for wall in plan.walls.iter().filter(|wall| levels.get(low_wall.level) == Some(&wall.level)) {
            let (center, along) =
                (wall.line[0].midpoint(wall.line[1]), (wall.line[1] - wall.line[0]).normalize_or_zero());
            let is_part = wall.kind == WallKind::Solid
                && along.dot(direction).abs() > MIN_PARALLEL_COSINE
                && find_closest_on_segment(segment, center).distance(center) < MAX_WALL_DISTANCE_MM;
            // A wall with an opening is a low and a high wall drawn over each other.
            let has_opening = || home.openings.values().any(|opening| opening.wall == wall.id);
            if is_part && !has_opening() {
                let height = convert_height(Some(low_wall.top)).filter(|height| *height >= MIN_WALL_HEIGHT_MM);
                home.walls.get_mut(&wall.id).into_iter().for_each(|wall| wall.height = height);
            }
        }
    }
}
