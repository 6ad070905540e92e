//! Arranging one zone: the search proposes layouts, and the design score ranks them.

use std::collections::BTreeSet;

use alcove_scene::{Home, Id, Item, Kind, RoomType};

use super::{
    ArrangeOptions, ArrangeResult, ArrangedItem, Arrangement, RoomFocus,
    beam::{apply_steps_greedily, search_layouts},
    circulation::CirculationScorer,
    context::SearchContext,
    difference::do_layouts_differ,
    finalize::{FinalizedLayout, RoomBaseline, finalize_layout, list_conflicts, score_zone},
    floor::RoomFloor,
    inventory::{Inventory, InventoryItem},
    partial_layout::PartialLayout,
    requirements::RoomRequirements,
    zone::Zone,
};
use crate::{
    Layout, PlacedItem, Plan,
    checks::{Conflict, Severity},
    delivery::RouteGraph,
    layout::collision::iter_overlapped_items,
};

/// The number of layouts searched for beyond those requested, for the design score to choose among.
const SPARE_LAYOUT_COUNT: usize = 3;
/// A layout that scores this many points below the best is not offered.
const MAX_SCORE_GAP: f64 = 25.0;
/// Where only the best layout is wanted, one this far below a complete one in the search is not scored.
const MAX_SEARCH_SCORE_GAP: f64 = 4.0;
/// A layout with its main items where they are now is offered only if it scores this much more.
const MIN_IMPROVEMENT_POINTS: f64 = 8.0;
/// After this many searches that each chose an undeliverable item, every candidate is screened.
const MAX_UNSCREENED_SEARCH_COUNT: usize = 2;
/// Multiplier of the polynomial hash that mixes a room's id into the seed.
const HASH_MULTIPLIER: u64 = 31;

const TOO_TIGHT_REASON: &str = "Other layouts are too tight to use.";

/// The data about the whole home that arranging any room needs. Moving furniture does not change it.
pub(super) struct RoomArranger<'a> {
    pub route_graph: RouteGraph<'a>,
}

/// The layouts of a zone, the best first, and why there are no more.
type RankedLayouts = (Vec<FinalizedLayout>, Option<String>);

impl<'a> RoomArranger<'a> {
    pub fn new(home: &'a Home, plan: &'a Plan) -> Self {
        Self { route_graph: RouteGraph::new(home, plan) }
    }

    /// The best layout of `zone`, which may be its present one, and the zone with the assignment that it meets.
    pub fn find_best_layout<'z>(
        &self,
        original: &Layout,
        zone: Zone<'z>,
        options: &ArrangeOptions,
        may_tighten: bool,
    ) -> (Zone<'z>, Arrangement) {
        let search = |zone: &Zone| self.search_zone(original, zone, options, 1, None);
        let (zone, (mut layouts, _)) =
            if may_tighten { tighten_until_met(zone, &search) } else { (zone.clone(), search(&zone)) };
        (zone, layouts.swap_remove(0).arrangement)
    }

    /// Up to `max_count` layouts of `zone` that differ from each other and from the present one.
    pub fn find_alternatives(
        &self,
        original: &Layout,
        zone: Zone,
        options: &ArrangeOptions,
        max_count: usize,
    ) -> ArrangeResult {
        let conflicts = list_conflicts(original, &zone);
        let present_score = score_zone(original, &zone, &conflicts);
        let search = |zone: &Zone| self.search_zone(original, zone, options, max_count, Some(present_score));
        let (zone, (layouts, mut rejection_reason)) = tighten_until_met(zone, &search);
        let (found_count, present_severity) = (layouts.len(), conflicts.iter().map(|conflict| conflict.severity).max());
        // Moving the furniture into a warning is worth offering only as the way out of something worse.
        let is_worth_offering = |layout: &FinalizedLayout| {
            layout.warning_count == 0
                || layout.arrangement.items.iter().any(ArrangedItem::is_new)
                || present_severity == Some(Severity::Error)
                || present_severity == Some(Severity::Warning) && layout.arrangement.score > present_score
        };
        let mut arrangements = Vec::from_iter(layouts.into_iter().filter(is_worth_offering).map(|it| it.arrangement));
        if arrangements.is_empty() {
            rejection_reason = Some("No other layout fits without a warning, so this one moves nothing.".into());
            let movable = find_movable_items(original, &zone, options.focus.as_ref());
            arrangements.push(create_present_arrangement(original, &movable, conflicts, present_score));
        } else if arrangements.len() < found_count {
            rejection_reason = Some(TOO_TIGHT_REASON.into());
        }
        ArrangeResult { arrangements, present_score, rejection_reason }
    }

    /// At least one layout. With a `present_score`, one like the present layout is returned only for lack of others.
    fn search_zone(
        &self,
        original: &Layout,
        zone: &Zone,
        options: &ArrangeOptions,
        max_count: usize,
        present_score: Option<f64>,
    ) -> RankedLayouts {
        let (room, movable) = (zone.rooms[0], find_movable_items(original, zone, options.focus.as_ref()));
        let present =
            Vec::from_iter(original.iter_items().filter(|it| zone.contains_item(it) && !it.item.kind.is_fixture()));
        let existing =
            present.iter().map(|placed| InventoryItem::from_existing(original, placed, !movable.contains(&placed.id)));
        let offered =
            options.offer.iter().enumerate().map(|(index, offered)| InventoryItem::from_offer(index, offered));
        let mut inventory = Inventory::new(existing.chain(offered).collect());
        inventory.delivery_planner =
            inventory.has_offer().then(|| self.route_graph.create_planner(&room.id).ok()).flatten();
        inventory.cost_weight = options.cost_weight;
        inventory.is_outdoors = zone.purpose == RoomType::Balcony;
        inventory.seed = room
            .id
            .bytes()
            .fold(options.seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER).wrapping_add(byte.into()));
        let emptied = original.filter_items(|placed| !movable.contains(&placed.id));
        let floor = RoomFloor::new(&emptied, zone);
        let context = SearchContext {
            circulation: CirculationScorer::from_floor(&floor),
            focus_targets: floor.list_focus_targets(options.focus.as_ref()),
            table_poses: Default::default(),
            cut_off_areas: Default::default(),
            sun_fractions: Default::default(),
            floor,
            inventory,
            zone,
        };
        let requirements = RoomRequirements::new(&context);
        let baseline = RoomBaseline {
            conflicts: list_conflicts(&emptied, zone),
            emptied: &emptied,
            original,
            removes_on_warning: options.removes_on_warning,
        };
        let present_items = Vec::from_iter(present.iter().filter(|it| movable.contains(&it.id)).map(|it| &it.item));
        let request = LayoutRequest { seed: options.seed, max_count, present_score, present_items: &present_items };
        let search = || find_ranked_layouts(&context, &requirements, &baseline, request);
        // The search screens only the best result of each step, so another result may hold an undeliverable item.
        for _ in 0..MAX_UNSCREENED_SEARCH_COUNT {
            let result = search();
            if context.inventory.screen_items(result.0.iter().flat_map(|layout| &layout.arrangement.items)) {
                return result;
            }
        }
        context.inventory.screen_all_kinds();
        search()
    }
}

#[derive(Clone, Copy)]
struct LayoutRequest<'a> {
    seed: u64,
    max_count: usize,
    /// The design score of the room as it is, if alternatives to it are requested, and its movable items.
    present_score: Option<f64>,
    present_items: &'a [&'a Item],
}

fn find_ranked_layouts(
    context: &SearchContext,
    requirements: &RoomRequirements,
    baseline: &RoomBaseline,
    LayoutRequest { seed, max_count, present_score, present_items }: LayoutRequest,
) -> RankedLayouts {
    let finalize = |partial: &PartialLayout, is_draft: bool| {
        finalize_layout(context, baseline, partial, &requirements.essential, is_draft)
    };
    let decorate =
        |partial: PartialLayout| finalize(&apply_steps_greedily(context, partial, &requirements.decor), false);

    let finalists = search_layouts(context, &requirements.essential, seed, max_count + SPARE_LAYOUT_COUNT);
    let add_optional_items = |partial: PartialLayout| apply_steps_greedily(context, partial, &requirements.optional);
    if finalists.len() == 1 && present_score.is_none() {
        return (finalists.into_iter().map(add_optional_items).map(decorate).collect(), None);
    }
    // Decor barely changes the order, so the finalists are ranked without it.
    let mut drafts: Vec<(FinalizedLayout, PartialLayout)> = Vec::new();
    let mut best_complete_score = f64::MIN;
    for partial in finalists {
        let search_score = partial.get_score();
        if present_score.is_some() || search_score + MAX_SEARCH_SCORE_GAP >= best_complete_score {
            let partial = add_optional_items(partial);
            let draft = finalize(&partial, true);
            if draft.is_complete() {
                best_complete_score = best_complete_score.max(search_score);
            }
            drafts.push((draft, partial));
        }
    }
    drafts.sort_by_key(|(draft, _)| -draft.get_rank());
    let is_present_layout = |layout: &FinalizedLayout| {
        let Arrangement { items, score, .. } = &layout.arrangement;
        present_score.is_some_and(|present_score| *score < present_score + MIN_IMPROVEMENT_POINTS)
            && !items.iter().any(|arranged| arranged.is_new())
            && !do_layouts_differ(&list_items(layout), present_items)
    };
    let (mut selected, mut unchanged, mut rejection_reason) = (Vec::<FinalizedLayout>::new(), None, None);
    for (draft, partial) in &drafts {
        if let Some(reason) = find_rejection_reason(draft, &drafts[0].0) {
            rejection_reason.get_or_insert(reason);
        } else if selected.len() < max_count
            && selected.iter().all(|it| do_layouts_differ(&list_items(it), &list_items(draft)))
        {
            match decorate(partial.clone()) {
                layout if is_present_layout(&layout) => _ = unchanged.get_or_insert(layout),
                layout => selected.push(layout),
            }
        }
    }
    if selected.is_empty() {
        rejection_reason = Some("No other layout fits, so this one keeps the main pieces where they are.".into());
        selected.extend(unchanged);
    }
    selected.sort_by_key(|layout| -layout.get_rank());
    let rejection_reason = rejection_reason.filter(|_| selected.len() < max_count);
    (selected, rejection_reason)
}

/// The layouts of `zone`, or those of a tighter assignment if that meets more of its needs.
fn tighten_until_met<'z>(zone: Zone<'z>, search: &dyn Fn(&Zone) -> RankedLayouts) -> (Zone<'z>, RankedLayouts) {
    let mut best = (zone.clone(), search(&zone));
    for assignment in zone.list_tighter_assignments() {
        let need_points = best.1.0[0].shortfall.need_points;
        if need_points > 0.0 {
            let tighter = Zone { assignment, ..zone.clone() };
            let result = search(&tighter);
            if result.0[0].shortfall.need_points < need_points {
                best = (tighter, result);
            }
        }
    }
    best
}

/// The arrangement that leaves the `movable` items of `layout` as they are, with its `conflicts` and its `score`.
fn create_present_arrangement(
    layout: &Layout,
    movable: &BTreeSet<&Id>,
    conflicts: Vec<Conflict>,
    score: f64,
) -> Arrangement {
    let items = layout.iter_items().filter(|placed| movable.contains(&placed.id)).map(|placed| ArrangedItem {
        id: placed.id.clone(),
        item: placed.item.clone(),
        offer_index: None,
        parent: placed.item.host.clone(),
    });
    let warnings = conflicts.into_iter().filter(|conflict| conflict.severity >= Severity::Warning);
    Arrangement {
        title: "As it is now".into(),
        items: items.collect(),
        removed: Vec::new(),
        reasons: Vec::new(),
        notes: Vec::new(),
        warnings: warnings.map(|conflict| conflict.detail).collect(),
        score,
    }
}

fn list_items(layout: &FinalizedLayout) -> Vec<&Item> {
    layout.arrangement.items.iter().map(|arranged| &arranged.item).collect()
}

/// The items of `zone` that may move. Fixtures, locked items, the `focus`, what is wired or screwed in, and what stands
/// on or under one of those stay.
fn find_movable_items<'a>(layout: &'a Layout, zone: &Zone, focus: Option<&RoomFocus>) -> BTreeSet<&'a Id> {
    let is_installed = |placed: &PlacedItem| match placed.item.kind {
        Kind::CeilingLight | Kind::Blind => true,
        // One that a new kitchen or cupboard covers has to move.
        Kind::WallLight | Kind::CoatRack => {
            !iter_overlapped_items(layout, placed).any(|other| other.item.kind.is_fixture())
        }
        Kind::Fireplace => zone.rooms.iter().any(|room| room.find_run_behind(&placed.item).is_some()),
        _ => false,
    };
    let is_fixed = |placed: &PlacedItem| {
        placed.item.locked
            || placed.item.kind.is_fixture()
            || is_installed(placed)
            || matches!(focus, Some(RoomFocus::Record(id)) if *id == placed.id)
    };
    let hosts_of_fixed: BTreeSet<_> =
        layout.iter_items().filter(|placed| is_fixed(placed)).filter_map(|placed| placed.item.host.as_ref()).collect();
    let is_movable = |placed: &&PlacedItem| {
        let host = placed.item.host.as_ref().and_then(|host| layout.get_item(host));
        zone.contains_item(placed)
            && !(is_fixed(placed) || host.is_some_and(is_fixed) || hosts_of_fixed.contains(&placed.id))
    };
    layout.iter_items().filter(is_movable).map(|placed| &placed.id).collect()
}

/// Why `other` is not offered as an alternative to `best`.
fn find_rejection_reason(other: &FinalizedLayout, best: &FinalizedLayout) -> Option<String> {
    match other.missing_items.iter().find(|name| !best.missing_items.contains(name)) {
        Some(name) => Some(format!("Other layouts have no place for {name}.")),
        None if other.shortfall.need_points > best.shortfall.need_points => {
            Some("Other layouts have too few beds, seats or cupboards.".into())
        }
        None if other.warning_count > best.warning_count
            || other.arrangement.score < best.arrangement.score - MAX_SCORE_GAP =>
        {
            Some(TOO_TIGHT_REASON.into())
        }
        None => None,
    }
}
