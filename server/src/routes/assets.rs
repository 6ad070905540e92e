//! The static assets that `build.rs` embeds in the binary.

use alcove_protocol::ToolError;
use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};

use crate::{http::HttpResult, state::SharedState};

struct EmbeddedAsset {
    name: &'static str,
    /// The value of the `ETag` header.
    tag: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
    brotli: &'static [u8],
}

static ASSETS: &[EmbeddedAsset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub fn build_router() -> Router<SharedState> {
    Router::new().route("/assets/{name}", get(get_asset))
}

async fn get_asset(Path(name): Path<String>, request_headers: HeaderMap) -> HttpResult<Response> {
    let asset =
        ASSETS.iter().find(|asset| asset.name == name).ok_or_else(|| ToolError::not_found("asset", &name, []))?;
    let headers = [
        (header::CONTENT_TYPE, get_media_type(&name)),
        (header::ETAG, asset.tag),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ];
    if request_headers.get(header::IF_NONE_MATCH).is_some_and(|etag| etag == asset.tag) {
        return Ok((StatusCode::NOT_MODIFIED, headers).into_response());
    }
    let accepted = request_headers.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    let is_accepted = |encoding: &str| accepted.is_some_and(|list| list.split(',').any(|name| name.trim() == encoding));
    Ok(match [("br", asset.brotli), ("gzip", asset.gzip)].into_iter().find(|(encoding, _)| is_accepted(encoding)) {
        Some((encoding, bytes)) => (headers, [(header::CONTENT_ENCODING, encoding)], bytes).into_response(),
        None => (headers, asset.plain).into_response(),
    })
}

fn get_media_type(file_name: &str) -> &'static str {
    match file_name.rsplit('.').next() {
        Some("wasm") => "application/wasm",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("woff2") => "font/woff2",
        _ => "text/plain; charset=utf-8",
    }
}
