//! Basic polygon operations. A ring does not repeat its first point: the closing edge is implicit.

use geo::{LineString, Polygon, TriangulateEarcut};
use glam::DVec2;

/// Each edge of a ring, as its two ends.
pub fn iter_edges(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone + '_ {
    ring.iter().enumerate().map(|(index, from)| [*from, *ring.get(index + 1).unwrap_or(&ring[0])])
}

/// Positive for a ring that runs clockwise on screen, whose inside is towards each edge's `perp()`.
pub fn compute_signed_area(ring: &[DVec2]) -> f64 {
    let origin = ring.first().copied().unwrap_or_default();
    iter_edges(ring).map(|[from, to]| (from - origin).perp_dot(to - origin)).sum::<f64>() / 2.0
}

/// The area centroid of `ring`.
pub fn compute_centroid(ring: &[DVec2]) -> DVec2 {
    let origin = ring.first().copied().unwrap_or_default();
    let moment = |[from, to]: [DVec2; 2]| (from + to - 2.0 * origin) * (from - origin).perp_dot(to - origin);
    origin + iter_edges(ring).map(moment).sum::<DVec2>() / (6.0 * compute_signed_area(ring))
}

pub fn contains_point(ring: &[DVec2], point: DVec2) -> bool {
    let crosses = |[from, to]: &[DVec2; 2]| {
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
    };
    iter_edges(ring).filter(crosses).count() % 2 == 1
}

pub fn find_closest_on_segment([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = to - from;
    if along == DVec2::ZERO {
        return from;
    }
    from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0)
}

/// Triangulates a polygon with holes. Returns the vertices, and three vertex indices per triangle.
pub fn triangulate_polygon(outer: &[DVec2], holes: &[Vec<DVec2>]) -> (Vec<DVec2>, Vec<[usize; 3]>) {
    if outer.len() < 3 {
        return Default::default();
    }
    let line = |ring: &[DVec2]| ring.iter().map(|point| (point.x, point.y)).collect::<LineString>();
    let holes = holes.iter().filter(|hole| hole.len() >= 3).map(|hole| line(hole)).collect();
    let triangulation = Polygon::new(line(outer), holes).earcut_triangulation();
    (
        triangulation.vertices.into_iter().map(DVec2::from).collect(),
        triangulation.triangle_indices.as_chunks().0.to_vec(),
    )
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    pub fn from_points(points: impl IntoIterator<Item = DVec2>) -> Self {
        let empty = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| Self { min: bounds.min.min(point), max: bounds.max.max(point) })
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn get_center(&self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    pub fn get_size(&self) -> DVec2 {
        self.max - self.min
    }

    /// Whether the boxes are within `reach` of each other on both axes.
    pub fn is_near(&self, other: &Self, reach: f64) -> bool {
        (self.min - reach).cmple(other.max).all() && other.min.cmple(self.max + reach).all()
    }
}
