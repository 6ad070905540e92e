//! Each room's name, area and size.

use alcove_geometry::{
    Plan,
    plan::RoomShape,
    primitives::{
        footprint::compute_footprint,
        polygon::{Bounds, iter_edges},
    },
};
use alcove_scene::{Home, Kind, RoomType};
use glam::DVec2;

use super::{ColorRole, Drawing, DrawingLayer, TextPrimitive, dimensions::format_length};

const MAX_NAME_CHARS: usize = 32;
/// The cost of covering a label. An item costs 1.
const LABEL_WEIGHT: f64 = 8.0;

/// The width and depth of a room that is a rectangle, to within a centimetre.
pub(super) fn get_rectangle_size(room: &RoomShape) -> Option<[f64; 2]> {
    let [a, b, c, d] = room.runs.as_slice() else { return None };
    let equal = (a.get_length() - c.get_length()).abs() < 10.0 && (b.get_length() - d.get_length()).abs() < 10.0;
    let sides = if a.get_direction().x.abs() >= b.get_direction().x.abs() { [a, b] } else { [b, a] };
    (equal && a.get_direction().dot(b.get_direction()).abs() < 0.01).then(|| sides.map(|run| run.get_length()))
}

/// Boxes that labels should avoid, each with a cost weight.
pub(super) struct LabelObstacles(Vec<(Bounds, f64)>);

impl LabelObstacles {
    pub fn from_level(home: &Home, plan: &Plan, level: &str) -> Self {
        let mut obstacles = Vec::new();
        for item in home.items.values().filter(|item| item.level == level) {
            let outline = compute_footprint(item);
            if item.kind == Kind::Rug {
                let hem = |edge: [DVec2; 2]| {
                    (Bounds::from_points(edge.into_iter().flat_map(|end| [end - 90.0, end + 90.0])), 0.4)
                };
                obstacles.extend(iter_edges(&outline).filter(|_| outline.len() == 4).map(hem));
            } else {
                obstacles.push((Bounds::from_points(outline), 1.0));
            }
        }
        let leaves = plan.openings.iter().filter(|opening| opening.level == level).flat_map(|opening| &opening.leaves);
        obstacles.extend(leaves.map(|leaf| (Bounds::from_points([leaf.hinge, leaf.closed, leaf.open]), 0.4)));
        Self(obstacles)
    }

    pub fn filter_near(&self, bounds: Bounds, reach: f64) -> Self {
        Self(self.0.iter().copied().filter(|(obstacle, _)| obstacle.is_near(&bounds, reach)).collect())
    }

    /// Weighted fraction of the box that the obstacles cover.
    pub fn compute_coverage(&self, Bounds { min, max }: Bounds) -> f64 {
        let covered = |(obstacle, weight): &(Bounds, f64)| {
            (max.min(obstacle.max) - min.max(obstacle.min)).max(DVec2::ZERO).element_product() * weight
        };
        self.0.iter().map(covered).sum::<f64>() / (max - min).element_product()
    }

    pub fn add(&mut self, bounds: Bounds) {
        self.0.push((bounds, LABEL_WEIGHT));
    }

    pub fn overlaps_label(&self, bounds: Bounds) -> bool {
        self.0.iter().any(|(obstacle, weight)| *weight == LABEL_WEIGHT && obstacle.is_near(&bounds, 0.0))
    }
}

pub(super) fn draw_room_labels(
    home: &Home,
    plan: &Plan,
    level: &str,
    full_size: f64,
    obstacles: &mut LabelObstacles,
) -> Drawing {
    let (mut drawing, units) = (Drawing::default(), home.settings.units);
    for room in plan.rooms.iter().filter(|room| room.level == level) {
        let Some(record) = home.rooms.get(&room.id).filter(|record| record.purpose != RoomType::Shaft) else {
            continue;
        };
        let mut name: String = record.name.chars().take(MAX_NAME_CHARS).collect();
        if name.len() < record.name.len() {
            name.push('…');
        }
        let mut lines = vec![(name, 1.0), (units.format_area(room.area), 0.76)];
        if let Some(sides) = get_rectangle_size(room) {
            let [width, depth] = sides.map(|side| format_length(units, side));
            lines.push((format!("{} × {depth}", width.trim_end_matches(" cm")), 0.68));
        }

        let width =
            lines.iter().map(|(content, scale)| TextPrimitive::estimate_width(content) * scale).fold(0.0, f64::max);
        let block = DVec2::new(width + 0.4, lines.iter().map(|(_, scale)| scale * 1.3).sum());
        let (center, size) = find_label_position(room, obstacles, block, full_size);
        obstacles.add(Bounds { min: center - block * size / 2.0, max: center + block * size / 2.0 });
        let mut baseline = center.y - (block.y / 2.0 + 0.3) * size;
        for (index, (content, scale)) in lines.iter().enumerate() {
            baseline += scale * 1.3 * size;
            let text = TextPrimitive::new(content, DVec2::new(center.x, baseline), size * scale);
            drawing.add_text(
                DrawingLayer::Names,
                if index == 0 { TextPrimitive { ink: ColorRole::Text, is_bold: true, ..text } } else { text },
            );
        }
    }
    drawing
}

/// Center and font size at which a text block overlaps least. `block` is its extent at font size 1.
fn find_label_position(room: &RoomShape, obstacles: &LabelObstacles, block: DVec2, full_size: f64) -> (DVec2, f64) {
    const GRID_RADIUS: i32 = 7;
    const STEP_COUNT: i32 = (2 * GRID_RADIUS + 1).pow(2);
    let bounds = room.bounds();
    let near = obstacles.filter_near(bounds, 0.0);
    let mut best = (f64::INFINITY, room.center, full_size * 0.4);
    for scale in [1.0, 0.85, 0.7, 0.55, 0.4] {
        let half = block * full_size * scale / 2.0;
        // The center comes first: it is often the best, and then no other position is evaluated.
        for step in [STEP_COUNT / 2].into_iter().chain(0..STEP_COUNT) {
            let away = DVec2::new(
                (step % (2 * GRID_RADIUS + 1) - GRID_RADIUS).into(),
                (step / (2 * GRID_RADIUS + 1) - GRID_RADIUS).into(),
            );
            let away = away / f64::from(2 * GRID_RADIUS + 2);
            let base_cost = away.length() * 0.4 + (1.0 - scale).powi(2) * 6.0;
            if base_cost >= best.0 {
                continue;
            }
            let center = room.center + away * bounds.get_size();
            let (min, max) = (center - half, center + half);
            let cost = base_cost + near.compute_coverage(Bounds { min, max }) * 3.0;
            if cost < best.0 && contains_rect(room, min, max) {
                best = (cost, center, full_size * scale);
            }
        }
    }
    (best.1, best.2)
}

fn contains_rect(room: &RoomShape, min: DVec2, max: DVec2) -> bool {
    let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
    iter_edges(&corners).all(|[from, to]| room.contains(from) && room.contains(from.midpoint(to)))
}
