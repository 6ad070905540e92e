//! A product shown as a ghost in a room.

use alcove_geometry::{delivery::DeliveryVerdict, layout::anchor::PlacementAnchor};

use crate::tools::{furnish::ItemOutput, prelude::*};

/// Shows a product as a ghost in a room, with the conflicts that it would bring and whether it can be carried in. The
/// home does not change until confirm_preview. With `replaces` it stands where that piece does. With neither room,
/// anchor nor replaces, it takes the place of the current preview. A blocked spot is shown too, with fits: false.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct PreviewInRoom {
    /// A product's id, from search_catalog.
    pub product: String,
    /// Its colourway or variant, by name.
    pub colorway: Option<String>,
    /// The room's id or name.
    pub room: Option<String>,
    /// Where, such as {"wall":"north"}. With none it finds a free spot.
    pub anchor: Option<PlacementAnchor>,
    /// The placed piece that it would replace.
    pub replaces: Option<String>,
}

impl ToolInput for PreviewInRoom {
    const NAME: &'static str = "preview_in_room";
    type Output = PreviewInRoomOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PreviewInRoomOutput {
    pub preview: ItemDetails,
    /// Whether its size is known and it causes no error.
    pub fits: bool,
    pub delivery: PreviewDeliverySummary,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Option<Id>,
    pub hint: String,
    pub conflicts: Vec<ConflictSummary>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_conflicts: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PreviewDeliverySummary {
    pub verdict: PreviewDeliveryVerdict,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PreviewDeliveryVerdict {
    Fits,
    Tight,
    NoRoute,
    /// The check lacks an input, which `detail` names.
    Unknown,
}

impl From<Option<DeliveryVerdict>> for PreviewDeliveryVerdict {
    fn from(verdict: Option<DeliveryVerdict>) -> Self {
        match verdict {
            Some(DeliveryVerdict::Fits) => Self::Fits,
            Some(DeliveryVerdict::Tight) => Self::Tight,
            Some(DeliveryVerdict::NoRoute) => Self::NoRoute,
            Some(DeliveryVerdict::Unknown) | None => Self::Unknown,
        }
    }
}

/// Turns the previewed ghost into a piece of the home, and takes away the piece that it replaces, as one step. If the
/// old piece was in the cart, the new one takes its place there. A ghost that overlaps something is refused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ConfirmPreview {
    /// Whether to put it in the cart as well.
    pub add_to_cart: Option<bool>,
}

impl ToolInput for ConfirmPreview {
    const NAME: &'static str = "confirm_preview";
    type Output = ItemOutput;
}

/// Drops the previewed ghost. The home stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
pub struct CancelPreview {}

impl ToolInput for CancelPreview {
    const NAME: &'static str = "cancel_preview";
    type Output = CancelPreviewOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CancelPreviewOutput {
    /// The id of the product that was previewed.
    pub cancelled: Option<String>,
}
