//! The space under a straight flight of stairs that runs along a wall.

use alcove_scene::{Id, Item, Kind, Mm};
use glam::DVec2;

use crate::{
    Layout,
    layout::spans::WallSpan,
    plan::{RoomShape, SlopeShape, WallRun, stairs::is_straight},
    primitives::polygon::Bounds,
};

/// A flight runs along a wall if it is parallel within about 3°, and at most this many mm from it.
const PARALLEL_MIN_COSINE: f64 = 0.9986;
const MAX_WALL_GAP_MM: f64 = 200.0;
/// The back of a deeper cupboard is out of reach.
const MAX_DEPTH_MM: f64 = 1300.0;
/// The doors overlay the flight's open side by this many mm, so that they open clear of it.
const DOOR_THICKNESS_MM: Mm = 20;
/// The underside of a flight is two risers below the line from its foot to its head. A riser is at least the first
/// length in mm, and more in a flight too short for treads of the second.
const MIN_RISER_MM: f64 = 200.0;
const MIN_TREAD_MM: f64 = 250.0;

pub(super) struct StairRecess {
    pub flight: Id,
    /// The interval of the wall that the flight covers.
    pub span: WallSpan,
    /// Of a cupboard whose carcass is flush with the flight's open side.
    pub depth: Mm,
    /// The flight's underside, as a slope of the room's ceiling.
    pub underside: SlopeShape,
}

impl StairRecess {
    fn from_flight(id: &Id, flight: &Item, room: &RoomShape, run: &WallRun) -> Option<Self> {
        let ascent = -flight.get_front_direction();
        if !is_straight(flight) || ascent.dot(run.get_direction()).abs() < PARALLEL_MIN_COSINE {
            return None;
        }
        let (half, frame) = (DVec2::new(flight.size.width.into(), flight.size.depth.into()) / 2.0, run.to_strip(0.0));
        let corners = [half, -half, half.with_x(-half.x), half.with_y(-half.y)];
        let Bounds { min, max } = Bounds::from_points(corners.map(|corner| frame.to_local(flight.to_plan(corner))));
        let span = WallSpan { from: min.x.max(0.0), to: max.x.min(run.get_length()) };
        let gradient = f64::from(flight.size.height) / f64::from(flight.size.depth);
        let knee = f64::from(flight.bottom) - 2.0 * MIN_RISER_MM.max(gradient * MIN_TREAD_MM);
        let origin = flight.to_plan(DVec2::Y * half.y);
        let underside = SlopeShape { origin, inward: ascent, knee, run: (f64::from(room.ceiling) - knee) / gradient };
        let is_along_wall = min.y.abs() <= MAX_WALL_GAP_MM && max.y <= MAX_DEPTH_MM && span.get_length() > 0.0;
        is_along_wall.then(|| Self {
            flight: id.clone(),
            span,
            depth: max.y.round() as Mm + DOOR_THICKNESS_MM,
            underside,
        })
    }
}

pub(super) fn list_stair_recesses(layout: &Layout, room: &RoomShape, run: &WallRun) -> Vec<StairRecess> {
    let flights = layout.iter_items_in_room(&room.id).filter(|placed| placed.item.kind == Kind::Stairs);
    flights.filter_map(|placed| StairRecess::from_flight(&placed.id, &placed.item, room, run)).collect()
}
