//! Finds the room for each name that is printed beside the plan, as those of small rooms often are.

use alcove_geometry::primitives::polygon::iter_edges;
use alcove_scene::RoomType;

use super::{
    access::find_side_rooms,
    dividers::{MAX_SIZE_DISTANCE_M, list_printed_sizes, matches_printed_size},
};
use crate::{
    outline::{DoorKind, Outline, OutlineRoom, get_stated_purpose},
    readers::{
        ImportWarning,
        parsed_plan::WarningSubject,
        rings,
        text::{
            TextLine,
            names::{self, RoomLabel},
        },
    },
};

/// Terms of a room's score for a name, from which its distance in meters is subtracted.
const BASE_SCORE: f64 = 1.2;
const SIZE_MATCH_SCORE: f64 = 3.0;
const PURPOSE_MATCH_SCORE: f64 = 2.5;
/// An unnamed room with this many doors is a hall. The entrance counts twice.
const MIN_HALL_DOOR_COUNT: usize = 3;
/// A name further than this from every room belongs to a legend or a title.
const MAX_WARNED_DISTANCE_M: f64 = 2.5;

/// Moves each such name and its size in `texts` into its room. Returns the names that have no room, and a warning
/// for each name that only its distance assigned.
pub fn move_outside_labels(
    plan: &Outline,
    texts: &mut [TextLine],
    cm_per_unit: f64,
) -> (Vec<RoomLabel>, Vec<ImportWarning>) {
    let is_outside = |at| !plan.rooms.iter().any(|room| rings::contains_point(room, at));
    let mut labels = names::find_room_labels(texts, cm_per_unit);
    let mut unnamed: Vec<&OutlineRoom> = plan.rooms.iter().collect();
    unnamed.retain(|room| {
        get_stated_purpose(room) != RoomType::Shaft
            && !labels.iter().any(|label| rings::contains_point(room, label.center))
    });
    labels.retain(|label| {
        is_outside(label.center) && !names::is_entrance_label(&label.name) && !names::is_cupboard_label(&label.name)
    });
    let is_hall = |room: &OutlineRoom| {
        let index = plan.rooms.iter().position(|other| std::ptr::eq(other, room));
        let doors =
            plan.doors.iter().filter(|door| find_side_rooms(plan, door.segment, 100.0 / cm_per_unit).contains(&index));
        doors.map(|door| if door.kind == DoorKind::EntranceDoor { 2 } else { 1 }).sum::<usize>() >= MIN_HALL_DOOR_COUNT
    };
    let originals = texts.to_vec();
    let (mut unplaced, mut warnings) = (Vec::new(), Vec::new());
    for label in &labels {
        let sizes = list_printed_sizes(&originals, label.center, cm_per_unit);
        let measure_distance_m = |room: &OutlineRoom| {
            let ring = rings::to_points(&room.polygon);
            iter_edges(&ring).map(|edge| rings::measure_distance(edge, label.center)).fold(f64::MAX, f64::min)
                * cm_per_unit
                / 100.0
        };
        let compute_score = |room: &OutlineRoom| {
            let purpose = get_stated_purpose(room);
            let purpose_score = match label.purpose {
                Some(named) if named == purpose => PURPOSE_MATCH_SCORE,
                Some(RoomType::Balcony | RoomType::Garage) => -PURPOSE_MATCH_SCORE,
                _ if matches!(purpose, RoomType::Bathroom | RoomType::Balcony) => -PURPOSE_MATCH_SCORE,
                named if is_hall(room) => {
                    if named == Some(RoomType::Hall) {
                        PURPOSE_MATCH_SCORE
                    } else {
                        -PURPOSE_MATCH_SCORE
                    }
                }
                _ => 0.0,
            };
            let is_size_match = matches_printed_size(rings::compute_bounds(&room.polygon).get_size(), &sizes);
            BASE_SCORE + purpose_score + if is_size_match { SIZE_MATCH_SCORE } else { 0.0 } - measure_distance_m(room)
        };
        let best = rings::find_max_by_score(0..unnamed.len(), |index| compute_score(unnamed[*index]));
        let Some(index) = best.filter(|index| compute_score(unnamed[*index]) > 0.0) else {
            if plan.rooms.iter().any(|room| measure_distance_m(room) < MAX_WARNED_DISTANCE_M) {
                unplaced.push(label.clone());
            }
            continue;
        };
        let is_doubtful = compute_score(unnamed[index]) + measure_distance_m(unnamed[index]) < BASE_SCORE + 1.0;
        let target = rings::find_point_in_ring(&unnamed.remove(index).polygon);
        let message = "Its name is printed beside the plan, and may belong to another room.";
        warnings.extend(is_doubtful.then(|| ImportWarning::new(WarningSubject::Room, target, message)));
        for (text, original) in texts.iter_mut().zip(&originals).filter(|(_, original)| is_outside(original.center)) {
            let offset = original.center - label.center;
            let is_nearest = labels.iter().all(|other| other.center.distance(original.center) >= offset.length());
            if is_nearest && offset.length() * cm_per_unit < MAX_SIZE_DISTANCE_M * 100.0 {
                // The lines keep their order, in a space that fits any room.
                text.center = target + offset * 0.2;
            }
        }
    }
    (unplaced, warnings)
}
