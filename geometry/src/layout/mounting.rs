//! The height at which an item hangs from the ceiling.

use alcove_scene::{Item, Kind, Mm};

use crate::{plan::RoomShape, primitives::footprint::compute_footprint};

/// The bottom of `item` in `room`. A ceiling light touches the ceiling, a pendant stays under it, and any other item
/// keeps its bottom.
pub fn compute_bottom(room: &RoomShape, item: &Item) -> Mm {
    let max_bottom = (room.ceiling - item.size.height).max(0);
    match item.kind {
        Kind::CeilingLight => max_bottom,
        Kind::Pendant => item.bottom.clamp(0, max_bottom),
        _ => item.bottom,
    }
}

/// The bottom of `item`, lowered if it is ceiling-mounted and a slope of `room` is lower at its position.
pub fn compute_bottom_under_slope(room: &RoomShape, item: &Item) -> Mm {
    if room.slopes.is_empty() || !item.kind.is_ceiling_mounted() {
        return item.bottom;
    }
    item.bottom.min(room.get_min_ceiling(&compute_footprint(item)) as Mm - item.size.height).max(0)
}
