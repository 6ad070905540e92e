//! A layout's title, and the sentences that say why an item is not in it.

use alcove_scene::{HomeSettings, Kind};
use glam::DVec2;

use super::{
    RoomUse, beam::iter_primary_items, clearances::SAFETY_MARGIN_MM, context::SearchContext, inventory::ItemCandidate,
    partial_layout::PartialLayout, specs::ItemSpec, steps::wall::get_front_clearance,
};
use crate::{
    Layout,
    checks::needs::supply::count_table_seats,
    labels::{capitalize_first, format_definite_name, format_heading, is_plural_name},
};

const TITLE_ITEM_COUNT: usize = 2;
/// A table this near the room's center is "in the middle".
const MAX_CENTER_DISTANCE_MM: f64 = 600.0;
/// An item with a wall this near its back is "against" it.
const MAX_WALL_DISTANCE_MM: f64 = 400.0;
/// A shortfall is rounded up to a multiple of this.
const ROUNDING_MM: f64 = 10.0;
/// The depth of the probe that finds the free floor in front of each wall, and the distance between its poses.
const PROBE_DEPTH_MM: f64 = 100.0;
const PROBE_STEP_MM: f64 = 200.0;

/// The label of `kind` as it stands inside a sentence, without an article.
fn format_kind_noun(kind: Kind) -> String {
    format_definite_name(kind.get_label()).trim_start_matches("the ").to_owned()
}

/// Such as "Sofa against the north wall, dining table to the east".
pub(super) fn create_title(context: &SearchContext, layout: &PartialLayout, settings: &HomeSettings) -> String {
    let phrases = Vec::from_iter(iter_primary_items(layout).take(TITLE_ITEM_COUNT).map(|item| {
        let (noun, rect) = (format_kind_noun(item.candidate.kind), item.rect);
        let offset = rect.center - context.floor.shape.center;
        match item.candidate.kind {
            Kind::DiningTable if offset.length() < MAX_CENTER_DISTANCE_MM => format!("{noun} in the middle"),
            Kind::DiningTable => format!("{noun} to the {}", format_heading(settings.north, offset)),
            _ if context.floor.measure_clearance(&rect.reverse_front(), MAX_WALL_DISTANCE_MM)
                < MAX_WALL_DISTANCE_MM =>
            {
                format!("{noun} against the {} wall", format_heading(settings.north, -rect.front))
            }
            _ => format!("{noun} facing {}", format_heading(settings.north, rect.front)),
        }
    }));
    if phrases.is_empty() { "The floor left clear".into() } else { capitalize_first(&phrases.join(", ")) }
}

/// Why `layout` has no item for `spec`. `None` if an existing item was meant for it, or there is no offer.
pub(super) fn explain_missing_item(
    context: &SearchContext,
    layout: &PartialLayout,
    spec: ItemSpec,
    settings: &HomeSettings,
) -> Option<String> {
    let noun = format_kind_noun(spec.kind);
    match context.rank_candidates(layout, spec, usize::MAX).last() {
        Some(smallest) if context.is_existing(smallest) => None,
        Some(smallest) => Some(format!(
            "There is no room for a {noun}: the smallest {}.",
            describe_shortfall(context, layout, smallest, settings, false)
        )),
        None if context.inventory.is_undeliverable(spec.kind) => Some(format!("No {noun} on offer can be carried in.")),
        None => context.inventory.has_offer().then(|| format!("No {noun} of a known size is on offer.")),
    }
}

/// A sentence each for the TV and for the seats at the table, if the zone was assigned more than `layout` has.
pub(super) fn explain_unmet_requests(context: &SearchContext, layout: &Layout) -> Vec<String> {
    let (assignment, mut notes) = (&context.zone.assignment, Vec::new());
    let items = Vec::from_iter(layout.iter_items().filter(|placed| context.zone.contains_item(placed)));
    let iter_kind = |kind: Kind| items.iter().filter(move |placed| placed.item.kind == kind);
    let is_available = |kind: Kind| context.inventory.iter_by_kind(kind).next().is_some();
    // A missing sofa has a note of its own.
    let lacks_tv = iter_kind(Kind::Tv).next().is_none() && iter_kind(Kind::Sofa).next().is_some();
    if lacks_tv && (assignment.uses.contains(&RoomUse::Tv) || assignment.has_lost_tv) {
        notes.push(String::from(match () {
            () if !is_available(Kind::Tv) || !is_available(Kind::TvBench) => {
                "There is no TV: none is on offer with a bench to stand on."
            }
            () if assignment.has_lost_tv => "There is no TV: its wall is needed for the table.",
            () => "There is no TV: no wall is free opposite the sofa at a distance to watch from.",
        }));
    }
    let seat_count = iter_kind(Kind::DiningTable).map(|table| count_table_seats(table, &items)).max();
    if let Some(count) = seat_count.filter(|count| *count < assignment.diner_count) {
        notes.push(format!("The table seats only {count} of {}.", assignment.diner_count));
    }
    notes
}

/// Why the existing item at `inventory_index` was removed.
pub(super) fn explain_removed_item(
    context: &SearchContext,
    layout: &PartialLayout,
    inventory_index: usize,
    settings: &HomeSettings,
) -> String {
    let candidate = context.inventory.create_candidate(inventory_index, 0.0);
    let name = format_definite_name(&context.get_item(&candidate).name);
    let is_plural = is_plural_name(&name);
    let shortfall = match candidate.kind.is_window_covering() {
        true => "would be in the way at every window".into(),
        false => describe_shortfall(context, layout, &candidate, settings, is_plural),
    };
    let (verb, pronoun) = if is_plural { ("do", "they") } else { ("does", "it") };
    capitalize_first(&format!("{name} {verb} not fit: {pronoun} {shortfall}."))
}

/// A predicate that says what `candidate` lacks where it comes closest to fitting, for a subject that `is_plural`.
fn describe_shortfall(
    context: &SearchContext,
    layout: &PartialLayout,
    candidate: &ItemCandidate,
    settings: &HomeSettings,
    is_plural: bool,
) -> String {
    let (is, needs) = if is_plural { ("are", "need") } else { ("is", "needs") };
    let (floor, size) = (&context.floor, candidate.size);
    let format_length = |length: f64| settings.units.format_length((length / ROUNDING_MM).ceil() * ROUNDING_MM);
    let excess_height = candidate.height - f64::from(floor.shape.ceiling);
    if excess_height > 0.0 {
        return format!("{is} {} taller than the ceiling", format_length(excess_height));
    }
    let (width, depth, clearance) = match candidate.kind {
        Kind::DiningTable => (size.y + 2.0 * floor.clearances.behind_chair, size.x, 0.0),
        Kind::Bed => (size.x + floor.clearances.route, size.y, 0.0),
        kind => (size.x, size.y, get_front_clearance(context, kind)),
    };
    let spans = floor.walls.iter().flat_map(|run| context.find_free_spans(layout, run, depth, candidate.total_height));
    let max_span = spans.map(|(start, end)| end - start).fold(0.0, f64::max);
    let probe = ItemCandidate { size: DVec2::new(width, PROBE_DEPTH_MM), ..*candidate };
    let (poses, required_depth) = (context.find_wall_poses(layout, &probe, PROBE_STEP_MM), depth + clearance);
    let depths =
        poses.iter().map(|pose| PROBE_DEPTH_MM + context.measure_clearance(layout, &pose.rect, required_depth));
    let max_depth = depths.fold(0.0, f64::max);
    if !poses.is_empty() && max_depth < required_depth {
        format!("{needs} {} more floor out from the wall", format_length(required_depth - max_depth))
    } else if max_span < width {
        format!("{needs} {} more free wall", format_length(width - max_span))
    } else {
        format!("would leave less than {} to walk past", format_length(floor.clearances.route - SAFETY_MARGIN_MM))
    }
}
