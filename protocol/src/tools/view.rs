//! Tools that change what a tab shows.

use super::prelude::*;
use crate::modes::{EditorMode, ViewKind};

/// Points something out to the person: the open page selects a piece, room, door, window or wall, and moves its camera
/// there. The home does not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct FocusObject {
    /// The id or name of what to show, or `selected`.
    pub object: String,
}

impl ToolInput for FocusObject {
    const NAME: &'static str = "focus_object";
    type Output = FocusObjectOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FocusObjectOutput {
    pub focused: Id,
}

/// Switches the open page between `furnish`, in which it starts, `build` and `shop`. In a page, the tools for walls,
/// rooms, doors, windows, templates and floor plans are offered only in build mode. The home does not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetMode {
    /// `build` for the structure, `furnish` for the furniture, or `shop` for the cart.
    pub mode: EditorMode,
}

impl ToolInput for SetMode {
    const NAME: &'static str = "set_mode";
    type Output = SetModeOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetModeOutput {
    pub mode: EditorMode,
}

/// Sets the light in the open page's 3D view. The sun follows the home's north and place, and after dark the lamps
/// light the rooms. Times are on that place's clock, or solar without one. The home does not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetTimeOfDay {
    /// Such as `17:30` or `5 pm`, or one of dawn, morning, noon, afternoon, dusk, evening and night.
    pub time: String,
    /// The month and the day, such as `12-21` or `2027-06-21`. Leave it out to keep the present one.
    pub date: Option<String>,
}

impl ToolInput for SetTimeOfDay {
    const NAME: &'static str = "set_time_of_day";
    type Output = SetTimeOfDayOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetTimeOfDayOutput {
    /// As `HH:MM`.
    pub time: String,
    pub day_of_year: Option<u16>,
}

/// Changes what the person sees in the open page: the 3D dollhouse, the dimensioned plan, or a walk at eye height. It
/// shows a whole level, or goes to one room. The home does not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SetView {
    /// The kind of view. Leave it out to keep the present one.
    pub view: Option<ViewKind>,
    /// The id or name of a room to fill the view, or to stand in.
    pub room: Option<String>,
    /// The id or name of a level. A room brings its own.
    pub level: Option<String>,
    /// Where the 3D camera looks, in degrees clockwise from up the plan. With only the angles, it keeps its subject.
    #[garde(range(min = -360.0, max = 360.0))]
    pub heading: Option<f64>,
    /// How far it looks down, in degrees. The dollhouse takes 8 to 89, and a walk -51 to 63; others go to the nearest.
    #[garde(range(min = -90.0, max = 90.0))]
    pub tilt: Option<f64>,
}

impl ToolInput for SetView {
    const NAME: &'static str = "set_view";
    type Output = SetViewOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetViewOutput {
    pub view: Option<ViewKind>,
    pub level: Id,
    pub room: Option<Id>,
}

/// Asks the person to share the home. It opens the Share dialog in their page, and gives an address that opens it too.
/// Only they can make a link, to view or to edit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
pub struct RequestShare {}

impl ToolInput for RequestShare {
    const NAME: &'static str = "request_share";
    type Output = RequestShareOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RequestShareOutput {
    /// Whether an open page now shows the dialog.
    pub opened: bool,
    pub url: String,
    pub hint: String,
}
