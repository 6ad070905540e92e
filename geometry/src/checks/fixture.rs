//! Rule: clearance in front of a kitchen or bathroom fixture.

use alcove_scene::{CONTACT_TOLERANCE_MM, Kind, ShapeForm};

use super::{
    CheckContext, Conflict, ConflictKind, Severity,
    front::{self, PERSON_WIDTH_MM},
};
use crate::{
    labels::format_definite_name,
    layout::{PlacedItem, context::get_limit_distance},
    primitives::{
        convex::find_max_penetration,
        polygon::{compute_signed_area, iter_edges},
        sorting::CompactSort,
        strip::{EdgeStrip, ItemSide},
    },
};

/// Length in mm of a shower's or a bathtub's side that must be clear.
const STEP_IN_WIDTH_MM: f64 = 450.0;

/// A strip on each side of `fixture`: the front first, or for a custom outline the longest first. All sides are
/// candidates because imported plans do not mark the front.
fn list_access_strips(fixture: &PlacedItem, depth: f64) -> Vec<EdgeStrip> {
    let item = &fixture.item;
    if item.shape.outline.is_empty() || item.shape.form == ShapeForm::Round || item.kind != Kind::Kitchen {
        let others = [ItemSide::Behind, ItemSide::Left, ItemSide::Right]
            .map(|item_side| EdgeStrip::from_item_side(item, item_side, depth));
        return [front::get_front_strip(item, depth)].into_iter().chain(others).collect();
    }
    let winding = compute_signed_area(&fixture.outline).signum();
    let side = |[from, to]: [glam::DVec2; 2]| {
        Some(EdgeStrip::from_edge_midpoint(
            from.midpoint(to),
            (from - to).try_normalize()?.perp() * winding,
            from.distance(to),
            depth,
        ))
    };
    let mut sides: Vec<_> = iter_edges(&fixture.outline).filter_map(side).filter(|side| side.width >= 400.0).collect();
    sides.sort_compact_by_key(|side| -(side.width.round() as i64));
    sides
}

fn check_fixture(context: &CheckContext, fixture: &PlacedItem) -> Option<Conflict> {
    // `check_kitchen_access` measures a run's aisle module by module.
    let clearance =
        context.profile.get_fixture_clearance(fixture.item.kind).filter(|_| fixture.item.shape.kitchen.is_none())?;
    // A fixture that this one is built into, such as the worktop around a sink, is not an obstacle.
    let is_built_in = |other: &PlacedItem| {
        other.item.kind.is_fixture() && find_max_penetration(&other.parts, &fixture.parts) > 10.0 * CONTACT_TOLERANCE_MM
    };
    let is_obstacle =
        |other: &PlacedItem| other.id != fixture.id && other.item.kind != Kind::Stool && !is_built_in(other);
    let is_stepped_into = matches!(fixture.item.kind, Kind::Shower | Kind::Bathtub);
    let get_access_width =
        |side: &EdgeStrip| (side.width * 0.75).min(if is_stepped_into { STEP_IN_WIDTH_MM } else { PERSON_WIDTH_MM });

    let sides = list_access_strips(fixture, clearance.comfortable)
        .into_iter()
        .filter(|side| context.find_room_at(side.to_plan(side.width / 2.0, 30.0)).is_some());
    let mut best: Option<(EdgeStrip, f64)> = None;
    for side in sides {
        let built_clearance =
            get_limit_distance(context.find_clearance_limit(side, get_access_width(&side), |other| {
                other.item.kind.is_fixture() && is_obstacle(other)
            }));
        if best.is_none_or(|(_, deepest)| built_clearance > deepest + 0.5) {
            best = Some((side, built_clearance));
        }
        if clearance.classify_distance(built_clearance).is_none_or(|(severity, _)| severity == Severity::Hint) {
            break;
        }
    }
    let (side, built_clearance) = best?;
    let is_run = fixture.item.kind == Kind::Kitchen;
    let wide_limit = is_run.then(|| context.find_clearance_limit(side, side.width * 0.6, is_obstacle)).flatten();
    let by_furniture = wide_limit.filter(|limit| limit.obstacle.is_furniture() && limit.gap.distance < built_clearance);
    let limit = by_furniture.or_else(|| context.find_clearance_limit(side, get_access_width(&side), is_obstacle))?;
    let conflict = context.check_clearance(limit, clearance, |severity, conflicts, requirement| {
        let detail = format!(
            "{} {conflicts} in front of {}; {requirement}.",
            limit.format_subject(),
            format_definite_name(&fixture.item.name)
        );
        Conflict::from_item(fixture, ConflictKind::Clearance, severity, &detail)
    })?;
    conflict.is_reportable().then_some(conflict)
}

pub(super) fn check_fixtures(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    conflicts.extend(context.iter_items().filter_map(|placed| check_fixture(context, placed)));
}
