//! Browsing the catalogs, and the operator's changes to them.

use alcove_catalog::{Catalog, RemovedStore, SyncProgress, is_private_store_id, spreadsheet};
use alcove_export::{ExportFormat, export_item};
use alcove_protocol::{
    Result, ToolError,
    messages::shop::{CatalogQuery, CatalogStoreSummary, ProductDetails, ReplacementProposal, SearchResults},
};
use alcove_tools::{
    Engine, get_home_catalog,
    shop::{browse, build_operator_required_error, real_products::ReplacementSearch},
};
use axum::{
    Extension, Json, Router,
    body::Bytes,
    extract::{Query, Request, State},
    http::header,
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use serde::Deserialize;

use crate::{
    admin::{
        AdminContext,
        catalog::{CatalogJob, CatalogJobOutput, CatalogRequest, CsvImportOptions, GetCatalogProgress},
    },
    http::{
        HttpResult,
        authentication::RequestClient,
        authorization::AuthorizedHome,
        body_limits::{BodyFormat, limit_request_bodies},
    },
    limits::concurrency::{ConcurrencyKey, JobKind},
    state::SharedState,
};

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .route("/h/{home}/shop", post(search_products))
        .route("/h/{home}/shop/real", get(propose_real_products))
        .route("/api/shop/model.usdz", get(|state, query| download_product_model(state, query, ExportFormat::Usdz)))
        .route("/api/shop/model.glb", get(|state, query| download_product_model(state, query, ExportFormat::Glb)))
        .route("/api/shop/product", get(get_product))
        .route("/api/shop/picture", get(get_product_image))
        .route("/api/shop/stores", get(list_stores).post(run_catalog_job))
        .route("/api/shop/removed", get(list_removed_stores))
        .route("/api/shop/progress", get(get_job_progress))
        .route("/api/shop/range.csv", get(export_builtin_catalog))
}

/// The operator is checked before the large body is read.
pub fn build_upload_router(state: &SharedState) -> Router<SharedState> {
    limit_request_bodies(
        Router::new().route("/api/shop/import", post(import_csv)),
        BodyFormat::Raw,
        spreadsheet::MAX_FILE_BYTES,
    )
    .route_layer(from_fn_with_state(state.clone(), require_operator))
}

#[derive(Deserialize)]
struct ProductQuery {
    product: String,
    variant: Option<String>,
    /// For a card on a screen of one pixel per CSS pixel.
    #[serde(default)]
    small: bool,
}

#[derive(Deserialize)]
struct ReplacementQuery {
    room: String,
    budget: Option<f64>,
}

#[derive(Deserialize)]
struct JobQuery {
    #[serde(default, rename = "job")]
    job_id: String,
}

async fn search_products(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
    Json(query): Json<CatalogQuery>,
) -> HttpResult<Json<SearchResults>> {
    let (document, plan) = authorized.home.get_confirmed_home();
    let results = state.run_limited_job(authorized.get_concurrency_key(JobKind::CatalogSearch), move |engine| {
        let catalog = get_home_catalog(engine.shop(), engine.store(), &authorized.scope, &authorized.home.id);
        browse::search_products(engine.shop(), &catalog, &document, &plan, &query)
    });
    Ok(Json(results.await?))
}

async fn propose_real_products(
    State(state): State<SharedState>,
    authorized: AuthorizedHome,
    Query(query): Query<ReplacementQuery>,
) -> HttpResult<Json<ReplacementProposal>> {
    let proposal = state.run_limited_job(authorized.get_concurrency_key(JobKind::CatalogSearch), move |engine| {
        let (shop, (home, plan)) = (engine.shop(), authorized.home.get_confirmed_home());
        let room = plan.get_room(&query.room).ok_or_else(|| ToolError::not_found("room", &query.room, []))?;
        let (prices, budget) =
            (authorized.home.get_price_list(&shop.catalog(), &home), query.budget.map(|it| (it * 1000.0) as i64));
        let catalog = &get_home_catalog(shop, engine.store(), &authorized.scope, &authorized.home.id);
        Ok(ReplacementSearch { shop, catalog, home: &home, plan: &plan, prices: &prices, room, budget }
            .propose_products())
    });
    Ok(Json(proposal.await?))
}

/// A catalog that has the product `id`, which is looked up if it is an offer of the Global Catalog that is not in use.
fn load_catalog_with_product(engine: &Engine, id: &str) -> Result<Catalog> {
    if engine.shop().catalog().get(id).is_none() {
        engine.shop().load_chosen_products(&[id])?;
    }
    Ok(engine.shop().catalog())
}

async fn get_product(
    State(state): State<SharedState>,
    client: RequestClient,
    Query(query): Query<ProductQuery>,
) -> HttpResult<Json<ProductDetails>> {
    let details = state.run_job(move |engine| {
        browse::get_product_details(&load_catalog_with_product(engine, &query.product)?, &query.product)
    });
    let mut details = details.await?;
    details.is_correctable &= client.is_operator() || is_private_store_id(&details.store.id);
    Ok(Json(details))
}

/// It takes a product's id and never a URL, so a client cannot make the server fetch anything else.
async fn get_product_image(
    State(state): State<SharedState>,
    Query(query): Query<ProductQuery>,
) -> HttpResult<Response> {
    let response = state.run_limited_job(ConcurrencyKey::Global(JobKind::ProductImage), move |engine| {
        let (catalog, media) = (load_catalog_with_product(engine, &query.product)?, &engine.shop().media);
        let build_not_found_error = || ToolError::not_found("product", &query.product, []);
        let product = catalog.get(&query.product).ok_or_else(build_not_found_error)?;
        let variant =
            query.variant.and_then(|name| product.find_variant(&name).ok()).unwrap_or(product.get_default_variant());
        if let Some(url) = variant.photo.as_ref().filter(|_| product.is_global_offer()) {
            return Ok(Redirect::temporary(url).into_response());
        }
        let jpeg = media.get_photo(product, variant).or_else(|| media.render_thumbnail(product, variant, query.small));
        let headers = [(header::CONTENT_TYPE, "image/jpeg"), (header::CACHE_CONTROL, "private, max-age=3600")];
        Ok((headers, jpeg.ok_or_else(build_not_found_error)?).into_response())
    });
    Ok(response.await?)
}

/// A product at true size. Android's AR viewer sends no cookie, so this needs no more access than a product's picture.
async fn download_product_model(
    State(state): State<SharedState>,
    Query(query): Query<ProductQuery>,
    format: ExportFormat,
) -> HttpResult<impl IntoResponse> {
    let file = state.run_limited_job(ConcurrencyKey::Global(JobKind::Export), move |engine| {
        load_catalog_with_product(engine, &query.product)?;
        let (item, models) = browse::load_true_size_item(engine.shop(), &query.product, query.variant.as_deref())?;
        Ok(engine.resources().run_with_cpu_permit(|| export_item(format, &item, &models))?)
    });
    let file = file.await?;
    let disposition = format!("inline; filename=\"{}\"", file.file_name);
    Ok(([(header::CONTENT_TYPE, file.media_type.to_owned()), (header::CONTENT_DISPOSITION, disposition)], file.bytes))
}

async fn list_stores(State(state): State<SharedState>) -> Json<Vec<CatalogStoreSummary>> {
    Json(browse::list_stores(&state.engine.shop().catalog()))
}

/// The catalogs that can be restored. Only the operator can restore one, so anyone else gets an empty list.
async fn list_removed_stores(
    State(state): State<SharedState>,
    client: RequestClient,
) -> HttpResult<Json<Vec<CatalogStoreSummary>>> {
    if !client.is_operator() {
        return Ok(Json(Vec::new()));
    }
    let to_row = |RemovedStore { info, product_count }| CatalogStoreSummary {
        id: info.id,
        name: info.name,
        products: product_count,
        synced: info.synced,
        ..CatalogStoreSummary::default()
    };
    let stores = state.run_job(|engine| Ok(engine.shop().list_removed_stores()?)).await?;
    Ok(Json(stores.into_iter().map(to_row).collect()))
}

async fn export_builtin_catalog() -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"alcove-range.csv\""),
    ];
    (headers, spreadsheet::export_builtin_csv())
}

async fn run_catalog_job(
    client: RequestClient,
    Extension(context): Extension<AdminContext>,
    Query(JobQuery { job_id }): Query<JobQuery>,
    Json(request): Json<CatalogRequest>,
) -> HttpResult<Json<CatalogJobOutput>> {
    check_operator(&client)?;
    Ok(Json(context.run_operation(CatalogJob { job_id, request }).await?))
}

async fn import_csv(
    Extension(context): Extension<AdminContext>,
    Query(JobQuery { job_id }): Query<JobQuery>,
    Query(options): Query<CsvImportOptions>,
    csv: Bytes,
) -> HttpResult<Json<CatalogJobOutput>> {
    let request = CatalogRequest::Import { options, csv: csv.into() };
    Ok(Json(context.run_operation(CatalogJob { job_id, request }).await?))
}

async fn get_job_progress(
    Extension(context): Extension<AdminContext>,
    Query(JobQuery { job_id }): Query<JobQuery>,
) -> HttpResult<Json<SyncProgress>> {
    Ok(Json(context.run_operation(GetCatalogProgress { job_id }).await?))
}

fn check_operator(client: &RequestClient) -> Result<()> {
    client.is_operator().then_some(()).ok_or_else(build_operator_required_error)
}

async fn require_operator(client: RequestClient, request: Request, next: Next) -> HttpResult<Response> {
    check_operator(&client)?;
    Ok(next.run(request).await)
}
