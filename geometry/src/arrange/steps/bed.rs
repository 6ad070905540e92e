//! A bed with its bedside tables.

use alcove_scene::{Item, Kind, WallKind};
use glam::DVec2;

use super::PRIMARY_ITEM_SCORE;
use crate::arrange::{
    context::{SearchContext, WallPose},
    inventory::ItemCandidate,
    partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
    rect::{OrientedRect, SIDES},
    specs::{ItemSpec, SINGLE_BED},
};
use crate::checks::{
    needs::beds::{Sleeper, is_double_bed},
    report::traffic::{grade_window_overlap, measure_bed_door_proximity},
};

pub(super) const MIN_DOUBLE_WIDTH_MM: f64 = 1200.0;
const CANDIDATE_COUNT: usize = 3;
/// For a double bed where one is preferred, so that a single is only for a room in which none fits.
const DOUBLE_BED_BONUS: f64 = 45.0;
/// The same for a couple, to whom a single bed is of no use, even if it leaves floor for a wardrobe.
const COUPLE_BED_BONUS: f64 = 125.0;
const FACING_FOCUS_BONUS: f64 = 25.0;
const POSE_STEP_MM: f64 = 120.0;
/// For a single and a double bed with a long side against a wall and nothing behind the head.
const FREE_HEAD_PENALTIES: [f64; 2] = [9.0, 30.0];

const BEDSIDE_TABLE: ItemSpec = ItemSpec::new(Kind::BedsideTable, 460, 390, 520);
const NARROW_BEDSIDE_TABLE: ItemSpec = ItemSpec::new(Kind::BedsideTable, 320, 320, 520);
/// With less free wall than this, only `NARROW_BEDSIDE_TABLE` is tried.
const MIN_TABLE_SPACE_MM: f64 = 500.0;
const TABLE_GAP_MM: f64 = 30.0;
/// For the first bedside table, without which the bed has no lamp, and for the second.
const TABLE_BONUSES: [f64; 2] = [11.0, 5.0];
/// A table stands against the wall, or else out from it, in front of a radiator or a curtain.
const TABLE_WALL_OFFSETS_MM: [f64; 2] = [0.0, 300.0];
const OFFSET_TABLE_PENALTY: f64 = 3.0;
/// The comfort zone along the head: how much wider than the bed it is, and its depth.
const HEAD_ZONE_EXTRA_WIDTH_MM: f64 = 1400.0;
const HEAD_ZONE_DEPTH_MM: f64 = 400.0;

/// A side's clearance is measured without these lengths at the head, where the table stands, and at the foot.
const HEAD_INSET_MM: f64 = 550.0;
const FOOT_INSET_MM: f64 = 10.0;
const MAX_MEASURED_SIDE_MM: f64 = 2500.0;
const MAX_MEASURED_FOOT_MM: f64 = 1200.0;
const COMFORTABLE_SIDE_MM: f64 = 750.0;
const COMFORTABLE_FOOT_MM: f64 = 900.0;
const MIN_ACCESS_DEPTH_MM: f64 = 700.0;

const UNDER_WINDOW_PENALTY: f64 = 32.0;
const AT_DOOR_PENALTY: f64 = 9.0;
const DOOR_IN_VIEW_BONUS: f64 = 3.0;
const DOOR_DISTANCE_MM_PER_POINT: f64 = 1000.0;
const MAX_DOOR_DISTANCE_BONUS: f64 = 3.0;
const KITCHEN_DISTANCE_MM_PER_POINT: f64 = 500.0;
const MAX_KITCHEN_DISTANCE_BONUS: f64 = 8.0;

const DOUBLE_BOTH_SIDES_BONUS: f64 = 22.0;
/// A double bed with a wider gap on its unusable side is not against the wall.
const DOUBLE_MAX_WALL_GAP_MM: f64 = 60.0;
const DOUBLE_UNUSABLE_GAP_PENALTY: f64 = 4.0;
/// For a second side that is narrower than a route.
const NARROW_SIDE_PENALTY: f64 = 5.0;
/// A person can pass sideways between the foot of a double bed and a wall that is this far away.
const MIN_FOOT_PASSAGE_MM: f64 = 480.0;
const NARROW_FOOT_PENALTY: f64 = 7.0;
const CLEARANCE_MM_PER_POINT: f64 = 200.0;
const MAX_REWARDED_SIDE_MM: f64 = 800.0;
const MAX_REWARDED_FOOT_MM: f64 = 1000.0;
const OFF_CENTER_MM_PER_POINT: f64 = 300.0;
const MAX_OFF_CENTER_MM: f64 = 900.0;

const SINGLE_MAX_WALL_GAP_MM: f64 = 160.0;
const SINGLE_ALONG_WALL_BONUS: f64 = 8.0;
const SINGLE_UNUSABLE_GAP_PENALTY: f64 = 8.0;
const SINGLE_BOTH_SIDES_PENALTY: f64 = 4.0;

const SOLID_WALL_REASON: &str = "The bed's head is on a solid wall.";

pub(super) fn generate_beds(context: &SearchContext, layout: &PartialLayout, spec: ItemSpec) -> Vec<ItemGroup> {
    let table_sets =
        [BEDSIDE_TABLE, NARROW_BEDSIDE_TABLE].map(|spec| context.find_matching_set(layout, spec, SIDES.len()));
    let mut groups = Vec::new();
    let prefers_double = f64::from(spec.size.width) >= MIN_DOUBLE_WIDTH_MM;
    let mut beds =
        context.rank_candidates_where(layout, spec, &|item| is_double_bed(item) == prefers_double, CANDIDATE_COUNT);
    if prefers_double && !beds.iter().any(|bed| context.is_existing(bed)) {
        // The ranking skips frames of about the same width, so in a tight room the shortest is tried as well.
        if context.zone.assignment.is_compact {
            let doubles =
                context.inventory.list_offered(&[Kind::Bed], &|item| spec.accepts_item(item) && is_double_bed(item));
            let min_length = doubles.iter().map(|bed| bed.size.y).fold(f64::MAX, f64::min);
            let is_shortest = |item: &Item| is_double_bed(item) && f64::from(item.size.depth) <= min_length;
            beds.extend(context.rank_candidates_where(layout, spec, &is_shortest, 1));
        }
        beds.extend(context.rank_candidates_where(layout, SINGLE_BED, &|_| true, 1));
    }
    for bed in beds {
        let find_poses = |outline: &ItemCandidate| {
            let poses = context.find_wall_poses(layout, outline, POSE_STEP_MM).into_iter();
            poses.filter(|pose| pose.run.kind == WallKind::Solid)
        };
        let create_group = |pose: WallPose| create_bed_group(context, layout, bed, &pose, &table_sets);
        groups.extend(find_poses(&bed).filter_map(create_group));
        // Between a door and a glazed wall, a bed may have no corner. A double bed lies lengthwise only as a last resort.
        let (assignment, is_double) = (&context.zone.assignment, is_double_bed(context.get_item(&bed)));
        let allows_free_head = assignment.is_compact || !prefers_double && !is_double;
        if allows_free_head && assignment.lounge_seat_count == 0 && !bed.is_fixed() {
            let poses = find_poses(&ItemCandidate { size: DVec2::new(bed.size.y, bed.size.x), ..bed })
                .flat_map(|pose| SIDES.map(|side| WallPose { rect: pose.rect.rotate_to_side(side), ..pose }));
            for mut group in poses.filter_map(create_group) {
                group.score -= FREE_HEAD_PENALTIES[usize::from(is_double)];
                group.reasons.retain(|reason| reason.text != SOLID_WALL_REASON);
                groups.push(group);
            }
        }
    }
    let is_for_couple = prefers_double && context.zone.assignment.sleepers.contains(&Sleeper::Couple);
    let double_bonus = if is_for_couple { COUPLE_BED_BONUS } else { DOUBLE_BED_BONUS };
    for group in &mut groups {
        let bed = &group.items[0];
        let faces_focus =
            context.zone.assignment.lounge_seat_count == 0 && context.measure_focus_offset(&bed.rect).is_some();
        group.score += if is_double_bed(context.get_item(&bed.candidate)) { double_bonus } else { 0.0 }
            + if faces_focus { FACING_FOCUS_BONUS } else { 0.0 };
    }
    groups
}

fn create_bed_group(
    context: &SearchContext,
    layout: &PartialLayout,
    bed: ItemCandidate,
    pose: &WallPose,
    table_sets: &[Vec<ItemCandidate>; 2],
) -> Option<ItemGroup> {
    let (floor, rect) = (&context.floor, pose.rect);
    let [required_wide, required_narrow] = floor.clearances.bed_sides;
    let inset = rect
        .with_padding(0.0, -(HEAD_INSET_MM + FOOT_INSET_MM) / 2.0)
        .with_offset(0.0, (HEAD_INSET_MM - FOOT_INSET_MM) / 2.0);
    let gaps = SIDES.map(|side| context.measure_clearance(layout, &inset.rotate_to_side(side), MAX_MEASURED_SIDE_MM));
    let (narrow_gap, wide_gap) = (gaps[0].min(gaps[1]), gaps[0].max(gaps[1]));
    if wide_gap < required_wide && !bed.is_fixed() {
        return None;
    }
    let foot_gap = context.measure_clearance(layout, &rect, MAX_MEASURED_FOOT_MM);
    let is_foot_narrow = foot_gap < floor.clearances.route;
    let allows_narrow_foot = bed.size.x >= MIN_DOUBLE_WIDTH_MM && floor.clearances.turning_diameter.is_none();
    let has_both_sides =
        narrow_gap >= required_narrow && (!is_foot_narrow || allows_narrow_foot && foot_gap >= MIN_FOOT_PASSAGE_MM);
    let mut group = ItemGroup::new(PlacedCandidate::new(bed, rect), PRIMARY_ITEM_SCORE);
    for (side, gap) in SIDES.into_iter().zip(gaps) {
        if gap < required_narrow || !(has_both_sides || gap == wide_gap) {
            continue;
        }
        let (face, required) =
            (inset.rotate_to_side(side), if gap == wide_gap { required_wide.min(gap) } else { required_narrow });
        group.reserved_zones.push(face.get_front_zone(required));
        group.comfort_zones.push(face.get_front_zone(gap.min(COMFORTABLE_SIDE_MM)));
        // A side narrower than a route is entered sideways, from the floor at the foot.
        let access_zone = match gap < floor.clearances.route {
            true => rect.get_front_zone(MIN_ACCESS_DEPTH_MM).with_offset(side * rect.half_size.x, 0.0),
            false => face.get_front_zone(required.max(MIN_ACCESS_DEPTH_MM)),
        };
        group.access_zones.extend((gap == wide_gap || !is_foot_narrow).then_some(access_zone));
        // The narrower side selects the size, so that the two tables match.
        let space = if has_both_sides { narrow_gap.min(pose.get_min_slack()) } else { gap };
        let table_count = group.items.len() - 1;
        if table_count > 0 && bed.size.x < MIN_DOUBLE_WIDTH_MM {
            continue;
        }
        let tables =
            table_sets.iter().filter_map(|set| set.get(table_count)).skip(usize::from(space < MIN_TABLE_SPACE_MM));
        let mut tables = TABLE_WALL_OFFSETS_MM.into_iter().flat_map(|offset| {
            tables.clone().map(move |table| {
                let pose = rect.place_beside(side, TABLE_GAP_MM, table.size).with_offset(0.0, offset);
                (PlacedCandidate::new(*table, pose), offset > 0.0)
            })
        });
        if let Some((table, is_offset)) = tables.find(|(it, _)| context.can_place(layout, &it.candidate, &it.rect)) {
            group.items.push(table.with_parent(layout.get_next_index()));
            group.score += TABLE_BONUSES[table_count];
            group.add_penalty_if(is_offset, OFFSET_TABLE_PENALTY);
        }
    }
    let (window_extent, subjects) =
        (grade_window_overlap(floor.measure_window_overlap(&rect), bed.size.x), &[Kind::Bed]);
    group.score -= window_extent * UNDER_WINDOW_PENALTY;
    group.add_reason_if(window_extent == 0.0, subjects, SOLID_WALL_REASON);
    if bed.size.x >= MIN_DOUBLE_WIDTH_MM {
        group.add_bonus_if(
            has_both_sides,
            DOUBLE_BOTH_SIDES_BONUS,
            subjects,
            "There is room on both sides of the bed.",
        );
        group.add_penalty_if(has_both_sides && narrow_gap < floor.clearances.route, NARROW_SIDE_PENALTY);
        group.add_penalty_if(has_both_sides && is_foot_narrow, NARROW_FOOT_PENALTY);
        group.add_penalty_if(!has_both_sides && narrow_gap > DOUBLE_MAX_WALL_GAP_MM, DOUBLE_UNUSABLE_GAP_PENALTY);
        group.score += narrow_gap.min(MAX_REWARDED_SIDE_MM) / CLEARANCE_MM_PER_POINT
            + foot_gap.min(MAX_REWARDED_FOOT_MM) / CLEARANCE_MM_PER_POINT
            - pose.get_center_offset().min(MAX_OFF_CENTER_MM) / OFF_CENTER_MM_PER_POINT;
        group.reserved_zones.extend(has_both_sides.then(|| rect.get_front_zone(floor.clearances.route.min(foot_gap))));
        group.comfort_zones.push(rect.get_front_zone(foot_gap.min(COMFORTABLE_FOOT_MM)));
        let head_zone_size = DVec2::new(bed.size.x + HEAD_ZONE_EXTRA_WIDTH_MM, HEAD_ZONE_DEPTH_MM);
        group.comfort_zones.push(OrientedRect::from_back(rect.get_back_center(), rect.front, head_zone_size));
    } else {
        let is_along_wall = narrow_gap < SINGLE_MAX_WALL_GAP_MM;
        let reason = "The bed lies along the wall, which leaves the middle of the floor free.";
        group.add_bonus_if(is_along_wall, SINGLE_ALONG_WALL_BONUS, subjects, reason);
        group.add_penalty_if(!has_both_sides && !is_along_wall, SINGLE_UNUSABLE_GAP_PENALTY);
        group.add_penalty_if(has_both_sides, SINGLE_BOTH_SIDES_PENALTY);
    }
    group.score -= measure_bed_door_proximity(&floor.door_approaches, rect.get_back_center()) * AT_DOOR_PENALTY;
    if let Some(door) = floor.entry {
        group.add_bonus_if(
            rect.to_local(door).y > 0.0,
            DOOR_IN_VIEW_BONUS,
            subjects,
            "The door can be seen from the bed.",
        );
        group.score +=
            (door.distance(rect.get_back_center()) / DOOR_DISTANCE_MM_PER_POINT).min(MAX_DOOR_DISTANCE_BONUS);
    }
    if let Some(kitchen) = floor.kitchen.filter(|_| !floor.kitchen_floor.is_empty()) {
        group.score += (rect.get_distance(kitchen) / KITCHEN_DISTANCE_MM_PER_POINT).min(MAX_KITCHEN_DISTANCE_BONUS);
    }
    Some(group)
}
