//! Shares a household's needs out among the zones of its home, and finds other zones for a need that did not fit.

use alcove_scene::{Household, RoomType};

use super::{
    RoomUse,
    purposes::is_dark_room,
    zone::{Zone, ZoneAssignment},
};
use crate::{
    Layout,
    checks::needs::{
        NeedKind, NeedStatus,
        access::uses_wheelchair,
        beds::{Sleeper, is_double_bed, list_sleepers},
        count_seated_people, is_partial_plan, is_whole_home,
        supply::{is_living_room, iter_room_entrances},
    },
};

const MAX_CHILDREN_PER_ROOM: usize = 4;
const MAX_ADULTS_PER_ROOM: usize = 2;
/// A child up to this age sleeps in the parents' room sooner than in the living room.
const MAX_AGE_WITH_PARENTS: u32 = 4;
const MIN_BEDROOM_M2: f64 = 5.0;
/// A living room of this area takes a real bed sooner than a sofa bed: without a dining table, and with one.
const MIN_BED_SITTING_ROOM_M2: [f64; 2] = [19.0, 27.0];
/// A larger kitchen gets the home's dining table.
const MIN_EAT_IN_KITCHEN_M2: f64 = 12.0;
/// A smaller room is not tried for a dining table or a desk.
const MIN_TABLE_ROOM_M2: f64 = 5.5;
/// A narrower hall is a corridor, and is not tried either.
const MIN_HALL_WIDTH_MM: f64 = 2400.0;
const MIN_SHARED_OFFICE_M2: f64 = 8.0;
/// In a smaller studio a wheelchair's routes leave no floor for a large bed, so no search is spent on one.
const MIN_ROOMY_WHEELCHAIR_STUDIO_M2: f64 = 32.0;

/// A zone's index, and its assignment with one more need.
pub(super) type Reassignment = (usize, ZoneAssignment);

pub(super) fn is_bedroom(zone: &Zone) -> bool {
    matches!(zone.purpose, RoomType::Bedroom | RoomType::Child | RoomType::Guest)
}

fn is_dark(layout: &Layout, zone: &Zone) -> bool {
    zone.rooms.iter().all(|room| is_dark_room(layout.building(), layout.plan(), room))
}

pub(super) fn has_floor_for_table(zone: &Zone) -> bool {
    let is_corridor = zone.purpose == RoomType::Hall && zone.rooms[0].measure_size().min_element() < MIN_HALL_WIDTH_MM;
    zone.get_area_m2() >= MIN_TABLE_ROOM_M2 && !is_corridor
}

fn is_spare_room(zone: &Zone) -> bool {
    (is_bedroom(zone) || zone.purpose == RoomType::Office) && zone.assignment.sleepers.is_empty()
}

/// The indices of the `zones` that satisfy `predicate`, from the largest.
fn find_zones(zones: &[Zone], predicate: impl Fn(&Zone) -> bool) -> Vec<usize> {
    let mut indices = Vec::from_iter((0..zones.len()).filter(|index| predicate(&zones[*index])));
    indices.sort_by(|a, b| zones[*b].get_area_m2().total_cmp(&zones[*a].get_area_m2()));
    indices
}

/// Every zone of the home, with its share of the needs of the stored household, or else of a couple.
pub(super) fn allocate_needs(layout: &Layout) -> Vec<Zone<'_>> {
    let groups = layout.plan().rooms.iter().map(|room| (room, layout.list_zoned_rooms(room)));
    let mut zones = Vec::from_iter(
        groups.filter(|(room, group)| group[0].id == room.id).map(|(_, group)| Zone::new(layout, group)),
    );
    if !is_whole_home(layout) {
        return zones;
    }
    let household = layout.settings().household.clone().unwrap_or_default();
    let sleepers = list_sleepers(&household);
    if let Some(&living) = find_zones(&zones, |zone| is_living_room(zone.purpose)).first() {
        zones[living].assignment.lounge_seat_count = count_seated_people(&sleepers);
    }
    allocate_table(layout, &mut zones, sleepers.iter().map(|sleeper| sleeper.count_people()).sum());
    allocate_beds(layout, &mut zones, &sleepers);
    allocate_spare_rooms(layout, &mut zones);
    allocate_desks(&mut zones, &household);
    if let Some(&index) = list_entrance_zones(layout, &zones).first() {
        zones[index].assignment.stores_coats = true;
    }
    for zone in zones.iter_mut().filter(|zone| zone.get_area_m2() < MIN_ROOMY_WHEELCHAIR_STUDIO_M2) {
        zone.assignment.is_compact = uses_wheelchair(layout) && zone.assignment.with_sofa_bed().is_some();
    }
    zones
}

fn list_entrance_zones(layout: &Layout, zones: &[Zone]) -> Vec<usize> {
    let mut indices = find_zones(zones, |zone| {
        zone.purpose != RoomType::Balcony
            && zone.rooms.iter().any(|room| iter_room_entrances(layout, &room.id).next().is_some())
    });
    indices.sort_by_key(|index| (zones[*index].purpose != RoomType::Hall, !is_living_room(zones[*index].purpose)));
    indices
}

fn allocate_table(layout: &Layout, zones: &mut [Zone], diner_count: u32) {
    let has_dining_room =
        |zone: &Zone| zone.rooms.iter().any(|room| layout.get_room_purpose(&room.id) == RoomType::Dining);
    let preferences = [
        find_zones(zones, has_dining_room),
        find_zones(zones, |zone| zone.purpose == RoomType::LivingDining),
        find_zones(zones, |zone| zone.purpose == RoomType::Kitchen && zone.get_area_m2() > MIN_EAT_IN_KITCHEN_M2),
        find_zones(zones, |zone| is_living_room(zone.purpose)),
    ];
    let Some(&chosen) = preferences.concat().first() else { return };
    for zone in zones.iter_mut().filter(|zone| !has_dining_room(zone)) {
        zone.assignment.uses.retain(|room_use| *room_use != RoomUse::Dining);
    }
    zones[chosen].assignment.add_use(RoomUse::Dining);
    zones[chosen].assignment.diner_count = diner_count;
}

/// `assignment` with a bed for `sleeper`. A bedroom's first sleeper decides what else it gets.
fn add_sleeper(zone: &Zone, sleeper: Sleeper) -> ZoneAssignment {
    let mut assignment = zone.assignment.clone();
    if is_spare_room(zone) {
        assignment.uses = vec![if matches!(sleeper, Sleeper::Child(_)) { RoomUse::Child } else { RoomUse::Sleeping }];
    }
    assignment.sleepers.push(sleeper);
    assignment
}

/// The first adults take the best bedroom. The others have a room each while there are enough, and then share.
fn allocate_beds(layout: &Layout, zones: &mut [Zone], sleepers: &[Sleeper]) {
    let mut bedrooms = find_zones(zones, |zone| is_bedroom(zone) || zone.purpose == RoomType::Studio);
    let own_doubles =
        Vec::from_iter(layout.iter_items().filter(|it| (it.item.owned || it.item.locked) && is_double_bed(&it.item)));
    let is_dark = Vec::from_iter(zones.iter().map(|zone| is_dark(layout, zone)));
    let get_rank = |index: &usize| {
        let zone = &zones[*index];
        let has_own_double = own_doubles.iter().any(|bed| zone.contains_item(bed));
        (!has_own_double, zone.purpose != RoomType::Bedroom, zone.purpose == RoomType::Child, is_dark[*index])
    };
    let main = bedrooms.iter().copied().min_by_key(get_rank);
    bedrooms.retain(|index| Some(*index) != main && is_bedroom(&zones[*index]));

    let others = sleepers.get(1..).unwrap_or_default();
    // A room without daylight is used only if there are too few others, and then by an adult first.
    bedrooms.sort_by_key(|index| is_dark[*index]);
    let lit_count = bedrooms.partition_point(|index| !is_dark[*index]);
    bedrooms.truncate(lit_count.max(others.iter().filter(|sleeper| !sleeper.needs_cot()).count()));
    // Adults take rooms from the front, and children from the back.
    bedrooms.sort_by_key(|index| (!is_dark[*index], zones[*index].purpose == RoomType::Child));
    let adult_count = others.iter().filter(|sleeper| **sleeper == Sleeper::Adult).count();
    let has_children = others.iter().any(|sleeper| *sleeper != Sleeper::Adult && !sleeper.needs_cot());
    let adult_room_count = adult_count.min(bedrooms.len().saturating_sub(has_children.into()));
    let (adult_rooms, child_rooms) = bedrooms.split_at(adult_room_count);
    for (rank, &sleeper) in sleepers.iter().enumerate() {
        let (rooms, max_count) = match sleeper {
            _ if rank == 0 => (main.as_slice(), 1),
            Sleeper::Adult => (adult_rooms, MAX_ADULTS_PER_ROOM),
            // A baby has a room of its own if one is left, and otherwise sleeps with its parents.
            _ if sleeper.needs_cot() => (child_rooms, 1),
            _ => (child_rooms, MAX_CHILDREN_PER_ROOM),
        };
        let count_sleepers = |index: &usize| zones[*index].assignment.sleepers.len();
        let free = rooms.iter().copied().filter(|index| count_sleepers(index) < max_count);
        // Two children share a room with daylight before one takes a room without.
        let chosen = free.min_by_key(|index| {
            let is_dark = is_dark[*index];
            (count_sleepers(index) + usize::from(is_dark), is_dark, zones[*index].purpose != RoomType::Child)
        });
        let chosen = chosen.map(|index| (index, add_sleeper(&zones[index], sleeper)));
        if let Some((index, assignment)) = chosen.or_else(|| list_other_beds(layout, zones, sleeper).into_iter().next())
        {
            zones[index].assignment = assignment;
        }
    }
}

/// The positions in which `sleeper` could have a bed that is not assigned yet, the best first.
fn list_other_beds(layout: &Layout, zones: &[Zone], sleeper: Sleeper) -> Vec<Reassignment> {
    let list_beds = |predicate: &dyn Fn(&Zone) -> bool| {
        let mut indices = find_zones(zones, |zone| predicate(zone) && zone.get_area_m2() >= MIN_BEDROOM_M2);
        indices.sort_by_cached_key(|index| is_dark(layout, &zones[*index]));
        let untried = indices.into_iter().filter(|index| !zones[*index].assignment.sleepers.contains(&sleeper));
        Vec::from_iter(untried.map(|index| (index, add_sleeper(&zones[index], sleeper))))
    };
    let spare = list_beds(&is_spare_room);
    if is_partial_plan(layout) && !zones.iter().any(is_bedroom) {
        return spare;
    }
    let shared = list_beds(&|zone| sleeper != Sleeper::Couple && !is_spare_room(zone) && zone.assignment.has_bed());
    let is_sitting_room = |zone: &Zone| is_living_room(zone.purpose) && !zone.assignment.has_bed();
    let is_large = |zone: &Zone| {
        sleeper == Sleeper::Couple
            && zone.get_area_m2() >= MIN_BED_SITTING_ROOM_M2[usize::from(zone.assignment.diner_count > 0)]
    };
    let sofas = find_zones(zones, |zone| {
        is_living_room(zone.purpose) && zone.assignment.sofa_sleeper.is_none() && !sleeper.needs_cot()
    });
    let sofa_beds = Vec::from_iter(
        sofas
            .into_iter()
            .map(|it| (it, ZoneAssignment { sofa_sleeper: Some(sleeper), ..zones[it].assignment.clone() })),
    );
    let large = list_beds(&|zone| is_sitting_room(zone) && is_large(zone));
    let last = list_beds(&|zone| is_sitting_room(zone) && !is_large(zone) || zone.purpose == RoomType::Dining);
    match sleeper {
        Sleeper::Child(..=MAX_AGE_WITH_PARENTS) => [shared, spare, sofa_beds, last].concat(),
        _ => [spare, large, sofa_beds, shared, last].concat(),
    }
}

/// A bedroom that nobody has is for guests. Without a household, one is also a study and one a child's room.
fn allocate_spare_rooms(layout: &Layout, zones: &mut [Zone]) {
    let spare = find_zones(zones, |zone| zone.purpose == RoomType::Bedroom && is_spare_room(zone));
    let lacks = |purpose| layout.settings().household.is_none() && zones.iter().all(|zone| zone.purpose != purpose);
    let (adds_study, adds_child) = (lacks(RoomType::Office), lacks(RoomType::Child) && spare.len() > 1);
    for (rank, index) in spare.into_iter().enumerate() {
        zones[index].assignment.uses = match rank {
            0 if adds_study => vec![RoomUse::Guests, RoomUse::Working],
            1 if adds_child => vec![RoomUse::Child],
            _ => vec![RoomUse::Guests],
        };
    }
}

/// The zones that could take a desk, the best first.
fn list_desk_zones(zones: &[Zone]) -> Vec<usize> {
    let is_child_room = |zone: &Zone| zone.assignment.uses.contains(&RoomUse::Child);
    let mut indices = [
        find_zones(zones, |zone| zone.purpose == RoomType::Office),
        find_zones(zones, |zone| is_bedroom(zone) && is_spare_room(zone)),
        find_zones(zones, |zone| zone.purpose == RoomType::Office && zone.get_area_m2() >= MIN_SHARED_OFFICE_M2),
        find_zones(zones, |zone| is_living_room(zone.purpose)),
        find_zones(zones, |zone| is_bedroom(zone) && !is_spare_room(zone) && !is_child_room(zone)),
        find_zones(zones, |zone| {
            matches!(zone.purpose, RoomType::Dining | RoomType::Hall) && has_floor_for_table(zone)
        }),
    ]
    .concat();
    indices.extend(find_zones(zones, |zone| is_child_room(zone) && !is_spare_room(zone)));
    indices
}

fn allocate_desks(zones: &mut [Zone], household: &Household) {
    /// A stored count above this is clamped, which bounds the work on a damaged document.
    const MAX_DESK_COUNT: u32 = 12;
    for index in list_desk_zones(zones).into_iter().cycle().take(household.desks.min(MAX_DESK_COUNT) as usize) {
        zones[index].assignment.desk_count += 1;
    }
}

/// The changes of assignment that could meet the unmet need `status`, the best first.
pub(super) fn list_reassignments(layout: &Layout, zones: &[Zone], status: &NeedStatus) -> Vec<Reassignment> {
    let change = |indices: Vec<usize>, edit: &dyn Fn(&mut ZoneAssignment)| {
        Vec::from_iter(indices.into_iter().map(|index| {
            let mut assignment = zones[index].assignment.clone();
            edit(&mut assignment);
            (index, assignment)
        }))
    };
    let find_by_purpose = |purposes: &[RoomType]| {
        let find = |purpose| find_zones(zones, |zone| zone.purpose == purpose && has_floor_for_table(zone));
        Vec::from_iter(purposes.iter().copied().flat_map(find))
    };
    use RoomType::*;
    let reassignments = match status.kind {
        NeedKind::Bed => status.sleeper.map(|sleeper| list_other_beds(layout, zones, sleeper)).unwrap_or_default(),
        NeedKind::DiningSeats => {
            let diner_count = zones.iter().map(|zone| zone.assignment.diner_count).max().unwrap_or(0);
            change(find_by_purpose(&[Dining, LivingDining, Living, Kitchen, Studio, Hall]), &|assignment| {
                assignment.add_use(RoomUse::Dining);
                assignment.diner_count = diner_count.max(status.missing_amount);
            })
        }
        NeedKind::LivingSeats => change(find_by_purpose(&[Living, LivingDining, Studio, Dining]), &|assignment| {
            if assignment.lounge_seat_count == 0 {
                assignment.lounge_seat_count = status.missing_amount;
                assignment.add_use(RoomUse::Conversation);
            }
        }),
        // The wardrobes go with the beds, on the level that the plan lacks.
        NeedKind::ClothesStorage if is_partial_plan(layout) => Vec::new(),
        NeedKind::ClothesStorage => {
            let purposes = [Dressing, Bedroom, Guest, Child, Studio, Office, Hall, LivingDining, Living];
            change(find_by_purpose(&purposes), &|assignment| assignment.extra_clothes_width += status.missing_amount)
        }
        NeedKind::Desks => {
            let mut indices = list_desk_zones(zones);
            indices.sort_by_key(|index| zones[*index].assignment.desk_count);
            change(indices, &|assignment| assignment.desk_count += 1)
        }
        NeedKind::CoatStorage => {
            change(list_entrance_zones(layout, zones), &|assignment| assignment.stores_coats = true)
        }
        NeedKind::Light | NeedKind::WindowCover | NeedKind::Toilet | NeedKind::Access => Vec::new(),
    };
    reassignments.into_iter().filter(|(index, assignment)| zones[*index].assignment != *assignment).collect()
}
