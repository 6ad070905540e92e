//! The JSON bodies of the HTTP routes that the page reads, other than tool results.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::messages::{GrantRole, Receipt, ToolGate};

/// An element of `GET /api/templates`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TemplateListing {
    pub id: String,
    pub name: String,
    pub description: String,
}

/// The part of the response to `POST /api/homes` that identifies the new home.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HomeReference {
    pub id: String,
}

/// The part of `GET /h/{home}/receipts/{id}` that describes the call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReceiptDetails {
    pub receipt: Receipt,
    pub input: Value,
    pub result: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GrantListing {
    pub id: String,
    pub role: GrantRole,
    pub name: String,
    /// Unix time in milliseconds.
    pub created: u64,
}

/// The response to `GET /h/{home}/grants`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GrantsResponse {
    /// Whether the server accepts connections from other computers.
    pub hosted: bool,
    /// Whether the visitor owns the home.
    pub owner: bool,
    pub signed_in: bool,
    /// The name that others see for the client. `None` unless the studio is hosted.
    pub name: Option<String>,
    pub grants: Vec<GrantListing>,
}

/// The body of `POST /h/{home}/grants`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CreateGrantRequest {
    pub role: GrantRole,
    pub name: String,
}

/// The response to `POST /h/{home}/grants` and to `POST /h/{home}/recovery-link`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CreatedGrant {
    pub token: String,
    pub url: String,
    /// A QR code of `url`, as SVG.
    pub qr: String,
}

/// An element of `GET /api/tools/webmcp`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WebMcpTool {
    pub name: String,
    pub gate: ToolGate,
    /// The argument of `registerTool` without its functions, as JSON text for the browser to parse.
    pub definition: String,
}

/// The body of `POST /h/{home}/name`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetNameRequest {
    pub name: String,
}

/// Stands for an agent's token in [`SetupStep::code`], until the page has created one.
pub const TOKEN_PLACEHOLDER: &str = "YOUR_TOKEN";

/// An element of `GET /api/agent-clients`: how to connect one MCP client to this studio.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClientSetup {
    pub name: String,
    pub steps: Vec<SetupStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetupStep {
    pub text: String,
    /// A command, a URL or a file's content to copy.
    pub code: Option<String>,
}

/// The response to `GET /api/assistant`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AssistantStatus {
    /// Whether a model is configured and the visitor may use it.
    pub ready: bool,
    pub allowed: bool,
}

/// One line of the response to `POST /h/{home}/assistant`. Any other line is an error result.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum AssistantEvent {
    /// The next part of the model's answer.
    Text {
        text: String,
    },
    /// The whole answer so far as sanitized HTML, which replaces the `Text` since the last tool call.
    Markup {
        html: String,
    },
    /// The model is calling this tool.
    Tool {
        tool: String,
    },
    /// The outcome of that call.
    ToolResult {
        /// Why it failed.
        refusal: Option<String>,
        /// The picture that it gave, as a `data:` URL.
        picture: Option<String>,
    },
    /// Items to append to the transcript.
    Items {
        items: Vec<Value>,
    },
    Done,
}
