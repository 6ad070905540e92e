//! Tools that create, list and configure homes.

use alcove_scene::Units;

use super::prelude::*;

pub const MAX_NEW_HOME_NAME_LENGTH: usize = 100;

/// Makes a new home: empty, from a template, or as a copy of another. If the name is taken it gets a number. It gives
/// the home's id and the address of its page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct CreateHome {
    /// What to call it.
    #[garde(length(chars, min = 1, max = MAX_NEW_HOME_NAME_LENGTH))]
    pub name: String,
    /// A template's id, such as `studio` or `two-bedroom`. It comes furnished.
    pub template: Option<String>,
    /// The id or name of a home to copy, without its history.
    pub copy_of: Option<String>,
    /// How its page shows lengths.
    pub units: Option<Units>,
}

impl ToolInput for CreateHome {
    const NAME: &'static str = "create_home";
    type Output = CreatedHome;
}

/// Lists the homes, the last used first, with the address of each one's page. Other tools take a home's id or name as
/// `home`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ListHomes {
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for ListHomes {
    const NAME: &'static str = "list_homes";
    type Output = ListHomesOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ListHomesOutput {
    pub homes: Vec<HomeRow>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HomeRow {
    pub id: String,
    pub name: String,
    pub rooms: usize,
    pub pieces: usize,
    pub url: String,
}

/// Changes what is true of the whole home: its name, the units that people see, where north lies, its place for the
/// sun, and whether every edit by an agent waits for the person's review. No geometry changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct UpdateHome {
    /// The home's new name.
    #[garde(length(chars, min = 1, max = 100))]
    pub name: Option<String>,
    /// How lengths are shown to people. Tools always take centimetres.
    pub units: Option<Units>,
    /// Where north lies, in degrees clockwise from the top of the plan.
    #[garde(range(min = -360.0, max = 360.0))]
    pub north: Option<f64>,
    /// Degrees north of the equator. Negative is south.
    #[garde(range(min = -90.0, max = 90.0))]
    pub latitude: Option<f64>,
    /// A city such as `Lisbon`, or coordinates. Times then follow its clock, with summer time. `none` returns to solar time.
    pub place: Option<String>,
    /// Degrees east of Greenwich, instead of `place`.
    #[garde(range(min = -180.0, max = 180.0))]
    pub longitude: Option<f64>,
    /// An IANA name such as `Europe/Lisbon`. It defaults to that of the nearest city.
    pub time_zone: Option<String>,
    /// Whether agents' edits become proposals.
    pub review_everything: Option<bool>,
}

impl ToolInput for UpdateHome {
    const NAME: &'static str = "update_home";
    type Output = UpdateHomeOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UpdateHomeOutput {
    pub name: String,
    pub units: Units,
    pub north: f64,
    pub latitude: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub longitude: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub time_zone: Option<String>,
    pub review_everything: bool,
}
