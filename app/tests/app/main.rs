//! Tests of the app crate. What needs a browser is in `e2e/`.

mod document;
mod field_errors;
mod handles;
mod lens;
mod sizes;
mod stylesheets;
