//! Where a dining table could stand: its poses in the empty room, and their scores next to a layout's other groups.

use std::rc::Rc;

use alcove_scene::Kind;
use glam::DVec2;

use super::MAX_PENALIZED_CROSSINGS;
use crate::{
    arrange::{
        MM_PER_METER,
        context::{SearchContext, TablePose},
        floor::RoomFloor,
        inventory::ItemCandidate,
        partial_layout::{ItemGroup, PartialLayout},
        rect::{OrientedRect, SIDES},
    },
    checks::{
        needs::supply::measure_door_distance,
        report::{
            MIN_ENTRANCE_DISTANCE_MM, MIN_ROUTE_GAP_MM,
            traffic::{
                TABLE_VIEW_GAP_RANGE_MM, measure_table_crowding, measure_table_door_proximity, measure_table_traffic,
            },
        },
    },
    primitives::polygon::Bounds,
};

/// The grid of poses: its smallest step, its steps across a larger room, and its most steps from the center.
const MIN_GRID_STEP_MM: f64 = 180.0;
const GRID_STEPS_PER_ROOM: f64 = 26.0;
const MAX_GRID_STEP_COUNT: i32 = 60;
const WALL_STEP_MM: f64 = 250.0;

const TUCKED_CHAIR_DEPTH_MM: f64 = 360.0;
pub(super) const COMFORTABLE_CLEARANCE_MM: f64 = 950.0;
const COMFORTABLE_CLEARANCE_BONUS: f64 = 3.0;
/// For the distance from the kitchen beyond `NEAR_KITCHEN_M`.
const KITCHEN_PENALTY_PER_M: f64 = 3.5;
const NEAR_KITCHEN_M: f64 = 3.0;
const WINDOW_PENALTY_PER_M: f64 = 1.5;
const CROSSING_PENALTY: f64 = 8.0;
/// For a main route that touches the chairs, and in addition for one through the table.
const MAIN_ROUTE_PENALTY: f64 = 13.0;
const ROUTE_THROUGH_TABLE_PENALTY: f64 = 16.0;
/// For chairs directly at a doorway. At an entrance, only the greater of the two applies.
const AT_DOOR_PENALTY: f64 = 32.0;
const AT_ENTRANCE_PENALTY: f64 = 35.0;
const BAY_BONUS: f64 = 6.0;
/// For a table with one long side against a wall: one for two, and a longer one.
const ALONG_WALL_PENALTIES: [f64; 2] = [6.0, 10.0];
/// A shorter table is for two. It looks lost unless it is within the distance of a wall or a kitchen unit, or in a bay.
const MAX_SMALL_TABLE_MM: f64 = 950.0;
const MAX_ANCHOR_DISTANCE_MM: f64 = 200.0;
/// A side is tested at this fraction of its half length from its middle, both ways.
const ANCHOR_PROBE_OFFSET_FRACTION: f64 = 0.6;
const ANCHOR_PROBE_HALF_WIDTH_MM: f64 = 20.0;
const UNANCHORED_PENALTY: f64 = 26.0;
/// For such a table in a zone of at least this area.
const MIN_ROOMY_AREA_M2: f64 = 20.0;
const UNDERSIZED_PENALTY: f64 = 10.0;
/// For a longer table that stands free in a living room, where it divides the floor that is left.
const FREESTANDING_PENALTY: f64 = 16.0;
/// For a freestanding table in a living room, if a direct path or the entry axis passes its chairs.
const IN_TRAFFIC_PENALTY: f64 = 34.0;

/// The floor at the table's ends and sides in which another item costs the third value, in points.
const NEIGHBOR_PENALTIES: [(f64, f64, f64); 2] = [(700.0, 1100.0, 5.0), (400.0, 900.0, 6.0)];
/// For chairs directly at the sofa, or at the floor between it and its focus: those of a table for two, and
/// those of any other.
const IN_SITTING_AREA_PENALTIES: [f64; 2] = [18.0, 30.0];
/// For a table to which food is carried past the sofa. That for two may be reached past the TV.
const BEYOND_SITTING_AREA_PENALTY: f64 = 20.0;

/// Whether one side of `rect` has a wall or a fixed item along most of its length. The corner of a wall is not enough.
fn is_anchored(floor: &RoomFloor, rect: &OrientedRect) -> bool {
    let is_backed = |face: OrientedRect| {
        let probe = OrientedRect { half_size: face.half_size.with_x(ANCHOR_PROBE_HALF_WIDTH_MM), ..face };
        SIDES.into_iter().all(|side| {
            let probe = probe.with_offset(side * face.half_size.x * ANCHOR_PROBE_OFFSET_FRACTION, 0.0);
            floor.measure_clearance(&probe, MAX_ANCHOR_DISTANCE_MM) < MAX_ANCHOR_DISTANCE_MM
        })
    };
    !floor.is_free(&rect.with_padding(MAX_ANCHOR_DISTANCE_MM, MAX_ANCHOR_DISTANCE_MM))
        && [*rect, rect.reverse_front(), rect.rotate_to_side(1.0), rect.rotate_to_side(-1.0)].into_iter().any(is_backed)
}

impl TablePose {
    /// The table with `depth` mm more on each side that has chairs.
    pub(super) fn add_chair_zone(&self, depth: f64) -> OrientedRect {
        match self.is_along_wall {
            true => self.rect.with_padding(0.0, depth / 2.0).with_offset(0.0, depth / 2.0),
            false => self.rect.with_padding(if self.is_circular { depth } else { 0.0 }, depth),
        }
    }

    /// The score for its kitchen, light, routes and part of the open plan.
    fn score_position(&self, context: &SearchContext) -> f64 {
        let (floor, rect, with_chairs) = (&context.floor, &self.rect, self.add_chair_zone(TUCKED_CHAIR_DEPTH_MM));
        let kitchen_distance_m = floor.kitchen.map_or(0.0, |kitchen| rect.center.distance(kitchen) / MM_PER_METER);
        let crossed = floor.direct_paths.iter().filter(|path| with_chairs.clip_line(path.segment).is_some());
        let padded = with_chairs.with_padding(MIN_ROUTE_GAP_MM, MIN_ROUTE_GAP_MM);
        let main_routes = floor.direct_paths.iter().filter(|it| it.is_main && padded.clip_line(it.segment).is_some());
        let (is_small, is_in_bay) = (rect.half_size.x * 2.0 < MAX_SMALL_TABLE_MM, floor.is_in_bay(rect.center));
        let is_freestanding = !context.inventory.is_outdoors && !is_anchored(floor, rect);
        let is_free_in_living_area = is_freestanding && floor.is_living_area(rect.center);
        let measure_gap = |line| with_chairs.measure_line_distance(line);
        let traffic_extent = match is_free_in_living_area {
            true => measure_table_traffic(&floor.direct_paths, floor.entry_axis, &measure_gap),
            false => 0.0,
        };
        let door_proximity = match context.inventory.is_outdoors {
            true => 0.0,
            false => measure_table_door_proximity(&floor.door_approaches, &measure_gap),
        };
        let is_at_entrance = floor
            .entrances
            .iter()
            .any(|(_, door)| measure_door_distance(door, &rect.get_corners()) < MIN_ENTRANCE_DISTANCE_MM);
        let is_comfortable = !self.is_along_wall && floor.is_free(&self.add_chair_zone(COMFORTABLE_CLEARANCE_MM));
        let is_roomy = floor.get_area_m2() >= MIN_ROOMY_AREA_M2 && context.zone.assignment.hosts_guests();
        let count_if = |condition: bool, points: f64| if condition { points } else { 0.0 };
        count_if(is_in_bay, BAY_BONUS)
            + count_if(is_comfortable, COMFORTABLE_CLEARANCE_BONUS)
            + context.score_outdoor_sun(rect.center)
            - count_if(self.is_along_wall, ALONG_WALL_PENALTIES[usize::from(!is_small)])
            - count_if(is_small && is_roomy, UNDERSIZED_PENALTY)
            - count_if(is_freestanding && is_small && !is_in_bay, UNANCHORED_PENALTY)
            - count_if(is_free_in_living_area && !is_small && !is_in_bay, FREESTANDING_PENALTY)
            - traffic_extent * IN_TRAFFIC_PENALTY
            - count_if(main_routes.clone().next().is_some(), MAIN_ROUTE_PENALTY)
            - count_if(
                main_routes.clone().any(|path| rect.clip_line(path.segment).is_some()),
                ROUTE_THROUGH_TABLE_PENALTY,
            )
            - count_if(is_at_entrance, AT_ENTRANCE_PENALTY).max(door_proximity * AT_DOOR_PENALTY)
            - floor.get_zoning_penalty(Kind::DiningTable, rect)
            - (kitchen_distance_m - NEAR_KITCHEN_M).max(0.0) * KITCHEN_PENALTY_PER_M
            - floor.get_window_distance_m(rect.center) * WINDOW_PENALTY_PER_M
            - crossed.count().min(MAX_PENALIZED_CROSSINGS) as f64 * CROSSING_PENALTY
    }

    /// The penalty in points for standing next to `group`. `None` if that leaves no floor for the chairs.
    pub(super) fn get_neighbor_penalty(&self, context: &SearchContext, group: &ItemGroup) -> Option<f64> {
        let is_occupied = |zone: OrientedRect| group.iter_obstacles().any(|item| item.rect.overlaps(&zone));
        let with_chairs = self.add_chair_zone(TUCKED_CHAIR_DEPTH_MM);
        if group.reserved_zones.iter().any(|zone| zone.overlaps(&with_chairs))
            || is_occupied(self.add_chair_zone(context.floor.clearances.behind_chair))
        {
            return None;
        }
        let add_gaps = |end: f64, side: f64| self.rect.with_padding(if self.is_circular { side } else { end }, side);
        let crowded = NEIGHBOR_PENALTIES.into_iter().take_while(|(end, side, _)| is_occupied(add_gaps(*end, *side)));
        let mut penalty: f64 = crowded.map(|(.., points)| points).sum();
        if let Some(area) = &group.sitting_area {
            let is_compact = self.rect.half_size.x * 2.0 < MAX_SMALL_TABLE_MM;
            let (_, max_gap) = TABLE_VIEW_GAP_RANGE_MM;
            if area.extent.overlaps(&with_chairs.with_padding(max_gap, max_gap)) {
                let measure_gap = |line| with_chairs.measure_line_distance(line);
                let crowding = measure_table_crowding(area.seat.get_corners(), area.view_distance, &measure_gap);
                penalty += crowding * IN_SITTING_AREA_PENALTIES[usize::from(!is_compact)];
            }
            let crossed_zones = if is_compact { &[area.seat, area.core][..] } else { &[area.extent] };
            let is_crossed =
                |start| crossed_zones.iter().any(|zone| zone.clip_line([start, self.rect.center]).is_some());
            if context.floor.kitchen.is_some_and(is_crossed) {
                penalty += BEYOND_SITTING_AREA_PENALTY;
            }
        }
        Some(penalty)
    }
}

/// The poses at which the empty room has floor for the chairs of `table`, the best first: on a grid, with one end
/// against a wall, and along a wall.
fn find_empty_room_poses(context: &SearchContext, table: &ItemCandidate, is_circular: bool) -> Rc<[TablePose]> {
    let (floor, size, mut poses) = (&context.floor, table.size, Vec::new());
    let mut add_pose = |rect: OrientedRect, is_along_wall: bool| {
        let pose = TablePose { score: 0.0, rect, is_circular, is_along_wall };
        if floor.is_free(&pose.add_chair_zone(floor.clearances.behind_chair))
            && floor.can_place(&pose.add_chair_zone(TUCKED_CHAIR_DEPTH_MM), 0.0)
        {
            poses.push(TablePose { score: pose.score_position(context), ..pose });
        }
    };
    let frame = OrientedRect::new(floor.shape.center, floor.axis.perp(), DVec2::ZERO);
    let bounds = Bounds::from_points(floor.iter_corner_points().map(|point| frame.to_local(point)));
    let step = MIN_GRID_STEP_MM.max(floor.shape.area.sqrt() / GRID_STEPS_PER_ROOM);
    let [max_x, max_y] =
        ((bounds.get_size() - size.y) / 2.0 / step).to_array().map(|count| (count as i32).min(MAX_GRID_STEP_COUNT));
    for (x, y) in (-max_x..=max_x).flat_map(|x| (-max_y..=max_y).map(move |y| (x, y))) {
        let local = bounds.get_center() + DVec2::new(x.into(), y.into()) * step;
        let center = frame.get_point(local.x, local.y);
        if context.circulation.is_walkable(center) {
            let fronts = [floor.axis.perp()].into_iter().chain((!is_circular).then_some(floor.axis));
            fronts.for_each(|front| add_pose(OrientedRect::new(center, front, size), false));
        }
    }
    if !is_circular {
        let (empty, rotated) =
            (PartialLayout::new(context), ItemCandidate { size: DVec2::new(size.y, size.x), ..*table });
        for pose in context.find_wall_poses(&empty, &rotated, MIN_GRID_STEP_MM) {
            add_pose(pose.rect.rotate_to_side(1.0), false);
        }
        for back in &floor.island_backs {
            let slack = (back.half_size.x - size.y / 2.0).max(0.0);
            for offset in [0.0, -slack, slack] {
                let start = back.get_point(offset, back.half_size.y + floor.wall_gap);
                add_pose(OrientedRect::from_back(start, back.front, rotated.size).rotate_to_side(1.0), false);
            }
        }
        context.find_wall_poses(&empty, table, WALL_STEP_MM).into_iter().for_each(|pose| add_pose(pose.rect, true));
    }
    poses.sort_by(|a, b| b.score.total_cmp(&a.score));
    poses.into()
}

/// The poses of `table` in the empty room, the best first. A fixed table has its own.
pub(super) fn list_table_poses(context: &SearchContext, table: &ItemCandidate, is_circular: bool) -> Rc<[TablePose]> {
    let mut cache = context.table_poses.borrow_mut();
    let poses = cache.entry(table.inventory_index).or_insert_with(|| match table.fixed_rect {
        Some(rect) => [TablePose { score: 0.0, rect, is_circular, is_along_wall: false }].into(),
        None => find_empty_room_poses(context, table, is_circular),
    });
    poses.clone()
}

/// Up to `max_count` of `poses` in their order, each at least `min_distance` mm from the earlier ones that face its way.
pub(super) fn thin_poses(
    poses: impl Iterator<Item = TablePose>,
    min_distance: f64,
    max_count: usize,
) -> Vec<TablePose> {
    const SAME_DIRECTION_MIN_COSINE: f64 = 0.7;
    let mut kept: Vec<TablePose> = Vec::new();
    for pose in poses {
        if kept.len() == max_count {
            break;
        }
        let is_near = |other: &TablePose| {
            other.rect.center.distance_squared(pose.rect.center) < min_distance * min_distance
                && other.rect.front.dot(pose.rect.front).abs() > SAME_DIRECTION_MIN_COSINE
        };
        if !kept.iter().any(is_near) {
            kept.push(pose);
        }
    }
    kept
}
