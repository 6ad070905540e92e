//! The tool definitions that the page registers with the browser's agent.

use alcove_protocol::routes::WebMcpTool;
use alcove_tools::{AccessLevel, RegisteredTool, list_tools};
use axum::{Json, Router, extract::Query, routing::get};
use serde::Deserialize;
use serde_json::json;

use crate::state::SharedState;

#[derive(Deserialize)]
struct WebMcpQuery {
    /// Whether the browser has `window.toolManager`, and not `document.modelContext`.
    tool_manager: bool,
    /// Whether to list only the tools that a viewer may call.
    read_only: bool,
}

pub fn build_router() -> Router<SharedState> {
    Router::new().route("/api/tools/webmcp", get(list_webmcp_tools))
}

async fn list_webmcp_tools(Query(query): Query<WebMcpQuery>) -> Json<Vec<WebMcpTool>> {
    let tools = list_tools().iter().filter(|entry| !query.read_only || entry.tool.access == AccessLevel::Viewer);
    Json(tools.map(|entry| build_webmcp_tool(entry, query.tool_manager)).collect())
}

fn build_webmcp_tool(entry: &RegisteredTool, has_tool_manager: bool) -> WebMcpTool {
    let (tool, listing) = (&entry.tool, entry.to_page_listing());
    let mut definition = json!({
        "description": listing.description,
        "inputSchema": listing.input_schema,
        "outputSchema": tool.build_result_schema(),
        "annotations": listing.annotations,
    });
    if has_tool_manager {
        let effect = match (tool.is_read_only(), tool.is_consequential) {
            (true, _) => "none",
            (false, false) => "modifies",
            (false, true) => "consequential",
        };
        let trust = if tool.has_untrusted_output { "untrusted" } else { "trusted" };
        definition["annotations"] = json!({"effectHint": effect, "outputTrustHint": trust});
        definition = json!({"naturalLanguageProperties": definition});
    }
    definition["name"] = tool.name.into();
    WebMcpTool { name: listing.name, gate: listing.gate, definition: definition.to_string() }
}
