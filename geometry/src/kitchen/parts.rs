//! The parts list of a kitchen. Guide prices are in euros, for mid-range flat-pack parts without fitting.

use alcove_scene::{
    FrontStyle, HandleStyle, HomeSettings, Item, KitchenModule, KitchenRun, Mm, ModuleKind, PartsList, RunFitting,
    Units, WallUnitKind,
    quantities::{MaterialSpec, get_worktop_name, price_worktop},
};

use super::worktops::{get_worktop_spec, measure_worktop};
use crate::{
    layout::kitchen_run::{WALL_UNIT_DEPTH_MM, compute_fitting, get_cabinet_strip, get_run},
    plan::Plan,
};

const MM_PER_M: f64 = 1000.0;
const MM3_PER_LITER: f64 = 1e6;
const LITERS_PER_CUBIC_FOOT: f64 = 28.3168;
/// What the carcass, the front and the back take from a cabinet's width, depth and height.
const CARCASS_ALLOWANCE_MM: [f64; 3] = [36.0, 60.0, 36.0];
/// The plinth and the worktop, which a base cabinet's height includes.
const BASE_ALLOWANCE_MM: f64 = 130.0;
const PLINTH_EUR_PER_M: u32 = 12;
const SPLASHBACK_EUR_PER_M: u32 = 45;
/// One handle for each front of about this width, on average.
const FRONT_WIDTH_PER_HANDLE_MM: f64 = 400.0;

/// The name of the cabinet of `kind`, its price as a fixed part and a part per meter of width, and the fraction of its
/// inside that stores things.
fn describe_cabinet(kind: ModuleKind) -> Option<(&'static str, [f64; 2], f64)> {
    use ModuleKind::*;
    Some(match kind {
        Drawers => ("Drawer cabinet", [110.0, 180.0], 0.8),
        Doors => ("Base cabinet", [45.0, 110.0], 1.0),
        Sink => ("Sink cabinet", [45.0, 110.0], 0.5),
        Hob => ("Hob cabinet", [110.0, 180.0], 0.65),
        Cooker => ("Oven cabinet", [50.0, 80.0], 0.1),
        Oven => ("Tall oven cabinet", [160.0, 220.0], 0.65),
        Tall => ("Tall cabinet", [130.0, 250.0], 1.0),
        Fridge => ("Fridge housing", [120.0, 180.0], 0.15),
        Corner => ("Corner cabinet", [60.0, 110.0], 0.7),
        Shelves => ("Open base shelves", [25.0, 60.0], 1.0),
        Filler => ("Filler", [15.0, 0.0], 0.0),
        Dishwasher | LowFridge | Washer | Gap => return None,
    })
}

fn list_appliances(kind: ModuleKind) -> &'static [(&'static str, u32)] {
    use ModuleKind::*;
    match kind {
        Sink => &[("Sink and tap", 240)],
        Hob => &[("Hob", 380)],
        Cooker => &[("Hob", 380), ("Oven", 450)],
        Oven => &[("Oven", 450)],
        Dishwasher => &[("Dishwasher", 520)],
        Fridge => &[("Fridge-freezer", 750)],
        LowFridge => &[("Low fridge", 380)],
        Washer => &[("Washing machine", 480)],
        _ => &[],
    }
}

/// A corner cabinet that is no wider than this beyond the run's depth has no door, and stores nothing.
fn is_closed_corner(module: &KitchenModule, depth: f64) -> bool {
    const MIN_DOOR_WIDTH_MM: f64 = 200.0;
    module.kind == ModuleKind::Corner && f64::from(module.width) < depth + MIN_DOOR_WIDTH_MM
}

fn compute_price(run: &KitchenRun, [fixed, per_meter]: [f64; 2], width: Mm) -> u32 {
    let factor = match run.fronts {
        FrontStyle::Slab => 1.0,
        FrontStyle::Shaker => 1.2,
        FrontStyle::Reeded => 1.35,
    };
    ((fixed + per_meter * f64::from(width) / MM_PER_M) * factor / 5.0).round() as u32 * 5
}

fn measure_inside(size: [f64; 3]) -> f64 {
    size.iter().zip(CARCASS_ALLOWANCE_MM).map(|(side, allowance)| (side - allowance).max(0.0)).product::<f64>()
        / MM3_PER_LITER
}

/// `length_mm` to the nearest centimeter, in `units`.
fn format_rounded_length(length_mm: f64, units: Units) -> String {
    units.format_length((length_mm / 10.0).round() * 10.0)
}

/// An item with its modules, and with how it fits the building and the other runs.
type FittedRun<'a> = (&'a Item, &'a KitchenRun, RunFitting);

/// Those of `runs` that have modules, each with its fitting.
pub(crate) fn compute_run_fittings<'a>(runs: &[&'a Item], plan: &Plan) -> Vec<FittedRun<'a>> {
    runs.iter().filter_map(|item| Some((*item, get_run(item)?, compute_fitting(item, runs, plan)))).collect()
}

/// The parts of the kitchen that `runs` form. `settings` may hold the person's own price for worktop.
pub fn list_parts(runs: &[&Item], plan: &Plan, units: Units, settings: &HomeSettings) -> PartsList {
    let mut worktops = Vec::<(MaterialSpec, f64)>::new();
    let fitted_runs = compute_run_fittings(runs, plan);
    for (item, _, fitting) in &fitted_runs {
        let (spec, length) = (get_worktop_spec(item), measure_worktop(item, fitting));
        match worktops.iter_mut().find(|(other, _)| *other == spec) {
            Some((_, total_length)) => *total_length += length,
            None => worktops.push((spec, length)),
        }
    }
    let mut list = PartsList::default();
    for (spec, length) in worktops.iter().filter(|(_, length)| *length > 0.0) {
        let name = format!("{}, {}", get_worktop_name(spec, units), format_rounded_length(*length, units));
        list.add_priced_part(name, 1, price_worktop(spec, *length, settings, units).0);
    }
    let total_length = worktops.iter().map(|(_, length)| length).sum();
    list.figures.push(format!("{} of worktop", format_rounded_length(total_length, units)));
    add_cabinets_and_appliances(&mut list, &fitted_runs, units);
    list
}

/// Adds every part of the kitchen that `runs` form except its worktops, and the figure for its storage.
pub(crate) fn add_cabinets_and_appliances(list: &mut PartsList, runs: &[FittedRun], units: Units) {
    let (mut cabinets, mut handle_widths) = (Vec::new(), 0.0);
    let (mut plinth_length, mut splashback_length, mut storage_liters) = (0.0, 0.0, 0.0);
    for (item, run, fitting) in runs {
        let depth = get_cabinet_strip(item).depth;
        let mut add_cabinet = |name: &str, price: [f64; 2], size: [f64; 3], fraction: f64| {
            let name = if fraction > 0.0 { format!("{name}, {}", units.format_length(size[0])) } else { name.into() };
            cabinets.push((name, compute_price(run, price, size[0] as Mm)));
            storage_liters += measure_inside(size) * fraction;
            handle_widths += size[0] * f64::from(fraction > 0.0 && run.handles != HandleStyle::Recessed);
        };
        for module in &run.modules {
            let (width, top) =
                (f64::from(module.width), if module.kind.is_tall() { fitting.cabinet_top } else { item.size.height });
            let has_knee_space = run.knee_space && matches!(module.kind, ModuleKind::Sink | ModuleKind::Hob);
            let kind = if has_knee_space || is_closed_corner(module, depth) { ModuleKind::Filler } else { module.kind };
            if let Some((name, price, fraction)) = describe_cabinet(kind) {
                add_cabinet(name, price, [width, depth, f64::from(top) - BASE_ALLOWANCE_MM], fraction);
            }
            list_appliances(module.kind).iter().for_each(|(name, price)| list.add_part(*name, 1, *price));
            plinth_length += width * f64::from(module.kind != ModuleKind::Gap);
        }
        for unit in &fitting.wall_units {
            let size = [f64::from(unit.to - unit.from), WALL_UNIT_DEPTH_MM, f64::from(unit.top - unit.bottom)];
            match unit.kind {
                WallUnitKind::Extractor => list.add_part("Extractor", 1, 260),
                _ if run.modules[unit.module_index].kind == ModuleKind::Filler && size[0] < WALL_UNIT_DEPTH_MM => {
                    add_cabinet("Filler", [15.0, 0.0], size, 0.0)
                }
                WallUnitKind::Shelves => add_cabinet("Wall shelves", [15.0, 50.0], size, 0.6),
                _ => add_cabinet("Wall cabinet", [40.0, 90.0], size, 1.0),
            }
        }
        splashback_length += fitting.splashbacks.iter().map(|panel| f64::from(panel.to - panel.from)).sum::<f64>();
    }
    cabinets.sort();
    cabinets.into_iter().for_each(|(name, price)| list.add_part(name, 1, price));
    for (name, length, price) in
        [("Splashback", splashback_length, SPLASHBACK_EUR_PER_M), ("Plinth", plinth_length, PLINTH_EUR_PER_M)]
    {
        list.add_part(
            format!("{name}, {}", format_rounded_length(length, units)),
            u32::from(length > 0.0),
            (length / MM_PER_M * f64::from(price)).round() as u32,
        );
    }
    list.add_part("Handle", (handle_widths / FRONT_WIDTH_PER_HANDLE_MM).ceil() as u32, 6);
    let storage = match units {
        Units::Metric => format!("{:.0} litres", (storage_liters / 10.0).round() * 10.0),
        _ => format!("{:.0} cubic feet", storage_liters / LITERS_PER_CUBIC_FOOT),
    };
    list.figures.push(format!("about {storage} of storage"));
}
