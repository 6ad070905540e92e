//! What the kind and the proportions of a bathroom fixture imply.

use crate::{Item, Kind};

impl Kind {
    /// Whether it is a bathroom fixture that is connected to a waste pipe.
    pub fn has_bathroom_drain(self) -> bool {
        matches!(self, Self::Toilet | Self::Sink | Self::Bathtub | Self::Shower | Self::Washer)
    }
}

impl Item {
    /// Whether it is a grab rail that swings down beside a toilet. It is stored raised, and so is deeper than it is wide.
    pub fn is_drop_down_rail(&self) -> bool {
        self.kind == Kind::GrabRail && self.size.depth > self.size.width
    }
}
