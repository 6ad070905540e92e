use alcove_geometry::checks::report::build_report;
use alcove_protocol::tools::checks::{GetDesignReport, GetDesignReportOutput, RoomScore, SuggestedChange};

use super::{count_conflicts, list_conflicts, resolve_room_scope};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetDesignReport>(ToolGroup::Read) }

impl QueryTool for GetDesignReport {
    fn run(self, cx: &ToolContext) -> Result<GetDesignReportOutput> {
        let (layout, room) = (cx.get_layout(), resolve_room_scope(cx, self.room.as_deref())?);
        let conflicts = list_conflicts(&layout, room.as_ref());
        let report = build_report(&layout, room.as_deref(), &conflicts);
        let output = GetDesignReportOutput {
            room: room.as_deref().unwrap_or("all").into(),
            scores: report.scores,
            counts: count_conflicts(&conflicts),
            ..Default::default()
        };
        let changes = report
            .suggestions
            .into_iter()
            .map(|suggestion| SuggestedChange { change: suggestion.text, conflict: suggestion.conflict });
        let rooms = report.rooms.into_iter().filter(|_| room.is_none());
        let mut pager = Pager::new(&output, self.cursor);
        Ok(GetDesignReportOutput {
            changes: pager.take_rows(changes),
            unmet: pager.take_rows(report.unmet.iter().filter(|_| room.is_none()).map(ToString::to_string)),
            rooms: pager.take_rows(rooms.map(|(id, scores)| RoomScore { id, overall: scores.overall })),
            next_page: pager.into_next_page(),
            ..output
        })
    }
}
