//! The planes of a room's ceiling.

use alcove_scene::{Home, Id, Kind};
use glam::DVec2;

use super::RoomShape;
use crate::primitives::{footprint::compute_footprint, rings::clip_ring};

/// A ceiling's height is `base + rise · point`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CeilingPlane {
    pub base: f64,
    pub rise: DVec2,
}

impl CeilingPlane {
    pub fn compute_height_at(self, point: DVec2) -> f64 {
        self.base + self.rise.dot(point)
    }
}

impl RoomShape {
    /// Splits the convex `polygon` of floor into the parts that lie under one plane each. The heights are those of
    /// [`Self::get_ceiling_height`].
    pub fn split_by_ceiling_plane(&self, polygon: Vec<DVec2>) -> Vec<(Vec<DVec2>, CeilingPlane)> {
        let height = f64::from(self.ceiling);
        let mut parts = vec![(polygon, CeilingPlane { base: height, rise: DVec2::ZERO })];
        for slope in &self.slopes {
            let rise = slope.inward * (height - slope.knee) / slope.run;
            let ramp = CeilingPlane { base: slope.knee - rise.dot(slope.origin), rise };
            // Behind the face of its wall, as in the other arm of an L, a slope stays at its knee.
            let sides = [(1.0, ramp), (-1.0, CeilingPlane { base: slope.knee, rise: DVec2::ZERO })];
            for (polygon, plane) in std::mem::take(&mut parts) {
                for (side, other) in sides {
                    let half = clip_ring(&polygon, &|at| (at - slope.origin).dot(slope.inward) * side);
                    // The offset gives a tie to one of the two planes.
                    let get_gap = |at| other.compute_height_at(at) - plane.compute_height_at(at) + 1e-6;
                    parts.extend([(clip_ring(&half, &get_gap), plane), (clip_ring(&half, &|at| -get_gap(at)), other)]);
                }
            }
            parts.retain(|(polygon, _)| !polygon.is_empty());
        }
        parts
    }
}

/// The footprints of the stairs on `level`, which are holes in its ceiling and in the floor above.
pub fn list_stair_footprints(home: &Home, level: &Id) -> Vec<Vec<DVec2>> {
    let stairs = home.items.values().filter(|item| item.kind == Kind::Stairs && item.level == *level);
    stairs.map(compute_footprint).collect()
}
