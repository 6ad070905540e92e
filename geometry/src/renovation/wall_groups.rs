//! The runs of a room that a person sees as one wall.

use alcove_scene::WallKind;

use crate::plan::{RoomShape, WallRun};

/// Two parallel runs are one wall if their ends are within these many mm along it, and across it.
const MAX_GAP_MM: f64 = 60.0;
const MAX_RECESS_MM: f64 = 450.0;

fn is_continuation(last: &WallRun, next: &WallRun) -> bool {
    let step = next.start - last.end;
    last.get_direction().dot(next.get_direction()) > 0.999
        && step.dot(last.get_direction()).abs() <= MAX_GAP_MM
        && step.dot(last.get_inward_normal()).abs() <= MAX_RECESS_MM
}

/// The solid runs of `room`. Those that continue each other past a pier or a recess are grouped, from left to right.
pub fn group_wall_runs(room: &RoomShape) -> Vec<Vec<&WallRun>> {
    let mut groups: Vec<_> = room.runs.iter().filter(|run| run.kind == WallKind::Solid).map(|run| vec![run]).collect();
    let find_pair = |groups: &[Vec<&WallRun>]| {
        let mut pairs = (0..groups.len()).flat_map(|left| (0..groups.len()).map(move |right| (left, right)));
        pairs.find(|&(left, right)| {
            left != right && is_continuation(groups[left][groups[left].len() - 1], groups[right][0])
        })
    };
    while let Some((left, right)) = find_pair(&groups) {
        let runs = groups[right].clone();
        groups[left].extend(runs);
        groups.remove(right);
    }
    groups
}
