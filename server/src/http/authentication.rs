//! Authentication: who sent a request, and whether the studio admits them.

use alcove_protocol::{
    ErrorKind, Result, ToolError,
    messages::{GrantRole, HomeListing},
};
use alcove_tools::{
    AccessScope, get_unix_time_ms,
    store::{AccessGrant, Account, Person, SignInSession, Store, hash_secret},
};
use axum::{
    extract::{FromRequestParts, MatchedPath, Request, State},
    http::{HeaderMap, request::Parts},
    middleware::Next,
    response::{IntoResponse, Response},
};
use axum_extra::{
    extract::CookieJar,
    headers::{Authorization, HeaderMapExt, authorization::Bearer},
};

use super::{
    HttpError, HttpResult,
    cookies::{LINK_COOKIE_PREFIX, SESSION_COOKIE, VISITOR_COOKIE},
    notice::ErrorPage,
    peer::TrustedPeer,
};
use crate::state::{AppState, SharedState};

/// The routes that a client can use without being admitted.
pub const LINK_ROUTE: &str = "/s/{token}";
pub const AUTHORIZE_ROUTE: &str = "/oauth/authorize";
pub const SIGN_OUT_ROUTE: &str = "/sign-out";

const MIN_VISITOR_SECRET_LENGTH: usize = 32;
/// Browsers keep at most 180 cookies for a domain. Each link cookie costs a database query.
const MAX_LINK_COOKIES: usize = 180;

#[derive(Clone, PartialEq)]
pub enum ClientIdentity {
    Operator,
    Invited(Person),
    /// A browser known only by its visitor cookie, with that cookie's hash.
    Visitor(String),
    Anonymous,
}

/// The sender of a request, as determined by `authenticate_request`.
#[derive(Clone)]
pub struct RequestClient {
    cookies: CookieJar,
    bearer_token: Option<String>,
    /// The audience that an OAuth access token must have.
    oauth_resource: Option<String>,
    /// The visitor whose recovery token is in the visitor cookie.
    recovered_visitor_id: Option<String>,
    pub has_operator_key: bool,
    pub is_trusted_peer: bool,
    pub session: Option<SignInSession>,
    /// The grant of the bearer token, if it is an agent's.
    pub agent_grant: Option<AccessGrant>,
}

impl RequestClient {
    fn from_headers(state: &AppState, headers: &HeaderMap, is_trusted_peer: bool) -> Self {
        Self {
            cookies: CookieJar::from_headers(headers),
            bearer_token: get_bearer_token(headers),
            oauth_resource: state.config.get_oauth_resource(),
            recovered_visitor_id: None,
            has_operator_key: has_operator_key(state, headers),
            is_trusted_peer,
            session: None,
            agent_grant: None,
        }
    }

    /// Looks the cookies and the bearer token up, so that a revocation takes effect.
    pub fn resolve_tokens(mut self, store: &Store) -> Result<Self> {
        let session_token = self.cookies.get(SESSION_COOKIE);
        self.session =
            session_token.map(|cookie| store.find_session(cookie.value(), get_unix_time_ms())).transpose()?.flatten();
        let visitor_secret = self.cookies.get(VISITOR_COOKIE);
        self.recovered_visitor_id =
            visitor_secret.map(|cookie| store.find_recovered_visitor(cookie.value())).transpose()?.flatten();
        let mut grant = self.bearer_token.as_ref().map(|token| store.find_grant(token)).transpose()?.flatten();
        if let (None, Some(token), Some(resource)) = (&grant, &self.bearer_token, &self.oauth_resource) {
            grant = store.find_oauth_grant(token, resource, get_unix_time_ms())?;
        }
        self.agent_grant = grant.filter(|grant| grant.role == GrantRole::Agent);
        Ok(self)
    }

    pub fn get_identity(&self) -> ClientIdentity {
        match self.session.as_ref().map(|session| &session.account) {
            _ if self.has_operator_key || self.is_trusted_peer => ClientIdentity::Operator,
            Some(Account::Operator) => ClientIdentity::Operator,
            Some(Account::Invited(person)) => ClientIdentity::Invited(person.clone()),
            None => self.get_visitor_id().map_or(ClientIdentity::Anonymous, ClientIdentity::Visitor),
        }
    }

    pub fn get_visitor_id(&self) -> Option<String> {
        let secret = self.cookies.get(VISITOR_COOKIE)?.value();
        let hash_cookie = || (secret.len() >= MIN_VISITOR_SECRET_LENGTH).then(|| hash_secret(secret));
        self.recovered_visitor_id.clone().or_else(hash_cookie)
    }

    pub fn has_bearer_token(&self) -> bool {
        self.bearer_token.is_some()
    }

    pub fn is_operator(&self) -> bool {
        self.get_identity() == ClientIdentity::Operator
    }

    /// The scope of their own homes.
    pub fn get_owner_scope(&self) -> Option<AccessScope> {
        match self.get_identity() {
            ClientIdentity::Operator => Some(AccessScope::AllHomes),
            ClientIdentity::Invited(Person { id, .. }) | ClientIdentity::Visitor(id) => Some(AccessScope::Owner(id)),
            ClientIdentity::Anonymous => None,
        }
    }

    pub fn require_owner_scope(&self) -> Result<AccessScope> {
        self.get_owner_scope().ok_or_else(|| {
            ToolError::forbidden("This browser is not known here.", "Allow cookies, and open the first page.")
        })
    }

    /// Their link to home `home_id`, unless it was revoked.
    pub fn find_link(&self, store: &Store, home_id: &str) -> Result<Option<AccessGrant>> {
        let Some(cookie) = self.cookies.get(&format!("{LINK_COOKIE_PREFIX}{home_id}")) else { return Ok(None) };
        Ok(store.find_grant(cookie.value())?.filter(|grant| grant.home == home_id && grant.role != GrantRole::Agent))
    }

    pub fn find_link_scope(&self, store: &Store, home_id: &str) -> Result<Option<AccessScope>> {
        let link = self.find_link(store, home_id)?;
        Ok(link.map(|link| AccessScope::Home { id: link.home, can_edit: link.role == GrantRole::Edit }))
    }

    /// The homes, not in the bin, that they hold a link to, most recently changed first.
    pub fn list_linked_homes(&self, store: &Store) -> Result<Vec<HomeListing>> {
        let home_ids = self.cookies.iter().filter_map(|cookie| cookie.name().strip_prefix(LINK_COOKIE_PREFIX));
        let mut homes = Vec::new();
        for home_id in home_ids.take(MAX_LINK_COOKIES) {
            let Some(link) = self.find_link(store, home_id)? else { continue };
            let listed = store.list_homes(&AccessScope::Home { id: link.home, can_edit: false })?.into_iter();
            homes.extend(listed.filter(|home| !home.deleted).map(|home| HomeListing { link: Some(link.role), ..home }));
        }
        homes.sort_by_key(|home| std::cmp::Reverse(home.changed));
        Ok(homes)
    }

    /// Closing a studio to visitors does not lock out those who have homes in it.
    fn has_server_access(&self, state: &AppState) -> Result<bool> {
        Ok(state.config.is_open_to_visitors()
            || self.agent_grant.is_some()
            || match self.get_identity() {
                ClientIdentity::Operator | ClientIdentity::Invited(_) => true,
                ClientIdentity::Visitor(id) => !state.engine.homes().list(&AccessScope::Owner(id))?.is_empty(),
                ClientIdentity::Anonymous => false,
            }
            || !self.list_linked_homes(state.engine.store())?.is_empty())
    }
}

impl FromRequestParts<SharedState> for RequestClient {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &SharedState) -> HttpResult<Self> {
        Ok(parts.extensions.get().cloned().ok_or_else(build_invitation_required_error)?)
    }
}

/// Middleware that adds the `RequestClient` extension, and refuses anyone not admitted before their request body is read.
pub async fn authenticate_request(
    State(state): State<SharedState>,
    mut request: Request,
    next: Next,
) -> HttpResult<Response> {
    let is_trusted_peer = request.extensions().get().is_some_and(|TrustedPeer(is_trusted)| *is_trusted);
    let mut client = RequestClient::from_headers(&state, request.headers(), is_trusted_peer);
    if !client.has_operator_key && (!is_trusted_peer || client.has_bearer_token()) {
        let job_state = state.clone();
        let is_admitted;
        (client, is_admitted) = state
            .run_job(move |engine| {
                let client = client.resolve_tokens(engine.store())?;
                client.has_server_access(&job_state).map(|is_admitted| (client, is_admitted))
            })
            .await?;
        let route = request.extensions().get().map_or("", MatchedPath::as_str);
        if !is_admitted && ![LINK_ROUTE, AUTHORIZE_ROUTE, SIGN_OUT_ROUTE].contains(&route) {
            return Ok(build_authentication_error(&state, route));
        }
    }
    request.extensions_mut().insert(client);
    Ok(next.run(request).await)
}

/// The response to a client that is not admitted, in the form that `route` has for its own errors.
fn build_authentication_error(state: &AppState, route: &str) -> Response {
    let error = match route {
        _ if !state.config.is_hosted() => ToolError::forbidden(
            "This studio belongs to another account on this computer.",
            "If it is yours, open the link that `alcove link --operator` prints.",
        ),
        "/mcp" => build_token_required_error(),
        _ if route.starts_with("/h/") => build_home_not_found_error(),
        _ => build_invitation_required_error(),
    };
    if ["/", "/h/{home}"].contains(&route) {
        ErrorPage::from(error).into_response()
    } else {
        HttpError(error).into_response()
    }
}

pub fn build_invitation_required_error() -> ToolError {
    ToolError::forbidden(
        "This studio is for invited people.",
        "Ask its operator for an invitation. If you are the operator, run `alcove link --operator`.",
    )
}

pub fn build_token_required_error() -> ToolError {
    let suggestion = "Make one under \"Connect an agent\" in the home's menu.";
    ToolError::new(ErrorKind::Unauthorized, "The token is missing or revoked.", suggestion)
}

/// The same for a home that does not exist and for one that the client may not open.
pub fn build_home_not_found_error() -> ToolError {
    let suggestion = "It may be in the bin, its link may have been revoked, or you may have been signed out. If you cleared your cookies, open your recovery link.";
    ToolError::new(ErrorKind::NotFound, "There is no home of yours at this address.", suggestion)
}

fn get_bearer_token(headers: &HeaderMap) -> Option<String> {
    headers.typed_get::<Authorization<Bearer>>().map(|bearer| bearer.token().trim().to_owned())
}

/// Compares hashes, so that timing reveals nothing about the key.
pub fn has_operator_key(state: &AppState, headers: &HeaderMap) -> bool {
    get_bearer_token(headers).is_some_and(|token| hash_secret(&token) == hash_secret(&state.operator_key))
}
