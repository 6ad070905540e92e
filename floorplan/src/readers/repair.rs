//! Makes each traced room a valid polygon: no ring touches itself or another ring.

use geo::{Area, BooleanOps, Distance, Euclidean, Validation};

use super::{rings, wall_polygons::create_miter_style};
use crate::outline::{OutlinePoint, OutlineRoom};

/// Parts of a boundary that are nearer than this may touch once they are rounded to millimeters.
const MIN_CLEARANCE_CM: f64 = 0.5;

/// Whether each corner of `ring` is further than `clearance` from every edge that does not adjoin its own edges.
fn has_clearance(ring: &[OutlinePoint], clearance: f64) -> bool {
    let points = rings::to_points(ring);
    let get_point = |index: usize| points[index % points.len()];
    (0..points.len()).all(|corner| {
        (corner + 2..corner + points.len().saturating_sub(2))
            .all(|start| rings::measure_distance([get_point(start), get_point(start + 1)], points[corner]) > clearance)
    })
}

/// Cuts each hole that touches the boundary out of `room`, and keeps the largest part of a room that is pinched.
pub(super) fn repair_room_polygon(room: &mut OutlineRoom, cm_per_unit: f64) {
    let (clearance, floor) = (MIN_CLEARANCE_CM / cm_per_unit, rings::to_geo_polygon(&room.polygon));
    let holes = Vec::from_iter(room.holes.iter().map(|hole| rings::to_geo_polygon(hole)));
    let is_clear = |(index, hole): (usize, &geo::Polygon)| {
        let mut others = holes[..index].iter().chain([&floor]);
        others.all(|other| Euclidean.distance(hole.exterior(), other.exterior()) > clearance)
    };
    if floor.is_valid() && has_clearance(&room.polygon, clearance) && holes.iter().enumerate().all(is_clear) {
        return;
    }
    let offset =
        |shape: &geo::MultiPolygon, distance: f64| geo::Buffer::buffer_with_style(shape, create_miter_style(distance));
    let free = geo::unary_union([&floor]).difference(&geo::unary_union(&holes));
    // An erosion removes the slivers and separates the parts that touch. Dilating by less keeps them apart.
    let Some(core) = rings::find_max_by_score(offset(&free, -2.0 * clearance), Area::unsigned_area) else { return };
    let Some(repaired) = rings::find_max_by_score(offset(&core.into(), clearance), Area::unsigned_area) else { return };
    let is_reversed = (repaired.signed_area() < 0.0) != (floor.signed_area() < 0.0);
    room.polygon = rings::from_geo_ring(repaired.exterior());
    room.holes = repaired.interiors().iter().map(rings::from_geo_ring).collect();
    if is_reversed {
        room.polygon.reverse();
    }
}
