//! Scores how well people can still move through a room as items are added.

use glam::DVec2;

use super::{
    MM_PER_METER,
    floor::RoomFloor,
    grid::{CellSet, MergedCellSet, RoomGrid},
    rect::OrientedRect,
};
use crate::plan::RoomShape;

const COMFORTABLE_WIDTH_MM: f64 = 880.0;
/// Widths to fall back on if the empty room is already narrower than a route should be.
const FALLBACK_WIDTHS_MM: [f64; 5] = [820.0, 720.0, 620.0, 540.0, 460.0];
/// A doorway's goal area is its landing, less this at the front and back, and shifted toward the door.
const DOORWAY_INSET_MM: f64 = 150.0;
const DOORWAY_SHIFT_MM: f64 = 80.0;
/// A person within this distance of touching a divider can cross it.
const DIVIDER_REACH_MM: f64 = 280.0;
/// Side of the start area in a room with no reachable doorway.
const CENTER_START_SIZE_MM: f64 = 300.0;
/// Distance that a path around the seating area keeps from it.
const SEATING_CLEARANCE_MM: f64 = 150.0;

const UNREACHABLE_PENALTY_PER_M2: f64 = 14.0;
/// For each doorway that is no longer reached at `COMFORTABLE_WIDTH_MM`.
const NARROW_ROUTE_PENALTY: f64 = 3.0;
/// For each doorway that is reached only through the seating area.
const ROUTE_THROUGH_SEATING_PENALTY: f64 = 7.0;
const MAX_PENALIZED_DOORWAYS: usize = 2;
/// For the length that furniture adds to the comfortable walk from the entry to a doorway: of a room that is lived in,
/// and of a balcony or a closet.
const MAIN_DETOUR_PENALTY_PER_M: f64 = 5.0;
const MINOR_DETOUR_PENALTY_PER_M: f64 = 2.5;
/// The range of that length that is charged for.
const DETOUR_RANGE_MM: (f64, f64) = (200.0, 1600.0);
const MAX_DETOUR_PENALTY: f64 = 12.0;

// Indices into `WalkableCells`.
const REQUIRED_INDEX: usize = 0;
const COMFORTABLE_INDEX: usize = 1;
const TURNING_INDEX: usize = 2;

/// What can be reached in the empty room. Every layout is compared with it.
pub(super) struct CirculationScorer {
    grid: RoomGrid,
    /// Half of the required width, of the comfortable width, and of a wheelchair's turning circle if one is needed.
    radii: Vec<f64>,
    start: CellSet,
    /// The doorways and fixtures that are reached at the required width.
    goals: Vec<CellSet>,
    /// The doorways that are reached at the comfortable width.
    doorways: Vec<CellSet>,
    /// The cells that are reached at the comfortable width.
    comfortable_cells: CellSet,
    walks: EntryWalks,
    pub empty_room_cells: WalkableCells,
    /// For each room of an open plan, which must stay passable by itself and not only through its neighbors.
    room_routes: Vec<RoomRoutes>,
    /// The rooms in which a wheelchair must still be able to turn.
    turning_rooms: Vec<CellSet>,
    /// Whether a wheelchair needs to turn, and cannot even in the empty zone.
    pub lacks_turning_space: bool,
}

/// The ways into one room of an open plan that the empty room connects.
struct RoomRoutes {
    /// Where a person can stand without crossing a divider.
    cells: CellSet,
    /// The smallest first.
    ways_in: Vec<CellSet>,
}

impl RoomRoutes {
    fn from_room(grid: &RoomGrid, floor: &RoomFloor, room: &RoomShape, doorways: &[CellSet], radius: f64) -> Self {
        let dividers = room.runs.iter().filter(|run| run.is_open()).map(|run| [run.start, run.end]);
        let barriers = Vec::from_iter(floor.barriers.iter().copied().chain(dividers.clone()));
        let cells = grid.find_walkable_cells(&[room], &floor.islands, &barriers, radius);
        let crossings =
            dividers.map(|edge| grid.rasterize_rect(&OrientedRect::from_edge(edge, radius + DIVIDER_REACH_MM)));
        let mut ways_in = Vec::from_iter(doorways.iter().cloned().chain(crossings).map(|way| way.intersect(&cells)));
        ways_in.retain(|way| grid.get_area_m2(way) > 0.0);
        ways_in.sort_by(|a, b| grid.get_area_m2(a).total_cmp(&grid.get_area_m2(b)));
        let count_reached = |start: &CellSet| {
            let reached = cells.flood_fill(start);
            (ways_in.iter().filter(|way| reached.intersects(way)).count(), reached)
        };
        if let Some((_, reached)) = ways_in.iter().rev().map(count_reached).max_by_key(|(count, _)| *count) {
            ways_in.retain(|way| reached.intersects(way));
        }
        Self { cells, ways_in }
    }

    fn is_passable(&self, walkable: &CellSet) -> bool {
        let Some((start, others)) = self.ways_in.split_first().filter(|(_, others)| !others.is_empty()) else {
            return true;
        };
        let reached = self.cells.intersect(walkable).flood_fill(start);
        others.iter().all(|way| reached.intersects(way))
    }
}

/// The comfortable walks from the zone's entry to its other doorways.
struct EntryWalks {
    start: MergedCellSet,
    goals: Vec<MergedCellSet>,
    /// For each of `goals`: the length in mm in the empty room, and the penalty for each further meter.
    lengths_and_rates: Vec<(f64, f64)>,
}

impl EntryWalks {
    /// `doorways` are the goal areas of `RoomFloor::landings`.
    fn new(grid: &RoomGrid, floor: &RoomFloor, doorways: &[CellSet], comfortable: &CellSet) -> Self {
        let get_distance = |index: &usize| floor.entry.map(|entry| floor.landings[*index].get_distance(entry) as i64);
        let entry_index = (0..doorways.len()).min_by_key(get_distance);
        let start = grid.merge_rows(entry_index.map_or(comfortable, |index| &doorways[index]));
        let others = Vec::from_iter((0..doorways.len()).filter(|index| Some(*index) != entry_index));
        let goals = Vec::from_iter(others.iter().map(|index| grid.merge_rows(&doorways[*index])));
        let get_rate = |index: &usize| {
            let mut paths = floor.direct_paths.iter().filter(|path| path.is_main);
            match paths.any(|path| floor.landings[*index].get_distance(path.segment[1]) == 0.0) {
                true => MAIN_DETOUR_PENALTY_PER_M,
                false => MINOR_DETOUR_PENALTY_PER_M,
            }
        };
        let lengths = grid.measure_walks(&grid.merge_rows(comfortable), &start, &goals);
        let walks = goals.into_iter().zip(lengths.into_iter().zip(others.iter().map(get_rate)));
        let (goals, lengths_and_rates) = walks.filter(|(_, (length, _))| length.is_finite()).unzip();
        Self { start, goals, lengths_and_rates }
    }

    /// The penalty in points for walking over `cells` in place of the empty room.
    fn get_detour_penalty(&self, grid: &RoomGrid, cells: &CellSet) -> f64 {
        let ((min, max), lengths) =
            (DETOUR_RANGE_MM, grid.measure_walks(&grid.merge_rows(cells), &self.start, &self.goals));
        let walks = lengths.iter().zip(&self.lengths_and_rates);
        let penalties =
            walks.map(|(length, (direct, rate))| ((length - direct).clamp(min, max) - min) / MM_PER_METER * rate);
        penalties.sum::<f64>().min(MAX_DETOUR_PENALTY)
    }
}

/// The walkable cells for each of `CirculationScorer::radii`.
#[derive(Clone)]
pub(super) struct WalkableCells(Vec<CellSet>);

impl CirculationScorer {
    pub fn from_floor(floor: &RoomFloor) -> Self {
        let grid = RoomGrid::new(floor.iter_corner_points(), floor.axis);
        let find_walkable =
            |width: f64| grid.find_walkable_cells(&floor.rooms, &floor.islands, &floor.barriers, width / 2.0);
        let get_goal_area =
            |landing: &OrientedRect| landing.with_padding(0.0, -DOORWAY_INSET_MM).with_offset(0.0, -DOORWAY_SHIFT_MM);
        let doorways: Vec<CellSet> =
            floor.landings.iter().map(|landing| grid.rasterize_rect(&get_goal_area(landing))).collect();

        // The widest route, and a doorway to start from, that reach the most doorways.
        let center = OrientedRect::new(floor.shape.center, floor.axis, DVec2::splat(CENTER_START_SIZE_MM));
        let (mut max_count, mut required_width, mut start) = (0, floor.clearances.route, grid.rasterize_rect(&center));
        'search: for width in [floor.clearances.route]
            .into_iter()
            .chain(FALLBACK_WIDTHS_MM.into_iter().filter(|it| *it < floor.clearances.route))
        {
            let walkable = find_walkable(width);
            for candidate in &doorways {
                let reached = walkable.flood_fill(candidate);
                let count = doorways.iter().filter(|doorway| reached.intersects(doorway)).count();
                if count > max_count {
                    (max_count, required_width, start) = (count, width, candidate.clone());
                }
                if count == doorways.len() {
                    break 'search;
                }
            }
        }

        let turning_cells = floor.clearances.turning_diameter.map(find_walkable);
        let rooms = floor.rooms.iter().map(|room| grid.rasterize_ring(&room.outer));
        let turning_rooms =
            Vec::from_iter(rooms.filter(|room| turning_cells.as_ref().is_some_and(|it| it.intersects(room))));
        let turning = floor.clearances.turning_diameter.filter(|_| !turning_rooms.is_empty());
        let widths: Vec<f64> =
            [required_width, COMFORTABLE_WIDTH_MM.max(required_width)].into_iter().chain(turning).collect();
        let cells = WalkableCells(widths.iter().map(|width| find_walkable(*width)).collect());
        let [reached, comfortable] = [REQUIRED_INDEX, COMFORTABLE_INDEX].map(|index| cells.0[index].flood_fill(&start));
        let fixture_zones = floor.fixture_zones.iter().map(|zone| grid.rasterize_rect(zone));
        let shared_rooms = floor.rooms.iter().filter(|_| floor.rooms.len() > 1);
        let room_routes = shared_rooms
            .map(|room| RoomRoutes::from_room(&grid, floor, room, &doorways, required_width / 2.0))
            .collect();
        Self {
            room_routes,
            walks: EntryWalks::new(&grid, floor, &doorways, &cells.0[COMFORTABLE_INDEX]),
            grid,
            radii: widths.iter().map(|width| width / 2.0).collect(),
            goals: doorways.iter().cloned().chain(fixture_zones).filter(|goal| reached.intersects(goal)).collect(),
            doorways: doorways.into_iter().filter(|doorway| comfortable.intersects(doorway)).collect(),
            comfortable_cells: comfortable,
            lacks_turning_space: turning_cells.is_some() && turning.is_none(),
            turning_rooms,
            start,
            empty_room_cells: cells,
        }
    }

    pub fn add_obstacle(&self, walkable: &mut WalkableCells, rect: &OrientedRect) {
        walkable
            .0
            .iter_mut()
            .zip(&self.radii)
            .for_each(|(cells, radius)| self.grid.remove_obstacle(cells, rect, *radius));
    }

    /// Keeps the comfortable routes, but not the required ones, out of `zone`.
    pub fn add_seated_zone(&self, walkable: &mut WalkableCells, zone: &OrientedRect) {
        self.grid.remove_obstacle(&mut walkable.0[COMFORTABLE_INDEX], zone, self.radii[COMFORTABLE_INDEX]);
    }

    /// The area in m² to which `zone` leaves no comfortable route in the empty room.
    pub fn measure_cut_off_area(&self, zone: &OrientedRect) -> f64 {
        let mut cells = self.comfortable_cells.clone();
        self.grid.remove_obstacle(&mut cells, zone, self.radii[COMFORTABLE_INDEX]);
        self.grid.get_area_difference_m2(&cells, &cells.flood_fill(&self.start))
    }

    /// Whether a person can stand at `point` in the empty room.
    pub fn is_walkable(&self, point: DVec2) -> bool {
        self.grid.has_cell_at(&self.empty_room_cells.0[REQUIRED_INDEX], point)
    }

    /// A score of at most 0, or `None` if a doorway, a fixture or one of `access_zones` cannot be reached.
    pub fn score_layout(
        &self,
        walkable: &WalkableCells,
        access_zones: &[OrientedRect],
        seating: Option<&OrientedRect>,
    ) -> Option<f64> {
        let required = &walkable.0[REQUIRED_INDEX];
        let reached = required.flood_fill(&self.start);
        let is_valid = walkable.0.get(TURNING_INDEX).is_none_or(|turning| {
            turning.intersects(&reached) && self.turning_rooms.iter().all(|room| turning.intersects(room))
        }) && self.goals.iter().all(|goal| reached.intersects(goal))
            && self.room_routes.iter().all(|room| room.is_passable(required))
            && access_zones.iter().all(|zone| self.grid.has_cell_in(&reached, zone));
        if !is_valid {
            return None;
        }
        let unreachable_m2 = self.grid.get_area_difference_m2(required, &reached);
        let count_unreachable = |cells: &CellSet| {
            if self.doorways.iter().all(|doorway| doorway.intersects_both(cells, &self.start)) {
                return 0.0;
            }
            let reached = cells.flood_fill(&self.start);
            self.doorways.iter().filter(|doorway| !reached.intersects(doorway)).count().min(MAX_PENALIZED_DOORWAYS)
                as f64
        };
        let detour_penalty = match self.walks.goals.is_empty() {
            true => 0.0,
            false => {
                let mut cells = walkable.0[COMFORTABLE_INDEX].clone();
                seating.iter().for_each(|seating| self.grid.remove_obstacle(&mut cells, seating, SEATING_CLEARANCE_MM));
                self.walks.get_detour_penalty(&self.grid, &cells)
            }
        };
        let through_seating_count = seating.map_or(0.0, |seating| {
            let mut cells = required.clone();
            self.grid.remove_obstacle(&mut cells, seating, SEATING_CLEARANCE_MM);
            count_unreachable(&cells)
        });
        let penalty = unreachable_m2 * UNREACHABLE_PENALTY_PER_M2
            + detour_penalty
            + count_unreachable(&walkable.0[COMFORTABLE_INDEX]) * NARROW_ROUTE_PENALTY
            + through_seating_count * ROUTE_THROUGH_SEATING_PENALTY;
        Some(-penalty)
    }
}
