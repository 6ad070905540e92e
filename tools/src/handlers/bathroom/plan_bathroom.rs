use alcove_geometry::{
    bathroom::{BATHROOM_KINDS, plan_bathroom},
    fitted::FittedLayout,
    labels::format_definite_name,
};
use alcove_protocol::tools::{arrange::MAX_LAYOUT_COUNT, bathroom::PlanBathroom, fitted::FittedPlanOutput};
use alcove_scene::{Kind, PartsList, RoomType};

use super::to_planned_layout;
use crate::{prelude::*, services::fitted::apply_planned_layout};

inventory::submit! { ToolDefinition::from_edit::<PlanBathroom>(ToolGroup::Furnish).with_consequential_hint() }

/// Names for `fixtures` other than a kind's own name or label.
const FIXTURE_SYNONYMS: [(&str, Kind); 8] = [
    ("wc", Kind::Toilet),
    ("washbasin", Kind::Sink),
    ("vanity", Kind::Sink),
    ("tub", Kind::Bathtub),
    ("level_shower", Kind::Shower),
    ("walk_in_shower", Kind::Shower),
    ("cabinet", Kind::BathroomCabinet),
    ("towel_radiator", Kind::TowelRail),
];

impl EditTool for PlanBathroom {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<FittedPlanOutput>> {
        // A client may send the list as one string.
        let names = self.fixtures.iter().flat_map(|names| names.split(',')).filter(|name| !name.trim().is_empty());
        let requested = names.map(parse_fixture).collect::<Result<Vec<Kind>>>()?;
        let room = cx.find_room(&self.room)?;
        let to_planned = |layout: FittedLayout| {
            let mut parts = PartsList::default();
            layout.iter_supplied_items().for_each(|item| parts.add_bathroom_item(item, cx.get_display_units()));
            let is_fitted = !layout.supplied.is_empty();
            let mut planned = to_planned_layout(layout, parts);
            if let Some(record) =
                planned.home.rooms.get_mut(&room.id).filter(|it| is_fitted && it.purpose == RoomType::Unknown)
            {
                record.purpose = RoomType::Bathroom;
            }
            planned
        };
        let layouts = plan_bathroom(&cx.home, &cx.plan, room, &requested, MAX_LAYOUT_COUNT);
        let (layouts, room) = (layouts.into_iter().map(to_planned).collect(), room.id.clone());
        let output = apply_planned_layout(cx, &room, layouts, None, &self.selection)?;
        let name = cx.home.rooms.get(&room).map(|room| format_definite_name(&room.name)).unwrap_or_default();
        Ok(EditResult::new(format!("Planned {name}"), output))
    }
}

fn parse_fixture(name: &str) -> Result<Kind> {
    let key = name.trim().to_lowercase().replace([' ', '-'], "_");
    let singular = key.strip_suffix('s').unwrap_or(&key);
    let synonym = FIXTURE_SYNONYMS.iter().find(|(synonym, _)| *synonym == singular).map(|(_, kind)| *kind);
    let kind = synonym.or_else(|| Kind::from_name(&singular.replace('_', " ")));
    kind.filter(|kind| BATHROOM_KINDS.contains(kind)).ok_or_else(|| {
        let suggestion = "Use any of: toilet, basin, bath, shower, washer, cabinet, mirror, towel_rail, grab_rail.";
        ToolError::invalid_parameter("fixtures", "list bathroom fixtures", name, suggestion)
    })
}
