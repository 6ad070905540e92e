//! Straightens the edge of each door and window that the network spread unevenly into a deep reveal.

use glam::DVec2;

use super::{
    grid::compute_pixel_bounds,
    pixel::PixelVector,
    segmentation::{Segmentation, StructureClass},
};

const WIDTHS_M: std::ops::Range<f64> = 0.5..2.4;
const MAX_DEPTH_M: f64 = 0.6;
/// An opening is parallel to an axis if one of its rows covers this fraction of its width.
const MIN_AXIS_ROW_FRACTION: f64 = 0.9;
/// A row that covers less is floor.
const MIN_KEPT_ROW_FRACTION: f64 = 0.6;
/// A longer strip at right angles to an opening is another opening.
const MAX_CLEARED_DEPTH_M: f64 = 0.42;

pub fn straighten_openings(segmentation: &mut Segmentation, pixels_per_meter: f64) {
    let structure = &mut segmentation.structure;
    for pixels in structure.map(StructureClass::is_opening).find_connected_components() {
        let bounds = compute_pixel_bounds(&pixels);
        let size = bounds.get_size() + 1.0;
        let across = usize::from(size.x >= size.y);
        let width = size[1 - across];
        if !WIDTHS_M.contains(&(width / pixels_per_meter)) || size[across] > MAX_DEPTH_M * pixels_per_meter {
            continue;
        }
        let mut rows: Vec<Vec<PixelVector>> = vec![Vec::new(); size[across] as usize];
        pixels.iter().for_each(|pixel| rows[(pixel.to_corner() - bounds.min)[across] as usize].push(*pixel));
        if rows.iter().all(|row| (row.len() as f64) < width * MIN_AXIS_ROW_FRACTION) {
            continue;
        }
        let step = PixelVector::from_point(DVec2::AXES[across]);
        for step in [PixelVector::ZERO - step, step] {
            let ragged =
                Vec::from_iter(rows.iter().take_while(|row| (row.len() as f64) < width * MIN_KEPT_ROW_FRACTION));
            let is_indoors = ragged
                .first()
                .is_some_and(|row| row.iter().any(|pixel| structure.get(*pixel + step) == StructureClass::Floor));
            if is_indoors && (ragged.len() as f64) < MAX_CLEARED_DEPTH_M * pixels_per_meter {
                ragged.into_iter().flatten().for_each(|pixel| structure.set(*pixel, StructureClass::Floor));
            }
            rows.reverse();
        }
    }
}
