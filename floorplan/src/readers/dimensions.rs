//! Measures the scale from dimension lines and scale bars.

use std::sync::LazyLock;

use glam::DVec2;
use image::GrayImage;
use regex::Regex;

use super::{rings, text::TextLine};

/// A darker pixel is ink.
const MAX_INK_INTENSITY: u8 = 205;
/// How far a dimension line may lie from the center of its text.
const MAX_LINE_OFFSET_CM: f64 = 55.0;
/// A thicker line is a wall.
const MAX_LINE_THICKNESS_CM: f64 = 7.0;
const MIN_TICK_LENGTH_CM: f64 = 5.0;
/// A shorter span is too imprecise to use.
const MIN_SPAN_PX: f64 = 40.0;
/// How far the text may lie from the middle of its span, as a fraction of the span.
const MAX_OFF_CENTER_FRACTION: f64 = 0.06;
/// Measurements agree within this fraction, plus one pixel.
const RELATIVE_TOLERANCE: f64 = 0.012;
/// The largest accepted ratio, in either direction, between a measurement and the door-based estimate.
pub const MAX_SCALE_RATIO: f64 = 1.6;
const MAX_NUMBERS: usize = 300;

static METRIC_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\d{1,5}(?:[.,]\d{1,3})?)(mm|cm|m|metres|meters|ft|feet)?$").expect("the pattern is a constant")
});
static IMPERIAL_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^(\d{1,3})['’′]-?(?:(\d{1,2})["”″']*)?$"#).expect("the pattern is a constant"));

pub struct MeasuredScale {
    pub cm_per_unit: f64,
    /// The number of printed lengths that agree with it.
    pub support: usize,
}

/// One printed length and one span in the image that it may label.
struct Measurement {
    text_index: usize,
    length_cm: f64,
    span_px: f64,
}

/// Every length in centimeters that `text` may mean, if it is one number.
fn parse_lengths(text: &str) -> Vec<f64> {
    let text: String = text.to_lowercase().split_whitespace().collect();
    let to_number =
        |found: Option<regex::Match>| found.and_then(|it| it.as_str().replace(',', ".").parse().ok()).unwrap_or(0.0);
    if let Some(groups) = IMPERIAL_PATTERN.captures(&text) {
        return vec![to_number(groups.get(1)) * 30.48 + to_number(groups.get(2)) * 2.54];
    }
    let Some(groups) = METRIC_PATTERN.captures(&text) else { return Vec::new() };
    let units_cm: &[f64] = match groups.get(2).map(|unit| unit.as_str()) {
        None => &[0.1, 1.0, 100.0],
        Some("mm") => &[0.1],
        Some("cm") => &[1.0],
        Some("ft" | "feet") => &[30.48],
        Some(_) => &[100.0],
    };
    units_cm.iter().map(|unit| unit * to_number(groups.get(1))).collect()
}

/// The image around one text, with `along` as the direction of its dimension line.
struct LineProbe<'a> {
    image: &'a GrayImage,
    center: DVec2,
    along: DVec2,
    cm_per_px: f64,
}

impl LineProbe<'_> {
    fn is_ink(&self, column: i32, row: i32) -> bool {
        let point = self.center + self.along.rotate(DVec2::new(column.into(), row.into()));
        point.min_element() >= 0.0
            && self
                .image
                .get_pixel_checked(point.x as u32, point.y as u32)
                .is_some_and(|pixel| pixel[0] < MAX_INK_INTENSITY)
    }

    fn to_pixels(&self, length_cm: f64) -> i32 {
        (length_cm / self.cm_per_px).ceil().min(200.0) as i32
    }

    /// The length of ink across the line at `column`, following strokes that lean by `slope` columns per row.
    fn measure_stroke(&self, column: i32, row: i32, slope: i32) -> i32 {
        let measure = |sign: i32| {
            (1..40).take_while(|step| self.is_ink(column + step * sign * slope, row + step * sign)).count() as i32
        };
        measure(1) + measure(-1) + 1
    }

    /// Follows a thin line from `start`, and returns the distance from the text of each tick on it, and of its end.
    fn find_ticks(&self, start: i32, mut row: i32, sign: i32) -> Vec<f64> {
        let (mut strokes, first_row) = (Vec::new(), row);
        for column in (start..).map(|distance| distance * sign) {
            // A scanned line drifts by a row now and then.
            let is_within_drift = |next: &i32| (next - first_row).abs() <= 1 + column.abs() / 80;
            let Some(next) =
                [row, row + 1, row - 1].into_iter().filter(is_within_drift).find(|next| self.is_ink(column, *next))
            else {
                break;
            };
            row = next;
            strokes
                .push([0, 1, -1].map(|slope| self.measure_stroke(column, row, slope)).into_iter().max().unwrap_or(0));
        }
        let thickness =
            rings::compute_quantile(strokes.iter().map(|stroke| f64::from(*stroke)), 0.4).unwrap_or(0.0) as i32;
        if strokes.len() < 10 || thickness > self.to_pixels(MAX_LINE_THICKNESS_CM).max(4) {
            return Vec::new();
        }
        let min_stroke = thickness + self.to_pixels(MIN_TICK_LENGTH_CM).max(3);
        let (mut ticks, mut position) = (Vec::new(), 0);
        for run in strokes.chunk_by(|a, b| (*a >= min_stroke) == (*b >= min_stroke)) {
            if let Some(peak) = run.iter().max().filter(|peak| **peak >= min_stroke) {
                let columns: Vec<usize> = (0..run.len()).filter(|index| run[*index] >= peak - 1).collect();
                let middle = columns.iter().sum::<usize>() as f64 / columns.len() as f64;
                // A wide run is a wall that the line measures to.
                ticks
                    .push(position as f64 + if columns.len() as i32 > min_stroke { columns[0] as f64 } else { middle });
            }
            position += run.len();
        }
        ticks.truncate(4);
        ticks.push(strokes.len() as f64 - 0.5);
        ticks.iter().map(|tick| tick + f64::from(start)).collect()
    }

    /// The spans between ticks that the text is centered on, along each line beside it or interrupted by it.
    fn list_spans(&self) -> Vec<f64> {
        let (max_offset, mut spans) = (self.to_pixels(MAX_LINE_OFFSET_CM), Vec::new());
        for row in -max_offset..=max_offset {
            let [left, right] = [-1, 1].map(|sign| {
                let max_gap = if row.abs() * 6 <= max_offset { 2 * max_offset } else { 0 };
                let start = (0..=max_gap)
                    .find(|start| (0..max_offset.max(10)).all(|step| self.is_ink((start + step) * sign, row)));
                start.map(|start| self.find_ticks(start, row, sign)).unwrap_or_default()
            });
            let pairs =
                left.iter().flat_map(|left| right.iter().map(move |right| (left + right, (left - right).abs() / 2.0)));
            let centered =
                pairs.filter(|(span, off_center)| *span > MIN_SPAN_PX && *off_center < span * MAX_OFF_CENTER_FRACTION);
            spans.extend(rings::find_max_by_score(centered, |(span, _)| -span).map(|(span, _)| span));
        }
        spans
    }
}

/// Returns the best scale within a factor of `max_ratio` of `estimate`, which is in centimeters per pixel.
pub fn measure_scale(image: &GrayImage, texts: &[TextLine], estimate: f64, max_ratio: f64) -> Option<MeasuredScale> {
    let numbers = texts.iter().map(|text| (text.center, parse_lengths(&text.text)));
    let numbers: Vec<_> = numbers.filter(|(_, lengths)| !lengths.is_empty()).take(MAX_NUMBERS).collect();
    let zeros: Vec<DVec2> =
        numbers.iter().filter(|(_, lengths)| lengths[0] == 0.0).map(|(center, _)| *center).take(8).collect();
    let mut measurements = Vec::new();
    for (text_index, (center, lengths)) in numbers.iter().enumerate() {
        let list_spans =
            |along| LineProbe { image, center: center.floor() + 0.5, along, cm_per_px: estimate }.list_spans();
        // The numbers of a scale bar are in one row with its zero.
        let from_zero = zeros.iter().map(|zero| (*center - *zero).abs()).filter(|offset| offset.min_element() < 4.0);
        let bar_spans = from_zero.map(DVec2::max_element).filter(|span| *span > MIN_SPAN_PX);
        for span_px in [DVec2::X, DVec2::Y].into_iter().flat_map(list_spans).chain(bar_spans) {
            let is_plausible = |length: &&f64| (*length / span_px / estimate).ln().abs() < max_ratio.ln();
            measurements.extend(lengths.iter().filter(is_plausible).map(|length| Measurement {
                text_index,
                length_cm: *length,
                span_px,
            }));
        }
    }
    let list_agreeing = |scale: f64| {
        let compute_error = |it: &Measurement| (it.length_cm / scale - it.span_px).abs();
        let per_text = measurements.chunk_by(|a, b| a.text_index == b.text_index);
        let nearest = per_text.filter_map(|own| rings::find_max_by_score(own, |it| -compute_error(it)));
        nearest.filter(|it| compute_error(it) < it.span_px * RELATIVE_TOLERANCE + 1.0).collect::<Vec<_>>()
    };
    let groups = measurements.iter().map(|it| list_agreeing(it.length_cm / it.span_px));
    let best = rings::find_max_by_score(groups, |group| group.iter().map(|it| it.span_px.sqrt()).sum())?;
    let (length_cm, span_px) =
        best.iter().fold((0.0, 0.0), |(length, span), it| (length + it.length_cm, span + it.span_px));
    Some(MeasuredScale { cm_per_unit: length_cm / span_px, support: best.len() })
}
