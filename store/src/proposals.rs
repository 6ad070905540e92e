//! The `proposals` table: diffs that wait for a user's approval.

use alcove_protocol::messages::Proposal;
use alcove_scene::Home;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    columns::{read_json, to_json},
    database::Store,
    error::Result,
    system::get_unix_time_ms,
};

/// The state of an undo chain: an edit and the undos and redos of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UndoChain {
    /// The receipt id of the edit, or of the first edit of a merged run.
    pub root: u64,
    /// The id of the chain's last receipt, which is the only one that can be reversed.
    pub tip: u64,
    /// Whether the edit is currently applied.
    pub in_effect: bool,
}

/// A proposal with what is needed to commit it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredProposal {
    pub proposal: Proposal,
    pub tool: String,
    pub input: Value,
    pub result: Value,
    pub call_id: Option<String>,
    /// The undo chain that it reverses, if it is an undo or a redo.
    pub reverses: Option<UndoChain>,
    /// The keys of the errors that the changed items had when it was created. Any other error makes it stale.
    pub known_errors: Vec<String>,
    /// Whether its author's later edits are appended to it.
    pub extensible: bool,
}

/// The outcome of a closed proposal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProposalOutcome {
    /// With the id of its receipt.
    Applied(u64),
    /// With the user's reason.
    Declined(String),
    Stale(String),
}

impl Store {
    /// Stores a proposal, and advances the home's id counters to those of `draft`, so that its ids are not reused.
    pub fn put_proposal(&self, home: &str, stored: &StoredProposal, draft: &Home) -> Result<()> {
        let (Proposal { id, expires, .. }, json) = (&stored.proposal, to_json(stored));
        self.write_home(home, |connection| {
            connection.execute(
                "REPLACE INTO proposals VALUES (?, ?, ?, NULL, ?)",
                params![home, id, *expires as i64, json],
            )?;
            connection
                .execute("UPDATE homes SET issued = ? WHERE id = ?", params![to_json(&draft.id_counters), home])?;
            crate::files::write_embedded_files(connection, draft)?;
            self.record_storage_usage(connection, home, [json.as_str()])
        })
    }

    pub fn get_proposal(&self, home: &str, id: &str) -> Result<Option<(StoredProposal, Option<ProposalOutcome>)>> {
        let sql = "SELECT staged, verdict FROM proposals WHERE home = ? AND id = ?";
        Ok(self
            .readers
            .acquire()
            .query_row(sql, [home, id], |row| Ok((read_json(row, 0)?, read_json(row, 1)?)))
            .optional()?)
    }

    /// The ids of the home's 20 latest proposals, newest first.
    pub fn list_proposal_ids(&self, home: &str) -> Result<Vec<String>> {
        let reader = self.readers.acquire();
        let mut statement =
            reader.prepare_cached("SELECT id FROM proposals WHERE home = ? ORDER BY rowid DESC LIMIT 20")?;
        Ok(statement.query_map([home], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn list_open_proposals(&self, home: &str) -> Result<Vec<Proposal>> {
        let reader = self.readers.acquire();
        let sql = "SELECT staged FROM proposals WHERE home = ? AND verdict IS NULL AND expires > ? ORDER BY rowid";
        let mut statement = reader.prepare_cached(sql)?;
        let rows = statement.query_map(params![home, get_unix_time_ms() as i64], |row| {
            read_json(row, 0).map(|stored: StoredProposal| stored.proposal)
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub fn close_proposal(&self, home: &str, id: &str, outcome: &ProposalOutcome) -> Result<()> {
        write_outcome(&self.writer.lock(), home, id, outcome)
    }
}

pub(crate) fn write_outcome(connection: &Connection, home: &str, id: &str, outcome: &ProposalOutcome) -> Result<()> {
    connection.execute("UPDATE proposals SET verdict = ? WHERE home = ? AND id = ?", [&to_json(outcome), home, id])?;
    Ok(())
}
