//! Items that hang on a wall: pictures and mirrors.

use std::ops::Range;

use alcove_scene::{Kind, Mm, WallKind};
use glam::DVec2;

use crate::arrange::{
    context::SearchContext,
    inventory::ItemCandidate,
    partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
    rect::OrientedRect,
    specs::ItemSpec,
};

/// A wall is behind a point if it is this parallel, and the point's distance from it is in this range.
const WALL_MIN_COSINE: f64 = 0.98;
const WALL_DISTANCE_RANGE_MM: Range<f64> = -20.0..250.0;
const WALL_GAP_MM: f64 = 2.0;
/// The distance kept from a wall's ends and openings.
const PICTURE_MARGIN_MM: f64 = 100.0;
const COAT_RACK_MARGIN_MM: f64 = 15.0;
/// The distances kept from a fixture, along the wall and out from it.
const FIXTURE_GAPS_MM: (f64, f64) = (30.0, 60.0);
/// The distances kept along the wall from another picture or a TV, and from taller furniture.
const PICTURE_GAP_MM: f64 = 600.0;
const FURNITURE_GAP_MM: f64 = 80.0;
/// An item this far out from the wall hides a picture.
const OCCLUSION_DEPTH_MM: f64 = 300.0;
const EYE_LEVEL_MM: f64 = 1500.0;

const MIRROR: ItemSpec = ItemSpec::new(Kind::Mirror, 600, 30, 800).with_width_range(300, 750);
const PORTRAIT_PICTURE: ItemSpec = ItemSpec::new(Kind::Picture, 500, 30, 700);
const LANDSCAPE_PICTURE: ItemSpec = ItemSpec::new(Kind::Picture, 700, 30, 500);

// Above an item. The picture's preferred width is a fraction of the item's, within limits.
const PICTURE_ABOVE_ITEM: ItemSpec = ItemSpec::new(Kind::Picture, 900, 30, 680);
const PICTURE_WIDTH_FRACTION: f64 = 0.6;
const PREFERRED_PICTURE_WIDTHS_MM: (f64, f64) = (450.0, 1200.0);
const MIN_PICTURE_WIDTH_MM: Mm = 350;
const MAX_PICTURE_WIDTH_PERCENT: Mm = 150;
const ABOVE_ITEM_CANDIDATE_COUNT: usize = 3;
const ABOVE_ITEM_GAP_MM: f64 = 230.0;
const ABOVE_ITEM_SCORE: f64 = 16.0;

// On an empty wall: a span in which an item of this depth and height could stand.
const EMPTY_WALL_DEPTH_MM: f64 = 150.0;
const EMPTY_WALL_HEIGHT_MM: f64 = 2000.0;
const MIN_PICTURE_BOTTOM_MM: f64 = 200.0;
/// By how much the span must exceed the width of an existing item, and of a new one.
const EXISTING_ITEM_SLACK_MM: f64 = 100.0;
const NEW_ITEM_SLACK_MM: f64 = 650.0;
const EMPTY_WALL_SCORE: f64 = 8.0;
const SPAN_MM_PER_POINT: f64 = 1000.0;

/// Hangs `candidate` at the height `bottom` on the solid wall behind `point`, clear of openings and fixtures.
pub(super) fn mount_on_wall(
    context: &SearchContext,
    candidate: ItemCandidate,
    point: DVec2,
    front: DVec2,
    bottom: f64,
) -> Option<PlacedCandidate> {
    let floor = &context.floor;
    if let Some(rect) = candidate.fixed_rect {
        return Some(PlacedCandidate {
            bottom: context.get_item(&candidate).bottom.into(),
            ..PlacedCandidate::new(candidate, rect)
        });
    }
    let is_coat_rack = candidate.kind == Kind::CoatRack;
    let margin = if is_coat_rack { COAT_RACK_MARGIN_MM } else { PICTURE_MARGIN_MM };
    floor
        .walls
        .iter()
        .filter(|run| run.kind == WallKind::Solid && run.get_inward_normal().dot(front) > WALL_MIN_COSINE)
        .find_map(|run| {
            let (position, distance) =
                ((point - run.start).dot(run.get_direction()), (point - run.start).dot(run.get_inward_normal()));
            let (start, end) = (position - candidate.size.x / 2.0, position + candidate.size.x / 2.0);
            let is_on_wall =
                WALL_DISTANCE_RANGE_MM.contains(&distance) && start >= margin && end <= run.get_length() - margin;
            if !is_on_wall || run.openings.iter().any(|it| it.to + margin >= start && it.from - margin <= end) {
                return None;
            }
            let rect = OrientedRect::from_back(
                run.get_point_at(position) + run.get_inward_normal() * WALL_GAP_MM,
                run.get_inward_normal(),
                candidate.size,
            );
            let hits_fixture = floor.fixed_items.iter().any(|item| {
                let is_high = f64::from(item.get_top()) > bottom || matches!(item.kind, Kind::Kitchen | Kind::Bathtub);
                let can_be_covered = item.kind == Kind::Socket || item.kind.is_ceiling_mounted();
                is_high
                    && !can_be_covered
                    && OrientedRect::from_item(item).overlaps(&rect.with_padding(FIXTURE_GAPS_MM.0, FIXTURE_GAPS_MM.1))
            });
            let is_at_door =
                !is_coat_rack && floor.door_swings.iter().chain(&floor.landings).any(|it| it.overlaps(&rect));
            let is_in_room = !rect.intersects_any(floor.get_boundary())
                && floor
                    .find_room_at(rect.center)
                    .is_some_and(|room| bottom + candidate.height <= room.get_min_ceiling(&rect.get_corners()));
            (is_in_room && !hits_fixture && !is_at_door)
                .then(|| PlacedCandidate { bottom, ..PlacedCandidate::new(candidate, rect) })
        })
}

/// Whether no taller item stands in front of `hung`, and no picture, mirror or TV is next to it.
fn is_unobstructed(layout: &PartialLayout, hung: &PlacedCandidate) -> bool {
    let obstructs = |other: &PlacedCandidate| match other.candidate.kind {
        Kind::Picture | Kind::Mirror | Kind::Tv => {
            other.rect.overlaps(&hung.rect.with_padding(PICTURE_GAP_MM, OCCLUSION_DEPTH_MM))
        }
        Kind::TableLamp | Kind::Pendant | Kind::CeilingLight => false,
        _ => {
            !other.is_on_parent
                && other.get_top() > hung.bottom
                && other.rect.overlaps(&hung.rect.with_padding(FURNITURE_GAP_MM, OCCLUSION_DEPTH_MM))
        }
    };
    !layout.contents.items.iter().any(obstructs)
}

/// A picture or a mirror, as `kind` says, centered above each item or fixture of `host_kind`.
pub(super) fn generate_decor_above_item(
    context: &SearchContext,
    layout: &PartialLayout,
    host_kind: Kind,
    kind: Kind,
) -> Vec<ItemGroup> {
    let placed = layout.iter_by_kind(host_kind).map(|(_, host)| (host.rect, host.get_top()));
    let fixtures = context.floor.fixed_items.iter().filter(|item| item.kind == host_kind && host_kind.is_fixture());
    let mut groups = Vec::new();
    for (rect, top) in placed.chain(fixtures.map(|item| (OrientedRect::from_item(item), item.get_top().into()))) {
        let (min_width, max_width) = PREFERRED_PICTURE_WIDTHS_MM;
        let width = (rect.half_size.x * 2.0 * PICTURE_WIDTH_FRACTION).clamp(min_width, max_width) as Mm;
        let picture = PICTURE_ABOVE_ITEM
            .with_width(width)
            .with_width_range(MIN_PICTURE_WIDTH_MM, width * MAX_PICTURE_WIDTH_PERCENT / 100);
        for candidate in context.rank_candidates(
            layout,
            if kind == Kind::Mirror { MIRROR } else { picture },
            ABOVE_ITEM_CANDIDATE_COUNT,
        ) {
            let bottom = (EYE_LEVEL_MM - candidate.height / 2.0).max(top + ABOVE_ITEM_GAP_MM);
            let hung = mount_on_wall(context, candidate, rect.get_back_center(), rect.front, bottom);
            groups.extend(
                hung.filter(|hung| is_unobstructed(layout, hung)).map(|hung| ItemGroup::new(hung, ABOVE_ITEM_SCORE)),
            );
        }
    }
    groups
}

/// A picture or a mirror, as `kind` says, in the middle of each empty span of wall.
pub(super) fn generate_decor_on_empty_wall(
    context: &SearchContext,
    layout: &PartialLayout,
    kind: Kind,
) -> Vec<ItemGroup> {
    let spec = match kind {
        Kind::Mirror => MIRROR,
        _ if layout.iter_by_kind(Kind::Picture).count().is_multiple_of(2) => LANDSCAPE_PICTURE,
        _ => PORTRAIT_PICTURE,
    };
    let Some(candidate) = context.find_best_candidate(layout, spec) else { return Vec::new() };
    let min_span =
        candidate.size.x + if context.is_existing(&candidate) { EXISTING_ITEM_SLACK_MM } else { NEW_ITEM_SLACK_MM };
    let bottom = (EYE_LEVEL_MM - candidate.height / 2.0).max(MIN_PICTURE_BOTTOM_MM);
    let mut groups = Vec::new();
    for run in &context.floor.walls {
        for (start, end) in context.find_free_spans(layout, run, EMPTY_WALL_DEPTH_MM, EMPTY_WALL_HEIGHT_MM) {
            let hung = mount_on_wall(
                context,
                candidate,
                run.get_point_at((start + end) / 2.0),
                run.get_inward_normal(),
                bottom,
            );
            let hung = hung.filter(|hung| end - start > min_span && is_unobstructed(layout, hung));
            groups.extend(hung.map(|hung| ItemGroup::new(hung, EMPTY_WALL_SCORE + (end - start) / SPAN_MM_PER_POINT)));
        }
    }
    groups
}
