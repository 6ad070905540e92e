use alcove_catalog::builtin;
use alcove_geometry::renovation::electrical::propose_electrical;
use alcove_protocol::tools::renovation::{PlanElectrical, PlanElectricalOutput};
use alcove_scene::{Item, Kind};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<PlanElectrical>(ToolGroup::Furnish).with_effect(ToolEffect::Additive) }

/// The cheapest ceiling light of the built-in range, so that a proposed one has a price.
fn choose_ceiling_light(cx: &ToolContext, level: &Id) -> Item {
    let products = cx.catalog.find_store(builtin::STORE_ID).into_iter().flat_map(|store| store.products());
    let lights = products.filter(|product| product.kind == Kind::CeilingLight);
    let cheapest = lights.min_by_key(|product| product.get_default_price().map(|price| price.thousandths));
    cheapest.map_or_else(
        || Item::new(Kind::CeilingLight, level.clone()),
        |it| it.to_item(it.get_default_variant(), level.clone()),
    )
}

impl EditTool for PlanElectrical {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<PlanElectricalOutput>> {
        let (only_room, layout) = (cx.find_room_or_all(self.room.as_deref())?, cx.get_layout());
        let rooms = cx.plan.rooms.iter().filter(|room| only_room.is_none_or(|only| only.id == room.id));
        let items: Vec<_> =
            rooms.flat_map(|room| propose_electrical(&layout, room, choose_ceiling_light(cx, &room.level))).collect();
        let [sockets, switches, lights] = [Kind::Socket, Kind::Switch, Kind::CeilingLight]
            .map(|kind| items.iter().filter(|it| it.kind == kind).count());
        let placed_by = (!cx.is_called_by_person()).then(|| cx.call.caller.actor.get_display_name().to_owned());
        for item in items {
            cx.home.add_item(Item { placed_by: placed_by.clone(), ..item });
        }
        Ok(EditResult::new("Added sockets, switches and lights", PlanElectricalOutput { sockets, switches, lights }))
    }
}
