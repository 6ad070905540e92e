//! The parts of an open plan: the rooms that are furnished as one, and the floor that belongs to the kitchen.

use alcove_scene::{Kind, RoomType};

use super::{Layout, PlacedItem};
use crate::{
    plan::RoomShape,
    primitives::{
        convex::{ConvexPolygon, find_max_penetration},
        sorting::CompactSort,
        strip::{EdgeStrip, ItemSide},
    },
};

/// The depth of the floor on which a cook works.
const WORK_AISLE_MM: f64 = 900.0;
/// Facing kitchen units at most this far apart enclose the floor between them.
const MAX_GALLEY_WIDTH_MM: f64 = 4000.0;
const FACING_MIN_COSINE: f64 = 0.7;
/// An item may reach this far into the kitchen's floor.
const KITCHEN_TOLERANCE_MM: f64 = 20.0;

/// Whether an item of `kind` is in a cook's way wherever it stands on the kitchen's floor.
pub fn is_misplaced_in_kitchen(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Sofa | Armchair | CoffeeTable | Bed | Cot | Wardrobe | Desk | TvBench | Piano)
}

impl Layout {
    pub fn get_room_purpose(&self, room: &str) -> RoomType {
        self.building().rooms.get(room).map_or(RoomType::Unknown, |room| room.purpose)
    }

    /// The rooms that are zoned together with `room`: the living, dining and kitchen parts of its open plan, in id
    /// order. Any other room is by itself.
    pub fn list_zoned_rooms<'a>(&'a self, room: &'a RoomShape) -> Vec<&'a RoomShape> {
        let is_shared = |room: &RoomShape| {
            use RoomType::*;
            matches!(self.get_room_purpose(&room.id), Living | LivingDining | Dining | Kitchen | Studio)
        };
        let mut rooms = vec![room];
        let mut next_index = if is_shared(room) { 0 } else { rooms.len() };
        while let Some(&current) = rooms.get(next_index) {
            let neighbors = current.runs.iter().filter(|run| run.is_open()).flat_map(|run| &run.neighbors);
            for neighbor in neighbors.filter_map(|id| self.plan().get_room(id)).filter(|it| is_shared(it)) {
                if rooms.iter().all(|known| known.id != neighbor.id) {
                    rooms.push(neighbor);
                }
            }
            next_index += 1;
        }
        rooms.sort_compact_by(|a, b| a.id.cmp(&b.id));
        rooms
    }

    /// The kitchen's floor in the space of `room`: the aisle of each run, out to any run that faces it.
    pub fn list_kitchen_floor(&self, room: &str) -> Vec<EdgeStrip> {
        let space = self.get_space_index(room);
        let units = self.iter_items().filter(|placed| placed.item.kind == Kind::Kitchen && placed.space == space);
        let to_strip = |unit: &PlacedItem| {
            let reach = EdgeStrip::from_item_side(&unit.item, ItemSide::Front, MAX_GALLEY_WIDTH_MM);
            let is_facing = |other: &&PlacedItem| {
                other.item.get_front_direction().dot(reach.get_outward_normal()) < -FACING_MIN_COSINE
            };
            let hits = units.clone().filter(is_facing).flat_map(|other| &other.parts);
            let depth = hits.filter_map(|part| reach.find_intrusion(part)).map(|hit| hit.nearest.y).reduce(f64::min);
            EdgeStrip { depth: depth.unwrap_or(WORK_AISLE_MM), ..reach }
        };
        units.clone().map(to_strip).collect()
    }

    /// Whether `placed` stands on the kitchen's floor, and is of a kind that does not belong there.
    pub fn is_in_kitchen_aisle(&self, placed: &PlacedItem) -> bool {
        let overlaps = |strip: &EdgeStrip| {
            find_max_penetration(&placed.parts, &[ConvexPolygon::new(strip.to_ring().into())]) > KITCHEN_TOLERANCE_MM
        };
        is_misplaced_in_kitchen(placed.item.kind)
            && placed.room.as_ref().is_some_and(|room| self.list_kitchen_floor(room).iter().any(overlaps))
    }
}
