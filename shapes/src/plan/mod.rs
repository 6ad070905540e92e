//! The plan of a level: its building, a symbol for each item, and its labels and dimensions.

mod building;
mod dimensions;
mod drawing;
mod elevation;
mod fixture_symbols;
mod kitchen_symbols;
mod names;
mod recipe_symbols;
mod storage_symbol;
mod svg;
mod symbols;
pub mod works;

use alcove_geometry::{
    Plan,
    layout::kitchen_run::{fit_kitchens, fit_runs},
    primitives::sorting::CompactSort,
};
use alcove_scene::{Home, Id, Item, Kind, Mm};
pub use building::draw_building;
pub use dimensions::list_dimension_chains;
pub use drawing::*;
pub use elevation::{ELEVATION_MARGIN_MM, RunElevation, draw_run_elevation};
use glam::DVec2;
pub use svg::escape_xml;
pub use symbols::draw_item;

/// SVG transform from the item's local frame to the plan.
pub fn format_svg_transform(item: &Item) -> String {
    format!("translate({} {}) rotate({})", item.at.0, item.at.1, item.angle)
}

/// Paint order key: rugs first, and chairs under their tables.
pub fn get_z_order(item: &Item) -> Mm {
    match item.kind {
        Kind::Rug => item.bottom - 100_000,
        kind if kind.is_seat() => item.bottom - 1000,
        _ => item.bottom + item.size.height.min(400),
    }
}

/// Draws each item's symbol at its pose.
pub fn draw_items(mut items: Vec<&Item>) -> Drawing {
    items.sort_compact_by_key(|item| get_z_order(item));
    let mut drawing = Drawing::default();
    for item in items {
        drawing.append(draw_item(item).transform(item.at.to_vec2(), item.angle));
    }
    drawing
}

/// Room names, areas and dimensions, painted over the items. Labels avoid furniture where possible.
pub fn draw_labels(home: &Home, plan: &Plan, level: &str) -> Drawing {
    let size = compute_text_size(plan, level);
    let mut obstacles = names::LabelObstacles::from_level(home, plan, level);
    let mut drawing = names::draw_room_labels(home, plan, level, size, &mut obstacles);
    drawing.append(dimensions::draw_dimensions(home, plan, level, size * 0.74, &mut obstacles));
    drawing
}

/// The whole plan of a level.
pub fn draw_level(home: &Home, plan: &Plan, level: &str) -> Drawing {
    let mut drawing = draw_building(home, plan, level);
    drawing.append(draw_items(fit_kitchens(home, plan).items.values().filter(|item| item.level == level).collect()));
    drawing.append(draw_labels(home, plan, level));
    drawing
}

/// A whole `<svg>`, without text, of one room or else the level, furnished with those of `items` that are in it.
pub fn render_thumbnail(home: &Home, plan: &Plan, level: &str, room: Option<&str>, items: &[&Item]) -> String {
    let shown = room.map_or_else(|| plan.clone(), |room| filter_to_room(plan, room));
    let inside = |item: &&Item| item.level == level && (room.is_none() || shown.find_item_room(item).is_some());
    let mut drawing = draw_building(home, &shown, level);
    drawing.primitives.retain(|(layer, _)| *layer != DrawingLayer::Flooring);
    let (unused_id, mut items) = (Id::default(), Vec::from_iter(items.iter().copied().filter(inside)));
    let runs = fit_runs(&Vec::from_iter(items.iter().map(|item| (&unused_id, *item))), plan);
    items.retain(|item| item.shape.kitchen.is_none());
    drawing.append(draw_items(items.into_iter().chain(runs.iter().map(|(_, run)| run)).collect()));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="plan-thumbnail" viewBox="{}" aria-hidden="true">{}</svg>"#,
        drawing.format_view_box(0.03),
        drawing.to_svg_at_scale(120.0)
    )
}

/// A plan of one room, with the walls and openings round it.
pub fn filter_to_room(plan: &Plan, room: &str) -> Plan {
    let beside = |rooms: &[Option<Id>; 2]| rooms.iter().flatten().any(|id| *id == room);
    let mut only = plan.clone();
    only.rooms.retain(|shape| shape.id == room);
    only.rooms.iter_mut().flat_map(|shape| &mut shape.runs).for_each(|run| run.neighbors.clear());
    only.walls.retain(|wall| beside(&wall.rooms));
    only.openings.retain(|opening| beside(&opening.rooms));
    only
}

/// Font size of room names. It grows with the level, which is shown at a smaller scale.
pub fn compute_text_size(plan: &Plan, level: &str) -> f64 {
    let corners = plan.walls.iter().filter(|wall| wall.level == level).flat_map(|wall| wall.line);
    (alcove_geometry::primitives::polygon::Bounds::from_points(corners).get_size().max_element() / 56.0)
        .clamp(150.0, 300.0)
}

/// The direction, within 45° of +x, to which the greatest length of `edges` is parallel or perpendicular.
fn find_grid_direction(edges: &mut dyn Iterator<Item = [DVec2; 2]>) -> DVec2 {
    // Parallel edges are merged first, since a plan has hundreds of walls but few directions.
    let mut groups: Vec<(DVec2, f64, f64)> = Vec::new();
    for edge in edges.map(|[from, to]| to - from).filter(|edge| edge.length() > 1.0) {
        let (direction, length) = edge.normalize_and_length();
        match groups.iter_mut().find(|(other, ..)| other.perp_dot(direction).abs() < 1e-9) {
            Some((_, total, longest)) => (*total, *longest) = (*total + length, longest.max(length)),
            None => groups.push((direction, length, length)),
        }
    }
    let sum_square_lengths = |direction: DVec2| -> f64 {
        let is_square = |other: DVec2| direction.dot(other).abs().min(direction.perp_dot(other).abs()) < 0.02;
        groups.iter().filter(|(other, ..)| is_square(*other)).map(|(_, total, _)| total).sum()
    };
    let scored = groups
        .iter()
        .map(|(direction, _, longest)| (sum_square_lengths(*direction).round() + longest * 1e-6, *direction));
    let (_, best) = scored.fold((0.0, DVec2::X), |best, next| if next.0 > best.0 { next } else { best });
    [best, best.perp(), -best, -best.perp()]
        .into_iter()
        .fold(best, |best, next| if next.x > best.x { next } else { best })
}
