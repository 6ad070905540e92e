//! A TV on its bench, against the wall that a sofa faces or else across a corner.

use std::ops::RangeInclusive;

use alcove_scene::{Item, Kind, WallKind};
use glam::DVec2;

use crate::arrange::{
    context::SearchContext,
    inventory::ItemCandidate,
    partial_layout::{ItemGroup, PartialLayout, PlacedCandidate},
    rect::OrientedRect,
    specs::ItemSpec,
    sunlight::get_glare_penalty,
};
use crate::checks::report::is_in_view;

const TV_BENCH: ItemSpec = ItemSpec::new(Kind::TvBench, 1600, 420, 460);
const TV: ItemSpec = ItemSpec::new(Kind::Tv, 1230, 220, 770);
const CANDIDATE_COUNT: usize = 3;

/// From the front of the sofa to the front of the bench.
pub(super) const PREFERRED_VIEWING_DISTANCE_MM: f64 = 2150.0;
const VIEWING_DISTANCE_RANGE_MM: RangeInclusive<f64> = 1350.0..=3700.0;
/// The cost of a distance below and above the preferred one.
const NEAR_VIEW_MM_PER_POINT: f64 = 150.0;
const FAR_VIEW_MM_PER_POINT: f64 = 330.0;
/// The bench's lateral offset from the sofa's axis: those tried, the limit, and its cost.
const LATERAL_OFFSETS_MM: [f64; 5] = [0.0, 200.0, -200.0, 400.0, -400.0];
const MAX_LATERAL_OFFSET_MM: f64 = 550.0;
const LATERAL_OFFSET_MM_PER_POINT: f64 = 110.0;
/// Beside another focus, such as a fireplace, these offsets are also tried.
const BESIDE_FOCUS_OFFSETS_MM: [f64; 4] = [1400.0, -1400.0, 1750.0, -1750.0];
const WALL_END_TOLERANCE_MM: f64 = 1.0;
/// How directly a wall, and a bench, must oppose the sofa.
const FACING_WALL_MIN_COSINE: f64 = 0.97;
const FACING_BENCH_MIN_COSINE: f64 = 0.9;
/// The sight line is this much narrower than the bench on each side, and may end this much short of the sofa.
const SIGHT_LINE_INSET_MM: f64 = 100.0;
const SIGHT_LINE_TOLERANCE_MM: f64 = 150.0;

/// A bench across a corner: its greatest width, and the least cosine between the sofa's front and the sight line.
const MAX_CORNER_BENCH_MM: f64 = 1350.0;
const CORNER_VIEW_MIN_COSINE: f64 = 0.85;
/// The walls of that corner are square within about 8°.
const SQUARE_CORNER_MAX_COSINE: f64 = 0.14;
const CORNER_WALL_GAP_MM: f64 = 90.0;
const CORNER_SIGHT_LINE_WIDTH_MM: f64 = 500.0;
const CORNER_PENALTY: f64 = 6.0;

const TV_BONUS: f64 = 28.0;
/// In addition, if the caller asked for a TV, so that a sofa facing the view does not win over it.
const REQUESTED_TV_BONUS: f64 = 25.0;
/// The bench's size penalty is divided by this.
const BENCH_PENALTY_DIVISOR: f64 = 2.0;
/// A window causes glare if it is this parallel to the screen, and laterally within this distance.
const GLARE_MIN_COSINE: f64 = 0.7;
const GLARE_DISTANCE_MM: f64 = 900.0;
const NO_GLARE_BONUS: f64 = 4.0;
const SIDE_COMFORT_ZONE_MM: f64 = 300.0;

/// Each list runs from the best match to the narrowest.
pub(super) struct TvCandidates {
    pub benches: Vec<ItemCandidate>,
    tvs: Vec<ItemCandidate>,
    /// The widest bench that fits across each corner, with its pose.
    corner_benches: Vec<(ItemCandidate, OrientedRect)>,
}

/// The pose of a TV bench relative to its sofa.
#[derive(Clone, Copy)]
pub(super) enum TvPose {
    Opposite(OrientedRect),
    InCorner(OrientedRect),
}

/// The distance in mm between the fronts of `seat` and `bench`.
pub(super) fn get_viewing_distance(seat: &OrientedRect, bench: &OrientedRect) -> f64 {
    seat.to_local(bench.center).y - seat.half_size.y - bench.half_size.y
}

/// For each wall that `seat` faces, the free pose of `bench` nearest to the seat's axis.
fn find_bench_poses(
    context: &SearchContext,
    layout: &PartialLayout,
    seat: &OrientedRect,
    bench: &ItemCandidate,
) -> Vec<OrientedRect> {
    if let Some(rect) = bench.fixed_rect {
        return vec![rect];
    }
    let floor = &context.floor;
    let walls = floor
        .walls
        .iter()
        .filter(|run| run.kind == WallKind::Solid && run.get_inward_normal().dot(seat.front) < -FACING_WALL_MIN_COSINE);
    let poses = walls.filter(|run| run.get_length() > bench.size.x).filter_map(|run| {
        let margin = bench.size.x / 2.0 + floor.wall_gap.min((run.get_length() - bench.size.x) / 2.0);
        let position = (seat.center - run.start).dot(run.get_direction()).min(run.get_length() - margin).max(margin);
        let centered = OrientedRect::from_back(
            run.get_point_at(position) + run.get_inward_normal() * floor.wall_gap,
            run.get_inward_normal(),
            bench.size,
        );
        let range = margin - WALL_END_TOLERANCE_MM..=run.get_length() - margin + WALL_END_TOLERANCE_MM;
        let beside_focus = BESIDE_FOCUS_OFFSETS_MM.into_iter().filter(|_| !context.focus_targets.is_empty());
        let offsets =
            LATERAL_OFFSETS_MM.into_iter().chain(beside_focus).filter(|offset| range.contains(&(position + offset)));
        offsets.map(|offset| centered.with_offset(offset, 0.0)).find(|rect| context.can_place(layout, bench, rect))
    });
    poses.collect()
}

fn find_corner_benches(context: &SearchContext, layout: &PartialLayout) -> Vec<(ItemCandidate, OrientedRect)> {
    let is_narrow = |item: &Item| f64::from(item.size.width) <= MAX_CORNER_BENCH_MM;
    let mut benches = context.rank_candidates_where(layout, TV_BENCH, &is_narrow, CANDIDATE_COUNT);
    benches.retain(|bench| !bench.is_fixed() && bench.size.x <= MAX_CORNER_BENCH_MM);
    let corners = context.iter_corners().filter(|(_, a, b)| a.dot(*b).abs() < SQUARE_CORNER_MAX_COSINE);
    let place_bench = |(corner, a, b): (DVec2, DVec2, DVec2)| {
        benches.iter().find_map(|bench| {
            let front = (a + b).normalize();
            let back_center = corner + front * (bench.size.x / 2.0 + CORNER_WALL_GAP_MM);
            let rect = OrientedRect::from_back(back_center, front, bench.size);
            context.can_place(layout, bench, &rect).then_some((*bench, rect))
        })
    };
    corners.filter_map(place_bench).collect()
}

/// The floor between `seat` and the corner `bench`. `None` if the bench cannot be watched from there.
fn find_corner_sight_line(
    context: &SearchContext,
    layout: &PartialLayout,
    seat: &OrientedRect,
    bench: &OrientedRect,
) -> Option<OrientedRect> {
    let ends = [seat, bench].map(|rect| rect.get_point(0.0, rect.half_size.y));
    let (direction, distance) = ((bench.center - seat.center).normalize_or_zero(), ends[0].distance(ends[1]));
    let size = DVec2::new(CORNER_SIGHT_LINE_WIDTH_MM, distance - CORNER_SIGHT_LINE_WIDTH_MM);
    let sight_line = OrientedRect::new(ends[0].midpoint(ends[1]), (ends[1] - ends[0]).normalize_or(DVec2::Y), size);
    let is_viewable = direction.dot(seat.front) > CORNER_VIEW_MIN_COSINE
        && -direction.dot(bench.front) > CORNER_VIEW_MIN_COSINE
        && VIEWING_DISTANCE_RANGE_MM.contains(&distance)
        && context.floor.is_free(&sight_line)
        && layout.is_unoccupied(&sight_line);
    is_viewable.then_some(sight_line)
}

impl TvCandidates {
    /// Without `has_tv` there are no benches, so no TV is placed.
    pub fn new(context: &SearchContext, layout: &PartialLayout, has_tv: bool) -> Self {
        let benches = if has_tv { context.rank_candidates(layout, TV_BENCH, CANDIDATE_COUNT) } else { Vec::new() };
        let corner_benches = if has_tv { find_corner_benches(context, layout) } else { Vec::new() };
        Self { benches, corner_benches, tvs: context.rank_candidates(layout, TV, CANDIDATE_COUNT) }
    }

    /// Adds a bench and a TV facing `seat` to `group`, which holds only the sofa. Returns the bench's pose.
    pub fn add_to_group(
        &self,
        context: &SearchContext,
        layout: &PartialLayout,
        seat: &OrientedRect,
        group: &mut ItemGroup,
    ) -> Option<TvPose> {
        let is_viewable = |rect: &OrientedRect| {
            let distance = get_viewing_distance(seat, rect);
            VIEWING_DISTANCE_RANGE_MM.contains(&distance)
                && rect.front.dot(seat.front) < -FACING_BENCH_MIN_COSINE
                && (seat.to_local(rect.center).x.abs() < MAX_LATERAL_OFFSET_MM
                    || !context.focus_targets.is_empty()
                        && is_in_view(seat.center, seat.front, rect.center, rect.front))
                && context.measure_clearance(layout, &rect.with_padding(-SIGHT_LINE_INSET_MM, 0.0), distance)
                    > distance - SIGHT_LINE_TOLERANCE_MM
        };
        let find_pose = |bench: &ItemCandidate| {
            Some((*bench, find_bench_poses(context, layout, seat, bench).into_iter().find(is_viewable)?))
        };
        let (bench, rect, pose) = match self.benches.iter().find_map(find_pose) {
            Some((bench, rect)) => (bench, rect, TvPose::Opposite(rect)),
            None => self.corner_benches.iter().find_map(|(bench, rect)| {
                group.reserved_zones.push(find_corner_sight_line(context, layout, seat, rect)?);
                group.score -= CORNER_PENALTY;
                Some((*bench, *rect, TvPose::InCorner(*rect)))
            })?,
        };
        let (placed_bench, bench_index) = (PlacedCandidate::new(bench, rect), layout.get_next_index() + 1);
        let tv = self.tvs.iter().find(|tv| tv.size.cmple(bench.size).all());
        let tv = tv.map(|tv| {
            PlacedCandidate::new(*tv, OrientedRect::new(rect.center, rect.front, tv.size))
                .with_host(bench_index, &placed_bench)
        });
        group.score += if context.zone.assignment.is_tv_requested { REQUESTED_TV_BONUS } else { 0.0 };
        group.items.extend([placed_bench].into_iter().chain(tv));
        group.add_bonus_if(
            true,
            TV_BONUS - bench.penalty / BENCH_PENALTY_DIVISOR,
            &[Kind::Sofa, Kind::TvBench],
            "The sofa faces the TV.",
        );
        let excess_distance = get_viewing_distance(seat, &rect) - PREFERRED_VIEWING_DISTANCE_MM;
        group.score -= (excess_distance / FAR_VIEW_MM_PER_POINT).max(-excess_distance / NEAR_VIEW_MM_PER_POINT)
            + seat.to_local(rect.center).x.abs().min(MAX_LATERAL_OFFSET_MM) / LATERAL_OFFSET_MM_PER_POINT;
        let causes_glare = |zone: &OrientedRect| {
            zone.front.dot(rect.front).abs() > GLARE_MIN_COSINE
                && rect.to_local(zone.center).x.abs() < zone.half_size.x + GLARE_DISTANCE_MM
        };
        let windows = &context.floor.windows;
        let glare_hours = context.measure_glare_hours(&rect);
        group.score -= get_glare_penalty(glare_hours);
        let is_glare_free =
            glare_hours == 0.0 && !windows.is_empty() && !windows.iter().any(|window| causes_glare(&window.rect));
        group.add_bonus_if(is_glare_free, NO_GLARE_BONUS, &[Kind::Tv], "No window shines into the screen.");
        group.comfort_zones.push(rect.with_padding(SIDE_COMFORT_ZONE_MM, 0.0));
        Some(pose)
    }
}
