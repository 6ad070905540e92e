//! Converts between a home's document and its rows in the `records` table.

use alcove_scene::{Home, Id, IdCounters, TableName};
use rusqlite::Connection;
use serde_json::Value;

use crate::{
    columns::{read_json, to_json},
    error::{Result, StoreError},
};

/// A record's table, id and JSON, or `None` to delete it. Rows are serialized before the writer is locked.
pub(crate) type RecordRow<'a> = (TableName, &'a str, Option<String>);

pub(crate) fn serialize_record<'a>(table: TableName, id: &'a str, record: &Value) -> RecordRow<'a> {
    (table, id, (!record.is_null()).then(|| to_json(record)))
}

/// Every record of `home`. The settings record has an empty id.
pub(crate) fn serialize_records(home: &Home) -> Vec<RecordRow<'_>> {
    let settings = serialize_record(TableName::Settings, "", &home.get_record(TableName::Settings, &Id::default()));
    home.iter_ids()
        .map(|(table, id)| serialize_record(table, id, &home.get_record(table, id)))
        .chain([settings])
        .collect()
}

/// Reads the records of the home `id`.
pub(crate) fn read_document(connection: &Connection, id: &str, id_counters: IdCounters) -> Result<Home> {
    let mut home = Home { levels: Default::default(), id_counters, ..Home::new("") };
    let mut statement = connection.prepare_cached("SELECT json_quote(tbl), id, record FROM records WHERE home = ?")?;
    for row in
        statement.query_map([id], |row| Ok((read_json(row, 0)?, row.get::<_, String>(1)?, read_json(row, 2)?)))?
    {
        let (table, record_id, record) = row?;
        home.set_record(table, &record_id.as_str().into(), &record)
            .map_err(|error| StoreError::DamagedRecord { id: record_id, cause: error.to_string() })?;
    }
    Ok(home)
}
