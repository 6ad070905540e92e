//! The MCP App: a page that a chat host shows beside a tool's result. It works under the default content security
//! policy of the MCP Apps specification, so it is one HTML document with no WebAssembly and no network.

use alcove_protocol::{Result, ToolError};
use rmcp::{
    ErrorData,
    model::{
        CacheScope, CallToolResult, ContentBlock, ExtensionCapabilities, JsonObject, ListResourcesResult, MetaObject,
        ReadResourceResult, Tool,
    },
};
use serde_json::{Value, json};

use crate::chat_view::{ChatView, ChatViewRequest};

const EXTENSION_ID: &str = "io.modelcontextprotocol/ui";
const RESOURCE_URI: &str = "ui://alcove/home";
const MEDIA_TYPE: &str = "text/html;profile=mcp-app";
const RESOURCE_TTL_MS: u64 = 3_600_000;
/// The tool with which the app gets a `ChatView`. A host hides it from the model.
pub const VIEW_TOOL: &str = "get_chat_view";

/// The tools whose results have a view. A view for every edit would fill the chat.
const TOOLS_WITH_VIEW: &[&str] = &[
    "add_opening",
    "apply_palette",
    "arrange_room",
    "batch",
    "clear_room",
    "confirm_preview",
    "create_room",
    "edit_kitchen",
    "edit_walls",
    "fix_conflict",
    "furnish_home",
    "get_checkout_link",
    "get_conflicts",
    "get_plan_image",
    "import_floor_plan",
    "load_variant",
    "move_furniture",
    "place_furniture",
    "plan_bathroom",
    "plan_kitchen",
    "plan_storage",
    "preview_in_room",
    "preview_layouts",
    "propose_changes",
    "render_view",
    "replace_floor_plan",
    "resize_furniture",
    "search_catalog",
    "set_finishes",
    "swap_products",
];

const PAGE: &str = concat!(
    r#"<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">"#,
    "<title>Alcove</title><style>",
    include_str!("../../../../public/chat/view.css"),
    include_str!("../../../../public/styles/plan-drawing.css"),
    r#"</style><main aria-live="polite"></main><script type="module">"#,
    include_str!("../../../../public/chat/host.js"),
    include_str!("../../../../public/chat/view.js"),
    "</script></html>",
);

pub fn build_extensions() -> ExtensionCapabilities {
    [(EXTENSION_ID.into(), JsonObject::from_iter([("mimeTypes".into(), json!([MEDIA_TYPE]))]))].into()
}

pub fn list_resources() -> ListResourcesResult {
    let listing = json!({"uri": RESOURCE_URI, "name": "home", "title": "The home", "mimeType": MEDIA_TYPE});
    ListResourcesResult::with_all_items(serde_json::from_value(listing).into_iter().collect())
        .with_ttl_ms(RESOURCE_TTL_MS)
        .with_cache_scope(CacheScope::Public)
}

pub fn read_resource(uri: &str) -> Result<ReadResourceResult, ErrorData> {
    if uri != RESOURCE_URI {
        let error = ToolError::not_found("resource", uri, [(RESOURCE_URI, "")]);
        return Err(ErrorData::resource_not_found(error.to_string(), None));
    }
    let contents = json!({"uri": uri, "mimeType": MEDIA_TYPE, "text": PAGE, "_meta": {"ui": {"prefersBorder": true}}});
    Ok(ReadResourceResult::new(serde_json::from_value(contents).into_iter().collect())
        .with_ttl_ms(RESOURCE_TTL_MS)
        .with_cache_scope(CacheScope::Public))
}

/// Points the tools that have a view to the app, and appends `VIEW_TOOL` if there are any.
pub fn attach_to_listings(mut tools: Vec<Tool>) -> Vec<Tool> {
    let mut has_view = false;
    for tool in tools.iter_mut().filter(|tool| TOOLS_WITH_VIEW.contains(&&*tool.name)) {
        insert_meta_field(&mut tool.meta, "ui", json!({"resourceUri": RESOURCE_URI}));
        has_view = true;
    }
    let view_tool = json!({
        "name": VIEW_TOOL,
        "description": "Only for the chat's own view.",
        "inputSchema": {"type": "object", "properties": {}},
        "annotations": {"readOnlyHint": true},
        "_meta": {"ui": {"visibility": ["app"]}},
    });
    tools.extend(serde_json::from_value(view_tool).ok().filter(|_| has_view));
    tools
}

/// Names `tool` in its result, since a host need not tell the app which tool it was opened for.
pub fn attach_to_result(tool: &str, mut result: CallToolResult) -> CallToolResult {
    if TOOLS_WITH_VIEW.contains(&tool) {
        insert_meta_field(&mut result.meta, "alcove/tool", tool.into());
    }
    result
}

fn insert_meta_field(meta: &mut Option<MetaObject>, key: &str, value: Value) {
    meta.get_or_insert_default().0.insert(key.into(), value);
}

pub fn parse_view_request(arguments: Option<JsonObject>) -> Result<ChatViewRequest> {
    serde_json::from_value(arguments.unwrap_or_default().into()).map_err(|error| {
        ToolError::invalid(format!("The input of {VIEW_TOOL} is not valid: {error}."), "Use get_plan_image.")
    })
}

/// The view is only in `structuredContent`, so that its drawings are not sent twice.
pub fn build_view_result(view: Result<ChatView>) -> CallToolResult {
    match view {
        Ok(view) => {
            let mut result = CallToolResult::success(vec![ContentBlock::text("To see the plan, use get_plan_image.")]);
            result.structured_content = Some(json!({"ok": true, "view": view}));
            result
        }
        Err(error) => CallToolResult::structured_error(error.into_result()),
    }
}
