//! What a press on the plan under review selects or adds.

use alcove_geometry::{
    layout::nudge::get_facing_angle,
    plan::RoomShape,
    primitives::{
        footprint::compute_footprint,
        lines::intersect_segments,
        polygon::{contains_point, find_closest_on_segment, iter_edges},
    },
};
use alcove_protocol::tools::{
    build::{AddOpening, EditWalls, OpeningParameters, PlanPoint, WallAction},
    furnish::{PlaceFurniture, PositionParameters},
};
use alcove_scene::{Id, Kind, WallKind, to_cm};
use glam::DVec2;
use leptos::prelude::*;

use super::draft::{ReviewDraft, ReviewTool};
use crate::state::use_ui;

/// The distance within which a finger hits a door or a divider, or a divider snaps to a corner.
const HIT_DISTANCE_PX: f64 = 12.0;
/// A divider within about 20° of a wall's direction takes that direction.
const MIN_SNAP_COSINE: f64 = 0.94;

fn measure_distance(line: [DVec2; 2], at: DVec2) -> f64 {
    find_closest_on_segment(line, at).distance(at)
}

/// The line from wall to wall of `room` that passes through `points`, squared to the room and to a corner near it.
fn extend_divider(room: &RoomShape, points: [DVec2; 2], snap_distance: f64) -> Option<[DVec2; 2]> {
    let (drawn, axis) = ((points[1] - points[0]).try_normalize()?, room.get_main_axis());
    let direction = [axis, axis.perp()].into_iter().find(|it| it.dot(drawn).abs() > MIN_SNAP_COSINE).unwrap_or(drawn);
    let center = points[0].midpoint(points[1]);
    let offsets = room.outer.iter().map(|corner| direction.perp_dot(*corner - center));
    let offset = offsets.filter(|offset| offset.abs() < snap_distance).min_by_key(|offset| offset.abs() as u64);
    // A line exactly through a corner would miss the wall there, or run along it.
    let center = center + direction.perp() * offset.unwrap_or(0.0);
    let cast_ray = |heading: DVec2| {
        let ray_end = heading * room.bounds().get_size().length();
        let rays = [1.0, -1.0].map(|side| center + direction.perp() * side).map(|start| [start, start + ray_end]);
        let hits = iter_edges(&room.outer).flat_map(|edge| rays.map(|ray| intersect_segments(ray, edge))).flatten();
        Some(center + heading * hits.map(|hit| heading.dot(hit - center)).reduce(f64::min)?)
    };
    Some([cast_ray(-direction)?, cast_ray(direction)?])
}

/// The position of a fixture of `kind` with its back to the wall of `room` that is nearest to `at`.
fn position_fixture(room: &RoomShape, kind: Kind, at: DVec2) -> Option<PlaceFurniture> {
    let walls = room.runs.iter().filter(|run| run.kind != WallKind::Divider);
    let run = walls.min_by_key(|run| measure_distance([run.start, run.end], at) as u64)?;
    let size = kind.get_default_size();
    let width = f64::from(size.width).min(run.get_length().floor());
    let along = run.get_direction().dot(at - run.start).min(run.get_length() - width / 2.0).max(width / 2.0);
    let center = run.get_point_at(along) + run.get_inward_normal() * f64::from(size.depth) / 2.0;
    let position = PositionParameters {
        x_cm: Some(to_cm(center.x)),
        y_cm: Some(to_cm(center.y)),
        angle: Some(get_facing_angle(run.get_inward_normal())),
        level: Some(room.level.to_string()),
        ..Default::default()
    };
    Some(PlaceFurniture { kind: Some(kind), width_cm: Some(to_cm(width)), position, ..Default::default() })
}

fn pick_record(draft: ReviewDraft, level: &Id, at: DVec2, max_distance: f64) -> Option<Id> {
    let (review, plan) = (draft.review.get_untracked(), draft.plan.get_untracked());
    let openings = plan.openings.iter().filter(|it| it.level == *level).map(|it| (&it.id, it.ends));
    let dividers = plan.walls.iter().filter(|it| it.level == *level && it.kind == WallKind::Divider);
    let lines = openings.chain(dividers.map(|it| (&it.id, it.line))).map(|(id, line)| (id, measure_distance(line, at)));
    let line = lines.filter(|(_, distance)| *distance < max_distance).min_by_key(|(_, distance)| *distance as u64);
    let item =
        review.home.items.iter().find(|(_, it)| it.level == *level && contains_point(&compute_footprint(it), at));
    line.map(|(id, _)| id).or(item.map(|(id, _)| id)).or(plan.find_room_at(level, at).map(|room| &room.id)).cloned()
}

/// Handles a press at `at`, in mm on the shown level.
pub fn handle_plan_press(draft: ReviewDraft, at: DVec2, mm_per_pixel: f64) {
    let (plan, level, hit_distance) =
        (draft.plan.get_untracked(), draft.level.get_untracked(), HIT_DISTANCE_PX * mm_per_pixel);
    match draft.tool.get_untracked() {
        ReviewTool::Select => {
            pick_record(draft, &level, at, hit_distance).into_iter().for_each(|id| draft.selection.set(Some(id)))
        }
        ReviewTool::Divider(None) => draft.tool.set(ReviewTool::Divider(Some(at))),
        ReviewTool::Divider(Some(start)) => {
            let room = plan.find_room_at(&level, start.midpoint(at));
            let Some(line) = room.and_then(|room| extend_divider(room, [start, at], hit_distance)) else {
                draft.tool.set(ReviewTool::Divider(None));
                return use_ui().show_error("That line crosses no room. Press one side of a room, and then the other.");
            };
            draft.correct(&EditWalls {
                action: WallAction::Add,
                kind: Some(WallKind::Divider),
                points: Some(line.map(PlanPoint::from_mm).into()),
                level: Some(level.to_string()),
                ..Default::default()
            });
        }
        ReviewTool::Opening(kind) => {
            let (at, level) = (Some(PlanPoint::from_mm(at)), Some(level.to_string()));
            draft.correct(&AddOpening { kind, parameters: OpeningParameters { at, level, ..Default::default() } });
        }
        ReviewTool::Fixture(kind) => {
            match plan.find_room_at(&level, at).and_then(|room| position_fixture(room, kind, at)) {
                Some(input) => draft.correct(&input),
                None => use_ui().show_error("That is outside the rooms. Press inside one, near a wall."),
            }
        }
    }
}
