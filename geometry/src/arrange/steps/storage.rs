//! Storage for clothes, and for coats at the entrance.

use alcove_scene::{Item, Kind, Mm, RoomType, WallKind};

use super::{WALL_CANDIDATE_COUNT, hanging::mount_on_wall, wall};
use crate::{
    arrange::{
        MM_PER_METER,
        context::SearchContext,
        partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
        rect::OrientedRect,
        specs::{CHEST, ItemSpec, WARDROBE},
    },
    checks::needs::supply::{MAX_COAT_DISTANCE_MM, can_hold_coats, get_clothes_width, measure_door_distance},
};

const WARDROBE_SCORE: f64 = 30.0;
/// A chest of drawers is for a room in which no wardrobe fits.
const CHEST_SCORE: f64 = 16.0;
/// For supplying the required width with one item, which two smaller ones must not outscore.
const SUFFICIENT_WIDTH_BONUS: f64 = 45.0;
const PREFERRED_WIDTHS_MM: (u32, u32) = (1000, 2500);

const COAT_CUPBOARD: ItemSpec = ItemSpec::new(Kind::Wardrobe, 1000, 450, 2000).with_width_range(480, 1550);
const COAT_RACK: ItemSpec = ItemSpec::new(Kind::CoatRack, 800, 140, 850).with_width_range(250, 1200).with_any_shape();
const COAT_STAND: ItemSpec =
    ItemSpec::new(Kind::CoatStand, 500, 450, 1750).with_width_range(300, 1200).with_any_shape();
const COAT_CUPBOARD_SCORE: f64 = 46.0;
const COAT_RACK_SCORE: f64 = 38.0;
const COAT_STAND_SCORE: f64 = 30.0;
/// A cupboard leaves a passage of this width, unless it fills a niche.
const MIN_CUPBOARD_PASSAGE_MM: f64 = 1100.0;
const COAT_PENALTY_PER_M: f64 = 3.0;
const RACK_CANDIDATE_COUNT: usize = 5;
const RACK_STEP_MM: f64 = 60.0;
/// The floor under a rack that stays free, for the coats and to reach them.
const RACK_CLEARANCE_MM: f64 = 450.0;
const RACK_AT_DOOR_PENALTY: f64 = 6.0;
/// A rack loses a point for each this many mm by which it has less than `RACK_PASSAGE_MM` in front of it.
const RACK_PASSAGE_MM: f64 = 1100.0;
const RACK_PASSAGE_MM_PER_POINT: f64 = 100.0;

/// A wardrobe or a chest of drawers, while the layout's storage is narrower than `required_width` mm.
pub(super) fn generate_clothes_storage(
    context: &SearchContext,
    layout: &PartialLayout,
    required_width: u32,
    preferred_width: u32,
) -> Vec<ItemGroup> {
    let get_width = |item: &PlacedCandidate| get_clothes_width(context.get_item(&item.candidate));
    let present_width: u32 = layout.contents.items.iter().map(get_width).sum();
    if present_width >= required_width {
        return Vec::new();
    }
    let missing_width = required_width - present_width;
    let width = preferred_width.saturating_sub(present_width).clamp(PREFERRED_WIDTHS_MM.0, PREFERRED_WIDTHS_MM.1);
    let mut groups = Vec::new();
    for (spec, score) in [(WARDROBE.with_width(width as Mm), WARDROBE_SCORE), (CHEST, CHEST_SCORE)] {
        // The cheapest item may be too narrow, so those that suffice are ranked by themselves.
        let suffices = |item: &Item| get_clothes_width(item) >= missing_width;
        let mut candidates = context.rank_candidates_where(layout, spec, &suffices, WALL_CANDIDATE_COUNT - 1);
        if !candidates.iter().any(|candidate| context.is_existing(candidate)) {
            candidates.extend(context.rank_candidates_where(layout, spec, &|item| !suffices(item), 2));
        }
        groups.extend(wall::generate_wall_items(context, layout, &candidates, score, true));
        if groups.iter().any(|group| get_width(&group.items[0]) >= missing_width) {
            break;
        }
    }
    for group in groups.iter_mut().filter(|group| get_width(&group.items[0]) >= required_width && present_width == 0) {
        group.score += SUFFICIENT_WIDTH_BONUS;
    }
    groups
}

/// The distance in mm from `rect` to the nearest entrance of the room that it is in, if that is near enough for coats.
fn measure_entrance_distance(context: &SearchContext, rect: &OrientedRect) -> Option<f64> {
    let entrances = context.floor.entrances.iter().filter(|(room, _)| room.contains(rect.center));
    let distances = entrances.map(|(_, door)| measure_door_distance(door, &rect.get_corners()));
    distances.reduce(f64::min).filter(|distance| *distance < MAX_COAT_DISTANCE_MM)
}

fn generate_coat_racks(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let (floor, mut groups) = (&context.floor, Vec::new());
    for rack in context.rank_candidates(layout, COAT_RACK, RACK_CANDIDATE_COUNT) {
        let bottom = context.get_item(&rack).bottom.into();
        for run in floor.walls.iter().filter(|run| run.kind == WallKind::Solid && run.get_length() > rack.size.x) {
            let step_count = ((run.get_length() - rack.size.x) / 2.0 / RACK_STEP_MM) as i32;
            for step in -step_count..=step_count {
                let point = run.get_point_at(run.get_length() / 2.0 + f64::from(step) * RACK_STEP_MM);
                if floor.entrances.iter().all(|(_, door)| door.get_center().distance(point) > MAX_COAT_DISTANCE_MM) {
                    continue;
                }
                let Some(hung) = mount_on_wall(context, rack, point, run.get_inward_normal(), bottom) else { continue };
                let (rect, passage) = (hung.rect, floor.measure_clearance(&hung.rect, RACK_PASSAGE_MM));
                let mut group =
                    ItemGroup::new(hung, COAT_RACK_SCORE - (RACK_PASSAGE_MM - passage) / RACK_PASSAGE_MM_PER_POINT);
                let zones = floor.reserved_zones.iter().filter(|zone| zone.overlaps(&rect));
                group.score -= RACK_AT_DOOR_PENALTY * zones.count().min(2) as f64;
                group
                    .reserved_zones
                    .push(rect.with_padding(0.0, RACK_CLEARANCE_MM / 2.0).with_offset(0.0, RACK_CLEARANCE_MM / 2.0));
                groups.push(group);
            }
        }
    }
    groups
}

/// A cupboard, a rack or a stand near an entrance, unless something there takes coats already.
pub(super) fn generate_coat_storage(context: &SearchContext, layout: &PartialLayout) -> Vec<ItemGroup> {
    let fixed = context.floor.fixed_items.iter().map(|item| (item.kind, OrientedRect::from_item(item)));
    let mut present = fixed.chain(layout.contents.items.iter().map(|item| (item.candidate.kind, item.rect)));
    if present.any(|(kind, rect)| can_hold_coats(kind) && measure_entrance_distance(context, &rect).is_some()) {
        return Vec::new();
    }
    let generate = |spec: ItemSpec, score: f64| {
        wall::generate_wall_items(
            context,
            layout,
            &context.rank_candidates(layout, spec, WALL_CANDIDATE_COUNT),
            score,
            true,
        )
    };
    let mut groups = generate(COAT_CUPBOARD, COAT_CUPBOARD_SCORE);
    groups.retain(|group| {
        let (cupboard, floor) = (&group.items[0], &context.floor);
        let leaves_passage = context.zone.purpose == RoomType::Hall
            && floor.measure_clearance(&cupboard.rect, MIN_CUPBOARD_PASSAGE_MM) >= MIN_CUPBOARD_PASSAGE_MM;
        context.is_existing(&cupboard.candidate)
            || context.inventory.cost_weight <= 0.0 && (leaves_passage || floor.is_in_niche(&cupboard.rect))
    });
    groups.extend(generate(COAT_STAND, COAT_STAND_SCORE));
    groups.extend(generate_coat_racks(context, layout));
    groups.retain_mut(|group| {
        let distance = measure_entrance_distance(context, &group.items[0].rect);
        group.score -= distance.unwrap_or(0.0) / MM_PER_METER * COAT_PENALTY_PER_M;
        distance.is_some()
    });
    groups
}
