//! Backup and restore. A restore first saves the database that it replaces.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::atomic::Ordering,
};

use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, params_from_iter, types::Value};

use crate::{
    database::{Store, open_writer},
    error::{Result, StoreError},
    migrations::{apply_migrations, check_schema_version},
    permissions::{DATABASE_FILE_NAME, get_private_file_options, restrict_database_files},
    snapshot::{CopyPace, write_snapshot},
    system::get_unix_time_ms,
};

/// Writes a consistent snapshot of `database`, even while another process writes to it. A failure leaves no file.
pub fn back_up_database(database: &Path, destination: &Path) -> Result<()> {
    copy_database(database, destination, CopyPace::SharingDisk)
}

fn copy_database(database: &Path, destination: &Path, pace: CopyPace) -> Result<()> {
    let source = open_read_only(database)?;
    let copy = get_private_file_options().create_new(true).open(destination).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => StoreError::BackupExists(destination.into()),
        _ => StoreError::from_unwritable_path(destination, error),
    })?;
    write_snapshot(&source, destination, &copy, pace).inspect_err(|_| remove_database_copy(destination))?;
    sync_parent_directory(destination);
    Ok(())
}

/// Replaces the database of a directory that no process has open. Returns the path of the previous one, if any.
pub fn replace_database(directory: &Path, backup: &Path) -> Result<Option<PathBuf>> {
    check_backup(backup)?;
    let (database, previous_path) = (directory.join(DATABASE_FILE_NAME), get_pre_restore_path(directory));
    let (staged_path, had_database) = (stage_backup(backup, directory)?, database.exists());
    for suffix in ["", "-wal", "-shm"] {
        let from = append_suffix(&database, suffix);
        if from.exists() {
            fs::rename(&from, append_suffix(&previous_path, suffix))
                .map_err(|error| StoreError::from_unwritable_path(&from, error))?;
        }
    }
    fs::rename(staged_path, &database).map_err(|error| StoreError::from_unwritable_path(&database, error))?;
    restrict_database_files(directory);
    sync_parent_directory(&database);
    Ok(had_database.then_some(previous_path))
}

impl Store {
    /// Replaces the contents of the open database with `backup`. Returns the path of a copy of the previous contents.
    pub fn restore_backup(&self, backup: &Path) -> Result<PathBuf> {
        check_backup(backup)?;
        let (mut writer, previous_path) = (self.writer.lock(), get_pre_restore_path(&self.directory));
        let staged_path = stage_backup(backup, &self.directory)?;
        let database = self.directory.join(DATABASE_FILE_NAME);
        let restored = copy_database(&database, &previous_path, CopyPace::Unlimited).and_then(|()| {
            writer
                .restore(MAIN_DB, &staged_path, None::<fn(_)>)
                .map_err(StoreError::from)
                .inspect_err(|_| remove_database_copy(&previous_path))
        });
        remove_database_copy(&staged_path);
        restored.map_err(|error| StoreError::RestoreFailed(error.into()))?;
        self.restore_count.fetch_add(1, Ordering::SeqCst);
        Ok(previous_path)
    }
}

/// Copies `backup` into `directory` and migrates the copy. Access that was revoked since the backup stays revoked.
fn stage_backup(backup: &Path, directory: &Path) -> Result<PathBuf> {
    let staged_path = directory.join("incoming.db");
    remove_database_copy(&staged_path);
    copy_database(backup, &staged_path, CopyPace::Unlimited)?;
    let prepare_copy = || {
        let mut copy = open_writer(&staged_path)?;
        apply_migrations(&mut copy)?;
        let connection = copy.transaction()?;
        connection.execute_batch("DELETE FROM sessions; DELETE FROM sign_in_links; DELETE FROM oauth_tokens")?;
        if let Ok(current) = open_read_only(&directory.join(DATABASE_FILE_NAME)) {
            copy_access_state(&current, &connection)?;
        }
        Ok(connection.commit()?)
    };
    prepare_copy().inspect_err(|_| remove_database_copy(&staged_path)).map(|()| staged_path)
}

/// Applies the `current` database's revocations, people, sessions and model usage to `copy`. A table that cannot be
/// read is skipped, since `current` may be damaged or of layout 1.
fn copy_access_state(current: &Connection, copy: &Connection) -> Result<()> {
    let sql = "SELECT (SELECT json_group_array(id) FROM homes), (SELECT json_group_array(hash) FROM grants)";
    if let Ok(homes_and_grants) = current.query_row(sql, [], |row| <(String, String)>::try_from(row)) {
        let sql = "DELETE FROM grants
            WHERE home IN (SELECT value FROM json_each(?)) AND hash NOT IN (SELECT value FROM json_each(?))";
        copy.execute(sql, homes_and_grants)?;
    }
    for table in ["people", "sessions", "sign_in_links", "model_usage", "recovery_links", "oauth_clients"] {
        let Ok(rows) = read_rows(current, table) else { break };
        for row in rows {
            let placeholders = vec!["?"; row.len()].join(", ");
            copy.execute(&format!("REPLACE INTO {table} VALUES ({placeholders})"), params_from_iter(row))?;
        }
    }
    // The second column is the token's grant, which the backup may not have.
    let sql = "INSERT INTO oauth_tokens SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM grants WHERE hash = ?2";
    for row in read_rows(current, "oauth_tokens").unwrap_or_default() {
        copy.execute(sql, params_from_iter(row))?;
    }
    Ok(())
}

fn read_rows(connection: &Connection, table: &str) -> rusqlite::Result<Vec<Vec<Value>>> {
    let mut statement = connection.prepare(&format!("SELECT * FROM {table}"))?;
    let column_count = statement.column_count();
    statement.query_map([], |row| (0..column_count).map(|column| row.get(column)).collect())?.collect()
}

/// Makes the creation or renaming of `path` durable. Errors are ignored, since not every system can sync a directory.
fn sync_parent_directory(path: &Path) {
    std::path::absolute(path).and_then(|path| fs::File::open(path.with_file_name("."))?.sync_all()).ok();
}

fn get_pre_restore_path(directory: &Path) -> PathBuf {
    directory.join(format!("before-restore-{}.db", get_unix_time_ms()))
}

fn append_suffix(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn remove_database_copy(copy: &Path) {
    for suffix in ["", "-journal"] {
        fs::remove_file(append_suffix(copy, suffix)).ok();
    }
}

fn open_read_only(database: &Path) -> Result<Connection> {
    fs::metadata(database).map_err(|cause| StoreError::Unreadable { path: database.into(), cause })?;
    let connection = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let has_empty_wal = || !fs::metadata(append_suffix(database, "-wal")).is_ok_and(|wal| wal.len() > 0);
    match connection.query_row("PRAGMA user_version", [], |_| Ok(())) {
        // Even a read creates the WAL index file, which fails on a full or read-only disk. With an empty WAL the
        // database can be opened as immutable, which needs no index.
        Err(error) if !is_corruption(&error) && has_empty_wal() => {
            let path = database.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            Ok(Connection::open_with_flags(format!("file:{path}?immutable=1"), flags)?)
        }
        _ => Ok(connection),
    }
}

fn is_corruption(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn check_backup(backup: &Path) -> Result<()> {
    let connection = open_read_only(backup)?;
    let is_intact = connection
        .query_row("PRAGMA quick_check", [], |row| row.get::<_, String>(0))
        .is_ok_and(|check_result| check_result == "ok");
    if is_intact && check_schema_version(&connection)? > 0 && connection.table_exists(None, "receipts")? {
        return Ok(());
    }
    Err(StoreError::InvalidBackup(backup.into()))
}
