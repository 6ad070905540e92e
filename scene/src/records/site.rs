//! The surroundings of a home, and its position on the globe.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{Mm, Point, is_default};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum SiteKind {
    #[default]
    Building,
    Trees,
    Hedge,
    Fence,
    Street,
    Slope,
}

impl SiteKind {
    pub fn as_str(self) -> &'static str {
        ["building", "trees", "hedge", "fence", "street", "slope"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum TreeSpecies {
    #[default]
    Lime,
    Oak,
    Birch,
    Cherry,
    Pine,
    Cypress,
    Shrub,
}

impl TreeSpecies {
    pub fn as_str(self) -> &'static str {
        ["lime", "oak", "birch", "cherry", "pine", "cypress", "shrub"][self as usize]
    }

    pub fn is_deciduous(self) -> bool {
        matches!(self, Self::Lime | Self::Oak | Self::Birch | Self::Cherry)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum RoofShape {
    #[default]
    Flat,
    Gable,
    Hip,
}

impl RoofShape {
    pub fn as_str(self) -> &'static str {
        ["flat", "gable", "hip"][self as usize]
    }
}

/// One thing around the home. It stands on the ground, and belongs to no level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SiteFeature {
    pub kind: SiteKind,
    /// A building's outline, each tree's trunk, the centre line of a hedge, fence or street, or the two ends of a slope.
    pub points: Vec<Point>,
    /// Above the ground, and for a building to its eaves. A slope rises by this from its first point to its second.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Mm,
    /// Of a tree's crown, a hedge, a fence or a street with its pavements.
    #[serde(default, skip_serializing_if = "is_default")]
    pub width: Mm,
    #[serde(default, skip_serializing_if = "is_default")]
    pub species: TreeSpecies,
    #[serde(default, skip_serializing_if = "is_default")]
    pub roof: RoofShape,
}

/// How the home stands on its site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SiteSettings {
    /// From the street to the floor at elevation 0.
    pub floor_height: Mm,
    /// Other people's storeys over the home. They repeat its outline and its balconies.
    pub storeys_above: u32,
    pub roof: RoofShape,
    /// Whether the ground is paving, and not grass.
    pub paved: bool,
}

/// With the latitude, the place whose clock the sun follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// A city, or empty for bare coordinates.
    pub name: String,
    /// Degrees east of Greenwich.
    pub longitude: f64,
    /// An IANA name, such as `Europe/Lisbon`.
    pub time_zone: String,
    /// The year of `utc_offsets`.
    pub year: i32,
    /// Each day of the year on which the clock changes, from day 1, with the minutes that it is then ahead of UTC.
    pub utc_offsets: Vec<(i32, i32)>,
}

impl Location {
    pub fn get_utc_offset_minutes(&self, day: u16) -> i32 {
        self.utc_offsets.iter().rfind(|(first_day, _)| *first_day <= day.into()).map_or(0, |(_, minutes)| *minutes)
    }
}
