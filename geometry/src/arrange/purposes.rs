//! Infers the purpose of each room that has none.

use std::collections::{BTreeMap, BTreeSet};

use alcove_scene::{Home, Id, Item, Kind, Room, RoomType, WallKind};

use super::{
    MM2_PER_M2,
    spare_rooms::{infer_needed_bedrooms, infer_needed_living_room, infer_spare_purposes},
};
use crate::{
    Layout, Plan,
    plan::{RoomShape, WallRun},
    walls::find_unused_room_name,
};

const MAX_SHAFT_M2: f64 = 1.5;
const MAX_STORAGE_M2: f64 = 4.0;
const MAX_BATHROOM_M2: f64 = 16.0;
pub(super) const MIN_BEDROOM_M2: f64 = 6.5;
/// The only bedroom of a home without a living room is a studio from this area.
const MIN_STUDIO_M2: f64 = 13.0;
/// The kitchen of a home without any other room to live in is one from this area.
const MIN_KITCHEN_STUDIO_M2: f64 = 10.0;
const MIN_DINING_ROOM_M2: f64 = 8.0;
/// A larger kitchen can also be the living room.
const MIN_LIVING_KITCHEN_M2: f64 = 18.0;
/// It is, if the best other room is below this fraction of its area.
const LIVING_KITCHEN_AREA_FRACTION: f64 = 0.8;
/// A kitchen of this area is an open plan, even in a home that has a living room.
const MIN_OPEN_PLAN_KITCHEN_M2: f64 = 35.0;
/// A balcony has railings along more than this fraction of its perimeter.
const MIN_RAILING_FRACTION: f64 = 0.2;
/// Stairs cover more than this fraction of a stair room.
const MIN_STAIR_FRACTION: f64 = 0.3;

/// A shorter divider is not an exit.
const MIN_DIVIDER_EXIT_MM: f64 = 600.0;
/// A hall has at least the first number of exits, and a room with the second is a junction.
const MIN_HALL_EXIT_COUNT: usize = 2;
const JUNCTION_EXIT_COUNT: usize = 3;
/// A room whose area over its perimeter is below this is a corridor.
const MAX_CORRIDOR_RATIO_MM: f64 = 620.0;
/// Upper bounds on a hall without windows, on one that is also no junction, and on a junction at the entrance.
const MAX_DARK_HALL_M2: f64 = 20.0;
const MAX_DARK_PASSAGE_M2: f64 = 12.0;
const MAX_ENTRANCE_HALL_M2: f64 = 13.0;

/// Added to a room's area when choosing the living room: for each door up to `JUNCTION_EXIT_COUNT`, and for a divider.
const DOOR_BONUS_M2: f64 = 2.0;
const OPEN_PLAN_BONUS_M2: f64 = 6.0;

const SLEEPING_PURPOSES: [RoomType; 2] = [RoomType::Bedroom, RoomType::Studio];

/// How many people want a room of their own.
#[derive(Clone, Copy)]
struct RoomDemand {
    adults: u32,
    children: u32,
    works_from_home: bool,
}

/// A purpose for a room that had none, or for a kitchen or a bedroom that is also the living room.
#[derive(Clone, Debug, PartialEq)]
pub struct InferredPurpose {
    pub room: Id,
    pub purpose: RoomType,
    /// A clause for a homeowner, such as "it has a bed".
    pub reason: &'static str,
}

fn get_area_m2(room: &RoomShape) -> f64 {
    room.area / MM2_PER_M2
}

fn get_purpose(home: &Home, room: &RoomShape) -> RoomType {
    home.rooms.get(&room.id).map_or(RoomType::Unknown, |room| room.purpose)
}

/// Whether the home has stairs to a level that it does not hold.
fn is_partial_plan(home: &Home) -> bool {
    home.levels.len() == 1 && home.items.values().any(|item| item.kind == Kind::Stairs)
}

/// The number of places that the doors of `room` lead to. Several doors into one room count once.
fn count_doors(plan: &Plan, room: &RoomShape) -> usize {
    list_rooms_beyond_doors(plan, room).len()
}

/// `None` stands for the outside.
fn list_rooms_beyond_doors<'a>(plan: &'a Plan, room: &'a RoomShape) -> BTreeSet<Option<&'a Id>> {
    let doors = plan.iter_room_openings(&room.id).filter(|opening| opening.kind.is_passable());
    doors.map(|door| door.rooms.iter().flatten().find(|id| **id != room.id)).collect()
}

fn is_open_plan(room: &RoomShape) -> bool {
    room.runs.iter().any(|run| run.is_open())
}

/// Whether `room` has no window and no door to a balcony. In a plan drawn without windows, no room is dark.
pub(super) fn is_dark_room(home: &Home, plan: &Plan, room: &RoomShape) -> bool {
    let is_balcony = |id: &Id| home.rooms.get(id).is_some_and(|room| room.purpose == RoomType::Balcony);
    let has_daylight = plan
        .iter_room_openings(&room.id)
        .any(|opening| !opening.kind.is_passable() || opening.rooms.iter().flatten().any(is_balcony));
    !has_daylight && plan.openings.iter().any(|opening| !opening.kind.is_passable())
}

/// Whether a room of `purpose` may be entered through a bedroom.
fn is_annex(purpose: RoomType) -> bool {
    purpose.is_ancillary() || matches!(purpose, RoomType::Balcony | RoomType::Bathroom)
}

/// Whether walls enclose `room`, and it leads nowhere but to its annexes.
pub(super) fn is_dead_end(home: &Home, plan: &Plan, room: &RoomShape) -> bool {
    let is_exit = |id: &Option<&Id>| !id.and_then(|id| home.rooms.get(id)).is_some_and(|it| is_annex(it.purpose));
    !is_open_plan(room) && list_rooms_beyond_doors(plan, room).into_iter().filter(is_exit).count() <= 1
}

/// Whether the name of `room` is the label of its purpose, with or without a number.
pub(super) fn has_default_name(room: &Room) -> bool {
    let stem = room.name.trim_end_matches(|character: char| character.is_ascii_digit() || character == ' ');
    let stem = ["Second ", "Third "].iter().find_map(|ordinal| stem.strip_prefix(ordinal)).unwrap_or(stem);
    stem.eq_ignore_ascii_case(room.purpose.get_label())
}

/// The purpose that the fixtures, walls and openings of `room` imply by themselves, with the reason.
fn classify_room(home: &Home, plan: &Plan, room: &RoomShape) -> Option<(RoomType, &'static str)> {
    let items: Vec<&Item> =
        home.items.values().filter(|item| room.contains(item.at.to_vec2()) && item.level == room.level).collect();
    let has_any = |kinds: &[Kind]| items.iter().any(|item| kinds.contains(&item.kind));
    let divider_count = room.runs.iter().filter(|run| run.is_open() && run.get_length() > MIN_DIVIDER_EXIT_MM).count();
    let exit_count = count_doors(plan, room) + divider_count;
    let has_entrance = plan.iter_room_openings(&room.id).any(|opening| opening.kind.is_passable() && opening.entrance);
    let is_dark = is_dark_room(home, plan, room);
    let perimeter: f64 = room.runs.iter().map(WallRun::get_length).sum();
    let railing_length: f64 =
        room.runs.iter().filter(|run| run.kind == WallKind::Railing).map(WallRun::get_length).sum();
    let flights = items.iter().filter(|item| item.kind == Kind::Stairs);
    let stair_area: f64 = flights.map(|flight| f64::from(flight.size.width) * f64::from(flight.size.depth)).sum();

    let (area_m2, is_junction) = (get_area_m2(room), exit_count >= JUNCTION_EXIT_COUNT);
    let is_corridor = room.area / perimeter < MAX_CORRIDOR_RATIO_MM;
    let is_dark_hall =
        is_dark && (is_junction || has_entrance || area_m2 < MAX_DARK_PASSAGE_M2) && area_m2 < MAX_DARK_HALL_M2;
    let is_hall = exit_count >= MIN_HALL_EXIT_COUNT && (is_corridor || is_dark_hall)
        || has_entrance && is_junction && area_m2 < MAX_ENTRANCE_HALL_M2;
    Some(match () {
        () if has_any(&[Kind::Toilet, Kind::Bathtub, Kind::Shower]) && area_m2 < MAX_BATHROOM_M2 => {
            (RoomType::Bathroom, "it has bathroom fittings")
        }
        () if has_any(&[Kind::Kitchen, Kind::Cooker]) => (RoomType::Kitchen, "it has kitchen units"),
        () if has_any(&[Kind::Bed]) => (RoomType::Bedroom, "it has a bed"),
        () if has_any(&[Kind::Sofa]) => (RoomType::Living, "it has a sofa"),
        () if railing_length > perimeter * MIN_RAILING_FRACTION && stair_area == 0.0 => {
            (RoomType::Balcony, "it has a railing")
        }
        () if stair_area > room.area * MIN_STAIR_FRACTION => (RoomType::Stairs, "stairs fill it"),
        () if is_hall => (RoomType::Hall, "it leads to other rooms"),
        () if exit_count == 0 && area_m2 < MAX_SHAFT_M2 => (RoomType::Shaft, "it has no way in"),
        () if area_m2 < MAX_STORAGE_M2 || is_dark && area_m2 < MIN_BEDROOM_M2 => {
            (RoomType::Storage, "it is too small to live in")
        }
        () => return None,
    })
}

struct PurposeInference<'a> {
    home: &'a Home,
    plan: &'a Plan,
    /// Every room's purpose so far.
    purposes: BTreeMap<&'a Id, RoomType>,
    inferred: Vec<InferredPurpose>,
    /// The rooms still without a purpose, from the largest.
    unassigned: Vec<&'a RoomShape>,
}

impl<'a> PurposeInference<'a> {
    fn count_rooms(&self, purposes: &[RoomType]) -> usize {
        self.purposes.values().filter(|purpose| purposes.contains(purpose)).count()
    }

    fn assign_purpose(&mut self, room: &'a RoomShape, purpose: RoomType, reason: &'static str) {
        self.purposes.insert(&room.id, purpose);
        self.inferred.retain(|earlier| earlier.room != room.id);
        self.inferred.push(InferredPurpose { room: room.id.clone(), purpose, reason });
    }

    /// Whether the living room is the only room left to sleep in.
    fn is_studio(&self) -> bool {
        !is_partial_plan(self.home) && self.unassigned.is_empty() && self.count_rooms(&SLEEPING_PURPOSES) == 0
    }

    /// Makes a large kitchen, or else the best unassigned room, the living room.
    fn assign_living_room(&mut self) {
        let plan = self.plan;
        let kitchens = plan.rooms.iter().filter(|room| self.purposes[&room.id] == RoomType::Kitchen);
        let kitchen =
            kitchens.max_by(|a, b| a.area.total_cmp(&b.area)).filter(|room| get_area_m2(room) > MIN_LIVING_KITCHEN_M2);
        let get_rating = |room: &RoomShape| {
            let door_bonus = DOOR_BONUS_M2 * count_doors(plan, room).min(JUNCTION_EXIT_COUNT) as f64;
            get_area_m2(room) + door_bonus + if is_open_plan(room) { OPEN_PLAN_BONUS_M2 } else { 0.0 }
        };
        let best = self.unassigned.iter().copied().max_by(|a, b| get_rating(a).total_cmp(&get_rating(b)));
        let is_preferred = |kitchen: &&RoomShape| {
            best.is_none_or(|room| {
                room.area < kitchen.area * LIVING_KITCHEN_AREA_FRACTION
                    || self.unassigned.len() == 1 && !is_partial_plan(self.home)
            })
        };
        if let Some(kitchen) = kitchen.filter(is_preferred) {
            let purpose = if self.is_studio() { RoomType::Studio } else { RoomType::LivingDining };
            self.assign_purpose(kitchen, purpose, "the kitchen is in the largest room");
        } else if let Some(room) = best {
            self.unassigned.retain(|other| other.id != room.id);
            let (purpose, reason) = match self.is_studio() {
                true => (RoomType::Studio, "it is the only room to live in"),
                false if self.count_rooms(&[RoomType::Dining]) > 0 => (RoomType::Living, "it is the largest room"),
                false => (RoomType::LivingDining, "it is the largest room"),
            };
            self.assign_purpose(room, purpose, reason);
        }
    }

    /// Makes the only room to live in of a complete home its studio: a bedroom, or else the kitchen.
    fn assign_studio(&mut self) {
        use RoomType::*;
        let (purpose, min_area_m2) =
            match self.count_rooms(&[Bedroom, Child, Guest, Living, LivingDining, Dining, Studio]) {
                0 if self.count_rooms(&[Bathroom]) > 0 => (Kitchen, MIN_KITCHEN_STUDIO_M2),
                1 if self.count_rooms(&[Kitchen]) > 0 => (Bedroom, MIN_STUDIO_M2),
                _ => return,
            };
        let mut rooms = self.plan.rooms.iter().filter(|room| self.purposes[&room.id] == purpose);
        if let Some(room) = rooms.find(|room| get_area_m2(room) >= min_area_m2)
            && !is_partial_plan(self.home)
        {
            self.assign_purpose(room, Studio, "it is the only room to live in");
        }
    }

    /// Gives each unassigned room the purpose that `household` most needs.
    fn assign_remaining_rooms(&mut self, household: Option<RoomDemand>) {
        let RoomDemand { adults, children, works_from_home } = household.unwrap_or(RoomDemand {
            adults: 2,
            children: u32::from(self.unassigned.len() + self.count_rooms(&SLEEPING_PURPOSES) > 1),
            works_from_home: false,
        });
        // People sleep in the rooms with daylight.
        self.unassigned.sort_by_key(|room| is_dark_room(self.home, self.plan, room));
        for room in std::mem::take(&mut self.unassigned) {
            let has_fewer = |purposes: &[RoomType], count: u32| self.count_rooms(purposes) < count as usize;
            let is_exit = |id: &Option<&Id>| !id.and_then(|id| self.purposes.get(id)).is_some_and(|it| is_annex(*it));
            let exits = list_rooms_beyond_doors(self.plan, room).into_iter().filter(is_exit);
            let (area_m2, is_passage) = (get_area_m2(room), is_open_plan(room) || exits.count() >= JUNCTION_EXIT_COUNT);
            let prefers_office = works_from_home || household.is_none() || !has_fewer(&[RoomType::Guest], 1);
            let (purpose, reason) = match () {
                () if has_fewer(&SLEEPING_PURPOSES, 1) && area_m2 >= MIN_BEDROOM_M2 => {
                    (RoomType::Bedroom, "it is the largest private room")
                }
                () if is_passage
                    && has_fewer(&[RoomType::Dining, RoomType::LivingDining], 1)
                    && area_m2 > MIN_DINING_ROOM_M2 =>
                {
                    (RoomType::Dining, "it is open to other rooms")
                }
                () if is_passage => (RoomType::Hall, "it leads to other rooms"),
                () if area_m2 < MIN_BEDROOM_M2 => (RoomType::Office, "it is too small for a bed"),
                () if has_fewer(&SLEEPING_PURPOSES, adults.saturating_sub(1)) => {
                    (RoomType::Bedroom, "another adult needs a bed")
                }
                () if has_fewer(&[RoomType::Child], children) => {
                    (RoomType::Child, "it is the next largest private room")
                }
                () if has_fewer(&[RoomType::Office], 1) && prefers_office => (RoomType::Office, "it is a spare room"),
                () => (RoomType::Guest, "it is a spare room"),
            };
            self.assign_purpose(room, purpose, reason);
        }
    }
}

fn infer_purposes_for<'a>(home: &'a Home, plan: &'a Plan, household: Option<RoomDemand>) -> PurposeInference<'a> {
    let purposes = plan.rooms.iter().map(|room| (&room.id, get_purpose(home, room))).collect();
    let mut inference = PurposeInference { home, plan, purposes, inferred: Vec::new(), unassigned: Vec::new() };
    for room in plan.rooms.iter().filter(|room| get_purpose(home, room) == RoomType::Unknown) {
        match classify_room(home, plan, room) {
            Some((purpose, reason)) => inference.assign_purpose(room, purpose, reason),
            None => inference.unassigned.push(room),
        }
    }
    inference.unassigned.sort_by(|a, b| b.area.total_cmp(&a.area));
    if inference.count_rooms(&[RoomType::Living, RoomType::LivingDining, RoomType::Studio]) == 0 {
        inference.assign_living_room();
    }
    for room in plan.rooms.iter().filter(|room| get_area_m2(room) >= MIN_OPEN_PLAN_KITCHEN_M2) {
        if inference.purposes[&room.id] == RoomType::Kitchen {
            inference.assign_purpose(room, RoomType::LivingDining, "it is far larger than its kitchen");
        }
    }
    inference.assign_remaining_rooms(household);
    inference
}

/// A purpose for each room that has none. Without a stored household, two adults and perhaps a child are assumed.
pub fn infer_purposes(home: &Home, plan: &Plan) -> Vec<InferredPurpose> {
    let demand = home.settings.household.as_ref().map(|household| RoomDemand {
        adults: household.adults,
        children: household.child_ages.len() as u32,
        works_from_home: household.desks > 0,
    });
    let mut inference = infer_purposes_for(home, plan, demand);
    inference.assign_studio();
    inference.inferred
}

/// As `infer_purposes`, for a plan whose household is unknown: every private room is a bedroom.
pub fn infer_imported_purposes(home: &Home, plan: &Plan) -> Vec<InferredPurpose> {
    infer_purposes_for(home, plan, Some(RoomDemand { adults: u32::MAX, children: 0, works_from_home: false })).inferred
}

/// A name or a floor that is only the default of the room's previous purpose follows.
fn apply_purpose(home: &mut Home, InferredPurpose { room, purpose, .. }: &InferredPurpose) {
    let name = find_unused_room_name(home, purpose.get_label());
    let Some(room) = home.rooms.get_mut(room) else { return };
    if has_default_name(room) {
        room.name = name;
    }
    if room.floor == room.purpose.get_default_floor() {
        room.floor = purpose.get_default_floor();
    }
    room.purpose = *purpose;
}

/// Applies `change` to `home`, and lists it in `inferred` in place of any earlier one for its room.
pub(super) fn record_purpose(home: &mut Home, inferred: &mut Vec<InferredPurpose>, change: InferredPurpose) {
    apply_purpose(home, &change);
    inferred.retain(|earlier| earlier.room != change.room);
    inferred.push(change);
}

/// Gives each room the purpose that `infer_purposes` finds, and then fits the empty private rooms to the household.
pub fn assign_purposes(home: &mut Home, plan: &Plan) -> Vec<InferredPurpose> {
    let mut inferred = infer_purposes(home, plan);
    inferred.iter().for_each(|change| apply_purpose(home, change));
    for infer_changes in [infer_needed_living_room, infer_needed_bedrooms, infer_spare_purposes] {
        for change in infer_changes(home, &Layout::new(home, plan)) {
            record_purpose(home, &mut inferred, change);
        }
    }
    inferred
}
