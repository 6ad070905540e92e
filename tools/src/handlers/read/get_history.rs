use alcove_protocol::{
    messages::Actor,
    tools::read::{GetHistory, GetHistoryOutput, ReceiptRow},
};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetHistory>(ToolGroup::Read).with_access(AccessLevel::Editor).with_untrusted_output() }

/// More receipts than fit in one result.
const FETCH_LIMIT: usize = 30;

impl QueryTool for GetHistory {
    fn run(self, cx: &ToolContext) -> Result<GetHistoryOutput> {
        let receipts = cx.resources.store().list_receipts(cx.get_home_id(), self.cursor, FETCH_LIMIT)?;
        let rows = receipts.into_iter().map(|receipt| ReceiptRow {
            receipt: receipt.id,
            by: if receipt.actor == Actor::Person { "person" } else { receipt.actor.get_display_name() }.into(),
            seconds_ago: get_unix_time_ms().saturating_sub(receipt.time) / 1000,
            name: receipt.person.map(|person| person.name),
            undone: receipt.undone,
            approved: receipt.approved,
            yours: receipt.actor == cx.call.caller.actor,
            tool: receipt.tool,
            summary: receipt.summary,
        });
        let mut pager = Pager::new(&GetHistoryOutput::default(), None);
        let receipts = pager.take_rows(rows);
        let more = pager.into_next_page().more;
        let cursor = receipts.last().filter(|_| more).map(|row| row.receipt);
        Ok(GetHistoryOutput { receipts, next_page: NextPage { more, cursor } })
    }
}
