//! Paint, wallpaper, panelling and tiles on one vertical face.

use alcove_scene::{CoveringKind, Material, SurfaceFinish, TileLayout, WallCovering};
use glam::DVec2;

use super::BuildingPart;

const PANELLING_RAIL_MM: [f64; 2] = [30.0, 45.0];

impl BuildingPart {
    /// Covers the face over `edge` between two `heights`.
    pub(super) fn add_covering(
        &mut self,
        edge: [DVec2; 2],
        heights: [f64; 2],
        facing: DVec2,
        covering: WallCovering,
        tile_budget: f64,
    ) {
        let ([bottom, top], color, along) = (heights, covering.color, -facing.perp());
        let [from, to] = edge.map(|end| end.dot(along));
        let ([from, to], offset) = ([from.min(to), from.max(to)], facing * edge[0].dot(facing));
        let ring = [(from, bottom), (to, bottom), (to, top), (from, top)].map(DVec2::from);
        let to_space = |at: DVec2| (offset + along * at.x).extend(at.y);
        let finish = |material| SurfaceFinish { material, color };
        match covering.kind {
            _ if top <= bottom => {}
            CoveringKind::Paint => self.add_vertical_face(edge, heights, facing, finish(Material::Paint)),
            CoveringKind::Tiles => match covering.tiles.filter(|tiles| *tiles != TileLayout::WALL_DEFAULT) {
                None => self.add_vertical_face(edge, heights, facing, finish(Material::Tile)),
                Some(tiles) => self.add_tiles(&ring, &to_space, facing.extend(0.0), (tiles, color), tile_budget),
            },
            CoveringKind::Wallpaper => {
                self.add_vertical_face(edge, heights, facing, finish(Material::Linen));
                self.add_wallpaper_print([ring[0], ring[2]], &to_space, facing.extend(0.0), covering, tile_budget);
            }
            CoveringKind::Panelling => {
                self.add_vertical_face(edge, heights, facing, finish(Material::Boards));
                if covering.height.is_some_and(|height| f64::from(height) == top) {
                    let [thickness, height] = PANELLING_RAIL_MM;
                    self.add_bar(edge, thickness, [bottom.max(top - height), top], finish(Material::Paint));
                }
            }
        }
    }
}
