//! The error type of exports, and its conversion to the error type of tools.

use std::ops::RangeInclusive;

use alcove_protocol::ToolError;

/// The accepted denominators of a scale.
pub const SCALE_RANGE: RangeInclusive<u32> = 5..=5000;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The requested room, level or camera is missing or ambiguous, or a parameter of a photograph is invalid.
    #[error(transparent)]
    UnresolvedScope(#[from] ToolError),
    #[error("`scale` must be between {} and {}; received {scale}.", SCALE_RANGE.start(), SCALE_RANGE.end())]
    InvalidScale { scale: u32 },
    #[error(
        "At 1:{scale} the plan does not fit on {paper}. Choose {}a smaller scale.",
        .required_paper.map(|name| format!("{name} paper, or ")).unwrap_or_default()
    )]
    TooLarge { scale: u32, paper: &'static str, required_paper: Option<&'static str> },
    #[error("The file could not be written: {0}.")]
    WriteFailed(String),
}

impl ExportError {
    pub(crate) fn from_write_error(cause: impl ToString) -> Self {
        Self::WriteFailed(cause.to_string())
    }
}

impl From<ExportError> for ToolError {
    fn from(error: ExportError) -> Self {
        let detail = error.to_string();
        match error {
            ExportError::UnresolvedScope(cause) => cause,
            ExportError::InvalidScale { .. } => Self::invalid(detail, "100 means 1:100.").with_parameter("scale"),
            ExportError::TooLarge { .. } => Self::invalid(detail, "Nothing was exported.").with_parameter("scale"),
            ExportError::WriteFailed(_) => Self::unavailable(detail, "Try another format."),
        }
    }
}
