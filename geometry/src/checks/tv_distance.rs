//! Rule: viewing distance for a TV's size.

use alcove_scene::Kind;

use super::{CheckContext, Conflict, ConflictKind, ConflictMark, Severity};
use crate::{labels::format_definite_name, layout::PlacedItem, primitives::convex::SeparationSegment};

/// Ratio of diagonal to width for a 16:9 screen.
const DIAGONAL_PER_WIDTH: f64 = 1.147;
/// The range of viewing distances, in screen diagonals.
const MIN_DISTANCE_DIAGONALS: f64 = 1.0;
const MAX_DISTANCE_DIAGONALS: f64 = 2.5;
/// A distance up to this many mm outside the range is not reported, since a viewer can lean.
const DISTANCE_TOLERANCE_MM: f64 = 300.0;

fn check_tv_distance(context: &CheckContext, tv: &PlacedItem) -> Option<Conflict> {
    let screen = tv.item.at.to_vec2();
    let faces_screen = |sofa: &&PlacedItem| {
        let toward = (screen - sofa.item.at.to_vec2()).normalize_or_zero();
        sofa.item.kind == Kind::Sofa
            && toward.dot(sofa.item.get_front_direction()) > 0.7
            && toward.dot(tv.item.get_front_direction()) < -0.7
    };
    let views = context
        .iter_items()
        .filter(faces_screen)
        .map(|sofa| (sofa, SeparationSegment::new(sofa.item.at.to_vec2(), screen)));
    let (sofa, view) = views.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    let [min_distance, max_distance] = [MIN_DISTANCE_DIAGONALS, MAX_DISTANCE_DIAGONALS]
        .map(|times| (times * DIAGONAL_PER_WIDTH * f64::from(tv.item.size.width) / 100.0).round() * 100.0);
    let shortfall = Some((min_distance - view.distance).max(view.distance - max_distance))
        .filter(|shortfall| *shortfall > DISTANCE_TOLERANCE_MM)?;
    let [conflicts, min_distance, max_distance] =
        [view.distance.round(), min_distance, max_distance].map(|length| context.format_length(length));
    let (name, seat) = (format_definite_name(&tv.item.name), format_definite_name(&sofa.item.name));
    let detail = format!(
        "{name} is watched from {conflicts} on {seat}; a screen this size suits {min_distance} to {max_distance}."
    );
    let conflict = Conflict::from_item(tv, ConflictKind::TvDistance, Severity::Hint, &detail);
    Some(conflict.with_item(sofa).with_shortfall(shortfall).with_mark(ConflictMark::Gap(view)))
}

pub(super) fn check_tv_distances(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    conflicts.extend(
        context
            .iter_items()
            .filter(|placed| placed.item.kind == Kind::Tv)
            .filter_map(|tv| check_tv_distance(context, tv)),
    );
}
