//! The `grants` table: a home's share links and its agents' tokens.

use alcove_protocol::{messages::GrantRole, truncate_with_ellipsis};
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::{
    columns::{read_json, read_u64, to_json},
    database::Store,
    error::{Result, StoreError},
    system::{generate_random_hex, get_unix_time_ms, hash_secret},
};

const TOKEN_BYTES: usize = 20;
const MAX_NAME_CHARS: usize = 40;
const MAX_GRANTS: usize = 100;
/// SQL that is true for an OAuth grant with no token: its client has not redeemed the code, or has revoked its tokens.
pub(crate) const IS_UNUSED_OAUTH_GRANT: &str =
    "(hash LIKE 'oauth-%' AND NOT EXISTS (SELECT 1 FROM oauth_tokens WHERE grant_id = grants.hash))";

#[derive(Clone)]
pub struct AccessGrant {
    /// The hash of its token, or the id of an OAuth connection.
    pub id: String,
    pub home: String,
    pub role: GrantRole,
    pub name: String,
    pub created: u64,
}

pub(crate) fn read_grant(row: &Row) -> rusqlite::Result<AccessGrant> {
    Ok(AccessGrant {
        id: row.get(0)?,
        home: row.get(1)?,
        role: read_json(row, 2)?,
        name: row.get(3)?,
        created: read_u64(row, 4)?,
    })
}

impl Store {
    /// Creates a grant and returns its token. Only the token's hash is stored.
    pub fn create_grant(&self, home: &str, role: GrantRole, name: &str) -> Result<String> {
        let token = generate_random_hex(TOKEN_BYTES)?;
        self.write_home(home, |connection| self.insert_grant(connection, &hash_secret(&token), home, role, name))?;
        Ok(token)
    }

    pub(crate) fn insert_grant(
        &self,
        connection: &Connection,
        id: &str,
        home: &str,
        role: GrantRole,
        name: &str,
    ) -> Result<()> {
        let (name, existing) = (truncate_with_ellipsis(name.trim(), MAX_NAME_CHARS), self.list_grants(home)?);
        if existing.len() >= MAX_GRANTS {
            return Err(StoreError::TooManyGrants { limit: MAX_GRANTS });
        }
        if role == GrantRole::Agent
            && (name.is_empty() || existing.iter().any(|other| other.role == role && other.name == name))
        {
            return Err(StoreError::AgentNameNotUnique);
        }
        let values = params![id, home, to_json(&role), name, get_unix_time_ms() as i64];
        connection.execute("INSERT INTO grants VALUES (?, ?, ?, ?, ?)", values)?;
        Ok(())
    }

    pub fn find_grant(&self, token: &str) -> Result<Option<AccessGrant>> {
        let reader = self.readers.acquire();
        Ok(reader
            .prepare_cached("SELECT * FROM grants WHERE hash = ?")?
            .query_row([hash_secret(token)], read_grant)
            .optional()?)
    }

    pub fn list_grants(&self, home: &str) -> Result<Vec<AccessGrant>> {
        let reader = self.readers.acquire();
        let sql = format!("SELECT * FROM grants WHERE home = ? AND NOT {IS_UNUSED_OAUTH_GRANT} ORDER BY created");
        let mut statement = reader.prepare_cached(&sql)?;
        Ok(statement.query_map([home], read_grant)?.collect::<Result<_, _>>()?)
    }

    pub fn revoke_grant(&self, home: &str, id: &str) -> Result<()> {
        self.writer.lock().execute("DELETE FROM grants WHERE home = ? AND hash = ?", [home, id])?;
        Ok(())
    }
}
