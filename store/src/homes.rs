//! The `homes` table: listing, creating and loading homes.

use alcove_protocol::messages::{HomeListing, ProductPreview, Proposal};
use alcove_scene::{FORMAT_VERSION, Home};
use rusqlite::{Connection, OptionalExtension, params};

use crate::{
    access_scope::AccessScope,
    columns::{read_json, read_u64, to_json},
    database::Store,
    error::{Result, StoreError},
    record_rows::{RecordRow, read_document},
    records::write_changes,
};

/// A home with the state that is stored beside its document.
pub struct StoredHome {
    pub home: Home,
    pub revision: u64,
    pub preview: Option<ProductPreview>,
    pub proposals: Vec<Proposal>,
}

impl StoredHome {
    pub fn new(home: Home) -> Self {
        Self { home, revision: 0, preview: None, proposals: Vec::new() }
    }
}

impl Store {
    pub fn list_homes(&self, scope: &AccessScope) -> Result<Vec<HomeListing>> {
        let (reader, (condition, key)) = (self.readers.acquire(), scope.to_sql_condition());
        let sql =
            format!("SELECT id, name, changed, rooms, items, deleted FROM homes WHERE {condition} ORDER BY used DESC");
        let mut statement = reader.prepare_cached(&sql)?;
        let rows = statement.query_map([key], |row| {
            let (rooms, items) = (read_u64(row, 3)? as usize, read_u64(row, 4)? as usize);
            Ok(HomeListing {
                id: row.get(0)?,
                name: row.get(1)?,
                changed: read_u64(row, 2)?,
                rooms,
                items,
                deleted: row.get(5)?,
                link: None,
            })
        })?;
        let mut listings: Vec<_> = rows.collect::<Result<_, _>>()?;
        let mut unsaved = self.list_unsaved_homes(scope);
        unsaved.retain(|unsaved| listings.iter().all(|stored| stored.id != unsaved.id));
        listings.extend(unsaved);
        Ok(listings)
    }

    /// The ids of the most recently used homes that are not deleted.
    pub fn list_recent_home_ids(&self, scope: &AccessScope, limit: u32) -> Result<Vec<String>> {
        let (reader, (condition, key)) = (self.readers.acquire(), scope.to_sql_condition());
        let sql = format!("SELECT id FROM homes WHERE {condition} AND NOT deleted ORDER BY used DESC LIMIT ?2");
        let mut statement = reader.prepare_cached(&sql)?;
        Ok(statement.query_map((key, limit), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Whether home `id` is deleted, or `None` if it is not accessible.
    pub fn get_deleted_flag(&self, scope: &AccessScope, id: &str) -> Result<Option<bool>> {
        // Checked before the query, because a home is removed from `unsaved_homes` only after it is committed.
        let is_unsaved = self.has_unsaved_home(scope, id);
        let (reader, (condition, key)) = (self.readers.acquire(), scope.to_sql_condition());
        let mut statement =
            reader.prepare_cached(&format!("SELECT deleted FROM homes WHERE id = ?2 AND {condition}"))?;
        Ok(statement.query_row((key, id), |row| row.get(0)).optional()?.or(is_unsaved.then_some(false)))
    }

    /// The number of homes of `owner`, or of the operator for `None`, including deleted ones.
    pub fn count_homes(&self, owner: Option<&str>) -> Result<u64> {
        let sql = "SELECT count(*) FROM homes WHERE owner IS ?";
        Ok(self.readers.acquire().query_row(sql, [owner], |row| read_u64(row, 0))?)
    }

    /// Makes the home `id` visible, once all of its `rows` are written. Its storage is charged if its owner is a visitor.
    pub(crate) fn complete_home(
        &self,
        connection: &Connection,
        id: &str,
        home: &Home,
        rows: &[RecordRow],
        now: u64,
    ) -> Result<()> {
        write_changes(connection, id, home, &[], 0, now)?;
        self.record_storage_usage(connection, id, rows.iter().filter_map(|(_, _, json)| json.as_deref()))
    }

    pub fn load_home(&self, id: &str) -> Result<StoredHome> {
        if let Some(unsaved) = self.find_unsaved_home(id)
            && self.get_deleted_flag(&AccessScope::AllHomes, id)?.is_none()
        {
            return Ok(StoredHome::new(unsaved.home));
        }
        let proposals = self.list_open_proposals(id)?;
        let reader = self.readers.acquire();
        let sql = "SELECT format, revision, issued, preview FROM homes WHERE id = ?";
        let (format, revision, issued, preview): (u32, _, _, _) = reader
            .query_row(sql, [id], |row| Ok((row.get(0)?, read_u64(row, 1)?, read_json(row, 2)?, read_json(row, 3)?)))?;
        if format > FORMAT_VERSION {
            return Err(StoreError::NewerFormat);
        }
        let home = read_document(&reader, id, issued)?;
        Ok(StoredHome { home, revision, preview, proposals })
    }

    pub fn mark_home_used(&self, id: &str, now: u64) -> Result<()> {
        self.writer.lock().execute("UPDATE homes SET used = ? WHERE id = ?", params![now as i64, id])?;
        Ok(())
    }

    pub fn set_preview(&self, id: &str, preview: Option<&ProductPreview>) -> Result<()> {
        write_preview(&self.writer.lock(), id, preview)
    }

    pub fn set_deleted(&self, id: &str, deleted: bool) -> Result<()> {
        let sql = "UPDATE homes SET deleted = ? WHERE id = ?";
        self.write_home(id, |connection| Ok(connection.execute(sql, params![deleted, id]).map(drop)?))
    }
}

/// Inserts the row of a home that has no records yet. It is hidden until `complete_home`.
pub(crate) fn insert_incomplete_home(connection: &Connection, id: &str, owner: Option<&str>) -> Result<()> {
    let sql =
        "INSERT INTO homes (id, owner, name, format, revision, issued, rooms, items, changed, used, charged_bytes)
        VALUES (?1, ?2, '', ?3, -1, '', 0, 0, 0, 0, iif(?2 IS NULL OR ?2 IN (SELECT id FROM people), NULL, 0))";
    connection.execute(sql, params![id, owner, FORMAT_VERSION])?;
    Ok(())
}

pub(crate) fn write_preview(connection: &Connection, id: &str, preview: Option<&ProductPreview>) -> Result<()> {
    connection.execute("UPDATE homes SET preview = ? WHERE id = ?", params![to_json(&preview), id])?;
    Ok(())
}
