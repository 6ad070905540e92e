//! The overlap test: the separating axis theorem, for any pair of convex shapes.

use glam::DVec2;

use super::{
    convex::{ConvexPolygon, project_points},
    polygon::{Bounds, iter_edges},
};

/// The minimum and maximum of a projection onto an axis.
type ProjectionInterval = (f64, f64);

/// A shape that [`find_penetration`] accepts.
pub trait ConvexShape {
    /// Each unit face normal, with the shape's own interval along it. An interval may be unbounded on the side
    /// opposite its face, because the other faces cover that side.
    fn iter_face_axes(&self) -> impl Iterator<Item = (DVec2, ProjectionInterval)>;

    /// The interval that the shape covers along the unit vector `axis`.
    fn project(&self, axis: DVec2) -> ProjectionInterval;
}

/// The shortest translation of shape `a` that separates it from shape `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Penetration {
    pub depth: f64,
    /// The unit vector along which `a` must move.
    pub normal: DVec2,
    /// Whether `normal` is perpendicular to a face of `a`. Otherwise the face belongs to `b`.
    pub is_face_of_a: bool,
}

/// The penetration of `a` into `b`, or `None` if its depth is at most `tolerance`.
#[inline]
pub fn find_penetration(a: &impl ConvexShape, b: &impl ConvexShape, tolerance: f64) -> Option<Penetration> {
    let mut best = Penetration { depth: f64::INFINITY, normal: DVec2::ZERO, is_face_of_a: false };
    let mut test_axis =
        |axis: DVec2, (a_min, a_max): ProjectionInterval, (b_min, b_max): ProjectionInterval, is_face_of_a| {
            let (forward, backward) = (b_max - a_min, a_max - b_min);
            let (depth, normal) = if forward <= backward { (forward, axis) } else { (backward, -axis) };
            if depth < best.depth {
                best = Penetration { depth, normal, is_face_of_a };
            }
            (depth > tolerance).then_some(())
        };
    for (axis, interval) in a.iter_face_axes() {
        test_axis(axis, interval, b.project(axis), true)?;
    }
    for (axis, interval) in b.iter_face_axes() {
        test_axis(axis, a.project(axis), interval, false)?;
    }
    best.depth.is_finite().then_some(best)
}

/// A rectangle at any angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrientedBox {
    pub center: DVec2,
    /// The unit vector along its local x axis. The local y axis is `axis.perp()`.
    pub axis: DVec2,
    pub half_extents: DVec2,
}

#[inline]
fn make_interval(center: f64, radius: f64) -> ProjectionInterval {
    (center - radius, center + radius)
}

impl ConvexShape for OrientedBox {
    #[inline]
    fn iter_face_axes(&self) -> impl Iterator<Item = (DVec2, ProjectionInterval)> {
        let with_interval = |axis: DVec2, radius| (axis, make_interval(self.center.dot(axis), radius));
        [with_interval(self.axis, self.half_extents.x), with_interval(self.axis.perp(), self.half_extents.y)]
            .into_iter()
    }

    #[inline]
    fn project(&self, axis: DVec2) -> ProjectionInterval {
        let local_axis = DVec2::new(self.axis.dot(axis), self.axis.perp_dot(axis));
        make_interval(self.center.dot(axis), self.half_extents.dot(local_axis.abs()))
    }
}

impl ConvexShape for Bounds {
    #[inline]
    fn iter_face_axes(&self) -> impl Iterator<Item = (DVec2, ProjectionInterval)> {
        [(DVec2::X, (self.min.x, self.max.x)), (DVec2::Y, (self.min.y, self.max.y))].into_iter()
    }

    #[inline]
    fn project(&self, axis: DVec2) -> ProjectionInterval {
        make_interval(self.get_center().dot(axis), self.get_size().dot(axis.abs()) / 2.0)
    }
}

/// A segment.
impl ConvexShape for [DVec2; 2] {
    #[inline]
    fn iter_face_axes(&self) -> impl Iterator<Item = (DVec2, ProjectionInterval)> {
        let normal = (self[1] - self[0]).perp().try_normalize();
        normal.map(|normal| (normal, make_interval(self[0].dot(normal), 0.0))).into_iter()
    }

    #[inline]
    fn project(&self, axis: DVec2) -> ProjectionInterval {
        let (start, end) = (self[0].dot(axis), self[1].dot(axis));
        if start < end { (start, end) } else { (end, start) }
    }
}

impl ConvexShape for ConvexPolygon {
    #[inline]
    fn iter_face_axes(&self) -> impl Iterator<Item = (DVec2, ProjectionInterval)> {
        iter_edges(&self.points).filter_map(|[from, to]| {
            let inward = (to - from).perp().try_normalize()?;
            Some((inward, (from.dot(inward), f64::INFINITY)))
        })
    }

    #[inline]
    fn project(&self, axis: DVec2) -> ProjectionInterval {
        project_points(&self.points, axis)
    }
}
