//! The change to the building that would make room for what a plan lacks. Each is verified by planning on a copy.

use alcove_scene::{Home, Id, Kind};

use super::{
    explain::{format_kind, format_list},
    requirements::BathroomRequirements,
    search::{BathroomSearch, PartialLayout},
    site::BathroomSite,
};
use crate::{
    Layout, Plan,
    labels::format_definite_name,
    plan::{CompassDirection, WallRun},
    walls::{list_run_walls, move_walls},
};

/// The distances in mm by which walls are tried, and the precision to which the first that works is reduced.
const WALL_MOVES_MM: [f64; 3] = [500.0, 1100.0, 2000.0];
const WALL_MOVE_STEP_MM: f64 = 100.0;

struct ChangeSearch<'a> {
    home: Home,
    site: &'a BathroomSite<'a>,
    requirements: BathroomRequirements,
}

impl ChangeSearch<'_> {
    /// Whether the room of `home` holds every essential fixture, and a turning space if the profile has one.
    fn is_sufficient(&self, home: &Home) -> bool {
        let plan = Plan::from_home(home);
        let Some(room) = plan.get_room(&self.site.room.id) else { return false };
        let layout = Layout::new(home, &plan);
        let site = BathroomSite::new(&layout, room, self.site.drains);
        if site.profile.turning.is_some() && site.turning_centers.is_empty() {
            return false;
        }
        let (steps, search) =
            (self.requirements.build_steps(&site, &self.requirements.main), BathroomSearch::new(&site));
        let is_complete = |_: &[PartialLayout], layout: &PartialLayout| self.list_missing(layout).is_empty();
        !search.select_valid_layouts(&search.run_essential_steps(&steps), 1, is_complete).is_empty()
    }

    /// The essentials that `layout` lacks, as noun phrases.
    fn list_missing(&self, layout: &PartialLayout) -> Vec<String> {
        let is_missing = |kind: &Kind| self.requirements.has_kind(*kind) && !layout.has_kind(*kind);
        let has_wash = layout.has_kind(Kind::Bathtub) || layout.has_kind(Kind::Shower);
        let wash = [Kind::Shower, Kind::Bathtub].into_iter().find(|kind| is_missing(kind) && !has_wash);
        let kinds = [Kind::Toilet, Kind::Sink].into_iter().filter(is_missing).chain(wash);
        let lacks_turning = self.site.profile.turning.is_some() && layout.turning_mask == 0;
        let turning = lacks_turning.then(|| "the turning space".to_owned());
        turning.into_iter().chain(kinds.map(|kind| format!("a {}", format_kind(kind)))).collect()
    }

    /// Whether the room is sufficient once each run has moved outward by its distance in mm.
    fn is_sufficient_after(&self, moves: &[(&WallRun, f64)]) -> bool {
        let mut home = self.home.clone();
        let apply_move = |(run, distance): &(&WallRun, f64)| {
            let walls: Vec<Id> = list_run_walls(&home, run);
            move_walls(&mut home, &walls, -run.get_inward_normal() * *distance).is_ok()
        };
        moves.iter().filter(|(_, distance)| *distance > 0.0).all(apply_move) && self.is_sufficient(&home)
    }

    /// The longest wall on each side. Those with another room behind them, which may be partitions, come first.
    fn list_movable_runs(&self) -> Vec<&WallRun> {
        let find_longest = |side: CompassDirection| self.site.runs.iter().copied().find(|run| run.compass == side);
        let mut runs: Vec<_> = CompassDirection::ALL.into_iter().filter_map(find_longest).collect();
        // Moving a long wall widens the room's short side, which is usually the limit.
        runs.sort_by_key(|run| (run.neighbors.is_empty(), -((run.get_length() / WALL_MOVE_STEP_MM) as i64)));
        runs
    }

    /// One wall, or else two that meet, with the least distance for each.
    fn find_wall_moves(&self) -> Option<Vec<(&WallRun, f64)>> {
        let runs = self.list_movable_runs();
        let is_square = |a: &WallRun, b: &WallRun| a.get_direction().dot(b.get_direction()).abs() < 0.5;
        let mut groups: Vec<Vec<&WallRun>> = runs.iter().map(|run| vec![*run]).collect();
        for (index, first) in runs.iter().enumerate() {
            groups.extend(runs[index + 1..].iter().filter(|run| is_square(first, run)).map(|run| vec![*first, *run]));
        }
        // An outer wall is the last resort, since it is structural or not the household's own.
        let has_outer_wall = |group: &Vec<&WallRun>| group.iter().any(|run| run.neighbors.is_empty());
        let mut trials: Vec<_> =
            WALL_MOVES_MM.iter().flat_map(|distance| groups.iter().map(move |it| (it, *distance))).collect();
        trials.sort_by_key(|(group, distance)| (has_outer_wall(group), (*distance * group.len() as f64 * 1.2) as i64));
        let candidates =
            trials.into_iter().map(|(group, distance)| Vec::from_iter(group.iter().map(|run| (*run, distance))));
        let mut moves = candidates.into_iter().find(|moves| self.is_sufficient_after(moves))?;
        for index in 0..moves.len() {
            let (mut invalid, mut valid) = (-1, (moves[index].1 / WALL_MOVE_STEP_MM) as i32);
            while valid - invalid > 1 {
                let middle = (invalid + valid + 1) / 2;
                moves[index].1 = f64::from(middle) * WALL_MOVE_STEP_MM;
                *(if self.is_sufficient_after(&moves) { &mut valid } else { &mut invalid }) = middle;
            }
            moves[index].1 = f64::from(valid) * WALL_MOVE_STEP_MM;
        }
        moves.retain(|(_, distance)| *distance > 0.0);
        (!moves.is_empty()).then_some(moves)
    }

    /// Whether it is enough to hang the doors that open into the room the other way.
    fn is_sufficient_with_doors_reversed(&self) -> bool {
        let (mut home, room) = (self.home.clone(), self.site.room);
        let doors = self.site.layout.plan().iter_room_openings(&room.id);
        let inward = doors.filter(|door| {
            door.leaves.iter().any(|leaf| room.contains(leaf.get_tip_position(45.0).midpoint(leaf.hinge)))
        });
        for door in inward {
            home.openings.get_mut(&door.id).into_iter().for_each(|opening| opening.swing = opening.swing.to_opposite());
        }
        home != self.home && self.is_sufficient(&home)
    }

    fn describe_move(&self, (run, distance): &(&WallRun, f64)) -> String {
        let length = self.home.settings.units.format_length(*distance);
        let destination = match &run.neighbors[..] {
            [] => "outwards".into(),
            [neighbor] => format!("into {}", format_definite_name(self.site.layout.get_room_name(neighbor))),
            _ => "into the rooms behind it".into(),
        };
        format!("the {} wall {length} {destination}", run.name)
    }
}

/// A sentence on how the essentials that `best` lacks would fit: by reversing the door or, for a wheelchair, by moving
/// a wall. `None` if it lacks none.
pub(super) fn suggest_building_change(
    home: &Home,
    site: &BathroomSite,
    requirements: &BathroomRequirements,
    best: &PartialLayout,
) -> Option<String> {
    let kinds: Vec<Kind> = requirements.main.iter().map(|(kind, _)| *kind).collect();
    let mut search =
        ChangeSearch { home: home.clone(), site, requirements: BathroomRequirements::from_essentials(&kinds) };
    let missing = format_list(&search.list_missing(best));
    if missing.is_empty() {
        return None;
    }
    search.home.items.retain(|id, _| site.layout.get_item(id).is_some());
    if search.is_sufficient_with_doors_reversed() {
        return Some(format!("To make room for {missing}, hang the door to open outwards."));
    }
    site.profile.turning?;
    Some(match search.find_wall_moves() {
        Some(moves) => {
            let moves: Vec<String> = moves.iter().map(|wall_move| search.describe_move(wall_move)).collect();
            format!("To make room for {missing}, move {}.", format_list(&moves))
        }
        None => {
            let limit = home.settings.units.format_length(WALL_MOVES_MM[WALL_MOVES_MM.len() - 1]);
            format!("No room for {missing}, even if a wall moved by {limit}. Use a larger room.")
        }
    })
}
