use alcove_protocol::messages::Actor;
use alcove_scene::{Diff, Home, LayoutVariant, Point, RecordChange, TableName};
use serde::Deserialize;

/// The number of items placed by others that an agent may remove in one call without confirmation.
const MAX_UNCONFIRMED_REMOVALS: usize = 3;

/// A rescale moves a group of furniture as one, about a point that is at most this far from each of its items.
const MAX_GROUP_RADIUS_MM: f64 = 8000.0;
const ROUNDING_TOLERANCE_MM: f64 = 20.0;

/// The factor by which `diff` moves most of the corners of `before` away from the origin, if it does.
fn find_scale_factor(before: &Home, diff: &Diff) -> Option<f64> {
    let get_radius = |corner: &serde_json::Value| Some(Point::deserialize(&corner["at"]).ok()?.to_vec2().length());
    let corners = diff.0.iter().filter(|change| change.table == TableName::Corners);
    let mut factors: Vec<f64> =
        corners.filter_map(|change| Some(get_radius(&change.after)? / get_radius(&change.before)?.max(1.0))).collect();
    factors.sort_by(f64::total_cmp);
    (2 * factors.len() > before.corners.len()).then(|| factors[factors.len() / 2])
}

/// Whether `change` leaves a saved layout its items, at their positions multiplied by `factor`.
fn is_rescaled_variant(change: &RecordChange, factor: f64) -> bool {
    let [Ok(old), Ok(new)] = [&change.before, &change.after].map(LayoutVariant::deserialize) else { return false };
    let max_distance = (factor - 1.0).abs() * MAX_GROUP_RADIUS_MM + ROUNDING_TOLERANCE_MM;
    old.items.len() == new.items.len()
        && old.items.iter().all(|(id, item)| {
            new.items.get(id).is_some_and(|moved| {
                (moved.angle, &moved.colorway, &moved.product) == (item.angle, &item.colorway, &item.product)
                    && moved.at.to_vec2().distance(item.at.to_vec2() * factor) <= max_distance
            })
        })
}

/// Describes what `diff` removes that needs the person's confirmation, if anything. It inspects the diff and not the
/// tool, so that a batch or an undo cannot bypass the confirmation.
pub(super) fn describe_removals(before: &Home, diff: &Diff, actor: &Actor) -> Option<String> {
    let list_removals = |table| diff.0.iter().filter(move |change| change.table == table && change.is_removal());
    let removed_items: Vec<_> =
        list_removals(TableName::Items).filter_map(|change| before.items.get(&change.id)).collect();
    let other_author_count =
        removed_items.iter().filter(|item| item.placed_by.as_deref() != Some(actor.get_display_name())).count();
    let protected_count = removed_items.iter().filter(|item| item.locked || item.owned).count();
    // Deleted, or overwritten with other content.
    let removed_variants = diff.0.iter().filter(|change| {
        let is_overwritten = ["items", "building"].iter().any(|field| change.before[field] != change.after[field]);
        change.table == TableName::Variants
            && !change.is_insertion()
            && is_overwritten
            && !find_scale_factor(before, diff).is_some_and(|factor| is_rescaled_variant(change, factor))
    });
    let site_count = list_removals(TableName::Site).count();
    let counts = [
        (list_removals(TableName::Rooms).count(), "room", "rooms"),
        (list_removals(TableName::Walls).count(), "wall", "walls"),
        (protected_count, "locked or owned piece", "locked or owned pieces"),
        (
            if other_author_count > MAX_UNCONFIRMED_REMOVALS { removed_items.len() - protected_count } else { 0 },
            "piece of furniture",
            "pieces of furniture",
        ),
        (removed_variants.count(), "saved layout", "saved layouts"),
        (if site_count > MAX_UNCONFIRMED_REMOVALS { site_count } else { 0 }, "part of the site", "parts of the site"),
    ];
    let format_count = |(count, singular, plural): (usize, &str, &str)| {
        format!("{count} {}", if count == 1 { singular } else { plural })
    };
    let descriptions: Vec<_> = counts.into_iter().filter(|(count, ..)| *count > 0).map(format_count).collect();
    (!descriptions.is_empty()).then(|| format!("This takes away {}.", descriptions.join(" and ")))
}
