//! The part of a doorway that its frame and leaves leave free.

use alcove_scene::OpeningKind;
use glam::DVec2;

use crate::plan::OpeningShape;

/// Thickness in mm of a door frame at each jamb and under the lintel.
pub const FRAME_THICKNESS_MM: f64 = 16.0;
/// Thickness in mm of a door leaf. An open leaf takes this much of the doorway at its hinge.
pub const LEAF_THICKNESS_MM: f64 = 40.0;
/// A sliding door wider than this many mm has two panels, one of which always covers half of the doorway.
const MAX_SINGLE_PANEL_WIDTH_MM: f64 = 1100.0;
/// Fraction of a two-panel sliding door that its open panels cover, including their overlap.
const OPEN_PANEL_FRACTION: f64 = 0.56;

impl OpeningShape {
    /// The ends of the free part of the doorway, with the leaves open if `with_leaves`, and otherwise removed.
    pub fn get_clear_span(&self, with_leaves: bool) -> [DVec2; 2] {
        let (width, direction) = (self.get_width(), (self.ends[1] - self.ends[0]).normalize_or_zero());
        let mut insets = [self.get_frame_thickness(); 2];
        if with_leaves {
            for leaf in &self.leaves {
                insets[usize::from((leaf.hinge - self.get_center()).dot(direction) > 0.0)] = LEAF_THICKNESS_MM;
            }
            if self.kind == OpeningKind::SlidingDoor && width > MAX_SINGLE_PANEL_WIDTH_MM {
                insets[0] = width * OPEN_PANEL_FRACTION;
            }
        }
        [self.ends[0] + direction * insets[0], self.ends[1] - direction * insets[1]]
    }

    /// The height in mm under the frame.
    pub fn get_clear_height(&self) -> f64 {
        f64::from(self.top - self.sill) - self.get_frame_thickness()
    }

    fn get_frame_thickness(&self) -> f64 {
        if self.kind == OpeningKind::Opening { 0.0 } else { FRAME_THICKNESS_MM }
    }

    /// The length in mm of `get_clear_span`.
    pub fn get_clear_width(&self, with_leaves: bool) -> f64 {
        let [start, end] = self.get_clear_span(with_leaves);
        start.distance(end)
    }
}
