//! The tool list and progress notifications, as a client of `/mcp` receives them.

use reqwest::{Method, blocking::Response};
use serde_json::{Value, json};

use crate::support::{TestBrowser, TestServer};

const MAX_TOOL_LIST_BYTES: usize = 64_000;

/// Sends one request of revision 2026-07-28, which needs no session.
fn send_request(server: &TestServer, path: &str, method: &str, mut params: Value) -> Response {
    params["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
    params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
    params["_meta"]["io.modelcontextprotocol/clientInfo"] = json!({"name": "Ada", "version": "1"});
    let request = (TestBrowser::default().build_request(server, Method::POST, path))
        .header("accept", "application/json, text/event-stream")
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", method);
    let request = params["name"].as_str().into_iter().fold(request, |request, name| request.header("mcp-name", name));
    request.json(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})).send().unwrap()
}

fn list_tool_names(server: &TestServer, path: &str) -> Vec<String> {
    let reply: Value = send_request(server, path, "tools/list", json!({})).json().unwrap();
    reply["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap().into()).collect()
}

#[test]
fn whole_tool_list_is_within_its_size_limit() {
    let mut server = TestServer::new();
    server.start(&[]);
    // The MCP App has one tool of its own.
    assert_eq!(list_tool_names(&server, "/mcp").len(), alcove_tools::list_tools().len() + 1);
    let byte_count = send_request(&server, "/mcp", "tools/list", json!({})).bytes().unwrap().len();
    assert!(byte_count <= MAX_TOOL_LIST_BYTES, "{byte_count} bytes: shorten tools/src/registry/summaries.txt");
}

#[test]
fn groups_parameter_narrows_the_list_and_the_calls() {
    let mut server = TestServer::new();
    server.start(&[]);
    let names = list_tool_names(&server, "/mcp?groups=read,furnish");
    let is_listed = |name: &str| names.iter().any(|listed| listed == name);
    assert_eq!(["measure", "place_furniture", "edit_walls", "get_cart"].map(is_listed), [true, true, false, false]);
    for path in ["/mcp?groups=Furnish%2C%20read", "/mcp?groups=read&groups=furnish,"] {
        assert_eq!(list_tool_names(&server, path), names, "{path}");
    }
    assert_eq!(list_tool_names(&server, "/mcp?groups="), list_tool_names(&server, "/mcp"));

    let call = json!({"name": "create_home", "arguments": {}});
    let reply: Value = send_request(&server, "/mcp?groups=read", "tools/call", call).json().unwrap();
    assert_eq!((&reply["error"]["data"]["error"], server.count_stored_homes()), (&json!("not_found"), 0));
    let refusal = send_request(&server, "/mcp?groups=reed", "tools/list", json!({}));
    assert_eq!(refusal.status(), 400);
    assert!(refusal.text().unwrap().contains("read, furnish"));
}

#[test]
fn call_that_waits_sends_increasing_progress() {
    use std::io::{BufRead, BufReader};

    let mut server = TestServer::new();
    server.start(&[]);
    server.run_command(&["call", "create_home", r#"{"name":"Flat"}"#]);
    let mut tab = TestBrowser::default().open_tab(&server, "/h/flat");
    tab.call_tool("create_room", json!({"name": "Den", "width_cm": 400, "depth_cm": 300}));
    let arguments = json!({"room": "den", "remove": true});
    let call = json!({"name": "update_room", "arguments": arguments, "_meta": {"progressToken": "p"}});
    let lines = BufReader::new(send_request(&server, "/mcp", "tools/call", call)).lines().map_while(Result::ok);
    let messages = lines.filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data:")?).ok());
    let is_waiting =
        |message: &Value| message["params"]["message"].as_str().is_some_and(|it| it.starts_with("Waiting"));
    let notifications: Vec<_> = messages.filter(is_waiting).take(2).map(|mut it| it["params"].take()).collect();
    let [first, second] = notifications.as_slice() else { panic!("{notifications:?}") };
    assert!(first["progressToken"] == "p" && first["progress"].as_f64() < second["progress"].as_f64());
}
