//! What an import assumes where its plan says nothing: the purposes of unnamed rooms, heights and north.

use alcove_geometry::{Plan, labels::format_definite_name};
use alcove_scene::{DEFAULT_CEILING_MM, Home, Id, OpeningKind, PlanWarning, Room, RoomType};

use super::{CheckedHome, OpenWarning, corrections::change_purpose, store_warning};

const PURPOSE_RULE: &str = "assumed_purpose";
const HEIGHTS_RULE: &str = "assumed_heights";
const NORTH_RULE: &str = "assumed_north";
/// The purpose of a smaller room, in mm², changes little.
const MIN_WARNED_AREA_MM2: f64 = 2.5e6;

fn describe_guess(room: &Room) -> String {
    match room.purpose {
        RoomType::Unknown => format!("The plan gives no use for \"{}\". Choose one.", room.name),
        purpose if room.name.starts_with(purpose.get_label()) => {
            format!("{} has no name on the plan, so its use is a guess.", format_definite_name(&room.name))
        }
        purpose => format!("\"{}\" was taken for a {}.", room.name, purpose.get_label().to_lowercase()),
    }
}

/// What an unnamed room that was taken for `guess` most often is instead.
fn get_second_guess(guess: RoomType) -> Option<RoomType> {
    match guess {
        RoomType::Living | RoomType::LivingDining | RoomType::Office | RoomType::Unknown => Some(RoomType::Bedroom),
        RoomType::Bedroom | RoomType::Dining => Some(RoomType::Office),
        RoomType::Storage => Some(RoomType::Bathroom),
        RoomType::Kitchen => Some(RoomType::Laundry),
        _ => None,
    }
}

/// Stores a warning for each of `guessed_rooms`, for heights that the plan omits, and for north unless `has_north`.
pub(crate) fn record_assumptions(home: &mut Home, plan: &Plan, guessed_rooms: &[Id], has_north: bool) {
    for id in guessed_rooms.iter().filter(|id| plan.get_room(id).is_some_and(|room| room.area > MIN_WARNED_AREA_MM2)) {
        // A room that is only passed through is recognized by its doors or its stairs.
        let is_certain = |room: &&Room| matches!(room.purpose, RoomType::Hall | RoomType::Stairs | RoomType::Shaft);
        let Some(room) = home.rooms.get(id).filter(|room| !is_certain(room)) else { continue };
        let message = describe_guess(room);
        let warning =
            PlanWarning { rule: PURPOSE_RULE.into(), subject: Some(id.clone()), message, ..Default::default() };
        store_warning(home, warning);
    }
    let has_heights = home.levels.values().all(|level| level.height_source.is_stated());
    for (rule, _) in
        [(HEIGHTS_RULE, has_heights), (NORTH_RULE, has_north)].into_iter().filter(|(_, is_stated)| !is_stated)
    {
        store_warning(home, PlanWarning { rule: rule.into(), ..Default::default() });
    }
}

/// `None` if `stored` is not an assumption, or once a person has replaced it.
pub(super) fn describe_assumption(checked: CheckedHome, stored: &PlanWarning) -> Option<OpenWarning> {
    let CheckedHome { home, plan, units } = checked;
    match stored.rule.as_str() {
        PURPOSE_RULE => {
            // The text changes with the room's name and with its purpose.
            let id = stored.subject.as_ref()?;
            let text = home.rooms.get(id).map(describe_guess).filter(|text| *text == stored.message)?;
            let fix = get_second_guess(checked.get_purpose(id)).map(|purpose| change_purpose(id, purpose));
            Some(OpenWarning::new(PURPOSE_RULE, text).with_room(plan.get_room(id)?).with_fix(fix))
        }
        HEIGHTS_RULE if home.levels.values().any(|level| !level.height_source.is_stated()) => {
            let [ceiling, door] =
                [DEFAULT_CEILING_MM, OpeningKind::Door.get_default_size().2].map(|it| units.format_length(it));
            Some(OpenWarning::new(
                HEIGHTS_RULE,
                format!("The plan gives no heights, so ceilings are {ceiling} and doors {door}."),
            ))
        }
        NORTH_RULE if home.settings.north == 0.0 => {
            Some(OpenWarning::new(NORTH_RULE, "No north arrow was found, so north is at the top."))
        }
        _ => None,
    }
}
