//! Inserts a new home in several short transactions, so that a large one does not delay edits to other homes.
//!
//! Until its last transaction a home has a negative `revision`, which hides it from every `AccessScope`.

use alcove_scene::Home;
use rusqlite::Connection;

use crate::{
    database::Store,
    error::Result,
    record_rows::{RecordRow, serialize_records},
    records::write_rows,
};

/// This many rows take about 2 ms to write. A furnished flat has fewer, and takes one transaction.
const ROWS_PER_TRANSACTION: usize = 400;

impl Store {
    /// Stores `home` whole or not at all. The caller ensures that `id` is unused, and is not being inserted.
    pub fn insert_home(&self, id: &str, owner: Option<&str>, home: &Home, now: u64) -> Result<()> {
        let (rows, restore_count) = (serialize_records(home), self.get_restore_count());
        let chunks: Vec<&[RecordRow]> = rows.chunks(ROWS_PER_TRANSACTION).collect();
        let outcome = chunks.iter().enumerate().try_for_each(|(index, chunk)| {
            let is_last = index + 1 == chunks.len();
            self.write_step(restore_count, |connection| {
                if index == 0 {
                    delete_incomplete_home(connection, id)?;
                    crate::homes::insert_incomplete_home(connection, id, owner)?;
                }
                write_rows(connection, id, chunk)?;
                if is_last { self.complete_home(connection, id, home, &rows, now) } else { Ok(()) }
            })?;
            if !is_last {
                self.checkpoint_concurrently();
            }
            Ok(())
        });
        if outcome.is_err() {
            // If this fails too, the rows stay hidden until the database is next opened.
            delete_incomplete_home(&self.writer.lock(), id).ok();
        }
        outcome
    }
}

fn delete_incomplete_home(connection: &Connection, id: &str) -> Result<()> {
    connection.execute("DELETE FROM homes WHERE id = ? AND revision < 0", [id])?;
    Ok(())
}
