//! The only way in which rendering fails.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("The photograph was cancelled.")]
pub struct Cancelled;
