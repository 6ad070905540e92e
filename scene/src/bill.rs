//! The one cost computation. Every total in a tool result, an export or the page is a sum over a [`BillOfMaterials`].

use std::{collections::HashMap, fmt};

use crate::{CartLine, Currency, Home, Id, Item, Mm, Money, PriceList, ProductRef, Size, Units};

/// Everything that a home has yet to buy: the placed items that are not owned, and the cart's products.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BillOfMaterials {
    /// The cart's lines in order, and then the variants that are placed but have no line.
    pub entries: Vec<BillEntry>,
    /// Furniture that is neither owned nor a product, and so has no price.
    pub custom_items: Vec<Id>,
}

/// One product variant. Quantities count packs; most packs hold one item.
#[derive(Clone, Debug, PartialEq)]
pub struct BillEntry {
    pub product: ProductRef,
    /// The current price of one pack.
    pub price: Option<Money>,
    pub pack_size: u32,
    pub items: Vec<BilledItem>,
    /// The packs to buy: enough for `items`, and at least `cart_quantity`.
    pub quantity: u32,
    pub line: Option<Id>,
    /// The packs that the checkout holds: the line's quantity, limited to what the store will sell.
    pub cart_quantity: u32,
    /// The packs in the cart that no placed item needs and that were not requested as unplaced.
    pub orphaned_quantity: u32,
    /// The listed width, depth and height. They may be unknown where no item's size differs.
    listed_size: [Option<Mm>; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct BilledItem {
    pub id: Id,
    pub is_in_cart: bool,
}

/// A sum of prices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PriceTotal {
    /// One amount for each currency.
    pub amounts: Vec<Money>,
    /// The number of purchases that `amounts` leaves out because they have no price.
    pub unpriced_count: u32,
}

impl BillOfMaterials {
    pub fn new(home: &Home, prices: &PriceList) -> Self {
        let mut bill = Self::default();
        // A product id and variant, or an item id and `None`, to an index into `entries`.
        let mut variant_indices: HashMap<(&str, Option<&str>), usize> = HashMap::new();
        let mut item_indices = variant_indices.clone();
        for (id, line) in home.cart.iter() {
            let index = bill.entries.len();
            let mut entry = BillEntry::new(&line.product, prices);
            let first_index = *variant_indices.entry(line.product.get_variant_key()).or_insert(index);
            let earlier_lines =
                bill.entries[first_index..].iter().filter(|it| it.product.is_same_variant(&line.product));
            let taken = earlier_lines.fold(0, |sum: u32, entry| sum.saturating_add(entry.cart_quantity));
            let max_quantity = prices.find_offer(&line.product).and_then(|offer| offer.max_quantity);
            entry.cart_quantity =
                max_quantity.map_or(line.quantity, |max| line.quantity.min(max.saturating_sub(taken)));
            entry.line = Some(id.clone());
            bill.entries.push(entry);
            for item in line.items.iter().filter(|item| line.covers_item(home.items.get(item))) {
                item_indices.entry((item, None)).or_insert(index);
            }
        }
        for (id, item) in home.items.iter().filter(|(_, item)| !item.owned) {
            let Some(product) = &item.product else {
                bill.custom_items.extend((!item.kind.is_fixture()).then(|| id.clone()));
                continue;
            };
            let line_index = item_indices.get(&(id.as_str(), None)).copied();
            let index = line_index
                .unwrap_or_else(|| *variant_indices.entry(product.get_variant_key()).or_insert(bill.entries.len()));
            if index == bill.entries.len() {
                bill.entries.push(BillEntry::new(product, prices));
            }
            bill.entries[index].items.push(BilledItem { id: id.clone(), is_in_cart: line_index.is_some() });
        }
        for entry in &mut bill.entries {
            let required = entry.count_packs(entry.items.len());
            let unplaced = entry.get_line(home).map_or(0, |line| line.unplaced_quantity);
            entry.quantity = required.max(entry.cart_quantity);
            entry.orphaned_quantity = entry.cart_quantity.saturating_sub(required).saturating_sub(unplaced);
        }
        bill
    }

    /// The cost of everything to buy.
    pub fn get_total(&self) -> PriceTotal {
        let mut total = self.sum_entries(|entry| entry.quantity);
        total.unpriced_count = total.unpriced_count.saturating_add(self.custom_items.len() as u32);
        total
    }

    /// The cost of the checkout.
    pub fn get_cart_total(&self) -> PriceTotal {
        self.sum_entries(|entry| entry.cart_quantity)
    }

    /// The cost of the packs that placed items need and the checkout lacks.
    pub fn get_total_outside_cart(&self) -> PriceTotal {
        self.sum_entries(|entry| entry.quantity - entry.cart_quantity)
    }

    /// Whether a cart line asks for more packs than its store will sell.
    pub fn has_unavailable_packs(&self, home: &Home) -> bool {
        self.entries.iter().any(|entry| entry.get_line(home).is_some_and(|line| line.quantity > entry.cart_quantity))
    }

    /// The number of packs in the checkout.
    pub fn count_cart_packs(&self) -> u64 {
        self.entries.iter().map(|entry| u64::from(entry.cart_quantity)).sum()
    }

    /// The increase from this bill's total to that of `after`, for each currency in which they differ.
    pub fn get_cost_change(&self, after: &Self) -> Vec<Money> {
        let negated = self.get_total().amounts.into_iter().map(|amount| amount.multiply(-1));
        let mut change = Money::sum_by_currency(after.get_total().amounts.into_iter().chain(negated));
        change.retain(|amount| amount.thousandths != 0);
        change
    }

    fn sum_entries(&self, get_quantity: fn(&BillEntry) -> u32) -> PriceTotal {
        let mut total = PriceTotal::default();
        self.entries.iter().for_each(|entry| total.add(entry.get_cost(get_quantity(entry)), get_quantity(entry)));
        total
    }

    /// The total of each of `rooms` that has anything to buy, and last, under `None`, that of the items outside them
    /// and the unplaced products. They add up to [`Self::get_total`]. `find_room` maps an item's id to its room.
    pub fn split_by_room<'a>(
        &self,
        rooms: impl IntoIterator<Item = &'a Id>,
        find_room: &dyn Fn(&Id) -> Option<&'a Id>,
    ) -> Vec<(Option<Id>, PriceTotal)> {
        let mut totals: Vec<_> = rooms.into_iter().map(|room| (Some(room.clone()), PriceTotal::default())).collect();
        totals.push((None, PriceTotal::default()));
        let mut add = |room: Option<&Id>, cost, quantity| {
            let index = totals.iter().position(|(id, _)| id.as_ref() == room).unwrap_or(totals.len() - 1);
            totals[index].1.add(cost, quantity);
        };
        for entry in &self.entries {
            for (room, quantity) in entry.allocate_packs(find_room) {
                add(room, entry.get_cost(quantity), quantity);
            }
            let surplus = entry.quantity - entry.count_packs(entry.items.len());
            add(None, entry.get_cost(surplus), surplus);
        }
        self.custom_items.iter().for_each(|id| add(find_room(id), None, 1));
        totals.retain(|(_, total)| *total != PriceTotal::default());
        totals
    }

    /// The part of the bill for the items that `is_included` accepts, without the unplaced products. For whole rooms
    /// its total is the one that [`Self::split_by_room`] gives them.
    pub fn select_items<'a>(
        mut self,
        is_included: &dyn Fn(&Id) -> bool,
        find_room: &dyn Fn(&Id) -> Option<&'a Id>,
    ) -> Self {
        for entry in &mut self.entries {
            let allocation = entry.allocate_packs(find_room);
            entry.items.retain(|item| is_included(&item.id));
            let rooms: Vec<_> = entry.items.iter().map(|item| find_room(&item.id)).collect();
            let included = allocation.iter().filter(|(room, _)| rooms.contains(room)).map(|(_, quantity)| quantity);
            // The items outside every room may lie on several levels, so a part may hold only some of them.
            let room_count = allocation.iter().filter(|(room, _)| rooms.contains(room)).count() as u32;
            let max_quantity = entry.count_packs(rooms.len()) + room_count.saturating_sub(1);
            entry.quantity = included.sum::<u32>().min(max_quantity);
            let in_cart = entry.count_packs(entry.items.iter().filter(|item| item.is_in_cart).count());
            entry.cart_quantity = entry.cart_quantity.min(in_cart).min(entry.quantity);
            entry.orphaned_quantity = 0;
        }
        self.entries.retain(|entry| !entry.items.is_empty());
        self.custom_items.retain(is_included);
        self
    }
}

impl BillEntry {
    fn new(product: &ProductRef, prices: &PriceList) -> Self {
        let (price, pack_size) = prices.get_pack_terms(product);
        Self {
            product: product.clone(),
            price: price.cloned(),
            pack_size,
            items: Vec::new(),
            quantity: 0,
            line: None,
            cart_quantity: 0,
            orphaned_quantity: 0,
            listed_size: prices.find_offer(product).map(|offer| offer.size).unwrap_or_default(),
        }
    }

    pub fn get_line<'a>(&self, home: &'a Home) -> Option<&'a CartLine> {
        home.cart.get(self.line.as_ref()?)
    }

    /// The number of packs that hold `item_count` items.
    pub fn count_packs(&self, item_count: usize) -> u32 {
        (item_count as u32).div_ceil(self.pack_size)
    }

    /// The cost of `quantity` packs. Two catalogs that name no currency may not share one, so such an amount has its
    /// catalog's id as its currency.
    pub fn get_cost(&self, quantity: u32) -> Option<Money> {
        let cost = self.price.as_ref()?.multiply(quantity.into());
        Some(match cost.currency {
            Currency::Unstated => Money { currency: Currency::OfStore(self.product.store.clone()), ..cost },
            _ => cost,
        })
    }

    /// The packs that `items` need, by room. Each room pays for its full packs, and a pack that rooms share goes to
    /// the one with the most items left over.
    fn allocate_packs<'a>(&self, find_room: &dyn Fn(&Id) -> Option<&'a Id>) -> Vec<(Option<&'a Id>, u32)> {
        // The room, its pack count, and its items outside those packs.
        let mut rooms: Vec<(Option<&Id>, u32, u32)> = Vec::new();
        for room in self.items.iter().map(|item| find_room(&item.id)) {
            let index = rooms.iter().position(|(other, ..)| *other == room).unwrap_or(rooms.len());
            rooms.resize(rooms.len().max(index + 1), (room, 0, 0));
            let (_, pack_count, remainder) = &mut rooms[index];
            *remainder = (*remainder + 1) % self.pack_size;
            *pack_count += u32::from(*remainder == 0);
        }
        for _ in rooms.iter().map(|(_, pack_count, _)| pack_count).sum()..self.count_packs(self.items.len()) {
            if let Some((_, pack_count, remainder)) = rooms.iter_mut().rev().max_by_key(|(.., remainder)| *remainder) {
                (*pack_count, *remainder) = (*pack_count + 1, 0);
            }
        }
        rooms.into_iter().map(|(room, pack_count, _)| (room, pack_count)).collect()
    }

    /// A sentence on the first of `items` whose size is not the listed one.
    pub fn describe_size_difference<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Item>,
        units: Units,
    ) -> Option<String> {
        let resized = items.into_iter().find(|item| item.size.differs_from(self.listed_size))?;
        let format_size = |size: [Option<Mm>; 3]| {
            let text = size.map(|length| length.map_or("?".into(), |length| units.format_length(length))).join(" × ");
            if text.contains(" cm") { text.replace(" cm", "") + " cm" } else { text }
        };
        let Size { width, depth, height } = resized.size;
        let (listed, placed) = (format_size(self.listed_size), format_size([width, depth, height].map(Some)));
        Some(format!("The size differs: it is sold at {listed}, and is {placed} in the room."))
    }

    /// The placed items that the cart line pays for.
    pub fn iter_cart_items<'a>(&'a self, home: &'a Home) -> impl Iterator<Item = &'a Item> {
        self.items.iter().filter(|item| item.is_in_cart).filter_map(|item| home.items.get(&item.id))
    }

    /// A sentence on `orphaned_quantity`, unless it is 0.
    pub fn describe_orphaned_quantity(&self) -> Option<String> {
        match (self.orphaned_quantity, self.cart_quantity) {
            (0, _) => None,
            (count, all) if count == all => Some("It is not in the home. Take it out if you do not want it.".into()),
            (count, all) => {
                Some(format!("The home needs only {} of the {all}. Take out any that you do not want.", all - count))
            }
        }
    }
}

impl PriceTotal {
    pub fn from_costs(costs: impl IntoIterator<Item = Money>) -> Self {
        Self { amounts: Money::sum_by_currency(costs), unpriced_count: 0 }
    }

    /// Adds the `cost` of `quantity` purchases, or counts them as unpriced.
    fn add(&mut self, cost: Option<Money>, quantity: u32) {
        match cost {
            _ if quantity == 0 => {}
            Some(cost) => cost.add_to_totals(&mut self.amounts),
            None => self.unpriced_count = self.unpriced_count.saturating_add(quantity),
        }
    }

    /// The sentences that say what this total leaves out, and what else does not count against `budget`.
    pub fn describe_exclusions(&self, budget: Option<&Money>) -> Option<String> {
        let unpriced = match self.unpriced_count {
            0 => None,
            1 => Some("1 piece has no price, and is not counted.".to_owned()),
            count => Some(format!("{count} pieces have no price, and are not counted.")),
        };
        let currency = budget
            .filter(|budget| self.amounts.iter().any(|amount| amount.currency != budget.currency))
            .map(|budget| format!("Only prices in {} count against the budget.", budget.currency));
        unpriced.into_iter().chain(currency).reduce(|first, second| format!("{first} {second}"))
    }
}

/// `€519 + £399.98`, or the empty string if nothing has a price.
impl fmt::Display for PriceTotal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut amounts = self.amounts.iter().enumerate();
        amounts.try_for_each(|(index, amount)| write!(formatter, "{}{amount}", if index == 0 { "" } else { " + " }))
    }
}
