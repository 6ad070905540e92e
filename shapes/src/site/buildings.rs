//! Neighboring buildings, and the windows and roofs that the home's own building shares with them.

use alcove_geometry::{
    primitives::polygon::compute_centroid,
    site::{NeighborBuilding, Roof, STOREY_HEIGHT_MM, sample_noise},
};
use alcove_scene::{Material, SurfaceFinish};
use glam::DVec3;

use super::{Silhouette, SiteContext, SitePart, SitePartRole, faces::Facade};
use crate::{Mesh, color::darken};

pub(super) const FLAT_ROOF: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0xcfc8bb);
pub(super) const TRIM: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0xf4efe4);
const FACADE_COLORS: [u32; 7] = [0xe9dcc4, 0xd9b79c, 0xe6e0d4, 0xc9cdbd, 0xe3c9a0, 0xc79c86, 0xd5d6d2];
pub(super) const ROOF_COLORS: [u32; 3] = [0xa9705a, 0x77787b, 0x946a58];
/// Panes are opaque, since nothing is behind them. The last has a blind down.
const PANE_COLORS: [u32; 4] = [0x5d6f7b, 0x71848f, 0x4f5d68, 0xaeb2ac];
const DOOR: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0x55665c);
const WINDOW_PITCH_MM: f64 = 2700.0;
const WINDOW_WIDTH_MM: f64 = 1150.0;
const FRAME_WIDTH_MM: f64 = 80.0;
/// A larger building gets fewer and larger windows.
const MAX_WINDOW_COUNT: f64 = 400.0;
/// Within this distance of the home, windows have sills and glazing bars.
const DETAIL_DISTANCE_MM: f64 = 24_000.0;
/// How far a wall continues under the ground, whose mesh is coarse.
pub(super) const FOOTING_DEPTH_MM: f64 = 500.0;

pub(super) fn add_window(
    mesh: &mut Mesh,
    facade: &Facade,
    [from, to]: [f64; 2],
    [bottom, top]: [f64; 2],
    is_detailed: bool,
) {
    let noise = sample_noise(mesh.vertices.len() as u32);
    let pane = SurfaceFinish::new(Material::Ceramic, PANE_COLORS[(noise * 3.4) as usize]);
    let ([left, right], [lower, upper]) =
        ([from + FRAME_WIDTH_MM, to - FRAME_WIDTH_MM], [bottom + FRAME_WIDTH_MM, top - FRAME_WIDTH_MM]);
    mesh.add_panel(facade, [left, right], [lower, upper], 45.0, pane);
    mesh.add_panel(facade, [from, to], [bottom, top], 25.0, TRIM);
    if is_detailed {
        let (middle, transom) = (from.midpoint(to), lower + (upper - lower) * 0.7);
        mesh.add_panel(facade, [middle - 28.0, middle + 28.0], [lower, upper], 55.0, TRIM);
        mesh.add_panel(facade, [left, right], [transom - 22.0, transom + 22.0], 55.0, TRIM);
        mesh.add_ledge(facade, [from - 60.0, to + 60.0], [bottom - 70.0, bottom], 130.0, TRIM);
    }
}

/// A gable has the finish of `wall`.
pub(super) fn add_roof(mesh: &mut Mesh, roof: &Roof, color: u32, wall: SurfaceFinish) {
    let (tiles, center) = (SurfaceFinish::new(Material::Concrete, color), roof.frame.center.extend(roof.bottom + 1.0));
    let ends = if roof.is_hipped { tiles } else { wall };
    for (face, finish) in roof.list_faces().iter().zip([tiles, tiles, ends, ends, TRIM]) {
        mesh.add_site_face(face, face.iter().sum::<DVec3>() / face.len() as f64 - center, finish);
    }
    mesh.add_sides(&roof.frame.to_ring(roof.overhang), [roof.bottom - 140.0, roof.bottom], TRIM);
}

/// `index` selects its colors.
pub(super) fn build_neighbor(context: &SiteContext, building: &NeighborBuilding, index: usize) -> SitePart {
    let NeighborBuilding { ring, bottom, floor, eaves, roofs } = building;
    let silhouette = Silhouette::new(ring, compute_centroid(ring).extend(*floor), building.get_top(), false);
    let is_detailed = context.options.is_detailed || silhouette.get_distance_from(&context.frame) < DETAIL_DISTANCE_MM;
    let wall = SurfaceFinish::new(Material::Plaster, FACADE_COLORS[index * 3 % FACADE_COLORS.len()]);
    let (mut mesh, sides) = (Mesh::default(), Facade::list_sides(ring));
    let storey_count = ((eaves - floor) / STOREY_HEIGHT_MM).round().max(1.0);
    let window_count = sides.iter().map(|side| side.length).sum::<f64>() / WINDOW_PITCH_MM * storey_count;
    let scale = (window_count / MAX_WINDOW_COUNT).sqrt().max(1.0);
    let row_count = (storey_count / scale).ceil();
    let row_height = (eaves - floor - 250.0) / row_count;
    for side in &sides {
        let column_count = (side.length / WINDOW_PITCH_MM / scale).floor();
        let is_facing_home = (context.frame.center - side.start).dot(side.normal) > 0.0;
        for cell in 0..(column_count * row_count) as u32 {
            let (row, column) = ((f64::from(cell) / column_count).floor(), f64::from(cell) % column_count);
            let (middle, base) = ((column + 0.5) * side.length / column_count, floor + row * row_height);
            let span = [middle - WINDOW_WIDTH_MM * scale / 2.0, middle + WINDOW_WIDTH_MM * scale / 2.0];
            let (heights, ground) = (
                [base + row_height * 0.32, base + row_height * 0.86],
                context.ground.get_height(side.get_point(middle, 0.0)),
            );
            if row == 0.0 && column == (column_count / 2.0).floor() && is_facing_home && scale == 1.0 {
                mesh.add_panel(side, span, [ground, heights[1]], 45.0, DOOR);
            } else if heights[0] > ground && row_height > 2000.0 {
                add_window(&mut mesh, side, span, heights, is_detailed && is_facing_home);
            }
        }
        let plinth_top = floor + if row_count > 2.0 { row_height } else { 350.0 };
        mesh.add_ledge(side, [-150.0, side.length + 150.0], [eaves - 260.0, eaves - 10.0], 150.0, TRIM);
        if row_count > 2.0 {
            mesh.add_ledge(side, [0.0, side.length], [plinth_top, plinth_top + 140.0], 70.0, TRIM);
        }
        mesh.add_panel(side, [0.0, side.length], [bottom - FOOTING_DEPTH_MM, plinth_top], 0.0, darken(wall, 0.1));
        mesh.add_panel(side, [0.0, side.length], [plinth_top, *eaves], 0.0, wall);
    }
    mesh.add_cap(ring, eaves - 5.0, DVec3::Z, FLAT_ROOF);
    roofs.iter().for_each(|roof| add_roof(&mut mesh, roof, ROOF_COLORS[index % ROOF_COLORS.len()], wall));
    SitePart { name: "Buildings", role: SitePartRole::Standing(silhouette), mesh }
}
