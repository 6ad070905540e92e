//! Fits an omitted fixture at the position of its symbol, so that the call that adds it is not refused.

use alcove_geometry::{
    Layout,
    layout::{
        collision::find_hard_conflicts,
        nudge::{find_nearest_pose, get_facing_angle, list_directions},
    },
    plan::{RoomShape, WallRun},
    primitives::polygon::find_closest_on_segment,
};
use alcove_protocol::tools::furnish::PlaceFurniture;
use alcove_scene::{Item, Kind, Mm, WallKind, round_to_mm, to_cm};
use glam::DVec2;

use super::CheckedHome;

/// A fixture backs on to a wall if its symbol's center is within this distance of it, beyond half its usual depth.
const MAX_BACK_GAP_MM: f64 = 300.0;
const MAX_SHIFT_MM: f64 = 400.0;
/// The fractions of the usual width that are tried, for a kind that is made to measure.
const WIDTH_FRACTIONS: [f64; 4] = [1.0, 0.7, 0.5, 0.3];
const MIN_DEPTH_MM: Mm = 200;

/// The call that adds a fixture of `kind` as near to `center` as it fits. `None` if it fits nowhere near.
pub(super) fn create_fixture_call(
    checked: CheckedHome,
    room: &RoomShape,
    kind: Kind,
    center: DVec2,
) -> Option<PlaceFurniture> {
    let mut item = Item { at: center.into(), ..Item::new(kind, room.level.clone()) };
    item.size.height = item.size.height.min(room.ceiling);
    let find_foot = |run: &WallRun| find_closest_on_segment([run.start, run.end], center);
    let runs = room.runs.iter().filter(|run| run.kind == WallKind::Solid);
    let max_distance = f64::from(item.size.depth) / 2.0 + MAX_BACK_GAP_MM;
    let is_made_to_measure = matches!(kind, Kind::Kitchen | Kind::BuiltInWardrobe | Kind::Fireplace);
    if let Some(run) = runs.min_by_key(|run| round_to_mm(find_foot(run).distance(center))) {
        let (direction, distance) = (run.get_direction(), find_foot(run).distance(center));
        item.angle = get_facing_angle(direction.perp());
        if distance < max_distance && !matches!(kind, Kind::Column | Kind::Stairs) {
            if is_made_to_measure && kind != Kind::Kitchen {
                item.size.depth = item.size.depth.min(round_to_mm(2.0 * distance).max(MIN_DEPTH_MM));
            }
            item.at = (find_foot(run) + direction.perp() * f64::from(item.size.depth) / 2.0).into();
        }
    }
    let layout = Layout::new(checked.home, checked.plan);
    let is_free = |item: &Item| {
        room.contains(item.at.to_vec2())
            && find_hard_conflicts(&layout, &layout.build_placed_item("omitted".into(), item.clone())).is_empty()
    };
    let fractions = if is_made_to_measure { &WIDTH_FRACTIONS[..] } else { &WIDTH_FRACTIONS[..1] };
    let fitted = fractions.iter().find_map(|fraction| {
        let mut item = item.clone();
        item.size.width = round_to_mm(f64::from(item.size.width) * fraction);
        find_nearest_pose(&item, &list_directions(&item, 4), MAX_SHIFT_MM, is_free)
    })?;
    let mut input = PlaceFurniture { kind: Some(kind), ..Default::default() };
    [input.width_cm, input.depth_cm, input.height_cm] =
        [fitted.size.width, fitted.size.depth, fitted.size.height].map(|length| Some(to_cm(length)));
    (input.position.x_cm, input.position.y_cm) = (Some(to_cm(fitted.at.0)), Some(to_cm(fitted.at.1)));
    (input.position.room, input.position.angle) = (Some(room.id.to_string()), Some(fitted.angle));
    Some(input)
}
