//! The position of each module of a kitchen run, and what is derived from the run's surroundings.

mod fitting;

use alcove_scene::{Item, Kind, KitchenModule, KitchenRun, Mm, ModuleKind, OpeningKind, WallKind};
pub(crate) use fitting::compute_run_joints;
pub use fitting::{WALL_UNIT_DEPTH_MM, compute_fitting, fit_kitchens, fit_runs, get_run_id, get_wall_unit_strip};

use super::spans::{WallSpan, subtract_spans};
use crate::{
    plan::{OpeningShape, Plan},
    primitives::{convex::ConvexPolygon, strip::EdgeStrip},
};

/// The range in mm of the gap behind a run that stands against a wall. Imported plans draw runs imprecisely.
const BACK_GAP_RANGE_MM: std::ops::RangeInclusive<f64> = -60.0..=150.0;
/// The cosine of about 6°.
const MIN_PARALLEL_COSINE: f64 = 0.995;
/// The depth in mm of the zone in front of a window that tall and wall cabinets keep out of.
const WINDOW_ZONE_DEPTH_MM: f64 = 300.0;

/// A module, or a kitchen fixture that stands alone, on the plan.
#[derive(Clone, Copy, Debug)]
pub struct PlacedModule {
    pub kind: ModuleKind,
    /// Its footprint, based on its back edge.
    pub strip: EdgeStrip,
}

impl PlacedModule {
    /// The floor in front of it, `depth` mm deep.
    pub fn get_front_strip(&self, depth: f64) -> EdgeStrip {
        EdgeStrip { origin: self.strip.to_plan(0.0, self.strip.depth), depth, ..self.strip }
    }

    pub fn get_front_center(&self) -> glam::DVec2 {
        self.strip.to_plan(self.strip.width / 2.0, self.strip.depth)
    }
}

pub fn get_run(item: &Item) -> Option<&KitchenRun> {
    item.shape.kitchen.as_deref()
}

/// The kind that the module at `index` is built as. A filler that has only tall modules beside it is as tall as they are.
pub fn get_built_kind(run: &KitchenRun, index: usize) -> ModuleKind {
    let mut neighbors = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|index| run.modules.get(index));
    match run.modules[index].kind {
        ModuleKind::Filler if run.modules.len() > 1 && neighbors.all(|module| module.kind.is_tall()) => {
            ModuleKind::Tall
        }
        kind => kind,
    }
}

/// The module that a fixture which stands alone is equivalent to.
pub fn get_standalone_module(item: &Item) -> Option<KitchenModule> {
    /// A fridge or an oven above this height is a tall one.
    const MAX_LOW_HEIGHT_MM: Mm = 1100;
    let is_low = item.size.height <= MAX_LOW_HEIGHT_MM;
    let kind = match item.kind {
        Kind::KitchenSink => ModuleKind::Sink,
        Kind::Hob => ModuleKind::Hob,
        Kind::Cooker => ModuleKind::Cooker,
        Kind::Oven => ModuleKind::Oven,
        Kind::Dishwasher => ModuleKind::Dishwasher,
        Kind::TallCabinet => ModuleKind::Tall,
        Kind::Fridge if is_low => ModuleKind::LowFridge,
        Kind::Fridge => ModuleKind::Fridge,
        _ => return None,
    };
    Some(KitchenModule::new(kind, item.size.width))
}

/// The footprint of the cabinets of `item`, without any overhang, based on their back edge.
pub fn get_cabinet_strip(item: &Item) -> EdgeStrip {
    let overhang = f64::from(get_run(item).map_or(0, |run| run.overhang));
    let (width, depth) = (f64::from(item.size.width), f64::from(item.size.depth));
    let origin = item.to_plan(glam::DVec2::new(-width / 2.0, overhang - depth / 2.0));
    EdgeStrip { origin, along: item.get_width_axis(), width, depth: depth - overhang }
}

/// The modules of a run from the left, or the one that a standalone fixture is. Empty for any other item.
pub fn list_placed_modules(item: &Item) -> Vec<PlacedModule> {
    let strip = get_cabinet_strip(item);
    let place_module = |(offset, module): (Mm, KitchenModule)| PlacedModule {
        kind: module.kind,
        strip: strip.slice_width(offset.into(), (offset + module.width).into()),
    };
    match get_run(item) {
        Some(run) => run.iter_offsets().map(place_module).collect(),
        None => Vec::from_iter(get_standalone_module(item).map(|module| place_module((0, module)))),
    }
}

/// The solid wall behind a strip.
#[derive(Clone, Debug, Default)]
pub struct WallBacking {
    /// The intervals of the strip that have no solid wall behind them. A doorway is one.
    pub open_spans: Vec<WallSpan>,
    /// The smallest gap in mm between the strip and a wall. `None` for an island or a peninsula.
    pub gap: Option<f64>,
}

pub fn find_wall_backing(plan: &Plan, level: &str, strip: &EdgeStrip) -> WallBacking {
    let (mut backed_spans, mut doorways, mut gap) = (Vec::new(), Vec::new(), None::<f64>);
    let bounds = strip.get_bounds();
    let rooms = plan.rooms.iter().filter(|room| room.bounds().is_near(&bounds, 0.0) && room.level == level);
    for wall in rooms.flat_map(|room| &room.runs).filter(|wall| wall.kind == WallKind::Solid) {
        let [start, end] = [wall.start, wall.end].map(|point| strip.to_local(point));
        let (from, to) = (start.x.max(0.0), end.x.min(strip.width));
        let wall_gap = -start.lerp(end, (from.midpoint(to) - start.x) / (end.x - start.x)).y;
        if from < to
            && wall.get_direction().dot(strip.along) > MIN_PARALLEL_COSINE
            && BACK_GAP_RANGE_MM.contains(&wall_gap)
        {
            backed_spans.push(WallSpan { from, to });
            gap = Some(gap.map_or(wall_gap, |gap| gap.min(wall_gap)));
            let is_doorway = |id| plan.get_opening(id).is_some_and(|opening| opening.kind.is_passable());
            let openings = wall.openings.iter().filter(|opening| is_doorway(&opening.id));
            doorways.extend(openings.map(|door| WallSpan { from: start.x + door.from, to: start.x + door.to }));
        }
    }
    // A step in the wall leaves a sliver between two faces.
    let mut open_spans = subtract_spans(strip.width, backed_spans);
    open_spans.retain(|span| span.get_length() > *BACK_GAP_RANGE_MM.end());
    open_spans.extend(doorways);
    WallBacking { open_spans, gap }
}

/// The intervals of `strip` that are in front of a window, in the wall behind it or in a wall at its end.
pub fn list_window_spans<'a>(plan: &'a Plan, level: &str, strip: &EdgeStrip) -> Vec<(WallSpan, &'a OpeningShape)> {
    let windows = plan.openings.iter().filter(|opening| opening.kind == OpeningKind::Window && opening.level == level);
    let bounds = strip.get_bounds();
    let find_span = |window: &'a OpeningShape| {
        let reach = window.get_normal() * (window.thickness / 2.0 + WINDOW_ZONE_DEPTH_MM);
        let [start, end] = window.ends;
        let zone = ConvexPolygon::new(vec![start - reach, end - reach, end + reach, start + reach]);
        let overlap = zone.bounds.is_near(&bounds, 0.0).then(|| strip.find_intrusion(&zone))??;
        Some((WallSpan { from: overlap.from, to: overlap.to }, window))
    };
    windows.filter_map(find_span).collect()
}
