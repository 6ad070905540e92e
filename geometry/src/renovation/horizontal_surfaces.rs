//! The areas of floors and ceilings, and the lengths of worktops.

use alcove_scene::{
    Home, Id, Item, Kind, Material, RateItem, Room, SurfaceFinish, TilePattern,
    quantities::{MaterialSpec, MeasuredSurface, SurfaceKind},
};
use glam::DVec2;

use super::{Baseline, FittedUnit, SurfaceContext, fittings::is_edit_of, structure::is_same_fixture};
use crate::{
    Plan,
    kitchen::{compute_fitting, get_run, get_worktop_spec, measure_worktop},
    plan::{RoomShape, ceiling::list_stair_footprints},
    primitives::{
        polygon::compute_signed_area,
        rings::{subtract_rings, triangulate_ring},
    },
};

/// A unit that ends within this many mm of the ceiling hides it.
const MAX_CEILING_GAP_MM: f64 = 50.0;

fn get_floor_spec(room: &Room) -> MaterialSpec {
    let tiles = room.get_floor_tiles();
    MaterialSpec {
        tiles,
        is_angled: room.finishes.floor_direction % 90 != 0
            || room.floor.material == Material::Herringbone
            || tiles.is_some_and(|tiles| matches!(tiles.pattern, TilePattern::Diagonal | TilePattern::Herringbone)),
        ..MaterialSpec::new(
            if tiles.is_some() { RateItem::Tiles } else { RateItem::Flooring },
            SurfaceKind::Floor,
            room.floor,
        )
    }
}

/// Measures the room's outline, less the baseline's rooms for which `is_unchanged` holds.
fn measure_outline(
    context: &SurfaceContext,
    spec: MaterialSpec,
    is_unchanged: &dyn Fn(&Room) -> bool,
    holes: &[Vec<DVec2>],
    is_hidden_by: &dyn Fn(&FittedUnit) -> bool,
    measure_polygon: &dyn Fn(&[DVec2]) -> f64,
) -> MeasuredSurface {
    let triangulate = |room: &RoomShape| triangulate_ring(&room.outer, &room.holes);
    let unchanged = context.iter_baseline_rooms().filter(|(_, old)| is_unchanged(old));
    let unchanged: Vec<_> = unchanged.flat_map(|(old, _)| triangulate(old)).collect();
    let units = context.units.iter().filter(|unit| is_hidden_by(unit));
    let footprints: Vec<_> = units.map(|unit| unit.footprint.clone()).collect();
    let mut polygons = triangulate(context.room);
    let [gross, unbroken, net] = [&unchanged[..], holes, &footprints].map(|rings| {
        polygons = subtract_rings(std::mem::take(&mut polygons), rings);
        polygons.iter().map(|polygon| measure_polygon(polygon)).sum::<f64>()
    });
    MeasuredSurface { gross, openings: gross - unbroken, fitted: unbroken - net, ..context.create_surface(spec) }
}

pub(super) fn measure_floor(context: &SurfaceContext) -> MeasuredSurface {
    let (home, spec) = (context.home, get_floor_spec(context.record));
    let wells = home.find_level_below(&context.room.level).map(|below| list_stair_footprints(home, below));
    let is_unchanged = |old: &Room| {
        get_floor_spec(old) == spec && old.finishes.floor_direction == context.record.finishes.floor_direction
    };
    let measure_polygon = |polygon: &[DVec2]| compute_signed_area(polygon).abs();
    let is_on_floor = |unit: &FittedUnit| unit.bottom == 0.0;
    measure_outline(context, spec, &is_unchanged, &wells.unwrap_or_default(), &is_on_floor, &measure_polygon)
}

pub(super) fn measure_ceiling(context: &SurfaceContext) -> MeasuredSurface {
    let (room, color) = (context.room, context.record.get_ceiling_color());
    let spec =
        MaterialSpec::new(RateItem::Paint, SurfaceKind::Ceiling, SurfaceFinish { material: Material::Paint, color });
    let measure_polygon = |polygon: &[DVec2]| {
        let parts = room.split_by_ceiling_plane(polygon.into()).into_iter();
        parts.map(|(part, plane)| compute_signed_area(&part).abs() * plane.rise.length().hypot(1.0)).sum()
    };
    measure_outline(
        context,
        spec,
        &|old| old.get_ceiling_color() == color,
        &list_stair_footprints(context.home, &room.level),
        &|unit| unit.top + MAX_CEILING_GAP_MM >= room.ceiling.into(),
        &measure_polygon,
    )
}

/// The worktop of one kitchen run.
pub(super) struct Worktop<'a> {
    id: &'a Id,
    item: &'a Item,
    spec: MaterialSpec,
    length_mm: f64,
}

fn list_worktops<'a>(home: &'a Home, plan: &Plan) -> Vec<Worktop<'a>> {
    let runs: Vec<_> = home.items.values().filter(|item| get_run(item).is_some()).collect();
    let kitchens = home.items.iter().filter(|(_, item)| item.kind == Kind::Kitchen);
    let to_worktop = |(id, item)| {
        let length_mm = measure_worktop(item, &compute_fitting(item, &runs, plan));
        Worktop { id, item, spec: get_worktop_spec(item), length_mm }
    };
    kitchens.map(to_worktop).collect()
}

/// With a `baseline`, only the worktops that are bought: a run that is kept or moved keeps a worktop that still fits.
pub(super) fn list_new_worktops<'a>(home: &'a Home, plan: &Plan, baseline: Option<&Baseline>) -> Vec<Worktop<'a>> {
    let mut worktops = list_worktops(home, plan);
    let Some(baseline) = baseline else { return worktops };
    let old_worktops = list_worktops(&baseline.home, &baseline.plan);
    worktops.retain(|new| {
        let is_predecessor =
            |old: &&Worktop| is_same_fixture(new.item, old.item) || old.id == new.id && is_edit_of(new.item, old.item);
        let mut predecessors = old_worktops.iter().filter(is_predecessor).peekable();
        let is_owned_addition = new.item.owned && predecessors.peek().is_none();
        !is_owned_addition && !predecessors.any(|old| (old.spec, old.length_mm) == (new.spec, new.length_mm))
    });
    worktops
}

/// Those of `worktops` that are in the room.
pub(super) fn measure_worktops(context: &SurfaceContext, worktops: &[Worktop]) -> Vec<MeasuredSurface> {
    let is_in_room =
        |it: &&Worktop| context.plan.find_item_room(it.item).is_some_and(|room| room.id == context.room.id);
    let to_surface = |it: &Worktop| MeasuredSurface { gross: it.length_mm, ..context.create_surface(it.spec) };
    worktops.iter().filter(is_in_room).map(to_surface).collect()
}
