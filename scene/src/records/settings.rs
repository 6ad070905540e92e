use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Annotation, Household, Mm, Money, PlanWarning, Rate, Size, Units, is_default};

/// What is true of the home as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HomeSettings {
    pub name: String,
    /// Where north lies, in degrees clockwise from the top of the plan.
    #[serde(default, skip_serializing_if = "is_default")]
    pub north: f64,
    /// What was missing, assumed or contradictory in the plan that the home was imported from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub import_warnings: Vec<PlanWarning>,
    /// Degrees north of the equator, for the sun.
    pub latitude: f64,
    /// Without one, times of day are solar.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<crate::Location>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub site: crate::SiteSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub units: Units,
    #[serde(default, skip_serializing_if = "is_default")]
    pub accessibility: Accessibility,
    #[serde(default, skip_serializing_if = "is_default")]
    pub household: Option<Household>,
    /// The palette last applied to the whole home.
    #[serde(default, skip_serializing_if = "is_default")]
    pub palette: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<Money>,
    /// Whether every edit by an agent waits for the person's approval.
    #[serde(default, skip_serializing_if = "is_default")]
    pub review_everything: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub access: DeliveryAccess,
    /// The rates of materials and work that differ from the defaults.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rates: Vec<Rate>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub annotations: Vec<Annotation>,
}

/// Which set of clearances the checks use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Accessibility {
    #[default]
    Off,
    Wheelchair,
    Ada,
    PartM,
    Din,
}

/// The way from the street to the front door, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeliveryAccess {
    #[serde(default, skip_serializing_if = "is_default")]
    pub lift: Option<Lift>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stairs: Option<Stairwell>,
}

/// The building's lift.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lift {
    pub cabin: Size,
    pub door_width: Mm,
    pub door_height: Mm,
}

/// The building's stairs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stairwell {
    pub width: Mm,
    /// The depth of the landing where the stairs turn.
    pub landing: Mm,
    pub headroom: Mm,
}

/// A warning that the person has seen and accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DismissedWarning {
    /// Which conflict.
    pub conflict: String,
    /// A summary of its cause. The warning returns when this no longer matches.
    pub cause: String,
}
