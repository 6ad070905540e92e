//! The parts of a room's walls that a kitchen run can stand against.

use alcove_scene::{Item, OpeningKind, WallKind};

use super::sections::{find_intrusion_spans, slice_depth};
use crate::{
    layout::{
        Layout,
        context::CheckContext,
        kitchen_run::list_window_spans,
        spans::{WallSpan, find_free_spans, subtract_spans},
    },
    plan::{CompassDirection, RoomShape, WallRun},
    primitives::{convex::ConvexPolygon, strip::EdgeStrip},
};

const MIN_SPAN_MM: f64 = 600.0;
/// A run passes in front of a recess of up to this depth in mm.
const MAX_RECESS_MM: f64 = 140.0;
/// Kept free beside a doorway, for its frame.
const DOOR_MARGIN_MM: f64 = 40.0;
const MIN_DOOR_LANDING_MM: f64 = 700.0;
/// A worktop may pass in front of a window whose sill is up to this far below it.
const SILL_TOLERANCE_MM: i32 = 60;

/// Floor for cabinets along a wall, with an aisle in front.
#[derive(Clone, Copy, Debug)]
pub(super) struct FreeWall {
    pub strip: EdgeStrip,
    pub compass: CompassDirection,
}

/// The obstacles of one room's space, by what they limit.
pub(super) struct RoomObstacles {
    pub walls: Vec<ConvexPolygon>,
    pub fixtures: Vec<ConvexPolygon>,
    pub door_landings: Vec<ConvexPolygon>,
}

impl RoomObstacles {
    pub fn from_context(context: &CheckContext) -> Self {
        let depth = context.profile.door_push_side.minimum.max(MIN_DOOR_LANDING_MM);
        let landings = context.iter_doorways().map(|door| {
            let margin = if door.shape.kind == OpeningKind::Opening { 0.0 } else { DOOR_MARGIN_MM };
            EdgeStrip { depth, ..door.strip.slice_width(-margin, door.strip.width + margin) }
        });
        let fixtures = context.iter_items().filter(|placed| context.occupies_floor(placed));
        Self {
            walls: context.get_faces().iter().map(|face| face.segment.clone()).collect(),
            fixtures: fixtures.flat_map(|placed| placed.parts.clone()).collect(),
            door_landings: landings.map(|strip| ConvexPolygon::new(strip.to_ring().into())).collect(),
        }
    }
}

/// `wall`, lengthened over the parallel walls that are set back a little from it at either end.
fn extend_over_recesses(room: &RoomShape, wall: &WallRun) -> WallRun {
    let strip = wall.to_strip(0.0);
    let mut span = [0.0, strip.width];
    let parallel = room
        .runs
        .iter()
        .filter(|other| other.kind == WallKind::Solid && other.get_direction().dot(strip.along) > 0.999);
    let recesses: Vec<_> = parallel.map(|other| [other.start, other.end].map(|point| strip.to_local(point))).collect();
    for _ in 0..recesses.len() {
        for [start, end] in &recesses {
            let is_set_back = (-MAX_RECESS_MM..=1.0).contains(&start.y) && (-MAX_RECESS_MM..=1.0).contains(&end.y);
            if is_set_back && start.x <= span[1] + MAX_RECESS_MM && end.x >= span[0] - MAX_RECESS_MM {
                span = [start.x.min(span[0]), end.x.max(span[1])];
            }
        }
    }
    // Openings are found by their position instead, as those of the recesses must be.
    WallRun { start: wall.get_point_at(span[0]), end: wall.get_point_at(span[1]), openings: Vec::new(), ..wall.clone() }
}

/// Where runs with the depth and height of `template` fit in `room`, with `aisle` mm in front.
pub(super) fn list_free_walls(
    layout: &Layout,
    room: &RoomShape,
    obstacles: &RoomObstacles,
    template: &Item,
    aisle: f64,
) -> Vec<FreeWall> {
    let mut free_walls: Vec<FreeWall> = Vec::new();
    for wall in room.runs.iter().filter(|wall| wall.kind == WallKind::Solid) {
        let wall = extend_over_recesses(room, wall);
        let strip = wall.to_strip(template.size.depth.into());
        if strip.width < MIN_SPAN_MM {
            continue;
        }
        let mut blocked = subtract_spans(strip.width, find_free_spans(layout, room, &wall, template, ""));
        let aisle_strip = slice_depth(&strip, strip.depth, strip.depth + aisle);
        blocked.extend(find_intrusion_spans(&aisle_strip, obstacles.walls.iter().chain(&obstacles.fixtures)));
        blocked.extend(find_intrusion_spans(&strip, &obstacles.door_landings));
        let windows = list_window_spans(layout.plan(), &room.level, &strip).into_iter();
        blocked.extend(
            windows.filter(|(_, window)| window.sill < template.get_top() - SILL_TOLERANCE_MM).map(|(span, _)| span),
        );
        for WallSpan { from, to } in subtract_spans(strip.width, blocked) {
            // Whole millimeters inside the span, so that rounding the item's position puts it in no wall.
            let strip = strip.slice_width(from, from + (to - from + 0.01).floor());
            let is_duplicate = |other: &FreeWall| {
                other.strip.origin.distance(strip.origin) < 1.0 && (other.strip.width - strip.width).abs() < 2.0
            };
            if strip.width >= MIN_SPAN_MM && !free_walls.iter().any(is_duplicate) {
                free_walls.push(FreeWall { strip, compass: wall.compass });
            }
        }
    }
    free_walls
}
