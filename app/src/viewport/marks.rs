//! Lines, areas and labels in plan coordinates, drawn over the plan and the model alike.

use std::fmt::Write;

use alcove_shapes::plan::escape_xml;
use glam::DVec2;
use leptos::prelude::*;

use super::{OverlayHandle, ViewProjection, use_viewport};

const TICK_HALF_LENGTH_PX: f64 = 4.0;
/// A dimension line shorter than this has its label beyond its end, so that the label does not cover it.
const MIN_INLINE_LABEL_LENGTH_PX: f64 = 60.0;
const OUTSIDE_LABEL_OFFSET_PX: DVec2 = DVec2::new(36.0, 20.0);

#[derive(Clone, Debug, PartialEq)]
pub enum MarkShape {
    Line(Vec<DVec2>),
    Area(Vec<DVec2>),
    /// A line with a tick at each end and its text in the middle.
    Dimension([DVec2; 2], String),
    Label(DVec2, String),
    Dot(DVec2),
}

#[derive(Clone, Debug, PartialEq)]
pub struct OverlayMark {
    pub shape: MarkShape,
    /// Any of `accent`, `good`, `warning`, `error`, `agent`, `faint` and `dashed`, or a class of the caller's own.
    pub class: &'static str,
    /// The height above the floor, in mm.
    pub height_mm: f64,
    /// A mark with a handle receives pointer events.
    pub handle: Option<OverlayHandle>,
}

impl OverlayMark {
    pub fn new(shape: MarkShape, class: &'static str) -> Self {
        Self { shape, class, height_mm: 0.0, handle: None }
    }

    pub fn from_polyline(points: impl Into<Vec<DVec2>>, class: &'static str) -> Self {
        Self::new(MarkShape::Line(points.into()), class)
    }

    pub fn from_polygon(ring: impl Into<Vec<DVec2>>, class: &'static str) -> Self {
        Self::new(MarkShape::Area(ring.into()), class)
    }

    pub fn from_dimension(ends: [DVec2; 2], text: String, class: &'static str) -> Self {
        Self::new(MarkShape::Dimension(ends, text), class)
    }

    pub fn from_label(at: DVec2, text: String, class: &'static str) -> Self {
        Self::new(MarkShape::Label(at, text), class)
    }

    pub fn from_point(at: DVec2, class: &'static str) -> Self {
        Self::new(MarkShape::Dot(at), class)
    }

    pub fn with_height(self, height: f64) -> Self {
        Self { height_mm: height, ..self }
    }

    pub fn with_handle(self, handle: OverlayHandle) -> Self {
        Self { handle: Some(handle), ..self }
    }
}

/// Draws marks. `build` runs again when a signal that it reads changes, and not when only the camera moves.
pub fn marks_layer(build: impl Fn() -> Vec<OverlayMark> + Send + Sync + 'static) -> AnyView {
    fn render_boxed(build: Box<dyn Fn() -> Vec<OverlayMark> + Send + Sync>) -> AnyView {
        let viewport = use_viewport();
        let marks = Memo::new(move |_| build());
        let html = move || match viewport.plan_camera.window_px.get() {
            Some(_) if !marks.read().is_empty() => render_marks_html(&marks.read(), viewport.projection.get()),
            _ => String::new(),
        };
        view! { <div class="marks" aria-hidden="true" inner_html=html></div> }.into_any()
    }
    render_boxed(Box::new(build))
}

/// Centers `content`, such as a button or a field, over the floor position `at`.
pub fn anchored_control(at: DVec2, content: AnyView) -> AnyView {
    let viewport = use_viewport();
    let style = move || {
        let pixel = viewport.plan_camera.window_px.get().and_then(|_| viewport.projection.get().to_screen(at, 0.0));
        pixel.map_or_else(|| "display:none".into(), format_position_style)
    };
    view! { <div class="pinned" style=style>{content}</div> }.into_any()
}

fn format_position_style(pixel: DVec2) -> String {
    format!("left:{:.0}px;top:{:.0}px", pixel.x, pixel.y)
}

/// The center of the label of a mark whose points are at `pixels`.
pub(crate) fn get_label_pixel(pixels: &[DVec2]) -> DVec2 {
    match *pixels {
        [from, to] if from.distance(to) < MIN_INLINE_LABEL_LENGTH_PX => {
            to + (to - from).normalize_or_zero() * OUTSIDE_LABEL_OFFSET_PX
        }
        _ => pixels.iter().sum::<DVec2>() / pixels.len() as f64,
    }
}

fn render_marks_html(marks: &[OverlayMark], projection: ViewProjection) -> String {
    let (mut shapes, mut labels) = (String::new(), String::new());
    for OverlayMark { shape, class, height_mm: height, handle } in marks {
        let (points, text) = match shape {
            MarkShape::Line(points) | MarkShape::Area(points) => (&points[..], None),
            MarkShape::Dimension(ends, text) => (&ends[..], Some(text)),
            MarkShape::Label(at, text) => (std::slice::from_ref(at), Some(text)),
            MarkShape::Dot(at) => (std::slice::from_ref(at), None),
        };
        let Some(pixels) = points.iter().map(|at| projection.to_screen(*at, *height)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let handle = handle
            .as_ref()
            .map(|handle| format!(" data-handle=\"{}\"", escape_xml(&handle.to_attribute())))
            .unwrap_or_default();
        let position_style = format_position_style(get_label_pixel(&pixels));
        _ = match (shape, &pixels[..]) {
            (MarkShape::Line(_), _) => {
                write!(shapes, "<path class=\"line {class}\"{handle} d=\"{}\"/>", format_svg_path(&pixels))
            }
            (MarkShape::Area(_), [_, ..]) => {
                write!(shapes, "<path class=\"area {class}\"{handle} d=\"{}z\"/>", format_svg_path(&pixels))
            }
            (MarkShape::Dimension(..), &[from, to]) => {
                let tick = (to - from).normalize_or_zero().perp() * TICK_HALF_LENGTH_PX;
                let strokes =
                    [[from, to], [from - tick, from + tick], [to - tick, to + tick]].map(|ends| format_svg_path(&ends));
                write!(shapes, "<path class=\"line {class}\" d=\"{}\"/>", strokes.concat())
            }
            (MarkShape::Dot(_), _) => {
                write!(labels, "<i class=\"dot {class}\"{handle} style=\"{position_style}\"></i>")
            }
            _ => Ok(()),
        };
        if let Some(text) = text {
            _ = write!(
                labels,
                "<span class=\"tag {class}\"{handle} style=\"{position_style}\">{}</span>",
                escape_xml(text)
            );
        }
    }
    format!("<svg>{shapes}</svg>{labels}")
}

/// The `d` attribute of an SVG polyline through `points`.
pub(crate) fn format_svg_path(points: &[DVec2]) -> String {
    let mut path = String::new();
    for (index, point) in points.iter().enumerate() {
        _ = write!(path, "{}{:.1} {:.1}", if index == 0 { 'M' } else { 'L' }, point.x, point.y);
    }
    path
}
