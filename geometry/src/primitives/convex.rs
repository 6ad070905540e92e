//! Convex polygons: exact distance, penetration, intersection and decomposition.

use geo::TriangulateEarcut;
use glam::DVec2;

use super::polygon::{Bounds, compute_signed_area, find_closest_on_segment, iter_edges};
use crate::primitives::{clip::clip_to_half_plane, overlap::find_penetration};

/// Distances below this many mm are floating-point error.
pub(crate) const EPSILON_MM: f64 = 1e-6;

/// A convex polygon, clockwise on screen. Two points make a segment.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexPolygon {
    pub points: Vec<DVec2>,
    pub bounds: Bounds,
}

impl ConvexPolygon {
    /// `points` may have either winding.
    pub fn new(mut points: Vec<DVec2>) -> Self {
        if compute_signed_area(&points) < 0.0 {
            points.reverse();
        }
        Self { bounds: Bounds::from_points(points.iter().copied()), points }
    }

    /// The mean of the vertices.
    pub fn get_vertex_mean(&self) -> DVec2 {
        self.points.iter().sum::<DVec2>() / self.points.len() as f64
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.points.len() > 2
            && point.cmpge(self.bounds.min).all()
            && point.cmple(self.bounds.max).all()
            && iter_edges(&self.points).all(|[from, to]| (to - from).perp_dot(point - from) >= 0.0)
    }

    pub fn find_closest_point(&self, point: DVec2) -> DVec2 {
        if self.contains(point) {
            return point;
        }
        let on_edges = iter_edges(&self.points).map(|edge| find_closest_on_segment(edge, point));
        on_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }
}

/// The shortest segment between two shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeparationSegment {
    pub distance: f64,
    pub ends: [DVec2; 2],
}

impl SeparationSegment {
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { distance: from.distance(to), ends: [from, to] }
    }

    pub fn get_midpoint(&self) -> DVec2 {
        self.ends[0].midpoint(self.ends[1])
    }
}

/// The minimum and maximum projection of `points` onto `direction`.
pub fn project_points(points: &[DVec2], direction: DVec2) -> (f64, f64) {
    // Plain comparisons are faster than `f64::min` and `f64::max`, which handle NaN.
    let extend_interval = |(min, max): (f64, f64), projection: f64| {
        (if projection < min { projection } else { min }, if projection > max { projection } else { max })
    };
    points.iter().map(|point| point.dot(direction)).fold((f64::INFINITY, f64::NEG_INFINITY), extend_interval)
}

/// The penetration depth of two shapes, or 0 if they are disjoint or only touch.
pub fn measure_penetration(a: &ConvexPolygon, b: &ConvexPolygon) -> f64 {
    if !a.bounds.is_near(&b.bounds, 0.0) {
        return 0.0;
    }
    find_penetration(a, b, EPSILON_MM).map_or(0.0, |penetration| penetration.depth)
}

/// The maximum penetration depth between any part of `a` and any part of `b`.
pub fn find_max_penetration(a: &[ConvexPolygon], b: &[ConvexPolygon]) -> f64 {
    a.iter().flat_map(|a| b.iter().map(move |b| measure_penetration(a, b))).fold(0.0, f64::max)
}

/// The shortest segment from `a` to `b`. Between parallel faces it is the central one.
pub fn measure_gap(a: &ConvexPolygon, b: &ConvexPolygon) -> SeparationSegment {
    if measure_penetration(a, b) > 0.0 {
        let intersection = if b.points.len() > 2 { intersect_convex(a, b) } else { intersect_convex(b, a) };
        let point = match intersection.len() {
            0 => b.find_closest_point(a.get_vertex_mean()),
            count => intersection.iter().sum::<DVec2>() / count as f64,
        };
        return SeparationSegment::new(point, point);
    }
    let (mut min_value, mut sums, mut tie_count) = (f64::INFINITY, [DVec2::ZERO; 2], 0.0);
    for (own, other, flip) in [(a, b, false), (b, a, true)] {
        for edge in iter_edges(&other.points) {
            for &point in &own.points {
                let closest = find_closest_on_segment(edge, point);
                let squared = closest.distance_squared(point);
                if squared > min_value + 1e-4 {
                    continue;
                }
                if squared < min_value - 1e-4 {
                    (min_value, sums, tie_count) = (squared, [DVec2::ZERO; 2], 0.0);
                }
                sums[usize::from(flip)] += point;
                sums[usize::from(!flip)] += closest;
                tie_count += 1.0;
            }
        }
    }
    SeparationSegment { distance: min_value.sqrt(), ends: sums.map(|sum| sum / tie_count) }
}

/// The shortest segment from any part of `a` to any part of `b`.
pub fn find_min_gap(a: &[ConvexPolygon], b: &[ConvexPolygon]) -> Option<SeparationSegment> {
    a.iter().flat_map(|a| b.iter().map(move |b| measure_gap(a, b))).min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// The part of `ring` on the side of the line through `on_line` that `inward` points to.
pub fn clip_to_line(ring: &[DVec2], on_line: DVec2, inward: DVec2) -> Vec<DVec2> {
    clip_to_half_plane(ring, |point| (point - on_line).dot(inward))
}

/// The intersection of `a` with the polygon `b`.
pub fn intersect_convex(a: &ConvexPolygon, b: &ConvexPolygon) -> Vec<DVec2> {
    iter_edges(&b.points).fold(a.points.clone(), |ring, [from, to]| clip_to_line(&ring, from, (to - from).perp()))
}

fn is_convex(ring: &[DVec2]) -> bool {
    let winding = compute_signed_area(ring).signum();
    let after = ring.iter().cycle().skip(2);
    iter_edges(ring).zip(after).all(|([from, to], next)| (to - from).perp_dot(*next - to) * winding >= -EPSILON_MM)
}

/// Decomposes `ring` into convex parts by triangulating it and merging neighbors (Hertel-Mehlhorn).
pub fn decompose_polygon(ring: &[DVec2]) -> Vec<ConvexPolygon> {
    if is_convex(ring) {
        return vec![ConvexPolygon::new(ring.to_vec())];
    }
    let polygon = geo::Polygon::new(ring.iter().map(|point| (point.x, point.y)).collect(), Vec::new());
    let mut parts: Vec<ConvexPolygon> = Vec::new();
    for triangle in polygon.earcut_triangles_iter() {
        let mut part = ConvexPolygon::new(triangle.to_array().map(|corner| DVec2::new(corner.x, corner.y)).into());
        while let Some((index, merged)) =
            parts.iter().enumerate().find_map(|(i, other)| Some((i, merge_if_convex(other, &part)?)))
        {
            parts.swap_remove(index);
            part = merged;
        }
        parts.push(part);
    }
    parts
}

/// The union of `a` and `b`, if they share an edge and the union is convex.
fn merge_if_convex(a: &ConvexPolygon, b: &ConvexPolygon) -> Option<ConvexPolygon> {
    let find_twin_edge = |[from, to]: [DVec2; 2]| iter_edges(&b.points).position(|edge| edge == [to, from]);
    let (i, j) = iter_edges(&a.points).enumerate().find_map(|(i, edge)| Some((i, find_twin_edge(edge)?)))?;
    let list_other_vertices = |part: &ConvexPolygon, edge: usize| {
        part.points.iter().cycle().skip(edge + 1).take(part.points.len() - 1).copied().collect::<Vec<_>>()
    };
    let ring = [list_other_vertices(a, i), list_other_vertices(b, j)].concat();
    is_convex(&ring).then(|| ConvexPolygon::new(ring))
}
