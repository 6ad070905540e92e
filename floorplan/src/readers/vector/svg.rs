//! Reads an SVG drawing.

use std::{collections::HashMap, sync::LazyLock};

use alcove_geometry::primitives::polygon::Bounds;
use glam::{DMat3, DVec2};
use regex::Regex;
use resvg::{
    tiny_skia::{Color, PathSegment, Pixmap, Point, Transform},
    usvg::{self, Group, Node, Paint},
};

use super::{RASTER_SIDE_PX, VectorContent, render_budget::RenderBudget, to_grayscale};
use crate::{
    readers::{ParsedPlan, PlanFormat, ReadError, ReadOptions, check_count, format, limits, xml},
    typeface::BuiltinFontResolver,
};

/// The layout cost of one byte of text, in equivalent bytes of path data.
const TEXT_BYTE_COST: u64 = 200;
const MAX_SELECTOR_MATCHES: usize = 200_000_000;
/// The rasterizer's clipping loses precision, and can panic, on a path that reaches further.
const MAX_COORDINATE_PX: f64 = 1e8;

/// Marker and filter attributes, which are disabled: they carry no plan geometry and have unbounded rendering cost.
static EFFECT_ATTRIBUTE_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\b(?:marker|filter)((?:-[a-z]+)?\s*[=:])").expect("the pattern is a constant"));

pub fn read_svg(bytes: &[u8], options: &ReadOptions) -> Result<ParsedPlan, ReadError> {
    let source = format::decode_text(bytes);
    let source = EFFECT_ATTRIBUTE_PATTERN.replace_all(&source, "unused$1");
    let document = xml::parse_document(&source, PlanFormat::Svg)?;
    check_expanded_size(&document)?;
    // Linked and embedded images are not loaded, so that a drawing cannot read other files.
    let image_href =
        usvg::ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), resolve_data: Box::new(|_, _, _, _| None) };
    let resolvers = usvg::Resolvers { image_href, font: &BuiltinFontResolver };
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &resolvers)
        .map_err(|error| ReadError::Damaged(PlanFormat::Svg, error.to_string()))?;

    options.start_stage("Drawing the page", 0.05)?;
    let zoom = RASTER_SIDE_PX as f32 / tree.size().width().max(tree.size().height());
    let (width, height) = ((tree.size().width() * zoom).ceil() as u32, (tree.size().height() * zoom).ceil() as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or(ReadError::NoPlan(PlanFormat::Svg))?;
    let mut drawing = VectorContent::default();
    charge_render_cost(tree.root(), zoom, &mut RenderBudget::default())?;
    collect_content(tree.root(), zoom, &mut drawing);
    check_count(drawing.lines.len(), limits::MAX_ENTITIES, "lines")?;
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut pixmap.as_mut());
    let mut parsed_plan = drawing.read_page(PlanFormat::Svg, to_grayscale(width, height, pixmap.data())?, options)?;
    parsed_plan.to_original = DMat3::from_scale(DVec2::splat(1.0 / f64::from(zoom))) * parsed_plan.to_original;
    Ok(parsed_plan)
}

/// Rejects a drawing that is too large once each `use` element is expanded.
fn check_expanded_size(document: &roxmltree::Document) -> Result<(), ReadError> {
    let mut by_id = HashMap::<&str, Vec<_>>::new();
    document
        .descendants()
        .for_each(|node| node.attribute("id").into_iter().for_each(|id| by_id.entry(id).or_default().push(node)));
    let (mut pending, mut bytes, mut elements) = (vec![document.root()], 0, 0);
    while let Some(start) = pending.pop() {
        for node in start.descendants() {
            let is_text_content = node.is_text() && node.ancestors().any(|outer| outer.has_tag_name("text"));
            bytes += node.attributes().map(|attribute| attribute.value().len() as u64).sum::<u64>();
            bytes +=
                node.text().filter(|_| is_text_content).map_or(0, |text| text.trim().len() as u64 * TEXT_BYTE_COST);
            elements += usize::from(node.is_element());
            let links = node.attributes().filter(|link| link.name() == "href" && node.has_tag_name("use"));
            pending.extend(links.filter_map(|link| by_id.get(link.value().trim().strip_prefix('#')?)).flatten());
            check_count(elements + pending.len(), limits::MAX_ENTITIES, "elements, with each copy counted")?;
        }
        if bytes > limits::MAX_DECOMPRESSED_BYTES {
            return Err(ReadError::DecompressedTooLarge);
        }
    }
    // Every selector is matched against every element.
    let sheets = document.descendants().filter(|node| node.has_tag_name("style")).filter_map(|node| node.text());
    let rules: usize = sheets.map(|sheet| sheet.matches(['{', ',']).count()).sum();
    if rules * elements > MAX_SELECTOR_MATCHES { Err(ReadError::RenderBudgetExceeded) } else { Ok(()) }
}

/// Charges the rasterization cost of `group` to `budget`.
fn charge_render_cost(group: &Group, zoom: f32, budget: &mut RenderBudget) -> Result<(), ReadError> {
    for node in group.children() {
        let scale = f64::from(node.abs_transform().get_scale().0 * zoom);
        let corners =
            node.abs_bounding_box().into_iter().flat_map(|it| [(it.left(), it.top()), (it.right(), it.bottom())]);
        let bounds = Bounds::from_points(corners.map(|(x, y)| DVec2::new(x.into(), y.into()) * f64::from(zoom)));
        match node {
            Node::Group(group) => {
                budget.charge_fill(bounds, if group.should_isolate() { 8.0 } else { 0.0 })?;
                charge_render_cost(group, zoom, budget)?;
            }
            Node::Path(path) => {
                if !bounds.is_empty() && bounds.min.abs().max(bounds.max.abs()).max_element() > MAX_COORDINATE_PX {
                    return Err(ReadError::RenderBudgetExceeded);
                }
                let points = path.data().points();
                budget.charge_primitives(points.len() as f64 / 4.0)?;
                budget.charge_fill(bounds, f64::from(path.fill().is_some()))?;
                if let Some(stroke) = path.stroke() {
                    budget.charge_stroke(bounds, f64::from(stroke.width().get()) * scale, 1)?;
                    let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
                    budget.charge_dashes(length.into(), stroke.dasharray().unwrap_or_default())?;
                }
                for paint in [path.fill().map(usvg::Fill::paint), path.stroke().map(usvg::Stroke::paint)] {
                    if let Some(Paint::Pattern(pattern)) = paint {
                        let side =
                            pattern.rect().width().max(pattern.rect().height()) * pattern.transform().get_scale().0;
                        budget.charge_primitives((f64::from(side) * scale).powi(2) / 100.0)?;
                    }
                }
            }
            Node::Text(_) | Node::Image(_) => {}
        }
        // Subroots are the node's clip paths, masks, patterns and glyph outlines.
        let mut result = Ok(());
        node.subroots(|root| result = result.clone().and_then(|()| charge_render_cost(root, zoom, budget)));
        result?;
    }
    Ok(())
}

fn collect_content(group: &Group, zoom: f32, drawing: &mut VectorContent) {
    for node in group.children() {
        let transform = node.abs_transform().post_scale(zoom, zoom);
        let to_pixels = |mut point: Point| {
            transform.map_point(&mut point);
            DVec2::new(point.x.into(), point.y.into())
        };
        match node {
            Node::Group(group) => collect_content(group, zoom, drawing),
            Node::Path(path) => {
                let width =
                    f64::from(path.stroke().map_or(0.0, |stroke| stroke.width().get()) * transform.get_scale().0);
                let (mut first, mut last) = (Point::zero(), Point::zero());
                for segment in path.data().segments() {
                    let from = last;
                    match segment {
                        PathSegment::MoveTo(to) => (first, last) = (to, to),
                        PathSegment::QuadTo(_, to) | PathSegment::CubicTo(_, _, to) | PathSegment::LineTo(to) => {
                            last = to
                        }
                        PathSegment::Close => last = first,
                    }
                    if matches!(segment, PathSegment::LineTo(_) | PathSegment::Close) {
                        drawing.add_line(to_pixels(from), to_pixels(last), width);
                    }
                }
            }
            Node::Text(text) => {
                let bounds = text.bounding_box();
                for (index, line) in text.chunks().iter().enumerate() {
                    let down = (index as f32 + 0.5) / text.chunks().len() as f32;
                    let at = to_pixels(Point::from_xy(
                        bounds.x() + bounds.width() / 2.0,
                        bounds.y() + bounds.height() * down,
                    ));
                    drawing.add_text(line.text(), at);
                }
            }
            Node::Image(_) => {}
        }
    }
}
