//! Robustly fits one scale to all printed sizes and areas, so that outliers such as OCR errors do not affect it.

use alcove_geometry::primitives::polygon::{Bounds, iter_edges};
use glam::DVec2;

use super::{
    ImportWarning, ParsedPlan, PlanScale, PrintedMeasurement, ScaleSource, dimensions, parse_measurements,
    parsed_plan::WarningSubject,
    rings::{self, compute_quantile, find_max_by_score},
    text::TextLine,
};
use crate::outline::{Outline, OutlineFixture, OutlineRoom};

/// A measured length matches a printed one within this fraction.
const RELATIVE_TOLERANCE: f64 = 0.05;
/// The largest accepted ratio, in either direction, between the fitted scale and the door-based estimate.
const MAX_SCALE_RATIO: f64 = 1.75;
/// The usual error of the door-based estimate.
const MAX_GUESS_ERROR: f64 = 0.2;
/// A printed total area includes interior walls, so it exceeds the sum of the rooms by this factor.
const GROSS_AREA_RATIO: f64 = 1.05;
/// Bounds the quadratic comparison of printed sizes.
const MAX_PRINTED_SIZES: usize = 100;
/// The weight of a size printed outside every room, relative to one inside its room.
const OUTSIDE_LABEL_WEIGHT: f64 = 0.3;
/// Scales the weight for each side that is matched to less than the full extent of its room.
const PARTIAL_SPAN_WEIGHT: f64 = 0.8;
/// Added to a candidate scale's support if it matches a printed total area.
const TOTAL_AREA_BONUS: f64 = 0.3;
/// Subtracted from it per unit of log ratio to the door-based estimate.
const ESTIMATE_DEVIATION_PENALTY: f64 = 0.5;
/// The support that printed sizes need, where one exact match gives 1: alone, and to overrule printed areas.
const MIN_SUPPORT: f64 = 0.55;
const MIN_SUPPORT_OVER_AREAS: f64 = 1.1;
/// This many rooms that match their text overrule the doors' widths. Matching areas also overrule dimension lines.
const MIN_DECISIVE_ROOM_COUNT: usize = 3;
/// The largest ratio, in either direction, between a room's area and its printed one that raises no warning.
const MAX_AREA_RATIO: f64 = 1.25;
/// From this ratio, OCR has dropped the decimal separator or the area is that of the whole home.
const MIN_MISREAD_AREA_RATIO: f64 = 5.0;

/// A printed size, with each pair of scales that its two sides could imply and that pair's weight.
struct ScaleEvidence<'a> {
    text: &'a TextLine,
    room: Option<usize>,
    scales: Vec<([f64; 2], f64)>,
}

impl ScaleEvidence<'_> {
    fn find_best_match(&self, cm_per_unit: f64) -> ([f64; 2], f64) {
        let support = |(pair, weight): &([f64; 2], f64)| {
            let [a, b] = pair.map(|scale| (-((scale / cm_per_unit - 1.0) / (RELATIVE_TOLERANCE * 0.7)).powi(2)).exp());
            (*pair, weight * (0.2 * (a + b) + 0.6 * a * b))
        };
        find_max_by_score(self.scales.iter().map(support), |(_, support)| *support).unwrap_or_default()
    }
}

/// The number of rooms that match what is printed in them, by the kind of text that gave the scale.
enum RoomMatches {
    Sizes(usize),
    Areas(usize),
}

/// Replaces a guessed scale by the printed one. Returns whether so many rooms match their text that it is not in doubt.
pub fn fit_scale(parsed_plan: &mut ParsedPlan, texts: &[TextLine]) -> bool {
    if parsed_plan.scale.source != ScaleSource::Guessed {
        return false;
    }
    let guess = parsed_plan.scale.cm_per_unit;
    let matches = fit_to_room_sizes(parsed_plan, texts);
    let fitted = parsed_plan.scale.cm_per_unit;
    // On a sheet full of numbers several agree by chance, so matching rooms narrow the search.
    let (estimate, max_ratio) = match matches {
        RoomMatches::Areas(MIN_DECISIVE_ROOM_COUNT..) => (fitted, 1.0 + RELATIVE_TOLERANCE / 2.0),
        _ => (guess, dimensions::MAX_SCALE_RATIO),
    };
    fit_to_dimension_lines(parsed_plan, texts, estimate, max_ratio);
    let (RoomMatches::Sizes(match_count) | RoomMatches::Areas(match_count)) = matches;
    match_count >= MIN_DECISIVE_ROOM_COUNT && (parsed_plan.scale.cm_per_unit / fitted - 1.0).abs() < RELATIVE_TOLERANCE
}

/// Looks for a scale within `max_ratio` of `estimate`, in centimeters per unit.
fn fit_to_dimension_lines(parsed_plan: &mut ParsedPlan, texts: &[TextLine], estimate: f64, max_ratio: f64) {
    let Some(measured) =
        parsed_plan.image.as_ref().and_then(|image| dimensions::measure_scale(image, texts, estimate, max_ratio))
    else {
        return;
    };
    let (source, difference) =
        (parsed_plan.scale.source, (measured.cm_per_unit / parsed_plan.scale.cm_per_unit - 1.0).abs());
    // A few lengths may agree by chance, so they need the support of the other evidence.
    let is_trusted = match measured.support {
        0 | 1 if source == ScaleSource::Guessed => difference < MAX_GUESS_ERROR,
        0 | 1 => source != ScaleSource::PrintedSizes && difference < RELATIVE_TOLERANCE,
        2 => source != ScaleSource::PrintedSizes || difference < RELATIVE_TOLERANCE,
        _ => true,
    };
    if !is_trusted {
        return;
    }
    if source == ScaleSource::PrintedSizes && difference > RELATIVE_TOLERANCE {
        let message = format!(
            "The dimension lines and the printed room sizes differ by {:.0}%. Check one length.",
            difference * 100.0
        );
        parsed_plan.warnings.push(ImportWarning::from_message(message));
    }
    let detail = match measured.support {
        1 => "The scale is from one dimension line. Check one length.".to_owned(),
        count => format!("The scale is from {count} lengths on dimension lines or a scale bar."),
    };
    parsed_plan.scale = PlanScale { cm_per_unit: measured.cm_per_unit, source: ScaleSource::PrintedSizes, detail };
}

/// A warning for each indoor room that differs from the one area printed in it. A room with a divider is skipped, since the
/// area may be that of the whole open plan.
pub fn check_printed_areas(plan: &Outline, texts: &[TextLine], cm_per_unit: f64) -> Vec<ImportWarning> {
    let parse_area = |text: &TextLine| match parse_measurements(&text.text)[..] {
        [PrintedMeasurement::Area(area)] => Some(area / cm_per_unit.powi(2)),
        _ => None,
    };
    let check_room = |room: &OutlineRoom| {
        let inside = texts.iter().filter(|text| rings::contains_point(room, text.center));
        let [(text, printed)] = Vec::from_iter(inside.filter_map(|text| Some((text, parse_area(text)?))))[..] else {
            return None;
        };
        let has_divider = plan.open_boundaries.iter().any(|divider| {
            let center = rings::compute_midpoint(divider.segment);
            iter_edges(&rings::to_points(&room.polygon)).any(|edge| rings::measure_distance(edge, center) < 0.1)
        });
        // A printed area may leave out the fitted cupboards and the stairs.
        let fixtures = plan.fixtures.iter().filter(|it| {
            matches!(it.kind.as_str(), "built_in_wardrobe" | "stairs")
                && rings::contains_point(room, rings::find_point_in_ring(&it.polygon))
        });
        let gross = rings::compute_area(&room.polygon);
        let net = gross - fixtures.map(|it| rings::compute_area(&it.polygon)).sum::<f64>();
        let is_match = (net / MAX_AREA_RATIO..gross * MAX_AREA_RATIO).contains(&printed);
        let has_lost_comma = printed > gross * MIN_MISREAD_AREA_RATIO;
        let message = format!("It does not measure the printed {}.", text.text.trim_end_matches('.'));
        (!is_match && !has_divider && !has_lost_comma)
            .then(|| ImportWarning::new(WarningSubject::Room, text.center, message))
    };
    plan.rooms.iter().filter(|room| room.kind.as_deref() != Some("balcony")).filter_map(check_room).collect()
}

fn fit_to_room_sizes(parsed_plan: &mut ParsedPlan, texts: &[TextLine]) -> RoomMatches {
    let (rooms, guess) = (&parsed_plan.outline.rooms, parsed_plan.scale.cm_per_unit);
    let plausible = |cm_per_unit: &f64| (guess / MAX_SCALE_RATIO..guess * MAX_SCALE_RATIO).contains(cm_per_unit);
    let spans: Vec<[Vec<f64>; 2]> =
        rooms.iter().map(|room| measure_room_spans(room, &parsed_plan.outline.fixtures)).collect();
    let (mut evidence_list, mut room_area_scales, mut total_area_scales) = (Vec::new(), Vec::new(), Vec::new());
    let total: f64 = rooms
        .iter()
        .filter(|room| room.kind.as_deref() != Some("balcony"))
        .map(|room| rings::compute_area(&room.polygon))
        .sum();
    for text in texts {
        let room = rooms.iter().position(|room| rings::contains_point(room, text.center));
        for found in
            parse_measurements(&text.text).into_iter().take(MAX_PRINTED_SIZES.saturating_sub(evidence_list.len()))
        {
            match (found, room) {
                (PrintedMeasurement::Size(interpretations), Some(own)) => evidence_list.push(ScaleEvidence {
                    text,
                    room,
                    scales: compute_implied_scales(&interpretations, &spans[own], 1.0),
                }),
                // A small room's size is often printed outside it, so it is matched against every room with a lower
                // weight.
                (PrintedMeasurement::Size(interpretations), None) => {
                    evidence_list.push(ScaleEvidence {
                        text,
                        room,
                        scales: spans
                            .iter()
                            .flat_map(|spans| compute_implied_scales(&interpretations, spans, OUTSIDE_LABEL_WEIGHT))
                            .collect(),
                    });
                }
                (PrintedMeasurement::Area(area), room) => {
                    room_area_scales.extend(
                        room.map(|own| (area / rings::compute_area(&rooms[own].polygon)).sqrt()).filter(plausible),
                    );
                    total_area_scales.extend(Some((area / (total * GROSS_AREA_RATIO)).sqrt()).filter(plausible));
                }
            }
        }
    }
    room_area_scales.truncate(MAX_PRINTED_SIZES);
    let near = |scales: &[f64], cm_per_unit: f64| {
        scales
            .iter()
            .copied()
            .filter(|scale| (scale / cm_per_unit - 1.0).abs() < RELATIVE_TOLERANCE)
            .collect::<Vec<_>>()
    };
    let candidates =
        evidence_list.iter().flat_map(|evidence| &evidence.scales).map(|([a, b], _)| (a * b).sqrt()).filter(plausible);
    let support =
        |cm_per_unit: f64| evidence_list.iter().map(|evidence| evidence.find_best_match(cm_per_unit).1).sum::<f64>();
    let estimate = find_max_by_score(candidates.take(20 * MAX_PRINTED_SIZES), |cm_per_unit| {
        support(*cm_per_unit) + TOTAL_AREA_BONUS * near(&total_area_scales, *cm_per_unit).len().min(1) as f64
            - ESTIMATE_DEVIATION_PENALTY * (cm_per_unit / guess).ln().abs()
    });

    let by_areas = find_max_by_score(
        room_area_scales.iter().map(|cm_per_unit| near(&room_area_scales, *cm_per_unit)),
        |matching| matching.len() as f64,
    )
    .unwrap_or_default();
    let is_supported = |cm_per_unit: &f64| {
        let is_against_total = !total_area_scales.is_empty() && near(&total_area_scales, *cm_per_unit).is_empty();
        // One match among several printed sizes may be chance.
        let is_contested = by_areas.len() > 1 || is_against_total && evidence_list.len() > 2;
        support(*cm_per_unit) > if is_contested { MIN_SUPPORT_OVER_AREAS } else { MIN_SUPPORT }
    };

    if let Some(estimate) = estimate.filter(is_supported) {
        let matching: Vec<f64> =
            evidence_list.iter().flat_map(|evidence| near(&evidence.find_best_match(estimate).0, estimate)).collect();
        let cm_per_unit = (compute_quantile(matching.iter().copied(), 0.5).unwrap_or(estimate)
            + matching.iter().sum::<f64>() / matching.len() as f64)
            / 2.0;
        let is_match =
            |evidence: &ScaleEvidence| near(&evidence.find_best_match(cm_per_unit).0, cm_per_unit).len() == 2;
        let count = evidence_list.iter().filter(|evidence| is_match(evidence)).count();
        let detail =
            format!("The scale is from the printed sizes: {count} of {} match their rooms.", evidence_list.len());
        let mut mismatches: Vec<&ScaleEvidence> =
            evidence_list.iter().filter(|evidence| evidence.room.is_some()).collect();
        mismatches.retain(|evidence| {
            evidence_list.iter().all(|other| other.room != evidence.room || other.find_best_match(cm_per_unit).1 < 0.05)
        });
        mismatches.dedup_by_key(|evidence| evidence.room);
        parsed_plan.warnings.extend(mismatches.iter().map(|evidence| {
            let message = format!("It does not measure the printed {}.", evidence.text.text);
            ImportWarning::new(WarningSubject::Room, evidence.text.center, message)
        }));
        if count < 2 && evidence_list.len() > 3 {
            let message = "The printed sizes disagree with the drawing, so the scale may be wrong. Check one length.";
            parsed_plan.warnings.push(ImportWarning::from_message(message));
        }
        parsed_plan.scale = PlanScale { cm_per_unit, source: ScaleSource::PrintedSizes, detail };
        return RoomMatches::Sizes(count);
    }

    let (scales, detail) = if by_areas.len() > 1 || total_area_scales.is_empty() {
        (
            &by_areas,
            format!(
                "The scale is from the printed areas: {} of {} match their rooms.",
                by_areas.len(),
                room_area_scales.len()
            ),
        )
    } else {
        (
            &total_area_scales,
            "The scale is from the printed total area, so it may be a few percent out. Check one length.".to_owned(),
        )
    };
    if let Some(cm_per_unit) = compute_quantile(scales.iter().copied(), 0.5) {
        parsed_plan.scale = PlanScale { cm_per_unit, source: ScaleSource::PrintedAreas, detail };
    }
    RoomMatches::Areas(by_areas.len())
}

fn compute_implied_scales(
    interpretations: &[[f64; 2]],
    [widths, depths]: &[Vec<f64>; 2],
    weight: f64,
) -> Vec<([f64; 2], f64)> {
    let mut scales = Vec::new();
    for (i, width) in widths.iter().enumerate() {
        for (j, depth) in depths.iter().enumerate() {
            let weight = weight * PARTIAL_SPAN_WEIGHT.powi(i32::from(i > 0) + i32::from(j > 0));
            scales.extend(
                interpretations
                    .iter()
                    .flat_map(|[a, b]| [([a / width, b / depth], weight), ([b / width, a / depth], weight)]),
            );
        }
    }
    scales
}

/// Candidate widths and depths of `room`: its full extent first, then the distances between long opposite faces.
/// The front of a built-in wardrobe counts as a face.
fn measure_room_spans(room: &OutlineRoom, fixtures: &[OutlineFixture]) -> [Vec<f64>; 2] {
    let ring = rings::to_points(&room.polygon);
    let longest = find_max_by_score(iter_edges(&ring), |[from, to]| from.distance(*to))
        .map_or(DVec2::X, |[from, to]| (to - from).normalize_or(DVec2::X));
    let to_local = |point: &DVec2| DVec2::new(point.dot(longest), point.dot(longest.perp()));
    let ring: Vec<DVec2> = ring.iter().map(to_local).collect();
    let mut edges: Vec<[DVec2; 2]> = iter_edges(&ring).collect();
    for wardrobe in fixtures.iter().filter(|fixture| fixture.kind == "built_in_wardrobe") {
        if rings::contains_point(room, rings::find_point_in_ring(&wardrobe.polygon)) {
            edges.extend(iter_edges(
                &rings::to_points(&wardrobe.polygon).iter().rev().map(to_local).collect::<Vec<_>>(),
            ));
        }
    }
    let size = Bounds::from_points(ring.iter().copied()).get_size();
    [0, 1].map(|axis| {
        let faces =
            |sign: f64| edges.iter().filter(move |[from, to]| (*to - *from)[1 - axis] * sign > size[1 - axis] * 0.25);
        let mut spans = vec![size[axis]];
        for span in faces(1.0).flat_map(|a| faces(-1.0).map(move |b| (a[0] + a[1] - b[0] - b[1])[axis].abs() / 2.0)) {
            if span > size[axis] * 0.4 && spans.iter().all(|known| (known / span - 1.0).abs() > 0.02) {
                spans.push(span);
            }
        }
        spans
    })
}
