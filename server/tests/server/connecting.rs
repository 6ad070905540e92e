//! The steps for each MCP client, and the definitions for WebMCP.

use serde_json::{Value, json};

use crate::support::{TestBrowser, TestServer};

/// The code of each step for `client`.
fn list_snippets(setups: &Value, client: &str) -> Vec<String> {
    let setup = setups.as_array().unwrap().iter().find(|setup| setup["name"] == client).unwrap();
    setup["steps"].as_array().unwrap().iter().filter_map(|step| step["code"].as_str().map(String::from)).collect()
}

fn parse_configuration(setups: &Value, client: &str) -> Value {
    serde_json::from_str(&list_snippets(setups, client)[0]).unwrap()
}

#[test]
fn local_studio_gives_each_client_its_own_format() {
    let mut server = TestServer::new();
    server.start(&[]);
    let setups = TestBrowser::default().get_json(&server, "/api/agent-clients");
    let url = format!("http://{}/mcp", server.address);
    let command = json!({"command": env!("CARGO_BIN_EXE_alcove"), "args": ["mcp", "--data", server.directory.path()]});
    assert_eq!(parse_configuration(&setups, "Claude Desktop"), json!({"mcpServers": {"alcove": command}}));
    assert_eq!(parse_configuration(&setups, "Cursor"), json!({"mcpServers": {"alcove": {"url": url}}}));
    assert_eq!(parse_configuration(&setups, "VS Code"), json!({"servers": {"alcove": {"type": "http", "url": url}}}));
    for (client, expected) in [
        ("Claude Code", format!("claude mcp add --transport http --scope user alcove {url}")),
        ("Gemini CLI", format!("gemini mcp add --transport http --scope user alcove {url}")),
        ("Codex", format!("codex mcp add alcove --url {url}")),
        ("ChatGPT", format!("[mcp_servers.alcove]\nurl = \"{url}\"")),
    ] {
        assert_eq!(list_snippets(&setups, client), [expected]);
    }
}

#[test]
fn hosted_studio_offers_oauth_only_with_tls_and_otherwise_a_token() {
    let mut server = TestServer::new();
    server.start_hosted(&[]);
    let mut operator = server.sign_in_operator();
    let setups = operator.get_json(&server, "/api/agent-clients");
    for setup in setups.as_array().unwrap() {
        assert!(setup.to_string().contains("Bearer YOUR_TOKEN"), "{setup}");
    }
    assert_eq!(operator.get_status(&server, "/.well-known/oauth-authorization-server"), 404);

    server.start_hosted_at("https", &[]);
    let setups = server.sign_in_operator().get_json(&server, "/api/agent-clients");
    for client in ["Claude Desktop", "ChatGPT"] {
        assert_eq!(list_snippets(&setups, client), ["https://studio.test/mcp"]);
    }
    let mut client = TestBrowser::default();
    let challenge = client.post_json(&server, "/mcp", json!({})).headers()["www-authenticate"].clone();
    assert_eq!(challenge, r#"Bearer resource_metadata="https://studio.test/.well-known/oauth-protected-resource/mcp""#);
    let metadata = client.get_json(&server, "/.well-known/oauth-authorization-server");
    assert_eq!(metadata["code_challenge_methods_supported"], json!(["S256"]));
    assert!(metadata["token_endpoint_auth_methods_supported"].as_array().unwrap().contains(&json!("none")));

    let registration =
        json!({"client_name": "Chat", "redirect_uris": ["https://chat.test/callback"], "scope": "openid"});
    let registered: Value = client.post_json(&server, "/oauth/register", registration).json().unwrap();
    assert!(registered["client_id"].is_string() && registered["client_secret"].is_string(), "{registered}");
}

#[test]
fn webmcp_definitions_have_the_shape_of_each_interface() {
    let mut server = TestServer::new();
    server.start(&[]);
    let find_definition = |query: &str, name: &str| {
        let tools = TestBrowser::default().get_json(&server, &format!("/api/tools/webmcp?{query}"));
        let tool = tools.as_array().unwrap().iter().find(|tool| tool["name"] == name)?;
        serde_json::from_str::<Value>(tool["definition"].as_str()?).ok()
    };
    for (name, effect) in [("measure", "none"), ("place_furniture", "modifies"), ("clear_home", "consequential")] {
        let properties =
            find_definition("tool_manager=true&read_only=false", name).unwrap()["naturalLanguageProperties"].take();
        let definition = find_definition("tool_manager=false&read_only=false", name).unwrap();
        assert_eq!(properties["annotations"]["effectHint"], effect);
        assert_eq!(definition["annotations"]["readOnlyHint"] == true, effect == "none");
        for key in ["description", "inputSchema", "outputSchema"] {
            assert!(!definition[key].is_null() && definition[key] == properties[key], "{name}: {key}");
        }
        assert_eq!(find_definition("tool_manager=false&read_only=true", name).is_some(), effect == "none");
    }
}
