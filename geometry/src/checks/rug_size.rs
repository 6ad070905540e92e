//! Rule: a rug is large enough for its dining table or sofa.

use alcove_scene::Kind;

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::{
    labels::format_definite_name,
    layout::PlacedItem,
    primitives::convex::{find_min_gap, project_points},
};

/// Rug margin in mm beyond a dining table's edge, so that chairs stay on the rug.
const TABLE_MARGIN_MM: f64 = 610.0;
/// Minimum rug width as a fraction of the sofa's width.
const MIN_SOFA_WIDTH_FRACTION: f64 = 2.0 / 3.0;
/// Maximum gap in mm between a sofa and a rug that belongs to it.
const MAX_SOFA_GAP_MM: f64 = 300.0;

fn check_rug(context: &CheckContext, rug: &PlacedItem, placed: &PlacedItem) -> Option<Conflict> {
    let item = &placed.item;
    let across = |direction| Some(project_points(&rug.outline, direction)).map_or(0.0, |(from, to)| to - from);
    let (width, depth) = (f64::from(item.size.width), f64::from(item.size.depth));
    let is_before =
        || (rug.item.at.to_vec2() - item.at.to_vec2()).normalize_or_zero().dot(item.get_front_direction()) > 0.8;
    let (shortfall, size) = match item.kind {
        Kind::DiningTable if rug.contains(item.at.to_vec2()) => {
            let (width, depth) = (width + 2.0 * TABLE_MARGIN_MM, depth + 2.0 * TABLE_MARGIN_MM);
            let size =
                format!("{} by {} keeps the chairs on it", context.format_length(width), context.format_length(depth));
            ((width - across(item.get_width_axis())).max(depth - across(item.get_front_direction())), size)
        }
        Kind::Sofa if is_before() && find_min_gap(&rug.parts, &placed.parts)?.distance < MAX_SOFA_GAP_MM => (
            width * MIN_SOFA_WIDTH_FRACTION - across(item.get_width_axis()),
            format!("one about {} wide looks settled", context.format_length(width)),
        ),
        _ => return None,
    };
    (shortfall > 0.5).then(|| {
        let detail = format!(
            "{} is small for {}; {size}.",
            format_definite_name(&rug.item.name),
            format_definite_name(&item.name)
        );
        let conflict = Conflict::from_item(rug, ConflictKind::RugSize, Severity::Hint, &detail);
        conflict.with_item(placed).with_shortfall(shortfall).with_mark(ConflictMark::Area(rug.outline.clone()))
    })
}

pub(super) fn check_rugs(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let rugs = context.iter_items().filter(|placed| placed.item.kind == Kind::Rug);
    conflicts.extend(rugs.filter_map(|rug| context.iter_items().find_map(|placed| check_rug(context, rug, placed))));
}
