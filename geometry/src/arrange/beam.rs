//! The beam search. A quota on similar layouts keeps the beam diverse.

use std::{cmp::Reverse, collections::BinaryHeap};

use alcove_scene::Kind;

use super::{
    context::SearchContext,
    inventory::hash_to_unit_interval,
    partial_layout::{PartialLayout, PlacedCandidate},
    specs::ItemSpec,
    steps::{PlacementStep, TableLookahead},
};

const BEAM_WIDTH: usize = 10;
/// Without an offer each step has one size to try, and no smaller item can take the place of one that does not fit, so
/// the beam and its budget of successors are this many times larger.
const REARRANGING_FACTOR: usize = 2;
/// The most layouts in the beam that share the pose of their first primary item, and of their first two.
const MAX_SHARING_ONE_ITEM: usize = 3;
const MAX_SHARING_TWO_ITEMS: usize = 2;
/// Successors per step, divided among the beam, and the fewest for one layout.
const SUCCESSOR_BUDGET: usize = 30;
const MIN_SUCCESSOR_COUNT: usize = 3;
const DECOR_SUCCESSOR_COUNT: usize = 2;
/// Circulation is evaluated for at most this many groups per requested successor, plus `EXTRA_ATTEMPT_COUNT`.
const ATTEMPTS_PER_SUCCESSOR: usize = 4;
const EXTRA_ATTEMPT_COUNT: usize = 20;
/// The range in points of the noise that a nonzero seed adds to a group's score.
const SEED_NOISE_RANGE: f64 = 5.0;
/// A layout this many points below the best lacks something essential, and is not offered.
const MAX_SCORE_GAP: f64 = 70.0;
/// The same bound while steps remain that could make up the difference.
const MAX_INTERIM_SCORE_GAP: f64 = 2.0 * MAX_SCORE_GAP;
/// An attempt that loses this many points of circulation counts as failed.
const MAX_CIRCULATION_LOSS: f64 = 4.0;

/// Two poses are similar within these distances: in two layouts, and after a successful and a failed attempt.
const SIMILAR_LAYOUT_DISTANCE_MM: f64 = 1000.0;
const SUCCESS_EXCLUSION_MM: f64 = 550.0;
const FAILURE_EXCLUSION_MM: f64 = 200.0;
const SIMILAR_DIRECTION_MIN_COSINE: f64 = 0.7;

fn is_similar_pose(a: &PlacedCandidate, b: &PlacedCandidate, max_distance: f64) -> bool {
    let has_same_direction =
        a.candidate.kind == Kind::DiningTable || a.rect.front.dot(b.rect.front) > SIMILAR_DIRECTION_MIN_COSINE;
    a.candidate.kind == b.candidate.kind && has_same_direction && a.rect.center.distance(b.rect.center) < max_distance
}

/// The movable, independent items, whose poses distinguish one layout from another.
pub(super) fn iter_primary_items(layout: &PartialLayout) -> impl Iterator<Item = &PlacedCandidate> {
    let is_primary = |item: &&PlacedCandidate| {
        item.parent_index.is_none() && !item.candidate.is_fixed() && item.candidate.kind != Kind::TvBench
    };
    layout.contents.iter_obstacles().filter(is_primary)
}

/// Whether the first `item_count` primary items have similar poses.
fn is_similar_layout(a: &PartialLayout, b: &PartialLayout, item_count: usize) -> bool {
    let pairs = iter_primary_items(a).zip(iter_primary_items(b));
    pairs.take(item_count).all(|(a, b)| is_similar_pose(a, b, SIMILAR_LAYOUT_DISTANCE_MM))
}

/// `score` in thousandths of a point, as a key that has a total order.
fn quantize_score(score: f64) -> i64 {
    (score * 1000.0) as i64
}

/// Up to `max_count` dissimilar results of applying `step` to `layout`. Only these have their circulation evaluated.
///
/// With a `later_table`, a group is also ranked by the best pose that it leaves for that table.
fn find_successors(
    context: &SearchContext,
    layout: &PartialLayout,
    (step, later_table): (&PlacementStep, Option<ItemSpec>),
    seed: u64,
    max_count: usize,
) -> Vec<PartialLayout> {
    let groups = step.generate_groups(context, layout);
    let get_noise = |index: usize| {
        if seed == 0 { 0.0 } else { (hash_to_unit_interval(seed, index as u64) - 0.5) * SEED_NOISE_RANGE }
    };
    let scored = groups
        .iter()
        .enumerate()
        .filter_map(|(index, group)| Some((layout.score_group(group)? + get_noise(index), group, None)));
    let mut ranked = Vec::from_iter(scored.filter(|(score, ..)| *score > 0.0));
    let mut queue =
        BinaryHeap::from_iter(ranked.iter().enumerate().map(|(index, it)| (quantize_score(it.0), Reverse(index))));
    let lookahead = later_table.filter(|_| !ranked.is_empty()).map(|spec| TableLookahead::new(context, layout, spec));
    let (mut successors, mut attempts): (Vec<PartialLayout>, Vec<(&PlacedCandidate, bool)>) = (Vec::new(), Vec::new());
    while let Some((_, Reverse(index))) = queue.pop() {
        let (score, group, lookahead_penalty) = ranked[index];
        let item = &group.items[0];
        // A failed attempt excludes less, so that better poses near it are still tried.
        let is_repeat = |(other, has_succeeded): &(&PlacedCandidate, bool)| match has_succeeded {
            true => is_similar_pose(item, other, SUCCESS_EXCLUSION_MM),
            false => {
                is_similar_pose(item, other, FAILURE_EXCLUSION_MM)
                    && item.candidate.inventory_index == other.candidate.inventory_index
            }
        };
        if attempts.iter().any(is_repeat) {
            continue;
        }
        // The penalty only lowers a group's rank, so it is computed once the group reaches the head of the queue.
        if let Some(lookahead) = lookahead.as_ref().filter(|_| lookahead_penalty.is_none()) {
            let penalty = lookahead.estimate_penalty(context, group);
            ranked[index].2 = Some(penalty);
            queue.push((quantize_score(score - penalty), Reverse(index)));
            continue;
        }
        let mut successor = layout.with_group(context, group, score);
        let min_score = layout.get_score() + layout.lookahead_penalty + score - MAX_CIRCULATION_LOSS;
        attempts.push((item, successor.as_ref().is_some_and(|successor| successor.get_score() > min_score)));
        if let Some((successor, penalty)) = successor.as_mut().zip(lookahead_penalty) {
            successor.lookahead_penalty = layout.lookahead_penalty + penalty;
        }
        successors.extend(successor);
        if successors.len() >= max_count || attempts.len() >= max_count * ATTEMPTS_PER_SUCCESSOR + EXTRA_ATTEMPT_COUNT {
            break;
        }
    }
    successors
}

/// The results of `expand`, which runs again if the best of them has a new item that cannot be delivered.
///
/// A delivery search is costly and few items fail it, so only a kind with a failure has all its candidates screened.
fn expand_with_screening(context: &SearchContext, expand: impl Fn() -> Vec<PartialLayout>) -> Vec<PartialLayout> {
    let successors = expand();
    let best = successors.iter().max_by(|a, b| a.get_score().total_cmp(&b.get_score()));
    if best.is_none_or(|best| context.inventory.screen_candidates(&best.contents.items)) {
        successors
    } else {
        expand()
    }
}

/// Up to `max_count` dissimilar layouts after `steps`, the best first.
pub(super) fn search_layouts(
    context: &SearchContext,
    steps: &[PlacementStep],
    seed: u64,
    max_count: usize,
) -> Vec<PartialLayout> {
    let mut beam = vec![PartialLayout::new(context)];
    let factor = if context.inventory.has_offer() { 1 } else { REARRANGING_FACTOR };
    for (index, step) in steps.iter().enumerate() {
        let step = (step, step.find_later_table(&steps[index + 1..]));
        let successor_count = (SUCCESSOR_BUDGET * factor / beam.len()).max(MIN_SUCCESSOR_COUNT);
        let mut pool = expand_with_screening(context, || {
            beam.iter().flat_map(|layout| find_successors(context, layout, step, seed, successor_count)).collect()
        });
        pool.append(&mut beam);
        pool.sort_by(|a, b| b.get_score().total_cmp(&a.get_score()));
        let min_score = pool[0].get_score() - MAX_INTERIM_SCORE_GAP;
        for layout in pool.into_iter().take_while(|layout| layout.get_score() > min_score) {
            let count_similar =
                |item_count| beam.iter().filter(|kept| is_similar_layout(kept, &layout, item_count)).count();
            if beam.len() < BEAM_WIDTH * factor
                && count_similar(1) < MAX_SHARING_ONE_ITEM
                && count_similar(2) < MAX_SHARING_TWO_ITEMS
            {
                beam.push(layout);
            }
        }
    }
    let min_score = beam[0].get_score() - MAX_SCORE_GAP;
    beam.retain(|layout| layout.get_score() > min_score);
    let mut selected: Vec<PartialLayout> = Vec::new();
    // Layouts that differ in their first item come first, and then those that differ only in their second.
    for item_count in [1, 2] {
        for layout in &beam {
            if selected.len() < max_count && !selected.iter().any(|kept| is_similar_layout(kept, layout, item_count)) {
                selected.push(layout.clone());
            }
        }
    }
    selected
}

/// Applies each of `steps` in its best way, if that raises the score.
pub(super) fn apply_steps_greedily(
    context: &SearchContext,
    mut layout: PartialLayout,
    steps: &[PlacementStep],
) -> PartialLayout {
    for step in steps {
        let expand = || find_successors(context, &layout, (step, None), 0, DECOR_SUCCESSOR_COUNT);
        let successors = expand_with_screening(context, expand).into_iter();
        let best = successors.max_by(|a, b| a.get_score().total_cmp(&b.get_score()));
        if let Some(best) = best.filter(|best| best.get_score() > layout.get_score()) {
            layout = best;
        }
    }
    layout
}
