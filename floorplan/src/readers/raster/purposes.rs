//! Checks the rooms' names and purposes as a set: a home has somewhere to sit and somewhere to sleep.

use alcove_scene::RoomType;

use super::stairs::STAIRS_TYPE;
use crate::{
    outline::{Outline, OutlineFixture, OutlineRoom, get_stated_purpose, parse_purpose},
    readers::{ImportWarning, parsed_plan::WarningSubject, rings},
    vocabulary::find_similar_name,
};

/// A room of unknown purpose with this area may be the missing bedroom or living room.
const MIN_HABITABLE_AREA_M2: f64 = 7.0;
/// A smaller room has no space for a second purpose.
const MIN_SHARED_AREA_M2: f64 = 13.0;

fn create_room_warning(room: &OutlineRoom, message: &str) -> ImportWarning {
    ImportWarning::new(WarningSubject::Room, rings::find_point_in_ring(&room.polygon), message)
}

/// In a home of one storey, makes the kitchen a living room too if there is none, and the living room a studio if
/// there is no bedroom.
pub fn combine_missing_purposes(plan: &mut Outline, cm_per_unit: f64) -> Option<ImportWarning> {
    use RoomType::*;
    let compute_area_m2 = |room: &OutlineRoom| rings::compute_area(&room.polygon) * cm_per_unit.powi(2) / 1e4;
    let has_fixture = |kinds: &[&str]| plan.fixtures.iter().any(|fixture| kinds.contains(&fixture.kind.as_str()));
    let has_purpose = |purposes: &[RoomType]| {
        plan.rooms.iter().any(|room| match get_stated_purpose(room) {
            Unknown => compute_area_m2(room) > MIN_HABITABLE_AREA_M2,
            purpose => purposes.contains(&purpose),
        })
    };
    if has_fixture(&[STAIRS_TYPE]) || !has_fixture(&["bathtub", "shower"]) {
        return None;
    }
    let (sources, purpose, message) = if !has_purpose(&[Bedroom, Child, Guest, Studio]) {
        let sources: &[RoomType] =
            if has_purpose(&[Living, LivingDining]) { &[Living, LivingDining] } else { &[Kitchen, Dining] };
        (sources, Studio, "No bedroom was found, so it is furnished for sleeping too.")
    } else if !has_purpose(&[Living, LivingDining, Studio]) {
        (&[Kitchen, Dining][..], LivingDining, "No living room was found, so it is furnished as one too.")
    } else {
        return None;
    };
    let candidates = plan.rooms.iter_mut().filter(|room| sources.contains(&get_stated_purpose(room)));
    let room = rings::find_max_by_score(candidates, |room| compute_area_m2(room))
        .filter(|room| compute_area_m2(room) > MIN_SHARED_AREA_M2)?;
    room.set_purpose(purpose);
    Some(create_room_warning(room, message))
}

/// A home has one kitchen, so a second room with a hob or a kitchen's name gets a warning, unless a divider joins them.
pub fn check_home_count(plan: &Outline) -> Option<ImportWarning> {
    let is_kitchen = |room: &&OutlineRoom| {
        let has_hob = |it: &OutlineFixture| {
            it.kind == "hob" && rings::contains_point(room, rings::find_point_in_ring(&it.polygon))
        };
        room.name.as_deref().and_then(parse_purpose) == Some(RoomType::Kitchen) || plan.fixtures.iter().any(has_hob)
    };
    let mut kitchens: Vec<&OutlineRoom> = Vec::new();
    for room in plan.rooms.iter().filter(is_kitchen) {
        if !kitchens.iter().any(|other| other.polygon.iter().any(|corner| room.polygon.contains(corner))) {
            kitchens.push(room);
        }
    }
    let message = "It is a second kitchen, so this sheet may show several homes. Crop the picture to yours.";
    kitchens.get(1).map(|room| create_room_warning(room, message))
}

/// Replaces each name from OCR that has no known word with the room term that it resembles, and warns of that.
pub fn correct_unknown_names(plan: &mut Outline) -> Vec<ImportWarning> {
    let correct_name = |room: &mut OutlineRoom| {
        let read = room.name.clone().filter(|name| parse_purpose(name).is_none())?;
        let name = find_similar_name(&read)?;
        let purpose = parse_purpose(&name)?;
        // What is drawn in a room outweighs a guess at its name.
        if ![RoomType::Unknown, purpose].contains(&get_stated_purpose(room)) {
            return None;
        }
        room.set_purpose(purpose);
        room.name = Some(name);
        Some(create_room_warning(room, &format!("Its name was read as \"{read}\", and corrected.")))
    };
    plan.rooms.iter_mut().filter_map(correct_name).collect()
}

/// A warning for each name from OCR that has no known word. A room of unknown purpose gets its own warning later,
/// and outdoor spaces have many names.
pub fn check_unknown_names(plan: &Outline) -> Vec<ImportWarning> {
    let is_doubtful = |room: &&OutlineRoom| {
        !matches!(room.kind.as_deref(), None | Some("balcony"))
            && room.name.as_deref().is_some_and(|name| parse_purpose(name).is_none())
    };
    plan.rooms.iter().filter(is_doubtful).map(|room| create_room_warning(room, "Its name may be misread.")).collect()
}
