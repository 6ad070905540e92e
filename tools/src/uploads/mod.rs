//! Plan files that have been uploaded and parsed, but not yet imported.

mod parsed_file;
mod review;
mod service;

pub use parsed_file::ParsedFile;
pub(crate) use review::{apply_corrections, list_warning_rows};
pub use service::{ImportService, UploadedPlan};
