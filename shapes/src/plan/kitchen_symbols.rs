//! The plan symbols of kitchen runs, their wall units and appliances that stand alone.

use alcove_geometry::layout::kitchen_run::WALL_UNIT_DEPTH_MM;
use alcove_scene::{Item, Kind, ModuleKind, WallUnitKind};
use glam::{DVec2, Vec2};

use super::{
    ColorRole, Contour, LineStyle,
    symbols::{SymbolBuilder, create_rectangle, create_segment},
};
use crate::furniture::{kitchen::fronts::RunShape, layout::BURNERS};

fn to_millimeters(meters: f32) -> f64 {
    f64::from(meters) * 1000.0
}

fn create_ring_contour(ring: [Vec2; 4]) -> Contour {
    Contour::from_ring(&ring.map(|point| point.as_dvec2() * 1000.0))
}

/// Draws what marks a module of `kind`, within `half` of `center`.
pub(super) fn draw_module_mark(symbol: &mut SymbolBuilder, kind: ModuleKind, center: DVec2, half: DVec2) {
    let locate = |x: f64, y: f64| center + half * DVec2::new(x, y);
    let create_box = |x: f64, y: f64, radius: f64| Contour::from_rounded_rect(locate(-x, -y), locate(x, y), radius);
    let radius = half.min_element();
    let lines = match kind {
        ModuleKind::Sink => {
            symbol
                .add_detail(Contour::from_rounded_rect(locate(-0.8, -0.55), locate(0.8, 0.68), 50.0), ColorRole::Glass);
            vec![
                Contour::from_circle(locate(0.0, 0.1), radius * 0.08),
                Contour::from_polyline(&[locate(0.0, -0.8), locate(0.0, -0.25)]),
            ]
        }
        ModuleKind::Hob | ModuleKind::Cooker => {
            symbol.add_detail(create_box(0.88, 0.8, 15.0), ColorRole::Paper);
            let create_burner = |&(x, y, size): &(f32, f32, f32)| {
                Contour::from_circle(locate(f64::from(x) * 0.88, f64::from(y) * 0.8), radius * 0.8 * f64::from(size))
            };
            BURNERS.iter().map(create_burner).collect()
        }
        ModuleKind::Fridge | ModuleKind::LowFridge => {
            let get_arm = |third: f64| DVec2::from_angle(third * std::f64::consts::FRAC_PI_3).perp() * radius * 0.4;
            [0.0, 1.0, 2.0]
                .map(|third| Contour::from_polyline(&[center + get_arm(third), center - get_arm(third)]))
                .into()
        }
        ModuleKind::Dishwasher => vec![create_box(0.6, 0.55, 20.0), Contour::from_circle(center, radius * 0.3)],
        ModuleKind::Washer => [0.62, 0.42].map(|size| Contour::from_circle(center, radius * size)).into(),
        ModuleKind::Oven => vec![create_box(0.7, 0.65, 0.0), create_box(0.5, 0.35, 20.0)],
        ModuleKind::Tall => {
            [1.0, -1.0].map(|side| Contour::from_polyline(&[locate(-side, -1.0), locate(side, 1.0)])).into()
        }
        _ => Vec::new(),
    };
    symbol.add_lines(lines, LineStyle::Hairline);
}

pub(super) fn draw_run(symbol: &mut SymbolBuilder, item: &Item) {
    let shape = RunShape::from_item(item);
    let [back, front] = [shape.back, shape.front].map(to_millimeters);
    for span in shape.list_worktop_spans() {
        symbol.add_body(create_ring_contour(shape.create_ring(span, [shape.worktop_back, shape.front])), symbol.soft);
    }
    let mut dividers = Vec::new();
    for (kind, span) in shape.list_modules() {
        let [left, right] = span.map(to_millimeters);
        if kind.is_tall() {
            symbol
                .add_body(create_rectangle([left, to_millimeters(shape.worktop_back), right, front], 0.0), symbol.main);
        } else if left > 1.0 - symbol.half_width {
            dividers.push(create_segment([left, front - (front - back) * 0.15, left, front]));
        }
        let half = DVec2::new(right - left, (front - back).min(640.0)) / 2.0;
        let kind = if item.kind == Kind::Oven { ModuleKind::Oven } else { kind };
        draw_module_mark(symbol, kind, DVec2::new(left + half.x, front - half.y), half);
    }
    symbol.add_lines(dividers, LineStyle::Hairline);
    if shape.run.overhang > 0 {
        symbol.add_lines(vec![create_segment([-symbol.half_width, back, symbol.half_width, back])], LineStyle::Dashed);
    }
}

/// Wall units are overhead, so they are dashed.
pub(super) fn draw_wall_units(symbol: &mut SymbolBuilder, item: &Item) {
    let shape = RunShape::from_item(item);
    let depths = [shape.worktop_back, shape.worktop_back + WALL_UNIT_DEPTH_MM as f32 / 1000.0];
    let cabinets = shape.fitting.wall_units.iter().filter(|unit| unit.kind != WallUnitKind::Extractor);
    let create_front_line =
        |ring: [Vec2; 4]| Contour::from_polyline(&[ring[3], ring[2]].map(|point| point.as_dvec2() * 1000.0));
    let mut lines: Vec<Contour> = cabinets
        .map(|unit| create_front_line(shape.create_ring([shape.to_x(unit.from), shape.to_x(unit.to)], depths)))
        .collect();
    lines.extend(item.shape.kitchen.is_none().then(|| symbol.create_inset_rect(0.0, 0.0)));
    symbol.add_lines(lines, LineStyle::Dashed);
}
