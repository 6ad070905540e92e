//! The person's answer to a proposal, and the calls that wait for one.

use std::time::{Duration, Instant};

use alcove_protocol::{
    ErrorKind, Result, ToolError,
    messages::Proposal,
    tools::{ToolInput, together::ProposeChanges},
    truncate_with_ellipsis,
};
use alcove_scene::Diff;
use alcove_store::StoredProposal;
use serde_json::{Value, json};

use super::{PendingCommit, build_ok_result, commit_draft};
use crate::{context::ToolContext, store::ProposalOutcome};

/// Shorter than the 60 s request timeout of many MCP clients.
const DECISION_TIMEOUT: Duration = Duration::from_secs(50);
const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(100);
const MAX_REASON_CHARS: usize = 300;

impl ToolContext<'_> {
    /// Blocks until `proposal` is decided, the call is cancelled, no editable tab is open, or `DECISION_TIMEOUT`
    /// passes.
    pub(super) fn wait_for_decision(&self, proposal: &Proposal) -> Result<Value> {
        self.call.progress.report_stage("Waiting for the person's answer in the page", None);
        let deadline = Instant::now() + DECISION_TIMEOUT;
        let mut state = self.open_home.state.lock();
        while state.proposals.iter().any(|open| open.id == proposal.id)
            && state.tabs.iter().any(|tab| !tab.read_only)
            && !self.call.cancellation.is_cancelled()
            && Instant::now() < deadline
        {
            self.open_home.proposal_decided.wait_for(&mut state, CANCELLATION_POLL_INTERVAL);
        }
        drop(state);

        let _writer_guard = self.open_home.write_lock.lock();
        let store = self.resources.store();
        match store.get_proposal(self.get_home_id(), &proposal.id)?.and_then(|(_, verdict)| verdict) {
            Some(ProposalOutcome::Applied(receipt)) => {
                Ok(store.get_log_entry(self.get_home_id(), receipt)?.map(|entry| entry.result).unwrap_or_default())
            }
            Some(ProposalOutcome::Declined(reason)) => {
                let error = ToolError::new(
                    ErrorKind::Cancelled,
                    "The person declined, and nothing changed.",
                    "Ask what they would like instead.",
                );
                Err(error.with_field("reason", reason))
            }
            Some(ProposalOutcome::Stale(cause)) => {
                Err(ToolError::stale(cause, "Read the home again, and repeat the call if it still makes sense."))
            }
            None if self.call.cancellation.is_cancelled() => {
                close_proposal(self, &proposal.id, ProposalOutcome::Declined("The call was cancelled.".into()))?;
                Err(ToolError::cancelled())
            }
            None => {
                let detail =
                    format!("{} It needs the person's word.", proposal.destructive.as_deref().unwrap_or_default());
                let suggestion = "Ask them to open the address and answer there; get_proposal tells the outcome. On the command line, --yes confirms.";
                Err(ToolError::new(ErrorKind::NeedsConfirmation, detail, suggestion)
                    .with_field("url", self.get_page_url(""))
                    .with_field("proposal", &proposal.id))
            }
        }
    }
}

/// Applies or declines the proposal `id`. `fingerprint` identifies the diff that the person saw. The caller holds the
/// home's write lock.
pub(crate) fn decide_proposal(
    mut cx: ToolContext,
    id: &str,
    fingerprint: &str,
    apply: bool,
    reason: &str,
) -> Result<Value> {
    let open = cx.open_home;
    if !cx.is_called_by_person() || !cx.call.caller.scope.can_edit() {
        return Err(ToolError::forbidden("Only a person who may edit this home can answer.", "Ask its owner."));
    }
    let Some((staged, None)) = cx.resources.store().get_proposal(&open.id, id)? else {
        return Err(ToolError::stale(
            "That proposal has been answered already.",
            "The activity log shows what happened.",
        ));
    };
    if !apply {
        close_proposal(&cx, id, ProposalOutcome::Declined(truncate_with_ellipsis(reason.trim(), MAX_REASON_CHARS)))?;
        return Ok(build_ok_result(json!({"revision": cx.revision})));
    }
    if staged.proposal.fingerprint != fingerprint {
        return Err(ToolError::stale(
            "The proposal grew while you were looking at it.",
            "Look at it again, then apply it.",
        ));
    }
    if let Some(cause) = cx.try_apply_proposal(&staged) {
        close_proposal(&cx, id, ProposalOutcome::Stale(cause.clone()))?;
        return Err(ToolError::stale(cause, "Ask the agent to propose it again."));
    }
    let StoredProposal { proposal, tool, input, result, call_id, reverses, .. } = staged;
    let summary = match proposal.steps.as_slice() {
        [only] => only.summary.clone(),
        steps if tool == ProposeChanges::NAME => format!("{} ({} changes)", proposal.reason, steps.len()),
        steps => format!("Made {} changes", steps.len()),
    };
    cx.reverses = reverses;
    // Recomputed, because cart lines may have been added for the proposal's items since it was made.
    let (actor, diff) = (proposal.author, Diff::from_homes(&open.get_confirmed_home().0, &cx.home));
    commit_draft(cx, PendingCommit { actor, tool, input, call_id, summary, result, diff, proposal: Some(proposal.id) })
}

fn close_proposal(cx: &ToolContext, id: &str, verdict: ProposalOutcome) -> Result<()> {
    cx.resources.store().close_proposal(cx.get_home_id(), id, &verdict)?;
    let mut state = cx.open_home.state.lock();
    state.proposals.retain(|proposal| proposal.id != id);
    state.send_shared_state();
    Ok(())
}
