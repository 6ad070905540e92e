use alcove_geometry::delivery::{self, AccessResult, DeliveryError, DeliveryItem};
use alcove_protocol::tools::delivery::{
    BuildingAccessSummary, CheckDelivery, CheckDeliveryOutput, DeliveryBottleneckSummary, UNKNOWN_DIMENSIONS_FIELD,
};
use alcove_scene::{Dimension, Item, Size};

use crate::{prelude::*, services::placement::convert_cm_to_mm};

inventory::submit! { ToolDefinition::from_query::<CheckDelivery>(ToolGroup::Read).with_untrusted_output() }

const MAX_SUMMARY_CHARS: usize = 600;

/// The item that `input` names, and the room that it is in if it is placed.
fn resolve_item(cx: &ToolContext, input: &CheckDelivery) -> Result<(DeliveryItem, Option<Id>)> {
    match (&input.item, &input.product, [input.width_cm, input.depth_cm, input.height_cm]) {
        (Some(name), None, [None, None, None]) => {
            let (_, item) = cx.find_item(name)?;
            let room = cx.plan.find_item_room(&item).map(|room| room.id.clone());
            Ok((DeliveryItem::from_item(&mark_unlisted_dimensions(cx, item)), room))
        }
        (None, Some(product), [None, None, None]) => Ok((
            DeliveryItem::from_item(&crate::services::shop::products::create_item(
                cx,
                product,
                input.variant.as_deref(),
                cx.home.get_ground_level(),
            )?),
            None,
        )),
        (None, None, [Some(width), Some(depth), Some(height)]) => {
            let size = Size::new(convert_cm_to_mm(width), convert_cm_to_mm(depth), convert_cm_to_mm(height));
            Ok((DeliveryItem { kind: input.kind, ..DeliveryItem::from_size(size) }, None))
        }
        (item, product, size) => {
            let find_dimension = |is_given| {
                let mut dimensions = ["width_cm", "depth_cm", "height_cm"].into_iter().zip(size);
                dimensions.find(|(_, length)| length.is_some() == is_given).map(|(name, _)| name)
            };
            let (given, suggestion) = (find_dimension(true), "A size needs all of width_cm, depth_cm and height_cm.");
            Err(match find_dimension(false).filter(|_| given.is_some() && item.is_none() && product.is_none()) {
                Some(missing) => ToolError::missing_parameter(missing),
                None => {
                    let size = (given.unwrap_or("width_cm"), given.is_some());
                    ToolError::from_exclusive_parameters(
                        &[("item", item.is_some()), ("product", product.is_some()), size],
                        suggestion,
                    )
                }
            })
        }
    }
}

/// Adds the dimensions that the listing of a product still to be bought omits, since a stored item may not record them.
fn mark_unlisted_dimensions(cx: &ToolContext, mut item: Item) -> Item {
    if let Some((_, variant)) = crate::pricing::find_item_listing(&cx.catalog, &item).filter(|_| !item.owned) {
        item.unstated.extend(Dimension::list_missing(variant.size.to_array()));
    }
    item
}

fn to_tool_error(cx: &ToolContext, input: &CheckDelivery, error: DeliveryError) -> ToolError {
    let create_error = |suggestion| ToolError::unavailable(error.to_string(), suggestion);
    match &error {
        DeliveryError::NoEntrance => {
            let doors: Vec<_> = cx.plan.iter_exterior_doors().map(|door| &door.id).collect();
            create_error("Ask the person, then call set_access with `entrance`.").with_field("alternatives", doors)
        }
        DeliveryError::UnknownSize(dimensions) => {
            let suggestion = match input.item {
                Some(_) => {
                    "Ask the person or the shop. Then call resize_furniture, or give width_cm, depth_cm and height_cm."
                }
                None => "Ask the shop, and give width_cm, depth_cm and height_cm.",
            };
            create_error(suggestion).with_field(UNKNOWN_DIMENSIONS_FIELD, dimensions)
        }
        DeliveryError::RoomNotEnclosed | DeliveryError::Unreachable(_) => {
            create_error("Change the plan in build mode.")
        }
    }
}

impl QueryTool for CheckDelivery {
    fn run(self, cx: &ToolContext) -> Result<CheckDeliveryOutput> {
        let (item, current_room) = resolve_item(cx, &self)?;
        let requested_room =
            self.room.as_deref().map(|room| cx.find_room(room)).transpose()?.map(|room| room.id.clone());
        let only_room = cx.plan.rooms.first().filter(|_| cx.plan.rooms.len() == 1).map(|room| room.id.clone());
        let Some(room) = requested_room.or(current_room).or(only_room) else {
            let rooms: Vec<_> = cx.plan.rooms.iter().map(|room| &room.id).collect();
            return Err(ToolError::missing_parameter("room").with_field("alternatives", rooms));
        };
        let delivery = delivery::check_delivery_with_uncertainty(&cx.home, &cx.plan, &room, &item)
            .map_err(|error| to_tool_error(cx, &self, error))?;
        let summarize_access = |AccessResult { verdict, bottleneck, margin, .. }| BuildingAccessSummary {
            verdict,
            limit: bottleneck.name,
            spare_cm: margin.map(Centimeters::from_mm),
        };
        let bottleneck = delivery.bottleneck;
        Ok(CheckDeliveryOutput {
            verdict: delivery.verdict,
            room,
            summary: truncate_with_ellipsis(&delivery.summary, MAX_SUMMARY_CHARS),
            limit: DeliveryBottleneckSummary {
                name: describe::truncate_name(&bottleneck.name),
                id: bottleneck.id,
                at: bottleneck.position.filter(|_| cx.is_called_by_person()),
            },
            spare_cm: delivery.margin.map(Centimeters::from_mm),
            measure: delivery.unmeasured,
            packing: delivery.packing,
            carried: delivery.orientation,
            doors_off: delivery.needs_doors_removed,
            to_front_door: delivery.access,
            lift: delivery.lift.map(summarize_access),
            stairs: delivery.stairs.map(summarize_access),
            path: cx.is_called_by_person().then_some(delivery.path),
        })
    }
}
