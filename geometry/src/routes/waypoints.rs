//! The end points of routes: stairs, rooms and items.

use alcove_scene::{Id, Kind, RoomType};
use glam::DVec2;

use crate::{
    layout::{PlacedItem, connectivity::get_stair_access_points, context::CheckContext},
    primitives::strip::{EdgeStrip, ItemSide},
};

/// A destination of a route.
pub(crate) struct Waypoint {
    /// An opening, stairs, an item or a room.
    pub id: Id,
    pub room: Id,
    /// Alternative points: reaching any one reaches the waypoint.
    pub points: Vec<DVec2>,
}

/// The stairs that start or arrive in this space, each with its item if that is an obstacle. Stairs with no landing at
/// that end, as when an import reverses them, are walkable.
pub(super) fn list_stair_waypoints<'a>(context: &CheckContext<'a>) -> Vec<(Waypoint, Option<&'a PlacedItem>)> {
    let ascending =
        context.iter_items().filter(|placed| placed.item.kind == Kind::Stairs).map(|flight| (flight, ItemSide::Front));
    let arriving = context.iter_rooms().take(1).flat_map(|room| context.layout.iter_stairwells(&room.level));
    let to_waypoint = |(flight, end): (&'a PlacedItem, ItemSide)| {
        let [landing, step] = get_stair_access_points(&flight.item, end);
        let (point, room) =
            [landing, step].into_iter().find_map(|point| Some((point, context.find_room_at(point)?)))?;
        let is_obstacle = point == landing && context.get_purpose(&room.id) != RoomType::Stairs;
        Some((
            Waypoint { id: flight.id.clone(), room: room.id.clone(), points: vec![point] },
            is_obstacle.then_some(flight),
        ))
    };
    ascending.chain(arriving.map(|flight| (flight, ItemSide::Behind))).filter_map(to_waypoint).collect()
}

/// The waypoints of the items that are used, and of the rooms of an open plan.
pub(super) fn list_goal_waypoints(context: &CheckContext) -> Vec<Waypoint> {
    let mut goals = Vec::new();
    for room in context.iter_rooms().filter(|_| context.iter_rooms().nth(1).is_some()) {
        let edges = room.runs.iter().filter(|run| run.is_open()).map(|run| run.to_strip(0.0));
        let inside =
            edges.flat_map(|edge| [0.49, 0.17, 0.83].map(|fraction| edge.to_plan(edge.width * fraction, 457.0)));
        let points = [room.center + 0.37].into_iter().chain(inside).filter(|point| room.contains(*point)).collect();
        goals.push(Waypoint { id: room.id.clone(), room: room.id.clone(), points });
    }
    for placed in context.iter_items() {
        let item_sides: &[ItemSide] = match placed.item.kind {
            Kind::Wardrobe | Kind::Chest | Kind::Sideboard | Kind::Desk => &[ItemSide::Front],
            Kind::BuiltInWardrobe => &[ItemSide::Front],
            Kind::Sofa | Kind::Armchair | Kind::Bed => &[ItemSide::Front, ItemSide::Left, ItemSide::Right],
            Kind::DiningTable | Kind::Cot => &[ItemSide::Front, ItemSide::Left, ItemSide::Right, ItemSide::Behind],
            kind if context.profile.get_fixture_clearance(kind).is_some() => {
                &[ItemSide::Front, ItemSide::Left, ItemSide::Right, ItemSide::Behind]
            }
            _ => continue,
        };
        // Irregular offsets keep the points off the lines to which furniture is aligned.
        let points = item_sides
            .iter()
            .map(|item_side| EdgeStrip::from_item_side(&placed.item, *item_side, 0.0))
            .flat_map(|side| {
                [(0.487, 313.0), (0.061, 457.0), (0.939, 457.0)]
                    .map(|(fraction, outward_distance)| side.to_plan(side.width * fraction, outward_distance))
            });
        let room = placed.room.clone().unwrap_or_default();
        goals.push(Waypoint { id: placed.id.clone(), room, points: points.collect() });
    }
    goals
}
