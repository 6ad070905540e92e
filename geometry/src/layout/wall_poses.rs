//! Candidate poses of an item against the walls of a room.

use alcove_scene::{Id, Item, WallKind};

use super::{Layout, nudge::get_facing_angle, spans::find_free_spans};
use crate::{
    plan::{RoomShape, WallRun},
    primitives::sorting::CompactSort,
};

/// `item` with its back `gap` mm from `run`, centered `along` mm from the run's start.
pub fn place_against_run(item: &Item, run: &WallRun, along: f64, gap: f64) -> Item {
    let at = run.to_strip(0.0).to_plan(along, gap + f64::from(item.size.depth) / 2.0).into();
    Item { at, angle: get_facing_angle(run.get_inward_normal()), ..item.clone() }
}

/// The poses of `item` at both ends of each free span, in its middle and nearest to the item. The nearest is first.
pub fn list_wall_poses<'a>(layout: &Layout, room: &'a RoomShape, id: &Id, item: &Item) -> Vec<(&'a WallRun, Item)> {
    let (half_width, skirting) = (f64::from(item.size.width) / 2.0, layout.get_skirting_depth(&room.id, item));
    let mut poses: Vec<(&WallRun, Item)> = Vec::new();
    for run in room.runs.iter().filter(|run| run.kind == WallKind::Solid) {
        for span in find_free_spans(layout, room, run, item, id) {
            let (first, last) = (span.from + half_width, span.to - half_width);
            let nearest = run.to_strip(0.0).to_local(item.at.to_vec2()).x.max(first).min(last);
            for along in [first, last, span.get_midpoint(), nearest] {
                let mut pose = place_against_run(item, run, along, skirting);
                pose.host = item.kind.is_wall_mounted().then(|| layout.find_wall_at(run, pose.at.to_vec2())).flatten();
                if first <= last && poses.iter().all(|(_, other)| other.at != pose.at) {
                    poses.push((run, pose));
                }
            }
        }
    }
    poses.sort_compact_by_key(|(_, pose)| pose.at.to_vec2().distance(item.at.to_vec2()) as i64);
    poses
}
