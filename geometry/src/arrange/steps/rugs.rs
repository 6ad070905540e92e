//! Rugs, under furniture or on open floor.

use alcove_scene::{Kind, Mm, ShapeForm};
use glam::DVec2;

use super::bed::MIN_DOUBLE_WIDTH_MM;
use crate::arrange::{
    context::SearchContext,
    inventory::ItemCandidate,
    partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
    rect::OrientedRect,
    specs::{ItemSpec, RUG_THICKNESS_MM},
};

const BASE_SCORE: f64 = 14.0;
const WALL_GAP_MM: f64 = 60.0;
const RUG_GAP_MM: f64 = 250.0;
/// A rug may overlap the front and back of a kitchen's aisle by this much.
const KITCHEN_AISLE_OVERLAP_MM: f64 = 200.0;
/// For each item that stands on the rug and does not belong there.
const STRAY_ITEM_PENALTY: f64 = 7.0;

// Under furniture. Each pair is the preferred and the least amount by which the rug is wider than the item.
const UNDER_ITEM_CANDIDATE_COUNT: usize = 3;
const SOFA_EXTRA_WIDTHS_MM: (Mm, Mm) = (600, -300);
const BED_EXTRA_WIDTHS_MM: (Mm, Mm) = (1100, 400);
const TABLE_EXTRA_WIDTHS_MM: (Mm, Mm) = (1000, 700);
const TABLE_EXTRA_DEPTHS_MM: (Mm, Mm) = (1200, 1000);
const DEFAULT_DEPTH_MM: Mm = 1900;
const MAX_WIDTH_MM: Mm = 3600;
/// From the sofa's back to the rug's, and from the bed's foot to the rug's front, in order of preference.
const SOFA_INSETS_MM: [f64; 3] = [650.0, 450.0, 250.0];
const BED_OVERHANGS_MM: [f64; 3] = [520.0, 380.0, 220.0];
const PENALTY_PER_RANK: f64 = 1.0;
const SOFA_LATERAL_OFFSETS_MM: [f64; 3] = [0.0, 180.0, -180.0];
const LATERAL_OFFSET_MM_PER_POINT: f64 = 60.0;

// On open floor.
const FREESTANDING_CANDIDATE_COUNT: usize = 2;
const GRID_STEP_MM: f64 = 220.0;
const GRID_STEP_COUNT: i32 = 5;
const FURNITURE_GAP_MM: f64 = 40.0;
const MAX_MEASURED_CLEARANCE_MM: f64 = 1500.0;
/// A rug whose clearances in front and behind differ by less than this is centered between them.
const MAX_CENTERING_MM: f64 = 500.0;
const DEPTH_ASYMMETRY_MM_PER_POINT: f64 = 300.0;
const WIDTH_ASYMMETRY_MM_PER_POINT: f64 = 350.0;
/// The reward for more clearance at its ends than along its sides, which aligns it with a corridor.
const ALIGNMENT_MM_PER_POINT: f64 = 800.0;

/// Whether `rect` is clear of walls, door swings and the kitchen's aisle.
fn can_place_rug(context: &SearchContext, rug: &ItemCandidate, rect: &OrientedRect) -> bool {
    let floor = &context.floor;
    let is_in_kitchen_aisle = || {
        floor.fixed_items.iter().any(|item| item.kind == Kind::Kitchen)
            && floor.fixture_zones.iter().any(|zone| zone.with_padding(0.0, -KITCHEN_AISLE_OVERLAP_MM).overlaps(rect))
    };
    rug.is_fixed()
        || floor.is_free(&rect.with_padding(WALL_GAP_MM, WALL_GAP_MM))
            && !floor.door_swings.iter().any(|swing| swing.overlaps(rect))
            && !is_in_kitchen_aisle()
            && floor
                .find_room_at(rect.center)
                .is_some_and(|room| rect.get_corners().iter().all(|it| room.contains(*it)))
}

fn create_rug_group(
    context: &SearchContext,
    layout: &PartialLayout,
    rug: ItemCandidate,
    rect: OrientedRect,
    score: f64,
) -> Option<ItemGroup> {
    let is_stray = |item: &&PlacedCandidate| {
        use Kind::{Armchair, Bed, Chair, CoffeeTable, DiningTable, Sofa};
        !matches!(item.candidate.kind, Sofa | Armchair | CoffeeTable | Bed | DiningTable | Chair)
            && item.rect.overlaps(&rect)
    };
    let stray_count = layout.contents.iter_obstacles().filter(is_stray).count() as f64;
    let is_near_rug = layout
        .iter_by_kind(Kind::Rug)
        .any(|(_, other)| other.rect.overlaps(&rect.with_padding(RUG_GAP_MM, RUG_GAP_MM)));
    (!is_near_rug && can_place_rug(context, &rug, &rect))
        .then(|| ItemGroup::new(PlacedCandidate::new(rug, rect), score - stray_count * STRAY_ITEM_PENALTY))
}

/// A rug under the first item of `kind`, which is a sofa, a double bed or a dining table.
pub(super) fn generate_rugs_under_item(context: &SearchContext, layout: &PartialLayout, kind: Kind) -> Vec<ItemGroup> {
    let Some(PlacedCandidate { rect, .. }) = layout.find_by_kind(kind) else { return Vec::new() };
    let (width, depth) = (rect.half_size.x as Mm * 2, rect.half_size.y as Mm * 2);
    let ((extra_width, min_extra_width), rug_depth) = match kind {
        Kind::Sofa => (SOFA_EXTRA_WIDTHS_MM, DEFAULT_DEPTH_MM),
        Kind::Bed if f64::from(width) >= MIN_DOUBLE_WIDTH_MM => (BED_EXTRA_WIDTHS_MM, DEFAULT_DEPTH_MM),
        Kind::DiningTable => (TABLE_EXTRA_WIDTHS_MM, depth + TABLE_EXTRA_DEPTHS_MM.0),
        _ => return Vec::new(),
    };
    let spec = ItemSpec::new(Kind::Rug, width + extra_width, rug_depth, RUG_THICKNESS_MM)
        .with_width_range(width + min_extra_width, MAX_WIDTH_MM)
        .with_form(ShapeForm::Straight);
    let lateral_offsets: &[f64] = if kind == Kind::Sofa { &SOFA_LATERAL_OFFSETS_MM } else { &[0.0] };
    let mut groups = Vec::new();
    for rug in context.rank_candidates(layout, spec, UNDER_ITEM_CANDIDATE_COUNT) {
        let forward_offsets: &[f64] = match kind {
            Kind::Sofa => &SOFA_INSETS_MM.map(|inset| inset - rect.half_size.y + rug.size.y / 2.0),
            Kind::Bed => &BED_OVERHANGS_MM.map(|overhang| rect.half_size.y + overhang - rug.size.y / 2.0),
            _ if rug.size.y < f64::from(depth + TABLE_EXTRA_DEPTHS_MM.1) => continue,
            _ => &[0.0],
        };
        for (rank, y) in forward_offsets.iter().enumerate() {
            for x in lateral_offsets {
                let score = BASE_SCORE - rank as f64 * PENALTY_PER_RANK - x.abs() / LATERAL_OFFSET_MM_PER_POINT;
                groups.extend(create_rug_group(
                    context,
                    layout,
                    rug,
                    OrientedRect::new(rect.get_point(*x, *y), rect.front, rug.size),
                    score,
                ));
            }
        }
    }
    groups
}

/// A rug on open floor near the room's center, such as a runner or a bath mat.
pub(super) fn generate_freestanding_rugs(
    context: &SearchContext,
    layout: &PartialLayout,
    spec: ItemSpec,
) -> Vec<ItemGroup> {
    let floor = &context.floor;
    let frame = OrientedRect::new(floor.shape.center, floor.axis.perp(), DVec2::ZERO);
    let iter_offsets = || (-GRID_STEP_COUNT..=GRID_STEP_COUNT).map(|index| f64::from(index) * GRID_STEP_MM);
    // In front, behind, and at each end.
    let measure_gaps = |rect: OrientedRect| {
        [rect, rect.reverse_front(), rect.rotate_to_side(1.0), rect.rotate_to_side(-1.0)]
            .map(|face| context.measure_clearance(layout, &face, MAX_MEASURED_CLEARANCE_MM))
    };
    let mut groups = Vec::new();
    for rug in context.rank_candidates(layout, spec, FREESTANDING_CANDIDATE_COUNT) {
        for (x, y) in iter_offsets().flat_map(|x| iter_offsets().map(move |y| (x, y))) {
            for front in [frame.front, floor.axis] {
                let rect = OrientedRect::new(frame.get_point(x, y), front, rug.size);
                if !(layout.is_unoccupied(&rect.with_padding(FURNITURE_GAP_MM, FURNITURE_GAP_MM))
                    && can_place_rug(context, &rug, &rect))
                {
                    continue;
                }
                let [front_gap, back_gap, right_gap, left_gap] = measure_gaps(rect);
                let (depth_asymmetry, width_asymmetry) = (front_gap - back_gap, right_gap - left_gap);
                let centered = OrientedRect { center: rect.center + rect.front * depth_asymmetry / 2.0, ..rect };
                let rect = if depth_asymmetry.abs() < MAX_CENTERING_MM && layout.is_unoccupied(&centered) {
                    centered
                } else {
                    rect
                };
                let [front_gap, back_gap, right_gap, left_gap] = measure_gaps(rect);
                let score = BASE_SCORE + (right_gap + left_gap - front_gap - back_gap) / ALIGNMENT_MM_PER_POINT
                    - depth_asymmetry.abs() / DEPTH_ASYMMETRY_MM_PER_POINT
                    - width_asymmetry.abs() / WIDTH_ASYMMETRY_MM_PER_POINT;
                groups.extend(create_rug_group(context, layout, rug, rect, score));
            }
        }
    }
    groups
}
