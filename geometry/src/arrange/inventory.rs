//! The items that a room may use: those already in it, and those on offer.

use std::cell::{Cell, OnceCell};

use alcove_scene::{Design, Id, Item, Kind, Mm};
use glam::DVec2;

use super::{ArrangedItem, OfferedItem, partial_layout::PlacedCandidate, rect::OrientedRect, specs::ItemSpec};
use crate::{
    Layout, PlacedItem,
    delivery::{DeliveryItem, DeliveryPlanner},
    layout::attachments::is_tabletop_item,
};

/// A smaller candidate is tried only if its width is below this fraction of the previous one's.
const MAX_WIDTH_FRACTION: f64 = 0.9;
const MAX_TABLETOP_PLANT_HEIGHT_MM: Mm = 600;
/// The assumed height of a TV's top on a bench that has none yet.
const TV_TOP_MM: Mm = 1300;
/// For placing one of the room's large items, so that keeping it beats a nicer layout without it.
const EXISTING_ITEM_BONUS: f64 = 30.0;
/// The same for one that the household owns, which no new item may displace.
const OWNED_ITEM_BONUS: f64 = 110.0;
/// Any item of at least this width takes a wall of its own.
const MIN_LARGE_WIDTH_MM: Mm = 900;
/// The range in points of the noise that varies the choice among similar items.
const CHOICE_NOISE_RANGE: f64 = 2.0;
/// Makes a fixed item rank before any movable one of its kind.
const FIXED_ITEM_BONUS: f64 = 1000.0;

pub(super) struct InventoryItem<'a> {
    pub item: &'a Item,
    /// Its id if it is in the home already, in which case it can be used only once.
    pub id: Option<&'a Id>,
    /// Its index in the offer otherwise.
    pub offer_index: Option<usize>,
    pub is_fixed: bool,
    /// The cost of one item. 0 for an existing item.
    unit_cost: i64,
    style_penalty: f64,
    /// Its height in mm, including a TV that stands or will stand on it.
    total_height: f64,
    is_deliverable: OnceCell<bool>,
}

/// An inventory item that matches an `ItemSpec`. A lower `penalty` ranks first.
#[derive(Clone, Copy, Debug)]
pub(super) struct ItemCandidate {
    pub inventory_index: usize,
    pub kind: Kind,
    /// Width and depth in mm.
    pub size: DVec2,
    pub height: f64,
    /// As `InventoryItem::total_height`.
    pub total_height: f64,
    /// `EXISTING_ITEM_BONUS` or 0.
    pub reuse_bonus: f64,
    /// In points, for its size and its cost.
    pub penalty: f64,
    /// Its pose, if it cannot be moved.
    pub fixed_rect: Option<OrientedRect>,
}

pub(super) struct Inventory<'a> {
    /// The existing items come first.
    pub items: Vec<InventoryItem<'a>>,
    /// The indices into `items`, by `Kind`.
    indices_by_kind: Vec<Vec<usize>>,
    /// Whether the room is a balcony, which gets only outdoor furniture.
    pub is_outdoors: bool,
    /// `None` if the home has no route from an entrance to the room.
    pub delivery_planner: Option<DeliveryPlanner<'a>>,
    /// By `Kind`, whether each candidate is screened for delivery. An item that fails sets the flag of its kind.
    screened_kinds: Vec<Cell<bool>>,
    /// As `ArrangeOptions::cost_weight`.
    pub cost_weight: f64,
    /// Seeds the noise that breaks ties between offered items, so that rooms differ.
    pub seed: u64,
}

impl ItemCandidate {
    pub fn is_fixed(&self) -> bool {
        self.fixed_rect.is_some()
    }
}

impl<'a> InventoryItem<'a> {
    fn from_item(item: &'a Item) -> Self {
        let total_height =
            if item.kind == Kind::TvBench { item.size.height.max(TV_TOP_MM) } else { item.size.height }.into();
        Self {
            item,
            id: None,
            offer_index: None,
            is_fixed: false,
            unit_cost: 0,
            style_penalty: 0.0,
            total_height,
            is_deliverable: OnceCell::new(),
        }
    }

    pub fn from_offer(offer_index: usize, offered: &'a OfferedItem) -> Self {
        let unit_cost = offered.pack_cost / i64::from(offered.pack_size.max(1));
        Self {
            offer_index: Some(offer_index),
            unit_cost,
            style_penalty: offered.style_penalty,
            ..Self::from_item(&offered.item)
        }
    }

    pub fn from_existing(layout: &Layout, existing: &'a PlacedItem, is_fixed: bool) -> Self {
        let tvs = layout
            .iter_items()
            .filter(|other| other.item.kind == Kind::Tv && other.item.host.as_ref() == Some(&existing.id));
        let base = Self::from_item(&existing.item);
        let total_height = tvs.map(|tv| f64::from(tv.item.get_top())).fold(base.total_height, f64::max);
        Self { id: Some(&existing.id), is_fixed, total_height, ..base }
    }

    pub fn is_existing(&self) -> bool {
        self.id.is_some()
    }
}

/// Whether a room is planned around `item`.
pub(super) fn is_large_item(item: &Item) -> bool {
    use Kind::*;
    match item.kind {
        Sofa | Bed | Cot | DiningTable | Table | Desk | Wardrobe | Chest | Sideboard | Shelf | Bench | TvBench => true,
        Piano | Fireplace | CoatStand | ShoeRack => true,
        Other => item.size.width.max(item.size.depth) >= MIN_LARGE_WIDTH_MM,
        _ => false,
    }
}

/// The offer may hold a picture or a mirror of unstated thickness, so a default size counts as known.
pub(super) fn to_delivery_item(item: &Item) -> DeliveryItem {
    DeliveryItem {
        size: [item.size.width, item.size.depth, item.size.height].map(Some),
        ..DeliveryItem::from_item(item)
    }
}

/// A deterministic pseudorandom number in `0.0..1.0`, from SplitMix64's multipliers.
pub(super) fn hash_to_unit_interval(seed: u64, key: u64) -> f64 {
    let mixed = (seed ^ key.wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((mixed ^ mixed >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 40) as f64 / f64::from(1 << 24)
}

impl<'a> Inventory<'a> {
    pub fn new(items: Vec<InventoryItem<'a>>) -> Self {
        let mut indices_by_kind = vec![Vec::new(); Kind::ALL.len()];
        items.iter().enumerate().for_each(|(index, entry)| indices_by_kind[entry.item.kind as usize].push(index));
        Self {
            items,
            indices_by_kind,
            is_outdoors: false,
            delivery_planner: None,
            screened_kinds: vec![Cell::new(false); Kind::ALL.len()],
            cost_weight: 0.0,
            seed: 0,
        }
    }

    pub fn iter_by_kind(&self, kind: Kind) -> impl Iterator<Item = (usize, &InventoryItem<'a>)> + Clone {
        self.indices_by_kind[kind as usize].iter().map(|index| (*index, &self.items[*index]))
    }

    pub fn has_design(&self, design: Design) -> bool {
        self.items.iter().any(|entry| entry.item.get_design() == design)
    }

    pub fn create_candidate(&self, inventory_index: usize, penalty: f64) -> ItemCandidate {
        let InventoryItem { item, id, is_fixed, total_height, .. } = self.items[inventory_index];
        let rect = OrientedRect::from_item(item);
        ItemCandidate {
            inventory_index,
            kind: item.kind,
            size: rect.half_size * 2.0,
            height: item.size.height.into(),
            total_height,
            reuse_bonus: match id.is_some() && !is_fixed && is_large_item(item) {
                true if item.owned => OWNED_ITEM_BONUS,
                true => EXISTING_ITEM_BONUS,
                false => 0.0,
            },
            penalty,
            fixed_rect: is_fixed.then_some(rect),
        }
    }

    /// The offered items of `kinds` that `accepts`, each with the penalty for its cost and its style.
    pub fn list_offered(&self, kinds: &[Kind], accepts: &dyn Fn(&Item) -> bool) -> Vec<ItemCandidate> {
        let entries = kinds.iter().flat_map(|kind| self.iter_by_kind(*kind));
        let offered = Vec::from_iter(entries.filter(|(_, entry)| !entry.is_existing() && accepts(entry.item)));
        let get_log_cost = |entry: &InventoryItem| (entry.unit_cost.max(1) as f64).ln();
        let log_costs = offered.iter().map(|(_, entry)| get_log_cost(entry));
        // A preference for dearer items is relative to the mean, so that it does not favor adding more items.
        let reference = match self.cost_weight {
            0.0 => 0.0,
            weight if weight < 0.0 => log_costs.sum::<f64>() / offered.len().max(1) as f64,
            _ => log_costs.fold(f64::MAX, f64::min),
        };
        let to_candidate = |(index, entry): (usize, &InventoryItem)| {
            let cost_penalty = (get_log_cost(entry) - reference) * self.cost_weight;
            let noise = hash_to_unit_interval(self.seed, index as u64) * CHOICE_NOISE_RANGE;
            self.create_candidate(index, cost_penalty + entry.style_penalty + noise)
        };
        offered.into_iter().map(to_candidate).collect()
    }

    /// The best existing item that is not `is_used`, or else up to `max_count` offered ones that `accepts`: the best,
    /// then narrower ones.
    pub fn rank_candidates(
        &self,
        spec: ItemSpec,
        is_used: &dyn Fn(usize) -> bool,
        accepts: &dyn Fn(&Item) -> bool,
        max_count: usize,
    ) -> Vec<ItemCandidate> {
        let has_same_role = |item: &Item| {
            item.kind != Kind::Plant || is_tabletop_item(item) == (spec.size.height < MAX_TABLETOP_PLANT_HEIGHT_MM)
        };
        let get_rank =
            |entry: &InventoryItem| spec.get_penalty(entry.item) - if entry.is_fixed { FIXED_ITEM_BONUS } else { 0.0 };
        let existing = self
            .iter_by_kind(spec.kind)
            .filter(|(index, entry)| entry.is_existing() && !is_used(*index) && has_same_role(entry.item));
        if let Some((index, _)) = existing.min_by(|a, b| get_rank(a.1).total_cmp(&get_rank(b.1))) {
            return vec![self.create_candidate(index, 0.0)];
        }
        let spec = match spec.kind {
            _ if !self.is_outdoors => spec,
            Kind::Plant => spec.with_preferred_design(Design::Outdoor),
            _ => spec.with_design(Design::Outdoor),
        };
        let mut candidates = self.list_offered(&[spec.kind], &|item| spec.accepts_item(item) && accepts(item));
        candidates.iter_mut().for_each(|it| it.penalty += spec.get_penalty(self.items[it.inventory_index].item));
        candidates.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        let mut previous_size = DVec2::MAX;
        let is_next = |candidate: &ItemCandidate| {
            let is_next = candidate.size.x < previous_size.x * MAX_WIDTH_FRACTION
                && (!self.screened_kinds[spec.kind as usize].get() || self.is_deliverable(candidate.inventory_index));
            previous_size = if is_next { candidate.size } else { previous_size };
            is_next
        };
        candidates.into_iter().filter(is_next).take(max_count).collect()
    }

    pub fn has_offer(&self) -> bool {
        self.items.last().is_some_and(|entry| !entry.is_existing())
    }

    /// Screens each new item of `arranged`, and returns whether all can be delivered.
    pub fn screen_items<'b>(&self, arranged: impl Iterator<Item = &'b ArrangedItem>) -> bool {
        let offer_start = self.items.partition_point(InventoryItem::is_existing);
        let indices = arranged.filter_map(|arranged| Some(offer_start + arranged.offer_index?));
        indices.filter(|index| !self.is_deliverable(*index)).count() == 0
    }

    /// Screens each new item of `placed`, and returns whether all can be delivered.
    pub fn screen_candidates(&self, placed: &[PlacedCandidate]) -> bool {
        let indices = placed.iter().map(|item| item.candidate.inventory_index);
        indices.filter(|index| !self.items[*index].is_existing() && !self.is_deliverable(*index)).count() == 0
    }

    /// Makes `rank_candidates` screen the candidates of every kind.
    pub fn screen_all_kinds(&self) {
        self.screened_kinds.iter().for_each(|is_screened| is_screened.set(true));
    }

    fn is_deliverable(&self, inventory_index: usize) -> bool {
        let InventoryItem { item, is_deliverable, .. } = &self.items[inventory_index];
        *is_deliverable.get_or_init(|| {
            let passes = |planner: &DeliveryPlanner| planner.passes_delivery_screening(&to_delivery_item(item));
            let is_deliverable = self.delivery_planner.as_ref().is_none_or(passes);
            self.screened_kinds[item.kind as usize].update(|is_screened| is_screened || !is_deliverable);
            is_deliverable
        })
    }

    /// Whether delivery was checked for some item of `kind`, and failed for each.
    pub fn is_undeliverable(&self, kind: Kind) -> bool {
        let of_kind = self.items.iter().filter(|entry| entry.item.kind == kind);
        let mut results = of_kind.filter_map(|entry| entry.is_deliverable.get()).peekable();
        results.peek().is_some() && results.all(|is_deliverable| !is_deliverable)
    }
}
