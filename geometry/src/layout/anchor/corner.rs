//! Candidate poses for the `corner` anchor.

use glam::DVec2;

use super::{AnchorError, AnchorRequest, CandidatePose, build_invalid_anchor_error, wall};
use crate::{
    layout::nudge::translate_item,
    plan::{CompassDirection, WallRun},
    primitives::{convex::project_points, footprint::compute_footprint, sorting::CompactSort},
};

/// Parses `north-west`, `NW` or `northwest` into a direction on the plan.
fn parse_corner_direction(north: f64, name: &str) -> Option<DVec2> {
    let characters = name.to_ascii_lowercase().replace("corner", "");
    let characters =
        ["north", "south", "east", "west"].iter().fold(characters, |text, word| text.replace(word, &word[..1]));
    let characters = characters.replace(['-', '_', ' '], "");
    let (first, second) = characters.split_at_checked(1)?;
    let (first, second) = (
        CompassDirection::from_name(first)?.to_direction(north),
        CompassDirection::from_name(second)?.to_direction(north),
    );
    (first.dot(second).abs() < 0.5).then_some(first + second)
}

pub(super) fn list_corner_poses(request: &AnchorRequest, name: &str) -> Result<Vec<CandidatePose>, AnchorError> {
    let toward = parse_corner_direction(request.layout.settings().north, name).ok_or_else(|| {
        build_invalid_anchor_error(
            &format!("\"{name}\" is not a corner."),
            "Give north-west, north-east, south-west or south-east.",
        )
    })?;
    let runs = &request.room.runs;
    let pairs = runs.iter().filter_map(|run| Some((run, runs.iter().find(|next| next.start.distance(run.end) < 1.0)?)));
    let corners = pairs.filter(|(run, next)| run.get_direction().perp_dot(next.get_direction()) > 0.3);
    let (before, after) = corners
        .max_by(|a, b| a.0.end.dot(toward).total_cmp(&b.0.end.dot(toward)))
        .ok_or_else(|| build_invalid_anchor_error("this room has no corners.", "Name a wall."))?;

    let mut backs = vec![(before, after), (after, before)];
    backs.sort_compact_by_key(|(back, _)| -(back.get_length() as i64));
    if let Some(name) = &request.anchor.wall {
        let requested = request.resolve_wall_run(name)?.compass;
        backs.retain(|(back, _)| back.compass == requested);
        if backs.is_empty() {
            return Err(build_invalid_anchor_error("that wall does not meet that corner.", "Give the corner alone."));
        }
    }
    Ok(backs.into_iter().map(|(back, side)| get_corner_pose(request, back, side)).collect())
}

/// The pose against the run `back`, translated along it until it touches the run `side`.
fn get_corner_pose(request: &AnchorRequest, back: &WallRun, side: &WallRun) -> CandidatePose {
    let gap = request.anchor.get_gap_mm().unwrap_or(0.0);
    let mut candidate = wall::get_wall_pose(request, back, back.get_length() / 2.0, gap);
    let gap = gap.max(request.layout.get_skirting_depth(&request.room.id, &request.item));
    // Fixed-point iteration: rotating toward the `facing` target moves the item, which changes the angle slightly.
    for _ in 0..4 {
        let outline = compute_footprint(&candidate.item);
        let get_displacement = |run: &WallRun| {
            gap - (project_points(&outline, run.get_inward_normal()).0 - run.start.dot(run.get_inward_normal()))
        };
        candidate.item = translate_item(
            &candidate.item,
            crate::layout::snap::solve_displacement(
                (back.get_inward_normal(), get_displacement(back)),
                (side.get_inward_normal(), get_displacement(side)),
            ),
        );
        let turned = request.apply_orientation(candidate.item.clone());
        if (turned.angle - candidate.item.angle).abs() < 0.5 || request.anchor.wall.is_some() {
            break;
        }
        (candidate.item, candidate.wall) = (turned, None);
    }
    candidate
}
