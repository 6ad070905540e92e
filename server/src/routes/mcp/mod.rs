//! MCP over streamable HTTP, at `/mcp`.

mod app;
mod handler;

use std::sync::Arc;

use alcove_protocol::{Result, ToolError, messages::Actor};
use alcove_tools::{Caller, ToolGroup, ToolInvocation};
use axum::{
    Router,
    extract::{Query, Request, State},
    http::request::Parts,
    middleware::{Next, from_fn, from_fn_with_state},
    response::Response,
};
use handler::RequestedGroups;
pub use handler::{AGENT_INSTRUCTIONS, McpBackend, McpCall, McpHandler};
use rmcp::transport::{
    StreamableHttpServerConfig, StreamableHttpService,
    streamable_http_server::session::{SessionManager, local::LocalSessionManager},
};
use serde_json::Value;

use crate::{
    chat_view::{ChatView, ChatViewRequest},
    http::{
        HttpResult,
        authentication::build_token_required_error,
        authorization::{AgentAuth, require_agent},
        body_limits::{BodyFormat, limit_request_bodies},
    },
    limits::{
        concurrency::{ConcurrencyKey, JobKind},
        message::MAX_CALL_BYTES,
    },
    state::SharedState,
};

/// A client of a revision before 2026 holds a session until it ends it or has been silent for five minutes.
const MAX_SESSIONS: usize = 2000;
const SESSION_HEADER: &str = "mcp-session-id";

pub fn build_router(state: &SharedState) -> Router<SharedState> {
    // `require_same_origin` has checked `Host` and `Origin`.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_CALL_BYTES);
    let (shutdown_state, shutdown_token) = (state.clone(), config.cancellation_token.clone());
    tokio::spawn(async move {
        shutdown_state.wait_for_shutdown().await;
        shutdown_token.cancel();
    });
    let (handler, sessions) = (McpHandler::new(state.clone(), &ToolGroup::ALL), Arc::<LocalSessionManager>::default());
    let router = Router::new()
        .route_service("/mcp", StreamableHttpService::new(move || Ok(handler.clone()), sessions.clone(), config))
        .route_layer(from_fn_with_state(sessions, limit_sessions))
        .route_layer(from_fn(parse_groups));
    limit_request_bodies(router, BodyFormat::Json, MAX_CALL_BYTES)
        .route_layer(from_fn_with_state(state.clone(), require_agent))
}

/// Middleware that reads `?groups=read,furnish`, which may also be repeated.
async fn parse_groups(
    Query(parameters): Query<Vec<(String, String)>>,
    mut request: Request,
    next: Next,
) -> HttpResult<Response> {
    let names = parameters.iter().filter(|(key, _)| key == "groups").flat_map(|(_, names)| names.split(','));
    let groups = names.filter(|name| !name.trim().is_empty()).map(str::parse).collect::<Result<Vec<_>>>()?;
    if !groups.is_empty() {
        request.extensions_mut().insert(RequestedGroups(groups));
    }
    Ok(next.run(request).await)
}

/// Middleware that closes a newly created session if it exceeds `MAX_SESSIONS`.
async fn limit_sessions(
    State(manager): State<Arc<LocalSessionManager>>,
    request: Request,
    next: Next,
) -> HttpResult<Response> {
    let had_session = request.headers().contains_key(SESSION_HEADER);
    let response = next.run(request).await;
    let session_id = response.headers().get(SESSION_HEADER).and_then(|id| id.to_str().ok());
    if let Some(session_id) = session_id.filter(|_| !had_session).map(Arc::from)
        && manager.sessions.read().await.len() > MAX_SESSIONS
    {
        manager.close_session(&session_id).await.ok();
        let detail = format!("The studio has {MAX_SESSIONS} MCP sessions open.");
        return Err(ToolError::unavailable(detail, "Try again in five minutes, or use revision 2026-07-28.").into());
    }
    Ok(response)
}

fn get_agent(request: Option<&Parts>) -> Result<AgentAuth> {
    request.and_then(|request| request.extensions.get().cloned()).ok_or_else(build_token_required_error)
}

impl McpBackend for SharedState {
    async fn build_chat_view(&self, view: ChatViewRequest, request: Option<&Parts>) -> Result<ChatView> {
        let scope = get_agent(request)?.scope;
        self.rate_limits.check_call_rate(&scope)?;
        let key = ConcurrencyKey::new(&scope, &view.home, JobKind::Snapshot);
        self.run_limited_job(key, move |engine| view.build_view(engine, &scope)).await
    }

    async fn run_call(&self, call: McpCall, request: Option<&Parts>) -> Result<Value> {
        let AgentAuth { name, scope } = get_agent(request)?;
        let caller =
            Caller { actor: Actor::Agent(name.unwrap_or(call.client_name)), scope, home_id: None, tab_id: None };
        self.call_tool(ToolInvocation { progress: call.progress, ..ToolInvocation::new(caller, call.tool, call.input) })
            .await
    }
}
