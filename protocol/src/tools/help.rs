//! The tool that describes the others.

use super::prelude::*;

/// Gives a tool's full description, and each parameter's meaning and range, which the tool list abridges.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct DescribeTool {
    /// The tool's name.
    pub tool: String,
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for DescribeTool {
    const NAME: &'static str = "describe_tool";
    type Output = DescribeToolOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DescribeToolOutput {
    /// On the first page only.
    #[serde(skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// Each as its path, its range and its description.
    pub parameters: Vec<String>,
    #[serde(flatten)]
    pub next_page: NextPage,
}
