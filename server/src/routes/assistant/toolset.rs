//! The tools that the model is offered: a small set at first, and each group that the conversation has needed.

use alcove_protocol::{Result, ToolError};
use alcove_tools::{RegisteredTool, ToolGroup, list_tools};
use serde_json::{Value, json};

/// The assistant's own tool. The registry does not have it, since MCP forbids a list that a call changes.
pub const LOAD_TOOLS: &str = "load_tools";

/// Offered from the start, with the whole group `read`.
const INITIAL_TOOLS: [&str; 12] = [
    "place_furniture",
    "move_furniture",
    "remove_furniture",
    "arrange_room",
    "furnish_home",
    "set_household",
    "set_colorway",
    "set_finishes",
    "fix_conflict",
    "search_catalog",
    "render_view",
    "undo",
];

fn is_initial(entry: &RegisteredTool) -> bool {
    entry.tool.group == ToolGroup::Read || INITIAL_TOOLS.contains(&entry.tool.name)
}

/// The assistant reaches one home, so it has no use for the tools that list or create homes.
fn iter_usable_tools() -> impl Iterator<Item = &'static RegisteredTool> {
    list_tools().iter().filter(|entry| entry.tool.is_home_scoped() || entry.tool.group == ToolGroup::Read)
}

fn list_deferred_names(group: ToolGroup) -> Vec<&'static str> {
    let deferred = iter_usable_tools().filter(|entry| entry.tool.group == group && !is_initial(entry));
    deferred.map(|entry| entry.tool.name).collect()
}

fn parse_group(input: &Value) -> Result<ToolGroup> {
    input["group"].as_str().ok_or_else(|| ToolError::missing_parameter("group"))?.parse()
}

/// The result of a call of `LOAD_TOOLS`. The call takes effect by being in the transcript.
pub fn run_load_tools(input: &Value) -> Result<Value> {
    Ok(json!({"ok": true, "loaded": list_deferred_names(parse_group(input)?)}))
}

/// The group that `call` loads: by name, or by calling one of its tools that was not offered.
fn find_loaded_group(call: &Value) -> Option<ToolGroup> {
    if call["name"] == LOAD_TOOLS {
        return parse_group(&serde_json::from_str(call["arguments"].as_str()?).ok()?).ok();
    }
    iter_usable_tools()
        .find(|entry| call["name"] == entry.tool.name && !is_initial(entry))
        .map(|entry| entry.tool.group)
}

fn build_function(name: &str, description: &str, parameters: Value) -> Value {
    json!({"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false})
}

/// The `tools` of the request that continues `transcript`.
pub fn list_functions(transcript: &[Value]) -> Vec<Value> {
    let calls = transcript.iter().filter(|item| item["type"] == "function_call");
    let loaded_groups: Vec<_> = calls.filter_map(find_loaded_group).collect();
    let offered = iter_usable_tools().filter(|entry| is_initial(entry) || loaded_groups.contains(&entry.tool.group));
    let mut functions: Vec<_> = offered
        .map(|entry| {
            let (description, schema) = entry.summarize_interface();
            build_function(entry.tool.name, description, schema)
        })
        .collect();
    let (names, contents): (Vec<_>, Vec<_>) = (ToolGroup::ALL.into_iter())
        .filter(|group| *group != ToolGroup::Read && !loaded_groups.contains(group))
        .map(|group| (group.as_str(), format!("{}: {}.", group.as_str(), list_deferred_names(group).join(", "))))
        .unzip();
    if !names.is_empty() {
        let description = format!("Makes a group of further tools available. {}", contents.join(" "));
        let schema = json!({"type": "object", "properties": {"group": {"type": "string", "enum": names}}, "required": ["group"]});
        functions.push(build_function(LOAD_TOOLS, &description, schema));
    }
    functions
}
