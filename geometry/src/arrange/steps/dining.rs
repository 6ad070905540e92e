//! A dining table with its chairs.

use std::{f64::consts::TAU, ops::Range};

use alcove_scene::{Item, Kind, ShapeForm};
use glam::DVec2;

use super::table_poses::{COMFORTABLE_CLEARANCE_MM, list_table_poses, thin_poses};
use crate::arrange::{
    context::{SearchContext, TablePose},
    inventory::ItemCandidate,
    partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
    rect::OrientedRect,
    specs::ItemSpec,
    zone::MIN_HOSTING_SEAT_COUNT,
};

const CANDIDATE_COUNT: usize = 4;
/// The poses of each table that are scored in full: the best, and then others at least `SPREAD_MM` apart, in case the
/// best part of the room blocks a route.
const BEST_POSE_COUNT: usize = 5;
const SPREAD_POSE_COUNT: usize = 7;
const SPREAD_MM: f64 = 600.0;
/// A `TableLookahead` keeps this many poses of each table, at least this far apart.
const LOOKAHEAD_POSE_COUNT: usize = 60;
const LOOKAHEAD_SPACING_MM: f64 = 340.0;
/// The most that a group is charged for the poses that it takes from the table.
const MAX_LOOKAHEAD_PENALTY: f64 = 90.0;

// Seats.
const CHAIR: ItemSpec = ItemSpec::new(Kind::Chair, 460, 510, 800);
/// A round table with a larger ratio of width to depth is oval, and is seated like a rectangular one.
const MAX_ROUND_ASPECT_RATIO: f64 = 1.2;
const ROUND_FOR_SIX_MM: f64 = 1300.0;
const ROUND_FOR_FOUR_MM: f64 = 950.0;
const SEAT_WIDTH_MM: f64 = 590.0;
const MAX_SEAT_PITCH_MM: f64 = 680.0;
const MAX_SEATS_PER_SIDE: usize = 6;
/// Existing chairs may also take the table's two ends.
const END_SEAT_COUNT: usize = 2;
/// The length of a side that the table's legs take.
const LEG_ALLOWANCE_MM: f64 = 120.0;
const TUCK_DEPTH_MM: f64 = 170.0;
const ROUND_TUCK_DEPTH_MM: f64 = 90.0;
/// A tucked chair stops this far short of the table's center line.
const CENTER_LINE_GAP_MM: f64 = 20.0;
/// The floor that a seated person takes, from the table's edge.
const SEATED_DEPTH_MM: f64 = 520.0;
/// A chair's pull-out zone is inset by this at each end, so that it does not touch the table or the wall.
const PULL_OUT_INSET_MM: f64 = 5.0;
const CHAIR_BONUS: f64 = 1.5;
/// For each chair that one of the household needs.
const NEEDED_CHAIR_BONUS: f64 = 10.0;
const GUEST_CHAIR_BONUS: f64 = 4.0;
/// A table of at least this length seats someone at each end if the household needs it.
const MIN_END_SEAT_LENGTH_MM: f64 = 1350.0;
const END_SEAT_PENALTY: f64 = 2.0;

// The table's position.
const COMFORTABLE_END_CLEARANCE_MM: f64 = 600.0;
const NEAR_KITCHEN_DISTANCE_MM: f64 = 3000.0;
const MIN_WALL_TABLE_SEAT_COUNT: usize = 2;
const MAX_MEASURED_CLEARANCE_MM: f64 = 2400.0;
/// The cost of unequal clearances on opposite sides, and its value where one side is open beyond measurement.
const ASYMMETRY_MM_PER_POINT: f64 = 350.0;
const OPEN_SIDE_PENALTY: f64 = 1.5;
const MAX_SIDE_ASYMMETRY_PENALTY: f64 = 3.0;
const MAX_END_ASYMMETRY_PENALTY: f64 = 1.5;
/// With a smaller gap, the table's end is against the wall.
const UNUSABLE_END_GAP_MM: Range<f64> = 160.0..650.0;
const UNUSABLE_END_GAP_PENALTY: f64 = 4.0;
const LARGE_ROOM_M2: f64 = 22.0;
const END_AT_WALL_IN_LARGE_ROOM_PENALTY: f64 = 2.0;
/// For floor that is reached only by squeezing past the people at the table.
const CUT_OFF_PENALTY_PER_M2: f64 = 10.0;
const MAX_CUT_OFF_PENALTY: f64 = 14.0;
const RESERVED_END_MM: f64 = 250.0;
const ACCESS_DEPTH_MM: f64 = 1000.0;
const ACCESS_PADDING_MM: f64 = 450.0;

struct TableSeating {
    table: ItemCandidate,
    seat_count: usize,
    /// Whether the chairs form a circle, as opposed to two rows.
    is_circular: bool,
}

/// The poses that are left for the table, so that the groups placed before it are charged for taking the best.
pub(in crate::arrange) struct TableLookahead {
    /// The best first, with the score of their seats.
    poses: Vec<TablePose>,
}

impl TableLookahead {
    pub fn new(context: &SearchContext, layout: &PartialLayout, spec: ItemSpec) -> Self {
        let mut poses = Vec::new();
        for seating in list_seatings(context, layout, spec, true) {
            let free = seating.list_poses(context, layout).into_iter();
            poses.extend(thin_poses(free, LOOKAHEAD_SPACING_MM, LOOKAHEAD_POSE_COUNT).into_iter().map(|pose| {
                // Along a wall, at least one end takes a chair as well as the free side.
                let seat_count = if pose.is_along_wall { seating.seat_count / 2 + 1 } else { seating.seat_count };
                let seat_score: f64 = (1..=seat_count).map(|rank| CHAIR_BONUS + score_seat(context, rank)).sum();
                TablePose { score: pose.score + seat_score - seating.table.penalty, ..pose }
            }));
        }
        poses.sort_by(|a, b| b.score.total_cmp(&a.score));
        Self { poses }
    }

    /// The points that the table's best pose loses once `group` is placed.
    pub fn estimate_penalty(&self, context: &SearchContext, group: &ItemGroup) -> f64 {
        let (Some(best), mut penalty) = (self.poses.first(), MAX_LOOKAHEAD_PENALTY) else { return 0.0 };
        for pose in &self.poses {
            let loss = best.score - pose.score;
            if loss >= penalty {
                break;
            }
            penalty = pose.get_neighbor_penalty(context, group).map_or(penalty, |points| penalty.min(loss + points));
        }
        penalty
    }
}

/// The tables for `spec` that seat the household if `seats_household`, and otherwise the smaller ones.
fn list_seatings(
    context: &SearchContext,
    layout: &PartialLayout,
    spec: ItemSpec,
    seats_household: bool,
) -> Vec<TableSeating> {
    let diner_count = context.zone.assignment.diner_count as usize;
    let accepts = |item: &Item| (TableSeating::count_max_seats(item) >= diner_count) == seats_household;
    let to_seating = |table: ItemCandidate| {
        let (seat_count, is_circular) = TableSeating::count_side_seats(context.get_item(&table));
        TableSeating { table, seat_count, is_circular }
    };
    context.rank_candidates_where(layout, spec, &accepts, CANDIDATE_COUNT).into_iter().map(to_seating).collect()
}

/// The points for a table's seat number `rank`, from 1, for who sits on it.
fn score_seat(context: &SearchContext, rank: usize) -> f64 {
    let assignment = &context.zone.assignment;
    let is_for_hosting = assignment.hosts_guests() && rank <= MIN_HOSTING_SEAT_COUNT as usize;
    let guest_bonus = if is_for_hosting { GUEST_CHAIR_BONUS } else { 0.0 };
    guest_bonus + if rank <= assignment.diner_count as usize { NEEDED_CHAIR_BONUS } else { 0.0 }
}

/// The tables that seat the household, or else any smaller ones.
pub(super) fn generate_tables(
    context: &SearchContext,
    layout: &PartialLayout,
    spec: ItemSpec,
    base_score: f64,
) -> Vec<ItemGroup> {
    let diner_count = context.zone.assignment.diner_count as usize;
    let count_existing = |kind| context.inventory.iter_by_kind(kind).filter(|(_, entry)| entry.is_existing()).count();
    let spare_chair_count = count_existing(Kind::Chair).saturating_sub(count_existing(Kind::Desk));
    let mut groups = Vec::new();
    for seats_household in [true, false] {
        for seating in list_seatings(context, layout, spec, seats_household) {
            let own_chair_count = spare_chair_count.min(seating.seat_count + END_SEAT_COUNT);
            let max_seat_count = TableSeating::count_max_seats(context.get_item(&seating.table));
            let chair_count = match context.inventory.has_offer() {
                true => diner_count.clamp(seating.seat_count, max_seat_count).max(own_chair_count),
                false => own_chair_count,
            };
            let chairs = context.find_matching_set(layout, CHAIR, chair_count);
            let poses = seating.list_poses(context, layout);
            let (best, rest) = poses.split_at(poses.len().min(BEST_POSE_COUNT));
            let spread = [false, true].into_iter().flat_map(|is_along_wall| {
                let poses = rest.iter().copied().filter(|pose| pose.is_along_wall == is_along_wall);
                thin_poses(poses, SPREAD_MM, SPREAD_POSE_COUNT / if is_along_wall { 2 } else { 1 })
            });
            let create_group = |pose: TablePose| seating.create_group(context, layout, &pose, &chairs, base_score);
            groups.extend(best.iter().copied().chain(spread).filter_map(create_group));
        }
        if groups.iter().any(|group| group.items.len() > diner_count) {
            break;
        }
    }
    groups
}

impl TableSeating {
    /// The number of seats of `table` without those at its ends, and whether they form a circle.
    fn count_side_seats(table: &Item) -> (usize, bool) {
        let (width, depth) = (f64::from(table.size.width), f64::from(table.size.depth));
        let is_round = table.shape.form == ShapeForm::Round && width < depth * MAX_ROUND_ASPECT_RATIO;
        let seat_count = match width {
            width if is_round && width > ROUND_FOR_SIX_MM => 6,
            width if is_round && width > ROUND_FOR_FOUR_MM => 4,
            width => 2 * ((width / SEAT_WIDTH_MM) as usize).clamp(1, MAX_SEATS_PER_SIDE),
        };
        (seat_count, is_round && seat_count > 2)
    }

    fn count_max_seats(table: &Item) -> usize {
        let (seat_count, is_circular) = Self::count_side_seats(table);
        let has_end_seats = !is_circular && f64::from(table.size.width) >= MIN_END_SEAT_LENGTH_MM;
        seat_count + if has_end_seats { END_SEAT_COUNT } else { 0 }
    }

    /// The poses at which `layout` leaves floor for the chairs, the best first.
    fn list_poses(&self, context: &SearchContext, layout: &PartialLayout) -> Vec<TablePose> {
        let charge_neighbors = |pose: &TablePose| match self.table.is_fixed() {
            true => Some(*pose),
            false => {
                Some(TablePose { score: pose.score - pose.get_neighbor_penalty(context, &layout.contents)?, ..*pose })
            }
        };
        let mut poses = Vec::from_iter(
            list_table_poses(context, &self.table, self.is_circular).iter().filter_map(charge_neighbors),
        );
        poses.sort_by(|a, b| b.score.total_cmp(&a.score));
        poses
    }

    /// The point on the edge of the table at `rect` for seat `index`, and the unit vector away from the table.
    fn get_seat_position(&self, rect: &OrientedRect, index: usize) -> (DVec2, DVec2) {
        if self.is_circular {
            let outward = DVec2::from_angle(TAU * (index as f64 + 0.5) / self.seat_count as f64).rotate(rect.front);
            return (rect.center + outward * rect.half_size.x, outward);
        }
        let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        if index >= self.seat_count {
            return (rect.get_point(side * rect.half_size.x, 0.0), rect.get_lateral_axis() * side);
        }
        let seats_per_side = (self.seat_count / 2) as f64;
        let pitch = ((self.table.size.x - LEG_ALLOWANCE_MM) / seats_per_side).min(MAX_SEAT_PITCH_MM);
        let x = ((index / 2) as f64 - (seats_per_side - 1.0) / 2.0) * pitch;
        (rect.get_point(x, side * rect.half_size.y), rect.front * side)
    }

    fn create_group(
        &self,
        context: &SearchContext,
        layout: &PartialLayout,
        pose: &TablePose,
        chairs: &[ItemCandidate],
        base_score: f64,
    ) -> Option<ItemGroup> {
        let TablePose { rect, is_along_wall, .. } = *pose;
        let (floor, is_fixed) = (&context.floor, self.table.is_fixed());
        let mut group = ItemGroup::new(PlacedCandidate::new(self.table, rect), base_score + pose.score);
        let tuck_depth = if self.is_circular {
            ROUND_TUCK_DEPTH_MM
        } else {
            TUCK_DEPTH_MM.min(rect.half_size.y - CENTER_LINE_GAP_MM)
        };
        let position_count = self.seat_count + if self.is_circular { 0 } else { END_SEAT_COUNT };
        // Along a wall, the odd positions of the two rows are the wall's.
        for index in (0..position_count).filter(|it| !is_along_wall || *it >= self.seat_count || it.is_multiple_of(2)) {
            let Some(chair) = chairs.get(group.items.len() - 1) else { break };
            let (edge_point, outward) = self.get_seat_position(&rect, index);
            let chair_rect =
                OrientedRect::new(edge_point + outward * (chair.size.y / 2.0 - tuck_depth), -outward, chair.size);
            let zone_size = DVec2::new(chair.size.x, floor.clearances.behind_chair - 2.0 * PULL_OUT_INSET_MM);
            let pull_out_zone = OrientedRect::from_back(edge_point + outward * PULL_OUT_INSET_MM, outward, zone_size);
            if context.can_place_seat(layout, chair, &chair_rect, tuck_depth)
                && !group.items[1..].iter().any(|other| other.rect.overlaps(&chair_rect))
                && (floor.is_free(&pull_out_zone) && layout.is_unoccupied(&pull_out_zone) || is_fixed)
            {
                group.items.push(PlacedCandidate::new(*chair, chair_rect).with_parent(layout.get_next_index()));
                group.reserved_zones.push(pull_out_zone);
                group.score += score_seat(context, group.items.len() - 1)
                    + if index < self.seat_count { CHAIR_BONUS } else { -END_SEAT_PENALTY };
            } else if index < self.seat_count && !is_fixed {
                return None;
            }
        }
        if is_along_wall && group.items.len() <= chairs.len().min(MIN_WALL_TABLE_SEAT_COUNT) {
            return None;
        }
        let measure_gap = |face: OrientedRect| context.measure_clearance(layout, &face, MAX_MEASURED_CLEARANCE_MM);
        let (side_gaps, end_gaps) = (
            [rect, rect.reverse_front()].map(measure_gap),
            [rect.rotate_to_side(1.0), rect.rotate_to_side(-1.0)].map(measure_gap),
        );
        let get_asymmetry_penalty = |[a, b]: [f64; 2]| {
            if a.max(b) < MAX_MEASURED_CLEARANCE_MM {
                (a - b).abs() / ASYMMETRY_MM_PER_POINT
            } else {
                OPEN_SIDE_PENALTY
            }
        };
        group.score -= get_asymmetry_penalty(side_gaps).min(MAX_SIDE_ASYMMETRY_PENALTY)
            + get_asymmetry_penalty(end_gaps).min(MAX_END_ASYMMETRY_PENALTY);
        let end_gap = end_gaps[0].min(end_gaps[1]);
        group.add_penalty_if(UNUSABLE_END_GAP_MM.contains(&end_gap), UNUSABLE_END_GAP_PENALTY);
        group.add_penalty_if(
            end_gap < UNUSABLE_END_GAP_MM.start && floor.get_area_m2() > LARGE_ROOM_M2,
            END_AT_WALL_IN_LARGE_ROOM_PENALTY,
        );
        let faces = [rect, rect.reverse_front()].into_iter().take(if is_along_wall { 1 } else { 2 });
        group
            .access_zones
            .extend(faces.map(|face| face.get_front_zone(ACCESS_DEPTH_MM).with_padding(ACCESS_PADDING_MM, 0.0)));
        let end_padding = if self.is_circular { COMFORTABLE_CLEARANCE_MM } else { COMFORTABLE_END_CLEARANCE_MM };
        group.comfort_zones.push(rect.with_padding(end_padding, COMFORTABLE_CLEARANCE_MM));
        group.reserved_zones.push(rect.with_padding(RESERVED_END_MM, 0.0));
        let seated_zone = pose.add_chair_zone(SEATED_DEPTH_MM);
        if !is_fixed && !context.inventory.is_outdoors {
            let key = [seated_zone.center, seated_zone.get_point(seated_zone.half_size.x, seated_zone.half_size.y)];
            let mut cache = context.cut_off_areas.borrow_mut();
            let entry = cache.entry(key.map(|point| point.to_array().map(f64::to_bits)));
            let cut_off_m2 = *entry.or_insert_with(|| context.circulation.measure_cut_off_area(&seated_zone));
            group.score -= (cut_off_m2 * CUT_OFF_PENALTY_PER_M2).min(MAX_CUT_OFF_PENALTY);
        }
        group.seated_zone = Some(seated_zone);
        let reason = match floor.kitchen.is_some_and(|kitchen| rect.get_distance(kitchen) < NEAR_KITCHEN_DISTANCE_MM) {
            true => "The table is a few steps from the kitchen, and its chairs pull out.",
            false => "Every chair at the table pulls out.",
        };
        context.add_outdoor_sun_reason(rect.center, &mut group);
        group.add_reason_if(true, &[Kind::DiningTable], reason);
        Some(group)
    }
}
