//! Rule: tall cabinets and hobs are clear of windows, and tall and wall cabinets of ceilings and other items.

use alcove_scene::{Kind, Mm, ModuleKind, WallUnitKind};

use super::{OwnedModule, get_fitting, list_modules};
use crate::{
    checks::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity},
    labels::{conjugate_verb, format_definite_name},
    layout::{
        PlacedItem,
        kitchen_run::{get_run, get_wall_unit_strip, list_window_spans},
    },
    primitives::{
        convex::{ConvexPolygon, find_max_penetration},
        strip::EdgeStrip,
    },
};

/// A smaller overlap in mm, with a window or an item, is within the error of a drawing.
const OVERLAP_TOLERANCE_MM: f64 = 50.0;

fn check_window(context: &CheckContext, owned: &OwnedModule, top: Mm) -> Option<Conflict> {
    let windows = list_window_spans(context.layout.plan(), &owned.owner.item.level, &owned.module.strip);
    let (span, window) =
        windows.into_iter().find(|(span, window)| span.get_length() > OVERLAP_TOLERANCE_MM && window.sill < top)?;
    let consequence = if owned.module.kind.is_hob() {
        "no extractor fits there, and a blind could catch fire"
    } else {
        "it takes the daylight"
    };
    let detail =
        format!("{} is in front of {}; {consequence}.", owned.get_label(), context.layout.describe_opening(window));
    Some(owned.create_conflict("window", Severity::Warning, &detail, span.get_length()))
}

fn check_ceiling(context: &CheckContext, owned: &OwnedModule, top: Mm) -> Option<Conflict> {
    let room = context.layout.plan().get_room(owned.owner.room.as_ref()?)?;
    let ceiling = room.get_min_ceiling(&owned.module.strip.to_ring());
    let [top_text, ceiling_text] = [top.into(), ceiling].map(|height| context.format_length(height));
    let detail = || format!("{} reaches {top_text}, and the ceiling above it is at {ceiling_text}.", owned.get_label());
    (f64::from(top) > ceiling)
        .then(|| owned.create_conflict("ceiling", Severity::Warning, &detail(), f64::from(top) - ceiling))
}

/// An item above the worktop of `run` that is inside the cabinet on `strip`, between the heights `bottom` and `top`.
fn check_overlap(
    context: &CheckContext,
    run: &PlacedItem,
    strip: EdgeStrip,
    [bottom, top]: [Mm; 2],
) -> Option<Conflict> {
    let cabinet = [ConvexPolygon::new(strip.to_ring().into())];
    let other = context.iter_items().find(|other| {
        let item = &other.item;
        // A thin item, such as a picture, is inside the cabinet although it penetrates little.
        let tolerance = OVERLAP_TOLERANCE_MM.min(f64::from(item.size.depth) / 2.0);
        !item.kind.is_fixture()
            && item.kind != Kind::Curtain
            && item.bottom >= run.item.get_top()
            && item.bottom < top
            && item.get_top() > bottom
            && find_max_penetration(&other.parts, &cabinet) > tolerance
    })?;
    let subject = conjugate_verb(&format_definite_name(&other.item.name), "overlaps");
    let detail = format!("{subject} a cabinet of {}.", format_definite_name(&run.item.name));
    let conflict = Conflict::from_item(other, ConflictKind::Kitchen, Severity::Warning, &detail).with_item(run);
    Some(
        conflict
            .with_key_suffix(&run.id)
            .with_shortfall(strip.width)
            .with_mark(ConflictMark::Area(other.outline.clone())),
    )
}

pub(in crate::checks) fn check_cabinets(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let modules = list_modules(context);
    for run_modules in modules.chunk_by(|a, b| a.owner.id == b.owner.id) {
        let owner = run_modules[0].owner;
        let (fitting, is_run) = (get_fitting(context, &owner.item), get_run(&owner.item).is_some());
        let top = fitting.cabinet_top;
        for owned in run_modules {
            let kind = owned.module.kind;
            if kind.is_hob() {
                conflicts.extend(check_window(context, owned, Mm::MAX));
            } else if is_run && kind.is_tall() {
                conflicts.extend(check_window(context, owned, top).or_else(|| check_ceiling(context, owned, top)));
                conflicts.extend(check_overlap(context, owner, owned.module.strip, [0, top]));
            }
        }
        let is_cabinet =
            |kind, index: usize| kind == WallUnitKind::Cabinet && run_modules[index].module.kind != ModuleKind::Filler;
        for unit in fitting.wall_units.iter().filter(|unit| is_cabinet(unit.kind, unit.module_index)) {
            let strip = get_wall_unit_strip(&owner.item, &fitting, unit);
            conflicts.extend(check_overlap(context, owner, strip, [unit.bottom, unit.top]));
        }
    }
}
