//! The intervals along a wall that are free for furniture.

use alcove_scene::{CONTACT_TOLERANCE_MM, Item, Kind, Size, WallKind};

use crate::{
    layout::{
        Layout, STEP_OVER_HEIGHT_MM,
        collision::{has_vertical_overlap, iter_door_zones, requires_floor_support},
    },
    plan::{OpeningShape, RoomShape, WallRun},
    primitives::{
        convex::{ConvexPolygon, clip_to_line},
        sorting::CompactSort,
        strip::EdgeStrip,
    },
};

/// Shorter free spans, in mm, are discarded.
const MIN_SPAN_MM: f64 = 50.0;
/// Height in mm by which a sofa back or a headboard may exceed a sill without covering the window.
const SILL_ALLOWANCE_MM: i32 = 250;

/// An interval along a run, in mm from its start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallSpan {
    pub from: f64,
    pub to: f64,
}

impl WallSpan {
    pub fn get_length(&self) -> f64 {
        self.to - self.from
    }

    pub fn get_midpoint(&self) -> f64 {
        self.from.midpoint(self.to)
    }
}

/// The spans of `run` against which an item of this depth and height can stand. Its width is ignored.
pub fn find_free_spans(
    layout: &Layout,
    room: &RoomShape,
    run: &WallRun,
    item: &Item,
    ignored_id: &str,
) -> Vec<WallSpan> {
    if item.get_top() > room.ceiling + CONTACT_TOLERANCE_MM as i32 {
        return Vec::new();
    }
    let skirting = layout.get_skirting_depth(&room.id, item);
    let inset = CONTACT_TOLERANCE_MM + 1.0;
    let strip = EdgeStrip { origin: run.start + run.get_inward_normal() * (skirting + inset), ..run.to_strip(0.0) };
    let strip = EdgeStrip { depth: (f64::from(item.size.depth) - inset - CONTACT_TOLERANCE_MM).max(1.0), ..strip };
    let (bounds, mut blocked) = (strip.get_bounds(), Vec::new());
    let mut block_shape = |shape: &ConvexPolygon| {
        let hit = shape.bounds.is_near(&bounds, CONTACT_TOLERANCE_MM).then(|| strip.find_intrusion(shape)).flatten();
        blocked.extend(hit.map(|hit| WallSpan { from: hit.from, to: hit.to }));
    };

    for face in layout.get_faces(layout.get_space_index(&room.id)).iter().filter(|face| face.run.start != run.start) {
        if skirting > 0.0 && face.run.kind == WallKind::Solid {
            block_shape(&ConvexPolygon::new(face.run.to_strip(skirting).to_ring().into()));
        } else {
            block_shape(&face.segment);
        }
    }
    for placed in layout.iter_items_near(&room.level, bounds, 0.0) {
        if placed.id != ignored_id
            && has_vertical_overlap(item, &placed.item)
            && !layout.is_attached_to(placed, ignored_id)
        {
            placed.parts.iter().for_each(&mut block_shape);
        }
    }
    for flight in layout.iter_stairwells(&room.level).filter(|_| requires_floor_support(item)) {
        flight.parts.iter().for_each(&mut block_shape);
    }
    for slope in room.slopes.iter().filter(|slope| slope.knee < item.get_top().into()) {
        let fraction = (f64::from(item.get_top()) - slope.knee) / (f64::from(room.ceiling) - slope.knee).max(1.0);
        let too_low = clip_to_line(&strip.to_ring(), slope.origin + slope.inward * slope.run * fraction, -slope.inward);
        block_shape(&ConvexPolygon::new(too_low));
    }
    let can_block_doors = item.get_top() > STEP_OVER_HEIGHT_MM && !item.kind.is_wall_mounted();
    for door in layout.plan().iter_room_openings(&room.id).filter(|door| can_block_doors && item.bottom < door.top) {
        iter_door_zones(door).for_each(|zone| block_shape(&zone));
    }
    for run_opening in &run.openings {
        let blocks =
            layout.plan().get_opening(&run_opening.id).is_some_and(|opening| match opening.kind.is_passable() {
                true => item.get_top() > STEP_OVER_HEIGHT_MM && item.bottom < opening.top,
                false => covers_window(item, opening),
            });
        blocked.extend(blocks.then_some(WallSpan { from: run_opening.from, to: run_opening.to }));
    }
    subtract_spans(run.get_length(), blocked).into_iter().filter(|span| span.get_length() >= MIN_SPAN_MM).collect()
}

/// The free spans for a probe item with the depth and height of a sideboard.
pub fn find_default_free_spans(layout: &Layout, room: &RoomShape, run: &WallRun) -> Vec<WallSpan> {
    let probe = Item { size: Size::new(1, 450, 760), ..Item::new(Kind::Sideboard, room.level.clone()) };
    find_free_spans(layout, room, run, &probe, "")
}

/// The parts of `0..length` that no `blocked` span covers.
pub(crate) fn subtract_spans(length: f64, mut blocked: Vec<WallSpan>) -> Vec<WallSpan> {
    blocked.sort_compact_by(|a, b| a.from.total_cmp(&b.from));
    let (mut free, mut from) = (Vec::new(), 0.0);
    for span in blocked.into_iter().chain([WallSpan { from: length, to: length }]) {
        if span.from.min(length) > from {
            free.push(WallSpan { from, to: span.from.min(length) });
        }
        from = span.to.max(from);
    }
    free
}

pub fn get_max_span_length(spans: &[WallSpan]) -> f64 {
    spans.iter().map(WallSpan::get_length).fold(0.0, f64::max)
}

/// The run that `name` refers to. Among several matches, a wall long enough for `item` ranks first, then the longest
/// free span.
pub fn choose_wall_run<'a>(
    layout: &Layout,
    room: &'a RoomShape,
    name: &str,
    item: &Item,
    ignored_id: &str,
) -> Option<&'a WallRun> {
    let get_rank = |run: &WallRun| {
        let free = get_max_span_length(&find_free_spans(layout, room, run, item, ignored_id));
        (
            run.kind != WallKind::Divider && run.get_length() >= item.size.width.into(),
            free as i64,
            run.get_length() as i64,
        )
    };
    room.runs.iter().filter(|run| run.matches_name(name)).rev().max_by_key(|run| get_rank(run))
}

/// Whether an item would cover a window if it stood in front of it.
pub fn covers_window(item: &Item, window: &OpeningShape) -> bool {
    let is_translucent = item.kind.is_lamp() && item.kind != Kind::WallLight
        || item.kind.is_seat()
        || item.kind.is_table()
        || matches!(
            item.kind,
            Kind::Curtain | Kind::Blind | Kind::Plant | Kind::Radiator | Kind::Socket | Kind::Switch
        );
    let allowance = if item.kind.is_wall_mounted() { 0 } else { SILL_ALLOWANCE_MM };
    !is_translucent && item.get_top() > window.sill + allowance && item.bottom < window.top
}
