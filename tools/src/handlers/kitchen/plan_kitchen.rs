use alcove_catalog::builtin;
use alcove_geometry::{
    arrange::{ArrangeOptions, arrange_room},
    kitchen::{KitchenLayout, KitchenLayouts, KitchenOptions, plan_kitchen},
    labels::format_definite_name,
};
use alcove_protocol::tools::{
    arrange::MAX_LAYOUT_COUNT,
    fitted::FittedPlanOutput,
    kitchen::{KitchenAppliance, PlanKitchen},
};
use alcove_scene::{Home, Item, Kind, Mm, ModuleKind};
use alcove_shapes::palette;

use super::list_kitchen_parts;
use crate::{
    prelude::*,
    services::fitted::{PlannedLayout, apply_planned_layout},
};

inventory::submit! { ToolDefinition::from_edit::<PlanKitchen>(ToolGroup::Furnish).with_consequential_hint() }

/// The seat height that suits a worktop.
const STOOL_HEIGHT_MM: Mm = 650;

/// The built-in stool that is nearest to `STOOL_HEIGHT_MM`, in the colorway of the home's palette if it comes in it.
fn choose_stool(cx: &ToolContext) -> Option<Item> {
    let colorway = palette::get_home_palette(&cx.home).get_colorway(Kind::Stool).name;
    let products =
        cx.catalog.find_store(builtin::STORE_ID)?.products().iter().filter(|product| product.kind == Kind::Stool);
    let stools = products.filter_map(|product| {
        let variant = product.variants.iter().min_by_key(|variant| variant.colorway.name != colorway)?;
        Some(product.to_item(variant, cx.home.get_ground_level()))
    });
    stools.min_by_key(|stool| stool.size.height.abs_diff(STOOL_HEIGHT_MM))
}

/// `home` with the items `ids` of `before` as they were there. One whose host is not among them stands on the floor.
fn restore_items(before: &Home, home: &Home, ids: &[Id]) -> Home {
    let mut home = home.clone();
    for (id, item) in ids.iter().filter_map(|id| Some((id, before.items.get(id)?))) {
        let host = item.host.clone().filter(|host| ids.contains(host));
        let bottom = if item.host.is_some() && host.is_none() { 0 } else { item.bottom };
        let restored = if item.kind.is_wall_mounted() { item.clone() } else { Item { host, bottom, ..item.clone() } };
        home.items.insert(id.clone(), restored);
    }
    home
}

/// Returns the furniture that `layout` takes out, and rearranges `room` around the new kitchen.
fn restore_displaced_furniture(cx: &ToolContext, room: &Id, mut layout: KitchenLayout) -> KitchenLayout {
    let mut displaced = layout.displaced_ids.iter().filter_map(|id| cx.home.items.get(id));
    if !displaced.any(|item| item.bottom == 0 && !item.kind.is_window_covering()) {
        return layout;
    }
    let mut home = restore_items(&cx.home, &layout.home, &layout.displaced_ids);
    let options = ArrangeOptions { removes_on_warning: true, ..ArrangeOptions::default() };
    let best = arrange_room(&home, &cx.plan, room, &options, 1).arrangements.into_iter().next();
    let Some(best) = best.filter(|it| it.removed.len() < layout.displaced_ids.len()) else { return layout };
    best.apply(&mut home);
    layout.home = home;
    // The last note names the displaced furniture.
    layout.notes.pop();
    layout.notes.push("The room's furniture is rearranged around the kitchen.".into());
    layout.notes.extend(best.notes);
    layout
}

impl EditTool for PlanKitchen {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<FittedPlanOutput>> {
        let room = cx.find_room(&self.room)?.id.clone();
        let name = cx.home.rooms.get(&room).map(|room| format_definite_name(&room.name)).unwrap_or_default();
        let to_module = |appliance: &KitchenAppliance| match appliance {
            KitchenAppliance::Dishwasher => Some(ModuleKind::Dishwasher),
            KitchenAppliance::Washer => Some(ModuleKind::Washer),
            _ => None,
        };
        let options = KitchenOptions {
            shape: self.shape,
            island: self.island,
            appliances: self.appliances.map(|appliances| appliances.iter().filter_map(to_module).collect()),
            can_move_sink: self.move_sink,
            system: self.system,
            stool: choose_stool(cx),
        };
        let KitchenLayouts { layouts, rejection_reason } =
            plan_kitchen(&cx.home, &cx.plan, &room, &options, MAX_LAYOUT_COUNT);
        if layouts.is_empty() {
            let detail = format!("No kitchen fits in {name}. {}", rejection_reason.unwrap_or_default());
            return Err(
                ToolError::invalid(detail, "Choose another room, or move a door or a wall.").with_parameter("room")
            );
        }
        let to_planned_layout = |KitchenLayout { title, home, run_ids, reasons, notes, .. }| {
            let parts = list_kitchen_parts(&home, &cx.plan, &run_ids, cx.get_display_units());
            PlannedLayout { title, home, reasons, notes, parts }
        };
        let layouts = layouts
            .into_iter()
            .map(|layout| restore_displaced_furniture(cx, &room, layout))
            .map(to_planned_layout)
            .collect();
        let output = apply_planned_layout(cx, &room, layouts, rejection_reason, &self.selection)?;
        Ok(EditResult::new(format!("Planned the kitchen units in {name}"), output))
    }
}
