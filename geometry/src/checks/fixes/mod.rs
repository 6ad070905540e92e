//! Searches for the change that resolves a conflict and leaves the best room. Each is verified on a copy of the layout.

mod candidates;
mod chained;

use std::cell::OnceCell;

use alcove_scene::{Dimension, Id, Item, Kind, normalize_angle, round_to_mm};
use glam::DVec2;

use super::alternatives::{MIN_SIZE_FRACTION, resize_item};
use crate::{
    checks::{self, Conflict, ConflictCause, ConflictFix, ConflictKind, Severity},
    labels::{self, format_definite_name},
    layout::{
        Layout, PlacedItem,
        attachments::move_attachments,
        collision::{iter_overlapped_items, outside::is_inside_room, overlap::measure_overlap_depth},
        nudge::{self, translate_item},
    },
    primitives::{
        polygon::{find_closest_on_segment, iter_edges},
        sorting::CompactSort,
    },
};

/// Maximum number of conflicts tried per call. A room with more of one kind gets no fixes.
const MAX_CONFLICTS: usize = 120;

/// Maximum gap in mm between a bed and a bedside table that moves with it.
const MAX_BEDSIDE_GAP_MM: f64 = 200.0;
/// Maximum number of a conflict's items that are tried.
const MAX_MOVABLE_ITEMS: usize = 3;

type ItemChanges = Vec<(Id, Item)>;

/// Sets each conflict's `fix`, or its `advice` if no fix is found.
pub fn attach_fixes(layout: &Layout, conflicts: &mut [Conflict]) {
    for conflict in conflicts {
        let Some(search) = FixSearch::new(layout, conflict) else { continue };
        let fix = search.find_best_fix();
        let advice = if fix.is_none() { search.suggest_smaller_size() } else { None };
        (conflict.fix, conflict.advice) = (fix, advice);
    }
}

pub fn find_fix(layout: &Layout, conflict: &Conflict) -> Option<ConflictFix> {
    FixSearch::new(layout, conflict)?.find_best_fix()
}

/// Repeatedly fixes the errors and warnings in `room`, or in the whole home, until none has a fix.
pub fn find_all_fixes(layout: &Layout, room: Option<&str>) -> Vec<ConflictFix> {
    let (mut layout, mut fixes) = (layout.clone(), Vec::new());
    let (mut tried_keys, mut attempts) = (Vec::<String>::new(), 0..MAX_CONFLICTS);
    loop {
        let before = fixes.len();
        let list_conflicts = |layout: &Layout| {
            room.map_or_else(|| checks::find_conflicts(layout), |room| checks::find_room_conflicts(layout, room))
        };
        let needs_fix =
            |conflict: &Conflict| conflict.severity > Severity::Hint && conflict.cause == ConflictCause::Furniture;
        for (conflict, _) in list_conflicts(&layout).into_iter().filter(needs_fix).zip(&mut attempts) {
            // Each conflict is fixed at most once, so that two conflicts cannot make an item oscillate.
            let Some(fix) = find_fix(&layout, &conflict).filter(|_| !tried_keys.contains(&conflict.key)) else {
                continue;
            };
            fix.changes.iter().for_each(|(id, item)| layout.insert_item(id.clone(), item.clone()));
            tried_keys.push(conflict.key);
            fixes.push(fix);
        }
        if fixes.len() == before {
            return fixes;
        }
    }
}

struct FixSearch<'a> {
    layout: Layout,
    space: Option<usize>,
    conflict: &'a Conflict,
    /// The conflicts before any change, computed lazily.
    initial_conflicts: OnceCell<Vec<Conflict>>,
    /// The items that a fix may move, smallest footprint first.
    movable_items: Vec<&'a PlacedItem>,
}

impl<'a> FixSearch<'a> {
    fn new(layout: &'a Layout, conflict: &'a Conflict) -> Option<Self> {
        if conflict.cause == ConflictCause::Building
            || matches!(conflict.kind, ConflictKind::RugSize | ConflictKind::TvGlare)
        {
            return None;
        }
        let placed_items = conflict.items.iter().filter_map(|id| layout.get_item(id));
        let mut movers: Vec<_> = placed_items
            .filter(|placed| !placed.item.locked && !placed.item.kind.is_fixture())
            .take(MAX_MOVABLE_ITEMS)
            .collect();
        movers.sort_compact_by_key(|placed| i64::from(placed.item.size.width) * i64::from(placed.item.size.depth));
        let space = match &conflict.room {
            Some(room) => layout.get_space_index(room),
            None => layout.get_space_index(&find_nearest_room(layout, &movers.first()?.item)?.0),
        };
        let layout = layout
            .filter_items(|placed| placed.space == space || placed.space.is_none() || placed.item.kind == Kind::Stairs);
        let search = Self { layout, space, conflict, initial_conflicts: OnceCell::new(), movable_items: movers };
        let same_kind = search.find_conflicts(&search.layout, Some(conflict.kind));
        (same_kind.len() <= MAX_CONFLICTS && same_kind.iter().any(|found| found.key == conflict.key)).then_some(search)
    }

    fn find_conflicts(&self, layout: &Layout, only: Option<ConflictKind>) -> Vec<Conflict> {
        self.find_conflicts_where(layout, &|kind| only.is_none_or(|only| only == kind))
    }

    fn find_conflicts_where(&self, layout: &Layout, is_requested: &dyn Fn(ConflictKind) -> bool) -> Vec<Conflict> {
        let unassigned = self.conflict.room.is_none().then(|| checks::find_space_conflicts(layout, None, is_requested));
        checks::find_space_conflicts(layout, self.space, is_requested)
            .into_iter()
            .chain(unassigned.into_iter().flatten())
            .collect()
    }

    fn get_initial_conflicts(&self) -> &[Conflict] {
        self.initial_conflicts.get_or_init(|| self.find_conflicts(&self.layout, None))
    }

    /// Whether `placed` certainly has an error in `after` that it did not have before. A fixture's are only warnings.
    fn has_new_collision(&self, after: &Layout, placed: &PlacedItem) -> bool {
        let conflicts = self.get_initial_conflicts().iter();
        let errors = conflicts.filter(|old| old.severity == Severity::Error && old.items.contains(&placed.id));
        let is_new_overlap = |other: &PlacedItem| !errors.clone().any(|old| old.items.contains(&other.id));
        !placed.item.kind.is_fixture()
            && match errors.clone().next() {
                Some(_) => iter_overlapped_items(after, placed).any(is_new_overlap),
                None => !checks::is_valid_pose(after, placed),
            }
    }

    /// Whether the item `id` certainly still has the conflict at the pose `moved`. It needs no copy of the layout.
    fn is_unresolved(&self, id: &Id, moved: &Item) -> bool {
        let build_placed = || self.layout.build_placed_item(id.clone(), moved.clone());
        match (self.conflict.kind, &self.conflict.items[..]) {
            // The key of a conflict with a stairwell ends with the id of the stairs.
            (ConflictKind::Outside, [_]) if self.conflict.key.ends_with(id.as_str()) => {
                !is_inside_room(&self.layout, &build_placed())
            }
            (ConflictKind::Overlap, [first, second]) => {
                let other = self.layout.get_item(if first == id { second } else { first });
                // An attachment moves too.
                other
                    .filter(|other| other.item.host.as_ref().is_none_or(|host| self.layout.get_item(host).is_none()))
                    .is_some_and(|other| measure_overlap_depth(&build_placed(), other).is_some())
            }
            _ => false,
        }
    }

    /// The layout after `changes` and its unfiltered conflicts, if they resolve the conflict without adding or
    /// worsening one that is as severe.
    fn validate_changes(&self, changes: &ItemChanges) -> Option<(Layout, Vec<Conflict>)> {
        let mut after = self.layout.clone();
        changes.iter().for_each(|(id, item)| after.insert_item(id.clone(), item.clone()));
        // Most candidates end here, before any conflict's message is written.
        if changes.iter().filter_map(|(id, _)| after.get_item(id)).any(|placed| self.has_new_collision(&after, placed))
        {
            return None;
        }
        let (before, min_severity) = (self.get_initial_conflicts(), self.conflict.severity);
        let is_acceptable = |found: &Conflict| {
            let is_preexisting = |old: &Conflict| {
                let undoes_dismissal = || checks::is_dismissed(&after, old) && !checks::is_dismissed(&after, found);
                old.key == found.key && found.shortfall <= old.shortfall + 1.0 && !undoes_dismissal()
            };
            found.key != self.conflict.key && (found.severity < min_severity || before.iter().any(is_preexisting))
        };
        // The cheapest checks run first.
        let is_placed = |(id, item): &(Id, Item)| {
            let host = item.host.as_ref().and_then(|host| after.get_item(host));
            let is_clear = |placed: &PlacedItem| checks::find_hard_conflicts(&after, placed).iter().all(is_acceptable);
            host.is_none_or(|host| host.contains(item.at.to_vec2()))
                && after.get_item(id).is_some_and(|placed| placed.space == self.space && is_clear(placed))
        };
        if !changes.iter().all(is_placed) {
            return None;
        }
        // `is_placed` has tested the hard constraints. Any other rule that was broken runs first, and routes, which cost
        // as much as all the rest, run last.
        let get_stage = |kind: ConflictKind| match kind {
            _ if kind == self.conflict.kind && !checks::HARD_CONFLICT_KINDS.contains(&kind) => 0,
            ConflictKind::Route => 2,
            _ => 1,
        };
        let mut conflicts = Vec::new();
        for stage in 0..=2 {
            let found = self.find_conflicts_where(&after, &|kind| get_stage(kind) == stage);
            if !found.iter().all(is_acceptable) {
                return None;
            }
            conflicts.extend(found);
        }
        Some((after, conflicts))
    }

    /// The changes that move an item together with its attachments, chairs and bedside tables. `None` if one is locked.
    fn build_changes_with_dependents(&self, placed: &PlacedItem, moved: Item) -> Option<ItemChanges> {
        let follows = |other: &&PlacedItem| {
            let beside_bed = || {
                let touches = crate::primitives::convex::find_min_gap(&other.parts, &placed.parts)
                    .is_some_and(|gap| gap.distance < MAX_BEDSIDE_GAP_MM);
                touches && other.item.get_front_direction().dot(placed.item.get_front_direction()) > 0.9
            };
            let is_associated = checks::is_seat_at_table(other, placed)
                || other.item.kind == Kind::BedsideTable && placed.item.kind == Kind::Bed && beside_bed();
            let clashes = self.conflict.severity == Severity::Error && self.conflict.items.contains(&other.id);
            is_associated && !clashes && !other.item.locked && moved.size == placed.item.size
        };
        let mut changes = vec![(placed.id.clone(), moved.clone())];
        for follower in self.layout.iter_items_near(&placed.item.level, placed.bounds, 300.0).filter(follows) {
            let at = moved.to_plan(placed.item.to_local(follower.item.at.to_vec2())).into();
            let angle = normalize_angle(follower.item.angle + moved.angle - placed.item.angle);
            changes.push((follower.id.clone(), Item { at, angle, ..follower.item.clone() }));
        }
        let attachments: Vec<_> =
            changes.iter().flat_map(|(id, item)| move_attachments(&self.layout, id, item)).collect();
        changes.extend(attachments);
        changes.iter().all(|(_, item)| !item.locked).then_some(changes)
    }

    /// Advice on the largest size, in one dimension, at which an item would resolve the conflict in place.
    fn suggest_smaller_size(&self) -> Option<String> {
        let mut best: Option<(f64, String)> = None;
        for placed in self.movable_items.iter().filter(|_| self.conflict.severity > Severity::Hint) {
            let item = &placed.item;
            let depth_option = (Dimension::Depth, -item.get_front_direction());
            let widths = [item.get_width_axis(), -item.get_width_axis(), DVec2::ZERO]
                .map(|fixed_side| (Dimension::Width, fixed_side));
            for (dimension, fixed_side) in [depth_option, (Dimension::Height, DVec2::ZERO)].into_iter().chain(widths) {
                let (full, adjective) = (dimension.get_length(item.size), dimension.as_adjective());
                let is_valid = |length: f64| {
                    let smaller = translate_item(
                        &resize_item(item, dimension, round_to_mm(length)),
                        fixed_side * (f64::from(full) - length) / 2.0,
                    );
                    let changes = self.build_changes_with_dependents(placed, smaller);
                    changes.and_then(|changes| self.validate_changes(&changes)).is_some()
                };
                let min_length =
                    f64::from(full) * best.as_ref().map_or(MIN_SIZE_FRACTION, |(fraction, _)| *fraction + 0.01);
                if is_valid(min_length) {
                    let length = (nudge::bisect_distance(full.into(), min_length, is_valid) / 10.0).floor() * 10.0;
                    let size = self.layout.settings().units.format_length(length);
                    best = Some((
                        length / f64::from(full),
                        format!(
                            "{} would fit if it were at most {size} {adjective}.",
                            format_definite_name(&item.name)
                        ),
                    ));
                }
            }
        }
        best.map(|(_, advice)| labels::capitalize_first(&advice))
    }
}

/// The room whose boundary is nearest to `item`, and the nearest point on that boundary.
fn find_nearest_room(layout: &Layout, item: &Item) -> Option<(Id, DVec2)> {
    let at = item.at.to_vec2();
    let rooms = layout.plan().rooms.iter().filter(|room| room.level == item.level);
    let points =
        rooms.flat_map(|room| iter_edges(&room.outer).map(move |edge| (room, find_closest_on_segment(edge, at))));
    points.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))).map(|(room, point)| (room.id.clone(), point))
}
