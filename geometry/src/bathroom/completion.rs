//! Adds the essentials that a home's bathrooms lack, and leaves every existing fixture where it is.

use alcove_scene::{Accessibility, Home, Id, Kind, RoomType};

use super::{
    RoomInventory,
    explain::{format_kind, format_list},
    items::to_item,
    requirements::BathroomRequirements,
    search::BathroomSearch,
    site::{BathroomSite, list_drains},
};
use crate::{Layout, Plan, plan::RoomShape, walls::find_unused_room_name};

/// The range of areas in mm² of a room that is assumed to be the bathroom, and the likeliest area.
const MIN_ASSUMED_AREA_MM2: f64 = 1.0e6;
const MAX_ASSUMED_AREA_MM2: f64 = 9.0e6;
const TYPICAL_AREA_MM2: f64 = 4.5e6;
/// A room with a basin, or beside a kitchen or a shaft, ranks as if its area were this many mm² nearer to the typical.
const BASIN_BONUS_MM2: f64 = 5.0e6;
const PLUMBING_BONUS_MM2: f64 = 1.0e6;
/// A plan with fewer rooms is a part of a home.
const MIN_HOME_ROOM_COUNT: usize = 3;
const MAX_ASSUMED_ROOM_TRIALS: usize = 4;

/// Gives each bathroom a basin, each bare one a toilet and a bath or shower, and the home at least one of each. A home
/// with no toilet and no bathroom that can hold one gets one in the likeliest room, whose purpose and default name
/// change. Furniture that is not locked or owned is ignored, since the caller arranges it afterwards.
///
/// Returns a sentence on each assumption and on each essential that did not fit, with its room.
pub fn complete_bathrooms(home: &mut Home, plan: &Plan) -> Vec<(Id, String)> {
    let is_bathroom = |room: &&RoomShape| home.rooms.get(&room.id).is_some_and(|it| it.purpose == RoomType::Bathroom);
    let mut bathrooms: Vec<&RoomShape> = plan.rooms.iter().filter(is_bathroom).collect();
    bathrooms.sort_by(|a, b| b.area.total_cmp(&a.area));
    let mut notes = Vec::new();
    for room in bathrooms {
        let missing = list_missing_kinds(home, room);
        let added = add_fixtures(home, plan, room, &missing);
        if !added.is_empty() {
            notes.push((room.id.clone(), format!("Assumed {}, which the plan does not show.", format_kinds(&added))));
        }
        let mut omitted = missing;
        omitted.retain(|kind| matches!(kind, Kind::Toilet | Kind::Sink) && !added.contains(kind));
        if !omitted.is_empty() {
            notes.push((room.id.clone(), format!("No room for {} with its clearance.", format_kinds(&omitted))));
        }
    }
    if !has_kind(home, Kind::Toilet) && plan.rooms.len() >= MIN_HOME_ROOM_COUNT {
        notes.extend(list_likely_bathrooms(home, plan).into_iter().find_map(|room| assume_bathroom(home, plan, room)));
    }
    notes
}

fn has_kind(home: &Home, kind: Kind) -> bool {
    home.items.values().any(|item| item.kind == kind)
}

fn has_kind_in_room(home: &Home, room: &RoomShape, kind: Kind) -> bool {
    home.items.values().any(|item| item.kind == kind && item.level == room.level && room.contains(item.at.to_vec2()))
}

fn format_kinds(kinds: &[Kind]) -> String {
    format_list(&Vec::from_iter(kinds.iter().map(|kind| format!("a {}", format_kind(*kind)))))
}

fn list_missing_kinds(home: &Home, room: &RoomShape) -> Vec<Kind> {
    let is_bare =
        ![Kind::Toilet, Kind::Bathtub, Kind::Shower].into_iter().any(|kind| has_kind_in_room(home, room, kind));
    let mut kinds = Vec::new();
    kinds.extend((is_bare || !has_kind(home, Kind::Toilet)).then_some(Kind::Toilet));
    kinds.extend((!has_kind_in_room(home, room, Kind::Sink)).then_some(Kind::Sink));
    if is_bare || !has_kind(home, Kind::Bathtub) && !has_kind(home, Kind::Shower) {
        kinds.push(Kind::Shower);
        let is_bath_useful = home.settings.accessibility == Accessibility::Off && !has_kind(home, Kind::Bathtub);
        kinds.extend(is_bath_useful.then_some(Kind::Bathtub));
    }
    kinds
}

/// Adds those of `kinds` that fit, and returns them. A toilet with everyday clearances is better than none.
fn add_fixtures(home: &mut Home, plan: &Plan, room: &RoomShape, kinds: &[Kind]) -> Vec<Kind> {
    if kinds.is_empty() {
        return Vec::new();
    }
    let find_items = |home: &Home| {
        let original = Layout::new(home, plan).restrict_to_room(room);
        let (inventory, drains) = (RoomInventory::new(&original, room, |_| false), list_drains(&original, room));
        let (site, requirements) =
            (BathroomSite::new(&inventory.fixed, room, &drains), BathroomRequirements::from_essentials(kinds));
        let (steps, search) = (requirements.build_steps(&site, &requirements.main), BathroomSearch::new(&site));
        let best = search.select_valid_layouts(&search.run_steps(&steps), 1, |_, _| true).pop().unwrap_or_default();
        Vec::from_iter(best.poses.iter().map(|pose| to_item(&site, pose, true)))
    };
    let mut items = find_items(home);
    let lacks_toilet = kinds.contains(&Kind::Toilet) && items.iter().all(|item| item.kind != Kind::Toilet);
    if lacks_toilet && home.settings.accessibility != Accessibility::Off {
        let mut everyday = home.clone();
        everyday.settings.accessibility = Accessibility::Off;
        items = find_items(&everyday);
    }
    let added = items.iter().map(|item| item.kind).collect();
    items.into_iter().for_each(|item| _ = home.add_item(item));
    added
}

/// The small, closed rooms that nobody has named or furnished, the likeliest first.
fn list_likely_bathrooms<'a>(home: &Home, plan: &'a Plan) -> Vec<&'a RoomShape> {
    use RoomType::*;
    let count_rooms = |purpose: RoomType| home.rooms.values().filter(|room| room.purpose == purpose).count();
    let is_candidate = |shape: &&RoomShape| {
        let Some(room) = home.rooms.get(&shape.id) else { return false };
        let stem = room.name.trim_end_matches(|character: char| character.is_ascii_digit() || character == ' ');
        let doors = plan.iter_room_openings(&shape.id).filter(|opening| opening.kind.is_passable());
        let is_used = |item: &alcove_scene::Item| {
            let is_other_use = !item.kind.is_fixture() || matches!(item.kind, Kind::Kitchen | Kind::Stairs);
            is_other_use && item.level == shape.level && shape.contains(item.at.to_vec2())
        };
        (matches!(room.purpose, Unknown | Storage | Office | Guest)
            || room.purpose == Hall && has_kind_in_room(home, shape, Kind::Sink)
            || room.purpose == Bedroom && count_rooms(Bedroom) > 1)
            && [Unknown, room.purpose].iter().any(|purpose| purpose.get_label() == stem)
            && (MIN_ASSUMED_AREA_MM2..MAX_ASSUMED_AREA_MM2).contains(&shape.area)
            && (1..=2).contains(&doors.clone().count())
            && !doors.clone().any(|door| door.entrance)
            && !shape.runs.iter().any(|run| run.is_open())
            && !home.items.values().any(is_used)
    };
    let get_rank = |shape: &&RoomShape| {
        let mut neighbors = shape.runs.iter().flat_map(|run| &run.neighbors).filter_map(|id| home.rooms.get(id));
        let has_plumbing = neighbors.any(|room| matches!(room.purpose, Kitchen | Shaft | Bathroom));
        let bonus = if has_kind_in_room(home, shape, Kind::Sink) { BASIN_BONUS_MM2 } else { 0.0 }
            + if has_plumbing { PLUMBING_BONUS_MM2 } else { 0.0 };
        ((shape.area - TYPICAL_AREA_MM2).abs() - bonus) as i64
    };
    let mut rooms: Vec<_> = plan.rooms.iter().filter(is_candidate).collect();
    rooms.sort_by_key(get_rank);
    rooms.truncate(MAX_ASSUMED_ROOM_TRIALS);
    rooms
}

/// Makes `room` a bathroom, if a toilet fits in it.
fn assume_bathroom(home: &mut Home, plan: &Plan, room: &RoomShape) -> Option<(Id, String)> {
    let (mut draft, name) = (home.clone(), find_unused_room_name(home, RoomType::Bathroom.get_label()));
    let record = draft.rooms.get_mut(&room.id)?;
    if [record.purpose, RoomType::Unknown].iter().any(|purpose| purpose.get_default_floor() == record.floor) {
        record.floor = RoomType::Bathroom.get_default_floor();
    }
    let previous_name = std::mem::replace(&mut record.name, name);
    record.purpose = RoomType::Bathroom;
    let added = add_fixtures(&mut draft, plan, room, &list_missing_kinds(home, room));
    added.contains(&Kind::Toilet).then(|| {
        *home = draft;
        let kinds = format_kinds(&added);
        (room.id.clone(), format!("The plan shows no toilet, so \"{previous_name}\" is assumed to hold {kinds}."))
    })
}
