//! Dynamic client registration. Anyone may register, because a client has no access until a person allows it.

use axum::{
    Extension, Json,
    body::Bytes,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use oauth_as::{
    ClientMetadata, RegistrationAttempt, RegistrationDecision, RegistrationErrorCode, RegistrationErrorResponse,
    RegistrationFailure, RegistrationPolicy,
};
use reqwest::Url;

use super::{GRANT_TYPES, SharedProvider};
use crate::{config::is_loopback_url, http::HttpResult, state::SharedState};

/// Schemes that a browser handles itself, and not by opening an app.
const BROWSER_SCHEMES: [&str; 9] = ["about", "blob", "data", "file", "ftp", "javascript", "vbscript", "ws", "wss"];

pub struct OpenRegistration;

impl RegistrationPolicy for OpenRegistration {
    fn authorize(&self, _: &RegistrationAttempt<'_>) -> RegistrationDecision {
        RegistrationDecision::Allow
    }
}

pub async fn register_client(
    State(state): State<SharedState>,
    Extension(provider): Extension<SharedProvider>,
    body: Bytes,
) -> HttpResult<Response> {
    let metadata: ClientMetadata = match serde_json::from_slice(&body) {
        Ok(metadata) => metadata,
        Err(error) => return Ok(reject_registration(RegistrationErrorCode::InvalidClientMetadata, error.to_string())),
    };
    if !metadata.redirect_uris.iter().all(|uri| is_safe_redirect(uri)) {
        let description = "each of `redirect_uris` must use https, http on loopback, or an app's own scheme";
        return Ok(reject_registration(RegistrationErrorCode::InvalidRedirectUri, description.into()));
    }
    state.rate_limits.check_registration_rate()?;
    // RFC 7591 lets the server replace requested values. Some clients ask for a device grant or a default scope.
    let metadata = ClientMetadata { grant_types: Some(GRANT_TYPES.map(String::from).into()), scope: None, ..metadata };
    Ok(match provider.server.register_dynamic_client(&metadata, None).await {
        Ok(client) => (StatusCode::CREATED, Json(client)).into_response(),
        Err(RegistrationFailure::Invalid(error)) => (StatusCode::BAD_REQUEST, Json(error)).into_response(),
        Err(failure) => StatusCode::from_u16(failure.http_status()).unwrap_or(StatusCode::BAD_REQUEST).into_response(),
    })
}

fn reject_registration(code: RegistrationErrorCode, description: String) -> Response {
    (StatusCode::BAD_REQUEST, Json(RegistrationErrorResponse::new(code, description))).into_response()
}

fn is_safe_redirect(uri: &str) -> bool {
    Url::parse(uri).is_ok_and(|url| match url.scheme() {
        "http" => is_loopback_url(&url),
        scheme => !BROWSER_SCHEMES.contains(&scheme),
    })
}
