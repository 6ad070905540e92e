//! Undo and redo. Each commits the inverse of an earlier receipt, field by field.

use std::collections::HashSet;

use alcove_protocol::{
    Result, ToolError,
    messages::Receipt,
    tools::together::{ReversalOutput, ReversedReceipt},
};
use alcove_scene::{Diff, Home, RecordChange};
use serde_json::Value;

use super::{EditResult, list_changed_fields};
use crate::{context::ToolContext, store::UndoChain};

/// The maximum number of later receipts that are searched for those that block an undo.
const MAX_SEARCHED_RECEIPTS: usize = 2000;
const MAX_LISTED_BLOCKERS: usize = 8;
const MAX_QUOTED_BLOCKERS: usize = 3;

impl ToolContext<'_> {
    /// Undoes `receipt` if `undo` is set, and otherwise redoes it. `receipt` defaults to an agent's own latest,
    /// and for a person to the latest that is not another person's.
    pub(crate) fn reverse_receipt(&mut self, receipt: Option<u64>, undo: bool) -> Result<EditResult<ReversalOutput>> {
        let (store, home) = (self.resources.store(), self.get_home_id());
        let (verb, past_tense) = if undo { ("undo", "Undid") } else { ("redo", "Redid") };
        let author = (!self.is_called_by_person()).then_some(&self.call.caller.actor);
        let person_id = self.user.get_person_id().filter(|_| self.call.caller.tab_id.is_some());
        let Some(id) = receipt
            .map_or_else(|| store.find_next_reversible_receipt(home, undo, author, person_id), |id| Ok(Some(id)))?
        else {
            return Err(match store.find_next_reversible_receipt(home, undo, None, None)? {
                Some(other) => ToolError::invalid(
                    format!("You have nothing of your own to {verb}."),
                    format!("To {verb} someone else's change, name its receipt. The latest is {other}."),
                ),
                None => {
                    ToolError::invalid(format!("There is nothing to {verb}."), "get_history lists what has been done.")
                }
            });
        };
        let Some(link) = store.get_undo_chain(home, id)? else {
            let latest: Vec<_> =
                store.list_receipts(home, None, 3)?.iter().map(|receipt| receipt.id.to_string()).collect();
            return Err(ToolError::not_found("receipt", &id.to_string(), latest.iter().map(|id| (id.as_str(), ""))));
        };
        // Undoing an undo is a redo.
        if link.in_effect != undo && !(undo && link.tip == id) {
            let state = if undo { "undone already" } else { "not undone" };
            let error = ToolError::stale(format!("Receipt {id} is {state}."), "get_history shows what stands now.");
            return Err(error.with_parameter("receipt"));
        }

        let diffs = store.list_chain_diffs(home, &link)?;
        let original = store.get_log_entry(home, link.root)?.map(|entry| entry.receipt.summary).unwrap_or_default();
        let mut draft = self.home.clone();
        let conflicting_fields: HashSet<_> =
            diffs.iter().rev().flat_map(|diff| &diff.0).flat_map(|change| revert_change(&mut draft, change)).collect();
        if !conflicting_fields.is_empty() {
            return Err(self.build_blocked_undo_error(verb, &link, |diff| {
                list_changed_fields(diff).iter().any(|field| conflicting_fields.contains(field))
            })?);
        }
        self.home = draft;
        self.reverses = Some(link.clone());
        if self.normalize_draft().is_err() || !self.is_structure_normalized(&diffs) {
            let ids: HashSet<_> = diffs.iter().flat_map(|diff| &diff.0).map(|change| change.id.as_str()).collect();
            let is_structural = diffs.iter().any(Diff::is_structural);
            let refers_to_changed_record = |change: &RecordChange| {
                change
                    .after
                    .as_object()
                    .is_some_and(|record| record.values().filter_map(Value::as_str).any(|id| ids.contains(id)))
            };
            return Err(self.build_blocked_undo_error(verb, &link, |diff| {
                (is_structural && diff.is_structural()) || diff.0.iter().any(refers_to_changed_record)
            })?);
        }
        let past_tense = if link.in_effect == undo { past_tense } else { "Redid" };
        let summary = format!("{past_tense}: {original}");
        let reversed = Some(ReversedReceipt { receipt: link.root, summary: original });
        let (undone, redone) = if link.in_effect { (reversed, None) } else { (None, reversed) };
        Ok(EditResult::new(summary, ReversalOutput { undone, redone }))
    }

    /// Whether the walls that `diffs` restore, possibly out of order, are still planar and match their rooms.
    fn is_structure_normalized(&self, diffs: &[Diff]) -> bool {
        if !diffs.iter().any(Diff::is_structural)
            || self.reverses.as_ref().is_some_and(|link| link.tip == self.revision)
        {
            return true;
        }
        let mut normalized = self.home.clone();
        alcove_geometry::walls::normalize_structure(&self.home, &mut normalized);
        normalized.walls.iter_ids().eq(self.home.walls.iter_ids())
            && normalized.rooms.iter_ids().eq(self.home.rooms.iter_ids())
    }

    fn build_blocked_undo_error(
        &self,
        verb: &str,
        link: &UndoChain,
        is_blocking: impl Fn(&Diff) -> bool,
    ) -> Result<ToolError> {
        let later = self.resources.store().list_effective_receipts_after(
            self.get_home_id(),
            link.tip,
            MAX_SEARCHED_RECEIPTS,
        )?;
        let blockers: Vec<Receipt> = later
            .into_iter()
            .filter(|(_, diff)| is_blocking(diff))
            .map(|(receipt, _)| receipt)
            .take(MAX_LISTED_BLOCKERS)
            .collect();
        let descriptions: Vec<_> = blockers
            .iter()
            .take(MAX_QUOTED_BLOCKERS)
            .map(|receipt| format!("\"{}\" (receipt {})", receipt.summary, receipt.id))
            .collect();
        let detail = match descriptions.is_empty() {
            true => format!("Cannot {verb} that: the home has changed too much since."),
            false => format!("Cannot {verb} that, because of what came later: {}.", descriptions.join(", ")),
        };
        let ids: Vec<_> = blockers.iter().map(|receipt| receipt.id).collect();
        Ok(ToolError::stale(detail, "Undo the later changes first, newest first.").with_field("receipts", ids))
    }
}

/// Restores the fields that `change` changed. Returns those that have changed again since, as `id.field`.
fn revert_change(home: &mut Home, change: &RecordChange) -> Vec<String> {
    let current = home.get_record(change.table, &change.id);
    let later_change = RecordChange { before: change.after.clone(), after: current.clone(), ..change.clone() };
    let (is_whole_record, changed_fields) =
        (change.is_insertion() || change.is_removal(), change.list_changed_fields());
    let mut conflicting_fields = later_change.list_changed_fields();
    conflicting_fields.retain(|field| is_whole_record || current.is_null() || changed_fields.contains(field));
    let mut record = if is_whole_record { change.before.clone() } else { current };
    if let (Value::Object(record), false) = (&mut record, is_whole_record) {
        for field in &changed_fields {
            match change.before.get(field) {
                Some(value) => record.insert((*field).into(), value.clone()),
                None => record.shift_remove(*field),
            };
        }
    }
    if conflicting_fields.is_empty() && home.set_record(change.table, &change.id, &record).is_err() {
        conflicting_fields = changed_fields;
    }
    conflicting_fields.iter().map(|field| format!("{}.{field}", change.id)).collect()
}
