//! HTTP infrastructure for the routes: connections, middleware, extractors and error responses.

pub mod authentication;
pub mod authorization;
pub mod body_limits;
pub mod compression;
pub mod connections;
pub mod cookies;
mod error;
pub mod notice;
pub mod origin_check;
mod participants;
pub mod peer;
pub mod response_headers;
pub mod socket;

pub use error::{HttpError, HttpResult, log_error_response};
