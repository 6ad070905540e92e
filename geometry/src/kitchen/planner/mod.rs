//! Plans a kitchen afresh: ranks footprints, assigns modules to the most promising, and verifies them with the checks.

mod candidates;
mod replacement;

use alcove_scene::{Accessibility, Home, Id, Item, Kind, KitchenRun, Mm, ModuleKind, ModuleSystem};
pub(super) use candidates::Candidate;
use candidates::measure_spare_area;
use glam::DVec2;

use super::{
    assignment::{Appliance, ApplianceRequest, AssignmentRequest},
    conversion::{choose_system, is_replaceable, to_appliance},
    essentials::{find_triangle, list_kitchen_modules, list_kitchen_runs},
    footprints::{Footprint, KitchenShape},
    reasons,
    sizes::get_depth_and_height,
};
use crate::{
    checks::{self, Conflict},
    layout::{Layout, PlacedItem, context::CheckContext, kitchen_run::get_run},
    plan::{Plan, RoomShape},
};

/// ADA 804.3.2 allows a work surface of at most 865 mm.
const SEATED_WORKTOP_HEIGHT_MM: Mm = 850;
/// The cost per mm from the sink to its existing position.
const SINK_MOVE_WEIGHT: f64 = 0.03;

#[derive(Clone, Debug, Default)]
pub struct KitchenOptions {
    pub shape: Option<KitchenShape>,
    pub island: Option<bool>,
    /// The appliances besides a sink, a hob and a fridge. `None` includes what there is room for.
    pub appliances: Option<Vec<ModuleKind>>,
    pub can_move_sink: bool,
    pub system: Option<ModuleSystem>,
    /// The stool that an island gets.
    pub stool: Option<Item>,
}

impl KitchenOptions {
    /// `None` leaves it to the planner.
    fn expects_island(&self) -> Option<bool> {
        self.island.or(self.shape.map(|shape| shape == KitchenShape::Island))
    }
}

pub struct KitchenLayout {
    pub title: String,
    /// The home with this layout applied.
    pub home: Home,
    pub run_ids: Vec<Id>,
    pub reasons: Vec<String>,
    /// What does not fit, and last what was taken out.
    pub notes: Vec<String>,
    /// The furniture that was taken out.
    pub displaced_ids: Vec<Id>,
}

#[derive(Default)]
pub struct KitchenLayouts {
    /// The best first.
    pub layouts: Vec<KitchenLayout>,
    /// Why there are fewer than were asked for.
    pub rejection_reason: Option<String>,
}

pub(super) struct Planner<'a> {
    pub room: &'a RoomShape,
    pub options: &'a KitchenOptions,
    /// What stays: the room's space without the old kitchen and without movable furniture.
    pub base: Layout,
    pub request: AssignmentRequest,
    pub old_sink: Option<DVec2>,
    /// The floor in mm² that the kitchen and its aisles can take without crowding the room's other uses.
    spare_area: f64,
    old_runs: Vec<Id>,
    /// The old appliances and stools.
    replaced_ids: Vec<Id>,
    furniture: Vec<PlacedItem>,
    template: Item,
    base_conflicts: Vec<Conflict>,
}

/// The first old run with its style but no modules, or else a new one.
fn create_template(layout: &Layout, room: &RoomShape, old_run: Option<&Item>, options: &KitchenOptions) -> Item {
    let old_style = old_run.and_then(get_run);
    let system = options.system.or(old_style.map(|run| run.system)).unwrap_or_else(|| choose_system(layout.building()));
    let knee_space = layout.settings().accessibility != Accessibility::Off;
    let mut template = Item::new(Kind::Kitchen, room.level.clone());
    (template.size.depth, template.size.height) = get_depth_and_height(system);
    if knee_space {
        template.size.height = SEATED_WORKTOP_HEIGHT_MM;
    }
    let (fronts, handles) = old_style.map(|run| (run.fronts, run.handles)).unwrap_or_default();
    template.shape.kitchen = Some(Box::new(KitchenRun { system, knee_space, fronts, handles, ..Default::default() }));
    template.colorway = old_run.map(|run| run.colorway.clone()).unwrap_or_default();
    template
}

impl<'a> Planner<'a> {
    fn new(layout: &Layout, room: &'a RoomShape, options: &'a KitchenOptions) -> Self {
        let mut old_runs = list_kitchen_runs(layout, &room.id);
        let old_modules = list_kitchen_modules(layout, &room.id, &old_runs);
        old_runs.retain(|run| !run.item.locked);
        let is_replaced = |placed: &PlacedItem| {
            let is_old_stool = placed.item.kind == Kind::Stool
                && old_runs.iter().any(|run| placed.item.host.as_ref() == Some(&run.id));
            let is_appliance = old_modules.iter().any(|(id, _)| **id == placed.id)
                || placed.room.as_ref() == Some(&room.id) && to_appliance(&placed.item).is_some();
            is_old_stool && !placed.item.locked && !placed.item.owned
                || is_appliance && placed.item.kind != Kind::Kitchen && is_replaceable(layout, placed)
        };
        let replaced: Vec<&PlacedItem> = layout.iter_items().filter(|placed| is_replaced(placed)).collect();
        let kept = layout.filter_items(|placed| old_runs.iter().chain(&replaced).all(|old| old.id != placed.id));
        let is_fixed = |placed: &PlacedItem| placed.item.kind.is_fixture() || placed.item.locked;
        let base = kept.filter_items(is_fixed);

        let old_basin =
            replaced.iter().find(|placed| placed.item.kind == Kind::Sink).map(|basin| basin.item.at.to_vec2());
        let old_sink = old_modules.iter().find(|(_, module)| module.kind == ModuleKind::Sink);
        let old_sink =
            old_sink.map(|(_, sink)| sink.strip.to_plan(sink.strip.width / 2.0, sink.strip.depth / 2.0)).or(old_basin);
        let had_washer = old_modules.iter().any(|(_, module)| module.kind == ModuleKind::Washer)
            || replaced.iter().any(|placed| placed.item.kind == Kind::Washer);
        let kept_modules = list_kitchen_modules(&base, &room.id, &old_runs);
        let template = create_template(layout, room, old_runs.first().map(|run| &run.item), options);
        let needs_tall_oven = get_run(&template).is_some_and(|run| run.knee_space);
        let is_listed = |appliance| {
            options.appliances.iter().flatten().any(|kind| Appliance::from_module(*kind) == Some(appliance))
        };
        let mut appliances = Vec::from(Appliance::ESSENTIALS.map(|appliance| ApplianceRequest::new(appliance, true)));
        appliances[0].anchor = old_sink.filter(|_| !options.can_move_sink).map(|sink| (sink, SINK_MOVE_WEIGHT));
        for (appliance, is_required, is_default) in [
            (Appliance::Dishwasher, false, options.appliances.is_none()),
            (Appliance::Washer, had_washer && options.appliances.is_none(), false),
            (Appliance::Oven, needs_tall_oven, true),
            (Appliance::Pantry, false, true),
        ] {
            let is_required = is_required || is_listed(appliance);
            appliances.extend((is_required || is_default).then(|| ApplianceRequest::new(appliance, is_required)));
        }
        appliances.retain(|request| {
            kept_modules.iter().all(|(_, module)| Appliance::from_module(module.kind) != Some(request.appliance))
        });
        let space = layout.get_space_index(&room.id);
        Self {
            room,
            options,
            request: AssignmentRequest { appliances, fixed: find_triangle(&kept_modules), can_shorten_runs: true },
            old_sink,
            spare_area: measure_spare_area(layout, room),
            old_runs: old_runs.iter().map(|run| run.id.clone()).collect(),
            replaced_ids: replaced.iter().map(|placed| placed.id.clone()).collect(),
            furniture: kept.iter_items().filter(|placed| !is_fixed(placed) && placed.space == space).cloned().collect(),
            template,
            base_conflicts: checks::find_space_conflicts(&base, space, |_| true),
            base,
        }
    }

    /// The conflicts of `layout` that the room does not have without a kitchen.
    fn list_new_conflicts(&self, layout: &Layout) -> Vec<Conflict> {
        let mut conflicts = checks::find_space_conflicts(layout, layout.get_space_index(&self.room.id), |_| true);
        conflicts.retain(|conflict| self.base_conflicts.iter().all(|old| old.key != conflict.key));
        conflicts
    }
}

/// Up to `count` kitchens for `room` that differ. Each replaces the room's runs and appliances, except locked and owned
/// ones, and takes out any unlocked furniture that is in its way.
pub fn plan_kitchen(home: &Home, plan: &Plan, room: &str, options: &KitchenOptions, count: usize) -> KitchenLayouts {
    let Some(shape) = plan.get_room(room) else { return KitchenLayouts::default() };
    let layout = Layout::new(home, plan).restrict_to_room(shape);
    let Some(space) = layout.get_space_index(room) else { return KitchenLayouts::default() };
    let planner = Planner::new(&layout, shape, options);
    let context = CheckContext::new(&planner.base, space);
    let footprints = planner.list_footprints(&context);
    let is_narrowed = options.shape.is_some() || options.island == Some(true);
    let requested = footprints.iter().filter(|footprint| planner.is_requested(footprint)).collect();
    let mut candidates = planner.choose_candidates(requested, count, is_narrowed);
    let mut fallback_note = None;
    // What was asked for gives way to the nearest thing that fits: the same shape without an island, and then any.
    for keeps_shape in [true, false] {
        if is_narrowed && candidates.first().is_none_or(|best| best.has_warning) {
            let is_allowed = |footprint: &&Footprint| match keeps_shape {
                true => {
                    options.island == Some(true) && footprint.island.is_none() && Some(footprint.shape) == options.shape
                }
                false => options.island != Some(false) || footprint.island.is_none(),
            };
            let others = planner.choose_candidates(footprints.iter().filter(is_allowed).collect(), count, keeps_shape);
            if others.first().is_some_and(|best| candidates.is_empty() || !best.has_warning) {
                (candidates, fallback_note) = (others, Some(reasons::explain_missing_shape(&planner, keeps_shape)));
            }
        }
    }
    let mut layouts: Vec<KitchenLayout> =
        candidates.iter().map(|candidate| planner.apply_candidate(home, candidate)).collect();
    layouts.iter_mut().for_each(|layout| layout.notes.splice(0..0, fallback_note.clone()).for_each(drop));
    let rejection_reason = (layouts.len() < count).then(|| reasons::explain_layout_count(&planner, layouts.len()));
    KitchenLayouts { layouts, rejection_reason }
}
