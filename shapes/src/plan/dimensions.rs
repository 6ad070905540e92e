//! Dimension lines. Room dimensions are between inner faces, and overall dimensions between outer faces.

use alcove_geometry::{
    Plan,
    plan::WallRun,
    primitives::{polygon::Bounds, sorting::CompactSort},
};
use alcove_scene::{Home, Units, WallKind};
use glam::DVec2;

use super::{
    ColorRole, Contour, Drawing, DrawingLayer, LineStyle, TextPrimitive, find_grid_direction,
    names::{LabelObstacles, get_rectangle_size},
};

/// Shorter walls of a non-rectangular room get no length label.
const MIN_LABELED_WALL_MM: f64 = 1000.0;
/// The sine of 1.5°. A plan that is turned by less gets horizontal and vertical chains.
const MAX_SKEW_SINE: f64 = 0.026;

/// The lengths to dimension along one side of a level. A span is an interval along `outward.perp()`.
pub struct DimensionChain<'a> {
    pub outward: DVec2,
    /// From the origin to the outermost face, along `outward`.
    pub distance: f64,
    /// The inner faces of the outside walls that are visible from this side.
    pub runs: Vec<(&'a WallRun, [f64; 2])>,
    pub overall: [f64; 2],
}

/// The chains above, to the left, below and to the right. A run shorter than `min_length` is left out.
pub fn list_dimension_chains<'a>(plan: &'a Plan, level: &str, min_length: f64) -> Vec<DimensionChain<'a>> {
    let walls = || plan.walls.iter().filter(|wall| wall.level == level);
    let (grid, mut chains) = (find_grid_direction(&mut walls().map(|wall| wall.line)), Vec::new());
    // A survey is often turned by a fraction of a degree. Lengths follow its walls, and their lines the sheet.
    let sheet_grid = if grid.y.abs() < MAX_SKEW_SINE { DVec2::X } else { grid };
    let center = Bounds::from_points(walls().flat_map(|wall| wall.line)).get_center();
    for side in [DVec2::NEG_Y, DVec2::NEG_X, DVec2::Y, DVec2::X] {
        let (facing, outward) = (grid.rotate(side), sheet_grid.rotate(side));
        let to_frame = |point: DVec2, axis: DVec2| DVec2::new(point.dot(axis.perp()), point.dot(axis));
        let local = |point: DVec2| to_frame(point - center, facing) + to_frame(center, outward);
        let outside =
            Bounds::from_points(walls().flat_map(|wall| wall.polygon.iter().chain(&wall.line)).map(|at| local(*at)));
        if outside.is_empty() {
            break;
        }
        let is_facing = |run: &&WallRun| {
            run.get_inward_normal().dot(facing) < -0.9998 && run.neighbors.is_empty() && run.get_length() >= min_length
        };
        let rooms = plan.rooms.iter().filter(|room| room.level == level);
        let mut candidates: Vec<&WallRun> = rooms.flat_map(|room| &room.runs).filter(is_facing).collect();
        let mut runs: Vec<(&WallRun, [f64; 2])> = Vec::new();
        candidates.sort_compact_by_key(|run| local(run.start).y as i64);
        for run in candidates.into_iter().rev() {
            let from = local(run.start).x;
            let span = [from, from + run.get_length()];
            if runs.iter().all(|(_, other)| other[1] <= span[0] + 1.0 || span[1] <= other[0] + 1.0) {
                runs.push((run, span));
            }
        }
        chains.push(DimensionChain { outward, distance: outside.max.y, runs, overall: [outside.min.x, outside.max.x] });
    }
    chains
}

pub(super) fn draw_dimensions(
    home: &Home,
    plan: &Plan,
    level: &str,
    size: f64,
    obstacles: &mut LabelObstacles,
) -> Drawing {
    let mut writer = DimensionWriter { drawing: Drawing::default(), units: home.settings.units, size };
    let rooms = || plan.rooms.iter().filter(|room| room.level == level);
    let mut chained: Vec<&WallRun> = Vec::new();
    for (side, chain) in list_dimension_chains(plan, level, size * 2.0).into_iter().enumerate() {
        let leaves = plan.openings.iter().filter(|opening| opening.level == level).flat_map(|opening| &opening.leaves);
        let line = leaves.map(|leaf| leaf.open.dot(chain.outward) + size).fold(chain.distance + size * 3.0, f64::max);
        let previous_count = chained.len();
        for (run, span) in chain.runs {
            chained.extend(writer.try_draw_line(chain.outward, line, span).then_some(run));
        }
        if side < 2 {
            let offset = if chained.len() == previous_count { 0.0 } else { size * 2.4 };
            writer.try_draw_line(chain.outward, line + offset, chain.overall);
        }
    }

    // A rectangular room has its size under its name. Other rooms get a label on each wall that is in no chain.
    for room in rooms().filter(|room| get_rectangle_size(room).is_none()) {
        let needs_label = |run: &&WallRun| {
            run.kind != WallKind::Divider && run.get_length() >= MIN_LABELED_WALL_MM && !chained.contains(run)
        };
        room.runs.iter().filter(needs_label).for_each(|run| writer.label_wall(run, obstacles));
    }
    writer.drawing
}

struct DimensionWriter {
    drawing: Drawing,
    units: Units,
    size: f64,
}

impl DimensionWriter {
    /// Draws a dimension line at `distance` along `out`. Returns false, drawing nothing, if its label does not fit.
    fn try_draw_line(&mut self, out: DVec2, distance: f64, [from, to]: [f64; 2]) -> bool {
        let size = self.size.min((to - from) / TextPrimitive::estimate_width(&format_length(self.units, to - from)));
        if size < self.size * 0.7 {
            return false;
        }
        let along = out.perp();
        let ends = [from, to].map(|end| along * end + out * distance);
        let through =
            |reach: DVec2| ends.map(|end| Contour::from_polyline(&[end - reach * self.size, end + reach * self.size]));
        let lines = [Contour::from_polyline(&ends)].into_iter().chain(through(out * 0.55)).collect();
        self.drawing.add_path(DrawingLayer::Dimensions, lines, None, Some((ColorRole::Faint, LineStyle::Hairline)));
        self.drawing.add_path(
            DrawingLayer::Dimensions,
            through((along + out) * 0.24).into(),
            None,
            Some((ColorRole::Line, LineStyle::Fine)),
        );
        self.draw_length(to - from, ends[0].midpoint(ends[1]) + out * size * 0.75, along, size);
        true
    }

    /// Labels `run` with its length where it overlaps least, on an opaque background if that is on an item.
    /// It draws nothing if every position is on another label.
    fn label_wall(&mut self, run: &WallRun, obstacles: &mut LabelObstacles) {
        let size = self.size * 0.8;
        let half =
            DVec2::new(TextPrimitive::estimate_width(&format_length(self.units, run.get_length())) / 2.0, 0.55) * size;
        let corners = |center: DVec2| {
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                .map(|sign| center + run.get_direction().rotate(half * DVec2::from(sign)))
        };
        let near = obstacles.filter_near(Bounds::from_points([run.start, run.end]), half.x + size * 2.0);
        let evaluate_position = |step: i32| {
            let along = run.get_length() / 2.0 + (run.get_length() / 2.0 - half.x).max(0.0) * f64::from(step) / 5.0;
            let center = run.get_point_at(along) + run.get_inward_normal() * size * 0.75;
            (near.compute_coverage(Bounds::from_points(corners(center))), center)
        };
        let choose_clearer = |best: (f64, DVec2), next: (f64, DVec2)| if next.0 < best.0 - 0.02 { next } else { best };
        let (coverage, center) =
            [1, -1, 2, -2, 3, -3, 4, -4].into_iter().map(evaluate_position).fold(evaluate_position(0), choose_clearer);
        if near.overlaps_label(Bounds::from_points(corners(center))) {
            return;
        }
        if coverage > 0.05 {
            self.drawing.add_path(
                DrawingLayer::Dimensions,
                vec![Contour::from_ring(&corners(center))],
                Some(ColorRole::Paper),
                None,
            );
        }
        obstacles.add(Bounds::from_points(corners(center)));
        self.draw_length(run.get_length(), center, run.get_direction(), size);
    }

    /// Draws `length` centered on a point, readable from the bottom or the right of the sheet.
    fn draw_length(&mut self, length: f64, center: DVec2, along: DVec2, size: f64) {
        let along = if along.x - along.y * 0.01 < 0.0 { -along } else { along };
        let text = TextPrimitive::new(&format_length(self.units, length), center + along.perp() * size * 0.36, size);
        self.drawing.add_text(DrawingLayer::Dimensions, TextPrimitive { angle: along.to_angle().to_degrees(), ..text });
    }
}

/// Rounds to the centimeter or half inch.
pub(super) fn format_length(units: Units, length: f64) -> String {
    let step = if units == Units::Metric { 10.0 } else { 12.7 };
    units.format_length((length / step).round() * step)
}
