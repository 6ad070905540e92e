//! Size limits for request bodies, and memory accounting for request and response bodies.

use std::{pin::pin, sync::Arc};

use alcove_protocol::{ErrorKind, Result, ToolError};
use axum::{
    Router,
    body::{Body, Bytes, HttpBody, to_bytes},
    extract::{DefaultBodyLimit, Request, State},
    http::{StatusCode, header},
    middleware::{Next, from_fn_with_state, map_response},
    response::{IntoResponse, Response},
};
use futures::StreamExt;
use http_body_util::LengthLimitError;
use tower_http::limit::RequestBodyLimitLayer;

use super::{HttpError, HttpResult, socket::IO_TIMEOUT};
use crate::{
    limits::{
        memory::MemoryReservation,
        message::{JSON_COPY_COUNT, build_too_large_error, check_json_limits, run_blocking_if_large},
    },
    state::SharedState,
};

/// Copies in memory of a body that is not checked as JSON: the buffer and what is decoded from it.
const RAW_COPY_COUNT: usize = 2;
/// A larger response is charged to the memory budget until it is sent. All static assets are smaller.
const MAX_UNCHARGED_RESPONSE_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum BodyFormat {
    /// A body with a JSON media type must pass `check_json_limits`.
    Json,
    /// The route validates the body itself.
    Raw,
}

/// Limits the request bodies of the routes in `router` to `max_bytes`, and buffers them within the memory budget.
pub fn limit_request_bodies(router: Router<SharedState>, format: BodyFormat, max_bytes: usize) -> Router<SharedState> {
    // tower-http answers in plain text, without the limit.
    let describe_limit = move |response: Response| async move {
        match response.status() {
            StatusCode::PAYLOAD_TOO_LARGE => HttpError(build_too_large_error(max_bytes)).into_response(),
            _ => response,
        }
    };
    router
        .layer((DefaultBodyLimit::disable(), from_fn_with_state(format, buffer_request)))
        .layer(RequestBodyLimitLayer::new(max_bytes))
        .layer(map_response(describe_limit))
}

async fn buffer_request(State(format): State<BodyFormat>, request: Request, next: Next) -> HttpResult<Response> {
    let (mut parts, body) = request.into_parts();
    let media_type = parts.headers.get(header::CONTENT_TYPE).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let is_json = format == BodyFormat::Json && media_type.is_some_and(|name| name.to_lowercase().contains("json"));
    let (bytes, mut reservation) = read_body(body, if is_json { JSON_COPY_COUNT } else { RAW_COPY_COUNT }).await?;
    let size_bytes = bytes.len();
    if is_json {
        run_blocking_if_large(size_bytes, || check_json_limits(&bytes, &mut reservation))?;
    }
    // rmcp may respond before a call has run, and keeps the request's extensions until it has.
    let reservation = Arc::new(reservation);
    parts.extensions.insert(reservation.clone());
    // The route's extractors parse the body while its future is polled.
    let mut response = pin!(next.run(Request::from_parts(parts, bytes.into())));
    let response =
        std::future::poll_fn(|context| run_blocking_if_large(size_bytes, || response.as_mut().poll(context))).await;
    drop(reservation);
    Ok(reserve_response_memory(response).await?)
}

/// Reserves `copy_count` times each chunk's size as it arrives, so that a declared length alone reserves nothing.
async fn read_body(body: Body, copy_count: usize) -> Result<(Vec<u8>, MemoryReservation)> {
    let (mut chunks, mut bytes, mut reservation) = (body.into_data_stream(), Vec::new(), MemoryReservation::default());
    let incomplete_error =
        || ToolError::invalid("The request body is incomplete.", "Check the connection, and try again.");
    while let Some(chunk) = tokio::time::timeout(IO_TIMEOUT, chunks.next()).await.map_err(|_| incomplete_error())? {
        let chunk = chunk.map_err(|error| match is_length_limit_error(&error) {
            true => ToolError::new(ErrorKind::TooLarge, error.to_string(), ""),
            false => incomplete_error(),
        })?;
        reservation.grow_by(chunk.len() * copy_count)?;
        bytes.extend_from_slice(&chunk);
    }
    Ok((bytes, reservation))
}

fn is_length_limit_error(error: &(dyn std::error::Error + 'static)) -> bool {
    error.is::<LengthLimitError>() || error.source().is_some_and(is_length_limit_error)
}

/// A response body that holds its reservation for as long as a slow reader keeps it in memory.
struct ReservedBytes {
    bytes: Bytes,
    _reservation: MemoryReservation,
}

impl AsRef<[u8]> for ReservedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

async fn reserve_response_memory(response: Response) -> Result<Response> {
    let size_bytes = response.size_hint().exact().filter(|size| *size > MAX_UNCHARGED_RESPONSE_BYTES);
    let Some(size_bytes) = size_bytes else { return Ok(response) };
    let ((parts, body), mut reservation) = (response.into_parts(), MemoryReservation::default());
    reservation.grow_by(size_bytes as usize)?;
    let bytes = to_bytes(body, usize::MAX).await.map_err(|_| ToolError::cancelled())?;
    Ok(Response::from_parts(parts, Bytes::from_owner(ReservedBytes { bytes, _reservation: reservation }).into()))
}
