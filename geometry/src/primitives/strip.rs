//! `EdgeStrip`: the rectangle of floor in front of an edge, and intrusions into it.

use alcove_scene::{CONTACT_TOLERANCE_MM, Item};
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    convex::{ConvexPolygon, SeparationSegment},
    polygon::{Bounds, iter_edges},
};
use crate::primitives::clip::clip_segment;

/// One side of a piece. Left and right are as seen from in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline, description = "")]
pub enum ItemSide {
    Left,
    Right,
    Front,
    #[serde(alias = "back")]
    Behind,
}

impl ItemSide {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Front, Self::Behind];

    pub fn get_outward_normal(self, item: &Item) -> DVec2 {
        match self {
            Self::Left => -item.get_width_axis(),
            Self::Right => item.get_width_axis(),
            Self::Front => item.get_front_direction(),
            Self::Behind => -item.get_front_direction(),
        }
    }

    /// The side's length and its distance from the item's center, in mm.
    pub fn get_length_and_offset(self, item: &Item) -> (f64, f64) {
        let (width, depth) = (f64::from(item.size.width), f64::from(item.size.depth));
        if matches!(self, Self::Left | Self::Right) { (depth, width / 2.0) } else { (width, depth / 2.0) }
    }
}

/// A rectangle based on an edge. In its local frame x runs along the edge and y away from it.
#[derive(Clone, Copy, Debug)]
pub struct EdgeStrip {
    pub origin: DVec2,
    pub along: DVec2,
    pub width: f64,
    pub depth: f64,
}

/// The part of a strip that a shape covers, in the strip's local frame.
#[derive(Clone, Copy, Debug)]
pub struct StripOverlap {
    pub from: f64,
    pub to: f64,
    /// Its closest point to the strip's edge.
    pub nearest: DVec2,
}

impl EdgeStrip {
    pub fn from_edge_midpoint(middle: DVec2, outward: DVec2, width: f64, depth: f64) -> Self {
        let along = -outward.perp();
        Self { origin: middle - along * width / 2.0, along, width, depth }
    }

    pub fn from_item_side(item: &Item, item_side: ItemSide, depth: f64) -> Self {
        let (outward, (width, reach)) = (item_side.get_outward_normal(item), item_side.get_length_and_offset(item));
        Self::from_edge_midpoint(item.at.to_vec2() + outward * reach, outward, width, depth)
    }

    /// The part between the offsets `from` and `to` along the edge.
    pub fn slice_width(self, from: f64, to: f64) -> Self {
        Self { origin: self.to_plan(from, 0.0), width: to - from, ..self }
    }

    pub fn get_outward_normal(&self) -> DVec2 {
        self.along.perp()
    }

    pub fn to_plan(&self, along: f64, outward_distance: f64) -> DVec2 {
        self.origin + self.along * along + self.get_outward_normal() * outward_distance
    }

    pub fn to_local(&self, point: DVec2) -> DVec2 {
        DVec2::new((point - self.origin).dot(self.along), (point - self.origin).dot(self.get_outward_normal()))
    }

    pub fn to_ring(&self) -> [DVec2; 4] {
        [(0.0, 0.0), (self.width, 0.0), (self.width, self.depth), (0.0, self.depth)].map(|(x, y)| self.to_plan(x, y))
    }

    pub fn get_bounds(&self) -> Bounds {
        Bounds::from_points(self.to_ring())
    }

    /// The perpendicular from the edge to the point `local`, given in the strip's frame.
    pub fn get_gap_to(&self, local: DVec2) -> SeparationSegment {
        SeparationSegment::new(self.to_plan(local.x, 0.0), self.to_plan(local.x, local.y))
    }

    /// The part of the strip that `shape` covers. Contact with the strip's two sides does not count.
    pub fn find_intrusion(&self, shape: &ConvexPolygon) -> Option<StripOverlap> {
        let (min, max) = (
            DVec2::new(CONTACT_TOLERANCE_MM, -CONTACT_TOLERANCE_MM),
            DVec2::new(self.width - CONTACT_TOLERANCE_MM, self.depth),
        );
        let (mut covered, mut closest) = (Bounds::from_points([]), Bounds::from_points([]));
        let mut include_point = |point: DVec2| {
            if point.y < covered.min.y - 0.01 {
                closest = Bounds::from_points([]);
            }
            covered = Bounds { min: covered.min.min(point), max: covered.max.max(point) };
            if point.y <= covered.min.y + 0.01 {
                closest = Bounds { min: closest.min.min(point), max: closest.max.max(point) };
            }
        };
        for edge in iter_edges(&shape.points) {
            clip_segment(edge.map(|point| self.to_local(point)), Bounds { min, max })
                .into_iter()
                .flatten()
                .for_each(&mut include_point);
        }
        let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
        corners.into_iter().filter(|corner| shape.contains(self.to_plan(corner.x, corner.y))).for_each(include_point);
        let nearest = DVec2::new(closest.get_center().x, covered.min.y.max(0.0));
        let from = if covered.min.x <= min.x + 0.01 { 0.0 } else { covered.min.x };
        let to = if covered.max.x >= max.x - 0.01 { self.width } else { covered.max.x };
        (!covered.is_empty()).then_some(StripOverlap { from, to, nearest })
    }
}
