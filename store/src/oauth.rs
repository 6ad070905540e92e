//! OAuth clients and tokens. A connection is an agent's grant, so it has that grant's access and is revoked with it.

use alcove_protocol::{messages::GrantRole, truncate_with_ellipsis};
use rusqlite::{OptionalExtension, params};

use crate::{
    database::Store,
    error::Result,
    grants::{AccessGrant, IS_UNUSED_OAUTH_GRANT, read_grant},
    system::hash_secret,
};

/// Anyone can register a client, so older ones that have no token are deleted.
const MAX_UNUSED_CLIENTS: u32 = 5000;
/// Spent refresh tokens are kept to detect their reuse. This bounds a client that refreshes in a loop.
const MAX_TOKENS_PER_GRANT: u32 = 200;
/// Leaves space for a number that makes the grant's name unique.
const MAX_CLIENT_NAME_CHARS: usize = 36;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OAuthTokenKind {
    Access,
    Refresh,
}

pub struct OAuthToken {
    /// Only its hash is stored.
    pub secret: String,
    pub kind: OAuthTokenKind,
    pub grant_id: String,
    pub client_id: String,
    /// Shared by the tokens that descend from one authorization code.
    pub family: Option<String>,
    /// The URL of the MCP endpoint that accepts it.
    pub audience: String,
    pub expires_ms: Option<u64>,
    /// The authorization server's JSON, which must not contain `secret`.
    pub record: String,
}

impl Store {
    pub fn find_oauth_client(&self, id: &str) -> Result<Option<String>> {
        self.query_text("SELECT record FROM oauth_clients WHERE id = ?", id)
    }

    pub fn put_oauth_client(&self, id: &str, record: &str) -> Result<()> {
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        connection.execute("REPLACE INTO oauth_clients VALUES (?, ?)", [id, record])?;
        let sql = "DELETE FROM oauth_clients WHERE rowid <= last_insert_rowid() - ?
            AND NOT EXISTS (SELECT 1 FROM oauth_tokens WHERE client = oauth_clients.id)";
        connection.execute(sql, [MAX_UNUSED_CLIENTS])?;
        Ok(connection.commit()?)
    }

    /// Creates an agent's grant for one authorization request, and returns its id. A repeated `request_key`, as from a
    /// double click, gives the same grant. The id is no token's hash, so only OAuth tokens can use the grant.
    pub fn get_or_add_oauth_grant(&self, home: &str, request_key: &str, client_name: &str) -> Result<String> {
        let id = format!("oauth-{}", hash_secret(&format!("{home} {request_key}")));
        self.write_home(home, |connection| {
            let existing = self.list_grants(home)?;
            if existing.iter().any(|grant| grant.id == id) {
                return Ok(());
            }
            // A home has one pending authorization, so abandoned ones take neither a name nor space.
            connection.execute(&format!("DELETE FROM grants WHERE home = ? AND {IS_UNUSED_OAUTH_GRANT}"), [home])?;
            let base_name = truncate_with_ellipsis(client_name, MAX_CLIENT_NAME_CHARS);
            let mut names = [base_name.clone()].into_iter().chain((2..).map(|number| format!("{base_name} {number}")));
            let name = names.find(|name| existing.iter().all(|grant| grant.name != *name)).unwrap_or_default();
            self.insert_grant(connection, &id, home, GrantRole::Agent, &name)
        })?;
        Ok(id)
    }

    /// Returns false, and stores nothing, if the token's grant has been revoked.
    pub fn put_oauth_token(&self, token: &OAuthToken, now_ms: u64) -> Result<bool> {
        let OAuthToken { secret, kind, grant_id, client_id, family, audience, expires_ms, record } = token;
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        let sql = "DELETE FROM oauth_tokens WHERE grant_id = ?1 AND (expires <= ?2
            OR rowid IN (SELECT rowid FROM oauth_tokens WHERE grant_id = ?1 ORDER BY rowid DESC LIMIT -1 OFFSET ?3))";
        connection.execute(sql, params![grant_id, now_ms as i64, MAX_TOKENS_PER_GRANT])?;
        let (is_refresh, expires) = (*kind == OAuthTokenKind::Refresh, expires_ms.map(|time| time as i64));
        let row_count = connection.execute(
            "REPLACE INTO oauth_tokens SELECT ?, hash, ?, ?, ?, ?, ?, ? FROM grants WHERE hash = ?",
            params![hash_secret(secret), client_id, family, is_refresh, audience, expires, record, grant_id],
        )?;
        connection.commit()?;
        Ok(row_count > 0)
    }

    /// The token's `record`.
    pub fn find_oauth_token(&self, secret: &str, kind: OAuthTokenKind) -> Result<Option<String>> {
        let sql = "SELECT record FROM oauth_tokens WHERE hash = ? AND is_refresh = ?";
        let values = params![hash_secret(secret), kind == OAuthTokenKind::Refresh];
        Ok(self.readers.acquire().query_row(sql, values, |row| row.get(0)).optional()?)
    }

    /// Atomically deletes the token and returns its `record`.
    pub fn take_oauth_token(&self, secret: &str, kind: OAuthTokenKind) -> Result<Option<String>> {
        let sql = "DELETE FROM oauth_tokens WHERE hash = ? AND is_refresh = ? RETURNING record";
        let values = params![hash_secret(secret), kind == OAuthTokenKind::Refresh];
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        let record = connection.query_row(sql, values, |row| row.get(0)).optional()?;
        connection.commit()?;
        Ok(record)
    }

    /// Revokes the grant that the tokens of `family` belong to. Returns the number of grants revoked.
    pub fn revoke_oauth_family(&self, family: &str) -> Result<usize> {
        let sql = "DELETE FROM grants WHERE hash IN (SELECT grant_id FROM oauth_tokens WHERE family = ?)";
        Ok(self.writer.lock().execute(sql, [family])?)
    }

    /// The grant of an unexpired access token that was issued for `audience`.
    pub fn find_oauth_grant(&self, secret: &str, audience: &str, now_ms: u64) -> Result<Option<AccessGrant>> {
        let sql = "SELECT grants.* FROM oauth_tokens JOIN grants ON grants.hash = grant_id
            WHERE oauth_tokens.hash = ? AND NOT is_refresh AND audience = ? AND expires > ?";
        let values = params![hash_secret(secret), audience, now_ms as i64];
        Ok(self.readers.acquire().prepare_cached(sql)?.query_row(values, read_grant).optional()?)
    }
}
