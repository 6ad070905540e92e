//! A sofa with its coffee table, and the TV that it faces.

use alcove_scene::{Item, Kind, Mm, ShapeForm, WallKind};
use glam::DVec2;

use super::{
    MAX_PENALIZED_CROSSINGS, PRIMARY_ITEM_SCORE,
    tv::{PREFERRED_VIEWING_DISTANCE_MM, TvCandidates, TvPose, get_viewing_distance},
};
use crate::{
    arrange::{
        MM_PER_METER,
        context::SearchContext,
        inventory::ItemCandidate,
        partial_layout::{ItemGroup, PartialLayout, PlacedCandidate, SittingArea},
        rect::{OrientedRect, SIDES},
        specs::ItemSpec,
    },
    checks::{
        needs::supply::count_lounge_seats,
        report::{get_min_sofa_length, traffic::is_facing_door},
    },
    plan::WallRun,
    primitives::footprint::get_l_shape,
};

const SOFA_CANDIDATE_COUNT: usize = 2;
/// For each person who needs a seat and has one on the sofa, and for a sofa that is in scale with its room.
const SEAT_BONUS: f64 = 8.0;
const SCALE_BONUS: f64 = 34.0;
/// A sofa is expected to seat at most this many. Armchairs take the others.
const MAX_EXPECTED_SEAT_COUNT: u32 = 4;
const FOCUS_BONUS: f64 = 30.0;
const FOCUS_OFFSET_MM_PER_POINT: f64 = 120.0;
const NAMED_FOCUS_DISTANCES_MM: [f64; 3] = [1900.0, 2300.0, 2900.0];
/// A sofa with a chaise is also tried if the preferred width is at least this.
const MIN_CHAISE_SPEC_WIDTH_MM: Mm = 2300;
const CHAISE_SOFA: ItemSpec = ItemSpec::new(Kind::Sofa, 2550, 1560, 800);

// Against a wall.
const POSE_STEP_MM: f64 = 200.0;
const AGAINST_WALL_BONUS: f64 = 2.0;
const SOLID_WALL_BONUS: f64 = 6.0;
const OFF_CENTER_MM_PER_POINT: f64 = 400.0;
const MAX_OFF_CENTER_MM: f64 = 800.0;
const SLACK_MM_PER_POINT: f64 = 200.0;
const MAX_REWARDED_SLACK_MM: f64 = 500.0;

// Freestanding.
const FOCUS_STEP_MM: f64 = 250.0;
/// The sofa may face a strip of this depth along each wall that is longer than the second length.
const WALL_FOCUS_DEPTH_MM: f64 = 900.0;
const MIN_FOCUS_WALL_MM: f64 = 1500.0;
const WALL_FOCUS_OFFSETS_MM: [f64; 3] = [0.0, -600.0, 600.0];
const FOCUS_DISTANCES_MM: [f64; 2] = [1750.0, PREFERRED_VIEWING_DISTANCE_MM];
const WINDOW_ZONE_GAP_MM: f64 = 10.0;
const WINDOW_OFFSETS_MM: [f64; 5] = [-800.0, -400.0, 0.0, 400.0, 800.0];
/// A window this far behind a freestanding sofa counts as at its back.
const WINDOW_BEHIND_MM: f64 = 400.0;
const MIN_PASSAGE_BEHIND_MM: f64 = 850.0;
const UNUSABLE_GAP_PENALTY: f64 = 14.0;
const UNUSABLE_GAP_AT_WINDOW_PENALTY: f64 = 3.0;
/// With this much floor behind it, a sofa divides the room.
const ROOM_DIVIDER_DISTANCE_MM: f64 = 2000.0;
const ROOM_DIVIDER_BONUS: f64 = 2.0;
/// For a narrower strip of floor behind the sofa, unless a route uses it.
const UNUSED_STRIP_PENALTY: f64 = 6.0;
/// For a freestanding sofa with more than this much floor at both of its ends.
const MAX_ANCHORED_END_GAP_MM: f64 = 450.0;
const UNANCHORED_PENALTY: f64 = 6.0;

// The coffee table, whose preferred width is a fraction of the sofa's.
const COFFEE_TABLE: ItemSpec = ItemSpec::new(Kind::CoffeeTable, 1100, 600, 390).with_width_range(500, 1400);
const TABLE_WIDTH_FRACTION: f64 = 0.5;
const TABLE_CANDIDATE_COUNT: usize = 3;
const LEG_ROOM_MM: f64 = 420.0;
const CHAISE_TABLE_GAP_MM: f64 = 380.0;
const TABLE_BONUS: f64 = 18.0;
/// The table's size penalty is divided by this.
const TABLE_PENALTY_DIVISOR: f64 = 3.0;

// The floor around the sofa.
const ARM_WIDTH_MM: f64 = 200.0;
const MIN_FRONT_CLEARANCE_MM: f64 = 700.0;
const MAX_MEASURED_VIEW_MM: f64 = 2400.0;
const MIN_SEATING_DEPTH_MM: f64 = 100.0;
const MAX_SEATING_ZONE_DEPTH_MM: f64 = 1400.0;
const SIGHT_LINE_HALF_WIDTH_MM: f64 = 750.0;
const SIDE_COMFORT_ZONES_MM: [f64; 2] = [250.0, 750.0];
const ACCESS_DEPTH_MM: f64 = 800.0;
const ACCESS_PADDING_MM: f64 = 350.0;
const CROSSING_PENALTY: f64 = 3.5;
/// In addition, for a main route through the sofa or the floor before it.
const MAIN_ROUTE_PENALTY: f64 = 25.0;
const NO_CROSSING_BONUS: f64 = 1.0;
const DOOR_SWING_PENALTY: f64 = 6.0;
/// For a sofa without a TV that has a door directly in front of it.
const FACING_DOOR_PENALTY: f64 = 24.0;
const FIXTURE_ZONE_PENALTY: f64 = 10.0;
/// For a sitting area within this distance of a kitchen unit.
const KITCHEN_UNIT_GAP_MM: f64 = 600.0;
const BESIDE_KITCHEN_PENALTY: f64 = 12.0;
/// For the width by which the sitting area's part of the room is narrower than the widest part.
const ALCOVE_PENALTY_PER_M: f64 = 20.0;
const WINDOW_PENALTY_PER_M: f64 = 2.0;
const KITCHEN_BONUS_PER_M: f64 = 1.8;
const MAX_REWARDED_KITCHEN_DISTANCE_M: f64 = 5.0;

// Without a TV.
const WINDOW_VIEW_DISTANCE_MM: f64 = 4500.0;
const FACING_OPENING_MIN_COSINE: f64 = 0.7;
const WINDOW_VIEW_BONUS: f64 = 11.0;
/// The score falls at this rate as the view gets shorter than `MAX_MEASURED_VIEW_MM`.
const VIEW_MM_PER_POINT: f64 = 400.0;
const MIN_VIEW_MM: f64 = 1500.0;
const SHORT_VIEW_PENALTY: f64 = 18.0;
const SHORT_VIEW_MM_PER_POINT: f64 = 20.0;

const SUBJECTS: &[Kind] = &[Kind::Sofa];

/// One sofa, with the candidates for what goes with it.
struct SofaGroupCandidates {
    sofa: ItemCandidate,
    tables: Vec<ItemCandidate>,
    tv: TvCandidates,
}

pub(super) fn generate_sofas(
    context: &SearchContext,
    layout: &PartialLayout,
    spec: ItemSpec,
    has_tv: bool,
) -> Vec<ItemGroup> {
    let seat_count = context.zone.assignment.lounge_seat_count.min(MAX_EXPECTED_SEAT_COUNT);
    let is_economical = context.inventory.cost_weight > 0.0;
    let min_width = if is_economical { 0 } else { get_min_sofa_length(context.floor.shape) };
    // The sofas that are large enough are ranked by themselves, so that a cheaper or better one cannot hide them.
    let suffices = |item: &Item| count_lounge_seats(item) >= seat_count && item.size.width >= min_width;
    let mut sofas = context.rank_candidates_where(layout, spec, &suffices, SOFA_CANDIDATE_COUNT + 1);
    if !sofas.iter().any(|sofa| context.is_existing(sofa)) {
        sofas.extend(context.rank_candidates_where(layout, spec, &|item| !suffices(item), SOFA_CANDIDATE_COUNT));
        if spec.size.width >= MIN_CHAISE_SPEC_WIDTH_MM
            && context.zone.assignment.sofa_sleeper.is_none()
            && !is_economical
        {
            let specs = [ShapeForm::ChaiseLeft, ShapeForm::ChaiseRight].map(|form| CHAISE_SOFA.with_form(form));
            sofas.extend(
                specs.into_iter().filter_map(|it| context.rank_candidates_where(layout, it, &suffices, 1).pop()),
            );
        }
    }
    let mut groups = Vec::new();
    for sofa in sofas {
        let table_spec = COFFEE_TABLE.with_width((sofa.size.x * TABLE_WIDTH_FRACTION) as Mm);
        let tables = context.rank_candidates(layout, table_spec, TABLE_CANDIDATE_COUNT);
        let set = SofaGroupCandidates { sofa, tables, tv: TvCandidates::new(context, layout, has_tv) };
        for pose in context
            .find_wall_poses(layout, &sofa, POSE_STEP_MM)
            .into_iter()
            .filter(|pose| pose.run.kind == WallKind::Solid)
        {
            let Some(mut group) = set.create_group(context, layout, pose.rect) else { continue };
            group.add_bonus_if(
                !context.floor.is_under_window(&pose.rect),
                SOLID_WALL_BONUS,
                SUBJECTS,
                "The sofa has a solid wall behind it.",
            );
            group.score += AGAINST_WALL_BONUS
                - pose.get_center_offset().min(MAX_OFF_CENTER_MM) / OFF_CENTER_MM_PER_POINT
                + pose.get_min_slack().min(MAX_REWARDED_SLACK_MM) / SLACK_MM_PER_POINT;
            groups.push(group);
        }
        for rect in set
            .find_freestanding_poses(context, layout)
            .into_iter()
            .filter(|rect| context.can_place(layout, &sofa, rect))
        {
            let Some(mut group) = set.create_group(context, layout, rect) else { continue };
            let gap_behind = context.measure_clearance(layout, &rect.reverse_front(), ROOM_DIVIDER_DISTANCE_MM);
            let is_at_window = context.floor.is_under_window(&rect.with_padding(0.0, WINDOW_BEHIND_MM));
            group.add_penalty_if(
                gap_behind < MIN_PASSAGE_BEHIND_MM,
                if is_at_window { UNUSABLE_GAP_AT_WINDOW_PENALTY } else { UNUSABLE_GAP_PENALTY },
            );
            let is_strip_unused = (MIN_PASSAGE_BEHIND_MM..ROOM_DIVIDER_DISTANCE_MM).contains(&gap_behind)
                && !context.is_on_direct_path(&rect.reverse_front().get_front_zone(gap_behind));
            group.add_penalty_if(is_strip_unused, UNUSED_STRIP_PENALTY);
            let measure_end_gap =
                |side| context.floor.measure_clearance(&rect.rotate_to_side(side), MAX_ANCHORED_END_GAP_MM);
            group.add_penalty_if(
                SIDES.into_iter().all(|side| measure_end_gap(side) >= MAX_ANCHORED_END_GAP_MM),
                UNANCHORED_PENALTY,
            );
            let reason = "The sofa's back marks the sitting area off from the rest of the room.";
            group.add_bonus_if(gap_behind >= ROOM_DIVIDER_DISTANCE_MM, ROOM_DIVIDER_BONUS, SUBJECTS, reason);
            groups.push(group);
        }
    }
    if groups.iter().any(|group| context.measure_focus_offset(&group.items[0].rect).is_some()) {
        groups.retain(|group| context.measure_focus_offset(&group.items[0].rect).is_some());
    }
    for group in &mut groups {
        let (sofa, rect) = (context.get_item(&group.items[0].candidate), group.items[0].rect);
        group.score += f64::from(count_lounge_seats(sofa).min(seat_count)) * SEAT_BONUS
            + if sofa.size.width >= min_width { SCALE_BONUS } else { 0.0 };
        if let Some(offset) = context.measure_focus_offset(&rect) {
            let points = FOCUS_BONUS - offset / FOCUS_OFFSET_MM_PER_POINT;
            group.add_bonus_if(true, points, SUBJECTS, "The seats are gathered round the room's focus.");
        }
    }
    groups
}

/// The depth in mm of `sofa` without its chaise.
fn get_seat_depth(context: &SearchContext, sofa: &ItemCandidate) -> f64 {
    get_l_shape(context.get_item(sofa)).map_or(sofa.size.y, |limbs| limbs.back_depth)
}

/// The part of `rect` that `sofa` covers without its chaise.
pub(super) fn get_seat_rect(context: &SearchContext, sofa: &ItemCandidate, rect: &OrientedRect) -> OrientedRect {
    OrientedRect::from_back(rect.get_back_center(), rect.front, DVec2::new(sofa.size.x, get_seat_depth(context, sofa)))
}

impl SofaGroupCandidates {
    /// Poses away from the walls: facing each TV bench pose and each wall, and in front of each window.
    fn find_freestanding_poses(&self, context: &SearchContext, layout: &PartialLayout) -> Vec<OrientedRect> {
        if self.sofa.is_fixed() {
            return Vec::new();
        }
        let (size, seat_depth) = (self.sofa.size, get_seat_depth(context, &self.sofa));
        let face_focus = |focus: OrientedRect, distance: f64| {
            OrientedRect::from_back(focus.get_point(0.0, focus.half_size.y + distance + seat_depth), -focus.front, size)
        };
        let benches =
            self.tv.benches.last().into_iter().flat_map(|it| context.find_wall_poses(layout, it, FOCUS_STEP_MM));
        // A sofa that could face a TV faces no blank wall instead.
        let is_focus = |run: &&&WallRun| self.tv.benches.is_empty() || !run.openings.is_empty();
        let walls = context.floor.walls.iter().filter(|run| run.get_length() > MIN_FOCUS_WALL_MM).filter(is_focus);
        let wall_foci = walls.flat_map(|run| {
            let strip = OrientedRect::from_edge([run.start, run.end], WALL_FOCUS_DEPTH_MM);
            let offsets = WALL_FOCUS_OFFSETS_MM
                .into_iter()
                .filter(|offset| offset.abs() <= (run.get_length() - size.x).max(0.0) / 2.0);
            offsets.map(move |offset| strip.with_offset(offset, 0.0))
        });
        let foci = benches.map(|pose| pose.rect).chain(wall_foci);
        let mut poses: Vec<_> =
            foci.flat_map(|focus| FOCUS_DISTANCES_MM.map(|distance| face_focus(focus, distance))).collect();
        poses.extend(
            context
                .focus_targets
                .iter()
                .flat_map(|it| NAMED_FOCUS_DISTANCES_MM.map(|distance| face_focus(*it, distance))),
        );
        for zone in context.floor.windows.iter().map(|window| window.rect) {
            let centered =
                OrientedRect::from_back(zone.get_point(0.0, zone.half_size.y + WINDOW_ZONE_GAP_MM), zone.front, size);
            poses.extend(WINDOW_OFFSETS_MM.map(|offset| centered.with_offset(offset, 0.0)));
        }
        poses
    }

    /// The first table that fits in front of `seat` and leaves a passage within `view_distance`.
    fn place_table(
        &self,
        context: &SearchContext,
        layout: &PartialLayout,
        seat: &OrientedRect,
        view_distance: f64,
    ) -> Option<PlacedCandidate> {
        let chaise = get_l_shape(context.get_item(&self.sofa));
        self.tables.iter().find_map(|table| {
            let offset = chaise.map_or(0.0, |chaise| {
                -chaise.side
                    * (table.size.x / 2.0 + CHAISE_TABLE_GAP_MM + chaise.return_width - seat.half_size.x).max(0.0)
            });
            let rect =
                OrientedRect::from_back(seat.get_point(offset, seat.half_size.y + LEG_ROOM_MM), seat.front, table.size);
            let is_passable = view_distance - LEG_ROOM_MM - table.size.y >= context.floor.clearances.storage;
            (is_passable && context.can_place(layout, table, &rect))
                .then(|| PlacedCandidate::new(*table, rect).with_parent(layout.get_next_index()))
        })
    }

    fn create_group(&self, context: &SearchContext, layout: &PartialLayout, rect: OrientedRect) -> Option<ItemGroup> {
        let (floor, seat) = (&context.floor, get_seat_rect(context, &self.sofa, &rect));
        let clearance =
            context.measure_clearance(layout, &rect.with_padding(-ARM_WIDTH_MM, 0.0), MIN_FRONT_CLEARANCE_MM);
        if clearance < MIN_FRONT_CLEARANCE_MM && !self.sofa.is_fixed() {
            return None;
        }
        let mut group = ItemGroup::new(PlacedCandidate::new(self.sofa, rect), PRIMARY_ITEM_SCORE);
        let bench = self.tv.add_to_group(context, layout, &seat, &mut group);
        let measure_view = || context.measure_clearance(layout, &seat, MAX_MEASURED_VIEW_MM);
        let view_distance = match &bench {
            Some(TvPose::Opposite(bench)) => get_viewing_distance(&seat, bench),
            Some(TvPose::InCorner(bench)) => seat.measure_clearance(bench.get_edges(), measure_view()),
            None => measure_view(),
        };
        if let Some(table) = self.place_table(context, layout, &seat, view_distance) {
            group.score += TABLE_BONUS - table.candidate.penalty / TABLE_PENALTY_DIVISOR;
            group.items.push(table);
        }
        let seating = seat.get_front_zone(view_distance.max(MIN_SEATING_DEPTH_MM));
        let sight_line = seating.with_padding((SIGHT_LINE_HALF_WIDTH_MM - seat.half_size.x).min(0.0), 0.0);
        group.reserved_zones.extend([seat.get_front_zone(LEG_ROOM_MM), sight_line]);
        group.comfort_zones.extend(SIDE_COMFORT_ZONES_MM.map(|padding| rect.with_padding(padding, 0.0)));
        group.access_zones.push(seat.get_front_zone(ACCESS_DEPTH_MM).with_padding(ACCESS_PADDING_MM, 0.0));
        let zone_depth = view_distance.clamp(MIN_SEATING_DEPTH_MM, MAX_SEATING_ZONE_DEPTH_MM);
        let extent = seating.with_padding(0.0, seat.half_size.y).with_offset(0.0, -seat.half_size.y);
        group.sitting_area = Some(SittingArea {
            seat,
            view_distance,
            core: seat.get_front_zone(zone_depth).with_padding(-ARM_WIDTH_MM, 0.0),
            extent,
        });

        let crossed = floor
            .direct_paths
            .iter()
            .filter(|it| [seating, rect].iter().any(|area| area.clip_line(it.segment).is_some()));
        group.add_penalty_if(crossed.clone().any(|path| path.is_main), MAIN_ROUTE_PENALTY);
        let crossing_count = crossed.count();
        group.score -= crossing_count.min(MAX_PENALIZED_CROSSINGS) as f64 * CROSSING_PENALTY;
        group.add_bonus_if(
            crossing_count == 0,
            NO_CROSSING_BONUS,
            SUBJECTS,
            "No way between doors runs through the seating.",
        );
        group.add_penalty_if(floor.door_swings.iter().any(|swing| swing.overlaps(&seating)), DOOR_SWING_PENALTY);
        group.add_penalty_if(floor.fixture_zones.iter().any(|zone| zone.overlaps(&seating)), FIXTURE_ZONE_PENALTY);
        // The sofa's own position is charged for by its step.
        group.score -= (floor.get_label_penalty(Kind::Sofa, seating.center)
            - floor.get_label_penalty(Kind::Sofa, rect.center))
        .max(0.0);
        let near_floor = extent.with_padding(KITCHEN_UNIT_GAP_MM, KITCHEN_UNIT_GAP_MM);
        let mut units = floor.fixed_items.iter().filter(|item| item.kind == Kind::Kitchen);
        group.add_penalty_if(
            units.any(|unit| OrientedRect::from_item(unit).overlaps(&near_floor)),
            BESIDE_KITCHEN_PENALTY,
        );
        group.score -= floor.measure_width_deficit(&seating) / MM_PER_METER * ALCOVE_PENALTY_PER_M;
        group.score -= floor.get_window_distance_m(seating.center) * WINDOW_PENALTY_PER_M;
        if let Some(kitchen) = floor.kitchen {
            group.score += (seating.center.distance(kitchen) / MM_PER_METER).min(MAX_REWARDED_KITCHEN_DISTANCE_M)
                * KITCHEN_BONUS_PER_M;
        }
        if bench.is_none() {
            let view = seat.get_front_zone(WINDOW_VIEW_DISTANCE_MM);
            let faces_window = floor.iter_glazing().any(|window| {
                window.rect.front.dot(seat.front) < -FACING_OPENING_MIN_COSINE && window.rect.overlaps(&view)
            });
            group.add_bonus_if(faces_window, WINDOW_VIEW_BONUS, SUBJECTS, "The sofa looks towards the window.");
            let faces_door = is_facing_door(&floor.door_approaches, seat.get_point(0.0, seat.half_size.y), seat.front);
            group.add_penalty_if(faces_door, FACING_DOOR_PENALTY);
            group.score += view_distance / VIEW_MM_PER_POINT - MAX_MEASURED_VIEW_MM / VIEW_MM_PER_POINT;
            let shortfall = MIN_VIEW_MM - view_distance;
            group.add_penalty_if(shortfall > 0.0, SHORT_VIEW_PENALTY + shortfall / SHORT_VIEW_MM_PER_POINT);
        }
        Some(group)
    }
}
