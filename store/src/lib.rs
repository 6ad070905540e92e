//! The SQLite database of a data directory: homes, their history, access, files and the catalogs' records.
//!
//! [`Store`] has one writer and a pool of readers. A write that returns is durable. Each table has a module that adds
//! its methods to `Store`. The tables are defined in `schema.sql`, followed by the numbered migrations.
//!
//! ```
//! use alcove_scene::Home;
//! use alcove_store::Store;
//!
//! let directory = tempfile::tempdir()?;
//! let store = Store::open(directory.path())?;
//! store.insert_home("flat", None, &Home::new("Our flat"), 0)?;
//!
//! let stored = store.load_home("flat")?;
//! assert_eq!((stored.home.settings.name.as_str(), stored.revision), ("Our flat", 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access_scope;
mod backup;
mod columns;
mod database;
mod document_migration;
mod erase;
mod error;
mod files;
mod grants;
mod home_insertion;
mod homes;
mod migrations;
mod model_usage;
mod oauth;
mod people;
mod permissions;
mod photos;
mod pool;
mod proposals;
mod receipts;
mod record_rows;
mod records;
mod sessions;
mod shop;
mod snapshot;
mod system;
mod unsaved_homes;
mod visitor_quota;
mod visitors;

pub use access_scope::AccessScope;
pub use backup::{back_up_database, replace_database};
pub use database::{Store, VisitorQuota};
pub use error::StoreError;
pub use files::StoredFile;
pub use grants::AccessGrant;
pub use homes::StoredHome;
pub use model_usage::ModelQuota;
pub use oauth::{OAuthToken, OAuthTokenKind};
pub use people::Person;
pub use permissions::{DATABASE_FILE_NAME, get_private_file_options, restrict_to_owner};
pub use photos::{PhotoFile, PhotoQuota, StoredPhoto};
pub use proposals::{ProposalOutcome, StoredProposal, UndoChain};
pub use receipts::{CommitMetadata, LogEntry};
pub use sessions::{Account, SignInSession};
pub use system::{generate_random_hex, get_unix_time_ms, hash_secret};
