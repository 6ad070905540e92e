//! Writes a kitchen run as a fixture for each module, and joins such fixtures into a run again.

use alcove_geometry::{
    Plan,
    kitchen::{compute_fitting, get_cabinet_strip, get_run, get_wall_unit_strip},
    primitives::strip::EdgeStrip,
};
use alcove_scene::{
    Home, Id, Item, Kind, KitchenModule, KitchenRun, MAX_RUN_MODULES, Mm, ModuleKind, Size, WallUnitKind, round_to_mm,
    to_cm,
};

use super::{OutlineFixture, OutlineModule, import::validate_requested_id};

/// The part of a hob's module, below its top, that is an oven.
const HOB_THICKNESS_MM: Mm = 50;
/// Modules are of one run if their edges are within this distance.
const MAX_MODULE_GAP_MM: f64 = 10.0;

/// Rounds to 0.1 mm. Whole millimeters would change the width of a module that is not parallel to an axis.
fn to_precise_cm(millimeters: f64) -> f64 {
    (millimeters * 10.0).round() / 100.0
}

/// A fixture for each module of the run `item`, and for each wall unit. Empty if `item` is not a run.
pub(super) fn export_modules(home: &Home, plan: &Plan, id: &Id, item: &Item, level: usize) -> Vec<OutlineFixture> {
    let Some(run) = get_run(item) else { return Vec::new() };
    let runs: Vec<&Item> = home.items.values().filter(|other| get_run(other).is_some()).collect();
    let (fitting, cabinets) = (compute_fitting(item, &runs, plan), get_cabinet_strip(item));
    let footprint =
        EdgeStrip { origin: cabinets.to_plan(0.0, (-run.overhang).into()), depth: item.size.depth.into(), ..cabinets };
    let create_fixture = |suffix: String, kind: Kind, strip: EdgeStrip, [bottom, top]: [Mm; 2]| OutlineFixture {
        id: Some(format!("{id}-{suffix}")),
        kind: kind.as_str().into(),
        polygon: strip.to_ring().map(|point| point.to_array().map(to_precise_cm)).into(),
        angle: Some(item.angle),
        bottom: Some(to_cm(bottom)),
        top: Some(to_cm(top)),
        level,
        run: Some(id.to_string()),
        module: None,
    };
    let mut fixtures = Vec::new();
    for (index, (offset, module)) in run.iter_offsets().enumerate() {
        let (number, strip) = (index + 1, footprint.slice_width(offset.into(), (offset + module.width).into()));
        let top = if module.kind.is_tall() { item.bottom + fitting.cabinet_top } else { item.get_top() };
        let bottom =
            if module.kind == ModuleKind::Cooker { (top - HOB_THICKNESS_MM).max(item.bottom) } else { item.bottom };
        let description = OutlineModule {
            kind: module.kind,
            above: module.above,
            system: run.system,
            worktop: to_cm(item.size.height),
            overhang: to_cm(run.overhang),
            knee_space: run.knee_space,
        };
        let fixture = create_fixture(format!("module-{number}"), module.kind.to_fixture_kind(), strip, [bottom, top]);
        fixtures.push(OutlineFixture { module: Some(description), ..fixture });
        fixtures.extend(
            (module.kind == ModuleKind::Cooker)
                .then(|| create_fixture(format!("oven-{number}"), Kind::Oven, strip, [item.bottom, bottom])),
        );
    }
    for (index, unit) in fitting.wall_units.iter().enumerate() {
        let kind = if unit.kind == WallUnitKind::Extractor { Kind::Extractor } else { Kind::WallCabinet };
        fixtures.push(create_fixture(
            format!("wall-{}", index + 1),
            kind,
            get_wall_unit_strip(item, &fitting, unit),
            [unit.bottom, unit.top],
        ));
    }
    fixtures
}

/// Appends the module `next` to `run` if it continues it at its right end.
fn try_append(run: &mut Item, next: &Item, module: KitchenModule) -> bool {
    let (strip, length) = (get_cabinet_strip(run), run.size.width + next.size.width);
    let expected_center = run.to_plan(glam::DVec2::X * f64::from(length) / 2.0);
    let Some(modules) = run.shape.kitchen.as_mut().map(|run| &mut run.modules) else { return false };
    let is_adjoining = expected_center.distance(next.at.to_vec2()) <= MAX_MODULE_GAP_MM
        && strip.along.dot(next.get_width_axis()) > 0.999
        && run.level == next.level
        && modules.len() < MAX_RUN_MODULES;
    if is_adjoining {
        modules.push(module);
        run.size.width = length;
    }
    is_adjoining
}

/// Adds the runs that `modules` form. Each is a fixture with a `module`, and the item that its polygon gives.
pub(super) fn import_modules(home: &mut Home, modules: Vec<(&OutlineFixture, Item)>) {
    // Each run's id, the item so far, and its left end, from which its center is computed without accumulating rounding.
    let mut runs: Vec<(Option<&str>, Item, glam::DVec2)> = Vec::new();
    for (fixture, item) in modules {
        let Some(description) = &fixture.module else { continue };
        let module = KitchenModule { kind: description.kind, width: item.size.width, above: description.above };
        let last = runs.last_mut().filter(|(id, ..)| *id == fixture.run.as_deref());
        if let Some((_, run, left_end)) = last
            && try_append(run, &item, module)
        {
            run.at = (*left_end + run.get_width_axis() * f64::from(run.size.width) / 2.0).into();
            continue;
        }
        let to_mm = |centimeters: f64| round_to_mm(centimeters * 10.0);
        let mut run = Item { at: item.at, angle: item.angle, ..Item::new(Kind::Kitchen, item.level.clone()) };
        let height = Some(to_mm(description.worktop)).filter(|height| *height > 0).unwrap_or(run.size.height);
        run.size = Size { height, ..item.size };
        run.shape.kitchen = Some(Box::new(KitchenRun {
            modules: vec![module],
            system: description.system,
            overhang: to_mm(description.overhang).clamp(0, item.size.depth / 2),
            knee_space: description.knee_space,
            ..Default::default()
        }));
        runs.push((fixture.run.as_deref(), run, item.to_plan(glam::DVec2::NEG_X * f64::from(item.size.width) / 2.0)));
    }
    for (id, run, _) in runs {
        match validate_requested_id(home, id) {
            Some(id) => home.items.insert(id, run),
            None => _ = home.add_item(run),
        }
    }
}
