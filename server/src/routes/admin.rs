//! The command line's route.

use alcove_catalog::spreadsheet;
use alcove_protocol::ToolError;
use axum::{Extension, Json, Router, body::Bytes, extract::State, middleware::from_fn_with_state, routing::post};
use serde_json::Value;

use crate::{
    admin::{ADMIN_ROUTE, AdminContext, AdminRequest},
    http::{
        HttpResult,
        authorization::require_operator_key,
        body_limits::{BodyFormat, limit_request_bodies},
    },
    state::{SharedState, run_blocking},
};

/// The largest request holds a product CSV in base64.
const MAX_REQUEST_BYTES: usize = spreadsheet::MAX_FILE_BYTES / 3 * 4 + (1 << 20);

/// It needs the operator key even on loopback, because a request can confirm a destructive call or restore a backup.
pub fn build_router(state: &SharedState) -> Router<SharedState> {
    // The command line has applied the JSON limits to a call's input, and an imported home may exceed them.
    limit_request_bodies(Router::new().route(ADMIN_ROUTE, post(handle_request)), BodyFormat::Raw, MAX_REQUEST_BYTES)
        .route_layer(from_fn_with_state(state.clone(), require_operator_key))
}

async fn handle_request(
    State(state): State<SharedState>,
    Extension(context): Extension<AdminContext>,
    body: Bytes,
) -> HttpResult<Json<Value>> {
    // Decoding a large file on an async thread would delay every connection that the thread serves.
    let map_error = |error| {
        ToolError::invalid(
            format!("The request cannot be decoded: {error}."),
            "Restart the server, so that it has the same version as this command.",
        )
    };
    let request: AdminRequest = run_blocking(move || serde_json::from_slice(&body).map_err(map_error)).await?;
    let revokes_access = request.revokes_access();
    let output = request.dispatch(&context).await?;
    if revokes_access {
        state.notify_revocation();
    }
    Ok(Json(output))
}
