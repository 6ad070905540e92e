//! Catalog look-ups, fit tests and store quotes.

pub mod browse;
pub(crate) mod cart_summary;
pub(crate) mod global;
pub(crate) mod pasting;
pub(crate) mod products;
pub(crate) mod quotes;
pub mod real_products;
pub(crate) mod replacement;
pub(crate) mod wall_fit;

pub use pasting::build_operator_required_error;
