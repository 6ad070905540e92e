//! The storage quota of visitors' homes. A home is charged for all JSON written for it and for each file that it
//! references, until it is erased.

use rusqlite::{Connection, params};

use crate::{
    columns::read_u64,
    database::{Store, VisitorQuota},
    error::{Result, StoreError},
};

/// Length of a file's SHA-256 hash in hex digits.
const HASH_LENGTH: usize = 64;

impl Store {
    /// Enforces `quota` from now on. Until then usage is only recorded.
    pub fn set_visitor_quota(&self, quota: VisitorQuota) {
        *self.visitor_quota.lock() = Some(quota);
    }

    /// Charges a visitor's home for `json_texts`, and fails if that exceeds a quota. Other homes are not charged.
    pub(crate) fn record_storage_usage<'a>(
        &self,
        connection: &Connection,
        home_id: &str,
        json_texts: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        if !is_charged(connection, home_id)? {
            return Ok(());
        }
        let mut added_bytes = 0;
        for text in json_texts {
            added_bytes += text.len() as i64;
            for hash in find_file_hashes(text) {
                let sql = "INSERT OR IGNORE INTO charged_files SELECT ?, hash FROM files WHERE hash = ?";
                if connection.prepare_cached(sql)?.execute([home_id, hash])? > 0 {
                    let sql = "SELECT length(bytes) FROM files WHERE hash = ?";
                    added_bytes += connection.query_row(sql, [hash], |row| row.get::<_, i64>(0))?;
                }
            }
        }
        self.charge_visitor_storage(connection, home_id, added_bytes)
    }

    /// As `record_storage_usage`, for `added_bytes` of any other data.
    pub(crate) fn charge_visitor_storage(
        &self,
        connection: &Connection,
        home_id: &str,
        added_bytes: i64,
    ) -> Result<()> {
        let sql = "UPDATE homes SET charged_bytes = charged_bytes + ? WHERE id = ? AND charged_bytes IS NOT NULL";
        if connection.prepare_cached(sql)?.execute(params![added_bytes, home_id])? == 0 {
            return Ok(());
        }

        let Some(VisitorQuota { per_visitor_mb, total_mb }) = *self.visitor_quota.lock() else { return Ok(()) };
        let sql = "SELECT sum(charged_bytes), (SELECT total_bytes FROM visitor_storage) FROM homes
            WHERE owner = (SELECT owner FROM homes WHERE id = ?)";
        let (visitor_bytes, total_bytes) =
            connection.prepare_cached(sql)?.query_row([home_id], |row| Ok((read_u64(row, 0)?, read_u64(row, 1)?)))?;
        if visitor_bytes > u64::from(per_visitor_mb) << 20 {
            return Err(StoreError::VisitorQuotaExceeded { limit_mb: per_visitor_mb });
        }
        if total_bytes > u64::from(total_mb) << 20 {
            return Err(StoreError::TotalQuotaExceeded { limit_mb: total_mb });
        }
        Ok(())
    }
}

fn is_charged(connection: &Connection, home_id: &str) -> Result<bool> {
    Ok(connection
        .prepare_cached("SELECT 1 FROM homes WHERE id = ? AND charged_bytes IS NOT NULL")?
        .exists([home_id])?)
}

/// Candidate values of the two fields that reference a stored file: an underlay's `file` and a shape's `model`.
fn find_file_hashes(json: &str) -> impl Iterator<Item = &str> {
    let values = ["\"file\":\"", "\"model\":\""].into_iter().flat_map(|key| json.split(key).skip(1));
    values.filter_map(|value| value.get(..HASH_LENGTH))
}
