//! Rule: clearance on each side of a toilet.

use alcove_scene::Kind;

use super::{CheckContext, ClearanceThresholds, Conflict, ConflictKind};
use crate::{
    labels::format_definite_name,
    layout::{PlacedItem, clearances::TOILET_SIDE_CLEARANCE},
    primitives::strip::{EdgeStrip, ItemSide},
};

/// The length in mm of the bowl, from its front, beside which the clearance is measured.
const BOWL_LENGTH_MM: f64 = 350.0;

fn check_toilet_side(context: &CheckContext, toilet: &PlacedItem, side: ItemSide) -> Option<Conflict> {
    let (item, half_width) = (&toilet.item, f64::from(toilet.item.size.width) / 2.0);
    let ClearanceThresholds { minimum, comfortable } = TOILET_SIDE_CLEARANCE;
    let clearance = ClearanceThresholds::new(minimum - half_width, comfortable - half_width);
    let bowl = item.to_plan(glam::DVec2::Y * (f64::from(item.size.depth) - BOWL_LENGTH_MM) / 2.0);
    let outward = side.get_outward_normal(item);
    let strip = EdgeStrip::from_edge_midpoint(
        bowl + outward * half_width,
        outward,
        BOWL_LENGTH_MM,
        clearance.comfortable.max(0.0),
    );
    let is_obstacle = |other: &PlacedItem| other.id != toilet.id && other.item.bottom < item.get_top();
    let limit = context.find_clearance_limit(strip, BOWL_LENGTH_MM / 2.0, is_obstacle)?;
    let conflict = context.check_clearance(limit, clearance, |severity, distance, requirement| {
        let detail = format!(
            "{} {distance} beside {}; {requirement}.",
            limit.format_subject(),
            format_definite_name(&item.name)
        );
        let suffix = if side == ItemSide::Left { "left" } else { "right" };
        Conflict::from_item(toilet, ConflictKind::Clearance, severity, &detail).with_key_suffix(suffix)
    })?;
    conflict.is_reportable().then_some(conflict)
}

pub(super) fn check_toilets(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    for toilet in context.iter_items().filter(|placed| placed.item.kind == Kind::Toilet) {
        conflicts.extend(check_toilet_side(context, toilet, ItemSide::Left));
        conflicts.extend(check_toilet_side(context, toilet, ItemSide::Right));
    }
}
