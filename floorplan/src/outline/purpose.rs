//! Determines an imported room's purpose from its type, name or contents.

use alcove_geometry::{Plan, arrange::infer_imported_purposes};
use alcove_scene::{Home, Id, RoomType};

use super::OutlineRoom;
use crate::vocabulary::parse_purpose;

impl OutlineRoom {
    pub(crate) fn set_purpose(&mut self, purpose: RoomType) {
        self.kind = serde_json::json!(purpose).as_str().map(str::to_owned);
    }
}

pub(crate) fn get_stated_purpose(room: &OutlineRoom) -> RoomType {
    [&room.kind, &room.name].into_iter().flatten().find_map(|text| parse_purpose(text)).unwrap_or_default()
}

/// Infers a purpose for each room in `unknown`.
pub(super) fn infer_missing_purposes(home: &Home, plan: &Plan, unknown: &[Id]) -> Vec<(Id, RoomType)> {
    let guesses = infer_imported_purposes(home, plan).into_iter();
    guesses.filter(|guess| unknown.contains(&guess.room)).map(|guess| (guess.room, guess.purpose)).collect()
}
