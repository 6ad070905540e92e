//! The elevation of a kitchen run: x is mm from its left end, and y is minus the height above the floor.

use alcove_geometry::{
    Plan,
    layout::kitchen_run::{WALL_UNIT_DEPTH_MM, get_cabinet_strip, list_window_spans},
    primitives::polygon::Bounds,
};
use alcove_scene::{HandleStyle, Item, ModuleKind, Units, WallUnitKind};
use glam::{DVec2, Vec2};

use super::{ColorRole, Contour, Drawing, DrawingLayer, LineStyle, TextPrimitive};
use crate::{
    furniture::kitchen::fronts::{Front, FrontKind, PLINTH_HEIGHT_M, RunShape, WORKTOP_THICKNESS_M},
    resolve_colorway,
};

/// The wall that is shown beside the run, and the band below the floor that holds the widths.
pub const ELEVATION_MARGIN_MM: f64 = 400.0;
const LABEL_BAND_MM: f64 = 220.0;
const LABEL_SIZE_MM: f64 = 110.0;
const MIN_LABELED_WIDTH_MM: f64 = 280.0;

pub struct RunElevation {
    pub drawing: Drawing,
    /// The region to show. The drawing may continue beyond it.
    pub bounds: Bounds,
}

struct ElevationBuilder {
    drawing: Drawing,
    half_width: f64,
    main: ColorRole,
    handles: HandleStyle,
}

impl ElevationBuilder {
    /// Converts a point of a `RunShape`.
    fn to_drawing(&self, point: Vec2) -> DVec2 {
        DVec2::new(f64::from(point.x) * 1000.0 + self.half_width, f64::from(-point.y) * 1000.0)
    }

    fn add_shape(&mut self, contour: Contour, fill: Option<ColorRole>) {
        self.drawing.add_path(
            DrawingLayer::Fixtures,
            vec![contour],
            fill,
            Some((ColorRole::Line, LineStyle::Hairline)),
        );
    }

    /// A rectangle over an interval of x and one of height, in mm.
    fn add_box(&mut self, [left, right]: [f64; 2], [bottom, top]: [f64; 2], fill: ColorRole) {
        self.add_shape(Contour::from_rounded_rect(DVec2::new(left, -top), DVec2::new(right, -bottom), 0.0), Some(fill));
    }

    fn add_front(&mut self, front: &Front) {
        let (min, max) = (self.to_drawing(front.min), self.to_drawing(front.max));
        let (center, half) = (min.midpoint(max), (max - min).abs() / 2.0);
        let locate = |x: f64, y: f64| center + half * DVec2::new(x, -y);
        let is_appliance =
            matches!(front.kind, FrontKind::Oven | FrontKind::Fridge { .. } | FrontKind::Washer | FrontKind::Shelves);
        self.add_shape(
            Contour::from_rounded_rect(min, max, 0.0),
            Some(if is_appliance { ColorRole::Paper } else { self.main }),
        );
        let create_handle = |corner: DVec2, reach: DVec2| {
            let at = center + (half - 45.0 - reach).max(DVec2::ZERO) * corner * DVec2::new(1.0, -1.0);
            match self.handles {
                HandleStyle::Knob => Some(Contour::from_circle(at, 14.0)),
                HandleStyle::Bar => Some(Contour::from_rounded_rect(at - reach - 6.0, at + reach + 6.0, 6.0)),
                HandleStyle::Recessed => None,
            }
        };
        let (detail, fill) = match front.kind {
            FrontKind::Door { handle } | FrontKind::Fridge { handle } => {
                (create_handle(handle.as_dvec2(), DVec2::Y * 75.0), ColorRole::Faint)
            }
            FrontKind::Drawer => (create_handle(DVec2::Y, DVec2::X * half.x * 0.35), ColorRole::Faint),
            FrontKind::Dishwasher => {
                (Some(Contour::from_rounded_rect(locate(-1.0, 0.76), locate(1.0, 1.0), 0.0)), ColorRole::Paper)
            }
            FrontKind::Oven => {
                (Some(Contour::from_rounded_rect(locate(-0.8, -0.75), locate(0.8, 0.5), 20.0)), ColorRole::Wall)
            }
            FrontKind::Washer => (Some(Contour::from_circle(center, half.min_element() * 0.7)), ColorRole::Glass),
            FrontKind::Shelves => {
                (Some(Contour::from_rounded_rect(locate(-1.0, -0.04), locate(1.0, 0.04), 0.0)), self.main)
            }
            FrontKind::Panel => (None, self.main),
        };
        detail.into_iter().for_each(|contour| self.add_shape(contour, Some(fill)));
    }
}

/// Draws the run `item`, which must have its fitting, with the windows behind it and each module's width.
pub fn draw_run_elevation(item: &Item, plan: &Plan, units: Units) -> RunElevation {
    let (shape, colorway, strip) = (RunShape::from_item(item), resolve_colorway(item), get_cabinet_strip(item));
    let (main, fitting, worktop) = (ColorRole::Tint(colorway.main.color), &shape.fitting, f64::from(item.size.height));
    let mut builder = ElevationBuilder {
        drawing: Drawing::default(),
        half_width: strip.width / 2.0,
        main,
        handles: shape.run.handles,
    };
    let (wall_span, ceiling) =
        ([-ELEVATION_MARGIN_MM, strip.width + ELEVATION_MARGIN_MM], f64::from(fitting.ceiling).max(worktop));
    builder.add_box(wall_span, [0.0, ceiling], ColorRole::Paper);
    for (span, window) in list_window_spans(plan, &item.level, &strip.slice_width(wall_span[0], wall_span[1])) {
        if window.get_normal().dot(strip.along).abs() < 0.5 {
            builder.add_box(
                [span.from, span.to].map(|x| x + wall_span[0]),
                [window.sill, window.top].map(f64::from),
                ColorRole::Glass,
            );
        }
    }
    for panel in &fitting.splashbacks {
        builder.add_box(
            [panel.from, panel.to].map(f64::from),
            [worktop, panel.top.into()],
            ColorRole::Wash(colorway.accent.color),
        );
    }
    let (plinth, under) = (f64::from(PLINTH_HEIGHT_M) * 1000.0, worktop - f64::from(WORKTOP_THICKNESS_M) * 1000.0);
    for (offset, module) in shape.run.iter_offsets() {
        let span = [offset, offset + module.width].map(f64::from);
        let (center, width) = (span[0].midpoint(span[1]), span[1] - span[0]);
        if module.kind != ModuleKind::Gap && !shape.has_knee_space(module.kind) {
            builder.add_box(span, [0.0, plinth], ColorRole::Faint);
            builder.add_box(span, [plinth, under], main);
        }
        if module.kind.is_hob() {
            builder.add_box([span[0] + 20.0, span[1] - 20.0], [worktop, worktop + 14.0], ColorRole::Wall);
        } else if module.kind == ModuleKind::Sink {
            let points = [(0.0, 0.0), (0.0, 240.0), (40.0, 280.0), (110.0, 280.0), (140.0, 220.0)];
            let faucet = Contour::from_polyline(&points.map(|(x, y)| DVec2::new(center + x, -worktop - y)));
            builder.drawing.add_path(
                DrawingLayer::Fixtures,
                vec![faucet],
                None,
                Some((ColorRole::Wall, LineStyle::Fine)),
            );
        }
        if width >= MIN_LABELED_WIDTH_MM {
            let label = TextPrimitive::new(
                &units.format_length(width),
                DVec2::new(center, LABEL_BAND_MM * 0.7),
                LABEL_SIZE_MM.min(width / 4.0),
            );
            builder.drawing.add_text(DrawingLayer::Dimensions, label);
        }
    }
    shape.list_fronts().iter().for_each(|front| builder.add_front(front));
    for span in shape.list_worktop_spans() {
        let span = span.map(|x| builder.to_drawing(Vec2::X * x).x);
        builder.add_box(span, [under, worktop], ColorRole::Tint(colorway.accent.color));
    }
    for unit in &fitting.wall_units {
        let (span, [bottom, top]) = ([unit.from, unit.to].map(f64::from), [unit.bottom, unit.top].map(f64::from));
        if unit.kind == WallUnitKind::Extractor {
            let center = span[0].midpoint(span[1]);
            builder.add_box([center - 130.0, center + 130.0], [bottom, top], ColorRole::Faint);
            builder.add_box(span, [bottom, bottom + 70.0], ColorRole::Faint);
        } else {
            let face = shape.worktop_back + WALL_UNIT_DEPTH_MM as f32 / 1000.0;
            shape.list_wall_fronts(unit, face).iter().for_each(|front| builder.add_front(front));
        }
    }
    let bounds = Bounds { min: DVec2::new(wall_span[0], -ceiling), max: DVec2::new(wall_span[1], LABEL_BAND_MM) };
    RunElevation { drawing: builder.drawing, bounds }
}
