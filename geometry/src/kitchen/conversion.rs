//! Gives modules to kitchens that have only a footprint: those of an import, a template or a format 1 document.

use alcove_scene::{
    Home, Id, Item, ItemShape, Kind, KitchenRun, MAX_RUN_MODULES, Mm, ModuleSystem, RecordTable, RoomType, ShapeForm,
    Units, normalize_angle,
};

use super::{
    assignment::{Appliance, ApplianceRequest, AssignmentRequest, assign_modules},
    editing::{RunEnd, resize_modules},
    essentials::{find_triangle, is_same_kitchen, list_kitchen_modules},
    outlines::divide_footprint,
    sections::slice_depth,
    sizes::get_depth_and_height,
};
use crate::{
    layout::{
        Layout, PlacedItem,
        kitchen_run::{find_wall_backing, get_cabinet_strip, get_run, get_standalone_module},
    },
    plan::Plan,
    primitives::{convex::find_min_gap, lines::measure_intersection_area, polygon::compute_signed_area},
};

/// In format 1, a run above this height has wall cabinets, and its worktop is at the standard height.
const MAX_WORKTOP_HEIGHT_MM: Mm = 1700;
/// A run with no wall behind it and at least this much more depth than a cabinet has an overhang for stools.
const MIN_OVERHANG_MM: Mm = 250;
const MAX_OVERHANG_MM: Mm = 450;
/// A fixture that has this fraction of its footprint on a run is built into it.
const MIN_BUILT_IN_FRACTION: f64 = 0.4;
/// A basin within this distance of a run is the kitchen's sink.
const MAX_SINK_GAP_MM: f64 = 100.0;
/// The cost of each mm between a module and the fixture that it replaces.
const DRAWN_POSITION_WEIGHT: f64 = 1.0;
/// In format 1, these styles draw a sink or a hob in the middle of a run, and the module stays near there.
const FORMAT_1_STYLES: [(u8, Appliance); 2] = [(2, Appliance::Sink), (3, Appliance::Hob)];
const FORMAT_1_POSITION_WEIGHT: f64 = 0.05;
/// Runs outside a kitchen that are shorter than this in all are a counter, and get no appliances.
const MIN_KITCHEN_LENGTH_MM: Mm = 1200;
/// A longer run would have more than `MAX_RUN_MODULES`.
const MAX_RUN_LENGTH_MM: Mm = 300 * MAX_RUN_MODULES as Mm;
/// More runs in one kitchen are converted in several groups, which bounds the search.
const MAX_GROUP_RUNS: usize = 12;

/// What one item becomes: runs, of which the first keeps its id, or nothing if it became a module.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvertedItems {
    pub source: Id,
    pub replacements: Vec<(Id, Item)>,
}

fn needs_conversion(item: &Item) -> bool {
    let is_straight = item.shape.form == ShapeForm::Straight && item.shape.outline.is_empty();
    item.kind == Kind::Kitchen
        && (get_run(item).is_none() || !is_straight)
        && item.size.width.max(item.size.depth) <= MAX_RUN_LENGTH_MM
}

pub(super) fn choose_system(home: &Home) -> ModuleSystem {
    if home.settings.units == Units::Metric { ModuleSystem::Metric } else { ModuleSystem::American }
}

/// Whether nothing is lost if `placed` is replaced by a module.
pub(super) fn is_replaceable(layout: &Layout, placed: &PlacedItem) -> bool {
    let item = &placed.item;
    let is_host = layout.iter_items().any(|other| other.item.host.as_ref() == Some(&placed.id));
    !item.locked && !item.owned && item.product.is_none() && item.name == item.kind.get_label() && !is_host
}

pub(super) fn to_appliance(item: &Item) -> Option<Appliance> {
    match item.kind {
        Kind::Sink => Some(Appliance::Sink),
        Kind::Washer => Some(Appliance::Washer),
        _ => Appliance::from_module(get_standalone_module(item)?.kind),
    }
}

/// Turns a run with no wall behind it to face the others, and makes any depth beyond a cabinet's an overhang.
fn orient_island(layout: &Layout, run: &mut Item, others: &[PlacedItem], system: ModuleSystem) {
    let strip = get_cabinet_strip(run);
    if find_wall_backing(layout.plan(), &run.level, &strip).gap.is_some() {
        return;
    }
    let measure_facing = |other: &PlacedItem| {
        let offset = strip.to_local(other.item.at.to_vec2()).y - strip.depth / 2.0;
        offset.signum() * f64::from(other.item.size.width) * f64::from(offset.abs() > strip.depth)
    };
    if others.iter().map(measure_facing).sum::<f64>() < 0.0 {
        run.angle = normalize_angle(run.angle + 180.0);
    }
    let overhang = run.size.depth - get_depth_and_height(system).0;
    let behind = slice_depth(&get_cabinet_strip(run), -f64::from(MAX_OVERHANG_MM), 0.0);
    let has_floor_behind = layout.plan().find_room_at(&run.level, behind.to_plan(behind.width / 2.0, 0.0)).is_some();
    if overhang >= MIN_OVERHANG_MM && has_floor_behind {
        run.shape.kitchen.get_or_insert_default().overhang = overhang.min(MAX_OVERHANG_MM);
    }
}

fn group_runs(mut runs: Vec<PlacedItem>) -> Vec<Vec<PlacedItem>> {
    let mut groups = Vec::new();
    while !runs.is_empty() {
        let mut group = vec![runs.remove(0)];
        while group.len() < MAX_GROUP_RUNS
            && let Some(index) = runs.iter().position(|run| group.iter().any(|member| is_same_kitchen(member, run)))
        {
            group.push(runs.remove(index));
        }
        groups.push(group);
    }
    groups
}

/// Converts the runs of one kitchen, which are not in `layout`, and adds them to it. Returns the other items that
/// changed, with `None` for those that became modules.
fn convert_group(layout: &mut Layout, group: &[PlacedItem], is_kitchen: bool) -> Vec<(Id, Option<Item>)> {
    let system = choose_system(layout.building());
    let (mut request, mut changes) = (AssignmentRequest::default(), Vec::new());
    for placed in layout.iter_items().filter(|placed| group.iter().any(|run| is_same_kitchen(run, placed))) {
        let Some(appliance) = to_appliance(&placed.item).filter(|_| is_replaceable(layout, placed)) else { continue };
        let shared_area: f64 =
            group.iter().map(|run| measure_intersection_area(&run.outline, &placed.outline).abs()).sum();
        let is_beside = |run: &PlacedItem| {
            find_min_gap(&run.parts, &placed.parts).is_some_and(|gap| gap.distance <= MAX_SINK_GAP_MM)
        };
        if shared_area >= MIN_BUILT_IN_FRACTION * compute_signed_area(&placed.outline).abs() {
            changes.push((placed.id.clone(), None));
            // An oven that is drawn low is the one under the hob.
            let is_under_hob = appliance == Appliance::Oven && placed.item.get_top() < MAX_WORKTOP_HEIGHT_MM;
            if !is_under_hob && request.appliances.iter().all(|other| other.appliance != appliance) {
                let anchor = Some((placed.item.at.to_vec2(), DRAWN_POSITION_WEIGHT));
                request.appliances.push(ApplianceRequest { anchor, ..ApplianceRequest::new(appliance, true) });
            }
        } else if placed.item.kind == Kind::Sink && is_kitchen && group.iter().any(is_beside) {
            let sink =
                Item { kind: Kind::KitchenSink, name: Kind::KitchenSink.get_label().into(), ..placed.item.clone() };
            changes.push((placed.id.clone(), Some(sink)));
        }
    }
    for (id, item) in &changes {
        match item {
            Some(item) => layout.insert_item(id.clone(), item.clone()),
            None => layout.remove_item(id),
        }
    }
    let existing = list_kitchen_modules(layout, "", &Vec::from_iter(group));
    request.fixed = find_triangle(&existing);
    let optional = [Appliance::Dishwasher, Appliance::Oven, Appliance::Pantry];
    let has_cooker = request.fixed[1].is_some();
    for appliance in Appliance::ESSENTIALS.into_iter().chain(optional).filter(|_| is_kitchen) {
        let is_present = existing.iter().any(|(_, module)| Appliance::from_module(module.kind) == Some(appliance))
            || request.appliances.iter().any(|other| other.appliance == appliance)
            || appliance == Appliance::Oven && has_cooker
            || appliance == Appliance::Dishwasher && request.fixed[0].is_some();
        let style = FORMAT_1_STYLES.iter().find(|(_, other)| *other == appliance).map(|(style, _)| *style);
        let anchor = group
            .iter()
            .find(|run| Some(run.item.shape.style) == style)
            .map(|run| (run.item.at.to_vec2(), FORMAT_1_POSITION_WEIGHT));
        request
            .appliances
            .extend((!is_present).then(|| ApplianceRequest { anchor, ..ApplianceRequest::new(appliance, false) }));
    }
    let mut runs: Vec<Item> = group.iter().map(|placed| placed.item.clone()).collect();
    for run in &mut runs {
        run.shape =
            ItemShape { kitchen: Some(Box::new(KitchenRun { system, ..Default::default() })), ..Default::default() };
        orient_island(layout, run, group, system);
    }
    assign_modules(layout, &mut runs, &request);
    group.iter().zip(runs).for_each(|(placed, run)| layout.insert_item(placed.id.clone(), run));
    changes
}

/// What the kitchens of `home` that have no modules become. Each keeps its footprint. A kitchen gets one sink, one hob
/// and a fridge where they fit: at the fixtures that are drawn on it, or else at the best positions.
pub fn list_conversions(home: &Home, plan: &Plan) -> Vec<ConvertedItems> {
    let mut conversions = Vec::new();
    for (id, item) in home.items.iter().filter(|(_, item)| needs_conversion(item)) {
        let mut unused_ids =
            (2..).map(|number| Id::from(format!("{id}-part-{number}"))).filter(|id| !home.contains(id));
        let ids = std::iter::once(id.clone()).chain(&mut unused_ids);
        let replacements: Vec<(Id, Item)> = ids.zip(divide_footprint(item, plan)).collect();
        conversions.extend((!replacements.is_empty()).then(|| ConvertedItems { source: id.clone(), replacements }));
    }
    if conversions.is_empty() {
        return conversions;
    }
    let mut layout = Layout::new(home, plan);
    let mut runs = Vec::new();
    for (id, mut run) in conversions.iter().flat_map(|conversion| conversion.replacements.clone()) {
        if run.size.height > MAX_WORKTOP_HEIGHT_MM {
            run.size.height = get_depth_and_height(ModuleSystem::Metric).1;
        }
        layout.remove_item(&id);
        runs.push(layout.build_placed_item(id, run));
    }
    let groups = group_runs(runs);
    let measure_length = |group: &[PlacedItem]| group.iter().map(|run| run.item.size.width).sum::<Mm>();
    let get_purpose = |run: &PlacedItem| Some(home.rooms.get(run.room.as_ref()?)?.purpose);
    let is_in_kitchen = |run: &PlacedItem| get_purpose(run) == Some(RoomType::Kitchen);
    // The longest runs of a home, in an open plan, are its kitchen even if another room is labeled as one.
    let is_in_open_plan = |run: &PlacedItem| {
        matches!(get_purpose(run), Some(RoomType::LivingDining | RoomType::Living | RoomType::Studio))
    };
    let has_modules = home.items.values().any(|item| get_run(item).is_some());
    let has_kitchen_room = groups.iter().flatten().any(is_in_kitchen);
    let longest_index = (0..groups.len()).rev().max_by_key(|index| measure_length(&groups[*index]));
    let mut other_conversions = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let is_longest = Some(index) == longest_index && measure_length(group) >= MIN_KITCHEN_LENGTH_MM;
        let is_main = is_longest && !has_modules && (!has_kitchen_room || group.iter().any(is_in_open_plan));
        for (id, item) in convert_group(&mut layout, group, is_main || group.iter().any(is_in_kitchen)) {
            other_conversions
                .push(ConvertedItems { replacements: Vec::from_iter(item.map(|item| (id.clone(), item))), source: id });
        }
    }
    for (id, run) in conversions.iter_mut().flat_map(|conversion| &mut conversion.replacements) {
        layout.get_item(id).into_iter().for_each(|placed| run.clone_from(&placed.item));
    }
    conversions.extend(other_conversions);
    conversions
}

/// Applies `list_conversions` to `home`.
pub fn convert_kitchens(home: &mut Home, plan: &Plan) {
    for ConvertedItems { source, replacements } in list_conversions(home, plan) {
        home.items.remove(&source);
        replacements.into_iter().for_each(|(id, item)| home.items.insert(id, item));
    }
}

/// Restores, after any edit, that every kitchen has modules which fill its width. A run whose width was changed from
/// that in `before` gains or loses cabinets at the end that moved. Returns false if there was nothing to do.
pub fn normalize_runs(before: &Home, home: &mut Home, plan: &Plan) -> bool {
    let is_resized = |item: &Item| get_run(item).is_some_and(|run| run.get_length() != item.size.width);
    if !home.items.values().any(|item| needs_conversion(item) || is_resized(item)) {
        return false;
    }
    convert_kitchens(home, plan);
    let resized_ids: Vec<Id> =
        home.items.iter().filter(|(_, item)| is_resized(item)).map(|(id, _)| id.clone()).collect();
    for id in resized_ids {
        let Some(item) = home.items.get_mut(&id) else { continue };
        let (strip, length) = (get_cabinet_strip(item), item.size.width);
        let left_shift = before.items.get(&id).map_or(0.0, |old| strip.to_local(get_cabinet_strip(old).origin).x);
        let Some(run) = &mut item.shape.kitchen else { continue };
        let right_shift = left_shift + f64::from(run.get_length() - length);
        resize_modules(
            run,
            if left_shift.abs() > right_shift.abs() + 1.0 { RunEnd::Left } else { RunEnd::Right },
            length,
        );
    }
    true
}

/// Converts the kitchens among `items`, a saved layout of `home`.
pub fn convert_saved_layout(home: &Home, plan: &Plan, items: &mut RecordTable<Item>) {
    let mut saved = Home { items: std::mem::take(items), ..home.clone() };
    convert_kitchens(&mut saved, plan);
    *items = saved.items;
}

/// Converts every kitchen of a valid document that may be of format 1, those of its saved layouts included.
pub fn convert_document(home: &mut Home) {
    let saved_items = home.variants.values().flat_map(|variant| variant.items.values());
    if !home.items.values().chain(saved_items).any(needs_conversion) {
        return;
    }
    let (plan, original) = (Plan::from_home(home), home.clone());
    convert_kitchens(home, &plan);
    for id in original.variants.iter_ids() {
        home.variants
            .get_mut(id)
            .into_iter()
            .for_each(|variant| convert_saved_layout(&original, &plan, &mut variant.items));
    }
}
