//! A drawing at a known scale, on which no label overlaps another.

use alcove_geometry::primitives::polygon::{Bounds, contains_point};
use alcove_scene::Units;
use alcove_shapes::plan::{ColorRole, Contour, Drawing, DrawingLayer, DrawingPrimitive, LineStyle, TextPrimitive};
use glam::DVec2;

use crate::system_fonts::measure_text;

/// Paper millimeters.
pub const TEXT_MM: f64 = 2.2;
const LINE_SPACING: f64 = 1.2;
const LABEL_MARGIN_MM: f64 = 0.25;
const CELL_MM: f64 = 0.5;
const SEARCH_STEP_MM: f64 = 1.2;
const TICK_MM: f64 = 0.6;
/// Bounds the occupancy grid. A larger area gets coarser cells.
const MAX_CELLS_ACROSS: f64 = 2400.0;
const MAX_SEARCH_RINGS: u32 = 60;
const INSIDE_SEARCH_RINGS: u32 = 30;
/// The radius of the dot in which the leader line of a room's name ends.
const LEADER_DOT_MM: f64 = 0.35;
/// The searches for a label's position, in order: a number of rings, and the occupancy bits to avoid. A label rather
/// covers a fixture than leaves its room, and rather takes a long leader line than hides a wall.
const SEARCH_PASSES: [(u32, u8); 4] =
    [(9, LABEL | WALL | OBSTACLE), (3, LABEL | WALL), (40, LABEL | WALL | OBSTACLE), (MAX_SEARCH_RINGS, LABEL)];

/// The bits of an occupancy cell.
const LABEL: u8 = 1;
const OBSTACLE: u8 = 2;
/// A wall or a leader line.
const WALL: u8 = 4;
const DOOR_SWING: u8 = 8;

pub const HAIRLINE: Option<(ColorRole, LineStyle)> = Some((ColorRole::Line, LineStyle::Hairline));
pub const FINE: Option<(ColorRole, LineStyle)> = Some((ColorRole::Text, LineStyle::Fine));

/// Rounds `length` in mm to half a centimeter or a quarter of an inch, so that plans and schedules agree.
pub fn round_for_drawing(length: f64, units: Units) -> f64 {
    let step = if units == Units::Metric { 5.0 } else { 6.35 };
    (length / step).round() * step
}

/// One or more centered lines of text. The first is bold if there are several and `has_title` is set.
pub struct Label {
    pub lines: Vec<String>,
    pub layer: DrawingLayer,
    /// The direction of its baseline.
    pub along: DVec2,
    pub has_title: bool,
}

impl Label {
    pub fn new(content: impl Into<String>, layer: DrawingLayer) -> Self {
        Self { lines: vec![content.into()], layer, along: DVec2::X, has_title: false }
    }

    fn is_line_bold(&self, index: usize) -> bool {
        self.has_title && index == 0
    }

    /// Turns it to `direction` or its opposite, whichever reads from the bottom or the right of the sheet.
    pub fn with_direction(self, direction: DVec2) -> Self {
        Self { along: if direction.x - direction.y * 0.01 < 0.0 { -direction } else { direction }, ..self }
    }
}

/// A measured length. A CAD file stores its points, and `drawing` as its appearance.
pub struct Dimension {
    pub ends: [DVec2; 2],
    /// The point of the dimension line that is opposite the second end.
    pub line_end: DVec2,
    pub text_center: DVec2,
    pub drawing: Drawing,
}

pub struct Canvas {
    /// Everything except the dimensions.
    pub drawing: Drawing,
    pub dimensions: Vec<Dimension>,
    /// Plan millimeters for each millimeter of paper.
    pub scale: f64,
    pub units: Units,
    area: Bounds,
    cell_size: f64,
    column_count: usize,
    cells: Vec<u8>,
}

impl Canvas {
    /// Labels stay within `area`, in plan millimeters.
    pub fn new(area: Bounds, scale: f64, units: Units) -> Self {
        let cell_size = (CELL_MM * scale).max(area.get_size().max_element() / MAX_CELLS_ACROSS);
        let [column_count, row_count] = (area.get_size() / cell_size).to_array().map(|count| count as usize + 1);
        let (drawing, cells) = (Drawing::default(), vec![0; column_count * row_count]);
        Self { drawing, dimensions: Vec::new(), scale, units, area, cell_size, column_count, cells }
    }

    /// The indices of the cells whose centers are in `ring`.
    fn iter_cells<'a>(&self, ring: &'a [DVec2]) -> impl Iterator<Item = usize> + use<'a> {
        let (area, size, column_count) = (self.area, self.cell_size, self.column_count);
        let bounds = Bounds::from_points(ring.iter().copied());
        let [first, last] = [bounds.min, bounds.max]
            .map(|at| ((at.clamp(area.min, area.max) - area.min) / size).to_array().map(|index| index as usize));
        let cells = (first[1]..=last[1]).flat_map(move |row| (first[0]..=last[0]).map(move |column| (column, row)));
        let is_inside = move |&(column, row): &(usize, usize)| {
            contains_point(ring, area.min + (DVec2::new(column as f64, row as f64) + 0.5) * size)
        };
        cells.filter(is_inside).map(move |(column, row)| row * column_count + column)
    }

    fn mark_cells(&mut self, ring: &[DVec2], bit: u8) {
        self.iter_cells(ring).for_each(|index| self.cells[index] |= bit);
    }

    /// Labels keep off `ring` where there is room nearby.
    pub fn add_obstacle(&mut self, ring: &[DVec2]) {
        self.mark_cells(ring, OBSTACLE);
    }

    /// Room names keep off `ring` if their room has space elsewhere.
    pub fn add_door_swing(&mut self, ring: &[DVec2]) {
        self.mark_cells(ring, DOOR_SWING);
    }

    /// Labels keep off `ring` unless the sheet is full. A wall thinner than a cell is caught by its center `line`.
    pub fn add_wall(&mut self, ring: &[DVec2], line: [DVec2; 2]) {
        self.mark_cells(ring, WALL);
        self.mark_cells(&self.get_line_ring(line), WALL);
    }

    fn get_line_ring(&self, [from, to]: [DVec2; 2]) -> [DVec2; 4] {
        let half = (to - from).normalize_or_zero().perp() * self.cell_size * 0.6;
        [from - half, to - half, to + half, from + half]
    }

    pub fn add_line_obstacle(&mut self, line: [DVec2; 2]) {
        self.add_obstacle(&self.get_line_ring(line));
    }

    /// Whether `line` crosses no wall or obstacle.
    pub fn is_line_clear(&self, line: [DVec2; 2]) -> bool {
        self.is_clear(&self.get_line_ring(line), WALL | OBSTACLE)
    }

    /// Adds `drawing`, whose own text then counts as labels.
    pub fn append(&mut self, drawing: Drawing) {
        for (_, primitive) in &drawing.primitives {
            if let DrawingPrimitive::TextPrimitive(text) = primitive {
                let along = DVec2::from_angle(text.angle.to_radians());
                let half = DVec2::new(measure_text(&text.content, text.is_bold), LINE_SPACING) * text.size / 2.0;
                self.mark_cells(&self.get_label_ring(text.at - along.perp() * text.size * 0.35, along, half), LABEL);
            }
        }
        self.drawing.append(drawing);
    }

    /// A label's rectangle. Its margin exceeds half a cell's diagonal, so two that share no cell do not overlap.
    fn get_label_ring(&self, center: DVec2, along: DVec2, half: DVec2) -> [DVec2; 4] {
        let half = half + (LABEL_MARGIN_MM * self.scale).max(self.cell_size * 0.72);
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|sign| center + along.rotate(half * DVec2::from(sign)))
    }

    /// Half of the width and the height of `label`'s text.
    fn measure_label(&self, label: &Label) -> DVec2 {
        let lines = label.lines.iter().enumerate();
        let width = lines.map(|(index, line)| measure_text(line, label.is_line_bold(index))).fold(0.0, f64::max);
        DVec2::new(width, label.lines.len() as f64 * LINE_SPACING - 0.15) * TEXT_MM * self.scale / 2.0
    }

    /// The positions on `ring_count` rings around `origin`, nearest first.
    fn iter_search_positions(&self, origin: DVec2, ring_count: u32) -> impl Iterator<Item = DVec2> + use<> {
        let step_length = SEARCH_STEP_MM * self.scale;
        (1..=ring_count).flat_map(|ring| (0..8 * ring.min(4)).map(move |step| (ring, step))).map(move |(ring, step)| {
            let direction = DVec2::from_angle(f64::from(step) / f64::from(8 * ring.min(4)) * std::f64::consts::TAU);
            origin + direction * f64::from(ring) * step_length
        })
    }

    /// Whether a label's `ring` is on the sheet, and on no cell that has one of `bits`.
    fn is_clear(&self, ring: &[DVec2; 4], bits: u8) -> bool {
        let bounds = Bounds::from_points(*ring);
        let is_in_area = bounds.min.cmpge(self.area.min).all() && bounds.max.cmple(self.area.max).all();
        // Most rejected positions are occupied at their center, which is far cheaper to test than the ring.
        let is_center_clear = || {
            let [column, row] = ((bounds.get_center() - self.area.min) / self.cell_size).to_array();
            self.cells[row as usize * self.column_count + column as usize] & bits == 0
        };
        is_in_area && is_center_clear() && self.iter_cells(ring).all(|index| self.cells[index] & bits == 0)
    }

    /// Draws `label` at the clear position nearest to `origin` where `is_inside` holds for its center and its corners.
    /// Returns whether there is one.
    pub fn add_label_inside(&mut self, label: &Label, origin: DVec2, is_inside: &dyn Fn(DVec2) -> bool) -> bool {
        let half = self.measure_label(label);
        let find_center = |bits: u8| {
            [origin].into_iter().chain(self.iter_search_positions(origin, INSIDE_SEARCH_RINGS)).find(|center| {
                let ring = self.get_label_ring(*center, label.along, half);
                is_inside(*center) && ring.into_iter().all(is_inside) && self.is_clear(&ring, bits)
            })
        };
        let center = find_center(LABEL | WALL | OBSTACLE | DOOR_SWING).or_else(|| find_center(LABEL | WALL | OBSTACLE));
        center.inspect(|center| self.add_label(label, &[*center], *center)).is_some()
    }

    /// Draws `label` at the first clear one of `centers`, or else as near to the first as there is room. A label that
    /// moved gets a leader line to `anchor`. Returns the drawing and its center, or `None` if the area is full.
    fn place_label(&mut self, label: &Label, centers: &[DVec2], anchor: DVec2) -> Option<(Drawing, DVec2)> {
        let (size, along, origin) = (TEXT_MM * self.scale, label.along, *centers.first()?);
        let half = self.measure_label(label);
        let center = SEARCH_PASSES.into_iter().find_map(|(ring_count, bits)| {
            let mut positions = centers.iter().copied().chain(self.iter_search_positions(origin, ring_count));
            positions.find(|center| self.is_clear(&self.get_label_ring(*center, along, half), bits))
        })?;

        let (ring, mut drawing) = (self.get_label_ring(center, along, half), Drawing::default());
        if self.iter_cells(&ring).any(|index| self.cells[index] & (OBSTACLE | WALL) != 0) {
            drawing.add_path(DrawingLayer::Flooring, vec![Contour::from_ring(&ring)], Some(ColorRole::Paper), None);
        }
        self.mark_cells(&ring, LABEL);
        let to_anchor = DVec2::new(along.dot(anchor - center), along.perp_dot(anchor - center));
        let edge = center + along.rotate(to_anchor.clamp(-half, half));
        if !centers.contains(&center) && edge.distance(anchor) > self.scale * 1.5 {
            drawing.add_path(label.layer, vec![Contour::from_polyline(&[edge, anchor])], None, HAIRLINE);
            self.mark_cells(&self.get_line_ring([edge, anchor]), WALL);
            if label.layer == DrawingLayer::Names {
                let dot = Contour::from_circle(anchor, LEADER_DOT_MM * self.scale);
                drawing.add_path(label.layer, vec![dot], Some(ColorRole::Text), None);
            }
        }
        for (index, line) in label.lines.iter().enumerate() {
            let baseline = center + along.perp() * ((index as f64 * LINE_SPACING + 0.85) * size - half.y);
            let (angle, ink) = (along.to_angle().to_degrees(), ColorRole::Text);
            drawing.add_text(
                label.layer,
                TextPrimitive {
                    angle,
                    ink,
                    is_bold: label.is_line_bold(index),
                    ..TextPrimitive::new(line, baseline, size)
                },
            );
        }
        Some((drawing, center))
    }

    /// See [`Self::place_label`].
    pub fn add_label(&mut self, label: &Label, centers: &[DVec2], anchor: DVec2) {
        if let Some((drawing, _)) = self.place_label(label, centers, anchor) {
            self.drawing.append(drawing);
        }
    }

    /// Centimeters without a unit, which the sheet states, or feet and inches.
    pub fn format_length(&self, length: f64) -> String {
        self.units.format_length(round_for_drawing(length, self.units)).trim_end_matches(" cm").into()
    }

    /// Dimensions the distance between `ends`, on a line that is displaced from them by `offset`.
    pub fn add_dimension(&mut self, ends: [DVec2; 2], offset: DVec2) {
        let (line, direction) = (ends.map(|end| end + offset), (ends[1] - ends[0]).normalize_or_zero());
        let outward = direction.perp() * if direction.perp_dot(offset) < 0.0 { -1.0 } else { 1.0 };
        let (tick, mut drawing) = (TICK_MM * self.scale, Drawing::default());
        let get_extension = |index: usize| {
            let length = offset.length().clamp(tick * 2.0, tick * 5.0);
            Contour::from_polyline(&[line[index] - outward * length, line[index] + outward * tick * 1.5])
        };
        let lines = vec![Contour::from_polyline(&line), get_extension(0), get_extension(1)];
        drawing.add_path(DrawingLayer::Dimensions, lines, None, HAIRLINE);
        let slant = (direction + direction.perp()) * tick;
        drawing.add_path(
            DrawingLayer::Dimensions,
            line.map(|end| Contour::from_polyline(&[end - slant, end + slant])).into(),
            None,
            FINE,
        );

        let label = Label::new(self.format_length(ends[0].distance(ends[1])), DrawingLayer::Dimensions)
            .with_direction(direction);
        let beside = outward * (TEXT_MM * 0.55 + 0.7) * self.scale;
        let centers = [(0.5, 1.0), (0.3, 1.0), (0.7, 1.0), (0.5, -1.0)]
            .map(|(at, side)| line[0].lerp(line[1], at) + beside * side);
        let (text, text_center) = self.place_label(&label, &centers, line[0].midpoint(line[1])).unwrap_or_default();
        self.add_line_obstacle(line);
        drawing.append(text);
        self.dimensions.push(Dimension { ends, line_end: line[1], text_center, drawing });
    }

    /// The whole drawing, with the text above every line.
    pub fn to_drawing(&self) -> Drawing {
        let mut drawing = self.drawing.clone();
        self.dimensions.iter().for_each(|dimension| drawing.append(dimension.drawing.clone()));
        drawing.primitives.sort_by_key(|(_, primitive)| matches!(primitive, DrawingPrimitive::TextPrimitive(_)));
        drawing
    }
}
