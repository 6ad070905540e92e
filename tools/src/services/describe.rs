//! Builds the descriptions of items, rooms and homes that results contain.

use alcove_geometry::plan::{CompassDirection, RoomShape};
use alcove_protocol::{
    tools::rows::{Centimeters, CreatedHome, ItemDetails, RoomDetails},
    truncate_with_ellipsis,
};
use alcove_scene::{FormattedMoney, Id, Item, Money, PriceTotal};

pub(crate) use crate::commit::conflicts::find_diff_conflicts;
pub use crate::commit::conflicts::{describe_conflict, list_existing_conflicts};
use crate::{context::ToolContext, homes::LoadedHome, resources::EngineResources};

const MAX_NAME_CHARS: usize = 60;

/// Truncates a name, so that a long one cannot exhaust a result's budget.
pub fn truncate_name(text: &str) -> String {
    truncate_with_ellipsis(text, MAX_NAME_CHARS)
}

/// Describes `item`, which need not be in the home yet.
pub fn describe_item(cx: &ToolContext, id: &Id, item: &Item) -> ItemDetails {
    let (room, product) = (cx.plan.find_item_room(item), item.product.as_ref());
    let (pack_price, pack_size) = product.map_or((None, 1), |it| crate::pricing::get_pack_terms(&cx.catalog, it));
    ItemDetails {
        id: id.clone(),
        name: truncate_name(&item.name),
        kind: item.kind,
        room: room.map(|room| room.id.clone()),
        x_cm: Centimeters::from_mm(item.at.0),
        y_cm: Centimeters::from_mm(item.at.1),
        angle: item.angle,
        facing: CompassDirection::from_direction(item.get_front_direction(), cx.home.settings.north),
        width_cm: Centimeters::from_mm(item.size.width),
        depth_cm: Centimeters::from_mm(item.size.depth),
        height_cm: Centimeters::from_mm(item.size.height),
        colorway: truncate_name(&item.colorway.name),
        design: (item.shape.style != 0).then(|| item.get_design().get_label().into()),
        wall: room.and_then(|room| room.find_run_behind(item)).map(|run| run.name.clone()),
        on: item.host.clone(),
        bottom_cm: (item.bottom != 0).then(|| Centimeters::from_mm(item.bottom)),
        locked: item.locked,
        owned: item.owned,
        product: product.map(|product| product.id.clone()),
        price: pack_price.map(|price| FormattedMoney(price.divide_by_pack_size(pack_size))),
        price_note: pack_price.filter(|_| pack_size > 1).map(|price| price.format_per_item(pack_size)),
    }
}

/// Describes the item `id` as it is in `cx.home`.
pub fn describe_placed_item(cx: &ToolContext, id: &Id) -> Option<ItemDetails> {
    cx.home.items.get(id).map(|item| describe_item(cx, id, item))
}

/// Describes a room's name, purpose, area and inside size.
pub fn describe_room(cx: &ToolContext, shape: &RoomShape) -> RoomDetails {
    let record = cx.home.rooms.get(&shape.id);
    RoomDetails {
        id: shape.id.clone(),
        name: record.map(|room| truncate_name(&room.name)),
        purpose: record.map(|room| room.purpose),
        area_m2: Some((shape.area / 1e4).round() / 100.0),
        size_cm: Some(shape.measure_size().to_array().map(Centimeters::from_mm)),
        ..Default::default()
    }
}

pub fn describe_created_home(resources: &EngineResources, open: &LoadedHome) -> CreatedHome {
    let (home, plan) = open.get_confirmed_home();
    CreatedHome {
        home: open.id.clone(),
        name: truncate_name(&home.settings.name),
        url: resources.get_home_url(&open.id),
        rooms: plan.rooms.len(),
        pieces: home.iter_furniture().count(),
    }
}

/// The most currencies that a summary lists.
const MAX_LISTED_CURRENCIES: usize = 4;

/// The first `MAX_LISTED_CURRENCIES` of `amounts`.
pub fn list_amounts(amounts: &[Money]) -> Vec<FormattedMoney> {
    amounts.iter().take(MAX_LISTED_CURRENCIES).map(FormattedMoney::from).collect()
}

/// What `list_amounts` of `total` leaves out, and what does not count against `budget`.
pub fn describe_omissions(total: &PriceTotal, budget: Option<&Money>) -> Option<String> {
    let unlisted = (total.amounts.len() > MAX_LISTED_CURRENCIES).then(|| "get_cart lists more currencies.".to_owned());
    total.describe_exclusions(budget).into_iter().chain(unlisted).reduce(|first, second| format!("{first} {second}"))
}
