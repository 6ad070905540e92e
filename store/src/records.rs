//! The `records` table: a home's document, one row for each record, so that an edit writes only what it changed.

use alcove_scene::Home;
use rusqlite::{Connection, params};

use crate::{columns::to_json, error::Result, record_rows::RecordRow};

/// Writes `rows`, the files that they embed, and the summary columns of `homes`.
pub(crate) fn write_changes(
    connection: &Connection,
    id: &str,
    home: &Home,
    rows: &[RecordRow],
    revision: u64,
    now: u64,
) -> Result<()> {
    crate::files::write_embedded_files(connection, home)?;
    write_rows(connection, id, rows)?;
    let sql = "UPDATE homes SET name = ?1, revision = ?2, issued = ?3, rooms = ?4, items = ?5, changed = ?6, used = ?6 WHERE id = ?7";
    let (rooms, items) = (home.rooms.len() as i64, home.iter_furniture().count() as i64);
    let values = params![home.settings.name, revision as i64, to_json(&home.id_counters), rooms, items, now as i64, id];
    connection.prepare_cached(sql)?.execute(values)?;
    Ok(())
}

pub(crate) fn write_rows(connection: &Connection, id: &str, rows: &[RecordRow]) -> Result<()> {
    let mut replace = connection.prepare_cached("REPLACE INTO records VALUES (?, ?, ?, ?)")?;
    let mut delete = connection.prepare_cached("DELETE FROM records WHERE home = ? AND tbl = ? AND id = ?")?;
    for (table, record, text) in rows {
        match text {
            Some(text) => replace.execute([id, table.as_str(), record, text])?,
            None => delete.execute([id, table.as_str(), record])?,
        };
    }
    Ok(())
}
