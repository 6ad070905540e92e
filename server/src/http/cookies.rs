//! The studio's cookies. Scripts cannot read them, and other sites cannot send them.

use std::time::Duration;

use axum_extra::extract::cookie::{Cookie, SameSite};

use crate::config::AppConfig;

/// Holds a visitor's secret, whose hash is the owner of their homes.
pub const VISITOR_COOKIE: &str = "alcove";
/// Holds the session token of the operator or of an invited person.
pub const SESSION_COOKIE: &str = "alcove_session";
/// Followed by a home's id, it names the cookie that holds the token of a link to that home.
pub const LINK_COOKIE_PREFIX: &str = "alcove-";
/// Holds the query of an OAuth authorization request, to which the next sign-in returns.
pub const AUTHORIZATION_COOKIE: &str = "alcove_authorization";
const VISITOR_SECRET_BYTES: usize = 24;
/// The longest lifetime that browsers allow.
pub const MAX_COOKIE_AGE: Duration = Duration::from_secs(400 * 24 * 60 * 60);

/// A `max_age` of zero deletes the cookie.
pub fn build_cookie(config: &AppConfig, name: &str, value: &str, max_age: Duration) -> Cookie<'static> {
    Cookie::build((name.to_owned(), value.to_owned()))
        .path("/")
        .max_age(max_age.try_into().unwrap_or_default())
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(config.public_origin.as_ref().is_some_and(|origin| origin.starts_with("https:")))
        .build()
}

pub fn generate_visitor_secret() -> alcove_protocol::Result<String> {
    Ok(alcove_tools::generate_random_hex(VISITOR_SECRET_BYTES)?)
}
