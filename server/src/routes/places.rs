//! Suggestions from the built-in list of cities.

use alcove_tools::places::list_city_suggestions;
use axum::{Json, Router, extract::Query, routing::get};
use serde::Deserialize;

use crate::state::SharedState;

#[derive(Deserialize)]
struct PlaceQuery {
    name: String,
}

pub fn build_router() -> Router<SharedState> {
    Router::new().route("/api/places", get(suggest_places))
}

async fn suggest_places(Query(query): Query<PlaceQuery>) -> Json<Vec<String>> {
    Json(list_city_suggestions(&query.name))
}
