//! People's display names, and the recovery links that give a visitor their homes back.

use alcove_protocol::truncate_with_ellipsis;
use rusqlite::OptionalExtension;

use crate::{
    database::Store,
    error::{Result, StoreError},
    system::{generate_random_hex, hash_secret},
};

const MAX_NAME_CHARS: usize = 40;
const RECOVERY_TOKEN_BYTES: usize = 24;

impl Store {
    pub fn find_display_name(&self, account: &str) -> Result<Option<String>> {
        self.query_text("SELECT name FROM display_names WHERE account = ?", account)
    }

    /// Stores the name that others see for `account`. An unsaved `home` is stored too, so
    /// that the visitors' quota bounds the number of names.
    pub fn set_display_name(&self, home: &str, account: &str, name: &str) -> Result<()> {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
            let received = truncate_with_ellipsis(&name, MAX_NAME_CHARS);
            return Err(StoreError::InvalidPersonName { received, max_chars: MAX_NAME_CHARS });
        }
        let sql = "REPLACE INTO display_names VALUES (?, ?)";
        self.write_home(home, |connection| Ok(connection.execute(sql, [account, &name]).map(drop)?))
    }

    /// Replaces the recovery link of `visitor`, and returns its token. An unsaved `home` is stored too.
    pub fn create_recovery_link(&self, home: &str, visitor: &str) -> Result<String> {
        let (token, sql) = (generate_random_hex(RECOVERY_TOKEN_BYTES)?, "REPLACE INTO recovery_links VALUES (?, ?)");
        self.write_home(home, |connection| Ok(connection.execute(sql, [visitor, &hash_secret(&token)])?))?;
        Ok(token)
    }

    pub fn has_recovery_link(&self, visitor: &str) -> Result<bool> {
        Ok(self.query_text("SELECT hash FROM recovery_links WHERE visitor = ?", visitor)?.is_some())
    }

    /// The id of the visitor whose recovery link has `token`.
    pub fn find_recovered_visitor(&self, token: &str) -> Result<Option<String>> {
        self.query_text("SELECT visitor FROM recovery_links WHERE hash = ?", &hash_secret(token))
    }

    /// Transfers the homes of visitor `source` to visitor `target`.
    pub fn transfer_homes(&self, source: &str, target: &str) -> Result<()> {
        self.writer.lock().execute("UPDATE homes SET owner = ? WHERE owner = ?", [target, source])?;
        Ok(())
    }

    /// The ids of the stored homes whose owner also owns `home`, which include `home`.
    pub fn list_homes_of_same_owner(&self, home: &str) -> Result<Vec<String>> {
        let sql = "SELECT other.id FROM homes JOIN homes AS other ON other.owner IS homes.owner WHERE homes.id = ?";
        let reader = self.readers.acquire();
        let mut statement = reader.prepare_cached(sql)?;
        Ok(statement.query_map([home], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Charges `home` for `added_bytes` that are stored outside it, or refunds a negative amount.
    pub fn charge_home(&self, home: &str, added_bytes: i64) -> Result<()> {
        self.write_home(home, |connection| self.charge_visitor_storage(connection, home, added_bytes))
    }

    pub(crate) fn query_text(&self, sql: &str, key: &str) -> Result<Option<String>> {
        Ok(self.readers.acquire().prepare_cached(sql)?.query_row([key], |row| row.get(0)).optional()?)
    }
}
