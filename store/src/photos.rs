//! The `photos` table, which is each home's gallery, and the daily count of rendering in `photo_usage`.

use alcove_protocol::photos::PhotoDetails;
use rusqlite::{OptionalExtension, params};
use serde_json::json;

use crate::{
    columns::read_u64,
    database::Store,
    error::Result,
    system::{generate_random_hex, get_unix_time_ms},
};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;
const ID_BYTES: usize = 8;

/// One of a photograph's JPEG files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhotoFile {
    Thumbnail,
    Picture,
    CubeFaces,
}

#[derive(Clone, Debug)]
pub struct StoredPhoto {
    pub id: String,
    pub created: u64,
    pub details: PhotoDetails,
}

/// The most rendering in one UTC day, in photographs of the default size and quality.
#[derive(Clone, Copy, Debug)]
pub struct PhotoQuota {
    pub per_caller: f64,
    pub total: f64,
}

impl Store {
    /// Adds a photograph to the gallery of `home`. `files` is indexed by `PhotoFile`.
    pub fn insert_photo(&self, home: &str, details: PhotoDetails, files: [&[u8]; 3]) -> Result<StoredPhoto> {
        let photo = StoredPhoto { id: generate_random_hex(ID_BYTES)?, created: get_unix_time_ms(), details };
        self.write_home(home, |connection| {
            let row = params![
                home,
                photo.id,
                photo.created as i64,
                json!(photo.details).to_string(),
                files[0],
                files[1],
                files[2]
            ];
            connection.execute("INSERT INTO photos VALUES (?, ?, ?, ?, ?, ?, ?)", row)?;
            self.charge_visitor_storage(connection, home, files.iter().map(|file| file.len() as i64).sum())
        })?;
        Ok(photo)
    }

    /// The newest first. A row whose details are damaged is left out.
    pub fn list_photos(&self, home: &str) -> Result<Vec<StoredPhoto>> {
        let reader = self.readers.acquire();
        let mut statement =
            reader.prepare_cached("SELECT id, created, details FROM photos WHERE home = ? ORDER BY rowid DESC")?;
        let rows = statement.query_map([home], |row| {
            let (id, created, details) = (row.get(0)?, read_u64(row, 1)?, row.get::<_, String>(2)?);
            Ok(serde_json::from_str(&details).ok().map(|details| StoredPhoto { id, created, details }))
        })?;
        Ok(rows.filter_map(Result::transpose).collect::<Result<_, _>>()?)
    }

    pub fn get_photo_file(&self, home: &str, id: &str, file: PhotoFile) -> Result<Option<Vec<u8>>> {
        let column = ["thumbnail", "picture", "cube_faces"][file as usize];
        let sql = format!("SELECT {column} FROM photos WHERE home = ? AND id = ? AND length({column}) > 0");
        Ok(self.readers.acquire().query_row(&sql, [home, id], |row| row.get(0)).optional()?)
    }

    /// Deletes a photograph, if it exists, and returns its bytes to a visitor's quota.
    pub fn delete_photo(&self, home: &str, id: &str) -> Result<()> {
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        let sql = "UPDATE homes SET charged_bytes = charged_bytes - (
            SELECT coalesce(sum(length(thumbnail) + length(picture) + length(cube_faces)), 0) FROM photos
            WHERE home = ?1 AND id = ?2) WHERE id = ?1";
        connection.execute(sql, [home, id])?;
        connection.execute("DELETE FROM photos WHERE home = ? AND id = ?", [home, id])?;
        Ok(connection.commit()?)
    }

    /// Adds `cost` to the usage of `caller` at time `now` (ms). Returns false, and adds nothing, if that would exceed
    /// `quota`. A negative `cost` is a refund.
    pub fn try_add_photo_usage(&self, caller: &str, cost: f64, quota: PhotoQuota, now: u64) -> Result<bool> {
        let day = (now / DAY_MS) as i64;
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        let sql = "SELECT total(cost * (caller = ?)), total(cost) FROM photo_usage WHERE day = ?";
        let (caller_cost, total_cost): (f64, f64) =
            connection.query_row(sql, params![caller, day], |row| Ok((row.get(0)?, row.get(1)?)))?;
        if cost > 0.0 && (caller_cost + cost > quota.per_caller || total_cost + cost > quota.total) {
            return Ok(false);
        }
        connection.execute("DELETE FROM photo_usage WHERE day < ?", [day])?;
        let sql =
            "INSERT INTO photo_usage VALUES (?1, ?2, max(?3, 0)) ON CONFLICT DO UPDATE SET cost = max(cost + ?3, 0)";
        connection.execute(sql, params![day, caller, cost])?;
        connection.commit()?;
        Ok(true)
    }
}
