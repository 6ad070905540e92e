//! Taking a photograph with progress, and the gallery.

use std::{convert::Infallible, sync::Arc};

use alcove_export::photo::{PhotoJob, encode_photo_jpeg};
use alcove_protocol::{
    Result, ToolError,
    photos::{PhotoEvent, PhotoListing, PhotoRequest},
};
use alcove_tools::{CancellationToken, Engine, PhotoContext, convert_photo_input, store::PhotoFile};
use axum::{
    Json, Router,
    body::Body,
    extract::{Path, State},
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use image::RgbImage;
use serde_json::json;
use tokio::sync::mpsc;

use crate::{
    http::{
        HttpResult,
        authorization::{AuthorizedHome, EditableHome},
    },
    limits::concurrency::JobKind,
    state::{CancelOnDrop, SharedState},
};

const PREVIEW_QUALITY: u8 = 86;
const FINAL_QUALITY: u8 = 94;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .route("/h/{home}/photos", get(list_photos).post(stream_photo))
        .route("/h/{home}/photos/{photo}", get(get_picture).delete(delete_photo))
        .route("/h/{home}/photos/{photo}/thumbnail", get(get_thumbnail))
        .route("/h/{home}/photos/{photo}/faces", get(get_cube_faces))
}

async fn list_photos(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
) -> HttpResult<Json<Vec<PhotoListing>>> {
    let listings = state.run_limited_job(authorized.get_concurrency_key(JobKind::StoredFile), move |engine| {
        let (home, plan) = authorized.home.get_confirmed_home();
        engine.resources().photos().list_photos(&authorized.home.id, &home, &plan)
    });
    Ok(Json(listings.await?))
}

/// Streams `PhotoEvent`s as JSON lines. Closing the stream, or stopping the server, cancels the photograph.
async fn stream_photo(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
    Json(request): Json<PhotoRequest>,
) -> HttpResult<impl IntoResponse> {
    let (options, projection) = convert_photo_input(request.input, request.current);
    let (home, plan) = authorized.home.get_confirmed_home();
    let key = authorized.get_concurrency_key(JobKind::Export);
    // The parameters are checked before the stream starts, so that an error has its HTTP status.
    let prepare_job = move |_: &Engine| Ok((PhotoJob::new(&home, &plan, &options, projection)?, home, plan));
    let (job, home, plan) = state.run_limited_job(key, prepare_job).await?;

    let (line_sender, mut line_receiver) = mpsc::unbounded_channel();
    let (line_sender, cancellation) = (Arc::new(line_sender), CancellationToken::default());
    let (job_sender, guard, key) =
        (line_sender.clone(), CancelOnDrop(cancellation.clone()), authorized.get_concurrency_key(JobKind::Photo));
    let take_photo = move |engine: &Engine| -> Result<()> {
        let send_event = |event: PhotoEvent| _ = job_sender.send(format!("{}\n", json!(event)));
        let send_picture = |picture: &RgbImage, quality: u8| {
            encode_photo_jpeg(picture, u32::MAX, quality)
                .map(|jpeg| send_event(PhotoEvent::Picture(BASE64_STANDARD.encode(jpeg))))
        };
        let send_progress = |fraction: f32, picture: Option<&RgbImage>| {
            picture.map(|picture| send_picture(picture, PREVIEW_QUALITY));
            send_event(PhotoEvent::Progress(fraction));
        };
        let AuthorizedHome { home: open_home, scope, .. } = &authorized;
        let cx = PhotoContext { home_id: &open_home.id, home: &home, plan: &plan, scope, cancellation: &cancellation };
        let taken = engine.resources().photos().take_photo(cx, job, Some(&send_progress))?;
        if taken.listing.is_none() {
            send_picture(&taken.picture, FINAL_QUALITY)?;
        }
        send_event(PhotoEvent::Done(taken.listing));
        Ok(())
    };
    tokio::spawn(async move {
        let _guard = guard;
        tokio::select! {
            () = line_sender.closed() => {}
            () = state.wait_for_shutdown() => {}
            outcome = state.run_limited_job(key, take_photo) => {
                outcome.unwrap_or_else(|error| _ = line_sender.send(format!("{}\n", error.into_result())));
            }
        }
    });
    let lines = futures::stream::poll_fn(move |context| {
        line_receiver.poll_recv(context).map(|line| line.map(Ok::<String, Infallible>))
    });
    let headers = [(header::CONTENT_TYPE.as_str(), "application/x-ndjson"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(lines)))
}

type PhotoPath = Path<(String, String)>;

async fn get_picture(
    state: State<SharedState>,
    authorized: AuthorizedHome,
    path: PhotoPath,
) -> HttpResult<impl IntoResponse> {
    get_file(state, authorized, path, PhotoFile::Picture).await
}

async fn get_thumbnail(
    state: State<SharedState>,
    authorized: AuthorizedHome,
    path: PhotoPath,
) -> HttpResult<impl IntoResponse> {
    get_file(state, authorized, path, PhotoFile::Thumbnail).await
}

async fn get_cube_faces(
    state: State<SharedState>,
    authorized: AuthorizedHome,
    path: PhotoPath,
) -> HttpResult<impl IntoResponse> {
    get_file(state, authorized, path, PhotoFile::CubeFaces).await
}

async fn get_file(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
    Path((_, id)): PhotoPath,
    file: PhotoFile,
) -> HttpResult<impl IntoResponse> {
    let bytes = state.run_limited_job(authorized.get_concurrency_key(JobKind::StoredFile), move |engine| {
        engine
            .store()
            .get_photo_file(&authorized.home.id, &id, file)?
            .ok_or_else(|| ToolError::not_found("photograph", &id, []))
    });
    let headers = [(header::CONTENT_TYPE, "image/jpeg"), (header::CACHE_CONTROL, "private, max-age=3600")];
    Ok((headers, bytes.await?))
}

async fn delete_photo(
    State(state): State<SharedState>,
    EditableHome(authorized): EditableHome,
    Path((_, id)): PhotoPath,
) -> HttpResult<StatusCode> {
    let key = authorized.get_concurrency_key(JobKind::StoredFile);
    state.run_limited_job(key, move |engine| Ok(engine.store().delete_photo(&authorized.home.id, &id)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}
