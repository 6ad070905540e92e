//! Copies a database that another process may be writing to.

use std::{
    fs::File,
    io::{Seek, SeekFrom, Write},
    path::Path,
    time::{Duration, Instant},
};

use rusqlite::{
    Connection,
    backup::{Backup, StepResult},
};

use crate::error::{Result, StoreError};

/// 512 KB. An edit's sync waits for at most one step's writes.
const PAGES_PER_STEP: i32 = 128;
const MAX_PAUSE: Duration = Duration::from_millis(50);
/// The two bytes of a database's header that are 2 in WAL mode, and 1 otherwise.
const JOURNAL_VERSION_OFFSET: u64 = 18;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CopyPace {
    Unlimited,
    /// Each step is synced, and then the disk is left idle for as long as that took.
    SharingDisk,
}

/// Checks one snapshot of `source`, and writes it to the empty `file` at `path`.
pub(crate) fn write_snapshot(source: &Connection, path: &Path, mut file: &File, pace: CopyPace) -> Result<()> {
    let map_io_error = |error: std::io::Error| StoreError::from_unwritable_path(path, error);
    let map_sqlite_error = |error: rusqlite::Error| StoreError::from_unwritable_path(path, error);
    // Without an open transaction, each commit by another connection would restart the copy.
    let snapshot = source.unchecked_transaction()?;
    if snapshot.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        return Err(StoreError::Damaged);
    }
    let mut copy = Connection::open(path).map_err(map_sqlite_error)?;
    // A small cache makes each step write its pages. A failed copy is deleted, so it needs no journal.
    copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = 16")
        .map_err(map_sqlite_error)?;
    let backup = Backup::new(&snapshot, &mut copy).map_err(map_sqlite_error)?;
    loop {
        match backup.step(PAGES_PER_STEP).map_err(map_sqlite_error)? {
            StepResult::Done => break,
            StepResult::More if pace == CopyPace::SharingDisk => {
                let start = Instant::now();
                file.sync_data().map_err(map_io_error)?;
                std::thread::sleep(start.elapsed().min(MAX_PAUSE));
            }
            StepResult::More => {}
            _ => return Err(StoreError::from_unwritable_path(path, "another process has locked it")),
        }
    }
    drop(backup);
    drop(copy);
    // In WAL mode even reading the copy would create files beside it.
    file.seek(SeekFrom::Start(JOURNAL_VERSION_OFFSET)).map_err(map_io_error)?;
    file.write_all(&[1, 1]).and_then(|()| file.sync_all()).map_err(map_io_error)
}
