//! Rule: furniture does not cover a window.

use alcove_scene::OpeningKind;

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::{
    labels,
    layout::{PlacedItem, context::RoomOpening, spans::covers_window},
    primitives::strip::EdgeStrip,
};

/// Maximum distance in mm from a window at which an item covers it.
const MAX_WINDOW_GAP_MM: f64 = 300.0;
/// The covered fractions from which there is a hint, and a warning if the item is above seated eye height.
const HINT_COVER_FRACTION: f64 = 0.08;
const WARNING_COVER_FRACTION: f64 = 0.2;
const SEATED_EYE_HEIGHT_MM: i32 = 1200;

/// The fraction of `window` that an item covers, and the floor area in front of that part.
pub(crate) fn measure_window_occlusion(window: &RoomOpening, placed: &PlacedItem) -> Option<(f64, EdgeStrip)> {
    let (item, shape, strip) = (&placed.item, window.shape, EdgeStrip { depth: MAX_WINDOW_GAP_MM, ..window.strip });
    if item.kind.is_fixture() || !covers_window(item, shape) || !placed.bounds.is_near(&strip.get_bounds(), 0.0) {
        return None;
    }
    let hits = placed.parts.iter().filter_map(|part| strip.find_intrusion(part)).map(|hit| (hit.from, hit.to));
    let (from, to) = hits.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let height =
        f64::from(item.get_top().min(shape.top) - item.bottom.max(shape.sill)) / f64::from(shape.top - shape.sill);
    Some((height * (to - from) / strip.width, strip.slice_width(from, to)))
}

pub(super) fn check_windows(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    for window in context.iter_openings().filter(|hole| hole.shape.kind == OpeningKind::Window) {
        for placed in context.iter_items() {
            let Some((fraction, floor)) =
                measure_window_occlusion(&window, placed).filter(|(fraction, _)| *fraction >= HINT_COVER_FRACTION)
            else {
                continue;
            };
            let severity = if fraction >= WARNING_COVER_FRACTION && placed.item.get_top() > SEATED_EYE_HEIGHT_MM {
                Severity::Warning
            } else {
                Severity::Hint
            };
            let (name, window_name) =
                (labels::format_definite_name(&placed.item.name), context.layout.describe_opening(window.shape));
            let detail =
                format!("{} {:.0}% of {window_name}.", labels::conjugate_verb(&name, "covers"), fraction * 100.0);
            let mut conflict =
                Conflict::from_item(placed, ConflictKind::Window, severity, &detail).with_key_suffix(&window.shape.id);
            conflict.items.push(window.shape.id.clone());
            conflicts.push(
                conflict
                    .with_severity_suffix()
                    .with_shortfall(floor.width)
                    .with_mark(ConflictMark::Area(floor.to_ring().into())),
            );
        }
    }
}
