//! The part of a kitchen run that is on the wall: splashback, wall cabinets, shelves and extractor.

use alcove_geometry::layout::kitchen_run::{WALL_UNIT_DEPTH_MM, get_run};
use alcove_scene::{Item, Kind, Material, SurfaceFinish, WallUnit, WallUnitKind};
use glam::{Affine3A, Vec3, vec2, vec3};

use super::{
    doors::{FRONT_THICKNESS_M, add_front},
    fronts::{RunShape, to_meters},
};
use crate::furniture::builder::{FurnitureMeshBuilder, GAP_FINISH, STEEL};

const SPLASHBACK_FINISH: SurfaceFinish = SurfaceFinish::new(Material::Ceramic, 0xe9e4d8);
const SPLASHBACK_THICKNESS_M: f32 = 0.008;
const HANDLE_DEPTH_M: f32 = 0.022;
const EXTRACTOR_DEPTH_M: f32 = 0.48;
const CANOPY_HEIGHT_M: f32 = 0.07;
const CHIMNEY_WIDTH_M: f32 = 0.26;

/// A canopy between the corners `min` and `max`, with a chimney at its back, or at its center on an island.
fn add_extractor(builder: &mut FurnitureMeshBuilder, min: Vec3, max: Vec3, is_on_wall: bool) {
    let (center, canopy_top) = (min.midpoint(max), min.y + CANOPY_HEIGHT_M.min((max.y - min.y) / 2.0));
    builder.mesh.add_beveled_box(min + Vec3::Y * 0.002, max.with_y(canopy_top), 0.004, STEEL);
    builder.mesh.add_cuboid(min + vec3(0.04, 0.0, 0.04), vec3(max.x - 0.04, min.y + 0.003, max.z - 0.04), GAP_FINISH);
    let half = (vec2(max.x - min.x, max.z - min.z) * 0.3).min(vec2(CHIMNEY_WIDTH_M, CHIMNEY_WIDTH_M) / 2.0);
    let z = if is_on_wall { min.z + half.y } else { center.z };
    builder.mesh.add_cuboid(
        vec3(center.x - half.x, canopy_top, z - half.y),
        vec3(center.x + half.x, max.y, z + half.y),
        STEEL,
    );
}

fn add_wall_unit(builder: &mut FurnitureMeshBuilder, shape: &RunShape, unit: &WallUnit, depth: f32) {
    let (span, [bottom, top]) = ([shape.to_x(unit.from), shape.to_x(unit.to)], [unit.bottom, unit.top].map(to_meters));
    let (back, face) = (shape.worktop_back, shape.worktop_back + depth - HANDLE_DEPTH_M);
    if unit.kind == WallUnitKind::Extractor {
        let is_on_wall = shape.fitting.back_gap.is_some();
        let back = if is_on_wall { back } else { (shape.back + shape.front - depth) / 2.0 };
        return add_extractor(builder, vec3(span[0], bottom, back), vec3(span[1], top, back + depth), is_on_wall);
    }
    if unit.kind == WallUnitKind::Cabinet {
        let ring = shape.create_ring(span, [back, face - FRONT_THICKNESS_M]);
        builder.mesh.add_capped_sweep(&ring, &[[0.0, bottom], [0.0, top]], builder.main);
    }
    shape.list_wall_fronts(unit, face).iter().for_each(|front| add_front(builder, &shape.run, front, [back, face]));
}

/// The wall part of a fitted run, or a wall cabinet or an extractor that hangs alone.
pub fn build_wall_units(builder: &mut FurnitureMeshBuilder, item: &Item) {
    let mut shape = RunShape::from_item(item);
    if get_run(item).is_none() {
        let kind = if item.kind == Kind::Extractor { WallUnitKind::Extractor } else { WallUnitKind::Cabinet };
        let unit =
            WallUnit { kind, module_index: 0, from: 0, to: shape.run.get_length(), bottom: 0, top: item.size.height };
        shape.fitting.back_gap = Some(0);
        return add_wall_unit(builder, &shape, &unit, to_meters(item.size.depth));
    }
    let (worktop, back) = (to_meters(item.bottom), shape.worktop_back);
    for panel in &shape.fitting.splashbacks {
        let (min, max) = (
            vec3(shape.to_x(panel.from), worktop, back),
            vec3(shape.to_x(panel.to), to_meters(panel.top), back + SPLASHBACK_THICKNESS_M),
        );
        builder.mesh.add_cuboid(min, max, SPLASHBACK_FINISH);
    }
    for unit in &shape.fitting.wall_units {
        let depth =
            if unit.kind == WallUnitKind::Extractor { EXTRACTOR_DEPTH_M } else { WALL_UNIT_DEPTH_MM as f32 / 1000.0 };
        add_wall_unit(builder, &shape, unit, depth);
    }
    // The fitting's heights are from the floor, and the item's underside is the worktop.
    let from_floor = std::mem::take(&mut builder.mesh);
    builder.mesh.append(&from_floor, Affine3A::from_translation(Vec3::NEG_Y * worktop));
}
