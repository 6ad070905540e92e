//! The `files` table: pictures and models, stored once by SHA-256 hash.

use alcove_scene::Home;
use base64::prelude::*;
use rusqlite::{Connection, OptionalExtension, params};
use sha2::{Digest, Sha256};

use crate::{
    database::Store,
    error::{Result, StoreError},
};

pub struct StoredFile {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

impl Store {
    /// Stores a file and returns its hash. The file is served at `/files/{hash}`.
    pub fn put_file(&self, media_type: &str, bytes: &[u8]) -> Result<String> {
        let hash = hex::encode(Sha256::digest(bytes));
        self.writer.lock().execute("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", params![hash, media_type, bytes])?;
        Ok(hash)
    }

    pub fn get_file(&self, hash: &str) -> Result<Option<StoredFile>> {
        let sql = "SELECT media_type, bytes FROM files WHERE hash = ?";
        Ok(self
            .readers
            .acquire()
            .query_row(sql, [hash], |row| Ok(StoredFile { media_type: row.get(0)?, bytes: row.get(1)? }))
            .optional()?)
    }
}

/// Inserts the files in `home.files` that its records name. The keys must be verified hashes.
pub(crate) fn write_embedded_files(connection: &Connection, home: &Home) -> Result<()> {
    for (hash, file) in home.files.iter().filter(|(hash, _)| home.list_file_hashes().any(|named| named == *hash)) {
        let bytes = BASE64_STANDARD
            .decode(&*file.base64)
            .map_err(|cause| StoreError::InvalidEmbeddedFile { hash: hash.clone(), cause })?;
        connection.execute("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", params![hash, file.media_type, bytes])?;
    }
    Ok(())
}
