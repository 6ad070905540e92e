//! Decides between the living room and a separate kitchen for the home's dining table.

use alcove_scene::{Kind, RoomType};

use super::{HomeSolver, SolvedSpace, SpaceSolution};
use crate::{
    Layout,
    arrange::{RoomUse, allocation::has_floor_for_table, zone::Zone},
    checks::{needs::supply::is_living_room, report::count_table_faults},
};

/// The weight of the kitchen's design score relative to the living room's, in which more time is spent.
const KITCHEN_SCORE_WEIGHT: f64 = 0.4;
/// The points of the design score that a TV is worth to the living room.
const TV_POINTS: f64 = 8.0;
/// The same for the seats that a smaller table in the kitchen lacks.
const GUEST_SEAT_POINTS: f64 = 5.0;

pub(super) fn has_table_fault(layout: &Layout, zone: &Zone) -> bool {
    zone.rooms.iter().any(|room| count_table_faults(layout, room) > 0)
}

pub(super) fn count_items(layout: &Layout, zone: &Zone, kind: Kind) -> usize {
    layout.iter_items().filter(|placed| placed.item.kind == kind && zone.contains_item(placed)).count()
}

impl<'a> HomeSolver<'a> {
    /// Moves the table to a kitchen that seats the household, if in the living room it is in the way, takes the TV's
    /// wall, or only repeats the kitchen's. If the kitchen seats fewer or is crowded too, the better pair of rooms decides.
    pub(super) fn move_table_to_kitchen(&mut self, solutions: &mut [SpaceSolution]) {
        for solved in self.solve_with_kitchen_table(solutions).into_iter().flatten() {
            self.adopt_solution(solutions, solved);
        }
    }

    /// The spaces of the kitchen and the living room after that move. `None` if the table should stay.
    fn solve_with_kitchen_table(&self, solutions: &[SpaceSolution]) -> Option<[SolvedSpace<'a>; 2]> {
        let zones = self.zones.iter().enumerate();
        let (living_index, living) =
            zones.clone().find(|(_, zone)| is_living_room(zone.purpose) && zone.assignment.diner_count > 0)?;
        let kitchens = zones.filter(|(_, zone)| zone.purpose == RoomType::Kitchen && has_floor_for_table(zone));
        let get_distance = |zone: &Zone| zone.rooms[0].center.distance(living.rooms[0].center) as i64;
        let (kitchen_index, kitchen) = kitchens.min_by_key(|(_, zone)| get_distance(zone))?;
        let spaces = [self.find_space_index(living_index)?, self.find_space_index(kitchen_index)?];
        let [living_layout, kitchen_layout] = spaces.map(|index| &solutions[index].layout);
        let has_dining_room =
            living.rooms.iter().any(|room| self.layout.get_room_purpose(&room.id) == RoomType::Dining);
        if spaces[0] == spaces[1] || has_dining_room || count_items(self.layout, living, Kind::DiningTable) > 0 {
            return None;
        }
        let is_repeat =
            count_items(kitchen_layout, kitchen, Kind::Chair) >= count_items(living_layout, living, Kind::Chair);
        let should_move = is_repeat || has_table_fault(living_layout, living);
        let count_tvs = |layout: &Layout| count_items(layout, living, Kind::TvBench);
        if !should_move && count_tvs(living_layout) > 0 {
            return None;
        }
        let mut assignment = kitchen.assignment.clone();
        assignment.add_use(RoomUse::Dining);
        assignment.diner_count = living.assignment.diner_count;
        let with_table = self.solve_reassigned((kitchen_index, assignment))?;
        let (_, kitchen) = with_table.1.iter().find(|(index, _)| *index == kitchen_index)?;
        if kitchen.measure_shortfall(&with_table.2.layout).need_points > 0.0 {
            return None;
        }
        let without_table = self.solve_reassigned((living_index, living.assignment.without_table()))?;
        let gains_tv = count_tvs(&without_table.2.layout) > count_tvs(living_layout);
        let measure_gain = |(space_index, _, solution): &SolvedSpace, zone_index| {
            solution.get_zone_score(zone_index) - solutions[*space_index].get_zone_score(zone_index)
        };
        let gain = measure_gain(&without_table, living_index)
            + measure_gain(&with_table, kitchen_index) * KITCHEN_SCORE_WEIGHT
            + if gains_tv { TV_POINTS } else { 0.0 };
        let loses_seats =
            count_items(&with_table.2.layout, kitchen, Kind::Chair) < count_items(living_layout, living, Kind::Chair);
        let is_better = match loses_seats || has_table_fault(&with_table.2.layout, kitchen) {
            true => gain > if loses_seats { GUEST_SEAT_POINTS } else { 0.0 },
            false => should_move || gains_tv,
        };
        is_better.then_some([with_table, without_table])
    }
}
