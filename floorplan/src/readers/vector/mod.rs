//! Reads vector drawings. Each is rasterized and segmented, and then its exact lines position the walls and its text
//! names the rooms.

pub mod dxf;
pub mod pdf;
mod render_budget;
pub mod svg;

use alcove_geometry::primitives::polygon::iter_edges;
use geo::Validation;
use glam::DVec2;
use image::GrayImage;

use super::{ParsedPlan, PlanFormat, ReadError, ReadOptions, check_count, limits, raster, rings, text::TextLine};
use crate::outline::{OutlinePoint, parse_purpose};

/// The longer side of the rasterized drawing.
const RASTER_SIDE_PX: f64 = 2000.0;
/// The maximum distance that a traced face moves to reach a drawn line.
const SNAP_DISTANCE_CM: f64 = 5.0;
/// A longer line of text is a note, not a room's name or size.
const MAX_LABEL_BYTES: usize = 200;
const MAX_LABELS: usize = 20_000;

/// A drawing's exact lines and text, in the pixels of its rasterized image.
#[derive(Default)]
struct VectorContent {
    lines: Vec<[DVec2; 2]>,
    texts: Vec<TextLine>,
}

impl VectorContent {
    /// A stroke over 5 pixels wide is a wall, so both of its edges are added instead of its center line.
    fn add_line(&mut self, from: DVec2, to: DVec2, width: f64) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        if width > 5.0 {
            self.lines.extend([[from + side, to + side], [from - side, to - side]]);
        } else {
            self.lines.push([from, to]);
        }
    }

    fn add_text(&mut self, text: &str, at: DVec2) {
        let is_on_page = at.cmpge(DVec2::ZERO).all() && at.cmple(DVec2::splat(RASTER_SIDE_PX)).all();
        if is_on_page && (1..=MAX_LABEL_BYTES).contains(&text.trim().len()) {
            self.texts.push(TextLine { text: text.trim().to_owned(), center: at });
        }
    }

    fn check_counts(&self) -> Result<(), ReadError> {
        check_count(self.lines.len(), limits::MAX_ENTITIES, "lines")?;
        check_count(self.texts.len(), MAX_LABELS, "lines of text")
    }

    fn extract_snapped_geometry(
        &self,
        format: PlanFormat,
        image: GrayImage,
        options: &ReadOptions,
    ) -> Result<ParsedPlan, ReadError> {
        self.check_counts()?;
        let (mut parsed_plan, _) = raster::extract_geometry(format, image, Some(&self.texts), options)?;
        self.snap_rooms(&mut parsed_plan);
        Ok(parsed_plan)
    }

    fn snap_rooms(&self, parsed_plan: &mut ParsedPlan) {
        let max_distance = SNAP_DISTANCE_CM / parsed_plan.scale.cm_per_unit;
        // The plan may have been rotated to make its text upright.
        let to_plan = parsed_plan.to_original.inverse();
        let long_lines = self.lines.iter().filter(|[from, to]| from.distance(*to) > max_distance);
        let lines: Vec<[DVec2; 2]> = long_lines.map(|line| line.map(|end| to_plan.transform_point2(end))).collect();
        parsed_plan.outline.rooms.iter_mut().for_each(|room| snap_to_lines(&mut room.polygon, &lines, max_distance));
    }

    /// Reads a PDF or SVG page. A scan is read as an image, and OCR is used if the page has no usable text.
    fn read_page(
        self,
        format: PlanFormat,
        mut image: GrayImage,
        options: &ReadOptions,
    ) -> Result<ParsedPlan, ReadError> {
        let has_labels = self
            .texts
            .iter()
            .any(|text| parse_purpose(&text.text).is_some() || !super::parse_measurements(&text.text).is_empty());
        if self.lines.len() < 8 && !has_labels {
            return raster::read_image(format, image, options);
        }
        raster::preprocess::normalize_background(&mut image);
        self.check_counts()?;
        let (mut parsed_plan, texts) =
            raster::extract_geometry(format, image, has_labels.then_some(&self.texts), options)?;
        self.snap_rooms(&mut parsed_plan);
        raster::apply_labels(&mut parsed_plan, &texts);
        Ok(parsed_plan)
    }
}

/// Converts premultiplied RGBA with an opaque white background to grayscale.
fn to_grayscale(width: u32, height: u32, rgba: &[u8]) -> Result<GrayImage, ReadError> {
    let intensities = rgba
        .chunks_exact(4)
        .map(|pixel| ((u32::from(pixel[0]) * 2 + u32::from(pixel[1]) * 7 + u32::from(pixel[2])) / 10) as u8);
    GrayImage::from_vec(width, height, intensities.collect())
        .ok_or_else(|| ReadError::from_cause("the page could not be drawn"))
}

/// Moves each edge of `ring` onto the drawn line within `max_distance` that covers most of it.
fn snap_to_lines(ring: &mut Vec<OutlinePoint>, lines: &[[DVec2; 2]], max_distance: f64) {
    let faces: Vec<[DVec2; 2]> = iter_edges(&rings::to_points(ring))
        .map(|face| find_matching_line(face, lines, max_distance).unwrap_or(face))
        .collect();
    let corner = |(before, face): (&[DVec2; 2], &[DVec2; 2])| {
        let (a, b) = ((before[1] - before[0]).normalize_or_zero(), (face[1] - face[0]).normalize_or_zero());
        let crossing = before[1] + a * (face[0] - before[1]).perp_dot(b) / a.perp_dot(b);
        if crossing.distance(face[0]) < max_distance * 4.0 { crossing } else { before[1].midpoint(face[0]) }
    };
    let snapped = rings::from_points(faces.iter().cycle().skip(faces.len().saturating_sub(1)).zip(&faces).map(corner));
    if rings::to_geo_polygon(&snapped).is_valid() {
        *ring = snapped;
    }
}

fn find_matching_line([from, to]: [DVec2; 2], lines: &[[DVec2; 2]], max_distance: f64) -> Option<[DVec2; 2]> {
    let (along, length) = ((to - from).try_normalize()?, from.distance(to));
    let parallel_lines = lines.iter().filter_map(|[a, b]| {
        let direction = (*b - *a).normalize();
        let offset = (*a - from.midpoint(to)).reject_from_normalized(direction).dot(along.perp());
        let [start, end] = [a, b].map(|end| (*end - from).dot(along).clamp(0.0, length));
        (direction.perp_dot(along).abs() < 0.04 && offset.abs() < max_distance && start != end).then_some((
            *a,
            direction,
            offset,
            (end - start).abs(),
        ))
    });
    let parallel_lines: Vec<_> = parallel_lines.take(200).collect();
    let covered = |offset: f64| {
        parallel_lines
            .iter()
            .filter(|other| (other.2 - offset).abs() < 0.05)
            .map(|other| other.3)
            .sum::<f64>()
            .min(length)
    };
    let (on, direction, offset, _) =
        rings::find_max_by_score(&parallel_lines, |line| covered(line.2) * (1.2 - line.2.abs() / max_distance))?;
    (covered(*offset) > length * 0.2).then(|| [from, to].map(|end| *on + (end - *on).project_onto(*direction)))
}
