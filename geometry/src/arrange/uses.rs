//! What a caller may ask of a room: its uses and its focus.

use alcove_scene::{Id, RoomType};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something that people do in a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoomUse {
    Sleeping,
    Guests,
    Child,
    Tv,
    Conversation,
    Dining,
    Working,
    Nursery,
}

/// What the seats of a room face.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RoomFocus {
    Tv,
    /// Any window, or a door to a balcony.
    View,
    /// An opening, or an item, which then stays where it is.
    Record(Id),
}

impl RoomUse {
    /// The default uses of a room with `purpose`.
    pub fn get_defaults(purpose: RoomType) -> &'static [Self] {
        match purpose {
            RoomType::Living => &[Self::Tv],
            RoomType::LivingDining => &[Self::Tv, Self::Dining],
            RoomType::Dining => &[Self::Dining],
            RoomType::Bedroom => &[Self::Sleeping],
            RoomType::Child => &[Self::Child],
            RoomType::Guest => &[Self::Guests],
            RoomType::Office => &[Self::Working],
            RoomType::Studio => &[Self::Sleeping, Self::Tv, Self::Dining],
            _ => &[],
        }
    }

    pub(super) fn needs_bed(self) -> bool {
        matches!(self, Self::Sleeping | Self::Guests | Self::Child | Self::Nursery)
    }

    pub(super) fn needs_sofa(self) -> bool {
        matches!(self, Self::Tv | Self::Conversation)
    }
}
