//! The title of a planned kitchen, its reasons, and the notes on what it lacks.

use alcove_scene::ModuleKind;

use super::{
    assignment::Appliance,
    footprints::{Footprint, KitchenShape},
    planner::{Candidate, Planner},
};
use crate::{
    checks::{ClearanceProfile, kitchen::TRIANGLE_LEG_MM},
    labels::capitalize_first,
    layout::kitchen_run::{PlacedModule, get_run, list_placed_modules, list_window_spans},
    primitives::convex::{ConvexPolygon, measure_gap},
};

/// A sink that moves less than this, in mm, can keep its pipes.
const MAX_PIPE_EXTENSION_MM: f64 = 600.0;
/// A smaller hob has two rings.
const MIN_FULL_HOB_WIDTH_MM: f64 = 450.0;

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn join_phrases(phrases: &[impl AsRef<str>]) -> String {
    let phrases: Vec<&str> = phrases.iter().map(AsRef::as_ref).collect();
    match phrases.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => phrases.concat(),
    }
}

pub(super) fn format_title(footprint: &Footprint) -> String {
    let sides: Vec<&str> = footprint.walls.iter().map(|wall| wall.compass.as_str()).collect();
    let walls = match footprint.shape {
        KitchenShape::OneWall | KitchenShape::Island => format!("One run on the {} wall", join_phrases(&sides)),
        shape => format!("{} on the {} walls", capitalize_first(shape.get_label()), join_phrases(&sides)),
    };
    match footprint.island {
        Some(island) => format!("{walls}, with {}", if island.is_peninsula { "a peninsula" } else { "an island" }),
        None => walls,
    }
}

fn find_module(candidate: &Candidate, appliance: Appliance) -> Option<PlacedModule> {
    candidate
        .runs
        .iter()
        .flat_map(list_placed_modules)
        .find(|module| Appliance::from_module(module.kind) == Some(appliance))
}

fn measure_module_gap(a: &PlacedModule, b: &PlacedModule) -> f64 {
    let [a, b] = [a, b].map(|module| ConvexPolygon::new(module.strip.to_ring().into()));
    measure_gap(&a, &b).distance
}

fn measure_sink_move(planner: &Planner, candidate: &Candidate) -> Option<f64> {
    let sink = find_module(candidate, Appliance::Sink)?.strip;
    Some(planner.old_sink?.distance(sink.to_plan(sink.width / 2.0, sink.depth / 2.0)))
}

pub(super) fn list_reasons(planner: &Planner, candidate: &Candidate, stool_count: usize) -> Vec<String> {
    let format_length = |length: f64| planner.base.settings().units.format_length((length / 10.0).round() * 10.0);
    let [sink, hob, fridge] = Appliance::ESSENTIALS.map(|appliance| find_module(candidate, appliance));
    let mut reasons = Vec::new();
    if measure_sink_move(planner, candidate).is_some_and(|distance| distance <= MAX_PIPE_EXTENSION_MM) {
        reasons.push("The sink stays at the existing pipes.".into());
    }
    if candidate.runs.iter().filter_map(get_run).any(|run| run.knee_space) {
        let height = format_length(candidate.runs[0].size.height.into());
        reasons.push(format!("The worktop is {height} high, with knee space under the sink and the hob."));
    }
    if let (Some(sink), Some(hob), Some(fridge)) = (sink, hob, fridge) {
        let legs = [(sink, hob), (hob, fridge), (fridge, sink)]
            .map(|(from, to)| from.get_front_center().distance(to.get_front_center()));
        if legs.iter().all(|leg| *leg <= TRIANGLE_LEG_MM[1]) {
            reasons.push(format!(
                "The sink, hob and fridge form a work triangle of {}.",
                format_length(legs.iter().sum())
            ));
        }
    }
    if let Some((sink, hob)) = sink.zip(hob).filter(|(sink, hob)| sink.strip.along.dot(hob.strip.along) > 0.99) {
        let gap = measure_module_gap(&sink, &hob);
        reasons.extend(
            (gap >= sink.strip.depth)
                .then(|| format!("There is {} between the sink and the hob, to prepare food.", format_length(gap))),
        );
    }
    if sink.is_some_and(|sink| !list_window_spans(planner.base.plan(), &planner.room.level, &sink.strip).is_empty()) {
        reasons.push("The sink is at the window.".into());
    }
    if sink
        .zip(find_module(candidate, Appliance::Dishwasher))
        .is_some_and(|(sink, dishwasher)| measure_module_gap(&sink, &dishwasher) < 1.0)
    {
        reasons.push("The dishwasher is beside the sink.".into());
    }
    if stool_count > 0 {
        reasons.push(format!("{stool_count} people can sit on stools, facing the cook."));
    }
    reasons
        .push(format!("It has {} of fronts, clear of the doors.", format_length(candidate.footprint.measure_length())));
    reasons
}

pub(super) fn list_notes(planner: &Planner, candidate: &Candidate, mut removed_names: Vec<String>) -> Vec<String> {
    let format_length = |length: f64| planner.base.settings().units.format_length((length / 10.0).round() * 10.0);
    let modules: Vec<PlacedModule> = candidate.runs.iter().flat_map(list_placed_modules).collect();
    let has_module = |kind: ModuleKind| modules.iter().any(|module| module.kind == kind);
    let requests = planner.request.appliances.iter().filter(|request| match request.appliance {
        Appliance::Oven => !has_module(ModuleKind::Cooker) && planner.request.fixed[1].is_none(),
        Appliance::Pantry => request.is_required,
        _ => true,
    });
    let missing: Vec<String> = requests
        .filter(|request| find_module(candidate, request.appliance).is_none())
        .map(|request| format!("the {}", request.appliance.get_label()))
        .collect();
    let mut notes = Vec::new();
    if !missing.is_empty() {
        let length = format_length(candidate.footprint.measure_length());
        notes.push(format!("With {length} of fronts there is no room for {}.", join_phrases(&missing)));
    }
    if has_module(ModuleKind::LowFridge) {
        notes.push("The fridge is a small one under the worktop, since a tall one has no place.".into());
    }
    if modules.iter().any(|module| module.kind.is_hob() && module.strip.width < MIN_FULL_HOB_WIDTH_MM) {
        notes.push("The hob has two rings, since a wider one has no place.".into());
    }
    if let Some(distance) =
        measure_sink_move(planner, candidate).filter(|distance| *distance > 2.0 * MAX_PIPE_EXTENSION_MM)
    {
        notes.push(format!("The sink moves {}, so its pipes must be extended.", format_length(distance)));
    }
    removed_names.sort();
    let format_group =
        |names: &[String]| if names.len() > 1 { format!("{} ({})", names[0], names.len()) } else { names[0].clone() };
    let groups: Vec<String> = removed_names.chunk_by(PartialEq::eq).map(format_group).collect();
    notes.extend((!groups.is_empty()).then(|| format!("Taken out to make room: {}.", join_phrases(&groups))));
    notes
}

fn format_aisle(planner: &Planner) -> String {
    let settings = planner.base.settings();
    settings.units.format_length(ClearanceProfile::from_accessibility(settings.accessibility).kitchen.minimum)
}

/// Why the layouts are not of the shape that was asked for. With `is_island_only`, only the island is missing.
pub(super) fn explain_missing_shape(planner: &Planner, is_island_only: bool) -> String {
    let shape = planner.options.shape.filter(|_| !is_island_only).unwrap_or(KitchenShape::Island);
    let requirement = match shape {
        KitchenShape::OneWall => "a wall that is long enough and clear of doors",
        KitchenShape::Galley => "two facing walls that are clear of doors, with an aisle between the runs",
        KitchenShape::L => "two walls that meet in a corner, clear of doors and low windows",
        KitchenShape::U => "three walls in a row that are clear of doors, with an aisle between the runs",
        KitchenShape::Island => "an aisle in front of it and a walkway round it",
    };
    let suffix =
        if planner.options.island == Some(true) && shape != KitchenShape::Island { " with an island" } else { "" };
    format!("There is no room for {}{suffix}: it needs {requirement}.", shape.get_label())
}

pub(super) fn explain_layout_count(planner: &Planner, count: usize) -> String {
    match count {
        0 => format!(
            "No wall has room for a cabinet that is clear of doors and low windows, with {} in front of it.",
            format_aisle(planner)
        ),
        _ => "Other layouts would block a door or an aisle, or would work much worse.".into(),
    }
}
