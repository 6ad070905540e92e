//! Line search for the nearest pose that satisfies a predicate.

use std::f64::consts::TAU;

use alcove_scene::{Id, Item, normalize_angle};
use glam::DVec2;

use crate::{Layout, layout::collision, primitives::sorting::CompactSort};

const SEARCH_STEP_MM: f64 = 40.0;

pub fn translate_item(item: &Item, offset: DVec2) -> Item {
    Item { at: (item.at.to_vec2() + offset).into(), ..item.clone() }
}

/// The angle in degrees at which an item's front points along `direction`.
pub fn get_facing_angle(direction: DVec2) -> f64 {
    normalize_angle(DVec2::Y.angle_to(direction).to_degrees())
}

/// `count` evenly spaced unit vectors, the item's own axes first.
pub fn list_directions(item: &Item, count: u8) -> Vec<DVec2> {
    let mut indices: Vec<_> = (0..count).collect();
    indices.sort_compact_by_key(|index| (u32::from(*index) * 4 % u32::from(count) != 0, *index));
    indices
        .into_iter()
        .map(|index| item.get_width_axis().rotate(DVec2::from_angle(TAU * f64::from(index) / f64::from(count))))
        .collect()
}

/// Bisects between `invalid_distance` and `valid_distance` to 0.5 mm, and returns the valid end.
pub fn bisect_distance(
    mut invalid_distance: f64,
    mut valid_distance: f64,
    mut is_valid: impl FnMut(f64) -> bool,
) -> f64 {
    while (valid_distance - invalid_distance).abs() > 0.5 {
        let middle = invalid_distance.midpoint(valid_distance);
        if is_valid(middle) { valid_distance = middle } else { invalid_distance = middle }
    }
    valid_distance
}

pub fn is_valid_item_pose(layout: &Layout, id: &Id, item: &Item) -> bool {
    collision::is_valid_pose(layout, &layout.build_placed_item(id.clone(), item.clone()))
}

/// `item` after the shortest translation along one of `directions`, of at most `limit` mm, that satisfies `is_valid`.
pub fn find_nearest_pose(
    item: &Item,
    directions: &[DVec2],
    limit: f64,
    is_valid: impl Fn(&Item) -> bool,
) -> Option<Item> {
    if is_valid(item) {
        return Some(item.clone());
    }
    (1..=(limit / SEARCH_STEP_MM).ceil() as u32).find_map(|step| {
        let step_distance = (f64::from(step) * SEARCH_STEP_MM).min(limit);
        let search_direction = |direction: &DVec2| {
            let is_valid = |distance: f64| is_valid(&translate_item(item, *direction * distance));
            let min_distance = is_valid(step_distance)
                .then(|| bisect_distance(f64::from(step - 1) * SEARCH_STEP_MM, step_distance, is_valid))?;
            // The minimal translation leaves a 2 mm overlap, the contact tolerance. A flush pose is preferred.
            let flush = [min_distance + 2.0, min_distance].into_iter().find(|distance| is_valid(*distance))?;
            Some(*direction * flush)
        };
        let shift = directions.iter().filter_map(search_direction).min_by_key(|shift| shift.length().round() as i64)?;
        Some(translate_item(item, shift))
    })
}
