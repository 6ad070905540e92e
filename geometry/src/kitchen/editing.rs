//! Edits of one run. Plain cabinets give up or take the length that an edit needs; appliances keep their widths.

use alcove_scene::{Id, Item, KitchenModule, KitchenRun, Mm, ModuleKind, round_to_mm};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sizes::{create_module, divide_into_cabinets, fill_length, get_step, list_standard_widths};
use crate::{
    layout::{Layout, collision::has_vertical_overlap, kitchen_run::get_run, measure::find_intrusions},
    primitives::strip::{EdgeStrip, ItemSide},
};

/// The part of a filler that an edit leaves in place, since it keeps a door clear of a wall or a corner.
const FILLER_RESERVE_MM: Mm = 50;
/// A dragged module goes between two others if that is within this distance of the pointer.
const REORDER_SNAP_MM: Mm = 70;
const MIN_CABINET_WIDTH_MM: Mm = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum RunEnd {
    Left,
    Right,
}

/// The run's plain cabinets are too short for an edit, by this many mm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LengthShortfall(pub Mm);

pub fn is_plain_cabinet(kind: ModuleKind) -> bool {
    matches!(kind, ModuleKind::Drawers | ModuleKind::Doors | ModuleKind::Shelves)
}

fn is_flexible(kind: ModuleKind) -> bool {
    is_plain_cabinet(kind) || kind == ModuleKind::Filler
}

/// Changes the total length by `change`, using the flexible modules nearest to `origin`, which is a module's index.
/// The module `kept` is not changed. Removed modules are left with a width of 0, so that indices stay valid.
fn absorb_change(
    run: &mut KitchenRun,
    change: Mm,
    origin: usize,
    kept: Option<usize>,
) -> Result<usize, LengthShortfall> {
    // A gap holds a freestanding appliance, so nothing beyond it may move.
    let is_reachable = |index: usize| {
        let between = &run.modules[index.min(origin)..=index.max(origin)];
        between.iter().skip(1).rev().skip(1).all(|module| module.kind != ModuleKind::Gap)
    };
    let mut indices: Vec<usize> =
        (0..run.modules.len()).filter(|index| Some(*index) != kept && is_reachable(*index)).collect();
    indices.sort_by_key(|index| index.abs_diff(origin));
    let filler = indices.iter().copied().find(|index| run.modules[*index].kind == ModuleKind::Filler);
    let mut surplus = change;
    if let Some(filler) = filler {
        let spare = (run.modules[filler].width - FILLER_RESERVE_MM).max(0);
        run.modules[filler].width -= spare;
        surplus += spare;
    }
    let (mut template, mut position) = (None, origin + usize::from(kept.is_some()));
    for &index in &indices {
        if is_plain_cabinet(run.modules[index].kind) && (template.is_none() || surplus < 0) {
            (template, position) = (Some(run.modules[index]), index);
            surplus += std::mem::take(&mut run.modules[index].width);
        }
    }
    for &index in &indices {
        if run.modules[index].kind == ModuleKind::Filler && surplus < 0 {
            surplus += std::mem::take(&mut run.modules[index].width);
        }
    }
    if surplus < 0 {
        return Err(LengthShortfall(-surplus));
    }
    let template = template.unwrap_or(create_module(ModuleKind::Doors, 0));
    let create_cabinet = |width: Mm| match list_standard_widths(run.system, template.kind).contains(&width) {
        true => KitchenModule { width, ..template },
        false => KitchenModule { width, kind: ModuleKind::Doors, ..template },
    };
    let mut cabinets: Vec<_> = divide_into_cabinets(run.system, surplus).into_iter().map(create_cabinet).collect();
    let remainder = surplus - cabinets.iter().map(|module| module.width).sum::<Mm>();
    match filler {
        Some(filler) => run.modules[filler].width += remainder,
        None => cabinets.push(KitchenModule { kind: ModuleKind::Filler, width: remainder, ..template }),
    }
    let shift = if position <= origin { cabinets.len() } else { 0 };
    run.modules.splice(position..position, cabinets);
    let new_origin = run.modules[..origin + shift].iter().filter(|module| module.width > 0).count();
    run.modules.retain(|module| module.width > 0);
    Ok(new_origin)
}

/// The width that a module of `width` gets when it becomes a `kind`: the same if that is standard, or else the default.
pub fn choose_width(run: &KitchenRun, kind: ModuleKind, width: Mm) -> Mm {
    let widths = list_standard_widths(run.system, kind);
    let is_too_narrow = !is_flexible(kind) && width < 2 * MIN_CABINET_WIDTH_MM;
    match widths.first() {
        Some(default_width) if !widths.contains(&width) || is_too_narrow => *default_width,
        _ => width,
    }
}

/// Replaces the module at `index` and keeps the run's length. Returns the module's new index.
pub fn replace_module(run: &mut KitchenRun, index: usize, module: KitchenModule) -> Result<usize, LengthShortfall> {
    let mut edited = run.clone();
    let change = std::mem::replace(&mut edited.modules[index], module).width - module.width;
    let new_index = if change == 0 { index } else { absorb_change(&mut edited, change, index, Some(index))? };
    *run = edited;
    Ok(new_index)
}

/// Moves the module at `index` so that its left edge is as near to `offset` as standard widths allow. It does not pass
/// a corner or a gap. Returns its new index.
pub fn move_module(run: &mut KitchenRun, index: usize, offset: Mm) -> usize {
    let is_fixed = |index: usize| match run.modules[index].kind {
        ModuleKind::Filler => index == 0 || index + 1 == run.modules.len(),
        kind => matches!(kind, ModuleKind::Corner | ModuleKind::Gap),
    };
    if is_fixed(index) {
        return index;
    }
    let first = (0..index).rfind(|index| is_fixed(*index)).map_or(0, |index| index + 1);
    let last = (index + 1..run.modules.len()).find(|index| is_fixed(*index)).unwrap_or(run.modules.len()) - 1;
    let moved = run.modules.remove(index);
    let edges: Vec<Mm> = run.iter_offsets().map(|(offset, _)| offset).chain([run.get_length()]).collect();
    let offset = offset.clamp(edges[first], edges[last]);
    let mut target = (first..=last).min_by_key(|index| (edges[*index] - offset).abs()).unwrap_or(index);
    if (edges[target] - offset).abs() > REORDER_SNAP_MM {
        let split_index = if edges[target] > offset { target - 1 } else { target };
        target = split_cabinets(run, split_index, offset - edges[split_index], first..last).unwrap_or(target);
    }
    run.modules.insert(target, moved);
    target
}

/// Makes a boundary about `offset` mm into the module at `index`, by dividing it and perhaps a neighbor within `range`
/// into other standard widths. Returns the index after the boundary.
fn split_cabinets(run: &mut KitchenRun, index: usize, offset: Mm, range: std::ops::Range<usize>) -> Option<usize> {
    let is_plain = |index: usize| range.contains(&index) && is_plain_cabinet(run.modules[index].kind);
    let (step, width) = (get_step(run.system), run.modules[index].width);
    let offset = round_to_mm((f64::from(offset) / step).round() * step);
    // A neighbor takes up a part that is too narrow to be a cabinet.
    let first = index - usize::from(offset < MIN_CABINET_WIDTH_MM && index > 0 && is_plain(index - 1));
    let last = index + usize::from(width - offset < MIN_CABINET_WIDTH_MM && is_plain(index + 1));
    let sum_widths = |modules: &[KitchenModule]| modules.iter().map(|module| module.width).sum::<Mm>();
    let (left_length, total) =
        (sum_widths(&run.modules[first..index]) + offset, sum_widths(&run.modules[first..=last]));
    let create_cabinets = |length: Mm, template: KitchenModule| -> Vec<KitchenModule> {
        let has_width = |width| list_standard_widths(run.system, template.kind).contains(&width);
        let to_module = |width| KitchenModule {
            width,
            kind: if has_width(width) { template.kind } else { ModuleKind::Doors },
            ..template
        };
        divide_into_cabinets(run.system, length).into_iter().map(to_module).collect()
    };
    let mut cabinets = create_cabinets(left_length, run.modules[first]);
    let boundary = first + cabinets.len();
    // American widths are rounded, so the two sides can differ from the total by a millimeter or two.
    let tolerance = if step.fract() == 0.0 { 0 } else { 2 };
    cabinets.extend(create_cabinets(total - sum_widths(&cabinets) + tolerance, run.modules[last]));
    let error = total - sum_widths(&cabinets);
    if !is_plain(index) || error.abs() > tolerance {
        return None;
    }
    cabinets.last_mut()?.width += error;
    run.modules.splice(first..=last, cabinets);
    Some(boundary)
}

/// The shortest that `run` can be without losing an appliance.
pub fn get_min_length(run: &KitchenRun) -> Mm {
    let rigid_modules = run.modules.iter().filter(|module| !is_flexible(module.kind));
    rigid_modules.map(|module| module.width).sum::<Mm>().max(MIN_CABINET_WIDTH_MM)
}

/// Makes the modules `length` long, from `end`. Where the plain cabinets are too short, the modules at `end` go.
pub fn resize_modules(run: &mut KitchenRun, end: RunEnd, length: Mm) {
    // Working from the left end keeps a new filler or cabinet at the outside.
    let reverse_if_right = |run: &mut KitchenRun| {
        if end == RunEnd::Right {
            run.modules.reverse();
        }
    };
    reverse_if_right(run);
    while run.get_length() != length {
        let mut edited = run.clone();
        if run.modules.is_empty() {
            run.modules = fill_length(run.system, length);
            break;
        } else if edited.modules[0].kind != ModuleKind::Filler {
            edited.modules.insert(0, create_module(ModuleKind::Filler, 0));
        }
        match absorb_change(&mut edited, length - run.get_length(), 0, None) {
            Ok(_) => *run = edited,
            Err(_) => _ = run.modules.remove(0),
        }
    }
    reverse_if_right(run);
}

/// Moves one `end` of the run `item` so that it is `length` long.
pub fn resize_run(item: &mut Item, end: RunEnd, length: Mm) {
    let sign = if end == RunEnd::Left { -1.0 } else { 1.0 };
    item.at = item.to_plan(glam::DVec2::X * sign * f64::from(length - item.size.width) / 2.0).into();
    item.size.width = length;
    if let Some(run) = &mut item.shape.kitchen {
        resize_modules(run, end, length);
    }
}

/// The length of the run `item` after a drag of its `end` by `change` mm. It changes by whole steps, and stops at a wall
/// or another fixture.
pub fn snap_length(layout: &Layout, id: &Id, item: &Item, end: RunEnd, change: Mm) -> Mm {
    let step = get_step(get_run(item).map(|run| run.system).unwrap_or_default());
    let change = (f64::from(change) / step).round() * step;
    let side = EdgeStrip::from_item_side(
        item,
        if end == RunEnd::Left { ItemSide::Left } else { ItemSide::Right },
        change.max(0.0),
    );
    let fixtures = layout.iter_items().filter(|placed| placed.id != *id && placed.item.level == item.level);
    let fixtures = fixtures.filter(|placed| {
        placed.item.kind.is_fixture() && placed.is_obstacle() && has_vertical_overlap(item, &placed.item)
    });
    // An imported run may be a little inside the wall behind it.
    let side = side.slice_width(side.width / 4.0, side.width * 3.0 / 4.0);
    let obstacle = find_intrusions(layout, layout.get_item(id).and_then(|placed| placed.space), &side, fixtures)
        .into_iter()
        .next();
    item.size.width + round_to_mm(obstacle.map_or(change, |(hit, _)| change.min(hit.nearest.y.floor())))
}
