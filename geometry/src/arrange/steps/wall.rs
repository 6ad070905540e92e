//! Items that stand with their backs to a wall: storage and desks.

use std::ops::Range;

use alcove_scene::{Kind, RoomType};

use crate::arrange::{
    context::{SearchContext, WallPose},
    inventory::ItemCandidate,
    partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
    rect::{OrientedRect, SIDES},
    specs::DESK_CHAIR,
};

/// Distance between poses along a wall: for a desk or a wardrobe, and for anything else.
const FINE_STEP_MM: f64 = 300.0;
const COARSE_STEP_MM: f64 = 700.0;

// The floor in front.
const MAX_MEASURED_FRONT_MM: f64 = 1200.0;
const COMFORTABLE_FRONT_MM: f64 = 900.0;
const UNCOMFORTABLE_FRONT_PENALTY: f64 = 3.0;
const INSUFFICIENT_FRONT_PENALTY: f64 = 8.0;
/// The access zone extends this far beyond the required clearance.
const ACCESS_EXTRA_DEPTH_MM: f64 = 150.0;

// The gap to the nearer side wall, measured without this much of the item's front and back.
const SIDE_GAP_INSET_MM: f64 = 10.0;
const MAX_MEASURED_SIDE_GAP_MM: f64 = 500.0;
/// An item with a smaller side gap is in the corner.
const MAX_CORNER_GAP_MM: f64 = 90.0;
const UNUSABLE_GAP_MM: Range<f64> = MAX_CORNER_GAP_MM..330.0;
const UNUSABLE_GAP_PENALTY: f64 = 2.5;
/// An item within this distance of the middle of its span is centered.
const MAX_CENTERED_OFFSET_MM: f64 = 30.0;
const OFF_CENTER_MM_PER_POINT: f64 = 300.0;
const MAX_OFF_CENTER_MM: f64 = 900.0;

// Other items and routes.
const NEIGHBOR_GAP_MM: f64 = 280.0;
const NEIGHBOR_PENALTY: f64 = 4.0;
const DIRECT_PATH_PENALTY: f64 = 3.0;
/// For an item within the second length in mm of a main route.
const MAIN_ROUTE_PENALTY: f64 = 7.0;
const MAIN_ROUTE_GAP_MM: f64 = 200.0;
/// Another item shares the wall if it is this parallel and this near.
const SHARED_WALL_MIN_COSINE: f64 = 0.99;
const SHARED_WALL_DISTANCE_MM: f64 = 1300.0;
const SHARED_WALL_PENALTY: f64 = 2.5;
const MAX_SHALLOW_DEPTH_MM: f64 = 400.0;
const SHALLOW_SHARED_WALL_PENALTY: f64 = 6.0;
const UNDER_WINDOW_PENALTY: f64 = 6.0;
const MAX_UNDER_WINDOW_HEIGHT_MM: f64 = 600.0;
const MIN_HALL_PASSAGE_MM: f64 = 1050.0;
const NICHE_BONUS: f64 = 6.0;
/// The floor for a piano's stool and its player.
const PIANO_CLEARANCE_MM: f64 = 900.0;
/// Sun and drafts put a piano out of tune, so it gains a point for each meter from a window, up to this.
const PIANO_WINDOW_DISTANCE_M: f64 = 2.0;

// Tall items belong in dark corners.
const MIN_TALL_HEIGHT_MM: f64 = 1400.0;
const WARDROBE_OUT_OF_CORNER_PENALTY: f64 = 6.0;
const TALL_OUT_OF_CORNER_PENALTY: f64 = 1.5;
const MAX_TALL_OFF_CENTER_MM: f64 = 600.0;
const TALL_WINDOW_DISTANCE_MM: f64 = 700.0;
const TALL_NEAR_WINDOW_PENALTY: f64 = 8.0;
const TALL_DOORWAY_DISTANCE_MM: f64 = 500.0;
const TALL_NEAR_DOORWAY_PENALTY: f64 = 3.0;
/// A tall item loses one point for each meter by which a window is nearer than this.
const TALL_PREFERRED_WINDOW_DISTANCE_M: f64 = 2.5;

const SIDEBOARD_TABLE_DISTANCE_MM: f64 = 2300.0;
const SIDEBOARD_NEAR_TABLE_BONUS: f64 = 3.0;

/// Added to the clearance behind a dining chair, for a desk's.
const DESK_EXTRA_CLEARANCE_MM: f64 = 100.0;
/// An existing desk is accepted with this much less clearance.
const EXISTING_DESK_TOLERANCE_MM: f64 = 200.0;
const DESK_WINDOW_PENALTY_PER_M: f64 = 3.0;
const DESK_DAYLIGHT_DISTANCE_M: f64 = 1.3;
const DESK_DAYLIGHT_BONUS: f64 = 1.0;
const DESK_OFF_CENTER_PENALTY: f64 = 1.5;
const DESK_ACCESS_DEPTH_MM: f64 = 1100.0;
const DESK_ACCESS_PADDING_MM: f64 = 350.0;
const CHAIR_TUCK_DEPTH_MM: f64 = 180.0;
/// A fixed chair belongs to a desk if it is within this distance of its front.
const MAX_CHAIR_DISTANCE_MM: f64 = 700.0;

/// An item that is not `is_needed` keeps off the windows, and leaves a comfortable passage.
pub(super) fn generate_wall_items(
    context: &SearchContext,
    layout: &PartialLayout,
    candidates: &[ItemCandidate],
    base_score: f64,
    is_needed: bool,
) -> Vec<ItemGroup> {
    let desk = candidates.first().filter(|candidate| candidate.kind == Kind::Desk);
    let chair = desk.and_then(|desk| find_desk_chair(context, layout, desk.fixed_rect));
    let mut groups = Vec::new();
    for candidate in candidates {
        let step = if matches!(candidate.kind, Kind::Desk | Kind::Wardrobe) { FINE_STEP_MM } else { COARSE_STEP_MM };
        let mut poses = context.find_wall_poses(layout, candidate, step);
        poses.retain(|pose| is_needed || has_floor_to_spare(context, layout, candidate, &pose.rect));
        groups.extend(
            poses
                .iter()
                .filter_map(|pose| create_wall_item_group(context, layout, *candidate, pose, base_score, chair)),
        );
    }
    groups
}

fn has_floor_to_spare(
    context: &SearchContext,
    layout: &PartialLayout,
    candidate: &ItemCandidate,
    rect: &OrientedRect,
) -> bool {
    let passage = match context.zone.purpose {
        purpose if purpose.is_ancillary() || purpose == RoomType::Balcony => return true,
        RoomType::Hall => MIN_HALL_PASSAGE_MM,
        _ => COMFORTABLE_FRONT_MM,
    };
    let passage = passage.max(context.floor.clearances.landing);
    let is_low = candidate.kind == Kind::Desk || candidate.height < MAX_UNDER_WINDOW_HEIGHT_MM;
    (is_low || !context.floor.is_under_window(rect)) && context.measure_clearance(layout, rect, passage) >= passage
}

/// The chair for a desk, whose pose is `fixed_desk` if it is fixed. A fixed chair serves only the desk that it is at.
fn find_desk_chair(
    context: &SearchContext,
    layout: &PartialLayout,
    fixed_desk: Option<OrientedRect>,
) -> Option<ItemCandidate> {
    let is_fixed_elsewhere = |index: usize| {
        let fixed_chair = context.inventory.create_candidate(index, 0.0).fixed_rect;
        fixed_chair.is_some_and(|chair| {
            fixed_desk.is_none_or(|desk| !desk.get_front_zone(MAX_CHAIR_DISTANCE_MM).overlaps(&chair))
        })
    };
    context
        .inventory
        .rank_candidates(DESK_CHAIR, &|index| layout.is_used(index) || is_fixed_elsewhere(index), &|_| true, 1)
        .pop()
}

/// The depth in mm of the floor needed to use an item of `kind`.
pub(in crate::arrange) fn get_front_clearance(context: &SearchContext, kind: Kind) -> f64 {
    match kind {
        Kind::Desk => context.floor.clearances.behind_chair + DESK_EXTRA_CLEARANCE_MM,
        Kind::Piano => PIANO_CLEARANCE_MM.max(context.floor.clearances.storage),
        Kind::Plant | Kind::FloorLamp | Kind::SideTable | Kind::Pouf | Kind::Other => 0.0,
        _ => context.floor.clearances.storage,
    }
}

fn create_wall_item_group(
    context: &SearchContext,
    layout: &PartialLayout,
    candidate: ItemCandidate,
    pose: &WallPose,
    base_score: f64,
    chair: Option<ItemCandidate>,
) -> Option<ItemGroup> {
    let (floor, rect, required) = (&context.floor, pose.rect, get_front_clearance(context, candidate.kind));
    let clearance = context.measure_clearance(layout, &rect, MAX_MEASURED_FRONT_MM);
    let is_existing_desk = candidate.kind == Kind::Desk && candidate.reuse_bonus > 0.0;
    if clearance < required - if is_existing_desk { EXISTING_DESK_TOLERANCE_MM } else { 0.0 } && !candidate.is_fixed() {
        return None;
    }
    let base_score = base_score - if clearance < COMFORTABLE_FRONT_MM { UNCOMFORTABLE_FRONT_PENALTY } else { 0.0 };
    let mut group = ItemGroup::new(PlacedCandidate::new(candidate, rect), base_score);
    group.add_penalty_if(clearance < required && !candidate.is_fixed(), INSUFFICIENT_FRONT_PENALTY);
    if required > 0.0 {
        group.reserved_zones.push(rect.get_front_zone(required.min(clearance)));
        group.comfort_zones.push(rect.get_front_zone(COMFORTABLE_FRONT_MM));
        group.access_zones.push(rect.get_front_zone(required + ACCESS_EXTRA_DEPTH_MM));
    }
    let inset = rect.with_padding(0.0, -SIDE_GAP_INSET_MM);
    let [left_gap, right_gap] =
        SIDES.map(|side| floor.measure_clearance(&inset.rotate_to_side(side), MAX_MEASURED_SIDE_GAP_MM));
    let (side_gap, offset) = (left_gap.min(right_gap), pose.get_center_offset());
    let (is_in_corner, is_centered) = (side_gap < MAX_CORNER_GAP_MM, offset <= MAX_CENTERED_OFFSET_MM);
    let window_distance_m = floor.get_window_distance_m(rect.center);
    if floor.is_in_niche(&rect) && context.zone.purpose != RoomType::Balcony {
        group.score += NICHE_BONUS;
    }
    group.add_penalty_if(UNUSABLE_GAP_MM.contains(&side_gap) && !is_centered, UNUSABLE_GAP_PENALTY);
    group.add_penalty_if(!layout.is_unoccupied(&rect.with_padding(NEIGHBOR_GAP_MM, 0.0)), NEIGHBOR_PENALTY);
    group.add_penalty_if(context.is_on_direct_path(&rect), DIRECT_PATH_PENALTY);
    let padded = rect.with_padding(MAIN_ROUTE_GAP_MM, MAIN_ROUTE_GAP_MM);
    let narrows_main_route = context.zone.purpose != RoomType::Hall
        && floor.direct_paths.iter().any(|path| path.is_main && padded.clip_line(path.segment).is_some());
    group.add_penalty_if(narrows_main_route, MAIN_ROUTE_PENALTY);
    let shares_wall = layout.contents.iter_obstacles().any(|other| {
        other.rect.front.dot(rect.front) > SHARED_WALL_MIN_COSINE
            && rect.get_distance(other.rect.get_back_center()) < SHARED_WALL_DISTANCE_MM
    });
    group.add_penalty_if(
        shares_wall,
        if candidate.size.y < MAX_SHALLOW_DEPTH_MM { SHALLOW_SHARED_WALL_PENALTY } else { SHARED_WALL_PENALTY },
    );
    if candidate.height > MIN_TALL_HEIGHT_MM {
        let corner_penalty = match candidate.kind {
            Kind::Wardrobe => WARDROBE_OUT_OF_CORNER_PENALTY,
            _ => TALL_OUT_OF_CORNER_PENALTY + offset.min(MAX_TALL_OFF_CENTER_MM) / OFF_CENTER_MM_PER_POINT,
        };
        group.add_penalty_if(!is_in_corner, corner_penalty);
        let is_near_window =
            floor.windows.iter().any(|window| window.rect.with_padding(0.0, TALL_WINDOW_DISTANCE_MM).overlaps(&rect));
        group.add_penalty_if(is_near_window, TALL_NEAR_WINDOW_PENALTY);
        let is_near_doorway =
            floor.landings.iter().any(|it| it.get_front_zone(TALL_DOORWAY_DISTANCE_MM).overlaps(&rect));
        group.add_penalty_if(is_near_doorway, TALL_NEAR_DOORWAY_PENALTY);
        group.score += window_distance_m.min(TALL_PREFERRED_WINDOW_DISTANCE_M) - TALL_PREFERRED_WINDOW_DISTANCE_M;
    } else if candidate.kind != Kind::Desk {
        group.score -= offset.min(MAX_OFF_CENTER_MM) / OFF_CENTER_MM_PER_POINT;
        group.add_penalty_if(floor.is_under_window(&rect), UNDER_WINDOW_PENALTY);
    }
    match candidate.kind {
        Kind::Wardrobe => group.add_reason_if(
            true,
            &[Kind::Wardrobe],
            "The wardrobe's doors open fully, and it keeps out of the light.",
        ),
        Kind::Piano => group.score += window_distance_m.min(PIANO_WINDOW_DISTANCE_M),
        Kind::Sideboard => {
            let table = layout.find_by_kind(Kind::DiningTable);
            let is_near_table =
                table.is_some_and(|table| rect.get_distance(table.rect.center) < SIDEBOARD_TABLE_DISTANCE_MM);
            let subjects = &[Kind::Sideboard, Kind::DiningTable];
            group.add_bonus_if(
                is_near_table,
                SIDEBOARD_NEAR_TABLE_BONUS,
                subjects,
                "The sideboard is within reach of the table.",
            );
        }
        Kind::Desk => {
            group.score -= window_distance_m * DESK_WINDOW_PENALTY_PER_M;
            group.add_penalty_if(!is_in_corner && !is_centered, DESK_OFF_CENTER_PENALTY);
            group.add_bonus_if(
                window_distance_m < DESK_DAYLIGHT_DISTANCE_M,
                DESK_DAYLIGHT_BONUS,
                &[Kind::Desk],
                "The desk has daylight.",
            );
            if let Some(chair) = chair {
                let center = rect.get_point(0.0, rect.half_size.y + chair.size.y / 2.0 - CHAIR_TUCK_DEPTH_MM);
                let chair_rect = OrientedRect::new(center, -rect.front, chair.size);
                if context.can_place_seat(layout, &chair, &chair_rect, CHAIR_TUCK_DEPTH_MM) {
                    group.items.push(PlacedCandidate::new(chair, chair_rect).with_parent(layout.get_next_index()));
                    group.access_zones =
                        vec![rect.get_front_zone(DESK_ACCESS_DEPTH_MM).with_padding(DESK_ACCESS_PADDING_MM, 0.0)];
                } else if !candidate.is_fixed() {
                    return None;
                }
            }
        }
        _ => {}
    }
    Some(group)
}
