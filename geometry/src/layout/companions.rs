//! Companions: items that belong beside another, such as a table's chairs, a bed's bedside tables and a sofa's rug.

use alcove_scene::{Id, Item, Kind, normalize_angle};
use glam::DVec2;

use crate::Layout;

/// The maximum distance in mm from a leader's footprint to the center of its companion.
const MAX_SEAT_DISTANCE_MM: f64 = 550.0;
const MAX_BEDSIDE_DISTANCE_MM: f64 = 500.0;
const MAX_BED_RUG_DISTANCE_MM: f64 = 500.0;
const MAX_SEATING_GROUP_DISTANCE_MM: f64 = 1300.0;

fn get_half_size(item: &Item) -> DVec2 {
    DVec2::new(item.size.width.max(1).into(), item.size.depth.max(1).into()) / 2.0
}

/// The distance in mm from the footprint of `leader` to the center of `item`, if `item` can be its companion.
pub fn measure_companion_distance(leader: &Item, item: &Item) -> Option<f64> {
    let max_distance = match (leader.kind, item.kind) {
        (table, seat) if table.is_table() && seat.is_seat() => MAX_SEAT_DISTANCE_MM,
        (Kind::DiningTable, Kind::Pendant | Kind::Rug) => 0.0,
        (Kind::Bed, Kind::Rug) => MAX_BED_RUG_DISTANCE_MM,
        (Kind::Sofa, Kind::CoffeeTable | Kind::Rug) if leader.to_local(item.at.to_vec2()).y > 0.0 => {
            MAX_SEATING_GROUP_DISTANCE_MM
        }
        (Kind::Bed, Kind::BedsideTable) => MAX_BEDSIDE_DISTANCE_MM,
        _ => return None,
    };
    let distance = (leader.to_local(item.at.to_vec2()).abs() - get_half_size(leader)).max(DVec2::ZERO).length();
    (leader.level == item.level && distance <= max_distance).then_some(distance)
}

/// The unlocked items whose nearest leader in their room is the item `id`.
pub fn list_companion_ids(layout: &Layout, id: &Id) -> Vec<Id> {
    let Some(leader) = layout.get_item(id) else { return Vec::new() };
    let Some(room) = &leader.room else { return Vec::new() };
    let is_companion = |item: &Item| {
        let leaders = layout.iter_items_in_room(room);
        let leaders = leaders.filter_map(|leader| Some((&leader.id, measure_companion_distance(&leader.item, item)?)));
        !item.locked && leaders.min_by(|a, b| a.1.total_cmp(&b.1)).is_some_and(|(nearest_id, _)| nearest_id == id)
    };
    let nearby =
        layout.iter_items_in_room(room).filter(|it| measure_companion_distance(&leader.item, &it.item).is_some());
    nearby.filter(|placed| is_companion(&placed.item)).map(|it| it.id.clone()).collect()
}

/// The pose of `companion` after its leader changes from `old` to `new`. It keeps its gap to the nearest side, and
/// beside a bed its distance from the headboard.
pub fn move_companion(companion: &Item, old: &Item, new: &Item) -> Item {
    let (local, old_half, new_half) = (old.to_local(companion.at.to_vec2()), get_half_size(old), get_half_size(new));
    let mut shift = (local / old_half).clamp(DVec2::NEG_ONE, DVec2::ONE) * (new_half - old_half);
    if old.kind == Kind::Bed {
        shift.y = old_half.y - new_half.y;
    }
    Item {
        level: new.level.clone(),
        at: new.to_plan(local + shift).into(),
        angle: normalize_angle(companion.angle + new.angle - old.angle),
        ..companion.clone()
    }
}
