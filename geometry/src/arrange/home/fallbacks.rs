//! Other assignments for zones whose first one gave a poor room: a crowded studio, and a bedroom without a bed.

use alcove_scene::{Kind, RoomType};

use super::{
    HomeSolver, SpaceSolution,
    kitchen_table::{count_items, has_table_fault},
};
use crate::{
    Layout,
    arrange::{
        RoomUse,
        allocation::is_bedroom,
        purposes::InferredPurpose,
        spare_rooms::can_change_purpose,
        zone::{Zone, ZoneAssignment},
    },
    checks::{needs::NeedKind, report::has_table_on_route},
};

/// The points of the design score that a bed is worth over a sofa bed.
const REAL_BED_POINTS: f64 = 10.0;

fn is_route_blocked(layout: &Layout, zone: &Zone) -> bool {
    zone.rooms.iter().any(|room| has_table_on_route(layout, room))
}

impl HomeSolver<'_> {
    /// Arranges zone `zone_index` for `assignment`, and keeps the result if it meets that with no table on a main route and
    /// a design score of at least `min_score`.
    fn try_assignment(
        &mut self,
        solutions: &mut [SpaceSolution],
        zone_index: usize,
        assignment: ZoneAssignment,
        min_score: f64,
    ) -> bool {
        let Some(solved) = self.solve_reassigned((zone_index, assignment)) else { return false };
        let layout = &solved.2.layout;
        let is_met = |zone: &Zone| zone.measure_shortfall(layout).need_points == 0.0 && !is_route_blocked(layout, zone);
        let is_accepted = solved.2.get_zone_score(zone_index) >= min_score
            && solved.1.iter().any(|(index, zone)| *index == zone_index && is_met(zone));
        if is_accepted {
            self.adopt_solution(solutions, solved);
        }
        is_accepted
    }

    /// The indices of the zones for which `predicate` holds given the solution of their space.
    fn find_zone_indices(
        &self,
        solutions: &[SpaceSolution],
        predicate: impl Fn(&Zone, &SpaceSolution) -> bool,
    ) -> Vec<usize> {
        let pairs =
            self.spaces.iter().zip(solutions).flat_map(|(zones, it)| zones.iter().map(move |index| (*index, it)));
        pairs.filter(|(index, solution)| predicate(&self.zones[*index], solution)).map(|(index, _)| index).collect()
    }

    /// Gives a living room a sofa bed in place of its bed, if that takes its table off a main route, or makes a
    /// crowded room far better.
    pub(super) fn fold_obstructing_beds(&mut self, solutions: &mut [SpaceSolution]) {
        let is_crowded = |zone: &Zone, solution: &SpaceSolution| {
            zone.assignment.with_sofa_bed().is_some()
                && count_items(self.layout, zone, Kind::Bed) + count_items(self.layout, zone, Kind::Sofa) == 0
                && (count_items(&solution.layout, zone, Kind::CoffeeTable) == 0
                    || has_table_fault(&solution.layout, zone))
        };
        for index in self.find_zone_indices(solutions, is_crowded) {
            let (zone, space_index) = (&self.zones[index], self.find_space_index(index));
            if let Some((assignment, space_index)) = zone.assignment.with_sofa_bed().zip(space_index) {
                let solution = &solutions[space_index];
                let margin = if is_route_blocked(&solution.layout, zone) { 0.0 } else { REAL_BED_POINTS };
                let min_score = solution.get_zone_score(index) + margin;
                self.try_assignment(solutions, index, assignment, min_score);
            }
        }
    }

    /// Finds another use for each bedroom that fits no bed and that nobody needs, unless someone named it for its use.
    /// Returns the changes of purpose.
    pub(super) fn convert_bedless_rooms(&mut self, solutions: &mut [SpaceSolution]) -> Vec<InferredPurpose> {
        let statuses = self.create_shopping_list(solutions).statuses;
        let has_bed = |zone: &Zone, solution: &SpaceSolution| count_items(&solution.layout, zone, Kind::Bed) > 0;
        // A home's only bedroom stays one, with a note that says by how much its bed does not fit.
        let has_other_bed = !self.find_zone_indices(solutions, has_bed).is_empty();
        let lacks_no_bed = statuses.iter().all(|status| status.kind != NeedKind::Bed || status.missing_amount == 0);
        let lacks_bed = |zone: &Zone, solution: &SpaceSolution| {
            is_bedroom(zone)
                && can_change_purpose(self.layout, zone.rooms[0])
                && (has_other_bed || zone.purpose == RoomType::Guest)
                && (lacks_no_bed || zone.assignment.sleepers.is_empty())
                && [Kind::Bed, Kind::Cot].iter().all(|kind| count_items(&solution.layout, zone, *kind) == 0)
        };
        let mut changes = Vec::new();
        for index in self.find_zone_indices(solutions, lacks_bed) {
            let zone = self.zones[index].clone();
            let uses = vec![RoomUse::Working];
            let desk_count = zone.assignment.desk_count.max(1);
            let study = ZoneAssignment { uses, desk_count, ..ZoneAssignment::default() };
            let purpose = match () {
                () if self.try_assignment(solutions, index, study, 0.0) => RoomType::Office,
                () if count_items(self.layout, &zone, Kind::BuiltInWardrobe) > 0 => RoomType::Dressing,
                () => continue,
            };
            changes.push(InferredPurpose { room: zone.rooms[0].id.clone(), purpose, reason: "no bed fits" });
        }
        // The couple whose bedroom was converted sleeps in the guest room, unless another bedroom has a bed.
        let is_bedroom_left = !self
            .find_zone_indices(solutions, |zone, solution| zone.purpose == RoomType::Bedroom && has_bed(zone, solution))
            .is_empty();
        let guest_rooms = self.find_zone_indices(solutions, |zone, solution| {
            zone.purpose == RoomType::Guest && can_change_purpose(self.layout, zone.rooms[0]) && has_bed(zone, solution)
        });
        if let Some(index) = guest_rooms.first().filter(|_| !changes.is_empty() && !is_bedroom_left) {
            let room = self.zones[*index].rooms[0].id.clone();
            changes.push(InferredPurpose { room, purpose: RoomType::Bedroom, reason: "the household needs another" });
        }
        changes
    }
}
