//! Bounds the rasterization cost of a drawing, because a small file can paint its page a million times.

use alcove_geometry::primitives::polygon::Bounds;
use glam::DVec2;

use super::RASTER_SIDE_PX;
use crate::readers::{ReadError, limits};

/// The fixed cost of one primitive, as an equivalent pixel count.
const MIN_PRIMITIVE_COST_PX: f64 = 4000.0;
/// The rasterizer's fixed-point arithmetic overflows on much wider strokes.
const MAX_STROKE_WIDTH_PX: f64 = 10.0 * RASTER_SIDE_PX;
/// The number of dashes that cost as much as one primitive.
const DASHES_PER_PRIMITIVE: f64 = 8.0;

/// The number of pixels charged so far.
#[derive(Default)]
pub struct RenderBudget(f64);

fn compute_visible_size(bounds: Bounds) -> DVec2 {
    (bounds.max.min(DVec2::splat(RASTER_SIDE_PX)) - bounds.min.max(DVec2::ZERO)).max(DVec2::ZERO)
}

impl RenderBudget {
    pub fn charge_primitives(&mut self, count: f64) -> Result<(), ReadError> {
        self.charge_pixels(count * MIN_PRIMITIVE_COST_PX)
    }

    /// Charges for filling `bounds` `pass_count` times.
    pub fn charge_fill(&mut self, bounds: Bounds, pass_count: f64) -> Result<(), ReadError> {
        self.charge_pixels(MIN_PRIMITIVE_COST_PX + compute_visible_size(bounds).element_product() * pass_count)
    }

    /// Charges for stroking `segment_count` segments of `width` pixels within `bounds`.
    pub fn charge_stroke(&mut self, bounds: Bounds, width: f64, segment_count: usize) -> Result<(), ReadError> {
        if width > MAX_STROKE_WIDTH_PX {
            return Err(ReadError::RenderBudgetExceeded);
        }
        let size = compute_visible_size(Bounds { min: bounds.min - width / 2.0, max: bounds.max + width / 2.0 });
        self.charge_pixels(
            MIN_PRIMITIVE_COST_PX + size.element_product().min(size.length() * (width + 8.0)) * segment_count as f64,
        )
    }

    /// Charges for splitting a path of `length` by the dash `pattern`, in the same units. Dashes off the page count too.
    pub fn charge_dashes(&mut self, length: f64, pattern: &[f32]) -> Result<(), ReadError> {
        let period = f64::from(pattern.iter().map(|dash| dash.abs()).sum::<f32>());
        let dash_count = if period > 0.0 { length / period * pattern.len() as f64 } else { 0.0 };
        self.charge_primitives(dash_count / DASHES_PER_PRIMITIVE)
    }

    fn charge_pixels(&mut self, pixels: f64) -> Result<(), ReadError> {
        self.0 += pixels;
        if self.0 <= limits::MAX_OVERDRAW * RASTER_SIDE_PX * RASTER_SIDE_PX {
            Ok(())
        } else {
            Err(ReadError::RenderBudgetExceeded)
        }
    }
}
