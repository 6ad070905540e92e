use alcove_protocol::tools::read::{GetSceneSummary, GetSceneSummaryOutput};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetSceneSummary>(ToolGroup::Read).with_untrusted_output() }

impl QueryTool for GetSceneSummary {
    fn run(self, cx: &ToolContext) -> Result<GetSceneSummaryOutput> {
        let (home, settings) = (&cx.home, &cx.home.settings);
        let total = cx.compute_bill(home).get_total();
        let mut output = GetSceneSummaryOutput {
            name: describe::truncate_name(&settings.name),
            url: cx.get_page_url(""),
            area_m2: (cx.plan.rooms.iter().map(|room| room.area).sum::<f64>() / 1e5).round() / 10.0,
            north: settings.north,
            pieces: home.iter_furniture().count(),
            cost: describe::list_amounts(&total.amounts),
            cost_note: describe::describe_omissions(&total, settings.budget.as_ref()),
            budget: settings.budget.as_ref().map(Into::into),
            accessibility: settings.accessibility,
            review_everything: settings.review_everything,
            import_warnings: alcove_floorplan::warnings::list_open_warnings(home, &cx.plan, settings.units).len(),
            selected: cx.get_selection().into_iter().next(),
            variants: (!home.variants.is_empty()).then(Vec::new),
            ..Default::default()
        };
        let item_rooms: Vec<_> =
            home.iter_furniture().filter_map(|(_, item)| cx.plan.find_item_room(item)).map(|room| &room.id).collect();
        let rooms = home.rooms.iter().map(|(id, room)| {
            let details = match cx.plan.get_room(id) {
                Some(shape) => describe_room(cx, shape),
                None => {
                    let name = Some(describe::truncate_name(&room.name));
                    RoomDetails { id: id.clone(), name, unenclosed: true, ..Default::default() }
                }
            };
            RoomDetails {
                pieces: Some(item_rooms.iter().filter(|item_room| **item_room == id).count()),
                level: (home.levels.len() > 1).then(|| room.level.clone()),
                ..details
            }
        });
        let mut pager = Pager::new(&output, self.cursor);
        output.rooms = pager.take_rows(rooms);
        if let Some(variants) = &mut output.variants {
            *variants = pager.take_rows(home.variants.iter_ids().cloned());
        }
        output.next_page = pager.into_next_page();
        Ok(output)
    }
}
