//! The plan symbol of a design that has a recipe: its parts, seen from above.

use alcove_geometry::primitives::sorting::CompactSort;
use alcove_scene::Item;
use glam::{DVec2, Vec2, Vec3Swizzles};

use super::{ColorRole, Contour, LineStyle, symbols::SymbolBuilder};
use crate::furniture::{
    assembly::create_wing_outline,
    builder::FurnitureMeshBuilder,
    part::{Part, Solid, place_parts},
};

pub(super) fn draw_recipe(symbol: &mut SymbolBuilder, item: &Item, recipe: &'static [Part]) {
    let builder = FurnitureMeshBuilder::new(item);
    let half = builder.get_extent().xz();
    let to_plan = |point: Vec2| point.clamp(-half, half).as_dvec2() * 1000.0;
    let mut parts = place_parts(recipe, builder.get_extent());
    parts.sort_compact_by(|a, b| a.from.y.max(a.to.y).total_cmp(&b.from.y.max(b.to.y)));
    let mut previous = [DVec2::NAN; 2];
    for placed in parts {
        let (from, to, solid) = (placed.from.xz(), placed.to.xz(), placed.part.solid);
        let (min, max) = (from.min(to) + placed.lean.min(Vec2::ZERO), from.max(to) + placed.lean.max(Vec2::ZERO));
        let corners = [to_plan(min), to_plan(max)];
        // Parts that are repeated upward coincide.
        if std::mem::replace(&mut previous, corners) == corners && !solid.is_linear() {
            continue;
        }
        let contour = match solid {
            _ if solid.is_linear() => {
                symbol.add_lines(vec![Contour::from_polyline(&[to_plan(from), to_plan(to)])], LineStyle::Hairline);
                continue;
            }
            Solid::Wing => {
                let outline = create_wing_outline(min.midpoint(max), (max - min) / 2.0);
                Contour::from_ring(&outline.into_iter().map(to_plan).collect::<Vec<_>>())
            }
            _ if solid as u8 >= Solid::Cylinder as u8 => {
                Contour::from_rounded_rect(corners[0], corners[1], (corners[1] - corners[0]).min_element() / 2.0)
            }
            _ => Contour::from_rounded_rect(corners[0], corners[1], placed.part.radius_mm.into()),
        };
        symbol.add_detail(contour, ColorRole::Tint(builder.get_finish(placed.part.finish).color));
    }
}
