//! Subtracts the traced plan from what the network saw, and warns of each object or floor that remains.

use alcove_scene::{Correction, Kind, RoomType};
use glam::DVec2;

use super::{
    TraceContext,
    grid::{PixelGrid, compute_pixel_bounds},
    pixel::PixelVector,
    segmentation::{ObjectClass, StructureClass, ZoneClass},
    unclear_walls::check_unclear_walls,
};
use crate::{
    outline::{DoorKind, Outline, get_stated_purpose},
    readers::{ImportWarning, parsed_plan::WarningSubject, rings},
};

/// The classes of each kind of fixture, and the least area in m² whose omission gets a warning.
const FIXTURE_CLASSES: [(&[ObjectClass], Kind, f64); 9] = [
    (&[ObjectClass::Kitchen, ObjectClass::KitchenSink, ObjectClass::Hob], Kind::Kitchen, 0.3),
    (&[ObjectClass::Wardrobe], Kind::BuiltInWardrobe, 0.28),
    (&[ObjectClass::Stairs], Kind::Stairs, 0.8),
    (&[ObjectClass::Shower], Kind::Shower, 0.35),
    (&[ObjectClass::Bathtub], Kind::Bathtub, 0.6),
    (&[ObjectClass::Toilet], Kind::Toilet, 0.12),
    (&[ObjectClass::Sink, ObjectClass::KitchenSink], Kind::Sink, 0.1),
    (&[ObjectClass::Fireplace], Kind::Fireplace, 0.12),
    (&[ObjectClass::Column], Kind::Column, 0.08),
];
/// These classes are no objects, or none that a home keeps.
const IGNORED_CLASSES: [ObjectClass; 5] =
    [ObjectClass::Background, ObjectClass::Hinge, ObjectClass::Arrow, ObjectClass::Compass, ObjectClass::Bed];
/// A pixel belongs to an object if the other classes have this probability in total.
const MIN_OBJECT_PROBABILITY: f32 = 0.4;
/// A residual thinner than twice this is a tracing error along an edge.
const MIN_HALF_WIDTH_M: f64 = 0.09;
/// A plan with this much furniture is furnished, so an object on it is less often a fixture.
const MIN_FURNISHED_AREA_M2: f64 = 4.0;
/// The mean probability that the likeliest kind needs, on an unfurnished and on a furnished plan.
const MIN_KIND_PROBABILITIES: [f32; 2] = [0.01, 0.5];
/// A smaller room of unknown purpose is a store, whose shelves are no omission.
const MAX_STORE_AREA_M2: f64 = 3.5;
/// A floor within this distance of the entrance is a shared landing or a porch.
const MAX_LANDING_DISTANCE_M: f64 = 0.4;
const MIN_OMITTED_FLOOR_AREA_M2: f64 = 0.3;
const MIN_OMITTED_ROOM_AREA_M2: f64 = 1.5;
/// An omitted floor has a door or a passage within this distance.
const MAX_DOOR_DISTANCE_M: f64 = 0.12;

/// `warnings` are those already raised. An omitted floor that has one gets no second.
pub fn check_residuals(plan: &Outline, warnings: &[ImportWarning], context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, pixels_per_meter, .. } = *context;
    let mut free_floor = PixelGrid::<bool>::new(segmentation.structure.size);
    plan.rooms.iter().for_each(|room| free_floor.fill_ring(&room.polygon, true));
    let mut omitted_floor = segmentation.structure.map(|class| class == StructureClass::Floor);
    omitted_floor.cells.iter_mut().zip(&free_floor.cells).for_each(|(is_omitted, is_room)| *is_omitted &= !is_room);
    let holes = plan.rooms.iter().flat_map(|room| &room.holes);
    holes.chain(plan.fixtures.iter().map(|it| &it.polygon)).for_each(|ring| free_floor.fill_ring(ring, false));

    let mut residuals = check_omitted_objects(plan, free_floor.clone(), context);
    for pixels in omitted_floor.remove_thin_parts(MIN_HALF_WIDTH_M * pixels_per_meter).find_connected_components() {
        let bounds = compute_pixel_bounds(&pixels);
        let mut positions = warnings.iter().filter_map(|warning| warning.position).map(DVec2::from);
        let is_near = |at: DVec2, margin: f64| at.distance(at.clamp(bounds.min, bounds.max)) <= margin;
        let is_landing = plan
            .doors
            .iter()
            .filter(|door| door.kind == DoorKind::EntranceDoor)
            .any(|door| is_near(rings::compute_midpoint(door.segment), MAX_LANDING_DISTANCE_M * pixels_per_meter));
        if !is_landing && !positions.any(|at| is_near(at, 0.0)) {
            residuals.extend(check_omitted_floor(&pixels, context));
        }
    }
    residuals.extend(check_unclear_walls(plan, &free_floor, &[warnings, &residuals].concat(), context));
    residuals
}

/// Whether a room of `purpose` may have a fixture of `kind`.
pub fn is_plausible_in(kind: Kind, purpose: RoomType) -> bool {
    use RoomType::*;
    let is_day_room = matches!(purpose, Living | LivingDining | Dining | Studio | Unknown);
    match kind {
        _ if purpose == Shaft => false,
        Kind::Kitchen | Kind::KitchenSink | Kind::Hob | Kind::Fridge => is_day_room || purpose == Kitchen,
        Kind::Toilet => matches!(purpose, Bathroom | Laundry | Unknown),
        // A washing machine looks like a shower.
        Kind::Bathtub | Kind::Shower => matches!(purpose, Bathroom | Unknown),
        Kind::Sink => matches!(purpose, Bathroom | Laundry | Storage | Garage | Unknown),
        Kind::Fireplace => is_day_room || matches!(purpose, Bedroom | Child | Guest | Office),
        _ => true,
    }
}

/// Whether a missing fixture of `kind` matters in a room of `purpose`. A store is all shelves, and a stairwell all stairs.
fn is_missed_in(kind: Kind, purpose: RoomType) -> bool {
    use RoomType::*;
    match kind {
        _ if purpose == Balcony || !is_plausible_in(kind, purpose) => false,
        Kind::BuiltInWardrobe => !matches!(purpose, Bathroom | Storage | Dressing | Garage | Stairs),
        Kind::Stairs => !matches!(purpose, Bathroom | Stairs),
        _ => true,
    }
}

pub fn create_omission_warning(kind: Kind, center: DVec2) -> ImportWarning {
    let message = format!("A symbol that may mean \"{}\" was left out.", kind.get_label().to_lowercase());
    ImportWarning::new(WarningSubject::Point, center, message).with_correction(Correction::AddFixture(kind))
}

/// Warns of each object on `free_floor`, and offers the likeliest kind of fixture that its room may have.
fn check_omitted_objects(
    plan: &Outline,
    mut free_floor: PixelGrid<bool>,
    context: &TraceContext,
) -> Vec<ImportWarning> {
    let TraceContext { segmentation, pixels_per_meter, .. } = *context;
    let (width, to_area_m2) = (free_floor.size.x, |pixel_count: usize| pixel_count as f64 / pixels_per_meter.powi(2));
    for (index, is_object) in free_floor.cells.iter_mut().enumerate().filter(|(_, is_free)| **is_free) {
        let pixel = PixelVector::new(index as i32 % width, index as i32 / width);
        let ignored: f32 = IGNORED_CLASSES.iter().map(|class| segmentation.get_object_probability(*class, pixel)).sum();
        *is_object = 1.0 - ignored > MIN_OBJECT_PROBABILITY;
    }
    let furniture =
        segmentation.objects.cells.iter().filter(|it| matches!(it, ObjectClass::Furniture | ObjectClass::Bed));
    let min_probability = MIN_KIND_PROBABILITIES[usize::from(to_area_m2(furniture.count()) > MIN_FURNISHED_AREA_M2)];
    let mut objects = free_floor.remove_thin_parts(MIN_HALF_WIDTH_M * pixels_per_meter).find_connected_components();
    objects.sort_by_key(|pixels| std::cmp::Reverse(pixels.len()));
    let (mut reported, mut warnings) = (Vec::new(), Vec::new());
    for pixels in objects {
        let middle = compute_pixel_bounds(&pixels).get_center();
        let points = pixels.iter().map(|pixel| pixel.to_center());
        let center = rings::find_max_by_score(points, |point| -point.distance(middle)).unwrap_or(middle);
        let Some(room) = plan.rooms.iter().position(|room| rings::contains_point(room, center)) else { continue };
        let is_small = to_area_m2(rings::compute_area(&plan.rooms[room].polygon) as usize) < MAX_STORE_AREA_M2;
        let purpose = match get_stated_purpose(&plan.rooms[room]) {
            RoomType::Unknown if is_small => RoomType::Storage,
            purpose => purpose,
        };
        let candidates = FIXTURE_CLASSES.into_iter().filter(|(_, kind, _)| is_missed_in(*kind, purpose));
        let scored = candidates.map(|(classes, kind, min_area_m2)| {
            let probabilities = classes.iter().map(|class| segmentation.compute_mean_probability(*class, &pixels));
            (probabilities.sum::<f32>(), kind, min_area_m2)
        });
        let Some((probability, kind, min_area_m2)) = rings::find_max_by_score(scored, |it| it.0.into()) else {
            continue;
        };
        if probability > min_probability && to_area_m2(pixels.len()) > min_area_m2 && !reported.contains(&(room, kind))
        {
            reported.push((room, kind));
            warnings.push(create_omission_warning(kind, center));
        }
    }
    warnings
}

/// Warns of an indoor floor that is in no room, if it has a door or stairs.
fn check_omitted_floor(pixels: &[PixelVector], context: &TraceContext) -> Option<ImportWarning> {
    let TraceContext { segmentation, pixels_per_meter, .. } = *context;
    let (area_m2, bounds) = (pixels.len() as f64 / pixels_per_meter.powi(2), compute_pixel_bounds(pixels));
    let reach = (MAX_DOOR_DISTANCE_M * pixels_per_meter) as i32;
    let is_by_door = |pixel: &PixelVector| {
        [(reach, 0), (-reach, 0), (0, reach), (0, -reach)].into_iter().any(|(x, y)| {
            let class = segmentation.structure.get(*pixel + PixelVector::new(x, y));
            class.is_opening() && class != StructureClass::Window
        })
    };
    let has_stairs = segmentation.compute_object_fraction(pixels, &[ObjectClass::Stairs]) > 0.5;
    if area_m2 < MIN_OMITTED_FLOOR_AREA_M2
        || segmentation.compute_zone_fraction(pixels, ZoneClass::Balcony) > 0.5
        || !(has_stairs || pixels.iter().any(is_by_door))
    {
        return None;
    }
    let noun = if area_m2 > MIN_OMITTED_ROOM_AREA_M2 { "A room" } else { "A cupboard" };
    let message = format!("{noun} may be drawn here, and was left out. Draw it in Build mode.");
    Some(ImportWarning::new(WarningSubject::Point, bounds.get_center(), message))
}
