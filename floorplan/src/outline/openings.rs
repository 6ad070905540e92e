//! Finds the wall for each door and window of an outline.

use alcove_geometry::{Plan, plan::WallShape, walls::limits};
use alcove_scene::{Home, Id, Jamb, LengthSource, Mm, Opening, OpeningKind, RoomType, WallKind, WallSide, round_to_mm};
use glam::DVec2;

use super::{
    DoorKind, Outline, OutlineDoor,
    import::{convert_height, validate_requested_id},
    level_geometry::UnitScale,
};

/// Maximum distance from an opening's midpoint to its wall's faces.
const MAX_WALL_DISTANCE_MM: f64 = 250.0;
/// An opening that overhangs its wall by less than this is shifted into it. Otherwise it is clipped.
const MAX_OVERHANG_MM: Mm = 120;
/// Minimum width of each additional part of a window that spans a wall junction.
const MIN_PANE_WIDTH_MM: Mm = 350;
/// The least height of a window whose top is not given.
const MIN_DEFAULT_HEIGHT_MM: Mm = 400;
/// A door with no drawn swing is double above the first width, and sliding above the second.
const MAX_SINGLE_DOOR_WIDTH_MM: f64 = 1250.0;
const MAX_DOUBLE_DOOR_WIDTH_MM: f64 = 2000.0;
/// A door preferably swings into a room larger than this.
const MIN_SWING_ROOM_AREA_MM2: f64 = 2e6;

pub(super) fn add_openings(home: &mut Home, plan: &Plan, outline: &Outline, levels: &[Id], scale: UnitScale) {
    for door in &outline.doors {
        let segment = scale.convert_segment(door.segment);
        let Some((wall, span)) = find_host_spans(home, plan, &levels[door.level], segment).into_iter().next() else {
            continue;
        };
        let kind = classify_door(door, segment[0].distance(segment[1]));
        let (hinge, swing) = match door.swing {
            Some(drawn) => {
                let [hinge, closed, open] = [drawn.hinge, drawn.closed, drawn.open].map(|at| scale.convert_point(at));
                let along = wall.line[1] - wall.line[0];
                let jamb = if along.dot(closed - hinge) > 0.0 { Jamb::Start } else { Jamb::End };
                (jamb, if along.perp_dot(open - hinge) > 0.0 { WallSide::Right } else { WallSide::Left })
            }
            None => infer_swing(home, plan, wall, span),
        };
        let top = convert_height(door.top).filter(|top| *top > 0);
        let entrance = door.kind == DoorKind::EntranceDoor;
        let opening = Opening { hinge, swing, entrance, ..create_opening(wall, kind, span, 0, top) };
        let id =
            validate_requested_id(home, door.id.as_deref()).unwrap_or_else(|| generate_unused_id(home, outline, kind));
        home.openings.insert(id, opening);
    }
    for window in &outline.windows {
        let sill = convert_height(window.sill).unwrap_or(OpeningKind::Window.get_default_size().1);
        let top = convert_height(window.top).filter(|top| *top > sill);
        let panes = find_host_spans(home, plan, &levels[window.level], scale.convert_segment(window.segment));
        for (index, (wall, span)) in panes.into_iter().enumerate() {
            if index == 0 || span[1] - span[0] >= MIN_PANE_WIDTH_MM {
                let id = validate_requested_id(home, window.id.as_deref())
                    .unwrap_or_else(|| generate_unused_id(home, outline, OpeningKind::Window));
                home.openings.insert(id, create_opening(wall, OpeningKind::Window, span, sill, top));
            }
        }
    }
}

/// Generates an id that no opening of `outline` requests.
fn generate_unused_id(home: &mut Home, outline: &Outline, kind: OpeningKind) -> Id {
    let requested_ids =
        || outline.doors.iter().map(|it| &it.id).chain(outline.windows.iter().map(|it| &it.id)).flatten();
    loop {
        let id = home.allocate_id(kind.get_id_prefix());
        if !requested_ids().any(|given| id == given.as_str()) {
            return id;
        }
    }
}

fn create_opening(wall: &WallShape, kind: OpeningKind, [from, to]: [Mm; 2], sill: Mm, top: Option<Mm>) -> Opening {
    let default_opening = Opening::new(wall.id.clone(), kind);
    Opening {
        offset: from,
        width: to - from,
        width_source: LengthSource::File,
        sill,
        top: top.unwrap_or(default_opening.top.max(sill + MIN_DEFAULT_HEIGHT_MM)),
        top_source: top.map_or(LengthSource::Default, |_| LengthSource::File),
        ..default_opening
    }
}

fn classify_door(door: &OutlineDoor, width: f64) -> OpeningKind {
    match door.style.unwrap_or(door.kind) {
        DoorKind::SlidingDoor => OpeningKind::SlidingDoor,
        DoorKind::DoubleDoor => OpeningKind::DoubleDoor,
        DoorKind::Opening => OpeningKind::Opening,
        _ if door.swing.is_none() && width > MAX_DOUBLE_DOOR_WIDTH_MM => OpeningKind::SlidingDoor,
        _ if door.swing.is_none() && width > MAX_SINGLE_DOOR_WIDTH_MM => OpeningKind::DoubleDoor,
        _ => OpeningKind::Door,
    }
}

/// Hinges a door at the end nearer a corner, and swings it away from halls, balconies and the outside.
fn infer_swing(home: &Home, plan: &Plan, wall: &WallShape, [from, to]: [Mm; 2]) -> (Jamb, WallSide) {
    let rank_room = |room: &Option<Id>| {
        let room = room.as_ref()?;
        let passage = matches!(home.rooms.get(room)?.purpose, RoomType::Hall | RoomType::Balcony | RoomType::Stairs);
        let area = plan.get_room(room)?.area;
        Some((area > MIN_SWING_ROOM_AREA_MM2, !passage, -round_to_mm(area / 1000.0)))
    };
    let jamb = if f64::from(from + to) < wall.line[0].distance(wall.line[1]) { Jamb::Start } else { Jamb::End };
    (jamb, if rank_room(&wall.rooms[0]) > rank_room(&wall.rooms[1]) { WallSide::Left } else { WallSide::Right })
}

/// Returns the unoccupied wall spans that `segment` lies along, best first. The spans do not overlap along `segment`.
fn find_host_spans<'a>(home: &Home, plan: &'a Plan, level: &Id, segment: [DVec2; 2]) -> Vec<(&'a WallShape, [Mm; 2])> {
    let (center, along) = (segment[0].midpoint(segment[1]), (segment[1] - segment[0]).normalize_or_zero());
    let host = |wall: &'a WallShape| {
        let (start, length) = (wall.line[0], wall.line[0].distance(wall.line[1]));
        let direction = (wall.line[1] - start) / length;
        let [left, right] = wall.faces.map(|face| direction.perp_dot(face[0] - start));
        let across = direction.perp_dot(center - start);
        let distance = (left - across).max(across - right).max(0.0);
        if direction.dot(along).abs() < 0.9 || distance > MAX_WALL_DISTANCE_MM {
            return None;
        }
        let [one, two] = segment.map(|end| round_to_mm(direction.dot(end - start)));
        let (from, to) = (one.min(two), one.max(two));
        let mut free = [0, round_to_mm(length)];
        for other in home.openings.values().filter(|other| other.wall == wall.id) {
            if 2 * other.offset + other.width < from + to {
                free[0] = free[0].max(other.offset + other.width);
            } else {
                free[1] = free[1].min(other.offset);
            }
        }
        let shift = match (free[0] - from, to - free[1]) {
            (over, _) if (1..MAX_OVERHANG_MM).contains(&over) => over,
            (_, over) if (1..MAX_OVERHANG_MM).contains(&over) => -over,
            _ => 0,
        };
        let span = [(from + shift).max(free[0]), (to + shift).min(free[1])];
        let score = f64::from(span[1] - span[0]) / (1.0 + distance / 50.0);
        let covers = span.map(|at| along.dot(start + direction * f64::from(at) - center));
        (span[1] - span[0] >= limits::MIN_OPENING_WIDTH_MM).then_some((score, wall, span, covers))
    };
    let walls = plan.walls.iter().filter(|wall| wall.level == *level && wall.kind != WallKind::Divider);
    let mut found: Vec<_> = walls.filter_map(host).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut taken, mut chosen): (Vec<[f64; 2]>, _) = (Vec::new(), Vec::new());
    for (_, wall, span, [one, two]) in found {
        let (from, to) = (one.min(two), one.max(two));
        if taken.iter().all(|other| other[1].min(to) - other[0].max(from) < f64::from(MAX_OVERHANG_MM)) {
            taken.push([from, to]);
            chosen.push((wall, span));
        }
    }
    chosen
}
