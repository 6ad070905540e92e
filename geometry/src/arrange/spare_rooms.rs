//! Fits the purposes of a home's empty private rooms to its household: a bedroom each, and other uses for the rest.

use alcove_scene::{Home, Kind, RoomType};

use super::{
    MM2_PER_M2,
    allocation::{allocate_needs, is_bedroom},
    inventory::is_large_item,
    purposes::{InferredPurpose, MIN_BEDROOM_M2, has_default_name, is_dark_room, is_dead_end},
    zone::Zone,
};
use crate::{
    Layout,
    checks::needs::{
        beds::{Sleeper, list_sleepers},
        is_partial_plan,
        supply::{is_living_room, is_sleeping_room},
    },
    plan::RoomShape,
};

/// The purposes that spare bedrooms get, in order, each with the number of such rooms that a home should then have.
const SPARE_PURPOSES: [(RoomType, usize); 5] = [
    (RoomType::Guest, 1),
    (RoomType::Office, 1),
    (RoomType::Living, 2),
    (RoomType::Dressing, 1),
    (RoomType::Office, 2),
];
const MIN_SITTING_ROOM_M2: f64 = 9.0;

/// Whether `room` has no large furniture, and a name that nobody chose for its present use.
pub(super) fn can_change_purpose(layout: &Layout, room: &RoomShape) -> bool {
    let is_generic = |record: &alcove_scene::Room| record.purpose == RoomType::Bedroom || has_default_name(record);
    layout.building().rooms.get(&room.id).is_some_and(is_generic)
        && !layout.iter_items_in_room(&room.id).any(|placed| is_large_item(&placed.item))
}

fn find_main_living_room(layout: &Layout) -> Option<&RoomShape> {
    let living_rooms = layout.plan().rooms.iter().filter(|room| is_living_room(layout.get_room_purpose(&room.id)));
    living_rooms.max_by(|a, b| a.area.total_cmp(&b.area))
}

/// Makes the largest bedroom the living room of a complete home that has none, if the household can spare it.
pub(super) fn infer_needed_living_room(home: &Home, layout: &Layout) -> Vec<InferredPurpose> {
    let (plan, get_purpose) = (layout.plan(), |room: &RoomShape| layout.get_room_purpose(&room.id));
    let has_kitchen = plan.rooms.iter().any(|room| get_purpose(room) == RoomType::Kitchen);
    if !has_kitchen || is_partial_plan(layout) || find_main_living_room(layout).is_some() {
        return Vec::new();
    }
    let bedrooms = plan.rooms.iter().filter(|room| is_sleeping_room(get_purpose(room)));
    // Children can share one room.
    let min_count = home.settings.household.as_ref().map_or(1, |household| {
        let sleepers = list_sleepers(household);
        let adult_bed_count = sleepers.iter().filter(|sleeper| !matches!(sleeper, Sleeper::Child(_))).count();
        adult_bed_count + usize::from(sleepers.iter().any(|it| matches!(it, Sleeper::Child(_)) && !it.needs_cot()))
    });
    let has_spare = bedrooms.clone().count() > min_count;
    let is_suitable =
        |room: &&RoomShape| room.area / MM2_PER_M2 >= MIN_SITTING_ROOM_M2 && can_change_purpose(layout, room);
    let largest = bedrooms.filter(is_suitable).max_by(|a, b| a.area.total_cmp(&b.area)).filter(|_| has_spare);
    Vec::from_iter(largest.map(|room| InferredPurpose {
        room: room.id.clone(),
        purpose: RoomType::Living,
        reason: "the home has no other living room",
    }))
}

/// Makes bedrooms of studies, dressing rooms and second sitting rooms, while someone has no bedroom with daylight.
pub(super) fn infer_needed_bedrooms(home: &Home, layout: &Layout) -> Vec<InferredPurpose> {
    let Some(household) = &home.settings.household else { return Vec::new() };
    let (plan, get_purpose) = (layout.plan(), |room: &RoomShape| layout.get_room_purpose(&room.id));
    let lit_rooms = plan.rooms.iter().filter(|room| !is_dark_room(home, plan, room));
    let sleeper_count = list_sleepers(household).iter().filter(|sleeper| !sleeper.needs_cot()).count();
    let missing_count =
        sleeper_count.saturating_sub(lit_rooms.clone().filter(|room| is_sleeping_room(get_purpose(room))).count());
    let main_living_room = find_main_living_room(layout).map(|room| &room.id);
    let lacks_bedroom = !is_partial_plan(layout) && !plan.rooms.iter().any(|room| is_sleeping_room(get_purpose(room)));
    let is_dispensable = |room: &&RoomShape| match get_purpose(room) {
        RoomType::Office => household.desks == 0 || lacks_bedroom,
        RoomType::Living => Some(&room.id) != main_living_room,
        purpose => purpose == RoomType::Dressing,
    };
    let is_suitable = |room: &&RoomShape| {
        room.area / MM2_PER_M2 >= MIN_BEDROOM_M2 && is_dead_end(home, plan, room) && can_change_purpose(layout, room)
    };
    let mut rooms = Vec::from_iter(lit_rooms.filter(is_dispensable).filter(is_suitable));
    rooms.sort_by(|a, b| b.area.total_cmp(&a.area));
    // A room without a window, which may only be missing from the plan, is better than no bedroom.
    if rooms.is_empty() && lacks_bedroom {
        rooms.extend(plan.rooms.iter().filter(is_dispensable).filter(is_suitable).max_by_key(|room| room.area as i64));
    }
    let to_inferred = |room: &RoomShape| InferredPurpose {
        room: room.id.clone(),
        purpose: RoomType::Bedroom,
        reason: "the household needs another",
    };
    rooms.into_iter().take(missing_count).map(to_inferred).collect()
}

/// Gives the bedrooms in which nobody sleeps the purposes of `SPARE_PURPOSES`. Any further one stays a bedroom.
pub(super) fn infer_spare_purposes(home: &Home, layout: &Layout) -> Vec<InferredPurpose> {
    if home.settings.household.is_none() {
        return Vec::new();
    }
    let (plan, zones, mut inferred) = (layout.plan(), allocate_needs(layout), Vec::new());
    let is_changeable = |zone: &&Zone| is_bedroom(zone) && can_change_purpose(layout, zone.rooms[0]);
    let (mut spare, occupied): (Vec<_>, Vec<_>) =
        zones.iter().filter(is_changeable).partition(|zone| zone.assignment.sleepers.is_empty());
    let mut add_inferred = |zone: &Zone, purpose: RoomType, reason: &'static str| {
        let room = zone.rooms[0].id.clone();
        inferred.extend((zone.purpose != purpose).then_some(InferredPurpose { room, purpose, reason }));
    };
    for zone in occupied.into_iter().filter(|zone| zone.purpose != RoomType::Bedroom) {
        match zone.assignment.sleepers[0] {
            Sleeper::Child(_) => add_inferred(zone, RoomType::Child, "a child sleeps there"),
            _ => add_inferred(zone, RoomType::Bedroom, "an adult sleeps there"),
        }
    }
    spare.sort_by(|a, b| b.get_area_m2().total_cmp(&a.get_area_m2()));
    let has_bed = |zone: &Zone| layout.iter_items_in_room(&zone.rooms[0].id).any(|it| it.item.kind == Kind::Bed);
    let get_use = |zone: &Zone| match zone.purpose {
        purpose if is_living_room(purpose) => RoomType::Living,
        _ if is_bedroom(zone) && !zone.assignment.sleepers.is_empty() => RoomType::Bedroom,
        RoomType::Bedroom if has_bed(zone) => RoomType::Guest,
        purpose => purpose,
    };
    let mut uses = Vec::from_iter(
        zones.iter().filter(|zone| !(is_changeable(zone) && zone.assignment.sleepers.is_empty())).map(get_use),
    );
    let living_area = find_main_living_room(layout).map_or(0.0, |room| room.area);
    for (purpose, max_count) in SPARE_PURPOSES {
        let is_lit = |zone: &&Zone| !is_dark_room(home, plan, zone.rooms[0]);
        let is_sitting_room = |zone: &&Zone| {
            is_lit(zone) && zone.get_area_m2() >= MIN_SITTING_ROOM_M2 && zone.rooms[0].area < living_area
        };
        let index = match purpose {
            _ if uses.iter().filter(|other| **other == purpose).count() >= max_count => None,
            RoomType::Guest => spare.iter().position(|it| it.purpose == purpose).or(spare.iter().position(is_lit)),
            RoomType::Living => spare.iter().position(is_sitting_room),
            RoomType::Office => spare.iter().rposition(is_lit).or(spare.len().checked_sub(1)),
            _ => spare.len().checked_sub(1),
        };
        if let Some(index) = index {
            add_inferred(spare.remove(index), purpose, "it is a spare bedroom");
            uses.push(purpose);
        }
    }
    inferred
}
