//! Chooses the entrance from arrows, labels and the room behind each exterior opening.

use alcove_scene::{Correction, RoomType};
use glam::DVec2;

use super::{
    TraceContext,
    access::{compute_doorway_score, compute_hall_score, create_opening_warning, find_side_rooms, list_door_positions},
    levels::NO_LEVEL,
    segmentation::ObjectClass,
    walls::measure_barrier,
};
use crate::{
    outline::{DoorKind, Outline, OutlineDoor, OutlinePoint, get_stated_purpose},
    readers::{ImportWarning, rings, text::names},
};

const MIN_ARROW_AREA_M2: f64 = 0.035;
/// An arrow or a label counts in full at the door, and not at all from this distance.
const ARROW_RANGE_M: f64 = 1.8;
const LABEL_RANGE_M: f64 = 3.0;
/// Terms of a candidate's score.
const ARROW_WEIGHT: f64 = 6.0;
const LABEL_WEIGHT: f64 = 3.5;
const HALL_WEIGHT: f64 = 4.0;
const PORCH_PENALTY: f64 = 2.0;
const WINDOW_PENALTY: f64 = 4.0;
const BLANK_WALL_PENALTY: f64 = 5.0;
/// A runner-up within this of the best score gets a warning.
const MIN_CLEAR_MARGIN: f64 = 0.9;
/// A door with a lower score has no arrow, label or hall.
const MIN_MARKED_SCORE: f64 = 2.5;
/// An arrow this near a door, on a landing, marks it. It outscores a blank wall, and not a marked exterior door.
const MAX_LANDING_ARROW_DISTANCE_M: f64 = 0.8;
const LANDING_DOOR_SCORE: f64 = 3.0;
/// An unmarked door from a stairwell outscores a blank wall and a window, and not an exterior door into a living room.
const STAIRWELL_DOOR_SCORE: f64 = 1.0;
/// In an open plan, a door within this distance of a hall's name opens into the hall.
const HALL_LABEL_RANGE_M: f64 = 3.0;
/// The only exterior door needs no mark from this score, which is that of a living room.
const MIN_ONLY_DOOR_SCORE: f64 = 2.0;
const ENTRANCE_WIDTHS_M: std::ops::Range<f64> = 0.55..1.9;

#[derive(Clone, Copy)]
enum EntranceSource {
    Door(usize),
    /// A door from a shared landing, which is the room at the second index.
    LandingDoor(usize, usize),
    Window(usize),
    BlankWall,
}

/// The interior doors from a space that leads to no other room: an unnamed one with an arrow, or the stairwell of a
/// plan with one storey.
fn list_landing_doors(
    plan: &Outline,
    arrows: &[DVec2],
    pixels_per_meter: f64,
) -> Vec<(f64, EntranceSource, [OutlinePoint; 2])> {
    let sides = Vec::from_iter(plan.doors.iter().map(|door| find_side_rooms(plan, door.segment, pixels_per_meter)));
    let to_candidate = |(index, door): (usize, &OutlineDoor)| {
        let [Some(one), Some(other)] = sides[index] else { return None };
        let is_marked = |room: &usize| {
            let is_near = |arrow: &&DVec2| {
                arrow.distance(rings::compute_midpoint(door.segment)) < MAX_LANDING_ARROW_DISTANCE_M * pixels_per_meter
            };
            arrows.iter().filter(is_near).any(|arrow| rings::contains_point(&plan.rooms[*room], *arrow))
        };
        let is_stairwell = |room: &usize| {
            get_stated_purpose(&plan.rooms[*room]) == RoomType::Stairs
                && plan.rooms.iter().all(|other| matches!(other.level, 0 | NO_LEVEL))
                && door.swing.is_some()
        };
        let marked = [one, other].into_iter().find(is_marked).map(|room| (room, LANDING_DOOR_SCORE));
        let (landing, score) =
            marked.or([one, other].into_iter().find(is_stairwell).map(|room| (room, STAIRWELL_DOOR_SCORE)))?;
        let door_count = sides.iter().filter(|rooms| rooms.contains(&Some(landing)) && !rooms.contains(&None)).count();
        (door_count == 1 && matches!(get_stated_purpose(&plan.rooms[landing]), RoomType::Unknown | RoomType::Stairs))
            .then_some((score, EntranceSource::LandingDoor(index, landing), door.segment))
    };
    plan.doors.iter().enumerate().filter_map(to_candidate).collect()
}

pub fn mark_entrance(plan: &mut Outline, context: &TraceContext) -> Vec<ImportWarning> {
    let TraceContext { segmentation, texts, pixels_per_meter } = *context;
    let mut arrows = segmentation.objects.map(|object| object == ObjectClass::Arrow).find_connected_components();
    arrows.retain(|pixels| pixels.len() as f64 > MIN_ARROW_AREA_M2 * pixels_per_meter.powi(2));
    let arrows: Vec<DVec2> =
        arrows.iter().map(|pixels| super::grid::compute_pixel_bounds(pixels).get_center()).collect();
    let labels: Vec<DVec2> =
        texts.iter().filter(|text| names::is_entrance_label(&text.text)).map(|text| text.center).collect();
    let hall_scores: Vec<f64> =
        (0..plan.rooms.len()).map(|index| compute_hall_score(plan, index, pixels_per_meter)).collect();
    let mut hall_labels = names::find_room_labels(texts, 100.0 / pixels_per_meter);
    hall_labels.retain(|label| label.purpose == Some(RoomType::Hall));
    let is_outdoors = |index: usize| get_stated_purpose(&plan.rooms[index]) == RoomType::Balcony;
    let score_position = |segment: [OutlinePoint; 2]| {
        let (room, penalty) = match find_side_rooms(plan, segment, pixels_per_meter) {
            [Some(room), None] | [None, Some(room)] if !is_outdoors(room) => (room, 0.0),
            [Some(one), Some(other)] if is_outdoors(one) != is_outdoors(other) => {
                (if is_outdoors(one) { other } else { one }, PORCH_PENALTY)
            }
            _ => return None,
        };
        let compute_nearness = |points: &[DVec2], range_m: f64| {
            let distances = points.iter().map(|point| point.distance(rings::compute_midpoint(segment)));
            distances.map(|distance| 1.0 - distance / (range_m * pixels_per_meter)).fold(0.0, f64::max)
        };
        let marks = ARROW_WEIGHT * compute_nearness(&arrows, ARROW_RANGE_M)
            + LABEL_WEIGHT * compute_nearness(&labels, LABEL_RANGE_M);
        let is_in_hall = hall_labels.iter().any(|label| {
            label.center.distance(rings::compute_midpoint(segment)) < HALL_LABEL_RANGE_M * pixels_per_meter
                && rings::contains_point(&plan.rooms[room], label.center)
        });
        Some(marks + HALL_WEIGHT * if is_in_hall { 1.0 } else { hall_scores[room] } - penalty)
    };
    let compute_width_penalty = |segment| {
        if ENTRANCE_WIDTHS_M.contains(&(rings::compute_length(segment) / pixels_per_meter)) { 0.0 } else { 2.5 }
    };

    let mut candidates = Vec::new();
    for (index, door) in plan.doors.iter().enumerate() {
        let kind_penalty = match door.kind {
            DoorKind::SlidingDoor => 2.0,
            DoorKind::DoubleDoor | DoorKind::Opening => 1.0,
            DoorKind::Door | DoorKind::EntranceDoor => 0.0,
        };
        let score =
            score_position(door.segment).map(|score| score - kind_penalty - compute_width_penalty(door.segment));
        candidates.extend(score.map(|score| (score, EntranceSource::Door(index), door.segment)));
    }
    candidates.extend(list_landing_doors(plan, &arrows, pixels_per_meter));
    for (index, window) in plan.windows.iter().enumerate() {
        let score =
            score_position(window.segment).map(|score| score - WINDOW_PENALTY - compute_width_penalty(window.segment));
        candidates.extend(score.map(|score| (score, EntranceSource::Window(index), window.segment)));
    }
    for [from, to] in (0..plan.rooms.len()).flat_map(|index| list_door_positions(plan, index, pixels_per_meter)) {
        let (segment, out) = ([from, to].map(Into::into), -(to - from).normalize().perp());
        if [from, to].iter().all(|end| measure_barrier(segmentation, *end, out, pixels_per_meter).is_some()) {
            let score = score_position(segment)
                .map(|score| score + compute_doorway_score([from, to], context) - BLANK_WALL_PENALTY);
            candidates.extend(score.map(|score| (score, EntranceSource::BlankWall, segment)));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(&(best_score, source, segment)) = candidates.first() else { return Vec::new() };
    let entrance = OutlineDoor { segment, kind: DoorKind::EntranceDoor, ..OutlineDoor::default() };
    let warning = match source {
        EntranceSource::Door(index) => {
            let door = &mut plan.doors[index];
            door.style = Some(door.kind).filter(|kind| matches!(kind, DoorKind::DoubleDoor | DoorKind::SlidingDoor));
            door.kind = DoorKind::EntranceDoor;
            let runner_up = candidates.iter().skip(1).find(|(score, source, _)| {
                matches!(source, EntranceSource::Door(_)) && *score > best_score - MIN_CLEAR_MARGIN
            });
            let by_runner_up = runner_up.map(|(_, _, other)| {
                create_opening_warning(*other, "It may be the front door.").with_correction(Correction::MakeEntrance)
            });
            let message = "No arrow, label or hall marks it, so the front door may be elsewhere.";
            let door_count = candidates.iter().filter(|it| matches!(it.1, EntranceSource::Door(_))).count();
            let min_score = if door_count == 1 { MIN_ONLY_DOOR_SCORE } else { MIN_MARKED_SCORE };
            let mut sides = find_side_rooms(plan, segment, pixels_per_meter).into_iter().flatten();
            let has_hall = sides.any(|room| get_stated_purpose(&plan.rooms[room]) == RoomType::Hall);
            by_runner_up.or((best_score < min_score && !has_hall).then(|| create_opening_warning(segment, message)))
        }
        EntranceSource::LandingDoor(index, landing) => {
            (plan.doors[index].kind, plan.rooms[landing].level) = (DoorKind::EntranceDoor, NO_LEVEL);
            let message = "The stairs outside it were taken for the building's, and left out.";
            (best_score < LANDING_DOOR_SCORE).then(|| create_opening_warning(segment, message))
        }
        EntranceSource::Window(index) => {
            plan.windows.remove(index);
            plan.doors.push(entrance);
            Some(
                create_opening_warning(segment, "It was taken for the front door, but may be a window.")
                    .with_correction(Correction::MakeWindow),
            )
        }
        EntranceSource::BlankWall => {
            plan.doors.push(entrance);
            Some(
                create_opening_warning(segment, "No front door was found, so this one is assumed. Check where it is.")
                    .with_correction(Correction::Remove),
            )
        }
    };
    Vec::from_iter(warning)
}
