//! Sizes and poses of curtains and blinds for a window.

use alcove_scene::{Dimension, Id, Item, Kind, Mm, OpeningKind, RoomType, Size};

use super::{Layout, nudge::get_facing_angle};
use crate::{
    plan::{RoomShape, WallRun, WallRunOpening},
    primitives::footprint::compute_footprint,
};

/// How far a covering extends past each side of its window, and above its head.
const CURTAIN_OVERLAP_MM: [f64; 2] = [250.0, 180.0];
const BLIND_OVERLAP_MM: [f64; 2] = [50.0, 90.0];
/// Above `STEP_OVER_HEIGHT_MM`, so that a curtain does not count as standing on the floor.
const CURTAIN_HEM_HEIGHT_MM: Mm = 60;
const CEILING_GAP_MM: f64 = 20.0;
const CORNER_GAP_MM: f64 = 10.0;
const MIN_DROP_MM: Mm = 200;
/// A dragged covering snaps to a window whose center is within this distance along each axis.
const SNAP_DISTANCE_MM: f64 = 500.0;

/// The interval along `run` of a covering for `opening`. It stops at a corner, and halfway to another opening.
fn compute_covered_span(run: &WallRun, opening: &WallRunOpening, overlap: f64) -> (f64, f64) {
    let mut from = (opening.from - overlap).max(CORNER_GAP_MM);
    let mut to = (opening.to + overlap).min(run.get_length() - CORNER_GAP_MM);
    for other in run.openings.iter().filter(|other| other.id != opening.id) {
        if other.from < opening.from {
            from = from.max(other.to.midpoint(opening.from));
        } else {
            to = to.min(other.from.midpoint(opening.to));
        }
    }
    (from, to)
}

/// The curtain or blind `item`, sized and posed to cover `opening` from inside `room`. Collisions are not checked.
/// `None` if `opening` is not in a wall of `room`, or the ceiling leaves no drop.
pub fn fit_to_window(layout: &Layout, room: &RoomShape, opening: &str, item: &Item) -> Option<Item> {
    let ((run, interval), shape) = (room.find_opening_run(opening)?, layout.plan().get_opening(opening)?);
    let is_curtain = item.kind == Kind::Curtain;
    let [beside, above] = if is_curtain { CURTAIN_OVERLAP_MM } else { BLIND_OVERLAP_MM };
    let (from, to) = compute_covered_span(run, interval, beside);
    let at = run.to_strip(0.0).to_plan(from.midpoint(to), f64::from(item.size.depth) / 2.0);
    let mut fitted = Item {
        at: at.into(),
        angle: get_facing_angle(run.get_inward_normal()),
        level: room.level.clone(),
        host: layout.find_wall_at(run, at),
        size: Size { width: (to - from) as Mm, ..item.size },
        bottom: if is_curtain { CURTAIN_HEM_HEIGHT_MM } else { shape.sill.max(CURTAIN_HEM_HEIGHT_MM) },
        ..item.clone()
    };
    let top = (f64::from(shape.top) + above).min(room.get_min_ceiling(&compute_footprint(&fitted)) - CEILING_GAP_MM);
    fitted.size.height = top as Mm - fitted.bottom;
    (fitted.size.width > 0 && fitted.size.height >= MIN_DROP_MM).then_some(fitted)
}

/// Whether `item` takes the size of its window: it is a built-in covering, or one whose size nobody has stated.
pub fn is_made_to_measure(item: &Item) -> bool {
    let has_free_size = match &item.product {
        Some(product) => product.is_built_in(),
        None => [Dimension::Width, Dimension::Height].iter().all(|side| item.unstated.contains(side)),
    };
    item.kind.is_window_covering() && !item.owned && has_free_size
}

/// As `fit_to_window`, but a covering that is not made to measure keeps its size and hangs from the same height.
pub fn hang_at_window(layout: &Layout, room: &RoomShape, opening: &str, item: &Item) -> Option<Item> {
    let fitted = fit_to_window(layout, room, opening, item)?;
    Some(if is_made_to_measure(item) { fitted } else { keep_size(fitted, item.size) })
}

/// Whether `opening` is a window, or a door from `room` to a balcony.
pub fn is_glazed(layout: &Layout, room: &RoomShape, opening: &str) -> bool {
    let is_balcony = |id: &Id| {
        *id != room.id && layout.building().rooms.get(id).is_some_and(|other| other.purpose == RoomType::Balcony)
    };
    layout
        .plan()
        .get_opening(opening)
        .is_some_and(|shape| shape.kind == OpeningKind::Window || shape.rooms.iter().flatten().any(is_balcony))
}

/// The window of `room` whose center is near the covering `item`.
fn find_nearby_window<'a>(layout: &Layout, room: &'a RoomShape, item: &Item) -> Option<&'a Id> {
    let mut runs = room.runs.iter().filter(|_| item.kind.is_window_covering());
    runs.find_map(|run| {
        let local = run.to_strip(0.0).to_local(item.at.to_vec2());
        let is_near = |opening: &&WallRunOpening| {
            (0.0..SNAP_DISTANCE_MM).contains(&local.y)
                && (local.x - opening.from.midpoint(opening.to)).abs() < SNAP_DISTANCE_MM
                && is_glazed(layout, room, &opening.id)
        };
        Some(&run.openings.iter().find(is_near)?.id)
    })
}

/// The dragged covering `item`, centered on the window that it is near. It keeps its size until it is dropped.
pub(super) fn snap_to_window(layout: &Layout, room: &RoomShape, item: &Item) -> Option<Item> {
    let fitted = fit_to_window(layout, room, find_nearby_window(layout, room, item)?, item)?;
    Some(keep_size(fitted, item.size))
}

/// The made-to-measure `item` fitted to the window that it is near, unless it was at that window `before`.
pub fn refit_to_new_window(layout: &Layout, before: Option<&Item>, item: &Item) -> Option<Item> {
    let find_window = |item: &Item| {
        let room = layout.plan().find_item_room(item)?;
        Some((room, find_nearby_window(layout, room, item)?))
    };
    let (room, window) = find_window(item).filter(|_| is_made_to_measure(item))?;
    let is_new = before.and_then(find_window).is_none_or(|(_, previous)| previous != window);
    fit_to_window(layout, room, window, item).filter(|_| is_new)
}

/// A covering of `size` that hangs from the same height as `fitted`.
fn keep_size(fitted: Item, size: Size) -> Item {
    Item { size, bottom: (fitted.get_top() - size.height).max(CURTAIN_HEM_HEIGHT_MM), ..fitted }
}
