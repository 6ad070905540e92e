//! The fitted units, which need no floor under them and no finish behind them.

use alcove_scene::{Home, Id, Item, Kind, Mm, ModuleKind, WallUnitKind};
use glam::DVec2;

use crate::{
    Plan,
    layout::kitchen_run::{compute_fitting, get_run, get_wall_unit_strip, list_placed_modules},
    plan::{RoomShape, WallRun},
    primitives::{clip::clip_to_half_plane, footprint::compute_footprint, polygon::Bounds},
};

/// A unit within this many mm of a wall hides it. The gap allows for pipes and for walls that are out of true.
pub(super) const MAX_WALL_GAP_MM: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct FittedUnit {
    pub level: Id,
    pub footprint: Vec<DVec2>,
    pub bottom: f64,
    pub top: f64,
    /// Whether it is a column or a shaft, whose own faces are finished like the room's walls.
    pub is_masonry: bool,
    bounds: Bounds,
}

impl FittedUnit {
    fn new(item: &Item, footprint: Vec<DVec2>, [bottom, top]: [Mm; 2]) -> Self {
        let bounds = Bounds::from_points(footprint.iter().copied());
        let is_masonry = matches!(item.kind, Kind::Column | Kind::Shaft);
        Self { level: item.level.clone(), footprint, bottom: bottom.into(), top: top.into(), is_masonry, bounds }
    }

    pub(super) fn is_near(&self, room: &RoomShape) -> bool {
        self.level == room.level && self.bounds.is_near(&room.bounds(), 0.0)
    }

    /// The interval of `run` that it stands against.
    pub(super) fn find_span(&self, run: &WallRun) -> Option<[f64; 2]> {
        let get_depth = |point: DVec2| (point - run.start).dot(run.get_inward_normal());
        let in_room = clip_to_half_plane(&self.footprint, |point| get_depth(point) - 1.0);
        let near = clip_to_half_plane(&in_room, |point| MAX_WALL_GAP_MM - get_depth(point));
        let offsets = near.iter().map(|point| (*point - run.start).dot(run.get_direction()));
        let (from, to) = (offsets.clone().fold(f64::INFINITY, f64::min), offsets.fold(f64::NEG_INFINITY, f64::max));
        (from.max(0.0) < to.min(run.get_length())).then_some([from, to])
    }
}

/// The cabinets of the kitchen run `item`, on the floor and on the wall.
fn list_cabinets(item: &Item, runs: &[&Item], plan: &Plan) -> Vec<FittedUnit> {
    let fitting = compute_fitting(item, runs, plan);
    let modules = list_placed_modules(item).into_iter().filter(|module| module.kind != ModuleKind::Gap);
    let on_floor = modules.map(|module| {
        let top = if module.kind.is_tall() { fitting.cabinet_top } else { item.get_top() };
        FittedUnit::new(item, module.strip.to_ring().into(), [0, top])
    });
    let on_wall = fitting.wall_units.iter().filter(|unit| unit.kind == WallUnitKind::Cabinet);
    let on_wall = on_wall
        .map(|it| FittedUnit::new(item, get_wall_unit_strip(item, &fitting, it).to_ring().into(), [it.bottom, it.top]));
    on_floor.chain(on_wall).collect()
}

pub(super) fn list_fitted_units(home: &Home, plan: &Plan) -> Vec<FittedUnit> {
    use Kind::*;
    let (runs, others): (Vec<&Item>, Vec<&Item>) = home.items.values().partition(|item| get_run(item).is_some());
    let mut units: Vec<_> = runs.iter().flat_map(|item| list_cabinets(item, &runs, plan)).collect();
    for item in others {
        let top = match item.kind {
            Kitchen | KitchenSink | Hob | Oven | TallCabinet | WallCabinet | BuiltInWardrobe => item.get_top(),
            Bathtub | Column | Shaft => item.get_top(),
            // A shower hides the floor with its tray, and leaves the walls to be finished.
            Shower => item.bottom,
            _ => continue,
        };
        units.push(FittedUnit::new(item, compute_footprint(item), [item.bottom, top]));
    }
    units
}
