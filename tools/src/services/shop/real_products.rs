//! Chooses products for sale in place of a room's built-in items, within a budget.

use alcove_catalog::{Catalog, CatalogService, Product, ProductVariant, StoreOrigin, builtin};
use alcove_geometry::{
    Plan,
    delivery::{DeliveryItem, DeliveryPlanner, RouteGraph},
    layout::{Layout, nudge::is_valid_item_pose},
    plan::RoomShape,
    renovation::compute_renovation_cost,
};
use alcove_protocol::{
    messages::shop::{ReplacementGroup, ReplacementOption, ReplacementProposal},
    tools::shop::UnmatchedReason,
};
use alcove_scene::{BillOfMaterials, BudgetUse, Currency, Home, Id, Item, Kind, Money, PriceList};
use alcove_shapes::palette::get_home_palette;

use super::{
    browse::{describe_variant, get_picture_url, get_seller_name},
    global::GlobalRequest,
    replacement::{position_replacement, remove_with_dependents},
};

/// A dimension may differ by this fraction, or by `MIN_SIZE_TOLERANCE_MM` if that is more.
const SIZE_TOLERANCE_FRACTION: f64 = 0.25;
const MIN_SIZE_TOLERANCE_MM: f64 = 150.0;
/// A height matters less than a footprint, so its tolerance is this many times as large.
const HEIGHT_TOLERANCE_FACTOR: f64 = 2.0;
/// Penalties, beside a size penalty of 1 for each dimension that is at its tolerance.
const OTHER_DESIGN_PENALTY: f64 = 0.4;
const OTHER_STYLE_PENALTY: f64 = 0.4;
const OTHER_FORM_PENALTY: f64 = 0.8;
/// For the distance from black to white.
const COLOR_PENALTY: f64 = 1.5;
/// Of each group, this many of the closest products and this many of the cheapest are tested in the room.
const MAX_TESTED_PRODUCTS: usize = 8;
const MAX_OPTIONS: usize = 4;
/// Each kind is one request, and the Global Catalog limits their rate.
const MAX_GLOBAL_SEARCHES: usize = 8;

struct Candidate<'a> {
    product: &'a Product,
    variant: &'a ProductVariant,
    penalty: f64,
    /// For all the items of its group.
    cost: Money,
}

/// Items of one product, size and colorway.
struct ItemGroup<'a> {
    items: Vec<(&'a Id, &'a Item)>,
    /// Closest first.
    candidates: Vec<Candidate<'a>>,
    /// An index into `candidates`.
    selected: Option<usize>,
}

/// The inputs of a search for real products.
pub struct ReplacementSearch<'a> {
    pub shop: &'a CatalogService,
    pub catalog: &'a Catalog,
    pub home: &'a Home,
    pub plan: &'a Plan,
    pub prices: &'a PriceList,
    pub room: &'a RoomShape,
    /// In thousandths of the currency's unit. The default is what the rest of the home leaves of its budget.
    pub budget: Option<i64>,
}

/// How unlike `old` the variant is. `None` if it is not of about that size, or has another purpose.
fn compute_penalty(old: &Item, product: &Product, variant: &ProductVariant) -> Option<f64> {
    let old_size = [old.size.width, old.size.depth, old.size.height].map(f64::from);
    let mut size = variant.size.to_array().map(|length| length.map(f64::from));
    // A rug lies either way round.
    if old.kind == Kind::Rug && (size[0] > size[1]) != (old_size[0] > old_size[1]) {
        size.swap(0, 1);
    }
    let mut penalty = 0.0;
    for (axis, (length, old_length)) in size.into_iter().zip(old_size).enumerate() {
        let tolerance = (old_length * SIZE_TOLERANCE_FRACTION).max(MIN_SIZE_TOLERANCE_MM)
            * if axis == 2 { HEIGHT_TOLERANCE_FACTOR } else { 1.0 };
        penalty +=
            Some(length.map_or(0.5, |length| (length - old_length).abs() / tolerance)).filter(|ratio| *ratio <= 1.0)?;
    }
    let (design, old_design) = (product.kind.get_design(product.shape.style), old.get_design());
    if design != old_design && (design.is_special_purpose() || old_design.is_special_purpose()) {
        return None;
    }
    let channels = variant.colorway.main.color.to_rgb().into_iter().zip(old.colorway.main.color.to_rgb());
    let color_distance = channels.map(|(a, b)| f64::from(a.abs_diff(b))).sum::<f64>() / (3.0 * 255.0);
    Some(
        penalty
            + COLOR_PENALTY * color_distance
            + if design == old_design { 0.0 } else { OTHER_DESIGN_PENALTY }
            + if product.shape.form == old.shape.form { 0.0 } else { OTHER_FORM_PENALTY },
    )
}

/// Puts `candidate` in place of each item of `group`. Returns the layout if all of them fit.
fn replace_group(layout: &Layout, home: &Home, group: &ItemGroup, candidate: &Candidate) -> Option<Layout> {
    let mut layout = layout.clone();
    for (id, old) in &group.items {
        remove_with_dependents(&mut layout, home, id);
        let item =
            position_replacement(&layout, id, candidate.product.to_item(candidate.variant, old.level.clone()), old);
        if !is_valid_item_pose(&layout, id, &item) {
            return None;
        }
        layout.insert_item((*id).clone(), item);
    }
    Some(layout)
}

impl<'a> ReplacementSearch<'a> {
    pub fn propose_products(&self) -> ReplacementProposal {
        let groups = self.group_items();
        let (catalog, mut note) = self.extend_catalog(&groups);
        let currency = self.choose_currency(&catalog, &groups);
        let budget = self.compute_budget(&groups, &currency);
        let (layout, route_graph) = (Layout::new(self.home, self.plan), RouteGraph::new(self.home, self.plan));
        let planner = route_graph.create_planner(&self.room.id).ok();
        let add_candidates = |group| {
            let candidates = self.list_candidates(&catalog, &group, &currency, &layout, planner.as_ref());
            ItemGroup { selected: (!candidates.is_empty()).then_some(0), candidates, ..group }
        };
        let mut groups: Vec<ItemGroup> = groups.into_iter().map(add_candidates).collect();
        budget.iter().for_each(|budget| fit_to_budget(&mut groups, budget.thousandths));
        self.resolve_collisions(&mut groups, layout);

        let has_sources = self.shop.is_global_search_enabled() || catalog.iter_stores().count() > 1;
        if !has_sources {
            note = Some(
                "No shop is in use. The person can turn on the search of all Shopify shops, or connect one.".into(),
            );
        }
        let groups = groups.iter().map(|group| describe_group(&catalog, group)).collect();
        ReplacementProposal { groups, budget, has_sources, note }
    }

    /// The room's items that come from no shop, are still to buy and are not locked, largest first.
    fn group_items(&self) -> Vec<ItemGroup<'a>> {
        let is_replaceable = |item: &Item| {
            item.product.as_ref().is_none_or(|product| product.is_built_in())
                && item.shape.model.is_none()
                && !(item.owned || item.locked || item.kind == Kind::Other)
                && self.plan.find_item_room(item).is_some_and(|room| room.id == self.room.id)
        };
        let mut groups: Vec<ItemGroup> = Vec::new();
        for (id, item) in self.home.iter_furniture().filter(|(_, item)| is_replaceable(item)) {
            let is_same =
                |other: &Item| (other.kind, other.size, &other.colorway) == (item.kind, item.size, &item.colorway);
            match groups.iter_mut().find(|group| is_same(group.items[0].1)) {
                Some(group) => group.items.push((id, item)),
                None => groups.push(ItemGroup { items: vec![(id, item)], candidates: Vec::new(), selected: None }),
            }
        }
        let get_volume =
            |item: &Item| i64::from(item.size.width) * i64::from(item.size.depth) * i64::from(item.size.height);
        groups.sort_by_key(|group| -get_volume(group.items[0].1));
        groups
    }

    /// The catalog with live results for the kinds of `groups`, and a sentence if some are missing.
    fn extend_catalog(&self, groups: &[ItemGroup]) -> (Catalog, Option<String>) {
        let (catalog, mut searches) = (self.catalog.clone(), Vec::new());
        for group in groups.iter().filter(|_| self.shop.is_global_search_enabled()) {
            let words = GlobalRequest { kinds: &[group.items[0].1.kind], ..Default::default() }.format_words();
            searches.extend((!searches.contains(&words)).then_some(words));
        }
        let note = (searches.len() > MAX_GLOBAL_SEARCHES).then(|| {
            format!("All Shopify shops were searched for the {MAX_GLOBAL_SEARCHES} largest kinds of piece only.")
        });
        searches.truncate(MAX_GLOBAL_SEARCHES);
        match (!searches.is_empty()).then(|| self.shop.search_global(&catalog, &searches, None)) {
            Some(Ok(extended)) => (extended, note),
            result => (catalog, result.and_then(Result::err).map(|error| error.to_string())),
        }
    }

    /// The budget's currency, or else the one in which most products of these kinds are priced.
    fn choose_currency(&self, catalog: &Catalog, groups: &[ItemGroup]) -> Currency {
        let mut counts: Vec<(&Currency, usize)> = Vec::new();
        let is_relevant = |product: &&Product| groups.iter().any(|group| group.items[0].1.kind == product.kind);
        for price in iter_real_products(catalog).filter(is_relevant).filter_map(Product::get_default_price) {
            match counts.iter_mut().find(|(currency, _)| **currency == price.currency) {
                Some((_, count)) => *count += 1,
                None => counts.push((&price.currency, 1)),
            }
        }
        let commonest = counts.into_iter().max_by_key(|(_, count)| *count).map(|(currency, _)| currency);
        let budget_currency = self.home.settings.budget.as_ref().map(|budget| &budget.currency);
        budget_currency.or(commonest).cloned().unwrap_or_else(|| builtin::CURRENCY.into())
    }

    fn compute_budget(&self, groups: &[ItemGroup], currency: &Currency) -> Option<Money> {
        if let Some(thousandths) = self.budget {
            return Some(Money { thousandths, currency: currency.clone() });
        }
        let mut rest = self.home.clone();
        let is_replaced = |id: &Id| groups.iter().flat_map(|group| &group.items).any(|(other, _)| *other == id);
        rest.items.retain(|id, _| !is_replaced(id));
        rest.cart.retain(|_, line| !line.items.iter().any(is_replaced));
        let renovation = compute_renovation_cost(self.home, self.plan);
        let balance = BudgetUse::new(&rest, &BillOfMaterials::new(&rest, self.prices), &renovation).balance?;
        Some(Money { thousandths: balance.thousandths.max(0), ..balance })
    }

    fn list_candidates<'c>(
        &self,
        catalog: &'c Catalog,
        group: &ItemGroup,
        currency: &Currency,
        layout: &Layout,
        planner: Option<&DeliveryPlanner>,
    ) -> Vec<Candidate<'c>> {
        let (old, palette) = (group.items[0].1, get_home_palette(self.home));
        let find_closest_variant = |product: &'c Product| {
            let to_candidate = |variant: &'c ProductVariant| {
                let price = variant.price.as_ref().filter(|price| price.currency == *currency && variant.available)?;
                let penalty =
                    compute_penalty(old, product, variant).filter(|_| variant.size.has_fit_dimensions(product.kind))?;
                let pack_count = (group.items.len() as u32).div_ceil(product.get_pack_size(variant).max(1));
                Some(Candidate { product, variant, penalty, cost: price.multiply(pack_count.into()) })
            };
            let closest =
                product.variants.iter().filter_map(to_candidate).min_by(|a, b| a.penalty.total_cmp(&b.penalty))?;
            Some(Candidate {
                penalty: closest.penalty + if product.has_style(palette) { 0.0 } else { OTHER_STYLE_PENALTY },
                ..closest
            })
        };
        let mut candidates: Vec<Candidate> = iter_real_products(catalog)
            .filter(|product| product.kind == old.kind)
            .filter_map(find_closest_variant)
            .collect();
        candidates.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        if let Some(others) = candidates.get_mut(MAX_TESTED_PRODUCTS..) {
            others.sort_by_key(|candidate| candidate.cost.thousandths);
        }
        candidates.truncate(2 * MAX_TESTED_PRODUCTS);
        candidates.retain(|candidate| {
            let load = DeliveryItem::from_item(&candidate.product.to_item(candidate.variant, old.level.clone()));
            replace_group(layout, self.home, group, candidate).is_some()
                && planner.is_none_or(|planner| !load.has_known_size() || planner.passes_delivery_screening(&load))
        });
        candidates.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        candidates
    }

    /// Each candidate fits among the old items, and two may still collide. The later group then takes its closest
    /// candidate that fits and costs no more.
    fn resolve_collisions(&self, groups: &mut [ItemGroup], mut layout: Layout) {
        for group in groups {
            let Some(selected) = group.selected else { continue };
            let max_cost = group.candidates[selected].cost.thousandths;
            let affordable =
                (0..group.candidates.len()).filter(|index| group.candidates[*index].cost.thousandths <= max_cost);
            let replace =
                |index: usize| Some((index, replace_group(&layout, self.home, group, &group.candidates[index])?));
            match [selected].into_iter().chain(affordable).find_map(replace) {
                Some((index, replaced)) => (group.selected, layout) = (Some(index), replaced),
                None => (group.selected, group.candidates) = (None, Vec::new()),
            }
        }
    }
}

fn iter_real_products(catalog: &Catalog) -> impl Iterator<Item = &Product> {
    catalog.iter_stores().filter(|store| store.info.origin != StoreOrigin::BuiltIn).flat_map(|store| store.products())
}

/// Leaves out the groups whose cheapest product does not fit in `budget`, smallest items first. It then takes cheaper
/// products where they save most for their loss of likeness, until the total is within `budget`.
fn fit_to_budget(groups: &mut [ItemGroup], budget: i64) {
    let mut remaining = budget;
    for group in groups.iter_mut() {
        match group.candidates.iter().map(|candidate| candidate.cost.thousandths).min() {
            Some(cheapest) if cheapest <= remaining => remaining -= cheapest,
            _ => group.selected = None,
        }
    }
    let get_cost = |group: &ItemGroup| group.selected.map_or(0, |index| group.candidates[index].cost.thousandths);
    while groups.iter().map(get_cost).fold(0, i64::saturating_add) > budget {
        let selected = groups
            .iter()
            .enumerate()
            .filter_map(|(index, group)| Some((index, group, &group.candidates[group.selected?])));
        let downgrades = selected.flat_map(|(group_index, group, current)| {
            let cheaper = group
                .candidates
                .iter()
                .enumerate()
                .filter(|(_, other)| other.cost.thousandths < current.cost.thousandths);
            cheaper.map(move |(index, other)| {
                (
                    (other.penalty - current.penalty) / (current.cost.thousandths - other.cost.thousandths) as f64,
                    group_index,
                    index,
                )
            })
        });
        let Some((_, group_index, index)) = downgrades.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        groups[group_index].selected = Some(index);
    }
}

fn describe_group(catalog: &Catalog, group: &ItemGroup) -> ReplacementGroup {
    let others = (0..group.candidates.len()).filter(|index| Some(*index) != group.selected);
    let describe_option = |index: usize| {
        let Candidate { product, variant, cost, .. } = &group.candidates[index];
        ReplacementOption {
            title: product.title.clone(),
            choice: describe_variant(product, variant),
            seller: get_seller_name(catalog, product),
            picture: get_picture_url(product, variant),
            cost: cost.clone(),
        }
    };
    let reason =
        if group.candidates.is_empty() { UnmatchedReason::NoSimilarProduct } else { UnmatchedReason::OverBudget };
    ReplacementGroup {
        items: group.items.iter().map(|(id, _)| (*id).clone()).collect(),
        name: group.items[0].1.name.clone(),
        options: group.selected.into_iter().chain(others).take(MAX_OPTIONS).map(describe_option).collect(),
        unmatched: group.selected.is_none().then_some(reason),
    }
}
