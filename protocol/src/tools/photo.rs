//! Tools for photographs and their cameras.

use std::str::FromStr;

use super::{
    export::{InlineImage, parse_enum_value},
    prelude::*,
};
use crate::error::ToolError;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PhotoQuality {
    Draft,
    #[default]
    Standard,
    High,
}

impl PhotoQuality {
    pub fn as_str(self) -> &'static str {
        ["draft", "standard", "high"][self as usize]
    }
}

impl FromStr for PhotoQuality {
    type Err = ToolError;

    fn from_str(text: &str) -> Result<Self, ToolError> {
        parse_enum_value("quality", text.trim(), &[Self::Draft, Self::Standard, Self::High], Self::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum CameraAnchor {
    Name(String),
    Position(PlanPosition),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanPosition {
    pub x_cm: f64,
    pub y_cm: f64,
}

/// Takes a photograph with true sunlight, lamps and reflections, with no page open. Alcove finds the room's best
/// viewpoint unless told otherwise. A draft takes about a second: use it to check your work. Other qualities are slower
/// and are kept in the gallery. Over MCP the picture comes with the result; otherwise open `url`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct RenderView {
    /// The room's id or name. Default: the main room.
    pub room: Option<String>,
    /// Where the camera is: a piece, door or window, or a position.
    pub from: Option<CameraAnchor>,
    /// What it faces: the same, or a room, or a compass point.
    pub toward: Option<CameraAnchor>,
    /// A saved view, `dollhouse`, `current` (the open page's), or `2` to `4` for the room's next best viewpoints.
    pub view: Option<String>,
    /// Such as `17:30`, `morning` or `night`. Default: 15:00.
    pub time: Option<String>,
    /// Such as `12-21`. Default: the equinox.
    pub date: Option<String>,
    /// Default: `draft`.
    pub quality: Option<PhotoQuality>,
    /// Pixels, from 64 to 4096.
    pub width: Option<u32>,
    /// A 360° picture. Those in the gallery link up as a tour.
    pub panorama: Option<bool>,
}

impl ToolInput for RenderView {
    const NAME: &'static str = "render_view";
    type Output = RenderViewOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RenderViewOutput {
    pub url: String,
    pub room: Option<Id>,
    pub camera: CameraRow,
    pub width: u32,
    pub height: u32,
    /// Only MCP delivers it, as an image block.
    pub image: Option<InlineImage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CameraRow {
    pub x_cm: Centimeters,
    pub y_cm: Centimeters,
    pub height_cm: Centimeters,
    /// Degrees clockwise from looking up the plan.
    pub heading: f64,
}

impl From<&alcove_scene::Viewpoint> for CameraRow {
    fn from(viewpoint: &alcove_scene::Viewpoint) -> Self {
        let [x_cm, y_cm, height_cm] = [viewpoint.at.0, viewpoint.at.1, viewpoint.height].map(Centimeters::from_mm);
        Self { x_cm, y_cm, height_cm, heading: viewpoint.yaw.rem_euclid(360.0).round() }
    }
}

/// Saves a camera in the home under a name, for `view` in render_view. With only `name`, it saves the open page's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct SaveView {
    /// An existing name replaces that view.
    pub name: String,
    /// As in render_view.
    pub room: Option<String>,
    /// As in render_view.
    pub from: Option<CameraAnchor>,
    /// As in render_view.
    pub toward: Option<CameraAnchor>,
    /// As in render_view.
    pub view: Option<String>,
    /// Removes the view instead.
    pub remove: Option<bool>,
}

impl ToolInput for SaveView {
    const NAME: &'static str = "save_view";
    type Output = SaveViewOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SaveViewOutput {
    pub view: Id,
    /// Absent if the view was removed.
    #[serde(skip_serializing_if = "is_default")]
    pub camera: Option<CameraRow>,
}

/// Lists the saved views, and the gallery's photographs from the newest. One is `outdated` if what it shows has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetPhotos {
    /// From the previous page.
    pub cursor: Option<u32>,
}

impl ToolInput for GetPhotos {
    const NAME: &'static str = "get_photos";
    type Output = GetPhotosOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetPhotosOutput {
    /// Their names.
    pub views: Vec<String>,
    pub photos: Vec<PhotoRow>,
    /// Present if the gallery has a panorama.
    #[serde(skip_serializing_if = "is_default")]
    pub tour_url: Option<String>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PhotoRow {
    pub name: String,
    pub url: String,
    pub outdated: bool,
}

/// Deletes a photograph from the gallery. It cannot be undone, so delete only what the person has asked you to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct DeletePhoto {
    /// Its `url`, from render_view or get_photos, or its name if no other has it.
    pub photo: String,
}

impl ToolInput for DeletePhoto {
    const NAME: &'static str = "delete_photo";
    type Output = DeletePhotoOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeletePhotoOutput {
    /// Its name.
    pub deleted: String,
    pub photos_left: usize,
}
