//! Lists the footprints that fit a room, computes their costs, and selects the candidates to offer.

use alcove_scene::{Item, Kind, RoomType};
use glam::DVec2;

use super::{Planner, SINK_MOVE_WEIGHT};
use crate::{
    checks::{self, Severity, kitchen::TRAFFIC_RULE},
    kitchen::{
        assignment::assign_modules,
        footprints::{Footprint, KitchenShape, is_similar, list_wall_footprints},
        islands::find_island,
        outlines::place_on_strip,
        sizes::get_step,
        wall_spans::{RoomObstacles, list_free_walls},
    },
    layout::{Layout, context::CheckContext, kitchen_run::get_run},
    plan::RoomShape,
    primitives::{convex::ConvexPolygon, polygon::find_closest_on_segment, strip::EdgeStrip},
};

/// Tried before the profile's minimum.
const PREFERRED_AISLE_MM: f64 = 1000.0;
const MIN_AISLE_BETWEEN_RUNS_MM: f64 = 900.0;
/// The length of fronts that a room of its own should have, and one that is also lived in.
const TARGET_LENGTH_MM: [f64; 2] = [6000.0, 4800.0];
/// The costs per mm of fronts below the target and above it.
const SHORT_KITCHEN_WEIGHT: f64 = 0.008;
const LONG_KITCHEN_WEIGHT: f64 = 0.003;
const STOOLS_BONUS: f64 = 6.0;
/// An island without stools takes the floor of a table and seats nobody.
const NO_STOOLS_COST: f64 = 12.0;
/// For an island that was not requested, and leaves too little floor for the room's table and seats.
const CROWDING_ISLAND_COST: f64 = 90.0;
/// The floor in mm² that a dining table, a sitting area and a bed each take, with the routes around them.
const DINING_AREA_MM2: f64 = 9e6;
const SITTING_AREA_MM2: f64 = 14e6;
const SLEEPING_AREA_MM2: f64 = 8e6;
/// For a peninsula where an island was requested.
const PENINSULA_COST: f64 = 70.0;
const WARNING_COST: f64 = 200.0;
const HINT_COST: f64 = 2.0;
/// In addition to `HINT_COST`.
const TRAFFIC_COST: f64 = 14.0;
const DISPLACED_ITEM_COST: f64 = 8.0;
/// A further layout is offered only if it costs at most this much more than the best.
const MAX_EXTRA_COST: f64 = 130.0;
/// How many footprints get modules: of each shape, and of a shape that was asked for.
const CANDIDATES_PER_SHAPE: [usize; 2] = [3, 8];
/// Two layouts of one shape differ if the end of a run is farther than this from the other's.
const MIN_DIFFERENCE_MM: f64 = 1400.0;

pub(in crate::kitchen) struct Candidate {
    pub footprint: Footprint,
    pub runs: Vec<Item>,
    cost: f64,
    pub(super) has_warning: bool,
}

/// The area in mm² of the open plan of `room`, less what its table, seats and bed take.
pub(super) fn measure_spare_area(layout: &Layout, room: &RoomShape) -> f64 {
    use RoomType::*;
    let rooms = layout.list_zoned_rooms(room);
    let has_purpose =
        |purposes: &[RoomType]| rooms.iter().any(|it| purposes.contains(&layout.get_room_purpose(&it.id)));
    let has_table_elsewhere = layout.building().rooms.values().any(|it| matches!(it.purpose, Dining | LivingDining));
    let has_table = has_purpose(&[Dining, LivingDining, Studio])
        || has_purpose(&[Living]) && !has_table_elsewhere
        || layout.iter_items_in_room(&room.id).any(|placed| placed.item.kind == Kind::DiningTable);
    let uses = [
        (has_table, DINING_AREA_MM2),
        (has_purpose(&[Living, LivingDining, Studio]), SITTING_AREA_MM2),
        (has_purpose(&[Studio]), SLEEPING_AREA_MM2),
    ];
    match uses.iter().filter(|(is_used, _)| *is_used).map(|(_, area)| area).sum::<f64>() {
        0.0 => f64::INFINITY,
        used_area => rooms.iter().map(|it| it.area).sum::<f64>() - used_area,
    }
}

impl Planner<'_> {
    fn get_sink_anchor(&self) -> Option<DVec2> {
        self.old_sink.filter(|_| !self.options.can_move_sink)
    }

    fn compute_size_cost(&self, footprint: &Footprint) -> f64 {
        let is_shared =
            self.base.building().rooms.get(&self.room.id).is_some_and(|room| room.purpose != RoomType::Kitchen);
        let excess = footprint.measure_length() - TARGET_LENGTH_MM[usize::from(is_shared)];
        let stools_cost =
            footprint.island.map_or(0.0, |island| if island.overhang > 0 { -STOOLS_BONUS } else { NO_STOOLS_COST });
        let is_substitute =
            self.options.expects_island() == Some(true) && footprint.island.is_some_and(|island| island.is_peninsula);
        let measure_area = |strip: &EdgeStrip| (strip.width + PREFERRED_AISLE_MM) * (strip.depth + PREFERRED_AISLE_MM);
        let is_crowding = self.options.expects_island().is_none()
            && footprint.island.is_some()
            && footprint.iter_strips().map(|strip| measure_area(&strip)).sum::<f64>() > self.spare_area;
        (excess * LONG_KITCHEN_WEIGHT).max(-excess * SHORT_KITCHEN_WEIGHT)
            + f64::from(is_crowding) * CROWDING_ISLAND_COST
            + stools_cost
            + f64::from(is_substitute) * PENINSULA_COST
    }

    /// A cost that needs no modules, by which footprints are shortlisted.
    fn estimate_cost(&self, footprint: &Footprint) -> f64 {
        let measure_sink_move = |sink: DVec2| {
            let center_lines = footprint
                .iter_strips()
                .map(|strip| [0.0, strip.width].map(|along| strip.to_plan(along, strip.depth / 2.0)));
            center_lines.map(|line| find_closest_on_segment(line, sink).distance(sink)).fold(f64::MAX, f64::min)
        };
        self.compute_size_cost(footprint) + self.get_sink_anchor().map_or(0.0, measure_sink_move) * SINK_MOVE_WEIGHT
    }

    /// Every footprint that fits, the most promising first.
    pub(super) fn list_footprints(&self, context: &CheckContext) -> Vec<Footprint> {
        let (obstacles, min_aisle) = (RoomObstacles::from_context(context), context.profile.kitchen.minimum);
        let mut footprints: Vec<Footprint> = Vec::new();
        for aisle in [PREFERRED_AISLE_MM.max(min_aisle), min_aisle] {
            let walls = list_free_walls(&self.base, self.room, &obstacles, &self.template, aisle);
            let found = list_wall_footprints(&walls, aisle.max(MIN_AISLE_BETWEEN_RUNS_MM), self.get_sink_anchor());
            let known_count = footprints.len();
            for footprint in found {
                if footprints[..known_count].iter().all(|known| !is_similar(known, &footprint, 1.0)) {
                    footprints.push(footprint);
                }
            }
        }
        let step = get_step(get_run(&self.template).map(|run| run.system).unwrap_or_default());
        for footprint in footprints.clone().into_iter().filter(|footprint| footprint.shape != KitchenShape::Galley) {
            for (index, main) in footprint.walls.iter().enumerate() {
                let others = footprint.walls.iter().enumerate().filter(|(other_index, _)| *other_index != index);
                let others: Vec<_> = others.map(|(_, wall)| ConvexPolygon::new(wall.strip.to_ring().into())).collect();
                let is_requested = self.options.expects_island() == Some(true);
                let island =
                    find_island(self.room, &obstacles, context.profile, &main.strip, &others, step, is_requested);
                footprints.extend(island.map(|island| Footprint { island: Some(island), ..footprint.clone() }));
            }
        }
        let mut ranked: Vec<_> =
            footprints.into_iter().map(|footprint| (self.estimate_cost(&footprint), footprint)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, footprint)| footprint).collect()
    }

    fn build_candidate(&self, footprint: Footprint) -> Candidate {
        let mut runs: Vec<Item> = footprint.iter_strips().map(|strip| place_on_strip(&self.template, &strip)).collect();
        if let Some((island, run)) = footprint.island.zip(runs.last_mut()) {
            run.name = if island.is_peninsula { "Kitchen peninsula" } else { "Kitchen island" }.into();
            run.shape.kitchen.get_or_insert_default().overhang = island.overhang;
        }
        let mut cost = assign_modules(&self.base, &mut runs, &self.request) + self.compute_size_cost(&footprint);
        let mut layout = self.base.clone();
        runs.iter()
            .enumerate()
            .for_each(|(index, run)| layout.insert_item(format!("planned/{index}").into(), run.clone()));
        let conflicts = self.list_new_conflicts(&layout);
        let warning_count = conflicts.iter().filter(|conflict| conflict.severity > Severity::Hint).count();
        let displaced_count = self
            .furniture
            .iter()
            .filter(|placed| placed.item.bottom == 0 && !checks::is_valid_pose(&layout, placed))
            .count();
        cost += warning_count as f64 * WARNING_COST
            + conflicts.len() as f64 * HINT_COST
            + conflicts.iter().filter(|conflict| conflict.key.contains(TRAFFIC_RULE)).count() as f64 * TRAFFIC_COST
            + displaced_count as f64 * DISPLACED_ITEM_COST;
        Candidate { footprint, runs, cost, has_warning: warning_count > 0 }
    }

    pub(super) fn is_requested(&self, footprint: &Footprint) -> bool {
        let (shape, has_island) = (self.options.shape, footprint.island.is_some());
        shape.is_none_or(|shape| shape == KitchenShape::Island || shape == footprint.shape)
            && self.options.expects_island().is_none_or(|expected| expected == has_island)
    }

    /// Up to `count` candidates that differ, the best first. They have no warning if any candidate has none.
    pub(super) fn choose_candidates(
        &self,
        footprints: Vec<&Footprint>,
        count: usize,
        is_narrowed: bool,
    ) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        for footprint in footprints {
            let same_shape =
                candidates.iter().filter(|other| other.footprint.get_category() == footprint.get_category());
            // A shape whose first footprints cause warnings gets further tries.
            let (clean_count, total) =
                (same_shape.clone().filter(|other| !other.has_warning).count(), same_shape.count());
            if clean_count < CANDIDATES_PER_SHAPE[usize::from(is_narrowed)] && total < CANDIDATES_PER_SHAPE[1] {
                candidates.push(self.build_candidate(footprint.clone()));
            }
        }
        candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let Some(best) = candidates.first() else { return candidates };
        let (max_cost, mut chosen) = (best.cost + MAX_EXTRA_COST, vec![candidates.remove(0)]);
        candidates.retain(|candidate| !candidate.has_warning && candidate.cost <= max_cost);
        let is_other_shape: fn(&Footprint, &Footprint) -> bool = |a, b| a.get_category() != b.get_category();
        for differs in [is_other_shape, |a, b| !is_similar(a, b, MIN_DIFFERENCE_MM)] {
            while chosen.len() < count
                && let Some(index) = candidates
                    .iter()
                    .position(|next| chosen.iter().all(|other| differs(&other.footprint, &next.footprint)))
            {
                chosen.push(candidates.remove(index));
            }
        }
        chosen
    }
}
