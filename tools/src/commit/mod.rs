//! The one path by which a home changes: draft, normalize, diff, store, broadcast.

pub(crate) mod conflicts;
mod decision;
mod destructive;
mod edit_result;
mod history;
mod own_undo;
mod proposals;

use std::collections::HashSet;

use alcove_protocol::{
    Result, ToolError,
    messages::{Actor, Receipt, ToolGate},
    truncate_with_ellipsis,
};
use alcove_scene::{Diff, Id, TableName};
use conflicts::add_conflicts;
pub(crate) use decision::decide_proposal;
use destructive::describe_removals;
pub use edit_result::EditResult;
pub(crate) use edit_result::{PreparedEdit, build_ok_result};
use serde_json::Value;

use crate::{
    context::ToolContext,
    homes::{HomeState, RecentCommit, encode_commit},
    store::{CommitMetadata, LogEntry, get_unix_time_ms},
};

/// Consecutive nudges that are less than this far apart form one undo step.
const MAX_NUDGE_GAP_MS: u64 = 2500;
const MAX_TOUCHED_IDS: usize = 12;
const MAX_SUMMARY_CHARS: usize = 200;

/// The changes of a normalized draft, ready to be stored.
struct PendingCommit {
    pub actor: Actor,
    pub tool: String,
    pub input: Value,
    pub call_id: Option<String>,
    pub summary: String,
    pub result: Value,
    pub diff: Diff,
    /// The proposal that the person approved.
    pub proposal: Option<String>,
}

/// Runs an edit from its `prepare` step to its result. A call with the `call_id` of an earlier one gets that result.
pub(crate) fn run_edit(
    snapshot: ToolContext,
    tool: &str,
    gate: ToolGate,
    call_id: Option<String>,
    prepare: impl FnOnce(&ToolContext) -> Result<PreparedEdit>,
) -> Result<Value> {
    let (resources, open, call) = (snapshot.resources, snapshot.open_home, snapshot.call);
    let find_earlier_result = || match &call_id {
        Some(call_id) => resources.store().find_idempotent_result(&open.id, &call.caller.actor, tool, call_id),
        None => Ok(None),
    };
    if let Some(result) = find_earlier_result()? {
        return Ok(result);
    }
    let edit = prepare(&snapshot)?;

    let writer = open.write_lock.lock();
    if let Some(result) = find_earlier_result()? {
        return Ok(result);
    }
    let mut cx = ToolContext::new(resources, open, call);
    let before = cx.home.clone();
    let needs_approval = !cx.is_called_by_person() && !call.is_confirmed;
    let is_under_review = needs_approval && before.settings.review_everything;
    let extended = if is_under_review { cx.resume_proposal()? } else { None };
    let start = cx.home.clone();

    cx.check_gate(gate)?;
    let EditResult { summary, build_output } = edit(&mut cx)?;
    cx.normalize_draft()?;
    cx.set_new_item_authors(&start);
    let diff = Diff::from_homes(&before, &cx.home);
    let mut result = build_ok_result(build_output(&cx));
    add_conflicts(&mut result, &cx, &diff);
    check_gesture_not_stale(&open.state.lock(), &cx, &diff)?;
    call.cancellation.check_cancelled()?;

    let (actor, tool, input) = (call.caller.actor.clone(), tool.into(), call.get_logged_input());
    let pending = PendingCommit { actor, tool, input, call_id, summary, result, diff, proposal: None };
    if pending.diff.is_empty() && cx.reverses.is_none() && extended.is_none() {
        let mut result = pending.result;
        result["revision"] = cx.revision.into();
        result["changed"] = false.into();
        return Ok(result);
    }
    if is_under_review {
        return cx.stage_for_review(&start, pending, extended);
    }
    let own_undo = if needs_approval { own_undo::filter_own_undo(&cx, &pending.diff)? } else { None };
    match describe_removals(&before, own_undo.as_ref().unwrap_or(&pending.diff), &pending.actor)
        .filter(|_| needs_approval)
    {
        Some(_) => {
            let proposal = cx.stage_for_confirmation(&start, pending)?;
            drop(writer);
            cx.wait_for_decision(&proposal)
        }
        None => commit_draft(cx, pending),
    }
}

/// Stores and broadcasts a draft. The caller holds the home's write lock.
fn commit_draft(mut cx: ToolContext, pending: PendingCommit) -> Result<Value> {
    let PendingCommit { actor, tool, input, call_id, summary, mut result, diff, proposal } = pending;
    let (open, call, id) = (cx.open_home, cx.call, cx.revision + 1);
    result["revision"] = id.into();
    result["receipt"] = id.into();
    let mut receipt = Receipt {
        id,
        time: get_unix_time_ms(),
        actor,
        person: cx.user.person.clone().filter(|_| call.caller.tab_id.is_some()),
        tool,
        summary: truncate_with_ellipsis(&summary, MAX_SUMMARY_CHARS),
        touched: list_touched_ids(&diff),
        undoes: cx.reverses.as_ref().map(|link| link.tip),
        undone: false,
        approved: proposal.is_some(),
        run: id,
    };
    let preview_changed = {
        let state = open.state.lock();
        if let Some(last) =
            state.recent_commits.back().filter(|last| call.is_nudge && is_nudge_continuation(last, &receipt))
        {
            receipt.run = last.receipt.run;
        }
        state.get_preview(&cx.user) != cx.preview.as_ref()
    };
    let entry = LogEntry { receipt, input, result, diff };
    let preview = (preview_changed && cx.user.get_preview_key().is_none()).then_some(cx.preview.as_ref());
    let metadata = CommitMetadata {
        restore_count: open.restore_count,
        call_id,
        reverses: cx.reverses.as_ref(),
        proposal_id: proposal.as_deref(),
        preview,
    };
    let steps = cx.resources.store().commit_edit(&open.id, &cx.home, &entry, metadata)?;

    cx.home.files.clear();
    let LogEntry { receipt, result, diff, .. } = entry;
    let gesture_tab_id = call.caller.tab_id.filter(|_| receipt.actor == Actor::Person);
    let personal_steps = open.list_personal_undo_states(cx.resources.store());
    // Every read of this home takes the state's lock, so a large diff is encoded before it, and freed after it.
    let fields = list_changed_fields(&diff);
    let text = encode_commit(&diff, &receipt, &steps);
    let mut state = open.state.lock();
    (state.home, state.plan, state.revision) = (cx.home.clone(), cx.plan.clone(), id);
    state.push_recent_commit(RecentCommit {
        receipt: receipt.clone(),
        gesture_tab_id,
        is_nudge: call.is_nudge,
        fields,
    });
    state.send_commit(&diff, &receipt, text, personal_steps);
    if preview_changed {
        state.set_preview(&cx.user, cx.preview.clone());
    }
    let had_proposals = !state.proposals.is_empty();
    state.proposals.retain(|open_proposal| Some(&open_proposal.id) != proposal.as_ref());
    state.mark_stale_proposals();
    let prices_changed = !state.tabs.is_empty() && state.update_prices(&cx.resources.shop().catalog());
    if preview_changed || had_proposals || prices_changed {
        state.send_shared_state();
    }
    drop(state);
    cx.send_commands();
    Ok(result)
}

impl ToolContext<'_> {
    /// Sets `placed_by` on the items added since `before`. A restored item keeps its original author.
    pub(crate) fn set_new_item_authors(&mut self, before: &alcove_scene::Home) {
        let author = (!self.is_called_by_person()).then(|| self.call.caller.actor.get_display_name().to_owned());
        let new_ids: Vec<Id> = (before.items.list_changed_ids(&self.home.items).into_iter())
            .filter(|id| !before.items.contains(id) && !before.id_counters.is_allocated(id))
            .cloned()
            .collect();
        for id in new_ids {
            if let Some(item) = self.home.items.get_mut(&id) {
                item.placed_by.clone_from(&author);
            }
        }
    }
}

fn is_nudge_continuation(last: &RecentCommit, next: &Receipt) -> bool {
    let (nudge, last) = (last.is_nudge, &last.receipt);
    nudge
        && (&last.actor, &last.person, &last.tool, &last.touched)
            == (&next.actor, &next.person, &next.tool, &next.touched)
        && next.time < last.time + MAX_NUDGE_GAP_MS
}

fn list_touched_ids(diff: &Diff) -> Vec<Id> {
    let visible = [TableName::Items, TableName::Openings, TableName::Rooms, TableName::Walls];
    let changes = visible.iter().flat_map(|table| diff.0.iter().filter(move |change| change.table == *table));
    changes.take(MAX_TOUCHED_IDS).map(|change| change.id.clone()).collect()
}

/// Each changed field, as `sofa-1.at`.
fn list_changed_fields(diff: &Diff) -> Vec<String> {
    diff.0
        .iter()
        .flat_map(|change| change.list_changed_fields().into_iter().map(|field| format!("{}.{field}", change.id)))
        .collect()
}

/// Fails if another tab or an agent changed one of the fields in `diff` after the gesture's base revision.
fn check_gesture_not_stale(state: &HomeState, cx: &ToolContext, diff: &Diff) -> Result<()> {
    let Some(base) = cx.call.base_revision.filter(|base| *base < cx.revision) else { return Ok(()) };
    let suggestion = "Look at where it is now, and try again.";
    if state.recent_commits.front().is_none_or(|oldest| oldest.receipt.id > base + 1) {
        return Err(ToolError::stale("The home has changed since you began.", suggestion));
    }
    let changed_fields: HashSet<_> = list_changed_fields(diff).into_iter().collect();
    let mut later_commits = state
        .recent_commits
        .iter()
        .filter(|recent| recent.receipt.id > base && recent.gesture_tab_id != cx.call.caller.tab_id);
    match later_commits.find(|recent| recent.fields.iter().any(|field| changed_fields.contains(field))) {
        Some(RecentCommit { receipt, .. }) => {
            let author_name = receipt.get_author_name().unwrap_or("Someone else");
            Err(ToolError::stale(format!("{author_name} changed that while you were moving it."), suggestion))
        }
        None => Ok(()),
    }
}
