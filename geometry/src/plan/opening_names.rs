//! What a door or a window is called in a message.

use alcove_scene::Home;

use crate::{labels::format_definite_name, plan::OpeningShape};

impl OpeningShape {
    /// Such as "the front door", "the door between the hall and the study" or "the outside window of bedroom 2".
    pub fn format_name(&self, home: &Home) -> String {
        let rooms = self.rooms.iter().flatten().filter_map(|id| home.rooms.get(id));
        let (names, noun): (Vec<_>, _) =
            (rooms.map(|room| format_definite_name(&room.name)).collect(), self.kind.get_label());
        match &names[..] {
            _ if self.entrance && home.openings.values().filter(|it| it.entrance).count() == 1 => {
                "the front door".into()
            }
            [first, second] => format!("the {noun} between {first} and {second}"),
            [room] => format!("the outside {noun} of {room}"),
            _ => format!("the {noun}"),
        }
    }
}
