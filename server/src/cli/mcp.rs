//! `alcove mcp`: MCP on standard input and output.

use std::{net::TcpListener, sync::Arc, time::Duration};

use alcove_protocol::{Result, ToolError, messages::Actor};
use alcove_tools::ToolGroup;
use axum::http::request::Parts;
use clap::Args;
use rmcp::ServiceExt;
use serde_json::Value;
use tokio::sync::{Mutex, Notify, oneshot};

use super::CliContext;
use crate::{
    admin::{
        AdminClient,
        homes::{CallTool, GetChatView},
    },
    chat_view::{ChatView, ChatViewRequest},
    data_directory::{DataDirectory, LockOutcome},
    routes::mcp::{McpBackend, McpCall, McpHandler},
    serve::run_server,
};

/// The data directory's lock is released after this long without a call, so that a server can start.
const IDLE_TIMEOUT: Duration = Duration::from_millis(400);

#[derive(Args)]
pub struct McpArgs {
    /// Offer only these groups: read, furnish, view, together, shop, build
    #[arg(long, value_delimiter = ',')]
    groups: Vec<ToolGroup>,
}

impl McpArgs {
    pub async fn run(self, context: CliContext) -> Result<()> {
        let groups = if self.groups.is_empty() { &ToolGroup::ALL[..] } else { &self.groups };
        let server_stopped = Arc::new(Notify::new());
        let backend = StdioBackend { context, cached_client: Arc::default(), server_stopped: server_stopped.clone() };
        let service =
            McpHandler::new(backend, groups).serve(rmcp::transport::stdio()).await.map_err(map_session_error)?;
        tokio::select! {
            result = service.waiting() => result.map(drop).map_err(map_session_error),
            () = server_stopped.notified() => Ok(()),
        }
    }
}

fn map_session_error(error: impl std::fmt::Display) -> ToolError {
    ToolError::unavailable(format!("The MCP session ended: {error}."), "An MCP client starts this command.")
}

type ClientCache = Arc<Mutex<Option<Arc<AdminClient>>>>;

struct StdioBackend {
    context: CliContext,
    cached_client: ClientCache,
    /// A server that `start_server` started handles Ctrl-C and SIGTERM, so the session must end with it.
    server_stopped: Arc<Notify>,
}

/// One call's use of the cached client. `IDLE_TIMEOUT` after the last lease is dropped, the client is dropped too.
struct ClientLease {
    client: Arc<AdminClient>,
    cache: ClientCache,
}

impl StdioBackend {
    async fn lease_client(&self) -> Result<ClientLease> {
        let mut cached_client = self.cached_client.lock().await;
        let client = match &*cached_client {
            Some(client) => client.clone(),
            None => cached_client.insert(AdminClient::connect(&self.context.config).await?.into()).clone(),
        };
        Ok(ClientLease { client, cache: self.cached_client.clone() })
    }

    /// Serves the studio from this process until the session ends, unless a server is running already.
    async fn start_server(&self) -> Result<()> {
        // Holding the cache keeps other calls from taking the data directory's lock first.
        let mut cached_client = self.cached_client.lock().await;
        *cached_client = None;
        let mut config = self.context.config.clone();
        if let LockOutcome::HeldByServer(_) = DataDirectory::from_config(&config).acquire_lock().await? {
            return Ok(());
        }
        if config.is_hosted() {
            let detail = "The studio is not running. Other computers could reach it, so a chat does not start it.";
            return Err(ToolError::unavailable(detail, "Run alcove serve."));
        }
        if TcpListener::bind(config.listen_address).is_err() {
            config.listen_address.set_port(0);
        }
        let ((started, has_started), stopped) = (oneshot::channel(), self.server_stopped.clone());
        let server = tokio::spawn(async move {
            let on_listening = |_: &str| started.send(()).map_err(|()| ToolError::cancelled());
            run_server(&config, on_listening).await.inspect(|()| stopped.notify_one())
        });
        match has_started.await {
            Ok(()) => Ok(()),
            Err(_) => server.await.map_err(|_| ToolError::from_panic())?,
        }
    }
}

impl McpBackend for StdioBackend {
    async fn run_call(&self, call: McpCall, _: Option<&Parts>) -> Result<Value> {
        let McpCall { tool, input, client_name, progress } = call;
        let (lease, home) = (self.lease_client().await?, self.context.home.clone());
        lease
            .client
            .send_request(CallTool {
                tool,
                input,
                actor: Actor::Agent(client_name),
                home,
                is_confirmed: false,
                progress,
            })
            .await
    }

    async fn build_chat_view(&self, view: ChatViewRequest, _: Option<&Parts>) -> Result<ChatView> {
        if view.opens_studio {
            self.start_server().await?;
        }
        self.lease_client().await?.client.send_request(GetChatView(view)).await
    }
}

impl Drop for ClientLease {
    fn drop(&mut self) {
        let (client, cache) = (self.client.clone(), self.cache.clone());
        tokio::spawn(async move {
            tokio::time::sleep(IDLE_TIMEOUT).await;
            drop(client);
            cache.lock().await.take_if(|client| Arc::strong_count(client) == 1);
        });
    }
}
