//! Flattens a DXF's entities, including block references, into polylines and text lines.

use std::{collections::BTreeMap, f64::consts::TAU, sync::LazyLock};

use dxf::{
    entities::{Entity, EntityType, Spline},
    enums::{HorizontalTextJustification, VerticalTextJustification},
};
use glam::{DAffine2, DVec2};
use regex::Regex;

use super::source::{FILL_LINE_TYPE, HiddenLayers, decode_escapes};
use crate::readers::{ReadError, check_count, limits, text::TextLine};

const MAX_BLOCK_DEPTH: usize = 12;
/// In multiples of a text's height.
const CHARACTER_WIDTH: f64 = 0.75;
const LINE_SPACING: f64 = 1.6;
/// A text with more words is a note, of which only the first line may be a room's name.
const MAX_LABEL_WORDS: usize = 8;

/// Inline formatting codes of TEXT and MTEXT, such as font changes and underlines.
static FORMAT_CODE_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%%[uUoO]|\\[ACFHQTWacfhpqtw][^;\\]*;|\\[LlOoKkS]|[{}^;]").expect("the pattern is a constant")
});

pub struct StrokedPolyline<'a> {
    pub layer: &'a str,
    pub points: Vec<DVec2>,
    pub width: f64,
    /// Whether `points` bound an area that is filled by the even-odd rule.
    pub is_filled: bool,
}

/// Where a text lies. `alignment` is the position of `anchor` in the text's box, from 0 to 1 rightward and downward.
struct TextPlacement {
    anchor: DVec2,
    height: f64,
    direction: DVec2,
    alignment: DVec2,
}

impl TextPlacement {
    /// For TEXT and ATTRIB, whose second point counts unless they are aligned left on the baseline.
    fn from_justification(
        points: [&dxf::Point; 2],
        height: f64,
        degrees: f64,
        justification: (HorizontalTextJustification, VerticalTextJustification),
    ) -> Self {
        let [first, second] = points.map(to_vector);
        let (anchor, x) = match justification {
            (HorizontalTextJustification::Left, VerticalTextJustification::Baseline) => (first, 0.0),
            _ if second == DVec2::ZERO => (first, 0.0),
            (HorizontalTextJustification::Left, _) => (second, 0.0),
            (HorizontalTextJustification::Right, _) => (second, 1.0),
            (HorizontalTextJustification::Aligned | HorizontalTextJustification::Fit, _) => {
                (first.midpoint(second), 0.5)
            }
            _ => (second, 0.5),
        };
        Self { anchor, height, direction: DVec2::from_angle(degrees.to_radians()), alignment: DVec2::new(x, 0.5) }
    }
}

/// In the drawing's units, with y down.
#[derive(Default)]
pub struct FlattenedDrawing<'a> {
    pub strokes: Vec<StrokedPolyline<'a>>,
    pub texts: Vec<TextLine>,
    blocks: BTreeMap<String, &'a dxf::Block>,
    hidden_layers: HiddenLayers,
    entity_count: usize,
}

pub fn flatten_drawing(drawing: &dxf::Drawing, hidden_layers: HiddenLayers) -> Result<FlattenedDrawing<'_>, ReadError> {
    let mut flattened = FlattenedDrawing {
        blocks: drawing.blocks().map(|block| (block.name.to_lowercase(), block)).collect(),
        hidden_layers,
        ..FlattenedDrawing::default()
    };
    for entity in drawing.entities().filter(|entity| !entity.common.is_in_paper_space) {
        flattened.add_entity(entity, DAffine2::from_scale(DVec2::new(1.0, -1.0)), "0", 0)?;
    }
    flattened.strokes.retain(|stroke| stroke.points.iter().all(|point| point.is_finite()));
    Ok(flattened)
}

fn to_vector(point: &dxf::Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}

impl<'a> FlattenedDrawing<'a> {
    fn add_entity(
        &mut self,
        entity: &'a Entity,
        transform: DAffine2,
        outer_layer: &'a str,
        depth: usize,
    ) -> Result<(), ReadError> {
        self.entity_count += 1 + entity.common.layer.len() / 256;
        check_count(self.entity_count, limits::MAX_ENTITIES, "entities")?;
        let layer = if entity.common.layer == "0" { outer_layer } else { entity.common.layer.as_str() };
        let layer_key = layer.to_lowercase();
        let is_off = self.hidden_layers.off.contains(&layer_key);
        // The contents of a block have layers of their own, which only freezing overrides.
        let is_block = matches!(entity.specific, EntityType::Insert(_));
        if !entity.common.is_visible || self.hidden_layers.frozen.contains(&layer_key) || is_off && !is_block {
            return Ok(());
        }
        // A negative z in the extrusion direction mirrors the entity's x axis.
        let facing = |normal: &dxf::Vector| {
            transform * DAffine2::from_scale(DVec2::new(if normal.z < 0.0 { -1.0 } else { 1.0 }, 1.0))
        };
        let round = |center, radius, from: f64, to: f64| {
            sample_arc(
                to_vector(center),
                DVec2::from_angle(from.to_radians()) * radius,
                compute_sweep(from.to_radians(), to.to_radians()),
            )
        };
        let (transform, points, width) = match &entity.specific {
            EntityType::Line(line) => (transform, vec![to_vector(&line.p1), to_vector(&line.p2)], 0.0),
            EntityType::Arc(it) => {
                (facing(&it.normal), round(&it.center, it.radius, it.start_angle, it.end_angle), 0.0)
            }
            EntityType::Circle(it) => (facing(&it.normal), round(&it.center, it.radius, 0.0, 0.0), 0.0),
            EntityType::Ellipse(it) => {
                let major = DVec2::new(it.major_axis.x, it.major_axis.y);
                let local_transform = DAffine2::from_cols(
                    major,
                    major.perp() * it.minor_axis_ratio * it.normal.z.signum(),
                    to_vector(&it.center),
                );
                (
                    transform * local_transform,
                    sample_arc(
                        DVec2::ZERO,
                        DVec2::from_angle(it.start_parameter),
                        compute_sweep(it.start_parameter, it.end_parameter),
                    ),
                    0.0,
                )
            }
            EntityType::LwPolyline(it) => {
                let corners = it.vertices.iter().map(|corner| (DVec2::new(corner.x, corner.y), corner.bulge));
                (facing(&it.extrusion_direction), sample_polyline(corners.collect(), it.is_closed()), it.constant_width)
            }
            EntityType::Polyline(it) => (
                facing(&it.normal),
                sample_polyline(
                    it.vertices().map(|corner| (to_vector(&corner.location), corner.bulge)).collect(),
                    it.is_closed(),
                ),
                0.0,
            ),
            EntityType::Spline(spline) => (transform, sample_spline(spline), 0.0),
            // The third and fourth corners of a SOLID are in zigzag order.
            EntityType::Solid(it) => {
                let corners = [&it.first_corner, &it.second_corner, &it.fourth_corner, &it.third_corner];
                (facing(&it.extrusion_direction), corners.map(to_vector).into(), 0.0)
            }
            EntityType::Text(it) => {
                let justification = (it.horizontal_text_justification, it.vertical_text_justification);
                let points = [&it.location, &it.second_alignment_point];
                let placement = TextPlacement::from_justification(points, it.text_height, it.rotation, justification);
                return self.add_text(&it.value, placement, facing(&it.normal));
            }
            EntityType::MText(it) => {
                let index = it.attachment_point as i32 - 1;
                let placement = TextPlacement {
                    anchor: to_vector(&it.insertion_point),
                    height: it.initial_text_height,
                    direction: DVec2::new(it.x_axis_direction.x, it.x_axis_direction.y).normalize_or(DVec2::X),
                    alignment: DVec2::new((index % 3).into(), (index / 3).into()) / 2.0,
                };
                return self.add_text(&(it.extended_text.concat() + &it.text), placement, transform);
            }
            EntityType::Insert(insert) => {
                for it in insert.attributes().filter(|attribute| !attribute.is_invisible() && !is_off) {
                    let justification = (it.horizontal_text_justification, it.vertical_text_justification);
                    let points = [&it.location, &it.second_alignment_point];
                    let placement =
                        TextPlacement::from_justification(points, it.text_height, it.rotation, justification);
                    self.add_text(&it.value, placement, transform)?;
                }
                let Some(block) =
                    self.blocks.get(&insert.name.to_lowercase()).copied().filter(|_| depth < MAX_BLOCK_DEPTH)
                else {
                    return Ok(());
                };
                let scale = DVec2::new(insert.x_scale_factor, insert.y_scale_factor);
                let local_transform = DAffine2::from_scale_angle_translation(
                    scale,
                    insert.rotation.to_radians(),
                    to_vector(&insert.location),
                );
                let transform = facing(&insert.extrusion_direction)
                    * local_transform
                    * DAffine2::from_translation(-to_vector(&block.base_point));
                return block.entities.iter().try_for_each(|inner| self.add_entity(inner, transform, layer, depth + 1));
            }
            _ => return Ok(()),
        };
        self.entity_count += points.len() / 16;
        check_count(self.entity_count, limits::MAX_ENTITIES, "entities")?;
        self.strokes.push(StrokedPolyline {
            layer,
            width,
            is_filled: entity.common.line_type_name == FILL_LINE_TYPE
                || matches!(entity.specific, EntityType::Solid(_)),
            points: points.into_iter().map(|point| transform.transform_point2(point)).collect(),
        });
        Ok(())
    }

    fn add_text(&mut self, text: &str, placement: TextPlacement, transform: DAffine2) -> Result<(), ReadError> {
        self.entity_count += text.len() / 64;
        let TextPlacement { anchor, height, direction, alignment } = placement;
        let text = FORMAT_CODE_PATTERN.replace_all(&decode_escapes(text), "").replace("\\~", " ");
        let lines: Vec<&str> = text.split("\\P").map(str::trim).collect();
        let is_word = |word: &&str| word.chars().filter(|character| character.is_alphabetic()).count() > 1;
        let is_note = lines.iter().flat_map(|line| line.split(' ')).filter(is_word).count() > MAX_LABEL_WORDS;
        for (index, line) in lines.iter().enumerate().take(if is_note { 1 } else { lines.len() }) {
            let width = line.chars().count() as f64 * CHARACTER_WIDTH;
            let depth = (index as f64 + 0.5 - alignment.y * lines.len() as f64) * LINE_SPACING;
            let center = anchor + direction.rotate(DVec2::new((0.5 - alignment.x) * width, -depth) * height);
            self.texts.push(TextLine { text: (*line).to_owned(), center: transform.transform_point2(center) });
        }
        check_count(self.texts.len(), limits::MAX_ENTITIES / 10, "texts")
    }
}

pub fn compute_sweep(from: f64, to: f64) -> f64 {
    TAU - (from - to).rem_euclid(TAU)
}

pub fn sample_arc(center: DVec2, start: DVec2, sweep: f64) -> Vec<DVec2> {
    let steps = (sweep.abs() / 0.2).ceil().clamp(1.0, 32.0);
    (0..=steps as u32).map(|step| center + DVec2::from_angle(sweep * f64::from(step) / steps).rotate(start)).collect()
}

/// Samples a polyline with arcs. A vertex's bulge is the tangent of a quarter of the following arc's angle.
pub fn sample_polyline(mut corners: Vec<(DVec2, f64)>, closed: bool) -> Vec<DVec2> {
    corners.extend(corners.first().copied().filter(|_| closed));
    let mut points: Vec<DVec2> = corners.first().map(|(at, _)| *at).into_iter().collect();
    for pair in corners.windows(2) {
        let ((from, bulge), (to, _)) = (pair[0], pair[1]);
        if bulge.abs() < 1e-4 {
            points.push(to);
        } else {
            let center = from.midpoint(to) + (to - from).perp() * (1.0 - bulge * bulge) / (4.0 * bulge);
            points.extend(sample_arc(center, from - center, 4.0 * bulge.atan()).into_iter().skip(1));
        }
    }
    points
}

/// Samples each span by de Boor's algorithm.
fn sample_spline(spline: &Spline) -> Vec<DVec2> {
    let (degree, knots, controls) =
        (spline.degree_of_curve.clamp(1, 7) as usize, &spline.knot_values, &spline.control_points);
    if controls.len() <= degree || knots.len() != controls.len() + degree + 1 {
        return spline.fit_points.iter().map(to_vector).collect();
    }
    let at = |span: usize, fraction: f64| {
        let parameter = knots[span] + (knots[span + 1] - knots[span]) * fraction;
        let mut points: Vec<DVec2> = controls[span - degree..=span].iter().map(to_vector).collect();
        for round in 1..=degree {
            for index in (round..=degree).rev() {
                let (low, high) = (knots[index + span - degree], knots[index + 1 + span - round]);
                points[index] = points[index - 1].lerp(points[index], (parameter - low) / (high - low));
            }
        }
        points[degree]
    };
    let spans = (degree..controls.len()).filter(|span| knots[span + 1] > knots[*span]);
    spans.flat_map(|span| [0.0, 0.25, 0.5, 0.75, 1.0].map(|fraction| at(span, fraction))).collect()
}
