//! Divides the footprint of a kitchen of any shape into straight runs.

use alcove_scene::{Item, ItemShape, ShapeForm, Size, normalize_angle, round_to_mm};
use glam::DVec2;

use super::sections::{find_intrusion_spans, slice_depth};
use crate::{
    layout::{
        kitchen_run::{find_wall_backing, get_cabinet_strip},
        spans::subtract_spans,
    },
    plan::Plan,
    primitives::{
        convex::ConvexPolygon,
        footprint::compute_footprint,
        lines::intersect_segments,
        polygon::{compute_signed_area, iter_edges},
        strip::EdgeStrip,
    },
};

const MIN_RUN_SIDE_MM: f64 = 250.0;
const MAX_RUN_DEPTH_MM: f64 = 1300.0;
const MAX_RUN_COUNT: usize = 6;
/// The sides of a run may cross the footprint's by this many mm, since a traced outline is not square.
const OUTLINE_TOLERANCE_MM: f64 = 30.0;
/// A run with a wall behind it is preferred to one of up to this many times its area.
const WALL_PREFERENCE: f64 = 2.0;
/// A footprint whose runs would cover less of it, such as a round one, is not divided.
const MIN_COVERED_FRACTION: f64 = 0.8;

/// `template` with the footprint `strip`, whose base edge is its back.
pub(super) fn place_on_strip(template: &Item, strip: &EdgeStrip) -> Item {
    Item {
        at: strip.to_plan(strip.width / 2.0, strip.depth / 2.0).into(),
        angle: normalize_angle(strip.along.to_angle().to_degrees()),
        size: Size::new(round_to_mm(strip.width), round_to_mm(strip.depth), template.size.height),
        ..template.clone()
    }
}

/// The rectangles inside `ring` that are based on `edge` and overlap none of `taken`.
fn list_rectangles(ring: &[DVec2], [from, to]: [DVec2; 2], taken: &[ConvexPolygon]) -> Vec<EdgeStrip> {
    let Some(along) = (to - from).try_normalize() else { return Vec::new() };
    let base = EdgeStrip { origin: from, along, width: from.distance(to), depth: MAX_RUN_DEPTH_MM };
    let measure_depth = |fraction: f64| {
        let ray = [1.0, MAX_RUN_DEPTH_MM].map(|depth| base.to_plan(base.width * fraction, depth));
        let hits = iter_edges(ring).filter_map(|edge| intersect_segments(ray, edge));
        hits.map(|hit| base.to_local(hit).y).reduce(f64::min)
    };
    let edges: Vec<_> = iter_edges(ring).map(|edge| ConvexPolygon::new(edge.into())).collect();
    let mut rectangles = Vec::new();
    for depth in [0.1, 0.5, 0.9].into_iter().filter_map(measure_depth).filter(|depth| *depth >= MIN_RUN_SIDE_MM) {
        let core = slice_depth(&base, OUTLINE_TOLERANCE_MM, depth - OUTLINE_TOLERANCE_MM);
        let mut blocked = find_intrusion_spans(&core, &edges);
        blocked.retain(|span| span.to > OUTLINE_TOLERANCE_MM && span.from < base.width - OUTLINE_TOLERANCE_MM);
        blocked.extend(find_intrusion_spans(&core, taken));
        let spans = subtract_spans(base.width, blocked).into_iter().filter(|span| span.get_length() >= MIN_RUN_SIDE_MM);
        rectangles.extend(spans.map(|span| EdgeStrip { depth, ..base.slice_width(span.from, span.to) }));
    }
    rectangles
}

/// Straight runs without modules that cover `item`, the largest first. Empty if no such runs cover it.
pub(super) fn divide_footprint(item: &Item, plan: &Plan) -> Vec<Item> {
    let template = Item { shape: ItemShape { style: item.shape.style, ..Default::default() }, ..item.clone() };
    if item.shape.form == ShapeForm::Straight && item.shape.outline.is_empty() {
        let is_sideways = f64::from(item.size.depth) > MAX_RUN_DEPTH_MM && item.size.depth > item.size.width;
        if !is_sideways {
            return vec![template];
        }
    }
    let mut ring = compute_footprint(item);
    if compute_signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    let (mut runs, mut taken, mut covered_area) = (Vec::new(), Vec::new(), 0.0);
    let compute_score = |strip: &EdgeStrip| {
        let has_wall = find_wall_backing(plan, &item.level, strip).gap.is_some();
        strip.width * strip.depth.min(strip.width) * if has_wall { WALL_PREFERENCE } else { 1.0 }
    };
    while runs.len() < MAX_RUN_COUNT {
        let rectangles = iter_edges(&ring).flat_map(|edge| list_rectangles(&ring, edge, &taken));
        let Some((_, best)) = rectangles.map(|strip| (compute_score(&strip), strip)).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            break;
        };
        let run = place_on_strip(&template, &best);
        taken.push(ConvexPolygon::new(get_cabinet_strip(&run).to_ring().into()));
        covered_area += best.width * best.depth;
        runs.push(run);
    }
    if covered_area < MIN_COVERED_FRACTION * compute_signed_area(&ring) { Vec::new() } else { runs }
}
