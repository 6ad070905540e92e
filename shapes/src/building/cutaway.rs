//! The wall cutaway: which walls are lowered for a view, and what is hidden with them.

use alcove_geometry::{Plan, plan::WallShape, primitives::polygon::find_closest_on_segment};
use alcove_scene::{Home, Id, Item, Kind, RoomType, WallKind};
use glam::DVec2;

use super::PartRole;

/// Height of a lowered wall.
pub const CUT_HEIGHT_MM: f64 = 420.0;
/// Added to the cut height of frames and columns, to avoid z-fighting with the top of the wall.
const CUT_OFFSET_MM: f64 = 12.0;
/// An interior wall is not lowered while the width of floor that it hides, divided by its height, is below this.
const MAX_HIDDEN_FLOOR_RATIO: f64 = 0.3;
/// Fractions of the hidden floor's width at which to look for a room.
const HIDDEN_FLOOR_SAMPLES: [f64; 5] = [0.25, 0.45, 0.65, 0.85, 1.0];
/// Maximum distance from a wall-mounted item's back to the wall that it belongs to.
const MAX_MOUNT_GAP_MM: f64 = 300.0;
/// Maximum gap between a column or shaft and the wall that it belongs to.
const MAX_MASONRY_GAP_MM: f64 = 100.0;
/// An item that a wall hosts above this height is hidden with the wall, whatever its kind.
const MIN_MOUNT_HEIGHT_MM: i32 = 800;

#[derive(Clone, Copy, Debug)]
pub struct CutawayView {
    /// Unit vector on the plan in the viewing direction. The eye position is not used, so collinear walls agree.
    pub forward: DVec2,
    /// Radians below the horizon.
    pub pitch: f64,
    /// The point that a view of one room is centered on. Walls beyond it are not lowered.
    pub close_up_target: Option<DVec2>,
}

/// Effect of the cutaway on a building part or an item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CutawayVisibility {
    Full,
    /// Vertices are clamped to this height above the floor, in millimeters.
    CutAt(f64),
    Hidden,
}

/// Whether `wall` hides a room from `view`, and so must be lowered.
pub fn is_wall_occluding(home: &Home, plan: &Plan, wall: &WallShape, view: CutawayView) -> bool {
    let normal = (wall.line[1] - wall.line[0]).normalize_or_zero().perp();
    let facing = normal.dot(view.forward);
    // A plan filtered to one room shows that room whatever its purpose.
    let is_shown = |id: &Id| {
        let is_indoors =
            home.rooms.get(id).is_some_and(|room| !matches!(room.purpose, RoomType::Balcony | RoomType::Shaft));
        (is_indoors || plan.rooms.len() == 1) && plan.get_room(id).is_some()
    };
    let [left, right] = wall.rooms.each_ref().map(|room| room.as_ref().is_some_and(is_shown));
    let (has_room_behind, has_room_in_front) = if facing > 0.0 { (right, left) } else { (left, right) };
    let is_beyond =
        |target: DVec2| (find_closest_on_segment(wall.line, target) - target).dot(normal * facing.signum()) > 0.0;
    let is_edge_on = facing.abs() < MAX_HIDDEN_FLOOR_RATIO * view.pitch.min(1.0).tan();
    if has_room_in_front && (is_edge_on || view.close_up_target.is_some_and(is_beyond)) {
        return false;
    }
    // Where the outline steps, even a wall with open air behind it can be in front of a room.
    let hides_room_at = |fraction: f64| {
        let offset = view.forward * f64::from(wall.height) / view.pitch.max(0.6).tan() * fraction;
        plan.find_room_at(&wall.level, wall.line[0].midpoint(wall.line[1]) + offset)
            .is_some_and(|room| is_shown(&room.id))
    };
    has_room_behind
        || HIDDEN_FLOOR_SAMPLES.into_iter().any(hides_room_at)
        || (!has_room_in_front && wall.rooms.iter().any(Option::is_some))
}

/// Visibility, from outside, of a part that starts at height `base`. `get_cut_height` is `None` for a full-height wall.
pub fn get_part_visibility(
    role: &PartRole,
    base: f64,
    get_cut_height: &dyn Fn(&Id) -> Option<f64>,
) -> CutawayVisibility {
    let get_height = |wall: &Id| get_cut_height(wall).unwrap_or(f64::INFINITY);
    let cut_with = |wall: &Id, offset: f64| match get_cut_height(wall) {
        Some(height) if height <= base => CutawayVisibility::Hidden,
        Some(height) => CutawayVisibility::CutAt(height + offset),
        None => CutawayVisibility::Full,
    };
    match role {
        PartRole::Always => CutawayVisibility::Full,
        PartRole::Masonry(wall) => cut_with(wall, 0.0),
        PartRole::End { wall, beside } if get_height(beside) < get_height(wall) => cut_with(wall, 0.0),
        PartRole::Joinery(wall) => cut_with(wall, CUT_OFFSET_MM),
        PartRole::End { .. } | PartRole::Ceiling => CutawayVisibility::Hidden,
    }
}

/// Visibility of `item` when the wall from [`find_host_wall`] is at `cut_height`.
pub fn get_item_visibility(item: &Item, cut_height: Option<f64>) -> CutawayVisibility {
    match cut_height.filter(|height| *height < item.get_top().into()) {
        Some(height) if is_masonry(item) => CutawayVisibility::CutAt(height + CUT_OFFSET_MM),
        Some(_) => CutawayVisibility::Hidden,
        None => CutawayVisibility::Full,
    }
}

/// The wall whose cutaway also applies to `item`, if any.
pub fn find_host_wall<'a>(home: &Home, plan: &'a Plan, item: &Item) -> Option<&'a Id> {
    let is_mounted =
        item.kind.is_wall_mounted() && item.kind != Kind::Radiator && (item.bottom > 0 || item.kind == Kind::Curtain);
    let is_hosted =
        item.bottom > MIN_MOUNT_HEIGHT_MM && item.host.as_ref().is_some_and(|host| home.walls.contains(host));
    let max_gap = if is_masonry(item) {
        MAX_MASONRY_GAP_MM + f64::from(item.size.width.max(item.size.depth))
    } else if is_mounted || is_hosted || matches!(item.kind, Kind::WallCabinet | Kind::Extractor) {
        MAX_MOUNT_GAP_MM
    } else {
        return None;
    };
    let back = item.at.to_vec2() - item.get_front_direction() * f64::from(item.size.depth) / 2.0;
    let walls = plan.walls.iter().filter(|wall| wall.level == item.level && wall.kind == WallKind::Solid);
    let gaps =
        walls.flat_map(|wall| wall.faces.map(|face| (find_closest_on_segment(face, back).distance(back), &wall.id)));
    gaps.filter(|(gap, _)| *gap < max_gap).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, wall)| wall)
}

fn is_masonry(item: &Item) -> bool {
    matches!(item.kind, Kind::Column | Kind::Shaft)
}
