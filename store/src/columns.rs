//! Conversions between SQL columns and Rust values.

use rusqlite::{Row, types::Type};
use serde::{Serialize, de::DeserializeOwned};

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Deserializes a column of JSON text. SQL `NULL` is read as JSON `null`.
pub fn read_json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str_or_null().ok().flatten().unwrap_or("null");
    serde_json::from_str(text)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

/// Reads a count, a revision or a time, which SQLite stores as a signed integer.
pub fn read_u64(row: &Row, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::unsigned_abs)
}
