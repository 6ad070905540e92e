//! Hangs a TV or a shelf on a wall. Unlike a picture, either may also stand on something.

use alcove_geometry::{
    layout::{
        anchor::{PlacementAnchor, PositionAlongWall},
        attachments::has_top_surface,
    },
    plan::RoomShape,
};
use alcove_scene::{Dimension, Home, Item, Kind, Mm};

/// It puts the middle of a 55-inch screen a little above a seated viewer's eyes.
const TV_BOTTOM_MM: Mm = 900;
const SHELF_BOTTOM_MM: Mm = 1400;
const WALL_SHELF_DEPTH_MM: Mm = 220;
const WALL_SHELF_HEIGHT_MM: Mm = 300;
/// The vertical gap above the item that it hangs over.
const MIN_GAP_MM: Mm = 200;

/// If the request is for a TV or a shelf on a wall, raises `item` and turns an `anchor` that is `on` an item into a
/// position on the wall behind that. `bottom` is the requested height above the floor.
pub(super) fn mount_on_wall(
    home: &Home,
    room: &RoomShape,
    item: &mut Item,
    anchor: &mut PlacementAnchor,
    bottom: Option<Mm>,
) {
    let (is_tv, is_raised) = (item.kind == Kind::Tv, bottom.is_some_and(|bottom| bottom > 0));
    let below = anchor.on.as_ref().and_then(|id| home.items.get(id));
    let is_mounted = match below {
        Some(below) => {
            is_raised || !has_top_surface(below.kind) || !is_tv && item.unstated.contains(&Dimension::Height)
        }
        None => is_raised || is_tv && bottom.is_none() && anchor.wall.is_some(),
    };
    let run = below.and_then(|below| room.find_run_behind(below));
    if !(is_tv || item.kind == Kind::Shelf) || !is_mounted || below.is_some() && run.is_none() {
        return;
    }
    if !is_tv && item.product.is_none() && item.unstated.contains(&Dimension::Height) {
        item.size.height = WALL_SHELF_HEIGHT_MM;
        if item.unstated.contains(&Dimension::Depth) {
            item.size.depth = WALL_SHELF_DEPTH_MM;
        }
    }
    let present_bottom = Some(item.bottom).filter(|bottom| *bottom > 0 && item.host.is_none());
    let default_bottom = present_bottom.unwrap_or(if is_tv { TV_BOTTOM_MM } else { SHELF_BOTTOM_MM });
    item.bottom = bottom.unwrap_or(default_bottom.max(below.map_or(0, |below| below.get_top() + MIN_GAP_MM)));
    item.host = None;
    if let Some((below, run)) = below.zip(run) {
        let left_edge = run.to_strip(0.0).to_local(below.at.to_vec2()).x - f64::from(item.size.width) / 2.0;
        let along = Some(PositionAlongWall::Cm(left_edge.max(0.0) / 10.0));
        *anchor = PlacementAnchor { wall: Some(run.name.clone()), along, ..Default::default() };
    }
}
