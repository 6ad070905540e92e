//! The rooms that the household cannot get into, or in which it cannot get to the essential piece.

use alcove_scene::{Accessibility, Id, Kind, RoomType};

use crate::{
    Layout,
    routes::{Route, find_routes_up_to},
};

/// Nobody walks through a narrower gap.
pub(crate) const MIN_WALKING_WIDTH_MM: f64 = 350.0;
/// The narrowest opening that Approved Document M accepts for a wheelchair.
const MIN_WHEELCHAIR_WIDTH_MM: f64 = 750.0;

pub fn uses_wheelchair(layout: &Layout) -> bool {
    let settings = layout.settings();
    settings.accessibility != Accessibility::Off || settings.household.as_ref().is_some_and(|it| it.wheelchair)
}

/// A room that cannot be reached.
#[derive(Clone, Debug, PartialEq)]
pub struct InaccessibleRoom {
    pub room: Id,
    /// The door, wall or item at the narrowest gap, with the gap's width in mm. `None` if no door leads there.
    pub bottleneck: Option<(Id, f64)>,
}

/// The least width in mm that the household passes.
pub(super) fn get_required_width(layout: &Layout) -> f64 {
    if uses_wheelchair(layout) { MIN_WHEELCHAIR_WIDTH_MM } else { MIN_WALKING_WIDTH_MM }
}

/// The obstacle to blame for the narrowest gap of `route`, furniture first, and the clear width there.
fn find_clear_width(layout: &Layout, route: &Route) -> Option<(Id, f64)> {
    let ids = &route.bottleneck.as_ref()?.obstacle_ids;
    let width = layout.plan().get_opening(&ids[0]).map_or(route.get_width(), |door| door.get_clear_width(true));
    let is_furniture = |id: &&Id| layout.get_item(id).is_some_and(|placed| !placed.item.kind.is_fixture());
    let obstacle = ids.iter().find(is_furniture).unwrap_or(&ids[0]);
    Some((obstacle.clone(), width))
}

pub fn find_inaccessible_rooms(layout: &Layout) -> Vec<InaccessibleRoom> {
    let is_lived_in = |room: &Id| {
        let purpose = layout.get_room_purpose(room);
        !purpose.is_ancillary() && !matches!(purpose, RoomType::Shaft | RoomType::Stairs | RoomType::Balcony)
    };
    let unconnected = layout.unreachable_groups().iter().flatten().filter(|room| is_lived_in(room));
    let mut rooms = Vec::from_iter(unconnected.map(|room| InaccessibleRoom { room: room.clone(), bottleneck: None }));
    for route in find_routes_up_to(layout, get_required_width(layout)).iter().filter(|route| is_lived_in(&route.room)) {
        let is_essential = layout
            .get_item(&route.to)
            .is_none_or(|placed| matches!(placed.item.kind, Kind::Bed | Kind::Sofa | Kind::Toilet));
        let bottleneck = find_clear_width(layout, route).filter(|(_, width)| *width < get_required_width(layout));
        if is_essential && bottleneck.is_some() && rooms.iter().all(|other| other.room != route.room) {
            rooms.push(InaccessibleRoom { room: route.room.clone(), bottleneck });
        }
    }
    rooms
}
