//! Derives a run's joints, splashback and wall units from the walls, the windows and the other runs.

use alcove_scene::{
    DEFAULT_CEILING_MM, Home, Id, Item, Kind, KitchenRun, Mm, ModuleKind, ModuleSystem, RunFitting, RunJoint,
    SplashbackPanel, WallUnit, WallUnitKind, round_to_mm,
};

use super::{find_wall_backing, get_built_kind, get_cabinet_strip, get_run, list_window_spans};
use crate::{
    layout::spans::{WallSpan, subtract_spans},
    plan::Plan,
    primitives::{lines::intersect_lines, strip::EdgeStrip},
};

pub const WALL_UNIT_DEPTH_MM: f64 = 350.0;
const EXTRACTOR_DEPTH_MM: f64 = 480.0;
const METRIC_CABINET_TOP_MM: Mm = 2200;
/// 84 inches.
const AMERICAN_CABINET_TOP_MM: Mm = 2134;
/// From the worktop to the underside of a wall cabinet: for a standing cook, and for a seated one.
const WALL_UNIT_RISE_MM: [Mm; 2] = [550, 400];
const EXTRACTOR_RISE_MM: Mm = 700;
const MIN_WALL_UNIT_WIDTH_MM: f64 = 250.0;
const MIN_WALL_UNIT_HEIGHT_MM: Mm = 350;
const MIN_SPLASHBACK_HEIGHT_MM: Mm = 30;
const CEILING_GAP_MM: Mm = 20;
/// Kept free beside a window, for its frame and a blind.
const WINDOW_MARGIN_MM: f64 = 60.0;
/// Two runs are joined across a gap of up to this many mm.
const MAX_JOINT_GAP_MM: f64 = 150.0;
const MAX_JOINT_STEP_MM: Mm = 20;
/// The sine of about 10°. Runs that are nearer to parallel are not mitered.
const MIN_JOINT_SINE: f64 = 0.17;
/// Appended to a run's id for the item that holds its wall units. No stored id has it.
const WALL_PART_SUFFIX: &str = "/wall";

/// The id of the run that `id` is the wall part of, or else `id`.
pub fn get_run_id(id: &str) -> &str {
    id.strip_suffix(WALL_PART_SUFFIX).unwrap_or(id)
}

/// The cabinets of `item`, extended back to the wall. `None` if there is no wall behind them.
fn find_wall_strip(plan: &Plan, item: &Item) -> Option<EdgeStrip> {
    let strip = get_cabinet_strip(item);
    let gap = find_wall_backing(plan, &item.level, &strip).gap?.max(0.0);
    Some(EdgeStrip { origin: strip.to_plan(0.0, -gap), depth: strip.depth + gap, ..strip })
}

/// The joints at the right end of `left` and at the left end of `right`, if the two meet in a corner.
fn compute_joints(left: &EdgeStrip, right: &EdgeStrip) -> Option<[RunJoint; 2]> {
    let turn_sine = Some(left.along.perp_dot(right.along)).filter(|sine| sine.abs() > MIN_JOINT_SINE)?;
    let back = intersect_lines(left.origin, left.along, right.origin, right.along)?;
    let front =
        intersect_lines(left.to_plan(0.0, left.depth), left.along, right.to_plan(0.0, right.depth), right.along)?;
    let extensions = [
        [back, front].map(|point| left.to_local(point).x - left.width),
        [back, front].map(|point| -right.to_local(point).x),
    ];
    let reaches_corner = |[back, front]: [f64; 2], width: f64| {
        back.min(front) <= MAX_JOINT_GAP_MM && back.max(front) >= -MAX_JOINT_GAP_MM && back.min(front) > -width
    };
    // Around an outside corner the miter must be within the footprints, since it projects into the room.
    let is_covered = turn_sine > 0.0 || extensions.as_flattened().iter().sum::<f64>() <= 2.0 * MAX_JOINT_GAP_MM;
    (reaches_corner(extensions[0], left.width) && reaches_corner(extensions[1], right.width) && is_covered)
        .then(|| extensions.map(|[back, front]| RunJoint { back: round_to_mm(back), front: round_to_mm(front) }))
}

fn find_joints(item: &Item, strip: &EdgeStrip, runs: &[&Item], plan: &Plan) -> [Option<RunJoint>; 2] {
    let ends_in_worktop = |item: &Item, end: usize| {
        let modules = get_run(item).map_or(&[][..], |run| &run.modules);
        [modules.first(), modules.last()][end].is_some_and(|module| module.kind.has_worktop())
    };
    let mut joints = [None; 2];
    for other in runs {
        let is_near = other.at.to_vec2().distance(item.at.to_vec2())
            < f64::from(item.size.width + other.size.width + item.size.depth);
        let is_level = other.level == item.level && (other.get_top() - item.get_top()).abs() <= MAX_JOINT_STEP_MM;
        let Some(other_strip) = (is_near && is_level).then(|| find_wall_strip(plan, other)).flatten() else { continue };
        if ends_in_worktop(item, 0) && ends_in_worktop(other, 1) {
            joints[0] = joints[0].or(compute_joints(&other_strip, strip).map(|pair| pair[1]));
        }
        if ends_in_worktop(item, 1) && ends_in_worktop(other, 0) {
            joints[1] = joints[1].or(compute_joints(strip, &other_strip).map(|pair| pair[0]));
        }
    }
    joints
}

/// The `joints` of `compute_fitting`, without the cost of the wall parts.
pub(crate) fn compute_run_joints(item: &Item, runs: &[&Item], plan: &Plan) -> [Option<RunJoint>; 2] {
    let can_join = get_run(item).is_some() && runs.len() > 1;
    let strip = can_join.then(|| find_wall_strip(plan, item)).flatten();
    strip.map_or([None; 2], |strip| find_joints(item, &strip, runs, plan))
}

/// The fitting of the run `item`. `runs` are the runs that it may join, and may include itself.
pub fn compute_fitting(item: &Item, runs: &[&Item], plan: &Plan) -> RunFitting {
    let Some(run) = get_run(item) else { return RunFitting::default() };
    let (room, wall_strip, cabinets) =
        (plan.find_item_room(item), find_wall_strip(plan, item), get_cabinet_strip(item));
    let ceiling = room.map_or(DEFAULT_CEILING_MM, |room| room.ceiling);
    let standard_top = if run.system == ModuleSystem::Metric { METRIC_CABINET_TOP_MM } else { AMERICAN_CABINET_TOP_MM };
    let mut fitting = RunFitting {
        joints: wall_strip.map_or([None; 2], |strip| find_joints(item, &strip, runs, plan)),
        back_gap: wall_strip.map(|strip| round_to_mm(strip.depth - cabinets.depth)),
        cabinet_top: standard_top.min(ceiling - CEILING_GAP_MM).max(item.get_top() + MIN_WALL_UNIT_HEIGHT_MM),
        ceiling,
        ..Default::default()
    };
    add_wall_parts(&mut fitting, item, run, plan, wall_strip.unwrap_or(cabinets));
    fitting
}

fn add_wall_parts(fitting: &mut RunFitting, item: &Item, run: &KitchenRun, plan: &Plan, strip: EdgeStrip) {
    // The wall parts continue to the corner of the walls, so offsets here are measured from `start`.
    let [start, end] = fitting.joints.map(|joint| joint.map_or(0.0, |joint| joint.back.into()));
    let strip = EdgeStrip { depth: WALL_UNIT_DEPTH_MM, ..strip.slice_width(-start, strip.width + end) };
    let (room, worktop) = (plan.find_item_room(item), item.get_top());
    let open_spans = find_wall_backing(plan, &item.level, &strip).open_spans;
    let windows = list_window_spans(plan, &item.level, &strip);
    let to_offset = |along: f64| round_to_mm(along - start);
    let list_free_spans = |span: WallSpan, blocked: &[WallSpan]| {
        let before = WallSpan { from: f64::MIN, to: span.from };
        subtract_spans(span.to, [blocked, &open_spans, &[before]].concat())
    };
    let pad_window = |span: &WallSpan| WallSpan { from: span.from - WINDOW_MARGIN_MM, to: span.to + WINDOW_MARGIN_MM };
    let window_spans: Vec<WallSpan> = windows.iter().map(|(span, _)| pad_window(span)).collect();
    // A window in the wall at the run's end does not interrupt the splashback.
    let mut back_windows = windows;
    back_windows.retain(|(_, window)| window.get_normal().dot(strip.along).abs() < MIN_JOINT_SINE);
    let back_window_spans: Vec<WallSpan> = back_windows.iter().map(|(span, _)| *span).collect();

    for (module_index, (offset, module)) in run.iter_offsets().enumerate() {
        let from = if module_index == 0 { 0.0 } else { f64::from(offset) + start };
        let to =
            if module_index + 1 == run.modules.len() { strip.width } else { f64::from(offset + module.width) + start };
        if get_built_kind(run, module_index).is_tall() || from >= to {
            continue;
        }
        let (span, is_extractor) = (WallSpan { from, to }, module.above == WallUnitKind::Extractor);
        let rise = if is_extractor { EXTRACTOR_RISE_MM } else { WALL_UNIT_RISE_MM[usize::from(run.knee_space)] };
        let ceiling = room
            .map_or(fitting.ceiling, |room| round_to_mm(room.get_min_ceiling(&strip.slice_width(from, to).to_ring())));
        let bottom = (worktop + rise).min(ceiling);
        let top = if is_extractor { ceiling } else { fitting.cabinet_top.min(ceiling - CEILING_GAP_MM) };
        let unit_spans = match module.above {
            WallUnitKind::None => Vec::new(),
            // An extractor keeps the hob's width, and hangs from the ceiling where there is no wall.
            WallUnitKind::Extractor => {
                vec![WallSpan { from: f64::from(offset) + start, to: f64::from(offset + module.width) + start }]
            }
            _ => list_free_spans(span, &window_spans),
        };
        let is_buildable = |unit: &WallSpan| {
            let is_whole_filler = module.kind == ModuleKind::Filler && *unit == span;
            (unit.get_length() >= MIN_WALL_UNIT_WIDTH_MM || is_whole_filler) && top - bottom >= MIN_WALL_UNIT_HEIGHT_MM
        };
        for unit in unit_spans.into_iter().filter(is_buildable) {
            let (from, to) = (to_offset(unit.from), to_offset(unit.to));
            fitting.wall_units.push(WallUnit { kind: module.above, module_index, from, to, bottom, top });
        }

        let under_windows = back_windows.iter().flat_map(|(window_span, window)| {
            let shared = WallSpan { from: window_span.from.max(from), to: window_span.to.min(to) };
            list_free_spans(shared, &[]).into_iter().map(|panel| (panel, window.sill.min(bottom)))
        });
        for (panel, top) in
            list_free_spans(span, &back_window_spans).into_iter().map(|panel| (panel, bottom)).chain(under_windows)
        {
            let (from, to) = (to_offset(panel.from), to_offset(panel.to));
            match fitting.splashbacks.last_mut() {
                _ if top - worktop < MIN_SPLASHBACK_HEIGHT_MM || fitting.back_gap.is_none() => {}
                Some(last) if (last.to, last.top) == (from, top) => last.to = to,
                _ => fitting.splashbacks.push(SplashbackPanel { from, to, top }),
            }
        }
    }
    // A filler closes the gap beside a wall cabinet, so it needs one.
    let units = fitting.wall_units.clone();
    let is_filler = |unit: &WallUnit| f64::from(unit.to - unit.from) < MIN_WALL_UNIT_WIDTH_MM;
    fitting.wall_units.retain(|unit| {
        let is_beside =
            |other: &WallUnit| other.kind == WallUnitKind::Cabinet && (other.to == unit.from || other.from == unit.to);
        !is_filler(unit) || units.iter().any(is_beside)
    });
}

/// The footprint of a wall unit of the run `item`, based on its back edge.
pub fn get_wall_unit_strip(item: &Item, fitting: &RunFitting, unit: &WallUnit) -> EdgeStrip {
    let strip = get_cabinet_strip(item).slice_width(unit.from.into(), unit.to.into());
    let depth = if unit.kind == WallUnitKind::Extractor { EXTRACTOR_DEPTH_MM } else { WALL_UNIT_DEPTH_MM };
    let back = fitting.back_gap.map_or((strip.depth - depth) / 2.0, |gap| -f64::from(gap));
    EdgeStrip { origin: strip.to_plan(0.0, back), depth, ..strip }
}

/// The items to draw in place of the runs among `items`: each run with its fitting, and a second item for the parts on
/// its wall, which a cutaway hides with that wall. They must not be stored.
pub fn fit_runs(items: &[(&Id, &Item)], plan: &Plan) -> Vec<(Id, Item)> {
    let is_run = |item: &Item| item.kind == Kind::Kitchen && get_run(item).is_some();
    let runs: Vec<&Item> = items.iter().map(|(_, item)| *item).filter(|item| is_run(item)).collect();
    let mut fitted_items = Vec::new();
    for (id, item) in items.iter().filter(|(_, item)| is_run(item)) {
        let (fitting, mut fitted) = (compute_fitting(item, &runs, plan), (*item).clone());
        let tops =
            fitting.wall_units.iter().map(|unit| unit.top).chain(fitting.splashbacks.iter().map(|panel| panel.top));
        let top = tops.max();
        if let Some(run) = &mut fitted.shape.kitchen {
            run.fitting = Some(fitting);
        }
        if let Some(top) = top {
            let mut wall_part = Item { kind: Kind::WallCabinet, bottom: item.get_top(), ..fitted.clone() };
            wall_part.size.height = top - wall_part.bottom;
            fitted_items.push(([id.as_str(), WALL_PART_SUFFIX].concat().into(), wall_part));
        }
        fitted_items.push(((*id).clone(), fitted));
    }
    fitted_items
}

/// A copy of `home` for drawing, with the items of `fit_runs`.
pub fn fit_kitchens(home: &Home, plan: &Plan) -> Home {
    let mut fitted = home.clone();
    for (id, item) in fit_runs(&Vec::from_iter(home.items.iter()), plan) {
        fitted.items.insert(id, item);
    }
    fitted
}
