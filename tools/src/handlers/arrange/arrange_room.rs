use alcove_geometry::{arrange::ArrangeResult, checks, labels::format_definite_name};
use alcove_protocol::tools::arrange::{ArrangeRoom, ArrangeRoomOutput, LayoutListEntry};

use super::layouts::{MAX_REJECTION_REASON_CHARS, find_layouts, summarize_layout};
use crate::{
    prelude::*,
    services::{layout_titles::find_layout_index, placement::remove_items, style, variants::save_variant},
};

inventory::submit! { ToolDefinition::from_edit::<ArrangeRoom>(ToolGroup::Furnish).with_consequential_hint() }

const SENTENCE_LIST_CHARS: usize = 330;
const KIND_LIST_CHARS: usize = 200;

impl EditTool for ArrangeRoom {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<ArrangeRoomOutput>> {
        let (room, ArrangeResult { arrangements, rejection_reason, .. }) = find_layouts(cx, &self.request)?;
        let titles = Vec::from_iter(arrangements.iter().map(|layout| layout.title.as_str()));
        let index = find_layout_index(&titles, self.title.as_deref(), self.layout, rejection_reason.as_deref())?;
        let selected = &arrangements[index];
        let original_items = cx.home.items.clone();
        remove_items(cx, &selected.removed);
        let ids = selected.items.iter().zip(selected.apply(&mut cx.home));
        let new_ids = Vec::from_iter(ids.filter(|(arranged, _)| arranged.is_new()).map(|(_, id)| id));
        style::vary_items(cx, &new_ids, self.request.seed.into());
        let others = arrangements.iter().enumerate().filter(|(other_index, _)| *other_index != index);
        let mut output = ArrangeRoomOutput {
            applied: summarize_layout(index, selected, &[], SENTENCE_LIST_CHARS),
            room: room.clone(),
            other_layouts: others
                .map(|(index, other)| LayoutListEntry { layout: index + 1, title: other.title.clone() })
                .collect(),
            no_more_layouts: rejection_reason.map(|reason| truncate_with_ellipsis(&reason, MAX_REJECTION_REASON_CHARS)),
            hint: (arrangements.len() > 1)
                .then(|| "For another layout, undo and repeat this call with its `title`.".into()),
            ..Default::default()
        };
        let new_kinds = Vec::from_iter(
            selected.items.iter().filter(|arranged| arranged.is_new()).map(|arranged| arranged.item.kind),
        );
        let verb = match self.save_as {
            Some(_) => "Saved a layout of",
            None if new_kinds.is_empty() => "Rearranged",
            None => "Furnished",
        };
        let conflicts = checks::find_room_conflicts(&cx.get_layout(), &room);
        if let Some(name) = &self.save_as {
            let arranged = cx.home.clone();
            cx.home.items = original_items;
            output.saved = Some(save_variant(cx, &arranged, Some(room.clone()), false, name, "save_as")?);
            output.hint = None;
        }
        (output.new, output.more_new) = truncate_rows(&output, new_kinds, KIND_LIST_CHARS);
        (output.conflicts, output.more_conflicts) = describe::list_existing_conflicts(&output, &conflicts);
        let name = cx.home.rooms.get(&room).map(|room| format_definite_name(&room.name)).unwrap_or_default();
        Ok(EditResult::new(format!("{verb} {name}"), output))
    }
}
