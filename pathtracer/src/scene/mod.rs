//! What a photograph shows: meshes, lamps and daylight. The path tracer and the model export read the same scene.

mod building;
mod items;
mod lamps;
mod site;

use alcove_geometry::{Plan, layout::kitchen_run::fit_kitchens, plan::RoomShape, sun::SolarTime};
use alcove_scene::{Home, Id, Viewpoint};
use alcove_shapes::{
    building::find_dominant_direction,
    textured::{ModelLibrary, TexturedMesh},
};
use glam::{Vec2, Vec3A};

use crate::daylight::Daylight;

/// The fraction of its color that a lit shade reflects. `SceneObject::emission` includes the rest.
pub const LIT_SHADE_REFLECTANCE: f32 = 0.1;

#[derive(Clone, Debug, Default)]
pub struct SceneObject {
    pub name: String,
    /// In meters, with y up from the floor of the viewpoint's level.
    pub mesh: TexturedMesh,
    /// The radiance of its triangles of `Material::Lampshade`, on both sides. Zero unless it is a lamp that is on.
    pub emission: Vec3A,
}

/// A small spherical light that camera rays do not see.
#[derive(Clone, Copy, Debug)]
pub struct Bulb {
    pub position: Vec3A,
    pub radius: f32,
    /// Watts per steradian.
    pub intensity: Vec3A,
}

/// A vertical rectangle in the outer face of a wall, through which daylight enters.
#[derive(Clone, Copy, Debug)]
pub struct Portal {
    pub center: Vec3A,
    /// The horizontal unit vector that points indoors.
    pub inward: Vec3A,
    /// Half of the width and of the height.
    pub half_size: Vec2,
}

/// A room, for choosing among lights.
#[derive(Clone, Debug)]
pub struct SceneRoom {
    pub shape: RoomShape,
    pub floor_y: f32,
    /// Whether daylight reaches it only through portals.
    pub is_enclosed: bool,
}

#[derive(Clone, Debug)]
pub struct PhotoScene {
    pub objects: Vec<SceneObject>,
    pub bulbs: Vec<Bulb>,
    pub portals: Vec<Portal>,
    pub rooms: Vec<SceneRoom>,
    pub daylight: Daylight,
    /// The unit vector (x, z) that most walls follow.
    pub wall_direction: Vec2,
}

/// The inputs of a [`PhotoScene`].
#[derive(Clone, Copy)]
pub struct SceneSource<'a> {
    pub home: &'a Home,
    pub plan: &'a Plan,
    pub models: &'a ModelLibrary,
    pub viewpoint: &'a Viewpoint,
    pub time: SolarTime,
    /// Whether nearby furniture gets its finest meshes, which take longer to build.
    pub is_detailed: bool,
}

impl PhotoScene {
    /// An empty scene under `daylight`.
    pub fn new(daylight: Daylight) -> Self {
        let (objects, bulbs, portals, rooms) = Default::default();
        Self { objects, bulbs, portals, rooms, daylight, wall_direction: Vec2::X }
    }

    /// The viewpoint's level with its ceilings or its cutaway, over the levels below it.
    pub fn from_source(source: SceneSource) -> Self {
        let source = SceneSource { home: &fit_kitchens(source.home, source.plan), ..source };
        let SceneSource { home, plan, viewpoint, .. } = source;
        let mut scene = Self::new(Daylight::from_time(source.time, &home.settings));
        scene.wall_direction = find_dominant_direction(plan, &viewpoint.level).as_vec2();
        let lowered_walls = building::list_lowered_walls(source);
        let get_elevation = |level: &Id| home.levels.get(level).map_or(0.0, |level| level.elevation as f32 / 1000.0);
        let levels = std::iter::successors(Some(&viewpoint.level), |level| home.find_level_below(level));
        let levels: Vec<_> =
            levels.map(|level| (level, get_elevation(level) - get_elevation(&viewpoint.level))).collect();
        for (depth, &(level, floor_y)) in levels.iter().enumerate() {
            building::add_level(&mut scene, source, level, floor_y, &lowered_walls);
            // A stairwell shows one level down, and no further.
            if depth <= 1 {
                building::add_rooms_and_portals(&mut scene, source, level, floor_y);
                let lit_rooms = lamps::list_lit_rooms(&scene.daylight, source, level);
                items::add_items(&mut scene, source, (level, floor_y), &lowered_walls, &lit_rooms);
                lamps::add_default_lights(&mut scene, source, floor_y, &lit_rooms);
            }
        }
        let has_terrain = site::add_site(&mut scene, source);
        if let Some(&(lowest, floor_y)) = levels.last().filter(|_| viewpoint.dollhouse && !has_terrain) {
            building::add_ground(&mut scene, source, lowest, floor_y);
        }
        scene
    }
}
