//! Opening the database: one writer connection and a pool of readers.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use alcove_scene::Home;
use parking_lot::{Mutex, MutexGuard};
use rusqlite::Connection;

use crate::{
    error::{Result, StoreError},
    migrations::{apply_migrations, check_schema_version},
    permissions::{self, DATABASE_FILE_NAME, get_private_file_options},
    pool::ObjectPool,
};

/// Concurrent reads, so that one slow query does not block the others.
const READER_COUNT: usize = 8;
const MAX_IDLE_WAL_BYTES: i64 = 8 << 20;
const STATEMENT_CACHE_CAPACITY: usize = 48;

/// Limits on visitors' storage, in MB.
#[derive(Clone, Copy, Debug)]
pub struct VisitorQuota {
    pub per_visitor_mb: u32,
    pub total_mb: u32,
}

/// A home that exists only in memory until its first write, so that opening the studio stores nothing.
#[derive(Clone)]
pub(crate) struct UnsavedHome {
    pub owner: String,
    pub home: Home,
}

/// The open database of one data directory.
pub struct Store {
    pub(crate) directory: PathBuf,
    pub(crate) writer: Mutex<Connection>,
    /// In WAL mode these never wait for the writer.
    pub(crate) readers: ObjectPool<Connection>,
    /// SQLite fails a checkpoint at once if another is running.
    pub(crate) checkpoint_lock: Mutex<()>,
    pub(crate) restore_count: AtomicU64,
    pub(crate) unsaved_homes: Mutex<HashMap<String, UnsavedHome>>,
    pub(crate) visitor_quota: Mutex<Option<VisitorQuota>>,
}

impl Store {
    pub fn open(directory: &Path) -> Result<Self> {
        let path = directory.join(DATABASE_FILE_NAME);
        // SQLite would create the file with mode 644, and copies its mode to the WAL. It reports any error below.
        get_private_file_options().create_new(true).open(&path).ok();
        permissions::restrict_database_files(directory);
        let mut writer = open_writer(&path)?;
        check_schema_version(&writer)?;
        writer.pragma_update(None, "journal_mode", "WAL")?;
        // Truncates the WAL after a large transaction.
        writer.pragma_update(None, "journal_size_limit", MAX_IDLE_WAL_BYTES)?;
        apply_migrations(&mut writer)?;
        delete_incomplete_homes(&writer)?;
        let readers = (0..READER_COUNT).map(|_| Connection::open(&path)).collect::<Result<Vec<_>, _>>()?;
        for connection in readers.iter().chain([&writer]) {
            connection.set_prepared_statement_cache_capacity(STATEMENT_CACHE_CAPACITY);
            connection.pragma_update(None, "checkpoint_fullfsync", true)?;
            // A connection opens the WAL on its first read. Do that now, before file descriptors or disk space run out.
            check_schema_version(connection)?;
        }
        let store = Self {
            directory: directory.into(),
            writer: Mutex::new(writer),
            readers: ObjectPool::new(readers),
            checkpoint_lock: Mutex::default(),
            restore_count: 0.into(),
            unsaved_homes: Mutex::default(),
            visitor_quota: Mutex::default(),
        };
        store.delete_unused_chunks()?;
        Ok(store)
    }

    /// How many backups have been restored since the store was opened. A home loaded before the last one is stale.
    pub fn get_restore_count(&self) -> u64 {
        self.restore_count.load(Ordering::SeqCst)
    }

    /// Runs one transaction of a long write, and then lets any waiting writer go first. It fails if a backup has been
    /// restored since that write began, at `restore_count`.
    pub(crate) fn write_step<T>(&self, restore_count: u64, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut writer = self.writer.lock();
        if self.get_restore_count() != restore_count {
            return Err(StoreError::Restored);
        }
        let connection = writer.transaction()?;
        let output = write(&connection)?;
        connection.commit()?;
        MutexGuard::unlock_fair(writer);
        Ok(output)
    }

    /// Copies the WAL into the database without the writer's lock, so that no later commit has to. If it fails, one does.
    pub(crate) fn checkpoint_concurrently(&self) {
        let (reader, _guard) = (self.readers.acquire(), self.checkpoint_lock.lock());
        reader.execute_batch("PRAGMA wal_checkpoint(PASSIVE)").ok();
    }

    /// Reads an integer `PRAGMA` of the writing connection.
    pub fn read_pragma(&self, name: &str) -> Result<i64> {
        Ok(self.writer.lock().pragma_query_value(None, name, |row| row.get(0))?)
    }
}

/// Opens a connection whose commits are durable. On macOS only `fullfsync` flushes the drive's own cache.
pub(crate) fn open_writer(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;
        PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
    )?;
    Ok(connection)
}

/// Deletes the homes whose insertion was cut short by a crash, or that a backup caught halfway.
fn delete_incomplete_homes(connection: &Connection) -> Result<()> {
    // A read comes first, so that a database on a full or read-only disk still opens.
    if connection.prepare("SELECT 1 FROM homes WHERE revision < 0")?.exists([])? {
        connection.execute("DELETE FROM homes WHERE revision < 0", []).ok();
    }
    Ok(())
}
