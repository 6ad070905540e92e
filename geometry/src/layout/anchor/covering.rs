//! Candidate poses for a curtain or a blind at a window.

use super::{AnchorRequest, CandidatePose};
use crate::{
    layout::window_covering::{hang_at_window, is_glazed},
    primitives::sorting::CompactSort,
};

/// A pose at each window that the anchor allows, the widest first. Empty if the item is no window covering, or the
/// anchor gives a position that is not a window.
pub(super) fn list_window_poses(request: &AnchorRequest) -> Vec<CandidatePose> {
    let AnchorRequest { layout, room, item, anchor, .. } = request;
    let has_position = anchor.along.is_some() || anchor.corner.is_some() || anchor.get_point_mm().is_some();
    if !item.kind.is_window_covering() || has_position {
        return Vec::new();
    }
    let named = anchor.on.as_ref().or(anchor.under.as_ref()).or(anchor.next_to.as_ref());
    let mut poses = Vec::new();
    for run in room.runs.iter().filter(|run| anchor.wall.as_ref().is_none_or(|name| run.matches_name(name))) {
        for opening in &run.openings {
            if named.map_or_else(|| is_glazed(layout, room, &opening.id), |id| *id == opening.id) {
                let pose = hang_at_window(layout, room, &opening.id, item).map(CandidatePose::from_item);
                poses.extend(
                    pose.map(|pose| {
                        (opening.from - opening.to, CandidatePose { wall: Some(run.name.clone()), ..pose })
                    }),
                );
            }
        }
    }
    poses.sort_compact_by(|a, b| a.0.total_cmp(&b.0));
    poses.into_iter().map(|(_, pose)| pose).collect()
}
