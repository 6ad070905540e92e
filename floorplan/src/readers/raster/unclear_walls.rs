//! Warns where the traced walls differ from what the network saw, and where it could not tell what it saw.

use alcove_scene::RoomType;
use glam::DVec2;

use super::{
    TraceContext,
    grid::{PixelGrid, compute_pixel_bounds},
    pixel::PixelVector,
    segmentation::StructureClass,
};
use crate::{
    outline::{Outline, get_stated_purpose},
    readers::{ImportWarning, parsed_plan::WarningSubject, rings},
};

/// Floor within this distance of a wall or a fixture is within the tracing error.
const TRACING_ERROR_M: f64 = 0.13;
const MIN_OMITTED_WALL_LENGTH_M: f64 = 0.35;
/// The structure class of a pixel is unclear below this probability.
const MAX_UNCLEAR_CONFIDENCE: f32 = 0.6;
/// The edge of every wall is unclear, over less than twice this.
const MIN_UNCLEAR_RADIUS_PX: f64 = 1.0;
const MIN_UNCLEAR_AREA_M2: f64 = 0.06;
/// An unclear patch belongs to a room, or to an earlier warning, within this distance.
const MAX_ROOM_DISTANCE_M: f64 = 0.25;
const MAX_WARNING_DISTANCE_M: f64 = 0.8;

/// `free_floor` is the floor of `plan` without its fixtures. A room gets at most one warning, and none beside one of
/// `warnings`.
pub fn check_unclear_walls(
    plan: &Outline,
    free_floor: &PixelGrid<bool>,
    warnings: &[ImportWarning],
    context: &TraceContext,
) -> Vec<ImportWarning> {
    let TraceContext { segmentation, pixels_per_meter, .. } = *context;
    let mut omitted = free_floor.erode_mask(TRACING_ERROR_M * pixels_per_meter);
    for (is_omitted, class) in omitted.cells.iter_mut().zip(&segmentation.structure.cells) {
        *is_omitted &= *class == StructureClass::Wall;
    }
    let mut omitted = omitted.find_connected_components();
    omitted.retain(|pixels| {
        compute_pixel_bounds(pixels).get_size().length() > MIN_OMITTED_WALL_LENGTH_M * pixels_per_meter
    });
    let unclear = segmentation.confidence.map(|confidence| confidence < MAX_UNCLEAR_CONFIDENCE);
    let mut unclear = unclear.remove_thin_parts(MIN_UNCLEAR_RADIUS_PX).find_connected_components();
    unclear.retain(|pixels| pixels.len() as f64 > MIN_UNCLEAR_AREA_M2 * pixels_per_meter.powi(2));

    let find_room = |at: DVec2| {
        let steps = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        steps.into_iter().find_map(|step| {
            let probe = at + step * MAX_ROOM_DISTANCE_M * pixels_per_meter;
            plan.rooms.iter().position(|room| rings::contains_point(room, probe))
        })
    };
    let is_warned = |at: DVec2| {
        let mut positions = warnings.iter().filter_map(|warning| warning.position);
        positions.any(|other| at.distance(other.into()) < MAX_WARNING_DISTANCE_M * pixels_per_meter)
    };
    let (mut warned_rooms, mut found) = (Vec::new(), Vec::new());
    for (mut patches, message) in [
        (omitted, "A wall may be drawn here, and was left out. Draw it in Build mode."),
        (unclear, "Its wall is unclear in the picture here. Compare it with the original."),
    ] {
        patches.sort_by_key(|pixels| std::cmp::Reverse(pixels.len()));
        for center in patches.iter().map(|pixels: &Vec<PixelVector>| pixels[pixels.len() / 2].to_center()) {
            let room = find_room(center).filter(|room| {
                !warned_rooms.contains(room) && get_stated_purpose(&plan.rooms[*room]) != RoomType::Balcony
            });
            if let Some(room) = room.filter(|_| !is_warned(center)) {
                warned_rooms.push(room);
                found.push(ImportWarning::new(WarningSubject::Point, center, message));
            }
        }
    }
    found
}
