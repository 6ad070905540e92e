//! Doors have usual widths, and doors and windows are where homes have them.

use std::ops::RangeInclusive;

use alcove_geometry::{plan::OpeningShape, walls::fit_opening};
use alcove_protocol::tools::build::{MoveOpening, PlanPoint, RemoveOpening};
use alcove_scene::{Id, LengthSource, Mm, Opening, OpeningKind, RoomType, to_cm};

use super::{
    CheckedHome, OpenWarning, WarningFix,
    access::{get_inner_room, rank_as_passage},
    corrections::change_kind,
};

/// The range of a home's typical hinged door. Outside it, the scale is wrong.
const TYPICAL_DOOR_RANGE_MM: RangeInclusive<Mm> = 580..=1150;
/// The typical door is at this quantile of the widths, since cupboards have narrow doors.
const TYPICAL_DOOR_QUANTILE: f64 = 0.6;
const MIN_DOOR_WIDTH_MM: f64 = 560.0;
const MIN_FRONT_DOOR_WIDTH_MM: f64 = 680.0;
const MIN_DOUBLE_DOOR_WIDTH_MM: f64 = 850.0;
const MAX_SINGLE_DOOR_WIDTH_MM: f64 = 1200.0;

fn format_rounded_length(checked: CheckedHome, length_mm: f64) -> String {
    checked.units.format_length((length_mm / 10.0).round() * 10.0)
}

/// The width of the typical hinged door, if it shows that the scale is wrong.
pub(super) fn find_implausible_door_width(checked: CheckedHome) -> Option<Mm> {
    let doors = checked.home.openings.values().filter(|door| door.kind == OpeningKind::Door);
    let mut widths: Vec<Mm> = doors.map(|door| door.width).collect();
    widths.sort_unstable();
    let typical = widths.get((widths.len() as f64 * TYPICAL_DOOR_QUANTILE) as usize).copied();
    typical.filter(|width| !TYPICAL_DOOR_RANGE_MM.contains(width))
}

pub(super) fn check_scale(checked: CheckedHome) -> Vec<OpenWarning> {
    if checked.has_guessed_scale() {
        return vec![OpenWarning::new("guessed_scale", "The scale is a guess. Give one room's real width to set it.")];
    }
    let describe = |width: Mm| {
        let width = format_rounded_length(checked, width.into());
        OpenWarning::new(
            "implausible_scale",
            format!("That makes the doors {width} wide. Check the scale against one room's real width."),
        )
    };
    find_implausible_door_width(checked).map(describe).into_iter().collect()
}

/// Widens `door` about its center to the default of its kind, if its wall has the space.
fn widen_door(checked: CheckedHome, door: &OpeningShape) -> Option<WarningFix> {
    let (record, wall) = checked.home.openings.get(&door.id).zip(checked.plan.get_wall(&door.wall))?;
    let direction = (wall.line[1] - wall.line[0]).normalize_or_zero();
    [1.0, 0.875].into_iter().find_map(|fraction| {
        let width = (f64::from(door.kind.get_default_size().0) * fraction) as Mm;
        let widened = Opening { offset: record.offset + (record.width - width) / 2, width, ..record.clone() };
        let offset = fit_opening(checked.home, &widened, Some(&door.id)).ok()?;
        let mut input = MoveOpening { opening: door.id.to_string(), ..Default::default() };
        input.parameters.wall = Some(wall.id.to_string());
        input.parameters.width_cm = Some(to_cm(width));
        input.parameters.at = Some(PlanPoint::from_mm(wall.line[0] + direction * f64::from(offset + width / 2)));
        Some(WarningFix::new(format!("Make it {}", checked.units.format_length(width)), &input))
    })
}

fn check_width(checked: CheckedHome, door: &OpeningShape) -> Option<OpenWarning> {
    let is_entered = |room: &Id| {
        !matches!(
            checked.get_purpose(room),
            RoomType::Storage | RoomType::Shaft | RoomType::Dressing | RoomType::Garage
        )
    };
    let is_read = checked.home.openings.get(&door.id)?.width_source == LengthSource::Picture;
    if !is_read || !door.kind.is_passable() || !door.rooms.iter().flatten().all(is_entered) {
        return None;
    }
    let min_width = match door.kind {
        OpeningKind::DoubleDoor => MIN_DOUBLE_DOOR_WIDTH_MM,
        _ if door.entrance => MIN_FRONT_DOOR_WIDTH_MM,
        _ => MIN_DOOR_WIDTH_MM,
    };
    let (problem, fix) = match door.get_width() {
        width if width < min_width && width >= MIN_DOOR_WIDTH_MM && door.kind == OpeningKind::DoubleDoor => {
            ("narrow for two leaves", Some(change_kind(door, OpeningKind::Door)))
        }
        width if width < min_width => ("unusually narrow", widen_door(checked, door)),
        width if width > MAX_SINGLE_DOOR_WIDTH_MM && door.kind == OpeningKind::Door => {
            ("wide for one leaf", Some(change_kind(door, OpeningKind::DoubleDoor)))
        }
        _ => return None,
    };
    let width = format_rounded_length(checked, door.get_width());
    let text = format!("{} was read as {width}, which is {problem}.", door.format_name(checked.home));
    Some(OpenWarning::new("door_width", text).with_fix(fix))
}

/// A bedroom or a bathroom has a door, except towards its own dressing room or balcony.
fn check_archway(checked: CheckedHome, archway: &OpeningShape, rooms: [&Id; 2]) -> Option<OpenWarning> {
    use RoomType::*;
    let is_private = |room: &&Id| matches!(checked.get_purpose(room), Bedroom | Child | Guest | Bathroom);
    let is_annex = |room: &&Id| matches!(checked.get_purpose(room), Dressing | Storage | Balcony);
    rooms.iter().find(|room| is_private(room)).filter(|_| !rooms.iter().any(is_annex))?;
    let has_door = |room: &&Id| {
        checked.plan.iter_room_openings(room).any(|other| other.kind.is_passable() && other.id != archway.id)
    };
    let (alternative, fix) = if rooms.iter().all(has_door) {
        ("a wall", WarningFix::new("Remove it", &RemoveOpening { opening: archway.id.to_string() }))
    } else {
        ("a door", change_kind(archway, OpeningKind::Door))
    };
    let text = format!("{} is unusual there, so it may be {alternative}.", archway.format_name(checked.home));
    Some(OpenWarning::new("unusual_archway", text).with_fix(fix))
}

fn check_position(checked: CheckedHome, opening: &OpeningShape) -> Option<OpenWarning> {
    let name = opening.format_name(checked.home);
    if opening.kind == OpeningKind::Window {
        let is_interior = opening.rooms.iter().all(|room| checked.is_indoors(room.as_ref()));
        let fix = change_kind(opening, OpeningKind::Opening);
        return is_interior.then(|| {
            OpenWarning::new("interior_window", format!("{name} is indoors, so it may be an archway.")).with_fix(fix)
        });
    }
    if let (OpeningKind::Opening, [Some(one), Some(other)]) = (opening.kind, &opening.rooms) {
        return check_archway(checked, opening, [one, other]);
    }
    let purpose = checked.get_purpose(get_inner_room(checked, opening)?);
    let is_upstairs = checked.home.levels.get(&opening.level)?.elevation > 0;
    // Sliding panes are a patio door in a house, and a window in a flat.
    let is_house_door = |other: &OpeningShape| {
        let is_garage_door = other.rooms.iter().flatten().any(|room| checked.get_purpose(room) == RoomType::Garage);
        let is_hinged = matches!(other.kind, OpeningKind::Door | OpeningKind::DoubleDoor);
        is_garage_door || is_hinged && !other.entrance && other.rooms.contains(&None)
    };
    let is_unusual = is_upstairs
        || opening.kind == OpeningKind::SlidingDoor && !checked.plan.openings.iter().any(is_house_door)
        || rank_as_passage(purpose) < 1 && !purpose.is_ancillary()
        || opening.kind == OpeningKind::Opening;
    (is_unusual && !opening.entrance && opening.rooms.contains(&None)).then(|| {
        OpenWarning::new("door_to_nowhere", format!("{name} leads to no balcony or terrace, so it may be a window."))
            .with_fix(change_kind(opening, OpeningKind::Window))
    })
}

pub(super) fn check_openings(checked: CheckedHome) -> Vec<OpenWarning> {
    // With a wrong scale every width is wrong, and one warning says so.
    let has_plausible_scale = find_implausible_door_width(checked).is_none();
    let check = |opening: &OpeningShape| {
        let width_warning = || check_width(checked, opening).filter(|_| has_plausible_scale);
        Some(check_position(checked, opening).or_else(width_warning)?.with_opening(opening))
    };
    checked.plan.openings.iter().filter(|opening| checked.is_traced(&opening.level)).filter_map(check).collect()
}
