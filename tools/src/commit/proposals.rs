//! Stored diffs that wait for the person's approval. Only a page can apply one.

use std::sync::Arc;

use alcove_geometry::Plan;
use alcove_protocol::{
    Result, ToolError,
    messages::{Proposal, ProposalStep},
};
use alcove_scene::{Diff, Home};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{PendingCommit, conflicts, destructive::describe_removals};
use crate::{
    context::ToolContext,
    homes::HomeState,
    store::{StoredProposal, generate_random_hex, get_unix_time_ms},
};

const PROPOSAL_LIFETIME_MS: u64 = 60 * 60 * 1000;
const MAX_OPEN_PROPOSALS: usize = 20;
const MAX_PROPOSAL_STEPS: usize = 200;
const MAX_CONFLICTS_PER_STEP: usize = 5;

impl ToolContext<'_> {
    /// Describes one step of a proposal, with the conflicts that it caused since `start`.
    pub(crate) fn describe_proposal_step(&self, start: &Home, tool: &str, summary: String) -> ProposalStep {
        let conflicts = conflicts::find_diff_conflicts(self, &Diff::from_homes(start, &self.home));
        ProposalStep {
            tool: tool.into(),
            summary,
            conflicts: conflicts.into_iter().take(MAX_CONFLICTS_PER_STEP).map(|conflict| conflict.detail).collect(),
        }
    }

    /// Builds a proposal from the difference between the confirmed home and the draft. The caller holds the write lock.
    pub(crate) fn build_proposal(&self, reason: String, steps: Vec<ProposalStep>) -> Result<StoredProposal> {
        let (before, _) = self.open_home.get_confirmed_home();
        let diff = Diff::from_homes(&before, &self.home);
        let author = self.call.caller.actor.clone();
        let proposal = Proposal {
            id: format!("proposal-{}", generate_random_hex(4)?),
            reason,
            base_revision: self.revision,
            expires: get_unix_time_ms() + PROPOSAL_LIFETIME_MS,
            fingerprint: hex::encode(&Sha256::digest(json!(diff).to_string())[..12]),
            steps,
            cost: self.compute_bill(&before).get_cost_change(&self.compute_bill(&self.home)),
            destructive: describe_removals(&before, &diff, &author),
            stale: None,
            author,
            diff,
        };
        Ok(StoredProposal {
            known_errors: conflicts::list_error_keys(self, &proposal.diff),
            proposal,
            tool: self.call.tool.clone(),
            input: self.call.get_logged_input(),
            result: json!({"ok": true}),
            call_id: None,
            reverses: self.reverses.clone(),
            extensible: false,
        })
    }

    /// Stores a proposal and shows it in the tabs.
    pub(crate) fn publish_proposal(&self, stored: &StoredProposal) -> Result<()> {
        let is_other_open = |open: &&Proposal| open.id != stored.proposal.id && open.expires > get_unix_time_ms();
        let limit_detail =
            if self.open_home.state.lock().proposals.iter().filter(is_other_open).count() >= MAX_OPEN_PROPOSALS {
                Some(format!("{MAX_OPEN_PROPOSALS} proposals are waiting for the person already."))
            } else {
                (stored.proposal.steps.len() > MAX_PROPOSAL_STEPS)
                    .then(|| format!("{MAX_PROPOSAL_STEPS} edits are waiting for review already."))
            };
        if let Some(detail) = limit_detail {
            return Err(ToolError::unavailable(
                detail,
                format!("Ask the person to apply or discard them at {}.", self.get_page_url("")),
            ));
        }
        self.resources.store().put_proposal(self.get_home_id(), stored, &self.home)?;
        let mut state = self.open_home.state.lock();
        state.home.id_counters = self.home.id_counters.clone();
        state.proposals.retain(|open| is_other_open(&open));
        state.proposals.push(stored.proposal.clone());
        state.send_shared_state();
        Ok(())
    }

    /// Under "review everything", starts the draft from this agent's open proposal.
    pub(super) fn resume_proposal(&mut self) -> Result<Option<Proposal>> {
        let is_resumable = |open: &&Proposal| {
            open.author == self.call.caller.actor && open.stale.is_none() && open.expires > get_unix_time_ms()
        };
        let candidates: Vec<_> = self.open_home.state.lock().proposals.iter().filter(is_resumable).cloned().collect();
        for proposal in candidates {
            if self
                .resources
                .store()
                .get_proposal(self.get_home_id(), &proposal.id)?
                .is_some_and(|(stored, _)| stored.extensible)
            {
                self.apply_normalized_diff(&proposal.diff)?;
                return Ok(Some(proposal));
            }
        }
        Ok(None)
    }

    pub(super) fn stage_for_review(
        &self,
        start: &Home,
        pending: PendingCommit,
        extended: Option<Proposal>,
    ) -> Result<Value> {
        let mut steps = extended.as_ref().map(|open| open.steps.clone()).unwrap_or_default();
        steps.push(self.describe_proposal_step(start, &pending.tool, pending.summary));
        let mut stored = self.build_proposal("This home is set to review everything.".into(), steps)?;
        let mut result = pending.result;
        (stored.extensible, stored.result, stored.call_id) = (self.reverses.is_none(), result.clone(), pending.call_id);
        if let Some(open) = extended {
            let earlier = self.resources.store().get_proposal(self.get_home_id(), &open.id)?.map(|(stored, _)| stored);
            let mut calls = earlier.map_or_else(Vec::new, |earlier| match earlier.input["calls"].as_array() {
                Some(calls) => calls.clone(),
                None => vec![json!({"tool": earlier.tool, "input": earlier.input})],
            });
            calls.push(json!({"tool": stored.tool, "input": stored.input}));
            (stored.proposal.id, stored.reverses) = (open.id, None);
            (stored.tool, stored.input) = ("batch".into(), json!({"calls": calls}));
        }
        self.publish_proposal(&stored)?;
        result["revision"] = self.revision.into();
        result["proposal"] = stored.proposal.id.into();
        result["hint"] = "Staged for the person's review, not applied. get_proposal tells the outcome.".into();
        Ok(result)
    }

    pub(super) fn stage_for_confirmation(&self, start: &Home, pending: PendingCommit) -> Result<Proposal> {
        let step = self.describe_proposal_step(start, &pending.tool, pending.summary.clone());
        let stored = StoredProposal {
            result: pending.result,
            call_id: pending.call_id,
            ..self.build_proposal(pending.summary, vec![step])?
        };
        // A retried call reuses its open proposal, so that the person is asked only once.
        let is_duplicate = |open: &&Proposal| {
            open.fingerprint == stored.proposal.fingerprint
                && open.author == stored.proposal.author
                && open.expires > get_unix_time_ms()
        };
        let duplicate = self.open_home.state.lock().proposals.iter().find(is_duplicate).cloned();
        duplicate.map_or_else(|| self.publish_proposal(&stored).map(|()| stored.proposal.clone()), Ok)
    }

    /// Applies `staged` to this draft. Returns the reason if it is stale.
    pub(crate) fn try_apply_proposal(&mut self, stored: &StoredProposal) -> Option<String> {
        let diff = &stored.proposal.diff;
        if let Some(cause) = find_stale_reason(&stored.proposal, &self.home) {
            return Some(cause);
        }
        if self.apply_normalized_diff(diff).is_err() {
            return Some("The home has changed, and this no longer fits it.".into());
        }
        let has_new_error = conflicts::list_error_keys(self, diff).iter().any(|key| !stored.known_errors.contains(key));
        has_new_error.then(|| "The home has changed, and this would now cause a conflict.".into())
    }

    /// Applies `diff`, which was normalized when it was made.
    fn apply_normalized_diff(&mut self, diff: &Diff) -> Result<()> {
        diff.apply(&mut self.home).map_err(|error| ToolError::stale(error.to_string(), "Propose it again."))?;
        crate::pricing::cart::reconcile_cart(&self.last_normalized, &mut self.home, &self.catalog)?;
        self.last_normalized = self.home.clone();
        self.normalize_draft()?;
        if diff.is_structural() {
            self.plan = Arc::new(Plan::from_home(&self.home));
        }
        Ok(())
    }
}

impl HomeState {
    pub(super) fn mark_stale_proposals(&mut self) {
        for proposal in &mut self.proposals {
            proposal.stale = find_stale_reason(proposal, &self.home);
        }
    }
}

fn find_stale_reason(proposal: &Proposal, home: &Home) -> Option<String> {
    if proposal.expires <= get_unix_time_ms() {
        return Some("It was proposed more than an hour ago.".into());
    }
    let change = proposal.diff.0.iter().find(|change| home.get_record(change.table, &change.id) != change.before)?;
    Some(format!(
        "{} has changed since this was proposed.",
        change.before["name"].as_str().unwrap_or("Part of the home")
    ))
}
