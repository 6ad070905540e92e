//! What a position in a zone is like: its part of the open plan, its light, and whether it is a niche or a bay.

use alcove_scene::{Kind, RoomType};
use glam::DVec2;

use super::{
    MM_PER_METER, RoomFocus,
    floor::{RoomFloor, WindowZone},
    rect::{OrientedRect, SIDES},
};
use crate::{
    checks::{
        needs::supply::{is_living_area, is_living_room, measure_door_distance},
        report::MIN_SEAT_ENTRANCE_DISTANCE_MM,
    },
    layout::zones::is_misplaced_in_kitchen,
    plan::RoomShape,
};

/// The window distance assumed in a room without windows.
const NO_WINDOW_DISTANCE_M: f64 = 3.0;
/// An item is under a window only if the cosine between their fronts exceeds this.
const UNDER_WINDOW_MIN_COSINE: f64 = 0.9;
/// An item fills a niche if its back half has a wall within this distance on both sides.
const MAX_NICHE_GAP_MM: f64 = 260.0;
const WIDTH_PROBE_SIZE_MM: f64 = 100.0;
/// A bay has windows within this distance that face different ways.
const MAX_BAY_DISTANCE_MM: f64 = 1300.0;
/// A side window of a bay is turned by at least about 20°.
const BAY_SIDE_MIN_SINE: f64 = 0.34;

const AT_ENTRANCE_PENALTY: f64 = 14.0;
/// For a bed in a living room that stands in line with the entry.
const BED_ON_ENTRY_AXIS_PENALTY: f64 = 16.0;
// For an item in a part of an open plan that is labelled for something else.
const IN_KITCHEN_PENALTY: f64 = 40.0;
const OUTSIDE_LIVING_ROOM_PENALTY: f64 = 34.0;
const OUTSIDE_DINING_ROOM_PENALTY: f64 = 24.0;
const TABLE_IN_KITCHEN_PENALTY: f64 = 1.0;
/// For an item that stands on two floor finishes.
const ACROSS_DIVIDER_PENALTY: f64 = 10.0;

impl<'a> RoomFloor<'a> {
    pub fn find_room_at(&self, point: DVec2) -> Option<&'a RoomShape> {
        self.rooms.iter().copied().find(|room| room.contains(point))
    }

    /// Whether `point` is in a living room or its open plan, outside any part that is labelled for dining.
    pub fn is_living_area(&self, point: DVec2) -> bool {
        self.find_room_at(point).is_some_and(|room| is_living_area(self.layout, room, &self.rooms))
    }

    /// The windows, and then the doors to balconies.
    pub fn iter_glazing(&self) -> impl Iterator<Item = &WindowZone<'a>> + Clone {
        self.windows.iter().chain(&self.glazed_doors)
    }

    pub fn get_window_distance_m(&self, point: DVec2) -> f64 {
        let distances = self.iter_glazing().map(|window| window.rect.get_distance(point) / MM_PER_METER);
        distances.reduce(f64::min).unwrap_or(NO_WINDOW_DISTANCE_M)
    }

    /// Whether the wall directly behind `rect` has a window.
    pub fn is_under_window(&self, rect: &OrientedRect) -> bool {
        self.windows
            .iter()
            .any(|window| window.rect.front.dot(rect.front) > UNDER_WINDOW_MIN_COSINE && window.rect.overlaps(rect))
    }

    /// The length in mm of the back edge of `rect` that has a window behind it.
    pub fn measure_window_overlap(&self, rect: &OrientedRect) -> f64 {
        let behind = self.windows.iter().filter(|window| window.rect.front.dot(rect.front) > UNDER_WINDOW_MIN_COSINE);
        behind.filter_map(|window| rect.project_ring(&window.rect.get_corners())).map(|(from, to)| to - from).sum()
    }

    pub fn is_in_niche(&self, rect: &OrientedRect) -> bool {
        let back_half =
            OrientedRect::from_back(rect.get_back_center(), rect.front, rect.half_size * DVec2::new(2.0, 1.0));
        let measure_gap = |side| {
            back_half.rotate_to_side(side).measure_clearance(self.get_boundary().iter().copied(), MAX_NICHE_GAP_MM)
        };
        SIDES.into_iter().all(|side| measure_gap(side) < MAX_NICHE_GAP_MM)
    }

    /// By how many mm the zone is narrower at the center of `rect`, along one of its axes, than in its widest part.
    pub fn measure_width_deficit(&self, rect: &OrientedRect) -> f64 {
        let walls = || self.walls.iter().map(|run| [run.start, run.end]);
        let probe = OrientedRect::new(rect.center, rect.front, DVec2::splat(WIDTH_PROBE_SIZE_MM));
        let measure_width = |probe: OrientedRect| {
            let gaps = [probe, probe.reverse_front()].map(|face| face.measure_clearance(walls(), self.max_width));
            gaps[0] + gaps[1] + WIDTH_PROBE_SIZE_MM
        };
        (self.max_width - measure_width(probe).min(measure_width(probe.rotate_to_side(1.0)))).max(0.0)
    }

    pub fn is_in_bay(&self, point: DVec2) -> bool {
        let mut near =
            self.windows.iter().map(|window| window.rect).filter(|it| it.get_distance(point) < MAX_BAY_DISTANCE_MM);
        near.next().is_some_and(|first| near.any(|other| other.front.dot(first.front) < UNDER_WINDOW_MIN_COSINE))
    }

    /// The zone of each window that has another turned toward it on both sides.
    pub fn iter_bay_windows(&self) -> impl Iterator<Item = OrientedRect> {
        let zones = self.windows.iter().map(|window| window.rect);
        zones.clone().filter(move |middle| {
            SIDES.into_iter().all(|side| {
                zones.clone().any(|other| {
                    middle.get_distance(other.center) < MAX_BAY_DISTANCE_MM
                        && other.front.dot(middle.get_lateral_axis()) * side > BAY_SIDE_MIN_SINE
                })
            })
        })
    }

    /// The penalty in points for an item of `kind` at `rect`, given the labels of the open plan, its kitchen and its entrance.
    pub fn get_zoning_penalty(&self, kind: Kind, rect: &OrientedRect) -> f64 {
        let is_in_aisle = is_misplaced_in_kitchen(kind) && self.kitchen_floor.iter().any(|aisle| aisle.overlaps(rect));
        let is_at_entrance = matches!(kind, Kind::Sofa | Kind::Armchair | Kind::Bed)
            && self
                .entrances
                .iter()
                .any(|(_, door)| measure_door_distance(door, &rect.get_corners()) < MIN_SEAT_ENTRANCE_DISTANCE_MM);
        let position_penalty = if is_in_aisle {
            IN_KITCHEN_PENALTY
        } else if is_at_entrance {
            AT_ENTRANCE_PENALTY
        } else if kind == Kind::Bed
            && self.is_living_area(rect.center)
            && rect.intersects_any(self.entry_axis.as_slice())
        {
            BED_ON_ENTRY_AXIS_PENALTY
        } else {
            0.0
        };
        let room = self.find_room_at(rect.center).filter(|_| self.rooms.len() > 1);
        let is_across_divider =
            room.is_some_and(|room| rect.get_corners().iter().any(|corner| !room.contains(*corner)));
        position_penalty.max(self.get_label_penalty(kind, rect.center))
            + if is_across_divider { ACROSS_DIVIDER_PENALTY } else { 0.0 }
    }

    /// The penalty in points for an item of `kind` at `point`, if that part of the open plan is labelled for another use.
    pub fn get_label_penalty(&self, kind: Kind, point: DVec2) -> f64 {
        let Some(room) = (self.rooms.len() > 1).then(|| self.find_room_at(point)).flatten() else { return 0.0 };
        let get_purpose = |room: &RoomShape| self.layout.get_room_purpose(&room.id);
        let has_dining_room = || self.rooms.iter().any(|room| get_purpose(room) == RoomType::Dining);
        match (kind, get_purpose(room)) {
            (Kind::DiningTable, purpose) if purpose != RoomType::Dining && has_dining_room() => {
                OUTSIDE_DINING_ROOM_PENALTY
            }
            (Kind::DiningTable, RoomType::Kitchen) => TABLE_IN_KITCHEN_PENALTY,
            (_, RoomType::Kitchen) if kind != Kind::Plant => IN_KITCHEN_PENALTY,
            (Kind::Sofa | Kind::Bed, purpose) if !is_living_room(purpose) => OUTSIDE_LIVING_ROOM_PENALTY,
            _ => 0.0,
        }
    }

    /// What the seats should face for `focus`, by default a fireplace. Empty if they face the TV.
    pub fn list_focus_targets(&self, focus: Option<&RoomFocus>) -> Vec<OrientedRect> {
        match focus {
            Some(RoomFocus::Tv) => Vec::new(),
            Some(RoomFocus::View) => self.iter_glazing().map(|window| window.rect).collect(),
            Some(RoomFocus::Record(id)) => {
                let windows = self.iter_glazing().filter(|window| window.id == id).map(|window| window.rect);
                windows.chain(self.layout.get_item(id).map(|placed| OrientedRect::from_item(&placed.item))).collect()
            }
            None => {
                let fireplaces = self.fixed_items.iter().filter(|item| item.kind == Kind::Fireplace);
                fireplaces.map(|item| OrientedRect::from_item(item)).collect()
            }
        }
    }
}
