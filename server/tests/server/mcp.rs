//! What an MCP client receives, over standard input and output.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use tempfile::TempDir;

struct McpClient {
    process: Child,
    stdout: BufReader<ChildStdout>,
    last_request_id: u64,
    _data_directory: TempDir,
}

impl McpClient {
    /// Starts `alcove mcp`, and creates a home with one room, `den`, of 500 by 400 cm.
    fn start() -> Self {
        let data_directory = TempDir::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_alcove"));
        command.env_clear().args(["mcp", "--data"]).arg(data_directory.path());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(process.stdout.take().unwrap());
        let mut client = Self { process, stdout, last_request_id: 0, _data_directory: data_directory };
        let client_info = json!({"name": "Ada", "version": "1"});
        client.send_request(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client_info}),
        );
        client.write_message(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client.call_ok("create_home", json!({"name": "Flat"}));
        client.call_ok("create_room", json!({"name": "Den", "width_cm": 500, "depth_cm": 400}));
        client
    }

    fn write_message(&mut self, message: Value) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn send_request(&mut self, method: &str, params: Value) -> Value {
        self.last_request_id += 1;
        self.write_message(json!({"jsonrpc": "2.0", "id": self.last_request_id, "method": method, "params": params}));
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    #[track_caller]
    fn call_ok(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.send_request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["structuredContent"]["ok"], true, "{tool}: {result}");
        result["structuredContent"].take()
    }
}

impl Drop for McpClient {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[test]
fn result_with_an_image_has_text_and_no_structured_content() {
    let mut client = McpClient::start();
    for tool in ["get_plan_image", "export_design_board"] {
        let result = client.send_request("tools/call", json!({"name": tool, "arguments": {}}));
        assert_eq!(result.get("structuredContent"), None, "{tool}");
        let [text, image] = result["content"].as_array().unwrap().as_slice() else { panic!("{tool}: {result}") };
        let fields: Value = serde_json::from_str(text["text"].as_str().unwrap()).unwrap();
        assert!(fields["url"].as_str().unwrap().contains("/h/flat/"), "{fields}");
        let bytes = BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap();
        assert!(image["type"] == "image" && bytes.len() > 1000, "{tool}: {} bytes", bytes.len());
    }
}

#[test]
fn json_text_and_empty_strings_are_accepted_as_arguments() {
    let mut client = McpClient::start();
    for (kind, wall) in [("sofa", "north"), ("shelf", "east")] {
        let anchor = json!({"wall": wall, "next_to": "", "gap_cm": ""}).to_string();
        let arguments = json!({
            "kind": kind, "anchor": anchor, "product": "", "name": "", "width_cm": "", "owned": "", "home": "", "call_id": "",
        });
        let item = client.call_ok("place_furniture", arguments)["item"].take();
        assert_eq!((&item["kind"], &item["wall"]), (&json!(kind), &json!(wall)));
    }
    assert_eq!(client.call_ok("find_objects", json!({"query": "", "kind": "", "cursor": ""}))["count"], 2);
    client.call_ok("remove_furniture", json!({"items": r#"["sofa-1", "shelf-1"]"#}));
    assert_eq!(client.call_ok("find_objects", json!({}))["count"], 0);
}

#[test]
fn tool_annotations_flag_destructive_tools_and_untrusted_output() {
    let listing = McpClient::start().send_request("tools/list", json!({}));
    let get_tool = |name: &str| listing["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap();
    for name in [
        "move_furniture",
        "set_finishes",
        "load_variant",
        "delete_variant",
        "update_cart",
        "correct_product",
        "batch",
        "undo",
    ] {
        assert_eq!(get_tool(name)["annotations"]["destructiveHint"], true, "{name}");
    }
    for name in ["place_furniture", "add_opening", "create_home", "propose_changes"] {
        assert_eq!(get_tool(name)["annotations"]["destructiveHint"], false, "{name}");
    }
    assert_eq!(get_tool("search_catalog")["_meta"]["untrustedContentHint"], true);
    assert_eq!(get_tool("set_mode")["_meta"]["untrustedContentHint"], Value::Null);
    assert_eq!(get_tool("get_cart")["annotations"]["readOnlyHint"], true);
    assert_eq!(get_tool("import_floor_plan")["annotations"]["openWorldHint"], true);
    assert_eq!(get_tool("clear_home")["_meta"]["consequentialHint"], true);
}
