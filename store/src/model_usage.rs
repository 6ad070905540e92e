//! The daily count of requests to the model. It is stored so that a restart does not reset it.

use rusqlite::params;

use crate::{columns::read_u64, database::Store, error::Result};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Maximum requests to the model in one UTC day.
#[derive(Clone, Copy, Debug)]
pub struct ModelQuota {
    pub per_caller: u64,
    pub total: u64,
}

impl Store {
    /// Counts one request by `caller` at time `now` (ms). Returns false, and counts nothing, if it exceeds `quota`.
    pub fn try_count_model_request(&self, caller: &str, quota: ModelQuota, now: u64) -> Result<bool> {
        let day = (now / DAY_MS) as i64;
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        let sql = "SELECT coalesce(sum(request_count * (caller = ?)), 0), coalesce(sum(request_count), 0)
            FROM model_usage WHERE day = ?";
        let (caller_count, total_count) =
            connection.query_row(sql, params![caller, day], |row| Ok((read_u64(row, 0)?, read_u64(row, 1)?)))?;
        if caller_count >= quota.per_caller || total_count >= quota.total {
            return Ok(false);
        }
        connection.execute("DELETE FROM model_usage WHERE day < ?", [day])?;
        let sql =
            "INSERT INTO model_usage VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET request_count = request_count + 1";
        connection.execute(sql, params![day, caller])?;
        connection.commit()?;
        Ok(true)
    }
}
