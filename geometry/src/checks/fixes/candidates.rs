//! The moves that may fix a conflict, and their ranking by the room that each leaves.

use std::cell::OnceCell;

use alcove_scene::{Item, Kind, Mm};
use glam::DVec2;

use super::{FixSearch, ItemChanges, find_nearest_room};
use crate::{
    checks::{self, Conflict, ConflictFix, ConflictKind, ConflictMark, Severity, report::score_room},
    labels::{self, format_definite_name},
    layout::{
        Layout, PlacedItem,
        anchor::{self, PlacementAnchor},
        backing::requires_wall_behind,
        nudge::{self, translate_item},
        snap::{self, SnapSettings},
        wall_poses::list_wall_poses,
    },
    plan::WallRun,
    primitives::sorting::CompactSort,
};

/// The distances in mm at which each direction is sampled. The best results are shortened by bisection.
const SEARCH_DISTANCES_MM: [f64; 14] =
    [20., 50., 100., 150., 210., 280., 360., 460., 580., 720., 900., 1150., 1500., 2000.];
const MAX_SHORTENED_COUNT: usize = 2;
/// Maximum translation in mm for the fix of a hint.
const MAX_HINT_MOVE_MM: f64 = 580.0;
/// Once a translation leaves no fault, other directions are sampled up to this multiple of its length.
const MAX_DISTANCE_RATIO: f64 = 2.0;
/// If a translation of at most this many mm leaves no fault, the item is not tried elsewhere: it is where its owner
/// wants it.
const MAX_NUDGE_MM: f64 = 360.0;
/// Maximum number of faultless poses against walls that are scored for one item, and of poses that are tried.
const MAX_WALL_CANDIDATES: usize = 10;
const MAX_WALL_TRIALS: usize = 40;
/// What a change costs, in points of the room's score: by distance, and for a new orientation.
const MOVE_MM_PER_POINT: f64 = 600.0;
const ROTATION_PENALTY: f64 = 1.0;

#[derive(Clone, Copy)]
enum FixMove<'a> {
    /// By the first distance in mm. The second is the longest that is known to be worse.
    Translation(DVec2, f64, f64),
    /// The words for the turn.
    Rotation(&'static str),
    ToWall(&'a WallRun),
    /// To free floor in the room with this id.
    ToFloor(&'a str),
}

struct FixCandidate<'a> {
    placed: &'a PlacedItem,
    fix_move: FixMove<'a>,
    changes: ItemChanges,
    /// Twice the number of new errors and warnings and of errors that the item keeps, plus 1 if it is left without a
    /// wall that it needs. Fewer faults outrank any score.
    fault_count: usize,
    /// What the change costs, in points.
    cost: f64,
    /// The layout with `changes`, its visible conflicts, and the index of the space that they are in.
    after: Layout,
    conflicts: Vec<Conflict>,
    space: usize,
    /// Most candidates are outranked by their faults alone, and are never scored.
    score: OnceCell<f64>,
}

impl FixCandidate<'_> {
    /// The sum of the scores of the space's rooms, less `cost`.
    fn get_score(&self) -> f64 {
        let add_room_score = |score: f64, room: &usize| {
            let (id, mut own) = (&self.after.plan().rooms[*room].id, self.conflicts.clone());
            own.retain(|conflict| conflict.involves_room(&self.after, id));
            score + score_room(&self.after, id, &own)
        };
        *self.score.get_or_init(|| self.after.spaces()[self.space].rooms.iter().fold(-self.cost, add_room_score))
    }
}

/// Keeps the best `MAX_SHORTENED_COUNT` of `candidates`, the best first.
fn retain_best_candidates(candidates: &mut Vec<FixCandidate>) {
    candidates.sort_compact_by(|a, b| a.fault_count.cmp(&b.fault_count));
    if let Some(max_fault_count) = candidates.get(MAX_SHORTENED_COUNT - 1).map(|last| last.fault_count) {
        candidates.retain(|candidate| candidate.fault_count <= max_fault_count);
    }
    candidates.sort_compact_by(|a, b| {
        a.fault_count.cmp(&b.fault_count).then_with(|| b.get_score().total_cmp(&a.get_score()))
    });
    candidates.truncate(MAX_SHORTENED_COUNT);
}

impl FixSearch<'_> {
    /// The best fix that moves one item, with those that depend on it.
    pub(super) fn find_single_fix(&self) -> Option<ConflictFix> {
        if let Some(fix) = self.find_lowering_fix() {
            return Some(fix);
        }
        let visible = checks::filter_visible_conflicts(&self.layout, self.get_initial_conflicts().to_vec());
        let mut candidates = Vec::new();
        let faultless_distance = self.add_translations(&visible, &mut candidates);
        if self.conflict.severity > Severity::Hint && faultless_distance > MAX_NUDGE_MM {
            self.movable_items.iter().for_each(|placed| self.add_relocations(placed, &visible, &mut candidates));
        }
        retain_best_candidates(&mut candidates);
        candidates.iter_mut().for_each(|candidate| self.shorten_translation(candidate, &visible));
        retain_best_candidates(&mut candidates);
        candidates
            .into_iter()
            .next()
            .map(|best| ConflictFix { description: self.describe_move(&best), changes: best.changes })
    }

    /// Rates the room with `placed` at the pose `moved`. `None` if that is no fix. `visible` is what the person sees now.
    fn evaluate_move<'s>(
        &'s self,
        placed: &'s PlacedItem,
        moved: Item,
        fix_move: FixMove<'s>,
        visible: &[Conflict],
    ) -> Option<FixCandidate<'s>> {
        if self.is_unresolved(&placed.id, &moved) {
            return None;
        }
        let has_wall = |item: &Item| {
            self.layout.plan().find_item_room(item).is_some_and(|room| room.find_run_behind(item).is_some())
        };
        // An item that its owner stood in the open, as a divider, may stay there. A wardrobe would topple.
        let is_adrift = requires_wall_behind(moved.kind)
            && !has_wall(&moved)
            && (moved.kind == Kind::Wardrobe
                || has_wall(&placed.item)
                || matches!(self.conflict.kind, ConflictKind::DoorSwing | ConflictKind::Outside));
        let cost = moved.at.to_vec2().distance(placed.item.at.to_vec2()) / MOVE_MM_PER_POINT
            + if moved.angle == placed.item.angle { 0.0 } else { ROTATION_PENALTY };
        let changes = self.build_changes_with_dependents(placed, moved)?;
        let (after, conflicts) = self.validate_changes(&changes)?;
        let conflicts = checks::filter_visible_conflicts(&after, conflicts);
        let is_fault = |found: &&Conflict| {
            let is_new = || visible.iter().all(|old| old.key != found.key);
            found.severity > Severity::Hint && is_new()
                || found.severity == Severity::Error && found.items.contains(&placed.id)
        };
        let fault_count = 2 * conflicts.iter().filter(is_fault).count() + usize::from(is_adrift);
        let (space, score) = (self.space?, OnceCell::new());
        Some(FixCandidate { placed, fix_move, changes, fault_count, cost, after, conflicts, space, score })
    }

    /// Adds the translations that are better than any shorter one in their direction. Returns the shortest distance in
    /// mm that leaves no fault, or infinity.
    fn add_translations<'s>(&'s self, visible: &[Conflict], candidates: &mut Vec<FixCandidate<'s>>) -> f64 {
        // Each item and direction, with its fewest faults so far.
        let mut rays = Vec::new();
        for placed in &self.movable_items {
            self.list_directions(placed).into_iter().for_each(|direction| rays.push((*placed, direction, usize::MAX)));
        }
        let is_hint = self.conflict.severity == Severity::Hint;
        let (mut previous, mut faultless_distance) = (0.0, f64::INFINITY);
        for distance in SEARCH_DISTANCES_MM {
            // Hints are many, and are searched on each change, so their search ends at the first result.
            if distance > faultless_distance * if is_hint { 1.0 } else { MAX_DISTANCE_RATIO }
                || is_hint && distance > MAX_HINT_MOVE_MM
            {
                break;
            }
            for (placed, direction, fault_count) in rays.iter_mut().filter(|(.., fault_count)| *fault_count > 0) {
                let (moved, fix_move) = (
                    translate_item(&placed.item, *direction * distance),
                    FixMove::Translation(*direction, distance, previous),
                );
                if let Some(found) =
                    self.evaluate_move(placed, moved, fix_move, visible).filter(|it| it.fault_count < *fault_count)
                {
                    *fault_count = found.fault_count;
                    faultless_distance =
                        faultless_distance.min(if found.fault_count == 0 { distance } else { f64::INFINITY });
                    candidates.push(found);
                }
            }
            previous = distance;
        }
        faultless_distance
    }

    /// Bisects a translation to the whole cm at which it has no more faults.
    fn shorten_translation<'s>(&'s self, candidate: &mut FixCandidate<'s>, visible: &[Conflict]) {
        while let FixMove::Translation(direction, valid, invalid) = candidate.fix_move
            && valid - invalid > 10.0
        {
            let middle = (invalid.midpoint(valid) / 10.0).round() * 10.0;
            let moved = translate_item(&candidate.placed.item, direction * middle);
            match self.evaluate_move(candidate.placed, moved, FixMove::Translation(direction, middle, invalid), visible)
            {
                Some(shorter) if shorter.fault_count <= candidate.fault_count => *candidate = shorter,
                _ => candidate.fix_move = FixMove::Translation(direction, valid, middle),
            }
        }
    }

    /// Adds the turns of `placed`, its poses against the walls of its space, and one on free floor.
    fn add_relocations<'s>(
        &'s self,
        placed: &'s PlacedItem,
        visible: &[Conflict],
        candidates: &mut Vec<FixCandidate<'s>>,
    ) {
        let (layout, item) = (&self.layout, &placed.item);
        let turns = [(180.0, "round"), (90.0, "a quarter turn clockwise"), (-90.0, "a quarter turn anticlockwise")];
        for (degrees, words) in turns.into_iter().filter(|_| !item.kind.is_wall_mounted()) {
            let turned = snap::snap_rotation(layout, item, item.angle + degrees, SnapSettings::default()).item;
            // Facing the wall would resolve most conflicts, but make the item unusable.
            candidates.extend(
                self.evaluate_move(placed, turned, FixMove::Rotation(words), visible).filter(|it| it.fault_count < 2),
            );
        }
        let nearest_room = find_nearest_room(layout, item).map(|(room, _)| room);
        let Some(room) = placed.room.as_ref().or(nearest_room.as_ref()).and_then(|id| layout.plan().get_room(id))
        else {
            return;
        };
        let is_hosted = item.host.as_ref().is_some_and(|host| layout.get_item(host).is_some());
        let is_for_walls = !anchor::is_freestanding(item.kind) && !is_hosted;
        let mut poses = Vec::new();
        for index in self.space.iter().flat_map(|space| &layout.spaces()[*space].rooms).filter(|_| is_for_walls) {
            let other = &layout.plan().rooms[*index];
            // The item's own room is tried first.
            let position = if other.id == room.id { 0 } else { poses.len() };
            poses.splice(position..position, list_wall_poses(layout, other, &placed.id, item));
        }
        let mut faultless_count = 0;
        for (run, pose) in poses.into_iter().take(MAX_WALL_TRIALS) {
            if faultless_count < MAX_WALL_CANDIDATES
                && let Some(found) = self.evaluate_move(placed, pose, FixMove::ToWall(run), visible)
            {
                faultless_count += usize::from(found.fault_count == 0);
                candidates.push(found);
            }
        }
        if faultless_count == 0
            && let Ok(free) = anchor::resolve_anchor(layout, room, &placed.id, item, &PlacementAnchor::default())
        {
            candidates.extend(self.evaluate_move(placed, free.item, FixMove::ToFloor(&room.id), visible));
        }
    }

    fn describe_move(&self, candidate: &FixCandidate) -> String {
        let (name, settings) = (format_definite_name(&candidate.placed.item.name), self.layout.settings());
        match candidate.fix_move {
            FixMove::Translation(direction, distance, _) => {
                let (length, heading) =
                    (settings.units.format_length(distance), labels::format_heading(settings.north, direction));
                let by = if name.ends_with(|character: char| character.is_ascii_digit()) { " by" } else { "" };
                format!("Move {name}{by} {length} {heading}.")
            }
            FixMove::Rotation(words) => format!("Turn {name} {words}."),
            FixMove::ToWall(run) => {
                let room = candidate.placed.room.as_ref().and_then(|id| self.layout.plan().get_room(id));
                let is_same_wall = room.and_then(|room| room.find_run_behind(&candidate.placed.item)) == Some(run);
                format!("Move {name} {} {}.", if is_same_wall { "along" } else { "to" }, run.get_label())
            }
            FixMove::ToFloor(room) => {
                format!("Move {name} to free floor in {}.", format_definite_name(self.layout.get_room_name(room)))
            }
        }
    }

    fn list_directions(&self, placed: &PlacedItem) -> Vec<DVec2> {
        if placed.item.kind.is_wall_mounted() && self.conflict.kind != ConflictKind::Outside {
            return vec![placed.item.get_width_axis(), -placed.item.get_width_axis()];
        }
        let mut directions =
            nudge::list_directions(&placed.item, if self.conflict.severity == Severity::Hint { 4 } else { 8 });
        let across_gaps = self.conflict.marks.iter().filter_map(|mark| match mark {
            ConflictMark::Gap(gap) => (gap.ends[1] - gap.ends[0]).try_normalize(),
            _ => None,
        });
        let walls =
            self.layout.get_faces(self.space).iter().filter(|face| face.segment.bounds.is_near(&placed.bounds, 0.0));
        let others = self.conflict.items.iter().filter_map(|id| self.layout.get_item(id));
        let square_to = others.flat_map(|other| [other.item.get_width_axis(), other.item.get_front_direction()]);
        for axis in across_gaps.chain(walls.map(|face| face.run.get_inward_normal())).chain(square_to) {
            if directions.iter().all(|known| known.dot(axis) < 0.999) {
                directions.extend([axis, -axis]);
            }
        }
        directions
    }

    /// Lowers a hanging item that is above the ceiling.
    fn find_lowering_fix(&self) -> Option<ConflictFix> {
        let is_hanging =
            |placed: &&&PlacedItem| placed.item.kind == Kind::Pendant || placed.item.kind.is_wall_mounted();
        let placed =
            self.movable_items.first().filter(is_hanging).filter(|_| self.conflict.kind == ConflictKind::Ceiling)?;
        let bottom = Some(placed.item.bottom - self.conflict.shortfall.ceil() as Mm).filter(|bottom| *bottom >= 0)?;
        let changes = self.build_changes_with_dependents(placed, Item { bottom, ..placed.item.clone() })?;
        self.validate_changes(&changes)?;
        let length = self.layout.settings().units.format_length(placed.item.bottom - bottom);
        Some(ConflictFix {
            description: format!("Hang {} {length} lower.", format_definite_name(&placed.item.name)),
            changes,
        })
    }
}
