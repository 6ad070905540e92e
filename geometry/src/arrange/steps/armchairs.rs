//! Further seats: with the sofa, in a reading corner, or as a group of their own.

use alcove_scene::Kind;
use glam::DVec2;

use super::sofa::get_seat_rect;
use crate::arrange::{
    context::SearchContext,
    inventory::ItemCandidate,
    partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
    rect::{OrientedRect, SIDES},
    specs::ItemSpec,
};
use crate::checks::needs::supply::count_lounge_seats;

const ARMCHAIR: ItemSpec = ItemSpec::new(Kind::Armchair, 800, 820, 790);
const CANDIDATE_COUNT: usize = 2;
const SUBJECTS: &[Kind] = &[Kind::Armchair];

/// Without a coffee table, one is assumed in this zone in front of the sofa, less these insets.
const ASSUMED_TABLE_ZONE_MM: f64 = 1200.0;
const ASSUMED_TABLE_INSETS_MM: [f64; 2] = [600.0, 300.0];

/// A pose at one end of the coffee table.
struct SidePose {
    table_gap_mm: f64,
    /// Away from the sofa.
    forward_offset_mm: f64,
    /// The tangent of the angle by which it turns toward the sofa.
    turn_tangent: f64,
}

const SIDE_POSES: [SidePose; 4] = [
    SidePose { table_gap_mm: 560.0, forward_offset_mm: 250.0, turn_tangent: 0.3 },
    SidePose { table_gap_mm: 480.0, forward_offset_mm: 100.0, turn_tangent: 0.0 },
    SidePose { table_gap_mm: 700.0, forward_offset_mm: 350.0, turn_tangent: 0.4 },
    SidePose { table_gap_mm: 420.0, forward_offset_mm: 450.0, turn_tangent: 0.3 },
];
/// A side pose keeps this far from the table's center, out of the sofa's sight line.
const MIN_AXIS_DISTANCE_MM: f64 = 860.0;
const SIDE_SCORE: f64 = 14.0;
const TURN_BONUS_PER_TANGENT: f64 = 2.0;
const TABLE_GAP_MM_PER_POINT: f64 = 400.0;

// A pair opposite the sofa, where there is no TV.
const OPPOSITE_SCORE: f64 = 17.0;
const OPPOSITE_HALF_GAP_MM: f64 = 160.0;
const OPPOSITE_TABLE_GAP_MM: f64 = 520.0;

const LEG_ROOM_MM: f64 = 450.0;
/// For a seat that one of the household would otherwise lack.
const NEEDED_SEAT_BONUS: f64 = 20.0;
/// A seat that is not needed is worth less than this, so it is left out sooner than put in the way.
const DIRECT_PATH_PENALTY: f64 = 16.0;
/// A seat within this distance of a direct path is in the way.
const PATH_GAP_MM: f64 = 150.0;
/// The same for the approach to a door.
const DOOR_GAP_MM: f64 = 500.0;
/// An armchair nearer than these to the TV bench, a dining chair or its table crowds it.
const TV_GAP_MM: f64 = 400.0;
const DINING_CHAIR_GAP_MM: f64 = 550.0;
const DINING_TABLE_GAP_MM: f64 = 800.0;
const CROWDED_PENALTY: f64 = 12.0;
const NEIGHBOR_GAP_MM: f64 = 120.0;
const NEIGHBOR_PENALTY: f64 = 5.0;
const ACCESS_DEPTH_MM: f64 = 500.0;
const ACCESS_PADDING_MM: [f64; 2] = [450.0, 250.0];

// A reading corner.
/// A chair turned by 45° clears a wall at about this fraction of its width plus its depth.
const CORNER_DISTANCE_FRACTION: f64 = 0.36;
const CORNER_GAPS_MM: [f64; 3] = [40.0, 160.0, 330.0];
/// From a bay's window to the back of a chair.
const BAY_GAPS_MM: [f64; 3] = [130.0, 250.0, 400.0];
const CORNER_SCORE: f64 = 12.0;
const CORNER_WINDOW_PENALTY_PER_M: f64 = 3.0;
const CORNER_DAYLIGHT_DISTANCE_M: f64 = 1.2;
const CORNER_DAYLIGHT_BONUS: f64 = 1.0;
const CORNER_LEG_ROOM_MM: f64 = 600.0;
const CORNER_ACCESS_DEPTH_MM: f64 = 800.0;
const CORNER_COMFORT_ZONE_MM: f64 = 200.0;

const SIDE_TABLE: ItemSpec = ItemSpec::new(Kind::SideTable, 400, 400, 500);
const TABLE_GAP_MM: f64 = 60.0;
/// From a diagonal chair's back to its table's, which clears the wall.
const CORNER_TABLE_OFFSETS_MM: [f64; 2] = [420.0, 560.0];

// A second group.
const PAIR_SCORE: f64 = 24.0;
const PAIR_STEP_MM: f64 = 300.0;
const PAIR_TURN_TANGENT: f64 = 0.27;
/// The gap around each chair of a pair, which lets it turn.
const PAIR_GAP_MM: f64 = 130.0;
const PAIR_LEG_ROOM_MM: f64 = 900.0;
/// The floor that parts a pair from all other furniture.
const PAIR_SEPARATION_MM: f64 = 550.0;
/// A dining table is at least this far in front of a pair.
const PAIR_VIEW_MM: f64 = 1400.0;
const BAY_BONUS: f64 = 6.0;

const POUF: ItemSpec = ItemSpec::new(Kind::Pouf, 480, 480, 400);
const POUF_GAPS_MM: [f64; 2] = [120.0, 350.0];

fn count_missing_seats(context: &SearchContext, layout: &PartialLayout) -> u32 {
    let seat_count =
        layout.contents.items.iter().map(|item| count_lounge_seats(context.get_item(&item.candidate))).sum();
    context.zone.assignment.lounge_seat_count.saturating_sub(seat_count)
}

/// Whether a seat at `rect` stands on a walk between doorways, or on that from the kitchen to the table.
fn is_in_the_way(context: &SearchContext, layout: &PartialLayout, rect: &OrientedRect) -> bool {
    let padded = rect.with_padding(PATH_GAP_MM, PATH_GAP_MM);
    let serving_path = context.floor.kitchen.zip(layout.find_by_kind(Kind::DiningTable));
    context.is_on_direct_path(&padded)
        || context
            .floor
            .door_approaches
            .iter()
            .any(|approach| rect.measure_line_distance(approach.segment) < DOOR_GAP_MM)
        || serving_path.is_some_and(|(kitchen, table)| padded.clip_line([kitchen, table.rect.center]).is_some())
}

/// An armchair at either end of the coffee table, or opposite the sofa if there is no TV.
pub(super) fn generate_armchairs(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let Some(sofa) = layout.find_by_kind(Kind::Sofa) else { return Vec::new() };
    let (seat, has_tv) =
        (get_seat_rect(context, &sofa.candidate, &sofa.rect), layout.find_by_kind(Kind::TvBench).is_some());
    let assumed_table = seat
        .get_front_zone(ASSUMED_TABLE_ZONE_MM)
        .with_padding(-ASSUMED_TABLE_INSETS_MM[0], -ASSUMED_TABLE_INSETS_MM[1]);
    let table = layout.find_by_kind(Kind::CoffeeTable).map_or(assumed_table, |table| table.rect);
    let (mut groups, is_needed) = (Vec::new(), count_missing_seats(context, layout) > 0);
    // A second armchair matches the first.
    let twin = layout.find_by_kind(Kind::Armchair).map(|it| it.candidate).filter(|it| !context.is_existing(it));
    for chair in twin.map_or_else(|| context.rank_candidates(layout, ARMCHAIR, CANDIDATE_COUNT), |twin| vec![twin]) {
        let mut add_group = |rect: OrientedRect, base_score: f64| {
            if context.can_place(layout, &chair, &rect)
                && (chair.is_fixed() || context.floor.is_free(&rect.get_front_zone(LEG_ROOM_MM)))
            {
                let mut group = ItemGroup::new(PlacedCandidate::new(chair, rect), base_score);
                group.score += if is_needed { NEEDED_SEAT_BONUS } else { 0.0 };
                let is_near = |kind: Kind, gap: f64| {
                    layout.iter_by_kind(kind).any(|(_, it)| it.rect.overlaps(&rect.with_padding(gap, gap)))
                };
                group.add_penalty_if(
                    is_near(Kind::TvBench, TV_GAP_MM)
                        || is_near(Kind::Chair, DINING_CHAIR_GAP_MM)
                        || is_near(Kind::DiningTable, DINING_TABLE_GAP_MM),
                    CROWDED_PENALTY,
                );
                group.add_penalty_if(is_in_the_way(context, layout, &rect), DIRECT_PATH_PENALTY);
                group.add_penalty_if(
                    !layout.is_unoccupied(&rect.with_padding(NEIGHBOR_GAP_MM, NEIGHBOR_GAP_MM)),
                    NEIGHBOR_PENALTY,
                );
                group.access_zones.push(
                    rect.get_front_zone(ACCESS_DEPTH_MM).with_padding(ACCESS_PADDING_MM[0], ACCESS_PADDING_MM[1]),
                );
                group.add_reason_if(true, SUBJECTS, "The seats are close enough to talk.");
                groups.push(group);
            }
        };
        for side in SIDES {
            for SidePose { table_gap_mm, forward_offset_mm, turn_tangent } in SIDE_POSES {
                let x = (table.half_size.x + table_gap_mm).max(MIN_AXIS_DISTANCE_MM) + chair.size.y / 2.0;
                let front = (-seat.get_lateral_axis() * side - seat.front * turn_tangent).normalize();
                let score = SIDE_SCORE + turn_tangent * TURN_BONUS_PER_TANGENT - table_gap_mm / TABLE_GAP_MM_PER_POINT;
                add_group(OrientedRect::new(table.get_point(side * x, forward_offset_mm), front, chair.size), score);
            }
            if !has_tv {
                let (x, y) = (
                    chair.size.x / 2.0 + OPPOSITE_HALF_GAP_MM,
                    table.half_size.y + OPPOSITE_TABLE_GAP_MM + chair.size.y / 2.0,
                );
                add_group(OrientedRect::new(table.get_point(side * x, y), -seat.front, chair.size), OPPOSITE_SCORE);
            }
        }
    }
    groups
}

/// An armchair with a side table, set diagonally in a corner, preferably near a window.
pub(super) fn generate_reading_corners(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let mut groups = generate_bay_seats(context, layout);
    for chair in context.rank_candidates(layout, ARMCHAIR, CANDIDATE_COUNT) {
        for (corner, first_normal, second_normal) in context.iter_corners() {
            let (diagonal, min_distance) =
                (first_normal + second_normal, chair.size.element_sum() * CORNER_DISTANCE_FRACTION);
            let poses = CORNER_GAPS_MM.map(|gap| {
                OrientedRect::new(corner + diagonal * (min_distance + gap), diagonal.normalize(), chair.size)
            });
            let rect = poses.into_iter().find(|rect| context.can_place(layout, &chair, rect));
            groups.extend(rect.and_then(|rect| create_reading_seat(context, layout, chair, rect)));
        }
    }
    groups
}

/// An armchair with a side table, with its back to the middle window of a bay.
pub(super) fn generate_bay_seats(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let mut groups = Vec::new();
    for window in context.floor.iter_bay_windows() {
        for chair in context.rank_candidates(layout, ARMCHAIR, CANDIDATE_COUNT) {
            let poses = BAY_GAPS_MM.map(|gap| {
                OrientedRect::from_back(window.get_back_center() + window.front * gap, window.front, chair.size)
            });
            let mut free = poses.into_iter().filter(|rect| context.can_place(layout, &chair, rect));
            groups.extend(free.find_map(|rect| create_reading_seat(context, layout, chair, rect)));
        }
    }
    groups.iter_mut().for_each(|group| group.score += BAY_BONUS);
    groups
}

fn create_reading_seat(
    context: &SearchContext,
    layout: &PartialLayout,
    chair: ItemCandidate,
    rect: OrientedRect,
) -> Option<ItemGroup> {
    let (window_distance_m, leg_room) =
        (context.floor.get_window_distance_m(rect.center), rect.get_front_zone(CORNER_LEG_ROOM_MM));
    let mut group = ItemGroup::new(
        PlacedCandidate::new(chair, rect),
        CORNER_SCORE - window_distance_m * CORNER_WINDOW_PENALTY_PER_M,
    );
    let table = context
        .find_best_candidate(layout, SIDE_TABLE)
        .and_then(|table| place_corner_table(context, layout, &rect, table));
    if table.is_none() && !context.is_existing(&chair) {
        return None;
    }
    group.items.extend(table);
    group.reserved_zones.push(leg_room);
    group.access_zones.push(rect.get_front_zone(CORNER_ACCESS_DEPTH_MM));
    group.comfort_zones.push(rect.with_padding(CORNER_COMFORT_ZONE_MM, CORNER_COMFORT_ZONE_MM));
    let has_daylight = window_distance_m < CORNER_DAYLIGHT_DISTANCE_M;
    group.add_bonus_if(has_daylight, CORNER_DAYLIGHT_BONUS, SUBJECTS, "There is a chair to read in by the window.");
    context.floor.is_free(&leg_room).then_some(group)
}

fn place_corner_table(
    context: &SearchContext,
    layout: &PartialLayout,
    chair: &OrientedRect,
    table: ItemCandidate,
) -> Option<PlacedCandidate> {
    let mut poses = CORNER_TABLE_OFFSETS_MM.into_iter().flat_map(|offset| {
        SIDES.map(|side| chair.place_beside(side, TABLE_GAP_MM, table.size).with_offset(0.0, offset))
    });
    let rect = poses.find(|rect| context.can_place(layout, &table, rect))?;
    Some(PlacedCandidate::new(table, rect).with_parent(layout.get_next_index()))
}

/// Two armchairs turned toward a side table between them, along a wall or in a bay, apart from everything else.
pub(super) fn generate_seating_pairs(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let chairs = context.find_matching_set(layout, ARMCHAIR, SIDES.len());
    let (&[left, right], Some(table)) = (&chairs[..], context.find_best_candidate(layout, SIDE_TABLE)) else {
        return Vec::new();
    };
    if [left, right, table].iter().any(ItemCandidate::is_fixed) {
        return Vec::new();
    }
    let cell = left.size.max(right.size) + 2.0 * PAIR_GAP_MM;
    let outline = ItemCandidate { size: DVec2::new(2.0 * cell.x + table.size.x, cell.y), ..left };
    let create_group = |rect: OrientedRect| {
        let (floor, leg_room) = (&context.floor, rect.get_front_zone(PAIR_LEG_ROOM_MM));
        let is_apart = layout.is_unoccupied(&rect.with_padding(PAIR_SEPARATION_MM, PAIR_SEPARATION_MM));
        let faces_table =
            layout.contents.seated_zone.is_some_and(|zone| zone.overlaps(&rect.get_front_zone(PAIR_VIEW_MM)));
        if !is_apart || faces_table || !floor.is_free(&leg_room) || context.is_on_direct_path(&rect) {
            return None;
        }
        let [first, second] = [(left, SIDES[0]), (right, SIDES[1])].map(|(chair, side)| {
            let front = (rect.front - rect.get_lateral_axis() * side * PAIR_TURN_TANGENT).normalize();
            PlacedCandidate::new(
                chair,
                OrientedRect::new(rect.get_point(side * (cell.x + table.size.x) / 2.0, 0.0), front, chair.size),
            )
        });
        let score = PAIR_SCORE + context.score_outdoor_sun(rect.center)
            - floor.get_window_distance_m(rect.center) * CORNER_WINDOW_PENALTY_PER_M
            + if floor.is_in_bay(rect.center) || floor.is_in_niche(&rect) { BAY_BONUS } else { 0.0 };
        let mut group = ItemGroup::new(first, score);
        let between = PlacedCandidate::new(table, OrientedRect::new(rect.center, rect.front, table.size));
        group.items.extend([second, between].map(|item| item.with_parent(layout.get_next_index())));
        group.reserved_zones.push(leg_room);
        group.access_zones.push(leg_room);
        group.add_reason_if(true, SUBJECTS, "Two armchairs make a second place to sit.");
        Some(group)
    };
    context
        .find_wall_poses(layout, &outline, PAIR_STEP_MM)
        .into_iter()
        .filter_map(|pose| create_group(pose.rect))
        .collect()
}

/// A pouf at an end of the coffee table or of the sofa, if someone has no seat.
pub(super) fn generate_extra_seats(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let pouf = (count_missing_seats(context, layout) > 0).then(|| context.find_best_candidate(layout, POUF)).flatten();
    let neighbors =
        [Kind::CoffeeTable, Kind::Sofa, Kind::Armchair].into_iter().filter_map(|kind| layout.find_by_kind(kind));
    let mut groups = Vec::new();
    for (pouf, (rank, neighbor)) in pouf.into_iter().cycle().zip(neighbors.enumerate()) {
        for (gap, side) in POUF_GAPS_MM.into_iter().flat_map(|gap| SIDES.map(|side| (gap, side))) {
            let rect =
                neighbor.rect.place_beside(side, gap, pouf.size).with_offset(0.0, neighbor.rect.half_size.y / 2.0);
            if context.can_place(layout, &pouf, &rect) {
                let mut group =
                    ItemGroup::new(PlacedCandidate::new(pouf, rect), NEEDED_SEAT_BONUS + SIDE_SCORE - rank as f64);
                group.add_penalty_if(is_in_the_way(context, layout, &rect), DIRECT_PATH_PENALTY);
                groups.push(group);
            }
        }
    }
    groups
}
