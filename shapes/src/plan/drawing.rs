//! A drawing of paths and text in plan millimetres, from which the SVG, PDF and DXF plans are all written.

use std::f64::consts::PI;

use alcove_geometry::primitives::polygon::Bounds;
use alcove_scene::Color;
use glam::{DAffine2, DVec2};

use crate::color::mix_colors;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DrawingLayer {
    Rooms,
    Flooring,
    Walls,
    Doors,
    Windows,
    Fixtures,
    Furniture,
    Demolition,
    NewWork,
    Electrical,
    Names,
    Dimensions,
    Notes,
}

/// Semantic color, so that the page's dark theme can remap it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColorRole {
    Wall,
    Text,
    Line,
    Faint,
    Paper,
    Glass,
    Demolished,
    New,
    /// A floor's color, lightened.
    Wash(Color),
    /// The joints in a floor of this colour.
    Joint(Color),
    /// An item's color, lightened.
    Tint(Color),
}

impl ColorRole {
    /// Its colour on white paper.
    pub fn color(self) -> Color {
        const PAPER: Color = Color(0xfffdf9);
        match self {
            Self::Wall => Color(0x3a342e),
            Self::Text => Color(0x2a2622),
            Self::Line => Color(0x6b635a),
            Self::Faint => Color(0xa39a8e),
            Self::Paper => PAPER,
            Self::Glass => Color(0xd3e3e8),
            Self::Demolished => Color(0xb3261e),
            Self::New => Color(0x2f6a3e),
            Self::Wash(color) => mix_colors(PAPER, color, 0.24),
            Self::Joint(color) => mix_colors(PAPER, color, 0.38),
            Self::Tint(color) => mix_colors(PAPER, color, 0.5),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineStyle {
    Hairline,
    Fine,
    /// For what is overhead, hidden or only implied.
    Dashed,
}

impl LineStyle {
    /// The length of a dash and of a gap, in millimetres of paper.
    pub const DASH_LENGTH_MM: f64 = 1.0;

    /// Millimetres of paper.
    pub fn width(self) -> f64 {
        if self == Self::Fine { 0.22 } else { 0.14 }
    }
}

/// A contour point and the curvature of its outgoing edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContourVertex {
    pub at: DVec2,
    /// Arc angle of the outgoing edge: radians clockwise on screen, at most π. 0 is straight.
    pub sweep_angle: f64,
}

impl ContourVertex {
    /// The centre of the arc from this node to the next point.
    pub fn compute_arc_center(self, to: DVec2) -> DVec2 {
        self.at.midpoint(to) + (to - self.at).perp() / 2.0 / (self.sweep_angle / 2.0).tan()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contour {
    pub vertices: Vec<ContourVertex>,
    pub closed: bool,
}

impl Contour {
    pub fn from_polyline(points: &[DVec2]) -> Self {
        Self { vertices: points.iter().map(|&at| ContourVertex { at, sweep_angle: 0.0 }).collect(), closed: false }
    }

    pub fn from_ring(points: &[DVec2]) -> Self {
        Self { closed: true, ..Self::from_polyline(points) }
    }

    /// The shorter arc around `center` from `from` to `to`.
    pub fn from_arc(center: DVec2, from: DVec2, to: DVec2) -> Self {
        let turn = (from - center).angle_to(to - center);
        Self {
            vertices: vec![ContourVertex { at: from, sweep_angle: turn }, ContourVertex { at: to, sweep_angle: 0.0 }],
            closed: false,
        }
    }

    pub fn from_circle(center: DVec2, radius: f64) -> Self {
        Self {
            vertices: [-radius, radius].map(|x| ContourVertex { at: center + DVec2::X * x, sweep_angle: PI }).into(),
            closed: true,
        }
    }

    /// A rectangle between two opposite corners, rounded as far as its size allows.
    pub fn from_rounded_rect(from: DVec2, to: DVec2, radius: f64) -> Self {
        let (center, half) = (from.midpoint(to), (to - from).abs() / 2.0);
        let radius = radius.min(half.min_element());
        let mut nodes = Vec::new();
        for out in [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X] {
            let pivot = center + (half - radius) * (out + out.perp());
            if radius > 0.0 {
                nodes.push(ContourVertex { at: pivot + out * radius, sweep_angle: PI / 2.0 });
            }
            nodes.push(ContourVertex { at: pivot + out.perp() * radius, sweep_angle: 0.0 });
        }
        Self { vertices: nodes, closed: true }
    }

    /// Each edge as its start vertex and end point.
    pub fn edges(&self) -> impl Iterator<Item = (ContourVertex, DVec2)> + '_ {
        let count = self.vertices.len().saturating_sub(usize::from(!self.closed));
        self.vertices.iter().zip(self.vertices.iter().cycle().skip(1)).take(count).map(|(from, to)| (*from, to.at))
    }
}

/// A contour with the opposite winding to its enclosing contour is a hole.
#[derive(Clone, Debug, PartialEq)]
pub struct PathPrimitive {
    pub contours: Vec<Contour>,
    pub fill: Option<ColorRole>,
    pub stroke: Option<(ColorRole, LineStyle)>,
}

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct TextPrimitive {
    pub content: String,
    /// The middle of its baseline.
    pub at: DVec2,
    /// Degrees clockwise.
    pub angle: f64,
    /// The font's size.
    pub size: f64,
    pub ink: ColorRole,
    pub is_bold: bool,
}

impl TextPrimitive {
    /// Horizontal text in the line color. Control characters, which no output format can carry, become spaces.
    pub fn new(content: &str, at: DVec2, size: f64) -> Self {
        let unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let content = content.chars().map(|c| if unprintable(c) { ' ' } else { c }).collect();
        Self { content, at, angle: 0.0, size, ink: ColorRole::Line, is_bold: false }
    }

    /// Upper estimate of the width of `content` at font size 1.
    pub fn estimate_width(content: &str) -> f64 {
        content.chars().map(|c| if c >= '\u{2e80}' { 1.0 } else { 0.56 }).sum()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum DrawingPrimitive {
    PathPrimitive(PathPrimitive),
    TextPrimitive(TextPrimitive),
}

/// Primitives in paint order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub primitives: Vec<(DrawingLayer, DrawingPrimitive)>,
}

impl Drawing {
    pub fn add_path(
        &mut self,
        layer: DrawingLayer,
        contours: Vec<Contour>,
        fill: Option<ColorRole>,
        stroke: Option<(ColorRole, LineStyle)>,
    ) {
        if !contours.is_empty() {
            self.primitives.push((layer, DrawingPrimitive::PathPrimitive(PathPrimitive { contours, fill, stroke })));
        }
    }

    pub fn add_text(&mut self, layer: DrawingLayer, text: TextPrimitive) {
        self.primitives.push((layer, DrawingPrimitive::TextPrimitive(text)));
    }

    /// Paints another drawing over this one.
    pub fn append(&mut self, other: Drawing) {
        self.primitives.extend(other.primitives);
    }

    /// Rotates clockwise by `angle` degrees about the origin, then translates by `at`.
    pub fn transform(mut self, at: DVec2, angle: f64) -> Self {
        let transform = DAffine2::from_angle_translation(angle.to_radians(), at);
        for (_, primitive) in &mut self.primitives {
            match primitive {
                DrawingPrimitive::PathPrimitive(path) => {
                    let nodes = path.contours.iter_mut().flat_map(|contour| &mut contour.vertices);
                    nodes.for_each(|node| node.at = transform.transform_point2(node.at));
                }
                DrawingPrimitive::TextPrimitive(text) => {
                    (text.at, text.angle) = (transform.transform_point2(text.at), text.angle + angle)
                }
            }
        }
        self
    }

    /// Enlarges it about the origin.
    pub fn scale(mut self, factor: f64) -> Self {
        for (_, primitive) in &mut self.primitives {
            match primitive {
                DrawingPrimitive::PathPrimitive(path) => path
                    .contours
                    .iter_mut()
                    .flat_map(|contour| &mut contour.vertices)
                    .for_each(|node| node.at *= factor),
                DrawingPrimitive::TextPrimitive(text) => (text.at, text.size) = (text.at * factor, text.size * factor),
            }
        }
        self
    }

    pub fn compute_bounds(&self) -> Bounds {
        let mut points = Vec::new();
        for (_, primitive) in &self.primitives {
            match primitive {
                DrawingPrimitive::PathPrimitive(path) => {
                    for (from, to) in path.contours.iter().flat_map(Contour::edges) {
                        points.extend([from.at, to]);
                        if from.sweep_angle != 0.0 {
                            let center = from.compute_arc_center(to);
                            let (step, mut radius) = (DVec2::from_angle(from.sweep_angle / 8.0), from.at - center);
                            for _ in 1..8 {
                                radius = step.rotate(radius);
                                points.push(center + radius);
                            }
                        }
                    }
                }
                DrawingPrimitive::TextPrimitive(text) => {
                    let along = DVec2::from_angle(text.angle.to_radians()) * text.size;
                    let (half, up) = (along * TextPrimitive::estimate_width(&text.content) / 2.0, -along.perp());
                    points.extend([-half, half, up - half, up + half].map(|corner| text.at + corner));
                }
            }
        }
        Bounds::from_points(points)
    }
}
