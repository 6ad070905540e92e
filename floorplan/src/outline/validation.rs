//! Size and range limits on an outline, checked before the work that they bound.

use alcove_geometry::{primitives::lines::intersect_segments, walls::limits};
use glam::DVec2;

use super::{Outline, OutlineError, OutlinePoint, level_geometry::UnitScale};

/// The total over all rooms.
pub(crate) const MAX_CORNERS: usize = 8000;
const MAX_SOLIDS: usize = 10_000;
const MAX_POINTS: usize = 200_000;
const MAX_CROSSINGS: usize = 2000;

fn iter_room_rings(outline: &Outline) -> impl Iterator<Item = &Vec<OutlinePoint>> {
    outline.rooms.iter().flat_map(|room| room.holes.iter().chain([&room.polygon]))
}

fn iter_footprints(outline: &Outline) -> impl Iterator<Item = &Vec<OutlinePoint>> {
    outline.fixtures.iter().map(|it| &it.polygon).chain(outline.items.iter().map(|it| &it.polygon))
}

fn iter_points(outline: &Outline) -> impl Iterator<Item = OutlinePoint> {
    let solids = outline.walls.iter().chain(&outline.railings).map(|solid| &solid.polygon);
    let segments = outline.doors.iter().map(|it| it.segment).chain(outline.windows.iter().map(|it| it.segment));
    let segments = segments.chain(outline.open_boundaries.iter().map(|it| it.segment));
    let slopes = outline.rooms.iter().flat_map(|room| &room.slopes).map(|slope| [slope.low, slope.high]);
    let segments = segments.chain(slopes).chain(outline.low_walls.iter().map(|it| it.segment));
    let swings = outline.doors.iter().filter_map(|door| door.swing).flat_map(|it| [it.hinge, it.closed, it.open]);
    let rings = iter_room_rings(outline).chain(solids).chain(iter_footprints(outline));
    rings.flatten().copied().chain(segments.flatten()).chain(swings)
}

pub(crate) fn check_counts(outline: &Outline) -> Result<(), OutlineError> {
    let counts = [
        (outline.rooms.len(), limits::MAX_ROOMS, "rooms"),
        (iter_room_rings(outline).map(|ring| ring.len().max(1)).sum(), MAX_CORNERS, "corners"),
        (outline.doors.len() + outline.windows.len() + outline.open_boundaries.len(), limits::MAX_OPENINGS, "openings"),
        (outline.walls.len() + outline.railings.len() + outline.low_walls.len(), MAX_SOLIDS, "drawn walls"),
        (iter_footprints(outline).count(), limits::MAX_ITEMS, "pieces"),
        (iter_footprints(outline).map(Vec::len).max().unwrap_or(0), limits::MAX_OUTLINE_POINTS, "points in one piece"),
        (outline.levels.len(), limits::MAX_LEVELS, "levels"),
        (iter_points(outline).count(), MAX_POINTS, "points"),
    ];
    let exceeded = counts.into_iter().find(|(count, max, _)| count > max);
    exceeded.map_or(Ok(()), |(_, max, noun)| Err(OutlineError::TooMany(max, noun)))
}

pub(super) fn check_coordinate_range(outline: &Outline, scale: UnitScale) -> Result<(), OutlineError> {
    let is_in_range = |millimeters: f64| millimeters.abs() < f64::from(limits::MAX_COORDINATE_MM) - 5000.0;
    let angles = outline.fixtures.iter().map(|it| it.angle).chain(outline.items.iter().map(|it| it.angle));
    let lengths = iter_points(outline).flatten().map(|value| value * scale.0);
    let mut values = lengths.chain(outline.levels.iter().map(|level| level.elevation * 10.0));
    let is_valid = values.all(is_in_range) && angles.chain([outline.north]).flatten().all(is_in_range);
    if is_valid { Ok(()) } else { Err(OutlineError::OutOfRange) }
}

/// Limits segment intersections. Each one creates walls, and a few thousand random segments intersect millions of
/// times.
pub(crate) fn check_crossings(lines: impl Iterator<Item = [DVec2; 2]>) -> Result<(), OutlineError> {
    let mut lines: Vec<[DVec2; 2]> = lines.map(|[a, b]| if a.x <= b.x { [a, b] } else { [b, a] }).collect();
    lines.sort_by(|one, two| one[0].x.total_cmp(&two[0].x));
    let crossings_of = |(index, one): (usize, &[DVec2; 2])| {
        let (one, later) = (*one, lines[index + 1..].iter());
        later.take_while(move |two| two[0].x <= one[1].x).filter_map(move |two| intersect_segments(one, *two))
    };
    match lines.iter().enumerate().flat_map(crossings_of).nth(MAX_CROSSINGS) {
        Some(_) => Err(OutlineError::TooMany(MAX_CROSSINGS, "places where walls cross")),
        None => Ok(()),
    }
}
