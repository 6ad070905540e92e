//! Floors, walls, doors and windows.

use alcove_geometry::{
    Plan,
    plan::{OpeningShape, RoomShape, WallShape},
    primitives::{
        polygon::{Bounds, iter_edges},
        sorting::CompactSort,
    },
};
use alcove_scene::{Home, Item, Kind, Material, OpeningKind, Room, TileLayout, TilePattern, WallKind};
use glam::DVec2;

use super::{ColorRole, Contour, Drawing, DrawingLayer, LineStyle};
use crate::building::{WallSolid, find_dominant_direction, get_laying_direction, split_wall_into_solids};

const FINE: Option<(ColorRole, LineStyle)> = Some((ColorRole::Line, LineStyle::Fine));
const HAIRLINE: Option<(ColorRole, LineStyle)> = Some((ColorRole::Line, LineStyle::Hairline));
const IMPLIED: Option<(ColorRole, LineStyle)> = Some((ColorRole::Faint, LineStyle::Dashed));
const LEAF_THICKNESS: f64 = 36.0;

/// Draws a level without its items or text. Each stairwell shows the flight that comes up from below.
pub fn draw_building(home: &Home, plan: &Plan, level: &str) -> Drawing {
    let (mut drawing, dominant_direction) = (Drawing::default(), find_dominant_direction(plan, level));
    for room in plan.rooms.iter().filter(|room| room.level == level) {
        if let Some(record) = home.rooms.get(&room.id) {
            draw_floor(&mut drawing, room, record, get_laying_direction(record, dominant_direction));
        }
    }
    if let Some(below) = home.find_level_below(level) {
        let is_shown = |item: &&Item| plan.find_room_at(level, item.at.to_vec2()).is_some();
        let stairs = home.items.values().filter(|item| item.kind == Kind::Stairs && item.level == *below);
        drawing.append(super::draw_items(stairs.filter(is_shown).collect()));
    }
    for opening in plan.openings.iter().filter(|opening| opening.level == level) {
        let floor = opening.rooms.iter().flatten().find_map(|room| home.rooms.get(room)).map(|room| room.floor.color);
        match opening.kind {
            OpeningKind::Window => draw_window(&mut drawing, opening),
            _ => draw_door(&mut drawing, opening, floor.map_or(ColorRole::Paper, ColorRole::Wash)),
        }
    }

    let (mut solid, mut railings, mut dividers) = (Vec::new(), Vec::new(), Vec::new());
    for wall in plan.walls.iter().filter(|wall| wall.level == level) {
        match wall.kind {
            WallKind::Solid => solid.extend(create_pier_contours(wall, plan)),
            WallKind::Railing => railings.extend(create_pier_contours(wall, plan)),
            WallKind::Divider => dividers.push(Contour::from_polyline(&wall.line)),
        }
    }
    drawing.add_path(DrawingLayer::Rooms, dividers, None, IMPLIED);
    drawing.add_path(DrawingLayer::Walls, railings, Some(ColorRole::Paper), FINE);
    drawing.add_path(DrawingLayer::Walls, solid, Some(ColorRole::Wall), None);
    drawing
}

fn draw_floor(drawing: &mut Drawing, room: &RoomShape, record: &Room, grid: DVec2) {
    let finish = record.floor;
    let rings = || [&room.outer].into_iter().chain(&room.holes);
    drawing.add_path(
        DrawingLayer::Rooms,
        rings().map(|ring| Contour::from_ring(ring)).collect(),
        Some(ColorRole::Wash(finish.color)),
        None,
    );

    let boundary: Vec<[DVec2; 2]> = rings().flat_map(|ring| iter_edges(ring)).collect();
    let joints = match finish.material {
        Material::Tile => {
            let tiles = record.get_floor_tiles().unwrap_or(TileLayout::FLOOR_DEFAULT);
            let [width, height] = [tiles.width, tiles.height].map(|length| f64::from(length + tiles.joint));
            let is_angled = matches!(tiles.pattern, TilePattern::Diagonal | TilePattern::Herringbone);
            let grid = if is_angled { grid.rotate(DVec2::ONE.normalize()) } else { grid };
            [create_hatch_lines(&boundary, grid, height), create_hatch_lines(&boundary, grid.perp(), width)].concat()
        }
        Material::Stone => {
            [create_hatch_lines(&boundary, grid, 600.0), create_hatch_lines(&boundary, grid.perp(), 600.0)].concat()
        }
        Material::Boards | Material::Herringbone => create_hatch_lines(&boundary, grid, 200.0),
        _ => Vec::new(),
    };
    drawing.add_path(DrawingLayer::Flooring, joints, None, Some((ColorRole::Joint(finish.color), LineStyle::Hairline)));
}

/// Parallel lines clipped to `boundary`. They are aligned to the origin, so they continue across rooms.
fn create_hatch_lines(boundary: &[[DVec2; 2]], along: DVec2, spacing: f64) -> Vec<Contour> {
    const MAX_LINES: usize = 300;
    let local = |point: DVec2| DVec2::new(point.dot(along), point.dot(along.perp()));
    let bounds = Bounds::from_points(boundary.iter().map(|[from, _]| local(*from)));
    let rows = ((bounds.min.y / spacing).ceil() as i64..=(bounds.max.y / spacing).floor() as i64).take(MAX_LINES);
    let mut lines = Vec::new();
    for y in rows.map(|row| row as f64 * spacing) {
        let crossing = |edge: &[DVec2; 2]| {
            let [from, to] = edge.map(local);
            ((from.y > y) != (to.y > y)).then(|| (from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)) as i32)
        };
        let mut crossings: Vec<i32> = boundary.iter().filter_map(crossing).collect();
        crossings.sort_compact_by(Ord::cmp);
        let line = |ends: &[i32; 2]| Contour::from_polyline(&ends.map(|x| along.rotate(DVec2::new(x.into(), y))));
        lines.extend(crossings.as_chunks::<2>().0.iter().map(line));
    }
    lines
}

/// The parts of a wall that stand between its openings.
fn create_pier_contours(wall: &WallShape, plan: &Plan) -> Vec<Contour> {
    let is_whole = |solid: &&WallSolid| solid.bottom == 0.0 && solid.top == f64::from(wall.height);
    split_wall_into_solids(plan, wall).iter().filter(is_whole).map(|pier| Contour::from_ring(&pier.ring)).collect()
}

/// Rectangle in `opening`, between two fractions of its width and two offsets from its wall's axis.
fn create_opening_rect(opening: &OpeningShape, [start, end]: [f64; 2], [near, far]: [f64; 2]) -> Contour {
    let point =
        |(fraction, out): (f64, f64)| opening.ends[0].lerp(opening.ends[1], fraction) + opening.get_normal() * out;
    Contour::from_ring(&[(start, near), (end, near), (end, far), (start, far)].map(point))
}

fn draw_window(drawing: &mut Drawing, opening: &OpeningShape) {
    let (half, frame) = (opening.thickness / 2.0, (opening.thickness / 4.0).min(35.0));
    drawing.add_path(
        DrawingLayer::Windows,
        vec![create_opening_rect(opening, [0.0, 1.0], [-half, half])],
        Some(ColorRole::Paper),
        HAIRLINE,
    );
    let panes = crate::furniture::count_parts(opening.get_width() as f32, 900.0);
    let pane =
        |pane| create_opening_rect(opening, [pane, pane + 1].map(|edge| edge as f64 / panes as f64), [-frame, frame]);
    drawing.add_path(DrawingLayer::Windows, (0..panes).map(pane).collect(), Some(ColorRole::Glass), FINE);
}

fn draw_door(drawing: &mut Drawing, opening: &OpeningShape, floor: ColorRole) {
    // The threshold overlaps both floors, so that no seam shows.
    let half = opening.thickness / 2.0;
    drawing.add_path(
        DrawingLayer::Flooring,
        vec![create_opening_rect(opening, [0.0, 1.0], [-half - 10.0, half + 10.0])],
        Some(floor),
        None,
    );
    match opening.kind {
        OpeningKind::SlidingDoor => {
            let leaves = [([0.0, 0.54], -LEAF_THICKNESS), ([0.46, 1.0], LEAF_THICKNESS)];
            drawing.add_path(
                DrawingLayer::Doors,
                vec![create_opening_rect(opening, [0.0, 1.0], [-half, half])],
                None,
                HAIRLINE,
            );
            let leaves = leaves.map(|(span, out)| create_opening_rect(opening, span, [0.0, out]));
            drawing.add_path(DrawingLayer::Doors, leaves.into(), Some(ColorRole::Glass), FINE);
        }
        OpeningKind::Opening => {
            let lintel = [-half, half]
                .map(|out| Contour::from_polyline(&opening.ends.map(|end| end + opening.get_normal() * out)));
            drawing.add_path(DrawingLayer::Doors, lintel.into(), None, IMPLIED);
        }
        _ => {}
    }
    for leaf in &opening.leaves {
        let thickness = (leaf.closed - leaf.hinge).normalize_or_zero() * LEAF_THICKNESS;
        let panel = Contour::from_ring(&[leaf.hinge, leaf.open, leaf.open + thickness, leaf.hinge + thickness]);
        drawing.add_path(
            DrawingLayer::Doors,
            vec![Contour::from_arc(leaf.hinge, leaf.closed, leaf.open)],
            None,
            HAIRLINE,
        );
        drawing.add_path(DrawingLayer::Doors, vec![panel], Some(ColorRole::Paper), FINE);
    }
    if opening.entrance {
        let out = opening.get_normal() * if opening.rooms[0].is_some() { 1.0 } else { -1.0 };
        let (tip, wing) = (opening.get_center() + out * (half + 70.0), out.perp() * 90.0);
        let arrow = Contour::from_ring(&[tip, tip + out * 150.0 + wing, tip + out * 150.0 - wing]);
        drawing.add_path(DrawingLayer::Notes, vec![arrow], Some(ColorRole::Wall), None);
    }
}
