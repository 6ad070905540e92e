//! The corrections that several checks share, and those that a reader suggested.

use alcove_geometry::{
    labels::{capitalize_first, format_definite_name},
    plan::{OpeningShape, RoomShape, WallShape},
    primitives::polygon::find_closest_on_segment,
    walls::fit_opening,
};
use alcove_protocol::tools::{
    ToolCall,
    build::{AddOpening, EditWalls, MoveOpening, OpeningParameters, PlanPoint, RemoveOpening, UpdateRoom, WallAction},
    delivery::SetAccess,
    furnish::RemoveFurniture,
    homes::UpdateHome,
};
use alcove_scene::{
    Correction, Id, Item, Mm, Opening, OpeningKind, PlanWarning, RoomType, WallKind, round_to_mm, to_cm,
};
use glam::DVec2;

use super::{CheckedHome, OpenWarning, WarningFix, placement::create_fixture_call};

/// A door is this wide where its wall has no space for the default width.
const NARROW_DOOR_WIDTH_MM: Mm = 650;
/// A warning of an omission ends once an opening, or a fixture of its kind, is within this distance of it.
const MAX_ADDED_OPENING_DISTANCE_MM: f64 = 400.0;
const MAX_ADDED_FIXTURE_DISTANCE_MM: f64 = 700.0;

pub(super) fn change_kind(opening: &OpeningShape, kind: OpeningKind) -> WarningFix {
    let label = match kind {
        OpeningKind::Opening => "Make it an archway".into(),
        _ => format!("Make it a {}", kind.get_label()),
    };
    WarningFix::new(label, &MoveOpening { opening: opening.id.to_string(), kind: Some(kind), ..Default::default() })
}

pub(super) fn change_purpose(room: &str, purpose: RoomType) -> WarningFix {
    let label = format!("Make it a {}", purpose.get_label().to_lowercase());
    WarningFix::new(label, &UpdateRoom { room: room.into(), purpose: Some(purpose), ..Default::default() })
}

pub(super) fn remove_item(item: &str) -> WarningFix {
    WarningFix::new("Remove it", &RemoveFurniture { items: vec![item.into()] })
}

/// Makes `opening` the only entrance, and first a door if it is a window.
pub(super) fn make_entrance(label: impl Into<String>, opening: &OpeningShape) -> WarningFix {
    let mut calls = if opening.kind.is_passable() { Vec::new() } else { change_kind(opening, OpeningKind::Door).calls };
    calls.push(ToolCall::new(&SetAccess { entrance: Some(opening.id.to_string()), ..Default::default() }));
    WarningFix { label: label.into(), calls }
}

/// The call that adds an opening of `kind` to `wall`, as near to `near` as it fits. `None` if it fits nowhere.
pub(super) fn create_opening_call(
    checked: CheckedHome,
    wall: &WallShape,
    kind: OpeningKind,
    near: DVec2,
) -> Option<AddOpening> {
    let direction = (wall.line[1] - wall.line[0]).normalize_or_zero();
    let fit_width = |width: Mm| {
        let offset = round_to_mm(direction.dot(near - wall.line[0])) - width / 2;
        let opening = Opening { offset, width, ..Opening::new(wall.id.clone(), kind) };
        Some((fit_opening(checked.home, &opening, None).ok()?, width))
    };
    let (offset, width) = [kind.get_default_size().0, NARROW_DOOR_WIDTH_MM].into_iter().find_map(fit_width)?;
    let parameters = OpeningParameters {
        wall: Some(wall.id.to_string()),
        at: Some(PlanPoint::from_mm(wall.line[0] + direction * (f64::from(offset) + f64::from(width) / 2.0))),
        width_cm: Some(to_cm(width)),
        entrance: Some(false),
        ..Default::default()
    };
    (wall.kind == WallKind::Solid).then_some(AddOpening { kind, parameters })
}

/// Adds an opening of `kind` to the longest wall of `room` whose other side satisfies `is_beyond`, and has space.
pub(super) fn add_opening_towards(
    checked: CheckedHome,
    room: &RoomShape,
    kind: OpeningKind,
    is_beyond: impl Fn(Option<&Id>) -> bool,
) -> Option<AddOpening> {
    let mut walls: Vec<&WallShape> = checked.plan.walls.iter().collect();
    walls.retain(|wall| {
        [0, 1]
            .into_iter()
            .any(|side| wall.rooms[side].as_ref() == Some(&room.id) && is_beyond(wall.rooms[1 - side].as_ref()))
    });
    walls.sort_by_key(|wall| -round_to_mm(wall.line[0].distance(wall.line[1])));
    walls.into_iter().find_map(|wall| create_opening_call(checked, wall, kind, wall.line[0].midpoint(wall.line[1])))
}

fn add_opening_near(checked: CheckedHome, kind: OpeningKind, level: &str, at: DVec2) -> Option<WarningFix> {
    let get_distance = |wall: &&WallShape| round_to_mm(find_closest_on_segment(wall.line, at).distance(at));
    let wall = checked.plan.walls.iter().filter(|wall| wall.level == level).min_by_key(get_distance)?;
    Some(WarningFix::new(format!("Add a {} here", kind.get_label()), &create_opening_call(checked, wall, kind, at)?))
}

/// Names the subject of a warning that a reader raised. `None` once the subject is gone or has been corrected.
pub(super) fn describe_reader_warning(checked: CheckedHome, stored: &PlanWarning) -> Option<OpenWarning> {
    let (CheckedHome { home, plan, .. }, at) = (checked, stored.at.map(|at| at.to_vec2()));
    let Some(subject) = &stored.subject else {
        let warning = OpenWarning::new("", &stored.message);
        if stored.correction != Some(Correction::ReverseNorth) {
            return Some(warning);
        }
        let input = UpdateHome { north: Some((home.settings.north + 180.0).rem_euclid(360.0)), ..Default::default() };
        // The message has the angle that was read, so it no longer applies once north is set.
        let is_unchanged = stored.message.contains(&format!(" {:.0}°", home.settings.north.rem_euclid(360.0)));
        return is_unchanged.then(|| warning.with_fix(WarningFix::new("Turn it round", &input)));
    };
    let with_name = |name: String| OpenWarning::new("", format!("{}: {}", capitalize_first(&name), stored.message));
    if let Some(opening) = plan.get_opening(subject) {
        let to_kind = |kind| (opening.kind != kind).then(|| change_kind(opening, kind));
        let fix = match stored.correction {
            Some(Correction::MakeDoor) => Some(to_kind(OpeningKind::Door)?),
            Some(Correction::MakeWindow) => Some(to_kind(OpeningKind::Window)?),
            Some(Correction::MakeArchway) => Some(to_kind(OpeningKind::Opening)?),
            Some(Correction::MakeSlidingDoor) => Some(to_kind(OpeningKind::SlidingDoor)?),
            Some(Correction::MakeEntrance) if opening.entrance => return None,
            Some(Correction::MakeEntrance) => Some(make_entrance("Make it the front door", opening)),
            Some(Correction::Remove) => {
                Some(WarningFix::new("Remove it", &RemoveOpening { opening: subject.to_string() }))
            }
            Some(Correction::AddDoor | Correction::AddWindow | Correction::AddFixture(_)) => None,
            Some(Correction::MakeWall | Correction::ReverseNorth) | None => None,
        };
        return Some(with_name(opening.format_name(home)).with_opening(opening).with_fix(fix));
    }
    if let Some(wall) = plan.get_wall(subject) {
        let [Some(one), Some(other)] = &wall.rooms else { return None };
        let input = EditWalls { wall: Some(subject.to_string()), ..Default::default() };
        let fix = match stored.correction {
            Some(Correction::MakeWall) => WarningFix::new(
                "Make it a wall",
                &EditWalls { action: WallAction::Change, kind: Some(WallKind::Solid), ..input },
            ),
            _ => WarningFix::new("Join the rooms", &EditWalls { action: WallAction::Remove, ..input }),
        };
        let name = format!("the divider between {} and {}", checked.format_room(one), checked.format_room(other));
        let position = Some((wall.level.clone(), wall.line[0].midpoint(wall.line[1])));
        return (wall.kind == WallKind::Divider).then(|| OpenWarning {
            subject: Some(subject.clone()),
            position,
            fix: Some(fix),
            ..with_name(name)
        });
    }
    if let Some(item) = home.items.get(subject) {
        let room = plan.find_item_room(item).map(|room| format!(" in {}", checked.format_room(&room.id)));
        return Some(OpenWarning {
            subject: Some(subject.clone()),
            position: Some((item.level.clone(), item.at.to_vec2())),
            fix: (stored.correction == Some(Correction::Remove)).then(|| remove_item(subject)),
            ..with_name(format_definite_name(&item.name) + &room.unwrap_or_default())
        });
    }
    let (warning, level, at) = match plan.get_room(subject) {
        Some(room) => (with_name(checked.format_room(subject)).with_room(room), &room.level, at.unwrap_or(room.center)),
        None => (OpenWarning::new("", &stored.message), home.levels.contains(subject).then_some(subject)?, at?),
    };
    let has_opening = plan.openings.iter().any(|opening| {
        opening.level == *level
            && find_closest_on_segment(opening.ends, at).distance(at) < MAX_ADDED_OPENING_DISTANCE_MM
    });
    let fix = match stored.correction {
        Some(Correction::AddDoor | Correction::AddWindow) if has_opening => return None,
        Some(Correction::AddDoor) => add_opening_near(checked, OpeningKind::Door, level, at),
        Some(Correction::AddWindow) => add_opening_near(checked, OpeningKind::Window, level, at),
        Some(Correction::AddFixture(kind)) => {
            let is_added = |item: &Item| {
                item.kind == kind
                    && item.level == *level
                    && item.at.to_vec2().distance(at) < MAX_ADDED_FIXTURE_DISTANCE_MM
            };
            if home.items.values().any(is_added) {
                return None;
            }
            let input = plan.get_room(subject).and_then(|room| create_fixture_call(checked, room, kind, at));
            input.map(|input| WarningFix::new("Add it here", &input))
        }
        Some(Correction::Remove) if home.rooms.contains(subject) => {
            let input = UpdateRoom { room: subject.to_string(), remove: Some(true), ..Default::default() };
            Some(WarningFix::new("Remove the room", &input))
        }
        _ => None,
    };
    Some(OpenWarning { position: Some((level.clone(), at)), fix, ..warning })
}
