//! Which rooms are connected to an entrance by doorways, dividers and stairs. Furniture is ignored.

use alcove_scene::{Id, Item, Kind, RoomType};
use glam::DVec2;

use super::Layout;
use crate::{
    plan::OpeningShape,
    primitives::{
        strip::{EdgeStrip, ItemSide},
        union_find::find_root,
    },
};

/// A smaller room, in mm², is a cupboard or a void that nobody needs to enter.
const MIN_ENTERED_AREA_MM2: f64 = 1e6;

fn has_purpose(layout: &Layout, room: &str, purpose: RoomType) -> bool {
    layout.building().rooms.get(room).is_some_and(|room| room.purpose == purpose)
}

/// The doors at which routes start: the marked entrances, else an exterior door, else a door of the hall.
pub(crate) fn find_entrances(layout: &Layout) -> Vec<&OpeningShape> {
    let doors = layout.plan().openings.iter().filter(|opening| opening.kind.is_passable());
    let marked: Vec<_> = doors.clone().filter(|door| door.entrance).collect();
    if !marked.is_empty() {
        return marked;
    }
    let is_hall = |room: &Id| has_purpose(layout, room, RoomType::Hall);
    Vec::from_iter(
        doors.rev().max_by_key(|door| (door.rooms.contains(&None), door.rooms.iter().flatten().any(is_hall))),
    )
}

/// A point on the landing beyond one `end` of a flight, and a point on its nearest step. The offsets are irregular so
/// that neither point falls on a line to which furniture is aligned.
pub(crate) fn get_stair_access_points(stairs: &Item, end: ItemSide) -> [DVec2; 2] {
    let edge = EdgeStrip::from_item_side(stairs, end, 0.0);
    [313.0, -213.0].map(|offset_mm| edge.to_plan(edge.width * 0.487, offset_mm))
}

/// The rooms with no route from an entrance, grouped by connected component. A home with no door has none.
pub(super) fn find_unreachable_groups(layout: &Layout) -> Vec<Vec<Id>> {
    // The last node of the graph is the outside.
    let outside = layout.spaces().len();
    let mut parents: Vec<usize> = (0..=outside).collect();
    let get_space = |room: &Option<Id>| {
        layout.get_space_index(room.as_ref().filter(|room| !has_purpose(layout, room, RoomType::Shaft))?)
    };
    for space in find_entrances(layout).into_iter().flat_map(|door| &door.rooms).filter_map(get_space) {
        parents[space] = outside;
    }
    if !parents[..outside].contains(&outside) {
        return Vec::new();
    }
    let gardens = layout.plan().rooms.iter().filter(|room| crate::site::is_garden(layout.building(), room));
    gardens.filter_map(|room| layout.get_space_index(&room.id)).for_each(|space| parents[space] = outside);
    let doors = layout.plan().openings.iter().filter(|opening| opening.kind.is_passable());
    let door_links = doors.filter_map(|door| get_space(&door.rooms[0]).zip(get_space(&door.rooms[1])));
    for (a, b) in door_links.chain(find_stair_links(layout)) {
        let root = find_root(&mut parents, a);
        parents[root] = find_root(&mut parents, b);
    }

    let outside_root = find_root(&mut parents, outside);
    let mut groups = vec![Vec::new(); parents.len()];
    for (index, space) in layout.spaces().iter().enumerate() {
        let root = find_root(&mut parents, index);
        let rooms = space.rooms.iter().filter(|_| root != outside_root).map(|room| &layout.plan().rooms[*room]);
        let entered =
            rooms.filter(|it| it.area >= MIN_ENTERED_AREA_MM2 && !has_purpose(layout, &it.id, RoomType::Shaft));
        groups[root].extend(entered.map(|room| room.id.clone()));
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// The pairs of spaces that stairs connect, as (lower, upper).
fn find_stair_links(layout: &Layout) -> Vec<(usize, usize)> {
    let (home, mut links) = (layout.building(), Vec::new());
    for stairs in layout.iter_items().filter(|item| item.item.kind == Kind::Stairs) {
        let upper_level = home.levels.iter_ids().find(|level| home.find_level_below(level) == Some(&stairs.item.level));
        let Some((lower, upper_level)) = stairs.space.zip(upper_level) else { continue };
        let arrivals = get_stair_access_points(&stairs.item, ItemSide::Behind).into_iter();
        links.extend(arrivals.filter_map(|point| Some((lower, layout.find_room_and_space(upper_level, point)?.1))));
    }
    links
}
