//! Downloads of a home. Any client that may view a home may export it.

use alcove_export::{ExportFormat, ExportOptions, export_home, photo::PhotoOptions};
use alcove_tools::{CancellationToken, PhotoContext};
use axum::{
    Router,
    extract::{Path, Query, State},
    http::header,
    response::IntoResponse,
    routing::get,
};

use crate::{
    http::{HttpResult, authorization::AuthorizedHome},
    limits::concurrency::JobKind,
    state::{CancelOnDrop, SharedState},
};

pub fn build_router() -> Router<SharedState> {
    Router::new().route("/h/{home}/export/{format}", get(download_export))
}

async fn download_export(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
    Path((_, format)): Path<(String, String)>,
    Query(options): Query<ExportOptions>,
    Query(photo): Query<PhotoOptions>,
) -> HttpResult<impl IntoResponse> {
    let format = format.parse()?;
    let cancellation = CancellationToken::default();
    let _cancel_guard = CancelOnDrop(cancellation.clone());
    let file = state.run_limited_job(authorized.get_concurrency_key(JobKind::Export), move |engine| {
        let AuthorizedHome { home, scope, .. } = authorized;
        let (document, plan) = home.get_confirmed_home();
        let cx = PhotoContext {
            home_id: &home.id,
            home: &document,
            plan: &plan,
            scope: &scope,
            cancellation: &cancellation,
        };
        let options = engine.resources().photos().attach_picture(
            cx,
            (&home, None),
            format,
            ExportOptions { photo, ..options },
        )?;
        let document =
            if format == ExportFormat::Alcove { engine.homes().embed_stored_files(document)? } else { document };
        let mut options = ExportOptions { prices: home.get_price_list(&engine.shop().catalog(), &document), ..options };
        if matches!(format, ExportFormat::Glb | ExportFormat::Usdz) {
            options.models = engine.homes().load_models(&document);
        }
        Ok(engine.resources().run_with_cpu_permit(|| export_home(format, &document, &plan, &options))?)
    });
    let file = file.await?;
    let headers = [
        (header::CONTENT_TYPE, file.media_type.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}\"", file.file_name)),
    ];
    Ok((headers, file.bytes))
}
