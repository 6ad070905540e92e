//! Furnishing every room of a home: needs are allocated to zones, the zones are arranged, and the items are bought.
//!
//! Which needs have a position is settled before the budget is looked at, so more money never meets fewer needs.

mod fallbacks;
mod kitchen_table;
mod unmet_causes;
mod versions;

use std::{collections::BTreeMap, sync::OnceLock};

use alcove_scene::{Home, Id, Item};
pub use unmet_causes::UnmetCause;

use super::{
    ArrangeOptions, Arrangement, OfferedItem,
    allocation::{Reassignment, allocate_needs, list_reassignments},
    budget::{Purchase, ShoppingList},
    purposes::{InferredPurpose, assign_purposes, record_purpose},
    room::RoomArranger,
    zone::Zone,
};
use crate::{
    Layout, Plan,
    bathroom::complete_bathrooms,
    checks::needs::{NeedKind, NeedStatus, UnmetNeed, assess_needs, find_unmet_needs, supply::is_living_room},
    kitchen::complete_kitchens,
};

/// How often one unmet need, and all of them together, are tried in another zone.
const MAX_ATTEMPTS_PER_NEED: usize = 3;
const MAX_ATTEMPT_COUNT: usize = 9;

/// Calls a job once with each index below a count, in any order and possibly concurrently, and then returns.
///
/// Lower indices are the longer jobs, so they should start first.
pub type JobRunner<'a> = &'a dyn Fn(usize, &(dyn Fn(usize) + Sync));

/// A `JobRunner` that uses the calling thread.
pub fn run_sequentially(job_count: usize, job: &(dyn Fn(usize) + Sync)) {
    (0..job_count).for_each(job);
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FurnishOptions<'a> {
    pub offer: &'a [OfferedItem],
    /// The limit on the total `OfferedItem::pack_cost` of the new items.
    pub max_cost: Option<i64>,
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FurnishResult {
    pub inferred_purposes: Vec<InferredPurpose>,
    pub added: Vec<Id>,
    pub unmet: Vec<(UnmetNeed, UnmetCause)>,
    /// What did not fit, each with its room.
    pub notes: Vec<(Id, String)>,
    /// The items left out to meet `FurnishOptions::max_cost`.
    pub dropped: Vec<Item>,
}

/// The furniture of one open plan.
struct SpaceSolution {
    /// Each with the index of its zone.
    arrangements: Vec<(usize, Arrangement)>,
    /// The space with `arrangements` applied.
    layout: Layout,
}

impl SpaceSolution {
    /// The design score of zone `zone_index`, or 0 if it is in another space.
    fn get_zone_score(&self, zone_index: usize) -> f64 {
        self.arrangements.iter().find(|(index, _)| *index == zone_index).map_or(0.0, |(_, it)| it.score)
    }
}

/// A space's index in `HomeSolver::spaces`, its zones with their indices, and their furniture.
type SolvedSpace<'a> = (usize, Vec<(usize, Zone<'a>)>, SpaceSolution);

/// Furnishes every room for the home's household, using its existing items first. Rooms without a purpose are given
/// one.
///
/// The result does not depend on how `run_jobs` schedules the rooms.
pub fn furnish_home(home: &mut Home, plan: &Plan, options: &FurnishOptions, run_jobs: JobRunner) -> FurnishResult {
    let mut inferred_purposes = assign_purposes(home, plan);
    let fixture_notes = [complete_kitchens(home, plan), complete_bathrooms(home, plan)].concat();
    let (original, layout) = (home.clone(), Layout::new(home, plan));
    let zones = allocate_needs(&layout);
    let mut solver = HomeSolver {
        arranger: RoomArranger::new(&original, plan),
        spaces: group_by_space(&layout, &zones),
        layout: &layout,
        options,
        zones,
    };
    let mut solutions = solver.solve_all_spaces(run_jobs);
    solver.move_table_to_kitchen(&mut solutions);
    solver.fold_obstructing_beds(&mut solutions);
    solver.reassign_unmet_needs(&mut solutions);
    for change in solver.convert_bedless_rooms(&mut solutions) {
        record_purpose(home, &mut inferred_purposes, change);
    }
    let list = match options.max_cost {
        Some(max_cost) => solver.select_versions(&mut solutions, max_cost, run_jobs),
        None => solver.create_shopping_list(&solutions),
    };
    let Purchase { bought, costs_of_needs, .. } = list.purchase(options.max_cost.unwrap_or(i64::MAX));

    let mut result = FurnishResult { inferred_purposes, notes: fixture_notes, ..FurnishResult::default() };
    for (zone_index, mut arrangement) in solutions.into_iter().flat_map(|solution| solution.arrangements) {
        result.dropped.extend(arrangement.drop_new_items(|id| !bought.contains(id)));
        let ids = arrangement.items.iter().zip(arrangement.apply(home));
        result.added.extend(ids.filter(|(arranged, _)| arranged.is_new()).map(|(_, id)| id));
        let room = &solver.zones[zone_index].rooms[0].id;
        result.notes.extend(arrangement.notes.into_iter().map(|note| (room.clone(), note)));
    }
    let furnished = Layout::new(home, plan);
    let add_cause = |need: UnmetNeed| {
        let shortfall = costs_of_needs.get(&need.kind).zip(options.max_cost).map(|(cost, max_cost)| cost - max_cost);
        let cause = match shortfall {
            Some(amount @ 1..) => UnmetCause::Budget(amount),
            _ => solver.find_unmet_cause(&furnished, need.kind),
        };
        (need, cause)
    };
    result.unmet = find_unmet_needs(&furnished).into_iter().map(add_cause).collect();
    result
}

/// The indices of `zones` by open plan. Lived-in zones come first, from the largest, within a space and among spaces.
fn group_by_space(layout: &Layout, zones: &[Zone]) -> Vec<Vec<usize>> {
    let get_rank = |index: usize| {
        let zone = &zones[index];
        (!is_living_room(zone.purpose), zone.assignment.uses.is_empty(), -(zone.get_area_m2() * 100.0) as i64, index)
    };
    let mut spaces: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, zone) in zones.iter().enumerate() {
        spaces.entry(layout.get_space_index(&zone.rooms[0].id)).or_default().push(index);
    }
    let mut spaces = Vec::from_iter(spaces.into_values());
    spaces.iter_mut().for_each(|space| space.sort_by_key(|index| get_rank(*index)));
    spaces.sort_by_key(|space| get_rank(space[0]));
    spaces
}

/// What is missing of each kind of need, the most important kind first. A lesser value is a better home.
fn summarize_missing(statuses: &[NeedStatus]) -> [u32; NeedKind::COUNT] {
    let mut amounts = [0; NeedKind::COUNT];
    for status in statuses {
        amounts[status.kind as usize] += status.missing_amount * status.sleeper.map_or(1, |it| it.count_people());
    }
    amounts
}

struct HomeSolver<'a> {
    layout: &'a Layout,
    arranger: RoomArranger<'a>,
    options: &'a FurnishOptions<'a>,
    zones: Vec<Zone<'a>>,
    spaces: Vec<Vec<usize>>,
}

impl<'a> HomeSolver<'a> {
    /// Arranges the zones of a space in turn. With `may_tighten`, a zone whose needs do not fit takes a tighter
    /// assignment, which is returned in its copy of the zone.
    fn solve_space(
        &self,
        zones: Vec<(usize, Zone<'a>)>,
        cost_weight: f64,
        may_tighten: bool,
    ) -> (Vec<(usize, Zone<'a>)>, SpaceSolution) {
        let FurnishOptions { offer, seed, .. } = *self.options;
        let options = ArrangeOptions { offer, seed, cost_weight, ..ArrangeOptions::default() };
        let (mut layout, mut solved_zones, mut arrangements) =
            (self.layout.restrict_to_room(zones[0].1.rooms[0]), Vec::new(), Vec::new());
        for (index, zone) in zones {
            let (zone, arrangement) = self.arranger.find_best_layout(&layout, zone, &options, may_tighten);
            arrangement.apply_to_layout(&mut layout);
            solved_zones.push((index, zone));
            arrangements.push((index, arrangement));
        }
        (solved_zones, SpaceSolution { arrangements, layout })
    }

    fn find_space_index(&self, zone_index: usize) -> Option<usize> {
        self.spaces.iter().position(|space| space.contains(&zone_index))
    }

    /// Arranges the space of a zone again, with a new assignment for that zone.
    fn solve_reassigned(&self, (zone_index, assignment): Reassignment) -> Option<SolvedSpace<'a>> {
        let space_index = self.find_space_index(zone_index)?;
        let mut zones = self.copy_zones(space_index);
        zones.iter_mut().find(|(index, _)| *index == zone_index)?.1.assignment = assignment;
        let (zones, solution) = self.solve_space(zones, 0.0, true);
        Some((space_index, zones, solution))
    }

    fn adopt_solution(&mut self, solutions: &mut [SpaceSolution], (space_index, zones, solution): SolvedSpace<'a>) {
        solutions[space_index] = solution;
        zones.into_iter().for_each(|(index, zone)| self.zones[index] = zone);
    }

    fn copy_zones(&self, space_index: usize) -> Vec<(usize, Zone<'a>)> {
        self.spaces[space_index].iter().map(|index| (*index, self.zones[*index].clone())).collect()
    }

    fn run_for_each_space<T: Send + Sync>(&self, run_jobs: JobRunner, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let results = Vec::from_iter(self.spaces.iter().map(|_| OnceLock::new()));
        run_jobs(results.len(), &|index| _ = results[index].set(job(index)));
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn solve_all_spaces(&mut self, run_jobs: JobRunner) -> Vec<SpaceSolution> {
        let results = self.run_for_each_space(run_jobs, |index| self.solve_space(self.copy_zones(index), 0.0, true));
        let (zones, solutions): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        zones.into_iter().flatten().for_each(|(index, zone)| self.zones[index] = zone);
        solutions
    }

    fn create_shopping_list(&self, solutions: &[SpaceSolution]) -> ShoppingList<'a> {
        let get_space = |zones: &Vec<usize>| self.layout.get_space_index(&self.zones[zones[0]].rooms[0].id);
        let parts = self.spaces.iter().zip(solutions).filter_map(|(zones, it)| Some((get_space(zones)?, &it.layout)));
        let layout = self.layout.with_spaces(parts);
        let arrangements = solutions.iter().flat_map(|it| &it.arrangements).map(|(_, arrangement)| arrangement);
        let statuses = assess_needs(&layout, &|id| self.layout.get_item(id).is_none());
        ShoppingList::new(self.options.offer, &layout, arrangements.flat_map(|it| &it.items), statuses)
    }

    /// Tries each unmet need in other zones, and keeps a change if the home is better for it.
    fn reassign_unmet_needs(&mut self, solutions: &mut [SpaceSolution]) {
        let mut statuses = self.create_shopping_list(solutions).statuses;
        let (mut status_index, mut attempt_count) = (0, 0);
        while let Some(status) = statuses.get(status_index).cloned() {
            let can_be_bought = self.options.offer.iter().any(|offered| status.kind.is_met_by(offered.item.kind));
            let reassignments = match status.missing_amount > 0 && can_be_bought && attempt_count < MAX_ATTEMPT_COUNT {
                true => list_reassignments(self.layout, &self.zones, &status),
                false => Vec::new(),
            };
            status_index += 1;
            let max_count = MAX_ATTEMPTS_PER_NEED.min(MAX_ATTEMPT_COUNT - attempt_count);
            for reassignment in reassignments.into_iter().take(max_count) {
                let Some((space_index, zones, solution)) = self.solve_reassigned(reassignment) else { continue };
                attempt_count += 1;
                let previous = std::mem::replace(&mut solutions[space_index], solution);
                let new_statuses = self.create_shopping_list(solutions).statuses;
                if summarize_missing(&new_statuses) < summarize_missing(&statuses) {
                    zones.into_iter().for_each(|(index, zone)| self.zones[index] = zone);
                    // The same need may still lack something, such as a second desk.
                    (statuses, status_index) = (new_statuses, status_index - 1);
                    break;
                }
                solutions[space_index] = previous;
            }
        }
    }
}
