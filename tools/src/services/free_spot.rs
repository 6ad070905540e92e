//! Chooses a free position that also leaves the room's routes and clearances alone.

use alcove_geometry::{
    Layout,
    checks::find_item_warnings,
    layout::anchor::{PlacementAnchor, PositionAlongWall, ResolvedPlacement, WallPosition, resolve_anchor},
    plan::RoomShape,
};
use alcove_scene::{Id, Item, WallKind};

/// Each trial checks the room's routes.
const MAX_TRIALS: usize = 18;

/// Returns `free`, unless it has a warning and a pose against a wall of `room` has none. `free` is the first pose
/// without a collision that was found for `item`.
pub(super) fn avoid_warnings(
    layout: &Layout,
    room: &RoomShape,
    id: &Id,
    item: &Item,
    free: ResolvedPlacement,
) -> ResolvedPlacement {
    let has_no_warning = |placement: &ResolvedPlacement| {
        let mut changed = layout.clone();
        changed.insert_item(id.clone(), placement.item.clone());
        changed.get_item(id).is_some_and(|placed| find_item_warnings(&changed, placed).is_empty())
    };
    if free.wall.is_none() || free.item.host.is_some() || has_no_warning(&free) {
        return free;
    }
    let mut runs: Vec<_> = room.runs.iter().filter(|run| run.kind != WallKind::Divider).collect();
    runs.sort_by(|a, b| b.get_length().total_cmp(&a.get_length()));
    let anchors = runs.into_iter().flat_map(|run| {
        [None, Some(WallPosition::Start), Some(WallPosition::End)].map(|position| PlacementAnchor {
            wall: Some(run.name.clone()),
            along: position.map(PositionAlongWall::WallPosition),
            ..Default::default()
        })
    });
    let placements = anchors.filter_map(|anchor| resolve_anchor(layout, room, id, item, &anchor).ok());
    placements.take(MAX_TRIALS).find(has_no_warning).map_or(free, |found| ResolvedPlacement { note: None, ..found })
}
