//! Tools for the surroundings and the sun.

use alcove_scene::{RoofShape, SiteKind, TreeSpecies};

use super::{build::PlanPoint, prelude::*};

/// Edits the surroundings, which show through the windows and cast shadows: neighbours, trees, hedges, streets, sloping
/// ground, a garden to furnish, and the home's own storey and roof. Place a thing by `side` and `distance_cm`, or by
/// `points`. A preset replaces the whole site. get_sunlight with `site` lists it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct EditSite {
    /// `set_home` sets the home's own height above the street, the storeys above it and its roof.
    pub action: SiteAction,
    /// The side of the home. `all` surrounds it with trees, a hedge or a fence.
    pub side: Option<SiteSide>,
    /// From the home to the thing's near edge, or to the trunks.
    #[garde(range(min = 0.0, max = 30000.0))]
    pub distance_cm: Option<f64>,
    /// Its height. For `shape_ground`, the rise on that side; negative falls. For `set_home`, the floor above the street.
    #[garde(range(min = -20000.0, max = 30000.0))]
    pub height_cm: Option<f64>,
    /// Along that side: of one building, or a row of trees or a hedge. Across, for a street or a slope.
    #[garde(range(min = 2.0, max = 50000.0))]
    pub width_cm: Option<f64>,
    /// Away from the home: of a building, a garden, or a grove of trees.
    #[garde(range(min = 20.0, max = 20000.0))]
    pub depth_cm: Option<f64>,
    /// Moves it along that side, to the right as seen from the home.
    #[garde(range(min = -30000.0, max = 30000.0))]
    pub offset_cm: Option<f64>,
    /// The number of trees, or of buildings in a row.
    #[garde(range(min = 1, max = 500))]
    pub count: Option<u32>,
    /// A building's storeys, instead of `height_cm`. For `set_home`, the storeys above the home.
    #[garde(range(max = 99))]
    pub storeys: Option<u32>,
    /// Pine, cypress and shrub are evergreen.
    pub species: Option<TreeSpecies>,
    /// Of a building, or of the home.
    pub roof: Option<RoofShape>,
    /// For `set_home`: whether the ground is paving, and not grass.
    pub paved: Option<bool>,
    /// For `apply_preset`.
    pub preset: Option<SitePreset>,
    /// An outline, a centre line, trunks, or a slope's start and end. With `count`, trees fill the line or outline.
    #[garde(length(min = 1, max = 500))]
    pub points: Option<Vec<PlanPoint>>,
    /// What to `update` or `remove`: an id, a kind such as `trees`, or `all`.
    pub id: Option<String>,
}

impl ToolInput for EditSite {
    const NAME: &'static str = "edit_site";
    type Output = EditSiteOutput;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SiteAction {
    #[default]
    AddBuilding,
    AddTrees,
    AddHedge,
    AddFence,
    AddStreet,
    AddGarden,
    ShapeGround,
    SetHome,
    ApplyPreset,
    Update,
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SiteSide {
    North,
    Northeast,
    East,
    Southeast,
    South,
    Southwest,
    West,
    Northwest,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SitePreset {
    CityStreet,
    Courtyard,
    Suburb,
    OpenCountry,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditSiteOutput {
    /// Those that were added or changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub features: Vec<SiteFeatureRow>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_features: usize,
    /// A new garden's terrace and lawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rooms: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub building: Option<HostBuildingRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SiteFeatureRow {
    pub id: Id,
    pub kind: SiteKind,
    pub side: SiteSide,
    pub distance_cm: Centimeters,
    #[serde(default, skip_serializing_if = "is_default")]
    pub height_cm: Centimeters,
    #[serde(default, skip_serializing_if = "is_default")]
    pub species: Option<TreeSpecies>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Option<usize>,
}

/// The building that the home is part of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HostBuildingRow {
    pub floor_above_street_cm: Centimeters,
    pub storeys_above: u32,
    pub roof: RoofShape,
}

/// Gives each room's and balcony's hours of direct sun on a date, and when they are, past the neighbours, trees and
/// storeys above. For one room it adds the 21st of every month, and a map of the floor. Times are on the clock of the
/// home's `place` (see update_home), or else solar.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetSunlight {
    /// A room's id or name. Leave it out for all of them.
    pub room: Option<String>,
    /// The month and the day, such as `06-21` or `2027-12-21`. It defaults to today.
    pub date: Option<String>,
    /// Lists the site's features instead.
    pub site: Option<bool>,
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetSunlight {
    const NAME: &'static str = "get_sunlight";
    type Output = GetSunlightOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetSunlightOutput {
    /// As `MM-DD`.
    pub date: String,
    /// The time zone and its offset on `date`, or else `solar`.
    pub clock: String,
    /// When the sun is up.
    pub daytime: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub room: Option<Id>,
    /// Of `room`, or else the time for which any room has sun.
    pub sun_hours: f64,
    /// Each as `HH:MM-HH:MM`.
    pub periods: Vec<String>,
    /// On the 21st of each month, from January.
    #[serde(default, skip_serializing_if = "is_default")]
    pub monthly_sun_hours: Vec<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor_map: Option<FloorMapRows>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rooms: Vec<RoomSunlightRow>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub building: Option<HostBuildingRow>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub features: Vec<SiteFeatureRow>,
    /// What the answer assumes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomSunlightRow {
    pub room: Id,
    pub sun_hours: f64,
    pub periods: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FloorMapRows {
    /// The top left corner.
    pub origin_cm: [Centimeters; 2],
    pub cell_cm: [Centimeters; 2],
    /// A digit for each cell: its hours of sun, rounded up, to at most 9. A space is outside the room.
    pub hours: Vec<String>,
}
