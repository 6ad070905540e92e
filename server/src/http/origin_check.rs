//! Refuses cross-site requests, DNS rebinding, and proxies in front of a studio that is not hosted.

use std::net::IpAddr;

use alcove_protocol::{Result, ToolError};
use axum::{
    extract::{Request, State},
    http::{Method, Version, uri::Authority},
    middleware::Next,
    response::Response,
};

use super::{HttpResult, authentication::has_operator_key};
use crate::state::{AppState, SharedState};

const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via"];

pub async fn require_same_origin(
    State(state): State<SharedState>,
    request: Request,
    next: Next,
) -> HttpResult<Response> {
    check_origin(&state, &request)?;
    Ok(next.run(request).await)
}

fn check_origin(state: &AppState, request: &Request) -> Result<()> {
    let get_header = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let (host, is_hosted) = (get_header("host").unwrap_or_default().to_ascii_lowercase(), state.config.is_hosted());
    let expected_origin = match &state.config.public_origin {
        // The command line connects to the listening socket, and not to the public URL.
        Some(_) if has_operator_key(state, request.headers()) => return Ok(()),
        Some(origin) => Some(origin.clone())
            .filter(|origin| origin.split_once("://").is_some_and(|(_, authority)| authority == host)),
        None => is_allowed_host(&host, is_hosted).then(|| format!("http://{host}")),
    };
    let expected_origin = expected_origin.ok_or_else(|| {
        ToolError::forbidden(
            "This is not the studio's address.",
            "To serve it under a name, start it with --public-url.",
        )
    })?;
    // By default nginx adds no header, but it uses HTTP/1.0, which no browser does.
    let is_proxied =
        PROXY_HEADERS.iter().any(|name| get_header(name).is_some()) || request.version() < Version::HTTP_11;
    if is_proxied && !is_hosted {
        return Err(ToolError::forbidden(
            "This request came through a proxy.",
            "Start the studio with --public-url, which turns access control on.",
        ));
    }
    let is_navigation = request.method() == Method::GET && get_header("sec-fetch-dest") == Some("document");
    let is_cross_origin = matches!(get_header("sec-fetch-site"), Some("cross-site" | "same-site")) && !is_navigation;
    if is_cross_origin || get_header("origin").is_some_and(|origin| origin != expected_origin) {
        return Err(ToolError::forbidden("Another web site may not use the studio.", "Open the studio's own page."));
    }
    Ok(())
}

/// Accepts only `localhost` and IP literals, since anyone can point a DNS name at this computer.
fn is_allowed_host(host: &str, is_hosted: bool) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
    !host.contains('@')
        && (authority.host() == "localhost" || address.is_ok_and(|address| is_hosted || address.is_loopback()))
}
