//! The building itself: slab, floors, walls, doors, windows, railings and ceilings.

mod coverings;
pub mod cutaway;
mod openings;
mod part;
mod rooms;
mod tiles;
mod wallpaper;
mod walls;

use alcove_geometry::Plan;
pub(crate) use alcove_geometry::primitives::rings::clip_ring;
pub use alcove_geometry::primitives::rings::triangulate_ring;
use alcove_scene::{DEFAULT_WOODWORK_COLOR, Home, Material, Room, SurfaceFinish};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
pub use openings::is_drawn_closed;
pub use part::{BuildingPart, PartRole};
pub use tiles::{compute_tile_budget, split_into_tiles};
pub use wallpaper::list_printed_shapes;
pub use walls::{WallSolid, split_wall_into_solids};

use crate::Mesh;

/// Finish of a wall's top face at any cut height.
pub const WALL_CAP: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0x6a6057);
pub(crate) const FACADE: SurfaceFinish = SurfaceFinish::new(Material::Plaster, 0xf0e9dd);
const JOINERY: SurfaceFinish = SurfaceFinish { material: Material::Paint, color: DEFAULT_WOODWORK_COLOR };
const SLAB: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0xc4b9a8);
/// A zero-thickness roof would leak sunlight along its edges.
const ROOF_THICKNESS_MM: f64 = 200.0;
const MIN_SLAB_THICKNESS_MM: f64 = 180.0;

/// Builds one level as parts that the cutaway can hide separately. Its floor is at y = 0.
pub fn build_parts(home: &Home, plan: &Plan, level: &str) -> Vec<BuildingPart> {
    let (mut parts, slab) = (Vec::new(), compute_slab_thickness(home, level));
    let direction = find_dominant_direction(plan, level);
    for wall in plan.walls.iter().filter(|wall| wall.level == level) {
        walls::add_wall(home, plan, wall, slab, &mut parts);
    }
    for opening in plan.openings.iter().filter(|opening| opening.level == level) {
        openings::add_opening(home, opening, &mut parts);
    }
    for shape in plan.rooms.iter().filter(|room| room.level == level) {
        let Some(room) = home.rooms.get(&shape.id) else { continue };
        parts.extend(walls::build_skirting(home, plan, shape, room));
        parts.push(rooms::build_floor(home, shape, room, slab, get_laying_direction(room, direction)));
        parts.extend(rooms::build_ceiling(home, shape, room));
    }
    for part in &mut parts {
        let room = home.rooms.get(&part.owner);
        assign_pattern_uvs(
            &mut part.mesh,
            room.map_or(direction, |room| get_laying_direction(room, direction)).as_vec2(),
        );
    }
    parts
}

/// From a level's floor down to the ceiling below it.
pub fn compute_slab_thickness(home: &Home, level: &str) -> f64 {
    let below = home.find_level_below(level).and_then(|below| home.levels.get(below));
    let gap =
        home.levels.get(level).zip(below).map_or(0, |(level, below)| level.elevation - below.elevation - below.height);
    f64::from(gap).max(MIN_SLAB_THICKNESS_MM)
}

/// The direction of a level's longest wall, which its floorboards follow.
pub fn find_dominant_direction(plan: &Plan, level: &str) -> DVec2 {
    let lines = plan.walls.iter().filter(|wall| wall.level == level).map(|wall| wall.line[1] - wall.line[0]);
    lines.max_by(|a, b| a.length().total_cmp(&b.length())).and_then(DVec2::try_normalize).unwrap_or(DVec2::X)
}

/// The direction of a room's boards or tiles, on a level whose longest wall has `dominant_direction`.
pub fn get_laying_direction(room: &Room, dominant_direction: DVec2) -> DVec2 {
    dominant_direction.rotate(DVec2::from_angle(f64::from(room.finishes.floor_direction).to_radians()))
}

/// Derives the missing UVs from world position, so that boards and tiles are continuous across faces.
fn assign_pattern_uvs(mesh: &mut Mesh, direction: Vec2) {
    for vertex in mesh.vertices.iter_mut().filter(|vertex| vertex.uv.is_nan()) {
        let (at, along) = (vertex.position, Vec3::Y.cross(vertex.normal).normalize_or_zero());
        vertex.uv = match (vertex.normal.y.abs() > 0.5, vertex.finish.material) {
            (true, _) => Vec2::new(at.xz().dot(direction), at.xz().dot(direction.perp())),
            (false, Material::Wood | Material::Boards) => Vec2::new(at.y, at.dot(along)),
            (false, _) => Vec2::new(at.dot(along), at.y),
        };
    }
}
