//! The last steps of every wall edit: move attachments, normalize, refit openings and validate.

use alcove_scene::{Home, Id, Item, Mm, Opening, WallKind, normalize_angle, round_to_mm};
use glam::DVec2;

use super::{
    DEFAULT_WALL_THICKNESS_MM, WallEditError,
    invariants::validate_ranges,
    normalize_structure,
    openings::{fit_opening_in_span, list_clear_spans},
    planarize::get_wall_line,
    validate_changes,
};
use crate::{
    Plan,
    plan::WallShape,
    primitives::{polygon::find_closest_on_segment, sorting::CompactSort},
};

/// How to handle an opening that a wall now intersects.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OpeningCollisionPolicy {
    Slide,
    Reject,
}

/// Normalizes and validates `draft`, then assigns it to `home`. On an error `home` is unchanged.
pub(super) fn commit_draft(
    home: &mut Home,
    mut draft: Home,
    policy: OpeningCollisionPolicy,
) -> Result<(), WallEditError> {
    let to_invalid_error = |detail| WallEditError::new(detail, "Try a slightly different position or size.");
    validate_ranges(&draft).map_err(|detail| WallEditError::new(detail, "Give a figure within those limits."))?;
    normalize_structure(home, &mut draft);
    let mut old_overhangs = list_opening_overhangs(home);
    old_overhangs.retain(|(.., overhang)| *overhang > 0);
    let mut host_walls: Vec<_> = draft.openings.values().map(|opening| opening.wall.clone()).collect();
    host_walls.sort_compact_by(Ord::cmp);
    for (id, span, overhang) in list_opening_overhangs(&draft) {
        let Some(mut opening) = draft.openings.get(&id).cloned() else { continue };
        let allowed = old_overhangs.iter().find(|(old, ..)| *old == id).map_or(0, |(.., overhang)| *overhang);
        let has_moved = || {
            let centers = get_opening_center(home, &id).zip(get_opening_center(&draft, &id));
            centers.is_some_and(|(old, new)| old.distance(new) > 12.0)
        };
        if policy == OpeningCollisionPolicy::Reject && (has_moved() || overhang > allowed + 2) {
            return Err(build_collision_error(home, &draft, &id, &opening));
        }
        // Refitting scans every opening, so it is skipped for one that fits and is the only one in its wall.
        let is_alone =
            host_walls.get(host_walls.partition_point(|wall| *wall < opening.wall) + 1) != Some(&opening.wall);
        if overhang == 0 && is_alone && draft.walls.get(&opening.wall).is_some_and(|it| it.kind != WallKind::Divider) {
            continue;
        }
        // An imported window may already extend into a junction, and keeps that allowance.
        let span = [(span[0] - allowed).max(0), span[1] + allowed];
        opening.offset = fit_opening_in_span(&draft, span, &opening, Some(&id)).map_err(|error| WallEditError {
            detail: format!("The {} would no longer fit in its wall.", opening.kind.get_label()),
            ..error
        })?;
        if overhang > allowed + 2 || overlaps_other_opening(&draft, &id) {
            draft.openings.insert(id, opening);
        }
    }
    validate_changes(home, &draft).map_err(to_invalid_error)?;
    *home = draft;
    Ok(())
}

/// Each opening with its wall's clear span, and its overhang beyond that span in mm.
fn list_opening_overhangs(home: &Home) -> Vec<(Id, [Mm; 2], Mm)> {
    let measure_overhang = |(id, opening, span): (&Id, &Opening, [Mm; 2])| {
        (id.clone(), span, (span[0] - opening.offset).max(opening.offset + opening.width - span[1]).max(0))
    };
    list_clear_spans(home).into_iter().map(measure_overhang).collect()
}

fn overlaps_other_opening(home: &Home, id: &Id) -> bool {
    let Some(own) = home.openings.get(id) else { return false };
    home.openings
        .iter()
        .any(|(other, it)| other != id && it.wall == own.wall && super::invariants::has_opening_overlap(own, it))
}

fn get_opening_center(home: &Home, id: &Id) -> Option<DVec2> {
    let opening = home.openings.get(id)?;
    let [start, end] = get_wall_line(home, &opening.wall)?;
    Some(start + (end - start).normalize_or_zero() * (f64::from(opening.offset) + f64::from(opening.width) / 2.0))
}

fn build_collision_error(before: &Home, after: &Home, id: &Id, opening: &Opening) -> WallEditError {
    let (center, ends) =
        (get_opening_center(before, id).unwrap_or_default(), get_wall_line(after, &opening.wall).unwrap_or_default());
    let junction = ends[0].distance(center).min(ends[1].distance(center));
    let shift = (f64::from(opening.width + DEFAULT_WALL_THICKNESS_MM) / 2.0 - junction).max(10.0);
    let (label, shift) = (opening.kind.get_label(), before.settings.units.format_length((shift / 10.0).ceil() * 10.0));
    WallEditError::new(
        format!("A wall would run into the {label}."),
        format!("Move the wall or the {label} by {shift}."),
    )
}

/// A wall's line before and after an edit.
struct WallMotion {
    from: [DVec2; 2],
    to: [DVec2; 2],
}

impl WallMotion {
    fn from_homes(before: &Home, after: &Home, wall: &Id) -> Option<Self> {
        Some(Self { from: get_wall_line(before, wall)?, to: get_wall_line(after, wall)? })
    }

    fn get_directions(&self) -> [DVec2; 2] {
        [self.from, self.to].map(|[start, end]| (end - start).normalize_or_zero())
    }

    /// The correction to an offset from the wall's start that keeps a point fixed when the wall's length changes.
    fn get_offset_correction(&self) -> f64 {
        if self.from[1] == self.to[1] {
            return self.to[0].distance(self.to[1]) - self.from[0].distance(self.from[1]);
        }
        let [start, end] = [0, 1].map(|index| (self.to[index] - self.from[index]).dot(self.get_directions()[0]));
        0.0_f64.clamp(start.min(end), start.max(end)) - start
    }
}

/// Moves openings, and items that are against a wall, with the walls of a `draft` that is not yet normalized.
pub(super) fn move_wall_attachments(before: &Home, plan: &Plan, draft: &mut Home) {
    for (id, opening) in before.openings.iter() {
        let slide = WallMotion::from_homes(before, draft, &opening.wall)
            .map_or(0, |motion| round_to_mm(motion.get_offset_correction()));
        if slide != 0 {
            draft.openings.insert(id.clone(), Opening { offset: opening.offset + slide, ..opening.clone() });
        }
    }
    for (id, item) in before.items.iter() {
        let stack = std::iter::successors(Some(item), |item| before.items.get(item.host.as_ref()?));
        let Some(base) = stack.take(16).last().filter(|base| !base.locked || base.kind.is_wall_mounted()) else {
            continue;
        };
        if let Some(moved) =
            find_wall_behind(plan, base).and_then(|wall| move_item_with_wall(before, draft, wall, item))
        {
            draft.items.insert(id.clone(), moved);
        }
    }
}

fn find_wall_behind<'a>(plan: &'a Plan, item: &Item) -> Option<&'a WallShape> {
    let host_wall = item.host.as_ref().and_then(|host| plan.get_wall(host));
    host_wall.or_else(|| {
        let distance =
            |wall: &WallShape| find_closest_on_segment(wall.line, item.at.to_vec2()).distance(item.at.to_vec2());
        let walls = plan.find_item_room(item)?.find_run_behind(item)?.walls.iter().filter_map(|id| plan.get_wall(id));
        walls.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    })
}

/// `item` at the same pose relative to the face of `wall`, or `None` if that face did not move.
fn move_item_with_wall(before: &Home, after: &Home, wall: &WallShape, item: &Item) -> Option<Item> {
    let motion = WallMotion::from_homes(before, after, &wall.id)?;
    let ([old, new], offset) = (motion.get_directions(), item.at.to_vec2() - motion.from[0]);
    let (old_state, new_state) = (before.walls.get(&wall.id)?, after.walls.get(&wall.id)?);
    let thickened =
        if old.perp_dot(offset) > 0.0 { new_state.right - old_state.right } else { old_state.left - new_state.left };
    let local =
        DVec2::new(old.dot(offset) + motion.get_offset_correction(), old.perp_dot(offset) + f64::from(thickened));
    let (at, turn) = (motion.to[0] + new.rotate(local), old.perp_dot(new).atan2(old.dot(new)).to_degrees());
    let moved = new != DVec2::ZERO && (at.distance(item.at.to_vec2()) > 1.5 || turn.abs() > 0.05);
    moved.then(|| Item { at: at.into(), angle: normalize_angle(item.angle + turn), ..item.clone() })
}
