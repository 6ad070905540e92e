//! The marks of a renovation on the plan: what is demolished, and what is new.

use alcove_geometry::{primitives::footprint::compute_footprint, renovation::structure::BuildingDifference};

use super::{ColorRole, Contour, Drawing, DrawingLayer, LineStyle};

pub const DEMOLISHED_FILL: ColorRole = ColorRole::Tint(alcove_scene::Color(0xf0a08c));
pub const NEW_FILL: ColorRole = ColorRole::Tint(alcove_scene::Color(0x4f9a62));

/// Draws the walls, openings and fixtures of `difference` on `level`: dashed if `is_demolition`, and otherwise solid.
pub fn draw_difference(difference: &BuildingDifference, level: &str, is_demolition: bool) -> Drawing {
    let (layer, fill, stroke) = match is_demolition {
        true => (DrawingLayer::Demolition, DEMOLISHED_FILL, (ColorRole::Demolished, LineStyle::Dashed)),
        false => (DrawingLayer::NewWork, NEW_FILL, (ColorRole::New, LineStyle::Fine)),
    };
    let mut drawing = Drawing::default();
    let walls = difference.walls.iter().filter(|section| section.wall.level == level);
    drawing.add_path(
        layer,
        walls.map(|section| Contour::from_ring(&section.polygon)).collect(),
        Some(fill),
        Some(stroke),
    );
    for (opening, _) in difference.openings.iter().filter(|(opening, _)| opening.level == level) {
        drawing.add_path(layer, vec![Contour::from_ring(&opening.to_ring())], Some(ColorRole::Paper), Some(stroke));
    }
    let fixtures =
        difference.fixtures.iter().filter(|(_, item)| item.level == level && !item.kind.is_ceiling_mounted());
    drawing.add_path(
        layer,
        fixtures.map(|(_, item)| Contour::from_ring(&compute_footprint(item))).collect(),
        None,
        Some(stroke),
    );
    drawing
}
