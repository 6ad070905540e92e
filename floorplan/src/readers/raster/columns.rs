//! Finds the columns and walls that stand free inside a room. Each becomes a hole in that room's polygon.

use alcove_geometry::primitives::polygon::iter_edges;
use alcove_scene::Correction;

use super::{
    TraceContext,
    grid::compute_matching_pixel_fraction,
    rectangles::OrientedRectangle,
    segmentation::{ObjectClass, StructureClass},
};
use crate::{
    outline::Outline,
    readers::{ImportWarning, parsed_plan::WarningSubject, rings},
};

const AREAS_M2: std::ops::Range<f64> = 0.02..3.0;
const MIN_SIDE_M: f64 = 0.07;
/// A circle fills 0.79 of its bounding square.
const MIN_FILL_FRACTION: f64 = 0.7;
/// A column is filled: this fraction of its pixels has this much ink.
const MIN_INKED_FRACTION: f64 = 0.6;
const MIN_INK: f32 = 0.25;
/// A paler one may be furniture, and gets a warning.
const MIN_CLEAR_INK: f32 = 0.7;

pub fn add_columns(plan: &mut Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, pixels_per_meter, .. } = *context;
    let mut mask = segmentation.structure.map(|class| class == StructureClass::Wall);
    for (is_solid, object) in mask.cells.iter_mut().zip(&segmentation.objects.cells) {
        *is_solid |= *object == ObjectClass::Column;
    }
    let mut warnings = Vec::new();
    for pixels in mask.find_connected_components() {
        let compute_inked_fraction =
            |min_ink| compute_matching_pixel_fraction(&pixels, |pixel| segmentation.ink.get(pixel) > min_ink);
        if !AREAS_M2.contains(&(pixels.len() as f64 / pixels_per_meter.powi(2)))
            || compute_inked_fraction(MIN_INK) < MIN_INKED_FRACTION
        {
            continue;
        }
        let first = pixels[0].to_center();
        let Some(room) = plan.rooms.iter_mut().find(|room| rings::contains_point(room, first)) else { continue };
        let ring = rings::to_points(&room.polygon);
        let Some([from, to]) = rings::find_max_by_score(iter_edges(&ring), |[from, to]| from.distance(*to)) else {
            continue;
        };
        let (along, min_side) = ((to - from).normalize(), MIN_SIDE_M * pixels_per_meter);
        let whole = OrientedRectangle::from_pixels(&pixels, along);
        let size = whole.bounds.get_size();
        let is_clear = compute_inked_fraction(MIN_CLEAR_INK) >= MIN_INKED_FRACTION;
        // A wall with returns is its largest part, since holes must not touch.
        let column = match pixels.len() as f64 > size.element_product() * MIN_FILL_FRACTION {
            true => Some(whole).filter(|_| size.min_element() > min_side),
            false => OrientedRectangle::find_largest(&pixels, along, min_side)
                .filter(|part| is_clear && part.bounds.get_size().element_product() * 2.0 > pixels.len() as f64),
        };
        let fixtures = Vec::from_iter(plan.fixtures.iter().map(|fixture| rings::to_geo_polygon(&fixture.polygon)));
        let Some(column) = column.and_then(|column| column.shrink_to_fit(room, &fixtures)) else { continue };
        room.holes.push(column.to_ring());
        if !is_clear {
            let message = "It is not drawn solid, so it may be furniture.";
            let warning = ImportWarning::new(WarningSubject::Fixture, column.get_center(), message);
            warnings.push(warning.with_correction(Correction::Remove));
        }
    }
    warnings
}
