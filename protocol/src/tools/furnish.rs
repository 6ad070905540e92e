//! Tools that add, move and remove furniture.

use alcove_geometry::layout::anchor::PlacementAnchor;
use alcove_scene::{Kind, ShapeForm};

use super::prelude::*;

/// Where a piece should go: by an anchor, or at exact coordinates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct PositionParameters {
    /// The room's id or name. It may be left out if the anchor implies it.
    pub room: Option<String>,
    /// Where, in relation to the room's walls and contents. It shifts up to 60 cm to find room.
    pub anchor: Option<PlacementAnchor>,
    /// Instead of an anchor: the exact centre, rightwards on the plan.
    #[garde(range(min = -2e5, max = 2e5))]
    pub x_cm: Option<f64>,
    /// Instead of an anchor: the exact centre, downwards on the plan.
    #[garde(range(min = -2e5, max = 2e5))]
    pub y_cm: Option<f64>,
    /// Degrees clockwise. At 0 its back is towards the top of the plan.
    #[garde(range(min = -3600.0, max = 3600.0))]
    pub angle: Option<f64>,
    /// With coordinates: the piece that it stands on, or the wall that it hangs on.
    pub host: Option<String>,
    /// From the floor to its underside. It hangs a TV or a shelf on the wall.
    #[garde(range(min = 0.0, max = 1000.0))]
    pub bottom_cm: Option<f64>,
    /// With coordinates: the level's id or name.
    pub level: Option<String>,
    /// Whether the room's other furniture gives way, and is arranged afresh around this piece. Locked pieces stay.
    pub rearrange: Option<bool>,
}

impl PositionParameters {
    pub fn is_exact(&self) -> bool {
        self.x_cm.is_some() || self.y_cm.is_some()
    }
}

/// The output of a tool that adds or changes one item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ItemOutput {
    pub item: Option<ItemDetails>,
    /// How the result differs from the request.
    #[serde(skip_serializing_if = "is_default")]
    pub note: Option<String>,
}

/// Adds one piece to a room: a catalogue product, a piece of a given kind and size (one that the household owns, or a
/// fixture), or a copy. Say where with an anchor, such as {"wall":"north","facing":"window-1"}; with none it finds a
/// free spot. A placement that would overlap, leave the room or stop a door is refused, with what would work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct PlaceFurniture {
    /// A product's id, from search_catalog.
    pub product: Option<String>,
    /// The product's colourway or variant, by name.
    pub colorway: Option<String>,
    /// Instead of a product: what the piece is.
    pub kind: Option<Kind>,
    /// Instead of a product: the placed piece to copy.
    pub copy_of: Option<String>,
    /// What to call it.
    #[garde(length(chars, min = 1, max = 120))]
    pub name: Option<String>,
    /// With `kind`: along its front. Each size defaults to the usual one.
    #[garde(range(min = 0.5, max = 2000.0))]
    pub width_cm: Option<f64>,
    /// With `kind`: from front to back.
    #[garde(range(min = 0.5, max = 2000.0))]
    pub depth_cm: Option<f64>,
    /// With `kind`: from underside to top.
    #[garde(range(min = 0.1, max = 1000.0))]
    pub height_cm: Option<f64>,
    /// With `kind`: its design by name, such as bunk, sofa bed or outdoor.
    pub design: Option<String>,
    /// With `kind`: its outline.
    pub form: Option<ShapeForm>,
    /// Whether the household has it already, so that it stays out of costs.
    pub owned: Option<bool>,
    #[serde(flatten)]
    #[garde(dive)]
    pub position: PositionParameters,
}

impl ToolInput for PlaceFurniture {
    const NAME: &'static str = "place_furniture";
    type Output = ItemOutput;
}

/// Moves or turns a placed piece, with whatever stands on it and its chairs or bedside tables.
/// Say where with an anchor, such as {"wall":"east"} or
/// {"next_to":"sofa-1","side":"left"}; with another room; with a shift or a turn; or with exact coordinates. A move that
/// would overlap, leave the room or stop a door is refused, with what would work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct MoveFurniture {
    /// The piece's id or name, or `selected`.
    pub item: String,
    #[serde(flatten)]
    #[garde(dive)]
    pub position: PositionParameters,
    /// Shifts it rightwards on the plan. Negative is leftwards.
    #[garde(range(min = -1e5, max = 1e5))]
    pub dx_cm: Option<f64>,
    /// Shifts it downwards on the plan. Negative is upwards.
    #[garde(range(min = -1e5, max = 1e5))]
    pub dy_cm: Option<f64>,
    /// Turns it by this many degrees clockwise.
    #[garde(range(min = -3600.0, max = 3600.0))]
    pub turn: Option<f64>,
    /// Instead of a position: the piece to change places with.
    pub swap_with: Option<String>,
    /// Whether its chairs, pendant, bedside tables, rug or coffee table stay behind, as they do with exact coordinates.
    pub alone: Option<bool>,
}

impl ToolInput for MoveFurniture {
    const NAME: &'static str = "move_furniture";
    type Output = ItemOutput;
}

/// Changes a placed piece's width, depth or height. Its back stays where it is, so a piece against a wall stays against
/// it, and it shifts to stay in its room. A size that would overlap, be too large for the room or stop a door is
/// refused. A shop's product that is resized is no longer that product, and loses its price.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ResizeFurniture {
    /// The piece's id or name, or `selected`.
    pub item: String,
    /// Along its front.
    #[garde(range(min = 0.5, max = 2000.0))]
    pub width_cm: Option<f64>,
    /// From front to back.
    #[garde(range(min = 0.5, max = 2000.0))]
    pub depth_cm: Option<f64>,
    /// From underside to top.
    #[garde(range(min = 0.1, max = 1000.0))]
    pub height_cm: Option<f64>,
    /// Scales the width and the depth, where those are not given: 110 is a tenth larger, and 90 a tenth smaller.
    #[garde(range(min = 5.0, max = 1000.0))]
    pub percent: Option<f64>,
    /// Whether to start from the product's own size, or for a piece that is no product from the usual size of its kind.
    pub reset: Option<bool>,
    /// Its new centre, rightwards on the plan, if the back need not stay.
    #[garde(range(min = -2e5, max = 2e5))]
    pub x_cm: Option<f64>,
    /// Its new centre, downwards on the plan.
    #[garde(range(min = -2e5, max = 2e5))]
    pub y_cm: Option<f64>,
}

impl ToolInput for ResizeFurniture {
    const NAME: &'static str = "resize_furniture";
    type Output = ItemOutput;
}

/// Renames a placed piece, locks or unlocks it, marks it as owned, or changes its form or design. A locked piece cannot
/// be moved or resized, and arranging leaves it where it is. An owned piece stays out of costs and the cart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct UpdateItem {
    /// The piece's id or name, or `selected`.
    pub item: String,
    /// What to call it.
    #[garde(length(chars, min = 1, max = 120))]
    pub name: Option<String>,
    /// Whether it must stay where it is.
    pub locked: Option<bool>,
    /// Whether the household has it already.
    pub owned: Option<bool>,
    /// Its outline within its size. Left and right are as seen from in front.
    pub form: Option<ShapeForm>,
    /// Its design by name, such as slim or rolled arms. An unknown name lists those of its kind.
    pub design: Option<String>,
    /// Instead of `design`: its number, from 0.
    pub style: Option<u8>,
    /// A fitted cupboard's doors.
    pub doors: Option<alcove_scene::StorageDoors>,
    /// What its bays hold, from the left.
    #[garde(length(max = super::bathroom::MAX_STORAGE_CONTENT_COUNT))]
    #[serde(default, skip_serializing_if = "is_default")]
    pub contents: Vec<alcove_scene::StorageContents>,
    /// Whether to show it open.
    pub open: Option<bool>,
}

impl ToolInput for UpdateItem {
    const NAME: &'static str = "update_item";
    type Output = ItemOutput;
}

/// Takes pieces out of the home. What stood on them is put down on the floor. The person is asked first if a piece is
/// locked or owned, or if more than three were placed by someone else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
pub struct RemoveFurniture {
    /// The pieces' ids or names, or `selected`.
    #[garde(length(min = 1, max = 2000))]
    pub items: Vec<String>,
}

impl ToolInput for RemoveFurniture {
    const NAME: &'static str = "remove_furniture";
    type Output = RemoveFurnitureOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RemoveFurnitureOutput {
    pub pieces_left: usize,
    pub removed: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_removed: usize,
    /// The items that stood on a removed one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub put_on_floor: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_put_on_floor: usize,
}

/// Takes all the furniture out of one room. Fixtures stay, and so do locked and owned pieces unless `everything` is
/// set. The person is asked first if more than three pieces were placed by someone else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ClearRoom {
    /// The room's id or name.
    pub room: String,
    /// Whether locked and owned pieces go too.
    #[serde(default)]
    pub everything: bool,
}

impl ToolInput for ClearRoom {
    const NAME: &'static str = "clear_room";
    type Output = ClearFurnitureOutput;
}

/// Takes all the furniture out of every room. Walls and fixtures stay, and so do locked and owned pieces unless
/// `everything` is set. The person is asked first if more than three pieces were placed by someone else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ClearHome {
    /// Whether locked and owned pieces go too.
    #[serde(default)]
    pub everything: bool,
}

impl ToolInput for ClearHome {
    const NAME: &'static str = "clear_home";
    type Output = ClearFurnitureOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClearFurnitureOutput {
    pub removed: usize,
    pub kept_locked_or_owned: usize,
    pub hint: String,
}

/// Puts back the pieces that the last clearing or removal took away, each where it stood. Unlike undo it keeps whatever
/// has been done since, and reports any conflict with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct RestoreFurniture {
    /// Only this room's pieces.
    pub room: Option<String>,
    /// The receipt of the removal, if not the last one.
    pub receipt: Option<u64>,
}

impl ToolInput for RestoreFurniture {
    const NAME: &'static str = "restore_furniture";
    type Output = RestoreFurnitureOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RestoreFurnitureOutput {
    pub restored: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_restored: usize,
}

/// An entry of `free_spans` in the error for a blocked placement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FreeSpan {
    pub wall: String,
    pub from_cm: Centimeters,
    pub length_cm: Centimeters,
}
