//! Splits a staircase into flights and turns, and gives each storey the stairs that rise from it.

use alcove_geometry::primitives::polygon::Bounds;
use alcove_scene::{Correction, RoomType};
use geo::{Area, BooleanOps};
use glam::DVec2;

use super::rectangles::OrientedRectangle;
use crate::{
    outline::{Outline, OutlineFixture, get_stated_purpose},
    readers::{ImportWarning, parsed_plan::WarningSubject, rings},
};

pub const STAIRS_TYPE: &str = "stairs";
pub const MIN_FLIGHT_WIDTH_M: f64 = 0.5;
/// A home's stairs that are wider than this are two flights side by side.
const MAX_FLIGHT_WIDTH_M: f64 = 1.45;
/// The length of the shortest flight before a turn, in widths.
const MIN_FLIGHT_ASPECT_RATIO: f64 = 1.35;

/// Cuts the corner off `flight`, if `next` leaves from the side of one of its ends.
pub fn split_off_turn(flight: &mut Bounds, next: Bounds) -> Option<Bounds> {
    let size = flight.get_size();
    let axis = usize::from(size.y > size.x);
    let (side, position) = (size[1 - axis], next.get_center()[axis]);
    let mut turn = *flight;
    if size[axis] < side * 1.6 || !(flight.min[axis]..flight.max[axis]).contains(&position) {
        return None;
    } else if position < flight.min[axis] + side {
        flight.min[axis] += side;
        turn.max[axis] = flight.min[axis];
    } else if position > flight.max[axis] - side {
        flight.max[axis] -= side;
        turn.min[axis] = flight.max[axis];
    } else {
        return None;
    }
    Some(turn)
}

/// Splits `whole` into a flight, two turns and a flight, if it is U-shaped. Its flights end where `is_floor` holds.
pub fn split_u_stairs(
    whole: OrientedRectangle,
    pixels_per_meter: f64,
    is_floor: impl Fn(DVec2) -> bool,
) -> Option<Vec<OrientedRectangle>> {
    let (size, center) = (whole.bounds.get_size(), whole.bounds.get_center());
    let axis = usize::from(size.y > size.x);
    let (length, width) = (size[axis], size[1 - axis]);
    if width < MAX_FLIGHT_WIDTH_M * pixels_per_meter || length < width / 2.0 * (1.0 + MIN_FLIGHT_ASPECT_RATIO) {
        return None;
    }
    let (along, across) = (DVec2::AXES[axis], DVec2::AXES[1 - axis]);
    // The turns are at the end with less floor beyond it.
    let count_floor_samples = |sign: &f64| {
        let probes =
            [0.3, 0.7, 1.1].map(|distance| center + along * *sign * (length / 2.0 + distance * pixels_per_meter));
        let probes = probes.iter().flat_map(|at| [-0.25, 0.25].map(|side| *at + across * width * side));
        probes.filter(|at| is_floor(whole.along.rotate(*at))).count() as f64
    };
    let foot = along * rings::find_max_by_score([1.0, -1.0], count_floor_samples)?;
    let joint = center - foot * (length - width) / 2.0;
    let corners =
        [(length - width / 2.0, 1.0), (-width / 2.0, 1.0), (-width / 2.0, -1.0), (length - width / 2.0, -1.0)];
    let create_part = |(distance, side): (f64, f64)| OrientedRectangle {
        bounds: Bounds::from_points([joint, joint + foot * distance + across * side * width / 2.0]),
        ..whole
    };
    Some(corners.map(create_part).into())
}

/// Copies `flight` to `level`, translated by `shift`, and trims it to the room that has most of it.
fn copy_flight(
    plan: &Outline,
    flight: &OutlineFixture,
    level: usize,
    shift: DVec2,
    units_per_meter: f64,
) -> Option<OutlineFixture> {
    let corners = Vec::from_iter(rings::to_points(&flight.polygon).into_iter().map(|corner| corner + shift));
    let along = (corners[1] - corners[0]).try_normalize()?;
    let footprint = rings::to_geo_polygon(&rings::from_points(corners));
    let rooms = plan.rooms.iter().filter(|room| room.level == level && get_stated_purpose(room) != RoomType::Bathroom);
    let parts = rooms.flat_map(|room| {
        footprint.intersection(&rings::to_geo_polygon(&room.polygon)).into_iter().map(move |part| (room, part))
    });
    let (room, part) = rings::find_max_by_score(parts, |(_, part)| part.unsigned_area())?;
    let ring = rings::from_geo_ring(part.exterior());
    let rectangle = OrientedRectangle::find_largest_in_ring(&ring, along, MIN_FLIGHT_WIDTH_M * units_per_meter)?;
    let polygon = rectangle.shrink_to_fit(room, &[])?.to_ring();
    Some(OutlineFixture { kind: STAIRS_TYPE.to_owned(), polygon, level, ..OutlineFixture::default() })
}

/// A staircase is drawn on both of its storeys, and often only in part on the lower. Copies it down to each storey
/// that has none, and removes it from the top storey. `offsets` align the levels.
pub fn assign_stairs_to_levels(plan: &mut Outline, offsets: &[DVec2], units_per_meter: f64) -> Vec<ImportWarning> {
    let list_flights = |plan: &Outline, level: usize| {
        Vec::from_iter(plan.fixtures.iter().filter(|it| it.kind == STAIRS_TYPE && it.level == level).cloned())
    };
    let (top, mut warnings) = (offsets.len() - 1, Vec::new());
    for level in (0..top).rev() {
        if !list_flights(plan, level).is_empty() {
            continue;
        }
        let shift = offsets[level + 1] - offsets[level];
        let upper = list_flights(plan, level + 1);
        let copies =
            Vec::from_iter(upper.iter().filter_map(|flight| copy_flight(plan, flight, level, shift, units_per_meter)));
        warnings.extend(copies.first().map(|flight| {
            let (center, message) =
                (rings::find_point_in_ring(&flight.polygon), "Their position is taken from the storey above.");
            ImportWarning {
                level,
                ..ImportWarning::new(WarningSubject::Fixture, center, message).with_correction(Correction::Remove)
            }
        }));
        plan.fixtures.extend(copies);
    }
    if !list_flights(plan, top - 1).is_empty() {
        plan.fixtures.retain(|fixture| fixture.kind != STAIRS_TYPE || fixture.level != top);
    }
    warnings
}
