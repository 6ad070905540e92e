//! Authorization: which homes an authenticated client may open, and who may use the model.

use std::sync::Arc;

use alcove_protocol::{Result, ToolError};
use alcove_tools::{AccessScope, LoadedHome, get_unix_time_ms, store::Store};
use axum::{
    extract::{FromRequestParts, RawPathParams, Request},
    http::{header, request::Parts},
    middleware::Next,
    response::Response,
};

use super::{
    HttpError, HttpResult,
    authentication::{ClientIdentity, RequestClient, build_home_not_found_error, build_token_required_error},
};
use crate::{
    limits::{
        ClientKey,
        concurrency::{ConcurrencyKey, JobKind},
    },
    state::{AppState, SharedState},
};

impl RequestClient {
    /// Their scope in home `home_id`: `own_scope` if that includes it, or else their link's. None if it is in the bin.
    fn find_home_scope(
        &self,
        store: &Store,
        own_scope: Option<AccessScope>,
        home_id: &str,
    ) -> Result<Option<AccessScope>> {
        if let Some(scope) = own_scope
            && let Some(is_deleted) = store.get_deleted_flag(&scope, home_id)?
        {
            return Ok((!is_deleted).then_some(scope));
        }
        let Some(scope) = self.find_link_scope(store, home_id)? else { return Ok(None) };
        Ok((store.get_deleted_flag(&scope, home_id)? == Some(false)).then_some(scope))
    }

    /// The owner of the unsaved example home that they may open. In a studio that is closed to visitors, a visitor
    /// gets one only when all their homes are in the bin, because restoring them takes a page.
    pub fn find_example_owner(&self, state: &AppState) -> Result<Option<String>> {
        Ok(match self.get_identity() {
            ClientIdentity::Invited(person) => Some(person.id),
            ClientIdentity::Visitor(id) if state.config.is_open_to_visitors() => Some(id),
            ClientIdentity::Visitor(id) => {
                let homes = state.engine.homes().list(&AccessScope::Owner(id.clone()))?;
                (!homes.is_empty() && homes.iter().all(|home| home.deleted)).then_some(id)
            }
            ClientIdentity::Operator | ClientIdentity::Anonymous => None,
        })
    }

    pub fn has_model_permission(&self, state: &AppState) -> bool {
        match self.get_identity() {
            ClientIdentity::Operator => true,
            ClientIdentity::Invited(person) if person.may_use_model => true,
            _ => state.config.model_for_everyone,
        }
    }

    pub fn check_model_permission(&self, state: &AppState) -> Result<()> {
        self.has_model_permission(state).then_some(()).ok_or_else(|| {
            ToolError::forbidden(
                "The model is only for this studio's operator and the people they allow.",
                "Ask the operator, or connect an agent of your own.",
            )
        })
    }
}

/// Extractor for the home named by the path's `{home}`. The request counts against the client's rate limit.
#[derive(Clone)]
pub struct AuthorizedHome {
    pub home: Arc<LoadedHome>,
    pub scope: AccessScope,
    pub client: RequestClient,
}

impl AuthorizedHome {
    pub fn get_concurrency_key(&self, kind: JobKind) -> ConcurrencyKey {
        ConcurrencyKey::new(&self.scope, &self.home.id, kind)
    }

    /// Whether the client reaches the home as its owner or as the operator, and not by a link or a token.
    pub fn is_owner(&self) -> bool {
        !matches!(self.scope, AccessScope::Home { .. })
    }

    /// Checks that the client's session or link still gives the same scope, and returns the client as it is now.
    pub async fn reauthorize_client(&self, state: &AppState) -> Result<RequestClient> {
        let Self { home, scope, client } = self.clone();
        state
            .run_limited_job(ConcurrencyKey::Global(JobKind::Reauthorization), move |engine| {
                let client = client.resolve_tokens(engine.store())?;
                let current_scope = client.find_home_scope(engine.store(), client.get_owner_scope(), &home.id)?;
                (current_scope == Some(scope)).then_some(client).ok_or_else(build_home_not_found_error)
            })
            .await
    }

    /// Counts one request to the model, if the client may still make it. The operator has no cap.
    pub async fn count_model_request(&self, state: &AppState) -> Result<()> {
        let client = self.reauthorize_client(state).await?;
        client.check_model_permission(state)?;
        let caller = match client.get_identity() {
            ClientIdentity::Invited(person) => Some(person.id),
            _ => ClientKey::from_scope(&self.scope).map(ClientKey::into_id),
        };
        let Some(caller) = caller else { return Ok(()) };
        let quota = state.config.model_quota;
        let is_allowed = state
            .run_job(move |engine| Ok(engine.store().try_count_model_request(&caller, quota, get_unix_time_ms())?));
        is_allowed.await?.then_some(()).ok_or_else(|| {
            let suggestion = "Carry on by hand, or connect an agent of your own.";
            ToolError::rate_limited("Today's allowance for the model is used up.", suggestion)
        })
    }
}

impl FromRequestParts<SharedState> for AuthorizedHome {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, state: &SharedState) -> HttpResult<Self> {
        let params = RawPathParams::from_request_parts(parts, state).await.ok();
        let home_id = params.iter().flatten().find(|(name, _)| *name == "home").map_or("", |(_, id)| id).to_owned();
        let client = RequestClient::from_request_parts(parts, state).await?;
        // An agent's token may fetch the URLs in tool results. It opens no WebSocket, which could answer a proposal.
        let is_download = parts.method.is_safe() && !parts.headers.contains_key(header::UPGRADE);
        let agent_scope = AgentAuth::from_grant(&client).filter(|_| is_download).map(|agent| agent.scope);
        let job_state = state.clone();
        let authorized = state.run_job(move |engine| {
            let own_scope = agent_scope.or_else(|| client.get_owner_scope());
            if let Some(scope) = client.find_home_scope(engine.store(), own_scope, &home_id)? {
                job_state.rate_limits.check_call_rate(&scope)?;
                return Ok(Self { home: engine.homes().find(&scope, &home_id)?, scope, client });
            }
            let owner = client.find_example_owner(&job_state)?.ok_or_else(build_home_not_found_error)?;
            let scope = AccessScope::Owner(owner.clone());
            job_state.rate_limits.check_call_rate(&scope)?;
            let home = engine.open_example_home(&owner, &home_id)?.ok_or_else(build_home_not_found_error)?;
            Ok(Self { home, scope, client })
        });
        Ok(authorized.await?)
    }
}

/// Extractor like `AuthorizedHome`, which refuses a client that may only view.
pub struct EditableHome(pub AuthorizedHome);

impl FromRequestParts<SharedState> for EditableHome {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, state: &SharedState) -> HttpResult<Self> {
        let authorized = AuthorizedHome::from_request_parts(parts, state).await?;
        authorized.scope.can_edit().then_some(Self(authorized)).ok_or_else(|| {
            ToolError::forbidden("This link is for looking only.", "Ask the home's owner for a link to edit.").into()
        })
    }
}

/// Middleware that requires the operator key as the bearer token, even on loopback.
pub async fn require_operator_key(client: RequestClient, request: Request, next: Next) -> HttpResult<Response> {
    if !client.has_operator_key {
        return Err(ToolError::forbidden("This is for the command line.", "Use `alcove call`.").into());
    }
    Ok(next.run(request).await)
}

/// Request extension: an authenticated MCP client.
#[derive(Clone)]
pub struct AgentAuth {
    /// The name of its token. Without a token the client's self-reported name is used.
    pub name: Option<String>,
    pub scope: AccessScope,
}

impl AgentAuth {
    fn from_grant(client: &RequestClient) -> Option<Self> {
        let grant = client.agent_grant.clone()?;
        Some(Self { name: Some(grant.name), scope: AccessScope::Home { id: grant.home, can_edit: true } })
    }
}

/// Middleware that adds the `AgentAuth` extension. Cookies do not authenticate an agent.
pub async fn require_agent(client: RequestClient, mut request: Request, next: Next) -> HttpResult<Response> {
    let is_operator = client.has_operator_key || (client.is_trusted_peer && !client.has_bearer_token());
    let operator = is_operator.then_some(AgentAuth { name: None, scope: AccessScope::AllHomes });
    let agent = AgentAuth::from_grant(&client).or(operator).ok_or_else(build_token_required_error)?;
    request.extensions_mut().insert(agent);
    Ok(next.run(request).await)
}
