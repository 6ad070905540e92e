//! Error responses. The status comes from the error's kind.

use alcove_protocol::{ErrorKind, ToolError};
use axum::{
    Json,
    extract::{MatchedPath, Request},
    http::{StatusCode, header},
    middleware::Next,
    response::{AppendHeaders, IntoResponse, Response},
};

pub type HttpResult<T> = Result<T, HttpError>;

/// An error response whose JSON body has the form of a failed tool call: `{ok: false, error, detail, suggestion}`.
pub struct HttpError(pub ToolError);

impl HttpError {
    pub fn get_status(&self) -> StatusCode {
        StatusCode::from_u16(self.0.kind.to_http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }
}

impl From<ToolError> for HttpError {
    fn from(error: ToolError) -> Self {
        Self(error)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let challenge = (self.0.kind == ErrorKind::Unauthorized).then_some((header::WWW_AUTHENTICATE, "Bearer"));
        (self.get_status(), AppendHeaders(challenge), Json(self.0.into_result())).into_response()
    }
}

/// Middleware that logs each 4xx and 5xx response. It logs the route's pattern, because a path may contain a token.
pub async fn log_error_response(request: Request, next: Next) -> Response {
    let (method, route) = (request.method().clone(), request.extensions().get::<MatchedPath>().cloned());
    let response = next.run(request).await;
    let status = response.status();
    if status.is_client_error() || status.is_server_error() {
        tracing::info!(%method, route = route.as_ref().map(MatchedPath::as_str), status = status.as_u16(), "refused");
    }
    response
}
