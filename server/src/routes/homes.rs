//! Homes and their receipts, stored files, and the lists of tools and templates.

use alcove_floorplan::templates;
use alcove_geometry::Plan;
use alcove_protocol::{
    ToolError,
    messages::{Actor, HomeListing, Receipt, ToolListing},
    routes::{HomeReference, TemplateListing},
    tools::{ToolInput, ToolReply, homes::CreateHome, rows::CreatedHome},
};
use alcove_tools::{Caller, RegisteredTool, ToolInvocation, list_tools};
use axum::{
    Json, Router,
    extract::{Path, Query, State},
    http::header,
    response::{IntoResponse, Response},
    routing::{delete, get, post},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    http::{HttpResult, authentication::RequestClient, authorization::EditableHome},
    limits::concurrency::{ConcurrencyKey, JobKind},
    state::SharedState,
};

const RECEIPTS_PER_PAGE: usize = 60;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .route("/api/tools", get(list_page_tools))
        .route("/api/templates", get(list_templates))
        .route("/api/templates/{template}/plan.svg", get(render_template_plan))
        .route("/api/homes", get(list_homes).post(create_home))
        .route("/api/homes/{home}", delete(|state, client, id| set_deleted(state, client, id, true)))
        .route("/api/homes/{home}/restore", post(|state, client, id| set_deleted(state, client, id, false)))
        .route("/api/homes/{home}/erase", post(erase_home))
        .route("/h/{home}/receipts", get(list_receipts))
        .route("/h/{home}/receipts/{receipt}", get(get_receipt))
        .route("/files/{hash}", get(get_file))
}

async fn list_page_tools() -> Json<Vec<ToolListing>> {
    Json(list_tools().iter().map(RegisteredTool::to_page_listing).collect())
}

async fn list_templates() -> Json<Vec<TemplateListing>> {
    let listings = templates::list_templates().iter().map(|template| TemplateListing {
        id: template.id.into(),
        name: template.name.to_owned(),
        description: template.summary.to_owned(),
    });
    Json(listings.collect())
}

async fn render_template_plan(
    State(state): State<SharedState>,
    Path(id): Path<String>,
) -> HttpResult<impl IntoResponse> {
    let svg = state.run_limited_job(ConcurrencyKey::Global(JobKind::TemplateImage), move |_| {
        let home = templates::find_template(&id).ok_or_else(|| ToolError::not_found("template", &id, []))?.to_home();
        let level = home.get_ground_level();
        let fixtures: Vec<_> = home.items.values().filter(|item| item.level == level).collect();
        Ok(alcove_shapes::plan::render_thumbnail(&home, &Plan::from_home(&home), &level, None, &fixtures))
    });
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], svg.await?))
}

/// The client's own homes, and then those that are shared with them.
async fn list_homes(State(state): State<SharedState>, client: RequestClient) -> HttpResult<Json<Vec<HomeListing>>> {
    let Some(scope) = client.get_owner_scope() else { return Ok(Json(Vec::new())) };
    state.rate_limits.check_call_rate(&scope)?;
    let homes = state.run_job(move |engine| {
        let (mut homes, mut linked_homes) = (engine.homes().list(&scope)?, client.list_linked_homes(engine.store())?);
        linked_homes.retain(|linked| homes.iter().all(|own| own.id != linked.id));
        homes.extend(linked_homes);
        Ok(homes)
    });
    Ok(Json(homes.await?))
}

#[derive(Serialize)]
struct CreateHomeResponse {
    ok: bool,
    #[serde(flatten)]
    output: CreatedHome,
    #[serde(flatten)]
    reference: HomeReference,
}

/// `input` stays JSON, so that the engine normalizes and validates it as for any other call.
async fn create_home(
    State(state): State<SharedState>,
    client: RequestClient,
    Json(input): Json<Value>,
) -> HttpResult<Json<CreateHomeResponse>> {
    let caller = Caller { scope: client.require_owner_scope()?, ..Caller::from_operator(Actor::Person) };
    let result = state.call_tool(ToolInvocation::new(caller, CreateHome::NAME, input)).await?;
    let output = ToolReply::<CreateHome>::from_result(result)?.decode_output()?;
    Ok(Json(CreateHomeResponse { ok: true, reference: HomeReference { id: output.home.clone() }, output }))
}

async fn set_deleted(
    State(state): State<SharedState>,
    client: RequestClient,
    Path(home_id): Path<String>,
    is_deleted: bool,
) -> HttpResult<Json<Value>> {
    let scope = client.require_owner_scope()?;
    state.rate_limits.check_call_rate(&scope)?;
    state.run_job(move |engine| engine.homes().set_deleted(&scope, &home_id, is_deleted)).await?;
    Ok(Json(json!({"ok": true})))
}

async fn erase_home(
    State(state): State<SharedState>,
    client: RequestClient,
    Path(home_id): Path<String>,
) -> HttpResult<Json<Value>> {
    let scope = client.require_owner_scope()?;
    state.rate_limits.check_call_rate(&scope)?;
    let key = ConcurrencyKey::new(&scope, "", JobKind::Erasure);
    state.run_limited_job(key, move |engine| engine.erase_home(&scope, &home_id)).await?;
    Ok(Json(json!({"ok": true})))
}

#[derive(Deserialize)]
struct ReceiptsQuery {
    /// Only receipts with a lower id.
    before: Option<u64>,
}

async fn list_receipts(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Query(query): Query<ReceiptsQuery>,
) -> HttpResult<Json<Vec<Receipt>>> {
    let home = authorized.home;
    let receipts =
        state.run_job(move |engine| Ok(engine.store().list_receipts(&home.id, query.before, RECEIPTS_PER_PAGE)?));
    Ok(Json(receipts.await?))
}

/// A receipt with its input, result and diff. It is serialized on the blocking pool, since a diff can be large.
async fn get_receipt(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Path((_, receipt_id)): Path<(String, u64)>,
) -> HttpResult<Response> {
    let response = state.run_limited_job(authorized.get_concurrency_key(JobKind::Receipt), move |engine| {
        let entry = engine.store().get_log_entry(&authorized.home.id, receipt_id)?;
        Ok(Json(entry.ok_or_else(|| ToolError::not_found("receipt", &receipt_id.to_string(), []))?).into_response())
    });
    Ok(response.await?)
}

/// Any admitted client that knows a file's hash may read it. It is sandboxed, in case it is opened as a page.
async fn get_file(State(state): State<SharedState>, Path(hash): Path<String>) -> HttpResult<Response> {
    let file = state.run_limited_job(ConcurrencyKey::Global(JobKind::StoredFile), move |engine| {
        engine.store().get_file(&hash)?.ok_or_else(|| ToolError::not_found("file", &hash, []))
    });
    let file = file.await?;
    let headers = [
        (header::CACHE_CONTROL, "private, max-age=31536000, immutable"),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox"),
    ];
    Ok((headers, [(header::CONTENT_TYPE, file.media_type)], file.bytes).into_response())
}
