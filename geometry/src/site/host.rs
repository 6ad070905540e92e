//! The building that the home is part of: the storeys over it, and its roof.

use alcove_scene::{Home, Id, RoomType, WallKind};
use glam::DVec2;

use super::{Roof, SiteFrame, roof::cover_with_roofs};
use crate::{
    Plan,
    plan::{RoomShape, WallShape},
    primitives::polygon::contains_point,
};

/// From one floor to the next, in other people's storeys.
pub const STOREY_HEIGHT_MM: f64 = 3000.0;
/// From the top of a wall to the top of the slab on it.
const CEILING_SLAB_MM: f64 = 200.0;
const EAVES_OVERHANG_MM: f64 = 400.0;

pub fn is_indoors(home: &Home, room: &str) -> bool {
    home.rooms.get(room).is_some_and(|room| room.purpose != RoomType::Balcony)
}

/// Whether `room` is a terrace or a lawn: outdoors, and open to the ground beside it.
pub fn is_garden(home: &Home, room: &RoomShape) -> bool {
    let has_edge = |kind| room.runs.iter().any(|run| run.kind == kind);
    !is_indoors(home, &room.id) && has_edge(WallKind::Divider) && !has_edge(WallKind::Railing)
}

/// For a solid wall between indoors and outdoors: its outer face, and that face's normal.
pub fn find_exterior_face(home: &Home, wall: &WallShape) -> Option<([DVec2; 2], DVec2)> {
    let [left, right] = wall.rooms.each_ref().map(|room| room.as_ref().is_some_and(|room| is_indoors(home, room)));
    let rightward = (wall.line[1] - wall.line[0]).normalize_or_zero().perp();
    let face = (wall.faces[usize::from(left)], if left { rightward } else { -rightward });
    (wall.kind == WallKind::Solid && left != right).then_some(face)
}

#[derive(Clone, Debug)]
pub struct HostBuilding {
    /// The highest level that has a room indoors.
    pub top_level: Id,
    /// The top of the slab over that level.
    pub home_top: f64,
    /// The floor of each storey over the home.
    pub upper_floors: Vec<f64>,
    pub top: f64,
    pub roofs: Vec<Roof>,
}

impl HostBuilding {
    /// `None` if the home has no room indoors.
    pub fn from_home(home: &Home, plan: &Plan) -> Option<Self> {
        let rooms = plan.rooms.iter().filter(|room| is_indoors(home, &room.id));
        let levels = rooms.clone().filter_map(|room| Some((home.levels.get(&room.level)?.elevation, &room.level)));
        let (elevation, top_level) = levels.max_by_key(|(elevation, _)| *elevation)?;
        let walls = plan.walls.iter().filter(|wall| wall.level == *top_level && wall.kind == WallKind::Solid);
        let home_top = f64::from(elevation + walls.clone().map(|wall| wall.height).max()?) + CEILING_SLAB_MM;

        let settings = home.settings.site;
        let get_floor = |index: u32| home_top + f64::from(index) * STOREY_HEIGHT_MM;
        let top = get_floor(settings.storeys_above);
        let corners: Vec<_> =
            walls.clone().filter_map(|wall| find_exterior_face(home, wall)).flat_map(|it| it.0).collect();
        let contains = |point: DVec2| {
            rooms.clone().any(|room| room.level == *top_level && room.contains(point))
                || walls.clone().any(|wall| contains_point(&wall.polygon, point))
        };
        let axis = SiteFrame::from_building(plan).axis;
        Some(Self {
            top_level: top_level.clone(),
            home_top,
            upper_floors: (0..settings.storeys_above).map(get_floor).collect(),
            top,
            roofs: cover_with_roofs((settings.roof, EAVES_OVERHANG_MM, top), axis, &corners, &contains),
        })
    }
}
