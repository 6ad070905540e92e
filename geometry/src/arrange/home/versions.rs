//! Fits a furnished home to its budget, by giving its spaces cheaper or dearer versions that meet the same needs.

use super::{HomeSolver, JobRunner, SpaceSolution, summarize_missing};
use crate::arrange::budget::ShoppingList;

/// `ArrangeOptions::cost_weight` of the economical version of each space.
const ECONOMY_COST_WEIGHT: f64 = 22.0;
/// The versions that are tried in turn while less than `MIN_SPENT_FRACTION` of the budget is spent: between the
/// economical and the preferred one, and above the preferred one.
const MIDDLE_COST_WEIGHTS: [f64; 2] = [2.5, 6.0];
const PREMIUM_COST_WEIGHTS: [f64; 2] = [-12.0, -4.0];
const MIN_SPENT_FRACTION: f64 = 0.88;
/// A premium version may have a design score this many points below that of the preferred one.
const MAX_PREMIUM_SCORE_LOSS: f64 = 2.0;
/// Each change of version assesses the whole home, so a home with more spaces changes several at a time.
const MAX_BATCH_COUNT: usize = 16;

/// Another version of some of the spaces, by space index.
type Versions = Vec<Option<SpaceSolution>>;

/// The current version of each space, and its shopping list.
struct VersionSelector<'s, 'a> {
    solver: &'s HomeSolver<'a>,
    solutions: &'s mut [SpaceSolution],
    list: ShoppingList<'a>,
    run_jobs: JobRunner<'s>,
    /// The number of spaces that change their version together.
    batch_size: usize,
    max_cost: i64,
}

impl<'a> HomeSolver<'a> {
    /// Replaces `solutions` by the versions that make the best use of `max_cost`, and returns their shopping list.
    pub(super) fn select_versions(
        &self,
        solutions: &mut [SpaceSolution],
        max_cost: i64,
        run_jobs: JobRunner,
    ) -> ShoppingList<'a> {
        let (list, batch_size) =
            (self.create_shopping_list(solutions), solutions.len().div_ceil(MAX_BATCH_COUNT).max(1));
        let batch_indices = Vec::from_iter(0..solutions.len().div_ceil(batch_size));
        let mut selector = VersionSelector { solver: self, solutions, list, run_jobs, batch_size, max_cost };
        match selector.list.get_total_cost() <= max_cost {
            true => selector.upgrade_batches(batch_indices),
            false => selector.economize_batches(batch_indices),
        }
        selector.list
    }
}

impl VersionSelector<'_, '_> {
    fn is_underspent(&self) -> bool {
        (self.list.get_total_cost() as f64) < self.max_cost as f64 * MIN_SPENT_FRACTION
    }

    fn solve_batches(&self, batch_indices: &[usize], cost_weight: f64) -> Versions {
        let (solver, batch_size) = (self.solver, self.batch_size);
        solver.run_for_each_space(self.run_jobs, |index| {
            let is_requested = batch_indices.contains(&(index / batch_size));
            is_requested.then(|| solver.solve_space(solver.copy_zones(index), cost_weight, false).1)
        })
    }

    fn swap_batch(&mut self, versions: &mut Versions, batch_index: usize) {
        let pairs = self.solutions.iter_mut().zip(versions).skip(batch_index * self.batch_size);
        for (solution, version) in pairs.take(self.batch_size) {
            version.iter_mut().for_each(|version| std::mem::swap(solution, version));
        }
    }

    /// Swaps in each batch of `versions` at `batch_indices` that meets the same needs and that `accepts`, given the old
    /// and the new list. Returns the indices that it swapped, and those that it did not.
    fn swap_versions(
        &mut self,
        versions: &mut Versions,
        batch_indices: Vec<usize>,
        accepts: &dyn Fn(&ShoppingList, &ShoppingList) -> bool,
    ) -> (Vec<usize>, Vec<usize>) {
        batch_indices.into_iter().partition(|&batch_index| {
            self.swap_batch(versions, batch_index);
            let swapped = self.solver.create_shopping_list(self.solutions);
            let is_kept = summarize_missing(&swapped.statuses) == summarize_missing(&self.list.statuses)
                && accepts(&self.list, &swapped);
            match is_kept {
                true => self.list = swapped,
                false => self.swap_batch(versions, batch_index),
            }
            is_kept
        })
    }

    /// Gives each batch its economical version, and then restores or improves as many as `max_cost` allows.
    fn economize_batches(&mut self, batch_indices: Vec<usize>) {
        let (mut versions, max_cost) = (self.solve_batches(&batch_indices, ECONOMY_COST_WEIGHT), self.max_cost);
        let is_cheaper = |old: &ShoppingList, new: &ShoppingList| new.get_comfort_cost() < old.get_comfort_cost();
        let is_affordable = |_: &ShoppingList, new: &ShoppingList| new.get_comfort_cost() <= max_cost;
        let (economized, _) = self.swap_versions(&mut versions, batch_indices, &is_cheaper);
        let (_, mut economized) = self.swap_versions(&mut versions, economized, &is_affordable);
        for cost_weight in MIDDLE_COST_WEIGHTS {
            if self.is_underspent() {
                let mut versions = self.solve_batches(&economized, cost_weight);
                (_, economized) = self.swap_versions(&mut versions, economized, &is_affordable);
            }
        }
    }

    /// Gives as many batches as `max_cost` allows a version with dearer products and a layout that is as good.
    fn upgrade_batches(&mut self, mut batch_indices: Vec<usize>) {
        let max_cost = self.max_cost;
        let is_upgrade = |old: &ShoppingList, new: &ShoppingList| {
            (old.get_total_cost() + 1..=max_cost).contains(&new.get_total_cost())
        };
        for cost_weight in PREMIUM_COST_WEIGHTS {
            if !self.is_underspent() {
                break;
            }
            let mut versions = self.solve_batches(&batch_indices, cost_weight);
            for (version, current) in versions.iter_mut().zip(self.solutions.iter()) {
                version.take_if(|version| {
                    let mut pairs = version.arrangements.iter().zip(&current.arrangements);
                    pairs.any(|((_, new), (_, old))| new.score < old.score - MAX_PREMIUM_SCORE_LOSS)
                });
            }
            (_, batch_indices) = self.swap_versions(&mut versions, batch_indices, &is_upgrade);
        }
    }
}
