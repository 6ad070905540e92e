//! The authorization endpoint: the person signs in, chooses one of their homes, and allows or denies the client.

use std::time::{Duration, SystemTime};

use alcove_protocol::{Result, ToolError, messages::HomeListing, truncate_with_ellipsis};
use alcove_shapes::plan::escape_xml;
use axum::{
    Extension, Form,
    extract::{RawQuery, State},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::CookieJar;
use oauth_as::{AuthorizationError, AuthorizationRequest, Storage, UserApproval, ValidatedAuthorizationRequest};
use reqwest::Url;
use serde::Deserialize;

use super::{OAuthProvider, SharedProvider, encode_parameters};
use crate::{
    config::is_loopback_url,
    http::{
        authentication::{RequestClient, build_home_not_found_error},
        cookies::{AUTHORIZATION_COOKIE, build_cookie},
        notice::{ErrorPage, NoticeButton, render_notice},
    },
    state::SharedState,
};

const SIGN_IN_TIMEOUT: Duration = Duration::from_secs(15 * 60);
const DEFAULT_CLIENT_NAME: &str = "An app";
const MAX_CLIENT_NAME_CHARS: usize = 40;
/// The default policy's `form-action` would block the redirect to the client, and the default opener policy would cut
/// a popup off from the client that opened it.
const RESPONSE_HEADERS: [(&str, &str); 2] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; font-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-opener-policy", "unsafe-none"),
];

/// The fields of the sign-in form and of the consent form.
#[derive(Deserialize)]
pub struct ConsentForm {
    link: Option<String>,
    decision: Option<String>,
    home: Option<String>,
}

struct PendingAuthorization {
    request: ValidatedAuthorizationRequest,
    /// The name that the client registered, which nobody has verified.
    client_name: String,
    query: String,
}

impl PendingAuthorization {
    /// An invalid request is never redirected, because with open registration that would be an open redirect.
    async fn from_query(provider: &OAuthProvider, query: Option<String>) -> Result<Self> {
        let parameters = provider.parse_parameters(query.unwrap_or_default().as_bytes());
        let query = encode_parameters(&parameters);
        let request = AuthorizationRequest::from_pairs(parameters);
        let request = provider.server.validate_authorization_request(&request).await.map_err(convert_error)?;
        let client = provider.server.store().get_client(&request.client_id).await.ok().flatten();
        let name = client.and_then(|client| client.name.clone()).unwrap_or_default().replace(char::is_control, " ");
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(DEFAULT_CLIENT_NAME);
        Ok(Self { request, client_name: truncate_with_ellipsis(name, MAX_CLIENT_NAME_CHARS), query })
    }

    /// Where the code goes, which identifies the client better than its name does.
    fn describe_redirect(&self) -> String {
        match Url::parse(&self.request.redirect_uri) {
            Ok(url) if url.scheme() == "https" => url.host_str().unwrap_or_default().into(),
            Ok(url) if !is_loopback_url(&url) => format!("the app on this device that opens {}: links", url.scheme()),
            _ => "a program on this device".into(),
        }
    }

    fn render_sign_in_page(&self, state: &SharedState) -> Response {
        let cookies =
            CookieJar::new().add(build_cookie(&state.config, AUTHORIZATION_COOKIE, &self.query, SIGN_IN_TIMEOUT));
        let text = "This browser has no home in this studio. Paste your invitation, sign-in link or recovery link, \
            or open it in this browser.";
        let mut form = String::from(
            r#"<input class="input" name="link" aria-label="Your link" placeholder="Your link" autocomplete="off" required>
<button class="btn primary">Sign in</button>"#,
        );
        if state.config.is_open_to_visitors() {
            form += r#"<p>New here? <a href="/" target="_blank">Start a home</a>, and then reload this page.</p>"#;
        }
        let heading = format!("Sign in to connect {}.", self.client_name);
        (cookies, render_notice(&heading, text, NoticeButton::Form(form))).into_response()
    }

    fn render_consent_page(&self, homes: &[HomeListing]) -> Response {
        let choices = homes.iter().enumerate().map(|(index, home)| {
            let (id, name, checked) =
                (escape_xml(&home.id), escape_xml(&home.name), if index == 0 { " checked" } else { "" });
            format!(r#"<label><input type="radio" name="home" value="{id}"{checked}>{name}</label>"#)
        });
        let form = format!(
            r#"<fieldset><legend>Which home?</legend>{}</fieldset>
<p>Access goes to <strong>{}</strong>. Allow it only if you have just asked that app to connect.</p>
<div class="row"><button class="btn grow" name="decision" value="deny">Cancel</button>
<button class="btn primary grow" name="decision" value="allow">Allow</button></div>"#,
            choices.collect::<String>(),
            escape_xml(&self.describe_redirect()),
        );
        let text = "It can see and change the one home that you choose, and you can undo each change. It cannot share \
            the home, approve its own proposals or pay. Revoke it at any time under \"Connect an agent\".";
        render_notice(&format!("Connect {} to a home?", self.client_name), text, NoticeButton::Form(form))
            .into_response()
    }
}

fn convert_error(error: AuthorizationError) -> ToolError {
    let error = match error {
        AuthorizationError::Direct(error) => error,
        AuthorizationError::Redirect(redirect) => redirect.error,
    };
    ToolError::invalid(
        format!("The app's request is not valid ({error})."),
        "Remove Alcove from the app, and add it again.",
    )
}

/// The homes that the client owns. As with a token, a link to a home does not let its holder connect an agent.
async fn list_own_homes(state: &SharedState, client: &RequestClient) -> Result<Vec<HomeListing>> {
    let Some(scope) = client.get_owner_scope() else { return Ok(Vec::new()) };
    state.rate_limits.check_call_rate(&scope)?;
    let (job_state, client) = (state.clone(), client.clone());
    let homes = state.run_job(move |engine| {
        let mut homes = engine.homes().list(&scope)?;
        if homes.iter().all(|home| home.deleted) {
            // Someone who has just signed in for the first time gets the example, as on the first page.
            match client.find_example_owner(&job_state)? {
                Some(owner) => _ = engine.open_example_home(&owner, &engine.get_example_home_id(&owner)?)?,
                None if client.is_operator() => _ = engine.open_latest_home(&scope)?,
                None => {}
            }
            homes = engine.homes().list(&scope)?;
        }
        Ok(homes)
    });
    Ok(homes.await?.into_iter().filter(|home| !home.deleted).collect())
}

pub async fn render_request(
    State(state): State<SharedState>,
    Extension(provider): Extension<SharedProvider>,
    client: RequestClient,
    RawQuery(query): RawQuery,
) -> Result<impl IntoResponse, ErrorPage> {
    let (pending, homes) =
        (PendingAuthorization::from_query(&provider, query).await?, list_own_homes(&state, &client).await?);
    let page = if homes.is_empty() { pending.render_sign_in_page(&state) } else { pending.render_consent_page(&homes) };
    Ok((RESPONSE_HEADERS, page))
}

/// `require_same_origin` has refused a form that another site submitted.
pub async fn answer_request(
    State(state): State<SharedState>,
    Extension(provider): Extension<SharedProvider>,
    client: RequestClient,
    RawQuery(query): RawQuery,
    Form(form): Form<ConsentForm>,
) -> Result<impl IntoResponse, ErrorPage> {
    let PendingAuthorization { request, client_name, .. } = PendingAuthorization::from_query(&provider, query).await?;
    if let Some(link) = form.link {
        return Ok((RESPONSE_HEADERS, Redirect::to(&format!("/s/{}", parse_link_token(&link)?))));
    }
    if form.decision.as_deref() != Some("allow") {
        return Ok((RESPONSE_HEADERS, Redirect::to(&request.denied().location())));
    }
    let home = list_own_homes(&state, &client).await?.into_iter().find(|home| Some(&home.id) == form.home.as_ref());
    let home_id = home.ok_or_else(build_home_not_found_error)?.id;
    let request_key = format!("{} {}", request.client_id.as_str(), request.code_challenge);
    let grant_id =
        state.run_job(move |engine| Ok(engine.store().get_or_add_oauth_grant(&home_id, &request_key, &client_name)?));
    let approval = UserApproval::granted(&request, grant_id.await?);
    provider.server.store().sweep_expired(SystemTime::now()).await.ok();
    let response = provider.server.issue_authorization_code(approval).await.map_err(convert_error)?;
    Ok((RESPONSE_HEADERS, Redirect::to(&response.location(&request.redirect_uri))))
}

/// The token in a pasted `/s/{token}` link, which may have text around it.
fn parse_link_token(link: &str) -> Result<&str> {
    let tail = link.split_once("/s/").map_or(link.trim(), |(_, tail)| tail);
    let token = tail.split(|character: char| !character.is_ascii_hexdigit()).next().filter(|token| !token.is_empty());
    token.ok_or_else(|| ToolError::invalid("That is not a link to this studio.", "Go back, and paste the whole link."))
}
