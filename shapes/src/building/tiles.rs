//! Tiles of any size, pattern and joint. Each tile is mapped to one cell of the tile material's own grid, so the view,
//! photographs and exports draw the joints without a material for each layout.

use alcove_geometry::primitives::{polygon::Bounds, rings::clip_ring};
use alcove_scene::{Color, Home, Material, SurfaceFinish, TileLayout, TilePattern};
use glam::{DVec2, DVec3};

use super::BuildingPart;
use crate::materials::tiling::{FLOOR_TILE_SIZE_M, TILE_JOINT_M, WALL_TILE_SIZE_M};

const MAX_TILES_PER_POLYGON: f64 = 6000.0;
/// Shared among all wall faces, so that a home at the limits is drawn in bounded memory.
const MAX_TILES_PER_HOME: f64 = 1e6;

/// The most tiles that one polygon of `home` is cut into.
pub fn compute_tile_budget(home: &Home) -> f64 {
    (MAX_TILES_PER_HOME / (2 * home.walls.len()) as f64).min(MAX_TILES_PER_POLYGON)
}

/// The part of one tile, with its joints, that lies within a polygon.
pub struct TilePiece {
    pub ring: Vec<DVec2>,
    /// Each point of `ring` as a fraction of the tile's width and height.
    fractions: Vec<DVec2>,
    size: DVec2,
    cell: DVec2,
}

/// Cuts the convex `polygon` into tiles. The pattern is anchored at the origin, so it continues across polygons.
/// With more than `tile_budget` it is one piece, which shows their size but not their pattern.
pub fn split_into_tiles(polygon: &[DVec2], layout: TileLayout, tile_budget: f64) -> Vec<TilePiece> {
    let size = DVec2::new((layout.width + layout.joint).into(), (layout.height + layout.joint).into());
    let is_angled = matches!(layout.pattern, TilePattern::Diagonal | TilePattern::Herringbone);
    let axis = if is_angled { DVec2::ONE.normalize() } else { DVec2::X };
    let local: Vec<_> = polygon.iter().map(|point| DVec2::new(point.dot(axis), point.dot(axis.perp()))).collect();
    let (long, short) = (size.max_element(), size.min_element());
    // The two steps of the lattice, and the corner and size of each tile at one of its points.
    let ([first, second], motif) = match layout.pattern {
        TilePattern::Herringbone => (
            [DVec2::splat(short), DVec2::new(-long, long)],
            vec![(DVec2::ZERO, DVec2::new(long, short)), (DVec2::new(long, short - long), DVec2::new(short, long))],
        ),
        TilePattern::Brick => ([size * DVec2::X, size * DVec2::new(0.5, 1.0)], vec![(DVec2::ZERO, size)]),
        _ => ([size * DVec2::X, size * DVec2::Y], vec![(DVec2::ZERO, size)]),
    };
    let bounds = Bounds::from_points(local.iter().copied());
    let to_plane = |ring: &[DVec2]| ring.iter().map(|point| axis.rotate(*point)).collect();
    if bounds.get_size().element_product() > tile_budget * size.element_product() {
        let fractions = local.iter().map(|point| *point / size).collect();
        return vec![TilePiece { ring: polygon.into(), fractions, size: DVec2::INFINITY, cell: DVec2::ZERO }];
    }
    let to_lattice =
        |point: &DVec2| DVec2::new(point.perp_dot(second), first.perp_dot(*point)) / first.perp_dot(second);
    let (range, margin) = (Bounds::from_points(local.iter().map(to_lattice)), (long / short).ceil() + 2.0);
    let mut pieces = Vec::new();
    for row in (range.min.y - 2.0) as i32..=(range.max.y + 2.0) as i32 {
        for column in (range.min.x - margin) as i32..=(range.max.x + margin) as i32 {
            for (index, (corner, size)) in (0..).zip(&motif) {
                let min = first * f64::from(column) + second * f64::from(row) + *corner;
                if !bounds.is_near(&Bounds { min, max: min + *size }, 0.0) {
                    continue;
                }
                let ring = (0..2).fold(local.clone(), |ring, axis| {
                    clip_ring(&clip_ring(&ring, &|at| (at - min)[axis]), &|at| (min + *size - at)[axis])
                });
                if !ring.is_empty() {
                    let fractions = ring.iter().map(|point| (*point - min) / *size).collect();
                    let cell = DVec2::new(column.into(), (row + index * 3).into());
                    pieces.push(TilePiece { ring: to_plane(&ring), fractions, size: *size, cell });
                }
            }
        }
    }
    pieces
}

impl BuildingPart {
    /// Tiles the convex `polygon`. `to_space` maps its points to plan millimeters and heights.
    pub(super) fn add_tiles(
        &mut self,
        polygon: &[DVec2],
        to_space: &dyn Fn(DVec2) -> DVec3,
        facing: DVec3,
        (layout, color): (TileLayout, Color),
        tile_budget: f64,
    ) {
        let cell_m = f64::from(if facing.z == 0.0 { WALL_TILE_SIZE_M } else { FLOOR_TILE_SIZE_M });
        let finish = SurfaceFinish { material: Material::Tile, color };
        for TilePiece { ring, fractions, size, cell } in split_into_tiles(polygon, layout, tile_budget) {
            // The cell is cropped by this fraction on each side, which leaves as much of its joint as `layout` has.
            let crop = (f64::from(TILE_JOINT_M) / cell_m - f64::from(layout.joint) / size).max(DVec2::ZERO);
            let crop = if size.is_finite() { crop } else { DVec2::ZERO };
            let uvs: Vec<_> = fractions.iter().map(|at| (cell + crop + *at * (1.0 - 2.0 * crop)) * cell_m).collect();
            self.add_mapped_face(&ring.iter().map(|point| to_space(*point)).collect::<Vec<_>>(), &uvs, facing, finish);
        }
    }
}
