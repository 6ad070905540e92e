//! Traces the sun through the apertures of one indoor room.
//!
//! The rays of one column of an aperture share a line on the plan, so most columns are rejected whole.

use glam::{DVec2, DVec3};

use super::{
    SunModel,
    apertures::{Aperture, RayGrid},
    model::SunRoom,
    occluder::{Occluder, SunBeam, find_blocker},
};
use crate::primitives::{
    lines::intersect_segments,
    polygon::{Bounds, iter_edges},
};

/// Separates a point from the surface that it lies on.
const TOLERANCE_MM: f64 = 1.0;

pub(super) struct IndoorTracer<'a> {
    model: &'a SunModel,
    room: &'a SunRoom,
    has_leaves: bool,
    /// Whether it shares its apertures with other rooms, in which a ray may end instead.
    is_joined: bool,
    /// The walls at the height of its floor.
    walls: Vec<&'a Occluder>,
    /// Scratch space: those of `walls` that cross the current column, and the occluders outside the current aperture.
    column_walls: Vec<&'a Occluder>,
    beam_occluders: Vec<&'a Occluder>,
}

impl<'a> IndoorTracer<'a> {
    pub fn new(model: &'a SunModel, index: usize, has_leaves: bool) -> Self {
        let room = &model.rooms[index];
        let is_joined = model.rooms.iter().filter(|other| other.group == room.group).count() > 1;
        let walls = model.occluders[..model.wall_count].iter();
        let walls = walls.filter(|wall| is_joined && wall.spans_height(room.floor + TOLERANCE_MM)).collect();
        Self { model, room, has_leaves, is_joined, walls, column_walls: Vec::new(), beam_occluders: Vec::new() }
    }

    /// Whether any ray through `aperture` ends on the room's floor or walls.
    pub fn is_lit_through(&mut self, aperture: &'a Aperture, to_sun: DVec3) -> bool {
        if !self.is_within_reach(aperture, to_sun) {
            return false;
        }
        let Some(grid) = aperture.create_ray_grid(to_sun) else { return false };
        let (last_column, last_row, mut has_occluders) = (grid.column_count - 1, grid.row_count - 1, false);
        for column in 0..grid.column_count {
            let Some(min_height) = self.find_min_origin_height(&grid, column, to_sun) else { continue };
            if !std::mem::replace(&mut has_occluders, true) {
                self.select_beam_occluders(aperture, to_sun);
            }
            let origins = (0..grid.row_count).map(|row| grid.get_origin(column, row));
            for origin in origins.take_while(|origin| origin.z >= min_height) {
                if self.is_joined && !self.does_ray_end_in_room(origin, -to_sun) {
                    continue;
                }
                let Some(blocker) = find_blocker(&mut self.beam_occluders, origin, to_sun) else {
                    if self.model.is_above_ground(origin, to_sun) {
                        return true;
                    }
                    // The ground blocks every lower ray too.
                    break;
                };
                // A convex solid blocks every ray between those that it blocks.
                let is_blocked = |(column, row)| {
                    blocker.holes.is_empty() && blocker.intersect_ray(grid.get_origin(column, row), to_sun).is_some()
                };
                if is_blocked((column, last_row)) {
                    if [(column, 0), (last_column, 0), (last_column, last_row)].into_iter().all(is_blocked) {
                        return false;
                    }
                    break;
                }
            }
        }
        false
    }

    /// The rays go no farther in than where the highest one reaches the floor.
    fn is_within_reach(&self, aperture: &Aperture, to_sun: DVec3) -> bool {
        let height = aperture.center.z + aperture.half_size.y - self.room.floor;
        let far_end = (aperture.center - to_sun * (height / to_sun.z)).truncate();
        let swept = Bounds::from_points([aperture.center.truncate(), far_end]);
        swept.is_near(&self.room.shape.bounds(), aperture.half_size.x + aperture.thickness)
    }

    fn select_beam_occluders(&mut self, aperture: &'a Aperture, to_sun: DVec3) {
        let (model, has_leaves) = (self.model, self.has_leaves);
        let beam = SunBeam::new(aperture.center - DVec3::Z * aperture.half_size.y, aperture.half_size.x, to_sun);
        let occluders = aperture.list_outside_occluders(&model.occluders).iter().map(|index| &model.occluders[*index]);
        self.beam_occluders.clear();
        self.beam_occluders.extend(occluders.filter(|it| it.is_near_beam(&beam) && (has_leaves || !it.is_deciduous)));
    }

    /// The height below which a ray of `column` reaches the floor before it enters the room. `None` if no ray of
    /// `column` enters it. Fills `column_walls`.
    fn find_min_origin_height(&mut self, grid: &RayGrid, column: u32, to_sun: DVec3) -> Option<f64> {
        if !self.is_joined {
            return Some(f64::MIN);
        }
        let (top, floor) = (grid.get_origin(column, 0), self.room.floor);
        let run = to_sun.truncate().length();
        let (inward, slope) = (-to_sun.truncate() / run, to_sun.z / run);
        let reach = (top.z - floor) / slope;
        let entry = self.find_entry_distance(top.truncate(), inward, reach)?;
        let (origin, direction) = (top.with_z(floor + TOLERANCE_MM), inward.extend(0.0));
        let beam = SunBeam::new(origin, 0.0, direction);
        self.column_walls.clear();
        for (index, &wall) in self.walls.iter().enumerate().filter(|(_, wall)| wall.is_near_beam(&beam)) {
            let Some(span) = wall.clip_ray(origin, direction).filter(|[near, _]| *near <= reach) else { continue };
            let ends = span.map(|distance| top.truncate() + inward * distance);
            if span[0] < entry && wall.spans_height(top.z) && !wall.has_hole_across(ends) {
                // It is likely to block the next column too.
                self.walls.swap(0, index);
                return None;
            }
            self.column_walls.push(wall);
        }
        Some(floor + entry * slope)
    }

    /// The distance on the plan from `start` along `direction` to the room, if it is within `reach`.
    fn find_entry_distance(&self, start: DVec2, direction: DVec2, reach: f64) -> Option<f64> {
        let (shape, segment) = (&self.room.shape, [start + direction * TOLERANCE_MM, start + direction * reach]);
        if shape.contains(segment[0]) {
            return Some(0.0);
        }
        let edges = std::iter::once(&shape.outer).chain(&shape.holes).flat_map(|ring| iter_edges(ring));
        let crossings = edges.filter_map(|edge| intersect_segments(edge, segment));
        crossings.map(|point| (point - start).dot(direction)).reduce(f64::min)
    }

    /// Whether the falling ray from `origin`, in the current column, ends on the floor or a wall of the room.
    fn does_ray_end_in_room(&self, origin: DVec3, direction: DVec3) -> bool {
        let to_floor = (self.room.floor - origin.z) / direction.z;
        let hits = self.column_walls.iter().filter_map(|wall| wall.intersect_ray(origin, direction));
        self.room.shape.contains((origin + direction * (hits.fold(to_floor, f64::min) - TOLERANCE_MM)).truncate())
    }
}
