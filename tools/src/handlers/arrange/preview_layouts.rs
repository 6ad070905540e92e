use alcove_protocol::tools::arrange::{PreviewLayouts, PreviewLayoutsOutput};
use alcove_scene::Item;
use alcove_shapes::plan::render_thumbnail;

use super::layouts::{MAX_REJECTION_REASON_CHARS, find_layouts, summarize_layout};
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<PreviewLayouts>(ToolGroup::Read) }

/// The budget of each list of sentences in one layout, for an agent and for the page.
const AGENT_LIST_CHARS: usize = 160;
const PAGE_LIST_CHARS: usize = 1000;

impl QueryTool for PreviewLayouts {
    fn run(self, cx: &ToolContext) -> Result<PreviewLayoutsOutput> {
        let (room, result) = find_layouts(cx, &self.request)?;
        let level = &cx.find_room(&room)?.level;
        let layouts = Vec::from_iter(result.arrangements.iter().enumerate().map(|(index, layout)| {
            if !cx.is_called_by_person() {
                return summarize_layout(index, layout, &layout.warnings, AGENT_LIST_CHARS);
            }
            let (mut summary, mut home) =
                (summarize_layout(index, layout, &layout.warnings, PAGE_LIST_CHARS), cx.home.clone());
            (summary.warnings, summary.more_warnings) = (layout.warnings.clone(), 0);
            layout.apply(&mut home);
            let is_in_room = |item: &&Item| cx.plan.find_item_room(item).is_some_and(|shape| shape.id == room);
            let items: Vec<&Item> = home.items.values().filter(is_in_room).collect();
            summary.plan = Some(render_thumbnail(&home, &cx.plan, level, Some(&room), &items));
            summary
        }));
        let no_more_layouts =
            result.rejection_reason.map(|reason| truncate_with_ellipsis(&reason, MAX_REJECTION_REASON_CHARS));
        Ok(PreviewLayoutsOutput { room, present_score: result.present_score.round() as u8, layouts, no_more_layouts })
    }
}
