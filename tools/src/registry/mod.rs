//! The list of tools: their definitions, input schemas and handlers.

mod definition;
mod handler;
mod input;
mod nested;
mod normalize;
mod output_schema;
mod schema;
mod summary;

use std::sync::LazyLock;

use alcove_protocol::{Result, ToolError, messages::ToolListing};
pub use definition::{AccessLevel, ToolDefinition, ToolEffect, ToolGroup};
pub(crate) use handler::ToolHandler;
pub use handler::{EditTool, GlobalTool, PreparedEditTool, QueryTool, ViewTool};
pub(crate) use input::ErrorAudience;
use input::NormalizedInput;
pub(crate) use normalize::decode_json_text;
use serde_json::{Value, json};
pub use summary::get_tool_summaries;

/// A tool with its generated input schema and description.
pub struct RegisteredTool {
    pub tool: ToolDefinition,
    /// The whole doc comment. A listing has a summary instead.
    pub description: String,
    /// With every description and bound. A listing has a summary instead.
    pub schema: Value,
}

impl RegisteredTool {
    fn new(tool: &ToolDefinition) -> Self {
        let mut schema = (tool.generate_schema)();
        let description = schema.as_object_mut().and_then(|schema| schema.shift_remove("description"));
        Self { tool: *tool, description: description.as_ref().and_then(Value::as_str).unwrap_or("").into(), schema }
    }

    /// The short description and input schema for a tool list. A tool without a summary has its whole description.
    pub fn summarize_interface(&self) -> (&str, Value) {
        match get_tool_summaries().get(self.tool.name) {
            Some(entry) => (entry.description, summary::summarize_schema(&self.schema, &entry.parameters)),
            None => (&self.description, summary::summarize_schema(&self.schema, &[])),
        }
    }

    /// The listing for WebMCP, whose calls act on the page's home.
    pub fn to_page_listing(&self) -> ToolListing {
        let annotations = json!({
            "readOnlyHint": self.tool.is_read_only(),
            "untrustedContentHint": self.tool.has_untrusted_output,
            "consequentialHint": self.tool.is_consequential,
        });
        let (description, mut input_schema) = self.summarize_interface();
        if self.tool.is_edit() {
            input_schema["properties"]["call_id"] = json!({"type": "string"});
        }
        let ToolDefinition { name, group, gate, .. } = self.tool;
        let description = description.into();
        ToolListing { name: name.into(), description, input_schema, annotations, group: group.as_str().into(), gate }
    }

    /// The listing for MCP and the command line, whose calls name their home.
    pub fn to_mcp_listing(&self) -> Value {
        let ToolListing { name, description, mut input_schema, .. } = self.to_page_listing();
        if self.tool.is_home_scoped() {
            input_schema["properties"]["home"] = json!({"type": "string"});
        }
        // `readOnlyHint` defaults to false, and `destructiveHint` has no meaning where it is true.
        let mut annotations = match self.tool.effect {
            ToolEffect::ReadOnly => json!({"readOnlyHint": true}),
            effect => json!({"destructiveHint": effect == ToolEffect::Destructive}),
        };
        let accepts_url = self.schema["properties"]["url"].is_object();
        annotations["openWorldHint"] = (self.tool.group == ToolGroup::Shop || accepts_url).into();
        let mut listing =
            json!({"name": name, "description": description, "inputSchema": input_schema, "annotations": annotations});
        // MCP does not define these two, and its libraries drop unknown annotations.
        let hints = [
            ("untrustedContentHint", self.tool.has_untrusted_output),
            ("consequentialHint", self.tool.is_consequential),
        ];
        for (hint, _) in hints.into_iter().filter(|(_, is_set)| *is_set) {
            listing["_meta"][hint] = true.into();
        }
        listing
    }

    /// Converts `input` to the types of the tool's schema, and rejects unknown and missing parameters.
    pub(crate) fn normalize_input(&'static self, input: Value, audience: ErrorAudience) -> Result<NormalizedInput> {
        let value = normalize::normalize_input(self.tool.name, input, &self.schema, audience)?;
        Ok(NormalizedInput { value, schema: &self.schema, audience })
    }
}

/// Every tool, sorted by group and then by name.
pub fn list_tools() -> &'static [RegisteredTool] {
    static TOOLS: LazyLock<Vec<RegisteredTool>> = LazyLock::new(|| {
        let mut tools: Vec<_> = inventory::iter::<ToolDefinition>().map(RegisteredTool::new).collect();
        tools.sort_by_key(|entry| (entry.tool.group, entry.tool.name));
        tools
    });
    &TOOLS
}

pub fn find_tool(name: &str) -> Result<&'static RegisteredTool> {
    let found = list_tools().iter().find(|entry| entry.tool.name.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| ToolError::not_found("tool", name, list_tools().iter().map(|entry| (entry.tool.name, ""))))
}
