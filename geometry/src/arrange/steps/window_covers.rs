//! Curtains or a blind for one window.

use alcove_scene::{Design, Item, Kind};
use glam::DVec2;

use crate::{
    arrange::{
        context::SearchContext,
        floor::WindowZone,
        inventory::ItemCandidate,
        partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
        rect::OrientedRect,
    },
    layout::window_covering::{fit_to_window, is_made_to_measure},
};

const CURTAIN_SCORE: f64 = 100.0;
/// A blind is for where furniture or a fixture leaves no room for curtains, and for a tight budget.
const BLIND_SCORE: f64 = 92.0;
/// Sheer curtains do not darken a bedroom.
const SHEER_IN_BEDROOM_PENALTY: f64 = 20.0;
/// For a design other than that of the room's other windows.
const MISMATCH_PENALTY: f64 = 6.0;
const EXCESS_WIDTH_MM_PER_POINT: f64 = 1000.0;
const TRIMMED_MM_PER_POINT: f64 = 100.0;
const WALL_GAP_MM: f64 = 2.0;
/// A cover may stop this far short of a jamb, to clear what stands in the corner.
const MAX_JAMB_GAP_MM: f64 = 115.0;
const MIN_COVERED_FRACTION: f64 = 0.92;
/// By how much ready-made curtains may be wider than made-to-measure ones.
const MAX_READY_MADE_EXCESS_MM: f64 = 500.0;
const MAX_PART_COUNT: usize = 4;
/// A blind ends this far above what stands under it, if that leaves the drop.
const BLIND_CLEARANCE_MM: f64 = 10.0;
const MIN_BLIND_DROP_MM: f64 = 500.0;
const MIN_BOTTOM_MM: f64 = 60.0;

/// Whether `item` is a curtain or a blind that hangs at `window`.
fn is_at_window(item: &Item, window: &WindowZone) -> bool {
    let rect = OrientedRect::from_item(item);
    item.kind.is_window_covering()
        && rect.overlaps(&window.rect)
        && window.rect.to_local(rect.center).x.abs() < window.rect.half_size.x + rect.half_size.x / 2.0
        && rect.front.dot(window.rect.front).abs() > std::f64::consts::FRAC_1_SQRT_2
}

pub(super) fn generate_window_covers(
    context: &SearchContext,
    layout: &PartialLayout,
    window: &WindowZone,
) -> Vec<ItemGroup> {
    let entries = context.inventory.items.iter().enumerate();
    let existing = Vec::from_iter(entries.filter(|(_, entry)| entry.is_existing() && is_at_window(entry.item, window)));
    if !existing.is_empty() {
        let unplaced = existing.iter().filter(|(index, entry)| !entry.is_fixed && !layout.is_used(*index));
        let items = Vec::from_iter(unplaced.map(|(index, entry)| PlacedCandidate {
            bottom: entry.item.bottom.into(),
            ..PlacedCandidate::new(context.inventory.create_candidate(*index, 0.0), OrientedRect::from_item(entry.item))
        }));
        return Vec::from_iter((!items.is_empty()).then(|| ItemGroup {
            items,
            score: CURTAIN_SCORE,
            ..ItemGroup::default()
        }));
    }
    let mut groups = Vec::new();
    for (kind, score) in [(Kind::Curtain, CURTAIN_SCORE), (Kind::Blind, BLIND_SCORE)] {
        let template = Item::new(kind, window.room.level.clone());
        let fitted = fit_to_window(context.floor.layout, window.room, window.id, &template);
        let Some(fitted) = fitted.filter(|_| kind == Kind::Curtain || !window.is_door) else { continue };
        let (middle, half_width) = (window.rect.to_local(fitted.at.to_vec2()).x, f64::from(fitted.size.width) / 2.0);
        let jamb = window.rect.half_size.x;
        let list_ends = |full: f64| [full, full.min(jamb), full.min(jamb - MAX_JAMB_GAP_MM)];
        for from in list_ends(half_width - middle).map(|end| -end) {
            for to in list_ends(half_width + middle) {
                if to.min(jamb) - from.max(-jamb) >= 2.0 * jamb * MIN_COVERED_FRACTION {
                    let score = score - (2.0 * half_width - (to - from)) / TRIMMED_MM_PER_POINT;
                    groups.extend(create_cover_group(context, layout, window, &fitted, (from, to), score));
                }
            }
        }
    }
    groups
}

/// The offered item of `kind` that best covers `width` mm. Only a cover that is by itself may be wider than that.
fn choose_cover(
    context: &SearchContext,
    layout: &PartialLayout,
    kind: Kind,
    width: f64,
    is_alone: bool,
) -> Option<ItemCandidate> {
    let other_design = layout.find_by_kind(kind).map(|other| context.get_item(&other.candidate).get_design());
    let is_bedroom = context.zone.assignment.has_bed();
    let rate = |candidate: ItemCandidate| {
        let (item, excess) = (context.get_item(&candidate), candidate.size.x - width);
        let fits = match is_made_to_measure(item) {
            true => excess >= 0.0,
            false => (width * (MIN_COVERED_FRACTION - 1.0)..=if is_alone { MAX_READY_MADE_EXCESS_MM } else { 0.0 })
                .contains(&excess),
        };
        let penalty = candidate.penalty
            + excess.abs() / EXCESS_WIDTH_MM_PER_POINT
            + if is_bedroom && item.get_design() == Design::Sheer { SHEER_IN_BEDROOM_PENALTY } else { 0.0 }
            + if other_design.is_some_and(|design| design != item.get_design()) { MISMATCH_PENALTY } else { 0.0 };
        fits.then_some(ItemCandidate { penalty, ..candidate })
    };
    let is_covering = |item: &Item| item.kind.is_window_covering();
    let rated = context.inventory.list_offered(&[Kind::Curtain, Kind::Blind], &is_covering).into_iter();
    rated.filter(|candidate| candidate.kind == kind).filter_map(rate).min_by(|a, b| a.penalty.total_cmp(&b.penalty))
}

/// The fewest covers like `fitted` that span from `from` to `to` in the frame of `window`, clear of the fixed items.
fn create_cover_group(
    context: &SearchContext,
    layout: &PartialLayout,
    window: &WindowZone,
    fitted: &Item,
    (from, to): (f64, f64),
    score: f64,
) -> Option<ItemGroup> {
    let floor = &context.floor;
    let (count, mut cover) = (1..=MAX_PART_COUNT).find_map(|count| {
        Some((count, choose_cover(context, layout, fitted.kind, (to - from) / count as f64, count == 1)?))
    })?;
    let (pitch, is_cut_to_size) = ((to - from) / count as f64, is_made_to_measure(context.get_item(&cover)));
    let top = f64::from(fitted.get_top());
    if is_cut_to_size {
        (cover.size.x, cover.height) = ((pitch - WALL_GAP_MM).floor(), fitted.size.height.into());
    }
    let create_part = |index: usize| {
        let back_center =
            window.rect.get_point(from + pitch * (index as f64 + 0.5), WALL_GAP_MM - window.rect.half_size.y);
        let rect = OrientedRect::from_back(back_center, window.rect.front, DVec2::new(cover.size.x, cover.size.y));
        let hangs_over =
            |item: &&&Item| item.kind != Kind::Socket && (item.kind != Kind::Radiator || cover.kind == Kind::Blind);
        let fixed = floor
            .fixed_items
            .iter()
            .filter(hangs_over)
            .map(|it| (OrientedRect::from_item(it), f64::from(it.get_top())));
        let placed = layout.contents.items.iter().map(|item| (item.rect, item.get_top()));
        let obstacle_top =
            fixed.chain(placed).filter(|(other, _)| other.overlaps(&rect)).map(|(_, top)| top).fold(0.0, f64::max);
        let mut part =
            PlacedCandidate { bottom: (top - cover.height).max(MIN_BOTTOM_MM), ..PlacedCandidate::new(cover, rect) };
        if cover.kind == Kind::Blind && is_cut_to_size && obstacle_top > part.bottom {
            part.bottom = (obstacle_top + BLIND_CLEARANCE_MM).min(top - MIN_BLIND_DROP_MM).max(part.bottom);
            part.candidate.height = top - part.bottom;
        }
        let is_clear = part.bottom >= obstacle_top
            && part.get_top() <= window.room.get_min_ceiling(&rect.get_corners())
            && !rect.intersects_any(floor.get_boundary());
        is_clear.then_some(part)
    };
    let items = (0..count).map(create_part).collect::<Option<_>>()?;
    Some(ItemGroup { items, score: score - cover.penalty.min(score / 2.0) - count as f64, ..ItemGroup::default() })
}
