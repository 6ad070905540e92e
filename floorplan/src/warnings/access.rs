//! A home has one front door, and every room can be reached from it.

use alcove_geometry::{
    Layout,
    plan::{OpeningShape, RoomShape},
};
use alcove_protocol::tools::{ToolCall, build::MoveOpening};
use alcove_scene::{Id, Kind, OpeningKind, RoomType};

use super::{
    CheckedHome, OpenWarning, WarningFix,
    corrections::{add_opening_towards, change_kind, change_purpose, make_entrance},
};

/// An unreachable space with a smaller area in mm² is more likely a duct than a room.
const MAX_SHAFT_AREA_MM2: f64 = 1.5e6;
/// A front door may have been read as a window of this width in mm.
const DOOR_WIDTH_RANGE_MM: std::ops::Range<f64> = 700.0..1300.0;

/// How usual it is to enter a home, or to pass to another room, through a room of `purpose`. Below 1 it is unusual.
pub(crate) fn rank_as_passage(purpose: RoomType) -> i32 {
    match purpose {
        RoomType::Hall => 5,
        RoomType::Stairs | RoomType::Living | RoomType::LivingDining | RoomType::Studio => 4,
        RoomType::Unknown => 3,
        RoomType::Kitchen | RoomType::Dining => 2,
        RoomType::Laundry | RoomType::Office => 1,
        RoomType::Bedroom | RoomType::Child | RoomType::Guest | RoomType::Garage => 0,
        _ => -1,
    }
}

/// The indoor room of an opening whose other side is outdoors.
pub(super) fn get_inner_room<'a>(checked: CheckedHome, opening: &'a OpeningShape) -> Option<&'a Id> {
    let mut indoor_rooms = opening.rooms.iter().flatten().filter(|room| checked.is_indoors(Some(room)));
    indoor_rooms.next().filter(|_| indoor_rooms.next().is_none())
}

fn rank_entrance(checked: CheckedHome, opening: &OpeningShape) -> Option<i32> {
    Some(rank_as_passage(checked.get_purpose(get_inner_room(checked, opening)?)))
}

/// The likeliest front door in a room that ranks at least `min_rank`: a door, else a window of the hall that has a
/// door's width, else a new door.
fn suggest_entrance(checked: CheckedHome, min_rank: i32) -> Option<WarningFix> {
    let ground = checked.home.get_ground_level();
    let candidates = checked.plan.openings.iter().filter_map(|opening| {
        let rank = rank_entrance(checked, opening).filter(|rank| *rank >= min_rank)?;
        let may_be_door = rank == rank_as_passage(RoomType::Hall) && DOOR_WIDTH_RANGE_MM.contains(&opening.get_width());
        let is_hinged = matches!(opening.kind, OpeningKind::Door | OpeningKind::Opening);
        let score = (opening.level == ground, opening.rooms.contains(&None), rank + i32::from(is_hinged));
        (opening.kind.is_passable() || may_be_door).then_some((score, opening))
    });
    if let Some((_, opening)) = candidates.max_by_key(|(score, _)| *score) {
        let room = checked.format_room(get_inner_room(checked, opening)?);
        return Some(make_entrance(format!("Enter by {room}"), opening));
    }
    let mut rooms: Vec<&RoomShape> = checked.plan.rooms.iter().filter(|room| room.level == ground).collect();
    rooms.retain(|room| rank_as_passage(checked.get_purpose(&room.id)) >= min_rank.max(0));
    rooms.sort_by_key(|room| -rank_as_passage(checked.get_purpose(&room.id)));
    rooms.into_iter().find_map(|room| {
        let mut input = add_opening_towards(checked, room, OpeningKind::Door, |beyond| beyond.is_none())?;
        input.parameters.entrance = Some(true);
        let mut fix = WarningFix::new(format!("Add one to {}", checked.format_room(&room.id)), &input);
        for entrance in checked.plan.openings.iter().filter(|opening| opening.entrance) {
            let mut input = MoveOpening { opening: entrance.id.to_string(), ..Default::default() };
            input.parameters.entrance = Some(false);
            fix.calls.push(ToolCall::new(&input));
        }
        Some(fix)
    })
}

pub(super) fn check_entrance(checked: CheckedHome) -> Vec<OpenWarning> {
    let entrances: Vec<&OpeningShape> = checked.plan.openings.iter().filter(|opening| opening.entrance).collect();
    let warning = match entrances[..] {
        [] => OpenWarning::new("no_entrance", "No front door was found.").with_fix(suggest_entrance(checked, -1)),
        [first, ..] if !checked.is_traced(&first.level) => return Vec::new(),
        [only] => {
            let Some(room) = get_inner_room(checked, only) else { return Vec::new() };
            let has_hall = checked
                .plan
                .rooms
                .iter()
                .any(|room| checked.get_purpose(&room.id) == RoomType::Hall && room.level == only.level);
            let (rank, min_rank) = (rank_as_passage(checked.get_purpose(room)), if has_hall { 3 } else { 1 });
            if rank >= min_rank {
                return Vec::new();
            }
            let text = format!("The front door opens into {}, which is unusual.", checked.format_room(room));
            OpenWarning::new("unusual_entrance", text).with_opening(only).with_fix(suggest_entrance(checked, min_rank))
        }
        [first, ..] => {
            let best = entrances.iter().copied().max_by_key(|door| rank_entrance(checked, door)).unwrap_or(first);
            let text = format!(
                "{} doors were taken for the front door. The likeliest is {}.",
                entrances.len(),
                best.format_name(checked.home)
            );
            OpenWarning::new("several_entrances", text)
                .with_opening(best)
                .with_fix(make_entrance("Keep only that", best))
        }
    };
    vec![warning]
}

/// Connects `room` to the neighbor outside `unreachable` from which it is most likely entered.
fn suggest_door(checked: CheckedHome, room: &RoomShape, unreachable: &[&Id]) -> Option<(i32, WarningFix)> {
    let mut neighbors: Vec<&Id> = room.runs.iter().flat_map(|run| &run.neighbors).collect();
    neighbors.retain(|id| !unreachable.contains(id) && checked.get_purpose(id) != RoomType::Shaft);
    let is_bedroom = |id: &Id| checked.get_purpose(id) == RoomType::Bedroom;
    let rank = |id: &Id| match checked.get_purpose(&room.id) {
        RoomType::Dressing if is_bedroom(id) => rank_as_passage(RoomType::Hall) + 1,
        RoomType::Bathroom if is_bedroom(id) => rank_as_passage(RoomType::Unknown),
        _ => rank_as_passage(checked.get_purpose(id)),
    };
    neighbors.sort_by_key(|id| -rank(id));
    let leads_to = |window: &OpeningShape, id: &Id| window.rooms.iter().flatten().any(|other| other == id);
    let by_window = neighbors.iter().find_map(|id| {
        let window = checked.plan.iter_room_openings(&room.id).find(|window| leads_to(window, id))?;
        let kind =
            if window.get_width() < DOOR_WIDTH_RANGE_MM.end { OpeningKind::Door } else { OpeningKind::SlidingDoor };
        let label = format!("Make the window to {} a door", checked.format_room(id));
        Some((i32::MAX, WarningFix { label, ..change_kind(window, kind) }))
    });
    by_window.or_else(|| {
        neighbors.iter().find_map(|id| {
            let input = add_opening_towards(checked, room, OpeningKind::Door, |beyond| beyond == Some(id))?;
            Some((rank(id), WarningFix::new(format!("Add a door from {}", checked.format_room(id)), &input)))
        })
    })
}

pub(super) fn check_reachability(checked: CheckedHome) -> Vec<OpenWarning> {
    let CheckedHome { home, plan, .. } = checked;
    let layout = Layout::new(home, plan);
    let unreachable: Vec<&Id> = layout.unreachable_groups().iter().flatten().collect();
    let mut warnings: Vec<OpenWarning> = Vec::new();
    for group in layout.unreachable_groups().iter().take(super::MAX_WARNINGS) {
        let rooms: Vec<&RoomShape> = group.iter().filter_map(|id| plan.get_room(id)).collect();
        let Some(largest) = rooms.iter().copied().max_by(|a, b| a.area.total_cmp(&b.area)) else { continue };
        let is_entered = |room: &RoomShape| !unreachable.contains(&&room.id) && room.area > MAX_SHAFT_AREA_MM2;
        if home.levels.len() > 1 && !plan.rooms.iter().any(|room| room.level == largest.level && is_entered(room)) {
            let name = home.levels.get(&largest.level).map_or("", |level| &level.name);
            let has_stairs = home.items.values().any(|item| item.kind == Kind::Stairs);
            let cause = if has_stairs { "the stairs do not arrive in a room there" } else { "no stairs were found" };
            let warning = OpenWarning {
                subject: Some(largest.level.clone()),
                ..OpenWarning::new("unreachable_level", format!("{name} cannot be reached: {cause}."))
                    .with_room(largest)
            };
            warnings.extend(Some(warning).filter(|new| warnings.iter().all(|old| old.subject != new.subject)));
            continue;
        }
        let has_outside_door = |room: &&RoomShape| {
            plan.iter_room_openings(&room.id).any(|door| door.kind.is_passable() && door.rooms.contains(&None))
        };
        // A garage, a store or a terrace may have its own door from outside.
        let is_outbuilding = |room: &&RoomShape| {
            checked.get_purpose(&room.id).is_ancillary() || checked.get_purpose(&room.id) == RoomType::Balcony
        };
        if rooms.iter().all(is_outbuilding) && rooms.iter().any(has_outside_door) {
            continue;
        }
        let suggestions = rooms.iter().filter_map(|room| Some((*room, suggest_door(checked, room, &unreachable)?)));
        let (room, fix) = match suggestions.max_by_key(|(_, (rank, _))| *rank) {
            _ if largest.area < MAX_SHAFT_AREA_MM2 && checked.get_purpose(&largest.id) == RoomType::Unknown => {
                (largest, Some(change_purpose(&largest.id, RoomType::Shaft)))
            }
            Some((room, (_, fix))) => (room, Some(fix)),
            None => (largest, None),
        };
        let others = match rooms.len() - 1 {
            0 => String::new(),
            1 => " and the room beyond it".into(),
            count => format!(" and {count} rooms beyond it"),
        };
        let text = format!("{}{others} cannot be reached: a door may be missing.", checked.format_room(&room.id));
        warnings.push(OpenWarning::new("unreachable", text).with_room(room).with_fix(fix));
    }
    warnings
}
