//! The shapes derived from a home's walls. They do not depend on furniture.

pub mod ceiling;
pub mod clear_width;
pub mod faces;
mod opening_names;
pub mod spans;
pub mod stairs;
mod variants;

use alcove_scene::{Home, Id, Item, Mm, OpeningKind, RoomType, WallKind};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::primitives::polygon::{Bounds, contains_point, find_closest_on_segment};

/// Maximum gap in mm behind an item that counts as against a wall. It allows for skirting or a radiator.
const MAX_BACK_GAP_MM: f64 = 150.0;

/// The rooms, walls and openings of all levels. `Plan::from_home` derives it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The enclosed rooms. All three lists are in id order.
    pub rooms: Vec<RoomShape>,
    pub walls: Vec<WallShape>,
    pub openings: Vec<OpeningShape>,
}

impl Plan {
    pub fn get_room(&self, id: &str) -> Option<&RoomShape> {
        self.find_room_index(id).map(|index| &self.rooms[index])
    }

    pub(crate) fn find_room_index(&self, id: &str) -> Option<usize> {
        self.rooms.binary_search_by(|room| room.id.compare_to(id)).ok()
    }

    pub fn get_wall(&self, id: &str) -> Option<&WallShape> {
        self.walls.binary_search_by(|wall| wall.id.compare_to(id)).ok().map(|index| &self.walls[index])
    }

    pub fn get_opening(&self, id: &str) -> Option<&OpeningShape> {
        self.find_opening_index(id).map(|index| &self.openings[index])
    }

    pub(crate) fn find_opening_index(&self, id: &str) -> Option<usize> {
        self.openings.binary_search_by(|opening| opening.id.compare_to(id)).ok()
    }

    pub fn find_room_at(&self, level: &str, point: DVec2) -> Option<&RoomShape> {
        self.rooms.iter().find(|room| room.contains(point) && room.level == level)
    }

    /// The level's living room, or else its largest room.
    pub fn find_main_room(&self, home: &Home, level: &Id) -> Option<&RoomShape> {
        let rank = |room: &&RoomShape| match home.rooms.get(&room.id).map(|room| room.purpose) {
            Some(RoomType::Living | RoomType::LivingDining) => (2, room.area as u64),
            Some(RoomType::Balcony | RoomType::Shaft) => (0, room.area as u64),
            _ => (1, room.area as u64),
        };
        self.rooms.iter().filter(|room| room.level == *level).max_by_key(rank)
    }

    /// The room that contains the center of `item`.
    pub fn find_item_room(&self, item: &Item) -> Option<&RoomShape> {
        self.find_room_at(&item.level, item.at.to_vec2())
    }

    pub fn iter_room_openings<'a>(&'a self, room: &'a str) -> impl Iterator<Item = &'a OpeningShape> + Clone {
        let opening_ids = self.get_room(room).map_or(&[][..], |room| &room.opening_ids);
        opening_ids.iter().filter_map(|id| self.get_opening(id))
    }
}

/// A room's floor, between the inner faces of its walls.
#[derive(Clone, Debug, PartialEq)]
pub struct RoomShape {
    pub id: Id,
    pub level: Id,
    /// Clockwise on screen.
    pub outer: Vec<DVec2>,
    /// Anticlockwise on screen.
    pub holes: Vec<Vec<DVec2>>,
    /// Square millimeters, without the holes.
    pub area: f64,
    /// An interior point far from the walls, for a label or a camera.
    pub center: DVec2,
    /// The full height, away from any slope.
    pub ceiling: Mm,
    pub slopes: Vec<SlopeShape>,
    /// The whole boundary in order, the outer ring first.
    pub runs: Vec<WallRun>,
    pub(crate) bounds: Bounds,
    /// The openings that have this room on either side, in id order.
    pub(crate) opening_ids: Vec<Id>,
}

impl RoomShape {
    pub fn contains(&self, point: DVec2) -> bool {
        self.bounds.is_near(&Bounds { min: point, max: point }, 0.0)
            && contains_point(&self.outer, point)
            && !self.holes.iter().any(|hole| contains_point(hole, point))
    }

    /// Whether it contains the center of `item`. Unlike `Plan::find_item_room`, it tests no other room.
    pub fn contains_item(&self, item: &Item) -> bool {
        self.contains(item.at.to_vec2()) && self.level == item.level
    }

    /// The direction of its longest wall.
    pub fn get_main_axis(&self) -> DVec2 {
        self.runs.iter().max_by_key(|run| run.get_length().round() as i64).map_or(DVec2::X, WallRun::get_direction)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The bounding width and depth in mm, in the frame of the longest wall. Width is the axis nearer to x.
    pub fn measure_size(&self) -> DVec2 {
        let along = self.get_main_axis();
        let across = if along.x.abs() >= along.y.abs() { along } else { along.perp() };
        Bounds::from_points(self.outer.iter().map(|at| DVec2::new(at.dot(across), at.dot(across.perp())))).get_size()
    }

    /// The run that contains `opening`, and the opening's interval along it.
    pub fn find_opening_run(&self, opening: &str) -> Option<(&WallRun, &WallRunOpening)> {
        self.runs.iter().find_map(|run| Some((run, run.openings.iter().find(|it| it.id == opening)?)))
    }

    /// The run behind `item`: parallel to its back and within `MAX_BACK_GAP_MM`.
    pub fn find_run_behind(&self, item: &Item) -> Option<&WallRun> {
        let back = item.at.to_vec2() - item.get_front_direction() * f64::from(item.size.depth) / 2.0;
        let distance = |run: &&WallRun| find_closest_on_segment([run.start, run.end], back).distance(back);
        let parallel = self.runs.iter().filter(|run| {
            run.kind != WallKind::Divider && run.get_inward_normal().dot(item.get_front_direction()) > 0.995
        });
        parallel.filter(|run| distance(run) <= MAX_BACK_GAP_MM).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The lowest ceiling height in mm over the polygon `outline`.
    pub fn get_min_ceiling(&self, outline: &[DVec2]) -> f64 {
        outline.iter().map(|point| self.get_ceiling_height(*point)).fold(f64::INFINITY, f64::min)
    }

    /// The height of the ceiling above a point of the floor, slopes included.
    pub fn get_ceiling_height(&self, point: DVec2) -> f64 {
        let full = f64::from(self.ceiling);
        let get_slope_height = |slope: &SlopeShape| {
            let fraction = ((point - slope.origin).dot(slope.inward) / slope.run).clamp(0.0, 1.0);
            slope.knee + (full - slope.knee) * fraction
        };
        self.slopes.iter().map(get_slope_height).fold(full, f64::min)
    }
}

/// A ceiling that rises from `knee` at a wall's face to the room's full height, `run` further in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlopeShape {
    /// A point on that face.
    pub origin: DVec2,
    pub inward: DVec2,
    pub knee: f64,
    pub run: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CompassDirection {
    North,
    East,
    South,
    West,
}

impl CompassDirection {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The compass point nearest to `direction`. `north` is in degrees clockwise from the top of the plan.
    pub fn from_direction(direction: DVec2, north: f64) -> Self {
        let bearing = direction.x.atan2(-direction.y).to_degrees() - north;
        Self::ALL[(bearing / 90.0).round().rem_euclid(4.0) as usize % 4]
    }

    /// Parses `north` or `N`, in any case.
    pub fn from_name(word: &str) -> Option<Self> {
        let is_match = |name: &str| name.eq_ignore_ascii_case(word) || name[..1].eq_ignore_ascii_case(word);
        Self::ALL.into_iter().find(|compass| is_match(compass.as_str()))
    }

    /// Its unit vector on the plan, given the home's north.
    pub fn to_direction(self, north: f64) -> DVec2 {
        DVec2::from_angle((north + 90.0 * f64::from(self as u8) - 90.0).to_radians())
    }

    pub fn as_str(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

/// One side of a room: a maximal sequence of collinear wall faces of one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct WallRun {
    /// Unique in its room: `north` if it is the only one on that side, and otherwise `north-1`, `north-2` by length.
    pub name: String,
    /// The side of the room that it bounds, taken from the home's north.
    pub compass: CompassDirection,
    pub kind: WallKind,
    /// `start` is on the left as seen from inside the room.
    pub start: DVec2,
    pub end: DVec2,
    pub walls: Vec<Id>,
    pub openings: Vec<WallRunOpening>,
    /// The rooms behind it.
    pub neighbors: Vec<Id>,
}

impl WallRun {
    /// Whether `name` refers to this run: `north`, `north-2`, or the id of one of its walls or openings.
    pub fn matches_name(&self, name: &str) -> bool {
        let name = name.trim().to_ascii_lowercase().replace([' ', '_'], "-");
        let name = name.trim_start_matches("the-").trim_end_matches("-wall");
        self.name == name
            || CompassDirection::from_name(name) == Some(self.compass)
            || self.walls.iter().any(|wall| wall.eq_ignore_ascii_case(name))
            || self.openings.iter().any(|opening| opening.id.eq_ignore_ascii_case(name))
    }

    /// The noun phrase for messages, such as `the north wall`.
    pub fn get_label(&self) -> String {
        let noun = match self.kind {
            WallKind::Solid => "wall",
            WallKind::Railing => "railing",
            WallKind::Divider => "edge",
        };
        format!("the {} {noun}", self.compass.as_str())
    }

    pub fn get_length(&self) -> f64 {
        self.start.distance(self.end)
    }

    pub fn get_direction(&self) -> DVec2 {
        (self.end - self.start).normalize_or_zero()
    }

    /// The unit vector into the room.
    pub fn get_inward_normal(&self) -> DVec2 {
        self.get_direction().perp()
    }

    pub fn get_point_at(&self, along: f64) -> DVec2 {
        self.start + self.get_direction() * along
    }
}

/// An opening's interval along a run, in mm from the run's start.
#[derive(Clone, Debug, PartialEq)]
pub struct WallRunOpening {
    pub id: Id,
    pub from: f64,
    pub to: f64,
}

/// A wall with its joints resolved. The polygons of joined walls leave no gap.
#[derive(Clone, Debug, PartialEq)]
pub struct WallShape {
    pub id: Id,
    pub level: Id,
    pub kind: WallKind,
    pub height: Mm,
    /// Its line, from its start corner to its end corner.
    pub line: [DVec2; 2],
    /// Clockwise on screen, and empty for a divider.
    pub polygon: Vec<DVec2>,
    /// The left face and the right face, each in the direction from the start corner to the end corner.
    pub faces: [[DVec2; 2]; 2],
    /// The rooms on its left and on its right.
    pub rooms: [Option<Id>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpeningShape {
    pub id: Id,
    pub level: Id,
    pub wall: Id,
    pub kind: OpeningKind,
    pub entrance: bool,
    pub sill: Mm,
    pub top: Mm,
    /// Its two jambs, halfway through the wall, in the wall's direction.
    pub ends: [DVec2; 2],
    pub thickness: f64,
    /// The rooms on the wall's left and on its right.
    pub rooms: [Option<Id>; 2],
    /// One for a hinged door, two for a double door, and none otherwise.
    pub leaves: Vec<DoorLeaf>,
}

impl OpeningShape {
    pub fn get_center(&self) -> DVec2 {
        self.ends[0].midpoint(self.ends[1])
    }

    pub fn get_width(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    /// Its rectangle through the wall.
    pub fn to_ring(&self) -> [DVec2; 4] {
        let ([from, to], side) = (self.ends, self.get_normal() * self.thickness / 2.0);
        [from - side, to - side, to + side, from + side]
    }

    /// The unit vector towards the wall's right side.
    pub fn get_normal(&self) -> DVec2 {
        (self.ends[1] - self.ends[0]).normalize_or_zero().perp()
    }
}

/// A door leaf. It hinges on the face that it opens towards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DoorLeaf {
    pub hinge: DVec2,
    /// The tip of the leaf when shut.
    pub closed: DVec2,
    /// The tip of the leaf at 90°.
    pub open: DVec2,
}
