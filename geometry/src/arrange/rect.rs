//! An oriented rectangle. The search tests thousands of poses, so it uses these instead of outlines.

use alcove_scene::Item;
use glam::DVec2;

use crate::primitives::{
    clip::clip_segment,
    overlap::{OrientedBox, find_penetration},
    polygon::{Bounds, find_closest_on_segment, iter_edges},
};

pub(super) type PlanSegment = [DVec2; 2];

/// The two lateral directions, for `OrientedRect::rotate_to_side` and `OrientedRect::place_beside`.
pub(super) const SIDES: [f64; 2] = [-1.0, 1.0];
/// Shapes that penetrate by no more than this only touch.
pub(super) const CONTACT_TOLERANCE_MM: f64 = 0.5;

/// In its local frame, x is lateral and y points to its front.
#[derive(Clone, Copy, Debug)]
pub(super) struct OrientedRect {
    pub center: DVec2,
    /// Unit vector.
    pub front: DVec2,
    /// Half of its width and half of its depth.
    pub half_size: DVec2,
}

impl OrientedRect {
    pub fn new(center: DVec2, front: DVec2, size: DVec2) -> Self {
        Self { center, front, half_size: size / 2.0 }
    }

    /// With the middle of its back edge at `back_center`.
    pub fn from_back(back_center: DVec2, front: DVec2, size: DVec2) -> Self {
        Self::new(back_center + front * size.y / 2.0, front, size)
    }

    /// With `[start, end]` as its back edge, on the side of that edge's `perp()`.
    pub fn from_edge([start, end]: PlanSegment, depth: f64) -> Self {
        let front = (end - start).normalize_or(DVec2::X).perp();
        Self::from_back(start.midpoint(end), front, DVec2::new(start.distance(end), depth))
    }

    pub fn from_item(item: &Item) -> Self {
        Self::new(
            item.at.to_vec2(),
            item.get_front_direction(),
            DVec2::new(item.size.width.into(), item.size.depth.into()),
        )
    }

    pub fn get_lateral_axis(&self) -> DVec2 {
        -self.front.perp()
    }

    /// Converts the local point (`x`, `y`) to plan coordinates.
    pub fn get_point(&self, x: f64, y: f64) -> DVec2 {
        self.center + self.get_lateral_axis() * x + self.front * y
    }

    pub fn get_back_center(&self) -> DVec2 {
        self.get_point(0.0, -self.half_size.y)
    }

    pub fn to_local(self, point: DVec2) -> DVec2 {
        let offset = point - self.center;
        DVec2::new(offset.dot(self.get_lateral_axis()), offset.dot(self.front))
    }

    pub fn get_corners(&self) -> [DVec2; 4] {
        let DVec2 { x, y } = self.half_size;
        [self.get_point(-x, -y), self.get_point(x, -y), self.get_point(x, y), self.get_point(-x, y)]
    }

    pub fn get_edges(&self) -> [PlanSegment; 4] {
        let [a, b, c, d] = self.get_corners();
        [[a, b], [b, c], [c, d], [d, a]]
    }

    /// Larger by `x` on the left and the right, and by `y` at the front and the back.
    pub fn with_padding(self, x: f64, y: f64) -> Self {
        Self { half_size: self.half_size + DVec2::new(x, y), ..self }
    }

    /// Translated by the local vector (`x`, `y`).
    pub fn with_offset(self, x: f64, y: f64) -> Self {
        Self { center: self.get_point(x, y), ..self }
    }

    /// The adjacent rectangle in front of it, of the same width.
    pub fn get_front_zone(&self, depth: f64) -> Self {
        Self::from_back(self.get_point(0.0, self.half_size.y), self.front, DVec2::new(self.half_size.x * 2.0, depth))
    }

    /// The same area, with its front toward `side`, one of `SIDES`.
    pub fn rotate_to_side(&self, side: f64) -> Self {
        let half_size = DVec2::new(self.half_size.y, self.half_size.x);
        Self { center: self.center, front: self.get_lateral_axis() * side, half_size }
    }

    /// The same area, with its front and back swapped.
    pub fn reverse_front(self) -> Self {
        Self { front: -self.front, ..self }
    }

    /// A rectangle of `size` at a distance of `gap` on `side`, with its back edge aligned.
    pub fn place_beside(&self, side: f64, gap: f64, size: DVec2) -> Self {
        Self::from_back(
            self.get_point(side * (self.half_size.x + gap + size.x / 2.0), -self.half_size.y),
            self.front,
            size,
        )
    }

    pub fn get_distance(&self, point: DVec2) -> f64 {
        (self.to_local(point).abs() - self.half_size).max(DVec2::ZERO).length()
    }

    /// The distance to the nearest point of `line`, which is 0 if they intersect.
    pub fn measure_line_distance(&self, line: PlanSegment) -> f64 {
        let (local, max) = (line.map(|point| self.to_local(point)), self.half_size);
        if clip_segment(local, Bounds { min: -max, max }).is_some() {
            return 0.0;
        }
        let from_ends = local.map(|end| (end.abs() - max).max(DVec2::ZERO).length_squared());
        let from_corners = [max, -max, max.with_x(-max.x), max.with_y(-max.y)]
            .map(|corner| find_closest_on_segment(local, corner).distance_squared(corner));
        from_ends.into_iter().chain(from_corners).fold(f64::MAX, f64::min).sqrt()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        // Most pairs are far apart along one of this rectangle's axes, which is cheaper to test than all four axes.
        if self.to_local(other.center).abs().cmpgt(self.half_size + other.half_size.element_sum()).any() {
            return false;
        }
        let to_box = |rect: &Self| OrientedBox {
            center: rect.center,
            axis: rect.get_lateral_axis(),
            half_extents: rect.half_size,
        };
        find_penetration(&to_box(self), &to_box(other), CONTACT_TOLERANCE_MM).is_some()
    }

    /// The part of `line` that is inside, in local coordinates.
    #[inline]
    pub fn clip_line(&self, [start, end]: PlanSegment) -> Option<PlanSegment> {
        let max = self.half_size - CONTACT_TOLERANCE_MM;
        clip_segment([self.to_local(start), self.to_local(end)], Bounds { min: -max, max })
    }

    pub fn intersects_any(&self, lines: &[PlanSegment]) -> bool {
        lines.iter().any(|line| self.clip_line(*line).is_some())
    }

    /// The distance from its front edge to the nearest of `lines` straight ahead, at most `max_distance`.
    pub fn measure_clearance(&self, lines: impl IntoIterator<Item = PlanSegment>, max_distance: f64) -> f64 {
        let zone = self.get_front_zone(max_distance);
        let hits = lines.into_iter().filter_map(|line| zone.clip_line(line));
        hits.map(|[a, b]| a.y.min(b.y) + zone.half_size.y).fold(max_distance, f64::min)
    }

    /// The local x interval that the edges of `ring` cover inside this rectangle.
    pub fn project_ring(&self, ring: &[DVec2]) -> Option<(f64, f64)> {
        let intervals =
            iter_edges(ring).filter_map(|edge| self.clip_line(edge)).map(|[a, b]| (a.x.min(b.x), a.x.max(b.x)));
        intervals.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}
