//! The sun study: when each room has direct sun, and where it falls.
//!
//! A room has sun while any reaches its floor or its walls.

use glam::{DVec2, DVec3};

use super::{
    SolarTime, SunModel,
    events::{HORIZON_DEGREES, MINUTES_PER_DAY},
    indoor::IndoorTracer,
    occluder::{Occluder, SunBeam, find_blocker},
};
use crate::{primitives::polygon::iter_edges, site::Season};

/// The 21st of each month, which includes the solstices and the equinoxes.
pub const MONTH_STUDY_DAYS: [u16; 12] = [21, 52, 80, 111, 141, 172, 202, 233, 264, 294, 325, 355];
/// The time step of a day's study, and of a floor map.
const STUDY_STEP_MINUTES: u16 = 2;
const MAP_STEP_MINUTES: u16 = 10;
/// Keeps a sample point off the surface that it stands for.
const SURFACE_OFFSET_MM: f64 = 10.0;
/// Outdoors, the edge of a room is also sampled at this height, since low sun passes over a parapet.
const SEATED_HEAD_HEIGHT_MM: f64 = 1100.0;
const OUTDOOR_SAMPLE_SPACING_MM: f64 = 400.0;
const MAX_OUTDOOR_INTERVALS: f64 = 8.0;

/// The periods of direct sun on one day, in minutes after midnight on the home's clock.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DaySunlight {
    pub periods: Vec<[u16; 2]>,
}

impl DaySunlight {
    pub fn get_hours(&self) -> f64 {
        f64::from(self.periods.iter().map(|[from, to]| to - from).sum::<u16>()) / 60.0
    }

    fn add_period(&mut self, from: u16, duration: u16) {
        match self.periods.last_mut() {
            Some([_, to]) if *to == from => *to += duration,
            _ => self.periods.push([from, from + duration]),
        }
    }
}

/// The hours of direct sun on a grid over a room's floor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FloorMap {
    /// The top left corner of the first cell.
    pub origin: DVec2,
    pub cell_size: DVec2,
    pub column_count: usize,
    /// At the center of each cell, row by row. `None` outside the room.
    pub hours: Vec<Option<f64>>,
}

impl FloorMap {
    pub fn get_cell_center(&self, index: usize) -> DVec2 {
        let cell = DVec2::new((index % self.column_count) as f64, (index / self.column_count) as f64);
        self.origin + (cell + 0.5) * self.cell_size
    }
}

impl SunModel {
    pub(super) fn has_leaves(&self, day: u16) -> bool {
        Season::from_day(day, self.settings.latitude) != Season::Winter
    }

    /// The start of each step of `day` in which the sun is up, and its direction in the middle of that step.
    pub(super) fn list_sun_positions(&self, day: u16, step_minutes: u16) -> Vec<(u16, DVec3)> {
        let positions = (0..MINUTES_PER_DAY).step_by(step_minutes.into()).map(|minute| {
            let hour = (f64::from(minute) + f64::from(step_minutes) / 2.0) / 60.0;
            (minute, SolarTime { hour, day }.compute_sun_direction(&self.settings))
        });
        positions.filter(|(_, direction)| direction.z > 0.0).collect()
    }

    /// From sunrise to sunset on `day`.
    pub fn find_daytime(&self, day: u16) -> DaySunlight {
        let mut daytime = DaySunlight::default();
        for minute in 0..MINUTES_PER_DAY {
            let time = SolarTime { hour: (f64::from(minute) + 0.5) / 60.0, day };
            if time.compute_sun_direction(&self.settings).z > HORIZON_DEGREES.to_radians().sin() {
                daytime.add_period(minute, 1);
            }
        }
        daytime
    }

    /// The direct sun of each of `rooms` on `day`. An unknown room has none.
    pub fn study_day(&self, rooms: &[&str], day: u16) -> Vec<DaySunlight> {
        let positions = self.list_sun_positions(day, STUDY_STEP_MINUTES);
        let study_room = |id: &&str| {
            let index = self.find_room_index(id)?;
            Some(self.study_room(index, &positions, STUDY_STEP_MINUTES, self.has_leaves(day)))
        };
        rooms.iter().map(|id| study_room(id).unwrap_or_default()).collect()
    }

    pub(super) fn study_room(
        &self,
        index: usize,
        positions: &[(u16, DVec3)],
        step: u16,
        has_leaves: bool,
    ) -> DaySunlight {
        let mut sunlight = DaySunlight::default();
        let mut add_lit_steps = |is_lit: &mut dyn FnMut(DVec3) -> bool| {
            positions.iter().filter(|it| is_lit(it.1)).for_each(|(minute, _)| sunlight.add_period(*minute, step));
        };
        if self.rooms[index].is_indoors {
            let mut tracer = IndoorTracer::new(self, index, has_leaves);
            let apertures = Vec::from_iter(self.iter_apertures(index));
            add_lit_steps(&mut |to_sun| apertures.iter().any(|aperture| tracer.is_lit_through(aperture, to_sun)));
        } else {
            let (points, mut occluders) = (self.list_outdoor_points(index), Vec::new());
            let highest_points = Vec::from_iter(points.iter().filter(|point| point.z == points[0].z));
            add_lit_steps(&mut |to_sun| {
                self.select_room_occluders(index, to_sun, has_leaves, &mut occluders);
                // Ground that shades the highest points shades the others too.
                highest_points.iter().any(|point| self.is_above_ground(**point, to_sun))
                    && points.iter().any(|point| self.is_ray_clear(&mut occluders, *point, to_sun))
            });
        }
        sunlight
    }

    /// Fills `occluders` with those that can shade the room at `index`.
    fn select_room_occluders<'a>(
        &'a self,
        index: usize,
        to_sun: DVec3,
        has_leaves: bool,
        occluders: &mut Vec<&'a Occluder>,
    ) {
        let (bounds, floor) = (self.rooms[index].shape.bounds(), self.rooms[index].floor);
        let beam = SunBeam::new(bounds.get_center().extend(floor), bounds.get_size().length() / 2.0, to_sun);
        occluders.clear();
        occluders.extend(self.iter_beam_occluders(beam, has_leaves));
    }

    fn is_ray_clear(&self, occluders: &mut [&Occluder], origin: DVec3, to_sun: DVec3) -> bool {
        find_blocker(occluders, origin, to_sun).is_none() && self.is_above_ground(origin, to_sun)
    }

    /// The first is at the greatest height.
    fn list_outdoor_points(&self, index: usize) -> Vec<DVec3> {
        let (room, mut points) = (&self.rooms[index], Vec::new());
        let count_intervals =
            |length: f64| (length / OUTDOOR_SAMPLE_SPACING_MM).ceil().clamp(1.0, MAX_OUTDOOR_INTERVALS);
        for [from, to] in iter_edges(&room.shape.outer) {
            let (count, inset) =
                (count_intervals(from.distance(to)), (to - from).normalize_or_zero() * SURFACE_OFFSET_MM);
            for step in 0..=count as u32 {
                let point = (from + inset).lerp(to - inset, f64::from(step) / count) + inset.perp();
                points
                    .extend([SEATED_HEAD_HEIGHT_MM, SURFACE_OFFSET_MM].map(|height| point.extend(room.floor + height)));
            }
        }
        let grid = self.create_grid(index, OUTDOOR_SAMPLE_SPACING_MM, MAX_OUTDOOR_INTERVALS);
        let cells = (0..grid.hours.len()).filter(|cell| grid.hours[*cell].is_some());
        points.extend(cells.map(|cell| grid.get_cell_center(cell).extend(room.floor + SURFACE_OFFSET_MM)));
        points
    }

    fn create_grid(&self, index: usize, min_cell_mm: f64, max_cells_per_axis: f64) -> FloorMap {
        let shape = &self.rooms[index].shape;
        let size = shape.bounds().get_size();
        let counts = (size / min_cell_mm.max(size.max_element() / max_cells_per_axis)).round().max(DVec2::ONE);
        let (origin, column_count) = (shape.bounds().min, counts.x as usize);
        let mut map = FloorMap { origin, cell_size: size / counts, column_count, hours: Vec::new() };
        let cells = 0..column_count * counts.y as usize;
        map.hours = cells.map(|cell| shape.contains(map.get_cell_center(cell)).then_some(0.0)).collect();
        map
    }

    /// The map of `room` on `day`, with at most `max_cells_per_axis` cells of at least `min_cell_mm`.
    pub fn map_floor(&self, room: &str, day: u16, min_cell_mm: f64, max_cells_per_axis: u32) -> Option<FloorMap> {
        let index = self.find_room_index(room)?;
        let mut map = self.create_grid(index, min_cell_mm, max_cells_per_axis.into());
        let (positions, has_leaves) = (self.list_sun_positions(day, MAP_STEP_MINUTES), self.has_leaves(day));
        let (room, mut occluders) = (&self.rooms[index], Vec::new());
        let get_point = |cell: usize| map.get_cell_center(cell).extend(room.floor + SURFACE_OFFSET_MM);
        let cells = (0..map.hours.len()).filter(|cell| map.hours[*cell].is_some());
        let mut samples = Vec::from_iter(cells.map(|cell| (cell, get_point(cell), 0_u16)));
        for (_, to_sun) in positions {
            let apertures =
                Vec::from_iter(self.iter_apertures(index).filter(|it| it.outward.dot(to_sun.truncate()) > 0.0));
            self.select_room_occluders(index, to_sun, has_leaves, &mut occluders);
            for (_, point, minutes) in &mut samples {
                let may_be_lit = !room.is_indoors || apertures.iter().any(|it| it.is_crossed_by(*point, to_sun));
                if may_be_lit && self.is_ray_clear(&mut occluders, *point, to_sun) {
                    *minutes += MAP_STEP_MINUTES;
                }
            }
        }
        samples.into_iter().for_each(|(cell, _, minutes)| map.hours[cell] = Some(f64::from(minutes) / 60.0));
        Some(map)
    }
}
