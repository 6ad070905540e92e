//! The crate's error type.

use std::io;

use alcove_protocol::{ErrorKind, ToolError};
use reqwest::Url;

/// The failures that a caller reacts to, beyond showing their message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ErrorCause {
    #[default]
    Other,
    /// The address is not public HTTPS, and is not in the `allow` setting.
    ForbiddenAddress,
    /// A response or a model exceeds its limit.
    TooLarge,
    /// The connection failed or timed out.
    Unreachable,
    /// A POST was redirected to this other origin. It may hold a secret, so it is not sent there.
    Moved(Box<Url>),
    /// The address answers, but not with the source's API.
    NoSuchStore,
    DamagedFile,
}

/// Why a catalog operation failed. It never contains a token or a cart key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail} {suggestion}")]
pub struct ShopError {
    pub kind: ErrorKind,
    /// The cause, as a sentence.
    pub detail: String,
    /// What to do about it, as a sentence.
    pub suggestion: String,
    /// The parameter to supply or correct, so that a form can ask for it.
    pub parameter: Option<&'static str>,
    pub cause: ErrorCause,
}

impl ShopError {
    pub(crate) fn new(kind: ErrorKind, detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self { kind, detail: detail.into(), suggestion: suggestion.into(), parameter: None, cause: ErrorCause::Other }
    }

    pub(crate) fn from_invalid_input(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, detail, suggestion)
    }

    pub(crate) fn from_missing_record(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, detail, suggestion)
    }

    pub(crate) fn from_failure(detail: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unavailable, detail, suggestion)
    }

    pub(crate) fn from_cancellation() -> Self {
        Self::new(ErrorKind::Cancelled, "Cancelled.", "The catalogue is as it was.")
    }

    pub(crate) fn with_cause(self, cause: ErrorCause) -> Self {
        Self { cause, ..self }
    }

    pub(crate) fn with_parameter(self, parameter: &'static str) -> Self {
        Self { parameter: Some(parameter), ..self }
    }
}

impl From<ShopError> for ToolError {
    fn from(error: ShopError) -> Self {
        let tool_error = Self::new(error.kind, error.detail, error.suggestion);
        error.parameter.into_iter().fold(tool_error, Self::with_parameter)
    }
}

impl From<io::Error> for ShopError {
    fn from(error: io::Error) -> Self {
        Self::from_failure(format!("The catalogue could not be read or saved: {error}."), "Check the data folder.")
    }
}
