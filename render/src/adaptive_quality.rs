//! Chooses the render quality during motion from measured frame times.

use glam::DVec2;

/// Consecutive fast frames needed to raise the quality, or slow frames to lower it.
const STREAK_FRAME_COUNT: i32 = 4;
const FRAME_BUDGET_MS: f64 = 36.0;
const SLOW_FRAME_MS: f64 = 55.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum RenderQuality {
    /// Low resolution, no ambient occlusion, and coarse meshes for loaded models.
    #[default]
    Low,
    /// Medium resolution, no ambient occlusion.
    Medium,
    Full,
}

impl RenderQuality {
    /// Canvas pixels for each CSS pixel, in a view of this size.
    pub fn compute_pixel_scale(self, size: DVec2, pixel_ratio: f64) -> f64 {
        let (max_scale, max_pixels) = match self {
            Self::Low => (1.0, 270_000.0),
            Self::Medium => (1.5, 1_400_000.0),
            Self::Full => (2.5, 6_000_000.0),
        };
        pixel_ratio.min(max_scale).min((max_pixels / size.element_product()).sqrt())
    }
}

/// Starts at `RenderQuality::Low`, so that a slow device never stalls, and raises `quality` after consecutive frames under
/// `FRAME_BUDGET_MS`.
#[derive(Clone, Copy, Debug, Default)]
pub struct AdaptiveQuality {
    pub quality: RenderQuality,
    /// Consecutive fast frames, or slow frames if negative.
    streak: i32,
    /// Set once the quality has been lowered, to prevent oscillation.
    is_capped: bool,
}

impl AdaptiveQuality {
    /// Records the interval between two consecutive frames during motion.
    pub fn record_frame_time(&mut self, milliseconds: f64) {
        self.streak = match milliseconds {
            ..FRAME_BUDGET_MS => self.streak.max(0) + 1,
            SLOW_FRAME_MS.. => self.streak.min(0) - 1,
            _ => 0,
        };
        if self.streak >= STREAK_FRAME_COUNT && !self.is_capped {
            let quality = if self.quality == RenderQuality::Low { RenderQuality::Medium } else { RenderQuality::Full };
            *self = Self { quality, ..Self::default() };
        } else if self.streak <= -STREAK_FRAME_COUNT && self.quality != RenderQuality::Low {
            let quality = if self.quality == RenderQuality::Full { RenderQuality::Medium } else { RenderQuality::Low };
            *self = Self { quality, streak: 0, is_capped: true };
        }
    }
}
