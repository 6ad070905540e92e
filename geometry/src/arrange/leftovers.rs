//! Poses for the items that the search did not place, found with the editor's anchors.

use std::collections::{BTreeMap, BTreeSet};

use alcove_scene::{Id, Item, Kind, Mm, WallKind};
use glam::DVec2;

use super::{ArrangedItem, context::SearchContext, specs::DESK_CHAIR};
use crate::{
    Layout,
    checks::{self, ConflictKind, Severity},
    layout::{
        anchor::{self, PlacementAnchor, PositionAlongWall, WallPosition},
        attachments::{has_top_surface, is_tabletop_item, move_attachments},
        backing::requires_wall_behind,
        nudge::is_valid_item_pose,
        wall_poses::list_wall_poses,
    },
    plan::RoomShape,
    primitives::{footprint::compute_footprint, polygon::Bounds},
};

const MAX_WALL_COUNT: usize = 8;
const MAX_SURFACE_COUNT: usize = 8;
const CHAIR_CANDIDATE_COUNT: usize = 2;
/// Checking a space is quadratic in its items. With more than this many, a pose is checked against its neighbors only.
const MAX_FULLY_CHECKED_ITEMS: usize = 50;
const NEIGHBOR_REACH_MM: f64 = 1200.0;
/// The pitch of `GridPacker`, as a fraction of an item's longer side, and its least value in mm.
const PACKING_PITCH_FRACTION: f64 = 0.55;
const MIN_PACKING_PITCH_MM: f64 = 200.0;

/// The pose in `layout` of an existing item that stays where it was in `original`, or on its host. `None` if that
/// pose is not valid.
pub(super) fn find_unchanged_pose(original: &Layout, layout: &Layout, id: &Id, item: &Item) -> Option<Item> {
    let unchanged = match item.host.as_ref().filter(|host| original.get_item(host).is_some()) {
        Some(host) => {
            let attached = move_attachments(original, host, &layout.get_item(host)?.item);
            attached.into_iter().find(|(other, _)| other == id)?.1
        }
        None => item.clone(),
    };
    is_valid_item_pose(layout, id, &unchanged).then_some(unchanged)
}

/// Puts items on the free points of a grid. Each kind resumes where its last item went, so packing any number of items
/// scans the room once for each kind. An item that needs a wall takes the nearest free span.
#[derive(Default)]
pub(super) struct GridPacker {
    /// By kind, the next point to try, relative to the room's bounds.
    cursors: BTreeMap<Kind, DVec2>,
    /// The kinds and widths for which no wall is left.
    without_wall: BTreeSet<(Kind, Mm)>,
}

impl GridPacker {
    pub fn find_next_pose(&mut self, layout: &Layout, room: &RoomShape, id: &Id, item: &Item) -> Option<Item> {
        if item.kind.is_wall_mounted() || requires_wall_behind(item.kind) {
            let key = (item.kind, item.size.width);
            let poses = (!self.without_wall.contains(&key)).then(|| list_wall_poses(layout, room, id, item))?;
            let posed = poses.into_iter().map(|(_, posed)| posed).find(|posed| is_valid_item_pose(layout, id, posed));
            self.without_wall.extend(posed.is_none().then_some(key));
            return posed;
        }
        let pitch =
            (f64::from(item.size.width.max(item.size.depth)) * PACKING_PITCH_FRACTION).max(MIN_PACKING_PITCH_MM);
        let (bounds, cursor) = (room.bounds(), self.cursors.entry(item.kind).or_default());
        let mut posed = Item { host: None, bottom: if item.host.is_some() { 0 } else { item.bottom }, ..item.clone() };
        while cursor.y < bounds.get_size().y {
            posed.at = (bounds.min + *cursor).into();
            let is_row_end = cursor.x + pitch >= bounds.get_size().x;
            *cursor = if is_row_end { DVec2::new(0.0, cursor.y + pitch) } else { *cursor + DVec2::X * pitch };
            if room.contains_item(&posed) && is_valid_item_pose(layout, id, &posed) {
                return Some(posed);
            }
        }
        None
    }
}

/// A pose in `layout` for an existing item: on its host, where it was in `original`, or with the fewest conflicts.
pub(super) fn find_fallback_pose(
    original: &Layout,
    layout: &Layout,
    room: &RoomShape,
    id: &Id,
    item: &Item,
) -> Option<Item> {
    let host = item.host.as_ref().filter(|host| original.get_item(host).is_some());
    let unchanged = find_unchanged_pose(original, layout, id, item);
    if unchanged.is_some() && host.is_some() && item.kind != Kind::Tv {
        return unchanged;
    }

    let surfaces =
        layout.iter_items_in_room(&room.id).filter(|other| is_tabletop_item(item) && has_top_surface(other.item.kind));
    let surface_anchors = surfaces
        .take(MAX_SURFACE_COUNT)
        .map(|surface| PlacementAnchor { on: Some(surface.id.clone()), ..PlacementAnchor::default() });
    let walls =
        room.runs.iter().filter(|run| run.kind == WallKind::Solid && run.get_length() >= item.size.width.into());
    let wall_anchors = walls
        .filter(|_| requires_wall_behind(item.kind) || matches!(item.kind, Kind::Desk | Kind::Piano))
        .take(MAX_WALL_COUNT)
        .flat_map(|run| {
            [WallPosition::Start, WallPosition::End, WallPosition::Center].map(|part| PlacementAnchor {
                wall: Some(run.name.clone()),
                along: Some(PositionAlongWall::WallPosition(part)),
                ..PlacementAnchor::default()
            })
        });
    let detached = Item { host: None, bottom: if host.is_some() { 0 } else { item.bottom }, ..item.clone() };
    let anchors = surface_anchors.chain([PlacementAnchor::default()]).chain(wall_anchors);
    let anchored =
        anchors.filter_map(|anchor| Some(anchor::resolve_anchor(layout, room, id, &detached, &anchor).ok()?.item));

    let mut best: Option<(usize, Item)> = None;
    for posed in unchanged
        .into_iter()
        .chain(anchored)
        .filter(|posed| !requires_wall_behind(posed.kind) || room.find_run_behind(posed).is_some())
    {
        match count_conflicts(original, layout, room, id, &posed) {
            0 => return Some(posed),
            count if best.as_ref().is_none_or(|(min_count, _)| count < *min_count) => best = Some((count, posed)),
            _ => {}
        }
    }
    best.map(|(_, posed)| posed)
}

/// The number of errors, warnings and blocked windows that involve `item` or what stands on it.
fn count_conflicts(original: &Layout, layout: &Layout, room: &RoomShape, id: &Id, item: &Item) -> usize {
    let (mut layout, mut moved) = (layout.clone(), move_attachments(original, id, item));
    if layout.iter_items().nth(MAX_FULLY_CHECKED_ITEMS).is_some() {
        let bounds = Bounds::from_points(compute_footprint(item));
        layout = layout.filter_items(|other| other.bounds.is_near(&bounds, NEIGHBOR_REACH_MM));
    }
    moved.push((id.clone(), item.clone()));
    moved.iter().for_each(|(id, item)| layout.insert_item(id.clone(), item.clone()));
    let conflicts = checks::find_room_conflicts(&layout, &room.id).into_iter();
    let conflicts = conflicts.filter(|conflict| moved.iter().any(|(id, _)| conflict.items.contains(id)));
    conflicts.filter(|conflict| conflict.severity > Severity::Hint || conflict.kind == ConflictKind::Window).count()
}

/// A new chair from the offer at `desk`, with the provisional `id`.
pub(super) fn place_desk_chair(context: &SearchContext, layout: &Layout, desk: &Id, id: &Id) -> Option<ArrangedItem> {
    let (inventory, anchor) =
        (&context.inventory, PlacementAnchor { next_to: Some(desk.clone()), ..PlacementAnchor::default() });
    let candidates = inventory.rank_candidates(
        DESK_CHAIR,
        &|index| inventory.items[index].is_existing(),
        &|_| true,
        CHAIR_CANDIDATE_COUNT,
    );
    candidates.iter().find_map(|candidate| {
        let entry = &inventory.items[candidate.inventory_index];
        let item = anchor::resolve_anchor(
            layout,
            layout.plan().get_room(layout.get_item(desk)?.room.as_ref()?)?,
            id,
            entry.item,
            &anchor,
        )
        .ok()?
        .item;
        checks::is_seat_at_table(&layout.build_placed_item(id.clone(), item.clone()), layout.get_item(desk)?)
            .then(|| ArrangedItem { id: id.clone(), item, offer_index: entry.offer_index, parent: Some(desk.clone()) })
    })
}
