//! Rule: large furniture does not cover a radiator.

use alcove_scene::Kind;

use super::{CheckContext, ClearanceThresholds, Conflict, ConflictKind};
use crate::{
    labels::{conjugate_verb, format_definite_name},
    layout::{PlacedItem, measure::ObstacleRef},
    primitives::strip::{EdgeStrip, ItemSide},
};

const AIR_GAP_MM: f64 = 150.0;

fn is_storage(kind: Kind) -> bool {
    matches!(kind, Kind::Wardrobe | Kind::Chest | Kind::Sideboard | Kind::Shelf)
}

fn check_radiator_side(context: &CheckContext, radiator: &PlacedItem, item_side: ItemSide) -> Option<Conflict> {
    let is_large = |kind| is_storage(kind) || matches!(kind, Kind::Sofa | Kind::Armchair | Kind::Bed | Kind::Cot);
    let strip = EdgeStrip::from_item_side(&radiator.item, item_side, AIR_GAP_MM);
    let limit = context.find_clearance_limit(strip, strip.width / 3.0, |placed| is_large(placed.item.kind))?;
    let ObstacleRef::Item(placed) = limit.obstacle else { return None };
    let clearance = ClearanceThresholds::new(if is_storage(placed.item.kind) { AIR_GAP_MM } else { 0.0 }, AIR_GAP_MM);
    context.check_clearance(limit, clearance, |severity, conflicts, _| {
        let (name, heater, air) = (
            format_definite_name(&placed.item.name),
            format_definite_name(&radiator.item.name),
            context.format_length(AIR_GAP_MM),
        );
        let detail =
            format!("{} {heater}, {conflicts} from it; {air} lets the heat out.", conjugate_verb(&name, "covers"));
        Conflict::from_item(radiator, ConflictKind::Radiator, severity, &detail)
    })
}

pub(super) fn check_radiators(context: &CheckContext, conflicts: &mut Vec<Conflict>) {
    for radiator in context.iter_items().filter(|placed| placed.item.kind == Kind::Radiator) {
        let size = radiator.item.size;
        let long_sides = if size.width >= size.depth {
            [ItemSide::Front, ItemSide::Behind]
        } else {
            [ItemSide::Left, ItemSide::Right]
        };
        conflicts
            .extend(long_sides.into_iter().find_map(|item_side| check_radiator_side(context, radiator, item_side)));
    }
}
