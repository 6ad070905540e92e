//! Tools that check whether an item can be carried to its room.

use alcove_geometry::delivery::{
    BuildingAccess, CarryOrientation, DeliveryVerdict, PackingMode, PathFrame, UnmeasuredLength,
};
use alcove_scene::Kind;

use super::prelude::*;

/// The field of `check_delivery`'s error that lists the dimensions that nobody has stated.
pub const UNKNOWN_DIMENSIONS_FIELD: &str = "unknown";

/// Says whether a placed piece, a product or a bare size can be carried from the street to a room: fits, tight,
/// no_route, or unknown until you `measure`. It tries it on its side, on end, in parts and with doors off, and names the
/// limiting door, turn or ceiling and the centimetres to spare. It needs a stated size and a marked entrance,
/// and reports the lift and the building's stairs, each, if set_access has described them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct CheckDelivery {
    /// The room to reach. For a placed piece it defaults to the one it stands in.
    pub room: Option<String>,
    /// A placed piece's id or name.
    pub item: Option<String>,
    /// A product's id, from search_catalog.
    pub product: Option<String>,
    /// With `product`: its variant or colourway.
    pub variant: Option<String>,
    /// For a bare size: along its front.
    #[garde(range(min = 0.1, max = 2000.0))]
    pub width_cm: Option<f64>,
    /// For a bare size: from front to back.
    #[garde(range(min = 0.1, max = 2000.0))]
    pub depth_cm: Option<f64>,
    /// For a bare size: from the floor to its top.
    #[garde(range(min = 0.1, max = 2000.0))]
    pub height_cm: Option<f64>,
    /// For a bare size: what it is, which says how it comes apart. Without it, it is a rigid box.
    pub kind: Option<Kind>,
}

impl ToolInput for CheckDelivery {
    const NAME: &'static str = "check_delivery";
    type Output = CheckDeliveryOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckDeliveryOutput {
    pub verdict: DeliveryVerdict,
    pub room: Id,
    pub summary: String,
    pub limit: DeliveryBottleneckSummary,
    /// The margin in every dimension. Negative if the item is too large, and `None` if a turn blocks it.
    pub spare_cm: Option<Centimeters>,
    /// The unstated lengths that the answer depends on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub measure: Vec<UnmeasuredLength>,
    pub packing: PackingMode,
    pub carried: Option<CarryOrientation>,
    pub doors_off: bool,
    pub to_front_door: BuildingAccess,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lift: Option<BuildingAccessSummary>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stairs: Option<BuildingAccessSummary>,
    /// The poses along the route, for the page only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Option<Vec<PathFrame>>,
}

/// The door, turn or ceiling with the least margin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeliveryBottleneckSummary {
    pub name: String,
    pub id: Option<Id>,
    /// Its plan position in mm, for the page only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<[f64; 2]>,
}

/// The result for the building's lift or stairs alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BuildingAccessSummary {
    pub verdict: DeliveryVerdict,
    pub limit: String,
    pub spare_cm: Option<Centimeters>,
}

/// Describes the way in, for check_delivery: which door is the entrance, and the building's lift and stairs. What is
/// left out stays as it was. Ask the person for these; do not guess them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetAccess {
    /// The front door's id. It becomes the only entrance.
    pub entrance: Option<String>,
    /// The inside of the lift and its door.
    #[garde(dive)]
    pub lift: Option<LiftSize>,
    /// The building's stairs, where they are narrowest.
    #[garde(dive)]
    pub stairs: Option<StairsSize>,
    /// Set it to forget the lift.
    #[serde(default)]
    pub no_lift: bool,
    /// Set it to forget the stairs.
    #[serde(default)]
    pub no_stairs: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
pub struct LiftSize {
    /// Across the cabin.
    #[garde(range(min = 50.0, max = 600.0))]
    pub width_cm: f64,
    /// From the door to the back of the cabin.
    #[garde(range(min = 50.0, max = 600.0))]
    pub depth_cm: f64,
    /// From the cabin's floor to its ceiling.
    #[garde(range(min = 150.0, max = 600.0))]
    pub height_cm: f64,
    /// The door's clear width.
    #[garde(range(min = 40.0, max = 600.0))]
    pub door_width_cm: f64,
    /// The door's clear height.
    #[garde(range(min = 150.0, max = 600.0))]
    pub door_height_cm: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
pub struct StairsSize {
    /// Between the wall and the handrail.
    #[garde(range(min = 40.0, max = 600.0))]
    pub width_cm: f64,
    /// From the last step to the wall, where the stairs turn.
    #[garde(range(min = 40.0, max = 600.0))]
    pub landing_cm: f64,
    /// From the landing to whatever is above it.
    #[garde(range(min = 150.0, max = 1000.0))]
    pub headroom_cm: f64,
}

impl ToolInput for SetAccess {
    const NAME: &'static str = "set_access";
    type Output = SetAccessOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetAccessOutput {
    pub entrances: Vec<Id>,
    pub has_lift: bool,
    pub has_stairs: bool,
}
