//! Progress reporting for a read.

use std::{fmt, sync::Arc};

const BYTES_PER_MB: u64 = 1_000_000;

/// Called on the reading thread at the start of each stage, and repeatedly during a download.
pub type ProgressCallback = Arc<dyn Fn(ReadStage) + Send + Sync>;

/// What a read is doing. `Display` gives the sentence to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReadStage {
    /// `fraction` is the part of the whole read that is complete, from 0 to 1.
    Processing { description: &'static str, fraction: f64 },
    /// The first-use download of the OCR models.
    Downloading { received_mb: u64, total_mb: u64 },
}

impl ReadStage {
    pub(super) fn from_download(received_bytes: u64, total_bytes: u64) -> Self {
        Self::Downloading { received_mb: received_bytes / BYTES_PER_MB, total_mb: total_bytes / BYTES_PER_MB }
    }

    /// The value for a progress bar, from 0 to 1. A download has the bar to itself.
    pub fn fraction(self) -> f64 {
        match self {
            Self::Processing { fraction, .. } => fraction,
            Self::Downloading { received_mb, total_mb } => received_mb as f64 / total_mb.max(1) as f64,
        }
    }
}

impl fmt::Display for ReadStage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Processing { description, .. } => formatter.write_str(description),
            Self::Downloading { received_mb, total_mb } => {
                write!(formatter, "Downloading the text reader, once: {received_mb} of {total_mb} MB")
            }
        }
    }
}
