//! The spans of a wall that a cupboard of a given depth can fill, and the floor in front of it.

use alcove_scene::{Item, Kind, Mm, Size, WallKind};

use super::MIN_STORAGE_WIDTH_MM;
use crate::{
    Layout,
    checks::CheckContext,
    fitted::list_low_areas,
    layout::{
        context::get_limit_distance,
        spans::{WallSpan, find_free_spans, subtract_spans},
    },
    plan::{RoomShape, WallRun},
    primitives::{
        convex::ConvexPolygon,
        strip::{EdgeStrip, ItemSide},
    },
};

/// The range of depths in mm of a recess that a cupboard fills flush.
const MIN_ALCOVE_DEPTH_MM: f64 = 250.0;
const MAX_ALCOVE_DEPTH_MM: f64 = 800.0;
/// Kept free beside an opening, for its frame.
const FRAME_MARGIN_MM: f64 = 60.0;
/// Kept free in front of a window and of a doorway in another wall.
const WINDOW_ZONE_DEPTH_MM: f64 = 300.0;
/// Under a slope, a cupboard ends where its front would be lower than this many mm.
const MIN_FRONT_HEIGHT_MM: f64 = 600.0;
/// An obstacle that overlaps the front by less than this many mm, such as a wall out of square, stops no door.
const MAX_IGNORED_OVERLAP_MM: f64 = 25.0;
/// The floor in front is measured up to this many mm.
pub(super) const MAX_FRONT_CLEARANCE_MM: f64 = 1500.0;

/// The depth in mm of the recess whose back is `run`, if walls flank it and one of them is as short as a cupboard.
pub(super) fn measure_alcove_depth(room: &RoomShape, run: &WallRun) -> Option<f64> {
    let measure_flank = |is_flank: &dyn Fn(&WallRun) -> bool| {
        room.runs.iter().find(|other| other.kind == WallKind::Solid && is_flank(other)).map(WallRun::get_length)
    };
    let inward = run.get_inward_normal();
    let left =
        measure_flank(&|other| other.end.distance(run.start) < 1.0 && other.get_direction().dot(inward) < -0.99)?;
    let right =
        measure_flank(&|other| other.start.distance(run.end) < 1.0 && other.get_direction().dot(inward) > 0.99)?;
    Some(left.min(right)).filter(|depth| (MIN_ALCOVE_DEPTH_MM..=MAX_ALCOVE_DEPTH_MM).contains(depth))
}

/// The spans of `run` where a cupboard `depth` mm deep reaches the ceiling, with its clearance in front.
pub(super) fn find_storage_spans(layout: &Layout, room: &RoomShape, run: &WallRun, depth: Mm) -> Vec<WallSpan> {
    let context = CheckContext::new(layout, layout.get_space_index(&room.id).unwrap_or_default());
    // A slope cuts the cupboard, and does not exclude it.
    let mut level_room = room.clone();
    level_room.slopes.clear();
    let probe =
        Item { size: Size::new(1, depth, room.ceiling), ..Item::new(Kind::BuiltInWardrobe, room.level.clone()) };
    let mut blocked = subtract_spans(run.get_length(), find_free_spans(layout, &level_room, run, &probe, ""));
    let get_band = |near: f64, far: f64| EdgeStrip {
        origin: run.start + run.get_inward_normal() * near,
        ..run.to_strip(far - near)
    };
    let find_hit = |strip: EdgeStrip, shape: &ConvexPolygon| {
        strip.find_intrusion(shape).map(|hit| WallSpan { from: hit.from, to: hit.to })
    };
    let depth = f64::from(depth);
    for opening in context.iter_openings() {
        let zone = EdgeStrip { depth: WINDOW_ZONE_DEPTH_MM, ..opening.strip };
        let zone = zone.slice_width(-FRAME_MARGIN_MM, zone.width + FRAME_MARGIN_MM);
        blocked.extend(find_hit(get_band(FRAME_MARGIN_MM + 5.0, depth), &ConvexPolygon::new(zone.to_ring().into())));
    }
    let low_areas = list_low_areas(room, MIN_FRONT_HEIGHT_MM);
    blocked.extend(low_areas.iter().filter_map(|area| find_hit(get_band(depth - 5.0, depth), area)));
    let front = get_band(depth + 5.0, depth + context.profile.storage.minimum);
    let items = context.iter_items().filter(|placed| context.occupies_floor(placed)).flat_map(|placed| &placed.parts);
    for hit in
        context.get_faces().iter().map(|face| &face.segment).chain(items).filter_map(|shape| find_hit(front, shape))
    {
        let is_at_end = hit.to < MAX_IGNORED_OVERLAP_MM || hit.from > run.get_length() - MAX_IGNORED_OVERLAP_MM;
        blocked.extend((!is_at_end).then_some(hit));
    }
    let mut spans = subtract_spans(run.get_length(), blocked);
    spans.retain(|span| span.get_length() >= MIN_STORAGE_WIDTH_MM);
    spans
}

/// The depth in mm of the floor that is clear in front of the whole of `cupboard`.
pub(super) fn measure_front_clearance(layout: &Layout, room: &RoomShape, cupboard: &Item) -> f64 {
    let context = CheckContext::new(layout, layout.get_space_index(&room.id).unwrap_or_default());
    let strip = EdgeStrip::from_item_side(cupboard, ItemSide::Front, MAX_FRONT_CLEARANCE_MM);
    let width = strip.width - 2.0 * MAX_IGNORED_OVERLAP_MM;
    let limit = context.find_clearance_limit(strip, width, |placed| placed.item != *cupboard);
    get_limit_distance(limit).min(MAX_FRONT_CLEARANCE_MM)
}
