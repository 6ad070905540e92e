//! Rule: the aisle in front of a kitchen run, and the room that appliance doors and drawers need to open.

use alcove_scene::Kind;

use super::{OwnedModule, list_modules, open_fronts::get_opening_reach};
use crate::{
    checks::{CheckContext, ClearanceThresholds, Conflict, ConflictKind, front::PERSON_WIDTH_MM},
    labels::format_definite_name,
    layout::{PlacedItem, context::ClearanceLimit, kitchen_run::get_run},
};

/// An obstacle may overlap each side of a front by this many mm, which an imported plan's error can be.
const SIDE_ALLOWANCE_MM: f64 = 60.0;

/// The obstacle that leaves less than `depth` in front of `owned`, over a span of `width`.
fn find_limit<'a>(
    context: &CheckContext<'a>,
    owned: &OwnedModule,
    depth: f64,
    width: f64,
) -> Option<ClearanceLimit<'a>> {
    let front = owned.module.get_front_strip(depth);
    let allowance = SIDE_ALLOWANCE_MM.min(front.width / 4.0);
    let is_obstacle = |other: &PlacedItem| {
        other.id != owned.owner.id && other.item.kind != Kind::Stool && other.item.bottom < owned.owner.item.get_top()
    };
    context.find_clearance_limit(front.slice_width(allowance, front.width - allowance), width, is_obstacle)
}

fn check_opening(context: &CheckContext, owned: &OwnedModule) -> Option<Conflict> {
    let reach = get_opening_reach(owned.module.kind, owned.module.strip.width)?;
    let limit = find_limit(context, owned, reach, f64::MAX)?;
    context.check_clearance(limit, ClearanceThresholds::new(reach, reach), |severity, measured, requirement| {
        let detail = format!("{} {measured} to open {}; {requirement}.", limit.format_subject(), owned.get_label());
        Conflict::from_item(owned.owner, ConflictKind::Clearance, severity, &detail).with_key_suffix("opening")
    })
}

fn check_aisle(context: &CheckContext, owned: &OwnedModule) -> Option<Conflict> {
    let clearance = context.profile.kitchen;
    get_opening_reach(owned.module.kind, owned.module.strip.width)?;
    let limit = find_limit(context, owned, clearance.comfortable, owned.module.strip.width.min(PERSON_WIDTH_MM) / 2.0)?;
    context.check_clearance(limit, clearance, |severity, measured, requirement| {
        let name = format_definite_name(&owned.owner.item.name);
        let detail = format!("{} {measured} in front of {name}; {requirement}.", limit.format_subject());
        Conflict::from_item(owned.owner, ConflictKind::Clearance, severity, &detail)
    })
}

/// Reports the worst aisle of each run, and its worst door unless the same obstacle causes both.
pub(in crate::checks) fn check_kitchen_access(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let modules = list_modules(context);
    for run_modules in modules.chunk_by(|a, b| a.owner.id == b.owner.id) {
        let find_worst = |check: fn(&CheckContext, &OwnedModule) -> Option<Conflict>| {
            let found = run_modules.iter().filter_map(|owned| check(context, owned)).filter(Conflict::is_reportable);
            found.reduce(
                |worst, next| {
                    if (next.severity, next.shortfall) > (worst.severity, worst.shortfall) { next } else { worst }
                },
            )
        };
        // `check_fixtures` measures the aisle of a fixture that stands alone, whose front may be unknown.
        if get_run(&run_modules[0].owner.item).is_some() {
            let (aisle, opening) = (find_worst(check_aisle), find_worst(check_opening));
            let is_new = |opening: &Conflict| {
                aisle.as_ref().is_none_or(|aisle| (&aisle.items, aisle.severity) != (&opening.items, opening.severity))
            };
            conflicts.extend(opening.filter(is_new));
            conflicts.extend(aisle);
        }
    }
}
