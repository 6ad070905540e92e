//! The `shop` table: the key-value storage of catalogs, store connections and carts.
//!
//! A large value is stored in `shop_chunks`, so that writing it does not delay edits. Its key refers to the new chunks
//! only once they are all written, and the old ones are deleted after that.

use std::io;

use rusqlite::{Connection, OptionalExtension, params};

use crate::{
    database::Store,
    error::{Result, StoreError},
    system::generate_random_hex,
};

const CHUNK_BYTES: usize = 512 << 10;

impl alcove_catalog::KeyValueStorage for Store {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        read_value(&self.readers.acquire(), key).map_err(io::Error::other)
    }

    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.replace_value(key, Some(bytes)).map_err(io::Error::other)
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.replace_value(key, None).map_err(io::Error::other)
    }

    fn list(&self, prefix: &str) -> io::Result<Vec<String>> {
        let reader = self.readers.acquire();
        // A range reads only the matching part of the index.
        let sql = "SELECT key FROM shop WHERE key >= ?1 AND key < ?1 || char(0x10FFFF) ORDER BY key";
        let keys = reader.prepare(sql).and_then(|mut query| query.query_map([prefix], |row| row.get(0))?.collect());
        keys.map_err(|error| io::Error::other(StoreError::from(error)))
    }
}

impl Store {
    /// Sets the value of `key`, or deletes it for `None`. A failure leaves the previous value.
    fn replace_value(&self, key: &str, value: Option<&[u8]>) -> Result<()> {
        let restore_count = self.get_restore_count();
        let large_value = value.filter(|bytes| bytes.len() > CHUNK_BYTES);
        let chunk_set = large_value.map(|_| generate_random_hex(8)).transpose()?;
        let mut chunks = (0..).zip(large_value.unwrap_or_default().chunks(CHUNK_BYTES));
        let written = chunks.try_for_each(|(position, bytes): (u32, _)| {
            self.write_step(restore_count, |connection| {
                connection.execute("INSERT INTO shop_chunks VALUES (?, ?, ?)", params![chunk_set, position, bytes])?;
                Ok(())
            })?;
            self.checkpoint_concurrently();
            Ok(())
        });
        let inline_value = value.map(|bytes| if large_value.is_some() { &[][..] } else { bytes });
        let replaced = written.and_then(|()| {
            self.write_step(restore_count, |connection| {
                let sql = "DELETE FROM shop WHERE key = ? RETURNING chunk_set";
                let previous: Option<Option<String>> = connection.query_row(sql, [key], |row| row.get(0)).optional()?;
                if let Some(bytes) = inline_value {
                    connection.execute("INSERT INTO shop VALUES (?, ?, ?)", params![key, bytes, chunk_set])?;
                }
                Ok(previous.flatten())
            })
        });
        if let Some(unused_set) = replaced.as_ref().unwrap_or(&chunk_set) {
            // If this fails, they are deleted when the database is next opened.
            self.delete_chunk_set(unused_set, restore_count).ok();
        }
        replaced.map(drop)
    }

    fn delete_chunk_set(&self, chunk_set: &str, restore_count: u64) -> Result<()> {
        let sql = "DELETE FROM shop_chunks WHERE rowid = (SELECT rowid FROM shop_chunks WHERE chunk_set = ?)";
        while self.write_step(restore_count, |connection| Ok(connection.execute(sql, [chunk_set])?))? > 0 {
            self.checkpoint_concurrently();
        }
        Ok(())
    }

    /// Deletes the chunks whose write or deletion was cut short by a crash, or that a backup caught halfway.
    pub(crate) fn delete_unused_chunks(&self) -> Result<()> {
        let sql = "SELECT chunk_set FROM shop_chunks EXCEPT SELECT chunk_set FROM shop WHERE chunk_set IS NOT NULL";
        let reader = self.readers.acquire();
        let unused_sets: Vec<String> =
            reader.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        drop(reader);
        for chunk_set in unused_sets {
            // A database on a full disk must still open.
            self.delete_chunk_set(&chunk_set, self.get_restore_count()).ok();
        }
        Ok(())
    }
}

fn read_value(connection: &Connection, key: &str) -> Result<Option<Vec<u8>>> {
    let snapshot = connection.unchecked_transaction()?;
    let sql = "SELECT value, chunk_set FROM shop WHERE key = ?";
    let row = snapshot.query_row(sql, [key], |row| <(Vec<u8>, Option<String>)>::try_from(row)).optional()?;
    let Some((mut value, chunk_set)) = row else { return Ok(None) };
    let mut query = snapshot.prepare_cached("SELECT bytes FROM shop_chunks WHERE chunk_set = ? ORDER BY position")?;
    for chunk in query.query_map([chunk_set], |row| row.get::<_, Vec<u8>>(0))? {
        value.append(&mut chunk?);
    }
    Ok(Some(value))
}
