//! One part of a route, as the search sees it: a level of the home, a staircase, or the building's lift or stairs.

use alcove_scene::Id;
use glam::DVec2;

use super::{DeliveryBottleneck, ceiling::CeilingHeightMap};
use crate::primitives::polygon::{contains_point, find_closest_on_segment};

/// A line segment on the plan.
pub(super) type LineSegment = [DVec2; 2];

/// A load blocked within this many mm of a doorway is reported as blocked at that doorway.
const DOORWAY_RADIUS: f64 = 500.0;

/// The goal outside the entrance of a reversed segment, in mm: its depth, and half of its width.
const EXIT_DEPTH: f64 = 3000.0;
const EXIT_HALF_WIDTH: f64 = 500.0;

/// A doorway or a cross-section of stairs that every load must pass.
#[derive(Clone, Debug)]
pub(super) struct WidthConstraint {
    pub bottleneck: DeliveryBottleneck,
    /// The free span with any door leaves removed.
    pub ends: LineSegment,
    /// Clear width in mm with the door leaves open.
    pub width_with_leaves: f64,
    pub is_doorway: bool,
}

/// A lintel or ceiling that every load must pass under.
#[derive(Clone, Debug)]
pub(super) struct HeightLimit {
    pub bottleneck: DeliveryBottleneck,
    pub height: f64,
    /// Whether a flexible load is exempt.
    pub is_rigid_only: bool,
}

/// The edge of a lintel or of a lower ceiling, `height` mm above the floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct OverheadEdge {
    pub line: LineSegment,
    pub height: f64,
}

/// A floor area that the segment crosses, with the bottlenecks to report for a load in it.
#[derive(Clone, Debug)]
pub(super) struct SegmentRegion {
    pub outline: Vec<DVec2>,
    pub turn: DeliveryBottleneck,
    pub ceiling: DeliveryBottleneck,
}

#[derive(Clone, Debug, Default)]
pub(super) struct RouteSegment {
    /// `None` outside the home.
    pub level: Option<Id>,
    pub walls: Vec<LineSegment>,
    /// The open door leaves, which can be removed.
    pub leaves: Vec<LineSegment>,
    pub overheads: Vec<OverheadEdge>,
    pub ceiling: CeilingHeightMap,
    pub gates: Vec<WidthConstraint>,
    pub height_limits: Vec<HeightLimit>,
    pub areas: Vec<SegmentRegion>,
    /// A walking path from the start to the goal, which guides the search.
    pub waypoints: Vec<DVec2>,
    /// Unit direction in which a load enters through the first gate. `None` if it starts at the first waypoint.
    pub entry_direction: Option<DVec2>,
    /// A load has arrived once its center is in `goal` and not in `goal_hole`, and it does not touch `threshold`.
    pub goal: Vec<DVec2>,
    pub goal_hole: Vec<DVec2>,
    pub threshold: Option<LineSegment>,
    /// Whether the adjacent segments animate the poses outside `areas`.
    pub is_staircase: bool,
    /// Whether the search runs against the direction of travel.
    pub is_reversed: bool,
}

impl WidthConstraint {
    /// A gate without door leaves.
    pub fn new(bottleneck: DeliveryBottleneck, ends: LineSegment) -> Self {
        Self { bottleneck, ends, width_with_leaves: ends[0].distance(ends[1]), is_doorway: false }
    }

    pub fn get_clear_width(&self, with_leaves: bool) -> f64 {
        if with_leaves { self.width_with_leaves } else { self.ends[0].distance(self.ends[1]) }
    }
}

impl HeightLimit {
    pub fn new(bottleneck: DeliveryBottleneck, height: f64) -> Self {
        Self { bottleneck, height, is_rigid_only: false }
    }
}

impl RouteSegment {
    /// Makes a segment that starts at an entrance run from its last waypoint to the outside.
    ///
    /// A path is valid in both directions, and leaving a free-standing flight is easier to find than lining up with it.
    pub fn reverse_to_exit(&mut self) {
        let (Some(direction), Some(&start)) = (self.entry_direction.take(), self.waypoints.first()) else { return };
        let (end, side) = (start - direction * EXIT_DEPTH, direction.perp() * EXIT_HALF_WIDTH);
        self.waypoints.reverse();
        self.waypoints.push(start.midpoint(end));
        self.goal = vec![start - side, start + side, end + side, end - side];
        self.threshold = self.gates.first().map(|gate| gate.ends);
        self.is_reversed = true;
    }

    pub fn has_door_leaves(&self) -> bool {
        self.gates.iter().any(|gate| gate.get_clear_width(true) < gate.get_clear_width(false) - 1.0)
    }

    /// The doorway or turn to report for a load whose center gets no further than `position`.
    pub fn find_turn_bottleneck(&self, position: DVec2) -> DeliveryBottleneck {
        let get_distance = |gate: &&WidthConstraint| find_closest_on_segment(gate.ends, position).distance(position);
        let doorways = self.gates.iter().filter(|gate| gate.is_doorway && get_distance(gate) < DOORWAY_RADIUS);
        match doorways.min_by(|a, b| get_distance(a).total_cmp(&get_distance(b))) {
            Some(WidthConstraint { bottleneck, .. }) => {
                DeliveryBottleneck { name: format!("the turn at {}", bottleneck.name), ..bottleneck.clone() }
            }
            None => self.find_area_bottleneck(position, |area| &area.turn),
        }
    }

    /// The ceiling to report for a load at `position`.
    pub fn find_ceiling_bottleneck(&self, position: DVec2) -> DeliveryBottleneck {
        self.find_area_bottleneck(position, |area| &area.ceiling)
    }

    fn find_area_bottleneck(
        &self,
        position: DVec2,
        select: fn(&SegmentRegion) -> &DeliveryBottleneck,
    ) -> DeliveryBottleneck {
        let area = self.areas.iter().find(|area| contains_point(&area.outline, position)).or(self.areas.first());
        let bottleneck = area.map_or_else(|| DeliveryBottleneck::from_name("the way in"), |area| select(area).clone());
        DeliveryBottleneck { position: bottleneck.position.map(|_| position.round().to_array()), ..bottleneck }
    }
}

/// Whether two line segments intersect.
pub(super) fn segments_intersect([a, b]: LineSegment, [c, d]: LineSegment) -> bool {
    let separates = |start: DVec2, end: DVec2, p: DVec2, q: DVec2| {
        ((end - start).perp_dot(p - start) > 0.0) != ((end - start).perp_dot(q - start) > 0.0)
    };
    separates(a, b, c, d) && separates(c, d, a, b)
}
