//! One level of an outline in millimeters, with normalized ring winding.

use alcove_geometry::primitives::{
    interior::find_interior_point,
    polygon::{Bounds, compute_signed_area, contains_point},
};
use glam::DVec2;

use super::{DoorKind, Outline, OutlinePoint, OutlineRoom, OutlineSolid};

/// A smaller hole in a room polygon becomes a column.
const MAX_COLUMN_AREA_MM2: f64 = 500_000.0;
const MIN_ROOM_AREA_MM2: f64 = 40_000.0;

/// Millimeters per outline unit.
#[derive(Clone, Copy)]
pub(super) struct UnitScale(pub f64);

impl UnitScale {
    pub fn convert_point(self, at: OutlinePoint) -> DVec2 {
        DVec2::from(at) * self.0
    }

    pub fn convert_segment(self, segment: [OutlinePoint; 2]) -> [DVec2; 2] {
        segment.map(|at| self.convert_point(at))
    }

    /// Converts to millimeters, keeping the order and removing consecutive duplicate points.
    pub fn convert_ring(self, ring: &[OutlinePoint]) -> Vec<DVec2> {
        let mut ring: Vec<_> = ring.iter().map(|at| self.convert_point(*at)).collect();
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        ring
    }
}

pub(super) struct RoomPolygon<'a> {
    pub source: &'a OutlineRoom,
    /// The clockwise outer ring, followed by the counterclockwise holes.
    pub rings: Vec<Vec<DVec2>>,
    pub seed: DVec2,
}

impl RoomPolygon<'_> {
    pub fn compute_area(&self) -> f64 {
        self.rings.iter().map(|ring| compute_signed_area(ring)).sum()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.rings.iter().filter(|ring| contains_point(ring, point)).count() == 1
    }
}

pub(super) struct BoundedPolygon {
    pub ring: Vec<DVec2>,
    pub bounds: Bounds,
}

impl BoundedPolygon {
    pub fn contains(&self, point: DVec2) -> bool {
        self.bounds.is_near(&Bounds { min: point, max: point }, 0.0) && contains_point(&self.ring, point)
    }
}

pub(super) struct LevelGeometry<'a> {
    pub rooms: Vec<RoomPolygon<'a>>,
    pub columns: Vec<Vec<DVec2>>,
    pub walls: Vec<BoundedPolygon>,
    pub railings: Vec<BoundedPolygon>,
    pub open_boundaries: Vec<[DVec2; 2]>,
    /// Door and window segments, each of which is evidence of a wall.
    pub openings: Vec<[DVec2; 2]>,
}

impl<'a> LevelGeometry<'a> {
    pub fn from_outline(outline: &'a Outline, level: usize, scale: UnitScale) -> Self {
        let orient_ring = |ring: &[OutlinePoint], sign: f64| {
            let mut ring = scale.convert_ring(ring);
            if compute_signed_area(&ring) * sign < 0.0 {
                ring.reverse();
            }
            ring
        };
        let (mut rooms, mut columns) = (Vec::new(), Vec::new());
        for source in outline.rooms.iter().filter(|room| room.level == level) {
            let outer = orient_ring(&source.polygon, 1.0);
            if compute_signed_area(&outer) < MIN_ROOM_AREA_MM2 {
                continue;
            }
            let mut rings = vec![outer];
            rings.extend(
                source
                    .holes
                    .iter()
                    .map(|hole| orient_ring(hole, -1.0))
                    .filter(|hole| compute_signed_area(hole) < -400.0),
            );
            let seed = find_interior_point(&rings);
            columns.extend(rings.extract_if(1.., |hole| compute_signed_area(hole) > -MAX_COLUMN_AREA_MM2));
            rooms.push(RoomPolygon { source, rings, seed });
        }
        let convert_solids = |solids: &[OutlineSolid]| {
            let rings =
                solids.iter().filter(|solid| solid.level == level).map(|solid| scale.convert_ring(&solid.polygon));
            rings.map(|ring| BoundedPolygon { bounds: Bounds::from_points(ring.iter().copied()), ring }).collect()
        };
        let open =
            outline.open_boundaries.iter().filter(|it| it.level == level).map(|it| scale.convert_segment(it.segment));
        let doors = outline.doors.iter().filter(|it| it.level == level && it.kind != DoorKind::Opening);
        let windows = outline.windows.iter().filter(|it| it.level == level).map(|it| it.segment);
        Self {
            rooms,
            columns,
            walls: convert_solids(&outline.walls),
            railings: convert_solids(&outline.railings),
            open_boundaries: open.collect(),
            openings: doors.map(|it| it.segment).chain(windows).map(|segment| scale.convert_segment(segment)).collect(),
        }
    }
}
