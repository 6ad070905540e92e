//! Uses what homes are like to repair openings: doors have usual widths, there is an entrance, and every room can be
//! reached. Each assumption raises a warning.

use alcove_geometry::primitives::polygon::iter_edges;
use alcove_scene::{Correction, RoomType};
use glam::DVec2;

use super::{
    TraceContext,
    entrance::mark_entrance,
    levels::NO_LEVEL,
    openings::MAX_MULLION_WIDTH_M,
    segmentation::{ObjectClass, StructureClass, ZoneClass},
};
use crate::{
    outline::{DoorKind, Outline, OutlineDoor, OutlinePoint, OutlineWindow, get_stated_purpose},
    readers::{ImportWarning, parse_measurements, parsed_plan::WarningSubject, rings},
};

pub const ASSUMED_DOOR_WIDTH_M: f64 = 0.76;
/// A narrower door is widened to this.
const MIN_DOOR_WIDTH_M: f64 = 0.6;
/// Widening by less than this is within the reading error, and gets no warning.
const READING_ERROR_M: f64 = 0.08;
const MIN_DOUBLE_DOOR_WIDTH_M: f64 = 0.9;
/// An exterior opening with a narrower leaf is a casement window.
const MIN_EXTERIOR_LEAF_WIDTH_M: f64 = 0.56;
/// A narrower sliding opening that leads to no balcony is a sliding window.
const MIN_PATIO_DOOR_WIDTH_M: f64 = 1.7;
const MIN_GARAGE_DOOR_WIDTH_M: f64 = 2.1;
/// A smaller closed space is more likely a room whose door was missed.
const MIN_EXCLUDED_AREA_M2: f64 = 8.0;
const MAX_WALL_THICKNESS_M: f64 = 0.55;
/// The step between the positions that are tried for an assumed door.
const POSITION_STEP_M: f64 = 0.08;

/// The room on each side of `segment`, unless it has been excluded.
pub fn find_side_rooms(plan: &Outline, segment: [OutlinePoint; 2], pixels_per_meter: f64) -> [Option<usize>; 2] {
    let across = (DVec2::from(segment[1]) - DVec2::from(segment[0])).normalize_or_zero().perp();
    [1.0, -1.0].map(|sign| {
        let probes = [0.06, 0.15, 0.3, MAX_WALL_THICKNESS_M]
            .map(|distance| rings::compute_midpoint(segment) + across * sign * distance * pixels_per_meter);
        let find_room = |at| plan.rooms.iter().position(|room| rings::contains_point(room, at));
        probes.into_iter().find_map(find_room).filter(|index| plan.rooms[*index].level != NO_LEVEL)
    })
}

pub fn create_opening_warning(segment: [OutlinePoint; 2], message: &str) -> ImportWarning {
    ImportWarning::new(WarningSubject::Opening, rings::compute_midpoint(segment), message)
}

/// How much the room at `index` is like a hall, from 0 to 1.
pub fn compute_hall_score(plan: &Outline, index: usize, pixels_per_meter: f64) -> f64 {
    let has_room = |door: &&OutlineDoor| find_side_rooms(plan, door.segment, pixels_per_meter).contains(&Some(index));
    match get_stated_purpose(&plan.rooms[index]) {
        RoomType::Hall => 1.0,
        RoomType::Unknown | RoomType::Stairs => (0.25 * plan.doors.iter().filter(has_room).count() as f64).min(0.9),
        RoomType::Living | RoomType::LivingDining | RoomType::Dining | RoomType::Studio => 0.5,
        RoomType::Kitchen | RoomType::Laundry => 0.35,
        RoomType::Bathroom | RoomType::Balcony | RoomType::Shaft => 0.0,
        _ => 0.15,
    }
}

/// Every segment of door width along the faces of the room at `index`, just inside its wall.
pub fn list_door_positions(plan: &Outline, index: usize, pixels_per_meter: f64) -> Vec<[DVec2; 2]> {
    let (width, step) = (ASSUMED_DOOR_WIDTH_M * pixels_per_meter, POSITION_STEP_M * pixels_per_meter);
    let openings: Vec<_> =
        plan.doors.iter().map(|door| door.segment).chain(plan.windows.iter().map(|window| window.segment)).collect();
    let mut positions = Vec::new();
    for [from, to] in iter_edges(&rings::to_points(&plan.rooms[index].polygon)) {
        let (along, slack) = ((to - from).normalize_or_zero(), from.distance(to) - width);
        let count = (slack / step).ceil().max(0.0) as usize;
        for start in (0..count).map(|position| from + along * slack * (position as f64 + 0.5) / count as f64) {
            positions.push([start, start + along * width].map(|end| end - along.perp() * 1.5));
        }
    }
    positions.retain(|[from, to]| {
        openings.iter().all(|other| rings::measure_distance(other.map(DVec2::from), from.midpoint(*to)) > width * 0.55)
    });
    positions
}

/// How much the wall at `ends` looks like a doorway: pale, uncertain, and with nothing standing before it.
pub fn compute_doorway_score(
    [from, to]: [DVec2; 2],
    TraceContext { segmentation, pixels_per_meter, .. }: &TraceContext,
) -> f64 {
    let across = (to - from).normalize_or_zero().perp() * 0.3 * pixels_per_meter;
    let score_point = |at: DVec2| {
        let is_wall = segmentation.structure.sample(at) == StructureClass::Wall;
        let certainty = if is_wall { segmentation.confidence.sample(at) } else { 0.0 };
        let is_blocked = [at + across, at - across].iter().any(|probe| {
            !matches!(
                segmentation.objects.sample(*probe),
                ObjectClass::Background | ObjectClass::Hinge | ObjectClass::Arrow
            )
        });
        let has_swing =
            [0.3, -0.3].iter().any(|side| segmentation.objects.sample(at + across * *side) == ObjectClass::Hinge);
        let is_in_cupboard =
            [at + across, at - across].iter().any(|it| segmentation.zones.sample(*it) == ZoneClass::Closet);
        f64::from(2.0 - certainty - segmentation.ink.sample(at)) + f64::from(has_swing)
            - 2.0 * f64::from(is_in_cupboard)
            - if is_blocked { 0.6 } else { 0.0 }
    };
    (0..8).map(|step| score_point(from.lerp(to, (f64::from(step) + 0.5) / 8.0))).sum::<f64>() / 8.0
}

pub fn repair_openings(plan: &mut Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let mut warnings = exclude_outdoor_spaces(plan, context.pixels_per_meter);
    warnings.extend(mark_entrance(plan, context));
    warnings.extend(convert_exterior_gaps(plan, context.pixels_per_meter));
    convert_garage_doors(plan, context.pixels_per_meter);
    warnings.extend(exclude_closed_spaces(plan, context));
    warnings.extend(connect_rooms(plan, context));
    warnings.extend(widen_doors(plan, context.pixels_per_meter));
    (0..plan.doors.len()).for_each(|index| slide_door_clear_of_corners(plan, index, context.pixels_per_meter));
    warnings
}

/// Excludes each unnamed space that the windows of other rooms face and no hinged door enters, such as the ground
/// inside a roof's outline.
fn exclude_outdoor_spaces(plan: &mut Outline, pixels_per_meter: f64) -> Vec<ImportWarning> {
    let mut windows = Vec::from_iter(plan.windows.iter().map(|it| find_side_rooms(plan, it.segment, pixels_per_meter)));
    let is_indoors = |room: usize| get_stated_purpose(&plan.rooms[room]) != RoomType::Balcony;
    windows.retain(|sides| sides.iter().all(|side| side.is_some_and(is_indoors)));
    let doors = plan.doors.iter().filter(|door| door.swing.is_some());
    let entered = Vec::from_iter(doors.flat_map(|it| find_side_rooms(plan, it.segment, pixels_per_meter)).flatten());
    let mut warnings = Vec::new();
    for (index, room) in plan.rooms.iter_mut().enumerate() {
        let window_count = windows.iter().filter(|sides| sides.contains(&Some(index))).count();
        if window_count >= 2 && room.kind.is_none() && !entered.contains(&index) {
            let message = "A space that windows face was taken for outdoors, and left out.";
            warnings.push(ImportWarning::new(WarningSubject::Point, rings::find_point_in_ring(&room.polygon), message));
            room.level = NO_LEVEL;
        }
    }
    warnings
}

/// Excludes each space that has no opening, no known name and nothing drawn in it, such as a light well or a
/// neighbor's room.
fn exclude_closed_spaces(plan: &mut Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let segments = plan.doors.iter().map(|door| door.segment).chain(plan.windows.iter().map(|window| window.segment));
    let opened =
        Vec::from_iter(segments.flat_map(|segment| find_side_rooms(plan, segment, context.pixels_per_meter)).flatten());
    let mut warnings = Vec::new();
    for (index, room) in plan.rooms.iter_mut().enumerate() {
        let has_size = context
            .texts
            .iter()
            .any(|text| rings::contains_point(room, text.center) && !parse_measurements(&text.text).is_empty());
        let is_large = rings::compute_area(&room.polygon) > MIN_EXCLUDED_AREA_M2 * context.pixels_per_meter.powi(2);
        if room.level != NO_LEVEL && is_large && !opened.contains(&index) && room.kind.is_none() && !has_size {
            room.level = NO_LEVEL;
            let message = "A space with no door, window or room name was left out.";
            warnings.push(ImportWarning::new(WarningSubject::Point, rings::find_point_in_ring(&room.polygon), message));
        }
    }
    warnings
}

/// Removes the rooms whose level is `NO_LEVEL`, the openings that only they had, and those openings' `warnings`.
pub fn remove_excluded_rooms(plan: &mut Outline, warnings: &mut Vec<ImportWarning>, pixels_per_meter: f64) {
    plan.rooms.retain(|room| room.level != NO_LEVEL);
    let rooms = Outline { rooms: plan.rooms.clone(), ..Outline::default() };
    let mut is_kept = |segment| {
        let has_room = find_side_rooms(&rooms, segment, pixels_per_meter) != [None; 2];
        warnings.retain(|warning| has_room || warning.position != Some(rings::compute_midpoint(segment).into()));
        has_room
    };
    plan.doors.retain(|door| is_kept(door.segment));
    plan.windows.retain(|window| is_kept(window.segment));
}

/// A gap with no leaf in an outer wall is a window whose lines are faint, and one with narrow leaves is a casement.
/// Returns a warning for each that is nearly wide enough for a French window.
fn convert_exterior_gaps(plan: &mut Outline, pixels_per_meter: f64) -> Vec<ImportWarning> {
    let mut warnings = Vec::new();
    for index in (0..plan.doors.len()).rev() {
        let door = &plan.doors[index];
        let width_m = rings::compute_length(door.segment) / pixels_per_meter;
        let is_window = match door.kind {
            DoorKind::Opening => true,
            DoorKind::Door => width_m < MIN_EXTERIOR_LEAF_WIDTH_M,
            DoorKind::DoubleDoor => width_m < 2.0 * MIN_EXTERIOR_LEAF_WIDTH_M,
            DoorKind::SlidingDoor => width_m < MIN_PATIO_DOOR_WIDTH_M,
            DoorKind::EntranceDoor => false,
        };
        if is_window && find_side_rooms(plan, door.segment, pixels_per_meter).contains(&None) {
            let OutlineDoor { segment, kind, .. } = plan.doors.remove(index);
            add_casement(&mut plan.windows, segment, pixels_per_meter);
            if kind == DoorKind::DoubleDoor && width_m > MIN_DOUBLE_DOOR_WIDTH_M {
                let warning = create_opening_warning(segment, "Its leaves swing open, so it may be a French window.");
                warnings.push(warning.with_correction(Correction::MakeDoor));
            }
        }
    }
    warnings
}

/// Adds a window at `segment`, or widens the one of which it is another leaf.
fn add_casement(windows: &mut Vec<OutlineWindow>, segment: [OutlinePoint; 2], pixels_per_meter: f64) {
    let [from, to] = segment.map(DVec2::from);
    let (along, max_gap) = ((to - from).normalize(), 2.0 * MAX_MULLION_WIDTH_M * pixels_per_meter);
    let is_other_leaf = |window: &&mut OutlineWindow| {
        let ends = window.segment.map(DVec2::from);
        ends.iter().all(|end| (*end - from).perp_dot(along).abs() < max_gap / 2.0)
            && ends.iter().any(|end| rings::measure_distance([from, to], *end) < max_gap)
    };
    match windows.iter_mut().find(is_other_leaf) {
        Some(window) => {
            let [start, end] = window.segment.map(|end| (DVec2::from(end) - from).dot(along));
            let range = [start.min(end).min(0.0), start.max(end).max(from.distance(to))];
            window.segment = range.map(|distance| (from + along * distance).into());
        }
        None => windows.push(OutlineWindow { segment, ..OutlineWindow::default() }),
    }
}

/// A garage door is drawn like a wide window.
fn convert_garage_doors(plan: &mut Outline, pixels_per_meter: f64) {
    for index in (0..plan.windows.len()).rev() {
        let segment = plan.windows[index].segment;
        let mut rooms = find_side_rooms(plan, segment, pixels_per_meter).into_iter().flatten();
        if rings::compute_length(segment) > MIN_GARAGE_DOOR_WIDTH_M * pixels_per_meter
            && rooms.all(|room| get_stated_purpose(&plan.rooms[room]) == RoomType::Garage)
        {
            plan.windows.remove(index);
            plan.doors.push(OutlineDoor { segment, kind: DoorKind::SlidingDoor, ..OutlineDoor::default() });
        }
    }
}

fn widen_doors(plan: &mut Outline, pixels_per_meter: f64) -> Vec<ImportWarning> {
    let mut warnings = Vec::new();
    for door in &mut plan.doors {
        let (width_m, center) =
            (rings::compute_length(door.segment) / pixels_per_meter, rings::compute_midpoint(door.segment));
        if width_m < MIN_DOUBLE_DOOR_WIDTH_M
            && (door.kind == DoorKind::DoubleDoor || door.style == Some(DoorKind::DoubleDoor))
        {
            (door.style, door.swing) = (None, None);
            door.kind = if door.kind == DoorKind::DoubleDoor { DoorKind::Door } else { door.kind };
        }
        if width_m < MIN_DOOR_WIDTH_M {
            let swing = door.swing.iter_mut().flat_map(|swing| [&mut swing.hinge, &mut swing.closed, &mut swing.open]);
            for point in swing.chain(&mut door.segment) {
                *point = (center + (DVec2::from(*point) - center) * MIN_DOOR_WIDTH_M / width_m).into();
            }
            if width_m < MIN_DOOR_WIDTH_M - READING_ERROR_M {
                warnings.push(create_opening_warning(
                    door.segment,
                    "It is drawn too narrow for a door, so it was widened. Measure it.",
                ));
            }
        }
    }
    warnings
}

/// Moves a door along its wall until it is within one face of each of its rooms, since a junction would cut it short.
fn slide_door_clear_of_corners(plan: &mut Outline, index: usize, pixels_per_meter: f64) {
    let segment = plan.doors[index].segment;
    let (center, half_width) = (rings::compute_midpoint(segment), rings::compute_length(segment) / 2.0);
    let along = (DVec2::from(segment[1]) - center) / half_width;
    let (mut min_shift, mut max_shift) = (-half_width, half_width);
    for room in find_side_rooms(plan, segment, pixels_per_meter).into_iter().flatten() {
        let ring = rings::to_points(&plan.rooms[room].polygon);
        let faces = iter_edges(&ring).filter(|[from, to]| (*to - *from).normalize_or_zero().dot(along).abs() > 0.98);
        let Some(face) = rings::find_max_by_score(faces, |face| -rings::measure_distance(*face, center)) else {
            return;
        };
        let [start, end] = face.map(|point| (point - center).dot(along));
        (min_shift, max_shift) =
            (min_shift.max(start.min(end) + half_width), max_shift.min(start.max(end) - half_width));
    }
    if min_shift <= max_shift {
        let (door, shift) = (&mut plan.doors[index], along * 0f64.clamp(min_shift, max_shift));
        let swing = door.swing.iter_mut().flat_map(|swing| [&mut swing.hinge, &mut swing.closed, &mut swing.open]);
        swing.chain(&mut door.segment).for_each(|point| *point = (DVec2::from(*point) + shift).into());
    }
}

/// Labels each room with the smallest index among the rooms that doors connect it to.
fn find_room_groups(plan: &Outline, pixels_per_meter: f64) -> Vec<usize> {
    let mut groups: Vec<usize> = (0..plan.rooms.len()).collect();
    for door in &plan.doors {
        if let [Some(one), Some(other)] = find_side_rooms(plan, door.segment, pixels_per_meter) {
            let (kept, merged) = (groups[one].min(groups[other]), groups[one].max(groups[other]));
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
    }
    groups
}

/// Joins rooms that no door connects: through a window between them, or else where their wall is most like a doorway.
fn connect_rooms(plan: &mut Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let pixels_per_meter = context.pixels_per_meter;
    let purposes: Vec<RoomType> = plan.rooms.iter().map(get_stated_purpose).collect();
    let (mut warnings, mut windows) = (Vec::new(), std::mem::take(&mut plan.windows));
    windows.sort_by_key(|window| -rings::compute_length(window.segment) as i64);
    for window in windows {
        let (segment, sides) = (window.segment, find_side_rooms(plan, window.segment, pixels_per_meter));
        let [Some(one), Some(other)] = sides else {
            plan.windows.push(window);
            continue;
        };
        let groups = find_room_groups(plan, pixels_per_meter);
        let (kind, message) =
            match (groups[one] == groups[other], [purposes[one], purposes[other]].contains(&RoomType::Balcony)) {
                (false, true) => {
                    (DoorKind::SlidingDoor, "It was taken for a sliding door, as the only way out. It may be a window.")
                }
                (false, false) => {
                    (DoorKind::Opening, "It was taken for an archway, as the only way through. It may be a window.")
                }
                (true, is_exterior) => {
                    let warning = create_opening_warning(segment, "It is between two rooms, so it may be an archway.");
                    warnings.extend((!is_exterior).then(|| warning.with_correction(Correction::MakeArchway)));
                    plan.windows.push(window);
                    continue;
                }
            };
        plan.doors.push(OutlineDoor { segment, kind, ..OutlineDoor::default() });
        warnings.push(create_opening_warning(segment, message).with_correction(Correction::MakeWindow));
    }

    // A garage or an outside store may have no way into the home.
    let has_exterior_door = |index: usize| {
        let list_sides = |door: &OutlineDoor| find_side_rooms(plan, door.segment, pixels_per_meter);
        plan.doors.iter().map(list_sides).any(|sides| sides.contains(&Some(index)) && sides.contains(&None))
    };
    let needs_door = |index: usize| match purposes[index] {
        _ if plan.rooms[index].level == NO_LEVEL => false,
        RoomType::Shaft | RoomType::Balcony => false,
        RoomType::Garage | RoomType::Storage => !has_exterior_door(index),
        _ => true,
    };
    let is_candidate: Vec<bool> = (0..plan.rooms.len()).map(needs_door).collect();
    let mut groups = find_room_groups(plan, pixels_per_meter);
    if groups
        .iter()
        .zip(&is_candidate)
        .filter(|(_, is_candidate)| **is_candidate)
        .map(|(group, _)| group)
        .collect::<std::collections::BTreeSet<_>>()
        .len()
        < 2
    {
        return warnings;
    }
    let hall_scores: Vec<f64> =
        (0..plan.rooms.len()).map(|index| compute_hall_score(plan, index, pixels_per_meter)).collect();
    let mut candidates = Vec::new();
    for index in (0..plan.rooms.len()).filter(|index| is_candidate[*index]) {
        for [from, to] in list_door_positions(plan, index, pixels_per_meter) {
            let find_far_room = |ends: [DVec2; 2]| find_side_rooms(plan, ends.map(Into::into), pixels_per_meter)[1];
            let far_room = find_far_room([from, from.lerp(to, 0.05)])
                .filter(|other| is_candidate[*other] && groups[*other] != groups[index]);
            if let Some(other) = far_room.filter(|other| find_far_room([from.lerp(to, 0.95), to]) == Some(*other)) {
                let score =
                    compute_doorway_score([from, to], context) + 0.5 * (hall_scores[index] + hall_scores[other]);
                candidates.push((score, [index, other], [from, to].map(Into::into)));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, rooms, segment) in candidates {
        let [kept, merged] = rooms.map(|index| groups[index]);
        if kept != merged {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            let kind = if rooms.iter().any(|index| purposes[*index] == RoomType::Stairs) {
                DoorKind::Opening
            } else {
                DoorKind::Door
            };
            plan.doors.push(OutlineDoor { segment, kind, ..OutlineDoor::default() });
            let message = "No way through was found between these rooms, so this door is assumed. Check where it is.";
            warnings.push(create_opening_warning(segment, message).with_correction(Correction::Remove));
        }
    }
    warnings
}
