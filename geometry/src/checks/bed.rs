//! Rule: clearance beside a bed.

use alcove_scene::{Item, Kind, Mm};

use super::{CheckContext, Conflict, ConflictKind};
use crate::{
    labels::format_definite_name,
    layout::{PlacedItem, context::get_limit_distance},
    primitives::{
        sorting::CompactSort,
        strip::{EdgeStrip, ItemSide},
    },
};

/// A bed wider than this many mm is a double bed.
const MAX_SINGLE_WIDTH_MM: Mm = 1300;
/// Length in mm of a bed's side that must be clear.
const ACCESS_WIDTH_MM: f64 = 800.0;

pub(super) fn get_side_strips(bed: &Item, depth: f64) -> [EdgeStrip; 2] {
    let along = if bed.size.width > bed.size.depth {
        [ItemSide::Front, ItemSide::Behind]
    } else {
        [ItemSide::Left, ItemSide::Right]
    };
    along.map(|item_side| EdgeStrip::from_item_side(bed, item_side, depth))
}

fn check_bed(context: &CheckContext, bed: &PlacedItem) -> Option<Conflict> {
    let [main, other] = context.profile.bed;
    let is_obstacle = |placed: &PlacedItem| placed.id != bed.id && placed.item.kind != Kind::BedsideTable;
    let mut limits = get_side_strips(&bed.item, main.comfortable)
        .map(|side| context.find_clearance_limit(side, ACCESS_WIDTH_MM, is_obstacle));
    limits.sort_compact_by(|a, b| get_limit_distance(*b).total_cmp(&get_limit_distance(*a)));
    let is_double = bed.item.size.width.min(bed.item.size.depth) > MAX_SINGLE_WIDTH_MM;
    let cases = [(limits[0], main, "its better side"), (limits[1].filter(|_| is_double), other, "one side")];
    let conflicts = cases.into_iter().rev().filter_map(|(limit, clearance, side)| {
        let limit = limit?;
        context.check_clearance(limit, clearance, |severity, found, requirement| {
            let detail = format!(
                "{} has {found} to {} on {side}; {requirement}.",
                format_definite_name(&bed.item.name),
                limit.obstacle.get_label()
            );
            Conflict::from_item(bed, ConflictKind::Clearance, severity, &detail)
        })
    });
    conflicts.max_by_key(|conflict| conflict.severity)
}

pub(super) fn check_beds(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    conflicts.extend(
        context.iter_items().filter(|placed| placed.item.kind == Kind::Bed).filter_map(|bed| check_bed(context, bed)),
    );
}
