//! The terrain, and what follows it: streets, hedges and fences.

use alcove_geometry::{
    primitives::{polygon::Bounds, rings::subtract_rings},
    site::{Season, is_indoors, list_outlines},
};
use alcove_scene::{Material, SiteFeature, SiteKind, SurfaceFinish};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{
    Silhouette, SiteContext, SitePart, SitePartRole,
    faces::Facade,
    foliage::{LeafBudget, NoiseSequence, get_foliage_finish},
};
use crate::{Mesh, Vertex, mesh::plan_to_mesh_position};

const GRASS: SurfaceFinish = SurfaceFinish::new(Material::Grass, 0x94ab6c);
const WINTER_GRASS: SurfaceFinish = SurfaceFinish::new(Material::Grass, 0x9da67c);
const PAVING: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0xc6bfb1);
const PAVEMENT: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0xd4cdbf);
const KERB: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0xaaa59b);
const ASPHALT: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0x8b8a88);
const ROAD_MARKING: SurfaceFinish = SurfaceFinish::new(Material::Paint, 0xe8e5dc);
const GRAVEL: SurfaceFinish = SurfaceFinish::new(Material::Concrete, 0xd9cdb4);
const FENCE_WOOD: SurfaceFinish = SurfaceFinish::new(Material::Wood, 0xc4ab8a);
const HEDGE_COLORS: [u32; 2] = [0x4d7044, 0x8aab66];
/// From the home's center to the edge of the terrain.
const TERRAIN_RADIUS_MM: f64 = 600_000.0;
/// A cell of sloping terrain has this size at the home, and grows by this fraction of its distance.
const TERRAIN_CELL_MM: f64 = 1200.0;
const TERRAIN_CELL_GROWTH: f64 = 0.09;
/// A narrower street is a path, with no pavements.
const MIN_ROAD_WIDTH_MM: f64 = 5000.0;
const DASH_PITCH_MM: f64 = 6000.0;
/// Hedges, fences and streets follow the ground in sections of this length.
const SECTION_LENGTH_MM: f64 = 3000.0;
const BOARD_PITCH_MM: f64 = 150.0;
/// Farther from the home, a fence is a plain panel.
const MAX_BOARD_DISTANCE_MM: f64 = 15_000.0;

pub(super) fn build_terrain(context: &SiteContext) -> SitePart {
    let SiteContext { home, plan, frame, ground, options } = context;
    let grass = if options.season == Season::Winter { WINTER_GRASS } else { GRASS };
    let finish = if home.settings.site.paved { PAVING } else { grass };
    // Level ground needs cells only to keep its triangles small enough to interpolate precisely.
    let (cell, growth) = if ground.is_level() { (20_000.0, 1.5) } else { (TERRAIN_CELL_MM, TERRAIN_CELL_GROWTH) };
    let get_next = |line: &f64| (*line < TERRAIN_RADIUS_MM).then_some(line + cell + line * growth);
    let half: Vec<f64> = std::iter::successors(Some(0.0), get_next).collect();
    let lines: Vec<f64> = half[1..].iter().rev().map(|line| -line).chain(half.iter().copied()).collect();
    let is_sunken = |level: &str| home.levels.get(level).is_some_and(|level| level.elevation < 0);
    let rooms =
        plan.rooms.iter().filter(|room| is_indoors(home, &room.id) && (is_sunken(&room.level) || !ground.is_level()));
    let holes: Vec<_> = rooms
        .filter(|room| home.levels.get(&room.level).is_some_and(|it| it.elevation <= 0))
        .map(|it| it.outer.clone())
        .collect();
    let hole_bounds = Bounds::from_points(holes.iter().flatten().copied());

    let mut mesh = Mesh::default();
    let add_vertex = |mesh: &mut Mesh, point: DVec2| {
        let get_slope = |step: DVec2| (ground.get_height(point + step) - ground.get_height(point - step)) / 200.0;
        let normal = DVec3::new(-get_slope(DVec2::X * 100.0), 1.0, -get_slope(DVec2::Y * 100.0)).normalize().as_vec3();
        let position = plan_to_mesh_position(point, ground.get_height(point));
        mesh.vertices.push(Vertex { position, normal, uv: position.xz(), finish });
    };
    let points: Vec<_> = lines.iter().flat_map(|y| lines.iter().map(|x| frame.to_plan(DVec2::new(*x, *y)))).collect();
    points.iter().for_each(|point| add_vertex(&mut mesh, *point));
    let count = lines.len();
    for first in (0..count * (count - 1)).filter(|index| index % count < count - 1) {
        let corners = [first, first + count, first + count + 1, first + 1];
        let ring = corners.map(|index| points[index]);
        if !Bounds::from_points(ring).is_near(&hole_bounds, 0.0) {
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| corners[corner] as u32));
            continue;
        }
        for piece in subtract_rings(vec![ring.into()], &holes) {
            let start = mesh.vertices.len() as u32;
            piece.iter().for_each(|point| add_vertex(&mut mesh, *point));
            mesh.indices.extend((2..piece.len() as u32).flat_map(|corner| [start, start + corner - 1, start + corner]));
        }
    }
    SitePart { name: "Ground", role: SitePartRole::Ground, mesh }
}

/// The part of a segment's `ring` between two fractions of its length and two of its width.
fn get_strip(ring: &[DVec2], [from, to]: [f64; 2], [left, right]: [f64; 2]) -> [DVec2; 4] {
    [(from, left), (to, left), (to, right), (from, right)]
        .map(|(along, across)| ring[0].lerp(ring[1], along).lerp(ring[3].lerp(ring[2], along), across))
}

/// The fractions of its length at which `ring` divides into sections of at most `length`.
fn iter_sections(ring: &[DVec2], length: f64) -> impl Iterator<Item = [f64; 2]> + use<> {
    let count = (ring[0].distance(ring[1]) / length).ceil().max(1.0);
    (0..count as u32).map(move |index| [index, index + 1].map(|index| f64::from(index) / count))
}

pub(super) fn build_street(context: &SiteContext, feature: &SiteFeature) -> SitePart {
    let (mut mesh, width, is_level) = (Mesh::default(), f64::from(feature.width), context.ground.is_level());
    // Each layer is over the last, so two streets merge where they cross.
    let mut add_layer = |strip: [DVec2; 4], layer: f64, finish| {
        let lift = |point: DVec2| if is_level { 0.0 } else { 30.0 + context.get_distance_from_home(point) * 0.002 };
        let corners = strip.map(|point| point.extend(context.ground.get_height(point) + lift(point) + 15.0 * layer));
        mesh.add_site_face(&corners, DVec3::Z, finish);
    };
    for ring in list_outlines(feature) {
        let pavement = (width * 0.2).min(4000.0) / width;
        let layers = match width < MIN_ROAD_WIDTH_MM {
            true => vec![(0.0, 1.0, GRAVEL)],
            false => vec![(pavement, 4.0, ASPHALT), (pavement - 180.0 / width, 3.0, KERB), (0.0, 2.0, PAVEMENT)],
        };
        for section in iter_sections(&ring, if is_level { 10.0 * SECTION_LENGTH_MM } else { SECTION_LENGTH_MM / 2.0 }) {
            let column_count = if is_level { 1.0 } else { (width / SECTION_LENGTH_MM).ceil() };
            for (&(margin, layer, finish), column) in
                layers.iter().flat_map(|it| (0..column_count as u32).map(move |column| (it, column)))
            {
                let across =
                    [column, column + 1].map(|column| margin + (1.0 - 2.0 * margin) * f64::from(column) / column_count);
                add_layer(get_strip(&ring, section, across), layer, finish);
            }
        }
        for [from, to] in iter_sections(&ring, DASH_PITCH_MM).filter(|_| width >= MIN_ROAD_WIDTH_MM) {
            let along = [from + (to - from) * 0.3, from + (to - from) * 0.7];
            add_layer(get_strip(&ring, along, [0.5 - 60.0 / width, 0.5 + 60.0 / width]), 5.0, ROAD_MARKING);
        }
    }
    SitePart { name: "Streets", role: SitePartRole::Low, mesh }
}

/// Adds a part for each section of a hedge or a fence.
pub(super) fn add_barrier(
    context: &SiteContext,
    feature: &SiteFeature,
    budget: &mut LeafBudget,
    parts: &mut Vec<SitePart>,
) {
    let height = f64::from(feature.height);
    for outline in list_outlines(feature) {
        for section in iter_sections(&outline, SECTION_LENGTH_MM) {
            let ring = get_strip(&outline, section, [0.0, 1.0]);
            let (center, mut mesh) = (ring[0].midpoint(ring[2]), Mesh::default());
            let distance = context.get_distance_from_home(center);
            let name = if feature.kind == SiteKind::Hedge {
                add_hedge(&mut mesh, context, &ring, height, budget);
                "Hedges"
            } else {
                add_fence(&mut mesh, context, &ring, height, distance < MAX_BOARD_DISTANCE_MM);
                "Fences"
            };
            let top = context.ground.get_height_range(&ring)[1];
            let silhouette = Silhouette::new(&ring, center.extend(top), top + height + 200.0, false);
            parts.push(SitePart { name, role: SitePartRole::Standing(silhouette), mesh });
        }
    }
}

fn add_hedge(mesh: &mut Mesh, context: &SiteContext, ring: &[DVec2; 4], height: f64, budget: &mut LeafBudget) {
    let get_corner = |along: f64, [across, up]: [f64; 2]| {
        let point = get_strip(ring, [along; 2], [across; 2])[0];
        point.extend(context.ground.get_height(point) + height * up)
    };
    let profile = [[0.04, -0.2], [0.0, 0.8], [0.2, 0.98], [0.8, 0.98], [1.0, 0.8], [0.96, -0.2]];
    let (core, center) = (get_foliage_finish(HEDGE_COLORS, 0.3), get_corner(0.5, [0.5, 0.5]));
    let mut faces: Vec<Vec<DVec3>> = [0.0, 1.0].map(|along| profile.map(|it| get_corner(along, it)).into()).into();
    faces.extend(
        profile
            .windows(2)
            .map(|it| [(0.0, 0), (1.0, 0), (1.0, 1), (0.0, 1)].map(|(along, end)| get_corner(along, it[end])).into()),
    );
    let mut noise = NoiseSequence(center.x.to_bits() as u32 ^ (center.y as i64) as u32);
    for (index, face) in faces.iter().enumerate() {
        let first_vertex = mesh.vertices.len();
        mesh.add_site_face(face, face.iter().sum::<DVec3>() / face.len() as f64 - center, core);
        let Some(normal) = mesh.vertices.get(first_vertex).map(|vertex| vertex.normal).filter(|_| index >= 2) else {
            continue;
        };
        let (along, across) = (face[1] - face[0], face[3] - face[0]);
        let distance = context.get_distance_from_home(center.truncate());
        let max_distance = if budget.is_detailed { 30_000.0 } else { 8000.0 };
        let area_m2 = if distance < max_distance { along.cross(across).length() as f32 / 1e6 * 0.5 } else { 0.0 };
        let (count, size) = budget.take_leaves(area_m2, distance / 2.0);
        for _ in 0..count {
            let point =
                face[0] + along * f64::from(noise.sample_fraction()) + across * f64::from(noise.sample_fraction());
            let finish = get_foliage_finish(HEDGE_COLORS, 0.15 + 0.25 * normal.y + 0.6 * noise.sample_fraction());
            mesh.add_leaf(
                plan_to_mesh_position(point.truncate(), point.z) + normal * 0.04,
                normal,
                size * 0.8,
                finish,
                &mut noise,
            );
        }
    }
}

fn add_fence(mesh: &mut Mesh, context: &SiteContext, ring: &[DVec2; 4], height: f64, has_boards: bool) {
    let (pitch, fill) = if has_boards { (BOARD_PITCH_MM, 0.86) } else { (SECTION_LENGTH_MM, 1.0) };
    for [from, to] in iter_sections(ring, pitch) {
        let board = get_strip(ring, [from, from + (to - from) * fill], [0.3, 0.7]);
        let base = context.ground.get_height(board[0].midpoint(board[2]));
        for side in Facade::list_sides(&board).iter().step_by(2) {
            mesh.add_panel(side, [0.0, side.length], [base - 300.0, base + height - 30.0], 0.0, FENCE_WOOD);
        }
    }
    let get_top = |point: DVec2, drop: f64| point.extend(context.ground.get_height(point) + height - drop);
    mesh.add_site_face(&ring.map(|point| get_top(point, 0.0)), DVec3::Z, FENCE_WOOD);
    for side in Facade::list_sides(ring) {
        let ends = [side.start, side.get_point(side.length, 0.0)];
        let corners = [get_top(ends[0], 0.0), get_top(ends[1], 0.0), get_top(ends[1], 60.0), get_top(ends[0], 60.0)];
        mesh.add_site_face(&corners, side.normal.extend(0.0), FENCE_WOOD);
    }
}
