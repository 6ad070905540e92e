//! The rest of the home's own building: the storeys under and over it, and its roof.

use alcove_geometry::{
    plan::RoomShape,
    site::{HostBuilding, STOREY_HEIGHT_MM, find_exterior_face, is_garden, is_indoors},
};
use alcove_scene::{Id, Material, SurfaceFinish, WallKind};
use glam::{Affine3A, DVec3, Vec3};

use super::{
    SiteContext, SitePart, SitePartRole,
    buildings::{FLAT_ROOF, FOOTING_DEPTH_MM, ROOF_COLORS, TRIM, add_roof, add_window},
    faces::Facade,
};
use crate::{
    Mesh,
    building::{FACADE, PartRole, build_parts, compute_slab_thickness},
};

const RAIL: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0x45423d);
const PANE: SurfaceFinish = SurfaceFinish::new(Material::Ceramic, 0x71848f);
const BALCONY_SLAB_MM: f64 = 180.0;
const RAILING_HEIGHT_MM: f64 = 1000.0;
const BALUSTER_PITCH_MM: f64 = 130.0;
/// Storeys farther from the home than this many have no balusters and no glazing bars.
const DETAILED_STOREY_COUNT: usize = 3;
/// A storey under the home that is sunk farther into the ground has no windows.
const MAX_SUNKEN_MM: f64 = 500.0;

fn get_elevation(context: &SiteContext, level: &str) -> f64 {
    context.home.levels.get(level).map_or(0.0, |level| level.elevation.into())
}

fn iter_outdoor_rooms<'a>(context: &'a SiteContext, level: &'a Id) -> impl Iterator<Item = &'a RoomShape> {
    context.plan.rooms.iter().filter(move |room| room.level == *level && !is_indoors(context.home, &room.id))
}

fn add_balcony(mesh: &mut Mesh, room: &RoomShape, floor: f64, has_balusters: bool) {
    mesh.add_sides(&room.outer, [floor - BALCONY_SLAB_MM, floor], TRIM);
    mesh.add_cap(&room.outer, floor, DVec3::Z, FLAT_ROOF);
    mesh.add_cap(&room.outer, floor - BALCONY_SLAB_MM, DVec3::NEG_Z, TRIM);
    for run in room.runs.iter().filter(|run| run.kind == WallKind::Railing) {
        for normal in [run.get_inward_normal(), -run.get_inward_normal()] {
            let (side, top) = (Facade::new([run.start, run.end], normal), floor + RAILING_HEIGHT_MM);
            mesh.add_ledge(&side, [0.0, side.length], [top - 35.0, top], 22.0, RAIL);
            let count = if has_balusters { (side.length / BALUSTER_PITCH_MM).ceil().min(200.0) } else { 1.0 };
            for along in (0..=count as u32).map(|index| side.length * f64::from(index) / count) {
                mesh.add_panel(&side, [along - 8.0, along + 8.0], [floor, top], 4.0, RAIL);
            }
        }
    }
}

/// Extends the outside walls of `level` over `heights`, with its windows and balconies at each of `floors`.
fn add_storeys(mesh: &mut Mesh, context: &SiteContext, level: &Id, heights: [f64; 2], floors: &[f64]) {
    let SiteContext { home, plan, .. } = context;
    for wall in plan.walls.iter().filter(|wall| wall.level == *level) {
        let Some(side) = find_exterior_face(home, wall).map(|(face, normal)| Facade::new(face, normal)) else {
            continue;
        };
        for opening in plan.openings.iter().filter(|opening| opening.wall == wall.id && !opening.entrance) {
            let span = opening.ends.map(|end| (end - side.start).dot(side.direction));
            for (index, floor) in floors.iter().enumerate() {
                let heights = [opening.sill, opening.top.min(2600)].map(|height| floor + f64::from(height));
                add_window(mesh, &side, span, heights, index < DETAILED_STOREY_COUNT);
            }
        }
        mesh.add_panel(&side, [0.0, side.length], heights, 0.0, FACADE);
    }
    for room in iter_outdoor_rooms(context, level).filter(|room| !is_garden(home, room)) {
        let ground = context.ground.get_height_range(&room.outer)[1];
        for (index, floor) in floors.iter().enumerate().filter(|(_, floor)| **floor > ground) {
            add_balcony(mesh, room, *floor, index < DETAILED_STOREY_COUNT);
        }
    }
}

/// From the lowest level down to the ground.
fn build_base(context: &SiteContext) -> Mesh {
    let (SiteContext { home, plan, .. }, mut mesh) = (context, Mesh::default());
    let [lowest, highest] = context.ground.get_height_range(&context.frame.to_ring(0.0));
    let level = home.get_ground_level();
    let floor = get_elevation(context, &level);
    let top = floor - compute_slab_thickness(home, &level);
    if home.find_level_below(&level).is_none() {
        let floors = (1..).map(|index| floor - f64::from(index) * STOREY_HEIGHT_MM);
        let floors: Vec<_> = floors.take_while(|floor| *floor > highest - MAX_SUNKEN_MM).collect();
        add_storeys(&mut mesh, context, &level, [lowest - FOOTING_DEPTH_MM, top], &floors);
    }
    for room in plan.rooms.iter().filter(|room| room.level == level && is_garden(home, room)) {
        mesh.add_sides(
            &room.outer,
            [context.ground.get_height_range(&room.outer)[0] - FOOTING_DEPTH_MM, top],
            FLAT_ROOF,
        );
    }
    mesh
}

/// One of the home's own levels, as it looks from outside.
fn add_upper_level(mesh: &mut Mesh, context: &SiteContext, level: &Id) {
    let (SiteContext { home, plan, .. }, floor) = (context, get_elevation(context, level));
    let is_exterior = |wall: &Id| {
        plan.get_wall(wall)
            .is_some_and(|wall| !wall.rooms.iter().all(|it| it.as_ref().is_some_and(|it| is_indoors(home, it))))
    };
    for mut part in build_parts(home, plan, level) {
        let is_visible = match &part.role {
            PartRole::Masonry(wall) | PartRole::Joinery(wall) => is_exterior(wall),
            PartRole::Always if home.rooms.contains(&part.owner) => !is_indoors(home, &part.owner),
            PartRole::Always => is_exterior(&part.owner),
            PartRole::Ceiling => true,
            PartRole::End { .. } => false,
        };
        for vertex in &mut part.mesh.vertices {
            // A slab's edge coincides with the top of the wall below it, so both get one finish.
            vertex.finish = match vertex.finish.material {
                Material::Glass => PANE,
                Material::Concrete => FACADE,
                _ => vertex.finish,
            };
        }
        if is_visible {
            mesh.append(&part.mesh, Affine3A::from_translation(Vec3::Y * floor as f32 / 1000.0));
        }
    }
    for room in iter_outdoor_rooms(context, level) {
        mesh.add_cap(&room.outer, floor - BALCONY_SLAB_MM, DVec3::NEG_Z, TRIM);
    }
}

pub(super) fn build_host(context: &SiteContext) -> Vec<SitePart> {
    let (SiteContext { home, plan, .. }, mut above, mut roof) = (context, Mesh::default(), Mesh::default());
    let shown_floor = context.options.level.map_or(f64::MAX, |level| get_elevation(context, level));
    for level in home.levels.iter_ids().filter(|level| get_elevation(context, level) > shown_floor) {
        add_upper_level(&mut above, context, level);
    }
    if let Some(host) = HostBuilding::from_home(home, plan) {
        if !host.upper_floors.is_empty() {
            add_storeys(&mut above, context, &host.top_level, [host.home_top, host.top], &host.upper_floors);
            let rooms = plan.rooms.iter().filter(|room| room.level == host.top_level && is_indoors(home, &room.id));
            let walls = plan.walls.iter().filter(|wall| wall.level == host.top_level && wall.kind == WallKind::Solid);
            for ring in rooms.map(|room| &room.outer).chain(walls.map(|wall| &wall.polygon)) {
                above.add_cap(ring, host.top, DVec3::Z, FLAT_ROOF);
            }
        }
        host.roofs.iter().for_each(|it| add_roof(&mut roof, it, ROOF_COLORS[0], FACADE));
    }
    vec![
        SitePart { name: "Storeys below", role: SitePartRole::Low, mesh: build_base(context) },
        SitePart { name: "Storeys above", role: SitePartRole::Overhead, mesh: above },
        SitePart { name: "Roof", role: SitePartRole::Overhead, mesh: roof },
    ]
}
