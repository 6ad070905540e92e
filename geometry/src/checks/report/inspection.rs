//! One room under inspection, and the findings about what it holds: essentials, storage and light.

use alcove_scene::{Kind, RoomType};

use super::findings::{Finding, FindingKind, FindingKind::*};
use crate::{
    Layout, PlacedItem,
    checks::{CheckContext, needs::supply::*},
    plan::RoomShape,
    primitives::convex::find_min_gap,
    routes::direct_paths::{DoorApproach, list_door_approaches},
};

/// A lamp within this distance of a sofa, a bed or a desk lights it.
const MAX_TASK_LIGHT_GAP_MM: f64 = 900.0;
/// Two standing lamps keep this far apart, unless both are at a bed.
pub(crate) const MIN_LAMP_DISTANCE_MM: f64 = 1000.0;
/// The width of wardrobe that is ample for each sleeper.
const AMPLE_CLOTHES_WIDTH_MM: u32 = 600;

pub(super) struct RoomInspection<'a> {
    pub layout: &'a Layout,
    pub room: &'a RoomShape,
    pub purpose: RoomType,
    /// The items of the room, and those of its whole open plan.
    pub items: Vec<&'a PlacedItem>,
    pub space_items: &'a [&'a PlacedItem],
    pub findings: Vec<Finding<'a>>,
}

/// Whether at most `max_gap` mm separate `a` and `b`.
pub(super) fn is_within(a: &PlacedItem, b: &PlacedItem, max_gap: f64) -> bool {
    a.bounds.is_near(&b.bounds, max_gap) && find_min_gap(&a.parts, &b.parts).is_some_and(|gap| gap.distance <= max_gap)
}

impl<'a> RoomInspection<'a> {
    pub fn new(context: &'a CheckContext<'a>, room: &'a RoomShape) -> Self {
        Self {
            layout: context.layout,
            room,
            purpose: context.get_purpose(&room.id),
            items: context.iter_items().filter(|placed| placed.room.as_ref() == Some(&room.id)).collect(),
            space_items: &context.items,
            findings: Vec::new(),
        }
    }

    pub fn add_finding_if(&mut self, condition: bool, kind: FindingKind, item: Option<&'a PlacedItem>) {
        self.add_graded_finding(f64::from(u8::from(condition)), kind, item);
    }

    /// Adds the finding to the `extent`, which is clamped to at most 1, if that is positive.
    pub fn add_graded_finding(&mut self, extent: f64, kind: FindingKind, item: Option<&'a PlacedItem>) {
        if extent > 0.0 {
            self.findings.push(Finding { kind, item, extent: extent.min(1.0) });
        }
    }

    pub fn list_door_approaches(&self) -> Vec<DoorApproach> {
        list_door_approaches(self.layout, &self.layout.list_zoned_rooms(self.room))
    }

    pub fn list_items(&self, kinds: &[Kind]) -> Vec<&'a PlacedItem> {
        self.items.iter().copied().filter(|placed| kinds.contains(&placed.item.kind)).collect()
    }

    /// Whether another item of one of `kinds` is within `max_gap` mm of `placed`.
    pub fn has_neighbor(&self, placed: &PlacedItem, kinds: &[Kind], max_gap: f64) -> bool {
        let is_neighbor = |other: &&PlacedItem| {
            kinds.contains(&other.item.kind) && other.id != placed.id && is_within(placed, other, max_gap)
        };
        self.space_items.iter().any(is_neighbor)
    }

    /// The number of items of `kinds` anywhere in the open plan, since its labels only suggest where they go.
    fn count_in_space(&self, kinds: &[Kind]) -> usize {
        self.space_items.iter().filter(|placed| kinds.contains(&placed.item.kind)).count()
    }

    pub fn inspect_needs(&mut self) {
        let is_sleeping = is_sleeping_room(self.purpose);
        let has_bed = self.items.iter().any(|placed| placed.item.count_sleepers() > 0);
        self.add_finding_if(is_sleeping && !has_bed, NoBed, None);
        let lacks = |kinds: &[Kind]| self.count_in_space(kinds) == 0;
        let missing = match self.purpose {
            RoomType::Living | RoomType::LivingDining => {
                (lacks(&[Kind::Sofa]) && self.count_in_space(&[Kind::Armchair]) < 2).then_some(NoSofa)
            }
            RoomType::Dining => lacks(&[Kind::DiningTable]).then_some(NoTable),
            RoomType::Office => lacks(&[Kind::Desk, Kind::Table]).then_some(NoDesk),
            RoomType::Kitchen => lacks(&[Kind::Kitchen, Kind::Cooker, Kind::Hob]).then_some(NoKitchen),
            RoomType::Bathroom => lacks(&[Kind::Toilet, Kind::Bathtub, Kind::Shower]).then_some(NoSanitaryFixture),
            _ => None,
        };
        missing.into_iter().for_each(|kind| self.add_finding_if(true, kind, None));
        for table in self.list_items(&[Kind::DiningTable, Kind::Desk]) {
            self.add_finding_if(count_table_seats(table, self.space_items) == 0, NoChair, Some(table));
        }
        if is_sleeping {
            for covers in find_window_covers(self.layout, self.room, &self.items) {
                self.add_finding_if(covers.is_none(), BareWindow, None);
            }
        }
    }

    /// Returns whether the room is expected to store anything.
    pub fn inspect_storage(&mut self) -> bool {
        let has_entrance = iter_room_entrances(self.layout, &self.room.id).next().is_some();
        let has_coat_storage = || self.layout.iter_items().any(|placed| is_coat_storage(self.layout, placed));
        self.add_finding_if(has_entrance && !has_coat_storage(), NoCoatStorage, None);
        if is_sleeping_room(self.purpose) {
            let width = get_closet_width(self.layout, self.room)
                + self.items.iter().map(|placed| get_clothes_width(&placed.item)).sum::<u32>();
            let sleeper_count: u32 = self.items.iter().map(|placed| placed.item.count_sleepers()).sum();
            let fraction = f64::from(width) / f64::from(sleeper_count.max(1) * AMPLE_CLOTHES_WIDTH_MM);
            let kind = if width == 0 { NoClothesStorage } else { LittleClothesStorage };
            self.add_graded_finding(1.0 - fraction, kind, None);
        } else if is_living_room(self.purpose) || self.purpose == RoomType::Office {
            use Kind::*;
            self.add_finding_if(
                self.count_in_space(&[Shelf, Sideboard, Chest, Wardrobe, BuiltInWardrobe]) == 0,
                NoShelves,
                None,
            );
        } else {
            return has_entrance;
        }
        true
    }

    /// Returns whether the room is expected to be lit.
    pub fn inspect_lighting(&mut self) -> bool {
        if !needs_light(self.purpose, self.room) {
            return false;
        }
        self.add_finding_if(!self.items.iter().any(|placed| is_room_light(placed.item.kind)), NoRoomLight, None);
        for used in self.list_items(&[Kind::Sofa, Kind::Bed, Kind::Desk]) {
            let is_lit =
                self.has_neighbor(used, &[Kind::FloorLamp, Kind::TableLamp, Kind::WallLight], MAX_TASK_LIGHT_GAP_MM);
            self.add_finding_if(!is_lit, NoTaskLight, Some(used));
        }
        for lamp in self.list_items(&[Kind::FloorLamp]) {
            let is_too_near = |other: &&PlacedItem| {
                other.id != lamp.id && other.item.at.to_vec2().distance(lamp.item.at.to_vec2()) < MIN_LAMP_DISTANCE_MM
            };
            let is_crowded = self.list_items(&[Kind::FloorLamp, Kind::TableLamp]).iter().any(is_too_near);
            self.add_finding_if(is_crowded, CrowdedLamps, Some(lamp));
        }
        true
    }
}
