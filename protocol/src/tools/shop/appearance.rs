//! A user's own model or picture.

use crate::tools::{furnish::ItemOutput, prelude::*};

/// Shows the person's own file: a GLB model on any piece, or a picture in a frame, on a rug or across a wall.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetAppearance {
    /// The piece's id or name.
    pub item: Option<String>,
    /// With `wall`: the room's id or name.
    pub room: Option<String>,
    /// In place of `item`: the wall to cover, such as north.
    pub wall: Option<String>,
    /// A GLB, PNG, JPEG or WebP in base64. Without it the piece goes back to its design.
    pub file: Option<String>,
}

impl ToolInput for SetAppearance {
    const NAME: &'static str = "set_appearance";
    type Output = ItemOutput;
}
