//! `alcove backup` and `alcove restore`.

use std::path::{Path, PathBuf};

use alcove_protocol::Result;
use alcove_tools::store;

use super::{CliContext, io::print_line};
use crate::{
    admin::homes::RestoreBackup,
    data_directory::{DataDirectory, LockOutcome},
};

/// It takes no lock, so that it works beside a server and in a read-only directory.
pub fn create_backup(context: &CliContext, path: &Path) -> Result<()> {
    store::back_up_database(&context.config.data_directory.join(store::DATABASE_FILE_NAME), path)?;
    print_line(format!("Backed up to {}", path.display()))
}

/// With no server running it replaces the file without opening it, so that it works on a damaged database.
pub async fn restore_backup(context: &CliContext, path: PathBuf) -> Result<()> {
    let directory = DataDirectory::from_config(&context.config);
    let previous_database = match directory.acquire_lock().await? {
        LockOutcome::Acquired(_lock) => store::replace_database(directory.path(), &path)?,
        LockOutcome::HeldByServer(_) => {
            Some(context.send_request(RestoreBackup { path: std::path::absolute(&path).unwrap_or(path) }).await?)
        }
    };
    match previous_database {
        Some(path) => print_line(format!("Restored. What was there before is kept as {}", path.display())),
        None => print_line("Restored."),
    }
}
