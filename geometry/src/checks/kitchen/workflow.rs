//! Rule: the work triangle and traffic through it, the worktop beside the sink, the hob and the fridge, and the dishwasher's position.

use alcove_scene::ModuleKind;

use super::{
    DISHWASHER_REACH_MM, FRIDGE_LANDING_MM, HOB_LANDING_MM, HOB_SIDE_GAP_MM, MAX_TRIANGLE_PERIMETER_MM, MIN_LANDING_MM,
    OwnedModule, SINK_LANDING_MM, TRAFFIC_RULE, TRIANGLE_LEG_MM, list_modules, list_runs,
};
use crate::{
    checks::{CheckContext, Conflict, ConflictMark, Severity},
    layout::kitchen_run::compute_run_joints,
    primitives::{
        convex::{ConvexPolygon, SeparationSegment, measure_gap, project_points},
        lines::intersect_segments,
        polygon::iter_edges,
    },
    routes::direct_paths::find_direct_paths,
};

/// The worktop continues across a gap of up to this many mm.
const MAX_WORKTOP_GAP_MM: f64 = 60.0;
/// NKBA: worktop across from a fridge serves it if it is within this distance.
const MAX_FRIDGE_TO_WORKTOP_MM: f64 = 1220.0;
/// A guideline in inches is met by the nearest metric size: 600 mm for 24 inches.
const METRIC_TOLERANCE_MM: f64 = 15.0;

fn is_free_worktop(kind: ModuleKind) -> bool {
    kind.has_worktop() && !kind.is_hob() && kind != ModuleKind::Sink
}

/// The length in mm of free worktop on the left (`side` 0) or the right of `owned`, and the module that ends it.
fn measure_landing(
    context: &CheckContext,
    modules: &[OwnedModule],
    owned: &OwnedModule,
    side: usize,
) -> (f64, Option<ModuleKind>) {
    let strip = owned.module.strip;
    let direction = if side == 0 { -strip.along } else { strip.along };
    let edge = strip.to_plan(strip.width * side as f64, strip.depth / 2.0);
    let (mut length, mut last) = (0.0, owned);
    for _ in modules {
        let find_module = |gap: f64| {
            modules.iter().find(|other| {
                let local = other.module.strip.to_local(edge + direction * (length + gap));
                other.module.kind != ModuleKind::Gap
                    && (0.0..other.module.strip.width).contains(&local.x)
                    && (0.0..other.module.strip.depth).contains(&local.y)
            })
        };
        match find_module(0.5).or_else(|| find_module(MAX_WORKTOP_GAP_MM)) {
            Some(next) if is_free_worktop(next.module.kind) => {
                (length, last) =
                    (project_points(&next.module.strip.to_ring(), direction).1 - edge.dot(direction), next);
            }
            Some(next) => return (length, Some(next.module.kind)),
            None => break,
        }
    }
    // At a corner that is not square, the worktop between two runs belongs to neither.
    let find_joint = || compute_run_joints(&owned.owner.item, &list_runs(context), context.layout.plan())[side];
    let joint = (last.owner.id == owned.owner.id).then(find_joint).flatten();
    (length + joint.map_or(0.0, |joint| f64::from(joint.back.max(0)) * 2.0), None)
}

fn check_landing(context: &CheckContext, modules: &[OwnedModule], owned: &OwnedModule) -> Option<Conflict> {
    let kind = owned.module.kind;
    let [first, second] = match kind {
        ModuleKind::Sink => SINK_LANDING_MM,
        ModuleKind::Hob | ModuleKind::Cooker => HOB_LANDING_MM,
        ModuleKind::Fridge => [FRIDGE_LANDING_MM, 0.0],
        _ => return None,
    };
    let sides = [0, 1].map(|side| measure_landing(context, modules, owned, side));
    let (longer, shorter) = (sides[0].0.max(sides[1].0), sides[0].0.min(sides[1].0));
    let shortfall = (first - longer).max(second - shorter);
    let is_across = |other: &OwnedModule| {
        is_free_worktop(other.module.kind)
            && other.module.strip.width >= FRIDGE_LANDING_MM
            && other.module.get_front_center().distance(owned.module.get_front_center())
                <= MAX_FRIDGE_TO_WORKTOP_MM + other.module.strip.width / 2.0
    };
    if shortfall <= METRIC_TOLERANCE_MM || kind == ModuleKind::Fridge && modules.iter().any(is_across) {
        return None;
    }
    let (name, format_length) = (owned.get_label(), |length| context.format_length(length));
    let is_unsafe =
        |(length, end): &&(f64, Option<ModuleKind>)| *length < HOB_SIDE_GAP_MM - 1.0 && *end != Some(ModuleKind::Sink);
    if let Some((length, end)) = sides.iter().find(is_unsafe).filter(|_| kind.is_hob()) {
        let neighbor = if end.is_some() { "a tall cabinet" } else { "the end of the worktop" };
        let detail = format!(
            "{name} is {} from {neighbor}; it needs {}.",
            format_length(*length),
            format_length(HOB_SIDE_GAP_MM)
        );
        return Some(owned.create_conflict("landing", Severity::Warning, &detail, HOB_SIDE_GAP_MM - length));
    }
    let severity =
        if longer < MIN_LANDING_MM - 1.0 && kind != ModuleKind::Fridge { Severity::Warning } else { Severity::Hint };
    let [measured, advised] = [[longer, shorter], [first, second]].map(|[one, other]| match kind {
        ModuleKind::Fridge => format_length(one),
        _ => [format_length(one), format_length(other)].join(" and "),
    });
    let detail = format!("{name} has {measured} of worktop beside it; the NKBA advises {advised}.");
    Some(owned.create_conflict("landing", severity, &detail, shortfall))
}

/// The module nearest to `origin` whose kind `is_included`.
fn find_nearest<'a, 'b>(
    modules: &'b [OwnedModule<'a>],
    origin: &OwnedModule,
    is_included: fn(ModuleKind) -> bool,
) -> Option<&'b OwnedModule<'a>> {
    let measure_distance =
        |other: &OwnedModule| other.module.get_front_center().distance(origin.module.get_front_center());
    modules
        .iter()
        .filter(|other| is_included(other.module.kind))
        .min_by(|a, b| measure_distance(a).total_cmp(&measure_distance(b)))
}

/// The sink and the fridge that form a work triangle with `hob`.
fn find_sink_and_fridge<'a, 'b>(modules: &'b [OwnedModule<'a>], hob: &OwnedModule) -> Option<[&'b OwnedModule<'a>; 2]> {
    let sink = find_nearest(modules, hob, |kind| kind == ModuleKind::Sink)?;
    Some([sink, find_nearest(modules, hob, |kind| matches!(kind, ModuleKind::Fridge | ModuleKind::LowFridge))?])
}

fn check_traffic(context: &CheckContext, modules: &[OwnedModule], hob: &OwnedModule) -> Option<Conflict> {
    let ([sink, fridge], layout) = (find_sink_and_fridge(modules, hob)?, context.layout);
    let triangle = [sink, hob, fridge].map(|owned| owned.module.get_front_center());
    let paths = find_direct_paths(layout, &layout.list_zoned_rooms(layout.plan().get_room(hob.owner.room.as_ref()?)?));
    paths.iter().find(|path| {
        path.is_main && iter_edges(&triangle).any(|leg| intersect_segments(leg, path.segment).is_some())
    })?;
    let detail = "the way between two doors leads through the work triangle; the NKBA advises against it.";
    let conflict = hob.create_conflict(TRAFFIC_RULE, Severity::Hint, detail, 0.0);
    Some(conflict.with_item(sink.owner).with_item(fridge.owner).with_mark(ConflictMark::Area(triangle.into())))
}

fn check_triangle(context: &CheckContext, modules: &[OwnedModule], hob: &OwnedModule) -> Option<Conflict> {
    let [sink, fridge] = find_sink_and_fridge(modules, hob)?;
    let legs = [(sink, hob), (hob, fridge), (fridge, sink)].map(|(from, to)| {
        (from, to, SeparationSegment::new(from.module.get_front_center(), to.module.get_front_center()))
    });
    let [min_leg, max_leg] = TRIANGLE_LEG_MM;
    let measure_error = |leg: &SeparationSegment| (min_leg - leg.distance).max(leg.distance - max_leg);
    let (from, to, leg) = legs.iter().max_by(|a, b| measure_error(&a.2).total_cmp(&measure_error(&b.2)))?;
    let perimeter: f64 = legs.iter().map(|(.., leg)| leg.distance).sum();
    let format_length = |length| context.format_length(length);
    let (detail, shortfall) = if measure_error(leg) > 2.0 * METRIC_TOLERANCE_MM {
        let (range, names) =
            (TRIANGLE_LEG_MM.map(format_length).join(" to "), [from.get_label(), to.get_label()].join(" to "));
        (
            format!(
                "from {names} is {}; the NKBA advises {range} for each side of the work triangle.",
                format_length(leg.distance)
            ),
            measure_error(leg),
        )
    } else {
        let [total, limit] = [perimeter, MAX_TRIANGLE_PERIMETER_MM].map(format_length);
        (
            format!("the work triangle is {total} round; the NKBA advises at most {limit}."),
            perimeter - MAX_TRIANGLE_PERIMETER_MM,
        )
    };
    let conflict = hob
        .create_conflict("triangle", Severity::Hint, &detail, shortfall)
        .with_item(sink.owner)
        .with_item(fridge.owner);
    (shortfall > 0.0)
        .then(|| legs.iter().fold(conflict, |conflict, (.., leg)| conflict.with_mark(ConflictMark::Gap(*leg))))
}

fn check_dishwasher(context: &CheckContext, modules: &[OwnedModule], dishwasher: &OwnedModule) -> Option<Conflict> {
    let sink = find_nearest(modules, dishwasher, |kind| kind == ModuleKind::Sink)?;
    let [from, to] = [dishwasher, sink].map(|owned| ConvexPolygon::new(owned.module.strip.to_ring().into()));
    let gap = Some(measure_gap(&from, &to)).filter(|gap| gap.distance > DISHWASHER_REACH_MM)?;
    let [measured, advised] = [gap.distance, DISHWASHER_REACH_MM].map(|length| context.format_length(length));
    let detail = format!("the dishwasher is {measured} from the sink; the NKBA advises at most {advised}.");
    let conflict =
        dishwasher.create_conflict("dishwasher", Severity::Warning, &detail, gap.distance - DISHWASHER_REACH_MM);
    Some(conflict.with_item(sink.owner).with_mark(ConflictMark::Gap(gap)))
}

pub(in crate::checks) fn check_workflow(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    let modules = list_modules(context);
    for owned in &modules {
        conflicts.extend(check_landing(context, &modules, owned));
        conflicts.extend(owned.module.kind.is_hob().then(|| check_traffic(context, &modules, owned)).flatten());
        conflicts.extend(match owned.module.kind {
            ModuleKind::Hob | ModuleKind::Cooker => check_triangle(context, &modules, owned),
            ModuleKind::Dishwasher => check_dishwasher(context, &modules, owned),
            _ => None,
        });
    }
}
