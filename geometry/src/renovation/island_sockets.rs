//! Sockets for a kitchen island or peninsula, which has no wall to mount them on.

use alcove_scene::{Item, Kind, Mm, normalize_angle};
use glam::DVec2;

use crate::{Layout, PlacedItem, checks::sockets::is_hidden_by, plan::RoomShape};

/// From the top of the worktop down to the underside of a socket in an end panel.
const BELOW_WORKTOP_MM: Mm = 200;
/// The free floor that a plug needs in front of an end panel.
const MIN_END_CLEARANCE_MM: f64 = 300.0;

/// A socket on `island` with its back at the local point `back_center`, facing along the local unit vector `front`.
fn mount_on_island(island: &PlacedItem, name: &str, back_center: DVec2, front: DVec2, bottom: Mm) -> Item {
    let socket = Item::new(Kind::Socket, island.item.level.clone());
    Item {
        name: name.into(),
        at: island.item.to_plan(back_center + front * f64::from(socket.size.depth) / 2.0).into(),
        angle: normalize_angle(island.item.angle + DVec2::Y.angle_to(front).to_degrees()),
        bottom,
        host: Some(island.id.clone()),
        ..socket
    }
}

/// The local y of the back of the cabinets of `island`, which is in front of any overhang.
fn get_cabinet_back(island: &Item) -> f64 {
    f64::from(island.shape.kitchen.as_ref().map_or(0, |run| run.overhang)) - f64::from(island.size.depth) / 2.0
}

/// A socket under the worktop in an end panel of `island`. `None` if both ends are against a wall or a cabinet.
pub(super) fn place_end_socket(layout: &Layout, room: &RoomShape, island: &PlacedItem) -> Option<Item> {
    let item = &island.item;
    let y = get_cabinet_back(item).midpoint(f64::from(item.size.depth) / 2.0);
    [DVec2::NEG_X, DVec2::X].into_iter().find_map(|front| {
        let panel = (front * f64::from(item.size.width) / 2.0).with_y(y);
        let socket = mount_on_island(island, "Island socket", panel, front, item.get_top() - BELOW_WORKTOP_MM);
        let plug = item.to_plan(panel + front * MIN_END_CLEARANCE_MM);
        let is_free = layout.list_zoned_rooms(room).iter().any(|it| it.contains(plug))
            && !layout.iter_items_in_room(&room.id).any(|placed| is_hidden_by(&socket, placed));
        is_free.then_some(socket)
    })
}

/// A socket inside the cabinets of `island`, behind the appliance that is at `position`.
pub(super) fn place_appliance_socket(island: &PlacedItem, name: &str, position: DVec2, bottom: Mm) -> Item {
    let back_center = island.item.to_local(position).with_y(get_cabinet_back(&island.item));
    mount_on_island(island, name, back_center, DVec2::Y, bottom)
}
