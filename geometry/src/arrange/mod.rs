//! Arranging a room and furnishing a home.
//!
//! The household's needs are allocated to zones. In each zone a beam search proposes layouts, placing groups of items
//! from the most important down. The checks validate each proposal, and the design report's score ranks them.
//!
//! A constant's suffix gives its unit. `_SCORE`, `_BONUS` and `_PENALTY` are in points, on a scale where placing a
//! room's bed or sofa scores 100; `_MM_PER_POINT` is the distance that changes a score by one point.

mod allocation;
mod beam;
mod budget;
mod circulation;
mod clearances;
mod context;
mod difference;
mod explain;
mod finalize;
mod floor;
mod floor_queries;
mod grid;
mod home;
mod inventory;
mod leftovers;
mod partial_layout;
mod purposes;
mod rect;
mod requested_uses;
mod requirements;
mod room;
mod spare_rooms;
mod specs;
mod steps;
mod sunlight;
mod uses;
mod zone;

use alcove_scene::{Home, Id, Item};
pub use difference::do_layouts_differ;
pub use home::{FurnishOptions, FurnishResult, JobRunner, UnmetCause, furnish_home, run_sequentially};
pub use purposes::{InferredPurpose, assign_purposes, infer_imported_purposes, infer_purposes};
use requested_uses::assign_requested_uses;
use room::RoomArranger;
pub use uses::{RoomFocus, RoomUse};
use zone::Zone;

use crate::{Layout, Plan};

const MM_PER_METER: f64 = 1000.0;
const MM2_PER_M2: f64 = 1e6;

/// An item that the arranger may add any number of times.
#[derive(Clone, Debug, PartialEq)]
pub struct OfferedItem {
    pub item: Item,
    /// The cost of one pack, in the unit of `FurnishOptions::max_cost`.
    pub pack_cost: i64,
    /// The number of items in a pack, at least 1.
    pub pack_size: u32,
    /// In points: 0 for a design in the home's style, and about 3 for any other.
    pub style_penalty: f64,
}

impl OfferedItem {
    pub fn new(item: Item, pack_cost: i64, pack_size: u32) -> Self {
        Self { item, pack_cost, pack_size, style_penalty: 0.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ArrangeOptions<'a> {
    /// In addition to the uses that the room's existing items imply.
    pub uses: Vec<RoomUse>,
    /// If empty, the room is only rearranged.
    pub offer: &'a [OfferedItem],
    /// If `None`, it is the number of people in the household.
    pub diner_count: Option<u32>,
    /// If `None`, it is the fireplace if there is one, and otherwise the TV.
    pub focus: Option<RoomFocus>,
    /// 0 gives the best layouts found, and any other value a variation.
    pub seed: u64,
    /// Penalty in points per unit of the logarithm of an item's cost relative to the cheapest alternative. A
    /// negative weight prefers dearer items.
    pub cost_weight: f64,
    /// Whether an existing item that is not owned is removed to resolve a warning, and not only to resolve an error.
    pub removes_on_warning: bool,
}

/// One item of an `Arrangement`.
#[derive(Clone, Debug, PartialEq)]
pub struct ArrangedItem {
    /// Provisional if the item is new.
    pub id: Id,
    pub item: Item,
    /// Its index in `ArrangeOptions::offer`. `None` if it is already in the home.
    pub offer_index: Option<usize>,
    /// The item that it depends on, such as a chair's table.
    pub parent: Option<Id>,
}

impl ArrangedItem {
    pub fn is_new(&self) -> bool {
        self.offer_index.is_some()
    }
}

/// One layout of a room.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement {
    pub title: String,
    /// Every item that is not locked.
    pub items: Vec<ArrangedItem>,
    /// The room's existing items for which no position was found.
    pub removed: Vec<Id>,
    pub reasons: Vec<String>,
    /// What does not fit, and by how much.
    pub notes: Vec<String>,
    /// The errors and warnings that the checks report for the room once this is applied.
    pub warnings: Vec<String>,
    /// The design score from 0 to 100 that the room has once this is applied.
    pub score: f64,
}

impl Arrangement {
    /// Applies the layout to `home`, and returns the final id of each of `items`.
    pub fn apply(&self, home: &mut Home) -> Vec<Id> {
        self.removed.iter().for_each(|id| _ = home.items.remove(id));
        let assign_id = |arranged: &ArrangedItem| {
            if arranged.is_new() { home.add_item(arranged.item.clone()) } else { arranged.id.clone() }
        };
        let ids: Vec<Id> = self.items.iter().map(assign_id).collect();
        let resolve_id = |host: &Id| self.find_index(host).map_or(host, |index| &ids[index]).clone();
        for (ArrangedItem { item, .. }, id) in self.items.iter().zip(&ids) {
            home.items.insert(id.clone(), Item { host: item.host.as_ref().map(resolve_id), ..item.clone() });
        }
        ids
    }

    /// As `apply`, for a layout in which the new items keep their provisional ids.
    fn apply_to_layout(&self, layout: &mut Layout) {
        self.removed.iter().for_each(|id| layout.remove_item(id));
        self.items.iter().for_each(|arranged| layout.insert_item(arranged.id.clone(), arranged.item.clone()));
    }

    /// Removes and returns the new items that `is_dropped`. An item that stood on one of them is put on the floor.
    fn drop_new_items(&mut self, is_dropped: impl Fn(&Id) -> bool) -> Vec<Item> {
        let dropped =
            Vec::from_iter(self.items.extract_if(.., |arranged| arranged.is_new() && is_dropped(&arranged.id)));
        for ArrangedItem { item, .. } in &mut self.items {
            if item.host.take_if(|host| dropped.iter().any(|other| other.id == *host)).is_some() {
                item.bottom = 0;
            }
        }
        dropped.into_iter().map(|arranged| arranged.item).collect()
    }

    fn find_index(&self, id: &Id) -> Option<usize> {
        self.items.iter().position(|arranged| arranged.id == *id)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArrangeResult {
    /// The best first. Empty only if the room is not enclosed.
    pub arrangements: Vec<Arrangement>,
    /// The design score of the room as it is.
    pub present_score: f64,
    /// Why other layouts were rejected, if that is why there are fewer than requested.
    pub rejection_reason: Option<String>,
}

/// Finds up to `max_count` layouts of `room` that differ from each other and from the present one.
pub fn arrange_room(home: &Home, plan: &Plan, room: &str, options: &ArrangeOptions, max_count: usize) -> ArrangeResult {
    let Some(room) = plan.get_room(room) else { return ArrangeResult::default() };
    let layout = Layout::new(home, plan);
    let zone = Zone { assignment: assign_requested_uses(&layout, room, options), ..Zone::new(&layout, vec![room]) };
    RoomArranger::new(home, plan).find_alternatives(&layout.restrict_to_room(room), zone, options, max_count.max(1))
}
