//! Chooses the modules of a set of runs: a beam search places the appliances, and cabinets fill the rest.

use alcove_scene::{Item, KitchenModule, KitchenRun, Mm, ModuleKind, ModuleSystem, WallUnitKind, round_to_mm};
use glam::DVec2;

use super::{
    costs::{FixedTriangle, Placement, compute_position_cost, compute_relation_cost},
    editing::is_plain_cabinet,
    sections::{RunSections, Section, SectionEnd, divide_runs},
    sizes::{create_module, fill_length, get_step, list_standard_widths},
};
use crate::{
    checks::kitchen::OpenFront,
    layout::{
        Layout,
        kitchen_run::{get_run, list_placed_modules},
    },
};

/// The number of partial arrangements kept after each appliance, in the order of `Appliance`.
const BEAM_WIDTHS: [usize; 7] = [6, 40, 16, 6, 4, 3, 1];
/// The costs of leaving out an essential appliance, and one that was asked for.
const ESSENTIAL_COST: f64 = 900.0;
const REQUESTED_COST: f64 = 120.0;
/// The costs of leaving out what a kitchen gets where there is room.
const OPTIONAL_DISHWASHER_COST: f64 = 30.0;
const OPTIONAL_OVEN_COST: f64 = 6.0;
const OPTIONAL_PANTRY_COST: f64 = 3.0;
/// The widest door that a corner cabinet takes from the cabinet beside it.
const MAX_CORNER_DOOR_MM: Mm = 600;
const MAX_END_SHELVES_WIDTH_MM: Mm = 600;

/// In the order of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Appliance {
    Fridge,
    Sink,
    Hob,
    Dishwasher,
    Washer,
    Oven,
    Pantry,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ApplianceRequest {
    pub appliance: Appliance,
    /// Whether it was asked for or is essential. If not, it is included only where there is room.
    pub is_required: bool,
    /// A position for its center, and the cost of each mm from there.
    pub anchor: Option<(DVec2, f64)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct AssignmentRequest {
    pub appliances: Vec<ApplianceRequest>,
    pub fixed: FixedTriangle,
    /// Whether a run may lose a filler at an open end, where it would fill nothing.
    pub can_shorten_runs: bool,
}

impl Appliance {
    pub const ESSENTIALS: [Self; 3] = [Self::Sink, Self::Hob, Self::Fridge];

    pub fn from_module(kind: ModuleKind) -> Option<Self> {
        Some(match kind {
            ModuleKind::Fridge | ModuleKind::LowFridge => Self::Fridge,
            ModuleKind::Sink => Self::Sink,
            ModuleKind::Hob | ModuleKind::Cooker => Self::Hob,
            ModuleKind::Dishwasher => Self::Dishwasher,
            ModuleKind::Washer => Self::Washer,
            ModuleKind::Oven => Self::Oven,
            ModuleKind::Tall => Self::Pantry,
            _ => return None,
        })
    }

    pub fn get_label(self) -> &'static str {
        ["fridge", "sink", "hob", "dishwasher", "washing machine", "oven", "tall cabinet"][self as usize]
    }

    /// Each variant's kind, index among the standard widths of that kind, and cost.
    pub fn list_variants(self) -> &'static [(ModuleKind, usize, f64)] {
        use ModuleKind::*;
        match self {
            Self::Fridge => &[(Fridge, 0, 0.0), (Fridge, 2, 8.0), (LowFridge, 0, 55.0), (LowFridge, 1, 62.0)],
            Self::Sink => &[(Sink, 0, 0.0), (Sink, 1, 4.0), (Sink, 2, 14.0), (Sink, 3, 30.0)],
            Self::Hob => &[(Cooker, 0, 0.0), (Cooker, 1, 22.0), (Hob, 1, 105.0)],
            Self::Dishwasher => &[(Dishwasher, 0, 0.0), (Dishwasher, 1, 10.0)],
            Self::Washer => &[(Washer, 0, 0.0)],
            Self::Oven => &[(Oven, 0, 0.0)],
            Self::Pantry => &[(Tall, 0, 0.0)],
        }
    }
}

impl ApplianceRequest {
    pub fn new(appliance: Appliance, is_required: bool) -> Self {
        Self { appliance, is_required, anchor: None }
    }

    fn get_omission_cost(&self) -> f64 {
        match self.appliance {
            Appliance::Fridge | Appliance::Sink | Appliance::Hob => ESSENTIAL_COST,
            _ if self.is_required => REQUESTED_COST,
            Appliance::Oven => OPTIONAL_OVEN_COST,
            Appliance::Pantry => OPTIONAL_PANTRY_COST,
            Appliance::Dishwasher | Appliance::Washer => OPTIONAL_DISHWASHER_COST,
        }
    }

    /// Every placement with its cost, cheapest first.
    fn list_options(&self, sections: &[Section], system: ModuleSystem) -> Vec<(f64, Placement)> {
        let (step, mut options) = (get_step(system), Vec::new());
        for &(kind, width_index, variant_cost) in self.appliance.list_variants() {
            let Some(&width) = list_standard_widths(system, kind).get(width_index) else { continue };
            let step_count = ((f64::from(width) - 1.0) / step).ceil() as u32;
            for (section_index, section) in sections.iter().enumerate() {
                for start in 0..(section.step_count + 1).saturating_sub(step_count) {
                    let front_center =
                        section.front_origin + section.step_vector * (f64::from(start) + f64::from(step_count) / 2.0);
                    let placement = Placement {
                        kind,
                        width,
                        section: section_index,
                        steps: [start, start + step_count],
                        front_center,
                        open_front: OpenFront::new(kind, width, front_center, section.step_vector.normalize()),
                    };
                    let center = front_center - section.step_vector.normalize().perp() * f64::from(width) / 2.0;
                    let anchor_cost = self.anchor.map_or(0.0, |(anchor, weight)| anchor.distance(center) * weight);
                    options.push((
                        variant_cost + anchor_cost + compute_position_cost(section, &placement, step),
                        placement,
                    ));
                }
            }
        }
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        options
    }
}

#[derive(Clone, Default)]
struct PartialAssignment {
    placements: Vec<Placement>,
    /// The costs of positions and omissions.
    own_cost: f64,
    total_cost: f64,
}

fn search_placements(sections: &[Section], request: &AssignmentRequest, system: ModuleSystem) -> PartialAssignment {
    let step = get_step(system);
    let compute_cost = |placements: &[Placement]| compute_relation_cost(sections, placements, &request.fixed, step);
    let mut appliances = request.appliances.clone();
    appliances.sort_by_key(|request| request.appliance);
    let mut beam = vec![PartialAssignment { total_cost: compute_cost(&[]), ..Default::default() }];
    for appliance in &appliances {
        let (options, width) = (appliance.list_options(sections, system), BEAM_WIDTHS[appliance.appliance as usize]);
        // The total cost, the index in `beam`, and the index in `options`; the cheapest `width` of them in order.
        let mut best: Vec<(f64, usize, Option<usize>)> = Vec::new();
        let insert_candidate = |best: &mut Vec<(f64, usize, Option<usize>)>, candidate: (f64, usize, Option<usize>)| {
            best.insert(best.partition_point(|other| other.0 <= candidate.0), candidate);
            best.truncate(width);
        };
        for (parent_index, parent) in beam.iter().enumerate() {
            insert_candidate(&mut best, (parent.total_cost + appliance.get_omission_cost(), parent_index, None));
            let mut placements = parent.placements.clone();
            for (option_index, (option_cost, option)) in options.iter().enumerate() {
                // A further placement rarely lowers the cost of the relations, so the later options cannot win.
                if best.get(width - 1).is_some_and(|worst| worst.0 <= parent.total_cost + option_cost) {
                    break;
                }
                let overlaps =
                    |other: &Placement| other.section == option.section && other.get_mask() & option.get_mask() != 0;
                if !parent.placements.iter().any(overlaps) {
                    placements.push(*option);
                    let cost = parent.own_cost + option_cost + compute_cost(&placements);
                    placements.pop();
                    insert_candidate(&mut best, (cost, parent_index, Some(option_index)));
                }
            }
        }
        let extend_parent = |(total_cost, parent_index, option_index): (f64, usize, Option<usize>)| {
            let mut child: PartialAssignment = PartialAssignment { total_cost, ..beam[parent_index].clone() };
            child.own_cost += option_index.map_or(appliance.get_omission_cost(), |index| options[index].0);
            child.placements.extend(option_index.map(|index| options[index].1));
            child
        };
        beam = best.into_iter().map(extend_parent).collect();
    }
    beam.swap_remove(0)
}

/// The modules of `section`: its `placements`, with cabinets and fillers around them.
fn fill_section(section: &Section, mut placements: Vec<Placement>, system: ModuleSystem) -> Vec<KitchenModule> {
    placements.sort_by_key(|placement| placement.steps[0]);
    let step = get_step(system);
    let mut modules = vec![create_module(ModuleKind::Filler, section.grid_start - section.span[0])];
    let mut cursor = 0;
    for placement in placements.iter().map(Some).chain([None]) {
        let gap_end = placement.map_or(section.step_count, |placement| placement.steps[0]);
        let mut cabinets = fill_length(system, round_to_mm(f64::from(gap_end - cursor) * step));
        // A sliver that the rounding of American widths leaves goes to the filler at the end.
        cabinets.retain(|module| f64::from(module.width) > step / 2.0);
        if cursor == 0 {
            cabinets.reverse();
        }
        modules.extend(cabinets);
        modules.extend(placement.map(|placement| create_module(placement.kind, placement.width)));
        cursor = placement.map_or(cursor, |placement| placement.steps[1]);
    }
    let remainder = section.span[1] - section.span[0] - modules.iter().map(|module| module.width).sum::<Mm>();
    modules.extend(fill_length(system, remainder));
    modules.retain(|module| module.width > 0);
    // Open shelves end a row of wall cabinets more lightly than a side panel does.
    for (end, index) in section.ends.into_iter().zip([0, modules.len().saturating_sub(1)]) {
        let is_suitable =
            |module: &&mut KitchenModule| is_plain_cabinet(module.kind) && module.width <= MAX_END_SHELVES_WIDTH_MM;
        if let Some(module) = modules.get_mut(index).filter(is_suitable).filter(|_| end == SectionEnd::Open) {
            module.above = WallUnitKind::Shelves;
        }
    }
    modules
}

/// Merges adjoining fillers, and gives each corner the filler and the narrow cabinet beside it, as its door.
fn merge_modules(modules: &mut Vec<KitchenModule>) {
    for _ in 0..2 {
        let mut has_door = false;
        modules.dedup_by(|next, kept| {
            let is_door = kept.kind == ModuleKind::Corner
                && !has_door
                && is_plain_cabinet(next.kind)
                && next.width <= MAX_CORNER_DOOR_MM;
            let is_merged = is_door
                || next.kind == ModuleKind::Filler
                    && !has_door
                    && matches!(kept.kind, ModuleKind::Corner | ModuleKind::Filler);
            has_door = is_door;
            kept.width += if is_merged { next.width } else { 0 };
            is_merged
        });
        modules.reverse();
    }
}

fn build_modules(
    divided: &RunSections,
    placements: &[Placement],
    run_index: usize,
    run: &KitchenRun,
) -> Vec<KitchenModule> {
    let fixed = divided.fixed_modules.iter().filter(|(index, ..)| *index == run_index);
    let mut parts: Vec<(Mm, Vec<KitchenModule>)> = fixed.map(|(_, offset, module)| (*offset, vec![*module])).collect();
    for (index, section) in divided.sections.iter().enumerate().filter(|(_, section)| section.run_index == run_index) {
        let own_placements = placements.iter().filter(|placement| placement.section == index).copied().collect();
        parts.push((section.span[0], fill_section(section, own_placements, run.system)));
    }
    parts.sort_by_key(|(offset, _)| *offset);
    let mut modules: Vec<KitchenModule> = parts.into_iter().flat_map(|(_, modules)| modules).collect();
    merge_modules(&mut modules);
    let has_tall_oven = placements.iter().any(|placement| placement.kind == ModuleKind::Oven);
    let mut own_sections = divided.sections.iter().filter(|section| section.run_index == run_index);
    let has_wall = own_sections.any(|section| section.wall_backed.trailing_zeros() < section.step_count);
    let mut offset = 0.0;
    for module in &mut modules {
        let end = offset + f64::from(module.width);
        let fits_plain_hob = list_standard_widths(run.system, ModuleKind::Hob).contains(&module.width);
        if module.kind == ModuleKind::Cooker && (has_tall_oven && fits_plain_hob || run.knee_space) {
            module.kind = ModuleKind::Hob;
        }
        if divided.occupied_walls.iter().any(|(index, span)| *index == run_index && span.from < end && span.to > offset)
        {
            module.above = WallUnitKind::None;
        }
        if !has_wall && module.above != WallUnitKind::Extractor {
            module.above = WallUnitKind::None;
        }
        offset = end;
    }
    modules
}

/// Replaces the modules of `runs`, which must all be of one system and must not be in `layout`. Returns the cost.
pub(super) fn assign_modules(layout: &Layout, runs: &mut [Item], request: &AssignmentRequest) -> f64 {
    let system = runs.first().and_then(get_run).map_or_else(ModuleSystem::default, |run| run.system);
    for item in runs.iter_mut() {
        // Joints are found only between runs that end in worktop.
        item.shape.kitchen.get_or_insert_default().modules = vec![create_module(ModuleKind::Doors, item.size.width)];
    }
    let divided = divide_runs(layout, runs, system);
    let best = search_placements(&divided.sections, request, system);
    for (run_index, run) in runs.iter_mut().filter_map(|item| item.shape.kitchen.as_deref_mut()).enumerate() {
        run.modules = build_modules(&divided, &best.placements, run_index, run);
    }
    replace_clashing_drawers(runs);
    if request.can_shorten_runs {
        remove_open_end_fillers(&divided.sections, runs);
    }
    best.total_cost
}

/// Gives doors to each cabinet whose drawers would meet an open appliance.
fn replace_clashing_drawers(runs: &mut [Item]) {
    let modules = runs.iter().flat_map(list_placed_modules);
    let fronts = Vec::from_iter(modules.filter_map(|module| OpenFront::from_module(&module)));
    for item in runs {
        let placed_modules = list_placed_modules(item);
        for (placed, module) in
            placed_modules.iter().zip(item.shape.kitchen.iter_mut().flat_map(|run| &mut run.modules))
        {
            let drawers = OpenFront::from_module(placed).filter(|front| !front.is_appliance);
            if drawers.is_some_and(|drawers| fronts.iter().any(|front| front.measure_clash(&drawers).is_some())) {
                module.kind = ModuleKind::Doors;
            }
        }
    }
}

fn remove_open_end_fillers(sections: &[Section], runs: &mut [Item]) {
    for (run_index, item) in runs.iter_mut().enumerate() {
        let end_offsets = [0, item.size.width];
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let is_open_end = |section: &Section| {
                section.run_index == run_index
                    && section.span[side] == end_offsets[side]
                    && section.ends[side] == SectionEnd::Open
            };
            let Some(run) = item.shape.kitchen.as_mut().filter(|run| run.modules.len() > 1) else { continue };
            let index = side * (run.modules.len() - 1);
            if run.modules[index].kind == ModuleKind::Filler && sections.iter().any(is_open_end) {
                let width = run.modules.remove(index).width;
                item.at = item.to_plan(DVec2::X * sign * f64::from(width) / 2.0).into();
                item.size.width -= width;
            }
        }
    }
}
