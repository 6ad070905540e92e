use alcove_geometry::{Plan, primitives::polygon::Bounds};
use alcove_render::Camera;
use alcove_scene::Id;
use alcove_shapes::plan::compute_text_size;
use glam::DVec2;
use leptos::prelude::*;

/// Assumed until the browser has measured the window.
const DEFAULT_WINDOW_PX: DVec2 = DVec2::splat(800.0);
/// The region that is framed on a level with no walls.
const EMPTY_LEVEL_SIZE_MM: DVec2 = DVec2::new(8000.0, 6000.0);
/// The margin around a focused item or room.
const FOCUS_MARGIN_MM: f64 = 1200.0;
/// The margin for the outer dimension lines, in multiples of the plan's text height.
const DIMENSION_MARGIN_TEXT_HEIGHTS: f64 = 5.5;
const MIN_SPAN_MM: f64 = 400.0;
const MAX_SPAN_MM: f64 = 400_000.0;

/// Converts between plan millimeters and CSS pixels from the window's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewProjection {
    /// `origin` is the pixel that shows the plan's own origin.
    Plan {
        origin: DVec2,
        mm_per_px: f64,
    },
    Perspective(Camera),
}

impl ViewProjection {
    /// None if the point is behind the viewer.
    pub fn to_screen(self, at: DVec2, height: f64) -> Option<DVec2> {
        match self {
            Self::Plan { origin, mm_per_px } => Some(origin + at / mm_per_px),
            Self::Perspective(camera) => camera.to_screen(at, height),
        }
    }

    /// `None` if the pixel's ray does not reach the plane at `height`.
    pub fn to_plan(self, pixel: DVec2, height: f64) -> Option<DVec2> {
        match self {
            Self::Plan { origin, mm_per_px } => Some((pixel - origin) * mm_per_px),
            Self::Perspective(camera) => camera.to_plan(pixel, height),
        }
    }

    pub fn get_mm_per_px(self, at: DVec2) -> f64 {
        match self {
            Self::Plan { mm_per_px, .. } => mm_per_px,
            Self::Perspective(camera) => camera.compute_mm_per_pixel(at),
        }
    }

    /// The plan's unit vector that points to the right of the screen.
    pub fn get_right_vector(self) -> DVec2 {
        match self {
            Self::Plan { .. } => DVec2::X,
            Self::Perspective(camera) => camera.get_plan_right_vector(),
        }
    }
}

/// The visible region of the plan. It is stored as bounds, not as a scale, so the server can render it for any window
/// size.
#[derive(Clone, Copy)]
pub struct PlanCamera {
    pub visible_bounds: RwSignal<Bounds>,
    /// The pixel bounds that no panel covers. `None` until the browser has measured them.
    pub window_px: RwSignal<Option<Bounds>>,
}

impl PlanCamera {
    pub fn new(plan: &Plan, level: &Id) -> Self {
        Self { visible_bounds: RwSignal::new(get_level_bounds(plan, level)), window_px: RwSignal::new(None) }
    }

    pub fn get_projection(self) -> ViewProjection {
        let visible_bounds = self.visible_bounds.get();
        let window = self.window_px.get().unwrap_or(Bounds { min: DVec2::ZERO, max: DEFAULT_WINDOW_PX });
        let mm_per_px = (visible_bounds.get_size() / window.get_size().max(DVec2::ONE)).max_element();
        ViewProjection::Plan { origin: window.get_center() - visible_bounds.get_center() / mm_per_px, mm_per_px }
    }

    pub fn frame_level(self, plan: &Plan, level: &Id) {
        self.visible_bounds.set(get_level_bounds(plan, level));
    }

    pub fn frame_bounds(self, bounds: Bounds) {
        self.visible_bounds.set(Bounds { min: bounds.min - FOCUS_MARGIN_MM, max: bounds.max + FOCUS_MARGIN_MM });
    }

    pub fn pan(self, pixels: DVec2) {
        let shift = pixels * untrack(|| self.get_projection()).get_mm_per_px(DVec2::ZERO);
        self.visible_bounds.update(|visible_bounds| {
            *visible_bounds = Bounds { min: visible_bounds.min - shift, max: visible_bounds.max - shift }
        });
    }

    /// Zooms in by `factor`, keeping the point under `pixel` fixed.
    pub fn zoom(self, factor: f64, pixel: DVec2) {
        let fixed = untrack(|| self.get_projection()).to_plan(pixel, 0.0).unwrap_or_default();
        self.visible_bounds.update(|visible_bounds| {
            let span = visible_bounds.get_size().max_element();
            let scale = (span / factor).clamp(MIN_SPAN_MM, MAX_SPAN_MM) / span;
            *visible_bounds = Bounds {
                min: fixed + (visible_bounds.min - fixed) * scale,
                max: fixed + (visible_bounds.max - fixed) * scale,
            };
        });
    }
}

fn get_level_bounds(plan: &Plan, level: &Id) -> Bounds {
    let walls =
        Bounds::from_points(plan.walls.iter().filter(|wall| wall.level == *level).flat_map(|wall| wall.faces.concat()));
    let bounds = if walls.is_empty() { Bounds { min: DVec2::ZERO, max: EMPTY_LEVEL_SIZE_MM } } else { walls };
    let margin = compute_text_size(plan, level) * DIMENSION_MARGIN_TEXT_HEIGHTS;
    Bounds { min: bounds.min - margin, max: bounds.max + margin }
}
