//! The pages that a browser navigates to.

use alcove_protocol::{ErrorKind, Result, ToolError};
use alcove_tools::{AccessScope, store::hash_secret};
use axum::{
    Router,
    extract::State,
    http::{HeaderValue, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};
use axum_extra::extract::CookieJar;

use crate::{
    http::{
        HttpResult,
        authentication::{RequestClient, build_invitation_required_error},
        authorization::AuthorizedHome,
        cookies::{MAX_COOKIE_AGE, VISITOR_COOKIE, build_cookie, generate_visitor_secret},
        notice::ErrorPage,
    },
    limits::concurrency::JobKind,
    state::{AppState, SharedState, run_blocking},
};

pub fn build_router() -> Router<SharedState> {
    Router::new().route("/", get(redirect_to_home)).route("/h/{home}", get(render_home))
}

/// A new visitor gets a cookie and the URL of an unsaved example. Nothing is stored for them.
async fn redirect_to_home(State(state): State<SharedState>, client: RequestClient) -> Result<Response, ErrorPage> {
    let (cookies, home_id) = run_blocking(move || {
        if client.get_owner_scope().is_some() || !state.config.is_open_to_visitors() {
            return Ok((None, find_initial_home(&state, &client)?.ok_or_else(build_invitation_required_error)?));
        }
        let secret = generate_visitor_secret()?;
        let cookies = CookieJar::new().add(build_cookie(&state.config, VISITOR_COOKIE, &secret, MAX_COOKIE_AGE));
        Ok((Some(cookies), state.engine.get_example_home_id(&hash_secret(&secret))?))
    })
    .await?;
    Ok((cookies, Redirect::to(&format!("/h/{home_id}"))).into_response())
}

/// The id of the client's last home, of their unsaved example, or of a home shared with them, in that order.
fn find_initial_home(state: &AppState, client: &RequestClient) -> Result<Option<String>> {
    let engine = &state.engine;
    if let Some(scope) = client.get_owner_scope() {
        state.rate_limits.check_call_rate(&scope)?;
        if scope == AccessScope::AllHomes {
            return Ok(Some(engine.open_latest_home(&scope)?.id.clone()));
        }
        if let Some(home) = engine.homes().list(&scope)?.into_iter().find(|home| !home.deleted) {
            return Ok(Some(home.id));
        }
    }
    match client.find_example_owner(state)? {
        Some(owner) => engine.get_example_home_id(&owner).map(Some),
        None => Ok(client.list_linked_homes(engine.store())?.into_iter().next().map(|home| home.id)),
    }
}

async fn render_home(
    State(state): State<SharedState>,
    authorized: HttpResult<AuthorizedHome>,
) -> Result<Response, ErrorPage> {
    let authorized = authorized?;
    let job_state = state.clone();
    let html = state.run_limited_job(authorized.get_concurrency_key(JobKind::Snapshot), move |engine| {
        let user = authorized.load_tab_user(&job_state)?;
        let mut snapshot =
            engine.sessions().take_user_snapshot(&authorized.home, !authorized.scope.can_edit(), &user)?;
        snapshot.profile = authorized.load_profile(&job_state, &user)?;
        Ok(alcove_app::render_document(&snapshot))
    });
    // The back-forward cache may keep the page, which takes a new snapshot when it reconnects.
    let mut response = ([(header::CACHE_CONTROL, "private, no-cache")], Html(html.await?)).into_response();
    // A token that is not a valid header value is omitted, since the page works without it.
    if let Some(token) = state.config.origin_trial_token.as_deref().and_then(|token| HeaderValue::from_str(token).ok())
    {
        response.headers_mut().insert("origin-trial", token);
    }
    Ok(response)
}

pub async fn render_not_found() -> ErrorPage {
    ToolError::new(ErrorKind::NotFound, "There is nothing at this address.", "Check the link that you followed.").into()
}
