use std::f64::consts::TAU;

use alcove_geometry::checks::{self, Conflict, Severity};
use alcove_scene::Units;
use glam::DVec2;

use super::OverlayMark;

const ARC_SEGMENT_COUNT: u32 = 32;

/// The marks of a conflict: an overlap area, a door's swing, or a bottleneck with its width.
pub fn build_conflict_marks(conflict: &Conflict, units: Units) -> Vec<OverlayMark> {
    let classes = match conflict.severity {
        Severity::Error => ["error", "error dashed"],
        Severity::Warning => ["warning", "warning dashed"],
        Severity::Hint => ["faint", "faint dashed"],
    };
    conflict.marks.iter().flat_map(|mark| build_check_marks(mark, classes, units)).collect()
}

/// One of a check's marks, with the classes for its solid and its dashed parts.
pub fn build_check_marks(
    mark: &checks::ConflictMark,
    [class, dashed]: [&'static str; 2],
    units: Units,
) -> Vec<OverlayMark> {
    let fractions = || (0..=ARC_SEGMENT_COUNT).map(|step| f64::from(step) / f64::from(ARC_SEGMENT_COUNT));
    match *mark {
        checks::ConflictMark::Area(ref ring) => vec![OverlayMark::from_polygon(ring.clone(), class)],
        checks::ConflictMark::Gap(gap) => {
            vec![OverlayMark::from_dimension(gap.ends, units.format_length(gap.distance), class)]
        }
        checks::ConflictMark::Circle { center, diameter } => {
            let ring = fractions().map(|fraction| center + DVec2::from_angle(fraction * TAU) * diameter / 2.0);
            vec![OverlayMark::from_polygon(ring.collect::<Vec<_>>(), dashed)]
        }
        checks::ConflictMark::Swing { leaf, degrees } => {
            let blocked_arc = fractions()
                .map(|fraction| leaf.get_tip_position(degrees + (90.0 - degrees) * fraction))
                .chain([leaf.hinge]);
            vec![
                OverlayMark::from_polygon(blocked_arc.collect::<Vec<_>>(), dashed),
                OverlayMark::from_polyline([leaf.hinge, leaf.get_tip_position(degrees)], class),
                OverlayMark::from_label(
                    leaf.hinge.midpoint(leaf.get_tip_position(degrees)),
                    format!("{degrees:.0}°"),
                    class,
                ),
            ]
        }
    }
}
