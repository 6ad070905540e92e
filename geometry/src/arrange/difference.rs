//! Whether two layouts of a room differ enough to be offered side by side.

use alcove_scene::{Item, Kind};

use super::inventory::is_large_item;

/// An item that moved less than this, and turned by less than about 45°, is where it was.
const MIN_MOVE_MM: f64 = 900.0;
const SAME_DIRECTION_MIN_COSINE: f64 = 0.7;

/// Whether a room is recognized by where its item of `kind` stands.
fn is_anchor(kind: Kind) -> bool {
    matches!(kind, Kind::Bed | Kind::Cot | Kind::Sofa | Kind::DiningTable)
}

fn has_same_pose(a: &Item, b: &Item) -> bool {
    let has_same_direction =
        a.kind == Kind::DiningTable || a.get_front_direction().dot(b.get_front_direction()) > SAME_DIRECTION_MIN_COSINE;
    a.kind == b.kind && has_same_direction && a.at.to_vec2().distance(b.at.to_vec2()) < MIN_MOVE_MM
}

/// Whether a bed, a sofa or a dining table stands elsewhere, or, in a room without those, any large item.
pub fn do_layouts_differ(a: &[&Item], b: &[&Item]) -> bool {
    let has_anchor = a.iter().chain(b).any(|item| is_anchor(item.kind));
    let has_unmatched = |items: &[&Item], others: &[&Item]| {
        let mut main = items.iter().filter(|item| if has_anchor { is_anchor(item.kind) } else { is_large_item(item) });
        main.any(|item| !others.iter().any(|other| has_same_pose(item, other)))
    };
    has_unmatched(a, b) || has_unmatched(b, a)
}
