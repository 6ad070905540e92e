//! Removes the roof lines, section lines and beams that the network took for walls, on a plan whose walls are solid.

use glam::DVec2;

use super::{
    grid::{PixelGrid, compute_matching_pixel_fraction, compute_pixel_bounds},
    pixel::PixelVector,
    segmentation::{ObjectClass, Segmentation, StructureClass, ZoneClass},
};

/// Walls are solid if this fraction of their pixels has `SOLID_INK`.
const MIN_SOLID_FRACTION: f64 = 0.7;
const SOLID_INK: f32 = 0.55;
/// A barrier pixel is drawn if solid ink is within this distance.
const SUPPORT_RADIUS_PX: i32 = 2;
const MIN_LENGTH_M: f64 = 0.25;
/// An undrawn barrier with a higher mean confidence is a glazed or a hollow partition.
const MAX_MEAN_CONFIDENCE: f32 = 0.78;
/// What lies within this distance of a line says whether it bounds a cupboard, a shower or the outside.
const CONTEXT_DISTANCE_M: f64 = 0.15;
/// A wall continues a line if it lies at each of these distances beyond the line's end.
const CONTINUATION_DISTANCES_M: [f64; 3] = [0.1, 0.35, 0.6];

pub fn has_solid_walls(segmentation: &Segmentation) -> bool {
    let cells = segmentation.structure.cells.iter().zip(&segmentation.ink.cells);
    let wall_inks = cells.filter(|(class, _)| **class == StructureClass::Wall).map(|(_, ink)| *ink);
    wall_inks.clone().filter(|ink| *ink > SOLID_INK).count() as f64 > wall_inks.count() as f64 * MIN_SOLID_FRACTION
}

pub fn remove_hairlines(segmentation: &mut Segmentation, pixels_per_meter: f64) {
    if !has_solid_walls(segmentation) {
        return;
    }
    let Segmentation { structure, confidence, objects, zones, ink, .. } = segmentation;
    let walls = structure.map(|class| class == StructureClass::Wall).find_connected_components().concat();
    let is_undrawn = |pixel: &PixelVector| {
        let offsets = -SUPPORT_RADIUS_PX..=SUPPORT_RADIUS_PX;
        !offsets.clone().any(|y| offsets.clone().any(|x| ink.get(*pixel + PixelVector::new(x, y)) > SOLID_INK))
    };
    let doors = structure.map(|class| class == StructureClass::Door).find_connected_components();
    let distance = (CONTEXT_DISTANCE_M * pixels_per_meter) as i32;
    let list_around = |pixel: PixelVector| {
        [(distance, 0), (-distance, 0), (0, distance), (0, -distance)].map(|(x, y)| pixel + PixelVector::new(x, y))
    };
    let has_no_swing = |door: &Vec<PixelVector>| {
        !door.iter().flat_map(|pixel| list_around(*pixel)).any(|pixel| objects.get(pixel) == ObjectClass::Hinge)
    };
    let candidates = doors.into_iter().filter(has_no_swing).flatten().chain(walls).filter(is_undrawn);
    for line in PixelGrid::split_into_components(&Vec::from_iter(candidates)) {
        let is_boundary = |pixel: PixelVector| {
            list_around(pixel).into_iter().any(|other| {
                structure.get(other) == StructureClass::Outside
                    || !matches!(zones.get(other), ZoneClass::Room | ZoneClass::None)
            })
        };
        // A roof line crosses walls, and a thin partition continues one at each of its ends.
        let bounds = compute_pixel_bounds(&line);
        let along = DVec2::AXES[usize::from(bounds.get_size().y > bounds.get_size().x)];
        let is_continued = |direction: DVec2| {
            let end = bounds.get_center() + 0.5 + direction * bounds.get_size().max_element() / 2.0;
            CONTINUATION_DISTANCES_M
                .iter()
                .all(|it| structure.sample(end + direction * *it * pixels_per_meter).is_barrier())
        };
        if bounds.get_size().length() > MIN_LENGTH_M * pixels_per_meter
            && !(is_continued(along) && is_continued(-along))
            && line.iter().map(|pixel| confidence.get(*pixel)).sum::<f32>() < MAX_MEAN_CONFIDENCE * line.len() as f32
            && compute_matching_pixel_fraction(&line, is_boundary) < 0.3
        {
            line.iter().for_each(|pixel| structure.set(*pixel, StructureClass::Floor));
        }
    }
}
