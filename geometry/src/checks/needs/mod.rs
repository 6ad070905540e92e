//! What a household needs of its home, and which items meet each need.

pub mod access;
pub mod beds;
mod describe;
pub mod supply;

use alcove_scene::{Id, Kind, RoomType};
use beds::{Sleeper, list_sleepers, match_beds};
pub(crate) use describe::describe_inaccessible_room;
pub use describe::{UnmetNeed, describe_unmet_needs, find_unmet_needs};
use supply::*;

use crate::{Layout, PlacedItem, primitives::sorting::CompactSort};

/// A plan with fewer rooms is part of a home, and needs no toilet. It needs no bed either, until it has a household.
pub(crate) const MIN_WHOLE_HOME_ROOM_COUNT: usize = 3;

/// In the order in which a budget is spent on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NeedKind {
    Bed,
    DiningSeats,
    LivingSeats,
    Light,
    ClothesStorage,
    WindowCover,
    Desks,
    CoatStorage,
    Toilet,
    Access,
}

/// One need, and how far a layout meets it.
#[derive(Clone, Debug, PartialEq)]
pub struct NeedStatus {
    pub kind: NeedKind,
    /// Whose bed it is.
    pub sleeper: Option<Sleeper>,
    /// The room of a light or a window cover.
    pub room: Option<Id>,
    /// What is lacking: people, desks or windows, or mm of wardrobe.
    pub missing_amount: u32,
    /// The items that meet it, in groups that are of use only together, such as a desk and its chair.
    pub suppliers: Vec<Vec<Id>>,
}

impl NeedKind {
    pub const COUNT: usize = Self::Access as usize + 1;

    /// Whether buying an item of `kind` can meet it.
    pub fn is_met_by(self, kind: Kind) -> bool {
        match self {
            Self::Bed => matches!(kind, Kind::Bed | Kind::Cot),
            Self::DiningSeats => kind == Kind::DiningTable,
            Self::LivingSeats => kind == Kind::Sofa,
            Self::Light => is_room_light(kind),
            Self::ClothesStorage => matches!(kind, Kind::Wardrobe | Kind::Chest),
            Self::WindowCover => kind.is_window_covering(),
            Self::Desks => kind == Kind::Desk,
            Self::CoatStorage => can_hold_coats(kind),
            Self::Toilet | Self::Access => false,
        }
    }
}

impl NeedStatus {
    /// Takes from `supplies`, each a group of items with its amount, until `required_amount` is reached.
    fn from_supplies(kind: NeedKind, required_amount: u32, supplies: impl IntoIterator<Item = (Vec<Id>, u32)>) -> Self {
        let (mut missing_amount, mut suppliers) = (required_amount, Vec::new());
        for (ids, amount) in supplies {
            if missing_amount > 0 && amount > 0 {
                missing_amount = missing_amount.saturating_sub(amount);
                suppliers.push(ids);
            }
        }
        Self { kind, sleeper: None, room: None, missing_amount, suppliers }
    }
}

/// Whether the needs of the whole household apply to `layout`, as opposed to those of each room.
pub fn is_whole_home(layout: &Layout) -> bool {
    layout.settings().household.is_some() || layout.plan().rooms.len() >= MIN_WHOLE_HOME_ROOM_COUNT
}

/// Whether the home has stairs to a level that it does not hold.
pub fn is_partial_plan(layout: &Layout) -> bool {
    layout.building().levels.len() == 1 && layout.iter_items().any(|placed| placed.item.kind == Kind::Stairs)
}

/// Every need but `NeedKind::Access`, by kind. An item that `is_new` supplies a need only after the others.
pub fn assess_needs<'a>(layout: &'a Layout, is_new: &dyn Fn(&Id) -> bool) -> Vec<NeedStatus> {
    let is_indoors =
        |placed: &&PlacedItem| placed.room.is_some() && get_item_purpose(layout, placed) != RoomType::Balcony;
    let plan = layout.plan();
    let rank_item = |placed: &'a PlacedItem| {
        let room_index = plan.find_room_index(placed.room.as_ref()?)?;
        // The household takes the largest rooms, so their items come before those of spare rooms.
        Some(((is_new(&placed.id), -plan.rooms[room_index].area as i64, -placed.item.size.width), room_index, placed))
    };
    let mut ranked = Vec::from_iter(layout.iter_items().filter(is_indoors).filter_map(rank_item));
    ranked.sort_compact_by(|a, b| a.0.cmp(&b.0));
    let (mut items, mut items_by_room) = (Vec::new(), vec![Vec::new(); plan.rooms.len()]);
    for (_, room_index, placed) in ranked {
        items.push(placed);
        items_by_room[room_index].push(placed);
    }

    let mut statuses = if is_whole_home(layout) { assess_household_needs(layout, &items) } else { Vec::new() };
    for (room, in_room) in plan.rooms.iter().zip(items_by_room) {
        let purpose = layout.get_room_purpose(&room.id);
        let mut add_status = |status| statuses.push(NeedStatus { room: Some(room.id.clone()), ..status });
        if needs_light(purpose, room) {
            let mut lights = Vec::from_iter(in_room.iter().filter(|placed| is_room_light(placed.item.kind)));
            lights.sort_compact_by_key(|light| (is_new(&light.id), light.item.kind != Kind::CeilingLight));
            let supplies = lights.into_iter().map(|light| (vec![light.id.clone()], 1));
            add_status(NeedStatus::from_supplies(NeedKind::Light, 1, supplies));
        }
        if is_sleeping_room(purpose) {
            let windows = find_window_covers(layout, room, &in_room);
            let supplies = windows.iter().flatten().map(|covers| (covers.iter().map(|it| it.id.clone()).collect(), 1));
            add_status(NeedStatus::from_supplies(NeedKind::WindowCover, windows.len() as u32, supplies));
        }
    }
    statuses.sort_compact_by_key(|status| status.kind);
    statuses
}

fn get_item_purpose(layout: &Layout, placed: &PlacedItem) -> RoomType {
    placed.room.as_ref().map_or(RoomType::Unknown, |room| layout.get_room_purpose(room))
}

fn assess_household_needs(layout: &Layout, items: &[&PlacedItem]) -> Vec<NeedStatus> {
    use NeedKind::*;
    let household = layout.settings().household.clone().unwrap_or_default();
    let sleepers = list_sleepers(&household);
    let person_count: u32 = sleepers.iter().map(|sleeper| sleeper.count_people()).sum();
    let iter_kind = |kind: Kind| items.iter().copied().filter(move |placed| placed.item.kind == kind);
    let to_supply = |placed: &PlacedItem, amount: u32| (vec![placed.id.clone()], amount);
    let mut items_by_space = vec![Vec::new(); layout.spaces().len()];
    items.iter().for_each(|placed| placed.space.iter().for_each(|space| items_by_space[*space].push(*placed)));
    let with_seats = |table: &PlacedItem, max_count: u32| {
        let neighbors = table.space.map_or(&[][..], |space| &items_by_space[space]);
        let seats = list_table_seats(table, neighbors).into_iter().map(|(seat, count)| to_supply(seat, count));
        let status = NeedStatus::from_supplies(DiningSeats, max_count, seats);
        ([vec![table.id.clone()], status.suppliers.concat()].concat(), max_count - status.missing_amount)
    };

    let mut statuses = Vec::from_iter(sleepers.iter().zip(match_beds(&sleepers, items)).map(|(sleeper, bed)| {
        NeedStatus { sleeper: Some(*sleeper), ..NeedStatus::from_supplies(Bed, 1, bed.map(|bed| to_supply(bed, 1))) }
    }));

    let tables = iter_kind(Kind::DiningTable).map(|table| with_seats(table, person_count));
    statuses.push(NeedStatus::from_supplies(DiningSeats, person_count, tables.rev().max_by_key(|(_, count)| *count)));

    let lounge_seats = items.iter().filter(|placed| !is_private_room(get_item_purpose(layout, placed)));
    let lounge_seats = lounge_seats.map(|seat| to_supply(seat, count_lounge_seats(&seat.item)));
    statuses.push(NeedStatus::from_supplies(LivingSeats, count_seated_people(&sleepers), lounge_seats));

    let coat_storage = items.iter().find(|placed| is_coat_storage(layout, placed));
    let has_entrance = layout.plan().openings.iter().any(|door| door.entrance && door.kind.is_passable());
    statuses.push(NeedStatus::from_supplies(CoatStorage, has_entrance.into(), coat_storage.map(|it| to_supply(it, 1))));

    let bedrooms = layout.plan().rooms.iter().filter(|room| is_sleeping_room(layout.get_room_purpose(&room.id)));
    let closets = bedrooms.map(|room| (Vec::new(), get_closet_width(layout, room)));
    let is_for_coats = |placed: &PlacedItem| {
        coat_storage.is_some_and(|it| it.id == placed.id) && !is_sleeping_room(get_item_purpose(layout, placed))
    };
    let [in_bedrooms, elsewhere] = [true, false].map(|is_in_bedroom| {
        items.iter().filter(move |it| is_sleeping_room(get_item_purpose(layout, it)) == is_in_bedroom)
    });
    let wardrobes = in_bedrooms.chain(elsewhere).filter(|placed| !is_for_coats(placed));
    let supplies = closets.chain(wardrobes.map(|placed| to_supply(placed, get_clothes_width(&placed.item))));
    statuses.push(NeedStatus::from_supplies(ClothesStorage, person_count * CLOTHES_WIDTH_PER_PERSON_MM, supplies));

    statuses.push(NeedStatus::from_supplies(Desks, household.desks, iter_kind(Kind::Desk).map(|it| with_seats(it, 1))));

    let needs_toilet = layout.plan().rooms.len() >= MIN_WHOLE_HOME_ROOM_COUNT;
    let toilets = iter_kind(Kind::Toilet).map(|toilet| to_supply(toilet, 1));
    statuses.push(NeedStatus::from_supplies(Toilet, needs_toilet.into(), toilets));
    statuses
}

/// Whether the seats of a room with `purpose` are not those of the living room.
fn is_private_room(purpose: RoomType) -> bool {
    !is_living_room(purpose) && !matches!(purpose, RoomType::Kitchen | RoomType::Dining | RoomType::Unknown)
}

/// How many of `sleepers` need a seat in the living room. A baby sits on a lap.
pub fn count_seated_people(sleepers: &[Sleeper]) -> u32 {
    sleepers.iter().filter(|sleeper| !sleeper.needs_cot()).map(|sleeper| sleeper.count_people()).sum()
}
