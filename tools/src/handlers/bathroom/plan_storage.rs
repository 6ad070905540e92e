use alcove_geometry::{
    fitted::FittedLayout,
    labels::format_definite_name,
    storage::{StorageOptions, plan_storage},
};
use alcove_protocol::tools::{
    arrange::MAX_LAYOUT_COUNT,
    bathroom::{PlanStorage, PlanStorageOutput},
};
use alcove_scene::{Item, PartsList};

use super::to_planned_layout;
use crate::{
    prelude::*,
    services::{fitted::apply_planned_layout, placement::convert_cm_to_mm},
};

inventory::submit! { ToolDefinition::from_edit::<PlanStorage>(ToolGroup::Furnish).with_consequential_hint() }

impl EditTool for PlanStorage {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<PlanStorageOutput>> {
        let room = cx.find_room(&self.room)?;
        let runs =
            Vec::from_iter(room.runs.iter().filter(|run| self.wall.as_ref().is_none_or(|name| run.matches_name(name))));
        if let Some(name) = self.wall.as_ref().filter(|_| runs.is_empty()) {
            let alternatives = room.runs.iter().map(|run| (run.name.as_str(), ""));
            return Err(ToolError::not_found("wall of that room", name, alternatives).with_parameter("wall"));
        }
        let options =
            StorageOptions { doors: self.doors, contents: self.contents, depth: self.depth_cm.map(convert_cm_to_mm) };
        let layouts = plan_storage(&cx.home, &cx.plan, room, &runs, &options, MAX_LAYOUT_COUNT);
        let measure_cupboards = |layout: &FittedLayout| {
            (layout.supplied.clone(), to_cm(layout.iter_supplied_items().map(Item::get_hanging_length).sum::<i32>()))
        };
        let mut cupboards = Vec::from_iter(layouts.iter().map(measure_cupboards));
        let to_planned = |layout: FittedLayout| {
            let parts = PartsList::from_storage(&Vec::from_iter(layout.iter_supplied_items()), cx.get_display_units());
            to_planned_layout(layout, parts)
        };
        let (layouts, room) = (layouts.into_iter().map(to_planned).collect(), room.id.clone());
        let plan = apply_planned_layout(cx, &room, layouts, None, &self.selection)?;
        let (items, hanging_length_cm) = cupboards.swap_remove(plan.arranged.applied.layout - 1);
        let name = cx.home.rooms.get(&room).map(|room| format_definite_name(&room.name)).unwrap_or_default();
        let mut output = PlanStorageOutput { plan, items, hanging_length_cm };
        // This tool's own fields come out of the budget of the parts. The page's cards are outside the budget.
        let (parts, cards) = (std::mem::take(&mut output.plan.parts), std::mem::take(&mut output.plan.cards));
        let (parts, omitted_count) = truncate_rows(&(&output, "more_parts: 00"), parts, usize::MAX);
        (output.plan.parts, output.plan.cards) = (parts, cards);
        output.plan.more_parts += omitted_count;
        Ok(EditResult::new(format!("Fitted storage in {name}"), output))
    }
}
