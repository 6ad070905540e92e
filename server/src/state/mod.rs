//! The state that all requests share.

mod blocking;
mod image;
mod model_client;

use std::sync::Arc;

use alcove_protocol::{Result, ToolError};
use alcove_tools::{AccessScope, Engine, ToolInvocation, find_tool, store::Person};
pub use blocking::{CancelOnDrop, run_blocking};
pub use image::{remove_image, take_image};
pub use model_client::ModelClient;
use serde_json::Value;
use tokio::sync::watch;

use crate::{
    config::AppConfig,
    data_directory::DataDirectory,
    limits::{
        concurrency::{ConcurrencyKey, ConcurrencyLimiter, JobKind},
        rate::RateLimiters,
    },
};

pub type SharedState = Arc<AppState>;

pub struct AppState {
    pub engine: Arc<Engine>,
    pub config: AppConfig,
    pub operator_key: String,
    pub rate_limits: RateLimiters,
    concurrency_limiter: ConcurrencyLimiter,
    /// Notified when a link is revoked or a session ends, so that each open tab is authorized again.
    pub revocations: watch::Sender<()>,
    is_shutting_down: watch::Sender<bool>,
}

/// Opens the engine on the data directory. The caller holds the directory's lock.
pub fn open_engine(config: &AppConfig) -> Result<Arc<Engine>> {
    let engine = Engine::open(&config.data_directory, config.shop.clone())?;
    engine.imports().set_ocr_settings(config.ocr.clone());
    engine.store().set_visitor_quota(config.visitor_quota);
    if config.is_hosted() {
        engine.resources().photos().set_quota(config.photo_quota);
    }
    Ok(engine.into())
}

impl AppState {
    pub fn open(config: AppConfig) -> Result<SharedState> {
        Ok(Arc::new(Self {
            engine: open_engine(&config)?,
            operator_key: DataDirectory::from_config(&config).load_or_create_operator_key()?,
            config,
            rate_limits: RateLimiters::default(),
            concurrency_limiter: ConcurrencyLimiter::default(),
            revocations: watch::Sender::new(()),
            is_shutting_down: watch::Sender::new(false),
        }))
    }

    /// Runs a tool within the caller's limits. Dropping the future cancels the call.
    pub async fn call_tool(&self, call: ToolInvocation) -> Result<Value> {
        let caller = &call.caller;
        self.rate_limits.check_call_rate(&caller.scope)?;
        if find_tool(&call.tool).is_ok_and(|entry| !entry.tool.is_home_scoped() && !entry.tool.is_read_only()) {
            self.check_home_creation(&caller.scope)?;
        }
        let home = caller.home_id.as_deref().or(call.input["home"].as_str()).unwrap_or_default();
        let kind = if caller.is_person() { JobKind::UserCall } else { JobKind::AgentCall };
        let key = ConcurrencyKey::new(&caller.scope, home, kind);
        let _cancel_guard = CancelOnDrop(call.cancellation.clone());
        self.run_limited_job(key, move |engine| engine.try_call(&call)).await
    }

    /// Runs a short `job` on the blocking pool.
    pub async fn run_job<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.engine.clone();
        run_blocking(move || job(&engine)).await
    }

    /// Runs a `job` that may be slow or may wait, once `key` has a free permit.
    pub async fn run_limited_job<T: Send + 'static>(
        &self,
        key: ConcurrencyKey,
        job: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = self.concurrency_limiter.acquire_permit(key).await;
        self.run_job(move |engine| {
            let _permit = permit;
            job(engine)
        })
        .await
    }

    pub fn can_create_homes(&self, scope: &AccessScope) -> bool {
        match scope {
            AccessScope::AllHomes => true,
            AccessScope::Owner(owner) => Person::is_person_id(owner) || self.config.is_open_to_visitors(),
            AccessScope::Home { .. } => false,
        }
    }

    /// Checks that the client with `scope` may create a home, and counts a visitor's against the rate limit.
    pub fn check_home_creation(&self, scope: &AccessScope) -> Result<()> {
        match scope {
            AccessScope::AllHomes => Ok(()),
            AccessScope::Owner(owner) if Person::is_person_id(owner) => Ok(()),
            AccessScope::Owner(_) if self.config.is_open_to_visitors() => self.rate_limits.check_new_home_rate(),
            AccessScope::Owner(_) => Err(ToolError::forbidden(
                "Only invited people can make new homes here.",
                "Ask the studio's operator for an invitation.",
            )),
            AccessScope::Home { .. } => Err(ToolError::forbidden(
                "This link is for one home only.",
                "Make a home from the studio's first page.",
            )),
        }
    }

    pub fn notify_revocation(&self) {
        self.revocations.send_replace(());
    }

    /// Stops accepting connections, and closes WebSockets and MCP streams.
    pub fn begin_shutdown(&self) {
        self.is_shutting_down.send_replace(true);
    }

    pub async fn wait_for_shutdown(&self) {
        self.is_shutting_down.subscribe().wait_for(|is_shutting_down| *is_shutting_down).await.ok();
    }
}
