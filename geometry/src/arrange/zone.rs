//! The unit of arranging, a room or the lived-in part of an open plan, with its share of the household's needs.

use alcove_scene::{Kind, RoomType};

use super::{MM2_PER_M2, RoomUse};
use crate::{
    Layout, PlacedItem,
    checks::needs::{
        beds::{Sleeper, is_double_bed, match_beds},
        supply::*,
    },
    plan::RoomShape,
};

// The points of the design score that a zone's layout is charged for each thing that it was assigned and lacks.
const MISSING_BED_POINTS: f64 = 100.0;
const MISSING_TABLE_POINTS: f64 = 40.0;
const MISSING_SOFA_POINTS: f64 = 40.0;
const MISSING_SEAT_POINTS: f64 = 10.0;
const MISSING_CLOTHES_STORAGE_POINTS: f64 = 30.0;
const MISSING_DESK_POINTS: f64 = 25.0;
const MISSING_COAT_STORAGE_POINTS: f64 = 20.0;
/// For a single bed in a room that is meant for a double, and for a TV that has no position.
const SINGLE_FOR_DOUBLE_POINTS: f64 = 12.0;
const MISSING_TV_POINTS: f64 = 8.0;
/// For each seat that a table lacks of four, which a household needs for its guests.
const MISSING_GUEST_SEAT_POINTS: f64 = 3.0;
pub(super) const MIN_HOSTING_SEAT_COUNT: u32 = 4;

/// What one zone must provide.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ZoneAssignment {
    pub uses: Vec<RoomUse>,
    /// Who has a bed here, and who sleeps on its sofa bed.
    pub sleepers: Vec<Sleeper>,
    pub sofa_sleeper: Option<Sleeper>,
    pub diner_count: u32,
    pub lounge_seat_count: u32,
    pub desk_count: u32,
    /// Wardrobe width in mm for people whose own room has too little.
    pub extra_clothes_width: u32,
    pub stores_coats: bool,
    /// Whether to use the checks' minimum clearances and the smallest beds, because the needs do not fit otherwise.
    pub is_compact: bool,
    /// Whether a TV was assigned, and gave its wall up to the table.
    pub has_lost_tv: bool,
    /// Whether the caller asked for the TV, as opposed to the room's purpose implying one.
    pub is_tv_requested: bool,
}

#[derive(Clone)]
pub(super) struct Zone<'a> {
    /// The largest first, but a kitchen last.
    pub rooms: Vec<&'a RoomShape>,
    pub purpose: RoomType,
    pub assignment: ZoneAssignment,
}

/// What a layout lacks of its `ZoneAssignment`.
#[derive(Clone, Debug, Default)]
pub(super) struct Shortfall {
    /// In points of the design score: for needs, and for what is only preferred.
    pub need_points: f64,
    pub preference_points: f64,
}

impl ZoneAssignment {
    pub fn has_bed(&self) -> bool {
        !self.sleepers.is_empty() || self.uses.iter().any(|room_use| room_use.needs_bed())
    }

    /// Whether its table should seat guests too. A studio needs that floor for its sofa.
    pub fn hosts_guests(&self) -> bool {
        self.uses.contains(&RoomUse::Dining) && !self.has_bed()
    }

    pub fn add_use(&mut self, room_use: RoomUse) {
        if !self.uses.contains(&room_use) {
            self.uses.push(room_use);
        }
    }

    /// A copy for a zone whose table has gone to another. A TV that gave way to the table returns.
    pub fn without_table(&self) -> Self {
        let mut assignment = Self { diner_count: 0, has_lost_tv: false, is_compact: false, ..self.clone() };
        assignment.uses.retain(|room_use| *room_use != RoomUse::Dining);
        assignment.uses.extend(self.has_lost_tv.then_some(RoomUse::Tv));
        assignment
    }

    /// A copy in which the first sleeper has a sofa bed in place of a bed. `None` if there is no sofa to spare.
    pub fn with_sofa_bed(&self) -> Option<Self> {
        let (sleeper, others) = self.sleepers.split_first()?;
        (self.lounge_seat_count > 0 && self.sofa_sleeper.is_none() && !sleeper.needs_cot()).then(|| Self {
            sofa_sleeper: Some(*sleeper),
            sleepers: others.into(),
            extra_clothes_width: self.extra_clothes_width + sleeper.count_people() * CLOTHES_WIDTH_PER_PERSON_MM,
            uses: self.uses.iter().copied().filter(|room_use| !room_use.needs_bed()).collect(),
            ..self.clone()
        })
    }

    /// A copy whose TV gives its wall up to the table. `None` unless it has both.
    fn without_tv(&self) -> Option<Self> {
        let has_tv_and_table = [RoomUse::Tv, RoomUse::Dining].iter().all(|room_use| self.uses.contains(room_use));
        let replace_tv = |room_use: &RoomUse| if *room_use == RoomUse::Tv { RoomUse::Conversation } else { *room_use };
        has_tv_and_table.then(|| Self {
            uses: self.uses.iter().map(replace_tv).collect(),
            has_lost_tv: true,
            ..self.clone()
        })
    }

    /// The least width of wardrobe in mm.
    pub fn get_clothes_width(&self) -> u32 {
        let person_count: u32 = self.sleepers.iter().map(|sleeper| sleeper.count_people()).sum();
        person_count * CLOTHES_WIDTH_PER_PERSON_MM + self.extra_clothes_width
    }
}

impl<'a> Zone<'a> {
    /// With the default uses of `rooms`, which must not be empty.
    pub fn new(layout: &Layout, mut rooms: Vec<&'a RoomShape>) -> Self {
        use RoomType::*;
        let get_purpose = |room: &RoomShape| layout.get_room_purpose(&room.id);
        rooms.sort_by_key(|room| (get_purpose(room) == Kitchen, -room.area as i64));
        let purposes = Vec::from_iter(rooms.iter().map(|room| get_purpose(room)));
        let purpose =
            [Studio, LivingDining, Living].into_iter().find(|it| purposes.contains(it)).unwrap_or(purposes[0]);
        let mut assignment = ZoneAssignment::default();
        purposes.into_iter().flat_map(RoomUse::get_defaults).for_each(|room_use| assignment.add_use(*room_use));
        Self { rooms, purpose, assignment }
    }

    pub fn get_area_m2(&self) -> f64 {
        self.rooms.iter().map(|room| room.area).sum::<f64>() / MM2_PER_M2
    }

    pub fn contains_item(&self, placed: &PlacedItem) -> bool {
        self.rooms.iter().any(|room| placed.room.as_ref() == Some(&room.id))
    }

    /// The assignments to try if this one does not fit: a tighter one, a sofa bed in place of a studio's bed, and no TV
    /// on the wall that the table needs.
    pub fn list_tighter_assignments(&self) -> Vec<ZoneAssignment> {
        let compact = ZoneAssignment { is_compact: true, ..self.assignment.clone() };
        let with_sofa_bed = compact.with_sofa_bed();
        let without_tv = [Some(&compact), with_sofa_bed.as_ref()].map(|assignment| assignment?.without_tv());
        [(!self.assignment.is_compact).then_some(compact), with_sofa_bed]
            .into_iter()
            .chain(without_tv)
            .flatten()
            .collect()
    }

    pub fn measure_shortfall(&self, layout: &Layout) -> Shortfall {
        let (assignment, items) =
            (&self.assignment, Vec::from_iter(layout.iter_items().filter(|placed| self.contains_item(placed))));
        let iter_kind = |kind: Kind| items.iter().filter(move |placed| placed.item.kind == kind);
        let charge = |missing_count: u32, points: f64| f64::from(missing_count) * points;
        let lacks = |is_assigned: bool, kind: Kind| u32::from(is_assigned && iter_kind(kind).next().is_none());
        let has_use = |room_use| assignment.uses.contains(&room_use);

        let sleepers = Vec::from_iter(assignment.sleepers.iter().copied().chain(assignment.sofa_sleeper));
        let without_bed_count = match sleepers.is_empty() {
            true => u32::from(assignment.has_bed() && items.iter().all(|placed| placed.item.count_sleepers() == 0)),
            false => match_beds(&sleepers, &items).iter().filter(|bed| bed.is_none()).count() as u32,
        };
        let table_seat_count = iter_kind(Kind::DiningTable).map(|it| count_table_seats(it, &items)).max().unwrap_or(0);
        let lounge_seat_count: u32 = items.iter().map(|placed| count_lounge_seats(&placed.item)).sum();
        let desk_count = iter_kind(Kind::Desk).filter(|desk| count_table_seats(desk, &items) > 0).count() as u32;
        let clothes_width = get_closet_width(layout, self.rooms[0])
            + items.iter().map(|placed| get_clothes_width(&placed.item)).sum::<u32>();
        let lacks_clothes_storage = clothes_width < assignment.get_clothes_width().max(assignment.has_bed().into());
        let lacks_coat_storage = assignment.stores_coats && !items.iter().any(|it| is_coat_storage(layout, it));
        let need_points = charge(without_bed_count, MISSING_BED_POINTS)
            + charge(lacks(has_use(RoomUse::Dining), Kind::DiningTable), MISSING_TABLE_POINTS)
            + charge(lacks(assignment.uses.iter().any(|it| it.needs_sofa()), Kind::Sofa), MISSING_SOFA_POINTS)
            + charge(assignment.diner_count.saturating_sub(table_seat_count), MISSING_SEAT_POINTS)
            + charge(assignment.lounge_seat_count.saturating_sub(lounge_seat_count), MISSING_SEAT_POINTS)
            + charge(assignment.desk_count.saturating_sub(desk_count), MISSING_DESK_POINTS)
            + charge(lacks_clothes_storage.into(), MISSING_CLOTHES_STORAGE_POINTS)
            + charge(lacks_coat_storage.into(), MISSING_COAT_STORAGE_POINTS);

        let prefers_double = assignment.sleepers.len() < 2 && (has_use(RoomUse::Sleeping) || has_use(RoomUse::Guests));
        let lacks_double = prefers_double && !items.iter().any(|placed| is_double_bed(&placed.item));
        let hosting_seat_count = if assignment.hosts_guests() { MIN_HOSTING_SEAT_COUNT } else { 0 };
        let preference_points = charge(hosting_seat_count.saturating_sub(table_seat_count), MISSING_GUEST_SEAT_POINTS)
            + charge(lacks_double.into(), SINGLE_FOR_DOUBLE_POINTS)
            + charge(lacks(has_use(RoomUse::Tv), Kind::TvBench), MISSING_TV_POINTS);
        Shortfall { need_points, preference_points }
    }
}
