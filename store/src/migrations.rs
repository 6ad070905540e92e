//! Schema versions. `PRAGMA user_version` is the number of migrations applied.

use rusqlite::Connection;

use crate::error::{Result, StoreError};

const MIGRATIONS: [&str; 5] = [
    include_str!("schema.sql"),
    include_str!("migration_2.sql"),
    include_str!("migration_3.sql"),
    include_str!("migration_4.sql"),
    include_str!("migration_5.sql"),
];

/// Returns the schema version, which is 0 for an empty database. Fails if this build is too old for it.
pub(crate) fn check_schema_version(connection: &Connection) -> Result<usize> {
    let version: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    usize::try_from(version).ok().filter(|version| *version <= MIGRATIONS.len()).ok_or(StoreError::NewerSchema)
}

/// Applies the missing migrations in one transaction, and then migrates the homes of an older document format.
pub(crate) fn apply_migrations(connection: &mut Connection) -> Result<()> {
    let pending = &MIGRATIONS[check_schema_version(connection)?..];
    if !pending.is_empty() {
        let transaction = connection.transaction()?;
        pending.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
        transaction.commit()?;
    }
    crate::document_migration::migrate_documents(connection)
}
