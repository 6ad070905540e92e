//! Turns the uses that a caller requests for one room into that room's assignment.

use super::{ArrangeOptions, RoomUse, allocation::allocate_needs, zone::ZoneAssignment};
use crate::{
    Layout,
    checks::needs::{
        beds::{Sleeper, list_sleepers, match_beds},
        supply::iter_room_entrances,
    },
    plan::RoomShape,
};

/// The household's youngest child that has no bed outside `room`.
fn find_child_without_bed(layout: &Layout, room: &RoomShape) -> Option<Sleeper> {
    let sleepers = list_sleepers(layout.settings().household.as_ref()?);
    let elsewhere = Vec::from_iter(layout.iter_items().filter(|placed| placed.room.as_ref() != Some(&room.id)));
    let mut matches = sleepers.iter().zip(match_beds(&sleepers, &elsewhere));
    matches.rfind(|(sleeper, bed)| matches!(sleeper, Sleeper::Child(_)) && bed.is_none()).map(|(sleeper, _)| *sleeper)
}

/// Who sleeps in `room` if it is for `uses`, given the `share` of the household's needs that it is allocated. Empty if
/// the uses alone decide its beds.
fn list_room_sleepers(layout: &Layout, room: &RoomShape, uses: &[RoomUse], share: &ZoneAssignment) -> Vec<Sleeper> {
    let has_household = layout.settings().household.is_some();
    let allocated = if has_household { &share.sleepers[..] } else { &[] };
    // A request for the room's own purpose leaves it to the allocation who sleeps there.
    let is_for_purpose = RoomUse::get_defaults(layout.get_room_purpose(&room.id)).iter().all(|it| uses.contains(it));
    let is_for_child = uses.contains(&RoomUse::Child);
    let mut sleepers = Vec::from_iter(allocated.iter().copied().filter(|sleeper| match sleeper {
        Sleeper::Child(_) if is_for_child => true,
        _ => is_for_purpose && uses.iter().any(|it| it.needs_bed() && *it != RoomUse::Nursery),
    }));
    if is_for_child && !sleepers.iter().any(|sleeper| matches!(sleeper, Sleeper::Child(_))) {
        sleepers.extend(find_child_without_bed(layout, room));
    }
    if uses.contains(&RoomUse::Nursery) && !sleepers.iter().any(|sleeper| sleeper.needs_cot()) {
        sleepers.push(Sleeper::Child(0));
    }
    let has_only_children = !sleepers.is_empty() && sleepers.iter().all(|it| matches!(it, Sleeper::Child(_)));
    if has_only_children && uses.contains(&RoomUse::Sleeping) && uses.iter().filter(|it| it.needs_bed()).count() > 1 {
        sleepers.insert(0, Sleeper::Couple);
    }
    sleepers
}

/// What `room` must provide: the requested uses, sized for its share of the household's needs.
pub(super) fn assign_requested_uses(layout: &Layout, room: &RoomShape, options: &ArrangeOptions) -> ZoneAssignment {
    // A room that is only rearranged keeps its TV.
    let is_tv_requested = options.uses.contains(&RoomUse::Tv) || options.offer.is_empty();
    let mut assignment = ZoneAssignment { is_tv_requested, ..ZoneAssignment::default() };
    if options.offer.is_empty() {
        options.uses.iter().for_each(|room_use| assignment.add_use(*room_use));
        return assignment;
    }
    let zones = allocate_needs(layout);
    let own_zone = zones.iter().find(|zone| zone.rooms.iter().any(|other| other.id == room.id));
    let share = own_zone.map(|zone| zone.assignment.clone()).unwrap_or_default();
    let sleepers = list_room_sleepers(layout, room, &options.uses, &share);
    for room_use in options.uses.iter().filter(|room_use| sleepers.is_empty() || !room_use.needs_bed()) {
        assignment.add_use(*room_use);
    }
    // The first sleeper decides what else the room gets.
    if let Some(sleeper) = sleepers.first() {
        assignment.add_use(if matches!(sleeper, Sleeper::Child(_)) { RoomUse::Child } else { RoomUse::Sleeping });
    }
    let has_sofa = options.uses.iter().any(|room_use| room_use.needs_sofa());
    let household_size = zones.iter().map(|zone| zone.assignment.diner_count).max().unwrap_or(0);
    let count_if = |room_use: RoomUse, count: u32| if options.uses.contains(&room_use) { count } else { 0 };
    ZoneAssignment {
        sleepers,
        sofa_sleeper: share.sofa_sleeper.filter(|_| has_sofa && layout.settings().household.is_some()),
        diner_count: count_if(RoomUse::Dining, options.diner_count.unwrap_or(household_size)),
        lounge_seat_count: if has_sofa { share.lounge_seat_count } else { 0 },
        desk_count: count_if(RoomUse::Working, share.desk_count.max(1)),
        stores_coats: share.stores_coats && iter_room_entrances(layout, &room.id).next().is_some(),
        ..assignment
    }
}
