//! Writes a drawing as SVG.
//!
//! Attributes carry the colours for white paper. Classes name each role, for the page's `plan-drawing.css`.

use std::fmt::{Display, Formatter, Write};

use alcove_geometry::primitives::polygon::Bounds;
use glam::DVec2;

use super::{ColorRole, Contour, Drawing, DrawingLayer, DrawingPrimitive, LineStyle, PathPrimitive, TextPrimitive};

const PAGE_SCALE: f64 = 50.0;

/// Escapes `text` for element content or a double-quoted attribute.
pub fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A number of tenths. It prints as integers, which takes a fraction of the time of a float.
#[derive(Clone, Copy)]
struct Tenths(i64);

impl Display for Tenths {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> std::fmt::Result {
        let tenths = self.0.unsigned_abs();
        if self.0 < 0 {
            formatter.write_char('-')?;
        }
        (tenths / 10).fmt(formatter)?;
        if tenths.is_multiple_of(10) {
            return Ok(());
        }
        formatter.write_char('.')?;
        (tenths % 10).fmt(formatter)
    }
}

fn round_to_tenth(length: f64) -> Tenths {
    Tenths((length * 10.0).round() as i64)
}

fn get_css_class(ink: ColorRole) -> &'static str {
    match ink {
        ColorRole::Wall => "wall",
        ColorRole::Text => "text",
        ColorRole::Line => "line",
        ColorRole::Faint => "faint",
        ColorRole::Paper => "paper",
        ColorRole::Glass => "glass",
        ColorRole::Demolished => "demolished",
        ColorRole::New => "new",
        ColorRole::Wash(_) => "wash",
        ColorRole::Joint(_) => "joint",
        ColorRole::Tint(_) => "tint",
    }
}

impl Drawing {
    /// One `<g>` in plan millimetres, for the page, whose stylesheet sets the weight of its lines.
    pub fn to_svg(&self) -> String {
        self.to_svg_at_scale(PAGE_SCALE)
    }

    /// The child at `index` of the element that [`Self::to_svg`] returns. It is empty if there is none.
    pub fn format_primitive(&self, index: usize) -> String {
        let mut svg = String::new();
        if let Some(primitive) = self.primitives.get(index) {
            write_primitive(&mut svg, primitive, PAGE_SCALE);
        }
        svg
    }

    /// One `<g>` in plan millimetres, with lines that have their proper weight when it is shown at 1:`scale`.
    pub fn to_svg_at_scale(&self, scale: f64) -> String {
        let mut svg = String::from(
            r#"<g class="drawing" fill="none" stroke-linejoin="round" stroke-linecap="round" text-anchor="middle">"#,
        );
        self.primitives.iter().for_each(|primitive| write_primitive(&mut svg, primitive, scale));
        svg + "</g>"
    }

    /// The `viewBox` around the drawing. `margin` is a fraction of its longer side.
    pub fn format_view_box(&self, margin: f64) -> String {
        let bounds = Some(self.compute_bounds()).filter(|bounds| !bounds.is_empty());
        let bounds = bounds.unwrap_or(Bounds { min: DVec2::ZERO, max: DVec2::splat(1000.0) });
        let margin = bounds.get_size().max_element() * margin;
        let (corner, size) = ((bounds.min - margin).round(), (bounds.get_size() + 2.0 * margin).round());
        format!("{} {} {} {}", corner.x, corner.y, size.x, size.y)
    }
}

/// Writes exactly one element.
fn write_primitive(svg: &mut String, (layer, primitive): &(DrawingLayer, DrawingPrimitive), scale: f64) {
    // The page hides the dimensions while it shows an item's gaps.
    let [open, close] = if *layer == DrawingLayer::Dimensions { [r#"<g class="dimension">"#, "</g>"] } else { [""; 2] };
    svg.push_str(open);
    // Writing to a string cannot fail.
    let _ = match primitive {
        DrawingPrimitive::PathPrimitive(path) => write_path(svg, path, scale),
        DrawingPrimitive::TextPrimitive(text) => write_text(svg, text),
    };
    svg.push_str(close);
}

fn write_contour(svg: &mut String, contour: &Contour) -> std::fmt::Result {
    let Some(first) = contour.vertices.first() else { return Ok(()) };
    write!(svg, "M{} {}", round_to_tenth(first.at.x), round_to_tenth(first.at.y))?;
    for (from, to) in contour.edges() {
        if from.sweep_angle == 0.0 {
            svg.push('L');
        } else {
            // Rounding down keeps a half circle whole: SVG enlarges a radius that is too small, but not the reverse.
            let radius = round_to_tenth(from.compute_arc_center(to).distance(to) - 0.1);
            write!(svg, "A{radius} {radius} 0 0 {} ", u8::from(from.sweep_angle > 0.0))?;
        }
        write!(svg, "{} {}", round_to_tenth(to.x), round_to_tenth(to.y))?;
    }
    svg.write_str(if contour.closed { "Z" } else { "" })
}

fn write_path(svg: &mut String, path: &PathPrimitive, scale: f64) -> std::fmt::Result {
    svg.push_str("<path d=\"");
    for contour in &path.contours {
        write_contour(svg, contour)?;
    }
    svg.push('"');
    let mut classes = String::new();
    if let Some(ink) = path.fill {
        write!(svg, r#" fill="{}""#, ink.color())?;
        write!(classes, "fill-{} ", get_css_class(ink))?;
    }
    if let Some((ink, pen)) = path.stroke {
        write!(svg, r#" stroke="{}" stroke-width="{}""#, ink.color(), round_to_tenth(pen.width() * scale))?;
        write!(classes, "stroke-{}", get_css_class(ink))?;
        match pen {
            LineStyle::Hairline => {}
            LineStyle::Fine => classes.push_str(" pen-fine"),
            LineStyle::Dashed => {
                classes.push_str(" pen-dashed");
                write!(svg, r#" stroke-dasharray="{}""#, round_to_tenth(LineStyle::DASH_LENGTH_MM * scale))?;
            }
        }
    }
    if let Some(ColorRole::Wash(own) | ColorRole::Joint(own) | ColorRole::Tint(own)) =
        path.fill.or(path.stroke.map(|(ink, _)| ink))
    {
        write!(svg, r#" color="{own}""#)?;
    }
    write!(svg, r#" class="{}"/>"#, classes.trim_end())
}

fn write_text(svg: &mut String, text: &TextPrimitive) -> std::fmt::Result {
    let (x, y) = (round_to_tenth(text.at.x), round_to_tenth(text.at.y));
    write!(svg, r#"<text x="{x}" y="{y}" font-size="{}" fill="{}""#, round_to_tenth(text.size), text.ink.color())?;
    if text.angle != 0.0 {
        write!(svg, r#" transform="rotate({} {x} {y})""#, round_to_tenth(text.angle))?;
    }
    if text.is_bold {
        svg.push_str(r#" font-weight="600""#);
    }
    write!(svg, r#" class="fill-{}">{}</text>"#, get_css_class(text.ink), escape_xml(&text.content))
}
