//! The steps that connect each common MCP client to this studio.

use std::path::Path;

use alcove_protocol::routes::{ClientSetup, SetupStep, TOKEN_PLACEHOLDER};
use axum::{Json, Router, extract::State, routing::get};
use axum_extra::{TypedHeader, headers::Host};
use serde_json::{Value, json};

use crate::{config::AppConfig, state::SharedState};

const CONSENT_TEXT: &str = "In the page that opens, choose the home and press Allow.";
const RESTART_TEXT: &str = "Save the file, quit Claude Desktop completely, and start it again.";

#[derive(Clone, Copy, PartialEq)]
enum Credentials {
    /// The studio is not hosted, and trusts this computer's account.
    None,
    OAuth,
    Token,
}

struct Endpoint<'a> {
    config: &'a AppConfig,
    url: String,
    credentials: Credentials,
}

pub fn build_router() -> Router<SharedState> {
    Router::new().route("/api/agent-clients", get(list_client_setups))
}

async fn list_client_setups(
    State(state): State<SharedState>,
    TypedHeader(host): TypedHeader<Host>,
) -> Json<Vec<ClientSetup>> {
    let config = &state.config;
    let credentials = match config.get_oauth_resource() {
        Some(_) => Credentials::OAuth,
        None if config.is_hosted() => Credentials::Token,
        None => Credentials::None,
    };
    let origin = config.public_origin.clone().unwrap_or_else(|| format!("http://{host}"));
    let endpoint = Endpoint { config, url: format!("{origin}/mcp"), credentials };
    let setups = [
        ("Claude Desktop", endpoint.list_claude_desktop_steps()),
        ("Claude Code", endpoint.list_claude_code_steps()),
        ("ChatGPT", endpoint.list_chatgpt_steps()),
        ("Codex", endpoint.list_codex_steps()),
        ("Cursor", endpoint.list_cursor_steps()),
        ("VS Code", endpoint.list_vs_code_steps()),
        ("Gemini CLI", endpoint.list_gemini_steps()),
        ("Another app", endpoint.list_generic_steps()),
    ];
    Json(setups.into_iter().map(|(name, steps)| ClientSetup { name: name.into(), steps }).collect())
}

fn build_step(text: &str) -> SetupStep {
    SetupStep { text: text.into(), code: None }
}

fn build_code_step(text: &str, code: impl Into<String>) -> SetupStep {
    SetupStep { text: text.into(), code: Some(code.into()) }
}

/// `server` as the entry `alcove` under `key`.
fn format_configuration(key: &str, server: &Value) -> String {
    format!("{:#}", json!({key: {"alcove": server}}))
}

impl Endpoint<'_> {
    /// Claude's and ChatGPT's connectors call from their makers' servers.
    fn has_https_url(&self) -> bool {
        self.url.starts_with("https:")
    }

    fn format_header_option(&self) -> String {
        match self.credentials {
            Credentials::Token => format!(" --header \"Authorization: Bearer {TOKEN_PLACEHOLDER}\""),
            _ => String::new(),
        }
    }

    fn add_header_field(&self, mut server: Value) -> Value {
        if self.credentials == Credentials::Token {
            server["headers"] = json!({"Authorization": format!("Bearer {TOKEN_PLACEHOLDER}")});
        }
        server
    }

    /// The last step: `sign_in_text` with OAuth, and otherwise `check_text`.
    fn build_final_step(&self, sign_in_text: &str, check_text: &str) -> SetupStep {
        match self.credentials {
            Credentials::OAuth => build_step(&format!("{sign_in_text} {CONSENT_TEXT}")),
            _ => build_step(check_text),
        }
    }

    fn list_claude_desktop_steps(&self) -> Vec<SetupStep> {
        if self.has_https_url() {
            return vec![
                build_step(
                    "In Claude, open Customize, then Connectors. Press + or Add, then Add custom connector. On a Team or Enterprise plan an owner does this instead, under Organization settings, Connectors, Add, Custom, Web.",
                ),
                build_code_step(
                    "Name it Alcove, give this URL, leave Advanced settings empty, and press Add.",
                    &self.url,
                ),
                build_step(&format!("Press Connect beside Alcove, unless it asks by itself. {CONSENT_TEXT}")),
                build_step("In a chat, press +, then Connectors, and turn on Alcove."),
            ];
        }
        // Claude Desktop ignores a URL in its file, and does not start a command from the shell's PATH or directory.
        let server = if self.config.is_hosted() {
            let mut server = json!({"command": "npx", "args": ["-y", "mcp-remote", self.url, "--allow-http"]});
            if self.credentials == Credentials::Token {
                // An argument with a space is split on Windows, so the header's value goes through the environment.
                server["args"] =
                    json!(["-y", "mcp-remote", self.url, "--allow-http", "--header", "Authorization:${AUTH_HEADER}"]);
                server["env"] = json!({"AUTH_HEADER": format!("Bearer {TOKEN_PLACEHOLDER}")});
            }
            server
        } else {
            let format_path = |path: &Path| std::path::absolute(path).unwrap_or(path.into()).display().to_string();
            let command = std::env::current_exe().map_or("alcove".into(), |path| format_path(&path));
            json!({"command": command, "args": ["mcp", "--data", format_path(&self.config.data_directory)]})
        };
        let text = match self.config.is_hosted() {
            true => "Add this to claude_desktop_config.json, beside any other servers. It needs Node.js.",
            false => "Add this to claude_desktop_config.json, beside any other servers.",
        };
        vec![
            build_step(
                "Open Settings from Claude Desktop's own menu (Claude on macOS, File on Windows), not from your profile. Under Developer, press Edit Config.",
            ),
            build_code_step(text, format_configuration("mcpServers", &server)),
            self.build_final_step(RESTART_TEXT, RESTART_TEXT),
        ]
    }

    fn list_claude_code_steps(&self) -> Vec<SetupStep> {
        // `--header` takes several values, so it follows the name and the URL.
        let command =
            format!("claude mcp add --transport http --scope user alcove {}{}", self.url, self.format_header_option());
        vec![
            build_code_step("Run this in a terminal.", command),
            self.build_final_step("Run claude mcp login alcove.", "Start claude. /mcp lists alcove as connected."),
        ]
    }

    fn list_chatgpt_steps(&self) -> Vec<SetupStep> {
        if !self.has_https_url() {
            let text = "ChatGPT on the web reaches only a studio with a public https address. Its desktop app reads Codex's settings, so use that.";
            return vec![
                build_step(text),
                self.build_codex_file_step(),
                self.build_final_step(
                    "Restart the app, and authenticate alcove under its MCP servers.",
                    "Restart the app.",
                ),
            ];
        }
        vec![
            build_step(
                "Open chatgpt.com/plugins. Press +, then Add custom MCP server. Your plan and workspace must allow it.",
            ),
            build_code_step(
                "Name it Alcove, give this URL under Connection, and choose OAuth with no client ID.",
                &self.url,
            ),
            build_step(&format!("Accept the warning, press Create as a plugin, and install it. {CONSENT_TEXT}")),
            build_step("In a new chat, type @ and choose Alcove."),
        ]
    }

    fn build_codex_file_step(&self) -> SetupStep {
        let mut table = format!("[mcp_servers.alcove]\nurl = \"{}\"", self.url);
        if self.credentials == Credentials::Token {
            table += &format!("\nhttp_headers = {{ \"Authorization\" = \"Bearer {TOKEN_PLACEHOLDER}\" }}");
        }
        build_code_step("Add this to ~/.codex/config.toml.", table)
    }

    fn list_codex_steps(&self) -> Vec<SetupStep> {
        let add_step = match self.credentials {
            Credentials::Token => self.build_codex_file_step(),
            _ => build_code_step("Run this in a terminal.", format!("codex mcp add alcove --url {}", self.url)),
        };
        vec![
            add_step,
            self.build_final_step("If no page opens, run codex mcp login alcove.", "Start codex. /mcp lists alcove."),
        ]
    }

    fn list_cursor_steps(&self) -> Vec<SetupStep> {
        let configuration = format_configuration("mcpServers", &self.add_header_field(json!({"url": self.url})));
        vec![
            build_code_step("Add this to ~/.cursor/mcp.json, beside any other servers.", configuration),
            self.build_final_step(
                "Open Customize in Cursor's sidebar, turn on alcove, and sign in when it asks.",
                "Open Customize in Cursor's sidebar, and turn on alcove.",
            ),
        ]
    }

    fn list_vs_code_steps(&self) -> Vec<SetupStep> {
        let configuration =
            format_configuration("servers", &self.add_header_field(json!({"type": "http", "url": self.url})));
        vec![
            build_step("In the Command Palette, run MCP: Open User Configuration."),
            build_code_step("Add this to the mcp.json that opens, beside any other servers.", configuration),
            self.build_final_step(
                "Run MCP: List Servers, start alcove, and let it authenticate.",
                "Run MCP: List Servers, and start alcove.",
            ),
        ]
    }

    fn list_gemini_steps(&self) -> Vec<SetupStep> {
        let command =
            format!("gemini mcp add --transport http --scope user alcove {}{}", self.url, self.format_header_option());
        vec![
            build_code_step("Run this in a terminal.", command),
            self.build_final_step("Start gemini, and type /mcp auth alcove.", "Start gemini. /mcp lists alcove."),
        ]
    }

    fn list_generic_steps(&self) -> Vec<SetupStep> {
        let mut steps =
            vec![build_code_step("Add an MCP server with this URL. The transport is streamable HTTP.", &self.url)];
        let text = match self.credentials {
            Credentials::None => return steps,
            Credentials::OAuth => "If the app cannot sign in with OAuth, have it send this header.",
            Credentials::Token => "Have it send this header.",
        };
        steps.push(build_code_step(text, format!("Authorization: Bearer {TOKEN_PLACEHOLDER}")));
        steps
    }
}
