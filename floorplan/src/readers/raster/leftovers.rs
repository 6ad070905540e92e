//! Compares the traced plan with the segmentation and the ink, and warns of what is unclear or was left out.

use alcove_geometry::primitives::polygon::iter_edges;
use alcove_scene::{Correction, RoomType};
use glam::DVec2;

use super::{
    TraceContext,
    fixtures::{WARDROBE_TYPE, create_unclear_warning},
    grid::{compute_matching_pixel_fraction, compute_pixel_bounds},
    hairlines::has_solid_walls,
    openings::{MAX_NICHE_DEPTH_M, MIN_BACK_WALL_THICKNESS_M, SOLID_INK},
    pixel::PixelVector,
    segmentation::{ObjectClass, StructureClass, ZoneClass},
    stairs::STAIRS_TYPE,
    walls::measure_barrier,
};
use crate::{
    outline::{DoorKind, Outline, OutlineFixture, get_stated_purpose},
    readers::{ImportWarning, parsed_plan::WarningSubject, rings},
};

/// A fixture that the network found with a lower mean probability gets a warning.
const MIN_CLEAR_FIXTURE_CONFIDENCE: f32 = 0.62;
/// A swing that belongs to no door gets a warning from this mean probability.
const MIN_SWING_CONFIDENCE: f32 = 0.7;
const MAX_COVERED_FRACTION: f64 = 0.25;
/// The classes whose confidence is checked, and their fixture types. A plain worktop has little evidence, and is rarely
/// wrong.
const CHECKED_OBJECTS: [(ObjectClass, &str); 7] = [
    (ObjectClass::Wardrobe, WARDROBE_TYPE),
    (ObjectClass::Stairs, STAIRS_TYPE),
    (ObjectClass::Shower, "shower"),
    (ObjectClass::Bathtub, "bathtub"),
    (ObjectClass::Toilet, "toilet"),
    (ObjectClass::Sink, "sink"),
    (ObjectClass::Fireplace, "fireplace"),
];
/// A gap in a wall of this width gets a warning if no opening is within the distance of its middle.
const MIN_GAP_WIDTH_M: f64 = 0.5;
const MAX_OPENING_DISTANCE_M: f64 = 0.45;
/// A solid wall is interrupted where all of its section has less ink.
const MAX_GAP_INK: f32 = 0.35;
/// The hinge part of a door's swing has at least this area, and its center is within this distance of the door.
const MIN_SWING_AREA_M2: f64 = 0.06;
const MAX_SWING_DISTANCE_M: f64 = 0.55;
const MIN_OUTDOOR_AREA_M2: f64 = 2.5;

pub fn check_leftovers(plan: &Outline, context: &TraceContext) -> Vec<ImportWarning> {
    [check_wall_gaps, check_unused_swings, check_fixture_confidence, check_omitted_balconies]
        .into_iter()
        .flat_map(|check| check(plan, context))
        .collect()
}

/// Warns of each stretch of wall that has no opening, but was segmented as one or is blank in a solid wall. A
/// niche is exempt.
fn check_wall_gaps(plan: &Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, pixels_per_meter, .. } = *context;
    let segments = plan.doors.iter().map(|door| door.segment).chain(plan.windows.iter().map(|window| window.segment));
    let mut explained = Vec::from_iter(segments.map(|segment| segment.map(DVec2::from)));
    for fixture in plan.fixtures.iter().filter(|fixture| fixture.kind == WARDROBE_TYPE) {
        explained.extend(iter_edges(&rings::to_points(&fixture.polygon)));
    }
    let (is_solid, mut warnings) = (has_solid_walls(segmentation), Vec::new());
    for room in
        plan.rooms.iter().filter(|room| !matches!(get_stated_purpose(room), RoomType::Balcony | RoomType::Shaft))
    {
        for [from, to] in iter_edges(&rings::to_points(&room.polygon)) {
            let along = (to - from).normalize_or_zero();
            let out = -along.perp();
            let is_gap = |step: &usize| {
                let at = from + along * (*step as f64 + 0.5);
                let class = segmentation.structure.sample(at + out * 1.5);
                let is_blank =
                    || (-1..5).all(|depth| segmentation.ink.sample(at + out * f64::from(depth)) < MAX_GAP_INK);
                class.is_opening() || is_solid && class == StructureClass::Wall && is_blank()
            };
            let steps = Vec::from_iter((0..from.distance(to) as usize).filter(is_gap));
            for run in steps.chunk_by(|a, b| a + 2 >= *b) {
                let center = from + along * run[run.len() / 2] as f64;
                let is_near = |segment: &[DVec2; 2]| {
                    rings::measure_distance(*segment, center) < MAX_OPENING_DISTANCE_M * pixels_per_meter
                };
                if (run.len() as f64) < MIN_GAP_WIDTH_M * pixels_per_meter || explained.iter().any(is_near) {
                    continue;
                }
                let depths = 0..(MAX_NICHE_DEPTH_M * pixels_per_meter) as u32;
                let is_solid_at = |depth: &u32| segmentation.ink.sample(center + out * f64::from(*depth)) > SOLID_INK;
                if depths.filter(is_solid_at).count() as f64 > MIN_BACK_WALL_THICKNESS_M * pixels_per_meter {
                    continue;
                }
                explained.push([center, center + out]);
                let (message, correction) = match measure_barrier(segmentation, center, out, pixels_per_meter) {
                    Some(_) => ("The wall is interrupted here, so a window may be missing.", Correction::AddWindow),
                    None => ("The wall is interrupted here, so a door may be missing.", Correction::AddDoor),
                };
                warnings.push(ImportWarning::new(WarningSubject::Point, center, message).with_correction(correction));
            }
        }
    }
    warnings
}

/// Warns of each room that has a clear swing which belongs to no opening and no fixture.
fn check_unused_swings(plan: &Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, pixels_per_meter, .. } = *context;
    let segments = plan.doors.iter().map(|door| door.segment).chain(plan.windows.iter().map(|window| window.segment));
    let mut explained = Vec::from_iter(segments.map(|segment| segment.map(DVec2::from)));
    for fixture in &plan.fixtures {
        explained.extend(iter_edges(&rings::to_points(&fixture.polygon)));
    }
    let (mut warned_rooms, mut warnings) = (Vec::new(), Vec::new());
    for pixels in segmentation.objects.map(|object| object == ObjectClass::Hinge).find_connected_components() {
        let center = compute_pixel_bounds(&pixels).get_center();
        let is_near = |it: &[DVec2; 2]| rings::measure_distance(*it, center) < MAX_SWING_DISTANCE_M * pixels_per_meter;
        let Some(room) = plan.rooms.iter().position(|room| rings::contains_point(room, center)) else { continue };
        if pixels.len() as f64 > MIN_SWING_AREA_M2 * pixels_per_meter.powi(2)
            && segmentation.compute_mean_probability(ObjectClass::Hinge, &pixels) > MIN_SWING_CONFIDENCE
            && !explained.iter().any(is_near)
            && !warned_rooms.contains(&room)
        {
            warned_rooms.push(room);
            let message = "A door's swing is drawn here, so a door or a cupboard may be missing.";
            warnings
                .push(ImportWarning::new(WarningSubject::Point, center, message).with_correction(Correction::AddDoor));
        }
    }
    warnings
}

fn check_fixture_confidence(plan: &Outline, TraceContext { segmentation, .. }: &TraceContext) -> Vec<ImportWarning> {
    let check_fixture = |fixture: &OutlineFixture| {
        let (class, _) = CHECKED_OBJECTS.into_iter().find(|(_, kind)| *kind == fixture.kind)?;
        let bounds = rings::compute_bounds(&fixture.polygon);
        let [low, high] = [bounds.min, bounds.max].map(PixelVector::from_point);
        let pixels = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| PixelVector::new(x, y)));
        let pixels = Vec::from_iter(pixels.filter(|pixel| segmentation.objects.get(*pixel) == class));
        // A closet is known by its walls and doors, and a tagged fixture has no pixels.
        let is_enclosed = segmentation.zones.sample(bounds.get_center()) == ZoneClass::Closet;
        let is_unclear = !is_enclosed
            && !pixels.is_empty()
            && segmentation.compute_mean_probability(class, &pixels) < MIN_CLEAR_FIXTURE_CONFIDENCE;
        is_unclear.then(|| create_unclear_warning(bounds.get_center()))
    };
    plan.fixtures.iter().filter_map(check_fixture).collect()
}

/// Warns of each outdoor floor that is in no room. One that has a name is added later, from that name.
fn check_omitted_balconies(plan: &Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, texts, pixels_per_meter } = *context;
    let mut areas = segmentation.zones.map(|zone| zone == ZoneClass::Balcony).find_connected_components();
    areas.retain(|pixels| pixels.len() as f64 > MIN_OUTDOOR_AREA_M2 * pixels_per_meter.powi(2));
    let check_area = |pixels: &Vec<PixelVector>| {
        let (bounds, samples) = (compute_pixel_bounds(pixels), Vec::from_iter(pixels.iter().copied().step_by(50)));
        let is_in_room =
            |pixel: PixelVector| plan.rooms.iter().any(|room| rings::contains_point(room, pixel.to_center()));
        let is_within = |at: DVec2, margin: f64| at.distance(at.clamp(bounds.min, bounds.max)) <= margin;
        let has_door = plan.doors.iter().any(|door| {
            door.kind != DoorKind::EntranceDoor
                && is_within(rings::compute_midpoint(door.segment), MAX_OPENING_DISTANCE_M * pixels_per_meter)
        });
        let is_omitted = has_door
            && compute_matching_pixel_fraction(&samples, is_in_room) < MAX_COVERED_FRACTION
            && !texts.iter().any(|text| is_within(text.center, 0.0));
        let message = "A balcony or a terrace may be drawn here, but its edge is unclear. Draw it in Build mode.";
        is_omitted.then(|| ImportWarning::new(WarningSubject::Point, bounds.get_center(), message))
    };
    areas.iter().filter_map(check_area).collect()
}
