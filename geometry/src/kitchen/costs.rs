//! The cost of an arrangement of appliances. A lower cost is better; 100 is about as bad as a warning.

use alcove_scene::{Mm, ModuleKind};
use glam::DVec2;

use super::sections::{Section, SectionEnd, StepMask};
use crate::checks::kitchen::{
    DISHWASHER_REACH_MM, FRIDGE_LANDING_MM, HOB_LANDING_MM, HOB_SIDE_GAP_MM, MIN_LANDING_MM, OpenFront,
    SINK_LANDING_MM, TRIANGLE_LEG_MM,
};

const WARNING_COST: f64 = 150.0;
const TALL_AT_WINDOW_COST: f64 = 600.0;
const TALL_WITHOUT_WALL_COST: f64 = 140.0;
/// A tall cabinet that divides the worktop.
const TALL_MID_RUN_COST: f64 = 45.0;
const TALL_AT_OPEN_END_COST: f64 = 1.5;
/// An appliance so near to a corner that the cook cannot stand at it.
const IN_CORNER_COST: f64 = 14.0;
const MIN_CORNER_DISTANCE_MM: f64 = 300.0;
const CORNER_WORKTOP_MM: f64 = 600.0;
const SINK_AT_WINDOW_BONUS: f64 = 7.0;
/// Pipes or a duct must reach an island.
const SINK_ON_ISLAND_COST: f64 = 5.0;
const HOB_ON_ISLAND_COST: f64 = 12.0;
const NEAR_DOOR_COST: f64 = 6.0;
const DISHWASHER_APART_COST: f64 = 12.0;
/// A dishwasher that takes the oven's heat, or that needs an end panel to hold up the worktop.
const DISHWASHER_NEIGHBOR_COST: f64 = 4.0;
/// A sink against a wall or at the worktop's end, with no room for an elbow.
const SINK_AT_END_COST: f64 = 12.0;
const MIN_SINK_SIDE_MM: f64 = 150.0;
/// A slot of worktop between two tall cabinets that is too short to work at.
const WORKTOP_SLOT_COST: f64 = 15.0;
const MIN_WORKTOP_SLOT_MM: f64 = 800.0;
/// A gap between appliances that only a filler or a narrow cabinet fills.
const SLIVER_COST: f64 = 3.0;
const MAX_SLIVER_MM: f64 = 250.0;
/// The worktop between the sink and the hob, where food is prepared.
const PREPARATION_LENGTH_MM: f64 = 900.0;
const MIN_SINK_TO_HOB_MM: f64 = 400.0;
const SINK_BESIDE_HOB_COST: f64 = 40.0;
/// The length of worktop below which a further tall cabinet is a loss.
const AMPLE_WORKTOP_MM: f64 = 3800.0;
/// Costs per mm of shortfall or excess.
const SINK_LANDING_WEIGHT: f64 = 0.02;
const HOB_LANDING_WEIGHT: f64 = 0.06;
const FRIDGE_LANDING_WEIGHT: f64 = 0.005;
const PREPARATION_WEIGHT: f64 = 0.03;
const SHORT_LEG_WEIGHT: f64 = 0.006;
const LONG_LEG_WEIGHT: f64 = 0.025;
const PERIMETER_WEIGHT: f64 = 0.0005;
const WORKTOP_WEIGHT: f64 = 0.011;

/// A module at a position of a section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub kind: ModuleKind,
    pub width: Mm,
    pub section: usize,
    /// The first step, and the step after the last.
    pub steps: [u32; 2],
    pub front_center: DVec2,
    pub open_front: Option<OpenFront>,
}

impl Placement {
    pub fn get_mask(&self) -> StepMask {
        (1 << self.steps[1]) - (1 << self.steps[0])
    }
}

/// What stays as it is: the front centers of a sink, a hob and a fridge that stand alone.
pub(super) type FixedTriangle = [Option<DVec2>; 3];

fn get_shortfall(measured: f64, required: f64) -> f64 {
    (required - measured).max(0.0)
}

fn apply_if(condition: bool, cost: f64) -> f64 {
    if condition { cost } else { 0.0 }
}

/// The distance in mm from `placement` to the end of its section on `side`, which is 0 for the left.
fn measure_to_end(section: &Section, placement: &Placement, side: usize, step: f64) -> f64 {
    f64::from(if side == 0 { placement.steps[0] } else { section.step_count - placement.steps[1] }) * step
}

/// The part of the cost of `placement` that does not depend on the other placements.
pub(super) fn compute_position_cost(section: &Section, placement: &Placement, step: f64) -> f64 {
    let mask = placement.get_mask();
    let is_free_standing = mask & !section.wall_backed != 0;
    let is_in_corner = |side: &usize| {
        section.ends[*side] == SectionEnd::Corner
            && measure_to_end(section, placement, *side, step) < MIN_CORNER_DISTANCE_MM
    };
    let kind_cost = match placement.kind {
        kind if kind.is_tall() => {
            apply_if(mask & section.low != 0, TALL_AT_WINDOW_COST) + apply_if(is_free_standing, TALL_WITHOUT_WALL_COST)
        }
        ModuleKind::Sink => {
            let window_fraction = f64::from((mask & section.windows).count_ones()) / f64::from(mask.count_ones());
            apply_if(is_free_standing, SINK_ON_ISLAND_COST) - window_fraction * SINK_AT_WINDOW_BONUS
        }
        kind if kind.is_hob() => {
            let with_margin = mask | mask << 1 | mask >> 1;
            apply_if(with_margin & section.low != 0, 2.0 * WARNING_COST)
                + apply_if(is_free_standing, HOB_ON_ISLAND_COST)
        }
        _ => 0.0,
    };
    kind_cost
        + apply_if(mask & section.cramped != 0, WARNING_COST)
        + apply_if(mask & section.near_doors != 0, NEAR_DOOR_COST)
        + apply_if([0, 1].iter().any(is_in_corner), IN_CORNER_COST)
}

/// The distance in mm to the nearest other placement on `side` whose kind `is_included`, and that kind. `None` as the
/// kind means the section's end.
fn find_neighbor(
    section: &Section,
    placements: &[Placement],
    placement: &Placement,
    (side, step): (usize, f64),
    is_included: impl Fn(ModuleKind) -> bool,
) -> (f64, Option<ModuleKind>) {
    let mut nearest = (measure_to_end(section, placement, side, step), None);
    for other in placements.iter().filter(|other| other.section == placement.section && is_included(other.kind)) {
        let (near, far) =
            if side == 0 { (other.steps[1], placement.steps[0]) } else { (placement.steps[1], other.steps[0]) };
        if near <= far && f64::from(far - near) * step < nearest.0 {
            nearest = (f64::from(far - near) * step, Some(other.kind));
        }
    }
    nearest
}

fn compute_neighbor_cost(sections: &[Section], placements: &[Placement], placement: &Placement, step: f64) -> f64 {
    let section = &sections[placement.section];
    let interrupts_worktop = |kind: ModuleKind| kind.is_tall() || kind.is_hob() || kind == ModuleKind::Sink;
    let neighbors = [0, 1].map(|side| find_neighbor(section, placements, placement, (side, step), interrupts_worktop));
    let landings = [0, 1].map(|side| match (neighbors[side], section.ends[side]) {
        ((length, None), SectionEnd::Corner | SectionEnd::Worktop) => length + CORNER_WORKTOP_MM,
        ((length, _), _) => length,
    });
    let (longer, shorter) = (landings[0].max(landings[1]), landings[0].min(landings[1]));
    let get_landing_shortfall =
        |[first, second]: [f64; 2]| get_shortfall(longer, first) + get_shortfall(shorter, second);
    let adjacent = [0, 1].map(|side| find_neighbor(section, placements, placement, (side, step), |_| true));
    // A gap between two placements is counted from its right side only.
    let is_sliver =
        |side: &usize| (1.0..MAX_SLIVER_MM).contains(&adjacent[*side].0) && (*side == 0 || adjacent[1].1.is_none());
    let sliver_cost = [0, 1].iter().filter(|side| is_sliver(side)).count() as f64 * SLIVER_COST;
    let kind_cost = match placement.kind {
        ModuleKind::Sink => {
            get_landing_shortfall(SINK_LANDING_MM) * SINK_LANDING_WEIGHT
                + apply_if(shorter < MIN_SINK_SIDE_MM, SINK_AT_END_COST)
                + apply_if(longer < MIN_LANDING_MM, WARNING_COST)
        }
        kind if kind.is_hob() => {
            let is_unsafe =
                |side: usize| landings[side] < HOB_SIDE_GAP_MM && neighbors[side].1 != Some(ModuleKind::Sink);
            let to_sink = neighbors.iter().find(|(_, kind)| *kind == Some(ModuleKind::Sink)).map(|(length, _)| *length);
            let preparation_cost = to_sink.map_or(0.0, |length| {
                get_shortfall(length, PREPARATION_LENGTH_MM) * PREPARATION_WEIGHT
                    + get_shortfall(length, MIN_SINK_TO_HOB_MM) / MIN_SINK_TO_HOB_MM * SINK_BESIDE_HOB_COST
            });
            get_landing_shortfall(HOB_LANDING_MM) * HOB_LANDING_WEIGHT
                + apply_if(is_unsafe(0) || is_unsafe(1) || longer < MIN_LANDING_MM, WARNING_COST)
                + preparation_cost
        }
        kind if kind.is_tall() => {
            let get_end_cost = |side: usize| match (adjacent[side], section.ends[side]) {
                ((0.0, Some(kind)), _) if kind.is_tall() => None,
                ((0.0, None), SectionEnd::Wall) => Some(0.0),
                ((0.0, None), SectionEnd::Open) => Some(TALL_AT_OPEN_END_COST),
                _ => Some(TALL_MID_RUN_COST),
            };
            // One of a bank of tall cabinets costs nothing; the first of them paid for the position.
            let is_first = placements
                .iter()
                .find(|other| other.kind.is_tall())
                .is_some_and(|first| first.steps == placement.steps && first.section == placement.section);
            let end_costs = [0, 1].map(|side| get_end_cost(side).unwrap_or(apply_if(is_first, TALL_MID_RUN_COST)));
            let landing_shortfall = apply_if(kind == ModuleKind::Fridge, get_shortfall(longer, FRIDGE_LANDING_MM));
            let (slot_length, beyond_slot) = neighbors[0];
            let has_slot =
                beyond_slot.is_some_and(ModuleKind::is_tall) && (1.0..MIN_WORKTOP_SLOT_MM).contains(&slot_length);
            end_costs[0].min(end_costs[1])
                + apply_if(has_slot, WORKTOP_SLOT_COST)
                + landing_shortfall * FRIDGE_LANDING_WEIGHT
        }
        ModuleKind::Dishwasher | ModuleKind::Washer => {
            let sink = placements.iter().find(|other| other.kind == ModuleKind::Sink);
            let gap = sink.map_or(0.0, |sink| {
                sink.front_center.distance(placement.front_center) - f64::from(sink.width + placement.width) / 2.0
            });
            let is_beside_sink = adjacent.contains(&(0.0, Some(ModuleKind::Sink)));
            let is_out_of_reach = placement.kind == ModuleKind::Dishwasher && gap > DISHWASHER_REACH_MM;
            let has_bad_neighbor = |side: usize| match adjacent[side] {
                (0.0, Some(kind)) => kind.is_hob(),
                (0.0, None) => section.ends[side] == SectionEnd::Open,
                _ => false,
            };
            apply_if(has_bad_neighbor(0) || has_bad_neighbor(1), DISHWASHER_NEIGHBOR_COST)
                + apply_if(!is_beside_sink, DISHWASHER_APART_COST * (1.0 + gap.max(0.0) / DISHWASHER_REACH_MM))
                + apply_if(is_out_of_reach, WARNING_COST)
        }
        _ => 0.0,
    };
    kind_cost + sliver_cost
}

/// The part of the cost of `placements` that depends on how they relate to each other.
pub(super) fn compute_relation_cost(
    sections: &[Section],
    placements: &[Placement],
    fixed: &FixedTriangle,
    step: f64,
) -> f64 {
    let mut cost: f64 =
        placements.iter().map(|placement| compute_neighbor_cost(sections, placements, placement, step)).sum();
    let (mut triangle, mut tall_length) = (*fixed, 0.0);
    for (index, placement) in placements.iter().enumerate() {
        let others = placements[..index].iter().filter(|other| other.section != placement.section);
        let clashes = others.filter_map(|other| other.open_front?.measure_clash(placement.open_front.as_ref()?));
        cost += clashes.count() as f64 * WARNING_COST;
        match placement.kind {
            ModuleKind::Sink => triangle[0] = Some(placement.front_center),
            ModuleKind::Hob | ModuleKind::Cooker => triangle[1] = Some(placement.front_center),
            ModuleKind::Fridge | ModuleKind::LowFridge => triangle[2] = Some(placement.front_center),
            _ => {}
        }
        tall_length += apply_if(placement.kind.is_tall(), placement.width.into());
    }
    for index in 0..3 {
        if let (Some(from), Some(to)) = (triangle[index], triangle[(index + 1) % 3]) {
            let leg = from.distance(to);
            cost += get_shortfall(leg, TRIANGLE_LEG_MM[0]) * SHORT_LEG_WEIGHT
                + get_shortfall(TRIANGLE_LEG_MM[1], leg) * LONG_LEG_WEIGHT
                + leg * PERIMETER_WEIGHT;
        }
    }
    let total_length = f64::from(sections.iter().map(|section| section.step_count).sum::<u32>()) * step;
    cost + get_shortfall(total_length - tall_length, AMPLE_WORKTOP_MM) * WORKTOP_WEIGHT
}
