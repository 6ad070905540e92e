//! Noun phrases for the records of a layout, as used in messages.

use alcove_scene::OpeningKind;

use super::Layout;
use crate::{
    labels::{format_definite_name, format_room_part},
    plan::OpeningShape,
};

impl Layout {
    /// For example `the bedroom door`. An opening is named after the adjacent room with fewer doorways.
    pub fn describe_opening(&self, opening: &OpeningShape) -> String {
        if opening.entrance {
            return "the front door".into();
        }
        let noun = match opening.kind {
            OpeningKind::Window => "window",
            OpeningKind::Opening => "doorway",
            OpeningKind::Door | OpeningKind::DoubleDoor | OpeningKind::SlidingDoor => "door",
        };
        let count_doorways =
            |room: &str| self.plan().iter_room_openings(room).filter(|other| other.kind.is_passable()).count();
        match opening.rooms.iter().flatten().min_by_key(|room| count_doorways(room)) {
            Some(room) => format_room_part(self.get_room_name(room), noun),
            None => format!("the {noun}"),
        }
    }

    /// The noun phrase for the item, opening, room or wall with this `id`.
    pub fn describe_record(&self, id: &str) -> String {
        let item = self.get_item(id).map(|item| format_definite_name(&item.item.name));
        item.or_else(|| self.plan().get_opening(id).map(|opening| self.describe_opening(opening)))
            .or_else(|| self.building().rooms.get(id).map(|room| format_definite_name(&room.name)))
            .unwrap_or_else(|| "the wall".into())
    }
}
