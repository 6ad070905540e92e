//! Permanent deletion of a home from every table.

use rusqlite::{Connection, params};

use crate::{database::Store, error::Result, system::get_unix_time_ms};

/// A subquery of every JSON column that can reference a stored file, as `home` and `text`.
const JSON_COLUMNS_QUERY: &str = "(SELECT home, record AS text FROM records
    UNION ALL SELECT home, diff FROM receipts
    UNION ALL SELECT home, staged FROM proposals
    UNION ALL SELECT id, preview FROM homes)";

impl Store {
    /// Deletes the home, its history, its carts and the files that only it references, and then truncates the WAL.
    pub fn erase_home(&self, id: &str) -> Result<()> {
        // The scan reads every home's history, so it runs before the writer is locked. Under the lock, only the homes
        // that have changed since then are scanned again.
        let started_ms = get_unix_time_ms();
        let mut files = self.list_referenced_files(id)?;
        retain_unshared_files(&self.readers.acquire(), &mut files, id, 0)?;

        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        retain_unshared_files(&connection, &mut files, id, started_ms)?;
        for hash in files {
            connection.execute("DELETE FROM files WHERE hash = ?", [hash])?;
        }
        connection.execute("DELETE FROM shop WHERE key GLOB 'cart/*/' || ?", [id])?;
        connection.execute("DELETE FROM homes WHERE id = ?", [id])?;
        connection.commit()?;
        let _guard = self.checkpoint_lock.lock();
        Ok(writer.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// The hashes of the files that home `id` references, now or in its history.
    fn list_referenced_files(&self, id: &str) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT DISTINCT atom FROM {JSON_COLUMNS_QUERY} AS texts, json_tree(texts.text) AS node
            WHERE home = ? AND (instr(text, '\"file\":') OR instr(text, '\"model\":')) AND atom IN (SELECT hash FROM files)"
        );
        let reader = self.readers.acquire();
        Ok(reader.prepare(&sql)?.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

/// Removes from `files` each hash that a home other than `id`, changed at or after `since`, references.
fn retain_unshared_files(connection: &Connection, files: &mut Vec<String>, id: &str, since_ms: u64) -> Result<()> {
    let mut reference_query = connection.prepare(&format!(
        "SELECT 1 FROM {JSON_COLUMNS_QUERY} WHERE home IN (SELECT id FROM homes WHERE id != ? AND changed >= ?) AND instr(text, ?)"
    ))?;
    for hash in std::mem::take(files) {
        if !reference_query.exists(params![id, since_ms as i64, hash])? {
            files.push(hash);
        }
    }
    Ok(())
}
