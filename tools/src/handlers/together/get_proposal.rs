use alcove_protocol::tools::together::{GetProposal, GetProposalOutput, ProposalStatus};

use crate::{prelude::*, store::ProposalOutcome};

inventory::submit! { ToolDefinition::from_query::<GetProposal>(ToolGroup::Together).with_access(AccessLevel::Editor).with_untrusted_output() }

const MAX_SUMMARY_CHARS: usize = 200;

impl QueryTool for GetProposal {
    fn run(self, cx: &ToolContext) -> Result<GetProposalOutput> {
        let (store, home) = (cx.resources.store(), cx.get_home_id());
        let latest = store.list_proposal_ids(home)?;
        let id = self.proposal.as_ref().or(latest.first()).map_or("", |id| id.trim());
        let Some((staged, verdict)) = store.get_proposal(home, id)? else {
            return Err(ToolError::not_found("proposal", id, latest.iter().map(|id| (id.as_str(), ""))));
        };
        let mut output = GetProposalOutput {
            proposal: id.into(),
            by: staged.proposal.author.get_display_name().into(),
            ..Default::default()
        };
        match verdict {
            Some(ProposalOutcome::Applied(receipt)) => {
                (output.status, output.receipt) = (ProposalStatus::Applied, Some(receipt))
            }
            Some(ProposalOutcome::Declined(reason)) => {
                (output.status, output.reason) = (ProposalStatus::Discarded, Some(reason))
            }
            Some(ProposalOutcome::Stale(cause)) => {
                (output.status, output.reason) = (ProposalStatus::Stale, Some(cause))
            }
            None if staged.proposal.expires <= get_unix_time_ms() => output.status = ProposalStatus::Expired,
            None => match ToolContext::new(cx.resources, cx.open_home, cx.call).try_apply_proposal(&staged) {
                Some(cause) => (output.status, output.reason) = (ProposalStatus::Stale, Some(cause)),
                None => (output.status, output.url) = (ProposalStatus::Open, Some(cx.get_page_url(""))),
            },
        }
        let mut pager = Pager::new(&output, self.cursor);
        let steps = pager.take_rows(
            staged.proposal.steps.iter().map(|step| truncate_with_ellipsis(&step.summary, MAX_SUMMARY_CHARS)),
        );
        Ok(GetProposalOutput { steps, next_page: pager.into_next_page(), ..output })
    }
}
