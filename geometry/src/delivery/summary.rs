//! A delivery result as sentences for a homeowner.

use alcove_scene::{Dimension, Units};

use super::{
    AccessResult, BuildingAccess, CarryOrientation, DeliveryItem, DeliveryResult, DeliveryVerdict, PackingMode,
};

/// A clause with its leading comma, or nothing for `PackingMode::Whole`.
fn describe_packing(packing: PackingMode) -> &'static str {
    match packing {
        PackingMode::Whole => "",
        PackingMode::Boxed => ", in its box",
        PackingMode::InSections => ", one section at a time",
        PackingMode::FeetOff => ", with its feet off, if they unscrew",
        PackingMode::LegsOff => ", with its legs off",
        PackingMode::TakenApart => ", taken apart",
        PackingMode::Rolled => ", rolled up",
    }
}

fn describe_orientation(orientation: CarryOrientation) -> &'static str {
    match orientation {
        CarryOrientation::Upright => "upright",
        CarryOrientation::OnItsSide => "on its side",
        CarryOrientation::OnItsBack => "on its back",
        CarryOrientation::Rolled => "rolled part of the way onto its back",
        CarryOrientation::Tilted => "tilted at the turns",
        CarryOrientation::OnEnd => "on end at the turns",
        CarryOrientation::Hooked => "on end, hooked round the door frame",
    }
}

/// A subject with its verb, such as "height is" or "depth and height are".
pub(super) fn describe_dimensions(dimensions: &[Dimension]) -> String {
    match dimensions {
        [only] => format!("{} is", only.as_str()),
        [first, second] => format!("{} and {} are", first.as_str(), second.as_str()),
        _ => "size is".into(),
    }
}

/// One sentence on the lift or the stairs. `location` is such as "in the lift".
fn describe_access(result: &AccessResult, delivery: &DeliveryResult, location: &str, units: Units) -> String {
    let bottleneck = &result.bottleneck.name;
    let packing = if result.packing == delivery.packing { "" } else { describe_packing(result.packing) };
    match (result.verdict, result.margin.map(|margin| units.format_length(margin.abs()))) {
        (DeliveryVerdict::NoRoute, _) if result.bottleneck == delivery.bottleneck => {
            format!(" It does not go {location}.")
        }
        (DeliveryVerdict::NoRoute, Some(excess)) => {
            format!(" It does not go {location}: it is {excess} too large for {bottleneck}.")
        }
        (DeliveryVerdict::NoRoute, None) => format!(" It does not go {location}: it sticks at {bottleneck}."),
        (DeliveryVerdict::Tight, Some(margin)) if result.bottleneck != delivery.bottleneck => {
            format!(" It only just goes {location}{packing}: {margin} to spare at {bottleneck}.")
        }
        _ => format!(" It goes {location}{packing}."),
    }
}

pub(super) fn create_summary(delivery: &DeliveryResult, item: &DeliveryItem, room: &str, units: Units) -> String {
    let bottleneck = &delivery.bottleneck.name;
    let margin = delivery.margin.map(|margin| units.format_length(margin.abs())).unwrap_or_default();
    let mut text = match (delivery.verdict, delivery.margin) {
        (DeliveryVerdict::Fits, _) => format!("It gets to {room}, with {margin} to spare at {bottleneck}."),
        (DeliveryVerdict::Tight, _) => {
            format!("It is tight: it gets to {room} with {margin} to spare at {bottleneck}.")
        }
        (DeliveryVerdict::NoRoute, Some(_)) => {
            format!("It does not get to {room}: it is {margin} too large for {bottleneck}.")
        }
        (DeliveryVerdict::NoRoute, None) | (DeliveryVerdict::Unknown, _) => {
            format!("No way to {room} was found: it sticks at {bottleneck}.")
        }
    };
    if let Some(orientation) = delivery.orientation {
        text += &format!(" Carry it {}{}.", describe_orientation(orientation), describe_packing(delivery.packing));
    }
    if delivery.needs_low_arms {
        text += " That works only if its arms are well below its back.";
    }
    if delivery.needs_doors_removed {
        text += " Take the doors on the way off their hinges.";
    }
    for (result, location) in [(&delivery.lift, "in the lift"), (&delivery.stairs, "up the building's stairs")] {
        text.extend(result.as_ref().map(|result| describe_access(result, delivery, location, units)));
    }
    if delivery.access == BuildingAccess::Unchecked {
        text += " The way to the front door is unchecked: add the building's lift or stairs.";
    }
    let unknown = item.get_unknown_dimensions();
    if !unknown.is_empty() {
        text += &format!(" This is for its box: its own {} not known.", describe_dimensions(&unknown));
    }
    text
}
