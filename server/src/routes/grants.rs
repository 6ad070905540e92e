//! A home's grants (its links to view and to edit, and its agents' tokens), and a client's name and recovery link.

use alcove_protocol::{
    Result, ToolError,
    routes::{CreateGrantRequest, CreatedGrant, GrantListing, GrantsResponse, SetNameRequest},
};
use alcove_tools::store::AccessGrant;
use axum::{
    Json, Router,
    extract::{Path, State},
    routing::{delete, get, post},
};
use axum_extra::{TypedHeader, extract::CookieJar, headers::Host};
use qrcode::{QrCode, render::svg};
use serde_json::{Value, json};

use crate::{
    http::{
        HttpResult,
        authentication::ClientIdentity,
        authorization::{AuthorizedHome, EditableHome},
        cookies::{MAX_COOKIE_AGE, VISITOR_COOKIE, build_cookie},
    },
    state::SharedState,
};

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .route("/h/{home}/grants", get(list_grants).post(create_grant))
        .route("/h/{home}/grants/{grant}", delete(revoke_grant))
        .route("/h/{home}/name", post(set_name))
        .route("/h/{home}/recovery-link", post(create_recovery_link))
}

/// The list is empty for a client that is not the home's owner.
async fn list_grants(State(state): State<SharedState>, authorized: AuthorizedHome) -> HttpResult<Json<GrantsResponse>> {
    let (owner, signed_in) = (authorized.is_owner(), authorized.client.session.is_some());
    let job_state = state.clone();
    let loaded = state.run_job(move |engine| {
        let grants = if owner { engine.store().list_grants(&authorized.home.id)? } else { Vec::new() };
        Ok((grants, authorized.load_participant(&job_state)?.map(|person| person.name)))
    });
    let (grants, name) = loaded.await?;
    let to_listing = |AccessGrant { id, role, name, created, .. }| GrantListing { id, role, name, created };
    let grants = grants.into_iter().map(to_listing).collect();
    Ok(Json(GrantsResponse { hosted: state.config.is_hosted(), owner, signed_in, name, grants }))
}

/// The only response that contains the grant's token.
async fn create_grant(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
    TypedHeader(host): TypedHeader<Host>,
    Json(request): Json<CreateGrantRequest>,
) -> HttpResult<Json<CreatedGrant>> {
    check_owner(&authorized)?;
    let token = state
        .run_job(move |engine| Ok(engine.store().create_grant(&authorized.home.id, request.role, &request.name)?));
    Ok(Json(build_link_response(&state, &host, token.await?)?))
}

fn build_link_response(state: &SharedState, host: &Host, token: String) -> Result<CreatedGrant> {
    let url = format!("{}/s/{token}", state.config.get_shared_origin(&format!("http://{host}")));
    let qr_code = QrCode::new(&url).map_err(|error| {
        ToolError::unavailable(
            format!("The link cannot be encoded as a QR code: {error}."),
            "Use a shorter --public-url.",
        )
    })?;
    Ok(CreatedGrant { token, url, qr: qr_code.render::<svg::Color>().build() })
}

/// Replaces a visitor's recovery link. The cookie takes the new token, since it may hold the replaced one.
async fn create_recovery_link(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
    TypedHeader(host): TypedHeader<Host>,
) -> HttpResult<(CookieJar, Json<CreatedGrant>)> {
    let (ClientIdentity::Visitor(visitor_id), true) = (authorized.client.get_identity(), authorized.is_owner()) else {
        let detail = "A recovery link is for a visitor, in a home of their own.";
        return Err(ToolError::forbidden(detail, "The studio's operator can send anyone else a sign-in link.").into());
    };
    let token =
        state.run_job(move |engine| Ok(engine.store().create_recovery_link(&authorized.home.id, &visitor_id)?));
    let token = token.await?;
    state.notify_revocation();
    let cookies = CookieJar::new().add(build_cookie(&state.config, VISITOR_COOKIE, &token, MAX_COOKIE_AGE));
    Ok((cookies, Json(build_link_response(&state, &host, token)?)))
}

/// Earlier receipts keep the name that they were made under.
async fn set_name(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Json(request): Json<SetNameRequest>,
) -> HttpResult<Json<Value>> {
    let job_state = state.clone();
    let renamed = state.run_job(move |engine| {
        engine.store().set_display_name(&authorized.home.id, &authorized.get_account_id(), &request.name)?;
        authorized.load_participant(&job_state)?.iter().for_each(|person| authorized.home.update_participant(person));
        Ok(())
    });
    renamed.await?;
    Ok(Json(json!({"ok": true})))
}

async fn revoke_grant(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
    Path((_, grant_id)): Path<(String, String)>,
) -> HttpResult<Json<Value>> {
    check_owner(&authorized)?;
    state.run_job(move |engine| Ok(engine.store().revoke_grant(&authorized.home.id, &grant_id)?)).await?;
    state.notify_revocation();
    Ok(Json(json!({"ok": true})))
}

fn check_owner(authorized: &AuthorizedHome) -> Result<()> {
    let build_error = || ToolError::forbidden("Only a home's owner can share it.", "Ask them for a link.");
    authorized.is_owner().then_some(()).ok_or_else(build_error)
}
