//! Finds room for an island or a peninsula opposite a run, and seats stools at it.

use alcove_scene::{Item, Mm, normalize_angle};
use glam::DVec2;

use super::{
    sections::{find_intrusion_spans, slice_depth},
    wall_spans::RoomObstacles,
};
use crate::{
    layout::{
        clearances::ClearanceProfile,
        kitchen_run::get_run,
        spans::{WallSpan, subtract_spans},
    },
    plan::RoomShape,
    primitives::{convex::ConvexPolygon, strip::EdgeStrip},
};

/// NKBA: the knee space under a worktop of standard height, and the width of one seat.
const OVERHANG_MM: Mm = 380;
const SEAT_WIDTH_MM: Mm = 600;
const MAX_STOOL_COUNT: Mm = 4;
/// NKBA: a work aisle, a walkway, and the floor behind a seat that people pass.
const WORK_AISLE_MM: f64 = 1100.0;
const WALKWAY_MM: f64 = 920.0;
const BEHIND_STOOLS_MM: f64 = 1120.0;
const ISLAND_LENGTH_MM: std::ops::RangeInclusive<f64> = 1200.0..=2400.0;
const MAX_PENINSULA_LENGTH_MM: f64 = 2800.0;
/// An island may be offset from the run that it faces by this many mm.
const MAX_OFFSET_MM: f64 = 500.0;
/// The distance at which the room's extent is sampled.
const SAMPLE_STEP_MM: f64 = 100.0;
/// A wall is at the island's end if it is within this distance.
const WALL_CONTACT_MM: f64 = 30.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Island {
    /// Its whole footprint, based on its back edge.
    pub strip: EdgeStrip,
    pub overhang: Mm,
    /// Whether one end is at a wall.
    pub is_peninsula: bool,
}

/// An island opposite `main`, with stools if they fit. `others` are the kitchen's other runs. With `avoids_peninsula`,
/// it is a peninsula only if no island fits.
pub(super) fn find_island(
    room: &RoomShape,
    obstacles: &RoomObstacles,
    profile: &ClearanceProfile,
    main: &EdgeStrip,
    others: &[ConvexPolygon],
    step: f64,
    avoids_peninsula: bool,
) -> Option<Island> {
    let aisle = WORK_AISLE_MM
        .max(profile.kitchen.minimum)
        .max(profile.turning.map_or(0.0, |turning| turning.size + WALL_CONTACT_MM));
    let walkway = WALKWAY_MM.max(profile.route.minimum);
    let margin = MAX_OFFSET_MM + aisle;
    let base = main.slice_width(-margin, main.width + margin);
    let mut islands = Vec::new();
    for (overhang, behind) in [(OVERHANG_MM, BEHIND_STOOLS_MM), (0, walkway)] {
        let (front, depth) = (main.depth + aisle, main.depth + f64::from(overhang));
        let (body, zone) =
            (slice_depth(&base, front, front + depth), slice_depth(&base, front - walkway, front + depth + behind));
        let mut blocked = find_intrusion_spans(&zone, obstacles.walls.iter().chain(&obstacles.fixtures));
        let leg_spans = find_intrusion_spans(&zone, others).into_iter();
        blocked.extend(
            leg_spans.map(|span| WallSpan { from: span.from - (aisle - walkway), to: span.to + (aisle - walkway) }),
        );
        let landings = find_intrusion_spans(&body, &obstacles.door_landings);
        // A peninsula's end must be at a wall for the whole of its depth.
        let wall_spans = [0.0, depth - WALL_CONTACT_MM]
            .map(|near| find_intrusion_spans(&slice_depth(&body, near, near + WALL_CONTACT_MM), &obstacles.walls));
        let is_at_wall = |offset: f64| {
            let touches = |span: &WallSpan| span.from - WALL_CONTACT_MM < offset && offset < span.to + WALL_CONTACT_MM;
            wall_spans.iter().all(|spans| spans.iter().any(touches)) && !landings.iter().any(touches)
        };
        let is_in_room = |along: f64| room.contains(body.to_plan(along, main.depth / 2.0));
        for free in subtract_spans(base.width, blocked) {
            for attached in [[false, false], [true, false], [false, true]] {
                if attached[0] && !is_at_wall(free.from) || attached[1] && !is_at_wall(free.to) {
                    continue;
                }
                let mut from = if attached[0] { free.from } else { (free.from + walkway).max(aisle) };
                let mut to = if attached[1] { free.to } else { (free.to - walkway).min(base.width - aisle) };
                while !attached[0] && from < to && !is_in_room(from) {
                    from += SAMPLE_STEP_MM;
                }
                while !attached[1] && from < to && !is_in_room(to) {
                    to -= SAMPLE_STEP_MM;
                }
                let is_peninsula = attached.contains(&true);
                let max_length = if is_peninsula { MAX_PENINSULA_LENGTH_MM } else { *ISLAND_LENGTH_MM.end() };
                let length = (((to - from).min(max_length).min(main.width) / step).floor() * step).round();
                if length < *ISLAND_LENGTH_MM.start() {
                    continue;
                }
                let start = match attached {
                    [true, _] => from,
                    [_, true] => to - length,
                    _ => ((base.width - length) / 2.0).min(to - length).max(from),
                };
                if landings.iter().all(|landing| landing.to <= start || landing.from >= start + length) {
                    let strip = EdgeStrip {
                        origin: body.to_plan(start + length, depth),
                        along: -main.along,
                        width: length,
                        depth,
                    };
                    islands.push(Island { strip, overhang, is_peninsula });
                }
            }
        }
    }
    islands.into_iter().max_by_key(|island| {
        // An island can be walked round, which is worth a seat's length.
        let length = island.strip.width as Mm + if island.is_peninsula { 0 } else { SEAT_WIDTH_MM };
        (avoids_peninsula && !island.is_peninsula, island.overhang, length)
    })
}

/// Copies of `stool` along the overhang of `run`, facing it. Empty if it has none.
pub(super) fn place_stools(run: &Item, stool: &Item) -> Vec<Item> {
    let has_overhang = get_run(run).is_some_and(|run| run.overhang > 0);
    let count = if has_overhang { (run.size.width / SEAT_WIDTH_MM).min(MAX_STOOL_COUNT) } else { 0 };
    let place_stool = |index: Mm| {
        let along = f64::from(run.size.width) * ((f64::from(index) + 0.5) / f64::from(count) - 0.5);
        let at = run.to_plan(DVec2::new(along, -f64::from(run.size.depth) / 2.0)).into();
        Item { at, angle: normalize_angle(run.angle), level: run.level.clone(), ..stool.clone() }
    };
    (0..count).map(place_stool).collect()
}
