//! OAuth 2.1 for MCP clients, on `oauth-as`: the authorization code grant with PKCE, dynamic client registration,
//! rotating refresh tokens and revocation. A connection is an agent's grant on one home, and there are no scopes.

mod consent;
mod registration;
mod storage;

use std::{sync::Arc, time::Duration};

use axum::{
    Extension, Json, Router,
    body::{Body, Bytes},
    extract::State,
    http::{HeaderValue, Request, StatusCode, header, request::Parts},
    response::Response,
    routing::{get, post},
};
use oauth_as::{
    AuthorizationServer, AuthorizationService, RegistrationConfig, ServerConfig, ServiceBuilder, SystemClock,
};
use serde_json::json;
use storage::OAuthStorage;

use crate::{
    http::{
        authentication::AUTHORIZE_ROUTE,
        body_limits::{BodyFormat, limit_request_bodies},
    },
    state::SharedState,
};

const TOKEN_ROUTE: &str = "/oauth/token";
const REVOCATION_ROUTE: &str = "/oauth/revoke";
const REGISTRATION_ROUTE: &str = "/oauth/register";
const RESOURCE_METADATA_ROUTE: &str = "/.well-known/oauth-protected-resource";
const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];
/// Each request looks its token up, so a revocation does not wait for this.
const ACCESS_TOKEN_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_BODY_BYTES: usize = 8 << 10;

struct OAuthProvider {
    server: Arc<AuthorizationServer<OAuthStorage>>,
    service: AuthorizationService<OAuthStorage, SystemClock>,
    /// The URL of the MCP endpoint.
    resource: String,
}

type SharedProvider = Arc<OAuthProvider>;

impl OAuthProvider {
    /// `None` if the studio offers no OAuth.
    fn from_state(state: &SharedState) -> Option<Self> {
        let (issuer, resource) = state.config.public_origin.as_ref().zip(state.config.get_oauth_resource())?;
        let build_url = |route| Some(format!("{issuer}{route}"));
        let mut registration = RegistrationConfig::new();
        (registration.registration_endpoint, registration.management_enabled) = (build_url(REGISTRATION_ROUTE), false);
        // The library requires a URL for the device grant, which has no route and which no client can register for.
        let mut config = ServerConfig::new(issuer, format!("{issuer}/oauth/device"));
        config.authorization_endpoint = build_url(AUTHORIZE_ROUTE);
        config.token_endpoint = build_url(TOKEN_ROUTE);
        config.revocation_endpoint = build_url(REVOCATION_ROUTE);
        config.registration = Some(registration.into());
        config.allowed_resources = Some([resource.as_str().into()].into());
        config.access_token_ttl = ACCESS_TOKEN_LIFETIME;
        let server = AuthorizationServer::new(config, OAuthStorage::new(state.clone(), resource.clone()));
        let server = Arc::new(server.with_registration_policy(Box::new(registration::OpenRegistration)));
        let service = ServiceBuilder::new(server.clone()).build();
        Some(Self {
            service: service.inspect_err(|error| tracing::error!(%error, "OAuth is off")).ok()?,
            server,
            resource,
        })
    }

    /// Parses a query or a form. `scope` is dropped, since some clients send a default one. A `resource` that is the
    /// MCP endpoint with a query, such as `?groups=read`, or a trailing slash becomes the endpoint's URL.
    fn parse_parameters(&self, encoded: &[u8]) -> Vec<(String, String)> {
        let mut parameters: Vec<_> = form_urlencoded::parse(encoded).into_owned().collect();
        parameters.retain(|(name, _)| name != "scope");
        for (_, value) in parameters.iter_mut().filter(|(name, _)| name == "resource") {
            if value.split('?').next().is_some_and(|url| url.trim_end_matches('/') == self.resource) {
                value.clone_from(&self.resource);
            }
        }
        parameters
    }

    fn build_server_metadata(&self) -> serde_json::Value {
        let mut metadata = json!(self.server.metadata());
        metadata["grant_types_supported"] = json!(GRANT_TYPES);
        if let Some(fields) = metadata.as_object_mut() {
            fields.retain(|name, _| {
                !["device_authorization_endpoint", "introspection_endpoint"].contains(&name.as_str())
            });
        }
        metadata
    }
}

/// The routes for the person's browser, which need `authenticate_request`, and those for the OAuth client, which has
/// no credentials yet.
pub fn build_routers(state: &SharedState) -> (Router<SharedState>, Router<SharedState>) {
    let Some(provider) = OAuthProvider::from_state(state).map(Arc::new) else { return Default::default() };
    let resource_metadata = Json(json!({
        "resource": provider.resource,
        "resource_name": "Alcove",
        "authorization_servers": [provider.server.config().issuer],
        "bearer_methods_supported": ["header"],
    }));
    let consent_routes =
        Router::new().route(AUTHORIZE_ROUTE, get(consent::render_request).post(consent::answer_request));
    let client_routes = Router::new()
        .route(RESOURCE_METADATA_ROUTE, get(resource_metadata.clone()))
        .route(&format!("{RESOURCE_METADATA_ROUTE}/mcp"), get(resource_metadata))
        .route(oauth_as::WELL_KNOWN_PATH, get(Json(provider.build_server_metadata())))
        .route(REGISTRATION_ROUTE, post(registration::register_client))
        .route(TOKEN_ROUTE, post(forward_form))
        .route(REVOCATION_ROUTE, post(forward_form));
    let add_layers =
        |routes| limit_request_bodies(routes, BodyFormat::Raw, MAX_BODY_BYTES).layer(Extension(provider.clone()));
    (add_layers(consent_routes), add_layers(client_routes))
}

async fn forward_form(Extension(provider): Extension<SharedProvider>, mut parts: Parts, body: Bytes) -> Response {
    let form = encode_parameters(&provider.parse_parameters(&body));
    parts.headers.remove(header::CONTENT_LENGTH);
    let response = provider.service.handle(Request::from_parts(parts, Body::from(form))).await;
    response.map(|body| body.into_bytes().into())
}

fn encode_parameters(parameters: &[(String, String)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish()
}

/// Middleware that points a 401 response to the resource metadata, which is how an MCP client discovers OAuth.
pub async fn add_challenge(State(state): State<SharedState>, mut response: Response) -> Response {
    if response.status() == StatusCode::UNAUTHORIZED
        && let Some((origin, _)) = state.config.public_origin.as_ref().zip(state.config.get_oauth_resource())
        && let Ok(challenge) =
            HeaderValue::try_from(format!(r#"Bearer resource_metadata="{origin}{RESOURCE_METADATA_ROUTE}/mcp""#))
    {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
    }
    response
}
