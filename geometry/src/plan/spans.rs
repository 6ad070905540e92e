//! The wall-to-wall distances that a person may mean by a room's width or depth.

use glam::DVec2;

use crate::primitives::polygon::{Bounds, iter_edges};

/// Chords whose lengths differ by less than this fraction lie between the same two walls.
const SAME_SPAN_TOLERANCE: f64 = 0.02;
/// A distance that holds for less of the room's area is that of a niche.
const MIN_AREA_FRACTION: f64 = 0.08;
/// A measured length within this fraction of a span is a measurement of that span.
const MATCH_TOLERANCE: f64 = 0.08;

/// Lines across the room `ring` along `axis`, which is 0 for its width and 1 for its depth. The first is the distance
/// that holds for most of the floor, and the last is the extent with every recess.
pub fn list_room_spans(ring: &[DVec2], axis: usize) -> Vec<[DVec2; 2]> {
    let edges = iter_edges(ring).map(|[from, to]| to - from);
    let longest = edges.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(DVec2::X).normalize_or(DVec2::X);
    let along = if (longest.x.abs() >= longest.y.abs()) == (axis == 0) { longest } else { longest.perp() };
    let local: Vec<DVec2> = ring.iter().map(|at| DVec2::new(at.dot(along), at.dot(along.perp()))).collect();
    let mut stops: Vec<f64> = local.iter().map(|at| at.y).collect();
    stops.sort_by(f64::total_cmp);

    // Each span has its total area, the area of its largest strip, and a chord of that strip.
    let mut spans: Vec<(f64, f64, [DVec2; 2])> = Vec::new();
    for strip in stops.windows(2).filter(|strip| strip[1] > strip[0]) {
        let y = strip[0].midpoint(strip[1]);
        let crossed = iter_edges(&local).filter(|[from, to]| (from.y < y) != (to.y < y));
        let mut crossings: Vec<f64> =
            crossed.map(|[from, to]| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)).collect();
        crossings.sort_by(f64::total_cmp);
        for ends in crossings.chunks_exact(2) {
            let (length, chord) = (ends[1] - ends[0], [DVec2::new(ends[0], y), DVec2::new(ends[1], y)]);
            let area = length * (strip[1] - strip[0]);
            match spans
                .iter_mut()
                .find(|span| (span.2[0].distance(span.2[1]) - length).abs() < length * SAME_SPAN_TOLERANCE)
            {
                Some(span) if area > span.1 => *span = (span.0 + area, area, chord),
                Some(span) => span.0 += area,
                None => spans.push((area, area, chord)),
            }
        }
    }
    let (total_area, bounds) =
        (spans.iter().map(|span| span.0).sum::<f64>(), Bounds::from_points(local.iter().copied()));
    spans.retain(|span| span.0 > total_area * MIN_AREA_FRACTION);
    spans.sort_by(|a, b| b.0.total_cmp(&a.0));
    let extent = [bounds.min.x, bounds.max.x].map(|x| DVec2::new(x, bounds.get_center().y));
    spans.into_iter().map(|span| span.2).chain([extent]).map(|line| line.map(|at| along.rotate(at))).collect()
}

/// The length of the span of `ring` along `axis` of which `measured` is most likely the true length, both in the
/// units of `ring`. It is the main span, unless only another one is close to `measured`.
pub fn select_measured_span(ring: &[DVec2], axis: usize, measured: f64) -> f64 {
    let lengths: Vec<f64> = list_room_spans(ring, axis).iter().map(|[from, to]| from.distance(*to)).collect();
    let get_error = |length: &f64| (measured / length).ln().abs();
    let closest = lengths.iter().filter(|length| get_error(length) < MATCH_TOLERANCE);
    let closest = closest.min_by(|a, b| get_error(a).total_cmp(&get_error(b)));
    *closest.filter(|_| get_error(&lengths[0]) >= MATCH_TOLERANCE).unwrap_or(&lengths[0])
}
