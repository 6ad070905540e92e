//! One-time sign-in links and the sessions that they start. Only the hashes of their tokens are stored.
//! Times are milliseconds since 1970.

use alcove_protocol::truncate_with_ellipsis;
use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use crate::{
    columns::read_u64,
    database::Store,
    error::Result,
    people::Person,
    system::{generate_random_hex, hash_secret},
};

const MINUTE_MS: u64 = 60_000;
const DAY_MS: u64 = 24 * 60 * MINUTE_MS;
const TOKEN_BYTES: usize = 24;
const MAX_USER_AGENT_CHARS: usize = 160;
const SELECT_SESSIONS: &str = "SELECT people.*, hash, user_agent, created, expires
    FROM sessions LEFT JOIN people ON person = people.id WHERE expires > ?";

/// Someone who can sign in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Account {
    Operator,
    Invited(Person),
}

impl Account {
    /// Reads the columns of an outer join with `people`.
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        row.get::<_, Option<String>>(0)?.map_or(Ok(Self::Operator), |_| Person::from_row(row).map(Self::Invited))
    }

    fn get_person_id(&self) -> Option<&str> {
        match self {
            Self::Operator => None,
            Self::Invited(person) => Some(&person.id),
        }
    }

    /// The operator opens a link at once, whereas an invitation may wait in an inbox.
    fn get_link_lifetime_ms(&self) -> u64 {
        if *self == Self::Operator { 15 * MINUTE_MS } else { 7 * DAY_MS }
    }

    /// The operator can sign in again unaided, whereas an invited person needs a new link from the operator.
    pub fn get_session_lifetime_ms(&self) -> u64 {
        if *self == Self::Operator { 30 * DAY_MS } else { 365 * DAY_MS }
    }
}

/// A signed-in browser.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SignInSession {
    pub account: Account,
    /// The hash of its token.
    pub id: String,
    pub user_agent: String,
    pub created: u64,
    pub expires: u64,
}

impl SignInSession {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let (id, user_agent, created, expires) = (row.get(3)?, row.get(4)?, read_u64(row, 5)?, read_u64(row, 6)?);
        Ok(Self { account: Account::from_row(row)?, id, user_agent, created, expires })
    }
}

impl Store {
    /// Returns the token of a new sign-in link for `account`.
    pub fn create_sign_in_link(&self, account: &Account, now: u64) -> Result<String> {
        let token = generate_random_hex(TOKEN_BYTES)?;
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        for table in ["sign_in_links", "sessions"] {
            connection.execute(&format!("DELETE FROM {table} WHERE expires <= ?"), [now as i64])?;
        }
        let expires = (now + account.get_link_lifetime_ms()) as i64;
        let values = params![hash_secret(&token), account.get_person_id(), expires];
        connection.execute("INSERT INTO sign_in_links VALUES (?, ?, ?)", values)?;
        connection.commit()?;
        Ok(token)
    }

    /// Returns the account of an unused, unexpired sign-in link, without using the link.
    pub fn find_sign_in_link(&self, token: &str, now: u64) -> Result<Option<Account>> {
        let sql = "SELECT people.* FROM sign_in_links LEFT JOIN people ON person = people.id
            WHERE hash = ? AND expires > ?";
        Ok(self
            .readers
            .acquire()
            .query_row(sql, params![hash_secret(token), now as i64], Account::from_row)
            .optional()?)
    }

    /// Exchanges a sign-in link for a session, and returns the session's account and token. An invited person takes
    /// over the homes of `visitor_id`, which their browser created before they were invited.
    pub fn start_session(
        &self,
        link_token: &str,
        user_agent: &str,
        visitor_id: Option<&str>,
        now: u64,
    ) -> Result<Option<(Account, String)>> {
        let mut writer = self.writer.lock();
        let Some(account) = self.find_sign_in_link(link_token, now)? else { return Ok(None) };
        let (connection, token) = (writer.transaction()?, generate_random_hex(TOKEN_BYTES)?);
        connection.execute("DELETE FROM sign_in_links WHERE hash = ?", [hash_secret(link_token)])?;
        let (person_id, expires) = (account.get_person_id(), now + account.get_session_lifetime_ms());
        let user_agent = truncate_with_ellipsis(user_agent, MAX_USER_AGENT_CHARS);
        let values = params![hash_secret(&token), person_id, user_agent, now as i64, expires as i64];
        connection.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?)", values)?;
        if let Some(owners) = person_id.zip(visitor_id) {
            connection.execute("UPDATE homes SET owner = ?, charged_bytes = NULL WHERE owner = ?", owners)?;
        }
        connection.commit()?;
        Ok(Some((account, token)))
    }

    pub fn find_session(&self, token: &str, now: u64) -> Result<Option<SignInSession>> {
        let reader = self.readers.acquire();
        let mut statement = reader.prepare_cached(&format!("{SELECT_SESSIONS} AND hash = ?"))?;
        Ok(statement.query_row(params![now as i64, hash_secret(token)], SignInSession::from_row).optional()?)
    }

    /// Unexpired sessions, oldest first.
    pub fn list_sessions(&self, now: u64) -> Result<Vec<SignInSession>> {
        let reader = self.readers.acquire();
        let mut statement = reader.prepare(&format!("{SELECT_SESSIONS} ORDER BY created"))?;
        Ok(statement.query_map([now as i64], SignInSession::from_row)?.collect::<Result<_, _>>()?)
    }

    pub fn end_session(&self, id: &str) -> Result<()> {
        self.writer.lock().execute("DELETE FROM sessions WHERE hash = ?", [id])?;
        Ok(())
    }

    /// Ends every session and cancels every unused sign-in link. Returns the number of sessions ended.
    pub fn end_all_sessions(&self, now: u64) -> Result<usize> {
        let writer = self.writer.lock();
        writer.execute("DELETE FROM sign_in_links", [])?;
        Ok(writer.execute("DELETE FROM sessions WHERE expires > ?", [now as i64])?)
    }
}
