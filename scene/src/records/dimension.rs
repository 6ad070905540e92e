//! Which of an item's dimensions were stated, and which only hold its kind's default.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Item, Mm, Size};

/// One of the three lengths of a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    Width,
    Depth,
    Height,
}

impl Dimension {
    pub const ALL: [Self; 3] = [Self::Width, Self::Depth, Self::Height];

    pub fn as_str(self) -> &'static str {
        ["width", "depth", "height"][self as usize]
    }

    /// `wide`, as in "200 cm wide".
    pub fn as_adjective(self) -> &'static str {
        ["wide", "deep", "high"][self as usize]
    }

    pub fn get_length(self, size: Size) -> Mm {
        [size.width, size.depth, size.height][self as usize]
    }

    /// The dimensions for which `lengths` (width, depth and height) holds `None`.
    pub fn list_missing<T>(lengths: [Option<T>; 3]) -> Vec<Self> {
        Self::ALL.into_iter().filter(|dimension| lengths[*dimension as usize].is_none()).collect()
    }
}

impl Item {
    /// Width, depth and height, with `None` for each that is in `unstated` and still equals the default
    /// of its kind or its design.
    pub fn get_stated_size(&self) -> [Option<Mm>; 3] {
        Dimension::ALL.map(|dimension| {
            let length = dimension.get_length(self.size);
            let defaults = [self.kind.get_default_size(), self.get_design().get_typical_size(self.kind)];
            let is_default =
                self.unstated.contains(&dimension) && defaults.iter().any(|size| dimension.get_length(*size) == length);
            (!is_default).then_some(length)
        })
    }
}
