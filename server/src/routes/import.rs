//! Uploads of floor plans: reading one for review, its progress, correcting it, asking the model about it, and tracing a picture.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, LazyLock},
};

use alcove_floorplan::readers::{ReadStage, limits};
use alcove_protocol::{
    Result, ToolError,
    review::{PlanReview, ReviewRequest},
    tools::{ToolCall, build::SetUnderlay},
};
use alcove_scene::{Home, Units};
use alcove_tools::{CancellationToken, Engine, ParsedFile, UploadedPlan, generate_random_hex};
use axum::{
    Json, Router,
    body::Bytes,
    extract::{Query, State},
    routing::{get, post},
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{
    http::{
        HttpResult,
        authorization::EditableHome,
        body_limits::{BodyFormat, limit_request_bodies},
    },
    state::{CancelOnDrop, ModelClient, SharedState},
};

/// Maximum uploads that are being read or are queued, since each is held in memory.
const MAX_UPLOADS: usize = 6;
const UPLOAD_ID_BYTES: usize = 8;
const MAX_HOME_NAME_CHARS: usize = 80;

static UPLOAD_PERMITS: Semaphore = Semaphore::const_new(MAX_UPLOADS);
/// The progress of each home's upload, by home id.
static UPLOAD_PROGRESS: LazyLock<Mutex<HashMap<String, UploadProgress>>> = LazyLock::new(Mutex::default);

/// The current stage's label, and the completed fraction from 0 to 1.
type UploadProgress = (String, f64);

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .route("/h/{home}/import/model", post(read_labels_with_model))
        .route("/h/{home}/import/review", post(correct_review))
}

pub fn build_upload_router() -> Router<SharedState> {
    let router = Router::new()
        .route("/h/{home}/import", get(get_upload_progress).post(upload_plan))
        .route("/h/{home}/import/trace", post(create_home_with_underlay));
    limit_request_bodies(router, BodyFormat::Raw, limits::MAX_FILE_BYTES)
}

/// The name of a home that is imported from the file at `path`.
pub fn derive_home_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name: String =
        stem.trim().chars().filter(|character| !character.is_control()).take(MAX_HOME_NAME_CHARS).collect();
    if name.is_empty() { "Imported home".into() } else { name }
}

#[derive(Deserialize)]
struct UploadQuery {
    #[serde(default, rename = "name")]
    file_name: String,
    /// The page of a PDF, from 1. Absent or 0 to find the one with the plan.
    page: Option<usize>,
}

/// Responds once the file is read. Closing the request cancels the read.
async fn upload_plan(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Query(query): Query<UploadQuery>,
    bytes: Bytes,
) -> HttpResult<Json<PlanReview>> {
    let (permit, home_id, cancellation) =
        (acquire_upload_permit()?, authorized.home.id.clone(), CancellationToken::default());
    let units = authorized.home.get_confirmed_home().0.settings.units;
    let _cancel_guard = CancelOnDrop(cancellation.clone());
    let review = state.run_job(move |engine| {
        let (_permit, progress_key) = (permit, home_id.clone());
        let report_progress = Arc::new(move |stage: ReadStage| {
            UPLOAD_PROGRESS.lock().insert(progress_key.clone(), (stage.to_string(), stage.fraction()));
        });
        let parsed_file = engine.imports().read_file(&bytes, query.page.unwrap_or(0), &cancellation, report_progress);
        UPLOAD_PROGRESS.lock().remove(&home_id);
        cancellation.check_cancelled()?;
        let (id, name) = (generate_random_hex(UPLOAD_ID_BYTES)?, derive_home_name(query.file_name.as_ref()));
        store_upload(engine, UploadedPlan { id, home_id, name, parsed_file: parsed_file?, is_imported: false }, units)
    });
    let review = review.await?;
    let offers_model = review.picture.is_some() && authorized.client.has_model_permission(&state);
    let model = state.config.model.as_ref().filter(|_| offers_model).map(|model| model.name.clone());
    Ok(Json(PlanReview { model, ..review }))
}

async fn get_upload_progress(EditableHome(authorized): EditableHome) -> Json<Option<UploadProgress>> {
    Json(UPLOAD_PROGRESS.lock().get(&authorized.home.id).cloned())
}

async fn read_labels_with_model(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Json(upload_id): Json<String>,
) -> HttpResult<Json<PlanReview>> {
    authorized.client.check_model_permission(&state)?;
    let model = ModelClient::new(&state.config)?;
    let mut upload =
        state.engine.imports().find_upload(|upload| upload.home_id == authorized.home.id && upload.id == upload_id)?;
    if let ParsedFile::Plan(plan) = &mut upload.parsed_file {
        authorized.count_model_request(&state).await?;
        model.read_plan_labels(plan).await?;
    }
    let units = authorized.home.get_confirmed_home().0.settings.units;
    Ok(Json(state.run_job(move |engine| store_upload(engine, upload, units)).await?))
}

async fn correct_review(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Json(ReviewRequest { id, corrections }): Json<ReviewRequest>,
) -> HttpResult<Json<PlanReview>> {
    let upload =
        state.engine.imports().find_upload(|upload| upload.home_id == authorized.home.id && upload.id == id)?;
    let units = authorized.home.get_confirmed_home().0.settings.units;
    Ok(Json(state.run_job(move |engine| build_review(engine, &upload, Some(&corrections), units)).await?))
}

/// Only the first review of an upload, which has no `corrections`, holds its picture.
fn build_review(
    engine: &Engine,
    upload: &UploadedPlan,
    corrections: Option<&[ToolCall]>,
    units: Units,
) -> Result<PlanReview> {
    let edit_draft = |home, call: &ToolCall| engine.resources().run_call_on_unstored_home(home, call);
    upload.to_review(corrections.unwrap_or_default(), units, corrections.is_none(), &edit_draft)
}

/// Creates an empty home with the uploaded picture as its underlay, and returns its id.
async fn create_home_with_underlay(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Query(query): Query<UploadQuery>,
    bytes: Bytes,
) -> HttpResult<Json<String>> {
    state.check_home_creation(&authorized.scope)?;
    let _permit = acquire_upload_permit()?;
    let home_id = state.run_job(move |engine| {
        let input = SetUnderlay { picture: Some(BASE64_STANDARD.encode(bytes)), ..Default::default() };
        let (document, _) = engine
            .resources()
            .run_tool_on_unstored_home(Home::new(derive_home_name(query.file_name.as_ref())), &input)?;
        Ok(engine.homes().create(&authorized.scope, document)?.id.clone())
    });
    Ok(Json(home_id.await?))
}

fn acquire_upload_permit() -> Result<SemaphorePermit<'static>> {
    UPLOAD_PERMITS.try_acquire().map_err(|_| {
        ToolError::unavailable(format!("{MAX_UPLOADS} plans are being read already."), "Try again in a minute.")
    })
}

/// Keeps `upload` for a later `import_floor_plan`, and returns its review.
fn store_upload(engine: &Engine, upload: UploadedPlan, units: Units) -> Result<PlanReview> {
    let review = build_review(engine, &upload, None, units)?;
    engine.imports().store_upload(upload);
    Ok(review)
}
