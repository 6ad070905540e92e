use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_default;

/// Who lives in the home.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Household {
    /// The first two are a couple, who share a bed.
    pub adults: u32,
    /// Each child's age in years.
    #[serde(default, skip_serializing_if = "is_default")]
    pub child_ages: Vec<u32>,
    /// How many desks they need.
    #[serde(default, skip_serializing_if = "is_default")]
    pub desks: u32,
    /// Whether one of the adults uses a wheelchair.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wheelchair: bool,
}

/// A couple, which is assumed while a home stores no household.
impl Default for Household {
    fn default() -> Self {
        Self { adults: 2, child_ages: Vec::new(), desks: 0, wheelchair: false }
    }
}
