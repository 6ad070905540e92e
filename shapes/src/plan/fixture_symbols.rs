//! The plan symbol of each kind of fixture.

use alcove_geometry::primitives::polygon::compute_centroid;
use alcove_scene::{Design, Item, Kind, ModuleKind};
use glam::DVec2;

use super::{
    ColorRole, Contour, LineStyle, kitchen_symbols,
    symbols::{SymbolBuilder, create_footprint_contour, create_rectangle, create_segment},
};
use crate::furniture::{count_parts, layout, stairs};

pub(super) fn draw_fixture(symbol: &mut SymbolBuilder, item: &Item) {
    let (x, y) = (symbol.half_width, symbol.half_depth);
    let min_half_extent = x.min(y);
    let drain = |x: f64, y: f64| Contour::from_circle(DVec2::new(x, y), (min_half_extent * 0.15).min(24.0));
    match item.kind {
        Kind::Kitchen | Kind::KitchenSink | Kind::Hob | Kind::Oven | Kind::Dishwasher | Kind::TallCabinet => {
            kitchen_symbols::draw_run(symbol, item)
        }
        Kind::WallCabinet | Kind::Extractor => kitchen_symbols::draw_wall_units(symbol, item),
        Kind::Cooker | Kind::Fridge => {
            symbol.add_body(symbol.create_inset_rect(0.0, 12.0), symbol.main);
            let kind = if item.kind == Kind::Cooker { ModuleKind::Cooker } else { ModuleKind::Fridge };
            kitchen_symbols::draw_module_mark(symbol, kind, DVec2::ZERO, DVec2::new(x, y));
        }
        Kind::Washer => {
            symbol.add_body(symbol.create_inset_rect(0.0, 15.0), symbol.main);
            symbol.add_detail(Contour::from_circle(DVec2::ZERO, min_half_extent * 0.68), ColorRole::Paper);
            symbol.add_detail(Contour::from_circle(DVec2::ZERO, min_half_extent * 0.5), ColorRole::Glass);
        }
        Kind::Sink => {
            symbol.add_body(symbol.create_inset_rect(0.0, 25.0), ColorRole::Paper);
            let basins = layout::count_basins(item.size.width as f32 / 1000.0);
            for basin in 0..basins {
                let (center, half) =
                    (x * ((2 * basin + 1) as f64 / basins as f64 - 1.0), (x / basins as f64 * 0.8).min(260.0));
                symbol.add_detail(
                    create_rectangle([center - half, -y * 0.5, center + half, y * 0.8], 110.0),
                    ColorRole::Glass,
                );
                symbol.add_lines(
                    vec![drain(center, y * 0.15), create_segment([center, -y * 0.8, center, -y * 0.25])],
                    LineStyle::Fine,
                );
            }
        }
        Kind::Toilet => {
            let bowl = x.min(200.0);
            symbol.add_body(create_rectangle([-bowl, -y * 0.8, bowl, y], bowl), ColorRole::Paper);
            symbol
                .add_detail(create_rectangle([-bowl * 0.62, -y * 0.15, bowl * 0.62, y * 0.76], bowl), ColorRole::Glass);
            symbol.add_body(create_rectangle([-x, -y, x, -y * 0.45], 30.0), ColorRole::Paper);
        }
        Kind::Bathtub => {
            symbol.add_body(symbol.create_inset_rect(0.0, 25.0), ColorRole::Paper);
            symbol.add_detail(symbol.create_inset_rect(70.0, min_half_extent * 0.62), ColorRole::Glass);
            let side = if item.get_design() == Design::ShowerRight { 1.0 } else { -1.0 };
            let waste = if x >= y { drain(side * x * 0.68, 0.0) } else { drain(0.0, -y * 0.68) };
            symbol.add_lines(vec![waste], LineStyle::Fine);
            if item.get_design() != Design::Plain {
                draw_screen(symbol, side, x.min(800.0));
            }
        }
        Kind::Shower => {
            symbol.add_body(symbol.create_inset_rect(0.0, 10.0), ColorRole::Paper);
            symbol.add_detail(symbol.create_inset_rect(45.0, 30.0), ColorRole::Glass);
            let corner = DVec2::new(x, y) - (min_half_extent * 0.5).min(60.0);
            let falls = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|sign| corner * DVec2::from(sign));
            symbol.add_lines(
                falls.map(|corner| Contour::from_polyline(&[corner, corner * 0.1])).into(),
                LineStyle::Hairline,
            );
            symbol.add_lines(vec![drain(0.0, 0.0)], LineStyle::Fine);
            match item.get_design() {
                Design::WalkInLeft => draw_screen(symbol, 1.0, (2.0 * x - 650.0).max(x * 0.8)),
                Design::WalkInRight => draw_screen(symbol, -1.0, (2.0 * x - 650.0).max(x * 0.8)),
                Design::LevelAccess => {
                    let half = (x * 0.6).min(200.0);
                    symbol.add_detail(create_rectangle([-half, -y, half, y.min(380.0) - y], 20.0), ColorRole::Paper);
                }
                _ => {}
            }
        }
        Kind::BuiltInWardrobe => super::storage_symbol::draw_fitted_cupboard(symbol, item),
        Kind::BathroomCabinet if item.bottom > 0 => {
            symbol.add_lines(vec![symbol.create_inset_rect(0.0, 0.0)], LineStyle::Hairline);
        }
        Kind::BathroomCabinet => {
            symbol.add_body(symbol.create_inset_rect(0.0, 0.0), symbol.soft);
            symbol.add_lines(vec![create_segment([-x, -y, x, y])], LineStyle::Hairline);
        }
        Kind::TowelRail | Kind::GrabRail => {
            symbol.add_lines(
                vec![create_segment([-x * 0.8, -y, -x * 0.8, 0.0]), create_segment([x * 0.8, -y, x * 0.8, 0.0])],
                LineStyle::Fine,
            );
            symbol.add_body(create_rectangle([-x, 0.0, x, y], min_half_extent / 2.0), ColorRole::Paper);
        }
        Kind::Radiator => {
            symbol.add_body(symbol.create_inset_rect(0.0, 10.0), ColorRole::Paper);
            symbol.add_lines(
                symbol.create_bay_lines(count_parts(item.size.width as f32, 80.0), -y, y),
                LineStyle::Hairline,
            );
        }
        Kind::Socket => {
            symbol.add_body(symbol.create_inset_rect(0.0, 0.0), ColorRole::Paper);
            symbol.add_lines(vec![create_segment([0.0, -y, 0.0, y])], LineStyle::Fine);
        }
        Kind::Switch => symbol.add_body(symbol.create_inset_rect(0.0, 0.0), ColorRole::Paper),
        Kind::Stairs => {
            symbol.add_body(create_footprint_contour(item), symbol.soft);
            let treads = stairs::compute_treads(item);
            symbol.add_lines(treads.iter().map(|tread| Contour::from_ring(tread)).collect(), LineStyle::Hairline);

            // The arrow points up the flight.
            let path: Vec<DVec2> = treads.iter().map(|tread| compute_centroid(tread)).collect();
            let [foot, .., tip] = path[..] else { return };
            let wing = (path[path.len() - 2] - tip).normalize_or_zero() * (min_half_extent * 0.3).min(90.0);
            let head = Contour::from_polyline(&[tip + wing * 1.4 + wing.perp(), tip, tip + wing * 1.4 - wing.perp()]);
            symbol.add_lines(vec![drain(foot.x, foot.y), Contour::from_polyline(&path), head], LineStyle::Fine);
        }
        Kind::Shaft => {
            symbol.add_body(symbol.create_inset_rect(0.0, 0.0), ColorRole::Paper);
            symbol.add_lines(vec![create_segment([-x, -y, x, y]), create_segment([x, -y, -x, y])], LineStyle::Hairline);
        }
        _ => symbol.add_body(create_footprint_contour(item), ColorRole::Wall),
    }
}

/// A glass screen `length` mm long on the front edge, from its left (-1) or right (1) end.
fn draw_screen(symbol: &mut SymbolBuilder, side: f64, length: f64) {
    let (x, y) = (symbol.half_width, symbol.half_depth);
    let left = if side < 0.0 { -x } else { x - length };
    symbol.add_detail(create_rectangle([left, y - (y * 0.1).min(30.0), left + length, y], 0.0), ColorRole::Wall);
}
