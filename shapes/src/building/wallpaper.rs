//! The print of a wallpaper, as flat polygons just in front of the paper. The view, photographs, exports and elevations
//! thus show the same print, without a material for each pattern.

use std::f64::consts::PI;

use alcove_scene::{Color, Material, SurfaceFinish, WallCovering, WallpaperPattern};
use glam::{DVec2, DVec3};

use super::{BuildingPart, clip_ring};
use crate::color::mix_colors;

/// The side of the square cell of a paper with no repeat.
const DEFAULT_CELL_MM: f64 = 352.0;
/// A shorter repeat is drawn at a multiple of its size, which bounds the triangles in a square meter.
const MIN_CELL_MM: f64 = 250.0;
/// What a cell takes of the tile budget.
const TILES_PER_CELL: f64 = 10.0;
/// The distance from the paper to the first ink, and from there to the second.
const INK_OFFSET_MM: f64 = 0.4;
/// How far each ink is from the paper's color toward `PALE_INK` or `DEEP_INK`.
const INK_STRENGTHS: [f32; 2] = [0.3, 0.62];
const PALE_INK: Color = Color(0xfffdf9);
const DEEP_INK: Color = Color(0x6f7562);
/// A paper whose green channel is higher is printed with `DEEP_INK`.
const MAX_DARK_PAPER_GREEN: u32 = 0xc0;

/// A stretched regular polygon: its center's x and y and its two apothems in percent of the cell, its rotation in
/// degrees, its side count, and its index in `INK_STRENGTHS`. It reaches less than half a cell outside its own.
type Motif = [u8; 7];

#[rustfmt::skip]
fn list_motifs(pattern: WallpaperPattern) -> &'static [Motif] {
    match pattern {
        WallpaperPattern::Plain => &[],
        WallpaperPattern::Stripes => &[[25, 50, 12, 50, 0, 4, 0], [75, 50, 12, 50, 0, 4, 0]],
        WallpaperPattern::Check => &[
            [25, 50, 12, 50, 0, 4, 0], [75, 50, 12, 50, 0, 4, 0], [50, 25, 50, 12, 0, 4, 0], [50, 75, 50, 12, 0, 4, 0],
            [25, 25, 12, 12, 0, 4, 1], [75, 25, 12, 12, 0, 4, 1], [25, 75, 12, 12, 0, 4, 1], [75, 75, 12, 12, 0, 4, 1],
        ],
        WallpaperPattern::Dots => &[[25, 25, 7, 7, 0, 14, 1], [75, 75, 7, 7, 0, 14, 1], [75, 25, 3, 3, 0, 8, 0], [25, 75, 3, 3, 0, 8, 0]],
        WallpaperPattern::Trellis => &[
            [50, 50, 71, 2, 45, 4, 1], [50, 50, 71, 2, 135, 4, 1], [50, 0, 7, 7, 45, 4, 0], [0, 50, 7, 7, 45, 4, 0],
        ],
        WallpaperPattern::Chevron => &[
            [25, 25, 40, 5, 45, 4, 1], [75, 25, 40, 5, 135, 4, 1], [25, 75, 40, 5, 45, 4, 0], [75, 75, 40, 5, 135, 4, 0],
        ],
        WallpaperPattern::Leaves => &[
            [25, 32, 24, 1, 90, 4, 1], [25, 62, 10, 3, 90, 10, 1], [15, 43, 11, 3, 140, 10, 1], [35, 43, 11, 3, 40, 10, 1],
            [14, 25, 12, 4, 145, 10, 1], [36, 25, 12, 4, 35, 10, 1],
            [75, 82, 24, 1, 90, 4, 0], [75, 112, 10, 3, 90, 10, 0], [65, 93, 11, 3, 140, 10, 0], [85, 93, 11, 3, 40, 10, 0],
            [64, 75, 12, 4, 145, 10, 0], [86, 75, 12, 4, 35, 10, 0],
        ],
        WallpaperPattern::Floral => &[
            [30, 41, 8, 5, 90, 10, 1], [20, 33, 8, 5, 162, 10, 1], [24, 21, 8, 5, 54, 10, 1], [36, 21, 8, 5, 126, 10, 1],
            [40, 33, 8, 5, 18, 10, 1], [30, 30, 2, 2, 0, 6, 0], [54, 16, 9, 3, 150, 10, 0], [10, 54, 9, 3, 130, 10, 0],
            [80, 80, 11, 3, 45, 10, 0], [80, 80, 11, 3, 135, 10, 0], [80, 80, 2, 2, 0, 6, 1],
        ],
    }
}

/// The convex polygons that `covering` prints between the corners `min` and `max`, in mm along the wall and above the
/// floor, each with the index of its ink. The print is anchored at the origin, so it continues across faces.
/// A face that would exceed `tile_budget` has none.
pub fn list_printed_shapes([min, max]: [DVec2; 2], covering: WallCovering, tile_budget: f64) -> Vec<(Vec<DVec2>, u8)> {
    let repeat = f64::from(covering.repeat);
    let cell = if repeat > 0.0 { repeat * (MIN_CELL_MM / repeat).ceil() } else { DEFAULT_CELL_MM };
    let mut shapes = Vec::new();
    if (max - min).element_product() * TILES_PER_CELL > tile_budget * cell * cell {
        return shapes;
    }
    let (first, last) = ((min / cell - 1.5).ceil(), (max / cell + 0.5).floor());
    for &[x, y, half_width, half_height, degrees, side_count, ink] in list_motifs(covering.pattern) {
        let (half_step, rotation) = (PI / f64::from(side_count), DVec2::from_angle(f64::from(degrees).to_radians()));
        let radii = DVec2::new(half_width.into(), half_height.into()) / half_step.cos();
        // A rectangle has a side toward its rotation, and any other polygon a tip.
        let phase = if side_count == 4 { half_step } else { 0.0 };
        for row in first.y as i32..=last.y as i32 {
            for column in first.x as i32..=last.x as i32 {
                let center = DVec2::new(column.into(), row.into()) * 100.0 + DVec2::new(x.into(), y.into());
                let get_corner = |index: u8| {
                    let direction = DVec2::from_angle(phase + 2.0 * half_step * f64::from(index));
                    (center + rotation.rotate(direction * radii)) * cell / 100.0
                };
                let ring = (0..2).fold((0..side_count).map(get_corner).collect(), |ring: Vec<_>, axis| {
                    clip_ring(&clip_ring(&ring, &|at| (at - min)[axis]), &|at| (max - at)[axis])
                });
                if !ring.is_empty() {
                    shapes.push((ring, ink));
                }
            }
        }
    }
    shapes
}

impl BuildingPart {
    /// `to_space` maps a point between the two `corners` to plan millimeters and a height.
    pub(super) fn add_wallpaper_print(
        &mut self,
        corners: [DVec2; 2],
        to_space: &dyn Fn(DVec2) -> DVec3,
        facing: DVec3,
        covering: WallCovering,
        tile_budget: f64,
    ) {
        let contrast = if (covering.color.0 >> 8) & 0xff > MAX_DARK_PAPER_GREEN { DEEP_INK } else { PALE_INK };
        for (ring, ink) in list_printed_shapes(corners, covering, tile_budget) {
            let color = mix_colors(covering.color, contrast, INK_STRENGTHS[usize::from(ink)]);
            let offset = facing * INK_OFFSET_MM * f64::from(ink + 1);
            let points: Vec<_> = ring.iter().map(|point| to_space(*point) + offset).collect();
            self.add_face(&points, facing, SurfaceFinish { material: Material::Linen, color });
        }
    }
}
