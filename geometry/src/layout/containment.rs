//! Translating a rotated or resized item so that it stays inside its room.

use alcove_scene::{Id, Item, WallKind};
use glam::DVec2;

use super::{
    Layout,
    collision::outside,
    nudge::translate_item,
    snap::{MIN_CORNER_SINE, solve_displacement},
};
use crate::primitives::{
    convex::project_points,
    footprint::compute_footprint,
    polygon::{Bounds, find_closest_on_segment},
    sorting::CompactSort,
};

/// Only this many of the nearest wall faces yield candidate translations, whose count is quadratic in it.
const MAX_FACES: usize = 12;

/// Translates all `changed` items by one vector, so that they clear the walls of the room that the first of them
/// occupies in `layout`. Returns that vector. A fixture that was built into a wall is not pushed out of it.
pub fn constrain_to_room(layout: &Layout, changed: &mut [(Id, Item)]) -> DVec2 {
    let Some(space) = changed.first().and_then(|(id, _)| layout.get_item(id)?.space) else { return DVec2::ZERO };
    let is_constrained = |id: &Id| {
        layout.get_item(id).is_some_and(|before| {
            before.space == Some(space)
                && !(before.item.kind.is_fixture() && outside::find_deepest_wall_penetration(layout, before).is_some())
        })
    };
    let items: Vec<_> = changed.iter().filter(|(id, _)| is_constrained(id)).map(|(_, item)| item).collect();
    let shift = find_shift_into_space(layout, space, &items);
    changed.iter_mut().for_each(|(_, item)| *item = translate_item(item, shift));
    shift
}

/// The shortest translation that takes `items` out of the walls of `space`. If they are too large for that, it is the
/// candidate that leaves the least penetration.
pub(crate) fn find_shift_into_space(layout: &Layout, space: usize, items: &[&Item]) -> DVec2 {
    let measure_penetration = |shift: DVec2| {
        let depths =
            items.iter().map(|item| match layout.build_placed_item(Id::default(), translate_item(item, shift)) {
                moved if moved.is_outside_rooms || moved.space != Some(space) => f64::INFINITY,
                moved => outside::find_deepest_wall_penetration(layout, &moved).map_or(0.0, |(_, depth)| depth),
            });
        depths.fold(0.0, f64::max)
    };
    let mut best = (DVec2::ZERO, measure_penetration(DVec2::ZERO));
    if best.1 > 0.0 {
        for shift in list_candidate_shifts(layout, space, items) {
            let depth = measure_penetration(shift);
            // Positions are whole millimeters, so a smaller gain is rounding.
            if depth < best.1 - 1.0 {
                best = (shift, depth);
            }
            if depth == 0.0 {
                break;
            }
        }
    }
    best.0
}

/// The translations that put `items` flush with one nearby face or with two, shortest first.
fn list_candidate_shifts(layout: &Layout, space: usize, items: &[&Item]) -> Vec<DVec2> {
    let outlines: Vec<_> = items.iter().map(|item| compute_footprint(item)).collect();
    let bounds = Bounds::from_points(outlines.iter().flatten().copied());
    let (center, max_shift) = (bounds.get_center(), bounds.get_size().length());
    let mut faces: Vec<_> = layout.get_faces(Some(space)).iter().collect();
    faces.sort_compact_by_key(|face| {
        find_closest_on_segment([face.run.start, face.run.end], center).distance(center) as i64
    });

    // Each constraint is a face's normal and the displacement along it at which the items touch that face.
    let (mut constraints, mut shifts) = (Vec::<(DVec2, f64)>::new(), Vec::new());
    for face in faces.into_iter().take(MAX_FACES) {
        let normal = face.run.get_inward_normal();
        let displacements = items.iter().zip(&outlines).map(|(item, outline)| {
            let skirting =
                if face.run.kind == WallKind::Solid { layout.get_skirting_depth(&face.room, item) } else { 0.0 };
            face.run.start.dot(normal) + skirting - project_points(outline, normal).0
        });
        let constraint = (normal, displacements.fold(f64::NEG_INFINITY, f64::max));
        shifts.push(normal * constraint.1);
        let corners = constraints.iter().filter(|other| other.0.perp_dot(normal).abs() > MIN_CORNER_SINE);
        shifts.extend(corners.map(|other| solve_displacement(*other, constraint)));
        constraints.push(constraint);
    }
    shifts.retain(|shift| shift.length() <= max_shift);
    shifts.sort_compact_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    shifts
}
