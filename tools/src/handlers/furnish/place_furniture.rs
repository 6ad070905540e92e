use alcove_geometry::labels::format_definite_name;
use alcove_protocol::tools::furnish::{ItemOutput, PlaceFurniture};
use alcove_scene::{Item, Kind};

use crate::{
    prelude::*,
    services::{
        placement::{
            build_item_result, convert_cm_to_mm, list_anchor_ids, position_at_coordinates, position_by_anchor,
        },
        relocation::{RelocationOptions, relocate_items},
    },
};

inventory::submit! { ToolDefinition::from_prepared_edit::<PlaceFurniture>(ToolGroup::Furnish).with_effect(ToolEffect::Additive) }

fn build_item(input: &PlaceFurniture, cx: &ToolContext) -> Result<Item> {
    let level = cx.find_level(None)?;
    let sized = input.width_cm.or(input.depth_cm).or(input.height_cm).is_some()
        || input.form.is_some()
        || input.design.is_some();
    match (&input.product, input.kind, &input.copy_of) {
        (Some(_), None, None) | (None, None, Some(_)) if sized => Err(ToolError::invalid(
            "A product or a copy has its own size, form and design.",
            "Use `kind` for a size of your own.",
        )),
        (Some(product), None, None) => {
            crate::services::shop::products::create_item(cx, product, input.colorway.as_deref(), level)
        }
        (None, None, Some(original)) => Ok(Item { locked: false, ..cx.find_item(original)?.1 }),
        (None, Some(kind), None) => {
            let mut item = Item::new(kind, level);
            if let Some(name) = &input.design {
                item.shape.style = crate::services::style::find_design_style(kind, name)?;
            }
            item.size = item.get_design().get_typical_size(kind);
            let size = &mut item.size;
            size.width = input.width_cm.map_or(size.width, convert_cm_to_mm);
            size.depth = input.depth_cm.map_or(size.depth, convert_cm_to_mm);
            size.height = input.height_cm.map_or(size.height, convert_cm_to_mm);
            item.unstated = alcove_scene::Dimension::list_missing([input.width_cm, input.depth_cm, input.height_cm]);
            item.shape.form = input.form.unwrap_or_default();
            item.colorway = match &input.colorway {
                Some(name) => alcove_catalog::listing::parse_colorway(name, "", kind),
                None => alcove_shapes::palette::get_home_palette(&cx.home).get_colorway(kind),
            };
            Ok(item)
        }
        _ => Err(ToolError::from_exclusive_parameters(
            &[
                ("product", input.product.is_some()),
                ("kind", input.kind.is_some()),
                ("copy_of", input.copy_of.is_some()),
            ],
            "search_catalog finds products.",
        )),
    }
}

impl PreparedEditTool for PlaceFurniture {
    type Prepared = ();

    fn prepare(&self, cx: &ToolContext) -> Result<()> {
        self.product
            .iter()
            .for_each(|product| crate::services::shop::products::fetch_media(cx, product, self.colorway.as_deref()));
        Ok(())
    }

    fn run(self, (): (), cx: &mut ToolContext) -> Result<EditResult<ItemOutput>> {
        let mut item = build_item(&self, cx)?;
        if item.kind == Kind::Pendant && self.copy_of.is_none() {
            // Positioning lowers it to the ceiling of its own room.
            let max_ceiling = cx.plan.rooms.iter().map(|room| room.ceiling).max();
            item.bottom = max_ceiling.map_or(item.bottom, |ceiling| (ceiling - item.size.height).max(0));
        }
        item.owned = self.owned.unwrap_or(item.owned);
        if let Some(name) = &self.name {
            item.name = name.trim().into();
        }
        let id = cx.home.allocate_id(&item.kind.as_str().replace('_', "-"));
        let options = RelocationOptions {
            is_rearranging: Some(self.position.rearrange == Some(true)),
            anchor_ids: list_anchor_ids(&self.position, cx, &id)?,
            ..Default::default()
        };
        let note = relocate_items(cx, std::slice::from_ref(&id), options, |cx, layout, id| {
            match (self.position.x_cm, self.position.y_cm) {
                (None, None) => position_by_anchor(&self.position, cx, layout, id, &item, cx.is_called_by_person()),
                (Some(_), Some(_)) => position_at_coordinates(&self.position, cx, layout, id, item.clone()),
                (Some(_), None) => Err(ToolError::missing_parameter("y_cm")),
                (None, Some(_)) => Err(ToolError::missing_parameter("x_cm")),
            }
        })?;
        let item = cx.home.items.get(&id).cloned().unwrap_or(item);
        let room = cx.plan.find_item_room(&item).and_then(|room| cx.home.rooms.get(&room.id));
        let summary = format!(
            "Added {}{}",
            format_definite_name(&item.name),
            room.map_or(String::new(), |room| format!(" to {}", format_definite_name(&room.name)))
        );
        let note = crate::services::shop::products::append_item_warnings(cx, &item, note);
        Ok(build_item_result(summary, id, note))
    }
}
