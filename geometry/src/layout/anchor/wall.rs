//! Candidate poses for the `wall` anchor.

use alcove_scene::{Item, WallKind};

use super::{
    AnchorError, AnchorRequest, CandidatePose, ItemSide, PositionAlongWall, WallPosition, build_invalid_anchor_error,
};
use crate::{
    layout::{
        measure::{MeasureTarget, get_convex_parts},
        nudge::get_facing_angle,
        spans::{self, WallSpan},
    },
    plan::WallRun,
    primitives::{convex::project_points, sorting::CompactSort},
};

/// The pose whose center is `along` mm from the start of `run`, with `gap` mm behind it.
pub(super) fn get_wall_pose(request: &AnchorRequest, run: &WallRun, along: f64, gap: f64) -> CandidatePose {
    let (item, layout) = (&request.item, request.layout);
    let skirting = if run.kind == WallKind::Solid { layout.get_skirting_depth(&request.room.id, item) } else { 0.0 };
    let center =
        run.get_point_at(along) + run.get_inward_normal() * (gap.max(skirting) + f64::from(item.size.depth) / 2.0);
    let item = Item { at: center.into(), angle: get_facing_angle(run.get_inward_normal()), ..item.clone() };
    CandidatePose {
        item,
        wall: Some(run.name.clone()),
        slide_directions: vec![run.get_direction(), -run.get_direction()],
        note: None,
    }
}

/// For each free span that is long enough, the position nearest to `ideal`. Sorted by distance from `ideal`.
fn find_free_positions(
    request: &AnchorRequest,
    run: &WallRun,
    ideal: impl Fn(&WallSpan) -> f64,
) -> Vec<(WallSpan, f64)> {
    let half = f64::from(request.item.size.width) / 2.0;
    let spans = spans::find_free_spans(request.layout, request.room, run, &request.item, request.id);
    let long_enough = spans.into_iter().filter(|span| span.get_length() >= 2.0 * half - 1.0);
    let mut positions: Vec<_> =
        long_enough.map(|span| (span, ideal(&span).min(span.to - half).max(span.from + half))).collect();
    let cost =
        |(span, position): &(WallSpan, f64)| ((position - ideal(span)).abs() as i64, -(span.get_length() as i64));
    positions.sort_compact_by_key(cost);
    positions
}

/// The projection of the `facing` target onto `run`, in mm from its start.
fn project_facing_target(request: &AnchorRequest, run: &WallRun) -> Option<f64> {
    let target = request.get_facing_target(run.start.midpoint(run.end))?;
    Some((target - run.start).dot(run.get_direction()))
}

pub(super) fn list_wall_poses(request: &AnchorRequest, run: &WallRun) -> Result<Vec<CandidatePose>, AnchorError> {
    let (anchor, length) = (request.anchor, run.get_length());
    let half = f64::from(request.item.size.width) / 2.0;
    let side_skirting = request.layout.get_skirting_depth(&request.room.id, &request.item);
    let gap = anchor.get_gap_mm().filter(|_| anchor.next_to.is_none()).unwrap_or(0.0);
    let mut positions = match anchor.along {
        _ if anchor.next_to.is_some() => list_adjacent_positions(request, run)?,
        Some(PositionAlongWall::WallPosition(WallPosition::Start)) => vec![half + side_skirting],
        Some(PositionAlongWall::WallPosition(WallPosition::End)) => vec![length - half - side_skirting],
        Some(PositionAlongWall::Cm(cm)) => vec![cm * 10.0 + half],
        Some(PositionAlongWall::WallPosition(WallPosition::Center)) => vec![length / 2.0],
        None if anchor.centered => vec![length / 2.0],
        None => {
            let target = project_facing_target(request, run);
            find_free_positions(request, run, |span| target.unwrap_or(span.get_midpoint()))
                .into_iter()
                .map(|(_, at)| at)
                .collect()
        }
    };
    if positions.is_empty() {
        // No span is free, but a pose in front of a window or a radiator may still be valid.
        let first =
            project_facing_target(request, run).unwrap_or(length / 2.0).min(length - half).max(half.min(length / 2.0));
        positions = vec![first, half + side_skirting, length - half - side_skirting];
    }
    let candidate = |along: f64| {
        let candidate = get_wall_pose(request, run, along, gap);
        let toward = request
            .get_facing_target(candidate.item.at.to_vec2())
            .map(|target| (target - candidate.item.at.to_vec2()).normalize_or_zero());
        let note = toward
            .filter(|toward| toward.dot(run.get_inward_normal()) < 0.5)
            .map(|_| format!("With its back to {} it faces into the room, not what was asked.", run.get_label()));
        CandidatePose { note, ..candidate }
    };
    Ok(positions.into_iter().map(candidate).collect())
}

/// The positions along `run` on each side of the `next_to` item or opening.
fn list_adjacent_positions(request: &AnchorRequest, run: &WallRun) -> Result<Vec<f64>, AnchorError> {
    let other = request.anchor.next_to.clone().unwrap_or_default();
    let shape = get_convex_parts(request.layout, &MeasureTarget::Id(other)).unwrap_or_default();
    let points: Vec<_> = shape.into_iter().flat_map(|part| part.points).map(|point| point - run.start).collect();
    let (from, to) = project_points(&points, run.get_direction());
    let reach =
        f64::from(request.item.size.width) / 2.0 + request.anchor.get_gap_mm().unwrap_or(super::beside::DEFAULT_GAP_MM);
    match request.anchor.side {
        _ if points.is_empty() => Err(build_invalid_anchor_error(
            "next_to names nothing that has a place.",
            "Name a piece, a door or a window.",
        )),
        Some(ItemSide::Left) => Ok(vec![from - reach]),
        Some(ItemSide::Right) => Ok(vec![to + reach]),
        None => Ok(vec![to + reach, from - reach]),
        Some(_) => Err(build_invalid_anchor_error(
            "along a wall, side is left or right.",
            "Give left or right, or leave wall out.",
        )),
    }
}

/// A pose in every free span of every wall but dividers, sorted by alignment with the target and then by span length.
pub(super) fn list_all_wall_poses(request: &AnchorRequest) -> Vec<CandidatePose> {
    let mut found = Vec::new();
    for run in request.room.runs.iter().filter(|run| run.kind != WallKind::Divider) {
        let target = project_facing_target(request, run);
        for (span, along) in find_free_positions(request, run, |span| target.unwrap_or(span.get_midpoint())) {
            let candidate = get_wall_pose(request, run, along, request.anchor.get_gap_mm().unwrap_or(0.0));
            let toward = request
                .get_facing_target(candidate.item.at.to_vec2())
                .map(|at| (at - candidate.item.at.to_vec2()).normalize_or_zero());
            let faces = toward.map_or(1.0, |toward| toward.dot(run.get_inward_normal()));
            found.extend((faces > 0.7).then_some(((faces * 20.0) as i64, span.get_length() as i64, candidate)));
        }
    }
    found.sort_compact_by_key(|(faces, length, _)| (-faces, -length));
    found.into_iter().map(|(.., candidate)| candidate).collect()
}
