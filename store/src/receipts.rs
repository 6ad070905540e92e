//! The `receipts` table: the append-only log of edits, and the queries that undo and redo need.

use alcove_protocol::messages::{Actor, ProductPreview, Receipt, UndoState};
use alcove_scene::{Diff, Home};
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use serde_json::Value;

use crate::{
    columns::{read_json, read_u64, to_json},
    database::Store,
    error::{Result, StoreError},
    homes,
    proposals::{self, ProposalOutcome, UndoChain},
    records,
};

/// A few commits of a larger diff fill the WAL, and SQLite's automatic checkpoint would hold the writer's lock.
const LARGE_DIFF_BYTES: usize = 128 << 10;

/// A receipt with its exact input, result and diff.
#[derive(Debug, Serialize)]
pub struct LogEntry {
    pub receipt: Receipt,
    pub input: Value,
    pub result: Value,
    pub diff: Diff,
}

/// What a commit checks and writes in addition to its log entry.
pub struct CommitMetadata<'a> {
    /// The store's restore count when the home was loaded. The commit fails if it has changed.
    pub restore_count: u64,
    pub call_id: Option<String>,
    pub reverses: Option<&'a UndoChain>,
    pub proposal_id: Option<&'a str>,
    /// The new preview, if it changed.
    pub preview: Option<Option<&'a ProductPreview>>,
}

fn read_receipt(row: &Row) -> rusqlite::Result<Receipt> {
    Ok(Receipt { undone: row.get(1)?, ..read_json(row, 0)? })
}

impl Store {
    /// Writes the changed records, the diff and the receipt in one transaction.
    pub fn commit_edit(&self, id: &str, home: &Home, entry: &LogEntry, metadata: CommitMetadata) -> Result<UndoState> {
        let LogEntry { receipt, input, result, diff } = entry;
        let input = to_json(input);
        let rows: Vec<_> = diff
            .0
            .iter()
            .map(|change| crate::record_rows::serialize_record(change.table, &change.id, &change.after))
            .collect();
        let (actor, receipt_json) = (to_json(&receipt.actor), to_json(receipt));
        let (result, diff) = (result.to_string(), to_json(diff));
        let (root, forward) = metadata.reverses.map_or((receipt.run, true), |chain| (chain.root, !chain.in_effect));

        let undo_state = self.write_home(id, |connection| {
            if metadata.restore_count != self.get_restore_count() {
                return Err(StoreError::Restored);
            }
            records::write_changes(connection, id, home, &rows, receipt.id, receipt.time)?;
            if metadata.reverses.is_some() {
                let sql = "UPDATE receipts SET reversed = 1, undone = (forward != ?1) WHERE home = ?2 AND root = ?3";
                connection.prepare_cached(sql)?.execute(params![forward, id, root as i64])?;
            }
            let sql =
                "INSERT INTO receipts (home, id, root, forward, original, actor, call_id, receipt, input, result, diff)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
            let (receipt_id, original) = (receipt.id as i64, metadata.reverses.is_none());
            let values = params![
                id,
                receipt_id,
                root as i64,
                forward,
                original,
                actor,
                metadata.call_id,
                receipt_json,
                input,
                result,
                diff
            ];
            connection.prepare_cached(sql)?.execute(values)?;
            if let Some(proposal) = metadata.proposal_id {
                proposals::write_outcome(connection, id, proposal, &ProposalOutcome::Applied(receipt.id))?;
            }
            if let Some(preview) = metadata.preview {
                homes::write_preview(connection, id, preview)?;
            }
            let records = rows.iter().filter_map(|(_, _, json)| json.as_deref());
            self.record_storage_usage(
                connection,
                id,
                records.chain([&input, &receipt_json, &result, &diff].map(String::as_str)),
            )?;
            query_undo_state(connection, id, None)
        })?;
        if diff.len() > LARGE_DIFF_BYTES {
            self.checkpoint_concurrently();
        }
        Ok(undo_state)
    }

    /// The stored result of an earlier call by `actor` with this `call_id`, which makes a retry idempotent.
    pub fn find_idempotent_result(
        &self,
        home: &str,
        actor: &Actor,
        tool: &str,
        call_id: &str,
    ) -> Result<Option<Value>> {
        let reader = self.readers.acquire();
        let sql = "SELECT receipt, undone, result FROM receipts WHERE home = ? AND call_id = ? AND actor = ?";
        let read_row = |row: &Row| Ok((read_receipt(row)?, read_json(row, 2)?));
        match reader.prepare_cached(sql)?.query_row([home, call_id, &to_json(actor)], read_row).optional()? {
            Some((earlier, _)) if earlier.tool != tool => {
                Err(StoreError::CallIdReused { call_id: call_id.into(), tool: earlier.tool })
            }
            found => Ok(found.map(|(_, result)| result)),
        }
    }

    /// Receipts older than `before`, newest first.
    pub fn list_receipts(&self, home: &str, before: Option<u64>, limit: usize) -> Result<Vec<Receipt>> {
        let reader = self.readers.acquire();
        let sql = "SELECT receipt, undone FROM receipts WHERE home = ? AND id < ? ORDER BY id DESC LIMIT ?";
        let before = before.map_or(i64::MAX, |id| id.try_into().unwrap_or(i64::MAX));
        Ok(reader
            .prepare_cached(sql)?
            .query_map(params![home, before, limit as i64], read_receipt)?
            .collect::<Result<_, _>>()?)
    }

    pub fn get_log_entry(&self, home: &str, id: u64) -> Result<Option<LogEntry>> {
        let reader = self.readers.acquire();
        let sql = "SELECT receipt, undone, input, result, diff FROM receipts WHERE home = ? AND id = ?";
        let read_row = |row: &Row| {
            Ok(LogEntry {
                receipt: read_receipt(row)?,
                input: read_json(row, 2)?,
                result: read_json(row, 3)?,
                diff: read_json(row, 4)?,
            })
        };
        Ok(reader.prepare_cached(sql)?.query_row(params![home, id as i64], read_row).optional()?)
    }

    /// With a `person_id`, other people's receipts are skipped.
    pub fn get_undo_state(&self, home: &str, person_id: Option<&str>) -> Result<UndoState> {
        query_undo_state(&self.readers.acquire(), home, person_id)
    }

    /// The id of the receipt that an undo would reverse, or a redo if `undo` is false. `actor` restricts it to one author,
    /// and `person_id` skips other people's receipts.
    pub fn find_next_reversible_receipt(
        &self,
        home: &str,
        is_undo: bool,
        actor: Option<&Actor>,
        person_id: Option<&str>,
    ) -> Result<Option<u64>> {
        Ok(query_next_reversible_receipt(&self.readers.acquire(), home, is_undo, actor, person_id)?
            .map(|receipt| receipt.id))
    }

    pub fn get_undo_chain(&self, home: &str, id: u64) -> Result<Option<UndoChain>> {
        let reader = self.readers.acquire();
        let sql = "SELECT root, id, forward FROM receipts
            WHERE home = ?1 AND root = (SELECT root FROM receipts WHERE home = ?1 AND id = ?2) ORDER BY id DESC LIMIT 1";
        let read_row =
            |row: &Row| Ok(UndoChain { root: read_u64(row, 0)?, tip: read_u64(row, 1)?, in_effect: row.get(2)? });
        Ok(reader.prepare_cached(sql)?.query_row(params![home, id as i64], read_row).optional()?)
    }

    /// The diffs that reversing the chain would invert, oldest first. A merged run has several.
    pub fn list_chain_diffs(&self, home: &str, chain: &UndoChain) -> Result<Vec<Diff>> {
        let reader = self.readers.acquire();
        let mut statement = reader
            .prepare_cached("SELECT diff FROM receipts WHERE home = ? AND root = ? AND NOT reversed ORDER BY id")?;
        Ok(statement.query_map(params![home, chain.root as i64], |row| read_json(row, 0))?.collect::<Result<_, _>>()?)
    }

    /// The receipts after `id` that are still in effect, newest first. An edit and its undo cancel out.
    pub fn list_effective_receipts_after(&self, home: &str, id: u64, limit: usize) -> Result<Vec<(Receipt, Diff)>> {
        let reader = self.readers.acquire();
        let sql = "SELECT receipt, undone, diff FROM receipts
            WHERE home = ?1 AND id > ?2 AND NOT reversed AND (forward OR root < ?2) ORDER BY id DESC LIMIT ?3";
        let mut statement = reader.prepare_cached(sql)?;
        let rows = statement
            .query_map(params![home, id as i64, limit as i64], |row| Ok((read_receipt(row)?, read_json(row, 2)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

fn query_undo_state(connection: &Connection, home: &str, person_id: Option<&str>) -> Result<UndoState> {
    Ok(UndoState {
        undo: query_next_reversible_receipt(connection, home, true, None, person_id)?,
        redo: query_next_reversible_receipt(connection, home, false, None, person_id)?,
    })
}

/// The next receipt to undo or redo. A redo considers only receipts after the last original edit.
fn query_next_reversible_receipt(
    connection: &Connection,
    home: &str,
    is_undo: bool,
    actor: Option<&Actor>,
    person_id: Option<&str>,
) -> Result<Option<Receipt>> {
    // Two statements, since SQLite compiles a statement again each time that a parameter affects its plan.
    let undo_sql = "SELECT receipt, undone FROM receipts
        WHERE home = ?1 AND forward = 1 AND NOT reversed AND (?2 IS NULL OR actor = ?2)
            AND (?3 IS NULL OR coalesce(receipt ->> '$.person.id', ?3) = ?3)
        ORDER BY id DESC LIMIT 1";
    let redo_sql = "SELECT receipt, undone FROM receipts
        WHERE home = ?1 AND forward = 0 AND NOT reversed AND (?2 IS NULL OR actor = ?2) AND id > coalesce(
            (SELECT id FROM receipts WHERE home = ?1 AND original AND (?2 IS NULL OR actor = ?2)
                AND (?3 IS NULL OR coalesce(receipt ->> '$.person.id', ?3) = ?3) ORDER BY id DESC LIMIT 1), 0)
            AND (?3 IS NULL OR coalesce(receipt ->> '$.person.id', ?3) = ?3)
        ORDER BY id DESC LIMIT 1";
    Ok(connection
        .prepare_cached(if is_undo { undo_sql } else { redo_sql })?
        .query_row(params![home, actor.map(to_json), person_id], read_receipt)
        .optional()?)
}
