//! Tools that return an image of the home, or a link to an exported file.

use std::str::FromStr;

use super::prelude::*;
use crate::error::ToolError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Outline,
    Alcove,
    Svg,
    Pdf,
    Dxf,
    Glb,
    Csv,
    Board,
    Png,
    Usdz,
    Photo,
    Panorama,
    Drawings,
    Quantities,
}

impl ExportFormat {
    pub const ALL: [Self; 14] = [
        Self::Outline,
        Self::Alcove,
        Self::Svg,
        Self::Pdf,
        Self::Dxf,
        Self::Glb,
        Self::Csv,
        Self::Board,
        Self::Png,
        Self::Usdz,
        Self::Photo,
        Self::Panorama,
        Self::Drawings,
        Self::Quantities,
    ];

    pub fn as_str(self) -> &'static str {
        [
            "outline",
            "alcove",
            "svg",
            "pdf",
            "dxf",
            "glb",
            "csv",
            "board",
            "png",
            "usdz",
            "photo",
            "panorama",
            "drawings",
            "quantities",
        ][self as usize]
    }
}

impl FromStr for ExportFormat {
    type Err = ToolError;

    fn from_str(text: &str) -> Result<Self, ToolError> {
        parse_enum_value("format", text.trim().trim_start_matches('.'), &Self::ALL, Self::as_str)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PaperFormat {
    A4,
    A3,
    A2,
    A1,
    A0,
    Letter,
    Tabloid,
}

impl PaperFormat {
    pub const ALL: [Self; 7] = [Self::A4, Self::A3, Self::A2, Self::A1, Self::A0, Self::Letter, Self::Tabloid];

    /// The display name. The serialized form is its lower case.
    pub fn as_str(self) -> &'static str {
        ["A4", "A3", "A2", "A1", "A0", "Letter", "Tabloid"][self as usize]
    }
}

impl FromStr for PaperFormat {
    type Err = ToolError;

    fn from_str(text: &str) -> Result<Self, ToolError> {
        parse_enum_value("paper", text.trim(), &Self::ALL, Self::as_str)
    }
}

/// Returns the one of `choices` whose name is `text`, ignoring case.
pub(super) fn parse_enum_value<T: Copy>(
    parameter: &str,
    text: &str,
    choices: &[T],
    as_str: fn(T) -> &'static str,
) -> Result<T, ToolError> {
    choices.iter().copied().find(|choice| as_str(*choice).eq_ignore_ascii_case(text)).ok_or_else(|| {
        let names: Vec<_> = choices.iter().copied().map(as_str).collect();
        ToolError::invalid_parameter(parameter, &format!("be one of {}", names.join(", ")), text, "")
    })
}

/// Gives a link that downloads the home as it is then. `pdf` is a dimensioned plan to print at a true scale; `svg`,
/// `png` and `dxf` (for CAD) are the same plan; `glb` and `usdz` (Apple AR) are 3D models; `drawings` is a
/// builder's set; `quantities` lists materials; `csv` is the shopping list; `board` is the design board; `alcove` is a
/// backup; `outline` is plain JSON geometry; `photo` and `panorama` are as in render_view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetExportLink {
    /// The kind of file.
    pub format: ExportFormat,
    /// Only this room, by id or name.
    pub room: Option<String>,
    /// Only this level, by id or name.
    pub level: Option<String>,
    /// For pdf and svg: 100 means 1:100. Without it, 1:50 for svg, and for pdf the largest scale that fits the paper.
    pub scale: Option<u32>,
    /// For pdf. Without it, A4 (Letter in feet and inches), or larger if `scale` needs it.
    pub paper: Option<PaperFormat>,
}

impl ToolInput for GetExportLink {
    const NAME: &'static str = "get_export_link";
    type Output = GetExportLinkOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetExportLinkOutput {
    pub format: ExportFormat,
    pub url: String,
    /// The denominator of the scale that a PDF or SVG will have.
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<u32>,
    /// The paper that a PDF will have.
    #[serde(skip_serializing_if = "is_default")]
    pub paper: Option<PaperFormat>,
}

/// Draws the plan as a PNG, for an agent that can see: rooms with their sizes, every piece, door and window tagged with
/// its id, and rulers in the x_cm and y_cm that other tools take. A picture of one room also names its walls. Over MCP
/// the picture comes with the result; otherwise open `url`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetPlanImage {
    /// One room's id or name, for a closer look. Without it, the whole level.
    pub room: Option<String>,
    /// The level's id or name. Without it, the one that the page shows.
    pub level: Option<String>,
    /// Whether to give the picture that the level was imported from instead.
    #[serde(default)]
    pub original: bool,
}

impl ToolInput for GetPlanImage {
    const NAME: &'static str = "get_plan_image";
    type Output = ImageOutput;
}

/// Makes a design board to show or send: one picture with a 3D view, the plan, the colours, the main pieces with their
/// prices, and the total. The view is a photograph: of the room, or of what an open page shows. Give the person `url`, which downloads the board of the home as it is
/// then. Over MCP the picture also comes with the result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ExportDesignBoard {
    /// One room's id or name. Without it, the whole home.
    pub room: Option<String>,
    /// Only this level, by id or name.
    pub level: Option<String>,
}

impl ToolInput for ExportDesignBoard {
    const NAME: &'static str = "export_design_board";
    type Output = ImageOutput;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ImageOutput {
    pub url: String,
    /// Only MCP delivers it, as an image block. The other entry points remove it.
    pub image: Option<InlineImage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct InlineImage {
    #[serde(rename = "mimeType")]
    pub media_type: String,
    /// Base64.
    pub data: String,
}
