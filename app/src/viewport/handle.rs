//! The interactive marks, and their encoding in the `data-handle` attribute.

use alcove_geometry::primitives::strip::ItemSide;
use alcove_scene::Id;

const SIDES: [(ItemSide, &str); 4] =
    [(ItemSide::Left, "left"), (ItemSide::Right, "right"), (ItemSide::Front, "front"), (ItemSide::Behind, "back")];

/// What a press on a mark acts on.
#[derive(Clone, Debug, PartialEq)]
pub enum OverlayHandle {
    /// Rotates the selected item.
    Rotate,
    /// Moves one side of the selected item.
    Resize(ItemSide),
    /// Opens a field for the selected item's gap with this index.
    Gap(usize),
    /// Moves a corner of the selected wall.
    Corner(Id),
    /// Opens a field for the length of the side of `room` called `run`.
    WallLength { room: Id, run: String },
}

impl OverlayHandle {
    pub fn to_attribute(&self) -> String {
        match self {
            Self::Rotate => "turn".into(),
            Self::Resize(flank) => {
                format!("side-{}", SIDES.iter().find(|(side, _)| side == flank).map_or("", |(_, name)| name))
            }
            Self::Gap(index) => format!("gap-{index}"),
            Self::Corner(id) => format!("corner:{id}"),
            Self::WallLength { room, run } => format!("length:{run}:{room}"),
        }
    }

    pub fn from_attribute(attribute: &str) -> Option<Self> {
        match attribute.split_once(['-', ':']).unwrap_or((attribute, "")) {
            ("turn", _) => Some(Self::Rotate),
            ("side", name) => SIDES.iter().find(|(_, other)| *other == name).map(|(flank, _)| Self::Resize(*flank)),
            ("gap", index) => index.parse().ok().map(Self::Gap),
            ("corner", id) => Some(Self::Corner(id.into())),
            ("length", rest) => {
                rest.split_once(':').map(|(run, room)| Self::WallLength { room: room.into(), run: run.into() })
            }
            _ => None,
        }
    }
}
