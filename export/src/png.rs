//! Rasterizes the plan, optionally with id labels and rulers for an agent, and encodes images.

use alcove_geometry::primitives::{footprint::compute_footprint, polygon::Bounds};
use alcove_scene::WallKind;
use alcove_shapes::plan::{self, ColorRole, Contour, Drawing, DrawingLayer, LineStyle, TextPrimitive};
use glam::DVec2;
use image::{
    ExtendedColorType, ImageEncoder,
    codecs::{
        jpeg::JpegEncoder,
        png::{CompressionType, FilterType, PngEncoder},
    },
};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg,
};

use super::{ExportError, ExportScope, system_fonts::FallbackFontResolver, typeface::FontFace};
use crate::page_layout::{compute_bounds, count_grid_columns, draw_north_arrow, tile_levels};

/// The longer side of a one-level plan image. Vision models downscale anything much larger.
const LEVEL_PIXELS: f64 = 1500.0;
/// The longer side of an image of several levels.
const MAX_PIXELS: f64 = 3000.0;
/// Text of a smaller size is illegible, and shaping it would take most of the time for a very large plan.
const MIN_TEXT_PIXELS: f64 = 2.5;

/// Rasterizes SVG `elements`, in pixel coordinates, on an off-white background.
pub fn rasterize_svg(elements: &str, width: u32, height: u32) -> Result<Pixmap, ExportError> {
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{elements}</svg>"#);
    let resolvers = usvg::Resolvers { font: &FallbackFontResolver, ..Default::default() };
    let tree = usvg::Tree::from_str(&svg, &Default::default(), &resolvers).map_err(ExportError::from_write_error)?;
    let mut pixmap =
        Pixmap::new(width, height).ok_or_else(|| ExportError::from_write_error("the picture has no size"))?;
    pixmap.fill(resvg::tiny_skia::Color::from_rgba8(0xff, 0xfd, 0xf9, 0xff));
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    Ok(pixmap)
}

/// Returns `drawing` as an SVG group, scaled and centered to fit `frame` (in pixels).
pub fn fit_to_frame(drawing: &Drawing, frame: Bounds) -> String {
    let bounds = compute_bounds(drawing);
    let zoom = (frame.get_size() / bounds.get_size().max(DVec2::ONE)).min_element();
    let shift = frame.get_center() - bounds.get_center() * zoom;
    format!(
        r#"<g transform="translate({} {}) scale({zoom})">{}</g>"#,
        shift.x,
        shift.y,
        drawing.to_svg_at_scale(4.6 / zoom)
    )
}

fn to_rgb_bytes(pixmap: &Pixmap) -> Vec<u8> {
    let pixels = pixmap.data().as_chunks::<4>().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
    pixels.collect::<Vec<_>>().into_flattened()
}

pub fn encode_png(pixmap: &Pixmap) -> Result<Vec<u8>, ExportError> {
    encode_rgb_png(&to_rgb_bytes(pixmap), pixmap.width(), pixmap.height())
}

pub fn encode_picture(picture: &image::RgbImage) -> Result<Vec<u8>, ExportError> {
    encode_rgb_png(picture, picture.width(), picture.height())
}

fn encode_rgb_png(pixels: &[u8], width: u32, height: u32) -> Result<Vec<u8>, ExportError> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(2), FilterType::Up);
    encoder.write_image(pixels, width, height, ExtendedColorType::Rgb8).map_err(ExportError::from_write_error)?;
    Ok(bytes)
}

pub fn encode_jpeg(pixmap: &Pixmap) -> Result<Vec<u8>, ExportError> {
    let mut bytes = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut bytes, 82);
    encoder
        .write_image(&to_rgb_bytes(pixmap), pixmap.width(), pixmap.height(), ExtendedColorType::Rgb8)
        .map_err(ExportError::from_write_error)?;
    Ok(bytes)
}

/// Draws every level of `scope`. `ids` adds the labels and rulers that an agent needs.
pub fn render_plan(scope: &ExportScope, ids: bool) -> Result<Pixmap, ExportError> {
    let label_size = |level: &str| plan::compute_text_size(&scope.plan, level) * 0.64;
    let column_count = count_grid_columns(scope);
    let longer_side = (LEVEL_PIXELS * column_count as f64).min(MAX_PIXELS);
    let mut drawing = tile_levels(scope, column_count, |level| {
        let mut drawing = scope.draw_level(level);
        let bounds = compute_bounds(&drawing);
        let min_text_size = MIN_TEXT_PIXELS * bounds.get_size().max_element() / longer_side;
        drawing.primitives.retain(
            |(_, mark)| !matches!(mark, plan::DrawingPrimitive::TextPrimitive(text) if text.size < min_text_size),
        );
        if ids && label_size(level) >= min_text_size {
            drawing.primitives.retain(|(layer, mark)| {
                *layer != DrawingLayer::Flooring
                    || matches!(mark, plan::DrawingPrimitive::PathPrimitive(path) if path.fill.is_some())
            });
            let tags = draw_id_labels(scope, level, &drawing, label_size(level));
            drawing.append(tags);
            drawing.append(draw_rulers(bounds, label_size(level)));
        }
        drawing
    });
    let (bounds, size) = (compute_bounds(&drawing), label_size(scope.get_main_level()));
    drawing.append(
        draw_north_arrow(scope.home.settings.north, size * 1.5)
            .transform(bounds.max + DVec2::new(size * 2.5, -size * 2.0), 0.0),
    );
    if let Some(note) = scope.get_fallback_note() {
        let size = size.min(bounds.get_size().x / FontFace::from_weight(false).measure_width(note));
        drawing.add_text(
            DrawingLayer::Notes,
            TextPrimitive::new(note, DVec2::new(bounds.get_center().x, bounds.max.y + size * 2.0), size),
        );
    }
    let extent = compute_bounds(&drawing).get_size();
    let pixels = (extent / extent.max_element() * longer_side).round().max(DVec2::splat(120.0));
    rasterize_svg(
        &fit_to_frame(&drawing, Bounds { min: DVec2::splat(24.0), max: pixels - 24.0 }),
        pixels.x as u32,
        pixels.y as u32,
    )
}

/// Draws non-overlapping id labels for items and openings, and wall names if the scope is one room.
fn draw_id_labels(scope: &ExportScope, level: &str, drawing: &Drawing, size: f64) -> Drawing {
    let mut labels: Vec<(String, DVec2)> = Vec::new();
    let mut items: Vec<_> = scope.home.items.iter().filter(|(_, item)| item.level == level).collect();
    items.sort_by_key(|(_, item)| Bounds::from_points(compute_footprint(item)).get_size().element_product() as i64);
    labels.extend(items.iter().map(|(id, item)| (id.to_string(), item.at.to_vec2())));
    let openings = scope.plan.openings.iter().filter(|opening| opening.level == level);
    labels.extend(openings.map(|opening| (opening.id.to_string(), opening.get_center())));
    let runs = scope.plan.rooms.iter().filter(|_| scope.room.is_some()).flat_map(|room| &room.runs);
    for run in runs.filter(|run| run.kind == WallKind::Solid && run.get_length() > 500.0) {
        labels.push((
            format!("{} wall", run.name),
            run.get_point_at(run.get_length() * 0.3) - run.get_inward_normal() * size,
        ));
    }

    let names = drawing.primitives.iter().filter(|(layer, _)| *layer == DrawingLayer::Names);
    let mut occupied: Vec<Bounds> =
        names.map(|mark| Drawing { primitives: vec![mark.clone()] }.compute_bounds()).collect();
    let (mut leaders, mut tags) = (Drawing::default(), Drawing::default());
    for (content, at) in labels {
        let half = DVec2::new(FontFace::from_weight(true).measure_width(&content) / 2.0 + 0.3, 0.62) * size;
        let around =
            |step: i32| at + DVec2::Y * f64::from((step + 1) / 2 * if step % 2 == 0 { -1 } else { 1 }) * size * 0.7;
        let frame = |center: DVec2| Bounds { min: center - half, max: center + half };
        let clear = |center: &DVec2| !occupied.iter().any(|other| other.is_near(&frame(*center), 0.0));
        let center = (0..16).map(around).find(clear).unwrap_or(at);
        occupied.push(frame(center));
        leaders.add_path(
            DrawingLayer::Notes,
            vec![Contour::from_polyline(&[at, center]), Contour::from_circle(at, size * 0.12)],
            None,
            Some((ColorRole::Text, LineStyle::Fine)),
        );
        let background = Contour::from_rounded_rect(center - half, center + half, size * 0.3);
        tags.add_path(
            DrawingLayer::Notes,
            vec![background],
            Some(ColorRole::Paper),
            Some((ColorRole::Line, LineStyle::Hairline)),
        );
        tags.add_text(
            DrawingLayer::Notes,
            TextPrimitive {
                ink: ColorRole::Text,
                is_bold: true,
                ..TextPrimitive::new(&content, center + DVec2::Y * size * 0.35, size)
            },
        );
    }
    leaders.append(tags);
    leaders
}

/// Draws rulers along the top and left edges, in the centimeter coordinates that tools take.
fn draw_rulers(bounds: Bounds, size: f64) -> Drawing {
    let (mut drawing, corner) = (Drawing::default(), bounds.min - size * 1.5);
    let step = (bounds.get_size().max_element() / 20_000.0).ceil().max(1.0) * 1000.0;
    for (axis, along, out) in [(0, DVec2::X, DVec2::NEG_Y), (1, DVec2::Y, DVec2::NEG_X)] {
        let mut lines = vec![Contour::from_polyline(&[corner, corner + along * (bounds.max - corner)])];
        for tick in (bounds.min[axis] / step).ceil() as i64..=(bounds.max[axis] / step).floor() as i64 {
            let at = corner + along * (tick as f64 * step - corner[axis]);
            lines.push(Contour::from_polyline(&[at, at + out * size * 0.5]));
            let position = at + out * size * [1.2, 2.2][axis] + DVec2::Y * size * 0.35;
            drawing.add_text(
                DrawingLayer::Notes,
                TextPrimitive::new(&(tick as f64 * step / 10.0).to_string(), position, size),
            );
        }
        drawing.add_path(DrawingLayer::Notes, lines, None, Some((ColorRole::Line, LineStyle::Hairline)));
        let end = corner + along * (bounds.max - corner + size * 2.6) + DVec2::Y * size * 0.35;
        drawing.add_text(
            DrawingLayer::Notes,
            TextPrimitive { is_bold: true, ..TextPrimitive::new(["x_cm", "y_cm"][axis], end, size) },
        );
    }
    drawing
}
