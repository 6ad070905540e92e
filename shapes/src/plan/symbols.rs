//! The plan symbol of each kind of furniture.

use std::f64::consts::TAU;

use alcove_geometry::primitives::footprint::compute_local_footprint;
use alcove_scene::{Item, Kind, ShapeForm};
use glam::DVec2;

use super::{ColorRole, Contour, ContourVertex, Drawing, DrawingLayer, LineStyle, fixture_symbols, recipe_symbols};
use crate::{
    color::{lighten, mix_colors},
    furniture::{MeshStrategy, count_parts, layout, recipes::find_recipe},
    resolve_colorway,
};

/// Draws an item's symbol in its local frame: centered, with its front toward +y.
pub fn draw_item(item: &Item) -> Drawing {
    let colorway = resolve_colorway(item);
    let mut symbol = SymbolBuilder {
        drawing: Drawing::default(),
        layer: if item.kind.is_fixture() { DrawingLayer::Fixtures } else { DrawingLayer::Furniture },
        half_width: f64::from(item.size.width) / 2.0,
        half_depth: f64::from(item.size.depth) / 2.0,
        main: ColorRole::Tint(colorway.main.color),
        soft: ColorRole::Tint(lighten(colorway.main, 0.25).color),
        accent: ColorRole::Tint(colorway.accent.color),
    };
    match MeshStrategy::from_item(item) {
        MeshStrategy::Limbs(limbs) => limbs
            .iter()
            .for_each(|limb| symbol.drawing.append(draw_item(limb).transform(limb.at.to_vec2(), limb.angle))),
        MeshStrategy::Outline if item.kind == Kind::Stairs => fixture_symbols::draw_fixture(&mut symbol, item),
        MeshStrategy::Outline => {
            let solid = matches!(item.kind, Kind::Column | Kind::Shaft);
            symbol.add_body(create_footprint_contour(item), if solid { ColorRole::Wall } else { symbol.main });
        }
        MeshStrategy::Design if item.kind.is_fixture() => fixture_symbols::draw_fixture(&mut symbol, item),
        MeshStrategy::Design => draw_furniture(&mut symbol, item),
    }
    symbol.drawing
}

/// Accumulates one item's symbol, in the colors of its colorway.
pub(super) struct SymbolBuilder {
    pub drawing: Drawing,
    pub layer: DrawingLayer,
    pub half_width: f64,
    pub half_depth: f64,
    pub main: ColorRole,
    pub soft: ColorRole,
    pub accent: ColorRole,
}

pub(super) fn create_rectangle([left, back, right, front]: [f64; 4], radius: f64) -> Contour {
    Contour::from_rounded_rect(DVec2::new(left, back), DVec2::new(right, front), radius)
}

pub(super) fn create_segment([x0, y0, x1, y1]: [f64; 4]) -> Contour {
    Contour::from_polyline(&[DVec2::new(x0, y0), DVec2::new(x1, y1)])
}

pub(super) fn create_footprint_contour(item: &Item) -> Contour {
    match item.shape.form {
        ShapeForm::Round if item.shape.outline.is_empty() && item.size.width == item.size.depth => {
            Contour::from_circle(DVec2::ZERO, f64::from(item.size.width) / 2.0)
        }
        _ => Contour::from_ring(&compute_local_footprint(item)),
    }
}

impl SymbolBuilder {
    /// Adds a main shape with a fine outline.
    pub fn add_body(&mut self, contour: Contour, fill: ColorRole) {
        self.drawing.add_path(self.layer, vec![contour], Some(fill), Some((ColorRole::Line, LineStyle::Fine)));
    }

    /// Adds a secondary shape with a hairline outline.
    pub fn add_detail(&mut self, contour: Contour, fill: ColorRole) {
        self.drawing.add_path(self.layer, vec![contour], Some(fill), Some((ColorRole::Line, LineStyle::Hairline)));
    }

    pub fn add_lines(&mut self, contours: Vec<Contour>, pen: LineStyle) {
        self.drawing.add_path(self.layer, contours, None, Some((ColorRole::Line, pen)));
    }

    /// The item's rectangle inset by `margin`, which is clamped for a small item.
    pub fn create_inset_rect(&self, margin: f64, radius: f64) -> Contour {
        let margin = margin.min(self.half_width.min(self.half_depth) * 0.4);
        create_rectangle(
            [margin - self.half_width, margin - self.half_depth, self.half_width - margin, self.half_depth - margin],
            radius,
        )
    }

    /// Lines from `back` to `front` that divide the width into `bays`.
    pub fn create_bay_lines(&self, bays: usize, back: f64, front: f64) -> Vec<Contour> {
        let x = |bay: usize| self.half_width * (2.0 * bay as f64 / bays as f64 - 1.0);
        (1..bays).map(|bay| create_segment([x(bay), back, x(bay), front])).collect()
    }
}

fn draw_furniture(symbol: &mut SymbolBuilder, item: &Item) {
    let (x, y, main, soft) = (symbol.half_width, symbol.half_depth, symbol.main, symbol.soft);
    let (round, min_half_extent, width) =
        (item.shape.form == ShapeForm::Round, x.min(y), item.size.width as f32 / 1000.0);
    let outline = |symbol: &SymbolBuilder, radius: f64| {
        if round { create_footprint_contour(item) } else { symbol.create_inset_rect(0.0, radius) }
    };
    let has_own_symbol = item.kind.is_lamp() || item.kind.is_seat() || matches!(item.kind, Kind::Bed | Kind::Pouf);
    if let Some(recipe) = find_recipe(item).filter(|_| !has_own_symbol) {
        return recipe_symbols::draw_recipe(symbol, item, recipe);
    }
    match item.kind {
        Kind::Armchair if layout::is_tub_chair(item) => {
            symbol.add_body(create_rectangle([-x, -y, x, y * 0.8], min_half_extent), main);
            symbol.add_body(create_rectangle([-x * 0.66, -y * 0.62, x * 0.66, y], min_half_extent * 0.55), soft);
        }
        Kind::Sofa | Kind::Armchair => draw_sofa(symbol, item),
        Kind::Bed => draw_bed(symbol, item),
        Kind::Chair => {
            symbol.add_body(create_rectangle([-x, -y * 0.8, x, y], min_half_extent * 0.45), main);
            symbol.add_body(create_rectangle([-x * 0.92, -y, x * 0.92, -y * 0.72], min_half_extent), symbol.accent);
        }
        Kind::Stool | Kind::Pouf | Kind::Bench => {
            let radius = if item.kind == Kind::Bench && !round { 50.0 } else { min_half_extent };
            symbol.add_body(outline(symbol, radius), main);
            symbol.add_detail(symbol.create_inset_rect(40.0, radius - 40.0), soft);
        }
        Kind::Cot => {
            symbol.add_body(symbol.create_inset_rect(0.0, 20.0), main);
            symbol.add_detail(symbol.create_inset_rect(45.0, 30.0), ColorRole::Paper);
        }
        Kind::Wardrobe => {
            symbol.add_body(symbol.create_inset_rect(0.0, 0.0), main);
            let hangers = count_parts(width, 0.16);
            let hanger = |index: usize| {
                let (at, slant) = (
                    x * 0.9 * ((2 * index + 1) as f64 / hangers as f64 - 1.0),
                    [0.03, -0.05, 0.0][index % 3] * min_half_extent,
                );
                create_segment([at - slant, -y * 0.7, at + slant, y * 0.56])
            };
            let mut lines: Vec<Contour> = (0..hangers).map(hanger).collect();
            lines.extend([-0.07, 0.86].map(|fraction| create_segment([-x, y * fraction, x, y * fraction])));
            symbol.add_lines(lines, LineStyle::Hairline);
        }
        Kind::BedsideTable | Kind::Chest | Kind::Sideboard | Kind::TvBench | Kind::Shelf => {
            symbol.add_body(symbol.create_inset_rect(0.0, 8.0), main);
            let (front, shelf) = (y - (y * 0.3).min(35.0), item.kind == Kind::Shelf);
            let mut lines = symbol.create_bay_lines(
                layout::count_bays(item.kind, item.get_design(), width),
                if shelf { -y } else { front },
                y,
            );
            lines.push(if shelf {
                create_segment([-x, -front, x, -front])
            } else {
                create_segment([-x, front, x, front])
            });
            symbol.add_lines(lines, LineStyle::Hairline);
        }
        Kind::Tv => {
            symbol.add_detail(create_rectangle([-x * 0.25, -y, x * 0.25, y], 30.0), ColorRole::Paper);
            symbol.add_body(create_rectangle([-x, -y.min(20.0), x, y.min(20.0)], 6.0), ColorRole::Wall);
        }
        _ if item.kind.is_lamp() => {
            if item.kind == Kind::WallLight {
                symbol.add_lines(vec![create_segment([-x, -y, x, -y])], LineStyle::Fine);
            }
            if item.kind.is_ceiling_mounted() {
                symbol.add_lines(vec![symbol.create_inset_rect(0.0, min_half_extent)], LineStyle::Dashed);
            } else {
                symbol.add_body(symbol.create_inset_rect(0.0, min_half_extent), main);
            }
            let reach = min_half_extent * 0.45;
            let cross = [reach, -reach].map(|across| create_segment([-across, -reach, across, reach]));
            symbol.add_lines(
                [Contour::from_circle(DVec2::ZERO, min_half_extent * 0.3)].into_iter().chain(cross).collect(),
                LineStyle::Hairline,
            );
        }
        Kind::Rug => {
            let colorway = resolve_colorway(item);
            let edge = Some((ColorRole::Faint, LineStyle::Hairline));
            let fill = ColorRole::Tint(mix_colors(colorway.main.color, ColorRole::Paper.color(), 0.2));
            symbol.drawing.add_path(symbol.layer, vec![outline(symbol, 15.0)], Some(fill), edge);
            let border = compute_local_footprint(item)
                .iter()
                .map(|at| *at * (1.0 - min_half_extent * 0.1 / DVec2::new(x, y)))
                .collect::<Vec<_>>();
            symbol.drawing.add_path(
                symbol.layer,
                vec![Contour::from_ring(&border)],
                None,
                Some((ColorRole::Faint, LineStyle::Dashed)),
            );
        }
        Kind::Plant => draw_plant(symbol),
        Kind::Curtain => {
            for side in [-1.0, 1.0] {
                let (folds, reach) = layout::compute_curtain_folds(width);
                let pitch = f64::from(reach) * 1000.0 / folds as f64 / 2.0;
                let turn = 4.0 * (y * 2.0 / pitch).min(1.0).atan();
                let node = |step: usize| ContourVertex {
                    at: DVec2::new(side * (x - pitch * step as f64), 0.0),
                    sweep_angle: if step.is_multiple_of(2) { turn } else { -turn },
                };
                symbol.add_lines(
                    vec![Contour { vertices: (0..=folds * 2).map(node).collect(), closed: false }],
                    LineStyle::Fine,
                );
            }
            symbol.add_lines(vec![create_segment([-x, 0.0, x, 0.0])], LineStyle::Dashed);
        }
        Kind::Mirror => symbol.add_body(symbol.create_inset_rect(0.0, 0.0), ColorRole::Glass),
        Kind::Picture => symbol.add_body(symbol.create_inset_rect(0.0, 0.0), symbol.accent),
        _ => symbol.add_body(outline(symbol, f64::from(layout::compute_corner_radius(item)) * 1000.0), main),
    }
}

fn draw_sofa(symbol: &mut SymbolBuilder, item: &Item) {
    let layout = layout::SeatingLayout::from_item(item);
    let shape = |area: &layout::FloorRect, radius| {
        Contour::from_rounded_rect(area.min.as_dvec2() * 1000.0, area.max.as_dvec2() * 1000.0, radius)
    };
    layout.seats.iter().for_each(|seat| symbol.add_body(shape(seat, 55.0), symbol.soft));
    layout.backs.iter().chain(&layout.arms).for_each(|frame| symbol.add_body(shape(frame, 55.0), symbol.main));
    layout.cushions.iter().for_each(|(cushion, _)| symbol.add_detail(shape(cushion, 70.0), symbol.soft));
}

fn draw_bed(symbol: &mut SymbolBuilder, item: &Item) {
    let (x, y) = (symbol.half_width, symbol.half_depth);
    let (head, edge) = (-y + y * 0.08, x - (x * 0.1).min(40.0));
    let along = |fraction: f64| head + (y - head) * fraction;
    symbol.add_body(symbol.create_inset_rect(0.0, 40.0), symbol.main);
    symbol.add_detail(create_rectangle([-edge, head, edge, along(0.98)], 50.0), ColorRole::Paper);
    let pillows = layout::count_pillows(item.size.width as f32 / 1000.0);
    for pillow in 0..pillows {
        let (center, half) =
            (edge * ((2 * pillow + 1) as f64 / pillows as f64 - 1.0), (edge / pillows as f64 * 0.84).min(350.0));
        symbol.add_detail(
            create_rectangle([center - half, along(0.035), center + half, along(0.22)], 70.0),
            ColorRole::Paper,
        );
    }
    symbol.add_detail(create_rectangle([-x, along(0.27), x, along(0.4)], 40.0), ColorRole::Paper);
    symbol.add_detail(create_rectangle([-x, along(0.66), x, along(0.92)], 15.0), symbol.soft);
    if item.is_bunk_bed() {
        // The upper bunk is above the plan's cut, so it is a dashed cross.
        symbol
            .add_lines([-1.0, 1.0].map(|side| create_segment([-x * side, -y, x * side, y])).into(), LineStyle::Dashed);
    }
}

fn draw_plant(symbol: &mut SymbolBuilder) {
    let half = DVec2::new(symbol.half_width, symbol.half_depth);
    for (leaves, reach, phase, fill) in [(8, 0.99, 0.0, symbol.main), (6, 0.68, 0.3, symbol.soft)] {
        let leaf = |index: i32| {
            let tip = DVec2::from_angle(TAU * f64::from(index) / f64::from(leaves) + phase) * half * reach;
            let turn = 1.6 * half.min_element() / half.max_element();
            Contour {
                vertices: [DVec2::ZERO, tip].map(|at| ContourVertex { at, sweep_angle: turn }).into(),
                closed: true,
            }
        };
        symbol.drawing.add_path(
            symbol.layer,
            (0..leaves).map(leaf).collect(),
            Some(fill),
            Some((ColorRole::Line, LineStyle::Hairline)),
        );
    }
}
