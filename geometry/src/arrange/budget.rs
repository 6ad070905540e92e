//! Which new items a cost limit buys: first every need in a fixed order, and then the rest by importance.

use std::collections::{BTreeMap, BTreeSet};

use alcove_scene::{Id, Kind, RoomType};

use super::{ArrangedItem, OfferedItem};
use crate::{
    Layout,
    checks::needs::{
        NeedKind, NeedStatus,
        supply::{is_living_room, is_sleeping_room},
    },
};

// Factors on the importance of an item that meets no need.
const BALCONY_FACTOR: f64 = 0.08;
const SECONDARY_ROOM_FACTOR: f64 = 0.3;
const SECOND_DINING_TABLE_FACTOR: f64 = 0.08;
const REPEATED_KIND_FACTOR: f64 = 0.75;
/// An item of at least this importance comes before a better version of one that meets a need.
const MIN_COMFORT_IMPORTANCE: f64 = 8.0;

/// The importance in points of an item of `kind`.
pub(super) fn get_omission_penalty(kind: Kind) -> f64 {
    match kind {
        Kind::Bed | Kind::Cot => 100.0,
        Kind::Sofa => 90.0,
        Kind::DiningTable => 80.0,
        Kind::Wardrobe | Kind::Piano => 40.0,
        Kind::Desk => 35.0,
        Kind::Chair | Kind::CoatRack | Kind::CoatStand => 30.0,
        Kind::BedsideTable | Kind::CoffeeTable => 20.0,
        Kind::CeilingLight | Kind::Blind | Kind::Curtain => 13.0,
        Kind::FloorLamp | Kind::TableLamp | Kind::Pendant | Kind::WallLight => 12.0,
        Kind::TvBench | Kind::Tv => 11.0,
        Kind::Shelf | Kind::Chest | Kind::ShoeRack => 10.0,
        Kind::Rug | Kind::Armchair => 8.0,
        Kind::Sideboard | Kind::Mirror => 6.0,
        Kind::Plant | Kind::Picture => 3.0,
        _ => 5.0,
    }
}

struct ListedItem {
    offer_index: usize,
    kind: Kind,
    /// The new item without which it is of no use.
    parent: Option<Id>,
    importance: f64,
}

/// The new items of a furnished home, with the needs that they meet.
pub(super) struct ShoppingList<'a> {
    offer: &'a [OfferedItem],
    items: BTreeMap<Id, ListedItem>,
    pub statuses: Vec<NeedStatus>,
}

#[derive(Clone, Default)]
pub(super) struct Purchase {
    pub bought: BTreeSet<Id>,
    /// For each kind of need that the whole list meets, the cost of meeting it and the needs before it.
    pub costs_of_needs: BTreeMap<NeedKind, i64>,
    cost: i64,
    /// The number of items bought of each entry of the offer.
    counts: BTreeMap<usize, u32>,
}

impl<'a> ShoppingList<'a> {
    /// `layout` holds all of `arranged`, and `statuses` are its needs.
    pub fn new<'b>(
        offer: &'a [OfferedItem],
        layout: &Layout,
        arranged: impl Iterator<Item = &'b ArrangedItem> + Clone,
        statuses: Vec<NeedStatus>,
    ) -> Self {
        let get_room = |id: &Id| layout.get_item(id).and_then(|placed| placed.room.as_ref());
        let new_items = arranged.filter(|arranged| arranged.is_new());
        let new_ids = BTreeSet::from_iter(new_items.clone().map(|arranged| &arranged.id));
        let is_main_need =
            |it: &&NeedStatus| matches!(it.kind, NeedKind::Bed | NeedKind::LivingSeats | NeedKind::Desks);
        let used_items = statuses.iter().filter(is_main_need).flat_map(|it| it.suppliers.iter().flatten());
        let occupied_rooms = BTreeSet::from_iter(used_items.filter_map(get_room));
        let has_lounge = occupied_rooms.iter().any(|room| is_living_room(layout.get_room_purpose(room)));
        let is_spare = |room: &&Id| {
            let purpose = layout.get_room_purpose(room);
            (is_sleeping_room(purpose) || purpose == RoomType::Office || has_lounge && purpose == RoomType::Living)
                && !occupied_rooms.contains(room)
        };
        let beds = new_items.clone().filter(|arranged| arranged.item.kind == Kind::Bed);
        let spare_beds =
            BTreeMap::from_iter(beds.filter_map(|bed| Some((get_room(&bed.id).filter(is_spare)?, &bed.id))));

        let (mut items, mut seen_kinds) = (BTreeMap::new(), BTreeSet::new());
        for arranged in new_items {
            let (kind, room) = (arranged.item.kind, get_room(&arranged.id));
            let factor = match room.map(|room| layout.get_room_purpose(room)).unwrap_or_default() {
                RoomType::Balcony => BALCONY_FACTOR,
                _ if kind == Kind::DiningTable && seen_kinds.contains(&kind) => SECOND_DINING_TABLE_FACTOR,
                _ if room.as_ref().is_some_and(is_spare) => SECONDARY_ROOM_FACTOR,
                purpose if purpose == RoomType::Hall || purpose.is_ancillary() => SECONDARY_ROOM_FACTOR,
                _ if !seen_kinds.insert(kind) => REPEATED_KIND_FACTOR,
                _ => 1.0,
            };
            // A spare bedroom gets nothing before its bed.
            let spare_bed = room.and_then(|room| spare_beds.get(room).copied()).filter(|bed| **bed != arranged.id);
            let parent = arranged.parent.as_ref().filter(|parent| new_ids.contains(parent)).or(spare_bed).cloned();
            let (offer_index, importance) = (arranged.offer_index.unwrap_or(0), get_omission_penalty(kind) * factor);
            items.insert(arranged.id.clone(), ListedItem { offer_index, kind, parent, importance });
        }
        Self { offer, items, statuses }
    }

    /// Adds those of `ids` that are new and not bought yet to `purchase`, in whole packs.
    fn add_to_purchase<'b>(&self, purchase: &mut Purchase, ids: impl IntoIterator<Item = &'b Id>) {
        for (id, item) in ids.into_iter().filter_map(|id| self.items.get_key_value(id)) {
            if purchase.bought.insert(id.clone()) {
                let (offered, count) =
                    (&self.offer[item.offer_index], purchase.counts.entry(item.offer_index).or_default());
                if count.is_multiple_of(offered.pack_size.max(1)) {
                    purchase.cost = purchase.cost.saturating_add(offered.pack_cost);
                }
                *count += 1;
            }
        }
    }

    /// As `add_to_purchase`, if the total then is at most `max_cost`. Returns whether it is.
    fn try_to_buy(&self, purchase: &mut Purchase, ids: &[&Id], max_cost: i64) -> bool {
        let mut trial = Purchase { cost: purchase.cost, counts: purchase.counts.clone(), ..Purchase::default() };
        self.add_to_purchase(&mut trial, ids.iter().copied().filter(|id| !purchase.bought.contains(*id)));
        let is_affordable = trial.cost <= max_cost;
        if is_affordable {
            self.add_to_purchase(purchase, ids.iter().copied());
        }
        is_affordable
    }

    pub fn get_total_cost(&self) -> i64 {
        let mut purchase = Purchase::default();
        self.add_to_purchase(&mut purchase, self.items.keys());
        purchase.cost
    }

    /// The cost of the needs and of the items of at least `MIN_COMFORT_IMPORTANCE`.
    pub fn get_comfort_cost(&self) -> i64 {
        let mut purchase = Purchase::default();
        let needed = self.statuses.iter().flat_map(|status| status.suppliers.iter().flatten());
        let important = self.items.iter().filter(|(_, item)| item.importance >= MIN_COMFORT_IMPORTANCE);
        self.add_to_purchase(&mut purchase, needed.chain(important.map(|(id, _)| id)));
        purchase.cost
    }

    /// Buys the needs in order, and stops at the first that is too dear, so that a higher limit buys a superset.
    pub fn purchase(&self, max_cost: i64) -> Purchase {
        let (mut all_needs, mut purchase) = (Purchase::default(), Purchase::default());
        for statuses in self.statuses.chunk_by(|a, b| a.kind == b.kind) {
            for ids in statuses.iter().flat_map(|status| &status.suppliers) {
                self.add_to_purchase(&mut all_needs, ids);
                if all_needs.cost <= max_cost {
                    self.add_to_purchase(&mut purchase, ids);
                }
            }
            if statuses.iter().all(|status| status.missing_amount == 0) {
                purchase.costs_of_needs.insert(statuses[0].kind, all_needs.cost);
            }
        }
        if all_needs.cost <= max_cost {
            self.buy_extras(&mut purchase, max_cost);
        }
        purchase
    }

    /// Buys from the most important item down, each only after its parent.
    fn buy_extras(&self, purchase: &mut Purchase, max_cost: i64) {
        let mut ranked = Vec::from_iter(&self.items);
        ranked.sort_by(|a, b| b.1.importance.total_cmp(&a.1.importance));
        let mut children: BTreeMap<Option<&Id>, Vec<usize>> = BTreeMap::new();
        ranked
            .iter()
            .enumerate()
            .for_each(|(rank, (_, it))| children.entry(it.parent.as_ref()).or_default().push(rank));
        let mut queue = BTreeSet::from_iter(children.remove(&None).unwrap_or_default());
        while let Some(rank) = queue.pop_first() {
            let id = ranked[rank].0;
            let own_children = children.get(&Some(id)).into_iter().flatten();
            // A table is useless without its chairs, and a bench without its TV, so each set is bought whole.
            let bundled = own_children.clone().filter(|child| matches!(ranked[**child].1.kind, Kind::Chair | Kind::Tv));
            let bundle = Vec::from_iter(bundled.map(|child| ranked[*child].0).chain([id]));
            if purchase.bought.contains(id) || self.try_to_buy(purchase, &bundle, max_cost) {
                queue.extend(own_children);
            }
        }
    }
}
