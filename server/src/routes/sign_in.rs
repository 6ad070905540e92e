//! Opening a link at `/s/{token}`, and signing out. Each link moves its token into a cookie and redirects, so that
//! the token does not stay in the address bar.

use std::time::Duration;

use alcove_protocol::{ErrorKind, ToolError, messages::GrantRole};
use alcove_tools::{AccessScope, get_unix_time_ms, store::Account};
use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, Method, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use axum_extra::extract::CookieJar;

use crate::{
    http::{
        authentication::{AUTHORIZE_ROUTE, ClientIdentity, LINK_ROUTE, RequestClient, SIGN_OUT_ROUTE},
        cookies::{
            AUTHORIZATION_COOKIE, LINK_COOKIE_PREFIX, MAX_COOKIE_AGE, SESSION_COOKIE, VISITOR_COOKIE, build_cookie,
            generate_visitor_secret,
        },
        notice::{ErrorPage, NoticeButton, render_notice},
    },
    state::SharedState,
};

pub fn build_router() -> Router<SharedState> {
    let confirm_sign_out = async || {
        render_notice(
            "Sign out of this studio?",
            "You will need a new link to sign in.",
            NoticeButton::Submit("Sign out"),
        )
    };
    Router::new()
        .route(LINK_ROUTE, get(open_link).post(sign_in))
        .route(SIGN_OUT_ROUTE, get(confirm_sign_out).post(sign_out))
}

async fn open_link(
    State(state): State<SharedState>,
    client: RequestClient,
    Path(token): Path<String>,
    method: Method,
    headers: HeaderMap,
) -> Result<Response, ErrorPage> {
    let (lookup_token, lookup_client) = (token.clone(), client.clone());
    let (grant, current_link, account, visitor_id) = state
        .run_job(move |engine| {
            let (store, grant) = (engine.store(), engine.store().find_grant(&lookup_token)?);
            let current_link = grant.as_ref().map(|grant| lookup_client.find_link(store, &grant.home)).transpose()?;
            let account = store.find_sign_in_link(&lookup_token, get_unix_time_ms())?;
            Ok((grant, current_link.flatten(), account, store.find_recovered_visitor(&lookup_token)?))
        })
        .await?;
    if visitor_id.is_some() {
        return confirm_recovery(&state, &client, visitor_id).await;
    }
    match account {
        Some(Account::Operator) if method == Method::GET => sign_in(State(state), client, Path(token), headers).await,
        // Messengers and mail scanners fetch the links that they carry, so an invitation is used only by a POST.
        Some(_) => {
            let text = "This link signs one browser in, once. Use it on the device where you want to work.";
            Ok(render_notice("You are invited to this Alcove studio.", text, NoticeButton::Submit("Sign in"))
                .into_response())
        }
        None => {
            let link = grant.filter(|grant| grant.role != GrantRole::Agent).ok_or_else(build_invalid_link_error)?;
            let link_cookie = format!("{LINK_COOKIE_PREFIX}{}", link.home);
            let mut cookies = CookieJar::new();
            // A link to view does not replace a link to edit.
            if link.role == GrantRole::Edit || current_link.is_none_or(|current| current.role != GrantRole::Edit) {
                cookies = cookies.add(build_cookie(&state.config, &link_cookie, &token, MAX_COOKIE_AGE));
            }
            if client.get_owner_scope().is_none() {
                cookies = cookies.add(build_cookie(
                    &state.config,
                    VISITOR_COOKIE,
                    &generate_visitor_secret()?,
                    MAX_COOKIE_AGE,
                ));
            }
            Ok((cookies, Redirect::to(&format!("/h/{}", link.home))).into_response())
        }
    }
}

/// Asks before a recovery link is used, since that gives this browser's homes to the link's visitor.
async fn confirm_recovery(
    state: &SharedState,
    client: &RequestClient,
    visitor_id: Option<String>,
) -> Result<Response, ErrorPage> {
    let other_visitor_id = match client.get_identity() {
        ClientIdentity::Visitor(id) if Some(&id) != visitor_id.as_ref() => Some(id),
        ClientIdentity::Visitor(_) | ClientIdentity::Anonymous => None,
        ClientIdentity::Operator | ClientIdentity::Invited(_) => return Err(build_signed_in_error().into()),
    };
    let stored_home_ids = state.run_job(move |engine| {
        let list_homes = |id| engine.store().list_recent_home_ids(&AccessScope::Owner(id), 1);
        Ok(other_visitor_id.map(list_homes).transpose()?.unwrap_or_default())
    });
    let text = match stored_home_ids.await?.is_empty() {
        true => "This browser will open the homes that the link was made for.",
        false => {
            "The homes made in this browser will join them, and whoever has the link can then open those too. Go on only if you made the link yourself."
        }
    };
    Ok(render_notice("Get your homes back.", text, NoticeButton::Submit("Open my homes")).into_response())
}

fn build_signed_in_error() -> ToolError {
    ToolError::forbidden("This is a visitor's recovery link, and you are signed in.", "Open it in another browser.")
}

/// Sets `name` to `token`, and redirects to the OAuth request that is waiting for a sign-in, or else to the studio.
fn complete_sign_in(state: &SharedState, headers: &HeaderMap, name: &str, token: &str, lifetime: Duration) -> Response {
    let mut cookies = CookieJar::new().add(build_cookie(&state.config, name, token, lifetime));
    let Some(query) = CookieJar::from_headers(headers).get(AUTHORIZATION_COOKIE).map(|it| it.value().to_owned()) else {
        return (cookies, Redirect::to("/")).into_response();
    };
    cookies = cookies.add(build_cookie(&state.config, AUTHORIZATION_COOKIE, "", Duration::ZERO));
    (cookies, Redirect::to(&format!("{AUTHORIZE_ROUTE}?{query}"))).into_response()
}

async fn sign_in(
    State(state): State<SharedState>,
    client: RequestClient,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Result<Response, ErrorPage> {
    let (recovery_token, identity) = (token.clone(), client.get_identity());
    let is_recovered = state.run_job(move |engine| {
        let Some(visitor_id) = engine.store().find_recovered_visitor(&recovery_token)? else { return Ok(false) };
        match identity {
            ClientIdentity::Visitor(id) => engine.store().transfer_homes(&id, &visitor_id)?,
            ClientIdentity::Anonymous => {}
            ClientIdentity::Operator | ClientIdentity::Invited(_) => return Err(build_signed_in_error()),
        }
        Ok(true)
    });
    if is_recovered.await? {
        return Ok(complete_sign_in(&state, &headers, VISITOR_COOKIE, &token, MAX_COOKIE_AGE));
    }
    let user_agent = headers.get(header::USER_AGENT).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let (user_agent, visitor_id) = (user_agent.to_owned(), client.get_visitor_id());
    let session = state.run_job(move |engine| {
        Ok(engine.store().start_session(&token, &user_agent, visitor_id.as_deref(), get_unix_time_ms())?)
    });
    let (account, session_token) = session.await?.ok_or_else(build_invalid_link_error)?;
    let lifetime = Duration::from_millis(account.get_session_lifetime_ms());
    Ok(complete_sign_in(&state, &headers, SESSION_COOKIE, &session_token, lifetime))
}

async fn sign_out(State(state): State<SharedState>, client: RequestClient) -> Result<Response, ErrorPage> {
    if let Some(session) = client.session {
        state.run_job(move |engine| Ok(engine.store().end_session(&session.id)?)).await?;
        state.notify_revocation();
    }
    let cookies = CookieJar::new().add(build_cookie(&state.config, SESSION_COOKIE, "", Duration::ZERO));
    let page = render_notice("You are signed out.", "Your homes are kept.", NoticeButton::None);
    Ok((cookies, page).into_response())
}

fn build_invalid_link_error() -> ToolError {
    let suggestion = "It was revoked, has expired or has been used already. Ask its sender for a new one.";
    ToolError::new(ErrorKind::NotFound, "This link no longer works.", suggestion)
}
