//! The HTTP routes, with one module for each feature.

mod admin;
mod agent_clients;
mod assets;
mod assistant;
mod catalog;
mod exports;
mod grants;
mod homes;
pub mod import;
mod live;
pub mod mcp;
mod oauth;
mod pages;
mod photos;
mod places;
mod sign_in;
mod webmcp;

use alcove_tools::AccessScope;
use axum::{
    Extension, Router,
    extract::State,
    middleware::{from_fn, from_fn_with_state, map_response_with_state},
    routing::get,
};

use crate::{
    admin::AdminContext,
    http::{
        HttpResult,
        authentication::authenticate_request,
        body_limits::{BodyFormat, limit_request_bodies},
        compression::build_compression_layer,
        log_error_response,
        origin_check::require_same_origin,
        response_headers::add_default_headers,
    },
    state::SharedState,
};

const DEFAULT_MAX_BODY_BYTES: usize = 2 << 20;

/// A request passes through the layers from the last to the first, so its origin is checked before it is authenticated,
/// and it is authenticated before its body is read.
pub fn build_router(state: SharedState) -> Router {
    let (oauth_consent_routes, oauth_client_routes) = oauth::build_routers(&state);
    let default_limit_routes = Router::new()
        .merge(agent_clients::build_router())
        .merge(assistant::build_router())
        .merge(catalog::build_router())
        .merge(exports::build_router())
        .merge(grants::build_router())
        .merge(homes::build_router())
        .merge(import::build_router())
        .merge(live::build_router())
        .merge(pages::build_router())
        .merge(photos::build_router())
        .merge(places::build_router())
        .merge(sign_in::build_router())
        .merge(webmcp::build_router());
    let router = limit_request_bodies(default_limit_routes, BodyFormat::Json, DEFAULT_MAX_BODY_BYTES)
        .merge(admin::build_router(&state))
        .merge(catalog::build_upload_router(&state))
        .merge(import::build_upload_router())
        .merge(mcp::build_router(&state))
        .merge(oauth_consent_routes)
        .layer((
            from_fn_with_state(state.clone(), authenticate_request),
            Extension(AdminContext::new(state.engine.clone())),
        ))
        .layer((build_compression_layer(), map_response_with_state(state.clone(), oauth::add_challenge)))
        .merge(oauth_client_routes)
        .merge(assets::build_router())
        .fallback(pages::render_not_found)
        .layer((from_fn(log_error_response), from_fn_with_state(state.clone(), require_same_origin)));
    // A load balancer may use any `Host`, and the response reveals nothing.
    add_default_headers(router, &state.config.shop).route("/health", get(check_health)).with_state(state)
}

async fn check_health(State(state): State<SharedState>) -> HttpResult<&'static str> {
    state.run_job(|engine| Ok(engine.store().get_deleted_flag(&AccessScope::AllHomes, "")?)).await?;
    Ok("ok\n")
}
