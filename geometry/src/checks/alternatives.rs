//! Alternatives to a rejected placement: another anchor, a smaller size, or moving small items. Each is verified on a
//! copy.

use alcove_scene::{Dimension, Id, Item, Mm, WallKind};

use crate::{
    Layout, PlacedItem, checks,
    layout::{
        anchor::{self, PlacementAnchor},
        attachments::move_attachments,
        backing::requires_wall_behind,
        nudge::{self, is_valid_item_pose},
        spans::{WallSpan, find_free_spans},
    },
    plan::RoomShape,
    primitives::sorting::CompactSort,
};

/// Maximum footprint in mm² of an item that one person can easily move.
const MAX_MOVABLE_AREA_MM2: f64 = 700_000.0;
const MAX_MOVES: usize = 3;
/// Maximum number of small items whose removal is tried individually.
const MAX_SINGLE_ITEM_TRIALS: usize = 8;
const MAX_DISPLACEMENT_MM: f64 = 4000.0;
/// Minimum suggested size as a fraction of the requested size.
pub(crate) const MIN_SIZE_FRACTION: f64 = 0.4;

/// A placement that violated a hard constraint.
pub struct RejectedPlacement<'a> {
    pub layout: &'a Layout,
    pub room: &'a RoomShape,
    pub id: &'a Id,
    pub item: &'a Item,
    /// Repeats the request for another layout or size. Returns the pose if it is valid.
    pub retry: &'a dyn Fn(&Layout, &Item) -> Option<Item>,
}

/// A copy of `item` with `dimension` set to `length`, about the same center.
pub(crate) fn resize_item(item: &Item, dimension: Dimension, length: Mm) -> Item {
    let mut item = item.clone();
    item.shape.outline.clear();
    *[&mut item.size.width, &mut item.size.depth, &mut item.size.height][dimension as usize] = length;
    item
}

impl RejectedPlacement<'_> {
    /// The room's free spans for the item with their wall names, longest first.
    pub fn list_free_spans(&self) -> Vec<(&str, WallSpan)> {
        let mut spans = Vec::new();
        for run in self.room.runs.iter().filter(|run| run.kind != WallKind::Divider) {
            let free = find_free_spans(self.layout, self.room, run, self.item, self.id);
            spans.extend(free.into_iter().map(|span| (run.name.as_str(), span)));
        }
        spans.sort_compact_by(|a, b| b.1.get_length().total_cmp(&a.1.get_length()));
        spans
    }

    /// A valid anchor in the same room: the wall with the longest free span, or else the empty anchor.
    pub fn find_alternative_anchor(&self) -> Option<PlacementAnchor> {
        let long_enough =
            self.list_free_spans().into_iter().filter(|(_, span)| span.get_length() >= self.item.size.width.into());
        let walls =
            long_enough.filter(|_| !anchor::is_freestanding(self.item.kind) && self.item.host.is_none()).take(3);
        let anchors = walls.map(|(wall, _)| PlacementAnchor { wall: Some(wall.into()), ..PlacementAnchor::default() });
        anchors
            .chain([PlacementAnchor::default()])
            .find(|it| anchor::resolve_anchor(self.layout, self.room, self.id, self.item, it).is_ok())
    }

    /// The largest valid length, rounded down to whole cm, in the dimension that needs the smallest relative reduction.
    pub fn find_smaller_size(&self) -> Option<(Dimension, Mm)> {
        let (mut best, mut fraction) = (None, MIN_SIZE_FRACTION);
        for dimension in Dimension::ALL {
            let is_valid = |cm: Mm| (self.retry)(self.layout, &resize_item(self.item, dimension, cm * 10)).is_some();
            let full = f64::from(dimension.get_length(self.item.size)) / 10.0;
            let (mut valid_cm, mut invalid_cm) = ((full * fraction) as Mm + 1, full.ceil() as Mm);
            if valid_cm >= invalid_cm || !is_valid(valid_cm) {
                continue;
            }
            while invalid_cm - valid_cm > 1 {
                let middle = valid_cm.midpoint(invalid_cm);
                *(if is_valid(middle) { &mut valid_cm } else { &mut invalid_cm }) = middle;
            }
            (best, fraction) = (Some((dimension, valid_cm * 10)), f64::from(valid_cm) / full);
        }
        best
    }

    /// New poses for the small items that block the placement, in an order in which each move is valid.
    pub fn find_unblocking_moves(&self) -> Option<Vec<(Id, Item)>> {
        let small: Vec<_> =
            self.layout.iter_items_in_room(&self.room.id).filter(|placed| self.is_movable_blocker(placed)).collect();
        let without = |placed_items: &[&PlacedItem]| {
            let is_removed = |it: &PlacedItem| {
                placed_items.iter().any(|placed| it.id == placed.id || self.layout.is_attached_to(it, &placed.id))
            };
            (self.retry)(&self.layout.filter_items(|placed| !is_removed(placed)), self.item)
        };
        let pose = without(&small).filter(|_| !small.is_empty())?;
        let mut nearest = small.clone();
        nearest.sort_compact_by_key(|placed| placed.item.at.to_vec2().distance(pose.at.to_vec2()) as i64);
        let mut poses =
            nearest.into_iter().take(MAX_SINGLE_ITEM_TRIALS).filter_map(|placed| without(&[placed])).chain([pose]);
        poses.find_map(|pose| self.move_blockers(&small, pose))
    }

    fn is_movable_blocker(&self, placed: &PlacedItem) -> bool {
        let item = &placed.item;
        let is_attached = item.host.as_ref().is_some_and(|host| self.layout.get_item(host).is_some());
        let is_fixed = item.locked || item.kind.is_fixture() || requires_wall_behind(item.kind) || is_attached;
        !is_fixed
            && placed.id != *self.id
            && f64::from(item.size.width) * f64::from(item.size.depth) <= MAX_MOVABLE_AREA_MM2
    }

    /// Finds new poses for the `small` items that collide with `pose`.
    fn move_blockers(&self, small: &[&PlacedItem], pose: Item) -> Option<Vec<(Id, Item)>> {
        let conflicts =
            checks::find_hard_conflicts(self.layout, &self.layout.build_placed_item(self.id.clone(), pose.clone()));
        let iter_colliding =
            || conflicts.iter().flat_map(|conflict| &conflict.items).filter_map(|id| self.layout.get_item(id));
        let blocks = |placed: &&&PlacedItem| {
            iter_colliding().any(|it| it.id == placed.id || self.layout.is_attached_to(it, &placed.id))
        };
        let blockers: Vec<_> = small.iter().filter(blocks).collect();
        if !(1..=MAX_MOVES).contains(&blockers.len()) {
            return None;
        }
        // The moves run before the placement, so they must also avoid the item's current pose.
        let (mut current, mut future, mut moves) = (self.layout.clone(), self.layout.clone(), Vec::new());
        future.insert_item(self.id.clone(), pose);
        for obstacle in blockers {
            let moved = self.find_displaced_pose(obstacle, &current, &future)?;
            for (id, item) in move_attachments(&current, &obstacle.id, &moved)
                .into_iter()
                .chain([(obstacle.id.clone(), moved.clone())])
            {
                current.insert_item(id.clone(), item.clone());
                future.insert_item(id, item);
            }
            moves.push((obstacle.id.clone(), moved));
        }
        (self.retry)(&current, self.item).map(|_| moves)
    }

    /// The nearest pose that is valid in both layouts, preferring one that causes no warning.
    fn find_displaced_pose(&self, placed_item: &PlacedItem, current: &Layout, future: &Layout) -> Option<Item> {
        let (id, item, is_wall_mounted) = (&placed_item.id, &placed_item.item, placed_item.item.kind.is_wall_mounted());
        let is_free = |item: &Item| {
            let has_wall = || self.room.find_run_behind(item).is_some();
            self.room.contains(item.at.to_vec2())
                && is_valid_item_pose(current, id, item)
                && is_valid_item_pose(future, id, item)
                && (!is_wall_mounted || has_wall())
        };
        let is_harmless = |item: &Item| {
            let mut after = future.clone();
            after.insert_item(id.clone(), item.clone());
            after.get_item(id).is_some_and(|placed_item| checks::find_item_warnings(&after, placed_item).is_empty())
        };
        let directions = if is_wall_mounted { Vec::new() } else { nudge::list_directions(item, 16) };
        let anywhere = || {
            anchor::resolve_anchor(future, self.room, id, item, &PlacementAnchor::default())
                .ok()
                .map(|placed| placed.item)
        };
        nudge::find_nearest_pose(item, &directions, MAX_DISPLACEMENT_MM, |item| is_free(item) && is_harmless(item))
            .or_else(|| anywhere().filter(|item| is_free(item)))
            .or_else(|| nudge::find_nearest_pose(item, &directions, MAX_DISPLACEMENT_MM, is_free))
    }
}
