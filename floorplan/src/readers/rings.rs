//! Adapters between an outline's `[x, y]` points and the geometry primitives, and two selection helpers.

use alcove_geometry::primitives::{
    interior::find_interior_point,
    polygon::{self, Bounds},
};
use glam::{DMat3, DVec2};

use crate::outline::{OutlinePoint, OutlineRoom};

pub fn to_points(ring: &[OutlinePoint]) -> Vec<DVec2> {
    ring.iter().copied().map(DVec2::from).collect()
}

pub fn from_points(points: impl IntoIterator<Item = DVec2>) -> Vec<OutlinePoint> {
    points.into_iter().map(OutlinePoint::from).collect()
}

pub fn to_geo_polygon(ring: &[OutlinePoint]) -> geo::Polygon {
    geo::Polygon::new(ring.to_vec().into(), Vec::new())
}

pub fn from_geo_ring(ring: &geo::LineString) -> Vec<OutlinePoint> {
    ring.coords().skip(1).map(|at| [at.x, at.y]).collect()
}

pub fn compute_area(ring: &[OutlinePoint]) -> f64 {
    polygon::compute_signed_area(&to_points(ring)).abs()
}

pub fn compute_bounds<'a>(points: impl IntoIterator<Item = &'a OutlinePoint>) -> Bounds {
    Bounds::from_points(points.into_iter().copied().map(DVec2::from))
}

pub fn compute_length([from, to]: [OutlinePoint; 2]) -> f64 {
    DVec2::from(from).distance(to.into())
}

pub fn compute_midpoint([from, to]: [OutlinePoint; 2]) -> DVec2 {
    DVec2::from(from).midpoint(to.into())
}

pub fn contains_point(room: &OutlineRoom, point: DVec2) -> bool {
    let is_inside = |ring: &Vec<OutlinePoint>| polygon::contains_point(&to_points(ring), point);
    is_inside(&room.polygon) && !room.holes.iter().any(is_inside)
}

pub fn find_point_in_ring(ring: &[OutlinePoint]) -> DVec2 {
    find_interior_point(&[to_points(ring)])
}

pub fn measure_distance(edge: [DVec2; 2], point: DVec2) -> f64 {
    polygon::find_closest_on_segment(edge, point).distance(point)
}

/// The corners of a rectangle, starting with its back edge. `across` is the unit vector along that edge.
pub fn create_rectangle(center: DVec2, across: DVec2, size: DVec2) -> Vec<OutlinePoint> {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    from_points(corners.map(|corner| center + across.rotate(DVec2::from(corner) * size)))
}

pub fn apply_homography(homography: &DMat3, point: DVec2) -> DVec2 {
    let projected = *homography * point.extend(1.0);
    projected.truncate() / projected.z
}

/// The value below which `fraction` of `values` lie, or `None` if there are none.
pub fn compute_quantile(values: impl IntoIterator<Item = f64>, fraction: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * fraction) as usize).or(values.last()).copied()
}

/// The candidate with the highest `score`. The first wins a tie.
pub fn find_max_by_score<T>(candidates: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f64) -> Option<T> {
    let scored = candidates.into_iter().map(|candidate| (score(&candidate), candidate));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}
