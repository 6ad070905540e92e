//! Reclassifies as wall the solid blocks that the network took for floor, on a plan whose walls are solid.

use super::{
    grid::compute_matching_pixel_fraction,
    hairlines::has_solid_walls,
    segmentation::{ObjectClass, Segmentation, StructureClass},
};
use crate::readers::rings;

/// A block is at least twice this thick. Text, arrowheads and door leaves are thinner.
const MIN_HALF_THICKNESS_M: f64 = 0.1;
/// A block has at most this much less ink than the median wall.
const INK_TOLERANCE: f64 = 0.1;
/// A block with a smaller fraction of wall pixels is dark furniture.
const MIN_WALL_FRACTION: f64 = 0.15;
const WALL_SAMPLE_STRIDE: usize = 16;

pub fn restore_masonry(segmentation: &mut Segmentation, pixels_per_meter: f64) {
    if !has_solid_walls(segmentation) {
        return;
    }
    let Segmentation { structure, objects, ink, .. } = segmentation;
    let walls = structure.cells.iter().zip(&ink.cells).filter(|(class, _)| **class == StructureClass::Wall);
    let wall_inks = walls.step_by(WALL_SAMPLE_STRIDE).map(|(_, ink)| f64::from(*ink));
    let Some(median_ink) = rings::compute_quantile(wall_inks, 0.5) else { return };
    let solid = ink.map(|ink| f64::from(ink) > median_ink - INK_TOLERANCE);
    for block in solid.remove_thin_parts(MIN_HALF_THICKNESS_M * pixels_per_meter).find_connected_components() {
        if compute_matching_pixel_fraction(&block, |pixel| structure.get(pixel).is_barrier()) < MIN_WALL_FRACTION {
            continue;
        }
        for pixel in block {
            let is_fixture = matches!(objects.get(pixel), ObjectClass::Kitchen | ObjectClass::Hob | ObjectClass::Arrow);
            if structure.get(pixel) == StructureClass::Floor && !is_fixture {
                structure.set(pixel, StructureClass::Wall);
            }
        }
    }
}
