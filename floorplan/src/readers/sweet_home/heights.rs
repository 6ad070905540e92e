//! Ceilings, slopes and low walls, from the heights of a level's walls. Lengths are centimeters.

use alcove_geometry::primitives::polygon::{find_closest_on_segment, iter_edges};
use alcove_scene::RoomType;
use glam::DVec2;

use crate::{
    outline::{Outline, OutlineLowWall, OutlineRoom, OutlineSlope, get_stated_purpose},
    readers::{rings, wall_polygons::WallLine},
};

/// A level or a room that is nowhere higher than this cannot be lived in.
pub const MIN_STOREY_HEIGHT_CM: f64 = 150.0;
/// A wall at least this much lower than the ceiling was meant to be.
const MIN_HEIGHT_DIFFERENCE_CM: f64 = 30.0;
/// A wall bounds a room whose edge is within this distance of its face.
const FACE_TOLERANCE_CM: f64 = 3.0;
const MIN_PARALLEL_COSINE: f64 = 0.95;

#[derive(Clone, Copy)]
pub struct MeasuredWall {
    pub line: WallLine,
    /// The height at each end of `line`.
    pub heights: [f64; 2],
}

impl MeasuredWall {
    pub fn get_max_height(&self) -> f64 {
        self.heights[0].max(self.heights[1])
    }

    fn get_height_at(&self, point: DVec2) -> f64 {
        let [from, to] = self.line.ends;
        let fraction = (point - from).dot(to - from) / from.distance_squared(to);
        self.heights[0] + (self.heights[1] - self.heights[0]) * fraction
    }

    fn is_sloping(&self) -> bool {
        (self.heights[0] - self.heights[1]).abs() > MIN_HEIGHT_DIFFERENCE_CM
    }

    fn bounds_room(&self, room: &OutlineRoom) -> bool {
        let ([from, to], max_distance) = (self.line.ends, self.line.thickness / 2.0 + FACE_TOLERANCE_CM);
        iter_edges(&rings::to_points(&room.polygon)).any(|edge| {
            let shared = edge.map(|end| find_closest_on_segment([from, to], end));
            shared[0].distance(shared[1]) > self.line.thickness
                && rings::measure_distance(edge, shared[0].midpoint(shared[1])) < max_distance
        })
    }
}

/// The slope of the ceiling of `room` that follows the top of the gable wall `gable`.
fn create_gable_slope(room: &OutlineRoom, gable: &MeasuredWall, ceiling: f64) -> Option<OutlineSlope> {
    let rise = gable.heights[1] - gable.heights[0];
    let along = gable.line.ends[1] - gable.line.ends[0];
    let (uphill, pitch) = (along.normalize() * rise.signum(), rise.abs() / along.length());
    let ring = rings::to_points(&room.polygon);
    let eaves = iter_edges(&ring)
        .filter(|[from, to]| (*to - *from).normalize_or_zero().perp().dot(uphill).abs() > MIN_PARALLEL_COSINE);
    let low = rings::find_max_by_score(eaves.map(|[from, to]| from.midpoint(to)), |at| -at.dot(uphill))?;
    let knee = gable.get_height_at(low).max(0.0);
    (ceiling - knee > 1.0).then(|| OutlineSlope {
        low: low.into(),
        high: (low + uphill * (ceiling - knee) / pitch).into(),
        knee,
    })
}

/// Sets the ceiling and slopes of each room from `first_room` on, and adds the walls that stop short of the ceiling.
/// `max_ceiling` is the underside of the level above, if there is one.
pub fn apply_wall_heights(
    outline: &mut Outline,
    first_room: usize,
    walls: &[MeasuredWall],
    level_height: f64,
    max_ceiling: Option<f64>,
) {
    let mut knee_walls = vec![false; walls.len()];
    for room in &mut outline.rooms[first_room..] {
        let own: Vec<usize> = (0..walls.len()).filter(|index| walls[*index].bounds_room(room)).collect();
        let highest = own.iter().map(|index| walls[*index].get_max_height()).reduce(f64::max);
        let ceiling = highest.filter(|height| *height > MIN_STOREY_HEIGHT_CM).unwrap_or(level_height);
        let ceiling = max_ceiling.filter(|max| *max > MIN_STOREY_HEIGHT_CM).map_or(ceiling, |max| ceiling.min(max));
        room.ceiling = Some(ceiling).filter(|height| *height > MIN_STOREY_HEIGHT_CM);
        if get_stated_purpose(room) == RoomType::Balcony {
            continue;
        }
        for gable in own.iter().map(|index| &walls[*index]).filter(|wall| wall.is_sloping()) {
            let is_new = |slope: &OutlineSlope| room.slopes.iter().all(|other| other.low != slope.low);
            let slope = create_gable_slope(room, gable, ceiling).filter(is_new);
            room.slopes.extend(slope);
        }
        for index in own {
            let line = walls[index].line;
            let is_eaves = |slope: &OutlineSlope| {
                rings::measure_distance(line.ends, slope.low.into()) < line.thickness + FACE_TOLERANCE_CM
            };
            knee_walls[index] |= room.slopes.iter().any(is_eaves);
        }
    }
    let Some(level) = outline.rooms.get(first_room).map(|room| room.level) else { return };
    let lowest_ceiling =
        outline.rooms[first_room..].iter().filter_map(|room| room.ceiling).fold(level_height, f64::min);
    for (wall, _) in walls.iter().zip(knee_walls).filter(|(wall, is_knee_wall)| !is_knee_wall && !wall.is_sloping()) {
        if wall.get_max_height() < lowest_ceiling - MIN_HEIGHT_DIFFERENCE_CM {
            outline.low_walls.push(OutlineLowWall {
                segment: wall.line.ends.map(Into::into),
                top: wall.get_max_height(),
                level,
            });
        }
    }
}
