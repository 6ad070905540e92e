//! Converts this crate's errors to the error type of tools.

use alcove_protocol::{ErrorKind, ToolError};

use crate::readers::ReadError;

impl From<ReadError> for ToolError {
    fn from(error: ReadError) -> Self {
        let failure = Self::invalid(error.to_string(), "");
        match error {
            ReadError::Cancelled => Self::cancelled(),
            ReadError::Panicked(_) => Self::new(ErrorKind::Panic, error.to_string(), ""),
            ReadError::NoPlanOnPage { pages, .. } | ReadError::NoSuchPage { pages, .. } => {
                failure.with_field(alcove_protocol::tools::import::PAGE_COUNT_FIELD, pages)
            }
            _ => failure,
        }
    }
}
