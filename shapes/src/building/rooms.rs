//! Floors on their slab, and ceilings with their slopes. Both have holes for stairs.

use alcove_geometry::{
    plan::{RoomShape, ceiling::list_stair_footprints},
    primitives::{
        polygon::Bounds,
        rings::{subtract_rings, triangulate_ring},
    },
};
use alcove_scene::{DEFAULT_CEILING_COLOR, Home, Material, Room, RoomType, SurfaceFinish, TileLayout};
use glam::{DVec2, DVec3};

use super::{BuildingPart, PartRole, ROOF_THICKNESS_MM, SLAB, compute_tile_budget};

const CEILING: SurfaceFinish = SurfaceFinish { material: Material::Paint, color: DEFAULT_CEILING_COLOR };
const STAIRWELL_HEIGHT_MM: f64 = 2200.0;

pub(super) fn build_floor(home: &Home, shape: &RoomShape, room: &Room, slab: f64, direction: DVec2) -> BuildingPart {
    let mut part = BuildingPart::new(&shape.id, PartRole::Always, 0.0);
    let wells = home.find_level_below(&shape.level).map(|below| list_stair_footprints(home, below)).unwrap_or_default();
    for polygon in subtract_rings(triangulate_ring(&shape.outer, &shape.holes), &wells) {
        match room.get_floor_tiles().filter(|tiles| *tiles != TileLayout::FLOOR_DEFAULT) {
            None => part.add_horizontal_face(&polygon, 0.0, DVec3::Z, room.floor),
            Some(tiles) => {
                let local: Vec<_> =
                    polygon.iter().map(|at| DVec2::new(at.dot(direction), at.dot(direction.perp()))).collect();
                part.add_tiles(
                    &local,
                    &|at| direction.rotate(at).extend(0.0),
                    DVec3::Z,
                    (tiles, room.floor.color),
                    compute_tile_budget(home),
                );
            }
        }
    }
    part.add_outer_sides(&shape.outer, [-slab, 0.0], &|_| SLAB);
    for well in wells.iter().filter(|well| shape.contains(Bounds::from_points(well.iter().copied()).get_center())) {
        part.add_inner_sides(well, [-slab, 0.0], SLAB);
    }
    part
}

pub(super) fn build_ceiling(home: &Home, shape: &RoomShape, room: &Room) -> Option<BuildingPart> {
    if room.purpose == RoomType::Balcony {
        return None;
    }
    let mut part = BuildingPart::new(&shape.id, PartRole::Ceiling, 0.0);
    let height = f64::from(shape.ceiling);
    let wells = list_stair_footprints(home, &shape.level);
    let whole = triangulate_ring(&shape.outer, &shape.holes);
    for polygon in subtract_rings(whole.clone(), &wells) {
        for (piece, plane) in shape.split_by_ceiling_plane(polygon) {
            let corners: Vec<_> = piece.iter().map(|point| point.extend(plane.compute_height_at(*point))).collect();
            part.add_face(&corners, DVec3::NEG_Z, SurfaceFinish { color: room.get_ceiling_color(), ..CEILING });
        }
    }
    whole.iter().for_each(|polygon| part.add_horizontal_face(polygon, height + ROOF_THICKNESS_MM, DVec3::Z, CEILING));
    part.add_outer_sides(&shape.outer, [height, height + ROOF_THICKNESS_MM], &|_| CEILING);
    for well in wells.iter().filter(|well| shape.contains(Bounds::from_points(well.iter().copied()).get_center())) {
        part.add_inner_sides(well, [height, height + STAIRWELL_HEIGHT_MM], CEILING);
        part.add_horizontal_polygon(well, height + STAIRWELL_HEIGHT_MM, DVec3::NEG_Z, CEILING);
    }
    Some(part)
}
