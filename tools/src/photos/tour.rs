//! Links the rooms' panoramas through their doorways.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use alcove_geometry::Plan;
use alcove_protocol::photos::{PhotoListing, TourLink};
use alcove_scene::{Id, WallKind};
use glam::DVec2;

/// Marks the newest panorama of each room in `listings`, which are newest first, and links it to those that a person
/// reaches from there without passing through another.
pub fn link_tour_stops(listings: &mut [PhotoListing], plan: &Plan) {
    let mut stops = BTreeMap::<Id, String>::new();
    for listing in listings.iter_mut().filter(|listing| listing.details.is_panorama) {
        let room = listing.details.room.as_ref().filter(|room| plan.get_room(room).is_some());
        if let Some(room) = room.filter(|room| !stops.contains_key(*room)) {
            stops.insert(room.clone(), listing.id.clone());
            listing.is_tour_stop = true;
        }
    }
    for listing in listings.iter_mut().filter(|listing| listing.is_tour_stop) {
        let Some(start) = &listing.details.room else { continue };
        let (mut visited, mut pending) = (BTreeSet::from([start]), VecDeque::from_iter(list_exits(plan, start)));
        while let Some((room, first_doorway)) = pending.pop_front() {
            if !visited.insert(room) {
                continue;
            }
            if let Some(photo) = stops.get(room) {
                let direction = first_doorway - listing.details.camera.viewpoint.at.to_vec2();
                listing
                    .links
                    .push(TourLink { photo: photo.clone(), yaw: direction.perp().to_angle().to_degrees().round() });
            } else {
                pending.extend(list_exits(plan, room).map(|(next, _)| (next, first_doorway)));
            }
        }
    }
}

/// Each room that opens onto `room`, with the middle of the doorway or the divider.
fn list_exits<'a>(plan: &'a Plan, room: &'a Id) -> impl Iterator<Item = (&'a Id, DVec2)> {
    let doors =
        plan.openings.iter().filter(|opening| opening.kind.is_passable()).map(|door| (&door.rooms, door.get_center()));
    let dividers = plan.walls.iter().filter(|wall| wall.kind == WallKind::Divider);
    doors.chain(dividers.map(|wall| (&wall.rooms, wall.line[0].midpoint(wall.line[1])))).filter_map(
        move |(rooms, at)| match rooms {
            [Some(left), Some(right)] if left == room => Some((right, at)),
            [Some(left), Some(right)] if right == room => Some((left, at)),
            _ => None,
        },
    )
}
