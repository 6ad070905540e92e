//! Converts a `PartialLayout` into real items, and removes those for which the checks report a conflict.

use std::collections::{BTreeMap, BTreeSet};

use alcove_scene::{Id, Item, Kind, Size, round_to_mm};

use super::{
    ArrangedItem, Arrangement,
    budget::get_omission_penalty,
    context::SearchContext,
    explain::{create_title, explain_missing_item, explain_removed_item, explain_unmet_requests},
    inventory::is_large_item,
    leftovers::{GridPacker, find_fallback_pose, find_unchanged_pose, place_desk_chair},
    partial_layout::{PartialLayout, PlacedCandidate},
    requirements::MAX_EXISTING_STEP_COUNT,
    steps::PlacementStep,
    zone::{Shortfall, Zone},
};
use crate::{
    Layout, PlacedItem,
    checks::{self, Conflict, ConflictKind, Severity, is_seat_at_table, report::score_room},
    labels::{capitalize_first, format_definite_name},
    layout::nudge::get_facing_angle,
    plan::WallRun,
    primitives::polygon::find_closest_on_segment,
};

/// For removing an existing item, in addition to its importance, and for removing one that is owned.
const EXISTING_ITEM_REMOVAL_PENALTY: f64 = 40.0;
const OWNED_ITEM_REMOVAL_PENALTY: f64 = 200.0;
/// An item of this importance or more is removed only after the lesser items of its conflict.
const MAX_MINOR_LOSS: f64 = 80.0;
/// For each warning that a layout brings, beyond what it takes from the score.
const NEW_WARNING_PENALTY: f64 = 15.0;
/// A conflict of the empty room counts as new once furniture makes it worse by more than this.
const MAX_WORSENING_MM: f64 = 15.0;
/// A room is crowded if the search leaves more existing items than this, or has no step for some large ones. They then
/// stay where they are if they can, and are otherwise packed without a search for their best pose.
const MAX_UNCROWDED_LEFTOVERS: usize = 24;

/// The room before arranging.
pub(super) struct RoomBaseline<'a> {
    pub original: &'a Layout,
    /// `original` without the room's movable items.
    pub emptied: &'a Layout,
    /// The conflicts of `emptied`, which no layout can resolve.
    pub conflicts: Vec<Conflict>,
    /// As `ArrangeOptions::removes_on_warning`.
    pub removes_on_warning: bool,
}

/// An arrangement, with what it is compared by besides its score.
pub(super) struct FinalizedLayout {
    pub arrangement: Arrangement,
    /// The essential items that it lacks, such as "the wardrobe".
    pub missing_items: Vec<String>,
    /// The number of warnings that existing items cause.
    pub warning_count: usize,
    pub shortfall: Shortfall,
    /// In points, for the existing items that it has no position for.
    removal_penalty: f64,
    /// Whether the checks took out an item for which the search had chosen this layout.
    has_lost_item: bool,
}

impl FinalizedLayout {
    /// Whether it meets the needs of its zone as the search planned, with no new warning.
    pub fn is_complete(&self) -> bool {
        self.shortfall.need_points + self.removal_penalty == 0.0 && self.warning_count == 0 && !self.has_lost_item
    }

    /// The design score in whole points, less what the layout lacks. Ties keep the order of the search.
    pub fn get_rank(&self) -> i64 {
        let Shortfall { need_points, preference_points } = self.shortfall;
        let warning_points = NEW_WARNING_PENALTY * self.warning_count as f64;
        (self.arrangement.score - need_points - preference_points - self.removal_penalty - warning_points).round()
            as i64
    }
}

pub(super) fn list_conflicts(layout: &Layout, zone: &Zone) -> Vec<Conflict> {
    checks::find_shared_conflicts(layout, &Vec::from_iter(zone.rooms.iter().map(|room| room.id.as_str())))
}

/// The design score of the rooms of `zone`, weighted by area.
pub(super) fn score_zone(layout: &Layout, zone: &Zone, conflicts: &[Conflict]) -> f64 {
    let total: f64 = zone.rooms.iter().map(|room| score_room(layout, &room.id, conflicts) * room.area).sum();
    total / zone.rooms.iter().map(|room| room.area).sum::<f64>().max(1.0)
}

/// Whether a new item of `kind` gives way even to a passage that is only uncomfortable.
fn is_dispensable(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Sideboard | Shelf | Table | Bench | Plant | FloorLamp | ShoeRack)
}

/// The id of the new item at `index` until it is added to a home.
fn create_provisional_id(context: &SearchContext, index: usize) -> Id {
    format!("+{} {index}", context.floor.shape.id).into()
}

fn create_arranged_item(
    context: &SearchContext,
    baseline: &RoomBaseline,
    partial: &PartialLayout,
    index: usize,
) -> ArrangedItem {
    let get_entry = |index: usize| &context.inventory.items[partial.contents.items[index].candidate.inventory_index];
    let get_id = |index: usize| get_entry(index).id.cloned().unwrap_or_else(|| create_provisional_id(context, index));
    let PlacedCandidate { candidate, rect, bottom, parent_index, is_on_parent } = &partial.contents.items[index];
    let get_distance = |run: &WallRun| {
        find_closest_on_segment([run.start, run.end], rect.get_back_center()).distance(rect.get_back_center())
    };
    let walls = context.floor.walls.iter().filter(|_| candidate.kind.is_wall_mounted());
    let nearest_wall = walls.min_by(|a, b| get_distance(a).total_cmp(&get_distance(b)));
    let item = Item {
        level: context.floor.shape.level.clone(),
        at: rect.center.into(),
        angle: get_facing_angle(rect.front),
        bottom: round_to_mm(*bottom),
        // A curtain or a blind may have been cut to its window.
        size: Size::new(round_to_mm(candidate.size.x), round_to_mm(candidate.size.y), round_to_mm(candidate.height)),
        host: parent_index
            .filter(|_| *is_on_parent)
            .map(get_id)
            .or(nearest_wall.and_then(|run| baseline.emptied.find_wall_at(run, rect.center))),
        ..get_entry(index).item.clone()
    };
    ArrangedItem {
        id: get_id(index),
        item,
        offer_index: get_entry(index).offer_index,
        parent: parent_index.map(get_id),
    }
}

/// A layout that `is_draft` has no decor yet, so it ignores the existing items that are neither large nor a TV.
pub(super) fn finalize_layout(
    context: &SearchContext,
    baseline: &RoomBaseline,
    partial: &PartialLayout,
    steps: &[PlacementStep],
    is_draft: bool,
) -> FinalizedLayout {
    let mut builder =
        ArrangementBuilder { context, baseline, layout: baseline.emptied.clone(), items: Vec::new(), is_draft };
    for index in (0..partial.get_next_index()).filter(|index| !partial.contents.items[*index].candidate.is_fixed()) {
        builder.add_item(create_arranged_item(context, baseline, partial, index));
    }
    builder.place_remaining_items(partial);
    let count_main_items = |items: &[ArrangedItem]| items.iter().filter(|it| !is_dispensable(it.item.kind)).count();
    let planned_count = count_main_items(&builder.items);
    let (warning_count, conflicts) = builder.remove_conflicting_items();
    let has_lost_item = count_main_items(&builder.items) < planned_count;

    let settings = baseline.emptied.settings();
    let (mut notes, mut missing_items) = (Vec::new(), Vec::new());
    let iter_essentials = || steps.iter().filter_map(PlacementStep::get_essential_spec);
    let is_replaced = |kind: Kind| kind == Kind::Wardrobe && builder.has_kind(Kind::Chest);
    for spec in iter_essentials().filter(|spec| !builder.has_kind(spec.kind) && !is_replaced(spec.kind)) {
        notes.extend((!is_draft).then(|| explain_missing_item(context, partial, spec, settings)).flatten());
        missing_items.push(format_definite_name(spec.kind.get_label()));
    }
    let has_chairs = context.inventory.iter_by_kind(Kind::Chair).next().is_some();
    if let Some(desk) = builder.iter_desks_without_chairs().next().filter(|_| has_chairs) {
        let chair = format!("a chair at {}", format_definite_name(&desk.item.name));
        let is_essential = iter_essentials().any(|spec| spec.kind == Kind::Desk);
        notes.extend(is_essential.then(|| capitalize_first(&format!("there is no room for {chair}."))));
        missing_items.push(chair);
    }
    if !is_draft {
        notes.extend(explain_unmet_requests(context, &builder.layout));
    }
    let (mut removed, mut removal_penalty, mut explanations) = (Vec::new(), 0.0, BTreeMap::new());
    for (inventory_index, id) in builder.iter_movable_items().filter(|(_, id)| builder.layout.get_item(id).is_none()) {
        let item = context.inventory.items[inventory_index].item;
        if !is_draft {
            let key = (&item.name, item.kind, [item.size.width, item.size.depth, item.size.height]);
            let explain = || explain_removed_item(context, partial, inventory_index, settings);
            notes.push(explanations.entry(key).or_insert_with(explain).clone());
        }
        missing_items.extend((item.owned || is_large_item(item)).then(|| format_definite_name(&item.name)));
        removal_penalty += get_removal_penalty(item);
        removed.push(id.clone());
    }
    let mut distinct_notes = BTreeSet::new();
    notes.retain(|note| distinct_notes.insert(note.clone()));

    let (title, reasons) = (create_title(context, partial, settings), builder.select_reasons(partial, &conflicts));
    let score = score_zone(&builder.layout, context.zone, &conflicts);
    let warnings = conflicts.into_iter().filter(|conflict| conflict.severity >= Severity::Warning);
    let warnings = warnings.map(|conflict| conflict.detail).collect();
    let mut shortfall = context.zone.measure_shortfall(&builder.layout);
    shortfall.preference_points += context.compute_screen_light_penalty(partial);
    FinalizedLayout {
        shortfall,
        arrangement: Arrangement { title, score, removed, items: builder.items, reasons, notes, warnings },
        missing_items,
        warning_count,
        removal_penalty,
        has_lost_item,
    }
}

fn get_removal_penalty(existing: &Item) -> f64 {
    get_omission_penalty(existing.kind)
        + if existing.owned { OWNED_ITEM_REMOVAL_PENALTY } else { EXISTING_ITEM_REMOVAL_PENALTY }
}

struct ArrangementBuilder<'a> {
    context: &'a SearchContext<'a>,
    baseline: &'a RoomBaseline<'a>,
    layout: Layout,
    items: Vec<ArrangedItem>,
    is_draft: bool,
}

impl<'a> ArrangementBuilder<'a> {
    fn add_item(&mut self, arranged: ArrangedItem) {
        self.layout.insert_item(arranged.id.clone(), arranged.item.clone());
        self.items.push(arranged);
    }

    fn add_existing_item(&mut self, id: &Id, item: Item) {
        self.add_item(ArrangedItem { id: id.clone(), parent: item.host.clone(), item, offer_index: None });
    }

    /// Adds the existing `item` where it was, or on its host. Returns false if that pose is not valid.
    fn keep_item_in_place(&mut self, id: &Id, item: &Item) -> bool {
        let posed = find_unchanged_pose(self.baseline.original, &self.layout, id, item);
        posed.map(|item| self.add_existing_item(id, item)).is_some()
    }

    fn has_kind(&self, kind: Kind) -> bool {
        self.layout.iter_items().any(|placed| placed.item.kind == kind && self.context.zone.contains_item(placed))
    }

    fn is_of_kind(&self, id: &Id, kind: Kind) -> bool {
        self.layout.get_item(id).is_some_and(|placed| placed.item.kind == kind)
    }

    /// The inventory index and id of each existing item that is not fixed.
    fn iter_movable_items(&self) -> impl Iterator<Item = (usize, &'a Id)> + use<'a> {
        let entries = self.context.inventory.items.iter().enumerate();
        let is_draft = self.is_draft;
        let movable = entries.filter(move |(_, entry)| {
            !entry.is_fixed && (!is_draft || is_large_item(entry.item) || entry.item.kind == Kind::Tv)
        });
        movable.filter_map(|(index, entry)| Some((index, entry.id?)))
    }

    fn iter_desks_without_chairs(&self) -> impl Iterator<Item = &PlacedItem> {
        let desks =
            self.layout.iter_items().filter(|it| it.item.kind == Kind::Desk && self.context.zone.contains_item(it));
        desks.filter(|desk| !self.layout.iter_items().any(|seat| is_seat_at_table(seat, desk)))
    }

    /// Places the existing items that no step used, and a chair at each desk without one.
    fn place_remaining_items(&mut self, partial: &PartialLayout) {
        let (context, entries) = (self.context, &self.context.inventory.items);
        let mut unplaced: Vec<_> = self.iter_movable_items().filter(|(index, _)| !partial.is_used(*index)).collect();
        unplaced.sort_by_key(|(index, _)| entries[*index].item.bottom);
        let large_count = self.iter_movable_items().filter(|(index, _)| is_large_item(entries[*index].item)).count();
        let is_crowded = unplaced.len() > MAX_UNCROWDED_LEFTOVERS || large_count > MAX_EXISTING_STEP_COUNT;
        let original = self.baseline.original;
        if is_crowded {
            unplaced.retain(|(index, id)| !self.keep_item_in_place(id, entries[*index].item));
        }
        let mut packer = GridPacker::default();
        for (index, id) in unplaced {
            let item = entries[index].item;
            // An attachment follows a host that has been placed since the first pass.
            if is_crowded && self.keep_item_in_place(id, item) {
                continue;
            }
            let room = context.floor.find_room_at(item.at.to_vec2()).unwrap_or(context.floor.shape);
            let posed = match is_crowded {
                true => packer.find_next_pose(&self.layout, room, id, item),
                false => find_fallback_pose(original, &self.layout, room, id, item),
            };
            posed.into_iter().for_each(|item| self.add_existing_item(id, item));
        }
        for desk in self.iter_desks_without_chairs().map(|desk| desk.id.clone()).collect::<Vec<_>>() {
            let id = create_provisional_id(context, partial.get_next_index() + self.items.len());
            if let Some(chair) = place_desk_chair(context, &self.layout, &desk, &id) {
                self.add_item(chair);
            }
        }
    }

    /// Removes the least important item of the worst new conflict, until no item may be removed.
    ///
    /// Returns the number of new conflicts that remain, and all of the room's conflicts.
    fn remove_conflicting_items(&mut self) -> (usize, Vec<Conflict>) {
        loop {
            let conflicts = list_conflicts(&self.layout, self.context.zone);
            let new_conflicts = Vec::from_iter(conflicts.iter().filter(|conflict| {
                let is_same = |old: &Conflict| {
                    old.key == conflict.key
                        && old.severity >= conflict.severity
                        && conflict.shortfall <= old.shortfall + MAX_WORSENING_MM
                };
                !self.baseline.conflicts.iter().any(is_same)
            }));
            let Some(first) = new_conflicts.iter().find_map(|conflict| self.select_item_to_remove(conflict)) else {
                return (new_conflicts.iter().filter(|conflict| self.is_serious(conflict)).count(), conflicts);
            };
            let mut stack = vec![first];
            while let Some(id) = stack.pop() {
                let is_dependent = |other: &&ArrangedItem| {
                    other.parent.as_ref() == Some(&id) && (other.is_new() || other.item.bottom > 0)
                };
                stack.extend(self.items.iter().filter(is_dependent).map(|other| other.id.clone()));
                self.items.retain(|other| other.id != id);
                self.layout.remove_item(&id);
            }
        }
    }

    fn is_serious(&self, conflict: &Conflict) -> bool {
        conflict.severity >= Severity::Warning
            || conflict.kind == ConflictKind::Window && conflict.items.iter().any(|id| self.is_of_kind(id, Kind::Tv))
    }

    /// The least important item whose removal resolves `conflict`, or else, if that is serious, the least important.
    ///
    /// An existing item is removed only for an error, unless `RoomBaseline::removes_on_warning` and it is not owned.
    fn select_item_to_remove(&self, conflict: &Conflict) -> Option<Id> {
        let narrows_passage = matches!(conflict.kind, ConflictKind::Route | ConflictKind::DoorLanding)
            && !self.context.zone.purpose.is_ancillary();
        let is_removable = |arranged: &&ArrangedItem| match arranged.is_new() {
            true => self.is_serious(conflict) || narrows_passage && is_dispensable(arranged.item.kind),
            false if self.baseline.removes_on_warning && !arranged.item.owned => conflict.severity >= Severity::Warning,
            false => conflict.severity == Severity::Error,
        };
        let get_loss = |arranged: &ArrangedItem| match arranged.is_new() {
            true => get_omission_penalty(arranged.item.kind),
            false => get_removal_penalty(&arranged.item),
        };
        let mut involved =
            Vec::from_iter(self.items.iter().filter(|it| conflict.items.contains(&it.id)).filter(is_removable));
        involved.sort_by(|a, b| get_loss(a).total_cmp(&get_loss(b)));
        // A route blames every item in the chain that encloses it, and only some of those open another way.
        let resolves = |arranged: &&&ArrangedItem| {
            let without = self.layout.filter_items(|placed| placed.id != arranged.id);
            let space = without.get_space_index(&self.context.floor.shape.id);
            checks::find_space_conflicts(&without, space, |kind| kind == conflict.kind)
                .iter()
                .all(|it| it.key != conflict.key)
        };
        let is_minor = |arranged: &&&ArrangedItem| get_loss(arranged) < MAX_MINOR_LOSS;
        let resolving =
            involved.iter().filter(|_| conflict.kind == ConflictKind::Route).filter(is_minor).find(resolves);
        let fallback = involved.first().filter(|_| self.is_serious(conflict) || conflict.kind != ConflictKind::Route);
        resolving.or(fallback).map(|arranged| arranged.id.clone())
    }

    /// The distinct reasons of `partial` whose subjects are present, and that none of `conflicts` contradicts.
    fn select_reasons(&self, partial: &PartialLayout, conflicts: &[Conflict]) -> Vec<String> {
        let can_contradict = |conflict: &&Conflict| {
            use ConflictKind::{Clearance, TvGlare, Window};
            conflict.severity >= Severity::Warning || matches!(conflict.kind, Clearance | Window | TvGlare)
        };
        let has_conflict = |kind: Kind| {
            conflicts
                .iter()
                .filter(can_contradict)
                .flat_map(|conflict| &conflict.items)
                .any(|id| self.is_of_kind(id, kind))
        };
        let mut reasons: Vec<String> = Vec::new();
        for reason in &partial.contents.reasons {
            let is_valid = reason.subjects.iter().all(|kind| self.has_kind(*kind) && !has_conflict(*kind));
            if is_valid && !reasons.iter().any(|other| other == reason.text) {
                reasons.push(reason.text.into());
            }
        }
        reasons
    }
}
