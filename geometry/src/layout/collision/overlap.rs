//! Constraint: two items do not intersect.

use alcove_scene::{CONTACT_TOLERANCE_MM, Item, Kind};

use super::{Conflict, ConflictKind, ConflictMark, FIXTURE_TOLERANCE_MM, Severity};
use crate::{
    labels::{conjugate_verb, format_definite_name},
    layout::{
        Layout, PlacedItem, STEP_OVER_HEIGHT_MM,
        kitchen_run::{get_cabinet_strip, get_run, list_placed_modules},
    },
    primitives::{
        convex::{self, ConvexPolygon},
        polygon::{Bounds, compute_signed_area},
        strip::{EdgeStrip, ItemSide},
    },
};

pub const WALL_COVERING_DEPTH_MM: i32 = 2;
/// Maximum fraction of a seat's footprint that can be under a table.
const MAX_TUCK_FRACTION: f64 = 0.66;
/// Assumed thickness of a tabletop in mm.
const TABLETOP_THICKNESS_MM: i32 = 30;
/// Every tall module of a kitchen run reaches at least this height in mm.
const MIN_TALL_MODULE_TOP_MM: i32 = 2000;
/// Maximum fraction of a kitchen run's footprint that can be a corner shared with another run.
const MAX_CORNER_FRACTION: f64 = 0.7;

/// Whether `item` is a picture that is printed on its wall. It takes no space, and other items may hang on it.
pub fn is_wall_covering(item: &Item) -> bool {
    item.kind == Kind::Picture && item.size.depth <= WALL_COVERING_DEPTH_MM
}

/// Whether the height ranges of `a` and `b` overlap, so that they collide if their footprints do.
pub fn has_vertical_overlap(a: &Item, b: &Item) -> bool {
    let kinds = [a.kind, b.kind];
    let hangs_behind_curtain = kinds.contains(&Kind::Radiator) || kinds.contains(&Kind::Blind);
    let is_flush = [a, b].iter().any(|item| item.kind.is_electrical_point() || is_wall_covering(item));
    if is_flush || kinds.contains(&Kind::Curtain) && hangs_behind_curtain {
        return false;
    }
    // Pipes and brackets occupy the space under a low fixture.
    let bottom = |item: &Item| if item.kind.is_fixture() && item.bottom < 400 { 0 } else { item.bottom };
    let top = a.get_top().min(b.get_top());
    top > STEP_OVER_HEIGHT_MM && f64::from(top - bottom(a).max(bottom(b))) > CONTACT_TOLERANCE_MM
}

/// The penetration depth in mm of two items, unless their overlap is permitted.
pub(crate) fn measure_overlap_depth(a: &PlacedItem, b: &PlacedItem) -> Option<f64> {
    if !has_vertical_overlap(&a.item, &b.item) {
        return measure_depth_in_tall_module(a, b).or_else(|| measure_depth_in_tall_module(b, a));
    }
    if is_built_in(a.item.kind, b.item.kind) {
        return None;
    }
    let depth = convex::find_max_penetration(&a.parts, &b.parts);
    (depth > CONTACT_TOLERANCE_MM && !is_tucked(a, b) && !is_tucked(b, a) && !is_kitchen_corner(a, b)).then_some(depth)
}

/// The penetration depth in mm of `raised`, which is above the worktop of `run`, into its fridge or tall cabinets.
fn measure_depth_in_tall_module(raised: &PlacedItem, run: &PlacedItem) -> Option<f64> {
    let Item { kind, bottom, .. } = raised.item;
    let is_exempt =
        kind.is_fixture() || kind.is_window_covering() || kind.is_ceiling_mounted() || kind.is_electrical_point();
    get_run(&run.item)?;
    if is_exempt || is_wall_covering(&raised.item) || !(run.item.bottom + 1..MIN_TALL_MODULE_TOP_MM).contains(&bottom) {
        return None;
    }
    let modules = list_placed_modules(&run.item).into_iter().filter(|module| module.kind.is_tall());
    let depths = modules.map(|module| {
        convex::find_max_penetration(&raised.parts, &[ConvexPolygon::new(module.strip.to_ring().into())])
    });
    depths.reduce(f64::max).filter(|depth| *depth > CONTACT_TOLERANCE_MM)
}

/// Whether fixtures of these two kinds can be built into or around each other, such as a sink and a worktop.
fn is_built_in(a: Kind, b: Kind) -> bool {
    use Kind::*;
    let can_enclose = |outer: Kind, inner: Kind| match outer {
        Kitchen => matches!(inner, Sink | Cooker | Fridge | Washer | KitchenSink | Hob | Oven | Dishwasher),
        Hob => inner == Oven,
        Bathtub => inner == Shower,
        Sink => inner == Washer,
        Radiator | Stairs => inner != outer,
        Column | Shaft => true,
        _ => false,
    };
    a.is_fixture() && b.is_fixture() && (can_enclose(a, b) || can_enclose(b, a))
}

/// Whether two perpendicular kitchen runs share only the corner unit at the end of one of them.
fn is_kitchen_corner(a: &PlacedItem, b: &PlacedItem) -> bool {
    let get_size = |run: &PlacedItem| glam::DVec2::new(run.item.size.width.into(), run.item.size.depth.into());
    let get_long_axis = |run: &PlacedItem| {
        if run.item.size.width >= run.item.size.depth {
            run.item.get_width_axis()
        } else {
            run.item.get_front_direction()
        }
    };
    if [a.item.kind, b.item.kind] != [Kind::Kitchen; 2] || get_long_axis(a).dot(get_long_axis(b)).abs() > 0.5 {
        return false;
    }
    let shared_area: f64 = iter_intersections(a, b).map(|ring| compute_signed_area(&ring)).sum();
    let shared_center = Bounds::from_points(iter_intersections(a, b).flatten()).get_center();
    let is_at_end = |run: &PlacedItem, other: &PlacedItem| {
        let offset = (shared_center - run.item.at.to_vec2()).dot(get_long_axis(run)).abs();
        offset >= (get_size(run).max_element() - get_size(other).min_element()) / 2.0 - FIXTURE_TOLERANCE_MM
    };
    let is_partial = |run: &PlacedItem| shared_area < MAX_CORNER_FRACTION * compute_signed_area(&run.outline).abs();
    is_partial(a) && is_partial(b) && (is_at_end(a, b) || is_at_end(b, a))
}

/// Whether `seat` is under the overhang of the kitchen run `run`, and clear of its cabinets.
fn is_under_overhang(seat: &PlacedItem, run: &PlacedItem) -> bool {
    let cabinets = || [ConvexPolygon::new(get_cabinet_strip(&run.item).to_ring().into())];
    get_run(&run.item).is_some_and(|run| run.overhang > 0)
        && seat.item.get_top() <= run.item.get_top() - TABLETOP_THICKNESS_MM
        && convex::find_max_penetration(&seat.parts, &cabinets()) <= CONTACT_TOLERANCE_MM
}

fn is_tucked(seat: &PlacedItem, table: &PlacedItem) -> bool {
    if seat.item.kind.is_seat() && table.item.kind == Kind::Kitchen {
        return is_under_overhang(seat, table);
    }
    if !seat.item.kind.is_seat() || !table.item.kind.is_table() {
        return false;
    }
    let is_low = seat.item.get_top() <= table.item.get_top() - TABLETOP_THICKNESS_MM;
    let backrest = EdgeStrip::from_item_side(&seat.item, ItemSide::Behind, -0.2 * f64::from(seat.item.size.depth));
    let back_is_clear = || {
        convex::find_max_penetration(&[ConvexPolygon::new(backrest.to_ring().into())], &table.parts)
            <= CONTACT_TOLERANCE_MM
    };
    let area_under_table: f64 = iter_intersections(seat, table).map(|ring| compute_signed_area(&ring)).sum();
    area_under_table <= MAX_TUCK_FRACTION * compute_signed_area(&seat.outline).abs()
        && (is_low || seat.item.kind == Kind::Chair && back_is_clear())
}

fn iter_intersections<'a>(a: &'a PlacedItem, b: &'a PlacedItem) -> impl Iterator<Item = Vec<glam::DVec2>> + 'a {
    let rings = a.parts.iter().flat_map(|a| b.parts.iter().map(move |b| convex::intersect_convex(a, b)));
    rings.filter(|ring| ring.len() > 2)
}

pub(crate) fn check_overlap(layout: &Layout, a: &PlacedItem, b: &PlacedItem) -> Option<Conflict> {
    let are_fixtures = a.item.kind.is_fixture() && b.item.kind.is_fixture();
    let depth = measure_overlap_depth(a, b).filter(|depth| !are_fixtures || *depth > FIXTURE_TOLERANCE_MM)?;
    let severity = if are_fixtures { Severity::Warning } else { Severity::Error };
    let (a, b) = if (a.item.kind.is_fixture(), &a.id) < (b.item.kind.is_fixture(), &b.id) { (a, b) } else { (b, a) };
    let length = layout.settings().units.format_length(depth);
    let (name, other_name) = (format_definite_name(&a.item.name), format_definite_name(&b.item.name));
    let other_name = if name == other_name { other_name.replacen("the ", "the other ", 1) } else { other_name };
    let detail = format!("{} {other_name} by {length}.", conjugate_verb(&name, "overlaps"));
    let conflict = Conflict::from_item(a, ConflictKind::Overlap, severity, &detail).with_item(b).with_key_suffix(&b.id);
    Some(iter_intersections(a, b).map(ConflictMark::Area).fold(conflict.with_shortfall(depth), Conflict::with_mark))
}
