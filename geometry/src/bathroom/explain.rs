//! The title, the reasons and the omissions of a planned bathroom, in a homeowner's words.

use alcove_scene::{Design, Kind};

use super::{
    requirements::BathroomRequirements,
    scoring::{FixturePose, MAX_SLIVER_MM},
    search::PartialLayout,
    site::BathroomSite,
    specs::{TRANSFER_WIDTH_MM, list_specs},
};
use crate::{
    Layout, checks::CheckContext, labels::capitalize_first, layout::context::get_limit_distance,
    primitives::strip::EdgeStrip,
};

/// A fixture within this many mm of its drain keeps it, and one within the second needs only a short new pipe.
const MAX_KEPT_DRAIN_MM: f64 = 150.0;
const MAX_NEAR_DRAIN_MM: f64 = 600.0;
/// A narrower gap in mm behind a bath or a shower is closed by the wall tiles.
const MIN_BOXED_GAP_MM: f64 = 25.0;
/// Clear floor is measured up to this many mm.
const MAX_MEASURED_CLEARANCE_MM: f64 = 1500.0;

pub(super) fn format_kind(kind: Kind) -> String {
    kind.get_label().to_lowercase()
}

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn format_list(words: &[String]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// Names the walls of as many fixtures as it takes for `is_taken` to return false.
pub(super) fn create_title(layout: &PartialLayout, is_taken: impl Fn(&str) -> bool) -> String {
    let describe_pose = |pose: &FixturePose| {
        format!("{} on the {} wall", format_kind(pose.get_kind()), pose.option.run.compass.as_str())
    };
    let mut parts: Vec<String> =
        layout.poses.iter().filter(|pose| pose.get_kind().has_bathroom_drain()).map(describe_pose).collect();
    if layout.has_kind(Kind::Bathtub) && layout.has_kind(Kind::Shower) {
        parts.splice(0..2, ["bath and shower".to_owned()]);
    }
    let titles: Vec<String> = (1..=parts.len()).map(|count| capitalize_first(&parts[..count].join(", "))).collect();
    let unused = titles.iter().find(|title| !is_taken(title)).cloned();
    unused.or_else(|| Some(format!("{}, rearranged", titles.first()?))).unwrap_or_else(|| "Fittings".into())
}

pub(super) fn list_reasons(site: &BathroomSite, planned: &PartialLayout, layout: &Layout) -> Vec<String> {
    let format_length = |length: f64| layout.settings().units.format_length((length / 10.0).floor() * 10.0);
    let has_design = |designs: &[Design]| {
        layout.iter_items_in_room(&site.room.id).any(|placed| designs.contains(&placed.item.get_design()))
    };
    let mut reasons = Vec::new();
    if let Some(turning) = site.profile.turning.filter(|_| planned.turning_mask != 0) {
        let shape = if turning.is_square { "square" } else { "circle" };
        reasons
            .push(format!("A turning {shape} of {} stays clear.", layout.settings().units.format_length(turning.size)));
    }
    if has_design(&[Design::LevelAccess]) {
        reasons.push("The shower is level with the floor, and has a folding seat.".into());
    }
    if planned.poses.iter().any(|pose| pose.option.spec.has_transfer_space()) {
        reasons.push(format!("{} is clear beside the toilet, for a transfer.", format_length(TRANSFER_WIDTH_MM)));
    }
    let (mut kept, mut moved) = (Vec::new(), Vec::new());
    for pose in planned.poses.iter().filter(|pose| pose.get_kind().has_bathroom_drain()) {
        let name = format_kind(pose.get_kind());
        let max_distance = if pose.get_kind() == Kind::Toilet { MAX_KEPT_DRAIN_MM } else { MAX_NEAR_DRAIN_MM };
        match pose.measure_drain_distance(site) {
            Some((distance, true)) if distance <= max_distance => kept.push(name),
            Some((distance, _)) => moved.push(format!("{} for the {name}", format_length(distance))),
            None => {}
        }
    }
    if !kept.is_empty() {
        let predicate = if kept.len() == 1 { "stays by its drain" } else { "stay by their drains" };
        reasons.push(format!("The {} {predicate}.", format_list(&kept)));
    }
    if !moved.is_empty() {
        reasons.push(format!("New waste pipe: about {}.", format_list(&moved)));
    }
    if site.drains.is_empty() {
        reasons.push("The plan shows no drains here, so have a plumber confirm the positions.".into());
    }
    let clearances = planned.poses.iter().filter(|pose| pose.option.spec.kind.has_bathroom_drain());
    if let Some(min) = clearances.map(|pose| measure_front_clearance(site, pose, layout)).reduce(f64::min) {
        reasons.push(format!("Each fixture has at least {} clear in front.", format_length(min)));
    }
    for pose in planned.poses.iter().filter(|pose| pose.option.spec.is_for_washing()) {
        if [-1.0, 1.0].into_iter().all(|side| pose.has_wall_at(site, side, 0.0)) {
            reasons.push(format!("The {} runs from wall to wall.", format_kind(pose.get_kind())));
        }
    }
    if has_design(&[Design::ShowerLeft, Design::ShowerRight]) {
        reasons.push("The bath has a shower and a screen.".into());
    }
    reasons
}

/// The depth in mm to which the floor from which `pose` is used is clear.
fn measure_front_clearance(site: &BathroomSite, pose: &FixturePose, layout: &Layout) -> f64 {
    let zone = pose.option.spec.get_front_zone(MAX_MEASURED_CLEARANCE_MM);
    // The strip starts just clear of the fixture itself.
    let (frame, inset) = (pose.option.frame, 5.0);
    let origin = frame.to_plan(pose.along + zone.min.x + inset, zone.min.y + inset);
    let strip = EdgeStrip { origin, width: zone.get_size().x - 2.0 * inset, depth: zone.get_size().y, ..frame };
    let context = CheckContext::new(layout, layout.get_space_index(&site.room.id).unwrap_or_default());
    (get_limit_distance(context.find_clearance_limit(strip, strip.width, |_| true)) + inset + 1.0)
        .min(MAX_MEASURED_CLEARANCE_MM)
}

/// What the smallest fixture of `kind` needs, such as `it needs 80 cm by 80 cm, and 61 cm in front`.
fn describe_need(site: &BathroomSite, kind: Kind) -> String {
    let specs = list_specs(kind, site.profile, site.room.area / 1e6);
    let smallest = specs.iter().min_by_key(|spec| spec.size.width * spec.size.depth);
    let describe_spec = |spec: &super::specs::FixtureSpec| {
        let width = spec.get_side_zone(spec.side_gaps).get_size().x;
        let [width, depth, front] = [width, spec.size.depth.into(), spec.access_depth]
            .map(|length: f64| site.layout.settings().units.format_length((length / 10.0).ceil() * 10.0));
        format!("the smallest needs {width} by {depth}, with {front} clear in front")
    };
    smallest.map(describe_spec).unwrap_or_default()
}

/// A sentence for each thing that `requirements` asks for and the assembled `layout` lacks.
pub(super) fn list_omissions(
    site: &BathroomSite,
    requirements: &BathroomRequirements,
    planned: &PartialLayout,
    layout: &Layout,
) -> Vec<String> {
    let has_kind = |kind: Kind| layout.iter_items_in_room(&site.room.id).any(|placed| placed.item.kind == kind);
    let has_wash = has_kind(Kind::Bathtub) || has_kind(Kind::Shower);
    let mut notes = Vec::new();
    for &(kind, _) in requirements.main.iter().filter(|(kind, _)| !has_kind(*kind)) {
        let name = match kind {
            Kind::Bathtub if !requirements.is_explicit => continue,
            Kind::Shower if !requirements.is_explicit && has_wash => continue,
            Kind::Shower if !requirements.is_explicit && requirements.has_kind(Kind::Bathtub) => {
                "bath or shower".into()
            }
            _ => format_kind(kind),
        };
        notes.push(format!("No room for a {name}: {}.", describe_need(site, kind)));
    }
    for pose in planned.poses.iter().filter(|pose| pose.option.spec.is_for_washing()) {
        let get_point_behind = |fraction: f64| {
            pose.option.frame.to_plan(pose.along + fraction * pose.body.half_extents.x, -MIN_BOXED_GAP_MM)
        };
        if [-0.9, 0.0, 0.9].into_iter().any(|fraction| site.room.contains(get_point_behind(fraction))) {
            notes.push(format!("The step in the wall behind the {} needs boxing in.", format_kind(pose.get_kind())));
        }
        if pose.count_walled_ends(site, MAX_SLIVER_MM) > pose.count_walled_ends(site, 0.0) {
            notes.push(format!("The gap at the end of the {} needs a tiled ledge.", format_kind(pose.get_kind())));
        }
        if pose.get_kind() == Kind::Bathtub && !has_kind(Kind::Shower) && pose.find_shower_end(site).is_none() {
            notes.push(
                "The bath has no shower over it: that needs an end against a wall, clear of windows and slopes.".into(),
            );
        }
    }
    let toilet = planned.poses.iter().find(|pose| pose.get_kind() == Kind::Toilet);
    if site.profile.turning.is_some() && toilet.is_some_and(|pose| !pose.option.spec.has_transfer_space()) {
        let width = layout.settings().units.format_length(TRANSFER_WIDTH_MM);
        notes.push(format!("No room for the {width} beside the toilet that a side transfer needs."));
    }
    let mut extras: Vec<Kind> = requirements.optional.iter().map(|(kind, _)| *kind).collect();
    extras.retain(|_| requirements.is_explicit);
    extras.extend(
        (requirements.has_mirror && (requirements.is_explicit || has_kind(Kind::Sink))).then_some(Kind::Mirror),
    );
    extras.extend(requirements.has_grab_rails.then_some(Kind::GrabRail));
    let missing: Vec<String> = extras.into_iter().filter(|kind| !has_kind(*kind)).map(format_kind).collect();
    notes.extend((!missing.is_empty()).then(|| format!("No free wall for the {}.", format_list(&missing))));
    notes
}

/// Why the room is left as it is.
pub(super) fn describe_unchanged_room(site: &BathroomSite, requirements: &BathroomRequirements) -> String {
    let first = requirements.main.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Kind::Toilet, |(kind, _)| *kind);
    format!("Nothing is changed. No {} fits clear of the door: {}.", format_kind(first), describe_need(site, first))
}
