//! File permissions. The database holds store tokens, so only its owner may read it or any copy of it.

use std::{fs, path::Path};

/// The database's file name in the data directory.
pub const DATABASE_FILE_NAME: &str = "alcove.db";

/// Options that create a file with mode 600.
pub fn get_private_file_options() -> fs::OpenOptions {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true);
    options
}

/// Removes the group's and others' permissions from an existing file. Errors are ignored, because a read-only file
/// system, or one without modes such as FAT, must not make the data unreadable.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn restrict_to_owner(path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path).map_or(0, |metadata| metadata.permissions().mode());
        if mode & 0o077 != 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700)).ok();
        }
    }
}

/// Restricts the database in `directory`, its WAL and index files, and the copies kept by restores.
pub(crate) fn restrict_database_files(directory: &Path) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if [DATABASE_FILE_NAME, "before-restore-"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            restrict_to_owner(&entry.path());
        }
    }
}
