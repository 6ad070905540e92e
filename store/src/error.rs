//! The crate's error type, and its conversion to the error that tools return.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use alcove_protocol::{ErrorKind, ToolError, truncate_with_ellipsis};
use rusqlite::{ErrorCode, ffi};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

const MAX_QUOTED_CHARS: usize = 40;
const DAMAGED_DETAIL: &str = "The database is damaged, and was left as it is";
const RESTORE_SUGGESTION: &str = "Bring back a backup with `alcove restore FILE`.";

/// Why the database could not be read or written. It displays as the cause.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{} ({}).", describe_sqlite_error(.0).0, .0)]
    Sqlite(#[from] rusqlite::Error),
    #[error("{DAMAGED_DETAIL}.")]
    Damaged,
    #[error("No randomness: {0}.")]
    NoRandomness(getrandom::Error),
    #[error("This data was written by a newer Alcove, and was left as it is.")]
    NewerSchema,
    #[error("This home was saved by a newer Alcove, and was left as it is.")]
    NewerFormat,
    #[error("The stored record {id} of this home is damaged ({cause}).")]
    DamagedRecord { id: String, cause: String },
    #[error("`files.{hash}` is not base64: {cause}.")]
    InvalidEmbeddedFile { hash: String, cause: base64::DecodeError },
    /// The home was loaded before the database was restored from a backup.
    #[error("A backup was restored meanwhile.")]
    Restored,
    #[error("The call_id \"{}\" was used for {tool}.", truncate_with_ellipsis(.call_id, MAX_QUOTED_CHARS))]
    CallIdReused { call_id: String, tool: String },
    #[error("This home has {limit} links and tokens.")]
    TooManyGrants { limit: usize },
    #[error("Each agent needs a name of its own.")]
    AgentNameNotUnique,
    #[error("`name` must have 1 to {max_chars} printable characters; received {received:?}.")]
    InvalidPersonName { received: String, max_chars: usize },
    #[error("No invited person is called \"{requested}\".")]
    PersonNotFound { requested: String, known_names: Vec<String> },
    #[error("That would exceed a visitor's storage quota of {limit_mb} MB, so it was not saved.")]
    VisitorQuotaExceeded { limit_mb: u32 },
    #[error("That would exceed the storage quota of {limit_mb} MB for all visitors, so it was not saved.")]
    TotalQuotaExceeded { limit_mb: u32 },
    #[error("{}: {cause}.", .path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("{} cannot be written: {cause}.", .path.display())]
    Unwritable { path: PathBuf, cause: String },
    #[error("{} exists already.", .0.display())]
    BackupExists(PathBuf),
    #[error("{} is damaged, or is not a backup of Alcove's.", .0.display())]
    InvalidBackup(PathBuf),
    /// Restoring into the open database failed, and left it unchanged.
    #[error("{0}")]
    RestoreFailed(Box<Self>),
}

impl StoreError {
    pub(crate) fn from_unwritable_path(path: &Path, cause: impl Display) -> Self {
        Self::Unwritable { path: path.into(), cause: cause.to_string() }
    }
}

impl From<StoreError> for ToolError {
    fn from(error: StoreError) -> Self {
        use ErrorKind::{Forbidden, Invalid, Unavailable};
        let (kind, suggestion) = match &error {
            StoreError::Restored => return Self::from_database_restore(),
            StoreError::PersonNotFound { requested, known_names } => {
                let candidates = known_names.iter().map(|name| (name.as_str(), name.as_str()));
                return Self::not_found("invited person", requested, candidates);
            }
            StoreError::Sqlite(error) => (Unavailable, describe_sqlite_error(error).1),
            StoreError::NoRandomness(_) => (Unavailable, "Try again."),
            StoreError::NewerSchema | StoreError::NewerFormat => (Unavailable, "Upgrade Alcove."),
            StoreError::Damaged | StoreError::DamagedRecord { .. } => (Unavailable, RESTORE_SUGGESTION),
            StoreError::InvalidEmbeddedFile { .. } => (Invalid, "Export the home again."),
            StoreError::CallIdReused { .. } => (Invalid, "Give each new edit a new call_id."),
            StoreError::TooManyGrants { .. } => (Invalid, "Revoke some first."),
            StoreError::AgentNameNotUnique => (Invalid, "The activity log shows it beside each change."),
            StoreError::InvalidPersonName { .. } => (Invalid, "Use the person's name."),
            StoreError::VisitorQuotaExceeded { .. } => (
                Forbidden,
                "Use a smaller picture, erase a home from the bin, or ask the studio's operator for an invitation.",
            ),
            StoreError::TotalQuotaExceeded { .. } => {
                (Forbidden, "Download the home from Export, or ask the studio's operator for an invitation.")
            }
            StoreError::Unreadable { .. } => (Invalid, "Check the path."),
            StoreError::Unwritable { .. } => (Unavailable, "Check the path, and that the disk has room."),
            StoreError::BackupExists(_) => (Invalid, "A backup never replaces a file: name a new one."),
            StoreError::InvalidBackup(_) => (Invalid, "Nothing was changed. Try another backup."),
            StoreError::RestoreFailed(_) => (
                Unavailable,
                "Nothing was changed. Restoring with the server stopped needs less room, and no sound database.",
            ),
        };
        Self::new(kind, error.to_string(), suggestion)
    }
}

/// The cause of `error` in a user's terms, and what to do about it.
fn describe_sqlite_error(error: &rusqlite::Error) -> (&'static str, &'static str) {
    // When a database is opened, a full disk is reported as a failure to grow the WAL index.
    let is_index_full =
        error.sqlite_error().is_some_and(|error| error.extended_code.get() == ffi::SQLITE_IOERR_SHMSIZE);
    match error.sqlite_error_code() {
        code if is_index_full || code == Some(ErrorCode::DiskFull) => {
            ("The disk is full, so that was not saved", "Free some space, or download the home from Export.")
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            ("The data folder cannot be written to", "Make it writable, or choose another with --data.")
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => (DAMAGED_DETAIL, RESTORE_SUGGESTION),
        _ => ("The database could not be read or written", "Check the disk and its free space, then try again."),
    }
}
