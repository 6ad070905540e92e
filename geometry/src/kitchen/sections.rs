//! Divides runs into sections that modules can fill, and records what limits each position of a section.

use alcove_scene::{Item, Kind, KitchenModule, Mm, ModuleKind, ModuleSystem, round_to_mm};
use glam::DVec2;

use super::sizes::{create_module, get_step};
use crate::{
    layout::{
        Layout, PlacedItem,
        clearances::ClearanceProfile,
        collision::iter_door_zones,
        kitchen_run::{
            compute_fitting, find_wall_backing, get_cabinet_strip, get_standalone_module, list_window_spans,
        },
        spans::{WallSpan, subtract_spans},
    },
    primitives::{convex::ConvexPolygon, footprint::compute_footprint, strip::EdgeStrip},
};

/// Something this near to a run's front, in mm, hides it.
const BLIND_DEPTH_MM: f64 = 300.0;
/// Lets a door pass the handles of the adjoining run.
const CORNER_FILLER_MM: f64 = 50.0;
/// Lets a door open beside a wall. A short section does without it.
const WALL_FILLER_MM: f64 = 30.0;
const MIN_LENGTH_FOR_WALL_FILLER_MM: f64 = 2500.0;
/// What is within this distance of a section's end adjoins it.
const END_REACH_MM: f64 = 150.0;
/// Ignores the overlaps of an imprecise drawing.
const DRAWING_TOLERANCE_MM: f64 = 60.0;
const MIN_APPLIANCE_DEPTH_MM: f64 = 450.0;
const TALL_HEIGHT_MM: f64 = 2200.0;
/// An item that rises this far above the worktop takes the place of tall and wall cabinets.
const MIN_OBSTACLE_RISE_MM: Mm = 100;
/// Covers the rounding of American widths to whole millimeters.
const AMERICAN_ROUNDING_MM: f64 = 6.0;

/// One bit for each step of a section, from its left end.
pub(super) type StepMask = u128;

/// What is beyond the end of a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SectionEnd {
    Open,
    /// A wall, a column or a tall appliance.
    Wall,
    /// The worktop continues in line.
    Worktop,
    /// The worktop continues round a corner.
    Corner,
}

/// A part of a run whose front is free.
#[derive(Clone, Debug)]
pub(super) struct Section {
    pub run_index: usize,
    /// Its interval of the run, with its fillers.
    pub span: [Mm; 2],
    /// The offset in the run of its first step.
    pub grid_start: Mm,
    pub step_count: u32,
    /// The front edge of the cabinets at `grid_start`, and the vector of one step.
    pub front_origin: DVec2,
    pub step_vector: DVec2,
    pub ends: [SectionEnd; 2],
    pub windows: StepMask,
    /// The steps where nothing tall fits: at a window, under a slope, or where something else is.
    pub low: StepMask,
    pub wall_backed: StepMask,
    /// The steps where an appliance has too little depth or floor.
    pub cramped: StepMask,
    /// The steps where an open appliance would meet a door of the room.
    pub near_doors: StepMask,
}

/// The sections of a set of runs, and the modules between them.
#[derive(Clone, Debug, Default)]
pub(super) struct RunSections {
    pub sections: Vec<Section>,
    /// A run's index, an offset in it, and the corner or gap there.
    pub fixed_modules: Vec<(usize, Mm, KitchenModule)>,
    /// A run's index, and an interval whose wall is taken by another item.
    pub occupied_walls: Vec<(usize, WallSpan)>,
}

pub(super) fn find_intrusion_spans<'a>(
    strip: &EdgeStrip,
    shapes: impl IntoIterator<Item = &'a ConvexPolygon>,
) -> Vec<WallSpan> {
    let bounds = strip.get_bounds();
    let near = shapes.into_iter().filter(|shape| shape.bounds.is_near(&bounds, 0.0));
    near.filter_map(|shape| strip.find_intrusion(shape)).map(|hit| WallSpan { from: hit.from, to: hit.to }).collect()
}

/// The part of `strip` between the depths `near` and `far`.
pub(super) fn slice_depth(strip: &EdgeStrip, near: f64, far: f64) -> EdgeStrip {
    EdgeStrip { origin: strip.to_plan(0.0, near), depth: far - near, ..*strip }
}

/// `layout` must not contain `runs`.
pub(super) fn divide_runs(layout: &Layout, runs: &[Item], system: ModuleSystem) -> RunSections {
    let mut divided = RunSections::default();
    (0..runs.len()).for_each(|index| add_run(&mut divided, layout, runs, index, system));
    divided
}

fn add_run(divided: &mut RunSections, layout: &Layout, runs: &[Item], run_index: usize, system: ModuleSystem) {
    let (item, plan, step) = (&runs[run_index], layout.plan(), get_step(system));
    let strip = get_cabinet_strip(item);
    let aisle = ClearanceProfile::from_accessibility(layout.settings().accessibility).kitchen.minimum;
    let room = plan.find_item_room(item);
    let faces = layout.get_faces(room.and_then(|room| layout.get_space_index(&room.id)));
    let walls = || faces.iter().map(|face| &face.segment);
    let other_runs = runs.iter().enumerate().filter(|(index, _)| *index != run_index);
    let other_shapes: Vec<_> = other_runs.map(|(_, other)| ConvexPolygon::new(compute_footprint(other))).collect();
    let nearby: Vec<&PlacedItem> = layout.iter_items_near(&item.level, strip.get_bounds(), aisle).collect();
    let list_shapes = |is_included: &dyn Fn(&PlacedItem) -> bool| -> Vec<&ConvexPolygon> {
        nearby.iter().filter(|placed| is_included(placed)).flat_map(|placed| &placed.parts).collect()
    };
    let is_solid = |placed: &PlacedItem| {
        placed.is_obstacle()
            && placed.item.kind.is_fixture()
            && placed.item.bottom < item.get_top()
            && placed.item.kind != Kind::Radiator
    };
    let is_appliance = |placed: &PlacedItem| {
        is_solid(placed) && (get_standalone_module(&placed.item).is_some() || placed.item.kind == Kind::Washer)
    };
    let is_high = |placed: &PlacedItem| {
        placed.item.get_top() > item.get_top() + MIN_OBSTACLE_RISE_MM && f64::from(placed.item.bottom) < TALL_HEIGHT_MM
    };
    let solids = list_shapes(&is_solid);

    let body = slice_depth(&strip, strip.depth / 2.0, strip.depth - DRAWING_TOLERANCE_MM);
    let significant = |mut spans: Vec<WallSpan>| {
        spans.retain(|span| span.get_length() > DRAWING_TOLERANCE_MM);
        spans
    };
    let gaps = significant(find_intrusion_spans(&body, list_shapes(&is_appliance)));
    let front = slice_depth(&strip, strip.depth, strip.depth + BLIND_DEPTH_MM);
    let mut blind =
        significant(find_intrusion_spans(&front, other_shapes.iter().chain(solids.iter().copied()).chain(walls())));
    blind.extend(significant(find_intrusion_spans(&body, solids.iter().copied())));
    let free_spans = subtract_spans(strip.width, [blind, gaps.clone()].concat());

    let windows: Vec<WallSpan> =
        list_window_spans(plan, &item.level, &strip).into_iter().map(|(span, _)| span).collect();
    let occupied = significant(find_intrusion_spans(&strip, list_shapes(&is_high)));
    let open_spans = find_wall_backing(plan, &item.level, &strip).open_spans;
    let aisle_strip = slice_depth(&strip, strip.depth, strip.depth + aisle - 1.0);
    let obstructed =
        find_intrusion_spans(&aisle_strip, other_shapes.iter().chain(solids.iter().copied()).chain(walls()));
    let doors = plan.openings.iter().filter(|door| door.level == item.level && !door.leaves.is_empty());
    let doors = doors.filter(|door| room.is_some_and(|room| door.rooms.iter().flatten().any(|id| *id == room.id)));
    let door_spans = find_intrusion_spans(
        &slice_depth(&strip, strip.depth, 2.0 * strip.depth),
        &Vec::from_iter(doors.flat_map(iter_door_zones)),
    );
    let joints = compute_fitting(item, &Vec::from_iter(runs), plan).joints;

    let classify_end = |offset: f64, side: usize| {
        let (from, to) = if side == 0 {
            (offset - END_REACH_MM, offset + DRAWING_TOLERANCE_MM)
        } else {
            (offset - DRAWING_TOLERANCE_MM, offset + END_REACH_MM)
        };
        let probe = slice_depth(&strip.slice_width(from, to), strip.depth * 0.4, strip.depth * 0.8);
        let is_run_end = offset <= 0.0 || offset >= strip.width;
        let is_parallel = |other: &Item| other.get_width_axis().dot(strip.along) > 0.9;
        let mut neighbors = runs.iter().enumerate().filter(|(index, _)| *index != run_index).zip(&other_shapes);
        let neighbor = neighbors.find(|(_, shape)| probe.find_intrusion(shape).is_some()).map(|((_, other), _)| other);
        let is_gap = gaps.iter().any(|gap| gap.from < to && gap.to > from);
        match neighbor {
            _ if !find_intrusion_spans(&probe, list_shapes(&is_high).into_iter().chain(walls())).is_empty() => {
                SectionEnd::Wall
            }
            Some(other) if is_parallel(other) => SectionEnd::Worktop,
            Some(_) => SectionEnd::Corner,
            None if !is_run_end && !is_gap || joints[side].is_some() => SectionEnd::Corner,
            None => SectionEnd::Open,
        }
    };

    let mut cursor = 0;
    let add_fixed_module = |divided: &mut RunSections, from: Mm, to: Mm| {
        let is_gap = gaps.iter().any(|gap| gap.from < f64::from(to) && gap.to > f64::from(from));
        let kind = if is_gap { ModuleKind::Gap } else { ModuleKind::Corner };
        divided.fixed_modules.extend((from < to).then(|| (run_index, from, create_module(kind, to - from))));
    };
    for span in free_spans {
        let [from, to] = [span.from, span.to].map(round_to_mm);
        add_fixed_module(divided, cursor, from);
        cursor = to;
        let ends = [classify_end(span.from, 0), classify_end(span.to, 1)];
        let reserves = ends.map(|end| match end {
            SectionEnd::Corner => CORNER_FILLER_MM,
            SectionEnd::Wall if span.get_length() >= MIN_LENGTH_FOR_WALL_FILLER_MM => WALL_FILLER_MM,
            _ => 0.0,
        });
        let rounding = if system == ModuleSystem::American { AMERICAN_ROUNDING_MM } else { 0.0 };
        let usable = (f64::from(to - from) - reserves[0] - reserves[1] - rounding).max(0.0);
        let step_count = ((usable / step) as u32).min(StepMask::BITS - 1);
        // The remainder goes where a filler is least visible.
        let visibility = ends.map(|end| [2, 1, 2, 0][end as usize]);
        let remainder = if visibility[0] < visibility[1] { usable - f64::from(step_count) * step } else { 0.0 };
        let grid_start = (f64::from(from) + reserves[0] + remainder).min(to.into());
        let to_mask = |is_set: &dyn Fn(f64, f64) -> bool| {
            let get_offset = |index: u32| grid_start + f64::from(index) * step;
            (0..step_count)
                .filter(|index| is_set(get_offset(*index), get_offset(index + 1)))
                .fold(0, |mask, index| mask | 1 << index)
        };
        let mask_spans = |spans: &[WallSpan]| -> StepMask {
            to_mask(&|from, to| spans.iter().any(|span| span.from < to - 1.0 && span.to > from + 1.0))
        };
        let is_under_slope = |from: f64, to: f64| {
            room.is_some_and(|room| {
                !room.slopes.is_empty() && room.get_min_ceiling(&strip.slice_width(from, to).to_ring()) < TALL_HEIGHT_MM
            })
        };
        divided.sections.push(Section {
            run_index,
            span: [from, to],
            grid_start: round_to_mm(grid_start),
            step_count,
            front_origin: strip.to_plan(grid_start, strip.depth),
            step_vector: strip.along * step,
            ends,
            windows: mask_spans(&windows),
            low: mask_spans(&windows) | mask_spans(&occupied) | to_mask(&is_under_slope),
            wall_backed: !mask_spans(&open_spans),
            cramped: if strip.depth < MIN_APPLIANCE_DEPTH_MM { StepMask::MAX } else { mask_spans(&obstructed) },
            near_doors: mask_spans(&door_spans),
        });
    }
    add_fixed_module(divided, cursor, item.size.width);
    divided.occupied_walls.extend(occupied.into_iter().map(|span| (run_index, span)));
}
